"""Which constructs of a language a program uses."""

"""The log and the TinyDB records."""

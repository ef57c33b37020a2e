"""The tape and the TinyDB records."""

"""Paths, settings, errors and the message catalogue."""

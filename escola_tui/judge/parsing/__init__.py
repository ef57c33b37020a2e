"""Reads and mends code in either language, whether or not it parses."""

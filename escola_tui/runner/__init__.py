"""Runs code in a sandbox, compares results and explains errors."""

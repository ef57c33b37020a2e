"""Escola: a programming school in the terminal. Its public surface is the `escola` command."""

__version__ = "0.2.0"

"""Prompts, personas, providers and the notes search."""

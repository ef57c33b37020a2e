"""Reads a student's message with no model: distress, what it asks for, and the glossary's answer."""

"""The code editor, and what it knows about code."""

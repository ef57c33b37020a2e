"""What the Judge needs to know about each programming language."""

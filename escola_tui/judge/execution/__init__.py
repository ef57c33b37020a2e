"""Puts a reply's code together as a student could, and runs it against the exercise."""

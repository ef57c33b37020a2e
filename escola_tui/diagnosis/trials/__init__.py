"""Runs many versions of a program in the sandbox, and says how near each comes to passing."""

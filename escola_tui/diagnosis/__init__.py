"""Finds the nearest program that passes, and tells the student where and how theirs differs from it."""

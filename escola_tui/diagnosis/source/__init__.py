"""Code as lines and as a tree, and the reference solution under a student's names."""

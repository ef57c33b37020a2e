"""Finds the code and the clauses in a reply, and what of it the student already wrote."""

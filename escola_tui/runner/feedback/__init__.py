"""The result of a check or a run, in the student's words."""

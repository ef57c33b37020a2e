"""The same school, line by line, for screen readers and scripts."""

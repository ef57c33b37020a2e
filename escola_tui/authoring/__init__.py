"""Tools for whoever writes a course, and the simulated class."""

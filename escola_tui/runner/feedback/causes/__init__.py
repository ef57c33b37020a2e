"""The causes of mistakes: one small function for each, registered by the kind of failure."""

"""Course models and their loader."""

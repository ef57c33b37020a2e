"""The causes of mistakes in Python."""

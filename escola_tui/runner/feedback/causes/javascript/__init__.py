"""The causes of mistakes in JavaScript."""

"""The dialogs for playing with code: own programs, examples, the console, puzzles and passed code."""

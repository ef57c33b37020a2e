"""The screen that goes through a recorded run."""

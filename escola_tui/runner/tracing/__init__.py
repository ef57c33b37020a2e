"""The stepper's recording of a run, and what it shows at each step."""

"""The school's rules: each records facts and asks for effects on a `StepBuilder`."""

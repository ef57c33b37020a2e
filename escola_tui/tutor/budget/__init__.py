"""What keeps a prompt within a model's context, and its start the same from turn to turn."""

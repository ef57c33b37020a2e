"""The facts and the state. Every field and kind here is part of the stored format."""

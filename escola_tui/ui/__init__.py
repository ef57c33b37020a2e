"""The full-screen apps, in Textual."""

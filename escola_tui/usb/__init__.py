"""A folder that runs Escola on Windows with nothing installed: how it is built, and where it keeps progress."""

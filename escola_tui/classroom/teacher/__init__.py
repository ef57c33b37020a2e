"""The teacher's computer: its classes, and what it collects from and writes to the class folder."""

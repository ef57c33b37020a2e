"""What may reach the student."""

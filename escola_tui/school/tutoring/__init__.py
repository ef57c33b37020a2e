"""What makes the school a tutor: reading a message, knowing the student, and speaking up."""

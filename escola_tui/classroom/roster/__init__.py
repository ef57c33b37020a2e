"""Reading a list of students, and enrolling them."""

"""What is known of a class and of each student in it."""

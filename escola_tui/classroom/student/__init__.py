"""A student's computer: joining a class, and syncing with its folder."""

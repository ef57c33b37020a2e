"""What goes into and comes out of one step. None of it is stored."""

"""One student's loop: input in, effects carried out, updates out."""

"""What a turtle drew: the picture, and how it is shown, saved, described and compared."""

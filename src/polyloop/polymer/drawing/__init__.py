"""Finding the polymer in a drawn molecule: its ends, its repeat brackets and its units."""

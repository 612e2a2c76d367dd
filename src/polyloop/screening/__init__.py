"""This package chooses the best of a library of polymers."""

"""Choose the best of a library of polymers."""

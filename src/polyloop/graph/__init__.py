"""The periodic cell and its distinct environments, for many polymers at once."""

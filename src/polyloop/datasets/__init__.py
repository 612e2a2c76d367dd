"""This package lets public data sets be used by name."""

"""A Gaussian process on the periodic features."""

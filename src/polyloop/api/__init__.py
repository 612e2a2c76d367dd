"""The public functions and classes: typed, documented, and thin over the core."""

"""Let public data sets be used by name."""

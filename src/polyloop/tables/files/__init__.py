"""File formats: from bytes to pages of a table, and back."""

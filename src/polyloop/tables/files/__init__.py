"""Reading files into pages of a table, and writing pages to files."""

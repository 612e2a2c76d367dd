"""Computing results for the rows of a table, and laying them out as columns."""

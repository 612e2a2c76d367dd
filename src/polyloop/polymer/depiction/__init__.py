"""Pictures of repeat units, and their division into chemical groups."""

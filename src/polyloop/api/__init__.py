"""Whole jobs, from a user's input to a result. The commands are thin layers over these."""

"""What goes into a model and what comes out of it, as arrays in memory."""

"""Deciding which of a table's columns hold its polymers and their shares."""

"""Ladder polymers, whose repeat units are joined by two bonds."""

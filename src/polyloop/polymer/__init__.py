"""Polymers read from any notation into arrays of atoms and bonds, and into a canonical form."""

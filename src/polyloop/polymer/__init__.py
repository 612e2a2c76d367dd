"""Notations in; repeat units as arrays and canonical forms out."""

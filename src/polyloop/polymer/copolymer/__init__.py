"""Copolymers: their comonomers, how those join, and their architectures."""

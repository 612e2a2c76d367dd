"""Deciding which of a table's columns hold its polymers, or its comonomers and their shares.

A comonomer's *share* is its fraction or percentage of a copolymer. The *basis* says whether shares
are by mole or by weight, and the *whole* is what they add up to: 1 or 100.
"""

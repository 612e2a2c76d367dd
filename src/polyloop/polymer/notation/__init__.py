"""Readers of the ways in which people write a polymer: names, compositions and BigSMILES."""

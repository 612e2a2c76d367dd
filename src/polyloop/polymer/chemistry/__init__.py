"""A repeat unit as an RDKit molecule: reading, cutting, joining, stereo, the canonical form."""

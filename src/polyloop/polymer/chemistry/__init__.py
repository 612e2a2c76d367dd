"""Work on a repeat unit as an RDKit molecule: reading, cutting, joining, stereo, canonical form."""

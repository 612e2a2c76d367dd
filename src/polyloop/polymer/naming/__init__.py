"""Names of polymers, monomers and solvents, and the structures that they stand for."""

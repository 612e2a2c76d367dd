"""From monomers and a specification to recipes."""

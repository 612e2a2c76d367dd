"""Features of the infinite chain: counts, intensive descriptors and Hückel bands."""

"""Fixed feature sets: the periodic ones, and the papers' descriptors and fingerprints."""

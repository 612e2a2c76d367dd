"""Fixed feature sets: the papers' descriptors and fingerprints."""

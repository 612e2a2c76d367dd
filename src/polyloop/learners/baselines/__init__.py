"""The papers' methods on RDKit's descriptors and fingerprints."""

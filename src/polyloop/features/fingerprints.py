"""The four fingerprints of Goh et al."""

from collections.abc import Callable
from functools import partial

import numpy as np
from rdkit import Chem, DataStructs
from rdkit.Avalon import pyAvalonTools

from polyloop.arrays import Array
from polyloop.features.molecules import FeatureSet, molecule
from polyloop.polymer.polymer import Polymer

BITS = 4_096


def _bits(vector: DataStructs.ExplicitBitVect) -> Array:
    packed = np.frombuffer(DataStructs.BitVectToBinaryText(vector), np.uint8)
    return np.unpackbits(packed, bitorder="little").astype(np.uint16)


def _counts(vector: DataStructs.UIntSparseIntVect) -> Array:
    counts, present = np.zeros(BITS, np.uint16), vector.GetNonzeroElements()
    counts[list(present)] = np.minimum(list(present.values()), 2**16 - 1)
    return counts


KINDS: dict[str, Callable[[Chem.Mol], Array]] = {
    "avalon": lambda mol: _bits(pyAvalonTools.GetAvalonFP(mol, BITS)),
    "avalon-count": lambda mol: _counts(pyAvalonTools.GetAvalonCountFP(mol, BITS)),
    "layered": lambda mol: _bits(Chem.LayeredFingerprint(mol, fpSize=BITS)),
    "rdkit": lambda mol: _bits(Chem.RDKFingerprint(mol, fpSize=BITS)),
}


def _fingerprint(kinds: tuple[str, ...], polymer: Polymer, representation: str) -> Array:
    mol = molecule(polymer, representation, capped=False)
    # Avalon reads a mol block, for which RDKit would lay out coordinates that it never uses.
    mol.AddConformer(Chem.Conformer(mol.GetNumAtoms()))
    return np.concatenate([KINDS[kind](mol) for kind in kinds])


def fingerprints(*kinds: str) -> FeatureSet:
    """Make the feature set of some kinds of fingerprint, one after the other."""
    columns = [f"{kind.replace('-', '_')}_{bit}" for kind in kinds for bit in range(BITS)]
    return FeatureSet(
        "Fingerprints", columns, partial(_fingerprint, kinds), 4_000 // len(kinds), np.float32
    )

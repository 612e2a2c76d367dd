"""RDKit's descriptors of a molecule capped with hydrogen. One that cannot be computed is NaN."""

from contextlib import suppress

import numpy as np
from rdkit import rdBase
from rdkit.Chem import Descriptors

from polyloop.arrays import Array
from polyloop.features.molecules import FeatureSet, molecule
from polyloop.polymer.polymer import Polymer

# Their cost grows as the cube or the fourth power of the size, so larger molecules go without.
_COSTLY = ("Ipc", "AvgIpc", "BCUT2D", "BalabanJ", "BertzCT")
_COSTLY_UP_TO = 150  # atoms


def _describe(polymer: Polymer, representation: str) -> Array:
    """Compute all of RDKit's descriptors for one polymer."""
    mol = molecule(polymer, representation, capped=True)
    is_large = mol.GetNumAtoms() > _COSTLY_UP_TO
    values = np.full(len(Descriptors.descList), np.nan)
    with rdBase.BlockLogs(), np.errstate(all="ignore"):
        for place, (name, function) in enumerate(Descriptors.descList):
            if not (is_large and name.startswith(_COSTLY)):
                with suppress(ArithmeticError, RuntimeError, ValueError):  # no charges for tin
                    values[place] = function(mol)
    values[~(np.abs(values) < 1e30)] = np.nan  # Ipc overflows the 32-bit numbers of a tree
    return values


DESCRIPTORS = FeatureSet(
    "Descriptors", [name for name, _ in Descriptors.descList], _describe, 1_500
)

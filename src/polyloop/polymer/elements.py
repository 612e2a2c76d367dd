"""Facts about the elements, indexed by atomic number."""

import numpy as np
from rdkit import Chem

ELEMENTS = 119

_TABLE = Chem.GetPeriodicTable()

OUTER_ELECTRONS = np.array([_TABLE.GetNOuterElecs(number) for number in range(ELEMENTS)])
VALENCE = np.array([_TABLE.GetDefaultValence(number) for number in range(ELEMENTS)])
MASS = np.array([_TABLE.GetAtomicWeight(number) for number in range(ELEMENTS)])
SYMBOLS = np.array([_TABLE.GetElementSymbol(number) for number in range(ELEMENTS)])

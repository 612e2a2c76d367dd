"""A plain random forest on Morgan counts and RDKit's descriptors, to measure polyloop against."""

from functools import cache

import numpy as np
from rdkit import Chem
from rdkit.Chem import Descriptors, rdFingerprintGenerator
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

TREES = 300
LEAST_PROBABILITY = 0.01  # or one unanimous mistake would rule the log loss


@cache
def described(smiles: str) -> np.ndarray:
    """The features of a repeat unit or a small molecule."""
    mol, morgan = (
        Chem.MolFromSmiles(smiles),
        rdFingerprintGenerator.GetMorganGenerator(2, fpSize=1024),
    )
    values = np.array(list(Descriptors.CalcMolDescriptors(mol, missingVal=0).values()), float)
    return np.r_[morgan.GetCountFingerprintAsNumPy(mol), np.nan_to_num(values).clip(-1e9, 1e9)]


def regress(X: np.ndarray, y: np.ndarray, test: np.ndarray, trees: int = TREES) -> np.ndarray:
    """Predict the `test` rows from the others. Each split tries a third of the features."""
    X, forest = _varying(X), RandomForestRegressor(trees, max_features=1 / 3, random_state=0)
    return forest.fit(X[~test], y[~test]).predict(X[test])


def classify(X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Predict the probability of the second class in the `test` rows, from the others."""
    X, forest = _varying(X), RandomForestClassifier(TREES, random_state=0)
    found = forest.fit(X[~test], y[~test]).predict_proba(X[test])[:, 1]
    return found.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)


def _varying(X: np.ndarray) -> np.ndarray:
    return X[:, (X[0] != X).any(axis=0)]

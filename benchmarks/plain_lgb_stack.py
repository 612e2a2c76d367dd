"""LGB-Stack as one would script it with RDKit, scikit-learn and LightGBM, on all cores.

Usage: plain_lgb_stack.py TRAIN.csv TEST.csv. It prints a line once trained, then the test RMSE.
"""

import sys

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from rdkit import Chem
from rdkit.Avalon import pyAvalonTools as avalon
from sklearn.feature_selection import RFE
from sklearn.model_selection import KFold, cross_val_predict

FINGERPRINTS = [
    (256, lambda mol: avalon.GetAvalonFP(mol, 4096)),
    (256, lambda mol: avalon.GetAvalonCountFP(mol, 4096)),
    (512, lambda mol: Chem.LayeredFingerprint(mol, fpSize=4096)),
    (512, lambda mol: Chem.RDKFingerprint(mol, fpSize=4096)),
]


def fingerprints(table: pd.DataFrame) -> list[np.ndarray]:
    mols = list(map(Chem.MolFromSmiles, table.smiles))
    return [np.array([make(mol).ToList() for mol in mols], np.float32) for _, make in FINGERPRINTS]


def main() -> None:
    train = pd.read_csv(sys.argv[1])
    gaps, first, outputs = train.gap.to_numpy(), [], []
    for (keep, _), bits in zip(FINGERPRINTS, fingerprints(train), strict=True):
        chosen = RFE(LGBMRegressor(verbose=-1), n_features_to_select=keep, step=256).fit(bits, gaps)
        model = LGBMRegressor(
            n_estimators=200, colsample_bytree=0.2, min_child_samples=10, verbose=-1
        )
        folds = KFold(5, shuffle=True, random_state=0)
        outputs.append(cross_val_predict(model, chosen.transform(bits), gaps, cv=folds))
        first.append((chosen, model.fit(chosen.transform(bits), gaps)))
    second = LGBMRegressor(
        n_estimators=60, learning_rate=0.05, num_leaves=4, min_child_samples=40, verbose=-1
    )
    second.fit(np.transpose(outputs), gaps, init_score=np.mean(outputs, axis=0))
    print("trained", flush=True)

    test = pd.read_csv(sys.argv[2])
    pairs = zip(first, fingerprints(test), strict=True)
    outputs = [model.predict(chosen.transform(bits)) for (chosen, model), bits in pairs]
    predicted = np.mean(outputs, axis=0) + second.predict(np.transpose(outputs))
    print(np.sqrt(np.mean((predicted - test.gap) ** 2)))


if __name__ == "__main__":
    main()

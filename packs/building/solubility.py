"""The model of χ and of dissolving, which takes a solvent beside the polymer."""

import logging
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

import polyloop
from building.sources import read
from building.teacher import SEED, trained
from building.validation import Split, family_splits, polymer_splits
from polyloop.data.dataset import Inputs
from polyloop.learners.learner import Estimate, TrainOptions
from polyloop.learners.student import StudentSettings
from polyloop.models.card import Card
from polyloop.models.distillation import distill_model
from polyloop.models.installed import open_model
from polyloop.models.predictor import Predictor
from polyloop.models.scores import Scores, class_scores, score
from polyloop.polymer.naming.lab_names import NO_NAMES
from polyloop.polymer.notation.small_molecules import read_molecule

EXAMPLES = 50_000
_ROOM = 25.0  # °C
_TEMPERATURE = "T (°C)"


def values() -> pd.DataFrame:
    """List all tables. A pair that is called both soluble and not is left out.

    PolySol's polymers are read from their names alone, as several of its monomers are misdrawn.
    """
    chi = read("chi")[["polymer", "solvent", _TEMPERATURE, "chi"]]
    labels = pd.concat(map(read, ("polysol", "polysol-copolymers")))
    labels = labels.assign(
        solvent=labels.solvent_smiles.map(_molecule),
        soluble=labels.solvent_characteristic.map({"1": "yes", "0": "no"}),
    )
    labels = pd.concat([labels[["polymer", "solvent", "soluble"]].dropna(), _everyday()])
    labels = labels.drop_duplicates(["polymer", "solvent", "soluble"])
    agreed = labels.drop_duplicates(["polymer", "solvent"], keep=False)
    print(f"{len(labels) - len(agreed)} labels of solubility contradict another, and are left out.")
    rows = pd.concat([chi, agreed.assign(**{_TEMPERATURE: _ROOM})], ignore_index=True)
    return rows.astype({"chi": float, _TEMPERATURE: float})


def _everyday() -> pd.DataFrame:
    """List the model-labelled cases, which are marked as such so that none is tested on."""
    cases = tomllib.loads(Path(__file__).with_name("everyday_solvents.toml").read_text("utf-8"))
    rows = [
        (polyloop.Polymer(name).canonical, read_molecule(solvent, NO_NAMES), label, True)
        for name, lists in cases.items()
        for label, solvents in lists.items()
        for solvent in solvents
    ]
    return pd.DataFrame(rows, columns=["polymer", "solvent", "soluble", "model_labelled"])


def _molecule(smiles: str) -> str | None:
    try:
        return read_molecule(smiles, NO_NAMES)
    except polyloop.PolymerError:
        return None


def splits_of(rows: pd.DataFrame) -> list[Split]:
    """Make folds of whole families, and folds of single polymers."""
    return family_splits(rows) + polymer_splits(rows)


def _teacher(rows: pd.DataFrame, cache: Path) -> Path:
    logging.disable(logging.WARNING)
    given = {"molecule_column": "solvent", "feature_column": _TEMPERATURE}
    return trained(rows, ["chi", "soluble"], cache, **given)


def hold_out(cache: Path, split: Split) -> pd.DataFrame:
    """Train a teacher on one split, and predict the homopolymers that it holds out."""
    test = split.test[~split.test.polymer.str.contains(" ") & split.test.model_labelled.isna()]
    return polyloop.predict(test, _teacher(split.train, cache), n_jobs=1).assign(kind=split.kind)


def _scores(held: pd.DataFrame, shares: tuple[float, ...]) -> dict[str, Scores]:
    """Score both targets on some held-out rows."""
    chi, labels = (held.dropna(subset=name) for name in ("chi", "soluble"))
    numbers = score(chi.chi.to_numpy(), chi.chi_pred.to_numpy())
    numbers["baseline_rmse"] = float(chi.chi.std(ddof=0))
    numbers["coverage"] = float(chi.chi.between(chi.chi_low, chi.chi_high).mean())
    given = (labels.soluble == "yes").to_numpy(float), labels.filter(like="_p_").to_numpy()
    return {"chi": numbers, "soluble": class_scores(*given, shares)}


@dataclass(frozen=True, eq=False, repr=False)
class AtRoomTemperature(Predictor):
    """A teacher that needs only the solvent, since it asks a `whole` one about 25 °C."""

    whole: Predictor | None = None

    def estimate(self, inputs: Inputs) -> Estimate:
        """Predict the standardised outputs."""
        given = {**inputs.condition_values, _TEMPERATURE: np.full(len(inputs), _ROOM)}
        return self.whole.estimate(replace(inputs, condition_values=given))


def distilled(rows: pd.DataFrame, held: pd.DataFrame, card: Card, cache: Path) -> Predictor:
    """Train on all rows, and distil that model with the scores of the `held` ones."""
    whole = open_model(_teacher(rows, cache))
    families, polymers = (
        _scores(held[held.kind == kind], whole.targets[1].shares)
        for kind in ("families", "polymers")
    )
    scores = {
        name: each | {"held_out": "families", "also": {"polymers": polymers[name]}}
        for name, each in families.items()
    }
    solvent = tuple(each for each in whole.conditions if each.is_molecule)
    teacher = AtRoomTemperature(
        **vars(replace(whole, conditions=solvent, scores=scores, card=card)), whole=whole
    )
    options = TrainOptions(SEED, n_jobs=1)
    return distill_model(teacher, lambda count: [], EXAMPLES, StudentSettings(), options)

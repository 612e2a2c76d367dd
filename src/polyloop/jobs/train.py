"""Training a model on a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import rdkit

from polyloop import __version__
from polyloop.datasets.resolve import open_data
from polyloop.models.learner import Run
from polyloop.models.methods import DEFAULT_METHOD, learner_type, objection
from polyloop.models.model import Model
from polyloop.models.recipe import Recipe
from polyloop.options import check_known, pick
from polyloop.tables.measurements import Selection, read_measurements
from polyloop.tables.reading import Reading


def train(
    data: Any,
    target: str | Sequence[str] | None = None,
    method: str = DEFAULT_METHOD,
    **options: Any,
) -> Model:
    """Train on a file, a data set, a frame or a mapping of columns. Bad rows are left out.

    `options` are those of `polyloop train`, with `_` for `-` and `n_jobs` for `--jobs`.

    >>> table = {"polymer": ["*CC*", "*CC(*)Cl", "CCO"], "Tg (K)": [195, 354, 206]}
    >>> model = train(table, "Tg (K)", epochs=2, seed=1)
    >>> model.targets[0].unit, model.provenance["rows"], model.provenance["left_out"]
    ('K', 2, 1)
    """
    kind = learner_type(method)
    check_known(options, [Reading, Selection, Run, kind.settings_type], f"training {method}")
    run, settings = pick(Run, options), pick(kind.settings_type, options)
    table, reading, target = open_data(data, target, options)
    check = partial(objection, method, settings)
    rows = read_measurements(table, target, reading, pick(Selection, options), check)
    recipe = Recipe.of(method, settings, rows)
    model = recipe.fit(recipe.samples(rows, run.n_jobs), rows.values, run)
    source = table.path.name if table.path else table.name
    facts = {
        "polyloop": __version__,
        "rdkit": rdkit.__version__,
        "data": source,
        "rows": len(rows),
        "left_out": len(rows.left_out),
    }
    return replace(model, provenance={**facts, **model.provenance})

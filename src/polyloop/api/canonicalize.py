"""Canonical forms for polymers or a table of them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from polyloop.arrays import Array
from polyloop.datasets.resolve import open_input
from polyloop.options import check_known
from polyloop.polymer.polymer import Polymer
from polyloop.tables.reading import ReadOptions
from polyloop.tables.results.annotate import Job, annotate
from polyloop.tables.results.annotated import Annotated

if TYPE_CHECKING:
    import pandas as pd


def canonicalize(polymers: Any, **options: Any) -> "pd.DataFrame":
    """The input's columns, `canonical` and `error`. For one polymer, see `Polymer.canonical`.

    >>> canonicalize(["[*]CCCC[*]", "*COC*"]).canonical.tolist()
    ['*C*', '*CCO*']
    """
    return canonicalize_rows(polymers, **options).frame()


def canonicalize_rows(polymers: Any, n_jobs: int | None = -1, **options: Any) -> Annotated:
    check_known(options, [ReadOptions], "canonicalize")
    job = Job("Canonicalizing", ["canonical"], _canonical, 20_000, kinds={"canonical": str})
    return annotate(*open_input(polymers, options), job, n_jobs)


def _canonical(polymers: Sequence[Polymer], _: Array) -> Array:
    return np.array([[polymer.canonical] for polymer in polymers], object)

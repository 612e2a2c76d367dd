"""Distinct texts of generated polymers, for timing."""

import pandas as pd

import polyloop
from polyloop.datasets.fetch import fetch
from polyloop.tables.files.read import read_table

_COLUMNS = {"smipoly": "polym", "romp": "polymer"}


def library(name: str, seed: int = 1) -> list[str]:
    """All different texts with two ends, shuffled."""
    cells = read_table(fetch(polyloop.dataset(name)))[_COLUMNS[name]]
    texts = pd.Series(cells).drop_duplicates()
    return texts[texts.str.count(r"\*") == 2].sample(frac=1, random_state=seed).tolist()

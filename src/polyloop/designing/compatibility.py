"""Whether monomers of one mechanism really go into one chain, and in which shares."""

import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from rdkit import Chem

from polyloop.polymer.polymerization.monomer import Monomer
from polyloop.polymer.polymerization.rules import ChainRule, Rule

# The places of some monomers in a recipe, which may together be at most half of it.
Caps = tuple[tuple[int, ...], ...]


@cache
def _table() -> dict[str, Any]:
    found = tomllib.loads(Path(__file__).with_name("compatibility.toml").read_text("utf-8"))
    return found | {"kinds": {kind: Chem.MolFromSmarts(x) for kind, x in found["kinds"].items()}}


def kind_of(monomer: Monomer, rule: Rule) -> str:
    """Name the kind of a monomer on which `rule` acts."""
    if not isinstance(rule, ChainRule):
        return "step growth"
    if rule.mechanism != "vinyl":
        return rule.group
    kinds: dict[str, Chem.Mol] = _table()["kinds"]
    return next(kind for kind, pattern in kinds.items() if monomer.mol.HasSubstructMatch(pattern))


@lru_cache(maxsize=20_000)
def routes_for(kinds: Sequence[str]) -> tuple[Caps, ...]:
    """Return the caps of each route that takes monomers of these kinds: none if they do not mix.

    A kind that no route names, such as a cyclosiloxane, goes with its like.
    """
    found, is_named = [], False
    for route in _table()["routes"]:
        capped = route.get("at_most_half", [])
        taken = {*route["takes"], *(kind for each in capped for kind in each)}
        caps = [tuple(n for n, kind in enumerate(kinds) if kind in each) for each in capped]
        is_named |= kinds[0] in taken
        if taken.issuperset(kinds) and all(len(each) < len(kinds) for each in caps):
            found.append(tuple(filter(None, caps)))
    return tuple(found) if is_named or len(set(kinds)) > 1 else ((),)

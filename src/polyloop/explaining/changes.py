"""The small changes of a polymer's structure that would move a property most."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdChemReactions

from polyloop.errors import PolymerError
from polyloop.explaining.contributions import Decomposition, Subject, with_polymers
from polyloop.polymer.chemistry.smiles import MARKER
from polyloop.polymer.depiction.groups import DividedUnit
from polyloop.polymer.ladder.ladder import Ladder
from polyloop.polymer.open_units import to_text
from polyloop.polymer.polymer import Polymer

EACH_WAY = 3  # changes that raise the property, and as many that lower it
_MOST_TRIED, _ATOMS_TRIED = 80, 6_000  # changed polymers, and their atoms; these bound the time
_LEAST_SHARE = 0.1  # of the largest move; a smaller one is not worth listing
_PLACES = 6  # at which one change is tried in one unit
_LADDER_COST = 20  # of an atom's prediction, against one in a single strand
_BACKBONE = 99  # the isotope by which `changes.toml` knows it
_MARKED, _HEAD = map(Chem.MolFromSmarts, (f"[{_BACKBONE}*]", "[1#0]"))
_reaction = cache(rdChemReactions.ReactionFromSmarts)


class Change(NamedTuple):
    """One change in words, and the prediction for the polymer that it gives."""

    change: str
    polymer: str
    value: float
    difference: float
    in_domain: bool


def best_changes(subject: Subject, parts: Decomposition) -> list[Change]:
    """Return the changes that raise the `subject` most and then those that lower it most.

    Each kind of change is listed at its best place. Polymers in the domain come before others.
    """
    units = _as_they_join(parts)
    # Each kind gets a first try before any gets a second.
    turns = zip_longest(*(_changed(parts, units, smarts) for smarts in _kinds()))
    cost = _LADDER_COST if isinstance(parts.polymer.structure, Ladder) else 1
    most = min(_ATOMS_TRIED // (cost * parts.polymer.chain.size), _MOST_TRIED)
    with rdBase.BlockLogs():
        tried = list(islice(filter(None, chain.from_iterable(turns)), most))
    if not tried:
        return []
    # The reference is the canonical unit, since a value for each unit depends on its size.
    reference = Polymer(parts.polymer.written + _length(parts))
    inputs = with_polymers(parts.inputs, [*(each for _, each in tried), reference])
    (values, found), identities = subject.predict(inputs), inputs.polymers.identities
    moves, inside, chosen = values[:-1] - values[-1], found.in_domain[:-1] != 0, list[int]()
    for sign in (1, -1):
        own: dict[str, int] = {}
        for row in np.lexsort([-sign * moves, ~inside]).tolist():
            name = tried[row][0]
            is_new = name not in own and len(own) < EACH_WAY and sign * moves[row] > 0
            if is_new and identities[row] not in identities[list(own.values())]:
                own[name] = row
        chosen += sorted(own.values(), key=lambda row: -moves[row])
    least = _LEAST_SHARE * np.abs(moves[chosen]).max(initial=0)
    return [
        Change(tried[n][0], tried[n][1].written, float(values[n]), float(moves[n]), bool(inside[n]))
        for n in chosen
        if abs(moves[n]) >= least
    ]


@cache
def _kinds() -> dict[str, str]:
    """Return the name of each kind of change, by its reaction SMARTS."""
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {smarts: name for name, smarts in listed.items()}


def _as_they_join(parts: Decomposition) -> list[tuple[DividedUnit, bool]]:
    """Return the units to change, and whether each one's ends lie between whole groups.

    A comonomer must keep its ends, even where they split an ester.
    """
    if len(parts.units) == 1:
        return [(parts.units[0], True)]
    kept = [DividedUnit.of(text, may_recut=False) for text in parts.polymer.structure.unit_texts]
    pairs = zip(kept, parts.units, strict=True)
    return [(own, own.text == recut.text) for own, recut in pairs]


def _changed(
    parts: Decomposition, units: list[tuple[DividedUnit, bool]], smarts: str
) -> Iterator[tuple[str, Polymer]]:
    """Yield the polymers that one kind of change gives, with the chain's shares and length."""
    structure = parts.polymer.structure
    for number, (unit, has_whole_groups) in enumerate(units):
        for text in _products(unit, smarts) if has_whole_groups or "#0" not in smarts else ():
            with suppress(PolymerError):
                if structure.architecture_words:
                    texts = [*structure.unit_texts]
                    texts[number] = text
                    shares = zip(texts, structure.chain.fractions, strict=True)
                    text = Polymer.copolymer(shares, structure.architecture_words).written
                yield _kinds()[smarts], Polymer(text + _length(parts))


def _length(parts: Decomposition) -> str:
    """Write the ending that gives a chain of canonical units the length of the one explained."""
    given = parts.inputs.polymers[0]
    if not given.degree_of_polymerization:
        return ""
    multiple = given.structure.heavy_atoms / parts.polymer.structure.heavy_atoms
    return f"~{max(given.degree_of_polymerization * multiple, 1):.6g}"


def _products(unit: DividedUnit, smarts: str) -> Iterator[str]:
    """Yield the different units that a reaction makes, each written from its head."""
    marked, seen = _marked(unit), set[str]()
    ions = [each for each in unit.text.split(".") if "*" not in each and "[t]" not in each]
    matches = min(4 * _PLACES, 1 + 500 // marked.GetNumAtoms())  # each is a copy of the unit
    for (mol,) in _reaction(smarts).RunReactants((marked,), matches):
        for (atom,) in mol.GetSubstructMatches(_MARKED):
            mol.GetAtomWithIdx(atom).SetIsotope(0)
        if Chem.SanitizeMol(mol, catchErrors=True) or (text := to_text(mol)) in seen:
            continue
        seen.add(text)
        yield ".".join([_from_its_head(mol, text), *ions])
        if len(seen) == _PLACES:
            return


@lru_cache(maxsize=8)
def _marked(unit: DividedUnit) -> Chem.Mol:
    mol = Chem.Mol(unit.mol)
    for atom in (atom for group in unit.groups if group.on_backbone for atom in group.atoms):
        mol.GetAtomWithIdx(atom).SetIsotope(_BACKBONE)
    return mol


def _from_its_head(mol: Chem.Mol, text: str) -> str:
    """Write a unit with two plain stars, of which the first is its head. A ladder's text stays."""
    if "*" not in text:
        return text
    (head,) = mol.GetSubstructMatch(_HEAD)
    return MARKER.sub("*", Chem.MolToSmiles(mol, rootedAtAtom=head))

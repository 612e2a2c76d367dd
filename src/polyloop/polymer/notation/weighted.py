"""The reader for the strings of the weighted D-MPNN: `units|fraction|...|<i-j:w_ij:w_ji...`.

The notation is from Aldeghi and Coley, Chem. Sci. 13, 10486 (2022). The weight w_ij is that of end
i among the partners of end j. In the code the ends are ports, numbered from 0 as written.
"""

import re
from dataclasses import dataclass
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chain import Chain
from polyloop.polymer.copolymer.architecture import KINDS, Architecture, links_of, weighted_links
from polyloop.polymer.copolymer.comonomer import read_comonomer
from polyloop.polymer.copolymer.copolymer import (
    as_fractions,
    check_compatible,
    check_count,
    copolymer,
    mean_heavy_atoms,
    spell_fractions,
)
from polyloop.polymer.copolymer.dyads import ComonomerStructure
from polyloop.polymer.structure import Structure

_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE]-\d+)?"
_RULE = re.compile(rf"(\d+)-(\d+):({_NUMBER}):({_NUMBER})")
_LABEL = re.compile(r"\[\*:(\d+)\]")
_SORTED_UP_TO = 4  # up to this many comonomers, the canonical form tries each order and direction

Weights = NDArray[np.float64]  # [port, partner]

# That paper's data set marks each architecture with one pattern, whatever the composition.
_PATTERNS = {
    "alternating": np.kron([[0, 0.5], [0.5, 0]], np.ones((2, 2))),
    "random": np.full((4, 4), 0.25),
    "block": np.array([[3, 3, 1, 1], [3, 3, 1, 1], [1, 1, 3, 3], [1, 1, 3, 1]]) / 8,
}


@dataclass(frozen=True, eq=False)
class WeightedCopolymer(ComonomerStructure):
    """A copolymer whose weights are those of no named architecture."""

    weights: Weights

    def canonical(self) -> str:
        count = len(self.comonomers)
        if count > _SORTED_UP_TO:
            return self._spell(tuple(range(count)), (0,) * count)
        ways = product(permutations(range(count)), product((0, 1), repeat=count))
        return min(self._spell(order, flips) for order, flips in ways)

    def _spell(self, order: tuple[int, ...], flips: tuple[int, ...]) -> str:
        """Write the weighted string with the units in `order`, reversed where `flips` is 1."""
        units, ports = [], list[int]()
        for place, flip in zip(order, flips, strict=True):
            unit = self.comonomers[place]
            before, between, after = (unit.backward if flip else unit.smiles).split("*")
            units.append(f"{before}[*:{len(ports) + 1}]{between}[*:{len(ports) + 2}]{after}")
            ports += [2 * place + flip, 2 * place + 1 - flip]
        rows = [spell_fractions(row) for row in self.weights[np.ix_(ports, ports)].tolist()]
        rules = [
            f"<{i + 1}-{j + 1}:{rows[j][i]}:{rows[i][j]}"
            for i, j in product(range(len(ports)), repeat=2)
            if i <= j and (rows[i][j], rows[j][i]) != ("0", "0")
        ]
        fractions = spell_fractions([self.chain.fractions[place] for place in order])
        return "|".join([".".join(units), *fractions, "".join(rules)])


def read_weighted(text: str) -> Structure:
    """Read a weighted string, as a named architecture if its weights are those of one.

    The three fixed patterns of Aldeghi and Coley's data set are read as regio-random copolymers.
    Any other weights are taken as written, and scaled to add up to 1 at each port.
    """
    smiles, *amounts, rules = text.split("|")
    pieces = re.split(r"\.(?=[^.]*\*)", smiles)  # an ion belongs to the unit before it
    check_count(len(pieces))
    if len(amounts) != len(pieces) or not all(re.fullmatch(_NUMBER, each) for each in amounts):
        raise PolymerError(
            "a weighted string is units|fraction|...|<i-j:w_ij:w_ji..., one fraction for each unit"
        )
    units = [read_comonomer(piece) for piece in pieces]
    fractions = as_fractions(list(map(float, amounts)))
    labels = list(map(int, _LABEL.findall(smiles)))
    if len(set(labels)) != 2 * len(units):
        raise PolymerError("each end of a weighted string needs its own number, as in [*:1]")
    weights = _read_rules(rules, labels)

    in_order = np.argsort(labels)
    if len(units) == 2 and in_order[0] // 2 == in_order[1] // 2:
        for kind, pattern in _PATTERNS.items():
            is_possible = kind != "alternating" or fractions[0] == fractions[1]
            if is_possible and np.array_equal(weights[np.ix_(in_order, in_order)], pattern):
                return copolymer(units, fractions, Architecture(kind, regio_random=True))

    check_compatible(units)
    chain = Chain(tuple(unit.unit for unit in units), tuple(fractions), weighted_links(weights))
    for kind, regio_random in product(KINDS, (False, True)):
        rule = Architecture(kind, regio_random=regio_random, as_written=True)
        if min(fractions) > 0 and (kind != "alternating" or min(fractions) == max(fractions)):
            named = links_of(rule, chain.fractions)
            if len(named) == len(chain.links) and np.allclose(named, chain.links, 0, 1e-9):
                return copolymer(units, fractions, rule)
    shares = weights / weights.sum(axis=1, keepdims=True)
    return WeightedCopolymer(chain, mean_heavy_atoms(units, fractions), tuple(units), shares)


def _read_rules(text: str, labels: list[int]) -> Weights:
    """Read the `<i-j:w_ij:w_ji` rules into a matrix; `labels` has each port's written number."""
    weights = np.zeros((len(labels), len(labels)))
    for rule in text.removeprefix("<").split("<"):
        parts = _RULE.fullmatch(rule)
        if parts is None or not {int(parts[1]), int(parts[2])} <= set(labels):
            raise PolymerError(f"{shorten(rule)} is no rule i-j:w_ij:w_ji for two numbered ends")
        first, second = labels.index(int(parts[1])), labels.index(int(parts[2]))
        weights[first, second], weights[second, first] = float(parts[4]), float(parts[3])
    for label, total in zip(labels, weights.sum(axis=1), strict=True):
        if not 0 < total < np.inf:
            raise PolymerError(f"the end [*:{label}] is joined to nothing")
    return weights

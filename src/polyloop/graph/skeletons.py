"""The bonds of many plain SMILES at once, from their syntax alone.

No chemistry is worked out here. Each unit is cut into pieces at its single bonds outside rings, and
each bond gets a colour that tells how its piece is written, and where in the piece it lies.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.graph.colours import colour_of, pool, scramble

MAX_LENGTH = 450  # characters; no such text passes the limits on atoms and rings

_BRACKETED = r"\[(?:[BCNOFPSIbcnops]|Si|Se|se|Cl|Br)@{0,2}(?:H[1-4]?)?[+-]?\]"
_ATOM = rf"(?:Cl|Br|[BCNOFPSIbcnops]|{_BRACKETED})[1-9]*+"
_END = r"(?:\*|\[\*\])"
# An end has one single bond. A first P is left out, since P(...) may stand for poly(...).
_PLAIN = re.compile(rf"(?![Pp]){_END}?+{_ATOM}(?:\)*+\(?+(?:[-=#]?+{_ATOM}|{_END}(?![^)])))*+\)*+")
# Metathesis gives units that are cut at a double bond. Moving one CH puts the cut beside it.
_VINYLENE_ENDS = re.compile(r"^\*=C(?=[A-Zcn\[])([^*]+)=\*")
_BRACKET = re.compile(r"\[[^\]]+\]")
_IS_ATOM = np.isin(np.arange(128), list(b"BCNOFPSIbcnopsLR*[a"))
_IS_BOND = np.isin(np.arange(128), list(b"-=#"))


def recut(text: str) -> str:
    """Rewrite a unit such as `*=CCCC=*` with single ends. Any other text stays as it is."""
    return _VINYLENE_ENDS.sub(r"*\1=C*", text) if text.startswith("*=") else text


def is_plain(text: str) -> bool:
    """Return whether a text has the form of a unit with two single ends, and nothing unusual.

    Cis and trans, isotopes, metals, counter-ions and ring numbers past 9 are unusual.
    """
    return (
        text.count("*") == 2
        and len(text) <= MAX_LENGTH
        and text.count("(") == text.count(")")
        and _PLAIN.fullmatch(text) is not None
    )


@dataclass(frozen=True)
class Skeletons:
    """The atoms and directed bonds of some texts in a row, in the order that RDKit gives."""

    texts: Array  # the numbers of the texts whose branches and rings are all closed
    starts: Array  # (texts + 1,) the first atom of each
    ends: Array  # (texts, 2) the end markers
    # (single backbone bonds outside rings, 3): a text, and the span in it of all beyond that bond
    links: Array
    # (directed bonds,) in the order of their sources, and then of their targets
    source: Array
    target: Array
    is_lowercase: Array  # whether both atoms are written as aromatic
    colours: Array

    @classmethod
    def of(cls, texts: Sequence[str], numbers: Array) -> Skeletons:
        """Read the texts with these `numbers`, for all of which `is_plain` holds."""
        joined = "".join([f"{texts[n]}\n" for n in numbers.tolist()]).replace("[*]", "*__")
        # Each atom keeps one character. One in brackets is "a" if it is aromatic, and else "[".
        bracketed = np.array(list(map(hash, _BRACKET.findall(joined))), int)
        joined = _BRACKET.sub(
            lambda atom: "[a"[atom[0][1].islower()].ljust(len(atom[0]), "_"), joined
        )
        text = np.frombuffer(joined.replace("Cl", "L_").replace("Br", "R_").encode(), np.uint8)
        is_atom, is_break, is_closing = _IS_ATOM[text], text == ord("\n"), text == ord(")")
        places, passed, owner = np.flatnonzero(is_atom), np.cumsum(is_atom), np.cumsum(is_break)
        depth = np.cumsum((text == ord("(")).view(np.int8) - is_closing.view(np.int8))

        digits = np.flatnonzero((text >= ord("1")) & (text <= ord("9")))
        labels = 128 * owner[digits] + text[digits]
        unclosed = np.flatnonzero(np.bincount(labels) % 2) // 128
        if len(faulty := np.r_[unclosed, owner[depth < 0]]):
            return cls.of(texts, np.delete(numbers, faulty))
        closures = (passed[digits[np.argsort(labels, kind="stable")]] - 1).reshape(-1, 2).T

        letters, before = text[places], text[places - 1]
        symbols = before * _IS_BOND[before]  # of the bond to the atom's parent
        opens_branch = text[places - 1 - (symbols > 0)] == ord("(")
        parent = _parents(depth[places], opens_branch)
        stops = np.flatnonzero(is_closing | is_break)
        stop_keys = np.sort((depth[stops] + is_closing[stops]) * len(text) + stops)
        # An atom and all that descend from it are a run, up to the end of its branch.
        stop = stop_keys[stop_keys.searchsorted(depth[places] * len(text) + places)] % len(text)
        past = passed[stop]

        def over_descendants(values: Array) -> Array:
            totals = np.cumulative_sum(values, include_initial=True)
            return np.asarray(totals[past] - totals[:-1])

        is_end, is_lower, is_first = letters == ord("*"), letters >= ord("a"), before == ord("\n")
        # The two halves of a closure cancel, unless the bond to the parent lies in its ring.
        tags = scramble(np.arange(closures.shape[1], dtype=np.uint64))
        is_loose = over_descendants(pool(np.r_[tags, -tags], closures.ravel(), len(places))) == 0
        is_loose &= (symbols == 0) | (symbols == ord("-"))
        is_link = is_loose & (over_descendants(is_end) == 1)  # it lies on the way from end to end
        is_cut = is_loose & ~(is_lower & is_lower[parent] & (symbols == 0))
        piece, rank = _pieces(np.where(is_cut | is_first, np.arange(len(places)), parent))

        child = np.flatnonzero(~is_first)
        one, other = np.r_[child, closures[0]], np.r_[parent[child], closures[1]]
        facts = np.where(is_cut, 256 + is_link, symbols)  # links tell which atoms are the backbone
        facts = np.r_[facts[child], 0 * closures[0]]
        source, target, facts = np.r_[one, other], np.r_[other, one], np.r_[facts, facts]
        order = np.argsort(source << 32 | target, kind="stable")
        source, target, facts = source[order], target[order], facts[order]
        tokens = letters.astype(int)
        tokens[(letters == ord("[")) | (letters == ord("a"))] = bracketed
        facts |= rank[source] << 16 | (rank[target] * (facts < 256)) << 32
        # RDKit gives charges to a halogen whose neighbours are all oxygens, as in a perchlorate.
        sees = (facts % 512 < 256) | np.isin(letters, list(b"LRI["))[source]
        bonds = colour_of(facts, tokens[source], tokens[target] * sees)
        colours = scramble(pool(bonds, piece[source], len(places)))[piece[source]] + bonds
        line = owner[places[is_link]]
        line_start = np.r_[0, np.flatnonzero(is_break) + 1][line]
        return cls(
            numbers,
            np.r_[0, passed[is_break]],
            np.flatnonzero(is_end).reshape(-1, 2),
            np.column_stack([line, places[is_link] - line_start, stop[is_link] - line_start]),
            *(source, target, is_lower[source] & is_lower[target], colours),
        )


def _parents(depth: Array, opens_branch: Array) -> Array:
    """Find the atom that each is written as bonded to: the last one at its depth, or just above."""
    atoms = np.arange(size := len(depth))
    keys = np.sort(depth * size + atoms)
    return np.asarray(keys[keys.searchsorted((depth - opens_branch) * size + atoms) - 1] % size)


def _pieces(joined: Array) -> tuple[Array, Array]:
    """Return each atom's piece and its rank there, given itself or an earlier atom of it."""
    while ((further := joined[joined]) != joined).any():
        joined = further
    order, rank, sizes = (
        np.argsort(joined, kind="stable"),
        np.empty_like(joined),
        np.bincount(joined),
    )
    rank[order] = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[joined[order]]
    return joined, rank

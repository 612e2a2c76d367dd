"""The canonical form of a homopolymer: its one smallest repeat unit.

Cutting a chain at every backbone bond that is single and in no ring gives a cyclic sequence of
pieces, called segments. Each segment has a canonical SMILES for either direction, with head and
tail labelled, so it keeps its handedness along the chain and no stereo double bond is ever cut. The
canonical unit is the shortest period of that sequence, in the rotation and direction that sort
first.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import gcd

from rdkit import Chem, rdBase

from polyloop.polymer.chemistry.smiles import MARKER, OpenUnit, read_smiles
from polyloop.polymer.chemistry.splice import is_single, join, links, with_single_ends, with_stereo

_LABEL = re.compile(r"\[(\d+)\*\]")

Segments = tuple[str, ...]


def canonical_chain(unit: OpenUnit) -> str:
    """Return the canonical SMILES of the homopolymer of `unit`."""
    with rdBase.BlockLogs():
        sequence, ions = _smallest(*segments_of(unit))
        spelling = _spell(sequence, ions)
        if unit.has_geometry:
            # SMILES can leave a double bond unmarked between two marked ones only at the cut.
            spellings = (_spell(turn, ions) for turn in rotations(sequence))
            faithful = (
                s for s in spellings if _smallest(*segments_of(read_smiles(s)))[0] == sequence
            )
            spelling = next(faithful, spelling)
    return spelling


def canonical_of_segments(pieces: Iterable[str]) -> str:
    """Return the canonical SMILES of a unit with no stereo, from its segments' own SMILES.

    Each has `{0}` at its head and `{1}` at its tail.
    """
    with rdBase.BlockLogs():
        return _spell(*_smallest(list(map(_both_ways, pieces)), Counter()))


def _smallest(segments: list[tuple[str, str]], ions: Counter[str]) -> tuple[Segments, list[str]]:
    """Return the segments of the canonical unit, and the counter-ions that go with it."""
    forward, backward = zip(*segments, strict=True)
    size = len(forward)
    period = next(n for n in range(1, size + 1) if forward[n:] + forward[:n] == forward)
    repeats = gcd(size // period, *ions.values())  # two acrylates share one Ca2+
    length = size // repeats
    sequence = min(rotations(forward[:length]) + rotations(backward[:length][::-1]))
    return sequence, sorted(ion for ion, count in ions.items() for _ in range(count // repeats))


def rotations(sequence: Segments) -> list[Segments]:
    """Return a cyclic sequence once from each of its starting points."""
    return [sequence[n:] + sequence[:n] for n in range(len(sequence))]


def _spell(sequence: Segments, ions: list[str]) -> str:
    """Write segments and counter-ions as one SMILES with plain `*` at its ends."""
    return ".".join([MARKER.sub("*", join(sequence)), *ions])


def segments_of(unit: OpenUnit) -> tuple[list[tuple[str, str]], Counter[str]]:
    """Split a unit into its backbone segments, from head to tail, and count its counter-ions.

    Each segment is a pair of canonical SMILES, forward and backward, with the ends `[1*]` and
    `[2*]`. A backbone with no single bond outside its rings is cut at multiple bonds instead.
    """
    unit = with_stereo(with_single_ends(unit))
    single = unit.end_orders[0] == 1
    cuts = [
        bond.GetIdx()
        for bond in links(unit)
        if (is_single(bond) if single else bond.GetStereo() == Chem.BondStereo.STEREONONE)
    ]
    mol = unit.mol
    if cuts:
        labels = [(n + 2, n + 2) for n in range(len(cuts))]
        mol = Chem.FragmentOnBonds(mol, cuts, dummyLabels=labels)
        mol.GetAtomWithIdx(unit.stubs[1][0]).SetIsotope(len(cuts) + 2)
    segments, ions = {}, Counter[str]()
    for fragment in Chem.MolToSmiles(mol, canonical=False).split("."):
        if found := _LABEL.findall(fragment):
            head = min(map(int, found))
            piece = fragment.replace(f"[{head}*]", "{0}").replace(f"[{head + 1}*]", "{1}")
            segments[head] = _both_ways(piece)
        else:
            ions[Chem.CanonSmiles(fragment)] += 1
    return [segments[head] for head in sorted(segments)], ions


@lru_cache(maxsize=50_000)
def _both_ways(piece: str) -> tuple[str, str]:
    """Return the canonical SMILES, forward and backward, of a segment with ends `{0}` and `{1}`."""
    return (
        Chem.CanonSmiles(piece.format("[1*]", "[2*]")),
        Chem.CanonSmiles(piece.format("[2*]", "[1*]")),
    )

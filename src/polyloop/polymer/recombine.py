"""New polymers made from pieces of known ones, to ask a model about what lies between them.

The pieces are side groups, whole units, and segments: the stretches of backbone between single
bonds that are in no ring.
"""

import re
from contextlib import suppress
from functools import lru_cache
from random import Random

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError
from polyloop.polymer.chemistry.canonical import segments_of
from polyloop.polymer.chemistry.smiles import read_smiles
from polyloop.polymer.chemistry.splice import SINGLE_BOND, join
from polyloop.polymer.open_units import add_hydrogens, remove_atoms, to_molecule, to_text
from polyloop.polymer.polymer import Polymer

MAX_ATOMS = 120
_COPOLYMERS = 0.12  # the chance that a parent with one unit gives a copolymer
_MULTIPLE_END = re.compile(r"\*\][=#]|[=#]\[\d\*")


def recombine(first: Polymer, second: Polymer, random: Random) -> Polymer | None:
    """Make a random polymer that is like `first` but may have pieces of `second`.

    The result is a copolymer of their units, or the unit of `first` with backbone segments or side
    groups exchanged. Return None if the attempt gives no valid polymer, or if the changed unit has
    more than `MAX_ATOMS` heavy atoms.
    """
    own, others = first.structure.unit_texts, second.structure.unit_texts
    with rdBase.BlockLogs(), suppress(PolymerError, Chem.MolSanitizeException):
        text, other = random.choice(own), random.choice(others)
        if len(own) > 1 or random.random() < _COPOLYMERS:
            rule = first.structure.architecture_words or random.choice(["random"] * 4 + ["block"])
            units = own if len(own) > 1 and random.random() < 0.4 else [text, other]
            amounts = [1.0 if "alternating" in rule else random.expovariate(1) for _ in units]
            shares = [amount / sum(amounts) for amount in amounts]
            return Polymer.copolymer(zip(units, shares, strict=True), rule)
        for _ in range(random.choice((1, 1, 2))):
            has_segments = "*" in text and "*" in other and random.random() < 0.65
            text = (_cross_backbones if has_segments else _move_side_group)(text, other, random)
        child = Polymer(text)
        return child if child.structure.heavy_atoms <= MAX_ATOMS else None
    return None


@lru_cache(maxsize=20_000)
def _segments(smiles: str) -> tuple[list[tuple[str, str]], list[str]]:
    """Return the SMILES of each backbone segment in both directions, and the counter-ions."""
    segments, ions = segments_of(read_smiles(smiles))
    return segments, list(ions.elements())


def _cross_backbones(text: str, other: str, random: Random) -> str:
    """Replace up to three backbone segments of `text` with up to four of `other`.

    Either stretch may be empty. `text` is returned unchanged if the segments of either unit end in
    double or triple bonds.
    """
    (own, ions), (given, _) = _segments(text), _segments(other)
    if any(_MULTIPLE_END.search(piece) for piece in (own[0][0], given[0][0])):
        return text
    start, at = random.randrange(len(own)), random.randrange(len(given))
    kept = (own[start:] + own[:start])[random.randint(0, min(len(own), 3)) :]
    added = (given[at:] + given[:at])[: random.randint(0 if kept else 1, 4)]
    turned = random.random() < 0.5
    pieces = [each[0] for each in kept] + [each[turned] for each in added[:: -1 if turned else 1]]
    return ".".join([join(pieces), *ions])


@lru_cache(maxsize=5_000)
def _side_groups(text: str) -> tuple[Chem.Mol, list[tuple[int, int, frozenset[int]]]]:
    """Return a unit's molecule, and each side group as (bearing atom, first atom, all atoms)."""
    mol = to_molecule(text)
    distances, groups = Chem.GetDistanceMatrix(mol), []
    markers = {atom.GetIdx() for atom in mol.GetAtoms() if not atom.GetAtomicNum()}
    for bearer, first in mol.GetSubstructMatches(SINGLE_BOND, uniquify=False):
        atoms = frozenset((distances[first] < distances[bearer]).nonzero()[0].tolist())
        if markers.isdisjoint(atoms):
            groups.append((bearer, first, atoms))
    return mol, groups


def _move_side_group(text: str, other: str, random: Random) -> str:
    """Replace a hydrogen or a side group of `text` with a side group of `other` or a hydrogen."""
    (mol, own), (donor, given) = _side_groups(text), _side_groups(other)
    hydrogens = [atom.GetIdx() for atom in mol.GetAtoms() if atom.GetTotalNumHs()]
    gone = frozenset[int]()
    if own and (not hydrogens or random.random() < 0.6):
        place, _, gone = random.choice(own)
    elif hydrogens:
        place = random.choice(hydrogens)
    else:
        return text
    both, size = Chem.RWMol(Chem.CombineMols(mol, donor)), mol.GetNumAtoms()
    atom, taken = both.GetAtomWithIdx(place), frozenset[int]()
    freed = int(bool(gone))
    if given and (not gone or random.random() < 0.8):
        _, first, taken = random.choice(given)
        both.AddBond(place, size + first, Chem.BondType.SINGLE)
        freed -= 1
    add_hydrogens(atom, mol.GetAtomWithIdx(place).GetTotalNumHs(), freed)
    unused = (size + n for n in range(donor.GetNumAtoms()) if n not in taken)
    remove_atoms(both, [*gone, *unused])
    Chem.SanitizeMol(both)
    return to_text(both)

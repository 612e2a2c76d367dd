"""Pieces of molecules with locants on their atoms, and the bonds that join them.

A free valence is a dummy atom. In the SMILES of a divalent group, `[*:1]` is the left end and
`[*:2]` is the right end.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from rdkit import Chem, rdBase

_MOST_ATOMS = 400  # nested multipliers would otherwise grow a molecule exponentially
_ACID_OXYGEN = "[OH][C,S]=O"


class UnreadableError(Exception):
    """A name has too many atoms or too many readings to be worth following."""


@lru_cache(maxsize=4_096)
def fragment(entry: str) -> Chem.Mol:
    """Read a SMILES that may be followed by its atoms' locants. The result must not be changed."""
    smiles, *locants = entry.split()
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
    if mol is None or mol.GetNumAtoms() > _MOST_ATOMS:
        raise UnreadableError
    for index, own in enumerate(locants):
        mol.GetAtomWithIdx(index).SetProp("locants", own.upper().strip("."))
    return mol


def atoms_at(mol: Chem.Mol, locant: str | None = None) -> list[int]:
    """Return the atoms that have `locant`, or by default those that have any locant."""
    numbered = [(at, mol.GetAtomWithIdx(at)) for at in range(mol.GetNumAtoms())]
    labels = [(at, atom.GetProp("locants")) for at, atom in numbered if atom.HasProp("locants")]
    return [at for at, own in labels if own and (locant is None or locant in own.split("/"))]


def matching(mol: Chem.Mol, smarts: str) -> list[int]:
    """Return, in order, the atoms that match the first atom of a SMARTS pattern."""
    matches = mol.GetSubstructMatches(_pattern(smarts), uniquify=False)
    return sorted({match[0] for match in matches})


_pattern = lru_cache(maxsize=64)(Chem.MolFromSmarts)


def bonded(mol: Chem.Mol, sites: Sequence[int], group: str) -> Chem.Mol | None:
    """Bond a group's first free valences to `sites`, or return None if a site lacks hydrogen."""
    joined = Chem.RWMol(Chem.CombineMols(mol, fragment(group)))
    hooks = [mol.GetNumAtoms() + at for at in matching(fragment(group), "[#0]")][: len(sites)]
    for site, hook in zip(sites, hooks, strict=True):
        atom, (bond,) = joined.GetAtomWithIdx(site), joined.GetAtomWithIdx(hook).GetBonds()
        left = mol.GetAtomWithIdx(site).GetTotalNumHs() - int(bond.GetBondTypeAsDouble())
        if left < 0 or sites.count(site) > 1:
            return None
        atom.SetNumExplicitHs(left)
        atom.SetNoImplicit(True)
        joined.AddBond(site, bond.GetOtherAtomIdx(hook), bond.GetBondType())
    for hook in reversed(hooks):
        joined.RemoveAtom(hook)
    Chem.SanitizeMol(joined)
    return joined.GetMol()


def acid_derivative(acid: Chem.Mol, element: int) -> Chem.Mol:
    """Replace each acidic OH by nitrogen (7) for an amide, or by a free valence (0) for an acyl."""
    mol = Chem.Mol(acid)
    for primes, at in enumerate(matching(acid, _ACID_OXYGEN)):
        mol.GetAtomWithIdx(at).SetAtomicNum(element)
        mol.GetAtomWithIdx(at).SetProp("locants", "N" + "'" * primes if element else "")
    Chem.SanitizeMol(mol)
    return mol


def written(mol: Chem.Mol) -> str:
    """Return a fragment's canonical SMILES, with its free valences numbered in order."""
    mol = Chem.Mol(mol)
    for number, at in enumerate(matching(mol, "[#0]"), 1):
        mol.GetAtomWithIdx(at).SetAtomMapNum(number)
    return str(Chem.MolToSmiles(mol))


def flipped(diyl: str) -> str:
    """Exchange the two ends of a divalent group."""
    return re.sub(r":([12])]", lambda end: f":{3 - int(end[1])}]", diyl)


def chained(*pieces: str) -> str:
    """Join groups from left to right. A monovalent group can stand first or last, as an end."""
    numbered = []
    for at, piece in enumerate(pieces):
        piece = piece if ":1]" in piece else written(fragment(piece))
        piece = flipped(piece) if at == 0 and ":2]" not in piece else piece
        numbered.append(piece.replace(":1]", f":{at + 10}]").replace(":2]", f":{at + 11}]"))
    with rdBase.BlockLogs():  # RDKit warns of the two ends that stay open
        smiles = str(Chem.MolToSmiles(Chem.molzip(fragment(".".join(numbered)))))
    return canonical(smiles.replace(":10]", ":1]").replace(f":{len(pieces) + 10}]", ":2]"))


def canonical(smiles: str) -> str:
    """Return the canonical form of a SMILES."""
    return str(Chem.MolToSmiles(fragment(smiles)))

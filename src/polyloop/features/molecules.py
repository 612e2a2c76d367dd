"""Finite molecules that stand in for a chain, and sets of RDKit's features of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np
from rdkit import Chem, rdBase

from polyloop.arrays import Array
from polyloop.polymer.chemistry.canonical import canonical_chain
from polyloop.polymer.chemistry.smiles import MARKER, label_ends, read_smiles
from polyloop.polymer.chemistry.splice import join
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.sequence import without_stereo
from polyloop.runtime.parallel import chunks, parallel_imap
from polyloop.runtime.progress import track

REPRESENTATIONS = ("canonical", "as-written")

_SHORTEST_BACKBONE = 6  # atoms; a vinyl polymer becomes a trimer
_LARGEST = 300  # atoms; some descriptors cost the cube of the size, so fewer copies are made


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """A fixed set of named numbers that is computed on each polymer's stand-in molecule."""

    title: str
    columns: Sequence[str]
    of_one: Callable[[Polymer, str], Array]  # a polymer and a representation, to (columns,)
    chunk_chars: int  # as much polymer text as makes a third of a second's work
    dtype: type = np.float64  # of a table of them, which has NaN in its bad rows

    def compute(
        self, polymers: Sequence[Polymer], representation: str, n_jobs: int | None = 1
    ) -> Array:
        """Compute the features on `n_jobs` cores: (polymers, columns)."""
        runs = chunks((len(polymer.written) + 5 for polymer in polymers), self.chunk_chars)
        work, tasks = partial(self._of_some, representation), [polymers[run] for run in runs]
        return np.vstack(list(track(parallel_imap(work, tasks, n_jobs), self.title, len(tasks))))

    def _of_some(self, representation: str, polymers: Sequence[Polymer]) -> Array:
        return np.stack([self.of_one(polymer, representation) for polymer in polymers])


def unsupported_reason(homopolymers_only: str, polymer: Polymer) -> str:
    """Say why `polymer` cannot be taken, or return "".

    `homopolymers_only` names the method that needs one unit with two ends; it is "" if none does.
    """
    if not homopolymers_only or polymer.structure.unit_smiles:
        return ""
    kind = polymer.structure.kind
    return f"{homopolymers_only} cannot take a {kind}; the methods on periodic graphs can"


def molecule(polymer: Polymer, representation: str, capped: bool) -> Chem.Mol:
    """Return the unit as written, or an oligomer that depends on the chain alone.

    The oligomer repeats the stereo-free canonical unit, so that it holds the groups
    that span the wrap bond. Its ends are `*`, or hydrogens if `capped`.
    """
    text = polymer.smiles
    if representation == "canonical":
        unit = canonical_chain(read_smiles(without_stereo(text)))
        opened = read_smiles(unit)
        wanted = max(2, ceil(_SHORTEST_BACKBONE / (len(opened.path) - 2)))
        copies = min(wanted, max(_LARGEST // opened.mol.GetNumHeavyAtoms(), 1))
        text = join([label_ends(unit)] * copies)
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(MARKER.sub("*", text))
        return _cap(mol) if capped else mol


def _cap(mol: Chem.Mol) -> Chem.Mol:
    """Replace each end marker by hydrogen."""
    editable = Chem.RWMol(mol)
    Chem.RemoveStereochemistry(editable)
    Chem.Kekulize(editable, clearAromaticFlags=True)  # a quinoid ring stops being aromatic
    for marker in reversed([atom for atom in editable.GetAtoms() if atom.GetAtomicNum() == 0]):
        (bond,) = marker.GetBonds()
        atom = bond.GetOtherAtom(marker)
        atom.SetNumExplicitHs(atom.GetNumExplicitHs() + int(bond.GetBondTypeAsDouble()))
        editable.RemoveAtom(marker.GetIdx())
    Chem.SanitizeMol(editable)
    return editable.GetMol()

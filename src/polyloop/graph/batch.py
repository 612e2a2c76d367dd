"""A batch of polymers that computes its cell, environments and features once."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.graph.atom_environments import AtomEnvironments, name_atoms
from polyloop.graph.cell import Cell, build_cell
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.sequence import RepeatSequence


class PolymerBatch(tuple[Polymer, ...]):
    """A fixed sequence of polymers, with what learners and the domain compute from them.

    Several models, or the members of an ensemble, share one batch and so share that work.
    """

    @cached_property
    def _decomposition(self) -> tuple[csr_array, list[RepeatSequence]]:
        numbers: dict[RepeatSequence, int] = {}
        rows, columns, shares = [], [], []
        for row, polymer in enumerate(self):
            for sequence, share in polymer.structure.repeat_sequences().items():
                rows.append(row)
                columns.append(numbers.setdefault(sequence, len(numbers)))
                shares.append(share)
        return csr_array((shares, (rows, columns)), (len(self), len(numbers))), list(numbers)

    @property
    def sequences(self) -> list[RepeatSequence]:
        """The distinct fixed sequences of which the polymers are mixtures."""
        return self._decomposition[1]

    @property
    def mixture(self) -> csr_array:
        """Each sequence's share of each polymer's atoms: (polymers, sequences)."""
        return self._decomposition[0]

    @cached_property
    def cell(self) -> Cell:
        """The periodic cell of all `sequences`."""
        return build_cell([sequence.chain for sequence in self.sequences])

    @cached_property
    def atom_names(self) -> dict[int, str]:
        """The text, such as Si, of each colour of an element or a group."""
        return name_atoms(self.cell)

    @property
    def environments(self) -> AtomEnvironments:
        """The environments of each polymer's atoms."""
        return self.features(environments_of)

    @cached_property
    def identities(self) -> Array:
        """A colour for each polymer. Rows of one colour are "the same polymer" in every split.

        Such rows have the same atom environments in the same proportions. So they include all
        spellings of a chain, its stereoisomers and its lengths, which a model may not tell apart.
        """
        return self.environments.identities()

    @cached_property
    def _features(self) -> dict[Any, Any]:
        return {}

    def features[R](self, compute: Callable[..., R], *arguments: Hashable, **how: Any) -> R:
        """Return `compute(self, *arguments, **how)`, which is computed only the first time.

        The result must have a row for each polymer, and an array of row numbers must select from
        it. `how` is for keywords such as `n_jobs`, which do not change the result.
        """
        if (key := (compute, *arguments)) not in self._features:
            self._features[key] = compute(self, *arguments, **how)
        found: R = self._features[key]
        return found

    def take(self, rows: Array) -> PolymerBatch:
        """Return some of the polymers, with their rows of the features computed so far."""
        taken = PolymerBatch(self[row] for row in rows.tolist())
        taken._features.update({key: each[rows] for key, each in self._features.items()})
        return taken


def environments_of(polymers: PolymerBatch) -> AtomEnvironments:
    """Compute `PolymerBatch.environments`."""
    return AtomEnvironments.of(polymers.mixture, polymers.cell)

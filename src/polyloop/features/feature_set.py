"""A fixed set of named numbers for each polymer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from polyloop.arrays import Array
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.parallel import chunks, parallel_imap
from polyloop.runtime.progress import track


@dataclass(frozen=True, eq=False)
class FeatureSet:
    title: str
    columns: Sequence[str]
    of_one: Callable[[Polymer, str], Array]  # a polymer and a representation, to (columns,)
    chunk_chars: int  # as much polymer text as makes a third of a second's work
    dtype: type = np.float64  # of a table of them, which has NaN in its bad rows

    def compute(
        self, polymers: Sequence[Polymer], representation: str, n_jobs: int | None = 1
    ) -> Array:
        """(polymers, columns)"""
        runs = chunks((len(polymer.written) + 5 for polymer in polymers), self.chunk_chars)
        work, tasks = partial(self._of_some, representation), [polymers[run] for run in runs]
        return np.vstack(list(track(parallel_imap(work, tasks, n_jobs), self.title, len(tasks))))

    def _of_some(self, representation: str, polymers: Sequence[Polymer]) -> Array:
        return np.stack([self.of_one(polymer, representation) for polymer in polymers])

"""A fixed set of named numbers for each polymer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.features.molecules import REPRESENTATIONS, only_homopolymers
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.parallel import chunks, parallel_map
from polyloop.tables.results.annotate import Job


@dataclass(frozen=True)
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
        work = partial(_of_some, self.of_one, representation)
        tasks = [polymers[run] for run in runs]
        return np.concatenate(list(parallel_map(work, tasks, n_jobs, self.title, brief=True)))

    def job(self, representation: str) -> Job:
        if representation not in REPRESENTATIONS:
            raise PolyloopError(f"representation must be {' or '.join(REPRESENTATIONS)}.")
        compute = partial(_of_some, self.of_one, representation)
        objection = partial(only_homopolymers, f"RDKit's {self.title.lower()}")
        return Job(self.title, self.columns, compute, self.chunk_chars, objection, dtype=self.dtype)


def _of_some(
    of_one: Callable[[Polymer, str], Array],
    representation: str,
    polymers: Sequence[Polymer],
    *_: Array,
) -> Array:
    return np.stack([of_one(polymer, representation) for polymer in polymers])

"""A lab's own names for its monomers and polymers."""

from collections.abc import Iterator, Mapping

from polyloop.errors import fold


class LabNames(Mapping[str, str]):
    """Names with their structures: a monomer's SMILES, or a polymer's text with its ends marked.

    A name is found as it is written or, if that leaves no doubt, in any letter case. The mapping
    never changes, so it can be the key of a cache.
    """

    def __init__(self, structures: Mapping[str, str]) -> None:
        self._structures = dict(structures)
        self._folded: dict[str, str | None] = {}
        for name, structure in structures.items():
            is_first = self._folded.get(fold(name), structure) == structure
            self._folded[fold(name)] = structure if is_first else None
        self._hash = hash(frozenset(structures.items()))

    def __getitem__(self, name: str) -> str:
        if self and (found := self._structures.get(name) or self._folded.get(fold(name))):
            return found
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._structures)

    def __len__(self) -> int:
        return len(self._structures)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type[LabNames], tuple[dict[str, str]]]:
        return LabNames, (self._structures,)  # a text's hash differs from process to process

    def __repr__(self) -> str:
        return repr(self._structures)

    def before(self, others: Mapping[str, str]) -> LabNames:
        """Return these names together with those of `others` that they do not already have."""
        kept = {name: each for name, each in others.items() if name not in self}
        return LabNames({**kept, **self}) if kept else self

    def monomer(self, name: str) -> str | None:
        """Return the SMILES of the monomer called `name`, or None if it is no monomer."""
        found = self.get(name)
        return None if found is None or "*" in found or "[t]" in found else found


NO_NAMES = LabNames({})

"""The order in which a copolymer's units follow each other, as weights on their ports.

A port is one end of a unit: unit i has its head at port 2i and its tail at port 2i + 1.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from polyloop.errors import PolymerError, nearest, shorten
from polyloop.polymer.chain import Link

KINDS = ("random", "alternating", "block")
BLOCK_LENGTH = 20.0

_WORDS = (*KINDS, "regio-random", "as-written")


@dataclass(frozen=True)
class Architecture:
    """The rule for a copolymer's sequence: random, alternating or block, with its options."""

    kind: str = "random"
    block_length: float = BLOCK_LENGTH  # the mean number of units between two junctions
    regio_random: bool = False  # either end joins either end
    as_written: bool = False  # heads join tails, whatever bonds that makes

    @classmethod
    @lru_cache(maxsize=256)
    def read(cls, text: str) -> Architecture:
        """Read an architecture from words such as "block 8 regio-random"; "" means random."""
        length = re.search(r"(?<=block)\s+(\d+\.?\d*(?:e\+?\d+)?)(?!\S)", text := text.lower())
        words = (text.replace(length[0], "", 1) if length else text).split()
        for word in words:
            if word not in _WORDS:
                raise PolymerError(
                    f"{shorten(word)} is no architecture; "
                    f"use {', '.join(_WORDS)}.{nearest(word, _WORDS)}".removesuffix(".")
                )
        kinds = [word for word in words if word in KINDS]
        if len(kinds) > 1:
            raise PolymerError(f"a copolymer cannot be both {kinds[0]} and {kinds[1]}")
        block_length = float(length[1]) if length else BLOCK_LENGTH
        if not 1 <= block_length <= 1e6:
            raise PolymerError("the mean block length must be from 1 to a million units")
        kind = kinds[0] if kinds else "random"
        return cls(kind, block_length, "regio-random" in words, "as-written" in words)

    def __str__(self) -> str:
        length = f" {self.block_length:g}" * (self.block_length != BLOCK_LENGTH)
        flags = " regio-random" * self.regio_random + " as-written" * self.as_written
        return self.kind + length + flags


@lru_cache(maxsize=4_096)
def links_of(architecture: Architecture, fractions: tuple[float, ...]) -> tuple[Link, ...]:
    """Return the links between the ports of units with this architecture and composition.

    `fractions` are mole fractions, and must all be above 0.
    """
    share = np.array(fractions)
    # pairs[i, j]: the share of all bonds between units at which j follows i
    pairs = np.outer(share, share)
    if architecture.kind == "alternating":
        pairs = np.roll(np.diag(share), 1, axis=1)
    elif architecture.kind == "block":
        # `mixing` is capped at 1: blocks cannot have more junctions than a random chain has.
        mixing = 1 / max(architecture.block_length * (1 - share @ share), 1)
        pairs = mixing * pairs + (1 - mixing) * np.diag(share)
    bonds = np.kron(pairs, np.ones((2, 2)) if architecture.regio_random else [[0, 0], [1, 0]])
    return weighted_links(bonds + bonds.T)


def weighted_links(weights: NDArray[np.float64]) -> tuple[Link, ...]:
    """Turn a matrix `weights[port, partner]` into links whose weights add up to 1 at each port."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    pairs = np.argwhere(shares + shares.T).tolist()
    return tuple(Link(port, partner, float(shares[port, partner])) for port, partner in pairs)

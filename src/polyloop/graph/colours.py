"""Colours: 64-bit hashes of environments, the same in every process and on every platform."""

import numpy as np

from polyloop.arrays import Array

_STEP = np.uint64(0x9E3779B97F4A7C15)
_RESOLUTION = 2.0**30  # real numbers closer than its inverse are one


def scramble(values: Array) -> Array:
    """Apply SplitMix64's finaliser, a bijection on 64 bits in which each bit moves all others."""
    mixed: Array = values + _STEP
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def colour_of(*columns: Array) -> Array:
    """Hash each row of `columns`, which hold integers, real numbers or colours."""
    colour = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        if column.dtype.kind == "f":
            column = np.rint(column * _RESOLUTION).astype(np.int64)
        colour = scramble(colour ^ column.astype(np.uint64, copy=False))
    return colour


def pool(colours: Array, groups: Array, size: int) -> Array:
    """Hash the colours in each of `size` groups, whatever their order. The parts of a group add."""
    total = np.zeros(size, np.uint64)
    np.add.at(total, groups, colours)
    return total


def distinct(colours: Array) -> tuple[Array, Array]:
    """Return one item of each distinct colour, and the number of the colour of each item.

    The colours are numbered in rising order.
    """
    order, is_first = in_order(colours)
    numbers = np.empty(len(order), int)
    numbers[order] = np.cumsum(is_first) - 1
    return order[is_first], numbers


def in_order(colours: Array) -> tuple[Array, Array]:
    """Return the order that sorts some colours, and mark in it the first item of each."""
    # Sorting is three times as quick as `argsort`, so each item's number replaces its last bits.
    low = np.uint64(2 ** len(colours).bit_length() - 1)
    order = (np.sort(colours & ~low | np.arange(len(colours), dtype=np.uint64)) & low).view(
        np.int64
    )
    if ((ordered := colours[order])[1:] < ordered[:-1]).any():  # two differ only in those bits
        ordered = colours[order := np.argsort(colours, kind="stable")]
    return order, np.concatenate([np.ones(len(order[:1]), bool), ordered[1:] != ordered[:-1]])

"""Composing each row's copolymer from units and shares that stand in several columns."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolymerError
from polyloop.polymer.copolymer.architecture import Architecture
from polyloop.polymer.copolymer.copolymer import as_fractions
from polyloop.polymer.copolymer.joining import SUM_TOLERANCE
from polyloop.polymer.notation.composition import write_composition
from polyloop.polymer.notation.detection import looks_like_polymer
from polyloop.polymer.notation.drawings import plain_text
from polyloop.tables.numbers import is_missing
from polyloop.tables.roles.roles import Roles
from polyloop.tables.roles.share_values import check_whole, share_numbers
from polyloop.tables.table import Table, as_text


def compose(table: Table, roles: Roles) -> tuple[list[str], dict[int, str]]:
    """Return each row's copolymer in the text form, and the causes for bad rows by row index."""
    amounts, faults = _amounts(table, roles)
    units = [
        [each.unit] * len(table)
        if isinstance(each.unit, str)
        else map(_as_term, table.columns[each.unit])
        for each in roles.comonomers
    ]
    rows = zip(zip(*units, strict=True), amounts.tolist(), roles.architectures(table), strict=True)
    texts = [""] * len(table)
    for index, (row, given, architecture) in enumerate(rows):
        try:
            texts[index] = _compose_row(row, given, roles, architecture)
        except PolymerError as error:
            faults.setdefault(index, str(error))
    return ["" if index in faults else text for index, text in enumerate(texts)], faults


def _as_term(cell: object) -> str:
    """Return a cell's text, with a pasted drawing in a notation that fits in a composition."""
    text = as_text(cell)
    with suppress(PolymerError):  # the reader will refuse it with the same cause
        return plain_text(text)
    return text


def _amounts(table: Table, roles: Roles) -> tuple[Array, dict[int, str]]:
    """Return the shares with shape (rows, comonomers), and the causes for bad rows by row index.

    A comonomer that takes what the others leave has NaN.
    """
    amounts, faults = np.full((len(table), len(roles.comonomers)), np.nan), dict[int, str]()
    for index, comonomer in enumerate(roles.comonomers):
        if comonomer.share is None:
            continue
        cells, title = table.columns[comonomer.share], table.header[comonomer.share]
        has_sign = np.array([as_text(cell).endswith("%") for cell in cells], bool)
        values, causes = share_numbers(table, comonomer.share)
        if roles.whole != 100:
            values[has_sign] /= 100
        elif has_sign.any():
            for row in np.flatnonzero(~has_sign & (values > 0) & (values <= 1)).tolist():
                causes[row] = (
                    f"{values[row]:g} among percentages may be {100 * values[row]:g}%; add its %"
                )
        amounts[:, index] = np.nan_to_num(values) if isinstance(comonomer.unit, str) else values
        faults = {row: f"for {title}, {cause}" for row, cause in causes.items()} | faults
    has_rest = np.isnan(amounts).any(axis=1, keepdims=True)
    if not roles.is_whole_stated:  # a row that gives every share needs no check
        check_whole(table, np.where(has_rest, amounts, np.nan), roles.whole)
    return amounts, faults


def _compose_row(
    units: Sequence[str], amounts: list[float], roles: Roles, architecture: str
) -> str:
    """Write one row's copolymer in the text form, or raise `PolymerError`."""
    if any(is_missing(unit) and amount > 0 for unit, amount in zip(units, amounts, strict=True)):
        raise PolymerError("a comonomer has a fraction but no unit")
    parts = [(u, a) for u, a in zip(units, amounts, strict=True) if not is_missing(u) and a != 0]
    if not parts:
        raise PolymerError("no polymer is given")
    gaps = sum(np.isnan(amount) for _, amount in parts)
    if 1 < gaps < len(parts) and Architecture.read(architecture).kind != "alternating":
        raise PolymerError("the comonomers' fractions are missing")
    given = np.nansum([amount for _, amount in parts])
    if gaps and given > roles.whole * (1 + SUM_TOLERANCE):
        raise PolymerError(
            f"the fractions must add up to {roles.whole}; they add up to over {given:g}"
        )
    # With no shares, or no rest, the chemistry decides: a diacid may balance the diols beside it.
    rest = (roles.whole - given) / max(gaps, 1) if 0 < given < roles.whole else np.nan
    filled = [(unit, rest if np.isnan(amount) else amount) for unit, amount in parts]
    if len(parts) == 1 and not gaps:
        as_fractions([given])
    words = str(Architecture.read(architecture))
    text = write_composition(filled, words, roles.basis == "weight", roles.whole)
    # One unit alone may be a ladder, or a copolymer in a notation of its own.
    is_alone = len(parts) == 1 and "regio-random" not in words
    return parts[0][0] if is_alone and looks_like_polymer(parts[0][0]) else text

"""The test that tells a mistyped polymer name from the name of another compound."""

import re
from collections.abc import Mapping
from functools import lru_cache

_SHORTEST = 7  # letters; in a shorter text one letter changes the polymer, as in PBT and PBAT

# A text made only of these is a name in its own right, however near it is to a known one.
_PIECES = """
    poly meth eth prop but pent hex hept oct non dec cet di tri tetra iso cyclo tert sec per
    vinyl allyl acryl phen benz xyl styrene idene yl ene yne ane ine one ol al ate ite ide ic acid
    amide imide amine imine am im chloro fluoro bromo iodo chlor fluor brom iod hydroxy oxy ox thio
    sulf sulfon sil ether ester ketone acet capro capry lact pyrrol pyrrolid pyrid azol azole
    carb carbon glyc glycid glycol furan furano o a
"""
_WELL_FORMED = re.compile(f"(?:{'|'.join(_PIECES.split())})+")
_LOCANT = re.compile(r"\d+|(?<![^\W\d])[^\W\d](?![^\W\d])")


def intended(text: str, meanings: Mapping[str, str]) -> str | None:
    """Return the known name that `text` misses by one letter, if it can mean nothing else.

    `meanings` maps each name to its polymer. Return None if no name is that near, if names of
    several polymers are, or if `text` is too short or is a well-formed chemical name itself.

    >>> names = {"polystyrene": "PS", "polyethene": "PE"}
    >>> intended("polystyrine", names), intended("polyethyne", names)
    ('polystyrene', None)
    """
    locants, letters = _split(text)
    if len(letters) < _SHORTEST or _WELL_FORMED.fullmatch(letters):
        return None
    near = {
        meaning: name
        for name, meaning in reversed(list(meanings.items()))
        if (own := _split(name))[0] == locants and _is_one_slip(letters, own[1])
    }
    return next(iter(near.values())) if len(near) == 1 else None


@lru_cache(maxsize=8_192)
def _split(name: str) -> tuple[list[str], str]:
    """Split a name into its locants and its other letters.

    Locants are the numbers and lone letters that choose among isomers.
    """
    name = name.casefold()
    return _LOCANT.findall(name), re.sub(r"[\W_]", "", _LOCANT.sub("", name))


def _is_one_slip(typed: str, right: str) -> bool:
    """Return whether at most one letter is wrong, missing, extra or swapped with the next."""
    at = next((n for n, pair in enumerate(zip(typed, right, strict=False)) if len({*pair}) > 1), -1)
    if at < 0:
        return abs(len(typed) - len(right)) <= 1
    typed, right = typed[at:], right[at:]
    swapped = typed[1::-1] + typed[2:]
    return typed[1:] in (right[1:], right) or right in (swapped, right[0] + typed)

"""Nylons, whose numbers count the carbons of an amino acid, or of a diamine and a diacid."""

import re

from polyloop.errors import PolymerError

_NYLON = re.compile(
    r"(?P<word>nylon|polyamide|pa)[ -]?(?:"
    r"(?P<single>[2-9]|1[0-3])"
    r"|(?P<first>[1-9]\d?)(?P<mark>[,./-]) ?(?P<second>[2-9]|[1-9]\d|[TI])"
    r"|(?P<short>[4-9]|1[0-3])(?P<rest>[4-9]|1[0-8]|[TI])"  # 610 and 1010
    r")",
    re.IGNORECASE,
)
# Larger numbers do not count carbons: nylon 6,66 is a copolymer, and PA6-30 is glass-filled.
_MOST_CARBONS = {",": 34, ".": 14, "-": 14, "/": 14}
_AROMATIC = {"T": "c1ccc(C(*)=O)cc1", "I": "c1cccc(C(*)=O)c1"}  # tere- and isophthalic acid
# In ISO 1874 a slash joins the parts of a copolymer, and in American usage a diamine and a diacid.
_LACTAM_PAIRS = re.compile(r"6/ ?1[12]|1[12]/ ?6|11/ ?12|12/ ?11")
_COPOLYMER = 'write a copolymer with its shares, as in "80% nylon 6 + 20% nylon 6,6"'


def is_nylon(text: str) -> bool:
    """Return whether `text` has the form of a nylon's name, such as PA1010 or nylon 6/10."""
    return bool(_NYLON.fullmatch(text))


def nylon_smiles(name: str) -> str:
    """Return the repeat unit for a name that `is_nylon` accepts, unless it may be a copolymer."""
    found = _NYLON.fullmatch(name)
    assert found
    if found["single"]:
        return f"*N{'C' * (int(found['single']) - 1)}C(*)=O"
    diamine, diacid = int(found["first"] or found["short"]), found["second"] or found["rest"]
    if max(diamine, int(diacid) if diacid.isdigit() else 0) > _MOST_CARBONS[found["mark"] or ","]:
        raise PolymerError(
            f"'{name}' names a copolymer or a grade, and no diamine and diacid of that many "
            f"carbons; {_COPOLYMER}"
        )
    if _LACTAM_PAIRS.search(name) and found["word"].lower() != "nylon":
        raise PolymerError(f"'{name}' may be nylon {diamine},{diacid} or a copolymer; {_COPOLYMER}")
    acid = _AROMATIC.get(diacid.upper()) or f"{'C' * (int(diacid) - 2)}C(*)=O"
    return f"*N{'C' * diamine}NC(=O){acid}"


def assumed_nylon(name: str) -> str:
    """Return what a name such as "nylon 6/12" is taken to mean, or "" if it leaves no doubt."""
    pair = _LACTAM_PAIRS.search(name) if is_nylon(name) else None
    return f"nylon {pair[0].replace('/', ',')}, and no copolymer" if pair else ""

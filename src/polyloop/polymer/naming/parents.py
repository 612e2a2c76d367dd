"""The parent structure that ends a name: a chain or a ring with its suffix, or a listed word."""

import re
from functools import cache, lru_cache

from rdkit import Chem

from polyloop.polymer.naming.fragments import acid_derivative, atoms_at, bonded, fragment
from polyloop.polymer.naming.vocabulary import (
    GREEK,
    LOCANTS,
    key_of,
    multipliers,
    table,
    vocabulary,
)

_TIMES = {"": 1, "di": 2, "tri": 3}


@lru_cache(maxsize=16_384)
def parents(key: str) -> tuple[Chem.Mol, ...]:
    """Return the numbered compounds and groups that a key without prefixes can stand for."""
    if key in table("synonyms"):
        return parents(key_of(table("synonyms")[key]))
    titles = ("compounds", "groups", "diyls", "rings")
    found = [fragment(table(title)[key]) for title in titles if key in table(title)]
    if not found and (derived := re.fullmatch(r"(.+)(amide|oyl)", key)):
        acids = parents(f"{derived[1]}icacid") or parents(f"{derived[1]}oicacid")
        return tuple(acid_derivative(acid, 7 if derived[2] == "amide" else 0) for acid in acids)
    if (carbons := multipliers().get(key.removesuffix("methylene"), 0)) > 2 and "methylene" in key:
        return parents(f"{vocabulary()['chains'][carbons - 1]}ane1,{carbons},diyl")
    built = (_with_suffix(match) for pattern in _patterns() if (match := pattern.fullmatch(key)))
    return (*found, *filter(None, built))


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    """Return the patterns of a ring's name and of a chain's name."""
    suffix = rf"(?P<at>{LOCANTS})(?P<times>|di|tri)(?P<suffix>ylene|{'|'.join(table('suffixes'))})"
    rings = "|".join(
        [*(f"{r}?" if r[-1] == "e" else r for r in table("rings")), *table("contractions")]
    )
    chain = (
        rf"(?P<cyclo>cyclo)?(?P<stem>{'|'.join(vocabulary()['chains'])})"
        rf"(?:an|(?=yl)|a?(?P<bonds_at>{LOCANTS})(?P<bonds>|di|tri)(?P<bond>en|yn))"
    )
    return (
        re.compile(rf"(?P<front>{LOCANTS}?)(?P<ring>{rings}){suffix}"),
        re.compile(rf"(?P<front>{LOCANTS}){chain}(?:e|e?{suffix})"),
    )


def locants_of(text: str, count: int) -> list[str]:
    """Split the locants for `count` like groups. For a pair, "p" stands for "1,p"."""
    locants = text.split(",")[:-1]
    return ["1", *locants] if count == 2 and text in ("O,", "M,", "P,") else locants


def _with_suffix(match: re.Match[str]) -> Chem.Mol | None:
    """Build the parent whose name matched one of the patterns, or None if it is impossible."""
    part = {"ring": "", "bond": "", "cyclo": ""} | match.groupdict("")
    if part["bond"] and not part["bonds_at"]:  # the locant in "3-buten-1-ol" is the double bond's
        part["bonds_at"], part["front"] = part["front"], ""
    if part["front"] and (part["at"] or not part["suffix"]):
        return None
    if part["ring"]:
        ring = table("contractions").get(part["ring"], part["ring"])
        mol = fragment(table("rings").get(ring) or table("rings")[f"{ring}e"])
    else:
        mol = _chain(part)
    if mol is None or not part["suffix"]:
        return mol
    count = _TIMES[part["times"]] * (2 if part["suffix"] == "ylene" else 1)
    given = locants_of(part["front"] + part["at"], count)
    locants = _suffix_locants(part, given, count, mol.GetNumAtoms())
    if len(locants) != count:
        return None
    for locant in locants:
        for piece in re.split(r"\.(?=\*)", table("suffixes").get(part["suffix"], "**")):
            sites = atoms_at(mol, locant)[:1]
            if not sites or (mol := bonded(mol, sites, piece)) is None:
                return None
    if not given and count == 2 and part["suffix"] == "ol":
        return fragment(Chem.MolToSmiles(mol))  # no prefixes, since ethylhexanediol is a 1,3-diol
    return mol


def _suffix_locants(part: dict[str, str], given: list[str], count: int, size: int) -> list[str]:
    """Return the places of a suffix: those given if they can be right, or else the usual ones."""
    suffix, is_chain = part["suffix"], not (part["ring"] or part["cyclo"])
    is_uniform = part["ring"] in ("benzene", "benzen", "phen") or (
        part["cyclo"] and not part["bond"]
    )
    if part["front"] and suffix == "yl" and count == 1:
        # The number in "2-phenyl", "1-ethyl" or "4-butyl" can only be a place on another parent.
        places = [str(at) for at in range(1, (size + 3) // 2)] if size > 2 else []
        if is_uniform or (is_chain and given[0] not in places):
            return []
    if given:
        return given
    if not is_chain:
        return ["1"] if is_uniform or part["bond"] else []
    if suffix == "ylene" and not part["bond"] and size > 2:  # butylene may be 1,2 or 1,4
        return []
    is_unsure = suffix == "one" or (size == 3 and count == 2 and suffix in ("ol", "yl", "amine"))
    return [] if is_unsure else ["1", str(size)][:count]


def _chain(part: dict[str, str]) -> Chem.Mol | None:
    """Build a numbered chain or cycloalkane with its multiple bonds."""
    size = vocabulary()["chains"].index(part["stem"]) + 1
    places = part["bonds_at"].split(",")[:-1]
    is_olefin = not part["suffix"] and (size != 4 or part["cyclo"])  # "butene" may be any isomer
    if part["bond"] and not places and (is_olefin or size == 2):
        places = ["1"]
    count = _TIMES[part["bonds"]] if part["bond"] else 0
    fitting = set(places) & {str(at) for at in range(1, size)}
    if not len(places) == len(fitting) == count or (part["cyclo"] and size < 3):
        return None
    bond = "=" if part["bond"] == "en" else "#"
    smiles = "".join("C" + bond * (str(at) in places) for at in range(1, size + 1))
    if re.search("[=#]C[=#]", smiles):  # in a polymer's name, "1,2-butadiene" is not the allene
        return None
    labels = [str(at) for at in range(1, size + 1)]
    if part["cyclo"]:
        smiles = f"C1{smiles[1:]}1"
    elif (alpha := {"yl": 0, "oicacid": 1}.get(part["suffix"])) is not None:
        for at, letter in zip(range(alpha, size), GREEK[:-1], strict=False):
            labels[at] += f"/{letter}"
        labels[-1] += "/omega"
    return fragment(" ".join([smiles, *labels]))

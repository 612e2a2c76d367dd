"""The structures of unlisted monomers, by name or CAS number, from the `chemicals` package.

That package's synonyms come from PubChem. They include trade names, polymers' names that point to
the monomer, and names without locants that point to an arbitrary isomer. So only its exact indexes
are searched, and a name is accepted only if all of these hold:

1. It has the form of a chemical name, and names no polymer, mixture or stereoisomer.
2. It is a record's IUPAC name or its common name. Another synonym counts only if it has locants,
   none of them Greek, and the record repeats it in other words, as "styrene, m-chloro-" repeats
   "m-chlorostyrene".
3. No other structure has it, and neither the record nor an isomer has it with more locants.
4. The structure is one neutral organic molecule, and has the groups that the name states.

A CAS number is accepted only if it is the lowest of its record, since mixtures and polymers were
mostly registered after the pure compound, and if the record's common name passes the rules too.
From 8000-00-0 on, where polymers' numbers begin, no name of the record may speak of a polymer.
"""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

from rdkit import Chem, rdBase

from polyloop.polymer.naming.compounds import plain_marks

_LONGEST = 120  # characters in a name
_CAS = re.compile(r"[1-9]\d{1,6}-\d\d-\d")
_MATERIALS = range(8000, 9100)  # these CAS numbers went to natural mixtures and to polymers
# Names that end in "an" or "in" are left out as a rule, since dextran and lignin have records.
_NAME = re.compile(
    r"(?=.*[a-z]{5})(?!.*, )[a-z\d ,'()\[\].-]+"
    r"(?:[aeiy]ne|ate|ide|ol|ole|one|ile|yde|furan|lactam|hydrin|ether|ester|ic acid)\)?"
)
_MATERIAL = re.compile(r"poly|mers?\b|resin|nylon|mixed|mixture|ated\b| and ")
# These words are used for mixtures of isomers, to which the database gives one structure.
_ISOMERS = re.compile(r"iso-?(?:hex|hept|oct|non|\w*dec|stear|cet)|sec-(?!but)|propylene ?glycol")
_STEREO = re.compile(r"\b(?:cis|trans|endo|exo|meso|syn|anti|dl|[dl]|\d*[rsez])\b|\(-\)")
_PURITY = re.compile(r"[\d.+]+ ?%")
_LOCANT = re.compile(
    r"\d+'*|(?<![a-z])(?:[a-z]|alpha|beta|gamma|delta|omega|ortho|meta|para|sec|tert)'*(?![a-z])"
)
_GREEK = str.maketrans({"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ω": "omega"})
# A name with one of these words must have the group.
_GROUPS = {
    "methacryl": "[CH2]=C([CH3])C(=,#[O,N])",
    "acryl": "C=CC=,#[O,N]",
    "vinyl|allyl": "C=C",
    "styren": "C=Cc",
    "isocyanat": "N=C=O",
    "glycidyl|epoxy|oxiran": "C1CO1",
    "ic acid$": "[OH][#6,S,P,B]",
    "hydroxy|[aeio]nol$|diol$|alcohol": "[OH]",
    "amin[eo]|amide": "[#7]",
    "fluor[oi]": "F",
    "chlor": "Cl",
    "brom": "Br",
    "iod[oi]": "I",
}
_RESPELLINGS = (
    (r"\b(?:t|tertiary)[ -](?=butyl|butoxy|amyl|octyl)", "tert-"),
    (r"\b(?:(o)rtho|(m)eta|(p)ara)-", r"\1\2\3-"),
    # "Phenyl acrylate" is an ester and "phenylacrylate" may not be, so those keep their space.
    (r"(?<=yl|xy|ro|mo|no|do) (?=\w*(?:ene|amide|imide|amine|ine|ole|one|silane)$)", ""),
    (r"^n-(?=(?:prop|but|pent|hex|hept|oct|non|\w*dec)yl \w+ate$)", ""),
    (r"^o(?=-[a-z-]+styrene$)", "2"),
    (r"^m(?=-[a-z-]+styrene$)", "3"),
    (r"^p(?=-[a-z-]+styrene$)", "4"),
    (" acrylate$", " prop-2-enoate"),
    (" methacrylate$", " 2-methylprop-2-enoate"),
)


def is_installed() -> bool:
    """Return whether the `chemicals` package, which the `names` extra installs, is there."""
    return find_spec("chemicals") is not None


@lru_cache(maxsize=4096)
def look_up(text: str) -> str | None:
    """Return the SMILES of the compound with this name or CAS number, or None if that is in doubt.

    The answer is also None without the `chemicals` package. The first text that could be accepted
    loads its database, which takes seconds. The SMILES has no stereo marks, since the database's
    are often arbitrary, except for the double bond of a maleate or a fumarate.
    """
    name = " ".join(plain_marks(text).casefold().translate(_GREEK).replace("sulph", "sulf").split())
    if _is_cas(name) and _serial(name) not in _MATERIALS and is_installed():
        return _by_cas(name)
    if _could_be_name(name) and not _STEREO.search(name) and is_installed():
        return _by_name(name)
    return None


def _is_cas(text: str) -> bool:
    """Return whether `text` has the form of a CAS number and the right check digit."""
    if not _CAS.fullmatch(text):
        return False
    check, *digits = map(int, reversed(text.replace("-", "")))
    return sum(place * digit for place, digit in enumerate(digits, 1)) % 10 == check


def _could_be_name(name: str) -> bool:
    """Return whether `name` has the form of a chemical name for one constitution."""
    if len(name) > _LONGEST or not _NAME.fullmatch(name):
        return False
    return not _MATERIAL.search(name) and not _ISOMERS.search(name)


@cache
def _database() -> Any:
    """Return the package's whole database, so that no answer depends on earlier searches."""
    from chemicals.identifiers import get_pubchem_db

    database = get_pubchem_db()
    database.finish_loading()
    return database


def _by_cas(number: str) -> str | None:
    """Return the SMILES for a CAS number, unless it may be that of a polymer or a mixture."""
    record = _database().search_CAS(number)
    if not record or not record.iupac_name:  # records without that name are often misfiled
        return None
    if any(_serial(other) < _serial(number) for other in filter(_is_cas, record.synonyms)):
        return None
    if _serial(number) >= _MATERIALS.start and any(map(_MATERIAL.search, _names(record))):
        return None
    name = record.common_name.lower()
    return _checked_smiles(name, record) if _could_be_name(name) else None


def _serial(number: str) -> int:
    """Return the first part of a CAS number, which grows with the date of registration."""
    return int(number.partition("-")[0])


def _by_name(name: str) -> str | None:
    """Return the SMILES for the first spelling of a name that passes the rules."""
    for spelling in _spellings(name):
        record = _database().search_name(spelling)
        smiles = record and _is_attested(spelling, record) and _checked_smiles(spelling, record)
        if smiles:
            return str(smiles)
    return None


def _spellings(name: str) -> list[str]:
    """Return `name` and the spellings of it that differ only as polymer chemists write them."""
    spellings = [name]
    for pattern, replacement in _RESPELLINGS:
        spellings += [re.sub(pattern, replacement, spelling) for spelling in spellings]
    return list(dict.fromkeys(spellings))


def _is_attested(name: str, record: Any) -> bool:
    """Return whether `name` heads a record, or has Latin locants and is repeated in other words."""
    if name in (record.iupac_name.lower(), record.common_name.lower()):
        return True
    stem, locants = _stem_and_locants(name)
    others = (_stem_and_locants(other) for other in _names(record) if other != name)
    is_located = bool(locants) and not locants.keys() & set(_GREEK.values())
    return is_located and any(
        (sorted(other_stem), other_locants) == (sorted(stem), locants)
        for other_stem, other_locants in others
    )


def _names(record: Any) -> list[str]:
    """Return a record's names, in lower case and without its CAS numbers."""
    names = dict.fromkeys(name.lower() for name in record.synonyms)
    return [name for name in names if not _CAS.fullmatch(name)]


def _checked_smiles(name: str, record: Any) -> str | None:
    """Return the SMILES of a record, or None if `name` may stand for something else."""
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(record.smiles)
    if molecule is None or not _fits(name, molecule) or _has_rival(name, record):
        return None
    if not re.search("maleate|fumar", name):
        Chem.RemoveStereochemistry(molecule)
    return str(Chem.MolToSmiles(molecule))


def _fits(name: str, molecule: Chem.Mol) -> bool:
    """Return whether this is one neutral organic molecule with the groups that `name` states."""
    atoms = molecule.GetAtoms()
    if len(Chem.GetMolFrags(molecule)) > 1 or Chem.GetFormalCharge(molecule):
        return False
    if any(atom.GetIsotope() or atom.GetNumRadicalElectrons() for atom in atoms):
        return False
    groups = ["[#6]", *(group for word, group in _GROUPS.items() if re.search(word, name))]
    return all(molecule.HasSubstructMatch(Chem.MolFromSmarts(group)) for group in groups)


def _has_rival(name: str, record: Any) -> bool:
    """Return whether another structure has `name`, or the database knows it with more locants."""
    if name == record.iupac_name.lower():  # that name was computed from the structure
        return False
    if name in _shared_names():
        return True
    stem, locants = _stem_and_locants(name)
    rivals = (rival for isomer in _isomers()[record.formula] for rival in _names(isomer))
    # Without nitrogen, "n-" can only mean the straight chain, which a plain name means too.
    idle = set() if "N" in record.formula else {"n"}
    return any(
        same == stem and more > locants and set(more - locants) - idle
        for same, more in map(_stem_and_locants, rivals)
    )


@cache
def _shared_names() -> set[str]:
    """Return the names that the database gives to more than one constitution."""
    owners: dict[str, str] = {}
    shared = set()
    for record in _database():
        constitution = str(record.InChI_key)[:14]  # the rest of the key is for stereochemistry
        for name in record.synonyms:
            if owners.setdefault(name, constitution) != constitution:
                shared.add(name.lower())
    return shared


@cache
def _isomers() -> dict[str, list[Any]]:
    """Return the database's records by formula."""
    isomers = defaultdict(list)
    for record in _database():
        isomers[record.formula].append(record)
    return isomers


def _stem_and_locants(name: str) -> tuple[str, Counter[str]]:
    """Split a name into its letters and its locants, without stereo descriptors or purity."""
    name = _PURITY.sub("", _STEREO.sub("", name))
    return re.sub("[^a-z]", "", _LOCANT.sub("", name)), Counter(_LOCANT.findall(name))

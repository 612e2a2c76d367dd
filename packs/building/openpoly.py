"""Which of OpenPoly's glass transitions can be trusted. It was mined from papers by machine."""

import re

import pandas as pd

from polyloop import Polymer, PolymerError
from polyloop.polymer.naming.polymers import is_listed
from polyloop.polymer.sequence import without_stereo

MAX_SPREAD = 40  # K, between the quartiles of one polymer's values

_NO_ONE_POLYMER = re.compile(
    r"-co-|copol|terpol|resin|rubber|ionomer|chlorinated|branched|unsaturated"
    r"|cellulose.|.cellulose|\)s$|^poly(amide|ester|imide|hydroxyalkanoate)s?$",
    re.IGNORECASE,
)
# Model-labelled: starts of systematic names whose SMILES in that table is another polymer.
_MISDRAWN = (
    *("Poly(phenylacetylene)", "poly(\\uc0\\u945 -fluoroacrylate)", "poly(hexafluoroisopropyl"),
    *("poly(tert-butylstyrene)", "Poly(N-acryloylmorpholine)", "poly(p-methoxyphenyl-p'"),
    *("poly(propargyloxystyrene)", "Poly(TMSpropargyl", "Poly(vinyl carbazole)", "Poly(1,2-epoxy"),
    *("Poly(vinyl formal)", "poly(\\uc0\\u945 -methylstyrene)", "polybenzoxazine"),
)


def fault(name: str, smiles: str, known: set[str]) -> str:
    """Why a row is left out, or ""."""
    try:
        polymer = Polymer(smiles)
        chain = Polymer(without_stereo(smiles)).canonical
        if is_listed(name) and Polymer(without_stereo(Polymer(name).smiles)).canonical != chain:
            return "the structure is not that of the name"
    except PolymerError:
        return "the structure cannot be read, or the name is ambiguous"
    if name.startswith(_MISDRAWN):
        return "the structure is not that of the name"
    if _NO_ONE_POLYMER.search(name) or not (is_listed(name) or "poly" in name.lower()):
        return "the name is a class, a mixture or an abbreviation that cannot be checked"
    if polymer.chain.units[0].atoms[1].sum() or re.search(r"^\*O.*[^=]O\*", polymer.canonical):
        return "the unit has a net charge, or joins into a peroxide"
    if re.search(r"C{12}", polymer.canonical) and len(re.findall(r"\(", smiles)) < 4:
        return "a long alkyl run crystallises, and its melting passes for Tg"
    return "a better table has it" if chain in known else ""


def audited(rows: pd.DataFrame, known: list[str]) -> tuple[pd.DataFrame, pd.Series]:
    """One value for each polymer that passes; and how many rows each rule took out."""
    chains = {Polymer(without_stereo(text)).canonical for text in known}
    rows = rows.dropna(subset="Tg (K)")
    faults = pd.Series(
        [fault(n.strip(), s, chains) for n, s in zip(rows.Name, rows.PSMILES, strict=True)]
    )
    rows = rows[(faults == "").to_numpy()]
    values = rows["Tg (K)"].groupby([Polymer(text).canonical for text in rows.PSMILES])
    agreed = values.quantile(0.75) - values.quantile(0.25) <= MAX_SPREAD
    counts = faults[faults != ""].value_counts()
    counts["its values disagree"] = values.size()[~agreed].sum()
    return values.median()[agreed].rename("tg").rename_axis("polymer").reset_index(), counts

"""The code that decides which polymer a drawing shows, and writes it in a plain notation."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

from rdkit import Chem

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.splice import join
from polyloop.polymer.drawing.atoms import (
    check_drawing,
    check_no_placeholder,
    is_r_group,
    is_star,
    make_end,
)
from polyloop.polymer.drawing.brackets import (
    ORIGIN,
    Bracket,
    crossing_bonds,
    cut,
    keep,
    with_hydrogens,
    write_out,
)

NO_ENDS = " (molecule)"  # follows the SMILES of a drawing that is no repeat unit
MAX_BRACKETS = 50

_ARCHITECTURES = {"RAN": "random", "ALT": "alternating", "BLO": "block"}
_UNITS = ("SRU", "MER", "MON", "GEN", "ANY")
_UNSUPPORTED = {"CRO": "a cross-link", "GRA": "a graft", "MOD": "a modified unit"}
_UNSUPPORTED |= dict.fromkeys(("MIX", "FOR", "COM"), "a mixture")


def write_polymer(drawn: Chem.Mol, brackets: Sequence[Bracket]) -> str:
    """Write the polymer that a molecule and its brackets show, or raise `PolymerError`."""
    check_drawing(drawn)
    mol = Chem.RWMol(drawn)
    Chem.ClearMolSubstanceGroups(mol)
    mol.UpdatePropertyCache(strict=False)
    Chem.ExpandAttachmentPoints(mol, addAsQueries=False, addCoords=False)
    _settle_stereo(mol)
    stars = {atom.GetIdx() for atom in mol.GetAtoms() if is_star(atom)}
    r_groups = {atom.GetIdx() for atom in mol.GetAtoms() if is_r_group(atom)}
    ends = stars or (r_groups if _are_ends(mol, r_groups, brackets) else set())
    for end in ends:
        make_end(mol, end)
    if not brackets:
        return _whole(mol)
    for atom in mol.GetAtoms():
        atom.SetIntProp(ORIGIN, atom.GetIdx())
        if not atom.GetAtomicNum():  # dummy atoms with equal isotopes would be joined
            atom.SetIsotope(atom.GetIdx() + 10)
    brackets = [with_hydrogens(mol, replace(each, atoms=each.atoms - ends)) for each in brackets]
    units, inner, copolymers = _sort(mol, brackets)
    if len(ends) < 2 and any(each.kind in ("GEN", "ANY") for each in units):
        raise PolymerError("the brackets have no stated meaning; mark them as a repeat unit (SRU)")
    if not copolymers and len(stars) < 2 and _lie_further_out(mol, stars | r_groups, units):
        raise PolymerError("R may be an end group or an end of the unit; draw each end as *")
    if not copolymers and _lie_further_out(mol, stars, units):
        units, inner = [], [*inner, *units]
    for bracket in inner:
        mol = write_out(mol, bracket)
    return _bracketed(mol, units, copolymers) if units or copolymers else _whole(mol)


def _settle_stereo(mol: Chem.RWMol) -> None:
    """Store cis and trans on the double bonds, and drop each centre that is marked as racemic."""
    mol.RemoveAllConformers()
    if any(bond.GetBondDir() != Chem.BondDir.NONE for bond in mol.GetBonds()):
        Chem.SetBondStereoFromDirections(mol)
    for group in mol.GetStereoGroups():
        if group.GetGroupType() == Chem.StereoGroupType.STEREO_AND and len(group.GetAtoms()) == 1:
            group.GetAtoms()[0].SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
    mol.SetStereoGroups([])


def _are_ends(mol: Chem.Mol, r_groups: set[int], brackets: Sequence[Bracket]) -> bool:
    """Return whether the R atoms of a drawing with no star are its ends, as many programs write.

    They are if there are two, and no brackets show them to be side groups.
    """
    closed = (each for each in brackets if each.kind == "MON" or crossing_bonds(mol, each.atoms))
    return len(r_groups) == 2 and not any(r_groups & each.atoms for each in closed)


def _sort(
    mol: Chem.Mol, brackets: Sequence[Bracket]
) -> tuple[list[Bracket], list[Bracket], list[Bracket]]:
    """Return the brackets of units, those to write out (innermost first), and of copolymers."""
    if len(brackets) > MAX_BRACKETS:
        raise PolymerError(f"the drawing has more brackets than the limit of {MAX_BRACKETS}")
    for kind in {each.kind for each in brackets}.difference(_UNITS, ("COP", "MUL")):
        what = _UNSUPPORTED.get(kind, shorten(kind))
        raise PolymerError(f"the brackets mark {what}; only linear chains are supported")
    copolymers = [each for each in brackets if each.kind == "COP"]
    others = [each for each in brackets if each.kind != "COP" and not _holds_ions(mol, each)]
    others.sort(key=lambda each: (len(each.atoms), not each.count))
    if any(a.atoms & b.atoms and a.atoms - b.atoms for a, b in combinations(others, 2)):
        raise PolymerError("two pairs of brackets overlap; one must lie inside the other or apart")
    units: list[Bracket] = []
    inner: list[Bracket] = []
    for bracket in others:
        if bracket.kind == "MUL":
            inner.append(bracket)
            continue
        within = [each for each in units if each.atoms <= bracket.atoms]
        if len(within) > 1 and sum(len(each.atoms) for each in within) == len(bracket.atoms):
            copolymers.append(bracket)  # [[A]x [B]y]n
        else:
            units = [*(each for each in units if each not in within), bracket]
            inner += within
    units.sort(key=lambda each: min(each.atoms, default=0))
    return units, sorted(inner, key=lambda each: len(each.atoms)), copolymers


def _holds_ions(mol: Chem.Mol, bracket: Bracket) -> bool:
    """Return whether repeat brackets hold only counter-ions, as in [Na+]n."""
    is_loose = bracket.kind == "SRU" and not crossing_bonds(mol, bracket.atoms)
    return is_loose and _charge(mol, bracket.atoms) != 0


def _charge(mol: Chem.Mol, atoms: Collection[int]) -> int:
    return sum(mol.GetAtomWithIdx(atom).GetFormalCharge() for atom in atoms)


def _lie_further_out(mol: Chem.Mol, markers: set[int], units: Sequence[Bracket]) -> bool:
    """Return whether `markers` bound a unit of which the brackets are a part, as in *O[CH2]4*."""
    inside = {atom for each in units for atom in each.atoms}
    outside = map(mol.GetAtomWithIdx, markers - inside)
    bearers = [atom.GetIdx() for marker in outside for atom in marker.GetNeighbors()]
    return bool(units) and len(bearers) > 1 and not inside.issuperset(bearers)


def _whole(mol: Chem.Mol) -> str:
    """Write a drawing that has no repeat brackets. Its first dummy atom stays the head."""
    smiles = _unnumbered(_smiles(mol, canonical=False))
    return smiles + NO_ENDS * ("*" not in smiles) if smiles else ""


def _bracketed(mol: Chem.Mol, units: list[Bracket], copolymers: Sequence[Bracket]) -> str:
    """Write the homopolymer or the composition that the brackets of `units` show."""
    architecture = ""
    if len(copolymers) == 1 and _is_one_sequence(mol, copolymers[0], units):
        units, copolymers = list(copolymers), []
    elif len(copolymers) == 1:
        architecture = _architecture(mol, copolymers[0], units)
    if copolymers and len(units) < 2:
        raise PolymerError("the copolymer's units are not marked; put each in brackets of its own")
    held = _with_counter_ions(mol, [each.atoms_in(mol) for each in units])
    texts = [_unit(mol, each, atoms) for each, atoms in zip(units, held, strict=True)]
    if len(units) > 1:
        return _composition(texts, units, architecture)
    if (amount := units[0].amount) and ("%" in amount or float(amount) < 1):
        raise PolymerError(f"the subscript {amount} is a share, but only one unit is in brackets")
    if amount and units[0].head_to_head:  # two drawn units make one repeat unit
        amount = f"{max(float(amount) / 2, 1):g}"
    return f"{texts[0]}~{amount.lstrip('0')}" if amount else texts[0]


def _is_one_sequence(mol: Chem.Mol, copolymer: Bracket, units: Sequence[Bracket]) -> bool:
    """Return whether an alternating copolymer is drawn in one piece, which is its repeat unit."""
    return (
        copolymer.subtype == "ALT"
        and all(u.atoms <= copolymer.atoms and not (u.amount or u.head_to_head) for u in units)
        and len(crossing_bonds(mol, copolymer.atoms_in(mol))) == 2
    )


def _architecture(mol: Chem.Mol, copolymer: Bracket, units: Sequence[Bracket]) -> str:
    """Return the architecture that a copolymer's brackets state, or "" if they do not fit `units`.

    They must hold all units and no other bonded atoms, except for a linker between blocks.
    """
    inside = {atom for each in units for atom in each.atoms}
    pieces = (set(piece) for piece in Chem.GetMolFrags(mol))
    held = set[int]().union(*(each.atoms_in(mol) for each in units))
    linkers = copolymer.atoms_in(mol) - held
    has_linker = any(piece & linkers and piece & held for piece in pieces)
    fits = inside <= (copolymer.atoms or inside) and (copolymer.subtype == "BLO" or not has_linker)
    return _ARCHITECTURES.get(copolymer.subtype, "") if fits else ""


def _with_counter_ions(mol: Chem.Mol, units: list[set[int]]) -> list[set[int]]:
    """Add the ions that lie outside all brackets to the one unit whose charge they balance."""
    inside = set[int]().union(*units)
    loose = {n for piece in Chem.GetMolFrags(mol) if inside.isdisjoint(piece) for n in piece}
    charge, charged = _charge(mol, loose), [atoms for atoms in units if _charge(mol, atoms)]
    is_neutral = not Chem.GetFormalCharge(mol)
    if not loose or (charge and is_neutral and not charged):  # they balance the end groups
        return units
    if len(charged) != 1 or _charge(mol, charged[0]) != -charge:
        raise PolymerError(
            "a molecule or an ion outside the brackets balances no unit's charge; "
            "move it inside the brackets of its unit, or delete it"
        )
    return [atoms | loose if atoms in charged else atoms for atoms in units]


def _unit(mol: Chem.Mol, bracket: Bracket, atoms: set[int]) -> str:
    """Write one bracketed repeat unit or monomer, without its end groups."""
    bonds = crossing_bonds(mol, atoms)
    if bracket.kind in ("MON", "MER") and atoms and not bonds:
        return f"poly({_smiles(keep(mol, atoms), canonical=True)})"
    unit, outside = cut(mol, atoms, 1, 2)
    markers = {atom.GetIdx() for atom in outside.GetAtoms() if not atom.HasProp(ORIGIN)}
    if any(markers <= set(piece) for piece in Chem.GetMolFrags(outside)):
        raise PolymerError("the brackets lie in a ring or a side group; put them across the chain")
    smiles = _smiles(unit, canonical=True)
    if bracket.head_to_head:
        turned = re.sub(r"\[([12])\*\]", lambda end: f"[{3 - int(end[1])}*]", smiles)
        if Chem.MolFromSmiles(smiles) and bonds[0].GetBondType() == bonds[1].GetBondType():
            smiles = join([smiles, turned])  # otherwise the reader names what is wrong
    return _unnumbered(smiles)


def _composition(texts: Sequence[str], units: Sequence[Bracket], architecture: str) -> str:
    """Write a copolymer, with shares only if the drawing gives both them and the architecture."""
    if any(each.head_to_head for each in units):
        raise PolymerError("a head-to-head comonomer is not supported; draw both of its halves")
    amounts, counts = [each.amount for each in units], [each.count for each in units]
    if not architecture or not all(amounts):
        stated = "" if any(amounts) or not architecture else f"{architecture}: "
        return stated + " + ".join(texts)
    length = ""
    if all(counts):
        amounts = [f"{count / sum(counts):.12g}" for count in counts]
        if architecture == "block" and sum(counts) != 100:  # else they are likely percentages
            architecture, length = f"block {sum(counts) / len(counts):g}", f"~{sum(counts)}"
    terms = map(" ".join, zip(amounts, texts, strict=True))
    return f"{architecture}: {' + '.join(terms)}{length}"


def _smiles(piece: Chem.Mol, canonical: bool) -> str:
    """Write a piece as SMILES. If it is not valid, write it as drawn for the reader to refuse."""
    check_no_placeholder(piece)
    mol = Chem.Mol(piece)
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
    for bond in mol.GetBonds():
        bond.SetBondDir(Chem.BondDir.NONE)
    mol.ClearComputedProps()
    if Chem.DetectChemistryProblems(mol):
        mol.UpdatePropertyCache(strict=False)
        return str(Chem.MolToSmiles(mol, canonical=False))
    Chem.SanitizeMol(mol)
    mol = Chem.RemoveHs(mol)
    Chem.SetDoubleBondNeighborDirections(mol)
    # Like ends would hide the stereo of an atom that bears both, so they are numbered until then.
    for number, end in enumerate((a for a in mol.GetAtoms() if not a.GetAtomicNum()), 1):
        end.SetIsotope(end.GetIsotope() or number)
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    return str(Chem.MolToSmiles(mol, canonical=canonical))


def _unnumbered(smiles: str) -> str:
    return re.sub(r"\[\d+\*\]", "*", smiles)

"""The reader for BigSMILES of linear chains: homopolymers, random copolymers and blocks.

The notation is from Lin et al., ACS Cent. Sci. 5, 1523 (2019), with the weights and molar masses of
G-BigSMILES: Schneider et al., Digital Discovery 3, 51 (2024). An object is a stochastic object: one
pair of braces. End groups and linkers are checked, but are no part of the infinite chain.
"""

import re
from dataclasses import replace
from math import gcd
from typing import NamedTuple

from rdkit import Chem, rdBase

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.smiles import parse_smiles
from polyloop.polymer.chemistry.zipping import markers_of
from polyloop.polymer.copolymer.architecture import BLOCK_LENGTH, Architecture
from polyloop.polymer.copolymer.comonomer import Comonomer, joined, read_comonomer
from polyloop.polymer.copolymer.copolymer import check_count, copolymer
from polyloop.polymer.copolymer.joining import check_junctions, with_dioxide_inserted
from polyloop.polymer.notation.stochastic_object import StochasticObject
from polyloop.polymer.structure import Structure

_OBJECT = re.compile(r"\{([^{}]*)\}(?:\|([^|]*)\|)?")
_AMOUNT_OF_SAMPLE = re.compile(r"\.\|[\d.eE+]+%?\|$")
_SPACE = re.compile(r"(?<![\d\s])\s+|\s+(?![\d\s])")  # but not within a list of numbers


class BigSmiles(NamedTuple):
    """The structure and the chain length that a BigSMILES string describes."""

    structure: Structure
    length: float | None  # the degree of polymerization, where molar masses are given


def read_bigsmiles(text: str, rule: Architecture | None = None) -> BigSmiles:
    """Read a BigSMILES string; `rule` is the architecture written before it, if there is one."""
    text = _AMOUNT_OF_SAMPLE.sub("", _SPACE.sub("", text))
    found, outside = list(_OBJECT.finditer(text)), _OBJECT.sub("*", text)
    if text.count("{") != text.count("}") or not found:
        raise PolymerError("a brace has no partner")
    if "{" in outside or outside.count("*") > len(found):
        raise PolymerError(
            "a stochastic object within a repeat unit is a graft or a segment of unknown length; "
            "write it out in SMILES"
        )
    check_count(len(found))
    as_written = rule is not None and rule.as_written
    objects = [StochasticObject.read(each[1], each[2], as_written) for each in found]
    for place, each in zip(found, objects, strict=True):
        before, after = text[: place.start()][-1:], text[place.end() :][:1]
        left_bonded, right_bonded = before not in ("", "."), after not in ("", ".", ")")
        left_open, right_open = each.is_open
        if (left_bonded and not left_open) or (right_bonded and not right_open):
            raise PolymerError(
                "the terminal descriptor [] says that nothing is bonded there, but something is; "
                "write [$], [<] or [>]"
            )
    objects = _with_ions(objects, *_read_outside(outside))
    if len(objects) == 1:
        return _one_object(objects[0], rule or Architecture())
    return _blocks(objects, rule)


def states_composition(text: str) -> bool:
    """Return whether a BigSMILES string says how much there is of each unit.

    It does not if it has several units or blocks, and neither weights nor molar masses.
    """
    return "|" in text or not ("," in text or text.count("{") > 1)


def _read_outside(smiles: str) -> tuple[int, list[Chem.Mol]]:
    """Check the SMILES outside the braces, in which a `*` stands for each object.

    Return the charge of the end groups and linkers, and the molecules that are not bonded to the
    chain. Blends and stars are refused.
    """
    try:
        with rdBase.BlockLogs():
            mol = parse_smiles(smiles, smiles)
            Chem.SanitizeMol(mol)
    except (PolymerError, Chem.MolSanitizeException) as error:
        cause = str(error) if isinstance(error, PolymerError) else "an atom has impossible bonds"
        raise PolymerError(f"in the text outside the braces, {shorten(smiles)}, {cause}") from None
    pieces = Chem.GetMolFrags(mol, asMols=True)
    chain, *others = sorted(pieces, key=lambda piece: -len(markers_of(piece)))
    if any(map(markers_of, others)):
        raise PolymerError("the objects are separate molecules; blends are not supported")
    objects, distances = markers_of(chain), Chem.GetDistanceMatrix(chain)
    start = max(objects, key=distances[objects[0]].__getitem__)
    end = max(objects, key=distances[start].__getitem__)
    in_line = distances[start, objects] + distances[end, objects] == distances[start, end]
    if not in_line.all() or any(chain.GetAtomWithIdx(n).GetDegree() > 2 for n in objects):
        raise PolymerError("the blocks do not lie along one chain; stars are not supported")
    return Chem.GetFormalCharge(chain), others


def _with_ions(
    objects: list[StochasticObject], end_charge: int, loose: list[Chem.Mol]
) -> list[StochasticObject]:
    """Give the counter-ion that is written outside the braces to the objects' charged units.

    Ions that only balance charged end groups are dropped. Any other loose molecule is refused.
    """
    ions = {Chem.MolToSmiles(mol): Chem.GetFormalCharge(mol) for mol in loose}
    charged = any(_charge(unit) for each in objects for unit, _ in each.parts)
    if not ions or (end_charge and not charged and all(q * end_charge < 0 for q in ions.values())):
        return objects
    (ion, charge), *others = ions.items()
    if others or not charge or not charged:
        raise PolymerError(
            f"{shorten('.'.join(ions))} beside the chain is not the one counter-ion of its units; "
            "write each ion inside its unit, and leave other molecules out"
        )

    def balanced(unit: Comonomer, is_alone: bool) -> Comonomer:
        """Return the unit with enough ions to be neutral, repeating it if it must share one."""
        own = _charge(unit)
        copies = abs(charge) // gcd(own, charge)  # two acrylates share one Ca2+
        if own * charge > 0 or (copies > 1 and not is_alone):
            raise PolymerError(f"{ion} cannot balance {shorten(unit.smiles)}; write it in the unit")
        whole = joined([unit] * copies).smiles
        return read_comonomer(".".join([whole, *[ion] * abs(own * copies // charge)]))

    is_alone = sum(len(each.parts) for each in objects) == 1
    return [
        replace(each, parts=[(balanced(unit, is_alone), share) for unit, share in each.parts])
        for each in objects
    ]


def _charge(unit: Comonomer) -> int:
    return int(unit.unit.atoms[1].sum())


def _one_object(found: StochasticObject, rule: Architecture) -> BigSmiles:
    """Build the homopolymer or copolymer of a single stochastic object."""
    parts = found.parts if rule.as_written else with_dioxide_inserted(found.parts)
    units, shares = zip(*parts, strict=True)
    if found.is_directed and not (rule.as_written or rule.regio_random) and len(units) > 1:
        check_junctions(units, rule.kind == "alternating")
        rule = replace(rule, as_written=True)
    unit_mass = sum(unit.mass * share for unit, share in found.parts)
    length = found.molar_mass and max(found.molar_mass / unit_mass, 1)
    return BigSmiles(copolymer(units, shares, rule), length)


def _blocks(objects: list[StochasticObject], rule: Architecture | None) -> BigSmiles:
    """Build a block copolymer with one block for each object.

    The blocks have the lengths that their molar masses give, or else equal lengths.
    """
    units = []
    for each in objects:
        block = _one_object(each, Architecture()).structure.unit_smiles
        if block is None:
            raise PolymerError("a block that is itself a random copolymer is not supported")
        units.append(read_comonomer(block))
    masses = [each.molar_mass for each in objects if each.molar_mass]
    if 0 < len(masses) < len(objects):
        raise PolymerError("only some of the blocks have a molar mass; give each one its own")
    lengths = [max(mass / unit.mass, 1) for mass, unit in zip(masses, units, strict=False)]
    lengths = lengths or [BLOCK_LENGTH] * len(units)
    total = sum(lengths)
    if rule is None or rule.kind != "block":
        mean = float(f"{min(total / len(units), 1e6):.3g}")
        rule = replace(rule or Architecture(), kind="block", block_length=mean)
    structure = copolymer(units, [length / total for length in lengths], rule)
    return BigSmiles(structure, total if masses else None)

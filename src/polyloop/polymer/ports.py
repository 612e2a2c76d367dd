"""The chemical types of a repeat unit's ends (its ports), and which types may be bonded."""

from enum import IntEnum

from rdkit import Chem


class Port(IntEnum):
    """The type of the atom at a unit's end, from most nucleophilic to most electrophilic."""

    OXYGEN = 0
    NITROGEN = 1
    SULFUR = 2  # of a thiol; selenium and tellurium too
    CARBON = 3
    SILICON = 4  # and boron, phosphorus and the metals
    ACYL = 5  # carbonyl, sulfonyl or phosphoryl


NUCLEOPHILES = (Port.OXYGEN, Port.NITROGEN, Port.SULFUR)

_PARTNERS = {
    Port.OXYGEN: {Port.CARBON, Port.SILICON, Port.ACYL},
    Port.NITROGEN: {Port.CARBON, Port.SILICON, Port.ACYL},
    Port.SULFUR: {Port.CARBON, Port.SILICON, Port.ACYL, Port.SULFUR},
    Port.CARBON: set(Port),
    Port.SILICON: {Port.CARBON, Port.SILICON, *NUCLEOPHILES},
    Port.ACYL: {Port.CARBON, *NUCLEOPHILES},
}
_BY_ELEMENT = {6: Port.CARBON, 7: Port.NITROGEN, 8: Port.OXYGEN}
_BY_ELEMENT |= dict.fromkeys((16, 34, 52), Port.SULFUR)
_SYMBOLS = ("O", "N", "S", "C", "Si", "acyl")
_ACYL = Chem.MolFromSmarts("[C,S,P]=[O,S;X1]")


def ports_of(mol: Chem.Mol, atoms: list[int]) -> list[Port]:
    """Return the port type that each of `atoms` has, or would have if a unit ended there."""
    acyl = {atom for atom, _ in mol.GetSubstructMatches(_ACYL, maxMatches=10**4)}
    elements = (mol.GetAtomWithIdx(atom).GetAtomicNum() for atom in atoms)
    return [
        Port.ACYL if atom in acyl else _BY_ELEMENT.get(element, Port.SILICON)
        for atom, element in zip(atoms, elements, strict=True)
    ]


def can_join(first: Port, second: Port) -> bool:
    """Return whether polymerization makes a bond between ports of these two types."""
    return second in _PARTNERS[first]


def linking_rank(first: Port, second: Port) -> int:
    """Rank how likely it is that polymerization made a backbone bond between these two types.

    The rank is 3 for an ester or an amide, 2 for a siloxane, 1 for an ether or an amine, and 0 for
    a bond that does not join a nucleophile to an acyl, a silicon or a carbon.
    """
    donor, acceptor = sorted((first, second))
    return max(acceptor - Port.SULFUR, 0) if donor in NUCLEOPHILES else 0


def bond_name(first: Port, second: Port) -> str:
    """Name the bond between two port types for a message, such as "O–O" or "acyl–acyl"."""
    return "–".join(_SYMBOLS[port] for port in sorted((first, second), reverse=True))

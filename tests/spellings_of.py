"""Other spellings of a chain, made without polyloop."""

import csv
from collections import defaultdict
from pathlib import Path

from hypothesis import strategies as st
from rdkit import Chem

CASES = Path(__file__).parent / "cases"

SIDE_GROUPS = [
    *("N=C=O", "N=C=S", "CN=[N+]=[N-]", "N=C=NC", "C=C=C", "C=C=O", "C=[N+]=[N-]"),
    *("N=S=O", "[N+]#[C-]", "N(=O)=O", "N=O", "C#C", "B(O)O", "S(=O)(=O)F", "OO", "I", "[SeH]"),
    *("C=P(C)(C)C", "ON1CCCC1", "C1CC(C)(C)N([O])C(C)(C)C1", "[CH2]", "c1cc[c]cc1"),
    *("n1ccnc1", "[n+]1ccccc1", "n1ccccc1=O", "C1=CC=CC1", "c1cnn[nH]1"),
]

# Each entry is a stretch of backbone, in pieces between which the chain may be cut.
STRETCHES = [
    *(["C"], ["O"], ["N"], ["S"], ["C(C)"], ["C(=O)"], ["C(F)(F)"], ["N(C)"], ["S(=O)(=O)"]),
    *(["[Si](C)(C)"], ["[Sn](CC)(CC)"], ["C(C#N)"], ["C(c1ccccc1)"], ["C(C1CC1)"], ["C([2H])"]),
    *(["[C@H](C)"], ["[C@@H](C)"], ["[C@](F)(Cl)"], ["C([C@H](F)O)"], ["C(/C=C/C)"], ["C(=C)"]),
    *(["c1ccc(cc1)"], ["c1cccc(c1)"], ["c1ccc(s1)"], ["c1ccc([nH]1)"], ["c1ccc(c2ccccc12)"]),
    *(["[C@H]1CC[C@@H](CC1)"], ["[C@H]1CC[C@H](CC1)"], ["[C@@H]1CC[C@H](C1)"], ["C1(CCCC1)"]),
    *(["C1(c2ccccc2-c2ccccc12)"], ["N1C(=O)c2ccc(cc2C1=O)"], ["C(C(=O)[O-])"], ["[N+](C)(C)"]),
    *(["C", "=C"], ["C", "=N"], ["C", "#C"], ["N", "=P(Cl)(Cl)"], ["C", "=C1C=CC(S1)", "=C"]),
    *([f"C({group})"] for group in SIDE_GROUPS),
    *(["N", "=C", "=N"], ["C", "=C", "=C"], ["C", "=C", "=C", "=C"], ["N", "=S", "=N"], ["[Se]"]),
    *(["B(C)"], ["P(=O)(OC)"], ["[Ge](C)(C)"], ["C(=S)"], ["S(=O)"], ["N", "=N"], ["c1nnc(o1)"]),
    ["N", "=C1C=CC(C=C1)", "=N"],
    ["C", "/C=C/", "C"],
    ["C", "/C=C\\", "C"],
    ["C", "/C(C)=C\\", "C"],
    ["C", "/C(C)=C/C(Cl)=C(F)\\", "C"],
    ["C", "/C(=C/C)", "O"],
    ["C/C", "=C\\C"],
]

chains = st.lists(st.sampled_from(STRETCHES), min_size=1, max_size=5).map(
    lambda stretches: [piece for stretch in stretches for piece in stretch]
)


def unit_of(pieces):
    """`pieces` between two ends, with a sodium ion for each carboxylate."""
    text = "".join(pieces)
    return f"[1*]{text}{text[0] if text[0] in '=#' else ''}[2*]" + ".[Na+]" * text.count("[O-]")


@st.composite
def respellings(draw):
    """One chain twice: plainly, and with another cut, multiple, atom order and style of marker."""
    pieces = draw(chains)
    cut, multiple = draw(st.integers(0, len(pieces) - 1)), draw(st.integers(1, 3))
    text = unit_of((pieces[cut:] + pieces[:cut]) * multiple)
    # RDKit would drop the marks beside a double bond that the ends cut.
    if not (text.startswith("[1*]=") and "\\" in text):
        (text,) = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(text), 1, draw(st.integers(1, 999)))
    markers = draw(
        st.sampled_from([("*", "*"), ("[*]", "[*]"), ("[*:2]", "[*:1]"), ("[1*]", "[2*]")])
    )
    return unit_of(pieces), text.replace("[1*]", markers[0]).replace("[2*]", markers[1])


def read_cases(name):
    with open(CASES / name, newline="") as stream:
        return list(csv.reader(stream))[1:]


def same_polymers():
    spellings = defaultdict(list)
    for name, spelling in read_cases("same_polymer.csv"):
        spellings[name].append(spelling)
    return spellings


def oligomer(smiles, copies, closed=False):
    """Unsanitised copies of a unit bonded head to tail; and each atom's copy, or -1 for an end."""
    unit = Chem.MolFromSmiles(smiles)
    Chem.Kekulize(unit, clearAromaticFlags=True)
    head, tail = (atom for atom in unit.GetAtoms() if atom.GetAtomicNum() == 0)
    size, whole = unit.GetNumAtoms(), Chem.RWMol()
    for _ in range(copies):
        whole.InsertMol(unit)
    joined = []
    for copy in range(copies if closed else copies - 1):
        here, there = copy * size, (copy + 1) % copies * size
        atoms = here + tail.GetNeighbors()[0].GetIdx(), there + head.GetNeighbors()[0].GetIdx()
        whole.AddBond(*atoms, head.GetBonds()[0].GetBondType())
        joined += [here + tail.GetIdx(), there + head.GetIdx()]
    labels = [n // size for n in range(copies * size) if n not in joined]
    for marker in sorted(joined, reverse=True):
        whole.RemoveAtom(marker)
    return whole, [
        -1 if a.GetAtomicNum() == 0 else n for a, n in zip(whole.GetAtoms(), labels, strict=True)
    ]

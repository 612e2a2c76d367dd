"""A drawing is the polymer that a chemist sees in it, or is refused with the cause."""

import random
import re

import pytest
from rdkit import Chem
from rdkit.Chem import AllChem

from polyloop import Polymer, PolymerError
from polyloop.polymer.notation.drawings import NO_ENDS, is_drawing, plain_text, smiles_of_molecule

pytestmark = pytest.mark.usefixtures("quiet")


@pytest.fixture
def quiet(capfd):
    yield
    assert capfd.readouterr().err == ""


def molecule(cxsmiles):
    params = Chem.SmilesParserParams()
    params.removeHs = False
    return Chem.MolFromSmiles(cxsmiles, params)


def molfile(smiles, *lines, symbols=()):
    """Draw a V2000 molfile with more property lines, and with `symbols` for its dummy atoms."""
    text, symbols = Chem.MolToMolBlock(molecule(smiles)), iter(symbols)
    text = re.sub(r"(?<=\d{4} )[R*A]  ", lambda _: next(symbols, "*").ljust(3), text)
    return text.replace("M  END", "\n".join([*lines, "M  END"]))


def group(number, kind, atoms, label=""):
    """Return the lines of a substance group, which list no crossing bonds."""
    listed = "".join(f"{atom + 1:4}" for atom in atoms)
    lines = [f"M  STY  1{number:4} {kind}", f"M  SAL{number:4}{len(atoms):3}{listed}"]
    return lines + [f"M  SMT{number:4} {label}"] * bool(label)


BRACKETED = {
    "*CC(*)C#N |Sg:n:1,2,4,5::ht|": "PAN",
    "*CC(*)C#N |Sg:n:0,1,2,3,4,5::ht|": "PAN",
    "*CC(*)Cl |Sg:n:1,2,4:n:eu|": "PVC",
    "*CC(*)Cl |Sg:n:1,2,4:n:hh|": "*CC(Cl)C(Cl)C*",
    "OCCCCO[H] |Sg:n:1,2,3,4,5::ht|": "PTHF",
    "[H]CC([H])c1ccccc1 |Sg:n:1,2,4,5,6,7,8,9::ht|": "PS",
    "*C([H])([H])O* |Sg:n:1,4::ht|": "*CO*",
    "*C([2H])([2H])O* |Sg:n:1,4::ht|": "*C([2H])([2H])O*",
    "CC[C@H](C)C |Sg:n:1,2,4::ht|": "*C[C@H](*)C",
    "CC/C=C\\CC |Sg:n:1,2,3,4::ht|": "*C/C=C\\C*",
    "C/C=C/C |Sg:n:1,2::ht|": "*/C=C/*",
    "Cl/C=C(C)\\CCBr |Sg:n:1,2,3,4,5::ht|": "*/C=C(C)\\CC*",
    "C=CC1CCC(C1)C=C |Sg:n:1,2,3,4,5,6,7::ht|": "*=CC1CCC(C1)C=*",
    "Brc1ccc(Br)s1 |Sg:n:1,2,3,4,6::ht|": "*c1ccc(*)s1",
    "*CC(*)C(=O)[O-].[Na+] |Sg:n:1,2,4,5,6,7::ht|": "*CC(*)C(=O)[O-].[Na+]",
    "*CC(*)C(=O)[O-].[Na+] |Sg:n:1,2,4,5,6::ht|": "*CC(*)C(=O)[O-].[Na+]",
    "*CC(*)C(=O)[O-].[Na+] |Sg:n:1,2,4,5,6::ht,Sg:n:7::ht|": "*CC(*)C(=O)[O-].[Na+]",
    "COCCOS(=O)(=O)[O-].[Na+] |Sg:n:2,3,4::ht|": "PEO",
    "*NCC(*)=O |Sg:n:2:5:ht|": "nylon 6",
    "CNCC(O)=O |Sg:n:2:5:ht,Sg:n:1,2,3,5:n:ht|": "nylon 6",
    "*CC(*)OCCOC |Sg:n:5,6,7:3:ht,Sg:n:1,2,4,5,6,7,8::ht|": "*CC(*)OCCOCCOCCOC",
    "*OCOC(*)=O |Sg:n:2:2:ht,Sg:n:2,3:2:ht|": "*OCCOCCOC(*)=O",
    "*O[C@H](C)CN* |Sg:n:2,3,4:2:ht|": "*O[C@H](C)C[C@H](C)CN*",
    "*OC/C=C\\CN* |Sg:n:3,4:3:ht|": "*OC/C=C\\C=C/C=C\\CN*",
    "*CCCC(*)C |Sg:n:1,2:0.7:ht,Sg:n:3,4,6:0.3:ht,Sg:blk:1,2,3,4,6::ht|": "block: 0.7 PE + 0.3 PP",
    "*CCCC(*)C |Sg:n:1,2:70:ht,Sg:n:3,4,6:30:ht,Sg:ran:1,2,3,4,6::ht|": "70% PE + 30% PP",
    "*CCCC(*)C |Sg:n:1,2:60:ht,Sg:n:3,4,6:20:ht,Sg:blk:1,2,3,4,6::ht|": "block 40: 0.75 PE + PP",
    "*CCCC(*)C |Sg:n:1,2::ht,Sg:n:3,4,6::ht,Sg:alt:1,2,3,4,6::ht|": "*CCCC(*)C",
    "*CC*.*CC(*)C |Sg:mer:1,2::ht,Sg:mer:5,6,8::ht,Sg:alt:1,2,5,6,8::ht|": "*CCCC(*)C",
}
REFUSED = {
    "*CC(*)* |$;;;;_R1$|": "'R1' is a placeholder",
    "CCC(C)* |$;;;;_R1$,Sg:n:1,2,4::ht|": "'R1' is a placeholder",
    "C[Si](*)(*)OC |$;;_R1;_R2;;$,Sg:n:1,2,3,4::ht|": "'R1' is a placeholder",
    "*CC(*)* |$;;;;Ph$|": "'Ph' is a placeholder",
    "*CC(*)* |$;;;;X_p$|": "'X' is a placeholder",
    "*OCCO* |$_R1;;;;;_R2$,Sg:n:2,3,4:9:ht|": "R may be an end group",
    "*CC(*)C#N |Sg:n:1,2::ht|": "three bonds cross",
    "CCO |Sg:n:1,2::ht|": "one bond crosses",
    "C=CC |Sg:n:0,1,2::ht|": "no bonds cross",
    "*C=C(*)C(*)=C* |Sg:n:1,2,4,6::ht|": "ladder",
    "O=C1CCO1 |Sg:n:2::ht|": "in a ring",
    "*CC(*)OCCOC |Sg:n:5,6,7:m:ht,Sg:n:1,2,4,5,6,7,8::ht|": "subscript 'm'",
    "*CC(*)OCCOC |Sg:n:5,6,7:m:ht|": "subscript 'm'",
    "*CC(*)OCCOC |Sg:n:5,6,7:999999999:ht|": "limit of 5,000",
    "*CCCC(*)C |Sg:n:1,2:x:ht,Sg:n:3,4,6:y:ht|": "give each comonomer a fraction",
    "*CCCC(*)C |Sg:n:1,2:70:ht,Sg:n:3,4,6:30:ht|": "give each comonomer a fraction",
    "*CCCC(*)C |Sg:n:1,2:7:ht,Sg:n:3,4,6:3:ht,Sg:n:1,2,3,4,6::ht|": "give each comonomer",
    "*CCCC(*)C |Sg:n:1,2:0.5:ht,Sg:n:3,4,6:0.3:ht,Sg:ran:1,2,3,4,6::ht|": "add up to",
    "*CCCC(*)C |Sg:ran:1,2,3,4,6::ht|": "units are not marked",
    "*CCOC* |Sg:n:1,2::ht,Sg:n:2,3,4::ht|": "overlap",
    "*CC* |Sg:n:1,2:0.7:ht|": "is a share",
    "*CC* |Sg:xl:1,2::ht|": "cross-link",
    "CCCO |Sg:gen:1,2::ht|": "no stated meaning",
    "*CC*.O |Sg:n:1,2::ht|": "outside the brackets",
    "*CC(*)C(=O)[O-].[Ca+2] |Sg:n:1,2,4,5,6::ht|": "outside the brackets",
    "*=CCC* |Sg:n:1,2,3::ht|": "must match",
    "*CC(*)(C)(C)C |Sg:n:1,2,4,5,6::ht|": "five bonds",
    "*CC* |Sg:n:1,2,9::ht|": "not among atoms 0 to 3",
    "*CCO* |LN:2:1.3|": "link node",
    "*c1ccc(*)cc1.C* |m:9:2.3|": "variable position",
    "*CC* |nonsense|": "not valid in CXSMILES",
    "*CC(* |r|": "never closed",
}


@pytest.mark.parametrize("text", BRACKETED)
def test_brackets_mark_the_repeat_unit(text):
    assert Polymer(text) == Polymer(BRACKETED[text])


@pytest.mark.parametrize("text", [text for text in BRACKETED if "@" not in text])
def test_molecules_and_molfiles_agree_with_cxsmiles(text):
    mol, meant = molecule(text), Polymer(BRACKETED[text])
    assert Polymer(mol) == meant
    assert "[H]" in text or Polymer(Chem.AddHs(mol)) == meant
    for block in (Chem.MolToMolBlock(mol), Chem.MolToV3KMolBlock(mol)):
        assert Polymer(re.sub(r"(?<=\d )R(?= )", "*", block)) == meant


@pytest.mark.parametrize("text", REFUSED)
def test_a_refusal_names_its_cause(text):
    with pytest.raises(PolymerError, match=REFUSED[text]):
        Polymer(text, implicit_ends=True)


@pytest.mark.parametrize(
    "unit",
    [
        "*C[C@H](*)C",
        "*C[C@H](C)C[C@@H](C)*",
        "*O[C@@H](C)C(*)=O",
        "*O[C@H](C)C(*)=O",
        "*C/C=C(C)\\C*",
        "*C/C=C/C*",
        "*/C=C\\c1ccc(*)cc1",
        "*C[C@H]1CC[C@H](CC1)CO*",
    ],
)
def test_wedges_and_geometry_survive_any_order_of_atoms(unit):
    mol = molecule(unit)
    for seed in range(8):
        order = random.Random(seed).sample(range(mol.GetNumAtoms()), mol.GetNumAtoms())
        smiles = Chem.MolToSmiles(Chem.RenumberAtoms(mol, order), canonical=False)
        inside = [atom.GetIdx() for atom in molecule(smiles).GetAtoms() if atom.GetAtomicNum()]
        capped = smiles.replace("*", "Br", 1).replace("*", "I")
        bracketed = molfile(capped, *group(1, "SRU", inside))
        assert Polymer(molfile(smiles)) == Polymer(bracketed) == Polymer(unit)
        assert Polymer(Chem.MolFromMolBlock(bracketed)) == Polymer(unit)


def test_stereo_that_is_not_stated_is_not_read():
    conformer = Chem.AddHs(molecule("BrCC(I)C"))
    AllChem.EmbedMolecule(conformer, randomSeed=1)
    assert Polymer(re.sub("Br |I  ", "*  ", Chem.MolToMolBlock(conformer))) == Polymer("*CC(*)C")
    assert Polymer("*O[C@@H](C)C(*)=O |&1:2|") == Polymer("*OC(C)C(*)=O")
    assert Polymer(molfile("*CC=CC*")) == Polymer("*CC=CC*")


def test_cxsmiles_gives_geometry_by_its_own_marks():
    assert Polymer("*CC=CC* |c:2|") == Polymer("*C/C=C\\C*")
    assert Polymer("*CC=CC* |t:2|") == Polymer("*C/C=C/C*")


@pytest.mark.parametrize(
    "ends", [("*", "*"), ("A", "A"), ("R", "R"), ("R1", "R2"), ("R#", "R#"), ("Zz", "Zz")]
)
def test_the_symbols_for_ends(ends):
    assert Polymer(molfile("*CC(*)Cl", symbols=ends)) == Polymer("PVC")
    assert Polymer(molfile("*CC(*)Cl", *group(1, "SRU", [1, 2, 4]), symbols=ends)) == Polymer("PVC")


def test_attachment_points_and_labelled_stars_are_ends():
    assert Polymer(molfile("CCCl", "M  APO  2   1   1   2   2")) == Polymer("PVC")
    assert Polymer(molfile("CCC(C)Cl", "A    1", "*", "A    4", "*")) == Polymer("PVC")
    assert Polymer("*CC(*)Cl |$_AP1;;;_AP2;$|") == Polymer("*CC(*)Cl |$Pol_p;;;star_e;$|")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (molfile("*CC(*)*", symbols=["*", "*", "R"]), "'R' is a placeholder"),
        (molfile("*CC(*)Cl", symbols=["*", "R"]), "'R' is a placeholder"),
        (molfile("*CC(*)*", symbols=["*", "*", "Q"]), "query atom"),
        (molfile("*CC(*)*", symbols=["*", "*", "Ph"]), "'Ph' in the molfile is no element"),
        (molfile("*CC(*)C", "A    5", "Ph"), "'Ph' is a placeholder"),
        (molfile("*CC*").replace("  2  3  1", "  2  3  8"), "no definite order"),
        (molfile("*CC*").replace("M  END", ""), "no line 'M  END'"),
        (molfile("*CC*").replace("  2  3  1", "  2  9  1"), "damaged"),
        (molfile("*CC*").replace("\n", " "), "no counts line"),
        (molfile("*CC*") * 2, "several structures"),
        (Chem.MolToV3KMolBlock(molecule("*CC*")).replace("TS 4", "TS 2000000000"), "limit"),
        (Chem.MolToV3KMolBlock(molecule("*CC*")).replace(" 2 C ", " 2 [] "), "damaged"),
    ],
    ids=range(12),
)
def test_a_bad_molfile_names_its_cause(text, cause):
    with pytest.raises(PolymerError, match=cause):
        Polymer(text)


def test_abbreviations_and_multiple_groups_have_their_atoms():
    assert Polymer(molfile("*CC(*)C#N", *group(1, "SUP", [4, 5], "CN"))) == Polymer("PAN")
    multiple = [*group(1, "MUL", [1, 2, 3, 4], "4"), "M  SPA   1  1   2"]
    assert Polymer(molfile("*CCCCO*", *multiple)) == Polymer("PTHF")


def test_a_pasted_molfile_may_have_lost_its_header():
    text = molfile("*CC(*)Cl")
    for pasted in (text.replace("\n", "\r\n"), text.split("\n", 3)[3], f"{text}> <Tg>\n81\n\n$$$$"):
        assert Polymer(pasted) == Polymer("PVC")


def test_a_numeric_subscript_is_the_degree_of_polymerization():
    assert plain_text("COCCOC |Sg:n:2,3,4:45:ht|") == "*CCO*~45"
    assert plain_text("*CCO* |Sg:n:1,2,3::ht|~45") == "*CCO*~45"
    assert Polymer(molecule("*CC(*)Cl |Sg:n:1,2,4:100:hh|")).degree_of_polymerization == 50
    assert Polymer(molecule("*CC* |Sg:n:1,2:10-20:ht|")).degree_of_polymerization is None


def test_monomer_brackets_name_the_polymer_by_its_source():
    assert plain_text("C=CCl |Sg:mon:0,1,2::|") == "poly(C=CCl)"
    both = "C=C.C=CCl |Sg:mon:0,1:0.2:,Sg:mon:2,3,4:0.8:,Sg:ran:0,1,2,3,4::|"
    assert plain_text(both) == "random: 0.2 poly(C=C) + 0.8 poly(C=CCl)"


def test_a_molecule_is_never_joined_by_implicit_ends():
    assert plain_text(molfile("CCO")) == plain_text("CCO |r|") == f"CCO{NO_ENDS}"
    with pytest.raises(PolymerError):
        Polymer(molfile("CCO"), implicit_ends=True)


def test_a_wrong_molecule_becomes_a_text_that_is_refused():
    text = smiles_of_molecule(molecule("*CC(*)* |$;;;;_R1$|"))
    for written in (text, f"50% PS + 50% {text}"):
        with pytest.raises(PolymerError, match=r"^'R1' is a placeholder.*as \*$"):
            Polymer(written)


@pytest.mark.parametrize(
    "text", ["*CC*", "nylon 6", "70% PS + 30% PAN", "{[][$]CC[$][]} |gauss(40, 2)|", "PE V2000"]
)
def test_other_notations_are_no_drawings(text):
    assert not is_drawing(text)

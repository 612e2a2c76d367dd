"""Systematic names give the structures that a chemist would draw, or none."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem import rdChemReactions

from polyloop.errors import PolymerError
from polyloop.polymer.naming.fragments import fragment
from polyloop.polymer.naming.repeat_units import unit_smiles
from polyloop.polymer.naming.substituents import structures
from polyloop.polymer.naming.systematic import monomer_smiles
from polyloop.polymer.naming.vocabulary import key_of, vocabulary

LISTED = {
    "bisphenol a": "CC(C)(c1ccc(O)cc1)c1ccc(O)cc1",
    "neopentyl glycol": "OCC(C)(C)CO",
    "diethylene glycol": "OCCOCCO",
    "isosorbide": "O[C@H]1CO[C@H]2[C@@H]1OC[C@H]2O",
}

MONOMERS = {
    "tert-pentyl acrylate": "C=CC(=O)OC(C)(C)CC",
    "2,2,2-trifluoroethyl methacrylate": "C=C(C)C(=O)OCC(F)(F)F",
    "2-(2-methoxyethoxy)ethyl acrylate": "C=CC(=O)OCCOCCOC",
    "dimethylaminoethyl methacrylate": "C=C(C)C(=O)OCCN(C)C",
    "1-ethoxyethyl acrylate": "C=CC(=O)OC(C)OCC",
    "2-propylheptyl acrylate": "C=CC(=O)OCC(CCC)CCCCC",
    "2-octyl acrylate": "C=CC(=O)OC(C)CCCCCC",
    "tridecyl acrylate": "C=CC(=O)O" + "C" * 13,
    "cyclohexylmethyl acrylate": "C=CC(=O)OCC1CCCCC1",
    "pentafluorophenyl acrylate": "C=CC(=O)Oc1c(F)c(F)c(F)c(F)c1F",
    "1H,1H,3H-tetrafluoropropyl acrylate": "C=CC(=O)OCC(F)(F)C(F)F",
    "1H,1H-perfluorobutyl acrylate": "C=CC(=O)OCC(F)(F)C(F)(F)C(F)(F)F",
    "3-(trimethoxysilyl)propyl acrylate": "C=CC(=O)OCCC[Si](OC)(OC)OC",
    "methyl α-chloroacrylate": "C=C(Cl)C(=O)OC",
    "methyl 2-methylprop-2-enoate": "C=C(C)C(=O)OC",
    "diethyl fumarate": "CCOC(=O)/C=C/C(=O)OCC",
    "di-n-butyl itaconate": "C=C(CC(=O)OCCCC)C(=O)OCCCC",
    "sodium 4-styrenesulfonate": "C=Cc1ccc(S(=O)(=O)[O-])cc1.[Na+]",
    "n-octylacrylamide": "C=CC(=O)NCCCCCCCC",
    "N,N-diethylacrylamide": "C=CC(=O)N(CC)CC",
    "2-hydroxyethyl acrylamide": "C=CC(=O)NCCO",
    "N-methyl-N-vinylacetamide": "C=CN(C)C(C)=O",
    "N-phenylmaleimide": "O=C1C=CC(=O)N1c1ccccc1",
    "2-propylstyrene": "C=Cc1ccccc1CCC",
    "p-methoxymethyl styrene": "C=Cc1ccc(COC)cc1",
    "4-methoxy-2-methylstyrene": "C=Cc1ccc(OC)cc1C",
    "o-vinylpyridine": "C=Cc1ccccn1",
    "2-vinylnaphthalene": "C=Cc1ccc2ccccc2c1",
    "vinyl trifluoroacetate": "C=COC(=O)C(F)(F)F",
    "vinyl 2-ethylhexyl ether": "C=COCC(CC)CCCC",
    "vinyl phenyl ketone": "C=CC(=O)c1ccccc1",
    "4-vinylbenzyl chloride": "C=Cc1ccc(CCl)cc1",
    "5-methyl-1-hexene": "C=CCCC(C)C",
    "2-tert-butyl-1,3-butadiene": "C=CC(=C)C(C)(C)C",
    "3-methylcyclopentene": "C1=CC(C)CC1",
    "chlorotrifluoroethylene": "FC(F)=C(F)Cl",
    "1-(methoxycarbonyl)-1-methylethylene": "C=C(C)C(=O)OC",
    "ω-aminoundecanoic acid": "NCCCCCCCCCCC(=O)O",
    "(ω-undecanamide)": "NCCCCCCCCCCC(=O)O",
    "7-ethyloctanamide": "CC(CC)CCCCCC(N)=O",
    "β-hydroxyvaleric acid": "CCC(O)CC(=O)O",
    "1,7-heptanediol": "OCCCCCCCO",
    "m-phenylenediamine": "Nc1cccc(N)c1",
    "4,4'-oxydianiline": "Nc1ccc(Oc2ccc(N)cc2)cc1",
    "2-methyl-2-oxazoline": "CC1=NCCO1",
    "1,2-epoxybutane": "CCC1CO1",
}

BPA_CARBONATE = "*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1"
UNITS = {
    "butylene succinate": "*OCCCCOC(=O)CCC(*)=O",
    "(butylene) (succinate)": "*OCCCCOC(=O)CCC(*)=O",
    "1,12-dodecylene oxalate": "*OCCCCCCCCCCCCOC(=O)C(*)=O",
    "1-6-hexylene oxalate": "*OCCCCCCOC(=O)C(*)=O",
    "neopentyl glycol adipate": "*OCC(C)(C)COC(=O)CCCCC(*)=O",
    "2,2-dimethylpropylene adipate": "*OCC(C)(C)COC(=O)CCCCC(*)=O",
    "diethylene glycol adipate": "*OCCOCCOC(=O)CCCCC(*)=O",
    "oxydiethylene adipate": "*OCCOCCOC(=O)CCCCC(*)=O",
    "1,4-cyclohexylenedimethylene succinate": "*OCC1CCC(COC(=O)CCC(*)=O)CC1",
    "ethylene naphthalate": "*OCCOC(=O)c1ccc2cc(C(*)=O)ccc2c1",
    "butylene furanoate": "*OCCCCOC(=O)c1ccc(C(*)=O)o1",
    "propylene fumarate": "*OCC(C)OC(=O)/C=C/C(*)=O",
    "isosorbide carbonate": "*O[C@H]1CO[C@H]2[C@@H]1OC[C@H]2OC(*)=O",
    "cyclohexene carbonate": "*OC1CCCCC1OC(*)=O",
    "bisphenol-A carbonate": BPA_CARBONATE,
    "2,2-propane bis(4-phenyl)carbonate": BPA_CARBONATE,
    "oxycarbonyloxy-1,4-phenyleneisopropylidene-1,4-phenylene": BPA_CARBONATE,
    "4,4'-isopropylidenediphenylene carbonate": BPA_CARBONATE,
    "m-xylylene adipamide": "*NCc1cccc(CNC(=O)CCCCC(*)=O)c1",
    "iminoadipoyliminohexamethylene": "*NCCCCCCNC(=O)CCCCC(*)=O",
    "oxy(1-oxohexane-1,6-diyl)": "*OCCCCCC(*)=O",
    "3-hydroxyvalerate": "*OC(CC)CC(*)=O",
    "sebacic anhydride": "*OC(=O)CCCCCCCCC(*)=O",
    "trimethylene oxide": "*OCCC*",
    "propylene sulfide": "*SCC(*)C",
    "2,6-dimethyl-p-phenylene oxide": "*Oc1c(C)cc(*)cc1C",
    "methylphenylsiloxane": "*O[Si](*)(C)c1ccccc1",
    "3-hexylthiophene": "*c1sc(*)cc1CCCCCC",
    "3-hexylthiophene-2,5-diyl": "*c1sc(*)cc1CCCCCC",
    "9,9-dimethylfluorene": "*c1ccc2c(c1)C(C)(C)c1cc(*)ccc12",
    "α,α,α′,α′-tetrafluoro-p-xylylene": "*C(F)(F)c1ccc(C(*)(F)F)cc1",
    "1-butenylene": "*C=CCC*",
}


def unit(name):
    return unit_smiles(name, lambda part: LISTED.get(part) or monomer_smiles(part))


@pytest.mark.parametrize(("name", "smiles"), MONOMERS.items())
def test_a_monomer_has_its_structure(name, smiles):
    assert monomer_smiles(name) == Chem.CanonSmiles(smiles)


@pytest.mark.parametrize(("name", "smiles"), UNITS.items())
def test_a_unit_is_whole_and_cut_where_it_polymerizes(name, smiles):
    assert unit(name) == Chem.CanonSmiles(smiles)


@pytest.mark.parametrize(
    "spellings",
    [
        ["3-phenyl-1-propene", "3-phenyl- 1-propene", "3-PHENYLPROP-1-ENE", "3‐phenylpropene–1"],
        ["2,5-di-tert-butylstyrene", "2-5-di-t-butyl styrene", "2, 5-bis{tert butyl}styrene"],
        ["α-methylstyrene", "alpha methyl styrene", "Alphamethylstyrene", "isopropenylbenzene"],
        ["N-butylacrylamide", "n-butylacrylamide", "N-n-butyl acrylamide", "butylacrylamide"],
    ],
)
def test_spellings_of_one_name_agree(spellings):
    (smiles,) = {monomer_smiles(name) for name in spellings}
    assert smiles


def test_each_homologue_has_one_more_carbon():
    for carbons, stem in enumerate(vocabulary()["chains"], 1):
        assert monomer_smiles(f"{stem}yl acrylate") == "C=CC(=O)O" + "C" * carbons


@pytest.mark.parametrize("name", ["propylene", "butylethylene", "1,1-dichloroethylene"])
def test_an_ethylene_read_as_a_unit_is_the_opened_monomer(name):
    opening = rdChemReactions.ReactionFromSmarts("[C:1]=[C:2]>>*[C:1]-[C:2]*")
    (opened,), *_ = opening.RunReactants([Chem.MolFromSmiles(monomer_smiles(name))])
    assert unit(name) == Chem.CanonSmiles(Chem.MolToSmiles(opened))


@pytest.mark.parametrize("name", ["ethylene carbonate", "trimethylene oxide", "1-butenylene"])
def test_a_units_name_is_not_read_as_a_monomers(name):
    assert unit(name)
    assert monomer_smiles(name) is None


@pytest.mark.parametrize("name", ["3-vinylthiophene", "2-hydroxyethyl acrylate"])
def test_a_vinyl_monomers_name_is_not_read_as_a_units(name):
    assert monomer_smiles(name)
    assert unit(name) is None


IMPOSSIBLE = """7-bromostyrene; 1-bromostyrene; 2,2-dichlorostyrene; 2,4-methylstyrene; 6-hexene;
    2-dimethylstyrene; N-methylstyrene; 1,1,1-trichloroethylene; 2,2-dimethyl-1-propene;
    1,4-butadiene; cycloethene; 1,1-epoxybutane; 1H,1H-hexafluorobutyl acrylate; 1,7-phenylene"""
COPOLYMERS = """ethylene propylene; ethylene vinyl acetate; ethylene methyl acrylate;
    styrene butadiene; butylene adipate terephthalate; oxyethylene-oxypropylene;
    ethylene-1,4-cyclohexylenedimethylene terephthalate"""
MISLEADING = """maleic anhydride; vinylene carbonate; diethyl methylenemalonate; 1,2-butadiene;
    butylene; butene; butyl itaconate; phenyl methyl acrylate; ethyl methyl chloride;
    perfluoropropyl vinyl ether; chloroacrylamide; methylsiloxane; dichloroethylene; oxy;
    oxythiocarbonyloxy-1,4-phenylene; dimethyl 5-sulfoisophthalate"""


@pytest.mark.parametrize(
    "name", [name.strip() for name in f"{IMPOSSIBLE};{COPOLYMERS};{MISLEADING}".split(";")]
)
def test_a_name_without_one_sure_structure_is_not_read(name):
    assert monomer_smiles(name) is None
    assert unit(name) is None


@pytest.mark.parametrize(
    ("read", "name", "remedy"),
    [
        (monomer_smiles, "chlorostyrene", "3-chlorostyrene"),
        (monomer_smiles, "vinylpyridine", "4-vinylpyridine"),
        (monomer_smiles, "hydroxypropyl acrylate", "2-hydroxypropyl acrylate"),
        (unit, "propylene terephthalate", "1,3-propylene terephthalate"),
        (unit, "butylene oxide", "1,2-butylene oxide"),
    ],
)
def test_an_ambiguous_name_is_refused_with_one_that_is_read(read, name, remedy):
    with pytest.raises(PolymerError, match=f"'{remedy}'"):
        read(name)
    assert read(remedy)


def test_every_word_of_the_vocabulary_has_one_structure():
    for name in vocabulary()["synonyms"]:
        assert sum(len(structures(key_of(name), valence)) for valence in range(3)) == 1, name
    for title, valence in {"rings": 0, "compounds": 0, "groups": 1, "diyls": 2, "units": 2}.items():
        for name, entry in vocabulary()[title].items():
            assert Chem.MolToSmiles(fragment(entry)).count("*") == valence, name


def test_nested_multipliers_do_not_grow_without_limit():
    assert monomer_smiles("tris(" * 12 + "phenyl" + ")methyl" * 12 + " acrylate") is None


PIECES = """1- 2- 1,4- N- p- ( ) di bis per fluoro oxo oxy epoxy methyl phenyl vinyl silyl but cyclo
    ane ene yne yl ylene diyl ol amide ether oxide styrene ethylene acrylate adipate * ٣"""


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=6).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_valid_structure_or_none(name):
    for read, ports in ((monomer_smiles, 0), (unit, 2)):
        try:
            smiles = read(name)
        except PolymerError:
            continue
        assert smiles is None or (Chem.MolFromSmiles(smiles) and smiles.count("*") == ports)


def test_rdkit_stays_silent(capfd):
    assert monomer_smiles("1,2-pentadiyne") is None
    assert unit("oxy-1,3-phenylenesulfonyl-1,3-phenylene")
    assert capfd.readouterr().err == ""

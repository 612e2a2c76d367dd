"""Monomers and recipes give the polymers that a chemist expects, or a refusal with its reason."""

from itertools import permutations, product

import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem.Descriptors import MolWt

import polyloop
from polyloop import Polymer, PolymerError
from polyloop.polymer.naming.compounds import monomers
from polyloop.polymer.polymerization.rules import rule_book

BPA, SULFONE = "CC(C)(c1ccc(O)cc1)c1ccc(O)cc1", "O=S(=O)(c1ccc({0})cc1)c1ccc({0})cc1"
KNOWN = {
    # chain growth
    "styrene": "PS",
    "poly(C=Cc1ccccc1)": "PS",
    "tetrafluoroethylene": "PTFE",
    "HEMA": "PHEMA",
    "sodium acrylate": "sodium polyacrylate",
    "poly(C=CN1CCCC1=O)": "PVP",
    "poly(C=C1CCOC1=O)": "*CC1(*)CCOC1=O",
    "poly(C=CC(=O)OCCOC(=O)/C=C/c1ccccc1)": "*CC(*)C(=O)OCCOC(=O)/C=C/c1ccccc1",
    "poly(CCOC(=O)/C=C/C(=O)OCC)": "*C(*)C(=O)OCC",
    "poly(C1=Cc2ccccc2C1)": "*C1Cc2ccccc2C1*",
    "poly(C#Cc1ccccc1)": "*C=C(*)c1ccccc1",
    "butadiene": "1,4-polybutadiene",
    "poly(C=C/C=C/C)": "*CC=CC(*)C",
    "poly(CC=CC=CC)": "*C(C)C=CC(*)C",
    "1,2: butadiene": "1,2-polybutadiene",
    "1,2: isoprene": "*CC(*)(C)C=C",
    "3,4: isoprene": "*CC(*)C(=C)C",
    "cis: isoprene": "natural rubber",
    "trans-1,4: isoprene": "gutta-percha",
    "caprolactone": "PCL",
    "poly(O=C1CCCO1)": "*OCCCC(*)=O",
    "L-lactide": "PLLA",
    "D-lactide": "PDLA",
    "glycolide": "PGA",
    "poly(O=C1COCCO1)": "polydioxanone",
    "caprolactam": "nylon 6",
    "poly(O=C1CCCN1)": "nylon 4",
    "poly(C[C@@H]1NC(=O)OC1=O)": "*N[C@@H](C)C(*)=O",
    "trimethylene carbonate": "PTMC",
    "poly(CC1COC(=O)O1)": "PPC",
    "ethylene oxide": "PEO",
    "poly(C[C@@H]1CO1)": "*C[C@@H](C)O*",
    "poly(C1CCC2OC2C1)": "*OC1CCCCC1*",
    "epichlorohydrin": "PECH",
    "poly(C1COC1)": "*CCCO*",
    "THF": "PTHF",
    "poly(C1OCOCO1)": "POM",
    "poly(CCC1=NCCO1)": "PEtOx",
    "D4": "PDMS",
    "norbornene": "polynorbornene",
    "poly(C1CCC/C=C\\CC1)": "*C=CCCCCCC*",
    "poly(C1=CCCC=CCC1)": "polybutadiene",
    # step growth
    "50% terephthalic acid + 50% EG": "PET",
    "DMT + EG": "PET",
    "terephthaloyl chloride + BDO": "PBT",
    "succinic anhydride + BDO": "PBS",
    "poly(OCCO.OC(=O)CCC(=O)O)": "poly(ethylene succinate)",
    "poly(OCCCCCC(=O)O)": "PCL",
    "poly(C[C@H](O)C(=O)O)": "PLLA",
    "poly(CC(=O)Oc1ccc(C(=O)O)cc1)": "*Oc1ccc(C(*)=O)cc1",
    "fumaric acid + EG": "*OCCOC(=O)/C=C/C(*)=O",
    "adipic acid + HMDA": "nylon 6,6",
    "adipic acid + C1CNCCN1": "*N1CCN(C(=O)CCCCC(*)=O)CC1",
    "poly(NCCCCCCCCCCC(=O)O)": "nylon 11",
    "PMDA + ODA": "Kapton",
    "OC(=O)c1cc(C(=O)O)c(C(=O)O)cc1C(=O)O + ODA": "Kapton",
    "BPADA + mPDA": "Ultem",
    "O=C1OC(=O)c2cc(C(=O)Cl)ccc21 + NCCN": "*CCNC(=O)c1ccc2c(c1)C(=O)N(*)C2=O",
    "PMDA + N[C@@H]1CCCC[C@H]1N": "*N1C(=O)c2cc3c(cc2C1=O)C(=O)N([C@@H]1CCCC[C@H]1*)C3=O",
    f"{BPA} + phosgene": "PC",
    f"{BPA} + diphenyl carbonate": "PC",
    "O=C(Cl)OCCCOC(=O)Cl + OCCCO": "PTMC",
    "HDI + BDO": "*OCCCCOC(=O)NCCCCCCNC(*)=O",
    "HDI + HMDA": "*NCCCCCCNC(*)=O",
    f"{BPA} + {SULFONE.format('Cl')}": "polysulfone",
    "hydroquinone + O=C(c1ccc(F)cc1)c1ccc(F)cc1": "PEEK",
    "propylene oxide + carbon dioxide": "PPC",
    "ethylene oxide + succinic anhydride": "poly(ethylene succinate)",
    "C1OC1CCC1CO1 + Oc1ccc(O)cc1": "*Oc1ccc(OCC(O)CCC(O)C*)cc1",
    "O=C1OCC(CCC2COC(=O)O2)O1 + NCCN": "*NCCNC(=O)OCC(O)CCC(O)COC(*)=O",
    # groups that do not react stay
    "HDI + CC(CO)(CO)C(=O)O": "*OCC(C)(C(=O)O)COC(=O)NCCCCCCNC(*)=O",
    "adipoyl chloride + Nc1cc(N)cc(C(=O)O)c1": "*Nc1cc(C(=O)O)cc(NC(=O)CCCCC(*)=O)c1",
    "adipic acid + NCC(O)CN": "*NCC(O)CNC(=O)CCCCC(*)=O",
    "itaconic acid + EG": "*OCCOC(=O)CC(=C)C(*)=O",
    "poly(N[C@@H](CO)C(=O)O)": "*N[C@@H](CO)C(*)=O",
    # a mechanism by name, or by what the comonomers share
    "vinyl: GMA": "PGMA",
    "ring-opening: poly(glycidyl methacrylate)": "*OCC(*)COC(=O)C(=C)C",
    "vinyl: poly(norbornene)": "*C1C(*)C2CCC1C2",
    "50% MMA + 50% GMA": "50% PMMA + 50% PGMA",
    "50% ethylene + 50% norbornene": "50% PE + 50% *C1C(*)C2CCC1C2",
    "cis: 75% butadiene + 25% styrene": "75% cis-polybutadiene + 25% PS",
    "ester: caprolactone": "PCL",
    # several comonomers
    "50% TPA + 35% EG + 15% CHDM": "70% PET + 30% PCT",
    "100% TPA + 70% EG + 30% CHDM": "70% PET + 30% PCT",
    "TPA + 70% EG + 30% CHDM": "70% PET + 30% PCT",
    "50% TPA + 50% EG + 0% glycerol": "PET",
    "60% caprolactam + 20% HMDA + 20% adipic acid": "75% nylon 6 + 25% nylon 6,6",
    "50% caprolactone + 50% OCCCCCC(=O)O": "PCL",
    "70% PS + 30% acrylonitrile": "70% PS + 30% PAN",
    "45wt% MMA + 55wt% BA": "45wt% PMMA + 55wt% PnBA",
    "block: 60% styrene + 40% ethylene oxide": "block: 60% PS + 40% PEO",
    "alternating: ethylene + tetrafluoroethylene": "ETFE",
    "alternating: EG + TPA + BDO + TPA": "alternating: PET + PBT",
    "HDI + PEG 200": "*OCCOCCOCCOCCOC(=O)NCCCCCCNC(*)=O",
}
REFUSED = {
    "GMA": 'several ways.*"vinyl:" or "ring-opening:"',
    "romp: styrene": 'cannot polymerize by "romp:"; use "vinyl:"',
    "1,2: styrene": "cannot polymerize",
    "vinyl romp: norbornene": "cannot be both",
    "EG": "cannot balance: 'EG' needs a partner",
    "50% EG + 50% BDO": "cannot balance",
    "40% TPA + 60% EG": "cannot balance: 60 mol % of 'EG' and 40 of 'TPA'",
    "50wt% TPA + 50wt% EG": "cannot balance",
    "90% lactic acid + 10% EG": "cannot balance",
    "glycerol + adipic acid": "'glycerol' would branch or crosslink",
    "PMDA + EG": "'PMDA' would branch or crosslink",
    "HDI + OCCNCCO": "would branch or crosslink",
    "DGEBA + MDA": "would branch or crosslink",
    "poly(NCCCC[C@H](N)C(=O)O)": "would branch or crosslink",
    "99% MMA + 1% EGDMA": "'EGDMA' would crosslink",
    "DGEBA": "would crosslink",
    "poly(CC=CCCC=CCC)": "several places",
    "poly(Cc1ccccc1)": "no group that polymerizes",
    "CC(=O)O + EG": "only one acid group",
    "50% styrene + 50% caprolactone": "no mechanism in common",
    "styrene + MMA": 'needs its shares.*"70% styrene \\+ 30% MMA"',
    "TPA + EG + BDO": "needs its shares",
    "100% styrene + 100% MMA": "add up to 200",
    "alternating: EG + BDO + TPA + IPA": "in turn",
    "poly(C=C(C)(C)C)": "five bonds",
    "C=CCC": r"monomer, whose unit is '\*CC\(\*\)CC'.*repeat unit, write '\*C=CCC\*'",
    "poly(" * 30 + "C=C" + ")" * 30: "limit of 8|known name",
}


@pytest.mark.parametrize(("recipe", "known"), KNOWN.items())
def test_a_recipe_gives_its_known_polymer(recipe, known):
    built = Polymer(recipe)
    assert built == Polymer(known) == Polymer(built.units)


@pytest.mark.parametrize(("recipe", "cause"), REFUSED.items(), ids=lambda text: text[:40])
def test_a_refusal_gives_its_reason(recipe, cause):
    with pytest.raises(PolymerError, match=cause):
        Polymer(recipe)


def test_every_rule_has_a_monomer_in_these_tests_or_in_the_list():
    texts = [each.smiles for each in monomers()]
    texts += [part.removeprefix("poly(")[:-1] for part in KNOWN if part.startswith("poly(")]
    texts += [part for recipe in KNOWN for part in recipe.split(" + ")]
    with Chem.rdBase.BlockLogs():
        mols = list(filter(None, map(Chem.MolFromSmiles, texts)))
    for rule in rule_book().rules:
        assert any(mol.HasSubstructMatch(rule.pattern) for mol in mols), rule.group


@pytest.mark.parametrize(
    "terms",
    [
        ["50% FDCA", "35% EG", "15% isosorbide"],
        ["30% TPA", "20% itaconic acid", "25% 1,2-propanediol", "25% BDO"],
        ["50% 6FDA", "30% DAM", "20% 3,4'-ODA"],
        ["20wt% styrene", "30wt% isoprene", "50wt% AN"],
        ["40% lactide", "35% glycolide", "25% caprolactone"],
    ],
)
def test_the_order_of_a_recipe_does_not_matter(terms):
    built = [Polymer(" + ".join(order)) for order in permutations(terms)]
    assert len({each.canonical for each in built}) == len({each.units for each in built}) == 1


def test_the_spelling_of_a_monomer_does_not_matter():
    for pair in (("isoprene",), ("1,2-propanediol", "itaconic acid"), ("BTDA", "3,4'-ODA")):
        smiles = [
            next(m.smiles for m in monomers() if name in (m.name, *m.abbreviations))
            for name in pair
        ]
        spellings = [Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(s), 6, 1) for s in smiles]
        built = {Polymer(".".join(each), monomers=True) for each in zip(*spellings, strict=True)}
        assert built == {Polymer(" + ".join(pair))}


def test_weights_are_those_of_the_monomers():
    masses = [MolWt(Chem.MolFromSmiles(s)) for s in ("COC(=O)c1ccc(C(=O)OC)cc1", "OCCO", "OCCCCO")]
    grams = np.array(masses) * [1, 0.7, 0.3]
    recipe = dict(zip(["DMT", "EG", "BDO"], grams / grams.sum(), strict=True))
    fractions = Polymer.copolymer(recipe, weight_fractions=True).chain.fractions
    assert sorted(fractions) == pytest.approx([0.3, 0.7], abs=1e-4)


def test_two_unsymmetric_monomers_lie_both_ways():
    both = "50% *OC(C)COC(=O)C(C)CC(*)=O + 50% *OCC(C)OC(=O)C(C)CC(*)=O"
    dyads = Polymer("CC(O)CO + CC(CC(=O)O)C(=O)O").structure.repeat_sequences()
    assert len(dyads) > len(Polymer(both).structure.repeat_sequences()) > 1


def test_an_amic_acid_is_its_para_and_meta_isomers():
    built = Polymer("amide: PMDA + ODA")
    assert built == Polymer("amide: PMDA-ODA") != Polymer("Kapton")
    assert built.chain.fractions == pytest.approx((0.5, 0.5))
    assert all(text.count("C(=O)O") == 2 for text in built.structure.unit_texts)


def test_a_pair_has_the_very_arrays_of_its_parsed_unit():
    def some(*families):
        return [each.smiles for each in monomers() if each.family in families][::4]

    pairs = [*product(some("diols", "bisphenols"), some("diacids", "diisocyanates"))]
    pairs += product(some("diamines"), some("dianhydrides"))
    found = polyloop.canonicalize([" + ".join(pair) for pair in pairs], n_jobs=1)
    built = [Polymer(text) for text in found.polymer[found.error == ""]]
    assert len(built) > 0.8 * len(pairs) > 100
    for polymer in (each for each in built if each.structure.unit_smiles):
        (ours,), (parsed,) = polymer.chain.units, Polymer(polymer.units).chain.units
        assert np.array_equal(ours.atoms, parsed.atoms)
        assert np.array_equal(ours.bonds, parsed.bonds)
        assert ours.ends == parsed.ends


@pytest.mark.parametrize(
    ("recipe", "same"),
    [
        ("50% TPA + 35% EG + 15% CHDM", "70% PET + 30% PCT"),
        ("CC(O)CO + CC(CC(=O)O)C(=O)O", "50% *OC(C)CO* + 50% *C(=O)C(C)CC(*)=O"),
        ("block 5: 50% 6FDA + 30% DAM + 20% 3,4'-ODA", ""),
        ("30% fumaric acid + 20% OC(=O)CC(C(=O)O)S(=O)(=O)[O-].[Na+] + 50% isosorbide", ""),
    ],
)
def test_a_recipe_predicts_as_its_units(recipe, same, family):
    texts = [recipe, same or Polymer(recipe).canonical]
    assert Polymer(texts[0]) == Polymer(texts[1])
    for model in ("builtin", polyloop.train(family[:30], "y", "gp", n_jobs=1)):
        ours, theirs = polyloop.load(model).predict(texts)
        assert ours == pytest.approx(theirs, rel=1e-4)


def test_monomers_and_implicit_ends_exclude_each_other():
    assert Polymer("C=CCC", monomers=True) == Polymer("poly(1-butene)")
    assert Polymer("C=CCC", implicit_ends=True) == Polymer("polybutadiene")
    assert Polymer("50% C=CCC + 50% CC", implicit_ends=True) == Polymer("50% *C=CCC* + 50% PE")
    assert Polymer(Chem.MolFromSmiles("C=CC"), monomers=True).written == "*CC(*)C"
    with pytest.raises(polyloop.PolyloopError, match="not both"):
        Polymer("C=CC", monomers=True, implicit_ends=True)

import contextlib
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spellings_of import read_cases

from polyloop import Polymer, PolymerError
from polyloop.polymer.naming.polymers import suggest

CAUSES = {
    "CCO": "no ends are marked; mark both with",
    "*CCO": "only one end is marked",
    "*CC(*)C*": "three ends are marked; a chain has two",
    "*CC(*)COCC(*)C*": "four ends.*no pairing given; networks are not supported",
    "*CCCC=*": "one end is a single bond and the other a double bond",
    "*CC*C": "an end marker is bonded to two atoms",
    "**": "there are no atoms between the ends",
    "*CC.CC*": "the two ends are in separate fragments",
    "*CC(*)C(=O)O[R]": r"\[R\] is a placeholder; write the group out",
    "*C(C)(C)(C)*": "the carbon at character 2 .* has five bonds",
    "*Oc1ccc(*)cc": "a ring is opened and never closed",
    "*CC(*)(C": "a parenthesis is never closed",
}
MORE = {
    " ": "no polymer",
    "*CC(*)C C": "space at character 8",
    "*CC(*)Cé": "'é' at character 8",
    "*CC(*)O[Ac]": "placeholder",
    "*CC(*)[Qq]": "not an atom",
    "*CC(*))C": "never opened",
    "*c1ccc(*)n1": r"\[nH\]",
    "*.*CC": "bonded to no atom",
    "*" + "C" * 1_001 + "*": "1,001 heavy atoms; the limit is 1,000",
    "*" + "C1CC1" * 300 + "*": "limit of 250",
    "C" * 10**6: "the limit is 20,000",
    "[t]C=C([e])" + "C" * 300 + "C([d])=C[g]": "304 heavy atoms; the limit is 300",
    " + ".join(f"20% *{'C' * n}*" for n in range(400, 405)): "2,010 heavy atoms together",
    "[Cu]OCC(CO[Ca])[Au]": r"\[Ca\] with one bond and no charge is a placeholder",
    "nylon 6,66": "names a copolymer or a grade",
    "PA6-30": "names a copolymer or a grade",
    "polystyrine": "did you mean 'polystyrene'",
    "sps": "nor a known name",
    "PEI": "ambiguous",
    "*CC*~1e999": "degree of polymerization",
    "*CC*~0": "degree of polymerization",
    "PE + PP": "give each comonomer a fraction",
    "60% PE + 60% PP": "add up to 120",
    "0.5% PE + 0.5% PP": "add up to 1$",
    "50wt% PE + 50mol% PP": "mixed",
    "blok: 50% PE + 50% PP": "Did you mean 'block'",
    "alternating: 30% PE + 70% PP": "equal fractions",
    "50% PE + 50% *=CC=*": "different orders",
    "50% PE + 50% *CC": r"in the comonomer '\*CC', only one end",
    "50% PE + 50% PIM-1": "a ladder cannot be a comonomer",
    "[e]CC[t]": "each of the ends",
    "[t]C[e].[g]C[d]": "separate fragments",
    "[t]C(C)([e])(C)C([g])[d]": "five bonds",
    "{[][$]CC([$])C[$][]}": "one has 3",
    "[*:1]CC[*:2]|1|<1-3:1:1": "no rule",
    "[*:1]CC[*:2].[*:3]CO[*:4]|0.5|0.5|<1-2:1:1": "joined to nothing",
}


def test_every_listed_case_has_a_cause():
    assert [text for text, _ in read_cases("refused.csv")] == list(CAUSES)


@pytest.mark.parametrize(("text", "cause"), (CAUSES | MORE).items(), ids=lambda text: text[:30])
def test_the_message_names_the_cause(text, cause):
    with pytest.raises(PolymerError, match=cause):
        Polymer(text)


def test_a_unit_at_the_limit_is_read():
    assert Polymer("*" + "CCCO" * 250 + "*").canonical == "*CCCO*"


def test_a_macrocycle_of_many_rings_is_read_however_rdkit_counts_them():
    (unit,) = Polymer("*CC(*)C2" + "c1ccc(cc1)" * 11 + "C2").chain.units
    assert Counter(unit.atoms[3].tolist()) == {0: 4, 6: 66, 46: 2}
    assert unit.atoms[4].sum() == 4


def message(text):
    with pytest.raises(PolymerError) as caught:
        Polymer(text)
    return str(caught.value)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("polyethelene", "polyethylene"),
        ("polystyerne", "polystyrene"),
        ("poly(vinyl choride)", "poly(vinyl chloride)"),
        ("Polycarbonatte", "polycarbonate"),
        ("poly(methyl methacrylat)", "poly(methyl methacrylate)"),
    ],
)
def test_a_slip_of_typing_gets_the_name(typed, meant):
    assert f"did you mean '{meant}'" in message(typed)


@pytest.mark.parametrize(
    "name",
    [
        *("polyester", "PBAT", "PETG", "polyamide", "polyimide", "polyetheramide", "polyethyne"),
        *("poly(3-methylstyrene)", "poly(m-chlorostyrene)", "poly(propyl methacrylate)"),
        *("poly(vinyl bromide)", "poly(N-vinylpyrrolidine)", "poly(methyl ethacrylate)"),
        *(
            "poly(mthyl acrylate)",
            "poly(hexyl acrylate)",
            "nylon 7",
            "polycaprylactam",
            "poly(2-butene)",
        ),
        *("isotactic polystyrene", "poly(ethyl vinyl ether)", "poly(2-methyl-2-oxazoline)"),
    ],
)
def test_another_compound_is_never_suggested(name):
    assert not suggest(name)
    try:
        Polymer(name)
    except PolymerError as error:  # most of these are read by rule
        refusal = str(error)
    else:
        refusal = ""
    assert "did you mean" not in refusal


def test_implicit_ends_are_advised_only_for_an_open_unit():
    assert "`implicit_ends=True` to read it as '*CC(C#N)*'" in message("CC(C#N)")
    for molecule in ("C=CC(=O)OCCCC", "CCCCOC(=O)C(=C)", "OCCO", "O=C1CCCCCO1", "c1ccccc1"):
        assert "implicit" not in message(molecule)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("C(S1)=CC=C1", "*c1ccc(*)s1"),
        ("CC(=O)", "*CC(*)=O"),
        ("[Na+].CC(C(=O)[O-])", "sodium polyacrylate"),
        ("*CC(*)C", "PP"),
        ("PS", "polystyrene"),
    ],
)
def test_implicit_ends(text, marked):
    polymer = Polymer(text, implicit_ends=True)
    assert polymer == Polymer(str(polymer)) == Polymer(marked)


TOKENS = [
    *"**CCCNOc1()=#./\\:~|<-+ ,{}%",
    "[t]",
    "[e]",
    "[g]",
    "[d]",
    "[H]",
    "[$]",
    "[*:1]",
    "[Th]",
]
VALID = [
    "*C/C=C\\[C@H](*)c1ccccc1.[H+]",
    "*=C(N)C([2H])=*",
    "[t]C=C([e])C([d])=C[g]",
    "[t]c1c([g])cc(O[e])c(O[d])c1",
    "block 8: 30% *CC* + 70% PP",
    "{[][<]CC[<],[>]OCO[>][]}",
    "C{[$][$|2|]CC(C)[$];[$]O[$]}|gauss(900, 9)|C{<CCO>}|poisson(500)|C.[Na+]",
    "30% *OCC(C)O* + 30% *C(=O)CC(*)=O + 40% *COC*",
    "[*:1]CC[*:2].[*:3]CO[*:4]|0.3|0.7|<1-2:4:1<1-4:1:2<2-3:1:1~9",
]
EDITS = st.tuples(st.integers(0, 60), st.integers(0, 2), st.sampled_from(["", *TOKENS]))


@settings(max_examples=1_500)
@given(st.sampled_from(VALID), st.lists(EDITS, min_size=1, max_size=2))
def test_a_slip_of_the_keys_is_refused_or_read_consistently(model, text, edits):
    for place, length, token in edits:
        text = text[: place % len(text)] + token + text[place % len(text) + length :]
    polymer = None
    with contextlib.suppress(PolymerError):
        polymer = Polymer(text)
    if polymer is not None:
        assert Polymer(polymer.canonical) == polymer
        first, second = model.predict([text, polymer.canonical])
        assert first == pytest.approx(second, abs=1e-5 * model.targets[0].scale)

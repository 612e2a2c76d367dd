import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyloop import Polymer
from polyloop.graph.cell import build_cell
from polyloop.learners.mpnn.batch import GraphBatch
from polyloop.polymer.chain import Chain
from polyloop.polymer.copolymer.architecture import Architecture, links_of
from polyloop.polymer.copolymer.comonomer import read_comonomer

A, B, C = "*CC(*)c1ccccc1", "*OCCC(*)=O", "*c1ccc(*)s1"
UNITS = [
    A,
    B,
    C,
    "*CC*",
    "*C*",
    "*C(Cl)C*",
    "*NC(*)=O",
    "*O*",
    r"*C/C=C\C*",
    "*CC(*)C(=O)[O-].[K+]",
]
ARCHITECTURES = ["random", "block", "block 3", "random regio-random", "block regio-random"]
PAIR = "[*:1]c1cc(F)c([*:2])cc1.[*:3]c1cc(C)c([*:4])s1"
NAMED = "*c1cc(F)c(*)cc1 + {} *c1cc(C)c(*)s1"


@pytest.fixture
def gap(model):
    """How far apart predictions are, in standard deviations of the target."""
    return lambda *polymers: np.ptp(model.predict(polymers)) / model.targets[0].scale


def through_ports(model, units, fractions, architecture):
    """The network's output for a chain that has been through none of the shortcuts."""
    links = links_of(Architecture.read(architecture), fractions)
    chain = Chain(tuple(read_comonomer(unit).unit for unit in units), fractions, links)
    network = model._core.learner
    graphs = GraphBatch.of_cell(build_cell([chain]), 3, network.settings.encoding)
    return network.predict(graphs, np.empty((1, 0)))[0, 0]


@pytest.mark.parametrize("architecture", ["random", "block"])
@pytest.mark.parametrize("unit", UNITS)
def test_all_a_and_a_with_a_are_a(unit, architecture, model, gap):
    for parts in ([(unit, 100), (B, 0)], [(unit, 0.3), (unit, 0.7)]):
        assert Polymer.copolymer(parts, architecture) == Polymer(unit)
        assert gap(Polymer.copolymer(parts, architecture), unit) < 1e-5
    alone = through_ports(model, [unit], (1.0,), "random")
    assert through_ports(model, [unit, unit], (0.3, 0.7), architecture) == pytest.approx(
        alone, abs=1e-5
    )


@pytest.mark.parametrize("architecture", ["random", "block"])
@pytest.mark.parametrize("other", [B, C, "*O*"])
def test_predictions_are_continuous_at_the_ends(other, architecture, gap):
    near, half = (Polymer.copolymer({A: x, other: 1 - x}, architecture) for x in (0.999, 0.5))
    assert gap(near, A) < 0.01 < gap(half, A)


@pytest.mark.parametrize(
    ("units", "joined"),
    [
        ([A, B], "*CC(c1ccccc1)OCCC(*)=O"),
        (["*O*", "*C(*)=O"], "*OC(*)=O"),
        ([C, "*NC(*)=O", "*CC*"], "*c1ccc(s1)NC(=O)CC*"),
    ],
)
def test_alternating_is_the_homopolymer_of_the_joined_unit(units, joined, model, gap):
    text = "alternating: " + " + ".join(units)
    assert Polymer(text) == Polymer(joined)
    assert gap(text, joined) < 1e-5
    ported = through_ports(model, units, (1 / len(units),) * len(units), "alternating")
    assert ported == pytest.approx(through_ports(model, [joined], (1.0,), "random"), abs=1e-5)


def test_a_fraction_counts_units_as_written(gap):
    assert Polymer(f"50% *CC* + 50% {A}") != Polymer(f"50% *C* + 50% {A}")
    assert gap(f"50% *CC* + 50% {A}", f"50% *C* + 50% {A}") > 0.01


@given(
    st.lists(st.sampled_from(UNITS), min_size=2, max_size=4),
    st.sampled_from(ARCHITECTURES),
    st.data(),
)
def test_the_order_of_comonomers_does_not_matter(model, units, architecture, data):
    if "*O*" in units or "regio" in architecture:  # these would make peroxides
        architecture += " as-written"
    amounts = np.array([data.draw(st.integers(1, 9)) for _ in units])
    parts = list(zip(units, amounts / amounts.sum(), strict=True))
    one, other = (
        Polymer.copolymer(p, architecture) for p in (parts, data.draw(st.permutations(parts)))
    )
    assert one == other == Polymer(one.canonical)
    assert np.ptp(model.predict([one, other, one.canonical])) < 1e-5 * model.targets[0].scale


def test_architectures_differ(gap):
    kinds = [f"{kind}: 50% {A} + 50% {B}" for kind in ("random", "alternating", "block")]
    assert min(gap(kinds[n], kinds[n - 1]) for n in range(3)) > 1e-3


def test_vinyl_units_are_turned_alike_unless_told_not_to_be():
    assert Polymer("alternating: *CC(*)C + *C(Cl)C*") == Polymer("*CC(C)CC(Cl)*")
    assert Polymer("alternating as-written: *CC(*)C + *C(Cl)C*") == Polymer("*CC(C)C(Cl)C*")
    assert Polymer("40% *CC(*)C + *C(Cl)C*") == Polymer("40% PP + 60% PVC")


def test_weight_fractions_become_mole_fractions():
    by_weight = Polymer.copolymer({"PE": 50, "*CCCC(*)F": 50}, weight_fractions=True)
    assert by_weight.chain.fractions[0] == pytest.approx(74.098 / (74.098 + 28.054), abs=1e-4)


def test_a_block_has_its_mean_length():
    fractions = (0.3, 0.7)
    links = links_of(Architecture("block", 8), fractions)
    junctions = [
        fractions[k.port // 2] * k.weight
        for k in links
        if k.port % 2 and k.port // 2 != k.partner // 2
    ]
    assert sum(junctions) == pytest.approx(1 / 8)


def rules(weights):
    return "".join(f"<{pair}:{weight}:{weight}" for pair, weight in weights.items())


ACROSS, WITHIN = ["1-3", "1-4", "2-3", "2-4"], ["1-2", "3-4", "1-1", "2-2", "3-3", "4-4"]


@pytest.mark.parametrize(
    ("kind", "first", "weights"),
    [
        ("alternating", 0.5, dict.fromkeys(ACROSS, 0.5)),
        ("random", 0.25, dict.fromkeys(ACROSS + WITHIN, 0.25)),
        ("block", 0.75, dict.fromkeys(WITHIN, 0.375) | dict.fromkeys([*ACROSS, "4-4"], 0.125)),
    ],
)
def test_the_three_patterns_are_the_architectures(kind, first, weights, gap):
    weighted = f"{PAIR}|{first}|{1 - first}|{rules(weights)}"
    named = f"{kind} regio-random: {first} {NAMED.format(1 - first)}"
    assert Polymer(weighted) == Polymer(named)
    assert gap(weighted, named, f"{weighted}~100") < 1e-5


def test_other_weights_are_taken_as_written_and_normalised(gap):
    assert Polymer(f"{PAIR}|0.5|0.5|<2-3:4:4<1-4:2:2") == Polymer(
        f"alternating: {NAMED.format('')}"
    )
    odd = Polymer(f"{PAIR}|0.5|0.5|<1-2:1:3<2-3:1:1<1-4:1:1<3-4:1:1")
    assert {k.partner: k.weight for k in odd.chain.links if k.port == 0} == {1: 0.75, 3: 0.25}
    assert Polymer(odd.canonical) == odd
    assert gap(odd, odd.canonical) < 1e-5


@pytest.mark.parametrize(
    ("tight", "spaced"),
    [
        ("70%PS+30%PAN", "70% PS + 30% PAN"),
        ("70%PS+PAN", "70% PS + 30% PAN"),
        ("45wt%MMA+ 55wt%BA", "45wt% MMA + 55wt% BA"),
        ("TPA+EG", "PET"),
        ("poly(TPA+EG)", "PET"),
        ("1e+1%*CC*+9e+1%*CC(*)C[N+](C)(C)C.[Cl-]", "10% *CC* + 90% *CC(*)C[N+](C)(C)C.[Cl-]"),
        ("50%*CC(*)C(=O)[O-].[Ca+2]+*CC*", "50% *CC(*)C(=O)[O-].[Ca+2] + *CC*"),
    ],
)
def test_a_composition_needs_no_spaces(tight, spaced):
    assert Polymer(tight) == Polymer(spaced)

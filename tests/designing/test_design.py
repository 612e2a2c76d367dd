"""Recipes from monomers: what can be made, what is found, and what is said of it."""

import logging
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyloop
from polyloop import Polymer
from polyloop.designing import search
from polyloop.designing.space import RecipeSpace
from polyloop.designing.stock import Stock, Stocked, shipped_sets, stock_of
from polyloop.designing.stock_table import read_stock
from polyloop.polymer.naming.lab_names import NO_NAMES
from polyloop.tables.reading import ReadOptions

VINYLS = ["MMA", "n-butyl acrylate", "styrene", "acrylonitrile", "HEMA"]
ESTERS = ["TPA", "dimethyl terephthalate", "adipic acid", "EG", "isosorbide", "caprolactone"]


@pytest.fixture
def brief(monkeypatch):
    """A search of a fifth of the usual size, which lists nothing."""
    for name, size in {"_SEEDS": 150, "_CHILDREN": 80, "_GENERATIONS": 4, "MAX_LISTED": 0}.items():
        monkeypatch.setattr(search, name, size)


def design(monomers, model="builtin", **options):
    return polyloop.design(monomers, model, **options)


def shares_in(recipe):
    return {name: int(x) for x, name in (term.split("% ") for term in recipe.split(" + "))}


def listed(monomers, most, step, mechanism=None):
    space = RecipeSpace.of(stock_of(monomers, NO_NAMES), most, mechanism)
    return {
        space.written(each): space.polymer(each) for each in space.mixtures(space.choices(), step)
    }


def test_each_listed_recipe_reads_back_as_the_polymer_that_was_built():
    found = listed([*ESTERS, "MMA", "styrene", "propylene glycol"], 3, 25)
    assert all(Polymer(text) == polymer for text, polymer in found.items())
    assert {"50% TPA + 50% EG", "50% caprolactone + 25% TPA + 25% EG", "100% MMA"} <= set(found)
    assert not [text for text in found if "MMA" in text and "EG" in text]
    assert not [text for text in found if "TPA" in text and "dimethyl" in text]


@pytest.mark.parametrize(
    ("monomers", "most_of_first"),
    [
        (["MMA", "vinyl acetate"], 100),
        (["ethylene", "propylene"], 100),
        (["maleic anhydride", "styrene"], 50),
        (["maleic anhydride", "methyl vinyl ether"], 50),
        (["γ-butyrolactone", "caprolactone"], 50),
    ],
)
def test_a_monomer_that_does_not_follow_itself_is_at_most_half(monomers, most_of_first):
    shares = [shares_in(text) for text in listed(monomers, 2, 25)]
    assert any(len(each) == 2 for each in shares)
    assert max(each.get(monomers[0], 0) for each in shares) == most_of_first


@pytest.mark.parametrize(
    "pair", [("styrene", "vinyl acetate"), ("caprolactam", "ethylene oxide"), ("MMA", "lactide")]
)
def test_monomers_that_do_not_copolymerize_are_kept_apart(pair):
    assert all(" + " not in text for text in listed(pair, 2, 50))


def test_a_named_mechanism_is_taken_on_trust():
    assert "vinyl: 50% styrene + 50% vinyl acetate" in listed(
        ["styrene", "vinyl acetate"], 2, 50, "vinyl"
    )


def test_a_monomers_name_is_never_taken_for_a_set():
    assert len(stock_of(["acrylamide"], NO_NAMES).items) == 1
    assert len(stock_of(["Acrylamides", "NIPAM"], NO_NAMES).items) == len(
        shipped_sets()["acrylamides"]
    )
    assert len(stock_of(["bio based"], NO_NAMES).items) > 50


@settings(max_examples=60)
@given(st.lists(st.floats(0.01, 100), min_size=4, max_size=4), st.booleans())
def test_any_wish_becomes_a_balanced_recipe_within_the_limits(amounts, by_weight):
    limits = {"TPA": (10, 45), "adipic acid": (0, 100), "EG": (0, 100), "caprolactone": (5, 20)}
    items = tuple(Stocked(name, name, *each) for name, each in limits.items())
    space = RecipeSpace(Stock(items, by_weight), 4)
    if mixture := space.nearest(dict(enumerate(amounts))):
        acid, other, diol, _ = mixture.shares
        shares = space.weight_shares(mixture) if by_weight else mixture.shares
        assert (sum(mixture.shares), acid + other) == (100, diol)
        assert all(low <= x <= high for x, (low, high) in zip(shares, limits.values(), strict=True))
    assert mixture or by_weight


def test_the_best_of_a_search_is_the_best_of_the_list(brief, tmp_path):
    asked = {"where": "tg = 50 ± 10 °C", "max_monomers": 2, "in_domain": True}
    polyloop.design_library(VINYLS, tmp_path / "all.csv", "builtin", step=1, n_jobs=1, **asked)
    everything = pd.read_csv(tmp_path / "all.csv")
    assert everything.tg_pred.between(313.15, 333.15).all()
    best = design(VINYLS, minimize="density", **asked).iloc[0]
    assert best.polymer == everything.polymer[everything.density_pred.idxmin()]


def test_a_made_up_peak_of_three_monomers_is_found(brief):
    names, peak = (
        [*VINYLS, "acrylic acid", "NIPAM", "isoprene"],
        np.array([0, 22, 47, 0, 31, 0, 0, 0]),
    )
    random, shares = np.random.default_rng(0), np.zeros((160, 8))
    for number, row in enumerate(shares):
        members = random.choice(8, 3, replace=False) if number % 3 else np.flatnonzero(peak)
        row[members] = 100 * random.dirichlet(np.ones(3))
    texts = [
        " + ".join(f"{x}% {n}" for x, n in zip(row, names, strict=True) if x) for row in shares
    ]
    model = polyloop.train({"polymer": texts, "y": -((shares - peak) ** 2).sum(axis=1)}, "y", "gp")
    best = shares_in(design(names, model, maximize="y").polymer[0])
    assert [best.get(name, 0) for name in names] == pytest.approx(peak, abs=2)


def test_a_shortlist_is_varied_and_is_what_predict_says(brief):
    found = design(VINYLS, where=["tg = 40 ± 10 °C", "density < 1.25"], top=6)
    assert len(found) == 6
    assert found.p_success.is_monotonic_decreasing
    for one, other in combinations(map(shares_in, found.polymer), 2):
        assert sum(min(share, other.get(name, 0)) for name, share in one.items()) <= 70
    for column in ("polymer", "by_mole", "by_weight"):
        again = polyloop.predict(found[column], "builtin").tg_pred
        assert again.tolist() == pytest.approx(found.tg_pred.tolist(), abs=0.3)


def test_several_goals_give_their_trade_off(brief):
    found = design(VINYLS, maximize=["tg", "perm_O2"], top=5).sort_values("tg_pred")
    assert found.perm_O2_pred.iloc[0] > found.perm_O2_pred.iloc[-1] + 1
    assert np.ptp(found.tg_pred) > 100


def test_a_recipe_out_of_the_domain_counts_with_the_worse_end_of_its_interval():
    monomers = ["styrene", "sodium acrylate", "vinylphosphonic acid", "MMA"]
    found = design(monomers, maximize="tg", max_monomers=1)
    assert not found.tg_in_domain.all()
    assert found.tg_pred.where(found.tg_in_domain, found.tg_low).is_monotonic_decreasing
    assert not found.tg_pred.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (["density < 1.3", "tg > 200 °C"], r"specification. 'tg > 200 °C' stands in the way: the"),
        (
            ["density < 1.1", "refractive_index < 1.5", "tg > 80 °C"],
            "With the other rules met, 'tg",
        ),
    ],
)
def test_an_impossible_specification_names_its_obstacle(rules, words, caplog):
    found = design(VINYLS[:3], where=rules, max_monomers=2, top=2)
    assert words in caplog.text
    assert caplog.records[-1].levelno == logging.WARNING
    assert found.unmet.all()
    assert found.p_success.max() < 0.3


def test_the_chance_of_two_properties_knows_that_their_errors_go_together():
    own = polyloop.predict("PS", "builtin").iloc[0]
    rules = [f"{gas} > {own[f'{gas}_pred'] - 1e-4} log10 Barrer" for gas in ("perm_O2", "perm_N2")]
    chances = [design(["styrene"], where=each).p_success[0] for each in (rules[:1], rules)]
    assert chances == pytest.approx([0.5, 0.44], abs=0.03)
    middle, half = (own.tg_high + own.tg_low) / 2, (own.tg_high - own.tg_low) / 2
    assert design(["styrene"], where=f"tg={middle}±{half}").p_success[0] == pytest.approx(
        0.9, abs=1e-3
    )


SHELF = """Our shelf;;;;
Name;SMILES;min wt%;max wt%;Price (€/kg)
M1;C=C(C)C(=O)OC;;;2,1
BA;C=CC(=O)OCCCC;;;€ 1,80
Sty;C=Cc1ccccc1;;30%;1,3
AA;C=CC(=O)O;1,5;4;1,9
EGDMA;;;;9
odd;C=CC(;;;1
"""


def test_a_table_gives_limits_prices_and_names(brief, run, tmp_path):
    (tmp_path / "shelf.csv").write_text(SHELF, "utf-8")
    asked = "--where", "price < 1.9", "--where", "tg = 15 ± 8 °C", "--minimize", "price"
    asked += "--max-monomers", 4
    status, _, said = run("design", "shelf.csv", *asked, "-o", "a.csv", "--report", "a.html")
    assert status == 0
    assert "row 8 ('C=CC(')" in said
    assert "'EGDMA' would crosslink" in said
    prices, found = {"M1": 2.1, "BA": 1.8, "Sty": 1.3, "AA": 1.9}, pd.read_csv("a.csv")
    for recipe, price in zip(found.by_weight, found.price, strict=True):
        shares = {name: float(x) for x, name in (t.split(" wt% ") for t in recipe.split(" + "))}
        assert 1.5 <= shares["AA"] <= 4
        assert shares.get("Sty", 0) <= 30
        assert price == pytest.approx(sum(prices[n] * x / 100 for n, x in shares.items()), abs=0.01)
    assert found.price.is_monotonic_increasing
    assert found.by_mole[0] in (tmp_path / "a.html").read_text("utf-8")
    assert polyloop.predict("a.csv", "builtin").tg_pred.tolist() == pytest.approx(found.tg_pred)


def test_a_recipe_of_unknown_price_meets_no_limit_and_comes_last():
    table = {"monomer": ["MMA", "styrene", "n-butyl acrylate"], "price": [2, None, 1]}
    assert set(design(table, where="price < 5", max_monomers=1).price) == {1, 2}
    found = design(table, minimize="price", maximize="refractive_index", max_monomers=1)
    assert found.price.isna().tolist() == [False, False, True]


def test_shares_may_be_fractions_and_prices_for_a_mole():
    table = {"monomer": ["MMA", "styrene"], "max": [0.3, None], "cost ($/mol)": [1, None]}
    stock = read_stock(table, ReadOptions(monomers=True))
    assert [item.most for item in stock.items] == [30, 100]
    assert (stock.items[0].price, stock.price_unit) == (pytest.approx(9.99, abs=0.01), "$/kg")


@pytest.mark.parametrize(
    ("monomers", "options", "message"),
    [
        (["EG", "BDO"], {}, "'EG' needs a partner"),
        (["PS", "MMA"], {}, "'PS' is no monomer"),
        ("acrylic", {}, "Did you mean 'acrylics'"),
        ([], {}, "No monomer"),
        (["MMA"], {"maximize": ()}, "Say what is wanted"),
        (["MMA"], {"where": "price < 3"}, "A price needs a table"),
        (["MMA"], {"max_monomers": 9}, "from 1 to 6"),
        (["MMA"], {"mechanism": "magic"}, "no mechanism"),
        ({"monomer": ["MMA", "C=CC("], "min %": [0, 5]}, {}, "row 2"),
        ({"monomer": ["MMA", "styrene"], "min %": [60, 50]}, {}, "add up to 110"),
        ({"monomer": ["MMA", "styrene"], "max %": [30, 30]}, {}, "limits on shares"),
        ({"monomer": ["MMA", "styrene"], "max %": ["lots", 30]}, {}, "not a single number"),
        ({"monomer": ["MMA", "styrene"], "min": [1, None]}, {}, "may be 1% or all"),
        ({"monomer": ["MMA", "styrene"], "min": [9, 0], "max": [5, 50]}, {}, "over the greatest"),
        ({"monomer": ["MMA", "80-62-6"], "price": [1, 2]}, {}, "different shares or prices"),
        ({"monomer": ["MMA", "styrene"], "price": ["$1", "€2"]}, {}, "one currency"),
    ],
)
def test_bad_input_names_its_cause(monomers, options, message):
    with pytest.raises(polyloop.PolyloopError, match=message):
        design(monomers, **{"maximize": "tg", **options})


def test_a_labs_names_and_a_models_conditions_are_used():
    table = {
        "polymer": ["PS", "PMMA", "PAN"] * 2,
        "T": [20] * 3 + [80] * 3,
        "y": [1, 2, 3, 4, 5, 6],
    }
    model = polyloop.train(table, "y", "gp", feature_column="T")
    options = {"maximize": "y", "max_monomers": 1, "names": {"X7": "C=CC#N"}}
    best = design(["X7", "MMA"], model, conditions={"T": 80}, **options).iloc[0]
    assert (best.by_mole, Polymer(best.polymer)) == ("100 mol% X7", Polymer("PAN"))
    assert best.y_pred == pytest.approx(model.predict("PAN", {"T": 80})[0])
    with pytest.raises(polyloop.PolyloopError, match="needs 'T'"):
        design(["X7"], model, **options)


def test_the_command_lists_a_library_as_predict_would(run):
    status, _, said = run("design", *ESTERS, "glycerol", "--all", "-t", "tg", "-o", "all.parquet")
    assert (status, "'glycerol'" in said) == (0, True)
    found = pd.read_parquet("all.parquet")
    assert len(found) == 3 * 2 + 1
    assert polyloop.predict(found.polymer).tg_pred.tolist() == pytest.approx(
        found.tg_pred, abs=1e-3
    )
    assert "--top does not go with --all" in run("design", "MMA", "--all", "--top", 3)[2]
    assert "lower --max-monomers" in run("design", "acrylics", "--all", "--max-monomers", 6)[2]

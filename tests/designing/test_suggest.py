"""The next experiments: what is chosen, what never is, and the way back."""

import numpy as np
import pandas as pd
import pytest

import polyloop
from polyloop import Polymer
from polyloop.suggesting.acquisition import choose_batch


def suggest(data, target="y", **options):
    return polyloop.suggest(data, target, **{"from_model": "none", "n_jobs": 1, **options})


@pytest.fixture(scope="module")
def rest(family):
    return family[25:].drop(columns="y")


def test_two_rounds_find_much_of_the_best_tenth(family, rest):
    rows = list(range(20))
    for _ in range(2):
        rows += suggest(
            family.loc[rows], maximize="y", candidates=family[["smiles"]]
        ).index.tolist()
    assert len(set(rows)) == 30
    assert (family.y[rows[20:]] > family.y.quantile(0.9)).sum() >= 7


def test_a_batch_takes_one_of_some_twins_and_keeps_away_from_what_is_pending():
    correlations = np.eye(5)
    correlations[[0, 1, 2, 4], [1, 0, 4, 2]] = 0.99
    worth = np.log([[10], [9], [8], [5]])
    assert choose_batch(worth, correlations[None, :4, :4], 2) == [0, 2]
    assert choose_batch(worth, correlations[None], 2) == [0, 3]


def test_no_spelling_of_a_measured_or_pending_polymer_comes_again(caplog):
    data = {"polymer": ["PE", "PP", "PVC", "PS", "PMMA", "PC"], "y": [1, 2, 5, 6, 6, None]}
    candidates = [
        "*C(c1ccccc1)C*",
        "poly(MMA)",
        "bisphenol A polycarbonate",
        "PAN",
        "*C(C#N)C*",
        "PEO",
    ]
    batch = suggest(data, maximize="y", candidates=candidates)
    assert sorted(Polymer(text).canonical for text in batch.polymer) == ["*C(C#N)C*", "*CCO*"]
    assert "too few new candidates" in caplog.text
    with pytest.raises(polyloop.PolyloopError, match="No candidate is left"):
        suggest(data, maximize="y", candidates=candidates[:3])


def test_one_sheet_may_hold_both_the_measurements_and_the_candidates(family):
    sheet = family.assign(y=family.y.where(family.index < 20))
    assert suggest(sheet, minimize="y", candidates=sheet, n=3).index.min() >= 20


def test_the_candidates_own_values_are_not_looked_at(family, rest):
    blind, seeing = (suggest(family[:25], minimize="y", candidates=x) for x in (rest, family[25:]))
    assert blind.index.tolist() == seeing.index.tolist()
    assert blind.y.isna().all()


def test_a_target_value_is_aimed_at_and_its_chances_hold(family, rest):
    batch = suggest(family[:25], where="y = 80 ± 15", candidates=rest, n=len(rest))
    met = family.y[batch.index].between(65, 95)
    assert met[:8].mean() > 2 * met.mean()
    assert batch.p_success.mean() == pytest.approx(met.mean(), abs=0.07)
    assert met[batch.p_success < 0.1].mean() < 0.1
    assert batch.why.str.contains("chance to meet the rules").all()


def test_several_goals_spread_a_batch_along_their_trade_off(family, rest):
    data = family[:40].assign(z=lambda x: 200 - x.y + x.smiles.str.count("F") * 9)
    batch = suggest(data, ["y", "z"], maximize=["y", "z"], candidates=rest, n=3)
    assert np.ptp(family.y[batch.index]) > 100
    assert {why.split("; ")[2].rstrip(".") for why in batch.why} == {
        *("it balances the goals", "it leans to y", "it leans to z")
    }


@pytest.mark.parametrize("asked", [{"where": "kind = hard"}, {"maximize": "kind_p_hard"}])
def test_a_class_can_be_asked_for(family, rest, asked):
    data = family[:40].assign(kind=np.where(family.y[:40] > 90, "hard", "soft")).drop(columns="y")
    batch = suggest(data, "kind", candidates=rest, **asked)
    assert (family.y[batch.index] > 90).sum() >= 4
    assert batch.p_success.tolist() == pytest.approx(batch.kind_p_hard.tolist(), abs=1e-4)


def test_with_no_goal_the_least_known_is_chosen(family):
    batch = suggest(family[:40], candidates=[*family.smiles[40:50], "PDMS"], n=1)
    assert (batch.polymer.item(), batch.why.item()) == (
        "PDMS",
        "To learn: it goes beyond what was measured.",
    )


def test_rules_may_be_on_the_candidates_columns_and_on_other_models(family, rest):
    rules, priced = ["cost < 30", "density < 1.05"], rest.assign(cost=rest.index % 90)
    batch = suggest(family[:25], maximize="y", where=rules, candidates=priced, model="builtin")
    assert batch.cost.max() < 30
    assert batch.density_low.max() < 1.05


def test_a_rule_on_a_column_of_the_measurements_alone_chooses_among_them(family, rest):
    wrong = family[:25].assign(lab=["ours"] * 20 + ["theirs"] * 5, cost=99)
    wrong.loc[20:, "y"] += 500
    options = {"maximize": "y", "candidates": rest.assign(cost=1)}
    batch = suggest(wrong, where=["lab = ours", "cost < 5"], **options)
    assert batch.y_pred.tolist() == suggest(family[:20], **options).y_pred.tolist()


def test_a_polymer_may_come_again_under_other_conditions():
    data = {"polymer": ["PS", "PE", "PVC"] * 2, "T": [20] * 3 + [50] * 3, "y": [3, 1, 2, 5, 3, 4]}
    options = {"maximize": "y", "feature_column": "T"}
    batch = suggest(data, candidates={"polymer": ["PS"] * 3, "T": ["20.0", 50, 80]}, **options)
    assert batch["T"].tolist() == [80]
    batch = suggest(data, candidates=["PS"], conditions={"T": 35}, **options)
    assert batch["T"].tolist() == [35]
    with pytest.raises(polyloop.PolyloopError, match="No candidate is left"):
        suggest([data, batch], candidates=["PS"], conditions={"T": 35}, **options)


SHEET = """MMA (mol%);BA (mol%);styrene (mol%);Tg (°C)
100;0;0;105
0;100;0;-54
0;0;100;100,5
70;30;0;41,5
0;40;60;22
30;60;10;-12
50;0;50;>95
"""


def test_a_batch_of_recipes_is_filled_in_and_given_back(run, tmp_path, caplog):
    (tmp_path / "ours.csv").write_text(SHEET, "utf-8")
    (tmp_path / "shelf.csv").write_text("monomer,price\nMMA,2\nBA,2\nstyrene,1\nHEMA,9\n")
    asked = "-t", "Tg (°C)", "--where", "Tg = 333 ± 5 K", "--where", "price < 3", "-n", 3
    asked += "--monomer-table", "shelf.csv", "--max-monomers", 2
    assert run("suggest", "ours.csv", *asked, "-o", "first.xlsx", "--report", "r.html")[0] == 0
    first = pd.read_excel("first.xlsx", engine="openpyxl")
    assert first["Tg (°C)"].isna().all()
    assert first.price.max() < 3
    assert first["Tg (°C)_pred"][:2].between(54, 66).all()
    assert first.why[0] in (tmp_path / "r.html").read_text("utf-8")
    first.assign(**{"Tg (°C)": [58.5, 71, None]}).to_csv("first.csv", index=False)
    status, _, said = run("suggest", "ours.csv", "first.csv", *asked, "-o", "second.csv")
    assert (status, "Measured rows: 9. Pending: 1." in said) == (0, True)
    assert {*map(Polymer, first.polymer)}.isdisjoint(
        map(Polymer, pd.read_csv("second.csv").polymer)
    )
    assert "would overwrite" in run("suggest", "ours.csv", *asked, "-o", "shelf.csv")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"candidates": None}, "either `candidates` or `monomer_table`"),
        ({"n": 0}, "from 1 to 1,000"),
        ({"method": "forest"}, "gp or auto"),
        ({"where": "z > 1"}, "Nor is it a column"),
        ({"maximize": "tg"}, "No model here predicts"),
    ],
)
def test_a_bad_option_names_its_remedy(family, options, message):
    with pytest.raises(polyloop.PolyloopError, match=message):
        suggest(family[:6], **{"candidates": ["PEO"], **options})


def test_tables_in_different_units_are_not_mixed():
    one = {"polymer": ["PE", "PS"], "y": ["195 °C", "373 °C"]}
    with pytest.raises(polyloop.TableError, match="in °F, unlike the first"):
        suggest([one, {"polymer": ["PP"], "y": ["5 °F"]}], candidates=["PEO"])

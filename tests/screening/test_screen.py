import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import polyloop
from polyloop.screening.shortlist import shortlist
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.table import Table


@pytest.fixture(scope="module")
def two(made_up):
    return polyloop.train(made_up[::2], ["Tg (K)", "oxygen"], "gp")


@pytest.fixture(scope="module")
def library(family):
    return pd.DataFrame({"smiles": [*family.smiles, "CCO"], "price": range(len(family) + 1)})


@pytest.fixture(scope="module")
def everything(library, two):
    return polyloop.predict(library, two)[:-1].rename(columns=lambda x: x.replace("Tg (K)", "tg"))


def test_rules_are_on_predictions_and_on_columns(library, two, everything):
    def chosen(**options):
        return polyloop.screen(
            library, two, where=["tg > 250", "price<150"], **options
        ).price.tolist()

    cheap = everything[everything.price < 150]
    assert chosen() == cheap.query("tg_pred > 250").price.tolist()
    assert chosen(safe=True) == cheap.query("tg_low > 250").price.tolist()
    edge = f"tg > {everything.tg_pred[0] - 0.001}"
    assert [
        0 in polyloop.screen(library, two, where=edge, safe=s).price.tolist() for s in (0, 1)
    ] == [True, False]
    inside = polyloop.screen(library, two, where="tg > 0", in_domain=True).price.tolist()
    assert inside == everything.query("tg_in_domain").price.tolist() != everything.price.tolist()
    assert polyloop.screen(library, two, where="tg > 9000", top=3).empty


def test_the_top_follows_the_goal_or_else_the_first_rule(library, two, everything):
    found = polyloop.screen(library, two, where=["oxygen < 0.2", "tg > 0"], top=7)
    assert found.price.tolist() == everything.nsmallest(7, "oxygen_pred").price.tolist()
    found = polyloop.screen(library, two, maximize="TG", top=7, safe=True)
    assert found.price.tolist() == everything.nlargest(7, "tg_low").price.tolist()


def test_several_goals_give_the_pareto_front(library, two, everything):
    front = polyloop.screen(library, two, maximize=["tg", "oxygen"])
    ranked = everything.sort_values("tg_pred", ascending=False)
    assert (
        front.price.tolist()
        == ranked[ranked.oxygen_pred == ranked.oxygen_pred.cummax()].price.tolist()
    )
    assert set(front.beaten_by) == {0}


@settings(max_examples=60)
@given(
    arrays(int, st.tuples(st.integers(1, 60), st.integers(1, 3)), elements=st.integers(0, 9)),
    st.sampled_from([None, 1, 4, 25]),
    st.integers(1, 20),
)
def test_a_stream_gives_the_shortlist_of_the_whole(values, top, size):
    whole = Annotated(
        Table.of({"n": np.arange(len(values))}), {"error": np.full(len(values), "", object)}
    )
    pages = (whole.take(range(n, min(n + size, len(values)))) for n in range(0, len(values), size))
    found = shortlist(pages, lambda page: values[page.source["n"]], top)
    beaten = [sum((o >= v).all() and (o > v).any() for o in values) for v in values]
    order = sorted(range(len(values)), key=lambda n: (beaten[n], *-values[n]))
    assert found.source["n"].tolist() == order[: top or beaten.count(0)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "oxigen > 1"}, "Did you mean 'oxygen'"),
        ({"where": "tg = 300"}, "use <, <="),
        ({"where": "tg > hot"}, "needs a number"),
        ({"top": 5}, "`maximize`"),
        ({"maximize": "tg", "top": 0}, "from 1 to"),
        ({"maximize": "tg", "minimize": "tg"}, "both"),
        ({"maximise": "tg"}, "Did you mean 'maximize'"),
    ],
)
def test_a_bad_option_names_its_remedy(options, message, two):
    with pytest.raises(polyloop.PolyloopError, match=message):
        polyloop.screen(["PE"], two, **options)


def test_the_command_writes_or_draws_the_shortlist(run, library, two, monkeypatch):
    library.to_csv("library.csv", index=False)
    two.save("m")
    command = "screen", "library.csv", "-m", "m", "--where", "tg>250", "--top", 3
    status, _, messages = run(*command, "-o", "best.parquet")
    assert (status, len(pd.read_parquet("best.parquet"))) == (0, 3)
    assert f"Of {len(library)} rows, {len(library) - 1} got a prediction" in messages
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "200")
    assert run(*command)[1].count(" to ") == 3
    assert run("screen", "CCO", "-m", "m")[0] == 1


def test_a_name_that_two_targets_could_mean_is_refused(model):
    with pytest.raises(polyloop.PolyloopError, match=r"'Tg' may mean tg or Tg \(K\)"):
        polyloop.screen(["PS"], ["builtin", model], where="Tg > 100")
    assert len(polyloop.screen(["PS"], ["builtin", model], where=["tg > 100", "tg (k) > 100"])) == 1

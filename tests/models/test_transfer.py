import numpy as np
import pytest

import polyloop


@pytest.fixture(scope="module")
def source(family):
    return polyloop.train(family[::2], "y", "gp")


@pytest.fixture(scope="module")
def related(family):
    return family.assign(z=3 - 0.1 * family.y).drop(columns="y")


@pytest.mark.parametrize("method", ["auto", "boosting", "mpnn"])
def test_a_source_helps_a_small_table_and_is_saved_with_it(method, source, related, tmp_path):
    few, test = related[1::20], related[3::4]
    options = {} if method == "boosting" else {"epochs": 10, "width": 32}
    alone, helped = (
        polyloop.train(few, "z", method, from_model=start, **options) for start in (None, source)
    )
    errors = [np.mean((each.predict(test.smiles) - test.z) ** 2) for each in (alone, helped)]
    assert errors[1] < 0.5 * errors[0]
    helped.save(tmp_path / "model")
    opened = polyloop.load(tmp_path / "model")
    assert polyloop.predict(test, opened).equals(polyloop.predict(test, helped))
    assert opened.holds_structures


def test_polymers_that_the_source_has_seen_are_never_scored(source, related, caplog):
    respelled = related.assign(smiles=polyloop.canonicalize(related.smiles).canonical)
    result = polyloop.evaluate(respelled, "z", "gp", from_model=source, folds=2, n_jobs=1)
    assert result.summary()["seen_by_source"] == len(related[::2])
    assert result.predictions.row.tolist() == (related.index[1::2] + 1).tolist()
    assert "The source model has seen the polymers of" in caplog.text
    with pytest.raises(polyloop.PolyloopError, match="none can be scored"):
        polyloop.evaluate(related[::2], "z", "gp", from_model=source)


def test_a_source_without_structures_is_judged_by_its_environments(family, related, run):
    polyloop.train(family[:40], "y", "boosting").save("source")
    related[20:80].to_csv("data.csv", index=False)
    options = "--method", "gp", "--from", "source", "--folds", 2, "-j", 1, "-o", "out.csv"
    assert "may have seen" in run("evaluate", "data.csv", "-t", "z", *options)[2]
    scored = polyloop.canonicalize("out.csv").smiles
    assert len(scored) > 10
    assert not scored.isin(family.smiles[:40]).any()


def test_polymers_that_the_source_has_seen_do_not_flatter_the_stated_error(source, related):
    helped, alone = (
        polyloop.train(related[::10], "z", "gp", from_model=start) for start in (source, "none")
    )
    assert helped.scores == alone.scores

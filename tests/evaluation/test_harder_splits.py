import json

import numpy as np
import pytest
from rdkit.ML.Cluster import Butina

import polyloop
from polyloop import Polymer
from polyloop.data.scales import Scale
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.clusters import cluster
from polyloop.models.scores import interval_scores


def evaluate(table, **options):
    return polyloop.evaluate(table, "y", "gp", n_jobs=1, **options)


def test_clusters_are_butinas(made_up):
    polymers = PolymerBatch(map(Polymer, made_up.smiles))
    sets = polymers.environments.present(2).amounts.toarray()
    sets, examples = np.unique(sets, axis=0, return_index=True)
    shared = sets.astype(float) @ sets.T
    distances = 1 - shared / (sets.sum(1)[:, None] + sets.sum(1) - shared)
    theirs = Butina.ClusterData(distances, len(sets), 0.6, isDistData=True)
    ours = cluster(polymers)[examples]
    assert np.bincount(ours).max() == len(theirs[0])
    assert len(set(ours)) == pytest.approx(len(theirs), rel=0.1)  # they break ties differently
    for label in set(ours):
        assert distances[np.ix_(ours == label, ours == label)].max(axis=1).min() <= 0.6 + 1e-9


def test_a_cluster_is_held_out_whole_and_is_harder(family):
    result = evaluate(family, split="cluster")
    labels = cluster(PolymerBatch(map(Polymer, family.smiles)))
    assert (result.predictions.groupby(labels).split.nunique() == 1).all()
    hard, easy = (each.summary()["targets"]["y"] for each in (result, evaluate(family)))
    assert hard["rmse"] > easy["rmse"]
    assert hard["interval_width"] > easy["interval_width"]
    assert hard["in_domain"] < easy["in_domain"]


def test_a_group_is_held_out_whole_and_a_row_without_one_is_trained_on(family):
    labs = np.array(["", "a", "B", "b ", "c", "d"])[family.index % 6]
    found = evaluate(family.assign(lab=labs), group_column="lab").predictions
    assert len(found) == (labs != "").sum()
    assert found.groupby(found.lab.str.strip().str.lower()).split.nunique().tolist() == [1] * 4
    assert found.split.nunique() == 4


def test_extrapolation_holds_out_each_end(family, run):
    family.to_csv("data.csv", index=False)
    command = "evaluate", "data.csv", "-t", "y", "--method", "gp", "--split", "extrapolation"
    summary = json.loads(run(*command, "--json", "-j", 1, "--confidence", 80)[1])
    assert (summary["splits"], summary["confidence"]) == (2, 0.8)
    scores = summary["targets"]["y"]
    assert scores["interval_score"] >= scores["interval_width"] > 0
    ends = evaluate(family, split="extrapolation").predictions.groupby("split").y
    assert ends.min()["high"] > family.y.quantile(0.79)
    assert ends.max()["low"] < family.y.quantile(0.21)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"split": "scaffold"}, "one of random, cluster"),
        ({"split": "cluster", "repeats": 2}, "Choose one of"),
        ({"split": "extrapolation", "folds": 2}, "Choose one of"),
        ({"split": "cluster", "folds": 900}, "Cannot make 900 folds of"),
    ],
)
def test_an_impossible_split_is_refused(options, cause, family):
    with pytest.raises(polyloop.PolyloopError, match=cause):
        evaluate(family, **options)


def test_the_interval_score_fines_a_miss():
    found = interval_scores(Scale(), np.array([0.5, -3, np.nan]), -np.ones(3), np.ones(3), 0.9)
    assert found == pytest.approx({"coverage": 0.5, "interval_width": 2, "interval_score": 22})

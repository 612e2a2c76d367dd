"""Permeabilities in Barrer, solvents and classes. These run when POLYLOOP_DATA is set."""

import lab_tables
import numpy as np
import pandas as pd
import small_tables

from polyloop.models.scores import class_scores


def fold(name, held, method):
    return pd.DataFrame(lab_tables.lab_fold(name, held, method, 0))


def test_permeabilities_in_barrer_are_learned_as_well_as_their_logarithms(data):
    barrer, logs = (fold(name, "polymers", "gp") for name in ("gas", "log_gas"))
    assert barrer.min(axis=None) > 0
    assert np.abs(np.log10(barrer) - logs).max(axis=None) < 1e-3


def test_chi_is_predicted_for_unseen_solvents(data):
    ours, forest = (fold("chi", "molecules", method) for method in ("gp", "forest"))
    assert np.abs(ours.pred - ours.y).mean() < 0.85 * np.abs(forest.pred - forest.y).mean()
    assert ours.y.between(ours.low, ours.high).mean() > 0.85


def test_solubility_has_calibrated_probabilities(data):
    found = fold("polysol", "polymers", "boosting")
    scores = class_scores(found.y.to_numpy(), np.c_[1 - found.pred, found.pred], (0.3, 0.7))
    assert scores["auc"] > 0.8
    assert scores["calibration_error"] < 0.08


def test_small_samples_cover_held_out_clusters(data):
    found = [small_tables.small_sample("density", "gp", "narrowly", seed) for seed in range(8)]
    random, clusters = np.mean(found, axis=0)[:2]
    assert 0.83 < clusters <= random < 0.97

"""Figure 4 of Antoniuk et al.: a forest on learned descriptors of Tg, and what they mean."""

from dataclasses import replace

import numpy as np
import store
from antoniuk import FOLDS, Property, arguments, cross_validate, folds, measurements

import polyloop
from polyloop.learners.learner import TrainingData, TrainOptions
from polyloop.learners.mpnn.learner import Network
from polyloop.learners.mpnn.settings import NetworkSettings
from polyloop.learners.trees.random_forest import RandomForest


def forest_trial(table: Property, fold: int) -> dict[str, float]:
    """The paper takes its descriptors from the epoch that does best on the test fold."""
    data, split, settings, run = (
        measurements(table),
        folds(table)[fold],
        NetworkSettings(),
        TrainOptions(n_jobs=1),
    )
    inputs, none = settings.inputs(data.polymers), np.empty((len(data), 0))
    scale = data.values[split.train].std()
    values = (data.values - data.values[split.train].mean()) / scale

    def error(predicted: np.ndarray) -> float:
        return float(scale * np.sqrt(np.mean((predicted - values)[split.test] ** 2)))

    def forest_error(network: Network) -> float:
        learned = network.learned_descriptors(inputs, none)
        forest = RandomForest.fit(replace(given, inputs=learned)[split.train], run)
        return error(forest.predict(learned))

    given = TrainingData(inputs, none, values)
    networks = list(Network.epochs(given[split.train], settings, run))
    best = min(networks, key=lambda network: error(network.predict(inputs, none)))
    return {"paper": forest_error(best), "clean": forest_error(networks[-1])}


def ranking(table: Property) -> list[list]:
    data = measurements(table)
    rows = {"polymer": [polymer.written for polymer in data.polymers], "Tg": data.values[:, 0]}
    model = polyloop.train(rows, "Tg", "mpnn", n_jobs=1)
    ranked = polyloop.rank_descriptors(rows, model, representation="as-written", n_jobs=1)
    ranked["text"] = ranked.descriptor + ranked.correlation.map(" {:+.2f}".format)
    features = ranked.groupby(["feature", "weight"], sort=False).text.agg(", ".join)
    return [[*key, text] for key, text in features.items()]


def main() -> None:
    folder, tg, _ = arguments(__doc__)
    others = cross_validate(folder, [(tg, "forest", "as-written"), (tg, "mpnn", "periodic")])
    learned = store.run_all(folder, forest_trial, [(tg, fold) for fold in range(FOLDS)])
    rows = [
        [protocol, forest, np.mean([fold[protocol] for fold in learned]), network]
        for protocol, (forest, network) in others.items()
    ]
    header = ["protocol", "forest, RDKit descriptors", "forest, learned descriptors", "network"]
    store.print_table(f"Figure 4a: RMSE of {tg.title}", header, rows)
    (rows,) = store.run_all(folder, ranking, [(tg,)])
    store.print_table("Figure 4b", ["feature", "weight", "closest descriptors (r)"], rows)


if __name__ == "__main__":
    main()

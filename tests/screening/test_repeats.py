"""A row that a table repeats is computed once."""

import pandas as pd
import pytest

import polyloop
from polyloop.models.model_set import ModelSet
from polyloop.tables.files import layout
from polyloop.tables.results import repeats

ROWS = [("PS", None), ("PS", 10), ("PVC", None), ("?", None), ("PS", 20), ("PET", 10)]


@pytest.mark.parametrize(("kept", "computed"), [(100, 5), (1, 18)])
def test_repeats_get_their_own_results_across_pages(kept, computed, tmp_path, monkeypatch):
    table = pd.DataFrame(ROWS, columns=["polymer", "Xn"])
    alone = [polyloop.predict(table[n : n + 1], "builtin").iloc[0] for n in range(len(ROWS))]
    order = [0, 0, 0, 0, *range(6), *range(5, -1, -1)] * 2
    table.iloc[order].to_csv(tmp_path / "t.csv", index=False)
    sizes, predict = [], ModelSet.predict
    monkeypatch.setattr(
        ModelSet, "predict", lambda *given: sizes.append(len(given[1])) or predict(*given)
    )
    monkeypatch.setattr(layout, "PAGE_ROWS", 4)
    monkeypatch.setattr(repeats, "_MOST_KEPT", kept)
    found = polyloop.predict(tmp_path / "t.csv", "builtin", n_jobs=1)
    assert found.error.tolist() == [alone[n].error for n in order]
    assert found.tg_pred.tolist() == pytest.approx(
        [alone[n].tg_pred for n in order], abs=1e-3, nan_ok=True
    )
    assert sum(sizes) == computed

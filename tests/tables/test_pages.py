"""A table that comes in pages gives what it would give whole."""

import gzip
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import polyloop
from polyloop import TableError
from polyloop.tables.files import formats, layout, text
from polyloop.tables.files.read import read_pages
from polyloop.tables.numbers import numbers_in

ROWS = 130
FRAME = pd.DataFrame(
    {
        "n": range(ROWS),
        "smiles": ["CCO" if n < 60 else f"*{'C' * (n % 7 + 1)}O*" for n in range(ROWS)],
        "late": [None] * 100 + ["é"] * 30,
    }
)


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(layout, "PAGE_ROWS", 50)


@pytest.mark.parametrize("source", ["in.csv", "in.csv.gz", "in.csv.zip", "in.parquet"])
@pytest.mark.parametrize("output", ["out.csv", "out.parquet", "out.xlsx"])
def test_pages_join_up(source, output, run, model, model_path):
    (FRAME.to_parquet if "parquet" in source else FRAME.to_csv)(source, index=False)
    assert len(list(read_pages(source))) == 3
    assert run("predict", source, "-m", model_path, "-o", output)[0] == 0
    read = {
        ".csv": pd.read_csv,
        ".parquet": pd.read_parquet,
        ".xlsx": partial(pd.read_excel, engine="openpyxl"),
    }
    found, expected = read[Path(output).suffix](output), polyloop.predict(FRAME, model)
    assert list(found) == list(expected)
    assert found.late.tolist()[100:] == FRAME.late.tolist()[100:]
    for title in ("n", "Tg (K)_low", "Tg (K)_in_domain"):
        ours, theirs = (each[title].astype("Float64").fillna(-1) for each in (found, expected))
        assert ours.tolist() == pytest.approx(theirs.tolist(), abs=1e-3)


def test_a_late_row_is_numbered_and_judged_as_an_early_one(run):
    Path("in.csv").write_text("id,smiles,\n" + "1,*CC*,\n" * 120 + "2,*CC*,kept\n3,*CC*,a,b\n")
    assert "row 123 ('*CC*'): the row has more cells" in run("canonicalize", "in.csv")[2]
    assert polyloop.canonicalize("in.csv").iloc[120, 2] == "kept"


def test_the_parts_of_a_table_are_read_in_order_with_their_keys(run, model_path):
    for n in range(12):
        Path(f"parts/batch={n // 6}").mkdir(parents=True, exist_ok=True)
        FRAME[60 + n : 61 + n].to_parquet(f"parts/batch={n // 6}/part.{n}.parquet")
    Path("parts/_SUCCESS").touch()
    Path("parts/README.txt").write_text("Made in March.")
    found = polyloop.predict("parts", model_path)
    assert found.n.tolist() == list(range(60, 72))
    assert found.batch.tolist() == ["0"] * 6 + ["1"] * 6
    first = "parts/batch=0/part.0.parquet"
    assert "overwrite an input" in run("predict", "parts", "-m", model_path, "-o", first)[2]
    assert run("predict", first, first.replace("t.0", "t.1"), "-m", model_path)[1].count("\n") == 3
    Path("other.csv").write_text("smiles\n*CC*\n")
    assert "other columns" in run("predict", first, "other.csv", "-m", model_path)[2]


@pytest.mark.parametrize("writer", ["to_parquet", "to_csv"])
def test_a_folder_that_dask_wrote(writer, tmp_path):
    dask = pytest.importorskip("dask.dataframe")
    frame = FRAME[90:].assign(lab=["our lab", "café", None, "our lab"] * 10)
    parts = dask.from_pandas(frame, npartitions=4)
    parts = parts[(parts.n < 100) | (parts.n >= 110)]  # the first lacks `late`; the second is empty
    keys = {"partition_on": ["lab"]} if writer == "to_parquet" else {}
    getattr(parts, writer)(tmp_path / "parts", compute_kwargs={"scheduler": "sync"}, **keys)
    found = polyloop.canonicalize(tmp_path / "parts").fillna("").astype({"n": int}).sort_values("n")
    assert list(found) == ["n", "smiles", "late", "lab", "canonical", "error"]
    expected = frame[(frame.n < 100) | (frame.n >= 110)].fillna("")
    assert found.iloc[:, :4].to_numpy().tolist() == expected.to_numpy().tolist()


def test_parts_whose_types_differ_only_by_gaps_make_one_parquet_file(run, model_path):
    Path("parts").mkdir()
    for n, late in enumerate([[None], [float("nan")], [], ["é"]]):
        part = pd.DataFrame({"smiles": ["*CC*"] * len(late), "late": late}, index=[7][: len(late)])
        part.to_parquet(f"parts/part-{n}.snappy.parquet")
    assert run("predict", "parts", "-m", model_path, "-o", "out.parquet")[0] == 0
    found = pd.read_parquet("out.parquet")
    assert (list(found)[:3], found.late.fillna("").tolist()) == (
        ["smiles", "late", "Tg (K)_pred"],
        ["", "", "é"],
    )


def test_the_first_page_decides_percent_for_all(model, tmp_path):
    def predicted(first, last, **options):
        rows = ["unit 1,fraction 1,unit 2", *[f"PS,{first},PEO"] * 120, f"PS,{last},PEO"]
        (tmp_path / "t.csv").write_text("\n".join(rows))
        return polyloop.predict(tmp_path / "t.csv", model, **options)["Tg (K)_pred"].tolist()

    little = pytest.approx(model.predict("1% PS + PEO")[0], abs=1e-3)
    assert predicted(30, 1)[-1] == little
    with pytest.raises(TableError, match=r"row 122 has 30\); say `shares"):
        predicted(1, 30)
    assert predicted(1, 30, shares="percent")[0] == little


def test_the_first_page_that_shows_a_decimal_sign_decides_for_all(tmp_path):
    rows = ["smiles,Mn", *["PS,900"] * 60, *["PS,0.5"] * 60, *['PS,"1,200"'] * 60]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    assert [numbers_in(page, 1).values[-1] for page in read_pages(tmp_path / "t.csv")][-1] == 1200


def test_a_bad_row_of_one_part_spoils_no_row_of_another(tmp_path):
    (tmp_path / "1.csv").write_text("smiles,y\n*CC*,1\n*CCO*,2\n")
    (tmp_path / "2.csv").write_text("smiles,y\n*CC*,1,5\n*CCO*,2\n")
    assert polyloop.canonicalize(tmp_path).error.astype(bool).tolist() == [
        False,
        False,
        True,
        False,
    ]


def test_an_encoding_that_changes_late_and_an_endless_line_are_refused(tmp_path, monkeypatch):
    for module in (formats, text):
        monkeypatch.setattr(module, "HEAD", 1_000)
    (tmp_path / "late").write_bytes(b"*CC*\n" * 5_000 + b"caf\xe9\n")
    with pytest.raises(TableError, match="`encoding"):
        list(read_pages(tmp_path / "late"))
    (tmp_path / "long").write_bytes(gzip.compress(b"C" * 5_000))
    with pytest.raises(TableError, match="line past the limit"):
        list(read_pages(tmp_path / "long"))


def test_utf_8_full_of_symbols_is_utf_8(tmp_path):
    (tmp_path / "t").write_text("smiles,y\n" + "*CC*,−1±2°→3\n" * 3, "utf-8")
    assert next(read_pages(tmp_path / "t"))["y"][0] == "−1±2°→3"

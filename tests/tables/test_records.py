"""JSON in any usual layout is the same table."""

import gzip
import json

import pandas as pd
import pytest

import polyloop
from polyloop import Polymer, TableError
from polyloop.tables.files import layout, text
from polyloop.tables.files.read import read_pages, read_table
from polyloop.tables.files.write import write_pages

COLUMNS = {"polymer": ["*CC*", "{[][$]CC(C)[$][]}"], "Tg (°C)": [-78.5, None], "id": ["007", "8"]}
FRAME = pd.DataFrame(COLUMNS)
RECORDS = json.loads(FRAME.to_json(orient="records"))
LAYOUTS = {
    **{way: FRAME.to_json(orient=way) for way in ("columns", "records", "index", "split")},
    "table": FRAME.to_json(orient="table", index=False),
    "lines": FRAME.to_json(orient="records", lines=True),
    "indented": json.dumps(RECORDS, indent=2),
    "not indented": json.dumps(RECORDS, indent=0),
    "wrapped": json.dumps({"count": 2, "tags": ["new"], "polymers": RECORDS}, indent=1),
    "arrays": json.dumps(COLUMNS),
    "NaN": json.dumps(FRAME.to_dict("records")),
}


@pytest.fixture
def save(tmp_path):
    def write(content):
        (path := tmp_path / "upload").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return path

    return write


def cells(path):
    table = read_table(path)
    return dict(zip(table.header, table.columns, strict=True))


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_is_the_same_table(save, name):
    content = LAYOUTS[name]
    for saved in (content, content.encode("utf-8-sig"), gzip.compress(content.encode())):
        assert cells(save(saved)) == COLUMNS


def test_nested_values_stay_json(save):
    one = {"polymer": "PS", "runs": [{"Tg": 373}], "dry": True}
    assert cells(save(json.dumps(one))) == {
        "polymer": ["PS"],
        "runs": ['[{"Tg": 373}]'],
        "dry": [True],
    }


def test_a_list_of_texts_and_an_index_of_names_are_kept(save):
    assert cells(save('["PS", "*CC*"]')) == {"polymer": ["PS", "*CC*"]}
    assert cells(save('{"Tg": {"PS": 373, "PE": 195}}')) == {
        "index": ["PS", "PE"],
        "Tg": [373, 195],
    }


@pytest.mark.parametrize("first", ["{[][$]CC[$][]}", "[*]CC[*]", "{$CC$}", "{CC}"])
def test_a_list_of_polymers_is_no_json(save, first):
    found = polyloop.canonicalize(save(f"{first}\n{first}\n"))
    assert found.canonical.tolist() == [Polymer("PE").canonical] * 2


def test_a_bad_line_spoils_only_its_row(save):
    deep = '{"polymer": "PS", "x": ' + "[" * 60 + "]" * 60 + "}"
    lines = ['{"polymer": "P', '{"polymer": "PS"}', "3", '{"a": 1, "a": 2}', deep, "[" * 10**5]
    errors = polyloop.canonicalize(save("\n".join(lines))).error.tolist()
    causes = ["damaged JSON", "", "not a JSON object", "'a' twice", "limit of 50", "limit of 50"]
    assert [cause for cause, error in zip(causes, errors, strict=True) if cause not in error] == []
    assert not errors[1]


def test_late_fields_and_types_reach_every_page(save, monkeypatch, tmp_path):
    monkeypatch.setattr(layout, "PAGE_ROWS", 1)
    rows = [{"polymer": "PS", "n": 1}, {"polymer": "PE", "n": 1.5, "Tg": 195, "lot": 10**30}]
    write_pages(read_pages(save("\n".join(map(json.dumps, rows)))), tmp_path / "out.parquet")
    found = cells(tmp_path / "out.parquet")
    assert (found["n"], found["Tg"], found["lot"][1]) == ([1, 1.5], [None, 195], str(10**30))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"polymer": "PS"},\n {"polymer": }]', "damaged JSON at line 2"),
        ('{"train": [{"smiles": "*CC*"}], "test": [{"smiles": "*CO*"}]}', "'train', 'test'"),
        ('{"polymer": ["PS", "PE"], "Tg": [373]}', "one length"),
        ('[["PS", 373]]', "no titles"),
        ("[]", "no records"),
        ("[" * 10**5 + '"PS"' + "]" * 10**5, "limit of 50"),
        (json.dumps([dict.fromkeys(map(str, range(20_001)))]), "limit is 20,000"),
        (json.dumps({f"c{n}": {n: 1} for n in range(3_000)}), "too few keys"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_names_the_cause(save, content, cause):
    with pytest.raises(TableError, match=cause):
        read_table(save(content))


def test_a_document_has_a_limit_that_json_lines_has_not(save, monkeypatch):
    monkeypatch.setattr(text, "MAX_DOCUMENT", 20)
    assert len(read_table(save(LAYOUTS["lines"]))) == 2
    with pytest.raises(TableError, match="JSON Lines"):
        read_table(save(LAYOUTS["records"]))

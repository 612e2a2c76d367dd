"""Tables in many layouts. Each is read exactly or refused with its cause, and loses no row."""

import csv
from dataclasses import dataclass

import openpyxl
import pytest
from hypothesis import assume, event, given, note, settings
from hypothesis import strategies as st

from polyloop import TableError
from polyloop.tables.files.read import read_table
from polyloop.tables.numbers import numbers_in
from polyloop.tables.reading import ReadOptions
from polyloop.tables.table import as_text

KNOWN = {
    "polystyrene": "*CC(*)c1ccccc1",
    "PVC": "*CC(*)Cl",
    "nylon 6,6": "*NCCCCCCNC(=O)CCCCC(*)=O",
    "PEO": "*CCO*",
    "poly(methyl methacrylate)": "*CC(*)(C)C(=O)OC",
    "PP": "*CC(*)C",
}
UNKNOWN = ["lignin", "Kevlar 49", "resin 117", "polystyrine", "*CC(*", "C=CC#N", "Polymer 1"]
POLYMER_TITLES = ["polymer", "SMILES", "Repeat unit", "structure", "Material", "chain"]
VALUE_TITLES = ["Tg", "Tg (°C)", "PI", "pA", "PP", "value 1", "CO"]
ABOVE = [
    ["Thermal data"],
    ["Polymers"],
    ["Polymer", "PS"],
    ["Sample", "batch 4"],
    ["Instrument", "DSC 2"],
    ["Heating rate", 10],
    ["Exported", "2024-03-01", "by the lab"],
    [],
]


@dataclass
class Sheet:
    rows: list
    header_rows: list  # numbered from 1
    data: dict  # by row: its polymer's texts in each column of polymers, and its value
    has_values: bool
    is_titled: bool  # the polymers' title is a known one
    is_plain: bool  # nothing in it allows a second reading


@st.composite
def sheets(draw):
    names = draw(st.lists(st.sampled_from(list(KNOWN)), min_size=2, max_size=6))
    polymers = [KNOWN[name] if draw(st.booleans()) else name for name in names]
    unknown = draw(st.lists(st.sampled_from(UNKNOWN), max_size=2))
    polymers, count = unknown + polymers, len(unknown) + len(names)
    title = draw(st.sampled_from(POLYMER_TITLES))
    columns = {"polymer": (title, "", polymers)}
    if has_values := draw(st.booleans()):
        values = [draw(st.integers(-1500, 4000)) / 10 for _ in range(count)]
        columns["value"] = draw(st.sampled_from(VALUE_TITLES)), "°C", values
    if draw(st.booleans()):
        labels = [f"S{n}" for n in range(count)]
        columns["label"] = draw(st.sampled_from(["ID", "Sample", ""])), "", labels
    if draw(st.booleans()):
        notes = [draw(st.sampled_from(["", "", "to be checked", "**"])) for _ in range(count)]
        columns["note"] = draw(st.sampled_from(["note", "Flag", ""])), "", notes
    second = draw(st.sampled_from([None, None, "same", "additive", "other"]))
    if second == "same":
        columns["same"] = "canonical SMILES", "", [""] * len(unknown) + [KNOWN[n] for n in names]
    elif second == "additive":
        columns[second] = "additive", "", [""] * (count - 1) + ["*CCCO*"]
    elif second == "other":
        columns[second] = "coating", "", ["*CC(*)F"] * count
    order = draw(st.permutations(list(columns)))

    rows, header_rows = [], []
    if has_header := draw(st.booleans()) or second is not None:
        rows += draw(st.lists(st.sampled_from(ABOVE[: 2 if len(order) == 1 else None]), max_size=3))
        has_units = has_values and "(" not in columns["value"][0] and draw(st.booleans())
        for part in range(1 + has_units):
            rows.append([columns[name][part] for name in order])
            header_rows.append(len(rows))
    # Two words above structures are a header, by every sign that a file can give.
    assume(
        has_header or has_values or not unknown or "note" not in order or set(names) & {*polymers}
    )
    data = {}
    for n in range(count):
        rows += [[]] * (draw(st.integers(0, 7)) == 7)
        rows.append([columns[name][2][n] for name in order])
        texts = [columns[name][2][n] for name in ("polymer", "same") if name in columns]
        data[len(rows)] = texts, columns["value"][2][n] if has_values else None
    is_titled = has_header and title != "chain"
    is_plain = is_titled and second != "other" and header_rows[0] == 1
    return Sheet(rows, header_rows, data, has_values, is_titled, is_plain)


def save(rows, path, form):
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        with open(path, "wb") as stream:
            book.save(stream)
        return
    if form == ";":
        rows = [[str(c).replace(".", ",") if isinstance(c, float) else c for c in r] for r in rows]
    with open(path, "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=form).writerows(rows)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("layouts") / "sheet"


@settings(max_examples=1_500)
@given(sheets(), st.sampled_from([",", ",", ";", "\t", "xlsx"]))
def test_a_sheet_is_read_exactly_or_refused_with_its_cause(path, sheet, form):
    save(sheet.rows, path, form)
    note(f"{form!r} {sheet.rows}")
    refusal = ""
    try:
        table = read_table(path)
        texts, faults = ReadOptions().texts(table)
    except TableError as error:
        refusal = str(error)
    event(refusal.partition("`")[2][:10] or "read")
    if refusal:
        assert "`header_row" in refusal or "`polymer_column" in refusal
        assert not sheet.is_plain
        return

    filled = [n for n, row in enumerate(sheet.rows, 1) if any(cell != "" for cell in row)]
    assert [*table.layout.skipped_rows, *table.layout.header_rows, *table.rows] == filled
    by_row = dict(zip(table.rows, texts, strict=True))
    assert all(by_row.get(row) in meant for row, (meant, _) in sheet.data.items())
    assert not (faults and (sheet.is_titled or not sheet.header_rows))
    # A row of titles of which none is known may be reported as a bad row.
    if sheet.is_titled and len(table.header) > 1:
        assert list(table.layout.header_rows) == sheet.header_rows
        assert list(table.rows) == list(sheet.data)
    if sheet.has_values:
        values = [value for _, value in sheet.data.values()]
        numeric = [n for n, c in enumerate(table.columns) if as_text(c[-1])[-1:].isdigit()]
        assert values in [numbers_in(table, n).values.tolist() for n in numeric]


def test_names_before_an_empty_column_lose_their_commas(path):
    save([["polystyrene", ""]] * 2, path, ",")
    assert ReadOptions().texts(read_table(path)) == (["polystyrene"] * 2, {})

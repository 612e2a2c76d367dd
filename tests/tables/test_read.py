import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from polyloop import TableError
from polyloop.tables import formats
from polyloop.tables.numbers import read_numbers
from polyloop.tables.read import read_table
from polyloop.tables.reading import Reading

CLEAN = "ID,smiles,Tg (°C)\n007,*CC*,-78.5\n008,*CC(*)Cl,81\n009,*CCO*,\n"


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


FRAME = pd.read_csv(io.StringIO(CLEAN), dtype={"ID": str})
SHEET = [
    ["Results"],
    [],
    list(FRAME),
    ["007", "*CC*", -78.5],
    ["008", "*CC(*)Cl", "81"],
    ["009", "*CCO*"],
]
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "quoted decimal comma": CLEAN.replace("-78.5", '"-78,5"'),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": "Glass transitions, batch 4,,\nexported today\n,,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "spaces": CLEAN.replace(",", " , ").replace("*CC*", "\u00a0*CC*"),
    "upper case": CLEAN.replace("smiles,Tg", "SMILES,TG"),
    "Unicode minus": CLEAN.replace("-", "\u2212"),
    "n/a": CLEAN.replace("*CCO*,", "*CCO*,N/A"),
    "dash": CLEAN.replace("*CCO*,", "*CCO*,-"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "short row": CLEAN.replace("*CCO*,", "*CCO*"),
    "gzip": gzip.compress(CLEAN.encode()),
    "Mac zip": zipped({"d/": "", "d/t.csv": CLEAN, "__MACOSX/d/._t.csv": "\0", ".DS_Store": "\0"}),
    "workbook": workbook(notes=[["Read me"]], data=SHEET),
    "zipped workbook": zipped({"t.xlsx": workbook(data=SHEET)}),
    "Parquet": FRAME.to_parquet(),
}


@pytest.fixture
def opened(tmp_path):
    def open_content(content, **options):
        (tmp_path / "t").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / "t", Reading(**options))

    return open_content


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_form_reads_as_the_clean_file(form, opened):
    table = opened(FORMS[form])
    assert Reading().texts(table) == (["*CC*", "*CC(*)Cl", "*CCO*"], {})
    numbers = read_numbers(table["Tg (°C)"], table.decimal_comma)
    np.testing.assert_equal((numbers.values, numbers.faults), ([-78.5, 81, np.nan], {}))
    assert [cell.strip() for cell in table["ID"]] == ["007", "008", "009"]
    assert len(table.header) == 3


@pytest.mark.parametrize(
    "lines",
    [
        ["*CC*", "*CCO*"],
        ["CCO", "*CC*"],
        ["*CC", "*CC*"],
        ["polystyrine", "PE"],
        ["nylon 6,6", "PE", "nylon 6,10"],
        ["{[][$]CC[$],[$]CC(C)[$][]}"],
        ["70% nylon 6,6 + 30% PE", "PE"],
    ],
)
@pytest.mark.parametrize("header", [[], ["smiles"], ["My list", "Polymer"], ["structures"]])
def test_a_list_loses_no_row(header, lines, opened):
    assert Reading().texts(opened("\n".join(header + lines)))[0] == lines


def test_rows_are_numbered_as_in_a_spreadsheet(opened):
    assert list(opened("title\n\nsmiles,y\n*CC*,1\n\n*CO*,2\n").rows) == [4, 6]
    assert list(opened(FORMS["workbook"]).rows) == [4, 5, 6]


def test_an_unquoted_comma_is_a_bad_row(opened):
    _, faults = Reading().texts(opened("smiles,y\n*CC*,1.5\n*CO*,1,5\n*CN*,2\n"))
    assert list(faults) == [1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("smiles,y\n", "no rows"),
        ('smiles,y\n"*CC*,1\n*CO*,2\n', "row 2: a quotation mark"),
        (bytes(range(256)), "not a table"),
        (FORMS["gzip"][:30], "damaged"),
        (FORMS["Parquet"][:200], "damaged"),
        (FORMS["workbook"][:900], "damaged"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "'a.csv', 'b.csv'"),
        (workbook(a=SHEET, b=SHEET), "choose one with --sheet"),
    ],
    ids=range(9),
)
def test_an_unreadable_file_gets_its_cause(content, message, opened):
    with pytest.raises(TableError, match=message):
        opened(content)


def test_a_sheet_can_be_chosen(opened):
    assert len(opened(workbook(a=SHEET, b=SHEET[:4]), sheet="b")) == 1


def test_another_code_page_can_be_named(opened):
    assert opened("smiles,密度\n*CC*,1\n".encode("gbk"), encoding="gbk").header == [
        "smiles",
        "密度",
    ]


def test_a_files_other_columns_give_away_its_decimal_sign(opened):
    table = opened("smiles\ty\tMn\n*CC*\t0,5\t12.000\n")
    assert "may be 12 or 12000" in read_numbers(table["Mn"], table.decimal_comma).faults[0]


def test_a_file_past_the_limit_is_refused(opened, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 1_000)
    for content in (CLEAN * 100, gzip.compress(CLEAN.encode() * 100)):
        with pytest.raises(TableError, match="limit"):
            opened(content)


def test_a_mistyped_column_gets_the_nearest(opened):
    for name in ("Tg (C)", "Tg"):
        with pytest.raises(TableError, match=r"Did you mean 'Tg \(°C\)'"):
            opened(CLEAN).find(name)


@pytest.mark.parametrize(
    "cell", [">300", "100-110", "~5", "12 K", "1.2.3", "5±1", "inf", "1e999", "1_0", True]
)
def test_a_cell_is_never_read_as_another_number(cell):
    numbers = read_numbers(["1.5", cell])
    assert np.isnan(numbers.values[1])
    assert "not a single number" in numbers.faults[1]


@pytest.mark.parametrize(
    ("cells", "decimal_comma", "value"),
    [
        (["1,234", "0.5"], False, 1234),
        (["1,234", "0,5"], False, 1.234),
        (["1,234"], True, 1.234),
        (["1.234"], False, 1.234),
        (["1.234", "0.5"], True, 1.234),
        (["12.000"], True, np.nan),
        (["1.234,5"], True, 1234.5),
        (["1 234"], False, 1234),
        (["1,234"], False, np.nan),
        (["1.234", "0,5"], True, np.nan),
        (["1,234", "0,5", "0.5"], False, np.nan),
    ],
)
def test_a_separator_is_read_by_its_column_or_reported(cells, decimal_comma, value):
    numbers = read_numbers(cells, decimal_comma)
    np.testing.assert_equal(numbers.values[0], value)
    assert (0 in numbers.faults) == np.isnan(value)

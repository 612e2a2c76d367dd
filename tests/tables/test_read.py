import csv
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import polyloop
from polyloop import Polymer, TableError
from polyloop.tables.files import formats
from polyloop.tables.files.read import read_pages, read_table
from polyloop.tables.numbers import numbers_in
from polyloop.tables.reading import ReadOptions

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
    "wide letters": CLEAN.replace("(°C)", "（°C）").replace("81", "８１"),
    "dashes for units": CLEAN.replace("\n", "\n-,-,-\n", 1),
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
        return read_table(tmp_path / "t", ReadOptions(**options))

    return open_content


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_form_reads_as_the_clean_file(form, opened):
    table = opened(FORMS[form])
    assert ReadOptions().texts(table) == (["*CC*", "*CC(*)Cl", "*CCO*"], {})
    numbers = numbers_in(table, table.find("Tg (°C)"))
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
    assert ReadOptions().texts(opened("\n".join(header + lines)))[0] == lines


def test_rows_are_numbered_as_in_a_spreadsheet(opened):
    assert list(opened("title\n\nsmiles,y\n*CC*,1\n\n*CO*,2\n").rows) == [4, 6]
    assert list(opened(FORMS["workbook"]).rows) == [4, 5, 6]


def test_an_unquoted_comma_is_a_bad_row(opened):
    _, faults = ReadOptions().texts(opened("smiles,y\n*CC*,1.5\n*CO*,1,5\n*CN*,2\n"))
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
        (workbook(a=SHEET, b=SHEET), "choose one with `sheet"),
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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "UTF8", "utf-16", "latin-1"])
def test_any_of_pythons_encodings_can_be_named(encoding, opened):
    assert opened(CLEAN.encode(encoding), encoding=encoding).header[::2] == ["ID", "Tg (°C)"]


def test_the_header_can_be_named(opened):
    content = "batch,thing\nfirst,lignin\nsecond,PS\nthird,PE\n"
    with pytest.raises(TableError, match=r"row 1 or row 2 may be the header.*`header_row"):
        opened(content)
    assert [list(opened(content, header_row=n).rows) for n in (0, 1)] == [[1, 2, 3, 4], [2, 3, 4]]
    assert opened("candidate X\nPS\n", polymer_column="candidate x").header == ["candidate X"]


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        ("Plastic,Tg,5% weight loss\nPS,100,350\n", ["Plastic", "Tg", "5% weight loss"]),
        ("Sample,Pan,Tg\nS1,PP,100\nS2,PP,105\n", ["Sample", "Pan", "Tg"]),
        (",Tg,,Tm,\npolymer,a,b,a,b\nPS,1,2,3,4\n", ["polymer", "Tg a", "Tg b", "Tm a", "Tm b"]),
        ("polymer,Tg,E\n,oC,N/mm2\nPS,100,30\n", ["polymer", "Tg (oC)", "E (N/mm2)"]),
        ("polymer,Mn\n,10^3 g/mol\nPS,30\n", ["polymer", "Mn 10^3 g/mol"]),
    ],
)
def test_titles(content, titles, opened):
    assert opened(content).header == titles


@pytest.mark.parametrize(
    "content",
    [
        "Sample,Composition (wt%),,Tg\n,PS,PAN,\nS1,70,30,380\n",
        ",Composition (wt%),,\nSample,PS,PAN,Tg\nS1,70,30,380\n",
        "Monomer 1,,Monomer 2,\nSMILES,wt%,SMILES,wt%\n*CC(*)c1ccccc1,70,*CC(*)C#N,30\n",
        "Monomer 1,wt%,Monomer 2,wt%\nPS,70,PAN,30\n",
    ],
)
def test_shares_by_weight_under_any_header(content, opened):
    assert Polymer(ReadOptions().texts(opened(content))[0][0]) == Polymer("70wt% PS + 30wt% PAN")


def test_a_basis_in_a_note_is_asked_about(opened):
    with pytest.raises(TableError, match=r"note above the header.*`weight_fractions"):
        ReadOptions().texts(opened("All compositions in wt%\n\nSample,PS,PAN\nS1,70,30\n"))


@pytest.mark.parametrize("content", ["polymer,Tg,Tm\nPS,1\nPE,2\n", "nylon 6,10,45\n"])
def test_an_unquoted_nylon_is_a_bad_row_even_where_its_cells_fit(content, opened):
    table = opened(content + "nylon 6,6,50\n")
    assert table.rows[-1] in table.faults


def test_ditto_marks_swallow_no_row(opened):
    with pytest.raises(TableError, match="row 3: a quotation mark"):
        opened('polymer,y,lab\nPS,1,ours\nPE,2,"\nPP,3,"\n')
    assert opened('polymer,y,note\nPS,1,"dried,\nthen cast"\n')["note"] == ("dried,\nthen cast",)


def test_a_second_table_is_not_taken_for_more_of_the_first(opened, tmp_path):
    opened("polymer,Tg\nPS,100\nPE,-78\n\npolymer,Tm\nPE,135\n")
    with pytest.raises(TableError, match="second table with other titles begins in row 5"):
        polyloop.train(tmp_path / "t", "Tg")
    opened("polymer,Tg\nPS,100\npolymer,Tg\nPE,-78\n")
    assert polyloop.canonicalize(tmp_path / "t").error.astype(bool).tolist() == [False, True, False]


def test_a_gzip_that_unpacks_past_the_limit_is_refused_before_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 10**6)
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"*CC*\n" * 10**6))
    with pytest.raises(TableError, match="limit"):
        next(read_pages(tmp_path / "t.gz"))


def test_a_table_is_as_wide_as_the_limit_and_no_wider(opened):
    def wide(columns):
        return ",".join(f"c{n}" for n in range(columns)) + "\n" + "0.5," * (columns - 1) + "*CC*\n"

    assert ReadOptions().texts(opened(wide(20_000)))[0] == ["*CC*"]
    with pytest.raises(TableError, match="20,001 columns"):
        opened(wide(20_001))


def test_a_file_past_the_limit_is_refused(opened, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 1_000)
    for content in (CLEAN * 100, gzip.compress(CLEAN.encode() * 100)):
        with pytest.raises(TableError, match="limit"):
            opened(content)


def test_a_mistyped_column_gets_the_nearest(opened):
    for name in ("Tg (C)", "Tg"):
        with pytest.raises(TableError, match=r"Did you mean 'Tg \(°C\)'"):
            opened(CLEAN).find(name)


def column(opened, cells, delimiter=",", beside="x"):
    """The numbers of `cells`, in a file with one more column."""
    rows = [["smiles", "y", "other"], *(["*CC*", cell, beside] for cell in cells)]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return numbers_in(opened(text.getvalue()), 1)


@pytest.mark.parametrize(
    "cell", [">300", "100-110", "100 to 110", "~5", "12 K", "1.2.3", "inf", "1e999", "1_0", True]
)
def test_a_cell_is_never_read_as_another_number(cell, opened):
    numbers = column(opened, ["1.5", "2", cell])
    assert np.isnan(numbers.values[2])
    assert "not a single number" in numbers.faults[2]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["5±1", "6 +/- 0.5", "7"], [5, 6, 7]),
        (["5 °C", "6°C", "7", "8 ± 1 ℃", "300 K", "9 °C"], [5, 6, 7, 8, np.nan, 9]),
        (["5 MPa", "6 GPa"], [np.nan, np.nan]),
        (["2 x 10-5", "3 x 10-5"], [np.nan, np.nan]),
        (["10k", "12k", "900"], [np.nan, np.nan, 900]),
        (["10K", "12K", "900"], [np.nan, np.nan, 900]),
        (["101a", "80a"], [np.nan, np.nan]),
        (["1.0D-03", "2.0D-03"], [np.nan, np.nan]),
        (["300 K", "310 K"], [300, 310]),
        (["12 GPU", "8 GPU"], [12, 8]),
        (["70%", "8.5 %"], [70, 8.5]),
    ],
)
def test_errors_and_the_columns_one_unit_are_set_aside(cells, values, opened):
    np.testing.assert_equal(column(opened, cells).values, values)


def test_cells_in_another_unit_than_their_titles_are_reported(opened):
    assert "is not in K" in numbers_in(opened("smiles,Tg (K)\nPS,100 °C\n"), 1).faults[0]


@pytest.mark.parametrize(
    ("cells", "delimiter", "beside", "value"),
    [
        (["1,234", "0.5"], ";", "0,5", 1234),
        (["1,234", "0,5"], ",", "0.5", 1.234),
        (["1.234", "0,5"], ";", "0.5", 1234),
        (["1.234", "0.5"], ";", "0,5", 1.234),
        (["1,234"], ";", "x", 1.234),
        (["1.234", "950"], ",", "x", 1.234),
        (["1,234", "1"], ";", "100,5", 1.234),
        (["1.234,5"], ";", "x", 1234.5),
        (["1 234"], ",", "x", 1234),
        (["1,234", "0,5", "0.5"], ",", "x", np.nan),
    ],
)
def test_a_separator_is_read_by_its_own_column(cells, delimiter, beside, value, opened):
    numbers = column(opened, cells, delimiter, beside)
    np.testing.assert_equal(numbers.values[0], value)
    assert (0 in numbers.faults) == np.isnan(value)


@pytest.mark.parametrize(
    ("cells", "delimiter", "beside"),
    [
        (["1,234"], ",", "x"),
        (["1,234"], ",", "0,5"),
        (["1,234", "950"], ";", "0,5"),
        (["1,234"], ";", "0.5"),
        (["12,500", "95,000"], ";", "x"),
        (["12.345", "950"], "\t", "x"),
        (["1.234"], ";", "0.5"),
        (["1.234"], "\t", "0,5"),
    ],
)
def test_another_column_never_decides_a_separator(cells, delimiter, beside, opened):
    with pytest.raises(TableError, match=r"may be .*`decimal"):
        column(opened, cells, delimiter, beside)

import numpy as np
import pytest

import polyloop
from polyloop import Polymer, TableError
from polyloop.tables.measurements import Selection, read_measurements
from polyloop.tables.reading import Reading
from polyloop.tables.table import Table

MIX = "30% PE + 70% PS"


def canonical(columns, **options):
    result = polyloop.canonicalize(columns, **options)
    return (result.canonical + result.error).tolist()


@pytest.mark.parametrize(
    "columns",
    [
        {"name": ["PS"], "x": ["*CC*"]},
        {"ID": ["PS"], "Polymer": ["polyethylene"]},
        {"a": ["*CC*"], "b": ["*C*"]},
        {"grade": ["HDPE"], "y": [1]},
    ],
)
def test_the_polymer_column_is_found(columns):
    assert canonical(columns) == ["*C*"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": ["*CC*"], "b": ["*CO*"]}, "Several columns"),
        ({"a": [1], "b": [2]}, "No column"),
        ({"smiles 1": ["*CC*"], "smiles 2": ["*CO*"]}, "no fractions were found"),
    ],
)
def test_a_doubt_about_columns_is_an_error(columns, message):
    with pytest.raises(TableError, match=message):
        canonical(columns)


@pytest.mark.parametrize(
    ("columns", "options", "same"),
    [
        ({"unit 1": "PE", "fraction 1": 0.3, "unit 2": "PS", "fraction 2": 0.7}, {}, MIX),
        ({"unit1": "PE", "unit2": "PS", "x1": "30%", "x2": "70 %"}, {}, MIX),
        ({"Monomer A": "PE", "Monomer B": "PS", "mol% A": 30}, {}, MIX),
        ({"smiles_1": "PE", "smiles_2": "PS", "w1": 30, "w2": 70}, {}, "30wt% PE + 70wt% PS"),
        (
            {"unit 1": "PE", "unit 2": "PS", "f 1": 0.3, "Architecture": "Block"},
            {},
            f"block: {MIX}",
        ),
        ({"unit 1": "PE", "unit 2": "PS"}, {"architecture": "alternating"}, "*CCCC(*)c1ccccc1"),
        ({"unit 1": "PIM-1", "unit 2": "", "f1": 100, "f2": ""}, {}, "PIM-1"),
        (
            {"a": "PE", "b": "PS", "c": "PP", "p": 20, "q": 30},
            {
                "polymer_column": ["a", "b", "c"],
                "fraction_column": ["p", "q"],
                "weight_fractions": True,
            },
            "20wt% PE + 30wt% PS + 50wt% PP",
        ),
    ],
)
def test_columns_make_the_same_copolymer_as_text(columns, options, same):
    table = {title: [cell] for title, cell in columns.items()}
    assert canonical(table, **options) == [Polymer(same).canonical]


def test_each_bad_composition_gets_its_cause():
    rows = {
        "unit 1": ["PE"] * 4,
        "unit 2": ["PS", "", "PS", "PS"],
        "f1": [30, 30, "", ">5"],
        "f2": [30, 70, "", 1],
    }
    causes = ["add up to 60", "no unit", "missing", "'>5' is not"]
    assert all(cause in error for cause, error in zip(causes, canonical(rows), strict=True))


ROWS = {
    "smiles": ["*CC*", "*C*", "*CCC*", "*CO*", "*CN*", "*CS*"],
    "y": [10, 6, 90, 5, ">300", ""],
    "z": [1, "", "", 2, 3, ""],
    "sample": ["neat", "neat", "Composite", "neat", "neat", "neat"],
}


def measured(**selection):
    return read_measurements(
        Table.of(ROWS), ["y", "z"], Reading(), Selection(**selection), lambda _: ""
    )


def test_a_bad_cell_is_reported_and_its_row_keeps_the_other_targets(caplog):
    np.testing.assert_equal(measured().values[4], [np.nan, 3])
    assert caplog.messages == [
        "row 5 ('*CN*'): for y, '>300' is not a single number",
        "Left out 1 of 6 rows: no target value (1).",
    ]


def test_replicates_become_their_median():
    assert measured(replicates="median").values[0].tolist() == [10, 1]
    assert measured(replicates="median", where="sample != composite").values[0, 0] == 8
    assert measured(replicates="median", per_unit="y").values[0, 0] == 12


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("sample = NEAT", [1, 2, 4, 5]),
        ("sample !~ comp", [1, 2, 4, 5]),
        (["y <= 10", "z != "], [1, 4]),
    ],
)
def test_where_keeps_rows(where, rows):
    assert measured(where=where).table.rows == rows

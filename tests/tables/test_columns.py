import numpy as np
import pandas as pd
import pytest

import polyloop
from polyloop import Polymer, TableError
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.tables.reading import ReadOptions
from polyloop.tables.rules import Rule
from polyloop.tables.table import Table
from polyloop.tables.where import meets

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
        {
            "polymer": ["PE"],
            "filler (wt%)": [5],
            "Xc (%)": [60],
            "TGA residue (wt%)": [9],
            "Mn (g/mol)": [1],
        },
        {"Polymer": ["P1"], "SMILES": ["*CC*"]},
        {"polymer": [7], "repr": ["*CC*"]},
        {"polymer": ["PE"], "monomer SMILES": ["C=C"], "solvent": ["PEG"]},
        {"SMILES": ["*CC*"], "SMILES_2": ["*CCCC*"]},
        {"polymer": ["PE"], "PI": [1.2], "PP": [0.5], "CR": [0.5]},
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
        ({"Polymer": ["PE"], "Comonomer": ["PP"], "mol%": [30]}, "say whose they are"),
        ({"unit 1": ["PS"], "mol% 1": [70]}, "may be the share of a comonomer"),
        ({"Polymer": ["lignin"], "Membrane": ["PTFE"]}, "Several columns"),
        ({"Monomer SMILES": ["C=CCl"], "Operator": ["PS"]}, "Several columns"),
        ({"Polymer": ["PS"], "with": ["PAN"], "Content (%)": [70]}, "share of a comonomer"),
        ({"Polymer": ["PMMA"], "styrene (mol%)": [10]}, "share of a comonomer"),
        ({"Polymer": ["PE"], "VA content (wt%)": [18]}, "share of a comonomer"),
        ({"M1": ["PS"], "M2": ["PAN"], "f1": [0.5], "F1": [0.6]}, "Several sets"),
        (
            {"M1": ["PS"], "M2": ["PE"], "feed x1": [0.5], "feed x2": [0.5], "x1": [1]},
            "Several sets",
        ),
        ({"M1": ["PS"], "M2": ["PAN"], "reactivity ratio 1": [0.5]}, "no fractions"),
        ({"M1": ["PS"], "M2": ["PAN"], "blend ratio 1": [0.5]}, "no fractions"),
        ({"M1": ["PS"], "M2": ["PAN"], "vf1": [0.5]}, "by volume"),
        ({"M1": ["PS"] * 2, "M2": ["PAN"] * 2, "x1": [0.5, 1.01]}, "`shares"),
        ({"Tg": [100, 105]}, "No column"),
        ({"polymer": ["PS"], "PAN (mol%)": [30]}, "may be the share of a comonomer"),
        ({"polymer": ["lignin"], "additive": ["*CCO*"], "x": ["PS"], "y": ["PE"]}, "Several col"),
        ({"unit 1": ["PE"], "unit 2": ["PS"], "mol% 1": [30], "wt% 2": [70]}, "Several sets"),
        ({"smiles_0": ["PE"], "smiles_1": ["PS"], "x1": [0.3]}, "first unit or of the one"),
        ({"PE (mol%)": [30], "PS (wt%)": [70]}, "by mole, and .* by weight"),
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
        ({"unit 1": "PE", "unit 2": "PS", "mol% of unit 2": 70}, {}, MIX),
        ({"M1": "PE", "M2": "PS", "F1": "30 wt%"}, {}, "30wt% PE + 70wt% PS"),
        ({"Comonomer": "PS", "Polymer": "PE", "Comonomer content (%)": 70}, {}, MIX),
        ({"Polymer": "PE", "Comonomer": "PS", "Polymer fraction": 0.3}, {}, MIX),
        ({"polymer": "PE", "unit 1": "PE", "unit 2": "PS", "x1": 0.3}, {}, MIX),
        ({"unit 1": "PE", "unit 2": "PS", "x1": 0.3, "yield 2 (%)": 9, "mol wt 2": 8}, {}, MIX),
        ({"unit 1": "PE", "unit 2": "PS", "mol% 1": 0.5}, {}, "0.5% PE + 99.5% PS"),
        ({"unit 1": "PE", "unit 2": "PS", "mol% 1": 0.3}, {"shares": "fractions"}, MIX),
        ({"sample": "PS", "PE": 30, "PS": 70, "PP": ""}, {}, MIX),
        ({"x_PE": 0.3, "*CC(*)c1ccccc1": 0.7}, {}, MIX),
        ({"PE (wt%)": 30, "poly(vinyl chloride) wt%": 70}, {}, "30wt% PE + 70wt% PVC"),
        ({"polymer": "PE", "PS (mol%)": 70}, {"fraction_column": "PS (mol%)"}, MIX),
        ({"polymer": "PE", "PS (mol%)": 70}, {"polymer_column": "polymer"}, "PE"),
        (
            {"A": "PE", "B": "PS", "pB": 70},
            {"polymer_column": ["A", "B"], "fraction_column": "pB"},
            MIX,
        ),
        ({"polymer": "PE", "co-monomer": "PS", "co-monomer (mol%)": 70}, {}, MIX),
        ({"polymer": "PE", "comonomer": "PS", "mol%": 70}, {"fraction_column": "mol%"}, MIX),
        ({"Monomer I": "PE", "Monomer II": "PS", "mol% II": 70}, {}, MIX),
        ({"A": "PE", "B": "PS", "xb": 0.7}, {}, MIX),
        ({"M1": "PE", "mol%": 30, "M2": "PS", "(mol%)": 70}, {}, MIX),
        ({"PE (% m/m)": 30, "PS wt.%": 70}, {}, "30wt% PE + 70wt% PS"),
        ({"w(PE)": 0.3, "w(PS)": 0.7}, {}, "30wt% PE + 70wt% PS"),
        ({"M1": "PE", "M2": "PS", "x1": 0.3, "basis": "weight"}, {}, "30wt% PE + 70wt% PS"),
        ({"M1": "PE", "M2": "PS", "x1": 0.3, "type": "Block"}, {}, f"block: {MIX}"),
        ({"M1": "PE", "M2": "PS", "x1": 0.3, "type": "statistical"}, {}, MIX),
        ({"Block A": "PE", "Block B": "PS", "fraction A": 0.3}, {}, f"block: {MIX}"),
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
    causes = ["add up to 60", "no unit", "needs its shares", "'>5' is not"]
    assert all(cause in error for cause, error in zip(causes, canonical(rows), strict=True))


def test_a_small_share_of_an_unknown_comonomer_is_not_dropped():
    shares = {"PS": [70, 50], "PAN": [29, 49], "ZQA": [1, 0], "DVB": [0, 1.1], "Tg": [380, 385]}
    first, second = canonical(shares)
    assert ("in the comonomer 'ZQA'" in first, "'DVB' would crosslink" in second) == (True, True)


def test_a_target_in_two_units_is_refused():
    table = {"polymer": ["PS", "PE", "PP"], "Tg": [100, 195, 263], "unit": ["°C", "K", "K"]}
    with pytest.raises(TableError, match="in K and in °C"):
        polyloop.train(table, "Tg", "gp")
    assert polyloop.train(table, "Tg", "gp", where="unit = K").provenance["rows"] == 2


def test_a_bare_fraction_among_percentages_is_reported():
    found = canonical({"unit 1": ["PE"] * 2, "unit 2": ["PS"] * 2, "f1": ["30%", 0.3]})
    assert found[0] == Polymer(MIX).canonical
    assert "may be 30%" in found[1]


ROWS = {
    "smiles": ["*CC*", "*C*", "*CCC*", "*CO*", "*CN*", "*CS*"],
    "y": [10, 6, 90, 5, "300 or more", ""],
    "z": [1, "", "", 2, 3, ""],
    "sample": ["neat", "neat", "Composite", "neat", "neat", "neat"],
}


def measured(**selection):
    return read_measurements(Table.of(ROWS), ["y", "z"], ReadOptions(), SelectOptions(**selection))


def test_a_bad_cell_is_reported_and_its_row_keeps_the_other_targets(caplog):
    np.testing.assert_equal(measured().dataset.values[4], [np.nan, 3])
    assert caplog.messages == [
        "row 5 ('*CN*'): for y, '300 or more' is not a single number",
        "Left out 1 of 6 rows: no target value (1).",
    ]


def test_replicates_become_their_median():
    assert measured(replicates="median").dataset.values[0].tolist() == [10, 1]
    assert measured(replicates="median", where="sample != composite").dataset.values[0, 0] == 8
    assert measured(replicates="median", per_unit="y").dataset.values[0, 0] == 12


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


def test_every_row_that_is_not_used_is_counted_with_its_cause():
    found = measured(where="sample = neat", replicates="median")
    assert [(fault.row, fault.cause[:22]) for fault in found.left_out] == [
        (2, "it was merged with its"),
        (3, "it does not meet the r"),
        (6, "no target value"),
    ]
    assert [fault.row for fault in found.bad_cells] == [5]
    assert len(found.dataset) + len(found.left_out) == 6


@pytest.mark.parametrize(
    ("rule", "rows"), [("s = C1CCCCC1", [0, 0, 1, 0]), ("s ~ c1ccccc1", [1, 1, 0, 0])]
)
def test_a_rule_tells_cyclohexane_from_benzene(rule, rows):
    table = Table.of({"s": ["c1ccccc1", "Cc1ccccc1", "C1CCCCC1", "Water"]})
    assert meets(table, Rule.read(rule)).tolist() == rows
    assert meets(table, Rule.read("s = WATER")).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("table", [{}, pd.DataFrame()], ids=["mapping", "frame"])
def test_a_table_without_columns_is_refused(table):
    with pytest.raises(TableError, match="column"):
        polyloop.canonicalize(table)

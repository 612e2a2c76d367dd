"""Files as users save them: each is read as its author meant it, or refused with its cause."""

from pathlib import Path

import pytest

import polyloop
from polyloop import Polymer, TableError
from polyloop.tables.files.read import read_table
from polyloop.tables.measurements import SelectOptions, read_measurements
from polyloop.tables.reading import ReadOptions

CASES = Path(__file__).parents[1] / "cases/reading"
SIX = [-78, -15, 100, 82, 105, -62]

# Each row's polymer; or "!" and what its error must say.
POLYMERS = {
    "additive_column.csv": ["PS", "PVC", "PC", "PET", "PMMA"],
    "bare_bigsmiles.csv": ["*CC(*)Br", "*CCCCCCCO*", "nylon 3,4"],
    "blank_title.csv": ["!known name", "PS", "PE"],
    "block_bigsmiles.csv": ["block: 50% PVC + 50% PAN"],
    "calcium_placeholder.csv": ["!placeholder"],
    "comonomer_ignored.csv": ["70% PS + 30% PAN", "90% PE + 10% PVAc"],
    "cxsmiles.csv": ["PAN", "PTHF"],
    "copolymer_names.csv": ["!needs its shares", "alternating: PS + PAN"],
    "family_name.csv": ["bisphenol A polycarbonate"] * 3,
    "fifty_comonomers.tsv": ["!the limit is 2,000"],
    "first_row_lost.txt": ["PVF", "*CCCO*", "PMMA"],
    "fraction_of_second.csv": ["75% PS + 25% PAN", "90% PMMA + 10% PS"],
    "generative_bigsmiles.csv": ["PVC"],
    "large_ladder.tsv": ["!the limit is 300"],
    "magnesium_ends.csv": ["PAN", "PTHF"],
    "margin_note.xlsx": ["!known name", "!known name", "PMMA", "PVC"],
    "molfile.mol": ["PAN"],
    "monomer.csv": ["poly(4-methylstyrene)", "poly(ethyl acrylate)"],
    "names.csv": [
        *("*CC(*)C(=O)OC(C)(C)CC", "*CC(*)c1cccc(Br)c1", "PVC", "PS"),
        *("nylon 10,10", "*OC(C)C(*)=O", "PE"),
    ],
    "percent_cells.xlsx": ["70% PS + 30% PAN", "30% PS + 70% PAN", "PS"],
    "smi_file.smi": ["PVF", "*CCCO*"],
    "unknown_first.txt": ["!known name", "PS", "PE"],
    "weight_by_weight.csv": ["50wt% PS + 50wt% PE"],
    "wide_composition.csv": ["50% PS + 50% PMMA", "70% PS + 30% PAN"],
}
VALUES = {
    **dict.fromkeys(["title_like_a_name.csv", "preamble.csv", "units_row.csv"], SIX),
    **dict.fromkeys(["merged_header.xlsx", "plus_minus.csv", "unit_in_cells.csv"], SIX),
    **dict.fromkeys(["stray_quote.csv", "row_names.tsv"], SIX),
    "merged_cells.xlsx": [value + step for value in SIX for step in (0, 1)],
    "footnote_stars.xlsx": list(range(300, 320)),
    "unquoted_nylon.csv": [-78, -15, 100, 82],
}
REFUSED = {
    "by_volume.csv": "by volume, which need densities",
    "formulas_without_values.xlsx": "formula that was saved without its value",
    "german_thousands.csv": "may be 1.2 or 1200.*`decimal",
    "matrix_and_coating.csv": "'matrix', 'coating'.*`polymer_column",
    "name_over_structure.csv": "differ in row 3.*`polymer_column",
    "stray_far_cell.xlsx": "stray cells such as AZ1048576",
    "thousands_beside_references.csv": "may be 1200 or 1.2.*`decimal",
}


def measured(name, **options):
    table = read_table(CASES / name, reading := ReadOptions(**options))
    reading.locate(table)
    target = "Tg" if table.matches("Tg") else "Tg (K)"
    return read_measurements(table, target, reading, SelectOptions()).dataset


def test_every_file_has_its_reading():
    assert {path.name for path in CASES.iterdir()} == {*POLYMERS, *VALUES, *REFUSED}


@pytest.mark.parametrize("name", POLYMERS)
def test_the_polymers(name):
    found = polyloop.canonicalize(CASES / name)
    for meant, canonical, error in zip(POLYMERS[name], found.canonical, found.error, strict=True):
        assert meant[1:] in error if meant[0] == "!" else canonical == Polymer(meant).canonical
        assert "implicit" not in error


@pytest.mark.parametrize("name", VALUES)
def test_the_values(name):
    assert measured(name).values[:, 0].tolist() == VALUES[name]


@pytest.mark.parametrize("name", REFUSED)
def test_the_refusals(name):
    with pytest.raises(TableError, match=REFUSED[name]):
        measured(name)


def test_the_option_that_a_refusal_names_settles_it():
    thousands = [1200, 950, 3100, 2900, 3000, 400]
    assert measured("german_thousands.csv", decimal="comma").values[:, 0].tolist() == thousands
    found = measured("thousands_beside_references.csv", decimal="point")
    assert found.values[:, 0].tolist() == thousands
    found = measured("name_over_structure.csv", polymer_column="repeat SMILES", implicit_ends=True)
    assert found.polymers[1] == Polymer("*CC(*)c1ccc(Br)cc1")


def test_a_named_share_goes_to_the_unit_in_its_title():
    found = polyloop.canonicalize(CASES / "fraction_of_second.csv", fraction_column="frac_B")
    assert found.canonical[0] == Polymer("75% PS + 25% PAN").canonical


def test_other_cells_come_through():
    assert polyloop.canonicalize(CASES / "smi_file.smi").iloc[:, 1].tolist() == ["first", "second"]
    assert polyloop.canonicalize(CASES / "stray_quote.csv").note[0] == '"dry" film'


@pytest.mark.parametrize("name", ["units_row.csv", "unit_in_cells.csv"])
def test_a_model_takes_its_unit_from_the_sheet(name):
    model = polyloop.train(CASES / name, "Tg", "gp")
    assert model.units == {"Tg": "°C"}


def test_a_family_name_is_explained_once(run):
    assert run("canonicalize", CASES / "family_name.csv")[2].count("bisphenol A") == 1


def test_the_reading_is_printed_and_returned(run):
    reading = polyloop.inspect_table(path := CASES / "preamble.csv")
    assert (reading.header_rows, reading.skipped_rows) == ((4,), (1, 2))
    assert reading.roles == {"smiles": "polymer"}
    assert run("canonicalize", path)[2] == f"{reading}\n"
    assert polyloop.canonicalize(path).attrs["reading"] == vars(reading)

"""Tables of monomers, a lab's own names, and the units that each front end shows."""

import logging

import pandas as pd
import pytest

import polyloop
from polyloop import PolyloopError, Polymer, TableError

OURS = {"ZMA": "C=C(C)C(=O)OC1CCCC1", "MA": "maleic anhydride", "P1": "70% ZMA + 30% BA"}
ZMA = "*CC(*)(C)C(=O)OC1CCCC1"
COPOLYESTER = "70% PET + 30% PCT"


def read(columns, **options):
    found = polyloop.canonicalize({title: [cell] for title, cell in columns.items()}, **options)
    return found.error[0] or Polymer(found.canonical[0])


@pytest.mark.parametrize(
    ("columns", "same"),
    [
        ({"monomer": "C=CCl", "Tg": 81}, "PVC"),
        ({"monomer": "our new one", "SMILES": "C=CCl"}, "PVC"),
        ({"monomers": "('OCCO', 'OC(=O)c1ccc(C(=O)O)cc1')"}, "PET"),
        ({"MMA (wt%)": 45, "BA (wt%)": 55, "AA (wt%)": None}, "45wt% MMA + 55wt% BA"),
        ({"MMA（wt％）": 45, "BA (wt%) (%)": 55}, "45wt% MMA + 55wt% BA"),
        ({"VAc (wt%)": 28, "C=C (wt%)": 72}, "EVA 72:28 wt%"),
        ({"TPA": 100, "EG": 70, "CHDM": 30, "Tg": 80}, COPOLYESTER),
        ({"monomer 1": "St", "monomer 2": "C=CC#N", "wt% 2": 25}, "SAN 75:25 wt%"),
        ({"monomer 1": "St", "monomer 2": "AN", "weight ratio": "3/1"}, "SAN 75:25 wt%"),
        ({"monomer 2": "AN", "monomer 1": "St", "weight ratio": "3/1"}, "SAN 75:25 wt%"),
        ({"comonomer": "AN", "polymer": "PS", "weight ratio": "3/1"}, "SAN 75:25 wt%"),
        ({"monomer 1": "C=CCl", "monomer 2": "", "x1": 1, "x2": ""}, "PVC"),
        ({"monomer 1": "OCCO", "monomer 2": "DMT"}, "PET"),
        ({"id": "A1", "dianhydride": "PMDA", "diamine": "ODA"}, "Kapton"),
        ({"diol": "glycol 7", "diol SMILES": "OCCO", "diacid": "TPA"}, "PET"),
        ({"diacid": "TPA", "diol 1": "EG", "x1": 0.7, "diol 2": "CHDM", "x2": 0.3}, COPOLYESTER),
        ({"diisocyanate": "HDI", "polyol": "PEG 400", "extender": ""}, "HDI + PEG 400"),
        ({"polymer": "PLGA", "molar ratio": "75:25"}, "PLGA 75:25"),
        ({"monomers": "C=CCl.C=CF", "distribution": "[8, 2]"}, "80% PVC + 20% PVF"),
        ({"Polymer": "PE", "Comonomer": "propylene", "Comonomer mol%": 5}, "95% PE + 5% PP"),
        ({"monomer": "GMA", "mechanism": "radical"}, "PGMA"),
        ({"monomer": "styrene", "mechanism": "RAFT"}, "PS"),
        # Beside polymers, a monomer's name is a solvent, a property or a remark.
        ({"material": "PS", "medium": "THF", "EA": 1.2, "AN": 98.8}, "PS"),
        ({"film": "*CC(*)Cl", "Abs": 0.4, "pct": 99.6}, "PVC"),
        ({"unit": "*CC(*)Cl", "monomer": "C=CF"}, "PVC"),
    ],
)
def test_a_layout_of_monomers_is_read(columns, same):
    assert read(columns) == Polymer(same)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"SMILES": "C=CCl"}, "`monomers=True`"),
        ({"MMA (%)": 99, "ZQ (%)": 1}, "in the comonomer 'ZQ'"),
        ({"TPA": 100, "EG": 98.5, "ZQ": 1.5}, "in the comonomer 'ZQ'"),
        ({"MMA (%)": 50, "MA (%)": 50}, "'MA' is ambiguous"),
        ({"diisocyanate": "MDI", "polyol": "PTHF 1000", "extender": "BDO", "x": 1}, "fractions"),
        ({"monomer 1": "St", "monomer 2": "", "ratio": "70:30"}, "one number for each"),
        ({"polymer": "PLGA", "GA:LA": "25:75"}, "needs its shares"),
        ({"monomer": "MMA", "partner": "styrene"}, "Several columns"),
        ({"soft segment": "PEG 400", "isocyanate": "MDI"}, "Several columns"),
    ],
)
def test_no_monomer_is_passed_over(columns, cause):
    try:
        message = read(columns)
    except TableError as error:
        message = str(error)
    assert cause in message


def test_the_options_for_monomers():
    assert read({"SMILES": "C=CCl"}, monomers=True) == Polymer("PVC")
    assert read({"monomer": "CC(Cl)"}, implicit_ends=True) == Polymer("PVC")
    assert read({"polymer": "GMA"}, mechanism="vinyl") == Polymer("PGMA")
    assert read({"polymer": "GMA", "how": "vinyl"}, mechanism="how") == Polymer("PGMA")
    assert read({"polymer": "PLGA", "LA:GA": "3:1"}, fraction_column="LA:GA") == Polymer("PLGA 3:1")
    with pytest.raises(TableError, match="nor a mechanism"):
        read({"polymer": "GMA"}, mechanism="vynil")


def test_built_units_are_a_column_only_where_there_are_some():
    found = polyloop.predict(["MMA", "PS", "EG"], "builtin")
    assert found.repeat_units.tolist() == ["*CC(*)(C)C(=O)OC", "*CC(*)c1ccccc1", ""]
    assert "<img" in found._repr_html_()
    assert "repeat_units" not in polyloop.predict(["PS", "70% PS + 30% *CC*", "lignin"], "builtin")
    assert polyloop.screen(["MMA", "BA"], "builtin", where="tg>300").repeat_units.size == 1


def test_units_on_a_later_page_are_told(tmp_path, caplog):
    (path := tmp_path / "long.csv").write_text("polymer\n" + "*CC*\n" * 10_001 + "styrene\n")
    with caplog.at_level(logging.INFO, "polyloop"):
        polyloop.predict_to_file(path, tmp_path / "out.csv", "builtin", n_jobs=1)
    assert "Built *CC(*)c1ccccc1 from 'styrene'" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "abbreviation,SMILES\nZMA,C=C(C)C(=O)OC1CCCC1\n",
        "ZMA,C=C(C)C(=O)OC1CCCC1\n",
        "Our monomers\n\nname,SMILES\nZMA,C=C(C)C(=O)OC1CCCC1\n",
        "Name;Meaning\r\n ZMA ;cyclopentyl methacrylate\r\n\r\n",
        f"structure\tsupplier\tcode\n{ZMA}\tours\tZMA\n",
        "name,abbreviation,SMILES\ncyclopentyl ester,ZMA,C=C(C)C(=O)OC1CCCC1\n",
    ],
)
def test_a_file_of_names(content, tmp_path):
    (path := tmp_path / "ours.csv").write_text(content, newline="")
    assert read({"polymer": "zma"}, names=path) == Polymer(ZMA)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A1,C=CC\nA1,C=CF\n", "row 2: 'A1' has another meaning"),
        ("A1,C=CC\nA2,\n", "row 2: a cell is empty"),
        ("A1,C=CC\nA2,lignin\n", "For the name 'A2'.*known name"),
        ("A1,PS~100\n", "without a chain length"),
        ("A1\nA2\n", "two columns"),
    ],
)
def test_a_bad_file_of_names(content, cause, tmp_path):
    (path := tmp_path / "ours.csv").write_text(content)
    with pytest.raises(TableError, match=cause):
        read({"polymer": "PS"}, names=path)


def test_a_lab_name_stands_wherever_a_name_does_and_comes_first():
    assert read({"ZMA (mol%)": 70, "BA (mol%)": 30}, names=OURS) == Polymer("P1", names=OURS)
    assert Polymer("poly(St-alt-MA)", names=OURS) == Polymer("alternating: St + maleic anhydride")
    assert Polymer("PS", names={"PS": "propylene sulfide"}) == Polymer("*CC(C)S*")
    assert Polymer("ZMA~50", names=OURS).written == f"{ZMA}~50"


def test_a_model_remembers_its_names(run, tmp_path):
    pd.Series(OURS, name="meaning").rename_axis("name").to_csv("ours.csv")
    shares = pd.DataFrame({"ZMA (wt%)": range(0, 101, 10), "BA (wt%)": range(100, -1, -10)})
    shares.assign(Tg=220 + 1.3 * shares["ZMA (wt%)"]).to_csv("lab.csv", index=False)
    train = ("train", "lab.csv", "-t", "Tg", "--method", "gp", "--names", "ours.csv", "-o")
    assert run(*train, "ours.csv")[0] != 0
    status, _, messages = run(*train, "lab.polyloop")
    assert (status, ZMA in messages) == (0, True)
    (tmp_path / "ours.csv").unlink()
    model = polyloop.load("lab.polyloop")
    assert model.names["ZMA"] == OURS["ZMA"]
    assert model.predict(["ZMA", ZMA]) == pytest.approx([350, 350], abs=5)
    assert polyloop.predict("lab.csv", model, nearest=1).Tg_near_1.iloc[-1] == ZMA
    assert polyloop.explain("ZMA", model).value == pytest.approx(model.predict("ZMA")[0])
    assert "ZMA, MA, P1" in run("info", "lab.polyloop")[1]
    assert (
        polyloop.predict("ZMA", model, names={"ZMA": "styrene"}).repeat_units[0]
        == Polymer("PS").units
    )


def test_names_are_structures_that_a_shared_model_must_not_hold(family):
    table = family[:30]
    teacher = polyloop.train(table, "y", "boosting", names=OURS, n_jobs=1)
    assert teacher.holds_structures
    other = polyloop.train(table, "y", "gp", names={"MA": "methyl acrylate"}, n_jobs=1)
    with pytest.raises(PolyloopError, match="differ in what 'MA' names"):
        polyloop.predict("PS", [teacher, other])
    student = polyloop.distill(other, examples=100, epochs=1, n_jobs=1)
    assert (student.names, student.holds_structures) == ({}, False)

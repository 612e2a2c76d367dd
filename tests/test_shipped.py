"""The built-in model and the polyverse pack. Reference values are model-labelled, from memory."""

import io
import os
import subprocess
import sys
import zipfile
from importlib.metadata import EntryPoint, EntryPoints
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from spellings_of import SIDE_GROUPS, respellings

import polyloop
from polyloop.models import installed

ROOT = Path(__file__).parent.parent
BUILT_IN = ROOT / "src/polyloop/models/builtin.polyloop"
SOLUBILITY = BUILT_IN.with_stem("solubility")
PACK = ROOT / "packs/polyverse/polyloop_polyverse/polyverse.polyloop"

# Tg (K), and the density (g/cm³) and refractive index of an ordinary sample.
EVERYDAY = {
    "polyethylene": (195, 0.94, 1.53),
    "polypropylene": (255, 0.85, 1.48),
    "polyisobutylene": (200, 0.88, 1.51),
    "cis-polyisoprene": (203, 0.91, 1.52),
    "polystyrene": (373, 1.05, 1.59),
    "PMMA": (378, 1.17, 1.49),
    "PVC": (354, 1.39, 1.54),
    "PVDF": (235, 1.78, 1.42),
    "PTFE": (193, 2.17, 1.35),  # the lower of the two transitions that are called its Tg
    "PAN": (372, 1.18, 1.52),
    "poly(vinyl acetate)": (305, 1.19, 1.47),
    "poly(vinyl alcohol)": (358, 1.26, 1.50),
    "PEO": (208, 1.12, 1.46),
    "PET": (345, 1.33, 1.57),
    "PLA": (331, 1.25, 1.46),
    "PC": (423, 1.20, 1.585),
    "nylon 6": (325, 1.08, 1.53),
    "nylon 6,6": (330, 1.07, 1.53),
    "PEEK": (418, 1.26, 1.67),
    "PDMS": (150, 0.97, 1.41),
}


@pytest.fixture(scope="module")
def shipped():
    return [polyloop.load(path) for path in (BUILT_IN, PACK)]


@pytest.mark.parametrize(("name", "known"), EVERYDAY.items())
def test_an_everyday_polymer_gets_sensible_values(name, known):
    found = polyloop.predict(name, "builtin").iloc[0]
    assert found.tg_pred == pytest.approx(known[0], abs=30)
    assert found.density_pred == pytest.approx(known[1], rel=0.09)
    assert found.refractive_index_pred == pytest.approx(known[2], abs=0.05)


@pytest.mark.parametrize(
    ("name", "density", "index"), [("PMMA", 1.18, 1.491), ("PS", 1.05, 1.590), ("PC", 1.20, 1.587)]
)
def test_an_interval_holds_the_measured_density_and_index(name, density, index):
    found = polyloop.predict(name, "builtin").iloc[0]
    assert found.density_low < density < found.density_high < found.density_low + 0.2
    assert found.refractive_index_low < index < found.refractive_index_high


def test_a_simulated_property_knows_no_silicon():
    found = polyloop.predict("PDMS", "builtin", reasons=True).iloc[0]
    assert (found.bulk_modulus_in_domain, found.bulk_modulus_reason) == (False, "unseen element Si")


@pytest.mark.parametrize("path", [BUILT_IN, PACK], ids=["builtin", "pack"])
def test_selectivities_are_the_ratios_of_the_permeabilities_and_no_bound_is_impossible(path):
    strange = ["*C#C*", "*[Sn](*)(C)C", "*CC(*)C(=O)[O-].[Na+]", "*N=S*", "PIM-1", "cellulose"]
    found = polyloop.predict([*EVERYDAY, *strange], path, confidence=0.999)
    for fast, slow in (("CO2", "CH4"), ("CO2", "N2"), ("O2", "N2")):
        ratio = 10 ** (found[f"perm_{fast}_pred"] - found[f"perm_{slow}_pred"])
        assert found[f"sel_{fast}_{slow}_pred"].tolist() == pytest.approx(ratio.tolist(), rel=1e-4)
    assert found.sel_O2_N2_pred[: len(EVERYDAY)].between(1.5, 15).all()
    lows = found.filter(regex="^(?!perm_|electron_affinity|atomization).*_low$")
    assert lows.shape[1] >= 6
    assert (lows >= 0).all(axis=None)


@pytest.mark.parametrize("models", [["builtin", PACK], [PACK, "builtin"]], ids=["after", "before"])
def test_where_the_pack_has_the_same_property_it_gives_the_one_answer(models):
    found, alone = (polyloop.predict("PS", each).iloc[0] for each in (models, PACK))
    assert not [title for title in found.index if "_2_" in title]
    assert (found.perm_O2_pred, found.sel_O2_N2_pred) == (alone.perm_O2_pred, alone.sel_O2_N2_pred)
    assert (found.perm_O2_model, found.tg_model) == ("polyverse", "builtin")
    chosen = polyloop.predict("PS", models, target=["perm_O2", "tg"]).iloc[0]
    assert (chosen.perm_O2_pred, chosen.tg_pred) == (found.perm_O2_pred, found.tg_pred)


def test_a_halogen_on_polystyrenes_ring_makes_no_semiconductor():
    found = polyloop.predict([f"*CC(*)c1ccc({each})cc1" for each in ("F", "Cl", "Br")], PACK)
    assert found.bandgap_pred.tolist() == pytest.approx([4.8] * 3, abs=0.5)


@settings(max_examples=300)
@given(respellings())
def test_no_shipped_prediction_depends_on_the_spelling(shipped, spellings):
    for model in shipped:
        first, second = model.predict(spellings) / [target.scale for target in model.targets]
        assert first == pytest.approx(second, abs=1e-3)


@pytest.mark.parametrize("group", SIDE_GROUPS)
def test_no_shipped_prediction_depends_on_the_multiple(shipped, group):
    for model in shipped:
        values = model.predict(["*" + f"CC(C)({group})" * copies + "*" for copies in (1, 2, 3)])
        assert np.ptp(values / [target.scale for target in model.targets], axis=0).max() < 1e-3


def test_two_isocyanates_in_a_unit_make_no_metal():
    one, two = "*CC(*)(C)C(=O)OCCN=C=O", "*CC(*)(C)C(=O)OC(CN=C=O)CN=C=O"
    assert polyloop.predict([one, two], PACK).bandgap_pred.tolist() == pytest.approx(
        [5.23, 5.23], abs=0.5
    )


@pytest.mark.parametrize(
    ("stated", "plain", "reason"),
    [
        ("*C[C@](*)(C)C(=O)OC", "PMMA", "tacticity (isotactic)"),
        ("sPP", "PP", "tacticity (syndiotactic)"),
        ("PS~5", "PS~5000", "a short chain"),
        ("{[][$]CC(c1ccccc1)[$][]}|gauss(900, 90)|", "PS", "a short chain"),
        ("block 500: 30% PS + 70% PBD", "30% PS + 70% PBD", "long blocks"),
        ("{$CC(c1ccccc1)$}{$CC=CC$}", "50% PS + 50% PBD", "long blocks"),
    ],
)
def test_what_the_shipped_models_never_learned_is_out_of_their_domain(stated, plain, reason):
    found = polyloop.predict([stated, plain], ["builtin", PACK], reasons=True)
    assert found.tg_in_domain[1]
    # Tg and Tm have learned tacticity and length, and a rubber's stiffness has its own reason.
    assert not found.filter(regex="^(?!t[gm]_).*_in_domain").iloc[0].any()
    reasons = found.filter(regex="^(?!t[gm]_|tensile|elongation).*_reason").iloc[0]
    assert all(reason in each for each in reasons)
    assert found.tg_in_domain[0] == (reason != "long blocks")


def test_a_copolymers_tg_lies_near_the_fox_equation():
    styrene, acrylate, half = polyloop.load("builtin").predict(
        ["PS", "poly(butyl acrylate)", "50wt% PS + 50wt% poly(butyl acrylate)"]
    )[:, 0]
    assert half == pytest.approx(2 / (1 / styrene + 1 / acrylate), abs=20)


def test_the_pack_knows_insulators_from_conductors_and_barriers_from_membranes():
    found = polyloop.predict(["PE", "PS", "polythiophene", "PET", "PDMS", "PIM-1"], PACK)
    assert found.bandgap_pred[:3].tolist() == pytest.approx([6.9, 5.1, 1.7], abs=0.7)
    assert found.perm_O2_pred[3:].tolist() == pytest.approx([-1.2, 2.8, 2.8], abs=0.7)
    assert (found.perm_CO2_pred > found.perm_N2_pred).all()


def test_shipped_models_are_small_hold_no_rows_and_carry_their_cards():
    assert BUILT_IN.stat().st_size + SOLUBILITY.stat().st_size < 5e6
    assert PACK.stat().st_size < 5e6
    for path in (BUILT_IN, SOLUBILITY, PACK):
        model = polyloop.load(path)
        assert not model.holds_structures
        assert not [name for name in zipfile.ZipFile(path).namelist() if name.endswith(".txt")]
        assert all(text for name, text in vars(model.card).items() if name != "replaces")
        assert model.card.name == path.stem
        for target in model.targets:
            basis, scores = model.card.properties[target.name].basis, model.scores[target.name]
            assert basis in ("measurement", "DFT", "molecular dynamics")
            assert scores["held_out"] == "families"
            assert ({"accuracy"} if target.classes else {"rmse", "coverage"}) <= set(scores)


def test_a_pack_is_found_through_its_entry_point(run, model, tmp_path, monkeypatch):
    model.save(tmp_path / "own.polyloop")
    (tmp_path / "own_pack.py").write_text(f"MODEL = {str(tmp_path / 'own.polyloop')!r}")
    monkeypatch.syspath_prepend(tmp_path)
    points = [EntryPoint("own", "own_pack:MODEL", installed.GROUP)]
    monkeypatch.setattr(installed, "entry_points", lambda group: EntryPoints(points))
    assert {"tg_pred", "Tg (K)_pred"} <= set(polyloop.predict("PS"))
    assert "tg_pred" not in polyloop.predict("PS", "own")
    assert "tg_2_pred" in polyloop.predict("PS", ["builtin", "builtin"])
    assert "Hayashi" in run("info")[1]
    points.append(EntryPoint("lost", "no_such_module:MODEL", installed.GROUP))
    assert "The pack 'lost' is broken" in run("predict", "PS")[2]


def test_a_terminal_gets_everyday_units_reasons_and_where_each_value_comes_from(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "160")
    out = run("predict", "PDMS", "CCO", "-m", "builtin")[1]
    lines, found = out.splitlines(), polyloop.predict("PDMS", "builtin").iloc[0]
    first = {word: next(n for n, x in enumerate(lines) if word in x) for word in ("glass", "O2 p")}
    celsius, barrer = (lines[n + 1].split() for n in first.values())
    assert (float(celsius[0]), celsius[-1]) == (pytest.approx(found.tg_pred - 273.15, abs=5), "°C")
    assert (float(barrer[0]), barrer[-1]) == (pytest.approx(10**found.perm_O2_pred, 0.06), "Barrer")
    (modulus,) = (line for line in lines if "bulk modulus" in line)
    assert all(word in modulus for word in (" to ", "GPa", "OUT OF DOMAIN"))
    assert any(x.split() == [modulus.split()[-1], "unseen", "element", "Si"] for x in lines)
    for text in ("no ends are marked", "predicted from measurements: tg", "polyloop info builtin"):
        assert text in out


def test_the_wheels_answer_alone_without_pytorch(tmp_path):
    pytest.importorskip("hatchling")
    for project in (ROOT, ROOT / "packs/polyverse"):
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
        subprocess.run(build, cwd=project, check=True, capture_output=True)
    for wheel in tmp_path.glob("*.whl"):
        zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    program = (
        "import sys, polyloop.cli.main as cli; assert not cli.main(['predict', 'PS', '*CC(*)Cl']);"
        "assert 'site/polyloop' in cli.__file__.replace(chr(92), '/');"
        "assert not {'torch', 'sklearn', 'pandas', 'lightgbm'} & set(sys.modules)"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    out = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
    found = pd.read_csv(io.BytesIO(out))
    assert (found.tg_unit[0], found.bandgap_basis[1]) == ("K", "DFT")
    assert (tmp_path / "site/polyloop/models" / SOLUBILITY.name).exists()


def test_rings_and_hydrogen_bonds_raise_tg_and_flexible_links_lower_it():
    effects = polyloop.explain_model("builtin", "tg", n_jobs=1).set_index(["group", "place"]).effect
    raising = [("benzene ring", "backbone"), ("amide", "backbone")]
    lowering = [("ether oxygen", "backbone"), ("methylene", "backbone")]
    assert effects[raising].min() > 30
    assert effects[lowering].max() < -30
    alcohol = polyloop.explain("poly(vinyl alcohol)", "builtin").groups.set_index("group")
    assert alcohol.contribution["hydroxyl"] > 30

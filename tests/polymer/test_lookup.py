"""Names and CAS numbers outside the lists resolve rightly or not at all."""

import pytest
from rdkit import Chem

from polyloop.polymer.naming import lookup
from polyloop.polymer.naming.compounds import monomers, solvents
from polyloop.polymer.naming.lookup import is_installed, look_up


@pytest.fixture
def library():
    pytest.importorskip("chemicals")


@pytest.fixture
def no_database(monkeypatch):
    """Fail the test if it reaches the database."""
    look_up.cache_clear()
    monkeypatch.setattr(lookup, "_database", lambda: pytest.fail("the database was loaded"))
    yield
    look_up.cache_clear()


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize(
    ("text", "smiles"),
    [
        ("n-heptyl acrylate", "C=CC(=O)OCCCCCCC"),
        ("Heptyl  Acrylate", "C=CC(=O)OCCCCCCC"),
        ("2499-58-3", "C=CC(=O)OCCCCCCC"),
        ("2499–58–3", "C=CC(=O)OCCCCCCC"),
        ("nonyl methacrylate", "C=C(C)C(=O)OCCCCCCCCC"),
        ("p-methoxy styrene", "C=Cc1ccc(OC)cc1"),
        ("para-nitrostyrene", "C=Cc1ccc([N+](=O)[O-])cc1"),
        ("N-ethyl maleimide", "CCN1C(=O)C=CC1=O"),
        ("3-vinylpyridine", "C=Cc1cccnc1"),
        ("propylene sulphide", "CC1CS1"),
        ("diethyl fumarate", "CCOC(=O)/C=C/C(=O)OCC"),
        ("diethyl maleate", r"CCOC(=O)/C=C\C(=O)OCC"),
    ],
)
def test_a_sound_name_or_number_gives_its_structure(text, smiles):
    assert is_installed()
    assert look_up(text) == Chem.CanonSmiles(smiles)


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize(
    "text",
    [
        *("chlorostyrene", "vinylpyridine", "butene", "xylene", "divinylbenzene"),  # no locants
        "diaminopropane",  # filed under diaminophenol
        *("1321-74-0", "1331-28-8", "26471-62-5", "25265-71-8"),  # mixtures of isomers
        *("25014-15-7", "25791-96-2", "neoprene", "cellulose"),  # polymers
        *("acrylate", "terephthalate", "sodium benzoate"),  # ions and salts
    ],
)
def test_a_text_for_no_single_molecule_is_not_resolved(text):
    assert look_up(text) is None


@pytest.mark.usefixtures("library")
def test_the_library_never_contradicts_a_listed_cas_number():
    found = [(compound, look_up(compound.cas)) for compound in monomers() + solvents()]
    found = [(compound, smiles) for compound, smiles in found if smiles]
    assert len(found) > 300
    for compound, smiles in found:
        ours, theirs = (Chem.CanonSmiles(s, useChiral=False) for s in (compound.smiles, smiles))
        assert ours == theirs, compound.name


@pytest.mark.usefixtures("no_database")
@pytest.mark.parametrize(
    "text",
    [
        *("", "MMA", "C8H8", "C=Cc1ccccc1", "*CC*", "Styron 666", "sample 12", "ethylene " * 30),
        *("polystyrene", "poly(vinyl acetate)", "dextran", "lignin", "9003-53-6"),
        *("isononyl acrylate", "dipropylene glycol", "trans-2-butene", "(1R)-camphene"),
        "100-42-6",  # a wrong check digit
    ],
)
def test_a_hopeless_text_does_not_load_the_database(text):
    assert look_up(text) is None


@pytest.mark.usefixtures("no_database")
def test_nothing_resolves_without_the_library(monkeypatch):
    monkeypatch.setattr(lookup, "find_spec", lambda name: None)
    assert not is_installed()
    assert look_up("heptyl acrylate") is None
    assert look_up("2499-58-3") is None

"""Reading in bulk must give just what reading one text at a time gives."""

import random
from pathlib import Path

import numpy as np
import pytest
from rdkit import Chem

from polyloop import Polymer
from polyloop.graph import bulk_reading
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.bulk_reading import canonical_in_bulk, read_in_bulk
from polyloop.graph.colours import distinct
from polyloop.polymer.structure import Homopolymer

COMMON = (Path(__file__).parents[1] / "cases/common_units.txt").read_text().split()
# In each, a piece is written as in another, and means something else.
AWKWARD = [
    *(
        "*CC(*)c1ccc(C)cc1",
        "*CCc1ccc(*)cc1",
        "*CC1(*)c2ccccc2-c2ccccc21",
        "*c1ccc2c(c1)Cc1cc(*)ccc1-2",
    ),
    *("*c1ccccc1c1ccccc1*", "*C1=CC=C(*)C=C1", "*c1cc(=O)c(*)cc1=O", "*C1CC2(C1)CC(*)C2"),
    *(
        "*CC(*)OCl(=O)(=O)=O",
        "*CC(*)CI(=O)=O",
        "*CC(*)OI(=O)=O",
        "*CC(*)N(=O)=O",
        "*CC(*)[N+](=O)[O-]",
    ),
    *(
        "*C[C@H](*)C",
        "*C[C](*)C",
        "[*][Si](C)(C)O[*]",
        "*c1cc(*)[nH]c1",
        "*c1cc(*)[se]c1",
        "C(*)(*)Br",
    ),
    *("*C(CC1CC1*)C", "*C1CC(C1)C1CC1*", "*C(C1)CC1*", "*c1cc(*)c1C"),
]
INSERTED = [*"CcNnOosSFIPB=#-()12*", "", "", "[N+]", "[O-]", "[nH]", "(=O)", "Cl", "[Si]", "[CH2]"]


@pytest.fixture(autouse=True)
def nothing_known(monkeypatch):
    monkeypatch.setattr(bulk_reading, "_known", bulk_reading._NOTHING)


def check(texts):
    """Return how many were read, having compared each with the usual reader's."""
    found = read_in_bulk(texts)
    for (text, polymer), canonical in zip(
        found.items(), canonical_in_bulk([*found.values()]), strict=True
    ):
        usual = Polymer(text)
        (ours,), (theirs,) = polymer.chain.units, usual.chain.units
        assert (ours.ends, polymer.structure.heavy_atoms) == (
            theirs.ends,
            usual.structure.heavy_atoms,
        )
        assert np.array_equal(ours.atoms, theirs.atoms), text
        assert np.array_equal(ours.bonds, theirs.bonds), text
        assert (polymer.smiles, canonical) == (usual.smiles, usual.canonical)
    return len(found)


def test_every_spelling_is_read_as_rdkit_reads_it():
    texts = [*COMMON, *AWKWARD]
    for mol in map(Chem.MolFromSmiles, texts.copy()):
        for kekule in (False, True):
            texts += Chem.MolToRandomSmilesVect(mol, 3, randomSeed=1, kekuleSmiles=kekule)
    assert check(texts) > 0.7 * len(set(texts))


def test_a_mistyped_text_is_left_alone_or_read_as_rdkit_reads_it():
    chance, texts = random.Random(0), [*COMMON, *AWKWARD]
    for text in chance.choices(texts, k=6_000):
        place = chance.randrange(len(text))
        texts.append(text[:place] + chance.choice(INSERTED) + text[place + chance.randrange(2) :])
    assert check(texts) > 500


@pytest.mark.parametrize("text", ["*C)(C*", "*C1CC*", "*C11C*", "*Cc*", "*CC(*)(C)(C)C"])
def test_a_batch_may_have_no_good_text(text):
    assert read_in_bulk([text] * 20) == {}


def test_rdkit_is_asked_only_about_new_pieces(monkeypatch):
    texts = [f"*{'C' * a}OC(=O){'C' * b}c1ccc(*)cc1" for a in range(1, 11) for b in range(1, 11)]
    asked, read = [], Homopolymer.read
    monkeypatch.setattr(Homopolymer, "read", lambda text: asked.append(text) or read(text))
    assert len(read_in_bulk(texts)) == 100
    assert len(asked) == 1


def test_a_unit_from_metathesis_is_the_same_chain():
    texts = [
        f"*=C{each}"
        for n in range(1, 7)
        for each in (f"C1CC(C=*)C({'C' * n})C1", f"{'C' * n}OCC=*")
    ]
    ours, theirs = PolymerBatch(read_in_bulk(texts).values()), PolymerBatch(map(Polymer, texts))
    assert ours.identities.tolist() == theirs.identities.tolist()
    assert [each.smiles for each in ours] == texts
    assert canonical_in_bulk(ours) == [each.canonical for each in theirs]


def test_colours_that_differ_only_in_their_last_bits_are_told_apart():
    examples, numbers = distinct(np.array([5, 4, 2**63, 5, 4], np.uint64))
    assert (examples.tolist(), numbers.tolist()) == ([1, 0, 2], [1, 0, 2, 1, 0])

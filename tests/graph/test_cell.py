from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import GetConnectivityInvariants
from rdkit_reference import cell_edges, rdkit_edges
from spellings_of import chains, unit_of

from polyloop import Polymer
from polyloop.graph.cell import build_cell
from polyloop.graph.colours import colour_of
from polyloop.graph.refinement import refine


def cell_of(*texts):
    return build_cell([Polymer(text).chain for text in texts])


@settings(max_examples=200)
@given(chains)
def test_the_cell_has_the_chemistry_of_the_middle_of_an_oligomer(pieces):
    assert cell_edges(unit_of(pieces)) == rdkit_edges(unit_of(pieces))


def test_a_wrap_bond_may_be_a_loop_or_a_second_bond():
    assert cell_of("*C*").source.tolist() == cell_of("*C*").target.tolist() == [0, 0]
    assert sorted(cell_of("*CC*").source) == [0, 0, 1, 1]


def test_polyacetylene_is_not_benzene():
    cell = cell_of("*C=CC=CC=C*")
    assert cell.conjugated.all()
    assert not cell.aromatic.any()
    assert not cell.in_ring.any()


@pytest.mark.parametrize(
    ("text", "atoms"),
    [("PS", 2), ("*Oc1ccc(*)c2ccccc12", 11), ("*OC1(*)c2ccccc2-c2ccccc12", 2), ("PET", 12)],
)
def test_the_backbone_holds_the_ring_systems_that_it_runs_through(text, atoms):
    assert cell_of(text).backbone.sum() == atoms


@pytest.mark.parametrize(
    ("text", "geometry"),
    [("cis-polyisoprene", 1), ("trans-polyisoprene", 2), (r"*C/C(Cl)=C\C*", 1)],
)
def test_cis_and_trans_refer_to_the_backbone(text, geometry):
    assert set(cell_of(text).geometry) == {0, geometry}


def test_weights_add_up_at_each_port_and_in_each_polymer():
    cell = cell_of("PET", "block: 20% PS + 50% PEO + 30% PE", "PIM-1", "regio-random: PP")
    assert np.allclose(np.bincount(cell.entry, cell.weight), 1)
    assert np.allclose(np.bincount(cell.polymer, cell.share), 1)
    assert (cell.exit[cell.reverse] == cell.entry).all()


def test_an_environment_is_held_once():
    found = refine(cell_of("*C*", "*CCCCCC*", "*CC*"), depth=3)
    assert len(found.edge_kinds) == len(found.atom_kinds) == 1
    assert [len(level.kinds) for level in found.levels] == [1, 1, 1]


def test_colours_are_the_published_splitmix64():
    assert colour_of(np.array([0])).tolist() == [0xE220A8397B1DCDAF]


def test_rdkits_atom_hashes_tell_all_kinds_apart():
    """`Unit` looks atoms up by these hashes."""
    kinds = {}
    for neighbours in range(7):
        mol = Chem.MolFromSmiles("[C]" + "(C)" * neighbours, sanitize=False)
        mol.UpdatePropertyCache(strict=False)
        atom = mol.GetAtomWithIdx(0)
        for kind in product(range(119), range(-3, 6), range(5)):
            (
                atom.SetAtomicNum(kind[0]),
                atom.SetFormalCharge(kind[1]),
                atom.SetNumExplicitHs(kind[2]),
            )
            assert kinds.setdefault(GetConnectivityInvariants(mol, False)[0], kind) == kind

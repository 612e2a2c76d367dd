"""What an input may state about a chain that its atoms' environments do not show."""

from enum import IntEnum

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic.table import count_dyads
from polyloop.graph.batch import PolymerBatch
from polyloop.polymer.chain import Chain
from polyloop.polymer.notation.detection import has_blocks

SHORT_CHAIN = 10_000  # g/mol; below it, chain ends lower polystyrene's Tg by over 10 K
LONG_BLOCKS, VERY_LONG_BLOCKS = 20, 200  # units between two junctions, past which phases part


class Statement(IntEnum):
    """Something that a text may state and a model may not have learned. Files store the numbers."""

    ISOTACTIC = 0
    SYNDIOTACTIC = 1
    CIS_OR_TRANS = 2
    SHORT_CHAIN = 3
    VERY_LONG_BLOCKS = 4
    LONG_BLOCKS = 5


TACTICITY = (Statement.ISOTACTIC, Statement.SYNDIOTACTIC)
STEREO = (*TACTICITY, Statement.CIS_OR_TRANS)
IN_WORDS = {
    Statement.ISOTACTIC: "tacticity (isotactic)",
    Statement.SYNDIOTACTIC: "tacticity (syndiotactic)",
    Statement.CIS_OR_TRANS: "cis or trans",
    Statement.SHORT_CHAIN: f"a short chain (under {SHORT_CHAIN // 1_000} kg/mol)",
    Statement.VERY_LONG_BLOCKS: f"long blocks (over {VERY_LONG_BLOCKS} units)",
    Statement.LONG_BLOCKS: f"long blocks (over {LONG_BLOCKS} units)",
}


def statements_of(polymers: PolymerBatch) -> Array:
    """Tell whether each polymer makes each statement: (polymers, statements)."""
    mixture, sequences, cell = polymers.mixture, polymers.sequences, polymers.cell
    geometries = np.bincount(cell.polymer[cell.source], cell.geometry, len(sequences))
    found = np.zeros((len(polymers), len(Statement)), bool)
    stereo = np.column_stack([count_dyads(sequences, cell)[:, :2], geometries])
    found[:, STEREO] = mixture @ stereo > 0
    found[:, Statement.SHORT_CHAIN] = molar_masses(polymers) < SHORT_CHAIN
    for row, polymer in enumerate(polymers):
        if len((chain := polymer.chain).units) > 1:
            blocks = round(_block_length(chain), 6)
            found[row, Statement.VERY_LONG_BLOCKS] = blocks > VERY_LONG_BLOCKS
            # BigSMILES gives each block once, so without its mass it is a good part of a chain.
            is_whole = "|" not in polymer.written and has_blocks(polymer.written)
            found[row, Statement.LONG_BLOCKS] = blocks > LONG_BLOCKS or is_whole
    return found


def molar_masses(polymers: PolymerBatch) -> Array:
    """Return each chain's molar mass in g/mol, which is infinite unless it states its length."""
    masses = np.full(len(polymers), np.inf)
    for row, polymer in enumerate(polymers):
        if length := polymer.degree_of_polymerization:
            masses[row] = length * polymer.structure.unit_mass
    return masses


def _block_length(chain: Chain) -> float:
    """Return the mean number of units in a block, or 0 if chance alone would give as many."""
    fractions = np.array(chain.fractions)
    junctions = sum(
        chain.fractions[port // 2] * weight / 2
        for port, partner, weight in chain.links
        if port // 2 != partner // 2
    )
    return 1 / max(junctions, 1e-9) if junctions < 0.99 * (1 - fractions @ fractions) else 0

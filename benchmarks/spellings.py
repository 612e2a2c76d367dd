"""Figure S1 of Antoniuk et al.: four spellings of poly(ethylene oxide) and their descriptors."""

from itertools import combinations

import numpy as np
import store
from antoniuk import arguments, measurements
from matplotlib.figure import Figure
from rdkit import Chem
from rdkit.Chem import Descriptors

from polyloop import Polymer
from polyloop.features.descriptors import DESCRIPTORS

SPELLINGS = ("*CCO*", "*COC*", "CCO", "COC")


def main() -> None:
    folder, tg, _ = arguments(__doc__)
    molecules = map(Chem.MolFromSmiles, SPELLINGS)
    written = np.array(
        [list(Descriptors.CalcMolDescriptors(m, np.nan).values()) for m in molecules]
    )
    ours = DESCRIPTORS.compute([Polymer(s, implicit_ends=True) for s in SPELLINGS], "canonical")
    rows = [
        [f"`{SPELLINGS[a]}` and `{SPELLINGS[b]}`"]
        + [int((~np.isclose(each[a], each[b], equal_nan=True)).sum()) for each in (written, ours)]
        for a, b in combinations(range(len(SPELLINGS)), 2)
    ]
    title = f"Descriptors that differ, of {len(DESCRIPTORS.columns)}"
    store.print_table(title, ["", "as written", "canonical"], rows)
    ether = written[:, DESCRIPTORS.columns.index("fr_ether")]
    print("\nfr_ether as written:", dict(zip(SPELLINGS, ether.tolist(), strict=True)))

    largest = np.nanmax(np.abs(DESCRIPTORS.compute(measurements(tg).polymers, "as-written")), 0)
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    panels = figure.subplots(2, sharex=True)
    for axes, values, name in zip(
        panels, (written, ours), ("as written", "canonical"), strict=True
    ):
        shares = np.abs(values) / np.where(largest > 0, largest, 1)
        image = axes.imshow(
            shares, aspect="auto", cmap="Blues", vmin=0, vmax=1, interpolation="none"
        )
        axes.set_yticks(range(len(SPELLINGS)), SPELLINGS)
        axes.set_title(name, loc="left")
    panels[1].set_xlabel("RDKit descriptor")
    figure.colorbar(image, ax=panels, label="share of the Tg table's largest")
    folder.mkdir(parents=True, exist_ok=True)
    store.save_figure(figure, folder / "periodic-figure-s1.png")


if __name__ == "__main__":
    main()

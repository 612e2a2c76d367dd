"""One prediction, explained."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.explaining.contributions import Decomposition
from polyloop.models.card import Property
from polyloop.pages import render
from polyloop.polymer.depiction.picture import Colour, Panel, as_png, as_svg, subscripts
from polyloop.rounding import rounded
from polyloop.runtime.files import PathLike, write_atomically
from polyloop.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

_RAISES, _LOWERS = np.array([0.96, 0.51, 0.25]), np.array([0.33, 0.62, 0.92])  # orange and blue


def check_picture(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (".svg", ".png"):
        raise PolyloopError(f"Cannot write {path}: name a picture .svg or .png.")


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `polyloop.explain` returns. The contributions add up to `value` minus `baseline`."""

    target: str
    stated: Property
    parts: Decomposition
    place: int

    @property
    def value(self) -> float:
        return float(self.parts.prediction.values[self.place])

    @property
    def baseline(self) -> float:
        """The mean of the training values."""
        return float(self.parts.baseline[self.place])

    @property
    def is_out_of_domain(self) -> bool:
        return bool(self.parts.prediction.in_domain[self.place] == 0)

    def rows(self) -> list[dict[str, Any]]:
        """Each kind of group on the backbone or off it, the weightiest first."""
        found: dict[tuple[str, bool], Array] = {}
        groups = (group for unit in self.parts.units for group in unit.groups)
        amounts = self.parts.shares, self.parts.contributions[:, self.place]
        for group, *each in zip(groups, *amounts, strict=True):
            key = group.name, group.on_backbone
            found[key] = found.get(key, 0) + np.array(each)
        rows = [
            {"group": name, "place": "backbone" if on_backbone else "side"}
            | {"share": float(share), "contribution": float(part)}
            for (name, on_backbone), (share, part) in found.items()
        ]
        return sorted(rows, key=lambda row: -abs(row["contribution"]))

    @property
    def groups(self) -> "pd.DataFrame":
        """`group`, its `place`, its `share` of the heavy atoms, and its `contribution`."""
        return Table.of_rows(self.rows()).to_frame()

    def amount(self, value: float, sign: str = "") -> str:
        """A number in the property's unit, to the digits that the interval leaves worth reading."""
        found = self.parts.prediction[self.place]
        width = float(found.high - found.low)
        return f"{rounded(value, width, sign)} {self.stated.unit}".strip()

    def summary(self) -> str:
        basis = f" ({self.stated.basis})" * bool(self.stated.basis)
        return (
            f"{self.stated.label}{basis}: {self.amount(self.value)}, which is "
            f"{self.amount(self.value - self.baseline, '+')} from the training mean of "
            f"{self.amount(self.baseline)}" + "; OUT OF DOMAIN" * self.is_out_of_domain
        )

    def svg(self, with_caption: bool = False) -> str:
        return as_svg(self._panels(), self._caption() * with_caption)

    def save(self, path: PathLike) -> None:
        """The picture with its leading groups, as SVG or PNG."""
        check_picture(path)
        is_png = Path(path).suffix.lower() == ".png"
        content = as_png(self._panels(), self._caption()) if is_png else self.svg(True).encode()
        with write_atomically(path) as stream:
            stream.write(content)

    def _caption(self) -> str:
        lines = [*self.summary().split(", which is "), "orange raises it, blue lowers it"]
        lines += [
            f"{row['group']} ({row['place']}): {self.amount(row['contribution'], '+')}"
            for row in self.rows()[:5]
        ]
        # RDKit reads angle brackets as markup, and its font has only ASCII.
        text = "\n".join(lines).replace("≡", "#").replace("°", "deg ")
        return "".join(
            c for c in unicodedata.normalize("NFKD", text) if c.isascii() and c not in "<>"
        )

    def _panels(self) -> list[Panel]:
        """An atom's colour is its group's contribution for each atom."""
        each = self.parts.contributions[:, self.place] / np.maximum(self.parts.shares, 1e-9)
        strengths = iter(each / (np.abs(each).max() or 1))
        panels, structure = [], self.parts.polymer.structure
        for unit, subscript in zip(self.parts.units, subscripts(structure), strict=True):
            colours: dict[int, Colour] = {}
            for group in unit.groups:
                colours |= dict.fromkeys(group.atoms, _colour(next(strengths)))
            panels.append(Panel(unit.mol, subscript, colours))
        return panels

    def __repr__(self) -> str:
        lines = (
            f"{self.amount(row['contribution'], '+'):>14}  {row['group']} ({row['place']})"
            for row in self.rows()
        )
        return "\n".join([self.summary(), *lines])

    def _repr_html_(self) -> str:
        return render("explanation.html", explanation=self)


def _colour(strength: float) -> Colour:
    red, green, blue = 1 + ((_RAISES if strength > 0 else _LOWERS) - 1) * abs(strength) ** 0.7
    return red, green, blue

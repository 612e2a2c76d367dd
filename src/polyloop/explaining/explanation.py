"""The `Explanation` class presents the group contributions to one prediction."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from polyloop.arrays import Array
from polyloop.errors import PolyloopError
from polyloop.explaining.changes import Change, best_changes
from polyloop.explaining.contributions import Decomposition, Subject
from polyloop.models.card import Property
from polyloop.pages import render
from polyloop.polymer.depiction.picture import Colour, Panel, as_png, as_svg, subscripts
from polyloop.rounding import rounded
from polyloop.runtime.files import PathLike, write_atomically
from polyloop.tables.table import Table

_RAISES, _LOWERS = np.array([0.96, 0.51, 0.25]), np.array([0.33, 0.62, 0.92])  # orange and blue


def check_picture(path: PathLike) -> None:
    """Refuse a path whose suffix is not that of a picture format."""
    if Path(path).suffix.lower() not in (".svg", ".png"):
        raise PolyloopError(f"Cannot write {path}: name a picture .svg or .png.")


@dataclass(frozen=True, repr=False)
class Explanation:
    """An `Explanation` shows how a polymer's chemical groups move one predicted property.

    `polyloop.explain` returns it, and Jupyter shows it as a coloured repeat unit with a table. The
    groups' contributions add up to `value` minus `baseline`. For a target that is learned as its
    logarithm, all are in log10. For classes, they are of one class's probability.

    Attributes
    ----------
    target : str
        The name of the property.
    value : float
        The prediction.
    baseline : float
        The mean of the model's training values.
    groups : pandas.DataFrame
        A row for each kind of group, with its contribution.
    changes : pandas.DataFrame
        The small changes of structure that would raise and lower the property most.
    is_out_of_domain : bool
        Whether the polymer is unlike those that the model was trained on.
    subject : Subject
        The model and its target.
    parts : Decomposition
        The contributions of the individual groups.

    Examples
    --------
    >>> import polyloop
    >>> found = polyloop.explain("polystyrene", "builtin", "tg")
    >>> found.target, found.stated.unit, sorted(found.groups.group)
    ('tg', 'K', ['benzene ring', 'methine', 'methylene'])
    """

    target: str
    subject: Subject
    parts: Decomposition

    @property
    def stated(self) -> Property:
        """Return the `label`, the `unit` and the `basis` of the number that is explained.

        Returns
        -------
        Property

        Examples
        --------
        >>> import polyloop
        >>> polyloop.explain("polystyrene", "builtin", "density").stated.basis
        'measurement'
        """
        return self.subject.stated

    @property
    def value(self) -> float:
        """Return the predicted value of the property.

        Returns
        -------
        float
            The prediction, in the property's unit.

        Examples
        --------
        >>> import polyloop
        >>> 350 < polyloop.explain("polystyrene", "builtin", "tg").value < 400
        True
        """
        return self.parts.value

    @property
    def baseline(self) -> float:
        """Return the mean of the training values, from which the contributions are counted.

        Returns
        -------
        float
            The mean, in the property's unit.

        Examples
        --------
        >>> import polyloop
        >>> found = polyloop.explain("PDMS", "builtin", "tg")
        >>> found.value < found.baseline
        True
        """
        return self.parts.baseline

    @property
    def is_out_of_domain(self) -> bool:
        """Return whether the polymer is unlike those that the model knows this property for.

        Returns
        -------
        bool
            If True, neither the prediction nor the contributions should be trusted.

        Examples
        --------
        >>> import polyloop
        >>> polyloop.explain("PDMS", "builtin", "bulk_modulus").is_out_of_domain
        True
        """
        return self.parts.is_out_of_domain

    def rows(self) -> list[dict[str, Any]]:
        """List the rows of `groups` as plain dictionaries, which are ready for JSON.

        Returns
        -------
        list of dict
            Each has the keys "group", "place", "share" and "contribution".

        Examples
        --------
        >>> import polyloop
        >>> rows = polyloop.explain("polystyrene", "builtin", "tg").rows()
        >>> [(row["group"], row["share"]) for row in rows if row["place"] == "side"]
        [('benzene ring', 0.75)]
        """
        found: dict[tuple[str, str], Array] = {}
        groups = (group for unit in self.parts.units for group in unit.groups)
        amounts = self.parts.shares, self.parts.contributions
        for group, *each in zip(groups, *amounts, strict=True):
            key = group.name, group.place
            found[key] = found.get(key, 0) + np.array(each)
        rows = [
            {"group": name, "place": place, "share": float(share), "contribution": float(part)}
            for (name, place), (share, part) in found.items()
        ]
        return sorted(rows, key=lambda row: -abs(row["contribution"]))

    @property
    def groups(self) -> pd.DataFrame:
        """Tabulate the contribution of each kind of group, the largest in magnitude first.

        Returns
        -------
        pandas.DataFrame
            The columns are the name of the `group`, its `place` ("backbone" or "side"), its `share`
            of the heavy atoms, and its `contribution` in the property's unit. Groups with the same
            name and place are added together.

        Examples
        --------
        >>> import polyloop
        >>> groups = polyloop.explain("nylon 6", "builtin", "tg").groups
        >>> groups.set_index("group").share.sort_index().to_dict()
        {'amide': 0.375, 'methylene': 0.625}
        """
        return Table.of_rows(self.rows()).to_frame()

    @cached_property
    def change_rows(self) -> list[dict[str, Any]]:
        """List the rows of `changes` as plain dictionaries, which are ready for JSON.

        Returns
        -------
        list of dict

        Examples
        --------
        >>> import polyloop
        >>> list(polyloop.explain("PMMA", "builtin", "tg").change_rows[0])
        ['change', 'polymer', 'value', 'difference', 'in_domain']
        """
        return [each._asdict() for each in best_changes(self.subject, self.parts)]

    @property
    def changes(self) -> pd.DataFrame:
        """Tabulate the small changes that would raise and lower the property most.

        Returns
        -------
        pandas.DataFrame
            The `change` in words, the `polymer` that it gives, that polymer's predicted `value`,
            its `difference` from this one's, and whether it is `in_domain`. Those in the domain are
            preferred. Whether the monomer exists or polymerizes is not checked.

        Examples
        --------
        >>> import polyloop
        >>> changes = polyloop.explain("PMMA", "builtin", "tg").changes
        >>> bool(changes.difference.iloc[0] > 0 > changes.difference.iloc[-1])
        True
        """
        return pd.DataFrame(self.change_rows, columns=Change._fields)

    def amount(self, value: float, sign: str = "") -> str:
        """Write a number with the property's unit, rounded to suit the prediction interval.

        Parameters
        ----------
        value : float
            A number in the property's unit, such as a contribution.
        sign : {"", "+"}, default ""
            With "+", a positive number is written with its sign.

        Returns
        -------
        str
            The number, rounded to the second digit of the interval's width, and the unit.

        Examples
        --------
        >>> import polyloop
        >>> polyloop.explain("polystyrene", "builtin", "tg").amount(12.345, "+")
        '+12 K'
        """
        return f"{rounded(value, self.parts.width, sign)} {self.stated.unit}".strip()

    def summary(self) -> str:
        """State the prediction and its distance from the training mean in one line.

        Returns
        -------
        str
            The line ends in "OUT OF DOMAIN" if `is_out_of_domain` is True.

        Examples
        --------
        >>> import polyloop
        >>> polyloop.explain("polystyrene", "builtin", "tg").summary()  # doctest: +ELLIPSIS
        '... K, which is ... K from the training mean of ... K'
        """
        basis = f" ({self.stated.origin})" * bool(self.stated.basis)
        return (
            f"{self.stated.label}{basis}: {self.amount(self.value)}, which is "
            f"{self.amount(self.value - self.baseline, '+')} from the training mean of "
            f"{self.amount(self.baseline)}" + "; OUT OF DOMAIN" * self.is_out_of_domain
        )

    def svg(self, with_caption: bool = False) -> str:
        """Draw the repeat unit, in orange where it raises the value and blue where it lowers it.

        Parameters
        ----------
        with_caption : bool, default False
            Add the `summary` and the five largest contributions to the picture.

        Returns
        -------
        str
            The text of an SVG picture.

        Examples
        --------
        >>> import polyloop
        >>> polyloop.explain("polystyrene", "builtin", "tg").svg().startswith("<svg")
        True
        """
        return as_svg(self._panels(), self._caption() * with_caption)

    def save(self, path: PathLike) -> None:
        """Save the picture that `svg` draws, with its caption, as SVG or PNG.

        Parameters
        ----------
        path : path
            An .svg or .png file. Any other suffix raises `PolyloopError`.

        Examples
        --------
        >>> import polyloop, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     polyloop.explain("polystyrene", "builtin", "tg").save(f"{folder}/why.png")
        """
        check_picture(path)
        is_png = Path(path).suffix.lower() == ".png"
        content = as_png(self._panels(), self._caption()) if is_png else self.svg(True).encode()
        with write_atomically(path) as stream:
            stream.write(content)

    def _caption(self) -> str:
        """Write the summary, the colour key and the largest contributions for the picture."""
        lines = [*self.summary().split(", which is "), "orange raises it, blue lowers it"]
        lines += [
            f"{row['group']} ({row['place']}): {self.amount(row['contribution'], '+')}"
            for row in self.rows()[:5]
        ]
        # RDKit reads angle brackets as markup, and its font has only ASCII.
        text = "\n".join(lines).replace("≡", "#").replace("°", "deg ").replace("α", "alpha")
        return "".join(
            c for c in unicodedata.normalize("NFKD", text) if c.isascii() and c not in "<>"
        )

    def _panels(self) -> list[Panel]:
        """Make a panel for each unit, with each group coloured by its contribution per atom."""
        each = self.parts.contributions / np.maximum(self.parts.shares, 1e-9)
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
    """Return an RGB colour that runs from blue at -1 through white at 0 to orange at 1."""
    red, green, blue = 1 + ((_RAISES if strength > 0 else _LOWERS) - 1) * abs(strength) ** 0.7
    return red, green, blue

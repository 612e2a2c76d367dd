"""A data frame that draws its polymers in Jupyter."""

import re
from contextlib import suppress
from html import escape
from secrets import token_hex

import pandas as pd

from polyloop.errors import PolymerError
from polyloop.pages import as_address
from polyloop.polymer.depiction.picture import page_picture
from polyloop.polymer.polymer import Polymer
from polyloop.tables.results.jobs import UNITS
from polyloop.tables.table import as_text

_DRAWN_ROLES = ("polymer", "comonomer")


class PolymerFrame(pd.DataFrame):  # type: ignore[misc]
    """An ordinary data frame, except that Jupyter shows a structure above each polymer's text."""

    @property
    def _constructor(self) -> type[PolymerFrame]:
        return PolymerFrame

    def _repr_html_(self) -> str | None:
        # pandas shortens and escapes a copy whose polymers are tokens. Only those left are drawn.
        shown, token = pd.DataFrame(self, copy=True), token_hex(6)
        reading = self.attrs.get("reading", {})
        drawn = [t for t, role in reading.get("roles", {}).items() if role in _DRAWN_ROLES]
        if reading and UNITS in self:  # the input's cells may be monomers or a lab's own names
            drawn = [UNITS]
        for column, title in enumerate(self.columns):
            if str(title) in drawn:
                shown.isetitem(column, [f"{token}-{row}-{column}" for row in range(len(self))])

        def draw(found: re.Match[str]) -> str:
            text = as_text(self.iat[int(found[1]), int(found[2])])
            return _picture(text, reading["implicit_ends"]) + escape(text)

        page = shown._repr_html_()
        return page and re.sub(rf"{token}-(\d+)-(\d+)", draw, page)


def _picture(text: str, implicit_ends: bool) -> str:
    with suppress(PolymerError):
        if svg := page_picture(Polymer(text, implicit_ends=implicit_ends).structure):
            return f'<img src="{as_address(svg)}" alt="" style="max-width: 20em"><br>'
    return ""

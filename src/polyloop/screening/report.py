"""The report of a screen, a design or a batch of suggestions: one HTML page with its pictures."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.data.units import without_unit
from polyloop.models.wording import value_and_interval
from polyloop.pages import render
from polyloop.polymer.depiction.picture import page_picture
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.files import PathLike, write_atomically
from polyloop.runtime.progress import log
from polyloop.screening.criteria import Criteria
from polyloop.tables.results.annotated import Annotated
from polyloop.tables.table import as_text
from polyloop.version import __version__
lazy from polyloop.screening.plots import plots_of

MAX_LISTED = 100  # rows that are drawn
MAX_OTHERS = 2_000  # points behind them in a plot
_MAX_CELLS = 8  # of the user's own, for each row


@dataclass
class ShortlistReport:
    """What a run says and finds, gathered as it streams past. With no `path`, nothing is kept."""

    title: str
    criteria: Criteria
    path: PathLike | None
    messages: list[tuple[str, bool]] = field(default_factory=list)  # and whether each warns
    listed: list[Annotated] = field(default_factory=list)
    rows: int = 0  # that were listed, whether drawn or not
    others: Prediction | None = None  # a random sample of all that were considered
    _lots: Array = field(default_factory=lambda: np.zeros(0))
    _random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    @classmethod
    def begin(cls, title: str, criteria: Criteria, path: PathLike | None) -> ShortlistReport:
        """Start a report by saying the rules and the goals in words."""
        report = cls(title, criteria, path)
        for line in criteria.in_words():
            report.say(line)
        return report

    def say(self, message: str, is_warning: bool = False) -> None:
        """Log a message, and keep it for the page."""
        log.log(logging.WARNING if is_warning else logging.INFO, "%s", message)
        self.messages.append((message, is_warning))

    def consider(self, found: Prediction) -> None:
        """Take some candidates into the sample that the plots show behind the shortlist."""
        if self.path:
            self._draw(found, self._random.random(len(found.values)))

    def _draw(self, found: Prediction, lots: Array) -> None:
        kept = np.argsort(lots := np.append(self._lots, lots))[:MAX_OTHERS]
        self.others = Prediction.join([*filter(None, [self.others]), found])[kept]
        self._lots = lots[kept]

    def absorb(self, later: ShortlistReport) -> None:
        """Take in what was gathered from a later part of the same table."""
        for message in later.messages:
            if message not in self.messages:
                self.say(*message)
        if later.others:
            self._draw(later.others, later._lots)
        rows = self.rows + later.rows
        deque(self.listing(later.listed), maxlen=0)
        self.rows = rows

    def listing(self, pages: Iterable[Annotated]) -> Iterator[Annotated]:
        """Yield the pages of the result, and keep their first rows."""
        for page in pages:
            if self.path and self.rows < MAX_LISTED:
                self.listed.append(page.take(range(len(page.source))[: MAX_LISTED - self.rows]))
            self.rows += len(page.source)
            yield page

    def save(self, prediction: Prediction | None = None) -> None:
        """Write the page, if one was asked for. `prediction` stands in for the listed rows' own."""
        if not self.path:
            return
        page = Annotated.join(self.listed)
        found = prediction[:MAX_LISTED] if prediction else page.prediction
        text = render(
            "shortlist.html",
            title=self.title,
            messages=self.messages,
            rows=self.rows,
            cards=[self._card(page, row) for row in range(len(page.source))],
            plots=plots_of(self.criteria, found, self.others or found),
            confidence=self.criteria.options.confidence,
            version=__version__,
        )
        with write_atomically(self.path) as stream:
            stream.write(text.encode())
        log.info("Saved the report to %s.", self.path)

    def _card(self, page: Annotated, row: int) -> dict[str, Any]:
        """Gather what the page shows of one row."""
        polymer, source, results = Polymer(page.results["written"][row]), page.source, page.results
        cells = dict(zip(source.header, (as_text(c[row]) for c in source.columns), strict=True))
        if "by_mole" in cells:  # it says the same
            cells.pop("polymer", None)
        predicted = list(self.criteria.targets)[: page.prediction.values.shape[1]]
        properties = [
            (
                without_unit(stated.label),
                stated.unit,
                *value_and_interval(own[0], stated),
                own.in_domain[0] == 0,
            )
            for name in self.criteria.named
            if name in predicted
            for own, stated in [self.criteria.shown(page.prediction[row : row + 1], name)]
        ]
        return {
            "text": polymer.written,
            "svg": page_picture(polymer.structure),
            "cells": [cell for cell in cells.items() if cell[1]][:_MAX_CELLS],
            "properties": properties,
            **{n: results[n][row] if n in results else None for n in ("p_success", "unmet", "why")},
        }

"""Filling HTML templates. All that goes into one is escaped, and pictures go in as images."""

import base64
from functools import cache
from typing import Any

import jinja2

from polyloop.options import in_plain_words
from polyloop.rounding import plain


def render(template: str, **values: Any) -> str:
    """Fill one of the files in `templates/` with `values`."""
    return _environment().get_template(template).render(**values)


def as_address(svg: str) -> str:
    """Return a picture as a data address. As the source of an image, it can run no script."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("polyloop"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"address": as_address, "in_plain_words": in_plain_words}
    environment.filters["number"] = lambda x: (
        plain(x) or "–" if isinstance(x, float) else "–" if x is None else x
    )
    environment.filters["percent"] = lambda x: "–" if x is None or x != x else f"{x:.0%}"
    return environment

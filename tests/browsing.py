"""Acting on a page in Chromium as a user does, and checking its accessibility."""

from pathlib import Path

import pytest

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"


def drop(page, target, path):
    """Drag a file from the desktop onto an element, with events that the browser itself makes."""
    target.scroll_into_view_if_needed()
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "data": data, **place})


def serious_findings(page):
    """List what axe finds serious or critical on a page as it stands."""
    if not AXE.exists():
        pytest.skip("axe is not installed; run `npm install`")
    page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({iframes: false, preload: false})")["violations"]
    return [
        (each["id"], node["html"][:200])
        for each in found
        for node in each["nodes"]
        if each["impact"] in ("serious", "critical")
    ]

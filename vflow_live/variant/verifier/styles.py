"""Harm that boxes do not show, read from the computed styles of the page as it is now."""

from collections.abc import Sequence

import numpy as np

from vflow_live.base.arrays import Bools
from vflow_live.browser.injector import Injector
from vflow_live.page.capture import Capture
from vflow_live.page.layout import Layout

_TIGHTEST = 0.75
"""Line height, in ems. A tight headline has 0.8 or more."""


def values_of(selectors: Sequence[str], name: str, injector: Injector) -> list[list[str]]:
    """A property of the first few elements of each selector."""
    return [each.values for each in injector.placements([(selector, (name,), False) for selector in selectors])]


def may_be_crowded(layout: Layout) -> Bools:
    """Lines that lie almost on each other count as one, which is then longer than its box."""
    tight = (layout.lines > 1) & (layout.sizes[:, 1] < 1.15 * layout.font * layout.lines)
    return np.asarray((layout.font > 0) & layout.present & (tight | (layout.last_line > 1.1 * layout.sizes[:, 0])))


def crowded(capture: Capture, among: Bools, injector: Injector) -> Bools:
    """The shapes whose lines are set so close that they run into each other."""

    def ems(style: dict[str, str]) -> float:
        height, font = style["line-height"], float(style["font-size"].removesuffix("px"))
        if height.endswith("px"):
            return float(height.removesuffix("px")) / max(font, 1)
        return float(height) if height[-1].isdigit() else 1

    found = np.zeros(len(among), bool)
    if elements := [capture.node_of(shape).element for shape in np.flatnonzero(among).tolist()]:
        found[among] = [ems(style) < _TIGHTEST for style in injector.styles_of(elements)]
    return found


def inert(capture: Capture, injector: Injector) -> Bools:
    """The steps of the path that clicks pass through."""
    found, steps = np.zeros(len(capture.shapes), bool), [shape for shape in capture.path if shape >= 0]
    selectors = injector.selector_of_each([capture.node_of(shape).element for shape in steps])
    named = {shape: selector for shape, selector in zip(steps, selectors, strict=True) if selector}
    found[[*named]] = ["none" in values for values in values_of([*named.values()], "pointer-events", injector)]
    return found


def is_locked(injector: Injector) -> bool:
    """The window scrolls as the root says or, if that says nothing, as the body does."""
    said = [value for values in values_of([":root", "body"], "overflow-y", injector) for value in values]
    return next((value for value in said if value != "visible"), "") in ("hidden", "clip")

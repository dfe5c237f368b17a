"""Scrolls down a live page and photographs it, as far as a prediction needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vflow_live.attention.scrolling import MARGIN, reach
from vflow_live.browser.screenshots import Camera
from vflow_live.browser.tab import Tab
from vflow_live.measure.page_scroll import Pictures, main_surface
from vflow_live.page.components import Box

MOST_SCREENS = 40
"""How far a visit is followed, unless the path lies further down. Next to no attention is left by then."""


@dataclass(frozen=True)
class Tour:
    pictures: Pictures
    found: Sequence[float]
    """For each element of the path, the share of visitors who bring it out of a small scroller of its own."""
    surface: int = 0
    depth: float = 0
    """How far that surface was scrolled."""
    complete: bool = True
    """Whether that is as far as any of the path can be seen."""
    goes_on: bool = False
    """Whether there is more to see further down."""
    start: float = 0
    """How far the surface is scrolled when the visit begins."""


def stand(camera: Camera, path: Sequence[int] = ()) -> Tour:
    """Only the screen that shows now."""
    screen = camera.screen()
    return Tour(Pictures((screen.shape[1], screen.shape[0]), screen), [1] * len(path))


def tour(
    tab: Tab,
    camera: Camera,
    path: Sequence[int],
    screens: float,
    pinned_screens: float = MOST_SCREENS,
    start: int | None = None,
) -> Tour:
    """From the top to `screens` past the `start`, and on until the path has passed. The page is left at its top.

    A path that ends on something fixed or sticky never passes, and is followed for `pinned_screens`.
    """
    injector, surfaces = tab.injector, camera.surfaces(limited=False)
    windows = [Box(left, top, right - left, bottom - top) for left, top, right, bottom in (s.window for s in surfaces)]
    size = round(windows[0].w), round(windows[0].h)
    index = main_surface(size, windows, [each.size[1] for each in surfaces])
    surface, window = surfaces[index], windows[index]
    places = injector.locate(path, index)
    if places.moved:
        camera.pause()
    top = max(window.y, 0)
    span, whole = min(window.y + window.h, size[1]) - top, surface.size[1] - window.h
    passed = max((each.bottom - top + span * MARGIN for each in places.elements), default=0)
    pinned = bool(path) and places.elements[-1].pinned
    begin = 0.0 if start is None else max(min((injector.linked_row(start) or 0) - top, whole), 0)
    depth = min(max(begin + max(screens, pinned * pinned_screens) * span, passed), whole)
    found = [reach(each.tucked) for each in places.elements]
    if depth <= 0:
        return replace(stand(camera), found=found)

    first = camera.screen() if index or places.covered else None
    content = camera.with_reveals(index, surface, round(depth + window.h))
    injector.unmask()
    injector.scroll_surface(index, 0, 0)
    camera.pause()
    if injector.shifted_by_scrolling(path):  # for good, so every later picture will differ from these
        camera.forget()
        return tour(tab, camera, path, screens, pinned_screens, start)
    if first is None:
        pictures = Pictures(size, np.ascontiguousarray(content[:, : size[0]]))
    else:
        pictures = Pictures.joined(first, content, surface.origin, window)
    complete = not pinned or depth >= min(whole, MOST_SCREENS * span)
    goes_on = depth < whole and injector.goes_on_below(index, len(content))
    return Tour(pictures, found, index, min(depth, len(content) - span), complete, goes_on, begin)

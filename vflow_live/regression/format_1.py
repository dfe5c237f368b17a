"""Paths in baselines of format 1, which hold the screens of a path and no visit to the whole page."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vflow_live.attention.scene import MAX_COMPONENTS
from vflow_live.measure.live_page import Screen
from vflow_live.measure.page_scroll import PageScroll, main_surface
from vflow_live.page.boxes import edges_of, shared_area
from vflow_live.page.components import Box
from vflow_live.regression.snapshot import ScreenBoxes, Snapshot


def screens(screen: Screen) -> list[tuple[Screen, list[int]]]:
    """The path in as few screens as hold it, each with the elements to scroll to."""
    found, rest = [], screen
    while rest.path:
        count = screen.page.tab.injector.show(rest.elements).count
        found.append((replace(rest, path=rest.path[:count]), rest.elements))
        rest = replace(rest, path=rest.path[count:])
    return found


def whole_page(snapshot: Snapshot) -> ScreenBoxes:
    """A visit, from the stored components. They do not say what stays on the screen, so the page's own do not."""
    surfaces, height = snapshot.surfaces, snapshot.viewport[1]
    main = main_surface(snapshot.viewport, [each.window for each in surfaces], [len(each.photo) for each in surfaces])
    steps = [box for screen in snapshot.screens for box in _on_the_page(snapshot, screen)]
    items = [
        item
        for item in snapshot.items
        if item.kind not in ("frame", "icon") and item.surface in (0, main)
        if any(abs(item.box.y - step.y) < height + step.h for step in steps)
    ][: MAX_COMPONENTS - len(steps)]
    boxes = np.array([item.box for item in items]).reshape(-1, 4)
    in_a_step = shared_area(edges_of(boxes)[:, None], edges_of(np.array(steps))).sum(axis=1) > 0.8 * boxes[:, 2:].prod(
        axis=1
    )
    others = [item for item, inside in zip(items, in_a_step, strict=True) if not inside]
    held = {len(steps) + place: (0, -1) for place, item in enumerate(others) if item.surface != main}
    scroll = PageScroll(main, len(surfaces[main].photo) - surfaces[main].window.h, held=held)
    return ScreenBoxes([*steps, *(item.box for item in others)], [], list(range(len(steps))), scroll=scroll)


def _on_the_page(snapshot: Snapshot, screen: ScreenBoxes) -> Iterator[Box]:
    """The boxes of a screen's part of the path, moved by as much as that screen was scrolled."""
    known = [
        snapshot.items[item].box.y - box.y for box, item in zip(screen.boxes, screen.items, strict=True) if item >= 0
    ]
    scrolled = float(np.median(known)) if known and screen.picture is not None else 0
    for step in screen.path:
        item, box = screen.items[step], screen.boxes[step]
        yield snapshot.items[item].box if item >= 0 else box._replace(y=box.y + scrolled)

"""A live page as a stimulus: its picture, and its components with their designed structure."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

import numpy as np
import pandas as pd

from vflow_live.attention.model import load_model
from vflow_live.attention.scene import MAX_COMPONENTS
from vflow_live.base.errors import InputError
from vflow_live.browser.loader import Loader
from vflow_live.browser.screenshots import Camera
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.page.components import Box, Component, Kind
from vflow_live.page.roles import Roles
from vflow_live.page.structure import Group, find_groups
from vflow_live.report.marks import present
from vflow_live.studies.stimuli import Stimulus

TALLEST = 16_000
"""Pixels."""


def first_screen(loader: Loader, request: Request) -> Stimulus:
    """What `vflow inspect` sees of it, with the same component numbers."""
    screen = LivePage(loader.tab(), request, load_model()).screen()
    view = screen.described(screen.glance(), everything=True)
    return Stimulus(loader.name, view.screenshot, boxes=boxes_of(view.components, view.groups))


def whole_page(loader: Loader, request: Request) -> Stimulus:
    """The page from top to bottom, laid out for the window, which is not stretched."""
    live = LivePage(tab := loader.tab(), request, load_model())
    camera = Camera(tab, whole=True)
    _check_height(camera.surfaces()[0].size[1])
    camera.tour(camera.surfaces()[:1])  # brings in what loads late, as it did for the viewers
    page = camera.surfaces()[0]
    _check_height(page.size[1])
    if None in camera.cut_short:
        raise InputError(
            "The page keeps growing as it is scrolled, so it has no end to photograph. Use --hide on its feed."
        )
    capture = tab.injector.capture(near=None, detail=True, depth=TALLEST)
    picture = np.ascontiguousarray(camera.photograph(0, page)[:, : capture.size[0]])
    size = picture.shape[1], picture.shape[0]
    boxes = capture.layout.on_screen(size).round(1)
    shown = np.flatnonzero((boxes[:, 2] > 0) & ~capture.of_kind("frame")).tolist()
    if not 0 < len(shown) <= MAX_COMPONENTS:
        raise InputError(f"The page has {len(shown):,} components; a study takes 1 to {MAX_COMPONENTS:,}. Check it.")
    selectors = tab.injector.selector_of_each([capture.node_of(shape).element for shape in shown])
    components = [
        Component(n, cast(Kind, capture.shapes[p].kind), Box(*boxes[p]), capture.shapes[p].text, selector)
        for n, (p, selector) in enumerate(zip(shown, selectors, strict=True))
    ]
    components += [Component(len(shown) + n, "region", box) for n, box in enumerate(request.regions)]
    numbers = {shape: number for number, shape in enumerate(shown)}
    groups = find_groups(capture, Roles(capture, live.corrections), numbers, live.corrections.ordered)
    return Stimulus(loader.name, picture, boxes=boxes_of(components, groups))


def _check_height(height: int) -> None:
    if height > TALLEST:
        raise InputError(f"The page is {height:,} px tall; the limit is {TALLEST:,}. Take its end off with --hide.")


def boxes_of(components: Sequence[Component], groups: Sequence[Group]) -> pd.DataFrame:
    """A live page's components as boxes, with their designed structure."""
    structure = _structure(components, groups)
    rows = [
        (*np.round(c.box, 1), c.text[:80] or c.kind, *structure.get(c.number, ("", "", "")), c.selector or "")
        for c in present(components)
    ]
    return pd.DataFrame(rows, columns=["x", "y", "w", "h", "name", "group", "rank", "item", "selector"])


def _structure(components: Sequence[Component], found: Sequence[Group]) -> dict[int, tuple[str, str, str]]:
    """The group, rank and item of each component: those of the innermost repeated item around it.

    An item that is only a caption over a group, as a category is, names that group and is no item itself.
    """
    items = [(number, item) for number, group in enumerate(found) for item in group.items]
    owner: dict[int, int] = {}
    for place in sorted(range(len(items)), key=lambda place: -len(items[place][1].components)):
        owner |= dict.fromkeys(items[place][1].components, place)
    groups = [f"{group.name} ({number + 1})" for number, group in enumerate(found)]
    for place, (_, item) in enumerate(items):
        own = [component for component in item.components if owner.get(component) == place]
        inner = {items[owner[c]][0] for c in item.components if owner.get(c, place) != place}
        if len(own) == len(inner) == 1 and (caption := components[own[0]].text[:80]):
            del owner[own[0]]
            if caption.casefold() not in map(str.casefold, groups):
                groups[inner.pop()] = caption
    names, counts = [], Counter[str]()
    for _, item in items:
        counts[name := item.name[:60].casefold()] += 1
        names.append(item.name[:60] + f" ({counts[name]})" * (counts[name] > 1))
    return {c: (groups[items[place][0]], str(items[place][1].rank or ""), names[place]) for c, place in owner.items()}

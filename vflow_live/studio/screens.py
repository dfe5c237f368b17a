"""A screen of the user's tab, measured once. Paths on it are then rated without the browser."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import cv2

from vflow_live.attention.scrolling import MARGIN
from vflow_live.base.errors import NotOnPage
from vflow_live.measure.results import View
from vflow_live.page.components import Box
from vflow_live.report import layers
from vflow_live.report.marks import present
from vflow_live.report.pictures import view_heatmap
from vflow_live.studio.album import Album
from vflow_live.studio.link import UsersTab
from vflow_live.studio.marks import Mark, regions_of


class Scan:
    """What `inspect` finds on the screen that the tab is scrolled to, with each component's element."""

    def __init__(self, tab: UsersTab, scrolled: bool = False) -> None:
        """At the top of the page it looks a screen further too, since visitors see the first screen scroll away."""
        self.album: Album = {}
        with tab.live(album=self.album) as page:
            screen = page.screen()
            measured = screen.glance() if scrolled else screen.look(1 + MARGIN)
        self.measured = measured = measured.from_the_top()
        visit = measured.view.prediction.visit
        shown = visit.on_screen(visit.arrival).tolist()
        self.numbers = {measured.capture.node_of(measured.shapes[number]).element: number for number in shown}
        selectors = tab.injector.selector_of_each(list(self.numbers))
        self._selectors = dict(zip(shown, selectors, strict=True))
        self._with_regions = lru_cache(4)(self._add_regions)

    def number_of(self, mark: Mark, regions: Sequence[Box]) -> int | None:
        if mark.region:
            return len(self.numbers) + regions.index(mark.region)
        return None if mark.element is None else self.numbers.get(mark.element)

    def rated(self, path: Sequence[Mark]) -> View | None:
        """The view with the path's forecast. None unless all that shows of the path has been measured."""
        regions, (width, height) = regions_of(path), self.measured.view.screen
        numbers = [number for mark in path if (number := self.number_of(mark, regions)) is not None]
        if len(numbers) < len(path) or any(region.x >= width or region.y >= height for region in regions):
            return None
        view = self._with_regions(regions)
        scrolling, scroll = view.prediction.visit.scrolling, self.measured.scroll
        lasts = (
            numbers[-1] in scroll.held or scrolling.ends(view.prediction.scene.boxes)[0, numbers].max() > scrolling.span
        )
        if lasts and scroll.goes_on:
            return None
        return replace(view, path=numbers, forecast=view.prediction.explain(numbers))

    def _add_regions(self, regions: tuple[Box, ...]) -> View:
        return self.measured.with_regions(regions).view if regions else self.measured.view

    @cached_property
    def drawing(self) -> dict[str, Any]:
        """See Screen in extension/worker/state.js."""
        whole, elements = self.measured.view, {number: element for element, number in self.numbers.items()}
        shown = [each if each.number in elements else replace(each, box=Box(0, 0, 0, 0)) for each in whole.components]
        view = replace(whole.cropped(whole.screen[1]), components=shown)
        heat = cv2.imencode(".png", cv2.cvtColor(view_heatmap(view), cv2.COLOR_RGBA2BGRA))[1]
        flow = layers.viewing_order(view, layers.sheet_for(view))
        return {
            "size": view.screen,
            "components": [
                {
                    "element": elements[c.number],
                    "name": c.name,
                    "kind": c.kind,
                    "selector": self._selectors[c.number],
                    "box": c.box,
                }
                for c in present(view.components)
            ],
            "heat": base64.b64encode(heat.tobytes()).decode(),
            "flow": {
                "frames": flow.frames,
                "labels": [{"text": label.text, "box": list(map(float, label.box))} for label in flow.labels],
                "arrows": [{"line": arrow.line.tolist(), "head": arrow.head.tolist()} for arrow in flow.arrows],
            },
        }


def glance(tab: UsersTab) -> dict[str, Any]:
    """The drawing of the screen that the tab is scrolled to, which may be a blank stretch of the page."""
    try:
        return Scan(tab, scrolled=True).drawing
    except NotOnPage:
        flow: dict[str, list[object]] = {"frames": [], "labels": [], "arrows": []}
        return {"size": tab.injector.about().size, "components": [], "heat": "", "flow": flow}

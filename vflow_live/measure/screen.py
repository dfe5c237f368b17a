"""A capture and its picture, put before the attention model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import cast

import numpy as np

from vflow_live.attention.model import Model
from vflow_live.attention.prediction import Prediction, looks_for
from vflow_live.attention.scene import MAX_COMPONENTS
from vflow_live.attention.scrolling import Scrolling
from vflow_live.base.arrays import Floats, Ints
from vflow_live.base.errors import NotOnPage
from vflow_live.browser.device import Device
from vflow_live.measure.page_scroll import PageScroll
from vflow_live.measure.results import View
from vflow_live.measure.tour import Tour
from vflow_live.page.capture import Capture
from vflow_live.page.components import Box, Component, Kind
from vflow_live.page.layout import Layout
from vflow_live.page.model import twins
from vflow_live.page.roles import Roles

MOST_ON_A_SCREEN = 400
"""Components. Past this, the smallest are left out."""
MOST_NUMBERED = MAX_COMPONENTS - 500
"""Components below these are left out, unless they are near the path."""


@dataclass(frozen=True)
class Measurement:
    capture: Capture
    roles: Roles
    view: View
    shapes: dict[int, int]
    """The shape of each component, by number. Regions have none."""
    tour: Tour
    scroll: PageScroll

    def with_regions(self, regions: Sequence[Box]) -> "Measurement":
        """For a visit from the top."""
        view, tour = self.view, replace(self.tour, start=0)
        return measure(
            self.capture, self.roles, tour, view.prediction.model, view.device, regions, (), view.goal.strict
        )

    def from_the_top(self) -> "Measurement":
        """For visitors who begin at the top of the page, wherever these do."""
        known = self.view.prediction
        visit = replace(known.visit, scrolling=replace(known.visit.scrolling, start=0))
        view = replace(self.view, prediction=Prediction(known.model, visit, known.looks))
        return replace(self, view=view) if self.scroll.start else self

    @cached_property
    def _arrays(self) -> tuple[Ints, Ints]:
        looked_at = {n: shape for n, shape in self.shapes.items() if n not in self.view.prediction.visit.parts}
        return np.array(list(looked_at), dtype=int), np.array(list(looked_at.values()), dtype=int)

    @cached_property
    def _where_it_starts(self) -> Ints:
        """The components at the start of a visit that does not begin at the top."""
        (numbers, shapes), visit = self._arrays, self.view.prediction.visit
        down = visit.scene.boxes[0, numbers, 1] - visit.scrolling.start - visit.scrolling.edges[0]
        near = (down >= 0) & (down < visit.scrolling.span) & (self.capture.held[shapes, 1] == 0)
        return np.asarray(numbers[near & (visit.scrolling.start > 0)])

    def boxes(self, layout: Layout) -> Floats:
        """(n, 4): the boxes that the model would get in another layout of the capture."""
        (numbers, shapes), scene = self._arrays, self.view.prediction.scene
        boxes, width = scene.boxes[0].copy(), self.capture.size[0]
        boxes[numbers] = layout.on_screen((width, 10**7))[shapes] * (scene.size[0] / width)
        if len(leading := self._where_it_starts):  # the start moves with the page, so the page moves the other way
            moves = (self.capture.held[shapes, 1] < np.inf) & (boxes[numbers, 3] > 0)
            boxes[numbers[moves], 1] -= boxes[leading, 1].min() - scene.boxes[0, leading, 1].min()
        return np.asarray(boxes)

    def only(self, keep: Ints) -> "Measurement":
        """With fewer shapes. The components of the others stay where they are in every layout."""
        place = {int(shape): i for i, shape in enumerate(keep)}
        shapes = {number: place[shape] for number, shape in self.shapes.items() if shape in place}
        return replace(self, capture=self.capture.only(keep), shapes=shapes)


def numbered(capture: Capture, window: tuple[float, float] | None = None) -> list[int]:
    """The shapes that are the first screen's components, in the order of their numbers."""
    boxes = Scrolling(capture.size, window=window, held=capture.held).at(0, capture.layout.on_screen(capture.size))
    return sorted(_largest(capture, boxes, [i for i, shape in enumerate(capture.shapes) if not shape.covered]))


def _largest(capture: Capture, boxes: Floats, shapes: Sequence[int]) -> list[int]:
    area = boxes[:, 2:].prod(axis=1)
    drawn = ((i, capture.shapes[i]) for i in shapes if area[i])
    shown = [i for i, shape in drawn if shape.kind != "frame" and not (shape.extra or shape.blank)]
    return sorted(shown, key=lambda shape: -area[shape])[:MOST_ON_A_SCREEN]


def _below_the_fold(capture: Capture, boxes: Floats, first: Sequence[int], path: Sequence[int]) -> list[int]:
    """From top to bottom, so that their numbers are the same however far down the page is measured."""
    height = capture.size[1]
    screenfuls: dict[int, list[int]] = {}
    for shape in sorted({*range(len(boxes))} - {*first}):
        if boxes[shape, 1] + boxes[shape, 3] > height or capture.layout.edges[shape, 1] > height / 2:
            screenfuls.setdefault(int(boxes[shape, 1] // height), []).append(shape)
    kept = (shape for shapes in screenfuls.values() for shape in _largest(capture, boxes, shapes))
    below = sorted(kept, key=lambda shape: (round(boxes[shape, 1]), shape))
    room = MOST_NUMBERED - len(first)
    distance = {shape: min(abs(boxes[shape, 1] - boxes[path, 1]), default=height) for shape in below[room:]}
    near = {*sorted((shape for shape in distance if distance[shape] < height), key=distance.__getitem__)[:450]}
    return [*below[:room], *(shape for shape in below[room:] if shape in near)]


def measure(
    capture: Capture,
    roles: Roles,
    tour: Tour,
    model: Model,
    device: Device,
    regions: Sequence[Box],
    path: Sequence[int | Box],
    strict: bool = False,
) -> Measurement:
    """`path` holds shapes and regions.

    The first screen's components are numbered in document order. Then come the regions, the components below the fold,
    and what only the path made a component.
    """
    boxes = capture.layout.on_screen((capture.size[0], len(tour.pictures.page))).round(1)
    on_path, first = [step for step in path if isinstance(step, int)], numbered(capture, tour.pictures.window)
    below = _below_the_fold(capture, boxes, first, on_path) if tour.depth else []
    entries: list[int | Box] = [*first, *regions, *below]
    entries += [step for step in path if step not in entries]
    if not entries:
        raise NotOnPage("Nothing shows on the screen of this page. If it needs a login, pass --storage-state.")
    shapes = {number: entry for number, entry in enumerate(entries) if isinstance(entry, int)}
    components = [
        Component(number, "region", entry)
        if isinstance(entry, Box)
        else Component(
            number, cast(Kind, capture.shapes[entry].kind), Box(*boxes[entry].tolist()), capture.shapes[entry].text
        )
        for number, entry in enumerate(entries)
    ]
    steps = [entries.index(step) for step in path]
    parts = {step: inside for step in steps if (inside := _parts(capture, shapes, step))}
    held = {number: own for number, shape in shapes.items() if (own := capture.node_of(shape).held)}
    found = {
        number: share
        for step, share in zip((step for step in steps if step in shapes), tour.found, strict=True)
        for number in (step, *parts.get(step, ()))
        if share < 1
    }
    zoom = device.width / capture.size[0] if device.mobile else 1
    numbers = {shape: number for number, shape in shapes.items() if number not in parts}

    @cache
    def twins_of(number: int) -> list[int]:
        others = twins(capture, roles, shapes[number]) if number in shapes and not strict else []
        return [numbers[shape] for shape in others if shape in numbers]

    scroll = PageScroll(tour.surface, tour.depth, zoom, capture.mirrored, held, parts, found, tour.goes_on, tour.start)
    scroll = replace(scroll, twins={step: twins_of(step) for step in steps})
    visit = replace(scroll.visit(model, [each.box for each in components], tour.pictures, strict), twins=twins_of)
    prediction = Prediction(model, visit, looks_for(path, strict))
    view = View(tour.pictures.page, components, prediction, device, capture.size, steps)
    return Measurement(capture, roles, view, shapes, tour, scroll)


def _parts(capture: Capture, shapes: Mapping[int, int], number: int) -> list[int]:
    members = set(capture.shapes[shapes[number]].members) if number in shapes else set()
    return [other for other, shape in shapes.items() if capture.shapes[shape].node in members]

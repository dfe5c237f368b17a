"""Where labels and arrows go on a screenshot, so that they hide as little of it as possible."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vflow_live.base.arrays import Floats
from vflow_live.page.boxes import edges_of, shared_area
from vflow_live.page.components import Box, Component

_PICTURE_COST = 0.15
"""Covering a picture hides less than covering as much text."""
_OWN_COST = 100
_LABEL_COST = 10
_BEND_COST = 12
_MARKER_ROOM = 8
"""In percent of a picture's width."""
_DISTANCE, _RIVAL_COST = 20, 0.5
_BENDS = (0.14, -0.14, 0.3, -0.3, 0.55, -0.55)


@dataclass(frozen=True)
class Label:
    text: str
    box: Box


@dataclass(frozen=True)
class Arrow:
    line: Floats
    """(points, 2)."""
    head: Floats
    """(3, 2): a triangle, tip first."""
    width: float


def present(components: Sequence[Component]) -> list[Component]:
    """The components that are on the screen."""
    return [component for component in components if component.box.w > 0 and component.box.h > 0]


def centre(box: Box) -> Floats:
    return np.array([box.x + box.w / 2, box.y + box.h / 2])


def around(outer: Box, inner: Box) -> bool:
    """Whether nearly all of one box lies in another."""
    return bool(shared_area(edges_of(outer), edges_of(inner)) > 0.9 * inner.w * inner.h)


def slider_start(changes: Sequence[Box], width: int) -> int:
    """In percent: left of every change, so that all of them show as they are after it."""
    return int(np.clip(100 * min((box.x for box in changes), default=width) / width - _MARKER_ROOM, 1, 50))


def curve(start: Floats, end: Floats, bend: float) -> Floats:
    """(points, 2) on a parabola that is pulled aside by `bend` times the distance between its ends."""
    dx, dy = end - start
    control = (start + end) / 2 + bend * np.array([-dy, dx])
    t = np.linspace(0, 1, 25)[:, None]
    return np.asarray((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end)


def arrow(points: Floats, width: float, gaps: tuple[float, float]) -> Arrow | None:
    """An arrow along the points that stays short of both ends, or None where there is no room for one."""
    run = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
    head = 6 + 1.6 * width
    start, tip = gaps[0], run[-1] - gaps[1]
    if tip - start < head:
        return None
    stops = np.append(np.linspace(start, tip - head, len(points)), tip)
    along = np.column_stack([np.interp(stops, run, axis) for axis in points.T])
    dx, dy = along[-1] - along[-2]
    wing = 0.55 * np.array([-dy, dx])
    return Arrow(along[:-1], np.array([along[-1], along[-2] + wing, along[-2] - wing]), width)


class Sheet:
    """A screen that remembers what is on it: its components, and the labels placed so far."""

    def __init__(self, width: int, height: int, components: Sequence[Component]) -> None:
        shown = present(components)
        self._size = np.array([width, height])
        self._boxes = np.array([component.box for component in shown], float).reshape(-1, 4)
        self._costs = np.array([_PICTURE_COST if component.kind == "image" else 1 for component in shown])

    def label(
        self, text: str, owner: Box, size: tuple[float, float], gap: float = 0, rivals: Sequence[Box] = ()
    ) -> Label:
        """Put a label against its owner, on screen, where it covers least. The left side wins a tie.

        It keeps its distance from `rivals`, whose label it could be taken for.
        """
        (x, y, w, h), (wide, high) = owner, size
        left, right, above, below = x - gap - wide, x + w + gap, y - gap - high, y + h + gap
        first_line = y + (min(h, 2 * high) - high) / 2
        corners = [(left, first_line), (x, above), (right, first_line), (x, below), (x + w - wide, above)]
        corners += [(x + w - wide, below), (left, y + h - high), (right, y + h - high), (x, y)]
        spots = self._spots(corners, size)
        cost = self._hidden_by(spots) + _OWN_COST * _overlap(spots, np.array([owner]))[:, 0]
        near = np.array(rivals, float).reshape(-1, 4) + np.array([-1, -1, 2, 2]) * _DISTANCE
        cost += _RIVAL_COST * _overlap(spots, near).sum(axis=1)
        return self.pin(text, spots[np.round(cost).argmin(), :2], size)

    def tab(self, text: str, owner: Box, size: tuple[float, float]) -> Label:
        """Put a label on its owner's upper or lower edge, where it covers least. The upper right wins a tie."""
        (x, y, w, h), (wide, high) = owner, size
        lefts = np.arange(x + w - 12, x - 12, -wide - 8).tolist()
        spots = self._spots([(left, top) for top in (y - high + 6, y + h - 6) for left in lefts[:4]], size)
        return self.pin(text, spots[np.round(self._hidden_by(spots)).argmin(), :2], size)

    def pin(self, text: str, corner: Floats, size: tuple[float, float]) -> Label:
        """Put a label with its top left corner at a point, or as near as the screen allows."""
        x, y = self._on_screen(corner, size).tolist()
        self._boxes = np.vstack([self._boxes, (x, y, *size)])
        self._costs = np.append(self._costs, _LABEL_COST)
        return Label(text, Box(x, y, *size))

    def shows(self, box: Box) -> bool:
        return bool(shared_area(edges_of(box), np.array([0, 0, *self._size])) > 0)

    def connect(self, start: Box, end: Box, width: float) -> Arrow | None:
        """An arrow between two labels, bent to the side where it crosses least."""
        curves = {bend: curve(centre(start), centre(end), bend) for bend in _BENDS}
        points = curves[min(curves, key=lambda bend: self._crossed(curves[bend]) + _BEND_COST * abs(bend))]
        return arrow(points, width, (max(start.w, start.h) / 2 + 2, max(end.w, end.h) / 2 + 3))

    def _hidden_by(self, spots: Floats) -> Floats:
        """What a label at each spot would cover. A long page has thousands of boxes, and few lie in those rows."""
        tops, (first, last) = self._boxes[:, 1], (spots[:, 1].min(), (spots[:, 1] + spots[:, 3]).max())
        near = np.flatnonzero((tops < last) & (tops + self._boxes[:, 3] > first))
        return np.asarray(_overlap(spots, self._boxes[near]) @ self._costs[near])

    def _spots(self, corners: Sequence[tuple[float, float]], size: tuple[float, float]) -> Floats:
        return np.column_stack([self._on_screen(np.array(corners), size), np.tile(size, (len(corners), 1))])

    def _on_screen(self, corners: Floats, size: tuple[float, float]) -> Floats:
        return np.asarray(np.clip(corners, 0, np.maximum(self._size - size, 0)))

    def _crossed(self, points: Floats) -> float:
        dots = np.column_stack([points - 2, np.full_like(points, 4)])
        covered = (_overlap(dots, self._boxes) > 0) @ np.minimum(self._costs, 1)
        outside = ((points < 4) | (points > self._size - 4)).any(1)
        return float(covered.sum() + _LABEL_COST * outside.sum())


def _overlap(some: Floats, others: Floats) -> Floats:
    """(len(some), len(others)): the area that two boxes share."""
    return shared_area(edges_of(some)[:, None], edges_of(others))

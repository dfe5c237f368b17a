"""How visitors scroll. No recording shows it, so this is an assumption, after the figures in docs/visit.md."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vflow_live.base.arrays import Floats, Ints

FALL = 1.6
"""The attention that is left once x screens of a page have shown is x ** -FALL of that at the start."""
STOPS = 4
"""How often a visitor stops while scrolling by one screen. The stops share that screen's looks."""
MARGIN = 0.2
"""Windows differ in height, so components fade out from this many screens above the fold to as many below it."""
_FULL = 0.3
"""A screen holds the eye once the sides of its components add up to about this part of its own."""
_STRICT_STOPS = 5
_LINGER = 3
"""For the strict rate, the further stops that visitors spend at the end of a long page."""
_ENOUGH, _SLIVER = 100, 0.2
"""For the strict rate, a component counts in full once so many pixels of it show, and not at all with this part."""


def reach(screens_scrolled: float) -> float:
    """The attention that is left this far down, as a share of that on the first screen."""
    return float((1 + screens_scrolled) ** -FALL)


class Stop(NamedTuple):
    offset: float
    """How far the page is scrolled, in pixels."""
    chance: float
    """The weight of what is seen here; see `reach`."""
    looks: float


@dataclass(frozen=True, eq=False)
class Scrolling:
    """How the n components of a page pass over a screen. Lengths are in pixels.

    A visit goes on until the last component has passed, so the length of the page earns and costs nothing. What a
    component loses at one stop by moving, it gains at the next, so the places of the stops do not matter either.
    """

    screen: tuple[int, int]
    depth: float | None = None
    """How far it can be scrolled. None for a picture, which is seen all at once."""
    window: tuple[float, float] | None = None
    """The top and bottom of the part of the screen that scrolls, if not all of it does."""
    held: Floats | None = None
    """(n, 2): the offsets between which each component stays where it is on the screen, as a sticky one does."""
    found: Floats | None = None
    """(n,): the share of visitors who bring each component out of a small scroller of its own."""
    start: float = 0
    """How far it is scrolled when the visit begins."""

    @property
    def edges(self) -> tuple[float, float]:
        return self.window or (0, self.screen[1])

    @property
    def span(self) -> float:
        return self.edges[1] - self.edges[0]

    def ends(self, boxes: Floats) -> Floats:
        """(B, n): the offset at which each of the boxes (B, n, 4) has passed, unless it is held."""
        return np.asarray((boxes[..., 1] + boxes[..., 3] - self.edges[0]) * (boxes[..., 2] * boxes[..., 3] > 0))

    def end(self, boxes: Floats) -> Floats:
        """(B, 1): the offset at which the last of them has passed."""
        return np.asarray((self.ends(boxes) * np.isfinite(self._held(boxes)[:, 1])).max(-1, keepdims=True, initial=0))

    def stops(self, looks: int, boxes: Floats) -> list[Stop]:
        """The first screen gets all the looks, and so does each further screenful."""
        step = self.span / STOPS
        count = 0 if self.depth is None else int(np.ceil((self.end(boxes).max() - self.start) / step))
        further = (Stop(self.start + k * step, reach(k / STOPS), max(looks / STOPS, 1)) for k in range(1, count))
        return [Stop(self.start, 1, looks), *further]

    def at(self, offset: float, boxes: Floats, which: Ints | slice = slice(None)) -> Floats:
        """Where the boxes (..., m, 4) of the components `which` show, with no area for those that do not."""
        held = self._held(boxes, which)
        top = boxes[..., 1] - offset + np.clip(offset - held[:, 0], 0, held[:, 1] - held[:, 0])
        least, most = np.where(np.isinf(held[:, 1:]), (0, self.screen[1]), (self.edges[0], self._lowest)).T
        top, bottom = np.clip(top, least, most), np.clip(top + boxes[..., 3], least, most)
        height = np.where(bottom - top >= self._least_height(boxes), bottom - top, 0)
        return np.stack([boxes[..., 0], top, boxes[..., 2], height], axis=-1).astype(np.float32)

    def fade(self, offset: float, boxes: Floats, which: Ints) -> Floats:
        """(B, m): how much the components `which` of all the boxes (B, n, 4) count, from 0 to 1."""
        _, top, _, height = np.moveaxis(self.at(offset, boxes[:, which], which), -1, 0)
        if self.depth is None:
            return np.ones(top.shape, np.float32)
        (begins, ends), band = self._held(boxes)[which].T, self.span * MARGIN
        entered = np.where((begins == 0) & (ends > 0), 1, (self._lowest - top) / (2 * band))
        if offset > self.start:
            left = self.lasting(offset, np.where(ends > begins, self.end(boxes), self.ends(boxes[:, which])))
        else:
            left = (top + height - self.edges[0] * (ends == 0)) / np.clip(boxes[:, which, 3], 1, band)
        return np.asarray(entered.clip(0, 1) * left.clip(0, 1), np.float32)

    def lasting(self, offset: float, ends: Floats) -> Floats:
        """From 1 down to 0, over the last step before each of these ends."""
        return np.asarray(np.clip((ends - offset) / self.span * STOPS, 0, 1))

    def pausing(self, shown: Floats, fade: Floats) -> Floats:
        """(B, 1): the share of visitors who stop for a screen with these boxes. They hurry over an empty one."""
        content = (np.sqrt(shown[..., 2] * shown[..., 3]) * fade).sum(-1, keepdims=True)
        return np.asarray(content / np.hypot(content, _FULL * (self.screen[0] * self.screen[1]) ** 0.5))

    @property
    def _lowest(self) -> float:
        return self.edges[1] + (0 if self.depth is None else MARGIN * self.span)

    def _held(self, boxes: Floats, which: Ints | slice = slice(None)) -> Floats:
        return np.zeros((boxes.shape[-2], 2)) if self.held is None else self.held[which]

    def _least_height(self, boxes: Floats) -> Floats | float:
        return 1


class StrictScrolling(Scrolling):
    """For the strict rate, whose figures stay as published: every visitor stops at the same places, down to the end."""

    def stops(self, looks: int, boxes: Floats) -> list[Stop]:
        screens, each = ((self.depth or 0) - self.start) / self.span, _STRICT_STOPS
        stops, count = [Stop(self.start, 1, looks)], int(np.ceil(screens * each - 1e-3))
        for step in range(1, count):
            if share := round(step * looks / each) - round((step - 1) * looks / each):
                stops.append(Stop(self.start + step / each * self.span, reach(step / each), share))
        if self.depth and count > 0:
            # A short last step gets few looks, so that a page one pixel longer gains almost nothing.
            last = looks / each * (screens * each - count + 1 + _LINGER * float(np.clip((screens - 0.5) / 1.5, 0, 1)))
            stops.append(Stop(self.depth, reach(screens) * min(last, 1), max(last, 1)))
        return stops

    def fade(self, offset: float, boxes: Floats, which: Ints) -> Floats:
        part = self.at(offset, boxes[:, which], which)[..., 3] / np.clip(boxes[:, which, 3], 1, _ENOUGH)
        return np.clip((part - _SLIVER) / (1 - _SLIVER), 0, 1) if self.depth else np.ones_like(part)

    @property
    def _lowest(self) -> float:
        return self.edges[1]

    def _least_height(self, boxes: Floats) -> Floats | float:
        return np.maximum(_SLIVER * np.minimum(boxes[..., 3], _ENOUGH), 1) if self.depth else 1

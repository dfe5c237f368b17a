"""Which pixels of two pictures differ, leaving aside how edges were smoothed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.browser.packed import Photo
from vflow_live.page.components import Box

NOISE = 3
"""Levels out of 255 by which a channel may differ anywhere, as gradients and shadows do between two paintings."""
_BAND = 128
"""Rows compared at a time. Most bands are equal, and small ones stay in the processor's cache."""
_CELL = 8
_AROUND = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class ChangedPixels:
    changed: Image
    """Nonzero where a pixel differs, in one channel, as large as the larger picture. Rows are those of the taller."""
    count: int
    split: int
    """Above this row the pictures were compared from the top, and below it from the bottom."""
    growth: int
    """How many more rows the second picture has. Those at `split` have no counterpart, and count as changed."""

    @cached_property
    def before(self) -> Image:
        """`changed` in the rows of the first picture."""
        return self._without_growth() if self.growth > 0 else self.changed

    @cached_property
    def after(self) -> Image:
        return self._without_growth() if self.growth < 0 else self.changed

    def _without_growth(self) -> Image:
        return np.delete(self.changed, slice(self.split, self.split + abs(self.growth)), axis=0)

    def regions(self) -> list[tuple[Box, int]]:
        """Clusters of changed pixels with their counts, from the top."""
        if not self.count:
            return []
        left, top, width, height = cv2.boundingRect(self.changed)
        changed = self.changed[top : top + height, left : left + width]
        cells = cv2.dilate(changed, np.ones((_CELL, _CELL), np.uint8), anchor=(0, 0))[::_CELL, ::_CELL]
        stats = cv2.connectedComponentsWithStats(np.ascontiguousarray(cells))[2]
        found = []
        for x, y, w, h in (stats[1:, :4] * _CELL).tolist():
            part = changed[y : y + h, x : x + w]
            dx, dy, w, h = cv2.boundingRect(part)
            found.append((Box(left + x + dx, top + y + dy, w, h), cv2.countNonZero(part)))
        return sorted(found, key=lambda region: (region[0].y, region[0].x))


@dataclass(frozen=True)
class _Part:
    """Some rows of a picture, up to a width."""

    photo: Photo
    top: int
    rows: int
    width: int

    def __getitem__(self, rows: slice) -> Image:
        return self.photo[self.top + rows.start : self.top + min(rows.stop, self.rows)][:, : self.width]


def are_equal(first: Photo, second: Photo) -> bool:
    bands = (slice(top, top + _BAND) for top in range(0, len(first), _BAND))
    return first.shape == second.shape and all(np.array_equal(first[band], second[band]) for band in bands)


def compare(before: Photo, after: Photo) -> ChangedPixels:
    """Where heights differ, the extra rows are put where they explain the most, and what follows them still matches."""
    growth = len(after) - len(before)
    rows, width = min(len(before), len(after)), min(before.shape[1], after.shape[1])
    changed = np.zeros((rows + abs(growth), max(before.shape[1], after.shape[1])), np.uint8)
    changed[:, width:] = 255

    def heads(count: int) -> list[_Part]:
        return [_Part(each, 0, count, width) for each in (before, after)]

    def tails(count: int) -> list[_Part]:
        return [_Part(each, len(each) - count, count, width) for each in (before, after)]

    split = _best_split(heads(rows), tails(rows)) if growth else rows
    count = changed[:, width:].size + abs(growth) * width
    changed[split : split + abs(growth)] = 255
    count += _mark(heads(split), changed[:split, :width])
    count += _mark(tails(rows - split), changed[split + abs(growth) :, :width])
    return ChangedPixels(changed, count, split, growth)


def _unequal_bands(sides: Sequence[_Part]) -> Iterator[tuple[slice, Image]]:
    """Each with its `_gaps`."""
    for top in range(0, sides[0].rows, _BAND):
        band = slice(top, min(top + _BAND, sides[0].rows))
        first, second = (each[band] for each in sides)
        if cv2.norm(first, second, cv2.NORM_INF) > NOISE:
            yield band, _gaps(first, second)


def _gaps(first: Image, second: Image) -> Image:
    """(rows, 3 x columns): how far each channel differs."""
    return np.asarray(cv2.absdiff(first, second), np.uint8).reshape(len(first), -1)


def _best_split(heads: Sequence[_Part], tails: Sequence[_Part]) -> int:
    rows = heads[0].rows
    costs = np.zeros((2, rows + 1))
    for cost, sides in zip(costs, (heads, tails), strict=True):
        for band, gaps in _unequal_bands(sides):
            cost[1:][band] = cv2.reduce(gaps, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
    from_top, from_bottom = costs.cumsum(axis=1)
    return rows - int((from_top - from_bottom)[::-1].argmin())


def _mark(sides: Sequence[_Part], changed: Image) -> int:
    count = 0
    for band, gaps in _unequal_bands(sides):
        x, y, w, h = cv2.boundingRect(gaps)
        left, right, top, bottom = x // 3, (x + w + 2) // 3, band.start + y, band.start + y + h
        x, y = max(left - 1, 0), max(top - 1, 0)  # each pixel is judged with its neighbours
        real = _real_changes(*(each[y : bottom + 1][:, x : right + 1] for each in sides))
        changed[top:bottom, left:right] = real = real[top - y : bottom - y, left - x : right - x]
        count += cv2.countNonZero(real)
    return count


def _real_changes(before: Image, after: Image) -> Image:
    """A pixel differs only by smoothing if it lies on an edge in both pictures, has changed by at most half of that
    edge's contrast, and has a colour that the other picture has around it, give or take an eighth of the contrast.
    """
    lows = [cv2.erode(each, _AROUND) for each in (before, after)]
    highs = [cv2.dilate(each, _AROUND) for each in (before, after)]
    contrast = cv2.min(cv2.subtract(highs[0], lows[0]), cv2.subtract(highs[1], lows[1]))
    novelty = cv2.max(
        cv2.max(cv2.subtract(before, highs[1]), cv2.subtract(lows[1], before)),
        cv2.max(cv2.subtract(after, highs[0]), cv2.subtract(lows[0], after)),
    )
    excess = cv2.max(
        cv2.addWeighted(cv2.absdiff(before, after), 1, contrast, -1 / 2, 0),
        cv2.addWeighted(novelty, 1, contrast, -1 / 8, 0),
    )
    return np.asarray(cv2.bitwise_not(cv2.inRange(excess, (0,) * 3, (NOISE,) * 3)), np.uint8)

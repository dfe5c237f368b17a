"""Which pixels of two pictures differ, leaving aside how edges were smoothed."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.page.components import Box

NOISE = 3
"""Levels out of 255 by which a channel may differ anywhere, as gradients and shadows do between two paintings."""
_BAND = 128
"""Rows compared at a time. Most bands are equal, and small ones stay in the processor's cache."""
_CELL = 8
_PNG_OPTIONS = [cv2.IMWRITE_PNG_COMPRESSION, 4, 19, 32]
"""19 and 32 are IMWRITE_PNG_FILTER and its UP, which OpenCV 4.10 lacks and ignores. One filter takes half the time."""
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


def decode(png: bytes, most_pixels: int) -> Image | None:
    """An opaque PNG, or None if it is cut short, damaged or too large."""
    if not _is_whole(png) or int.from_bytes(png[16:20]) * int.from_bytes(png[20:24]) > most_pixels:
        return None
    picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    return None if picture is None else np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB, dst=picture), np.uint8)


def encode(picture: Image) -> bytes:
    """As a PNG. OpenCV wants blue first, and a tall page is too large to copy, so it is turned round and back."""
    picture = np.ascontiguousarray(picture)
    cv2.cvtColor(picture, cv2.COLOR_RGB2BGR, dst=picture)
    try:
        return cv2.imencode(".png", picture, _PNG_OPTIONS)[1].tobytes()
    finally:
        cv2.cvtColor(picture, cv2.COLOR_BGR2RGB, dst=picture)


def _is_whole(png: bytes) -> bool:
    """Whether every chunk has its checksum. Left to find out for itself, libpng would print to standard error."""
    content, start = memoryview(png), 8
    while (end := start + 8 + int.from_bytes(content[start : start + 4])) + 4 <= len(png):
        if zlib.crc32(content[start + 4 : end]) != int.from_bytes(content[end : end + 4]):
            return False
        if png.startswith(b"IEND", start + 4):
            return True
        start = end + 4
    return False


def compare(before: Image, after: Image) -> ChangedPixels:
    """Where heights differ, the extra rows are put where they explain the most, and what follows them still matches."""
    growth = len(after) - len(before)
    rows, width = min(len(before), len(after)), min(before.shape[1], after.shape[1])
    changed = np.zeros((rows + abs(growth), max(before.shape[1], after.shape[1])), np.uint8)
    changed[:, width:] = 255
    before, after = before[:, :width], after[:, :width]
    split = _best_split(before, after) if growth else rows
    count = changed[:, width:].size + abs(growth) * width
    changed[split : split + abs(growth)] = 255
    count += _mark(before[:split], after[:split], changed[:split, :width])
    tail = rows - split
    count += _mark(before[len(before) - tail :], after[len(after) - tail :], changed[len(changed) - tail :, :width])
    return ChangedPixels(changed, count, split, growth)


def _unequal_bands(first: Image, second: Image) -> Iterator[slice]:
    for top in range(0, len(first), _BAND):
        band = slice(top, min(top + _BAND, len(first)))
        if cv2.norm(first[band], second[band], cv2.NORM_INF) > NOISE:
            yield band


def _gaps(first: Image, second: Image) -> Image:
    """(rows, 3 x columns): how far each channel differs."""
    return np.asarray(cv2.absdiff(first, second), np.uint8).reshape(len(first), -1)


def _best_split(before: Image, after: Image) -> int:
    rows = min(len(before), len(after))
    costs = np.zeros((2, rows + 1))
    for cost, first, second in ((costs[0], before[:rows], after[:rows]), (costs[1], before[-rows:], after[-rows:])):
        for band in _unequal_bands(first, second):
            cost[1:][band] = cv2.reduce(_gaps(first[band], second[band]), 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
    from_top, from_bottom = costs.cumsum(axis=1)
    return rows - int((from_top - from_bottom)[::-1].argmin())


def _mark(before: Image, after: Image, changed: Image) -> int:
    count = 0
    for band in _unequal_bands(before, after):
        x, y, w, h = cv2.boundingRect(_gaps(before[band], after[band]))
        left, right, top, bottom = x // 3, (x + w + 2) // 3, band.start + y, band.start + y + h
        x, y = max(left - 1, 0), max(top - 1, 0)  # each pixel is judged with its neighbours
        real = _real_changes(before[y : bottom + 1, x : right + 1], after[y : bottom + 1, x : right + 1])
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

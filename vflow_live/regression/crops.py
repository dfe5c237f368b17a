"""The stretches of a page that a report shows, cut out so that the whole pictures need not be kept."""

from collections.abc import Iterator, Sequence

import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.browser.packed import Photo
from vflow_live.page.components import Box
from vflow_live.regression.comparison import Comparison
from vflow_live.regression.findings import Crop, Finding
from vflow_live.regression.pixels import NOISE
from vflow_live.report.marks import slider_start

_ROWS, _COLUMNS = 640, 2560
_ROOMY, _FEWER_ROWS = 2, 280
"""After so many stretches, each has fewer rows, so that dozens of findings can all have a picture."""
_SHOWN = 24
"""A finding has its picture once so many rows at its top are in one."""
_BEYOND = (128, 128, 136)
"""Fills the picture of the smaller page."""
_CHANGED = (255, 0, 110, 150)


def crops(comparison: Comparison, numbered: Sequence[tuple[int, Finding]], title: str) -> Iterator[Crop]:
    """`title` is the caption for the first surface."""
    placed = [(number, each) for number, each in numbered if each.surface in comparison.twins]
    waiting = [(number, each) for number, each in placed if each.after or each.before]
    made = 0
    while waiting:
        place, box = waiting[0][1].surface, waiting[0][1].after or waiting[0][1].before
        assert box
        old, new = comparison.before.surfaces[comparison.twins[place]], comparison.after.surfaces[place]
        difference = comparison.differences[place]
        height, width = difference.changed.shape
        rows, columns = min(height, _ROWS if made < _ROOMY else _FEWER_ROWS), min(width, _COLUMNS)
        top = int(np.clip(box.y - new.origin[1] - max(rows - box.h, 80) / 2, 0, height - rows))
        left = int(np.clip(box.x - new.origin[0] - columns / 2, 0, width - columns))
        window = Box(left, top, columns, rows)
        marks = [
            (number, _within(each.before, old.origin, window), _within(each.after, new.origin, window))
            for number, each in placed
            if each.surface == place
        ]
        marks = [mark for mark in marks if mark[1] or mark[2]]
        before, after = _cut(old.photo, window), _cut(new.photo, window)
        highlight, former = _highlights([(after, difference.after), (before, difference.before)], window)
        caption = f"Inside {new.address}" if place else title
        caption += f", from {top:,} to {top + rows:,} px down" if rows < height else ""
        boxes = {number: box for number, was, now in marks if (box := now or was)}
        split = slider_start(list(boxes.values()), columns)
        yield Crop(caption, before, after, highlight, marks, split, former)
        made += 1
        shown = {number for number, box in boxes.items() if starts_within(box, rows)}
        waiting = [entry for entry in waiting[1:] if entry[0] not in shown]


def _highlights(sides: Sequence[tuple[Image, Image]], window: Box) -> Iterator[Image]:
    """For each cut picture, with the changed pixels of its whole surface: those that show something on that side.

    Where a thing has left bare ground, marking the ground would draw the thing again.
    """
    left, top, columns, rows = map(int, window)
    changes, inked = np.zeros((2, len(sides), rows, columns), bool)
    for (picture, changed), own, ink in zip(sides, changes, inked, strict=True):
        part = changed[top : top + rows, left : left + columns]
        own[: len(part)] = part > 0
        ground = np.median(picture[:, ::8], axis=1, keepdims=True).astype(np.int16)
        ink[:] = own & (np.abs(picture - ground).max(axis=2) > NOISE)
    for marked in inked if inked.any() else changes:
        highlight = np.zeros((rows, columns, 4), np.uint8)
        highlight[marked] = _CHANGED
        yield highlight


def starts_within(box: Box, rows: int) -> bool:
    return 0 <= box.y <= rows - min(box.h, _SHOWN)


def _within(box: Box | None, origin: tuple[int, int], window: Box) -> Box | None:
    if box is None:
        return None
    x, y = box.x - origin[0] - window.x, box.y - origin[1] - window.y
    shows = x <= window.w and y <= window.h and x + box.w >= 0 and y + box.h >= 0
    return Box(x, y, box.w, box.h) if shows else None


def _cut(photo: Photo, window: Box) -> Image:
    left, top, columns, rows = map(int, window)
    part = photo[top : top + rows][:, left : left + columns]
    whole = np.full((rows, columns, 3), _BEYOND, np.uint8)
    whole[: part.shape[0], : part.shape[1]] = part
    return whole

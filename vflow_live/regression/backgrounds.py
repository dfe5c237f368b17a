"""Whether a difference in pixels is one flat colour in place of another."""

from typing import NamedTuple

import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.browser.packed import Photo
from vflow_live.regression.pixels import NOISE
from vflow_live.regression.snapshot import Snapshot

_STEP = 4
"""Every so many pixels are looked at."""
_BAND = 64 * _STEP
_MOST = 0.6
"""The share of them that must agree."""


class Repaint(NamedTuple):
    was: str
    now: str

    def __str__(self) -> str:
        return f"{self.was} to {self.now}"


def of_page(before: Snapshot, after: Snapshot) -> Repaint | None:
    """By what lies outside the components and boxes of both, so it holds even where they have moved."""
    first, second = (_sampled(each.surfaces[0].photo) for each in (before, after))
    rows, columns = np.minimum(first.shape[:2], second.shape[:2])
    bare = np.ones((rows, columns), bool)
    for snapshot in (before, after):
        left, top = snapshot.surfaces[0].origin
        for x, y, w, h in (item.box for item in snapshot.items if not item.surface):
            edges = np.maximum([y - top, y - top + h + _STEP, x - left, x - left + w + _STEP], 0).astype(int) // _STEP
            bare[edges[0] : edges[1], edges[2] : edges[3]] = False
    if bare.mean() < 0.02:
        return None
    return _repaint(first[:rows, :columns][bare], second[:rows, :columns][bare])


def _sampled(photo: Photo) -> Image:
    return np.vstack([photo[top : top + _BAND][::_STEP, ::_STEP].copy() for top in range(0, len(photo), _BAND)])


def of_area(before: Image, after: Image) -> Repaint | None:
    if before.shape != after.shape:
        return None
    step = _STEP if before.size > 30_000 else 1
    first, second = (each[::step, ::step].reshape(-1, 3) for each in (before, after))
    changed = (first != second).any(axis=1)
    return _repaint(first[changed], second[changed])


def _repaint(before: Image, after: Image) -> Repaint | None:
    """Each is (pixels, 3)."""
    if not len(before):
        return None
    pairs = np.hstack([before, after, np.zeros((len(before), 2), np.uint8)]).view(np.uint64).ravel()
    _, places, counts = np.unique(pairs, return_index=True, return_counts=True)
    was, now = before[places[counts.argmax()]], after[places[counts.argmax()]]
    if counts.max() < _MOST * len(pairs) or np.abs(was.astype(int) - now).max() <= NOISE:
        return None
    return Repaint(f"#{was.tobytes().hex()}", f"#{now.tobytes().hex()}")

"""What real viewers did on a page: fixations become looks, and looks become rates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vflow_live.attention.scene import CATCHMENT
from vflow_live.base.arrays import Bools, Floats, Ints

RELIABLE_SHARE = 0.1
"""Pairs count only if this share of the viewers saw each of the two boxes."""


def assign(points: Floats, boxes: Floats) -> Ints:
    """The box (n, 4) that each point (m, 2) belongs to, or -1. The smaller box wins a tie."""
    area = boxes[:, 2] * boxes[:, 3]
    by_size = np.argsort(area, kind="stable")[np.count_nonzero(area <= 0) :]
    if not len(by_size):
        return np.full(len(points), -1)
    near, far = boxes[by_size, :2], boxes[by_size, :2] + boxes[by_size, 2:]
    gap = np.maximum(np.maximum(near - points[:, None], points[:, None] - far), 0)
    distance = np.hypot(gap[..., 0], gap[..., 1])
    return np.where(distance.min(1) <= CATCHMENT, by_size[distance.argmin(1)], -1)


def to_looks(points: Floats, boxes: Floats) -> Ints:
    """One viewer's looks: the boxes of their fixations, with each run on one box counted once."""
    visits = assign(points, boxes)
    visits = visits[visits >= 0]
    return np.asarray(visits[np.diff(visits, prepend=-1) != 0])


@dataclass(frozen=True, eq=False)
class Observed:
    """The looks of each viewer of a page with `count` components."""

    looks: Sequence[Ints]
    count: int

    @classmethod
    def of(cls, scanpaths: Sequence[Floats], boxes: Floats) -> "Observed":
        return cls([to_looks(points, boxes) for points in scanpaths], len(boxes))

    @cached_property
    def first_looks(self) -> Floats:
        """(viewers, n): the number of the look at which each component was first seen; infinite if never."""
        times = np.full((len(self.looks), self.count), np.inf)
        for row, looks in zip(times, self.looks, strict=True):
            components, first = np.unique(looks, return_index=True)
            row[components] = first
        return times

    @cached_property
    def seen(self) -> Floats:
        return np.asarray(np.isfinite(self.first_looks).mean(0))

    @cached_property
    def order(self) -> Floats:
        """(n, n): the share of viewers who first see i before j, or see i and never j."""
        return np.asarray((self.first_looks[:, :, None] < self.first_looks[:, None]).mean(0))

    @cached_property
    def transition(self) -> Floats:
        """(n, n): the share of viewers who ever go from i straight to j."""
        viewers = np.zeros((self.count, self.count))
        for looks in self.looks:
            viewers[looks[:-1], looks[1:]] += 1  # A repeated index adds once.
        return viewers / len(self.looks)

    @cached_property
    def reliable(self) -> Bools:
        """(n, n): the pairs of different components that enough viewers saw."""
        enough = self.seen >= RELIABLE_SHARE
        return np.outer(enough, enough) & ~np.eye(self.count, dtype=bool)

    def match_rates(self, paths: Ints, strict: bool = False) -> Floats:
        """For each path (m, k), the share of viewers who see each step in its turn and, if `strict`, none before it."""
        if strict:
            times = self.first_looks[:, paths]
            return np.asarray(((times[..., :-1] < times[..., 1:]).all(-1) & np.isfinite(times[..., -1])).mean(0))
        due, rows = np.pad(paths, [(0, 0), (0, 1)], constant_values=-1), np.arange(len(paths))
        steps = np.zeros((len(self.looks), len(paths)), int)
        for seen, looks in zip(steps, self.looks, strict=True):
            for look in looks:
                seen += due[rows, seen] == look
        return np.asarray((steps == paths.shape[1]).mean(0))

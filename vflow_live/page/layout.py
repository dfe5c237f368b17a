"""Where everything is, as the browser laid it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vflow_live.base.arrays import Bools, Floats, Ints
from vflow_live.page.boxes import gaps


@dataclass(frozen=True)
class Layout:
    """A row for each shape (component or frame) of a capture, in CSS pixels from the corner of the screen."""

    sideways: float
    """How far the page scrolls horizontally."""
    rows: Floats

    @classmethod
    def unpack(cls, values: Sequence[float]) -> "Layout":
        """From the numbers of `measure` in injector/capture/measure.js."""
        return cls(values[0], np.array(values[1:], dtype=float).reshape(-1, 9))

    def pack(self) -> list[float]:
        return [self.sideways, *self.rows.ravel().tolist()]

    @property
    def edges(self) -> Floats:
        """(n, 4): left, top, right, bottom of the part that is not clipped."""
        return self.rows[:, :4]

    @property
    def font(self) -> Floats:
        """0 where there is no text."""
        return self.rows[:, 4]

    @property
    def lines(self) -> Floats:
        return self.rows[:, 5]

    @property
    def spill(self) -> Floats:
        """Pixels of content that are cut off, or stick out of their own button or field."""
        return self.rows[:, 6]

    @property
    def last_line(self) -> Floats:
        """Width of the last line of text. For a picture, -1 if it is cropped to its box, and -2 if fitted inside."""
        return self.rows[:, 7]

    @property
    def extent(self) -> Floats:
        """The shortest side of it or of an icon in it, even where it is scrolled out of sight."""
        return self.rows[:, 8]

    @cached_property
    def sizes(self) -> Floats:
        """(n, 2): width, height."""
        return self.rows[:, 2:4] - self.rows[:, :2]

    @cached_property
    def present(self) -> Bools:
        return np.asarray(self.sizes.min(axis=1, initial=np.inf) > 0.5)

    def on_screen(self, size: tuple[int, int]) -> Floats:
        """(n, 4): x, y, w, h of the part that shows on a screen of this size; zeros where none does."""
        edges = np.clip(self.edges, 0, size * 2)
        boxes = np.hstack([edges[:, :2], edges[:, 2:] - edges[:, :2]])
        return np.where((boxes[:, 2:] >= 1).all(axis=1, keepdims=True), boxes, 0.0)

    @cached_property
    def _sides(self) -> Floats:
        """(4, n), from which a million pairs are picked much faster than from the rows."""
        return np.ascontiguousarray(self.edges.T)

    def gaps(self, first: Ints, second: Ints) -> Floats:
        """(pairs, 2): horizontal and vertical space between shapes; negative where they overlap on that axis."""
        return gaps(self._sides.take(first, axis=1).T, self._sides.take(second, axis=1).T)

    def pairs_within(self, reach: float) -> tuple[Ints, Ints]:
        """Pairs of shapes at most `reach` apart vertically, the higher one first. A sweep, so not quadratic."""
        order = np.flatnonzero(self.present)
        order = order[np.argsort(self.rows[order, 1], kind="stable")]
        after = np.arange(1, len(order) + 1)
        counts = np.searchsorted(self.rows[order, 1], self.rows[order, 3] + reach, side="right") - after
        counts = np.maximum(counts, 0)
        partners = np.arange(counts.sum()) + np.repeat(after - (np.cumsum(counts) - counts), counts)
        return np.repeat(order, counts), order[partners]

"""What the unedited page has that edits must keep: its rows, columns, neighbours and type hierarchy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vflow_live.arrays import Bools, Floats, Ints
from vflow_live.page.capture import HEADINGS, Capture
from vflow_live.page.layout import Layout
from vflow_live.page.roles import Roles
from vflow_live.search.settings import Strength

Pairs = tuple[Ints, Ints]
ACROSS, DOWN = 0, 1
NEIGHBOURLY = 240
"""The greatest vertical distance between neighbours, in pixels."""
SHARED = 1.5
"""How close two edges are when they are meant to be one line."""


def offsets(layout: Layout, pairs: Pairs, axis: int) -> Floats:
    """(pairs, 3): how far apart the leading edges, centres and trailing edges of pairs are along an axis."""
    start, end = (layout.rows[pairs[1], edge] - layout.rows[pairs[0], edge] for edge in (axis, axis + 2))
    return np.stack([start, (start + end) / 2, end], axis=1)


@dataclass(frozen=True)
class Lines:
    """Pairs of neighbours, and which of their three lines along an axis they share."""

    pairs: Pairs
    axis: int
    shared: Bools
    rigid: Bools
    """Pairs of boxes that match in size, and must go on matching."""


@dataclass(frozen=True)
class Relations:
    capture: Capture
    roles: Roles
    limits: Strength

    @property
    def layout(self) -> Layout:
        return self.capture.layout

    @cached_property
    def is_frame(self) -> Bools:
        return self.capture.of_kind("frame")

    @cached_property
    def is_control(self) -> Bools:
        return self.capture.of_kind("button", "input", "link")

    @cached_property
    def is_picture(self) -> Bools:
        return self.capture.of_kind("image", "icon") & self.boxed

    @cached_property
    def is_link(self) -> Bools:
        return self.capture.of_kind("link")

    @cached_property
    def boxed(self) -> Bools:
        return np.array([piece.boxed for piece in self.capture.pieces], dtype=bool)

    @cached_property
    def pinned(self) -> Bools:
        return np.array([self.capture.nodes[node].pinned for node in self.capture.starts], dtype=bool)

    @cached_property
    def on_path(self) -> Bools:
        return np.isin(np.arange(len(self.capture.pieces)), self.capture.path)

    @cached_property
    def _counts(self) -> Bools:
        """Pieces that only the path made into components add nothing to the look of the page."""
        return ~np.array([piece.extra for piece in self.capture.pieces], dtype=bool)

    @cached_property
    def _near(self) -> tuple[Ints, Ints, Floats]:
        first, second = self.layout.pairs_within(NEIGHBOURLY)
        gaps = self.layout.gaps(first, second)
        facing = (gaps.min(axis=1) < 0) & self._counts[first] & self._counts[second]
        first, second, gaps = first[facing], second[facing], gaps[facing]
        apart = ~self.capture.nested(first, second)
        return first[apart], second[apart], gaps[apart]

    def _next(self, axis: int, *ways: Bools) -> Pairs:
        """Each piece with the nearest one after it along an axis, once for each way of narrowing the choice."""
        a, b, gaps = self._near
        edges = self.layout.edges
        first, second = np.where(edges[a, axis] <= edges[b, axis], (a, b), (b, a))
        depth = np.minimum(self.layout.sizes[a], self.layout.sizes[b])
        facing = (-gaps[:, 1 - axis] > 0.4 * depth[:, 1 - axis]) & (-gaps[:, axis] < 0.4 * depth[:, axis])
        chosen = []
        for way in ways:
            options = np.flatnonzero(facing & way)
            options = options[np.lexsort((gaps[options, axis], first[options]))]
            chosen.append(options[np.unique(first[options], return_index=True)[1]])
        unique = np.unique(np.concatenate(chosen))
        return first[unique], second[unique]

    @cached_property
    def _ways(self) -> tuple[Bools, Bools, Bools]:
        """Near pairs that are in one frame; both components; parallel."""
        a, b, _ = self._near
        role = np.array(self.roles.of)[self.capture.starts]
        frames = self.capture.frames
        together = self.pinned[a] == self.pinned[b]
        parallel = (role[a] == role[b]) & (self.is_frame[a] == self.is_frame[b])
        return together & (frames[a] == frames[b]), ~self.is_frame[a] & ~self.is_frame[b], parallel

    @cached_property
    def stacked(self) -> Pairs:
        """Each piece with the one below it in the same frame."""
        return self._next(DOWN, self._ways[0])

    @cached_property
    def abreast(self) -> Pairs:
        """Each piece with the one to its right in the same frame."""
        return self._next(ACROSS, self._ways[0])

    @cached_property
    def columns(self) -> Lines:
        return self._lines(self._next(DOWN, *self._ways), ACROSS)

    @cached_property
    def rows(self) -> Lines:
        first, second = self._next(ACROSS, *self._ways)
        meant = np.array([self._is_row(a, b) for a, b in zip(first.tolist(), second.tolist(), strict=True)], dtype=bool)
        return self._lines((first[meant], second[meant]), DOWN)

    def _lines(self, pairs: Pairs, axis: int) -> Lines:
        shared = np.abs(offsets(self.layout, pairs, axis)) <= (SHARED if axis == ACROSS else 2 * SHARED)
        keep = shared.any(axis=1)
        first, second, shared = pairs[0][keep], pairs[1][keep], shared[keep]
        return Lines((first, second), axis, shared, shared.all(axis=1) & self.boxed[first] & self.boxed[second])

    def _is_row(self, a: int, b: int) -> bool:
        """Whether two pieces at one height were set there, unlike a sidebar's entry and the article beside it."""
        capture = self.capture
        first, second = capture.pieces[a].node, capture.pieces[b].node
        if self.roles.of[first] == self.roles.of[second]:
            return True
        common = first
        while not capture.holds(common, second):
            common = capture.nodes[common].parent
        _, top, _, height = capture.nodes[common].box
        tallest = max(self.layout.rows[a, 3] - self.layout.rows[a, 1], self.layout.rows[b, 3] - self.layout.rows[b, 1])
        return bool(height <= 2 * tallest + 64 or self.layout.rows[a, 1] - top <= 32)

    @cached_property
    def ranks(self) -> Pairs:
        """Pairs of text where the first is larger and outranks the second: a heading and what it heads, a value and
        its caption."""
        capture, font = self.capture, self.layout.font
        pairs = []
        headings: list[int] = []
        for piece in np.flatnonzero(font > 0).tolist():
            is_heading = any(capture.nodes[node].tag in HEADINGS for node in self._line_of(piece))
            while is_heading and headings and font[headings[-1]] <= font[piece]:
                headings.pop()
            pairs += [(heading, piece) for heading in headings[-1:] if font[heading] > font[piece] + 0.4]
            if is_heading:
                headings.append(piece)
        for a, b in (self.stacked, self.stacked[::-1]):
            texts = (font[a] > font[b] + 0.4) & (font[b] > 0) & ~self.boxed[a] & ~self.boxed[b]
            texts &= self.layout.gaps(a, b)[:, DOWN] < 32
            pairs += zip(a[texts].tolist(), b[texts].tolist(), strict=True)
        first, second = np.array(pairs, dtype=int).reshape(-1, 2).T
        return first, second

    def _line_of(self, piece: int) -> tuple[int, int]:
        node = self.capture.pieces[piece].node
        return node, max(self.capture.nodes[node].parent, 0)

    @cached_property
    def framed(self) -> Pairs:
        """Each piece that lies within a frame, and that frame."""
        inner = np.flatnonzero((self.capture.frames >= 0) & self.layout.present & self._counts)
        outer = self.capture.frames[inner]
        keep = self.layout.present[outer] & (self.pinned[inner] == self.pinned[outer])
        return inner[keep], outer[keep]

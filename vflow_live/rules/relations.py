"""What the unedited page has that edits must keep: its rows, columns, neighbours and type hierarchy."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vflow_live.base.arrays import Bools, Floats, Ints
from vflow_live.page.capture import HEADINGS, Capture
from vflow_live.page.edits import Edit
from vflow_live.page.layout import Layout
from vflow_live.page.roles import Roles
from vflow_live.rules.strength import Strength

Pairs = tuple[Ints, Ints]
ACROSS, DOWN = 0, 1
NEIGHBOURLY = 240
"""The greatest vertical distance between neighbours, in pixels."""
EXACT = 0.15
"""Edges that the layout put on one line agree this well. Those that happen to be near each other rarely do."""
ROUGH = 2.0
"""Close relatives can be set on one line by eye."""
DESCENT = 0.22
"""How far a line of text reaches below its baseline, in ems."""


def offsets(layout: Layout, pairs: Pairs, axis: int) -> Floats:
    """(pairs, 4): the distances along an axis between leading edges, centres, trailing edges and baselines."""
    first, second = layout.rows[pairs[0]], layout.rows[pairs[1]]
    start, end = second[:, axis] - first[:, axis], second[:, axis + 2] - first[:, axis + 2]
    baseline = end - axis * DESCENT * (second[:, 4] - first[:, 4])
    return np.stack([start, (start + end) / 2, end, baseline], axis=1)


@dataclass(frozen=True)
class Lines:
    """Pairs of neighbours that share a line along an axis."""

    pairs: Pairs
    axis: int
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
    def boxed(self) -> Bools:
        return np.array([shape.boxed for shape in self.capture.shapes], dtype=bool)

    @cached_property
    def pinned(self) -> Bools:
        return np.array([self.capture.nodes[node].pinned for node in self.capture.starts], dtype=bool)

    @cached_property
    def on_path(self) -> Bools:
        return np.isin(np.arange(len(self.capture.shapes)), self.capture.path)

    def parted(self, edits: Iterable[Edit], first: Ints, second: Ints) -> Bools:
        """The pairs of shapes that the edits mean to move past each other."""
        parted = np.zeros(len(first), bool)
        for block in (
            self.node_of[each.block] for edit in edits for each in edit.rearranges if each.block in self.node_of
        ):
            children, starts = self.capture.children[block], self.capture.starts
            child = np.where(starts < self.capture.nodes[block].end, np.searchsorted(children, starts, side="right"), 0)
            parted |= child[first] != child[second]
        return parted

    def frames_around(self, nodes: Collection[int]) -> list[int]:
        """The nearest frame of each, which may be its own."""
        frames = {node: shape for shape, node in enumerate(self.capture.starts.tolist()) if self.is_frame[shape]}
        return [next((frames[each] for each in self.capture.ancestors(node) if each in frames), -1) for node in nodes]

    def among(self, elements: Collection[int]) -> Bools:
        """The shapes of these elements."""
        return np.isin(self._elements, list(elements))

    @cached_property
    def node_of(self) -> dict[int, int]:
        """By element."""
        return {node.element: index for index, node in enumerate(self.capture.nodes)}

    @cached_property
    def _elements(self) -> Ints:
        return np.array([self.capture.nodes[node].element for node in self.capture.starts], dtype=int)

    @cached_property
    def _counts(self) -> Bools:
        """Shapes that only the path made into components add nothing to the look of the page."""
        return ~np.array([shape.extra for shape in self.capture.shapes], dtype=bool)

    @cached_property
    def _near(self) -> tuple[Ints, Ints, Floats]:
        first, second = self.layout.pairs_within(NEIGHBOURLY)
        gaps = self.layout.gaps(first, second)
        facing = (np.minimum(*gaps.T) < 0) & self._counts[first] & self._counts[second]
        first, second, gaps = first[facing], second[facing], gaps[facing]
        apart = ~self.capture.nested(first, second)
        return first[apart], second[apart], gaps[apart]

    def _next(self, axis: int, *ways: Bools) -> Pairs:
        """Each shape with the nearest one after it along an axis, once for each way of narrowing the choice."""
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
        """Each shape with the one below it in the same frame."""
        return self._next(DOWN, self._ways[0])

    @cached_property
    def abreast(self) -> Pairs:
        """Each shape with the one to its right in the same frame."""
        return self._next(ACROSS, self._ways[0])

    @cached_property
    def gutters(self) -> Pairs:
        """Neighbouring frames with the page's commonest space between them."""
        first, second = np.hstack([self.stacked, self.abreast])
        gap = self.layout.gaps(first, second).max(axis=1).round()
        cards = self.is_frame[first] & self.is_frame[second] & (gap >= 8) & (gap <= 48)
        usual = cards & (gap == np.bincount(gap[cards].astype(int), minlength=1).argmax())
        return first[usual], second[usual]

    @cached_property
    def columns(self) -> Lines:
        """A text that is set flush with one neighbour is centred under another only by chance."""
        lines = self._lines(self._next(DOWN, *self._ways), ACROSS, self._is_column)
        misses, pairs = np.abs(offsets(self.layout, lines.pairs, ACROSS)), np.stack(lines.pairs)
        centred = misses[:, 1] <= ROUGH
        flush = pairs[:, ~centred & (misses.min(axis=1) <= EXACT)].ravel()
        by_chance = centred & (misses[:, 0] > ROUGH) & np.isin(pairs, flush[~self.boxed[flush]]).any(axis=0)
        return Lines((pairs[0, ~by_chance], pairs[1, ~by_chance]), ACROSS, lines.rigid[~by_chance])

    @cached_property
    def rows(self) -> Lines:
        return self._lines(self._next(ACROSS, *self._ways), DOWN, self._is_row)

    def _lines(self, pairs: Pairs, axis: int, is_meant: Callable[[int, int, float, float], bool]) -> Lines:
        misses = np.abs(offsets(self.layout, pairs, axis))
        miss, gap = misses.min(axis=1), self.layout.gaps(*pairs)[:, 1 - axis]
        facts = zip(pairs[0].tolist(), pairs[1].tolist(), miss.tolist(), gap.tolist(), strict=True)
        keep = np.array([fact[2] <= ROUGH and is_meant(*fact) for fact in facts], dtype=bool)
        first, second = pairs[0][keep], pairs[1][keep]
        rigid = (misses[keep, :3] <= ROUGH).all(axis=1) & self.boxed[first] & self.boxed[second]
        return Lines((first, second), axis, rigid)

    def _is_column(self, a: int, b: int, miss: float, gap: float) -> bool:
        """Whether one shape was set in line with another below it, unlike the ragged ends of two texts."""
        first, second = self.capture.shapes[a], self.capture.shapes[b]
        if gap > 64 and "icon" in (first.kind, second.kind) and first.kind != second.kind:
            return False
        return miss <= EXACT or self.capture.nodes[first.node].parent == self.capture.nodes[second.node].parent

    def _is_row(self, a: int, b: int, miss: float, gap: float) -> bool:
        """Whether two shapes at one height were set there, unlike a sidebar's entry and the article beside it."""
        capture, rows = self.capture, self.layout.rows
        if self.roles.of[capture.shapes[a].node] == self.roles.of[capture.shapes[b].node]:
            return True
        if gap > NEIGHBOURLY and rows[a, 4] > rows[b, 4] + 2 and not self.boxed[a]:
            return False  # a page's title, and the tools at the far end of its line
        _, top, _, height = capture.nodes[self._common(a, b)].box
        in_a_band = height <= 2 * max(rows[a, 3] - rows[a, 1], rows[b, 3] - rows[b, 1]) + 64
        return bool(miss <= (ROUGH if gap < 64 else 1) if in_a_band else miss <= EXACT and rows[a, 1] - top <= 32)

    @cached_property
    def ranks(self) -> Pairs:
        """Pairs of text where the first outranks the second: a heading and what it heads, a value and
        its caption."""
        capture, font = self.capture, self.layout.font
        texts = np.flatnonzero((font > 0) & self._counts).tolist()
        sizes, under = font.tolist(), []
        headings: list[tuple[int, int]] = []
        for shape in texts:
            node = capture.shapes[shape].node
            own = capture.nodes[node]
            is_heading = own.tag in HEADINGS or capture.nodes[own.parent].tag in HEADINGS
            while headings and (
                not capture.holds(headings[-1][1], node) or (is_heading and sizes[headings[-1][0]] <= sizes[shape])
            ):
                headings.pop()
            if headings:
                under.append((headings[-1][0], shape, is_heading))
            if is_heading:
                headings.append((shape, self._section(shape)))
        a, b, is_a_heading = np.array(under, dtype=int).reshape(-1, 3).T
        heads = self._heads(a, b, is_a_heading > 0)
        pairs = [(a[heads], b[heads])]
        weight = np.array([shape.weight for shape in capture.shapes])
        for a, b in (self.stacked, self.stacked[::-1]):
            heavier = (font[a] == font[b]) & (weight[a] > weight[b]) & (self.layout.rows[a, 1] < self.layout.rows[b, 1])
            larger = ((font[a] > font[b] + 0.4) | heavier) & (font[b] > 0) & ~self.boxed[a] & ~self.boxed[b]
            larger &= self.layout.gaps(a, b)[:, DOWN] < 16
            pairs.append((a[larger], b[larger]))
        first, second = np.hstack(pairs)
        return first, second

    def _heads(self, heading: Ints, shape: Ints, is_heading: Bools) -> Bools:
        """Far below its heading, a short label such as a price is no longer read against it."""
        layout = self.layout
        near = layout.rows[shape, 1] - layout.rows[heading, 3] < NEIGHBOURLY / 2
        is_body = (layout.lines[shape] > 1) | (layout.sizes[shape, 0] > 16 * layout.font[shape])
        return np.asarray((layout.font[heading] > layout.font[shape] + 0.4) & (near | is_body | is_heading))

    def _section(self, heading: int) -> int:
        """The node that holds a heading and the first component below it."""
        rows, following = self.layout.rows, range(heading + 1, min(heading + 60, len(self.is_frame)))
        below = (shape for shape in following if not self.is_frame[shape] and rows[shape, 1] >= rows[heading, 3] - 4)
        return self._common(heading, next(below, heading))

    def _common(self, a: int, b: int) -> int:
        """The innermost node that holds two shapes."""
        capture = self.capture
        common = capture.shapes[a].node
        while not capture.holds(common, capture.shapes[b].node):
            common = capture.nodes[common].parent
        return common

    @cached_property
    def framed(self) -> Pairs:
        """Each shape that lies within a frame, and that frame."""
        inner = np.flatnonzero((self.capture.frames >= 0) & self.layout.present & self._counts)
        outer = self.capture.frames[inner]
        keep = self.layout.present[outer] & (self.pinned[inner] == self.pinned[outer])
        return inner[keep], outer[keep]

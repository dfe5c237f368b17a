"""A page as the injector reports it: the drawn elements, and the components and frames among them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from vflow_live.base.arrays import Bools, Floats, Ints
from vflow_live.page.colour import Colour
from vflow_live.page.layout import Layout

HEADINGS = frozenset(f"h{level}" for level in range(1, 7))


class Node(NamedTuple):
    """A drawn element; see PageNode in injector/capture/components.js. Nodes are in document order."""

    element: int
    """The injector's number for it."""
    parent: int
    end: int
    tag: str
    classes: str
    box: list[float]
    font: float
    pinned: bool
    sealed: bool
    control: int
    ground: list[float]
    opacity: float
    held: list[float] | None
    """The scroll offsets between which it stays where it is on the screen. -1 is for ever."""
    floats: bool
    """It lies over the layout, and takes no room in it."""

    @property
    def plain_ground(self) -> Colour:
        """The colour behind its content, ignoring pictures and gradients."""
        r, g, b, _ = self.ground
        return int(r), int(g), int(b)


class Shape(NamedTuple):
    """A component, or a frame: a box or line that is drawn around others."""

    kind: str
    node: int
    boxed: bool
    """Its ink is its element's whole box."""
    members: list[int]
    """For a group, the nodes of its components."""
    extra: bool
    """It is a component only because the path names it."""
    covered: bool = False
    """A bar lies over it on the first screen, until visitors scroll."""
    blank: bool = False
    """Nothing of it can be seen in the picture."""
    text: str = ""
    weight: int = 400
    ink: Colour | None = None
    """The colour of its text."""
    address: str = ""
    """A fingerprint of where a link or a form's button leads. Empty if that is unknown."""


@dataclass(frozen=True)
class Capture:
    size: tuple[int, int]
    nodes: list[Node]
    shapes: list[Shape]
    layout: Layout
    path: list[int]
    """The shape for each element asked for, or -1 where none shows."""
    mirrored: bool = False
    """Whether the page reads from right to left."""

    @classmethod
    def unpack(cls, data: Mapping[str, Any]) -> "Capture":
        shapes = [Shape(**shape) for shape in data["shapes"]]
        shapes = [
            shape._replace(ink=(shape.ink[0], shape.ink[1], shape.ink[2])) if shape.ink else shape for shape in shapes
        ]
        nodes = list(map(Node._make, data["nodes"]))
        size = data["size"][0], data["size"][1]
        return cls(size, nodes, shapes, Layout.unpack(data["layout"]), data["path"], data["mirrored"])

    def only(self, keep: Ints) -> "Capture":
        """The same page with fewer shapes."""
        place = {int(shape): i for i, shape in enumerate(keep)}
        return replace(
            self,
            shapes=[self.shapes[shape] for shape in keep],
            layout=Layout(self.layout.sideways, self.layout.rows[keep]),
            path=[place.get(shape, -1) for shape in self.path],
        )

    def node_of(self, shape: int) -> Node:
        return self.nodes[self.shapes[shape].node]

    def ground_of(self, shape: int) -> Colour:
        return self.node_of(shape).plain_ground

    def ancestors(self, node: int) -> list[int]:
        """From the node itself up to the root."""
        line = []
        while node >= 0:
            line.append(node)
            node = self.nodes[node].parent
        return line

    def holds(self, outer: int, inner: int) -> bool:
        """Whether a node is, or contains, another."""
        return outer <= inner < self.nodes[outer].end

    def flow(self, node: int) -> list[int]:
        """The children that take up room in it."""
        return [
            each for each in self.children[node] if min(self.nodes[each].box[2:]) >= 1 and not self.nodes[each].floats
        ]

    def axis_of(self, node: int) -> Literal["across", "down"] | None:
        """Whether a node's children lie in one row, or in one column."""
        boxes = [self.nodes[child].box for child in self.flow(node)]
        columns, rows = (sorted((box[axis], box[axis] + box[axis + 2]) for box in boxes) for axis in (0, 1))
        tucked = (max(min(end - top, bottom - start) / 4, 2) for (top, end), (start, bottom) in pairwise(rows))
        if all(end <= start + slack for ((_, end), (start, _)), slack in zip(pairwise(rows), tucked, strict=True)):
            return "down"
        level = rows[-1][0] < min(end for _, end in rows)
        return "across" if level and all(end <= start + 2 for (_, end), (start, _) in pairwise(columns)) else None

    @cached_property
    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.nodes]
        for index, node in enumerate(self.nodes[1:], start=1):
            found[node.parent].append(index)
        return found

    @cached_property
    def starts(self) -> Ints:
        """Each shape's node."""
        return np.array([shape.node for shape in self.shapes], dtype=int)

    @cached_property
    def held(self) -> Floats:
        """(shapes, 2): see `Node.held`, with infinity for ever."""
        held = np.array([self.nodes[shape.node].held or (0, 0) for shape in self.shapes], float).reshape(-1, 2)
        return np.where(held < 0, np.inf, held)

    @cached_property
    def _ends(self) -> Ints:
        return np.array([self.nodes[shape.node].end for shape in self.shapes], dtype=int)

    @cached_property
    def _kinds(self) -> dict[str, Bools]:
        kinds = np.array([shape.kind for shape in self.shapes], dtype=str)
        return {str(kind): kinds == kind for kind in np.unique(kinds)}

    def of_kind(self, *kinds: str) -> Bools:
        none = np.zeros(len(self.shapes), bool)
        return reduce(np.logical_or, (self._kinds.get(kind, none) for kind in kinds), none)

    def nested(self, first: Ints, second: Ints) -> Bools:
        """For pairs of shapes, whether one is inside the other."""
        a, b = self.starts[first], self.starts[second]
        return np.asarray(((a <= b) & (b < self._ends[first])) | ((b <= a) & (a < self._ends[second])))

    @cached_property
    def frames(self) -> Ints:
        """The visual hierarchy: for each shape, the nearest frame around it, or -1."""
        own = {shape.node: i for i, shape in enumerate(self.shapes) if shape.kind == "frame"}
        nearest = [-1] * (len(self.nodes) + 1)
        for index, node in enumerate(self.nodes):
            nearest[index] = own.get(index, nearest[node.parent])
        holders = [self.nodes[shape.node].parent if shape.kind == "frame" else shape.node for shape in self.shapes]
        return np.array([nearest[holder] for holder in holders], dtype=int)

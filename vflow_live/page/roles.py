"""Which elements play the same part in a page's design: the price of every plan, every entry of a menu."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vflow_live.page.capture import Capture, Node

_STATE = re.compile(r"(^|[-_])(active|current|selected|open|first|last|odd|even|featured|unread|new)$")
_MOST_KINDS = 64
"""Kinds of sibling that are compared with each newcomer, which keeps the cost linear on pages of unique classes."""


@dataclass(frozen=True)
class Corrections:
    """Where a person knows better than the markup, as elements."""

    parallel: Sequence[Sequence[int]] = ()
    separate: Sequence[int] = ()
    ordered: Sequence[int] = ()


class Roles:
    """Elements share a role if their parents do, and they have one tag and similar classes."""

    def __init__(self, capture: Capture, corrections: Corrections) -> None:
        self._nodes = capture.nodes
        told: dict[int, object] = {e: ("parallel", k) for k, group in enumerate(corrections.parallel) for e in group}
        told |= {element: ("separate", element) for element in corrections.separate}
        self.told = {index for index, node in enumerate(capture.nodes) if node.element in told}
        self.separate = {index for index in self.told if capture.nodes[index].element in corrections.separate}
        known: dict[object, int] = {}
        kinds: dict[object, list[tuple[frozenset[str], int]]] = defaultdict(list)
        cells: dict[int, int] = defaultdict(int)
        self.of: list[int] = []
        for node in capture.nodes:
            cells[node.parent] += node.tag == "td"
            place = (self.of[node.parent] if self.of else -1, node.tag, cells[node.parent])
            key = told.get(node.element, (place, node.classes))
            if key not in known:
                names = frozenset(name for name in node.classes.split() if not _STATE.search(name))
                rivals = [] if node.element in told else kinds[place]
                fresh = len(known)
                known[key] = next((role for other, role in rivals if _similar(node, names, other)), fresh)
                if known[key] == fresh and len(rivals) < _MOST_KINDS:
                    rivals.append((names, fresh))
            self.of.append(known[key])
        self._players: dict[int, list[int]] = defaultdict(list)
        self._twins: dict[tuple[str, str], list[int]] = defaultdict(list)
        shows = _showing(capture)
        for index, (node, role) in enumerate(zip(capture.nodes, self.of, strict=True)):
            if shows[index]:
                self._players[role].append(index)
                self._twins[node.tag, node.classes].append(index)

    def parallel(self, node: int) -> list[int]:
        """The node and those that correspond to it: same role, same type size, and showing."""
        return sorted({node, *self._like(node, self._players[self.of[node]])})

    def family(self, node: int) -> list[int]:
        """Its parallels, and whatever else on the page is styled by the very same classes."""
        own = self._nodes[node]
        twins = self._like(node, self._twins[own.tag, own.classes]) if own.classes and node not in self.told else []
        if own.tag == "td":  # a table is set in one size
            twins += self._like(
                node, [cell for cell in range(own.parent, self._nodes[own.parent].end) if self._nodes[cell].tag == "td"]
            )
        roles = {self.of[twin] for twin in [node, *twins] if twin == node or twin not in self.told}
        return sorted({node, *(other for role in roles for other in self._like(node, self._players[role]))})

    def together(self, node: int, others: Iterable[int]) -> list[int]:
        """Those that may change along with a node, however alike they look: what is separate changes alone."""
        return sorted(other for other in others if other == node or self.separate.isdisjoint((node, other)))

    def _like(self, node: int, others: list[int]) -> list[int]:
        return [other for other in others if abs(self._nodes[other].font - self._nodes[node].font) < 0.1]


def _showing(capture: Capture) -> list[bool]:
    """Whether each node holds a component or is part of one. A waiting slide does not, so no check could see it."""
    shows = [False] * len(capture.nodes)
    for shape in capture.shapes:
        if shape.kind != "frame":
            shows[shape.node : capture.nodes[shape.node].end] = [True] * (capture.nodes[shape.node].end - shape.node)
    for index in range(len(shows) - 1, 0, -1):
        shows[capture.nodes[index].parent] |= shows[index]
    return shows


def _similar(node: Node, first: frozenset[str], second: frozenset[str]) -> bool:
    if not first or not second:
        return first == second or node.tag in ("li", "tr", "td", "th", "article")
    return len(first & second) >= 0.5 * min(len(first), len(second))

"""A page with some edits, as a search estimates it. A fault asks it whether those edits remove the fault."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from vflow_live.attention.visit import Visit
from vflow_live.audit.evidence import seen_before
from vflow_live.measure.goal import Goal
from vflow_live.measure.screen import Measurement
from vflow_live.page.components import Box
from vflow_live.page.edits import Paint, State
from vflow_live.page.layout import Layout


@dataclass(frozen=True)
class Edited:
    """Its questions take the element of a component that was measured."""

    measured: Measurement
    numbers: Mapping[int, int]
    """By element."""
    state: State
    layout: Layout
    visit: Callable[[], Visit]

    def box(self, element: int) -> Box:
        left, top, right, bottom = self.layout.edges[self._shape(element)].tolist()
        return Box(left, top, right - left, bottom - top)

    def font(self, element: int) -> float:
        return float(self.layout.font[self._shape(element)])

    def paint(self, element: int) -> Paint | None:
        """None where it keeps its colours."""
        own = self._measured_as(element)
        paints = (paint for edit in self.state for paint in edit.paints if own in paint.elements)
        return next((paint for paint in paints if paint.ink), None)

    def is_pinned(self, element: int) -> bool:
        return any(self._measured_as(element) in edit.pins for edit in self.state)

    def seen(self, element: int) -> float:
        return float(Goal([self.numbers[element]]).rates(self.visit())[0])

    def seen_before(self, element: int, other: int) -> float:
        return seen_before(self.visit(), self.numbers[element], self.numbers[other])

    def first(self, element: int) -> float:
        return float(self.visit().first_chances(self.numbers[element])[0])

    def _measured_as(self, element: int) -> int:
        return self.measured.capture.node_of(self._shape(element)).element

    def _shape(self, element: int) -> int:
        return self.measured.shapes[self.numbers[element]]

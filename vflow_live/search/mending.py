"""The faults that a search takes on, and how far some edits remove them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from vflow_live.audit.edited import Edited
from vflow_live.audit.evidence import Evidence
from vflow_live.audit.fault import Fault
from vflow_live.measure.screen import Measurement
from vflow_live.page.edits import State
from vflow_live.page.layout import Layout
from vflow_live.search.energy import Energy

WORTH = 40
"""How many times the usual price of an edit it is worth to remove a fault."""
_PART_OF_THE_WAY = 0.2
"""What the most progress is worth that does not remove it. This leads a search to a mend of several edits."""


class Mending:
    """It takes on the faults of the path's own steps."""

    def __init__(self, measured: Measurement, faults: Iterable[Fault], page: Evidence) -> None:
        self._measured, capture = measured, measured.capture
        self._numbers = {capture.node_of(shape).element: number for number, shape in measured.shapes.items()}
        mends = [fault.mend for fault in faults if fault.mend and not measured.scroll.start]
        drawn, steps = page.model.drawn, measured.view.path
        # A link without paint is looked at with its paragraph, until a path names it.
        named = (each for mend in mends for each in mend.path if self._numbers.get(each.element) in steps)
        self._numbers |= {drawn(each): self._numbers[each.element] for each in named}
        own = [
            mend
            for mend in mends
            if all(self._numbers.get(drawn(each)) in steps for each in mend.path)
            if all(drawn(each) in self._numbers for each in mend.others)
        ]
        self.tests: list[Callable[[Edited], float]] = [mend.done for mend in own]
        numbers = (self._numbers[drawn(each)] for mend in own for each in (*mend.path, *mend.others))
        self.elements = frozenset(capture.node_of(measured.shapes[number]).element for number in numbers)
        """Those that the faults are about."""

    def make_legible(self, shapes: Iterable[int]) -> None:
        """Take on these steps too, which need not be those that the audit looks at."""
        elements = (self._measured.capture.node_of(shape).element for shape in shapes)
        self.tests += [partial(_is_repainted, each) for each in elements if each in self._numbers]

    def progress(self, state: State, layout: Layout, energy: Energy) -> list[float]:
        """For each fault, 1 if it is removed."""
        after = Edited(self._measured, self._numbers, state, layout, cache(lambda: energy.visit([state], [layout])))
        return [float(test(after)) for test in self.tests]


def reward(progress: Sequence[float]) -> float:
    """In usual prices of an edit."""
    return WORTH * sum(1 if each >= 1 else _PART_OF_THE_WAY * each for each in progress)


def _is_repainted(element: int, after: Edited) -> bool:
    return after.paint(element) is not None

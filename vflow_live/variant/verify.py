"""The last word on a variant: its rules on a page that the search has not touched, photographed and scored."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from typing import NamedTuple

import numpy as np

from vflow_live.base.errors import NotOnPage
from vflow_live.measure.live_page import Screen
from vflow_live.measure.results import View
from vflow_live.measure.screen import Measurement
from vflow_live.page.boxes import edges_of, shared_area
from vflow_live.page.capture import Capture
from vflow_live.page.colour import contrast_needed, contrast_on
from vflow_live.page.components import Box
from vflow_live.page.edits import Edit
from vflow_live.rules.catalogue import CONTRAST, PATH_HIDDEN, Violation, violations
from vflow_live.rules.strength import Strength
from vflow_live.variant.stylesheet import Patch, draft, written

_TINY = 1e-30


class Verified(NamedTuple):
    view: View | None
    """None if the stylesheet hides the path."""
    violations: list[Violation]
    boxes: Mapping[str, list[Box]] = {}
    """For each selector that was asked about, where its elements lie in the view."""


class Chances(NamedTuple):
    rate: float
    first: float
    """That the first look falls on the path's first component."""

    @classmethod
    def of(cls, view: View | None) -> "Chances":
        return cls(view.prediction.match_rate(view.path), view.first) if view else cls(0, 0)

    def over(self, other: "Chances") -> "Chances":
        return Chances(*(max(own, _TINY) / max(theirs, _TINY) for own, theirs in zip(self, other, strict=True)))


class Verifier:
    """Edits are photographed before their ranges are known, so that this can go on while other widths are checked.

    The picture stands for the final text only if both give every element the same values.
    """

    def __init__(self, screen: Screen, limits: Strength, measured: Measurement | None = None) -> None:
        """`measured` is of the unedited page, if that has been looked at already."""
        self.tab = screen.page.tab
        self._screen = screen
        self._limits = limits
        self._measured = measured if measured and measured.tour.complete else screen.look()
        self.before = screen.described(self._measured, everything=False)
        self._known = {"": Verified(self.before, [])}
        self._drafts: dict[frozenset[Edit], tuple[str, Verified]] = {frozenset(): ("", self._known[""])}
        """For each set of edits, the text that was photographed."""
        self._chances: dict[frozenset[Edit], Chances] = {frozenset(): Chances.of(self.before)}
        self._ahead: list[Future[object]] = []

    def work_ahead(self, variants: Sequence[Sequence[Patch]], background: Executor) -> None:
        """Start on what `of` and `lifts` will need. The page must be another than the caller works on meanwhile."""

        def measure() -> None:
            for patches in variants:
                if not self._of_draft(patches)[1].violations:
                    self._lifts(patches)

        self._catch_up()
        self._ahead.append(background.submit(measure))

    def of(self, patches: Sequence[Patch]) -> Verified:
        self._catch_up()
        if (css := written(patches)) not in self._known:
            tried, verified = self._of_draft(patches)
            self._screen.show()
            self._known[css] = verified if self.tab.injector.same_effect(css, tried) else self._try(css, patches)
        return self._known[css]

    def lifts(self, patches: Sequence[Patch]) -> list[Chances]:
        """For each patch, the chances with all of them over the chances without it."""
        self._catch_up()
        return self._lifts(patches)

    def _catch_up(self) -> None:
        while self._ahead:
            self._ahead.pop().result()

    def _of_draft(self, patches: Sequence[Patch]) -> tuple[str, Verified]:
        if (edits := _edits(patches)) not in self._drafts:
            verified = self._try(css := _unscoped(patches), patches)
            self._drafts[edits], self._chances[edits] = (css, verified), Chances.of(verified.view)
        return self._drafts[edits]

    def _try(self, css: str, patches: Sequence[Patch]) -> Verified:
        self._screen.show()
        near, edits = [patch.selector for patch in patches], [patch.edit for patch in patches]
        return try_on(self._screen, self._measured, css, self._limits, near, edits)

    def _lifts(self, patches: Sequence[Patch]) -> list[Chances]:
        whole = self._chances_with(patches)
        return [whole.over(self._chances_with([each for each in patches if each is not patch])) for patch in patches]

    def _chances_with(self, patches: Sequence[Patch]) -> Chances:
        if (edits := _edits(patches)) not in self._chances:
            self._screen.show()
            self.tab.injector.set_sheet("candidate", _unscoped(patches))
            try:
                self.tab.settle(0)
                self._chances[edits] = Chances.of(self._screen.look().view)
            except NotOnPage:
                self._chances[edits] = Chances.of(None)
            finally:
                self.tab.injector.set_sheet("candidate", "")
        return self._chances[edits]


def _edits(patches: Sequence[Patch]) -> frozenset[Edit]:
    return frozenset(patch.edit for patch in patches)


def _unscoped(patches: Sequence[Patch]) -> str:
    return draft([patch.unbounded for patch in patches])


def try_on(
    screen: Screen,
    before: Measurement,
    css: str,
    limits: Strength,
    near: Sequence[str] | None = None,
    edits: Sequence[Edit] = (),
) -> Verified:
    """The page with a stylesheet, and the rules that it breaks.

    They are checked on the stretch of page that the selectors `near` reach, or else on all of it.
    """
    tab = screen.page.tab
    relations = screen.relations(limits, near)
    tab.injector.set_sheet("candidate", css)
    try:
        tab.settle(0)  # the page's scripts may react
        broken = list(violations(relations, tab.injector.layout(), edits))
        if broken:
            # A timer may have turned a carousel meanwhile. Harm is ours if it shows within one instant too, or if it
            # comes back on a page that stands still without the stylesheet.
            tab.injector.set_sheet("candidate", "")
            tab.settle(0)
            first, relations = relations.layout, screen.relations(limits, near)
            layouts = tab.injector.trial([css])
            tab.injector.set_sheet("candidate", css)
            tab.settle(0)
            layouts += [tab.injector.layout()] * np.array_equal(first.rows, relations.layout.rows)
            again = {each.rule for layout in layouts for each in violations(relations, layout, edits)}
            broken = [each for each in broken if each.rule in again]
        try:
            after = screen.look()
        except NotOnPage:
            return Verified(None, [*broken, Violation(PATH_HIDDEN)])
        boxes = {selector: outermost(after.capture, tab.injector.select(selector)) for selector in near or ()}
        return Verified(screen.described(after, everything=False), [*broken, *_fainter(before, after)], boxes)
    finally:
        tab.injector.set_sheet("candidate", "")


def outermost(capture: Capture, elements: Sequence[int]) -> list[Box]:
    """The boxes of those elements that are drawn, and lie in no other of them."""
    wanted, boxes, end = set(elements), [], 0
    for place, node in enumerate(capture.nodes):
        if node.element in wanted and place >= end and min(node.box[2:]) >= 1:
            boxes.append(Box(*node.box))
            end = node.end
    return boxes


def _fainter(before: Measurement, after: Measurement) -> Iterator[Violation]:
    """Text whose contrast with its real backdrop has fallen beneath WCAG AA."""
    earlier = {before.capture.node_of(shape).element: number for number, shape in before.shapes.items()}
    boxes = edges_of(np.array([component.box for component in after.view.components]))
    stays = [number for number, shape in after.shapes.items() if after.capture.held[shape, 1]]
    beneath = shared_area(boxes[:, None], boxes[stays] + (-16, -16, 16, 16)).sum(axis=1)  # it scrolls out from there
    for number, shape in after.shapes.items():
        if beneath[number] and number not in stays:
            continue
        was = earlier.get(after.capture.node_of(shape).element)
        if was is None or (now := _legibility(after, number)) >= 1:
            continue
        if now < min(_legibility(before, was) * 0.93, 1):
            yield Violation(CONTRAST)


def _legibility(measured: Measurement, number: int) -> float:
    """Contrast over the contrast needed."""
    shape = measured.shapes[number]
    own, box, font = (
        measured.capture.shapes[shape],
        measured.view.components[number].box,
        measured.capture.layout.font[shape],
    )
    if not own.ink or own.kind == "input" or box.h < 0.8 * font:
        return 1.0
    blur = max(measured.view.screen[0] / measured.view.device.width, 1)  # a phone zooms out of a wide page
    return contrast_on(measured.view.screenshot, box, own.ink, font, blur=blur) / contrast_needed(font, own.weight)

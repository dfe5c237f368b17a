"""The last word on a stylesheet in one window: the page photographed with it, checked and scored."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import cv2
import numpy as np

from vflow_live.audit.run import examined
from vflow_live.base.errors import NotOnPage
from vflow_live.browser.injector import Injector
from vflow_live.measure.live_page import Screen
from vflow_live.measure.results import View
from vflow_live.measure.screen import Measurement
from vflow_live.page.boxes import edges_of, shared_area
from vflow_live.page.capture import Capture
from vflow_live.page.colour import clutter, contrast_needed, contrast_on
from vflow_live.page.components import Box
from vflow_live.rules.catalogue import CONTRAST, ONTO_PICTURE, PATH_HIDDEN, UNDER_ORNAMENT, Rule
from vflow_live.rules.harm import CUT_OFF, FADED
from vflow_live.rules.strength import Strength
from vflow_live.variant.verifier.parts import Part, joined, meant
from vflow_live.variant.verifier.problems import Harm, harm_in

_TINY = 1e-30
_WASHED_OUT = 32
_BUSY = 0.05
"""Of the backdrop of a text."""
_SHARP = 20
"""The least step between two pixels at the edge of a letter, of 255."""


class Photograph(NamedTuple):
    view: View | None
    """None if the stylesheet hides the path."""
    harm: list[Harm]
    capture: Capture | None


class Chances(NamedTuple):
    rate: float
    first: float
    """That the first look falls on the path's first component."""

    @classmethod
    def of(cls, view: View | None) -> "Chances":
        return cls(float(view.goal.rates(view.prediction.visit)[0]), view.first) if view and view.path else cls(0, 0)

    def over(self, other: "Chances") -> "Chances":
        return Chances(*(max(own, _TINY) / max(theirs, _TINY) for own, theirs in zip(self, other, strict=True)))


class Photographs:
    def __init__(
        self,
        screen: Screen,
        limits: Strength,
        measured: Measurement | None = None,
        screens: float = 0,
        described: bool = True,
    ) -> None:
        """`measured` is of the unedited page, if that has been looked at already. For `screens`, see `Screen.look`.

        Unless they are `described`, views lack the forecast and the names, which take time and tell of no harm.
        """
        self.tab = screen.page.tab
        self.screen = screen
        self._limits = limits
        self._look = partial(screen.look, screens)
        self._measured = measured if measured and measured.tour.complete else screen.first_look(screens)
        self._version = self.tab.injector.page_version()
        self._view = partial(screen.described, everything=False) if described else attrgetter("view")
        self.before: View = self._view(self._measured)
        self._taken = {"": Photograph(self.before, [], self._measured.capture)}
        self._known = {"": Chances.of(self.before)}
        self._twins: dict[int, int] | None = None

    def find_twins(self, elements: Sequence[int], first: Injector) -> None:
        """Each load numbers its elements in its own way. These are of the `first`, on which the edits were made."""
        self._twins = self._twins or {}
        new = [each for each in elements if each not in self._twins]
        for element, selector in zip(new, first.selector_of_each(new) if new else (), strict=True):
            found = self.tab.injector.select(selector) if selector else []
            self._twins[element] = found[0] if found else -1

    def note_findings(self) -> None:
        """From now on views have their findings. All reach as far down as the first, so none merely drops out."""
        self.screen.show()
        self.before = replace(self.before, findings=examined(self.screen, self._measured).remarks)
        self._taken[""] = self._taken[""]._replace(view=self.before)
        self._look = partial(self.screen.look, self._measured.tour.depth / self.screen.device.height)

    def of(self, parts: Sequence[Part], final: str = "") -> Photograph:
        """Parts can be photographed before their scopes are known.

        That stands for their `final` text only if both give every element the same values.
        """
        if (css := joined(parts)) not in self._taken:
            self._taken[css] = self._take(css, parts)
            self._known[css] = Chances.of(self._taken[css].view)
        if final and final not in self._taken:
            self.screen.show()
            same = self.tab.injector.same_effect(final, css)
            self._taken[final] = self._taken[css] if same else self._take(final, parts)
        return self._taken[final or css]

    def lifts(self, parts: Sequence[Part], of: Sequence[Part] | None = None) -> list[Chances]:
        """For each part, or each `of` them, the chances with all the parts over the chances without it."""
        whole = joined(parts)
        without = [joined(each for each in parts if each is not part) for part in (parts if of is None else of)]
        if new := [css for css in dict.fromkeys([whole, *without]) if css not in self._known]:
            self.screen.show()
            try:
                for css in new:  # each replaces the last, which spares the page a layout with neither
                    self._known[css] = self._chances(css)
            finally:
                self.tab.injector.set_sheet("candidate", "")
        return [self._known[whole].over(self._known[css]) for css in without]

    def boxes(self, css: str, selector: str) -> list[Box]:
        """In the photograph of a stylesheet: those of a selector's elements that lie in no other of them."""
        capture, wanted, boxes, end = self._taken[css].capture, set(self.tab.injector.select(selector)), [], 0
        for place, node in enumerate(capture.nodes if capture else ()):
            if node.element in wanted and place >= end and min(node.box[2:]) >= 1:
                boxes.append(Box(*node.box))
                end = node.end
        return boxes

    def _chances(self, css: str) -> Chances:
        self._wear(css)
        try:
            return Chances.of(self.screen.look().view)
        except NotOnPage:
            return Chances.of(None)

    def _take(self, css: str, parts: Sequence[Part]) -> Photograph:
        self.screen.show()
        try:
            harm = self._harm_while_wearing(css, parts)
            try:
                view = self._view(after := self._look())
                view = replace(view, findings=examined(self.screen, after).remarks) if self.before.findings else view
                harm += self._fainter(css, after, designed := any(part.designed for part in parts))
            except NotOnPage:
                return Photograph(None, [*harm, Harm(PATH_HIDDEN)], None)
            harm += [] if designed else self._under_ornaments(after)
            return Photograph(view, harm, after.capture)
        finally:
            self.tab.injector.set_sheet("candidate", "")

    def _harm_while_wearing(self, css: str, parts: Sequence[Part]) -> list[Harm]:
        """Our own edits have been checked on the whole page before, so for them the stretch that they reach will do."""
        injector = self.tab.injector
        if any(part.designed for part in parts):  # its layout is left to `Windows`
            self._wear(css)
            return []
        near = [part.selector for part in parts] if all(part.edit for part in parts) else None
        edits, first = meant(parts, injector), self.screen.relations(self._limits, near)
        edits = [each.on_another_load(self._twins) for each in edits] if self._twins is not None else edits
        self._wear(css)
        if not (harm := harm_in(first, injector.layout(), edits)):
            return []
        # A timer may have turned a carousel meanwhile. Harm is ours if it shows within one instant too, or if it
        # comes back on a page that stands still without the stylesheet.
        self._wear("")
        page = self.screen.relations(self._limits, near)
        layouts = injector.trial([css])
        self._wear(css)
        layouts += [injector.layout()] * np.array_equal(first.layout.rows, page.layout.rows)
        again = {each.rule for layout in layouts for each in harm_in(page, layout, edits)}
        return [each for each in harm if each.rule in again]

    def _fainter(self, css: str, after: Measurement, designed: bool) -> list[Harm]:
        """If the page has changed by itself, as a carousel does, only what shows in a new pair of photographs too."""
        found = fainter(self._measured, after, _same_elements(self._measured, after), designed)
        if not found or self._version == self.tab.injector.page_version():
            return found
        self._wear("")
        before = self._look()
        self._wear(css)
        again = fainter(before, after := self._look(), _same_elements(before, after), designed)
        lasting = {(each.rule, element) for each in again for element in each.elements}
        return [each for each in found if any((each.rule, element) in lasting for element in each.elements)]

    def _under_ornaments(self, after: Measurement) -> list[Harm]:
        """It may take the stylesheet off, to see which texts lay there before."""
        injector, capture = self.tab.injector, after.capture
        texts = {capture.node_of(shape).element: n for n, shape in after.shapes.items() if capture.shapes[shape].ink}
        if met := injector.under_ornaments([*texts]):
            injector.set_sheet("candidate", "")
            met = sorted({*met} - {*injector.under_ornaments(met)})
        boxes = tuple(after.view.components[texts[each]].box for each in met)
        return [Harm(UNDER_ORNAMENT, tuple(met), boxes)] if met else []

    def _wear(self, css: str) -> None:
        self.tab.injector.set_sheet("candidate", css)
        self.tab.settle(0)  # the page's scripts may react


def _same_elements(before: Measurement, after: Measurement) -> dict[int, int]:
    """The old number of each component that has one."""
    numbers = {before.capture.node_of(shape).element: number for number, shape in before.shapes.items()}
    elements = {number: after.capture.node_of(shape).element for number, shape in after.shapes.items()}
    return {number: numbers[element] for number, element in elements.items() if element in numbers}


def fainter(before: Measurement, after: Measurement, pairs: Mapping[int, int | None], designed: bool) -> list[Harm]:
    """Text whose contrast with its real backdrop has fallen beneath WCAG AA. `pairs` has each component's old number.

    Anything may also be washed out, by a filter, a veil or another backdrop, and a design may clip words. A design's
    harm is told once for each colour of text. What has no old number is new, and only its contrast is checked.
    An optimizer's text must also keep out of the busy part of a picture.
    """
    boxes = edges_of(np.array([component.box for component in after.view.components]))
    stays = [number for number, shape in after.shapes.items() if after.capture.held[shape, 1]]
    beneath = shared_area(boxes[:, None], boxes[stays] + (-16, -16, 16, 16)).sum(axis=1)  # it scrolls out from there
    found: dict[tuple[Rule, object], Harm] = {}
    key: tuple[Rule, object]
    for number, was in pairs.items():
        if beneath[number] and number not in stays:
            continue
        shape, box = after.shapes[number], after.view.components[number].box
        own, element = after.capture.shapes[shape], after.capture.node_of(shape).element
        if (now := legibility(after, number)) < 1 and (was is None or now < legibility(before, was) * 0.93):
            needed = contrast_needed(after.capture.layout.font[shape], own.weight)
            key = CONTRAST, own.ink if designed else element
            detail = f"{math.floor(now * needed * 10) / 10:g} to 1, where {needed:g} is needed"
        elif was is None:
            continue
        elif (left := _range(after, number)) < _WASHED_OUT and left < 0.2 * _range(before, was):
            key, detail = (FADED, None), ""
        elif designed and (blank := _blank(after, number)) > 1.2 and _blank(before, was) < 0.8:
            key, detail = (FADED if math.isinf(blank) else CUT_OFF, None), ""
        elif not designed and _runs_into_a_picture(before, was, after, number):
            key, detail = (ONTO_PICTURE, element), ""
        else:
            continue
        known = found.get(key, Harm(key[0], detail=detail))
        found[key] = replace(known, elements=(*known.elements, element), boxes=(*known.boxes, box))
    return list(found.values())


def _runs_into_a_picture(before: Measurement, was: int, after: Measurement, number: int) -> bool:
    def busy(measured: Measurement, number: int) -> float:
        shape, box = measured.shapes[number], measured.view.components[number].box
        own, font = measured.capture.shapes[shape], measured.capture.layout.font[shape]
        return clutter(measured.view.screenshot, box, own.ink, font) if own.ink and not own.boxed else 0

    if before.view.components[was].box == after.view.components[number].box:
        return False
    return (now := busy(after, number)) > _BUSY and busy(before, was) < min(now - _BUSY, _BUSY)


def _range(measured: Measurement, number: int) -> float:
    """Between the lightest and the darkest of a component and its edge, from 0 to 255. NaN if it hardly shows."""
    x, y, w, h = map(round, measured.view.components[number].box)
    patch = measured.view.screenshot[max(y - 1, 0) : y + h + 1, max(x - 1, 0) : x + w + 1]
    if min(patch.shape[:2]) < 10:
        return math.nan
    return max(float(np.ptp(channel)) for channel in cv2.split(patch))


def _blank(measured: Measurement, number: int) -> float:
    """The widest margin without a sharp edge in the box of a text's letters, in ems. NaN for anything else."""
    shape, (x, y, w, h) = measured.shapes[number], map(round, measured.view.components[number].box)
    own, layout = measured.capture.shapes[shape], measured.capture.layout
    patch = measured.view.screenshot[max(y, 0) : y + h, max(x, 0) : x + w]
    is_whole = min(patch.shape[:2]) >= max(layout.font[shape], 10) and np.allclose(layout.sizes[shape], (w, h), atol=2)
    if own.boxed or not own.ink or not is_whole or measured.view.screen[0] > 1.2 * measured.view.device.width:
        return math.nan
    rows, columns = np.nonzero(cv2.absdiff(patch[:, 1:], patch[:, :-1]).max(axis=2) >= _SHARP)
    if not len(rows):
        return math.inf
    return float(max(columns.min(), w - columns.max(), rows.min(), h - rows.max()) / max(layout.font[shape], 1))


def legibility(measured: Measurement, number: int) -> float:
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

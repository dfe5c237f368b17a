"""The user's tab as visitors would find it with one stylesheet or another. Each is measured once."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from vflow_live.browser.selecting import anchor
from vflow_live.browser.survey_calls import Surveyor
from vflow_live.measure.live_page import Screen, region_name
from vflow_live.measure.request import Request, Selector
from vflow_live.measure.results import View
from vflow_live.measure.screen import Measurement
from vflow_live.page.components import Box, label
from vflow_live.studio.link import UsersTab
from vflow_live.studio.marks import Mark, Visit, regions_of
from vflow_live.studio.screens import Scan
from vflow_live.variant.verifier.problems import of_sightings
from vflow_live.variant.verifier.verify import Verdict, Verifier

K = TypeVar("K")
_REMEMBERED = 16


class Worn(NamedTuple):
    """A stylesheet as photographed. Its problems are only those that a photograph shows."""

    verdict: Verdict
    boxes: dict[str, list[Box]]
    """Where the elements of some selectors lie in the picture."""


class Views:
    def __init__(self, tab: UsersTab) -> None:
        self._tab = tab
        self._first_screens: dict[str, Scan] = {}
        self._plain: dict[object, tuple[Measurement, View]] = {}
        self._worn: dict[object, Worn] = {}
        self._anchor: int | None = None

    def note_the_start(self) -> None:
        """The user may have followed a link within the page. A quick rate must not ask: that takes the pointer."""
        self._anchor = anchor(self._tab, self._tab.injector.about().url)

    def start_afresh(self) -> None:
        """The page has changed, and earlier measurements no longer hold."""
        self._first_screens.clear()
        self._plain.clear()
        self._worn.clear()
        self._tab.forget_the_stylesheet()
        self._tab.wear("")
        with self._tab.held():
            self._tab.settle()

    def first_screen(self, css: str) -> Scan:
        if css not in self._first_screens:
            for oldest in [sheet for sheet in self._first_screens if sheet][:-_REMEMBERED]:
                del self._first_screens[oldest]
            with self._tab.showing(css), self._tab.from_the_top():
                self._first_screens[css] = Scan(self._tab)
        return self._first_screens[css]

    def at_once(self, visit: Visit, css: str) -> View | None:
        """From the scan of the first screen, if that has been made and holds the whole visit."""
        scan = self._first_screens.get(css)
        return scan.rated(visit.path) if scan and self._anchor is None and not visit.start else None

    def known(self, visit: Visit, css: str) -> Worn | None:
        return self._worn.get((css, self._key(visit)))

    def plain(self, visit: Visit) -> View:
        """The page without any edit, which the verifier would otherwise photograph for each stylesheet."""
        if (key := self._key(visit)) not in self._plain:
            with self._screen(visit, "") as screen:
                measured = screen.first_look()
                _make_room(self._plain)[key] = measured, screen.described(measured, everything=False)
        return self._plain[key][1]

    def worn(self, visit: Visit, css: str, selectors: Sequence[str] = ()) -> Worn:
        """The page keeps the stylesheet all the while, so a user who is looking at it sees no change."""
        if known := self.known(visit, css):
            return known
        before = self.plain(visit)
        taken, boxes, problems = None, {}, []
        if css:
            with self.verifier(visit, css) as verifier:
                taken = verifier.photographs.of([verifier.part(css)])
                boxes = {selector: verifier.photographs.boxes(css, selector) for selector in selectors}
                problems = of_sightings([(each, verifier.windows.own, None) for each in taken.harm], self._tab.injector)
        worn = Worn(Verdict(before, taken.view if taken else before, problems), boxes)
        _make_room(self._worn)[css, self._key(visit)] = worn
        return worn

    @contextlib.contextmanager
    def verifier(self, visit: Visit, css: str = "") -> Iterator[Verifier]:
        """That of `compare`. To judge a layout it needs the page without any `css`."""
        self.plain(visit)
        with self._screen(visit, css) as screen:
            verifier = Verifier(screen)
            verifier.measured = self._plain[self._key(visit)][0]
            yield verifier

    @contextlib.contextmanager
    def _screen(self, visit: Visit, css: str) -> Iterator[Screen]:
        request = Request(self.selectors(visit.path, "step"), regions=regions_of(visit.path))
        if visit.start:
            request = replace(request, start=str(self.selectors([visit.start], "start")[0]))
        with self._tab.showing(css), self._tab.from_the_top(), self._tab.live(request) as page:
            # Looking the steps up would wait for one that the stylesheet hides, which is for the verifier to tell.
            steps = [mark.region or mark.element or 0 for mark in visit.path]
            yield Screen(page, self._tab.device, [*zip(request.path, steps, strict=True)]) if css else page.screen()

    def _key(self, visit: Visit) -> object:
        start = visit.start.element if visit.start else self._anchor
        return start, *(mark.region or mark.element for mark in visit.path)

    def selectors(self, marks: Sequence[Mark], role: str) -> list[Selector]:
        return [
            region_name(mark.region)
            if mark.region
            else self._tab.alias(f"{role} {place}: {mark.name}", mark.element or 0)
            for place, mark in enumerate(marks, 1)
            if mark.region or mark.element is not None
        ]

    def names(self, elements: Sequence[int]) -> list[str]:
        """As the first screen's scan calls them, or else by their words."""
        known = {each["element"]: each["name"] for each in self.first_screen("").drawing["components"]}
        described = zip(elements, self._tab.injector.describe(elements), strict=True)
        words = Surveyor(self._tab).better_words([(element, each.words) for element, each in described])
        return [known.get(element) or label("item", own) for element, own in zip(elements, words, strict=True)]


def _make_room(known: dict[object, K]) -> dict[object, K]:
    for oldest in list(known)[:-_REMEMBERED]:
        del known[oldest]
    return known

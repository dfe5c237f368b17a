"""The one verifier: a page and any stylesheet in, its rates and its problems out."""

from bisect import bisect
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from vflow_live.base.errors import NotOnPage
from vflow_live.browser.device import Size
from vflow_live.browser.injector import Conditions
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import LivePage, Screen
from vflow_live.measure.results import View
from vflow_live.measure.screen import Measurement
from vflow_live.rules.catalogue import CONTRAST, PATH_HIDDEN
from vflow_live.rules.strength import STRENGTHS, Strength
from vflow_live.variant.breakpoints import Band, breakpoints
from vflow_live.variant.verifier import reach
from vflow_live.variant.verifier.parts import Part, Scope, Variants, sets_colours
from vflow_live.variant.verifier.photographs import Photographs
from vflow_live.variant.verifier.problems import Harm, Problem, Sighting, of_selectors, of_sightings
from vflow_live.variant.verifier.themes import Load, Themes
from vflow_live.variant.verifier.windows import Windows

T = TypeVar("T")
_WIDEST_LIMITS = STRENGTHS["bold"]
"""A stylesheet does not say how far it was allowed to go."""


@dataclass(frozen=True)
class Verdict:
    before: View
    after: View | None
    """None if the stylesheet hides the path."""
    problems: list[Problem]


def in_background(work: Callable[[], T]) -> Future[T]:
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


class Verifier:
    """For one load of a page on one device. It measures nothing twice, and leaves the page as it was."""

    def __init__(
        self,
        screen: Screen,
        limits: Strength = _WIDEST_LIMITS,
        second: Callable[[], LivePage] | None = None,
        load: Load | None = None,
        conditions: Conditions | None = None,
    ) -> None:
        """Photographs are taken on the `second` load, if there is one, while the first is busy with other work."""
        self.screen, self.limits, self._load, self._given = screen, limits, load, conditions
        self._injector = screen.page.tab.injector
        self._second = in_background(lambda: Photographs(second().screen(screen.device), limits)) if second else None
        self._ahead: Future[object] | None = None
        self.windows = Windows(screen, limits)
        self.measured: Measurement | None = None
        """A caller that has looked at the unedited page may put that here."""

    def verify(self, css: str, everywhere: bool = True) -> Verdict:
        """The page without and with a stylesheet. Unless `everywhere`, only the present window and theme are tried."""
        part, own, photographs = self.part(css), self.windows.own, self._here
        taken = photographs.of([part])
        problems = list(of_selectors(css, self._injector.read_sheet(css), own, self._injector))
        sightings: list[Sighting] = [(harm, own, None) for harm in taken.harm]
        try:
            sightings += self._elsewhere(part) if everywhere and part.selector else []
        finally:
            self.screen.show()
        return Verdict(photographs.before, taken.view, problems + of_sightings(sightings, self._injector))

    def part(self, css: str) -> Part:
        """A whole stylesheet, for `scopes` and the photographs."""
        self.screen.show()
        sheet = self._injector.read_sheet(css)
        selector, names = ", ".join(dict.fromkeys(each["resting"] for each in sheet.selectors)), tuple(sheet.properties)
        return Part(css, selector, names, sets_colours(names), "font-size" in names, media=tuple(sheet.media))

    def scopes(self, variants: Variants, band: Band) -> list[dict[Part, Scope]]:
        """For each variant, the widths within `band`, the heights and the themes in which each part is safe."""
        conditions, themes, windows = self.conditions, self.themes, self.windows
        for parts in variants:
            themes.confined(parts)  # which may start a load that is awaited only below
        found = reach.ranges(windows, band, conditions.media, variants)
        if any(variants) and conditions.has_dark_mode:
            with themes.other_scheme() as other:
                checked = windows.check(windows.own, variants, theme=other)
            for scopes, repaired in zip(found, checked, strict=True):
                scopes |= {part: replace(scopes[part], scheme=conditions.scheme) for part, _ in repaired.removed}
        windows.finished()
        return [themes.confirmed(scopes) for scopes in found]

    def work_ahead(self, variants: Variants) -> bool:
        """Start on the photographs that these variants will need. Returns whether there is a second load for that."""
        if self._second:
            photographs = self.photographs
            self._ahead = in_background(
                lambda: [photographs.lifts(parts) for parts in variants if not photographs.of(parts).harm]
            )
        return bool(self._second)

    @property
    def second_tab(self) -> Tab | None:
        return self.photographs.tab if self._second else None

    @property
    def photographs(self) -> Photographs:
        """Of the second load, if there is one, once it is free."""
        if self._ahead:
            self._ahead.result()
        return self._second.result() if self._second else self._here

    @cached_property
    def conditions(self) -> Conditions:
        return self._given or self.screen.page.tab.conditions()

    @cached_property
    def themes(self) -> Themes:
        return Themes(self.screen, self.conditions, self._load)

    @cached_property
    def _here(self) -> Photographs:
        return Photographs(self.screen, self.limits, self.measured)

    def _elsewhere(self, part: Part) -> Iterator[Sighting]:
        """Layouts are checked in every window. Contrast takes a photograph, so only where colours or rules change."""
        windows, breaks = self.windows, breakpoints(part.media)
        looks: dict[tuple[str, int], Size] = {}
        for size in reach.survey(windows, self.conditions.media, part):
            yield from ((harm, size, None) for harm in windows.harm(size, [part]))
            looks.setdefault((windows.placements(size, [[part]])[part].paint, bisect(breaks, size[0])), size)
        for size in list(looks.values())[1:]:
            yield from ((harm, size, None) for harm in self._unseen(part, size))
        for theme in self.themes.others(part):
            with theme as name:
                harms = self._unseen(part, windows.own)
                if name in ("dark", "light"):
                    harms += windows.harm(windows.own, [part], name)
            yield from ((harm, windows.own, name) for harm in harms)

    def _unseen(self, part: Part, size: Size) -> list[Harm]:
        """The harm that only a photograph shows."""
        try:
            taken = Photographs(replace(self.screen, device=self.windows.show(size)), self.limits).of([part])
        except NotOnPage:  # the site itself hides the path there
            return []
        return [harm for harm in taken.harm if harm.rule in (CONTRAST, PATH_HIDDEN)]


def verify(screen: Screen, css: str, everywhere: bool = True) -> Verdict:
    """`Verifier.verify` for a page that may load the stylesheet itself. Its own copy is off meanwhile."""
    tab = screen.page.tab
    try:
        tab.injector.withdraw(css)
        screen.show()
        tab.settle(0)
        return Verifier(screen).verify(css, everywhere)
    finally:
        tab.injector.reinstate()
        tab.settle(0)

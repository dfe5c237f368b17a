"""The one verifier: a page and any stylesheet in, its rates and its problems out."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from vflow_live.base.arrays import Image
from vflow_live.base.errors import NotOnPage
from vflow_live.browser.device import Size
from vflow_live.browser.mosaic import in_css_pixels
from vflow_live.browser.replies import Conditions
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import LivePage, Screen
from vflow_live.measure.results import View
from vflow_live.measure.screen import Measurement
from vflow_live.measure.tour import MOST_SCREENS
from vflow_live.page.components import Box
from vflow_live.page.edits import Edit
from vflow_live.rules.catalogue import CONTRAST, PATH_HIDDEN
from vflow_live.rules.harm import CUT_OFF, FADED, HIDDEN, REMOVED
from vflow_live.rules.strength import STRENGTHS, Strength
from vflow_live.variant.breakpoints import Band, breakpoints
from vflow_live.variant.verifier import reach
from vflow_live.variant.verifier.parts import Part, Scope, Variants, sets_colours
from vflow_live.variant.verifier.photographs import Photographs
from vflow_live.variant.verifier.problems import STATES, Harm, Problem, Sighting, of_cascade, of_selectors, of_sightings
from vflow_live.variant.verifier.themes import Load, Themes
from vflow_live.variant.verifier.windows import Windows

T = TypeVar("T")
_MOST_MARKED = 12
_REARRANGES = re.compile(r"order|grid-.*|margin-(block|inline).*|max-height")
_VEILS = re.compile(r"clip-path|mask-image|content|(backdrop-)?filter")
"""Properties that can hide words, and change no box and no colour."""


@dataclass(frozen=True)
class Verdict:
    before: View
    after: View | None
    """None if the stylesheet hides the path."""
    problems: list[Problem]
    is_on_page: bool = False
    """Whether the page loads the stylesheet itself."""


class Evidence(NamedTuple):
    """The screen on which a problem shows."""

    picture: Image
    boxes: list[Box]
    unedited: bool
    """Whether it is of the page without the stylesheet, which hides what the problem is about."""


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
        limits: Strength | None = None,
        second: Callable[[], LivePage] | None = None,
        load: Load | None = None,
        conditions: Conditions | None = None,
    ) -> None:
        """With `limits`, stylesheets are an optimizer's and must keep all its rules. Without, they must do no harm.

        Photographs are taken on the `second` load, if there is one, while the first is busy with other work.
        """
        self._designed, limits = limits is None, limits or STRENGTHS["bold"]
        self.screen, self.limits, self._load, self._given = screen, limits, load, conditions
        self._injector = screen.page.tab.injector
        self._second = in_background(lambda: Photographs(second().screen(screen.device), limits)) if second else None
        self._ahead: Future[Any] | None = None
        self._parts: dict[str, Part] = {}
        self.windows = Windows(screen, limits)
        self.measured: Measurement | None = None
        """A caller that has looked at the unedited page may put that here."""

    def verify(self, css: str, everywhere: bool = True, surveyed: bool = False) -> Verdict:
        """The page without and with a stylesheet. Unless `everywhere`, only the present window and theme are tried.

        Other windows are left out if they are `surveyed` on another load.
        """
        part, own, photographs = self.part(css), self.windows.own, self._here
        taken = photographs.of([part])
        problems = list(of_selectors(css, self._injector.read_sheet(css), own, self._injector, everywhere))
        problems += of_cascade(css, own, self._injector) if self._designed else ()
        laid_out = self.windows.harm(own, [replace(part, designed=True)]) if part.selector else []
        laid_out = [harm for harm in laid_out if self._designed or harm.serious]
        sightings: list[Sighting] = [(harm, own, None) for harm in (*laid_out, *taken.harm)]
        if everywhere and part.selector:
            sightings += [] if surveyed else self._in_other_windows(part)
            sightings += self._further_here(part, len(taken.view.screenshot) / own[1] if taken.view else 0)
        return Verdict(photographs.before, taken.view, problems + self._problems(sightings))

    def survey(self, css: str) -> list[Problem]:
        """Only the problems of layout in every window, and of contrast in all but the page's own."""
        part = self.part(css)
        return self._problems(self._in_other_windows(part)) if part.selector else []

    def evidence(self, css: str, problem: Problem) -> Evidence:
        """For a problem of the stylesheet that was verified last, in the first window in which it shows."""
        tab, injector, elements = self.screen.page.tab, self._injector, problem.elements[:_MOST_MARKED]
        when = problem.state or problem.theme
        with self._in(when, self.part(css)) if when else nullcontext():
            try:
                self.windows.show(problem.windows[0])
                injector.set_sheet("candidate", css)
                tab.settle(0)
                if unedited := bool(elements) and not injector.visible(elements[:1]):
                    injector.set_sheet("candidate", "")
                if injector.show(elements[:1]).scrolled:
                    tab.settle(0)
                picture = in_css_pixels(tab.screenshot(), injector.about().size)
                return Evidence(picture, [Box(*box) for box in injector.boxes_of(elements)], unedited)
            finally:
                injector.set_sheet("candidate", "")
                injector.find_surfaces()  # which scrolls to the top

    def part(self, css: str) -> Part:
        """A whole stylesheet, for `scopes` and the photographs."""
        self.screen.show()
        if css not in self._parts:
            self._parts[css] = self._read_part(css)
        return self._parts[css]

    def _read_part(self, css: str) -> Part:
        sheet = self._injector.read_sheet(css)
        selector, names = ", ".join(dict.fromkeys(each["resting"] for each in sheet.selectors)), tuple(sheet.properties)
        part = Part(css, selector, names, sets_colours(names), "font-size" in names, media=tuple(sheet.media))
        # A finished stylesheet does not say what it means to move, and most of the optimizer's rules need to know.
        return replace(part, designed=self._designed or any(map(_REARRANGES.fullmatch, names)))

    def scopes(self, variants: Variants, band: Band, for_mends: Band | None = None) -> list[dict[Part, Scope]]:
        """For each variant, the widths within `band`, the heights and the themes in which each part is safe.

        Parts that only mend colours may have a wider band, `for_mends`.
        """
        conditions, themes, windows = self.conditions, self.themes, self.windows
        for parts in variants:
            themes.confined(parts)  # which may start a load that is awaited only below
        found = reach.ranges(windows, band, for_mends or band, conditions.media, variants)
        if any(variants) and conditions.has_dark_mode:
            with themes.other_scheme() as other:
                checked = windows.check(windows.own, variants, theme=other)
            for scopes, repaired in zip(found, checked, strict=True):
                scopes |= {part: replace(scopes[part], scheme=conditions.scheme) for part, _ in repaired.removed}
        windows.finished()
        return [themes.confirmed(scopes) for scopes in found]

    def work_ahead(self, variants: Variants, of: Sequence[Part] | None = None) -> None:
        """Start on the photographs that these variants will need. For `of`, see `Photographs.lifts`."""
        self.meanwhile(lambda taken: [taken.lifts(parts, of) for parts in variants if not taken.of(parts).harm])

    def introduce(self, edits: Iterable[Edit]) -> None:
        """Tell the second load, if there is one, which of its elements these edits mean."""
        if self._second:
            self.photographs.find_twins(sorted({each for edit in edits for each in edit.displaces}), self._injector)

    def note_findings(self) -> None:
        """See `Photographs.note_findings`."""
        if self._second:
            self.meanwhile(Photographs.note_findings)
        else:
            self._here.note_findings()

    def meanwhile(self, work: Callable[[Photographs], object]) -> None:
        """For the second load, if there is one. It does one thing at a time, in the order in which it was asked."""
        if second := self._second:
            earlier = self._ahead or second
            self._ahead = in_background(lambda: (earlier.result(), work(second.result())))

    def wait_for_second_load(self) -> None:
        if self._ahead:
            self._ahead.result()

    @property
    def second_tab(self) -> Tab | None:
        return self.photographs.tab if self._second else None

    @property
    def photographs(self) -> Photographs:
        """Of the second load, if there is one, once it is free."""
        self.wait_for_second_load()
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

    def _problems(self, sightings: Sequence[Sighting]) -> list[Problem]:
        found = of_sightings(sightings, self._injector)
        heights = [tuple(sorted({height for _, height in each.windows})) for each in found]
        return [
            each if self.windows.own[1] in own else replace(each, heights=own)
            for each, own in zip(found, heights, strict=True)
        ]

    def _in_other_windows(self, part: Part) -> list[Sighting]:
        """Layouts are checked in every window. Contrast takes a photograph, so only where the colours leave a doubt."""
        windows, breaks, settled = self.windows, breakpoints(part.media), {*self._doubts(part, self.windows.own)}
        found: list[Sighting] = []
        looks: dict[tuple[str, int], Size] = {}
        try:
            windows.keep_near([[part]])
            for size in reach.survey(windows, self.conditions.media, part):
                found += [(harm, size, None) for harm in windows.harm(size, [part]) if self._counts(harm, size, part)]
                looks.setdefault((windows.placements(size, [[part]])[part].paint, bisect(breaks, size[0])), size)
            for size in list(looks.values())[1:]:
                found += [(harm, size, None) for harm in self._unseen(part, size, settled)]
        finally:
            self.screen.show()
            windows.finished()
        return found

    def _counts(self, harm: Harm, size: Size, part: Part) -> bool:
        """A low window shows little but the header. What is little of a usual one does not become much there."""
        if harm.rule != HIDDEN:
            return True
        usual = self.windows.harm((size[0], self.windows.own[1]), [part])
        return not any(each.rule == REMOVED and {*harm.elements} <= {*each.elements} for each in usual)

    def _further_here(self, part: Part, photographed: float) -> Iterator[Sighting]:
        """In the page's own window: below the screens that were `photographed`, and in other themes and states."""
        windows, own = self.windows, self.windows.own
        settled = {text for text, screens in self._doubts(part, own).items() if screens <= photographed}
        yield from ((harm, own, None) for harm in self._unseen(part, own, settled))
        themes = self.themes.others(part)
        if not self.conditions.has_dark_mode and any("prefers-color-scheme" in query for query in part.media):
            themes.append(self.themes.other_scheme())
        for theme in themes:
            with theme as name:
                harms = [*self._unseen(part, own, {*settled}), *windows.harm(own, [part], name)]
            yield from ((harm, own, name) for harm in harms)
        states = [state for state in STATES if part.recolours or state in part.css]
        if states and (elements := self._injector.stateful(part.css, part.selector)):
            with self.screen.page.tab.forcing(elements) as force:
                for state in states:
                    force(STATES[state])
                    harms = [
                        *self._unseen(part, own, settled),
                        *(windows.harm(own, [part], state) if state in part.css else ()),
                    ]
                    yield from ((harm, own, state) for harm in harms)

    @contextmanager
    def _in(self, when: str, part: Part) -> Iterator[None]:
        """A theme or a state."""
        if when in STATES:
            with self.screen.page.tab.forcing(self._injector.stateful(part.css, part.selector)) as force:
                force(STATES[when])
                yield
        elif when in ("dark", "light"):
            with self.themes.other_scheme():
                yield
        else:
            self._injector.switch_theme(when)
            try:
                yield
            finally:
                self._injector.switch_theme("")

    def _doubts(self, part: Part, size: Size) -> dict[str, float]:
        """What only a photograph can clear, each with how many screens down it ends."""
        injector, veils = self._injector, part.designed and any(map(_VEILS.fullmatch, part.properties))
        if not (part.recolours or "opacity" in part.properties or veils):
            return {}
        self.windows.show(size)
        doubts = injector.doubtful_texts(part.css, part.selector)
        if veils and (boxes := injector.boxes_of(injector.visible(injector.select(part.selector)))):
            band = bisect(breakpoints(part.media), size[0])
            doubts[f"veils {band}"] = max(y + h for _, y, _, h in boxes) / size[1]
        return doubts

    def _unseen(self, part: Part, size: Size, settled: set[str]) -> list[Harm]:
        """The harm that only a photograph shows. Texts that have been photographed in their colours are `settled`."""
        doubts = {text: screens for text, screens in self._doubts(part, size).items() if text not in settled}
        if not doubts:
            return []
        settled.update(doubts)
        screen, screens = replace(self.screen, device=self.windows.show(size)), min(max(doubts.values()), MOST_SCREENS)
        try:
            taken = Photographs(screen, self.limits, screens=max(screens - 0.9, 0), described=False).of([part])
        except NotOnPage:  # the site itself hides the path there
            return []
        return [harm for harm in taken.harm if harm.rule in (CONTRAST, FADED, CUT_OFF, PATH_HIDDEN)]


def verify(screen: Screen, css: str, everywhere: bool = True) -> Verdict:
    """`Verifier.verify` for a variant of ours, which the page may load itself. Its own copy is off meanwhile."""
    tab = screen.page.tab
    try:
        with tab.without(css) as is_on_page:
            screen.show()
            tab.settle(0)
            return replace(Verifier(screen, STRENGTHS["bold"]).verify(css, everywhere), is_on_page=is_on_page)
    finally:
        tab.settle(0)

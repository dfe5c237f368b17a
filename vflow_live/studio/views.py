"""The user's tab as visitors would find it with one stylesheet or another. Each is measured once."""

import contextlib
from collections.abc import Iterator, Sequence

from vflow_live.browser.selecting import anchor
from vflow_live.browser.survey_calls import Surveyor
from vflow_live.measure.request import Request, Selector
from vflow_live.measure.results import View
from vflow_live.page.components import Box, label
from vflow_live.studio.link import UsersTab
from vflow_live.studio.marks import Mark, regions_of
from vflow_live.studio.screens import Scan
from vflow_live.variant.verifier.verify import Verdict, Verifier

_REMEMBERED = 16


class Views:
    def __init__(self, tab: UsersTab) -> None:
        self._tab = tab
        self._css: str | None = None
        """The stylesheet that is on the page, if that is known."""
        self._first_screens: dict[str, Scan] = {}
        self._inspected: dict[tuple[object, ...], View] = {}
        self._start: int | None = None

    def note_the_start(self) -> None:
        """The user may have followed a link within the page. A quick rate must not ask: that takes the pointer."""
        self._start = anchor(self._tab, self._tab.injector.about().url)

    def start_afresh(self, css: str) -> None:
        """The page has changed, and earlier measurements no longer hold."""
        self._first_screens.clear()
        self._inspected.clear()
        self.forget_the_stylesheet()
        self.wear(css)
        with self._tab.held():
            self._tab.settle()

    def forget_the_stylesheet(self) -> None:
        self._css = None

    def wear(self, css: str) -> None:
        if css != self._css:
            self._css = None
            hidden = "".join(f":is({each}):not(#_):not(#_) {{ display: none !important }}\n" for each in self._tab.hide)
            with self._tab.held():
                self._tab.injector.keep(hidden + css)
            self._css = css

    @contextlib.contextmanager
    def wearing(self, css: str) -> Iterator[None]:
        """The page as a visitor would find it with this stylesheet."""
        usual = self._css or ""
        with self._tab.from_the_top():
            try:
                self.wear(css)
                yield
            finally:
                self.wear(usual)

    def first_screen(self, css: str) -> Scan:
        if css not in self._first_screens:
            for oldest in [sheet for sheet in self._first_screens if sheet][:-_REMEMBERED]:
                del self._first_screens[oldest]
            with self.wearing(css):
                self._first_screens[css] = Scan(self._tab)
        return self._first_screens[css]

    def of(self, path: Sequence[Mark], css: str, quick: bool) -> View | None:
        """The page with the path's forecast. If `quick`, None where that would take the browser."""
        key = (css, self._start, *(mark.region or mark.element for mark in path))
        if key in self._inspected:
            return self._inspected[key]
        plain = self._first_screens.get("")
        is_further_down = plain and any(plain.number_of(mark, regions_of(path)) is None for mark in path)
        scan = self._first_screens.get(css) if quick or is_further_down else self.first_screen(css)
        if (view := scan.rated(path) if scan and self._start is None else None) or quick:
            return view
        for oldest in list(self._inspected)[:-_REMEMBERED]:
            del self._inspected[oldest]
        request = Request(self.selectors(path, "step", css), regions=regions_of(path))
        with self.wearing(css), self._tab.live(request) as page:
            screen = page.screen()
            self._inspected[key] = screen.described(screen.look(), everything=False)
        return self._inspected[key]

    def verified(
        self, path: Sequence[Mark], css: str, selectors: Sequence[str]
    ) -> tuple[Verdict, dict[str, list[Box]]]:
        """The verdict in this window, and where the elements of each selector lie with the stylesheet."""
        request = Request(self.selectors(path, "step", ""), regions=regions_of(path))
        with self.wearing(""), self._tab.live(request) as page:
            verifier = Verifier(page.screen())
            verdict = verifier.verify(css, everywhere=False)
            return verdict, {selector: verifier.photographs.boxes(css, selector) for selector in selectors}

    def selectors(self, marks: Sequence[Mark], role: str, css: str) -> list[Selector]:
        selectors: list[Selector] = []
        for place, mark in enumerate(marks, 1):
            if mark.element is not None:
                selectors.append(self._tab.alias(f"{role} {place}: {mark.name}", mark.element))
            elif (number := self.first_screen(css).number_of(mark, regions_of(marks))) is not None:
                selectors.append(number)
        return selectors

    def names(self, elements: Sequence[int]) -> list[str]:
        """As the first screen's scan calls them, or else by their words."""
        known = {each["element"]: each["name"] for each in self.first_screen("").drawing["components"]}
        described = zip(elements, self._tab.injector.describe(elements), strict=True)
        words = Surveyor(self._tab).better_words([(element, each.words) for element, each in described])
        return [known.get(element) or label("item", own) for element, own in zip(elements, words, strict=True)]

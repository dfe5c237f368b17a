"""Puts each design on the page, one viewport after the other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vflow_live.attention.model import load_model
from vflow_live.audit.default_path import DefaultPath
from vflow_live.audit.suggestion import suggest
from vflow_live.base import cancelling
from vflow_live.base.errors import NotOnPage
from vflow_live.base.progress import Progress, silent
from vflow_live.browser import selecting
from vflow_live.browser.access import Access
from vflow_live.browser.device import Size
from vflow_live.browser.loader import Loader
from vflow_live.browser.tab import Tab
from vflow_live.comparison import export, occasions
from vflow_live.comparison.asked import CompareOptions, Stylesheet
from vflow_live.comparison.designs import Design, DesignScreen
from vflow_live.comparison.ranking import WORDS_UNREAD, Ranking
from vflow_live.comparison.steps import Step, counterparts
from vflow_live.measure.invocation import Invocation, next_folder, out_folder
from vflow_live.measure.live_page import LivePage, Screen, region_name
from vflow_live.measure.notes import loader_notes
from vflow_live.measure.request import Request
from vflow_live.measure.results import View
from vflow_live.page.model import PageModel
from vflow_live.variant.breakpoints import breakpoints
from vflow_live.variant.guard import Guard
from vflow_live.variant.notes import on_guard
from vflow_live.variant.verifier.parts import Scope
from vflow_live.variant.verifier.problems import Problem, of_sightings
from vflow_live.variant.verifier.verify import Evidence, Verifier, in_background

if TYPE_CHECKING:
    from vflow_live.comparison.pages import WholePage

MISSING_STEP = "missing-step"
_MOST_PICTURES = 12
"""Of one design's problems, on one viewport."""


@dataclass(frozen=True)
class _Control:
    """What other pages are compared with, on one viewport."""

    view: View
    model: PageModel
    steps: list[Step]
    whole: WholePage


@dataclass
class _Tried:
    """A stylesheet, and what its export needs."""

    sheet: Stylesheet
    design: Design
    scope: Scope | None = None
    widths: set[int] = field(default_factory=set)
    breaks: list[int] = field(default_factory=list)


class _Survey(NamedTuple):
    verifier: Verifier
    names: list[str]
    """The ids and classes of its load."""
    problems: list[list[Problem]]
    """Of each stylesheet."""


class Trial:
    def __init__(self, request: Request, sheets: Sequence[Stylesheet], has_pages: bool, options: CompareOptions):
        self._request, self._has_pages, self._options = request, has_pages, options
        self._model = load_model(Path(file) if (file := options.get("model")) else None)
        self._progress = options.get("progress", silent)
        self._unchanged = Design("", "control")
        self._sheets = [_Tried(sheet, Design(sheet.name, "stylesheet")) for sheet in sheets]
        self._pages: list[Design] = []
        self._viewports: list[Size] = []
        self._notes: list[str] = []
        self._guard = self._title = self._final_url = ""
        self._control: _Control

    def control(self, loader: Loader) -> None:
        """The page as it is and with each stylesheet. Other windows and themes are tried from the first viewport."""
        default, is_first = DefaultPath(loader, self._progress), not self._viewports
        request = self._request if self._request.path else replace(self._request, suggest=default)
        loading = in_background(loader.fresh_tab) if is_first and self._sheets and loader.ours else None
        page = LivePage(tab := loader.tab(), request, self._model)
        portable = page.portable()
        surveying = in_background(lambda: self._surveyed(loading.result(), portable)) if loading else None
        self._request, verifier = replace(portable, hide=()), Verifier(screen := page.screen())
        view = verifier.photographs.before
        self._viewports.append(verifier.windows.own)
        self._unchanged.screens.append(DesignScreen.of(view, view))
        self._notes += [*default.notes, *loader_notes(loader, tab), *view.notes]
        for tried in self._sheets:
            self._progress(Progress("check", f"Trying {tried.sheet.name} at {screen.device}"))
            verdict = verifier.verify(tried.sheet.css, everywhere=is_first, surveyed=bool(surveying))
            tried.design.screens.append(DesignScreen.of(verdict.after, view))
            _add(tried.design, verdict.problems, partial(verifier.evidence, tried.sheet.css))
            screen.show()
        if is_first:
            self._unchanged.name, self._final_url = loader.name, loader.final_url
            self._title = tab.injector.about().title
            self._finish_stylesheets(verifier, surveying)
        if self._has_pages:
            self._control = self._described(screen, view, loader)

    def _surveyed(self, tab: Tab, request: Request) -> _Survey:
        """A second load is taken through the other windows while the first is photographed."""
        verifier = Verifier(LivePage(tab, request, self._model).screen())
        names = tab.injector.names_in_use()
        return _Survey(verifier, names, [verifier.survey(each.sheet.css) for each in self._sheets])

    def _finish_stylesheets(self, own: Verifier, surveying: Future[_Survey] | None) -> None:
        """Add what the survey found, and work out the limits and the guard of each export."""
        while surveying and not wait([surveying], 0.1).done:
            cancelling.checkpoint()
        verifier, names, found = surveying.result() if surveying else _Survey(own, [], [[] for _ in self._sheets])
        for tried, problems in zip(self._sheets, found, strict=True):
            _add(tried.design, problems, partial(verifier.evidence, tried.sheet.css))
            tried.scope = export.themes_and_heights(verifier, tried.sheet.css, tried.design.problems)
            tried.widths = verifier.windows.widths_of(part := verifier.part(tried.sheet.css))
            tried.breaks = breakpoints([*verifier.conditions.media, *part.media])
        own.screen.show()
        if self._sheets and not self._options.get("everywhere"):
            injector = own.screen.page.tab.injector
            if names:
                injector.keep_to_names(names)
            guard = Guard(own.screen, verifier.screen.page.tab.injector)
            self._guard = "".join(guard.marks)
            self._notes += on_guard(bool(guard.marks), guard.fits_siblings)

    def _described(self, screen: Screen, view: View, loader: Loader) -> _Control:
        whole = self._whole(screen, loader)
        model = suggest(screen.page, toured=True).model
        steps = [
            Step.of(str(selector), view.components[number].name, step if isinstance(step, int) else None, model)
            for selector, (_, step), number in zip(self._request.path, screen.path, view.path, strict=True)
        ]
        return _Control(view, model, steps, self._snapshotted(whole, screen.page))

    def _whole(self, screen: Screen, loader: Loader) -> WholePage:
        from vflow_live.comparison.pages import WholePage

        asked = Invocation(loader.name, [screen.device], loader.access, out=next_folder(out_folder()))
        asked = asked.asking(self._request)
        return WholePage.of(screen, asked, everywhere=len(self._viewports) == 1)

    def _snapshotted(self, whole: WholePage, page: LivePage) -> WholePage:
        return whole.with_snapshot(page) if len(self._viewports) == 1 else whole

    def page(self, place: int, loader: Loader, access: Access) -> None:
        """The further target at this place, on the viewport of the latest `control`, which was opened with `access`."""
        self._pages += [Design(loader.name, "page")] * (place == len(self._pages))
        design, control = self._pages[place], self._control
        tab = loader.tab()
        hidden = [each for each in map(str, access.hide) if tab.find(each)]
        selecting.hide(tab, hidden)
        bare = LivePage(tab, Request(regions=self._request.regions), self._model)
        if access.hide and (banners := [*suggest(bare).banners]):
            selecting.hide(tab, [*hidden, *banners])
        whole = self._whole(bare.screen(), loader)
        view, lost = self._followed(design, bare)
        design.screens.append(DesignScreen.of(view, control.view))
        harms = of_sightings(whole.harm_beside(control.whole), tab.injector)
        _add(design, [*lost, *harms], partial(occasions.evidence, Verifier(screen := bare.screen())))
        screen.show()
        for own, found in (
            (design.findings_added, whole.findings_beyond(control.whole)),
            (design.findings_removed, control.whole.findings_beyond(whole)),
        ):
            own += [each for each in found if each.rule not in {known.rule for known in own}]
        design.changes += self._snapshotted(whole, bare).changes_from(control.whole)
        design.notes = list(dict.fromkeys([*design.notes, *loader_notes(loader, tab)]))

    def _followed(self, design: Design, bare: LivePage) -> tuple[View | None, list[Problem]]:
        """The control's path on another page, or else why it cannot be followed there."""
        control, tab, regions = self._control, bare.tab, [*map(region_name, self._request.regions)]
        own = [step for step in control.steps if step.selector not in regions]
        matched = counterparts(own, control.model, suggest(bare, toured=True).model, tab)
        found = {step.selector: selector for step, selector in zip(own, matched, strict=True)}
        path = [found.get(step.selector, step.selector) for step in control.steps]

        def lost(message: str, selector: str | None = None) -> Problem:
            advice = "Put it back, give it the selector that it has on the control, or compare with another --path."
            return Problem(MISSING_STEP, message, selector, (self._viewports[-1],), advice=advice, is_on_screen=False)

        if missing := [(place, step) for place, step in enumerate(control.steps) if not path[place]]:
            return None, [
                lost(f"Step {n + 1} of the path, {step.name}, is missing", step.selector) for n, step in missing
            ]
        try:
            request = replace(self._request, path=[*map(str, path)], structure={})
            screen = LivePage(tab, request, self._model).screen()
            view = screen.described(screen.look(), everything=False)
        except NotOnPage as error:
            return None, [lost(f"The path cannot be followed: {str(error).split('. ')[0]}")]
        design.notes += [
            f"{step.name} was matched by its role and place with {view.components[number].name} ({selector})."
            for step, selector, number in zip(control.steps, path, view.path, strict=True)
            if selector != step.selector
        ]
        return view, []

    def ranking(self) -> Ranking:
        for each in self._sheets:
            design, css = each.design, each.sheet.css
            design.export = export.exported(
                css, self._guard, each.scope, design.problems, self._viewports, each.widths, each.breaks
            )
            design.notes += ["Its @import is not followed. Put those rules in the file itself."] * ("@import" in css)
        designs = [self._unchanged, *self._pages, *(each.design for each in self._sheets)]
        notes = [*dict.fromkeys(self._notes), *[WORDS_UNREAD] * self._has_pages]
        inputs = [each.sheet.file for each in self._sheets if each.sheet.file]
        return Ranking(designs, self._title, self._final_url, notes, inputs)


def _add(design: Design, problems: Sequence[Problem], photograph: Callable[[Problem], Evidence]) -> None:
    """Those that another viewport has shown already only gain its window."""
    pictures = 0
    for problem in sorted(problems, key=lambda each: not each.serious):
        key = problem.rule, problem.message, problem.selector, problem.theme, problem.state
        earlier = [(each.rule, each.message, each.selector, each.theme, each.state) for each in design.problems]
        if key in earlier:
            known = design.problems[earlier.index(key)]
            windows = tuple(dict.fromkeys([*known.windows, *problem.windows]))
            design.problems[earlier.index(key)] = merged = replace(known, windows=windows, heights=())
            if known in design.evidence:
                design.evidence[merged] = design.evidence.pop(known)
            continue
        design.problems.append(problem)
        if problem.is_on_screen and (pictures := pictures + 1) <= _MOST_PICTURES:
            design.evidence[problem] = photograph(problem)
    design.problems.sort(key=lambda each: not each.serious)

"""The search's loop back to the page: it tries edits on the live page and scores the real layout."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from vflow_live.audit.evidence import Evidence
from vflow_live.audit.fault import Fault
from vflow_live.audit.run import examined
from vflow_live.base.arrays import Floats
from vflow_live.browser.injector import Injector, InlineStyles
from vflow_live.browser.survey_calls import Surveyor
from vflow_live.measure.live_page import Screen
from vflow_live.page.capture import Capture
from vflow_live.page.edits import Edit, State, precedence
from vflow_live.page.layout import Layout
from vflow_live.page.model import PageModel
from vflow_live.rules.catalogue import AT_OWN_WIDTH, Violation, violations
from vflow_live.rules.relations import Relations
from vflow_live.search.brand import Style
from vflow_live.search.design import Design
from vflow_live.search.energy import Energy, price
from vflow_live.search.mending import Mending, reward
from vflow_live.search.moves import possible_edits
from vflow_live.search.moves.repairs import repaired
from vflow_live.search.settings import Settings
from vflow_live.search.widgets import WIDGETS

MARGIN = 200
"""How far beyond the screens that show the path the search watches, in pixels. The whole page is checked afterwards."""
PINNED_SCREENS = 1.5
"""How far the search follows a path that stays on the screen. Most of its looks fall within that."""
_CAPTURE = "search"


class Evaluator:
    def __init__(self, screen: Screen, settings: Settings, only: tuple[Fault, Evidence] | None = None) -> None:
        """It audits the page, unless it is given the `only` fault to mend."""
        self.screen = screen
        self._injector = screen.page.tab.injector
        self.whole = whole = screen.look(keep_as=_CAPTURE, pinned_screens=PINNED_SCREENS)
        capture, view = whole.capture, whole.view
        shares = view.prediction.share_beside(view.path)
        shown = {shape: float(shares[n]) for n, shape in whole.shapes.items() if shares[n] or n in view.path}
        edges = capture.layout.edges[list(shown)]
        bottom = max(edges[:, 3].max(initial=0), capture.size[1]) + MARGIN
        self._watched = np.flatnonzero(capture.layout.edges[:, 1] <= min(bottom, len(view.screenshot) + MARGIN))
        self._within_reach = {node.element for node in capture.nodes if node.box[1] < bottom + capture.size[1]}
        self.measured = whole.only(self._watched)
        self.page = Relations(self.measured.capture, whole.roles, settings.limits)

        survey = Surveyor(screen.page.tab).survey(capture, _CAPTURE, bottom + 3 * capture.size[1])
        model = PageModel(capture, whole.roles, survey, screen.page.corrections.ordered)
        locks = {*screen.page.locked, *self._injector.select(WIDGETS)}
        locked = [index for index, node in enumerate(capture.nodes) if node.element in locks]
        styles, variables = Styles(self._injector, capture, shown), self._injector.site_variables(screen.elements)
        if only:
            self.has_findings, self.mending = True, Mending(self.measured, only[:1], only[1])
        else:
            found = examined(screen, whole)
            self.has_findings = bool(found.faults)
            self.mending = Mending(self.measured, (fault for _, fault in found.faults), found.evidence)
        faulty = self.mending.elements
        design = Design(model, styles, view.screenshot, shown, locked, settings.limits, variables, faulty)
        if not only:
            self.mending.make_legible(filter(design.colours.is_illegible, design.path))
        self._palette = design.colours.palette
        self.weigh(settings)
        self.forget()
        self.vetoes: Counter[str] = Counter()
        """Why edits that were tried alone could not be made."""
        self.edits = self._with_repairs(design, possible_edits(design, settings.only))
        self.edits = [edit for edit in self.edits if not any(map(edit.excludes, screen.page.request.kept))]

    def _with_repairs(self, design: Design, edits: list[Edit]) -> list[Edit]:
        """An edit that breaks a rule is offered with a repair too. One that bends what it moves is left out."""
        offered = []
        for edit, layout in zip(edits, self.layouts([(edit,) for edit in edits]), strict=True):
            broken = self._violation((edit,), layout)
            offered += [] if broken and broken.rule.id == "bent" else [edit]
            if broken:
                rows = design.capture.layout.rows.copy()
                rows[self._watched] = layout.rows
                shapes = self._watched[list(broken.shapes)].tolist()
                mended = repaired(design, edit, broken.rule.id, shapes, Layout(layout.sideways, rows))
                offered += [mended] if mended and mended.changes else []
        return offered

    def _violation(self, state: State, layout: Layout) -> Violation | None:
        moving = [edit for edit in state if edit.reflows]
        if (key := frozenset(moving)) not in self._violations:
            self._violations[key] = next(violations(self.page, layout, moving, AT_OWN_WIDTH), None) if key else None
        return self._violations[key]

    def weigh(self, settings: Settings) -> None:
        """Score by these settings from now on. Layouts that have been measured stay known."""
        self.energy = Energy(self.measured, self._palette, settings)
        self._energies: dict[frozenset[Edit], float] = {}
        self._price = price(settings)

    def forget(self) -> None:
        """Start afresh: no state has been tried."""
        self._layouts: dict[frozenset[Edit], Layout] = {frozenset(): self.measured.capture.layout}
        self._violations: dict[frozenset[Edit], Violation | None] = {}
        self._energies = {}

    def _trial(self, states: Iterable[State], keep: State) -> list[Layout]:
        live = self.screen.page
        if live.watcher is not self:
            self.screen.show()
            self._injector.watch(_CAPTURE, self._watched.tolist(), self.measured.capture.layout)
            live.watcher = self
        return self._injector.trial([self._inline(state) for state in states], self._inline(keep))

    def display(self, state: State) -> None:
        self._trial([], state)

    def layouts(self, states: Sequence[State], keep: State = ()) -> list[Layout]:
        """The real layout of each state. One round trip for all that have not been tried before."""
        keys = [frozenset(edit for edit in state if edit.reflows) for state in states]
        new = {key: state for key, state in zip(keys, states, strict=True) if key not in self._layouts}
        if new:
            self._layouts |= zip(new, self._trial(new.values(), keep), strict=True)
        return [self._layouts[key] for key in keys]

    def judge(self, states: Sequence[State], keep: State) -> list[float]:
        new = [state for state in states if frozenset(state) not in self._energies]
        self._energies |= dict.fromkeys(map(frozenset, new), math.inf)
        valid = []
        for state, layout in zip(new, self.layouts(new, keep), strict=True):
            if not (broken := self._violation(state, layout)):
                valid.append((state, layout))
            elif len(state) == 1:
                self.vetoes[broken.rule.reason] += 1
        if valid:
            kept, layouts = zip(*valid, strict=True)
            totals = self.energy.total(kept, layouts) - [self._price * reward(self.mended(each)) for each in kept]
            self._energies |= zip(map(frozenset, kept), totals.tolist(), strict=True)
        return [self._energies[frozenset(state)] for state in states]

    def mended(self, state: State) -> list[float]:
        """For each fault that the search takes on, 1 if these edits remove it."""
        return self.mending.progress(state, self.layouts([state])[0], self.energy) if self.mending.tests else []

    def rates(self, states: Sequence[State]) -> Floats:
        return self.energy.rates(states, self.layouts(states))

    def terms(self, states: Sequence[State]) -> dict[str, Floats]:
        return self.energy.terms(states, self.layouts(states))

    def _inline(self, state: State) -> InlineStyles:
        """Elements far below the path cannot move it, so trials leave them alone."""
        changes = (change for edit in sorted(state, key=precedence) for change in edit.changes)
        return [(list(self._within_reach.intersection(each.elements)), dict(each.declarations)) for each in changes]


class Styles(dict[int, Style]):
    """Those that moves usually read come in one round trip, and any other when it is asked for."""

    def __init__(self, injector: Injector, capture: Capture, shown: Iterable[int]) -> None:
        self._injector, self._capture = injector, capture
        self._fetch(sorted(_styled(capture, shown)))

    def __missing__(self, node: int) -> Style:
        self._fetch([node, *self._capture.children[node][:20]])
        return self[node]

    def _fetch(self, nodes: list[int]) -> None:
        self.update(
            zip(nodes, self._injector.styles_of([self._capture.nodes[each].element for each in nodes]), strict=True)
        )


def _styled(capture: Capture, shown: Iterable[int]) -> set[int]:
    """The nodes whose styles the moves read: what shows and what holds it, the path's surroundings, and buttons."""
    buttons = np.flatnonzero(capture.of_kind("button"))[:200].tolist()
    above = np.flatnonzero(
        capture.layout.present & (capture.layout.edges[:, 1] < capture.layout.edges[capture.path, 1].max(initial=0))
    )[:400].tolist()
    nodes = {node for shape in (*shown, *above) for node in capture.ancestors(capture.shapes[shape].node)}
    for start in capture.starts[capture.path].tolist():
        nodes |= {*range(start, capture.nodes[start].end)[:40]}
        nodes |= {child for node in capture.ancestors(start) for child in capture.children[node][:60]}
    return nodes | {*capture.starts[buttons].tolist()}

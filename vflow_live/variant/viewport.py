"""Variants for one viewport, in stages: search, name, settle, scope, prove."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import methodcaller
from typing import Any

from vflow_live.base.progress import Listener, Progress
from vflow_live.measure.results import View
from vflow_live.page.edits import Edit, State
from vflow_live.search.run import Search
from vflow_live.search.settings import Settings
from vflow_live.variant.breakpoints import DESKTOP, NARROWEST, WIDEST, Band
from vflow_live.variant.notes import on_variant, why_nothing
from vflow_live.variant.origins import Origins
from vflow_live.variant.results import AppliedEdit, DroppedEdit
from vflow_live.variant.selectors import SelectorWriter, Unshippable
from vflow_live.variant.stylesheet import CssEdit, winning, written
from vflow_live.variant.verifier.parts import Part, Scope
from vflow_live.variant.verifier.photographs import Chances, Photograph
from vflow_live.variant.verifier.repair import Repaired, repair
from vflow_live.variant.verifier.verify import Verifier

NOTHING = ""
"""The approach of leaving a viewport as it is, for a variant whose idea helps only on others."""
SEARCHES = 2
"""How often a search may run, if edits that it chooses prove unshippable."""
PHONES = (360, 430)
"""A variant made for a phone should hold over these widths."""
WORTH_A_RULE = 1.005
"""An edit that raises the match rate by less, in a photograph of the page, adds nothing."""
WEAK = 1.1
"""An edit for which the search predicts less lift may prove to add nothing."""


@dataclass(frozen=True)
class Found:
    edits: list[CssEdit]
    applied: list[AppliedEdit]
    dropped: list[DroppedEdit]
    before: View
    after: View
    """With the notes on this viewport."""
    energy: dict[str, tuple[float, float]]
    widths: set[int]
    origins: dict[str, Any]


@dataclass
class Candidate:
    """A variant on its way through the checks."""

    parts: list[Part] = field(default_factory=list)
    named: dict[Edit | None, CssEdit] = field(default_factory=dict)
    """Each part's edit, and its milder steps."""
    scopes: dict[Part, Scope] = field(default_factory=dict)
    refused: dict[Edit, str] = field(default_factory=dict)
    """Edits that the search chose but that cannot ship, with the reason."""

    @property
    def state(self) -> State:
        return tuple(part.edit for part in self.parts if part.edit)

    def edits(self, parts: Sequence[Part]) -> list[CssEdit]:
        return [replace(self.named[part.edit], scope=self.scopes[part]) for part in parts]

    def accept(self, repaired: Repaired, where: str = "") -> None:
        self.parts = repaired.kept
        self.refused |= {self.named[part.edit].edit: where + reason for part, reason in repaired.removed}


class ViewportRun:
    def __init__(self, verifier: Verifier, band: Band, settings: Settings, progress: Listener) -> None:
        self._screen, self._band, self._verifier = verifier.screen, band, verifier
        self._settings, self._progress = settings, progress
        self._search = Search(verifier.screen, settings, progress)
        self._origins = Origins(verifier.conditions)
        verifier.measured = self._search.evaluator.whole
        if self._search.evaluator.has_findings:
            verifier.note_findings()

    def variants(self, count: int, is_one_of_several: bool) -> dict[str, Found]:
        """By approach. One of several viewports may also stay as it is, under `NOTHING`."""
        for_mends = self._band if is_one_of_several else (NARROWEST, None)
        self._progress(Progress("search", f"Searching for edits at {self._screen.device}"))
        states = self._search.alternatives(count)
        self._progress(Progress("check", "Checking the whole page, and other widths"))
        candidates = self._shippable(states)
        self._scope(unproven := list(candidates.values()), for_mends)
        self._progress(Progress("measure", "Measuring the final stylesheet"))
        while unproven := [candidate for candidate in unproven if not self._prove(candidate)]:
            self._scope(unproven, for_mends)
        candidates |= {NOTHING: Candidate()} if is_one_of_several else {}
        return {approach: self._found(candidate, is_one_of_several) for approach, candidate in candidates.items()}

    def _shippable(self, states: Mapping[str, State]) -> dict[str, Candidate]:
        """Where an edit is refused, the search goes on without it."""
        writer = SelectorWriter(self._screen, self._verifier.second_tab, self._settings)
        candidates = {approach: Candidate() for approach in states}
        for attempt in range(1, SEARCHES + 1):
            refusals = {approach: len(candidate.refused) for approach, candidate in candidates.items()}
            for approach, state in states.items():
                self._name(candidates[approach], state, writer)
            if attempt == 1 and (first := next(iter(candidates.values()), None)):  # most come through unchanged
                self._rank(first)
                self._verifier.work_ahead([first.parts], self._suspects(first))
            self._settle(list(candidates.values()))
            states = {
                approach: self._search.run(approach, each.state, each.refused)
                for approach, each in candidates.items()
                if len(each.refused) > refusals[approach] and attempt < SEARCHES
            }
        return candidates

    def _name(self, candidate: Candidate, state: State, writer: SelectorWriter) -> None:
        """Give each edit its selectors, kept to the theme that shows."""
        edits = []
        self._verifier.wait_for_second_load()  # on which the writer tries its selectors
        for edit in state:
            try:
                edits.append(writer.css_edit(edit))
            except Unshippable as reason:
                candidate.refused[edit] = str(reason)
        themes = self._verifier.themes.confined(each.part() for each in edits).values()
        edits = [replace(each, scope=theme) for each, theme in zip(edits, themes, strict=True)]
        candidate.parts = [each.part() for each in winning(edits)]
        while edits:
            candidate.named |= {each.edit: each for each in edits}
            edits = [milder for each in edits if (milder := each.milder)]
        self._verifier.introduce(each.edit for each in candidate.named.values())

    def _rank(self, candidate: Candidate) -> None:
        """Keep what pays for itself, with the lift that the search predicts for it."""
        lifts = self._search.paying(candidate.state)
        mends = self._search.mends(tuple(lifts))
        parts = (replace(part, mends=part.edit in mends) for part in candidate.parts)
        candidate.parts = _by_lift({part: lifts[part.edit] for part in parts if part.edit in lifts})

    def _settle(self, candidates: Sequence[Candidate]) -> None:
        """Keep what pays for itself. Soften or drop what does harm here, or on the usual phones or desktops."""
        windows = self._verifier.windows
        (low, high), (own, height) = self._band, windows.own
        usual = next((each for each in (PHONES, DESKTOP) if each[0] <= own <= each[1]), ())
        ends = [width for width in usual if low <= width <= (high or WIDEST)]
        paying = None
        while paying != [candidate.parts for candidate in candidates]:
            for candidate in candidates:
                self._rank(candidate)
            windows.keep_near(paying := [candidate.parts for candidate in candidates])
            for width in (own, *ends):
                checked = windows.check((width, height), [each.parts for each in candidates], soften=True)
                for candidate, repaired in zip(candidates, checked, strict=True):
                    candidate.accept(repaired, f"at {width} px wide, ")

    def _scope(self, candidates: Sequence[Candidate], for_mends: Band) -> None:
        """Keep each edit to the themes and windows in which it is safe. A second load is photographed meanwhile."""
        self._settle(candidates)
        while [candidate for candidate in candidates if self._loses_a_suspect(candidate)]:
            self._settle(candidates)
        variants = [candidate.parts for candidate in candidates]
        named = [[candidate.named[part.edit] for part in candidate.parts] for candidate in candidates]
        self._verifier.work_ahead(variants)
        self._verifier.meanwhile(lambda taken: [self._origins.of(taken.screen, each) for each in named if each])
        for candidate, scopes in zip(candidates, self._verifier.scopes(variants, self._band, for_mends), strict=True):
            candidate.scopes = scopes
            if scopes:
                final = written(candidate.edits(candidate.parts))
                self._verifier.meanwhile(methodcaller("of", candidate.parts, final))

    def _suspects(self, candidate: Candidate) -> list[Part]:
        """On a large page other windows cost much, and again if an edit goes, so weak edits are measured first."""
        weak = [part for part in candidate.parts if part.lift < WEAK and not part.mends]
        return weak if weak and self._screen.page.tab.injector.is_large_page() else []

    def _loses_a_suspect(self, candidate: Candidate) -> bool:
        if not (suspects := self._suspects(candidate)):
            return False
        photograph = self._verifier.photographs.of
        return not photograph(candidate.parts).harm and self._loses_an_idle_edit(candidate, suspects, photograph)

    def _loses_an_idle_edit(
        self, candidate: Candidate, among: Sequence[Part], photograph: Callable[[Sequence[Part]], Photograph]
    ) -> bool:
        lifts = dict(zip(among, self._verifier.photographs.lifts(candidate.parts, among), strict=True))
        for part in sorted(lifts, key=lifts.__getitem__):
            others = [each for each in candidate.parts if each is not part]  # for which it may be what makes room
            if not part.mends and self._adds_nothing(lifts[part]) and not photograph(others).harm:
                candidate.accept(Repaired(others, [(part, "measured afresh, it did not raise the predicted rate")]))
                return True
        return False

    def _prove(self, candidate: Candidate) -> bool:
        """Whether the candidate stands as it is. Otherwise it has lost an edit, and must be checked again."""
        repaired = repair(candidate.parts, lambda tries: [self._photograph(candidate, each).harm for each in tries])
        candidate.accept(repaired)
        if repaired.removed or self._loses_an_idle_edit(
            candidate, candidate.parts, partial(self._photograph, candidate)
        ):
            return False
        photographs = self._verifier.photographs
        lifts = zip(candidate.parts, photographs.lifts(candidate.parts), strict=True)
        candidate.parts = _by_lift({part: lift.rate for part, lift in lifts})
        before = photographs.before
        fault = self._fault(before, self._photograph(candidate, candidate.parts).view or before)
        if fault and not any(part.mends for part in candidate.parts):
            reason = f"measured afresh, the edits together {fault}"
            candidate.accept(Repaired([], [(part, reason) for part in candidate.parts]))
        return True

    def _fault(self, before: View, after: View) -> str:
        if self._settings.first:
            return "lowered the predicted chance of being seen first" * (after.first < before.first)
        is_flat = self._settings.objective == "match" and after.rate <= WORTH_A_RULE * before.rate
        return "did not raise the predicted match rate" * is_flat

    def _adds_nothing(self, lift: Chances) -> bool:
        """The paper's objective is not the match rate, so the rate cannot tell what it gains."""
        gain = max(lift) if self._settings.first else lift.rate
        return self._settings.objective == "match" and gain < WORTH_A_RULE

    def _photograph(self, candidate: Candidate, parts: Sequence[Part]) -> Photograph:
        return self._verifier.photographs.of(parts, written(candidate.edits(parts)))

    def _found(self, candidate: Candidate, is_one_of_several: bool) -> Found:
        evaluator, photographs = self._search.evaluator, self._verifier.photographs
        css, before = written(edits := candidate.edits(candidate.parts)), photographs.before
        after = photographs.of(candidate.parts, css).view or before
        terms = evaluator.terms([(), candidate.state])
        capture = evaluator.measured.capture
        sealed = any(capture.node_of(shape).sealed for shape in capture.path)
        rows = max(before.path_depth, after.path_depth)
        dropped = [DroppedEdit(edit.description, reason) for edit, reason in candidate.refused.items()]
        notes = on_variant(before, after, bool(edits), self._settings, sealed)
        if not edits and (dropped or not sealed):
            notes.insert(0, why_nothing(dropped, len(evaluator.edits), evaluator.vetoes, self._settings))
        applied = [
            AppliedEdit(
                each.edit.kind,
                each.edit.description,
                each.selector,
                written([each], explained=False),
                each.scope.min_width,
                each.scope.max_width,
                part.lift,
                str(after.device),
                photographs.boxes(css, each.selector),
                photographs.boxes("", each.selector),
            )
            for each, part in zip(winning(edits), candidate.parts, strict=True)
        ]
        return Found(
            edits,
            applied,
            dropped,
            before.cropped(rows),
            replace(after.cropped(rows), notes=notes),
            {name: (float(values[0]), float(values[1])) for name, values in terms.items()},
            self._verifier.windows.widths,
            self._origins.of(photographs.screen, edits) if edits or is_one_of_several else {},
        )


def _by_lift(lifts: Mapping[Part, float]) -> list[Part]:
    return sorted((replace(part, lift=lift) for part, lift in lifts.items()), key=lambda part: -part.lift)

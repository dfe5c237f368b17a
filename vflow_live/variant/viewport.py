"""Variants for one viewport, in order: search, name, prune, scope, prove."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from vflow_live.base.progress import Listener, Progress
from vflow_live.browser.injector import Conditions
from vflow_live.measure.live_page import Screen
from vflow_live.measure.results import View
from vflow_live.page.components import Box
from vflow_live.page.edits import State
from vflow_live.search.run import Search
from vflow_live.search.settings import Settings
from vflow_live.variant.breakpoints import Band
from vflow_live.variant.notes import on_variant, why_nothing
from vflow_live.variant.repair import Repaired, repair
from vflow_live.variant.results import DroppedEdit
from vflow_live.variant.selectors import SelectorWriter, Unshippable
from vflow_live.variant.stylesheet import Patch
from vflow_live.variant.themes import Load, Themes
from vflow_live.variant.verify import Chances, Verifier
from vflow_live.variant.widths import Candidate, Scoper

NOTHING = ""
"""The approach of leaving a viewport as it is, for a variant whose idea helps only on others."""
SEARCHES = 2
"""How often a search may run, if edits that it chooses prove unshippable."""
WORTH_A_RULE = 1.005
"""An edit that raises the match rate by less, in a photograph of the page, adds nothing."""


@dataclass(frozen=True)
class Found:
    patches: list[Patch]
    dropped: list[DroppedEdit]
    before: View
    after: View
    """With the notes on this viewport."""
    energy: dict[str, tuple[float, float]]
    widths: set[int]
    boxes: Mapping[str, list[Box]]
    """Where the elements of each patch's selector lie in `after`."""


class ViewportRun:
    def __init__(
        self,
        screen: Screen,
        width: int,
        band: Band,
        settings: Settings,
        conditions: Conditions,
        progress: Listener,
        load: Load | None,
    ) -> None:
        self._settings = settings
        self._themes = Themes(screen, conditions, load)
        self._progress = progress
        self._scoper = Scoper(screen, width, band, conditions, settings.limits)
        self.search = Search(screen, settings, progress)
        progress(Progress("search", f"Searching for edits at {screen.device}"))

    def finish(self, states: Mapping[str, State], fresh: Verifier | None, background: Executor) -> dict[str, Found]:
        """Make each approach's edits fit to ship. Without a `fresh` load they are proved in place."""
        evaluator = self.search.evaluator
        verifier = fresh or Verifier(evaluator.screen, self._settings.limits, evaluator.whole)
        writer = SelectorWriter(evaluator.screen, fresh.tab if fresh else None, self._settings)
        candidates = {approach: Candidate() for approach in states}
        for attempt in range(SEARCHES):
            refusals = {approach: len(candidate.refused) for approach, candidate in candidates.items()}
            for approach, state in states.items():
                self._name(candidates[approach], state, writer)
                self._themes.confined(candidates[approach].patches)  # while the window has its own size
            if not attempt:
                self._progress(Progress("check", "Checking the whole page, and other widths"))
            self._settle(list(candidates.values()))
            states = {
                approach: self.search.run(approach, tuple(patch.edit for patch in each.patches), each.refused)
                for approach, each in candidates.items()
                if len(each.refused) > refusals[approach] and attempt < SEARCHES - 1
            }
        unproven, measuring = list(candidates.values()), False
        while unproven:
            self._settle(unproven)
            if fresh:
                fresh.work_ahead([candidate.patches for candidate in unproven], background)
            self._scope(unproven)
            if not measuring:
                self._progress(Progress("measure", "Measuring the final stylesheet"))
            measuring = True
            unproven = [candidate for candidate in unproven if not self._prove(candidate, verifier)]
        self._scoper.windows.finished()
        candidates[NOTHING] = Candidate()
        return {approach: self._found(candidate, verifier) for approach, candidate in candidates.items()}

    def _name(self, candidate: Candidate, state: State, writer: SelectorWriter) -> None:
        candidate.patches = []
        for edit in state:
            try:
                candidate.patches.append(writer.patch(edit))
            except Unshippable as reason:
                candidate.refused[edit] = str(reason)

    def _settle(self, candidates: Sequence[Candidate]) -> None:
        """Keep the patches that pay for themselves and do no harm on a desktop, each with its estimated lift."""
        while True:
            for candidate in candidates:
                lifts = self.search.paying(tuple(patch.edit for patch in candidate.patches))
                paying = [patch for patch in candidate.patches if patch.edit in lifts]
                unscoped = (replace(patch.unbounded, lift=lifts[patch.edit]) for patch in paying)
                candidate.patches = sorted(unscoped, key=lambda patch: -patch.lift)
            if self._scoper.hold_on_desktops(candidates):
                return

    def _scope(self, candidates: Sequence[Candidate]) -> None:
        """Keep each patch to the themes and windows in which it is safe."""
        for candidate in candidates:
            candidate.patches = self._themes.confined(candidate.patches)
        self._scoper.scope(candidates)
        for candidate in candidates:
            candidate.patches = self._themes.confirmed(candidate.patches)

    def _prove(self, candidate: Candidate, verifier: Verifier) -> bool:
        """Whether the candidate stands as it is. Otherwise it has lost a patch, and must be checked again."""
        repaired = repair(
            candidate.patches, lambda tries: [verifier.of(each).violations for each in tries], soften=False
        )
        candidate.accept(repaired)
        if repaired.removed:
            return False
        lifts = verifier.lifts(candidate.patches)
        measured = [replace(patch, lift=lift.rate) for patch, lift in zip(candidate.patches, lifts, strict=True)]
        for patch, lift in sorted(zip(measured, lifts, strict=True), key=lambda pair: pair[1]):
            others = [each for each in measured if each is not patch]
            if self._adds_nothing(lift) and not verifier.of(others).violations:  # it may be what makes room for them
                candidate.accept(Repaired(others, [(patch, "measured afresh, it did not raise the predicted rate")]))
                return False
        candidate.patches = sorted(measured, key=lambda patch: -patch.lift)
        after = _after(verifier, candidate.patches)
        if self._climbs_the_rate and after.rate <= WORTH_A_RULE * verifier.before.rate:
            reason = "measured afresh, the edits together did not raise the predicted match rate"
            candidate.accept(Repaired([], [(patch, reason) for patch in measured]))
        elif self._settings.first and after.first < verifier.before.first:
            reason = "measured afresh, the edits together lowered the predicted chance of being seen first"
            candidate.accept(Repaired([], [(patch, reason) for patch in measured]))
        return True

    @property
    def _climbs_the_rate(self) -> bool:
        return self._settings.objective == "match" and not self._settings.first

    def _adds_nothing(self, lift: Chances) -> bool:
        """The paper's objective is not the match rate, so the rate cannot tell what it gains."""
        gain = max(lift) if self._settings.first else lift.rate
        return self._settings.objective == "match" and gain < WORTH_A_RULE

    def _found(self, candidate: Candidate, verifier: Verifier) -> Found:
        patches, evaluator = candidate.patches, self.search.evaluator
        before, after = verifier.before, _after(verifier, patches)
        terms = evaluator.terms([(), tuple(patch.edit for patch in patches)])
        capture = evaluator.measured.capture
        sealed = any(capture.node_of(shape).sealed for shape in capture.path)
        rows = max(before.path_depth, after.path_depth)
        dropped = [DroppedEdit(edit.description, reason) for edit, reason in candidate.refused.items()]
        notes = (
            []
            if patches or (sealed and not dropped)
            else [why_nothing(dropped, len(evaluator.edits), evaluator.vetoes, self._settings)]
        )
        notes += on_variant(before, after, bool(patches), self._settings, sealed)
        return Found(
            patches,
            dropped,
            before.cropped(rows),
            replace(after.cropped(rows), notes=notes),
            {name: (float(values[0]), float(values[1])) for name, values in terms.items()},
            self._scoper.windows.widths,
            verifier.of(patches).boxes,
        )


def _after(verifier: Verifier, patches: Sequence[Patch]) -> View:
    return verifier.of(patches).view or verifier.before

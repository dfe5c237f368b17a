"""The whole of `optimize`, in order: search, name, scope, prove."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from vflow_live import advice
from vflow_live.attention.model import Model
from vflow_live.browser.source import Source
from vflow_live.browser.tab import Tab
from vflow_live.progress import Listener, Progress
from vflow_live.request import Request, Size
from vflow_live.results import AppliedEdit, DroppedEdit, MatchRate, Optimization, Verification, View
from vflow_live.search.bench import Bench
from vflow_live.search.edits import Edit, State, toggled
from vflow_live.search.energy import price
from vflow_live.search.sampler import GuidedProposer, pruned, sample
from vflow_live.search.settings import Settings
from vflow_live.variant.breakpoints import bands, breakpoints
from vflow_live.variant.mending import mend
from vflow_live.variant.naming import Namer, Unshippable, has_dark_mode
from vflow_live.variant.proof import Proof
from vflow_live.variant.stylesheet import Patch, written
from vflow_live.variant.widths import Scoper
from vflow_live.visit import Visit

SEARCHES = 3
"""How often a search may resume after an edit that it chose has proved unshippable."""


@dataclass(frozen=True)
class Found:
    """The variant for one viewport."""

    patches: list[Patch]
    dropped: list[DroppedEdit]
    before: list[View]
    after: list[View]
    energy: dict[str, tuple[float, float]]
    widths: set[int]
    notes: list[str]


def run(
    source: Source, request: Request, sizes: Sequence[Size], settings: Settings, model: Model, progress: Listener
) -> tuple[Optimization, Tab]:
    tab = source.tab()
    tab.call("setSheet", "variant", "")  # a new variant replaces an earlier one
    visit = Visit(tab, request, model)
    sizes = sizes or [visit.size]
    conditions = tab.conditions()
    about = tab.call("about")
    pool = ThreadPoolExecutor(1)
    try:
        # The second load and its "before" picture are made while the search runs.
        witness = pool.submit(lambda: Visit(source.fresh_tab(), request, model)) if source.ours else None
        found = []
        for size, band in zip(sizes, bands([w for w, _ in sizes], breakpoints(conditions["media"])), strict=True):
            job = Job(visit, size, settings, conditions, progress)
            if witness:
                proof = pool.submit(job.proof_on, witness.result).result
            else:
                proof = _constant(job.proof_on(_constant(visit)))
            found.append(job.run(proof, band))
    finally:
        source.finished()
        pool.shutdown(wait=False, cancel_futures=True)
    patches = [patch for each in found for patch in each.patches]
    result = Optimization(
        target=source.name,
        title=about["title"],
        settings={name: value for name, value in asdict(settings).items() if name != "weights"}
        | {"only": list(settings.only), "viewports": [f"{w}x{h}" for w, h in sizes]},
        before=[view for each in found for view in each.before],
        after=[view for each in found for view in each.after],
        match_rate=MatchRate(advice.rate_of(found[0].before), advice.rate_of(found[0].after)),
        edits=[_applied(patch) for patch in patches],
        dropped=[dropped for each in found for dropped in each.dropped],
        css=written(patches),
        energy=found[0].energy,
        verification=Verification(
            "fresh load" if witness else "in place",
            sorted({width for each in found for width in each.widths}),
            bool(patches) and has_dark_mode(conditions),
        ),
        notes=list(dict.fromkeys([*source.notes, *(note for each in found for note in each.notes)])),
    )
    return result, tab


class Job:
    """One viewport."""

    def __init__(
        self, visit: Visit, size: Size, settings: Settings, conditions: Mapping[str, Any], progress: Listener
    ) -> None:
        self._visit = visit
        self._size = size
        self._settings = settings
        self._conditions = conditions
        self._progress = progress
        self._screens = visit.screens(size)
        self._benches: list[Bench] = []
        self._rng = np.random.default_rng(settings.seed)
        self._dropped: list[DroppedEdit] = []

    def proof_on(self, witness: Callable[[], Visit]) -> Proof:
        return Proof(witness().screens(self._size), self._settings.limits)

    def run(self, proof_when_ready: Callable[[], Proof], band: tuple[int, int | None]) -> Found:
        self._progress(Progress("search", f"Searching for edits at {self._size[0]}x{self._size[1]}"))
        for screen in self._screens:
            screen.show()
            self._benches.append(Bench(screen, self._settings if screen is self._screens[0] else self._later_settings))
        state = self._search((), set())
        proof = proof_when_ready()
        patches = self._named(
            state, Namer(self._visit.tab, None if proof.tab is self._visit.tab else proof.tab, self._conditions)
        )

        self._progress(Progress("check", "Checking the whole page, and other widths"))
        scoper = Scoper(self._screens[0], band, self._conditions, self._settings.limits)
        while True:
            patches = self._paying(patches, scoper)
            scoped = scoper.scope(patches)
            self._progress(Progress("measure", "Measuring the final stylesheet"))
            mended = mend(scoped, lambda candidates: [proof.of(each).harms for each in candidates], soften=False)
            if not mended.removed:
                break
            self._dropped += [DroppedEdit(patch.edit.description, reason) for patch, reason in mended.removed]
            patches = [patch for patch in patches if patch.edit in {kept.edit for kept in mended.kept}]

        after = proof.of(scoped).views
        if (
            self._settings.objective == "match"
            and not self._settings.first
            and advice.rate_of(after) <= advice.rate_of(proof.before)
        ):
            reason = "measured afresh, the edits together did not raise the predicted match rate"
            self._dropped += [DroppedEdit(patch.edit.description, reason) for patch in scoped]
            scoped, after = [], proof.before
        self._benches[0].resume()
        terms = self._benches[0].terms([(), tuple(patch.edit for patch in scoped)])
        sealed = any(
            bench.sight.capture.node_of(piece).sealed for bench in self._benches for piece in bench.sight.capture.path
        )
        return Found(
            scoped,
            [*self._dropped, *scoper.dropped],
            proof.before,
            after,
            {name: (float(values[0]), float(values[1])) for name, values in terms.items()},
            scoper.widths | {self._size[0]},
            advice.on_variant(proof.before, after, [patch.selector for patch in scoped], self._settings, sealed),
        )

    @property
    def _later_settings(self) -> Settings:
        return replace(self._settings, first=False)

    def _search(self, state: State, banned: set[Edit]) -> State:
        """Screen by screen; each keeps what the earlier ones chose."""
        for bench in self._benches:
            settled = [edit for edit in state if edit not in bench.edits]
            edits = [e for e in bench.edits if not any(e.excludes(other) for other in [*settled, *banned])]
            bench.resume()
            for step in sample(GuidedProposer(edits, self._rng, price(self._settings)), bench.judge, state):
                state = step.state
                bench.display(state)
                self._progress(Progress("improved", "; ".join(edit.description for edit in state)))
            bench.display(())
        return state

    def _named(self, state: State, namer: Namer) -> list[Patch]:
        banned: set[Edit] = set()
        for searches_left in reversed(range(SEARCHES)):
            patches = []
            for edit in state:
                try:
                    patches.append(namer.patch(edit))
                except Unshippable as reason:
                    banned.add(edit)
                    self._dropped.append(DroppedEdit(edit.description, str(reason)))
            if len(patches) == len(state) or not searches_left:
                break
            state = self._search(tuple(patch.edit for patch in patches), banned)
        return patches

    def _paying(self, patches: list[Patch], scoper: Scoper) -> list[Patch]:
        """Those that pay for themselves and do no harm on a desktop, best first, each with its lift."""
        while True:
            state = pruned(tuple(patch.edit for patch in patches), self._judge)
            candidates = [state, *(toggled(state, edit) for edit in state)]
            rates = np.prod(self._on_each_screen(lambda bench: bench.rates(candidates)), axis=0)
            lifts = dict(zip(state, (rates[0] / np.maximum(rates[1:], 1e-30)).tolist(), strict=True))
            paying = [replace(patch, lift=lifts[patch.edit]) for patch in patches if patch.edit in lifts]
            paying.sort(key=lambda patch: -patch.lift)
            patches = scoper.hold_on_desktops(paying)
            if patches == paying:
                return patches

    def _judge(self, states: Sequence[State], _: State) -> list[float]:
        """The energy over all screens, with each edit paid for once."""
        energies = np.sum(self._on_each_screen(lambda bench: bench.judge(states, ())), axis=0)
        extra = (len(self._benches) - 1) * price(self._settings)
        return [energy - extra * len(state) for energy, state in zip(energies.tolist(), states, strict=True)]

    def _on_each_screen(self, ask: Callable[[Bench], Any]) -> list[Any]:
        answers = []
        for bench in self._benches:
            bench.resume()
            answers.append(ask(bench))
        return answers


def _constant(value: Any) -> Callable[[], Any]:
    return lambda: value


def _applied(patch: Patch) -> AppliedEdit:
    edit = patch.edit
    return AppliedEdit(
        edit.kind, edit.description, patch.selector, written([patch]), patch.min_width, patch.max_width, patch.lift
    )

"""The search for each approach."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from vflow_live.base.arrays import Floats
from vflow_live.base.progress import Listener, Progress
from vflow_live.measure.live_page import Screen
from vflow_live.page.edits import Edit, State, cost, toggled
from vflow_live.search.approaches import BEST, IDEAS, NATURAL, WORTH_TESTING
from vflow_live.search.evaluator import Evaluator
from vflow_live.search.sampler import GuidedProposer, pruned, sample
from vflow_live.search.settings import Settings


class Search:
    def __init__(self, screen: Screen, settings: Settings, progress: Listener) -> None:
        self.evaluator = Evaluator(screen, settings)
        self._rng = np.random.default_rng(settings.seed)
        self._progress = progress
        self._kept: set[Edit] = set()
        self._allowed: dict[str, list[Edit]] = {BEST: self.evaluator.edits}

    def run(self, approach: str, state: State = (), banned: Collection[Edit] = ()) -> State:
        evaluator = self.evaluator
        edits = [edit for edit in self._allowed[approach] if not any(map(edit.excludes, banned))]
        for step in sample(GuidedProposer(edits, self._rng), evaluator.judge, state):
            state = step.state
            if approach == BEST:
                evaluator.display(state)
                self._progress(Progress("improved", "; ".join(edit.description for edit in state)))
        evaluator.display(())
        return state

    def alternatives(self, count: int) -> dict[str, State]:
        """One state is the best mix of all edits. Several are one idea each, and no two make the same move.

        Where ideas run out, a further state uses what the others left untouched, or else one state is divided.
        """
        if count == 1:
            return {BEST: self.run(BEST)}
        found: dict[str, State] = {}
        for turn in range(1, count + 1):
            before = len(found)
            for idea in IDEAS:
                taken = [edit for state in found.values() for edit in state]
                free = [
                    edit for edit in self.evaluator.edits if edit.idea == idea and not any(map(edit.repeats, taken))
                ]
                self._allowed[name := f"{idea} {turn}"] = free
                state = (self.run(name) or self._best_alone(free)) if turn == 1 or len(found) < count else ()
                if state and (rates := self._rates([(), state]))[1] >= WORTH_TESTING * rates[0]:
                    found[name] = state
                    self._allowed[name] = [edit for edit in free if any(map(edit.excludes, state))]
            if len(found) >= count or len(found) == before:
                break
        while len(found) < count and (divided := self._divided(found)):
            name, kept, parted = divided
            found[name], found[other := f"{name}, part {len(found)}"] = kept, parted
            self._allowed[other] = self._allowed[name]
            self._kept |= {*kept, *parted}
        for name in found:  # a second search must not stray into what another has taken
            others = [edit for other, state in found.items() if other != name for edit in state]
            self._allowed[name] = [edit for edit in self._allowed[name] if not any(map(edit.repeats, others))]
        return found or {BEST: ()}

    def _divided(self, found: Mapping[str, State]) -> tuple[str, State, State] | None:
        """The state with most edits, as two that are each worth testing."""
        for name, state in sorted(found.items(), key=lambda each: -len(each[1])):
            for edit in state if state[1:] else ():
                parts = [toggled(state, edit), (edit,)]
                before, *rates = self._rates([(), *parts])
                if min(rates) >= WORTH_TESTING * before and max(self.evaluator.judge(parts, ())) < math.inf:
                    return name, parts[0], parts[1]
        return None

    def _best_alone(self, edits: Sequence[Edit]) -> State:
        """An idea is worth testing even where it promises too little to be the one variant."""
        states = [(edit,) for edit in edits if edit.cost <= NATURAL]
        allowed = [
            state for state, energy in zip(states, self.evaluator.judge(states, ()), strict=True) if energy < math.inf
        ]
        before, *rates = self._rates([(), *allowed])
        worth = {state: math.log(rate / before) / (1 + cost(state)) for state, rate in zip(allowed, rates, strict=True)}
        self._kept |= {*(best := max(worth, key=worth.__getitem__, default=()))}
        return best

    def paying(self, state: State) -> dict[Edit, float]:
        """The edits that pay for themselves, each with the factor by which it raises the match rate."""
        if self._kept.isdisjoint(state):
            state = pruned(state, lambda states, _: self.evaluator.judge(states, ()))
        rates = self._rates([state, *(toggled(state, edit) for edit in state)])
        return dict(zip(state, (rates[0] / rates[1:]).tolist(), strict=True))

    def _rates(self, states: Sequence[State]) -> Floats:
        return np.maximum(self.evaluator.rates(states), 1e-300)

"""The search for each approach."""

from collections.abc import Collection, Sequence
from itertools import product

import numpy as np

from vflow_live.base.arrays import Floats
from vflow_live.base.progress import Listener, Progress
from vflow_live.measure.live_page import Screen
from vflow_live.page.edits import Edit, State, toggled
from vflow_live.search.approaches import BEST, IDEAS, PROMISING
from vflow_live.search.evaluator import Evaluator
from vflow_live.search.sampler import GuidedProposer, pruned, sample
from vflow_live.search.settings import Settings


class Search:
    def __init__(self, screen: Screen, settings: Settings, progress: Listener) -> None:
        self.evaluator = Evaluator(screen, settings)
        self._rng = np.random.default_rng(settings.seed)
        self._progress = progress
        self._allowed: dict[str, list[Edit]] = {BEST: self.evaluator.edits}

    def run(self, approach: str, state: State = (), banned: Collection[Edit] = ()) -> State:
        evaluator = self.evaluator
        edits = [
            edit
            for edit in self._allowed[approach]
            if not any(edit.move == each.move and edit.excludes(each) for each in banned)
        ]
        for step in sample(GuidedProposer(edits, self._rng), evaluator.judge, state):
            state = step.state
            if approach == BEST:
                evaluator.display(state)
                self._progress(Progress("improved", "; ".join(edit.description for edit in state)))
        evaluator.display(())
        return state

    def alternatives(self, count: int) -> dict[str, State]:
        """One state is the best mix of all edits. Several are one idea each, and no two of those make the same move.

        Where ideas run out, a further state uses what the others left untouched, and the last is the best mix.
        """
        found: dict[str, State] = {}
        for turn, idea in product(range(1, count + 1), IDEAS) if count > 1 else ():
            if turn > 1 and (len(found) >= count or f"{idea} {turn - 1}" not in found):
                continue
            taken = [edit for state in found.values() for edit in state]
            free = [edit for edit in self.evaluator.edits if edit.idea == idea and not any(map(edit.repeats, taken))]
            self._allowed[name := f"{idea} {turn}"] = free
            if (state := self.run(name)) and (rates := self._rates([(), state]))[1] >= PROMISING * rates[0]:
                found[name] = state
        for name in found:  # a second search must not stray into what another has taken
            others = [edit for other, state in found.items() if other != name for edit in state]
            self._allowed[name] = [edit for edit in self._allowed[name] if not any(map(edit.repeats, others))]
        if len(found) < count and {*(mix := self.run(BEST))} not in map(set, found.values()):
            found[BEST] = mix
        return found

    def paying(self, state: State) -> dict[Edit, float]:
        """The edits that pay for themselves, each with the factor by which it raises the match rate."""
        state = pruned(state, lambda states, _: self.evaluator.judge(states, ()))
        rates = self._rates([state, *(toggled(state, edit) for edit in state)])
        return dict(zip(state, (rates[0] / rates[1:]).tolist(), strict=True))

    def mends(self, state: State) -> set[Edit]:
        """Those of these edits without which a fault would be back."""
        removed = [each >= 1 for each in self.evaluator.mended(state)]
        without = {edit: self.evaluator.mended(toggled(state, edit)) for edit in state if any(removed)}
        return {edit for edit, left in without.items() if any(a and b < 1 for a, b in zip(removed, left, strict=True))}

    def _rates(self, states: Sequence[State]) -> Floats:
        return np.maximum(self.evaluator.rates(states), 1e-300)

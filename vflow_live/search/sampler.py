"""Metropolis-Hastings over sets of edits (Pang et al., section 6.2). A proposal switches one edit on or off."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vflow_live.page.edits import Edit, State, toggled

Judge = Callable[[Sequence[State], State], Sequence[float]]
"""The energy of each candidate on the real page, infinite if it does harm. Leaves the second argument showing."""

TEMPERATURE = 0.002
SETTLED = 0.001
"""The paper's test for stopping, applied to the best energy over a window of proposals."""


@dataclass(frozen=True)
class Improvement:
    proposals: int
    state: State
    energy: float


class Proposer:
    """The paper's proposals: one at a time, all equally likely. They are symmetric, as Metropolis's test needs."""

    window = 1000

    def __init__(self, edits: Sequence[Edit], rng: np.random.Generator) -> None:
        self.edits = edits
        self.rng = rng

    def draw(self) -> list[int]:
        return [int(self.rng.integers(len(self.edits)))]

    def learn(self, drawn: list[int], changes: Sequence[float]) -> None:
        """Hear how each proposal would change the energy."""

    def moved(self, index: int, change: float) -> None:
        """Hear that a proposal was accepted."""


class GuidedProposer(Proposer):
    """Several proposals per round trip, each the likelier the more it lowered the energy when last tried.

    The first round tries every edit. One that did harm is tried again whenever the others have run out, since another
    edit may have made room for it.
    """

    window = 100
    BATCH = 6
    SPREAD = 0.006
    HOPELESS = 0.02
    """An edit expected to raise the energy by more than this is not proposed, until that has been forgotten."""
    FORGETTING = 0.85

    def __init__(self, edits: Sequence[Edit], rng: np.random.Generator) -> None:
        super().__init__(edits, rng)
        self._expected = np.full(len(edits), np.inf)
        self._fresh = np.zeros(len(edits), dtype=bool)
        """Tried from the current state, so there is nothing more to learn about it."""

    def draw(self) -> list[int]:
        scores = self.rng.gumbel(size=len(self.edits)) - self._expected / self.SPREAD
        worthwhile = ~self._fresh & (self._expected < self.HOPELESS)
        if (worthwhile & (self._expected < 0)).any():
            return [index for index in np.argsort(-scores, kind="stable").tolist() if worthwhile[index]][: self.BATCH]
        return list(np.flatnonzero(worthwhile | (~self._fresh & np.isinf(self._expected))).tolist())

    def learn(self, drawn: list[int], changes: Sequence[float]) -> None:
        self._expected[drawn] = changes
        self._fresh[drawn] = True

    def moved(self, index: int, change: float) -> None:
        accepted = self.edits[index]
        self._expected[self._expected > 0] *= self.FORGETTING
        self._expected[[edit.excludes(accepted) for edit in self.edits]] -= change
        self._expected[index] = -change
        self._fresh[:] = False


def sample(proposer: Proposer, judge: Judge, start: State = (), limit: int = 1000) -> Iterator[Improvement]:
    """Walk from `start`, and yield each state that is better than all before it."""
    state = start
    energy = best = mark = judge([state], state)[0]
    proposals = marked = 0
    while proposer.edits and proposals < limit and proposals - marked < proposer.window and (drawn := proposer.draw()):
        candidates = [toggled(state, proposer.edits[index]) for index in drawn]
        energies = judge(candidates, state)
        changes = [math.inf if math.isinf(each) else max(each - energy, -1e3) for each in energies]
        proposer.learn(drawn, changes)
        proposals += len(drawn)
        pick = int(np.argmin(changes))
        if proposer.rng.random() < math.exp(min(-changes[pick] / TEMPERATURE, 0)):
            state, energy = candidates[pick], energies[pick]
            proposer.moved(drawn[pick], changes[pick])
        if energy < best:
            best = energy
            yield Improvement(proposals, state, energy)
        if best < mark - SETTLED or proposals == len(drawn):
            mark, marked = best, proposals


def pruned(state: State, judge: Judge) -> State:
    """Without every edit that does not pay for itself."""
    while state:
        candidates = [state, *(toggled(state, edit) for edit in state)]
        best = int(np.argmin(judge(candidates, state)))
        if best == 0:
            break
        state = candidates[best]
    return state

"""A viewer as a Markov chain over components, and the exact chances that follow from it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vflow_live.base.arrays import Bools, Floats

RECORDED_LOOKS = 10
"""About what a viewer makes in the five seconds of the training data."""

_TINY = 1e-30


@dataclass(frozen=True, eq=False)
class Chain:
    """For each of B layouts, P(look t is at j | look t - 1 is at i) is proportional to pair[i, j] * pull[t, j].

    Viewers differ in pace, so in the same time some make fewer looks and some more.
    """

    pull: Floats
    """(B, looks, n): 0 for an absent component. Row 0 holds the chances of the first look."""
    pair: Floats
    """(B, n, n): 0 or next to it on the diagonal, since a look ends when the gaze leaves."""
    staying: Floats
    """(B or 1, looks): the share of viewers who make each look before the time is up."""

    def advance(self, steps: Bools | Floats, waiting: Floats, strict: bool = False) -> tuple[Floats, Floats]:
        """Follow the viewers of a path through these looks. A step is seen when any of its components is.

        `steps` (B, k, n) is how far each component counts for each step, and `waiting` (B, k) is the share of viewers
        whose turn it is to see each step. If `strict`, a viewer who sees a step before its turn is out. Returns the
        share who now see each step in its turn, and `waiting` after the last look. Any B may be 1.
        The state is (steps seen, current component).
        """
        # With the looks and the steps as first axes, each operation below runs over one stretch of memory.
        pulls, scales = (np.ascontiguousarray(each.swapaxes(0, 1)) for each in (self.pull, self._scale()))
        due = np.ascontiguousarray(steps.swapaxes(0, 1), pulls.dtype)
        early = np.maximum.accumulate(due[::-1])[::-1] if strict else due
        shape = np.broadcast_shapes(due.shape, pulls[0].shape, waiting.T[..., None].shape)
        state, landed, moving = np.zeros((3, *shape), pulls.dtype)
        state += waiting.T[..., None]
        due, free = (np.broadcast_to(marks, shape).copy() for marks in (due, 1 - early))
        for look, (pull, scale, staying) in enumerate(zip(pulls, scales, self.staying.T[..., None], strict=True)):
            if look:
                np.multiply(state, free, out=moving)
                moving[1:] += state[:-1] * due[:-1]
                moving *= scale
                if len(self.pair) == 1:
                    np.matmul(moving, self.pair[0], out=state)
                else:
                    np.matmul(moving.swapaxes(0, 1), self.pair, out=state.swapaxes(0, 1))
            state *= pull
            landed += staying * state
        arrivals, ended = ((landed * marks).sum(-1, dtype=np.float64).T for marks in (due, early))
        left = waiting - ended
        left[:, 1:] += arrivals[:, :-1]
        return np.minimum(arrivals, 1), np.maximum(left, 0)

    def moves(self) -> Iterator[Floats]:
        """The first layout's transition matrix into each look after the first."""
        for pull in self.pull[0, 1:].astype(np.float64):
            weights = self.pair[0] * pull
            yield weights / (weights.sum(1, keepdims=True) + _TINY)

    def occupancy(self) -> Floats:
        """(looks, n): the share of viewers who make each look at each component, in the first layout."""
        return self.staying[0, :, None] * self._places()

    def _places(self) -> Floats:
        rows = [self.pull[0, 0].astype(np.float64)]
        for move in self.moves():
            rows.append(rows[-1] @ move)
        return np.array(rows)

    def first_passages(self) -> tuple[Floats, Floats, Floats]:
        """For the first layout: the chance of being seen (n,), the order matrix and the transition matrix.

        Each counts an event only the first time. By renewal, that is its chance at look t less the chance that it
        happened first at an earlier look and again at t, which takes n ** 3 steps for all pairs together.
        """
        occupancy = self._places()
        count = occupancy.shape[1]
        seen, order = [occupancy[0]], [np.repeat(occupancy[0][:, None], count, 1)]
        transition: list[Floats] = []
        since: list[Floats] = []  # From each earlier look to the current one.
        for look, move in enumerate(self.moves(), start=1):
            since.append(np.eye(count))
            repeats = sum(first * way.T for first, way in zip(transition, since[1:], strict=True))
            transition.append((occupancy[look - 1][:, None] - repeats) * move)
            since = [way @ move for way in since]
            seen.append(occupancy[look] - sum(first * way.diagonal() for first, way in zip(seen, since, strict=True)))
            returns = sum(f * way.diagonal()[:, None] + (f * way).T for f, way in zip(order, since, strict=True))
            order.append((occupancy[look][:, None] - returns) * (1 - np.eye(count)))
        others = 1 - np.eye(count)
        return (
            np.dot(self.staying[0], seen).clip(0, 1),
            np.tensordot(self.staying[0], order, 1).clip(0, 1) * others,
            np.tensordot(self.staying[0, 1:], transition, 1).clip(0, 1) * others,
        )

    def _scale(self) -> Floats:
        """(B, looks, n): what makes the moves out of each component sum to one."""
        return np.asarray(1 / (self.pull @ self.pair.swapaxes(1, 2) + _TINY))

"""Everything that a model predicts about one layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from numbers import Integral

import numpy as np

from vflow_live.attention.chain import RECORDED_LOOKS
from vflow_live.attention.model import Model
from vflow_live.attention.scene import Scene
from vflow_live.attention.scrolling import Stop
from vflow_live.attention.visit import Visit
from vflow_live.base.arrays import Floats
from vflow_live.base.errors import InputError

LOOKS_A_STEP = 5
STRICT_LOOKS = 30
"""An extrapolation: few viewers make all their first looks in order within the recorded ones."""
MAX_LOOKS = 1000
_EXHAUSTIVE_LENGTH = 6


@dataclass(frozen=True)
class PathForecast:
    """How many viewers are predicted to follow a path, and where the others are lost."""

    rate: float
    low: float
    high: float
    """With `low`, the 90% range of the rate when the training pages are resampled."""
    ten_looks: float
    steps: list[float]
    """For each component, the chance that it is the next of the path to be seen. Their product is the rate."""
    weakest: int
    """The position in the path of the least likely step."""
    thief: int | None
    """The component that most often takes the gaze at that step, if any draws more than the intended one."""
    best_order: list[int]
    best_rate: float


class Prediction:
    """The predictions for one layout. Each is for so many looks at the first screen, and at each further one."""

    def __init__(self, model: Model, page: Scene | Visit, looks: int = RECORDED_LOOKS) -> None:
        """A scene is a screen that cannot be scrolled."""
        self.visit = page if isinstance(page, Visit) else Visit.of(model, page)
        self.model = model
        self.scene = self.visit.scene
        self.looks = looks
        self._count = self.scene.boxes.shape[1]

    @property
    def order(self) -> Floats:
        """(n, n): the share of viewers who first see i before j, or see i and never j."""
        return self._passages[0]

    @property
    def transition(self) -> Floats:
        """(n, n): the share of viewers who ever go from i straight to j."""
        return self._passages[1]

    @cached_property
    def seen(self) -> Floats:
        """(n,): the share of viewers who look at each component."""
        visit, seen, unseen = self.visit, np.zeros(self._count), np.ones(self._count)
        for stop in visit.stops(self.looks):
            which = visit.showing(stop)
            here = visit.chain(stop).advance(np.eye(len(which), dtype=bool)[:, None], np.ones((1, 1)))[0][:, 0]
            seen[which] += stop.chance * unseen[which] * here
            unseen[which] *= 1 - here
        seen *= 1 if visit.scrolling.found is None else visit.scrolling.found
        for block in visit.parts:
            seen[block] = visit.rates([block], self.looks)[0]
        return np.minimum(seen, 1)

    @cached_property
    def share(self) -> Floats:
        """(n,): each component's share of all looks."""
        return self._share(self.visit.stops(self.looks))

    def share_beside(self, path: Sequence[int]) -> Floats:
        """(n,): the same, of the looks made while any of the path shows."""
        return self._share(self.visit.stops(self.looks, self.visit.steps(path)))

    @cached_property
    def first(self) -> Floats:
        """(n,): the share of viewers whose first look is at each component."""
        return self._share([stop for stop in self.visit.stops(1) if stop == self.visit.arrival])

    @cached_property
    def viewing_order(self) -> list[int]:
        """The components that are looked at: the likeliest first look, then those that tend to come before others."""
        lead = (self.order - self.order.T).sum(1)
        if lead.size:  # what most often comes before the others need not be what most visitors see first
            lead[np.where(self.scene.present[0], self.first, -1).argmax()] = np.inf
        return [int(index) for index in np.argsort(-lead, kind="stable") if self.scene.present[0, index]]

    def match_rate(self, path: Sequence[int], looks: int | None = None) -> float:
        """The share of viewers who see each step of the path in its turn, within that many looks."""
        path = self._checked(path)
        looks = looks_for(path, self.visit.strict) if looks is None else looks
        if not _is_whole(looks) or not 1 <= looks <= MAX_LOOKS:
            raise InputError(f"looks is {looks!r}. Give a whole number from 1 to {MAX_LOOKS}.")
        return float(self.visit.rates(path, looks, not self.visit.strict)[0])

    def explain(self, path: Sequence[int]) -> PathForecast:
        path = self._checked(path)
        looks, in_turn = looks_for(path, self.visit.strict), not self.visit.strict
        reached = self.visit.reached(path, looks, in_turn)[0]
        rate = float(reached[-1])
        steps = np.minimum(reached / np.maximum([1, *reached[:-1]], 1e-300), 1)
        weakest = int(steps.argmin())
        low, high = _range(rate, self.visit.reached(path, looks, in_turn, resampled=True)[:, -1])
        best_order = [path[place] for place in self._best_order(path, looks)]
        best_rate = self.match_rate(best_order)
        return PathForecast(
            rate=rate,
            low=low,
            high=high,
            ten_looks=self.match_rate(path, RECORDED_LOOKS),
            steps=steps.tolist(),
            weakest=weakest,
            thief=self._thief(path, weakest, looks),
            best_order=best_order if best_rate > rate else path,
            best_rate=max(best_rate, rate),
        )

    def _share(self, stops: Sequence[Stop]) -> Floats:
        looks = np.zeros(self._count)
        for stop in stops:
            looks[self.visit.showing(stop)] += stop.chance * self.visit.chain(stop).occupancy().sum(0)
        looks /= max(looks.sum(), 1e-12)
        for block, parts in self.visit.parts.items():
            looks[block] = looks[list(parts)].sum()
        return looks

    def _best_order(self, path: Sequence[int], looks: int) -> tuple[int, ...]:
        """The best of all orders of a few steps. Of more, the best that moving one step at a time arrives at."""

        def best(orders: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
            rates = self.visit.reached(path[: len(orders[0])], looks, not self.visit.strict, np.array(orders))
            return orders[int(rates[:, -1].argmax())]

        places = range(len(path))
        if len(path) <= _EXHAUSTIVE_LENGTH:
            return best(list(permutations(places)))
        order: tuple[int, ...] = ()
        for place in places:
            order = best([(*order[:at], place, *order[at:]) for at in range(len(order) + 1)])
        for place in places:
            rest = [other for other in order if other != place]
            order = best([order, *((*rest[:at], place, *rest[at:]) for at in places)])
        return order

    def _thief(self, path: Sequence[int], step: int, looks: int) -> int | None:
        """Where the gaze goes most at a step, leaving aside the path so far, its twins and what the step lies in."""
        steps = self.visit.steps(path)
        if not (stops := self.visit.stops(looks, steps[step])):
            return None
        stop = max(stops, key=lambda each: each.chance * self._share([each])[steps[step]].sum())
        which = self.visit.showing(stop)
        drawn = (
            self.first
            if not step and stop.offset == self.visit.arrival.offset and len(steps) > 1
            else self._share([stop])
        )[which]
        if step and (before := steps[step - 1, which]).any():
            drawn = drawn * self.visit.chain(stop).pair[0, before].sum(axis=0)
        corners, sizes = np.split(self.scene.boxes[0], 2, axis=1)
        start, end = corners[steps[step]].min(axis=0) + 1, (corners + sizes)[steps[step]].max(axis=0) - 1
        around = ((corners <= start) & (corners + sizes >= end)).all(axis=1)
        around[[twin for each in path[: step + 1] for twin in self.visit.twins(each)]] = True
        rivals = np.where((steps[: step + 1].any(axis=0) | around)[which], 0, drawn)
        return int(which[rivals.argmax()]) if rivals.max() > drawn[steps[step, which]].sum() else None

    def _checked(self, path: Sequence[int]) -> list[int]:
        count = self._count
        if len(path) == 0:
            raise InputError("The path is empty. Give the numbers of its components, in order.")
        for index in path:
            if not _is_whole(index) or not 0 <= index < count:
                raise InputError(f"There is no component {index!r}: the page has {count}, numbered from 0.")
        if len(set(path)) < len(path):
            raise InputError("The path names a component twice. Name each once.")
        return [int(index) for index in path]

    @cached_property
    def _passages(self) -> tuple[Floats, Floats]:
        order, transition = np.zeros((2, self._count, self._count))
        neither, never = np.ones((2, self._count, self._count))  # so far: of a pair seen, and gone from i to j
        for stop in self.visit.stops(self.looks):
            which = self.visit.showing(stop)
            seen, before, straight = self.visit.chain(stop).first_passages()
            first = np.repeat(seen[:, None], self._count, axis=1)
            first[:, which] = before
            order[which] += stop.chance * neither[which] * first
            first[:, which] += before.T
            neither[which] *= np.maximum(1 - first, 0)
            neither[:, which] = neither[which].T
            both = np.ix_(which, which)
            transition[both] += stop.chance * never[both] * straight
            never[both] *= 1 - straight
        return order, transition


def looks_for(path: Sequence[object], strict: bool = False) -> int:
    """How many looks at each screenful a path's rate is for: never fewer than were recorded."""
    return STRICT_LOOKS if strict and len(path) > 1 else max(LOOKS_A_STEP * len(path), RECORDED_LOOKS)


def _range(rate: float, resampled: Floats) -> tuple[float, float]:
    """A normal 90% interval on the log odds, which a few resamples settle better than they do a percentile."""
    if len(resampled) < 2:  # nothing of the path shows
        return rate, rate
    bounded = np.clip(resampled, 1e-30, 1 - 1e-6)
    factor = float(np.exp(1.645 * np.log(bounded / (1 - bounded)).std(ddof=1)))
    return min(rate / (rate + (1 - rate) * factor), rate), max(rate / (rate + (1 - rate) / factor), rate)


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)

"""A whole visit: the first screen, and then each stop of the visitors who scroll on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from vflow_live.attention.appearance import Appearance
from vflow_live.attention.chain import Chain
from vflow_live.attention.model import Model
from vflow_live.attention.scene import Scene
from vflow_live.attention.scrolling import MARGIN, Scrolling, Stop, StrictScrolling
from vflow_live.base.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Visit:
    """B layouts of a page of n components, with their boxes as they lie before any scrolling."""

    model: Model
    scene: Scene
    scrolling: Scrolling
    parts: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """For a block such as a card, the components in it. It is seen when one of them is, and has no box of its own."""
    mirrored: bool = False
    """Whether the page is read from right to left."""
    twins: Callable[[int], Sequence[int]] = lambda _: ()
    """For a control, the others that lead to the same place."""

    @classmethod
    def of(cls, model: Model, screen: Scene, strict: bool = False) -> "Visit":
        """To a picture, which cannot be scrolled."""
        return cls(model, screen, (StrictScrolling if strict else Scrolling)(screen.size))

    @property
    def strict(self) -> bool:
        """Whether its match rate is the paper's."""
        return isinstance(self.scrolling, StrictScrolling)

    @property
    def arrival(self) -> Stop:
        """The first look at the first screen."""
        return Stop(self.scrolling.start, 1, 1)

    def steps(self, path: Sequence[int]) -> Bools:
        """(k, n): the components of each step. What two steps have in common belongs to the smaller one."""
        marks = np.zeros((len(path), self.scene.boxes.shape[1]), bool)
        for place in sorted(range(len(path)), key=lambda place: len(self.parts.get(path[place], ()))):
            own = list(self.parts.get(path[place], [path[place]]))
            marks[place, own] = ~marks[:, own].any(axis=0)
        return marks

    def showing(self, stop: Stop) -> Ints:
        """The components that show at a stop, in any of the layouts."""
        if stop.offset not in self._showing:
            boxes = self.scrolling.at(stop.offset, self.scene.boxes)
            self._showing[stop.offset] = np.flatnonzero((boxes[..., 2] * boxes[..., 3] > 0).any(axis=0))
        return self._showing[stop.offset]

    @cached_property
    def _showing(self) -> dict[float, Ints]:
        return {}

    def screen(self, stop: Stop) -> Scene:
        """What the model sees at a stop: the components that are `showing`."""
        which = self.showing(stop)
        boxes = self.scrolling.at(stop.offset, self.scene.boxes[:, which], which)
        looks = Appearance(**{name: values[:, which] for name, values in vars(self.scene.appearance).items()})
        if self.mirrored:
            boxes[..., 0] = self.scrolling.screen[0] - boxes[..., 0] - boxes[..., 2]
            looks.focus[..., 0] = 1 - looks.focus[..., 0]
        return Scene(self.scrolling.screen, boxes, looks, None if self.strict else self.fade(stop))

    def fade(self, stop: Stop) -> Floats:
        """(B, m): how much each of the components that are `showing` counts. It is less at the screen's edges."""
        return self.scrolling.fade(stop.offset, self.scene.boxes, self.showing(stop))

    def chain(self, stop: Stop, resampled: bool = False) -> Chain:
        if (stop, resampled) not in self._chains:
            screen, scrolled = self.screen(stop), stop.offset > self.scrolling.start
            chain = self.model.chain(screen, stop.looks, scrolled, resampled)
            if (fade := self.fade(stop) if screen.fade is None else screen.fade).min(initial=1) < 0.999:
                pull = chain.pull * np.maximum(fade, 1e-3)[:, None].astype(chain.pull.dtype)
                chain = replace(chain, pull=pull / (pull.sum(-1, keepdims=True) + 1e-30))
            if screen.fade is not None and not scrolled:  # nobody's first look is below the fold
                above = (self.scrolling.edges[1] - screen.boxes[..., 1]) / (MARGIN * self.scrolling.span)
                chain.pull[:, 0] *= np.where(fade < 1, above.clip(0, 1), 1)
                chain.pull[:, 0] /= chain.pull[:, 0].sum(-1, keepdims=True) + 1e-30
            elif screen.fade is not None:
                chain = replace(chain, staying=chain.staying * self.scrolling.pausing(screen.boxes, fade))
            self._chains[stop, resampled] = chain
        return self._chains[stop, resampled]

    @cached_property
    def _chains(self) -> dict[tuple[Stop, bool], Chain]:
        return {}

    def stops(self, looks: int, steps: Bools | None = None) -> list[Stop]:
        """Those at which anything shows, or any component of these steps (..., n)."""
        marked = None if steps is None else steps.reshape(-1, steps.shape[-1]).max(axis=0, initial=False)
        return [
            stop
            for stop in self.scrolling.stops(looks, self.scene.boxes)
            if (len(self.showing(stop)) if marked is None else marked[self.showing(stop)].any())
        ]

    def on_screen(self, stop: Stop) -> Ints:
        """Those that are `showing`, without the ones that only taller windows show."""
        which = self.showing(stop)
        tops = self.scrolling.at(stop.offset, self.scene.boxes[0, which], which)[:, 1]
        return np.asarray(which[tops <= self.scrolling.screen[1] - 1])

    def best_stop(self, path: Sequence[int]) -> Stop:
        """The first at which most of a path shows."""
        steps, stops = self.steps(path), self.scrolling.stops(30, self.scene.boxes)
        return max(stops, key=lambda stop: int(steps[:, self.on_screen(stop)].any(axis=1).sum()))

    def reached(
        self, path: Sequence[int], looks: int, in_turn: bool, orders: Ints | None = None, resampled: bool = False
    ) -> Floats:
        """(B, k): the share of visitors who see each step of the path in its turn. The last column is the match rate.

        Unless `in_turn`, their first looks must be in order. For one layout, B may instead count `orders` (B, k) of
        the path's steps, or the model's resamples.
        """
        order = np.arange(len(path))[None] if orders is None else orders
        steps, twins = self.steps(path)[order], self._twins_of(path)[order] & in_turn
        reached = np.zeros((max(len(steps), len(self.scene.boxes)), len(path)))
        waiting: Floats = np.eye(1, len(path))
        last = max((stop.offset for stop in self.stops(looks, steps if twins.any() else steps[:, -1])), default=0)
        for stop in self.stops(looks, steps | twins):
            if stop.offset > last:
                break
            which = self.showing(stop)
            due = steps[..., which] + twins[..., which] * self._beside(stop, steps[0].any(axis=0))
            arrivals, waiting = self.chain(stop, resampled).advance(due, waiting, not in_turn)
            reached = reached + stop.chance * arrivals
        if (found := self.scrolling.found) is not None:
            reached *= np.minimum.accumulate((steps * found).max(axis=-1), axis=1)
        return np.minimum(reached, 1)

    def _twins_of(self, path: Sequence[int]) -> Bools:
        """(k, n): the twins of each step that are no part of the path. One of two steps belongs to the later."""
        marks = np.zeros((len(path), self.scene.boxes.shape[1]), bool)
        for place, step in enumerate(path):
            own = list(self.twins(step))
            marks[:, own] = False
            marks[place, own] = True
        return np.asarray(marks & ~self.steps(path).any(axis=0))

    def _beside(self, stop: Stop, own: Bools) -> Floats:
        """(B, 1, 1): how much twins count at a stop. They do until the path's `own` components have passed."""
        scrolling, boxes = self.scrolling, self.scene.boxes
        if stop.offset == scrolling.start or (scrolling.held is not None and scrolling.held[own, 1].any()):
            return np.ones((1, 1, 1))
        return scrolling.lasting(stop.offset, scrolling.ends(boxes[:, own]).max(axis=1, initial=0))[:, None, None]

    def rates(self, path: Sequence[int], looks: int, in_turn: bool = False) -> Floats:
        """(B,): the share of visitors who see all of the path `in_turn`, or else with their first looks in order."""
        return np.concatenate([some.reached(path, looks, in_turn)[:, -1] for some in self._a_few_at_a_time()])

    def first_chances(self, component: int) -> Floats:
        """(B,): the share of visitors whose first look is at it."""
        marks = self.steps([component])[None]
        return np.concatenate(
            [
                some.chain(self.arrival).advance(marks[..., some.showing(self.arrival)], np.ones((1, 1)))[0][:, 0]
                for some in self._a_few_at_a_time()
            ]
        )

    def _a_few_at_a_time(self) -> Iterator["Visit"]:
        for part in self.scene.in_parts(len(self.showing(self.arrival))):
            yield self if part is self.scene else replace(self, scene=part)

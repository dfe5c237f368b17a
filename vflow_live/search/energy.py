"""The energy of Pang et al., section 6: attention, prior and regularization, for a batch of edited layouts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from vflow_live.attention import paper
from vflow_live.attention.scene import Repaint
from vflow_live.attention.scrolling import Stop
from vflow_live.attention.visit import Visit
from vflow_live.base.arrays import Floats, Ints
from vflow_live.measure.screen import Measurement
from vflow_live.page.colour import Colour, to_lab
from vflow_live.page.edits import Edit, State, cost
from vflow_live.page.layout import Layout
from vflow_live.search import prior
from vflow_live.search.settings import Settings

PRIOR = ("alignment", "balance", "white_space", "overlap", "colour")
INK = 0.2
"""The share of a text box that its strokes cover."""


class Energy:
    def __init__(self, measured: Measurement, palette: tuple[list[Colour], Floats], settings: Settings) -> None:
        self._measured = measured
        self._goal, self._unedited = measured.view.goal, measured.view.prediction.visit
        self._settings = settings
        self._lab, self._shares = to_lab(palette[0]), palette[1]
        self._original = measured.boxes(measured.capture.layout)
        self._paint: dict[Edit, tuple[list[Repaint], Floats, float]] = {}

    @cached_property
    def _stop(self) -> Stop:
        """The paper judges one screen: the one that shows most of the path."""
        return self._unedited.best_stop(self._goal.path)

    def visit(self, states: Sequence[State], layouts: Sequence[Layout]) -> Visit:
        """What the model would see, estimated without a screenshot."""
        boxes = np.stack([self._measured.boxes(layout) for layout in layouts])
        repaints = [[repaint for edit in state for repaint in self._paint_of(edit)[0]] for state in states]
        for listed, layout, own in zip(repaints, layouts, boxes, strict=True):
            listed += self._resized_text(layout, own)
        return replace(self._unedited, scene=self._unedited.scene.edited(boxes, repaints))

    def rates(self, states: Sequence[State], layouts: Sequence[Layout]) -> Floats:
        return self._rates(states, self.visit(states, layouts))

    def _rates(self, states: Sequence[State], visit: Visit) -> Floats:
        """A layout in which an edit fixes something to the screen scrolls in its own way."""
        rates, held, capture = self._goal.rates(visit), visit.scrolling.held, self._measured.capture
        for place, state in enumerate(states):
            if held is not None and (pins := frozenset().union(*(edit.pins for edit in state))):
                fixed = held.copy()
                fixed[[n for n, shape in self._measured.shapes.items() if capture.node_of(shape).element in pins]] = (
                    0,
                    np.inf,
                )
                alone = replace(visit, scene=visit.scene.layouts(slice(place, place + 1)))
                rates[place] = self._goal.rates(replace(alone, scrolling=replace(visit.scrolling, held=fixed)))[0]
        return rates

    def _resized_text(self, layout: Layout, boxes: Floats) -> Iterator[Repaint]:
        """A box also grows by wrapping or padding, so the model is told the real size of the text in it."""
        fonts, same = self._measured.capture.layout.font, ((0, 0, 0), (0, 0, 0))
        for number in np.flatnonzero((boxes[:, 2:] != self._original[:, 2:]).any(axis=1)).tolist():
            shape = self._measured.shapes[number]
            if fonts[shape] and layout.font[shape]:
                yield Repaint(number, same, same, text_scale=layout.font[shape] / fonts[shape])

    def terms(self, states: Sequence[State], layouts: Sequence[Layout]) -> dict[str, Floats]:
        """Each term, unweighted: (B,)."""
        visit, which = self.visit(states, layouts), self._unedited.showing(self._stop)
        size = visit.scrolling.screen
        boxes = visit.scrolling.at(self._stop.offset, visit.scene.boxes[:, which], which)
        paints = [[self._paint_of(edit) for edit in state] for state in states]
        shares = np.array([sum((paint[1] for paint in each), self._shares) for each in paints])
        colour_shift = np.array([sum(paint[2] for paint in each) for each in paints])
        is_text = np.array([self._measured.view.components[number].kind in ("text", "link") for number in which], bool)
        original, neighbours = self._on_screen
        # The rules judge what moves, and its edit has a price. How far it goes matters only to the paper.
        near = boxes if self._settings.objective == "paper" else original + (boxes - original) / 10
        return self._attention(states, visit) | {
            "alignment": prior.alignment(boxes, neighbours),
            "balance": prior.balance(boxes, is_text, size[0]),
            "white_space": prior.white_space(boxes, neighbours, size[0]),
            "overlap": prior.overlap(boxes, neighbours),
            "colour": prior.colour(self._lab, shares),
            "regularization": prior.regularization(near, original, size, colour_shift),
        }

    @cached_property
    def _on_screen(self) -> tuple[Floats, Ints]:
        """The unedited boxes at the stop, and the neighbours of each."""
        which = self._unedited.showing(self._stop)
        boxes = self._unedited.scrolling.at(self._stop.offset, self._original[which], which)
        return boxes, prior.nearest(boxes)

    def _attention(self, states: Sequence[State], visit: Visit) -> dict[str, Floats]:
        goal, settings = self._goal, self._settings
        if settings.objective == "paper":
            scene, steps = visit.screen(self._stop), visit.steps(goal.path)[:, visit.showing(self._stop)]
            areas = self._original[visit.showing(self._stop), 2:].prod(axis=1)
            if len(path := [int((step * areas).argmax()) for step in steps if step.any()]) > 1:
                return paper.attention_terms(visit.model, scene, path, settings.first)
        # A logarithm, so that doubling a rate is worth the same however low it starts.
        terms = {"match": -np.log(np.maximum(self._rates(states, visit), 1e-30))}
        if settings.first:
            terms["first"] = -np.log(np.maximum(visit.first_chances(goal.path[0]), 1e-30))
        return terms

    def total(self, states: Sequence[State], layouts: Sequence[Layout]) -> Floats:
        costs = np.array([cost(state) for state in states])
        terms = self.terms(states, layouts)
        total = np.asarray(weighted(terms, self._settings) + price(self._settings) * costs)
        if self._settings.first:  # whatever else a state gains, it may not cost first looks
            was = self._measured.view.prediction.first[self._goal.path[0]]
            total[self.visit(states, layouts).first_chances(self._goal.path[0]) < was * (1 - 1e-3)] = np.inf
        return total

    def _paint_of(self, edit: Edit) -> tuple[list[Repaint], Floats, float]:
        """An edit's repaints, the palette shares that it moves, and its squared change of colour."""
        if edit not in self._paint:
            repaints, moved, shift = list(self._repaints(edit)), np.zeros(len(self._shares)), 0.0
            for repaint in repaints:
                area = self._original[repaint.component, 2:].prod() / math.prod(self._unedited.scrolling.screen)
                for colours, part in ((repaint.ink, INK), (repaint.ground, 1 - INK)):
                    lab = to_lab(colours)
                    old, new = np.square(lab[:, None] - self._lab).sum(axis=-1).argmin(axis=1)
                    moved[old] -= area * part
                    moved[new] += area * part
                    shift += part * float(np.square((lab[1] - lab[0]) / 255).sum())
            # The paper weighs a colour as much as a move across the screen. A designer does not.
            self._paint[edit] = repaints, moved, shift * (1 if self._settings.objective == "paper" else 0.1)
        return self._paint[edit]

    def _repaints(self, edit: Edit) -> Iterator[Repaint]:
        capture = self._measured.capture
        for paint in edit.paints:
            for number, shape in self._measured.shapes.items():
                ink, ground = capture.shapes[shape].ink, capture.ground_of(shape)
                if ink and capture.node_of(shape).element in paint.elements:
                    r, g, b, _ = capture.nodes[capture.node_of(shape).parent].ground
                    yield Repaint(
                        number,
                        (ink, paint.ink or ink),
                        (ground, paint.ground or ground),
                        paint.ink_gain,
                        surround=((r, g, b), paint.surround) if paint.surround else None,
                        border=paint.border,
                    )


def weighted(terms: dict[str, Floats], settings: Settings) -> Floats:
    """E = α1 E_att + α2 E_prior + α3 E_reg."""
    weights = settings.weights
    factors = {name: weights.prior * getattr(weights, name) for name in PRIOR}
    factors |= {name: weights.attention * getattr(weights, name) for name in ("order", "transition", "first")}
    factors |= {"match": weights.attention, "regularization": weights.regularization * settings.limits.restraint}
    return np.asarray(sum(factors[name] * values for name, values in terms.items()))


def price(settings: Settings) -> float:
    """What an edit must lower the energy by to pay for itself."""
    if settings.objective == "paper":
        return 0.001
    return max(settings.weights.attention * math.log(settings.limits.least_lift), 0.001)

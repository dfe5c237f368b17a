"""What the rules go by: the page's purpose, its picture, and the model's answers about it and about changes to it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vflow_live.attention.scene import Repaint
from vflow_live.attention.visit import Visit
from vflow_live.audit.suggestion import Suggestion
from vflow_live.base.arrays import Floats
from vflow_live.measure.goal import Goal
from vflow_live.measure.screen import Measurement
from vflow_live.page.colour import Colour, apart, contrast, mixed, to_lab
from vflow_live.page.components import Box
from vflow_live.page.marks import is_even
from vflow_live.page.model import Plan
from vflow_live.page.survey import PageComponent
from vflow_live.page.words import letters

_WOULD_SHOW = 14
"""In CIELAB units."""


@dataclass(frozen=True)
class Paint:
    """As the picture shows it, so that opacity, gradients and photos count."""

    ink: Colour
    ground: Colour
    behind: Colour
    edge: float
    """How far its border or its fill is from what is behind it, in CIELAB units."""

    @property
    def legibility(self) -> float:
        return contrast(self.ink, self.ground)

    @property
    def fill(self) -> float:
        return apart(self.ground, self.behind)


class Evidence:
    """Chances are those of a path of one component, whatever path the page was measured for."""

    def __init__(self, measured: Measurement, suggestion: Suggestion) -> None:
        self.view = measured.view
        self.model, self.purpose, self.banners = suggestion.model, suggestion.purpose, suggestion.banners
        self.survey = self.model.survey
        self._visit = self.view.prediction.visit
        own = ((n, shape) for n, shape in measured.shapes.items() if n not in self._visit.parts)
        self.numbers = {measured.capture.node_of(shape).element: number for number, shape in own}
        self.veiled = {element for banner in self.banners.values() for element in banner.veiled}
        capture = measured.capture
        uncovered = (shape for shape in capture.shapes if shape.kind != "frame" and not shape.covered)
        self._inks = {capture.nodes[shape.node].element: shape.ink for shape in uncovered}
        self._blank = {capture.nodes[shape.node].element for shape in capture.shapes if shape.blank}

    def shows(self, component: PageComponent | None) -> bool:
        """Whether it was measured, and no banner lies over it."""
        return component is not None and self.model.drawn(component) in self.numbers and not self.is_veiled(component)

    def is_veiled(self, component: PageComponent) -> bool:
        return self.model.drawn(component) in self.veiled

    def is_blank(self, component: PageComponent) -> bool:
        """Over a picture or a gradient, styles promise no contrast. There an opaque ink must show on the pixels."""
        if self.model.drawn(component) in self._blank:
            return True
        is_inked = self._inks.get(self.model.drawn(component)) and component.strength > 0.9 and self.shows(component)
        if not is_inked or component.kind == "input" or not self.is_on_first_screen(component):
            return False
        box = self.ink_box(component)
        is_whole = box.h >= component.font and box.y + box.h < self.view.screen[1]
        if not (is_whole and is_even(self.view.screenshot, np.array(box))):
            return False
        return apart(component.ink, _colour(np.median(self._pixels(box, 0), axis=0))) > _WOULD_SHOW

    @cached_property
    def price(self) -> PageComponent | None:
        offer = self.purpose.offer
        return offer if offer and self.shows(offer) and self.survey.price_of(offer) else None

    @cached_property
    def plans(self) -> list[Plan]:
        """Those among which the main action is."""
        return next((each for each in self.model.plans if any(plan.button is self.action for plan in each)), [])

    @cached_property
    def action(self) -> PageComponent | None:
        """Nothing is expected of a catalogue's sample that lies further down."""
        action = self.purpose.action
        is_judged = action and self.shows(action) and (not self.purpose.is_a_sample or self.is_on_first_screen(action))
        return action if is_judged else None

    @cached_property
    def headline(self) -> PageComponent | None:
        return self.purpose.headline if self.shows(self.purpose.headline) else None

    def number(self, component: PageComponent) -> int:
        return self.numbers[self.model.drawn(component)]

    def name(self, component: PageComponent) -> str:
        if self._shares(component) or self.survey.price_of(component):
            return self.survey.name(component)
        return self.view.components[self.number(component)].name

    def ink_box(self, component: PageComponent) -> Box:
        return component.box if self._shares(component) else self.view.components[self.number(component)].box

    def _shares(self, component: PageComponent) -> bool:
        """Whether it is one of several links that are looked at as one."""
        text = self.view.components[self.number(component)].text
        return component.element != self.model.drawn(component) and letters(text) > letters(component.words) > 0

    def is_on_first_screen(self, component: PageComponent) -> bool:
        box = self.ink_box(component)
        return box.y + min(box.h, 48) / 2 <= self.view.screen[1]

    def seen(self, component: PageComponent) -> float:
        return float(Goal([self.number(component)]).rates(self._visit)[0])

    def seen_before(self, component: PageComponent, other: PageComponent) -> float:
        return seen_before(self._visit, self.number(component), self.number(other))

    def seen_if(
        self,
        component: PageComponent,
        *,
        box: Box | None = None,
        without: Collection[int] = (),
        repaints: Sequence[Repaint] = (),
    ) -> float:
        """Its chance of being seen in another `box`, `without` the components of these numbers, or with new paint."""
        scene, number = self._visit.scene, self.number(component)
        boxes = scene.boxes.copy()
        boxes[0, list(without)] = 0
        if box:
            boxes[0, number] = np.array(box) * scene.size[0] / self.view.screenshot.shape[1]
        return float(Goal([number]).rates(replace(self._visit, scene=scene.edited(boxes, [repaints])))[0])

    def paint(self, component: PageComponent) -> Paint:
        is_button = self.view.components[self.number(component)].kind == "button"
        boxed = is_button or (component.kind == "control" and component.is_filled and component.padded)
        box = component.box if boxed and not is_button else self.ink_box(component)  # white, on a gradient over white
        inner = self._pixels(box, -min(box.w, box.h) * 0.22 * boxed)
        ground = _colour(np.median(inner, axis=0))
        distance = np.abs(to_lab(inner) - to_lab(ground))[:, 0]  # by hue, a bright icon would pass for the label
        ink = _colour(inner[np.argsort(distance)[-1 - len(distance) // 500]])
        if self._inks.get(self.model.drawn(component)):  # a photo behind the words has strong pixels of its own
            ink = min(ink, mixed(ground, component.ink, component.strength), key=lambda each: contrast(each, ground))
        looks, number = self._visit.scene.appearance, self.number(component)
        ring = [self._pixels(side, 0) for side in _around(box)]
        behind = _colour(np.median(np.vstack(ring), axis=0))
        return Paint(ink, ground, behind, float(looks.outline[0, number]) if boxed else 0)

    def is_a_photo(self, component: PageComponent) -> bool:
        """A drawing is made of a few flat colours."""
        box = self.ink_box(component)
        shades = self._pixels(box, -min(box.w, box.h) / 5).astype(int) // 8 @ (1024, 32, 1)
        return bool(np.sort(np.bincount(shades))[-12:].sum() < 0.8 * len(shades))

    def _pixels(self, box: Box, grown: float) -> Floats:
        """(n, 3), with at least one."""
        image = self.view.screenshot
        top, left = (
            int(np.clip(at - grown, 0, size - 1)) for at, size in zip((box.y, box.x), image.shape, strict=False)
        )
        bottom, right = max(round(box.y + box.h + grown), top + 1), max(round(box.x + box.w + grown), left + 1)
        return image[top:bottom, left:right].reshape(-1, 3).astype(np.float32)


def seen_before(visit: Visit, number: int, other: int) -> float:
    """The share of visitors who see a component while they have not yet seen the other."""
    goal = Goal([number])
    return max(float(goal.rates(visit)[0] - visit.rates([other, number], goal.looks)[0]), 0)


def _around(box: Box) -> list[Box]:
    x, y, w, h = box
    return [Box(x, y - 6, w, 3), Box(x, y + h + 3, w, 3), Box(x - 6, y, 3, h), Box(x + w + 3, y, 3, h)]


def _colour(channels: Floats) -> Colour:
    r, g, b = (round(float(each)) for each in channels)
    return r, g, b

"""Finds the steps of the control's path on another page, whose words and markup may differ."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from vflow_live.audit.suggestion import selector_for
from vflow_live.browser.tab import Tab
from vflow_live.page.model import PageModel
from vflow_live.page.survey import PageComponent

_BY_PLACE = re.compile(r":(nth|first|last)-|nth=")
_NEAR = 0.5
"""In screens: how far a step with other words and another selector may have moved."""
_KINDS = {"headline": "heading", "subtitle": "text", "label": "text", "link": "action", "decoration": "picture"}
"""Meanings that a change of style alone turns into each other."""


@dataclass(frozen=True)
class Step:
    """Of the control."""

    selector: str
    name: str
    component: PageComponent | None
    """What it is or, if it is a block, the first thing in it."""
    levels: int = 0
    """How far above that component a block is."""

    @classmethod
    def of(cls, selector: str, name: str, element: int | None, model: PageModel) -> "Step":
        node = next((place for place, each in enumerate(model.capture.nodes) if each.element == element), None)
        if node is None:
            return cls(selector, name, None)
        if inside := model.inside(node):
            return cls(selector, name, inside[0], inside[0].line[::-1].index(node) * (len(inside) > 1))
        around = (each for each in model.survey.components[::-1] if model.capture.holds(each.node, node))
        return cls(selector, name, next(around, None))


def counterparts(steps: Sequence[Step], was: PageModel, now: PageModel, tab: Tab) -> list[str | None]:
    """A selector for each step on the page that `now` describes, or None if it is missing there."""
    found: list[str | None] = []
    taken: set[PageComponent | None] = set()
    for step in steps:
        matches = tab.injector.visible(tab.find(step.selector))
        there = Step.of(step.selector, "", matches[0], now).component if len(matches) == 1 else None
        own, is_lasting = step.component, not _BY_PLACE.search(step.selector)
        if len(matches) == 1 and (is_lasting or not own or (there and there.words == own.words)):
            found.append(step.selector)
        elif own and (there := _by_role_and_place(own, was, now, taken)):
            block = now.capture.nodes[there.line[max(-1 - step.levels, -len(there.line))]].element
            found.append(tab.injector.selector_of_each([block])[0] if step.levels else selector_for(tab, there))
        else:
            found.append(None)
        taken.add(there)
    return found


def _by_role_and_place(
    own: PageComponent, was: PageModel, now: PageModel, taken: set[PageComponent | None]
) -> PageComponent | None:
    """Never one that the control has too as something else, such as the next card's button."""
    height, role = was.survey.screen[1], _role(own, was)
    others = {_identity(each, was) for each in was.survey.components if each is not own and each.words}

    def distance(other: PageComponent) -> float:
        apart = math.dist(own.box[:2], other.box[:2]) / height
        if own.words and other.words == own.words:
            return apart / 100 - 2
        if role and _role(other, now) == role:
            return apart / 100 - 1
        return apart + abs(math.log(max(other.font, 1) / max(own.font, 1))) / 2

    alike = (
        each
        for each in now.survey.components
        if each not in taken and _kind(each, now) == _kind(own, was) and each.zone == own.zone
        if _identity(each, now) == _identity(own, was) or _identity(each, now) not in others
    )
    best = min(alike, key=distance, default=None)
    return best if best and distance(best) < _NEAR else None


def _kind(component: PageComponent, model: PageModel) -> str:
    return _KINDS.get(meaning := model.meaning(component), meaning)


def _role(component: PageComponent, model: PageModel) -> str | None:
    return next((role for role in ("headline", "offer", "action") if getattr(model.purpose, role) is component), None)


def _identity(component: PageComponent, model: PageModel) -> tuple[str, str]:
    """Its words and, where they repeat, those of the heading over it."""
    repeats = component.words and sum(each.words == component.words for each in model.survey.components) > 1
    heading = model.heading_of(component) if repeats else None
    return component.words, heading.words if heading else ""

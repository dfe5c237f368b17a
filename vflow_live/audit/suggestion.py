"""The path that a page's purpose suggests, as selectors."""

import json
from dataclasses import dataclass, replace

from vflow_live.base.text import in_order
from vflow_live.browser.survey_calls import Surveyor
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.results import PathStep
from vflow_live.measure.tour import tour
from vflow_live.page.model import PageModel
from vflow_live.page.purpose import Purpose
from vflow_live.page.survey import Banner, BrokenPicture, PageComponent

_NOTICED = 0.12
"""The share of the screen from which a banner is in the way, even if it covers nothing that matters."""
_TOURED_SCREENS = 8


@dataclass(frozen=True)
class Suggestion:
    model: PageModel
    purpose: Purpose
    steps: list[PathStep]
    """Empty where the page has no main action."""
    banners: dict[str, Banner]
    """Those that are in the way, by selector."""

    @property
    def path(self) -> list[str]:
        return [step.selector for step in self.steps]

    @property
    def summary(self) -> str:
        if self.steps:
            return in_order(step.name for step in self.steps)
        seems = f"It reads as {self.purpose.kind}" if self.purpose.kind else "No button stands for what it is for"
        return f"This page has no main action. {seems}, so there is no path to suggest."


def suggest(page: LivePage, toured: bool = False) -> Suggestion:
    """It takes no picture, unless a page that was not yet `toured` has no action: scrolling may bring one out."""
    tab = page.tab
    if not toured:
        tab.injector.find_surfaces()  # which scrolls to the top
    model = Surveyor(tab).model(page.corrections)
    survey, purpose = model.survey, model.purpose
    if not purpose.action and not toured:
        tour(tab, page.camera, [], _TOURED_SCREENS)
        return suggest(page, toured=True)
    steps = _steps(tab, model)
    if not steps or steps[-1].role != "action":
        steps, purpose = [], replace(purpose, offer=None, action=None)
    elif len(steps) < len(purpose.path):
        roles = {step.role for step in steps}
        purpose = replace(purpose, offer=purpose.offer if roles & {"offer", "price"} else None)
        purpose = replace(purpose, headline=purpose.headline if "headline" in roles else None)
    matter = {model.drawn(each) for each in purpose.path}
    in_the_way = [each for each in survey.banners if each.share >= _NOTICED or matter & {*each.veiled}]
    banners = survey.banners if in_the_way else []  # a dialog may be small, and its veil another element
    selectors = tab.injector.selector_of_each([each.element for each in banners])
    return Suggestion(
        model, purpose, steps, {found: each for found, each in zip(selectors, banners, strict=True) if found}
    )


def selector_for(tab: Tab, component: PageComponent | Banner | BrokenPicture) -> str | None:
    """No CSS reaches into a shadow root, but Playwright's search for a text does."""
    if found := tab.injector.selector_of_each([component.element])[0]:
        return found
    if not isinstance(component, PageComponent):
        return None
    by_text = f"text={json.dumps(component.words, ensure_ascii=False)}"
    return by_text if component.words and len(tab.injector.visible(tab.find(by_text))) == 1 else None


def _steps(tab: Tab, model: PageModel) -> list[PathStep]:
    steps, purpose = [], model.purpose
    for component in purpose.path:
        offer = "price" if model.survey.price_of(component) else "offer"
        role = "action" if component is purpose.action else "headline" if component is purpose.headline else offer
        if selector := selector_for(tab, component):
            steps.append(PathStep(role, model.survey.name(component), selector, component.box))
    return steps

"""Another page in its other themes, and with its controls under the pointer, focused and pressed."""

from dataclasses import replace
from typing import NamedTuple

from vflow_live.comparison.texts import Texts
from vflow_live.measure.live_page import Screen
from vflow_live.measure.screen import Measurement
from vflow_live.measure.tour import MOST_SCREENS
from vflow_live.variant.verifier.parts import Part
from vflow_live.variant.verifier.problems import STATES, Problem
from vflow_live.variant.verifier.verify import Evidence, Verifier

_MOST_CONTROLS = 40
_WHOLE_PAGE = Part("", "body, h1, h2, p, a, button", (), recolours=True, enlarges=False)


class Occasion(NamedTuple):
    measured: Measurement
    texts: Texts | None = None
    """None in a state, since menus then open over the page, as they are meant to."""


def occasions(screen: Screen) -> dict[str, Occasion]:
    """By the name of the theme or the state. A state is photographed only as far down as its colours leave a doubt."""
    tab, found = screen.page.tab, {}
    for theme in Verifier(screen).themes.others(_WHOLE_PAGE):
        with theme as name:
            tab.settle(0)
            found[name] = Occasion(screen.look(MOST_SCREENS), Texts.of(screen))
    tab.settle(0)
    at_rest = tab.injector.doubtful_texts("", "body")
    taken: dict[frozenset[str], Occasion] = {}
    with tab.forcing(_controls(screen)) as force:
        for state, pseudo_classes in STATES.items():
            force(pseudo_classes)
            tab.settle(0)
            doubts = tab.injector.doubtful_texts("", "body")
            if new := frozenset(doubts.keys() - at_rest.keys()):
                screens = min(max(doubts[text] for text in new), MOST_SCREENS)
                found[state] = taken[new] = taken.get(new) or Occasion(screen.look(max(screens - 0.9, 0)))
    tab.settle(0)
    screen.show()
    return found


def evidence(verifier: Verifier, problem: Problem) -> Evidence:
    if not problem.state:
        return verifier.evidence("", problem)
    with verifier.screen.page.tab.forcing(_controls(verifier.screen)) as force:
        force(STATES[problem.state])
        return verifier.evidence("", replace(problem, state=None))


def _controls(screen: Screen) -> list[int]:
    """One of each kind, since the browser restyles the whole page for each."""
    return screen.page.tab.injector.stateful("", "body", _MOST_CONTROLS)

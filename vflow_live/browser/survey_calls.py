"""The injector's commands that tell what a page is for, and what its components are called."""

from collections.abc import Sequence

from vflow_live.browser.tab import Tab
from vflow_live.browser.world import World
from vflow_live.page.capture import Capture
from vflow_live.page.model import PageModel
from vflow_live.page.roles import Corrections, Roles
from vflow_live.page.survey import Survey

_SCREENS = 20
"""How far down a page is read."""


class Surveyor(World):
    """The commands of injector/capture/survey.js, in the world of a tab's injector."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab.send)
        self.context = tab.injector.context
        self._injector = tab.injector

    def model(self, corrections: Corrections) -> PageModel:
        """Of a page that is scrolled to its top, with its banners and what lies under them."""
        depth = _SCREENS * self._injector.about().size[1]
        capture = self._injector.capture(depth=depth, surface=None, name="survey")
        survey = Survey.unpack(capture, self._run("survey", "survey", depth, True))
        return PageModel(capture, Roles(capture, corrections), survey, corrections.ordered)

    def survey(self, capture: Capture, name: str, bottom: float) -> Survey:
        """Of the capture that was kept under this name, down to `bottom`."""
        return Survey.unpack(capture, self._run("survey", name, bottom, False))

    def better_words(self, named: Sequence[tuple[int, str]]) -> list[str]:
        """For each element and its words: those or, if it has none, a drawing's title or the link around it."""
        return list(self._run("betterWords", named)) if named else []

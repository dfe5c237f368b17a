"""The injector's commands about what a page does by itself: how it arrives, and what its scripts may change."""

from collections.abc import Sequence
from typing import NamedTuple

from vflow_live.browser.tab import Tab
from vflow_live.browser.world import World


class Late(NamedTuple):
    """What the browser reads only after it may have drawn an edit's first element."""

    marks: Sequence[str] = ()
    ends: Sequence[str] = ()
    """Selectors for what comes after all those, and what the site's other pages have too."""


class ScriptedColours(NamedTuple):
    unless: str
    """Pseudo-classes without weight that hold until a script gives the elements another ground."""
    inks: dict[str, str]
    """For a colour of the site's text, the custom property that it comes from."""


class PageCalls(World):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab.send)
        self.context = tab.injector.context

    def late(self, marks: Sequence[str], selector: str) -> Late:
        return Late(**self._run("lateMarks", marks, selector))

    def scripted_colours(self, selector: str) -> ScriptedColours:
        return ScriptedColours(**self._run("scriptedColours", selector))

    def nudge(self, by: int) -> bool:
        """Scroll as a visitor would, if the page's content is out of the reach of the browser's own scrolling."""
        return bool(self._run("nudge", by))

    def unroll(self) -> None:
        self._run("unroll")

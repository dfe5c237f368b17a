"""The injector's commands that write selectors, and that look up what a stylesheet's selectors match."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from vflow_live.browser.world import World


class SelectorUse(TypedDict):
    selector: str
    resting: str
    """Without the states and pseudo-elements that it asks for."""
    applies: bool
    count: int


class Sheet(NamedTuple):
    selectors: list[SelectorUse]
    properties: list[str]
    media: list[str]
    invalid: list[str]


class Named(NamedTuple):
    selectors: list[str]
    record: str
    """What they match, in letters, digits, dots and dashes."""


class PageMarks(NamedTuple):
    marks: list[str]
    """Those of a guard; none if the page has nothing of its own."""
    naming: list[str]
    """Those of them that name the page itself, and not its template."""
    has_siblings: bool
    """Whether it links to further pages of its site, any of which may have that template."""


class Stray(NamedTuple):
    """A rule that lands on another element than it was made for."""

    selector: str
    on: int
    meant: int | None
    """The element that it was made for, if the rule has left that."""


class SelectorCalls(World):
    def selectors(self, groups: Sequence[Sequence[int]]) -> list[list[str] | None]:
        """For each group, selectors that match exactly it today."""
        return list(self._run("selectors", groups))

    def rule_selectors(self, groups: Sequence[Sequence[int]], own: Sequence[str]) -> list[Named | None]:
        """The same, but such that they match nothing else once the page has changed. `own` are the user's."""
        return [Named(**each) if each else None for each in self._run("ruleSelectors", groups, own)]

    def page_marks(self, path: Sequence[int]) -> PageMarks:
        found = self._run("pageMarks", path)
        return PageMarks(found["marks"], found["naming"], found["hasSiblings"])

    def is_large_page(self) -> bool:
        return bool(self._run("isLargePage"))

    def keep_to_names(self, names: Sequence[str]) -> None:
        self._run("keepToNames", names)

    def selector_of_each(self, elements: Sequence[int]) -> list[str | None]:
        return [found[0] if found else None for found in self.selectors([[element] for element in elements])]

    def names_in_use(self) -> list[str]:
        return list(self._run("namesInUse"))

    def tags_of(self, selectors: Sequence[str]) -> list[str]:
        return list(self._run("tagsOf", selectors))

    def read_sheet(self, css: str) -> Sheet:
        return Sheet(**self._run("readSheet", css))

    def guess_intent(self, css: str) -> list[list[int]]:
        return list(self._run("guessIntent", css))

    def withdraw(self, css: str) -> bool:
        return bool(self._run("withdraw", css))

    def without_copies(self, text: str, css: str) -> str | None:
        found: str | None = self._run("withoutCopies", text, css)
        return found

    def stray_rules(self, css: str) -> list[Stray]:
        return [Stray(**each) for each in self._run("strayRules", css)]

    def reinstate(self) -> None:
        self._run("reinstate")

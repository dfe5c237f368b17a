"""What must be on a page for a rule to apply there: the page's marks, and the rest of the rule's move."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce

from vflow_live.browser.injector import Injector
from vflow_live.measure.live_page import Screen
from vflow_live.page.edits import Edit

LONGEST_MOVE = 200
"""Characters that a guard may spend on keeping a move whole."""
_OFTEN_ADDED = r"(^| )(div|span|p|a|li|img)(?![\w-])"
"""With one of these tags in a guard, or a position, a page is restyled whenever a script adds to it."""
_STRING = r'"[^"]*"'
_NESTED = reduce(lambda inner, _: rf'(?:{_STRING}|[^()"]|\({inner}\))*', range(5), "")
"""The inside of a pair of brackets."""
_HAS = rf":has\(({_NESTED})\)"
_GUARD = rf":where\(:root({_NESTED})\) "
_MARK = rf":(?:has|not)\({_NESTED}\)|[#.][\w-]+|\[[^]]*\]"


class Guard:
    def __init__(self, screen: Screen, fresh: Injector | None) -> None:
        injector = screen.page.tab.injector
        marks = injector.page_marks(screen.elements)
        lost = missing(marks, fresh) if fresh else []
        self._page = tuple(mark for mark in marks if mark not in lost)
        self._large = injector.is_large_page()

    def of(self, edit: Edit, selectors: Mapping[tuple[int, ...], Sequence[str]]) -> tuple[str, ...]:
        """The marks that both loads have, and tests that end all rules of an edit once one has lost its elements.

        Tests for positions come first, since those fail soonest. Empty if nothing marks the page.
        """
        parts = dict.fromkeys(_unnested(part) for change in edit.changes for part in selectors[change.elements])
        parts.pop("html", None)
        tests: tuple[str, ...] = ()
        for part in sorted(parts, key=lambda part: not _is_placed(part)) if self._page and len(parts) > 1 else []:
            test = f":has({part})"
            is_slow = self._large and (_is_placed(part) or re.search(_OFTEN_ADDED, part))
            if not is_slow and test not in self._page and len("".join(tests) + test) <= LONGEST_MOVE:
                tests += (test,)
        return self._page + tests


def missing(marks: Sequence[str], injector: Injector) -> list[str]:
    held = injector.tags_of([f":root{mark}" for mark in marks])
    return [mark for mark, tag in zip(marks, held, strict=True) if not tag]


def marks_in(selector: str) -> list[str]:
    """Those of the guard of a rule that was shipped earlier."""
    guard = re.match(_GUARD, selector)
    return re.findall(_MARK, guard[1]) if guard else []


def unguarded(selector: str) -> str:
    return re.sub(_GUARD, "", selector)


def _is_placed(selector: str) -> bool:
    return bool(re.search(r":(nth|first|last|only)-", selector))


def _unnested(selector: str) -> str:
    """One that matches if `selector` does, and may stand inside `:has()`, which cannot hold another."""
    positive = re.sub(rf":not\({_HAS}\)", "", selector)
    last = re.search(rf"{_HAS}[^ ]*$", positive)
    return re.sub(_HAS, "", positive) + (f" {last[1]}" if last else "")

"""What must be on a page for a rule to apply there: the page's marks, and the rest of the rule's move.

A browser draws a page while it is still reading it. So that an edit holds from its element's first paint, whatever
comes later in the markup is taken on trust until the browser has got that far.
"""

import re
from collections.abc import Mapping, Sequence
from functools import reduce

from vflow_live.browser.injector import Injector
from vflow_live.browser.replies import Late
from vflow_live.measure.live_page import Screen
from vflow_live.page.edits import Edit

LONGEST_MOVE = 200
"""Characters that a guard may spend on keeping a move whole."""
READING = "body:not(:last-of-type)"
"""Chromium and WebKit take no element for the last until its parent has ended, so this holds only until then."""
_OFTEN_ADDED = r"(^| )(div|span|p|a|li|img)(?![\w-])"
"""With one of these tags in a guard, or a position, a page is restyled whenever a script adds to it."""
_STRING = r'"[^"]*"'
_NESTED = reduce(lambda inner, _: rf'(?:{_STRING}|[^()"]|\({inner}\))*', range(5), "")
"""The inside of a pair of brackets."""
_HAS = rf":has\(({_NESTED})\)"
_GUARD = rf":where\(:root({_NESTED})\) "
_TRUSTED = rf":is\(({_NESTED}), :has\(> {re.escape(READING)}\){_NESTED}\)"
_FROM_THE_END = r":(?:last-(?:of-type|child)|nth-last-(?:of-type|child)\(\d+\))"
_POSITION = (
    rf"{_STRING}|:(?:has|not)\({_NESTED}\)"
    rf"|(?P<first>:(?:first-(?:of-type|child)|nth-(?:of-type|child)\(\d+\)))(?P<last>{_FROM_THE_END})"
    r"|:only-(?P<among>of-type|child)"
)
_WHILE_READING = f":where({READING} *)"
_MARK = rf":(?:has|not)\({_NESTED}\)|[#.][\w-]+|\[[^]]*\]"


class Guard:
    def __init__(self, screen: Screen, fresh: Injector | None) -> None:
        injector = screen.page.tab.injector
        marks, naming, has_siblings = injector.page_marks(screen.elements)
        lost = missing(marks, fresh) if fresh else []
        self.marks = tuple(mark for mark in marks if mark not in lost)
        self.fits_siblings = has_siblings and set(naming).isdisjoint(self.marks)
        """Whether it may hold on other pages of this one's template."""
        self._large = injector.is_large_page()

    def of(self, edit: Edit, selectors: Mapping[tuple[int, ...], Sequence[str]]) -> tuple[str, ...]:
        """The marks that both loads have, and tests that end all rules of an edit once one has lost its elements.

        Tests for positions come first, since those fail soonest. Empty if nothing marks the page.
        """
        parts = dict.fromkeys(_unnested(part) for change in edit.changes for part in selectors[change.elements])
        parts.pop("html", None)
        tests: tuple[str, ...] = ()
        for part in sorted(parts, key=lambda part: not _is_placed(part)) if self.marks and len(parts) > 1 else []:
            test = f":has({part})"
            is_slow = self._large and (_is_placed(part) or re.search(_OFTEN_ADDED, part))
            if not is_slow and test not in self.marks and len("".join(tests) + test) <= LONGEST_MOVE:
                tests += (test,)
        return self.marks + tests


def guarded(selector: str, marks: Sequence[str], late: Late) -> str:
    selector = re.sub(_POSITION, _counted_from_the_first, selector)
    guard = "".join(mark for mark in marks if mark not in late.marks)
    if late.marks:
        guard += f":is({''.join(late.marks)}, :has(> {READING}){''.join(f':not(:has({end}))' for end in late.ends)})"
    if not guard:
        return selector
    if root := re.match(r"(html|:root)(?![\w-])", selector):
        return f"{root[0]}:where({guard}){selector[root.end() :]}"
    return f":where(:root{guard}) {selector}"


def _counted_from_the_first(found: re.Match[str]) -> str:
    """Until the later siblings have been read."""
    if among := found["among"]:
        return f":is(:only-{among}, {_WHILE_READING}:first-{among})"
    return f"{found['first']}:is({found['last']}, {_WHILE_READING})" if found["first"] else found[0]


def missing(marks: Sequence[str], injector: Injector) -> list[str]:
    held = injector.tags_of([f":root{mark}" for mark in marks])
    return [mark for mark, tag in zip(marks, held, strict=True) if not tag]


def marks_in(selector: str) -> list[str]:
    """Those of the guard of a rule that was shipped earlier."""
    guard = re.match(_GUARD, selector)
    return re.findall(_MARK, re.sub(_TRUSTED, r"\1", guard[1])) if guard else []


def unguarded(selector: str) -> str:
    position = rf":is\((:[\w-]+(?:\(\d+\))?), {re.escape(_WHILE_READING)}(?::[\w-]+)?\)"
    return re.sub(position, r"\1", re.sub(_GUARD, "", selector))


def _is_placed(selector: str) -> bool:
    return bool(re.search(r":(nth|first|last|only)-", selector))


def _unnested(selector: str) -> str:
    """One that matches if `selector` does, and may stand inside `:has()`, which cannot hold another."""
    positive = re.sub(rf":not\({_HAS}\)", "", selector)
    last = re.search(rf"{_HAS}[^ ]*$", positive)
    return re.sub(_HAS, "", positive) + (f" {last[1]}" if last else "")

"""What is wrong with a stylesheet, and where it shows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from vflow_live.browser.device import Size
from vflow_live.browser.injector import Injector
from vflow_live.browser.selector_calls import Sheet
from vflow_live.page.components import Box, label
from vflow_live.page.edits import Edit
from vflow_live.page.layout import Layout
from vflow_live.rules.catalogue import AT_EVERY_WIDTH, LayoutRule, Rule, violations
from vflow_live.rules.relations import Relations
from vflow_live.variant.guard import marks_in, missing, unguarded

INVALID, UNMATCHED, STRAY, LOST_MARK = "invalid-css", "unmatched-selector", "stray-rule", "lost-mark"


@dataclass(frozen=True)
class Problem:
    rule: str
    """The id of a rule in rules/catalogue.py, or one of the four above."""
    message: str
    selector: str | None
    """None for the page as a whole."""
    windows: tuple[Size, ...]
    """Those of the windows tried in which it shows. The first is the nearest to the page's own."""
    theme: str | None = None
    """Unless it shows as the page opens: `dark`, `light`, or the selector of one of the site's own themes."""
    boxes: tuple[Box, ...] = ()
    """Where it lies in the first of those windows, with the stylesheet."""

    @property
    def widths(self) -> list[int]:
        return sorted({width for width, _ in self.windows})


@dataclass(frozen=True)
class Harm:
    """A rule that is broken in one window."""

    rule: Rule
    elements: tuple[int, ...] = ()
    boxes: tuple[Box, ...] = field(default=(), compare=False)


Sighting = tuple[Harm, Size, str | None]
"""With the window and the theme."""


def harm_in(
    page: Relations, after: Layout, edits: Sequence[Edit], rules: Sequence[LayoutRule] = AT_EVERY_WIDTH
) -> list[Harm]:
    return [
        Harm(
            each.rule,
            tuple(page.capture.node_of(shape).element for shape in each.shapes),
            tuple(Box(*after.edges[shape, :2].tolist(), *after.sizes[shape].tolist()) for shape in each.shapes),
        )
        for each in violations(page, after, edits, rules)
    ]


def of_sightings(sightings: Iterable[Sighting], injector: Injector) -> list[Problem]:
    """One problem for each rule, element and theme. What shows as the page opens is not repeated for other themes."""
    found: dict[tuple[object, ...], Problem] = {}
    for harm, window, theme in sightings:
        key = harm.rule.id, harm.elements[:1]
        if known := found.get((*key, theme)):
            found[*key, theme] = replace(known, windows=tuple(dict.fromkeys([*known.windows, window])))
        elif not (usual := found.get((*key, None))) or window not in usual.windows:
            selector = next(iter(injector.selector_of_each(harm.elements[:1])), None)
            message = harm.rule.reason[0].upper() + harm.rule.reason[1:]
            found[*key, theme] = Problem(harm.rule.id, message, selector, (window,), theme, harm.boxes)
    return list(found.values())


def of_selectors(css: str, sheet: Sheet, window: Size, injector: Injector) -> Iterator[Problem]:
    """Rules that do not parse, find no element, or find another than they were made for."""
    for text in sheet.invalid:
        yield Problem(INVALID, f"The browser ignores “{text}”, which is not valid CSS", None, (window,))
    unmatched = dict.fromkeys(each["selector"] for each in sheet.selectors if each["applies"] and not each["count"])
    lost = {selector: missing(marks_in(selector), injector) for selector in unmatched}
    for mark in dict.fromkeys(marks[0] for marks in lost.values() if marks):
        message = f"The page no longer matches {mark}, so the variant's guard switches rules off"
        yield Problem(LOST_MARK, message, None, (window,))
    for own in dict.fromkeys(unguarded(selector) for selector, marks in lost.items() if not marks):
        yield Problem(UNMATCHED, f"The selector {own} matches nothing", own, (window,))
    for stray in injector.stray_rules(css):
        elements = [stray.on] if stray.meant is None else [stray.on, stray.meant]
        on, *made_for = (label("element", each.words) for each in injector.describe(elements))
        fact = f"but was made for {made_for[0]}" if made_for else "which it was not made for"
        own = unguarded(stray.selector)
        yield Problem(STRAY, f"The variant's rule for {own} lands on {on}, {fact}", own, (window,))

"""What is wrong with a stylesheet, and where it shows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from vflow_live.base.arrays import Bools
from vflow_live.base.numbers import counted
from vflow_live.browser.device import Size
from vflow_live.browser.injector import Injector
from vflow_live.browser.selector_calls import Sheet
from vflow_live.page.components import Box, label
from vflow_live.page.edits import Edit
from vflow_live.page.layout import Layout
from vflow_live.rules.catalogue import AT_EVERY_WIDTH, CONTRAST, LayoutRule, Rule, Violation, violations
from vflow_live.rules.harm import ADVICE, BLEMISHES, FADED, HarmRule, Restyled, harm_of
from vflow_live.rules.relations import Relations
from vflow_live.variant.guard import marks_in, missing, unguarded
from vflow_live.variant.verifier import styles

INVALID, UNMATCHED, STRAY, LOST_MARK = "invalid-css", "unmatched-selector", "stray-rule", "lost-mark"
OVERRULED = "overruled"
STATES = {":hover": ["hover"], ":focus": ["focus", "focus-visible", "focus-within"], ":active": ["hover", "active"]}
"""The states that are tried, with the pseudo-classes that hold in each."""
_ADVICE = ADVICE | {
    INVALID: "Correct its spelling, or take it out.",
    UNMATCHED: "Use a selector that `inspect` lists for the element.",
    OVERRULED: "Make the selector more specific, or add !important.",
    STRAY: "Make the variant again for the page as it is now.",
    LOST_MARK: "Make the variant again for the page as it is now.",
}
_MINOR = {INVALID, OVERRULED, UNMATCHED, STRAY, LOST_MARK, *(rule.id for rule in BLEMISHES)}
_NAMED = 2


@dataclass(frozen=True)
class Problem:
    rule: str
    """The id of a rule in rules/catalogue.py or rules/harm.py, or one of those above."""
    message: str
    selector: str | None
    """None for the page as a whole."""
    windows: tuple[Size, ...]
    """Those of the windows tried in which it shows. The first is the nearest to the page's own."""
    theme: str | None = None
    """Unless it shows as the page opens: `dark`, `light`, or the selector of one of the site's own themes."""
    boxes: tuple[Box, ...] = ()
    """Where it lies in the first of those windows, with the stylesheet."""
    state: str | None = None
    """`:hover`, `:focus` or `:active`, if it shows only then."""
    subject: str = ""
    """What it is about, in the page's words."""
    elements: tuple[int, ...] = field(default=(), compare=False, repr=False)
    """The injector's numbers, while the page is open."""
    advice: str = ""
    """What to change, if that is not the same as for every problem of its rule."""
    heights: tuple[int, ...] = ()
    """Those of its windows, if it shows only in lower or taller ones than the page's own."""
    is_on_screen: bool = True
    """Otherwise there is nothing to photograph."""

    @property
    def serious(self) -> bool:
        """Whether it keeps a design from winning."""
        return self.rule not in _MINOR

    @property
    def help(self) -> str:
        return self.advice or _ADVICE.get(self.rule, "")

    @property
    def widths(self) -> list[int]:
        return sorted({width for width, _ in self.windows})


@dataclass(frozen=True)
class Harm:
    """A rule that is broken in one window."""

    rule: Rule
    elements: tuple[int, ...] = ()
    boxes: tuple[Box, ...] = field(default=(), compare=False)
    detail: str = field(default="", compare=False)

    @property
    def serious(self) -> bool:
        return self.rule.id not in _MINOR or not isinstance(self.rule, HarmRule)


Sighting = tuple[Harm, Size, str | None]
"""With the window, and the theme or the state."""


def harm_in(
    page: Relations, after: Layout, edits: Sequence[Edit], rules: Sequence[LayoutRule] = AT_EVERY_WIDTH
) -> list[Harm]:
    return _located(violations(page, after, edits, rules), page, after)


def harm_by_design(page: Relations, css: str, injector: Injector) -> tuple[list[Harm], Layout]:
    """`page` is the latest capture."""
    layout, facts = injector.trial_design(css)
    opacity, pinned, covered, scrolls = np.array(facts, float).reshape(-1, 4).T
    after = Restyled(layout, opacity, pinned > 0, covered > 0, scrolls > 0, *_by_style(page, layout, css, injector))
    return harm_to(page, after), layout


def harm_to(page: Relations, after: Restyled) -> list[Harm]:
    return _located(harm_of(page, after), page, after.layout)


def _by_style(page: Relations, after: Layout, css: str, injector: Injector) -> tuple[Bools, Bools, bool]:
    """The last three facts of a `Restyled`. Styles are read only where the layout or the stylesheet gives cause."""
    changed = np.asarray((np.abs(after.sizes - page.layout.sizes) > 1).any(axis=1))
    tight, none = styles.may_be_crowded(after) & changed, np.zeros(len(changed), bool)
    clicks, scrolling = (name in css.lower() for name in ("pointer-events", "overflow"))

    def read(among: Bools) -> tuple[Bools, Bools, bool]:
        inert = styles.inert(page.capture, injector) if clicks else none
        return styles.crowded(page.capture, among, injector), inert, scrolling and styles.is_locked(injector)

    if not (tight.any() or clicks or scrolling):
        return none, none, False
    was_crowded, was_inert, was_locked = read(tight & styles.may_be_crowded(page.layout))
    try:
        injector.set_sheet("trial", css)
        crowded, inert, locked = read(tight)
    finally:
        injector.set_sheet("trial", "")
    return crowded & ~was_crowded, inert & ~was_inert, locked and not was_locked


def _located(found: Iterable[Violation], page: Relations, after: Layout) -> list[Harm]:
    return [
        Harm(
            each.rule,
            tuple(page.capture.node_of(shape).element for shape in each.shapes),
            tuple(Box(*after.edges[shape, :2].tolist(), *after.sizes[shape].tolist()) for shape in each.shapes),
        )
        for each in found
    ]


def of_sightings(sightings: Iterable[Sighting], injector: Injector) -> list[Problem]:
    """One problem for each rule, set of elements and theme. What shows as the page opens is not repeated for others."""
    found: list[Problem] = []
    for harm, window, when in sightings:
        faded = {element for each in found if each.rule == FADED.id for element in each.elements}
        if harm.rule == CONTRAST and faded & {*harm.elements}:
            continue
        same = {
            each.state or each.theme: place
            for place, each in enumerate(found)
            if each.rule == harm.rule.id
            and ({*each.elements} & {*harm.elements} or not (each.elements and harm.elements))
        }
        if (place := same.get(when)) is not None:
            found[place] = replace(found[place], windows=tuple(dict.fromkeys([*found[place].windows, window])))
        elif not any(window in found[same[usual]].windows for usual in (None, *STATES) if usual in same):
            found.append(_problem(harm, window, when, injector))
    return found


def _problem(harm: Harm, window: Size, when: str | None, injector: Injector) -> Problem:
    named = injector.describe(harm.elements[:_NAMED])
    names = [label("element", each.words) for each in named if each.words]
    if rest := len(harm.elements) - len(names):
        names.append(f"{rest} more" if names else counted(rest, "element"))
    subject = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) + f" ({harm.detail})" * bool(harm.detail)
    message, selector = harm.rule.reason[0].upper() + harm.rule.reason[1:], named[0].selector if named else None
    theme, state = (None, when) if when in STATES else (when, None)
    return Problem(harm.rule.id, message, selector, (window,), theme, harm.boxes, state, subject, harm.elements)


def of_selectors(css: str, sheet: Sheet, window: Size, injector: Injector, everywhere: bool) -> Iterator[Problem]:
    """Rules that do not parse, find no element, or find another than they were made for."""
    problem = partial(Problem, windows=(window,), is_on_screen=False)
    for text in sheet.invalid:
        yield problem(INVALID, f"The browser ignores “{text}”, which is not valid CSS", None)
    tried = (each for each in sheet.selectors if everywhere or each["applies"])
    unmatched = dict.fromkeys(each["selector"] for each in tried if not each["count"])
    lost = {selector: missing(marks_in(selector), injector) for selector in unmatched}
    for mark in dict.fromkeys(marks[0] for marks in lost.values() if marks):
        message = f"The page no longer matches {mark}, so the variant's guard switches rules off"
        yield problem(LOST_MARK, message, None)
    for own in dict.fromkeys(unguarded(selector) for selector, marks in lost.items() if not marks):
        yield problem(UNMATCHED, f"The selector {own} matches nothing", own)
    for stray in injector.stray_rules(css):
        elements = [stray.on] if stray.meant is None else [stray.on, stray.meant]
        on, *made_for = (label("element", each.words) for each in injector.describe(elements))
        fact = f"but was made for {made_for[0]}" if made_for else "which it was not made for"
        own = unguarded(stray.selector)
        yield problem(STRAY, f"The variant's rule for {own} lands on {on}, {fact}", own)


def of_cascade(css: str, window: Size, injector: Injector) -> Iterator[Problem]:
    for selector, names in injector.overruled(css):
        message = f"The site's own rules win over {', '.join(names)} in {selector}"
        yield Problem(OVERRULED, message, selector, (window,), is_on_screen=False)

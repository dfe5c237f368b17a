"""The rules that bind anyone's design. They ask only whether visitors can still see, read and use the page.

Order, size, spacing and alignment are the designer's to choose, so the other rules of the catalogue do not apply.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from vflow_live.base.arrays import Bools, Floats, Ints
from vflow_live.page.layout import Layout
from vflow_live.rules.catalogue import CONTRAST, PATH_HIDDEN, Rule, Violation
from vflow_live.rules.geometry import SLACK, SMALLEST_CONTROL, SMALLEST_TEXT
from vflow_live.rules.relations import Relations

INVISIBLE, FAINT = 0.02, 0.35
"""Shares of the opacity that something had."""
_MUCH = 0.25
"""Of the components on the screen."""
_LARGE = 0.1
"""Of their area. A row of small links is many components, and little of the screen."""
_BAR = 120
"""The height of a bar along the bottom of the screen, from under which content scrolls out."""
_LABEL_ROOM = 8


@dataclass(frozen=True)
class Restyled:
    """The shapes of a capture under a stylesheet."""

    layout: Layout
    opacity: Floats
    """As a share of what it was. 0 where `visibility` hides it."""
    pinned: Bools
    covered: Bools
    """Something opaque newly lies over it on the screen."""
    scrolls: Bools
    """What its box cuts off can be scrolled into view."""
    crowded: Bools
    """Its lines newly run into each other."""
    inert: Bools
    """Clicks newly pass through it."""
    locked: bool
    """The window newly refuses to scroll."""


@dataclass(frozen=True)
class HarmRule(Rule):
    check: Callable[[Relations, Restyled], Ints]


def _content(page: Relations) -> Bools:
    return page.layout.present & ~page.is_frame


def _gone(page: Relations, after: Restyled) -> Bools:
    now, width = after.layout, page.capture.size[0]

    def outside(layout: Layout) -> Bools:
        left, _, right, bottom = layout.edges.T
        return np.asarray(layout.present & ((right <= 0) | (bottom <= 0) | ((left >= width) & (layout.sideways < 1))))

    collapsed = (now.extent <= 0) & ((page.layout.extent > 0) | ~now.present)  # the site may fold an icon away
    clipped = ~now.present & ~after.scrolls & (page.layout.spill < SLACK)
    away = outside(now) & ~outside(page.layout)
    return np.asarray(_content(page) & (collapsed | (after.opacity < INVISIBLE) | clipped | away))


def _showing(page: Relations, after: Restyled) -> Bools:
    return _content(page) & after.layout.present & ~_gone(page, after)


def _is_much(page: Relations, gone: Bools) -> bool:
    on_screen = _content(page) & (page.layout.edges[:, 1] < page.capture.size[1])
    is_needed = any(page.capture.node_of(shape).tag == "h1" for shape in np.flatnonzero(gone).tolist())
    areas = page.layout.sizes.prod(axis=1) * on_screen
    share = _MUCH if areas[gone].sum() > _LARGE * areas.sum() else 2 * _MUCH
    return is_needed or bool((gone & on_screen).sum() > max(share * on_screen.sum(), 2))


def much_hidden(page: Relations, after: Restyled) -> Ints:
    gone = _gone(page, after) & ~page.on_path
    return np.flatnonzero(gone & _is_much(page, gone))


def some_hidden(page: Relations, after: Restyled) -> Ints:
    gone = _gone(page, after) & ~page.on_path
    return np.flatnonzero(gone & (not _is_much(page, gone)))


def path_hidden(page: Relations, after: Restyled) -> Ints:
    return np.flatnonzero(_gone(page, after) & page.on_path)


def faded(page: Relations, after: Restyled) -> Ints:
    return np.flatnonzero(_showing(page, after) & (after.opacity < FAINT))


def _past_the_edge(page: Relations, layout: Layout) -> Bools:
    return np.asarray((layout.edges[:, 0] < -2) | (layout.edges[:, 2] > page.capture.size[0] + 2))


def sideways_scroll(page: Relations, after: Restyled) -> Ints:
    if after.layout.sideways <= page.layout.sideways + SLACK:
        return np.zeros(0, int)
    beyond = np.flatnonzero(_past_the_edge(page, after.layout) & ~_past_the_edge(page, page.layout))
    return beyond if len(beyond) else np.full(1, -1)


def cut_off(page: Relations, after: Restyled) -> Ints:
    """Words and controls that were whole. A picture may be cropped, and the box of a line is taller than its ink."""
    before, now = page.layout, after.layout
    room = _LABEL_ROOM * (page.capture.of_kind("button") & page.boxed)
    clipped = (before.spill < room + 1.5) & (now.spill > room + 1.5 + 0.2 * now.font) & ~after.scrolls
    beyond = _past_the_edge(page, now) & ~_past_the_edge(page, before) & (now.sideways <= before.sideways + SLACK)
    return np.flatnonzero(_showing(page, after) & (now.font > 0) & (clipped | beyond))


def too_small(page: Relations, after: Restyled) -> Ints:
    """A transform shrinks the lines of a text, and leaves its font size as it is."""

    def drawn(layout: Layout) -> Floats:
        is_whole = (layout.spill < SLACK) & ~after.scrolls & ~after.crowded & (layout.lines > 0)
        line = layout.sizes[:, 1] / np.maximum(layout.lines, 1)
        return np.where(is_whole & (line < 0.8 * layout.font), line / 1.15, layout.font)

    before, now = page.layout, after.layout
    text = drawn(now) < np.minimum(drawn(before), SMALLEST_TEXT) - 0.05
    control = page.is_control & page.boxed & (now.spill <= before.spill) & ~after.scrolls
    control &= now.sizes.min(axis=1) < np.minimum(before.sizes.min(axis=1), SMALLEST_CONTROL) - 0.5
    return np.flatnonzero(_showing(page, after) & (text | control))


def _shared(page: Relations, layout: Layout, first: Ints, second: Ints) -> Floats:
    """(pairs, 2): how far two shapes reach into each other, without the room above and below letters."""
    leading = 0.2 * layout.font * ~page.boxed
    depth = np.minimum(-layout.gaps(first, second), np.minimum(layout.sizes[first], layout.sizes[second]))
    depth[:, 1] -= leading[first] + leading[second]
    return np.asarray(depth)


def overlapping(page: Relations, after: Restyled) -> Ints:
    """Words may be set on a picture, and a bar may lie along the bottom of the screen."""
    now, height, showing = after.layout, page.capture.size[1], _showing(page, after)
    first, second = now.pairs_within(0)
    keep = showing[first] & showing[second] & ((now.font[first] > 0) | (now.font[second] > 0))
    first, second = first[keep], second[keep]
    depth, was = _shared(page, now, first, second), _shared(page, page.layout, first, second)
    collide = (depth > 3).all(axis=1) & (was.min(axis=1, initial=np.inf) <= 0) & ~page.capture.nested(first, second)
    low = now.edges[:, 3] > height - _BAR
    holds = page.capture.of_kind("image", "input")
    groups = page.capture.of_kind("group")
    for own, other in ((first, second), (second, first)):
        within = (now.edges[own, :2] <= now.edges[other, :2] + 2) & (now.edges[own, 2:] >= now.edges[other, 2:] - 2)
        collide &= ~(holds[own] & within.all(axis=1)) & ~groups[own]
        collide &= ~(after.pinned[own] & ~after.pinned[other] & low[own] & (now.edges[own, 1] > height / 2))
    under = np.flatnonzero(after.covered & showing & ~(low & ~after.pinned))
    return np.array([*dict.fromkeys([*np.column_stack([first, second])[collide].ravel(), *under])], int)


def lines_collide(page: Relations, after: Restyled) -> Ints:
    return np.flatnonzero(_showing(page, after) & after.crowded)


def unclickable(page: Relations, after: Restyled) -> Ints:
    return np.flatnonzero(_showing(page, after) & page.is_control & after.inert)


def out_of_reach(page: Relations, after: Restyled) -> Ints:
    below = after.layout.edges[:, 1] >= page.capture.size[1]
    return np.flatnonzero(_showing(page, after) & below & ~after.scrolls & ~after.pinned & after.locked)


def stretched(page: Relations, after: Restyled) -> Ints:
    before, now = page.layout, after.layout
    whole = _showing(page, after) & (now.spill < SLACK) & (before.spill < SLACK) & ~after.scrolls
    shapes = np.flatnonzero(whole & page.capture.of_kind("image") & (now.last_line >= 0) & (before.last_line >= 0))
    shapes = np.array([each for each in shapes.tolist() if page.capture.node_of(each).tag in ("img", "canvas")], int)
    change = now.sizes[shapes] / before.sizes[shapes]
    return np.compress(np.abs(np.log(change[:, 0] / change[:, 1])) > 0.08, shapes)


def label_wraps(page: Relations, after: Restyled) -> Ints:
    wraps = (page.layout.lines == 1) & (after.layout.lines > 1)
    return np.flatnonzero(_showing(page, after) & page.capture.of_kind("button") & wraps)


_KEEP = "Keep it, or move it further down. Hiding things raises the rate of what is left, and helps nobody."
FADED = HarmRule(
    "faded",
    "content would be too faint or blurred to make out",
    "Give it back its opacity, and take off any blur or veil. To quiet something, make it smaller or plainer.",
    faded,
)
TOO_SMALL = HarmRule(
    "too-small",
    "text or a control would be too small",
    f"Keep text at {SMALLEST_TEXT} px or more, and controls at {SMALLEST_CONTROL} px or more each way.",
    too_small,
)
SIDEWAYS = HarmRule(
    "sideways-scroll",
    "the page would scroll sideways",
    "Replace a fixed width with max-width, let the row wrap, or keep the rule to wider windows with a media query.",
    sideways_scroll,
)
CUT_OFF = HarmRule(
    "cut-off",
    "content would be cut off",
    "Let its box grow or its text wrap, or use a smaller size at these widths. A clip-path or a mask may be the cause.",
    cut_off,
)
HIDDEN = HarmRule("hidden", "the headline or much of the screen would be hidden", _KEEP, much_hidden)
REMOVED = HarmRule("removed", "content would no longer show", "Check that visitors can do without it.", some_hidden)
HARM = [
    HarmRule(PATH_HIDDEN.id, PATH_HIDDEN.reason, "Keep every step of the path visible and uncovered.", path_hidden),
    HIDDEN,
    FADED,
    HarmRule(
        "overlap",
        "content would overlap or be covered",
        "Keep both in the flow of the page, or make room with padding. Fixed positions and heights are usual causes.",
        overlapping,
    ),
    HarmRule("lines-collide", "lines of text would run into each other", "Set line-height: 1 or more.", lines_collide),
    CUT_OFF,
    HarmRule("unclickable", "a step of the path would ignore clicks", "Set pointer-events: auto.", unclickable),
    HarmRule(
        "no-scroll",
        "the page would not scroll down to its content",
        "Take overflow: hidden off html and body. To stop only sideways scroll, use overflow-x: clip.",
        out_of_reach,
    ),
    SIDEWAYS,
    TOO_SMALL,
    HarmRule("distorted", "a picture would be stretched", "Set height: auto, or object-fit: cover.", stretched),
]
"""A design that breaks one of these, or `CONTRAST`, cannot win."""
BLEMISHES = [
    REMOVED,
    HarmRule(
        "text-wraps",
        "a button's label would wrap",
        "Give the button more room, or its label a smaller size at these widths.",
        label_wraps,
    ),
]
"""These are worth a look, and may be meant."""
ADVICE = {rule.id: rule.help for rule in (*HARM, *BLEMISHES)} | {
    CONTRAST.id: "Change its colour or what is behind it, to a contrast of 4.5 to 1, or 3 to 1 from 24 px on."
}
"""What to change, by rule."""


def harm_of(page: Relations, after: Restyled) -> Iterator[Violation]:
    for rule in (*HARM, *BLEMISHES):
        if len(broken := rule.check(page, after)):
            yield Violation(rule, tuple(shape for shape in broken.tolist() if shape >= 0))

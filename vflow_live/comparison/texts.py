"""The texts of two pages, paired, so that the rules against harm can read one as a restyling of the other."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from vflow_live.base.arrays import Bools
from vflow_live.browser.device import Size
from vflow_live.browser.injector import Injector
from vflow_live.measure.live_page import Screen
from vflow_live.page.capture import Capture
from vflow_live.page.layout import Layout
from vflow_live.rules.geometry import SLACK, SMALLEST_TEXT
from vflow_live.rules.harm import Restyled
from vflow_live.rules.relations import Relations
from vflow_live.rules.strength import STRENGTHS
from vflow_live.variant.verifier import styles
from vflow_live.variant.verifier.problems import Harm, harm_to
from vflow_live.variant.verifier.windows import LATE_MS, Windows

_WIDTHS = 360, 768, 1024, 1280, 1920
_NEAR = 120
_FAR = 10**6
_LIMITS = STRENGTHS["bold"]


@dataclass(frozen=True)
class Texts:
    """Those of a page in one window. Pictures are left out, since nothing tells which is which."""

    page: Relations
    covered: Bools
    scrolls: Bools
    crowded: Bools
    locked: bool

    @classmethod
    def of(cls, screen: Screen) -> "Texts":
        """Only a capture in detail has the words, and it lacks what is covered."""
        injector = screen.page.tab.injector
        seen = injector.capture(near=None, detail=True, surface=None)
        words = {(seen.nodes[each.node].element, each.kind): each.text for each in seen.shapes}
        whole = screen.relations(_LIMITS, None)
        worded = whole.layout.present & (whole.layout.font > 0) & ~whole.capture.of_kind("frame", "group")
        capture = whole.capture.only(np.flatnonzero(worded))
        keys = [(capture.nodes[each.node].element, each.kind) for each in capture.shapes]
        shapes = [each._replace(text=words.get(key) or "?") for each, key in zip(capture.shapes, keys, strict=True)]
        page = replace(whole, capture=replace(capture, shapes=shapes, path=[]))
        covered = np.array([key not in words for key in keys], bool) & (capture.layout.edges[:, 3] < capture.size[1])
        crowded = styles.crowded(capture, styles.may_be_crowded(page.layout), injector)
        locked = styles.is_locked(injector)
        return cls(page, covered, _in_scrollers(capture, locked, injector), crowded, locked)

    def harm_beside(self, control: "Texts") -> list[Harm]:
        """A new text counts as having been whole, apart from all others, and no smaller than the control's least."""
        pairs, now, was = paired(control.page.capture, self.page.capture), self.page.layout, control.page.layout
        own, theirs = [*pairs], [*pairs.values()]
        rows = now.rows.copy()
        rows[:, [1, 3]] += _FAR * np.arange(1, len(rows) + 1)[:, None]
        rows[:, 4:7] = was.font.min(initial=SMALLEST_TEXT), 0, 0  # font, lines and spill
        rows[own] = was.rows[theirs]
        covered, crowded, none = np.zeros(len(rows), bool), self.crowded.copy(), np.zeros(len(rows), bool)
        covered[own] = self.covered[own] & ~control.covered[theirs]
        crowded[own] &= ~control.crowded[theirs]
        before = replace(self.page, capture=replace(self.page.capture, layout=Layout(was.sideways, rows)))
        locked = self.locked and not control.locked
        after = Restyled(now, np.ones(len(rows)), self.page.pinned, covered, self.scrolls, crowded, none, locked)
        return harm_to(before, after)


def in_windows(screen: Screen, at_other_widths: bool) -> dict[Size, Texts]:
    """The page's own window comes first."""
    windows, tab = Windows(screen, _LIMITS), screen.page.tab
    found, quiet = {windows.own: Texts.of(screen)}, LATE_MS * tab.injector.defers_resizing()
    try:
        for width in sorted(_WIDTHS * at_other_widths, key=lambda width: abs(width - windows.own[0])):
            if (size := (width, windows.own[1])) not in found:
                windows.show(size)
                tab.settle(quiet)
                found[size] = Texts.of(screen)
    finally:
        screen.show()
        tab.settle(quiet)
    return found


def paired(before: Capture, after: Capture) -> dict[int, int]:
    """Each text's shape on the control: that of the same words, or else of the nearest words that are gone."""
    olds, news = _by_words(before), _by_words(after)
    pairs = {shape: olds[key] for key, shape in news.items() if key in olds}
    gone = [shape for key, shape in olds.items() if key not in news]
    for shape in (shape for key, shape in news.items() if key not in olds):
        apart = {each: math.dist(before.layout.edges[each, :2], after.layout.edges[shape, :2]) for each in gone}
        if apart and apart[nearest := min(apart, key=apart.__getitem__)] < _NEAR:
            pairs[shape] = nearest
            gone.remove(nearest)
    return pairs


def _by_words(capture: Capture) -> dict[tuple[str, int], int]:
    """Shapes by their words, and by how many with the same come before."""
    counts: Counter[str] = Counter()
    found = {}
    for shape, own in enumerate(capture.shapes):
        if own.text:
            counts[own.text] += 1
            found[own.text, counts[own.text]] = shape
    return found


def _in_scrollers(capture: Capture, is_locked: bool, injector: Injector) -> Bools:
    """Of the texts that are cut off or below the screen, those in a box that scrolls, or that has slides beside it."""
    nodes, layout = capture.nodes, capture.layout
    doubtful = np.flatnonzero((layout.spill >= SLACK) | ((layout.edges[:, 1] >= capture.size[1]) & is_locked))
    lines = {shape: capture.ancestors(capture.shapes[shape].node) for shape in doubtful.tolist()}
    around = sorted({node for line in lines.values() for node in line if nodes[node].tag not in ("html", "body")})

    def turns(node: int, overflow: str) -> bool:
        left, _, width, _ = nodes[node].box
        boxes = (each.box for each in nodes[node + 1 : nodes[node].end] if each.box[2] >= 1)
        has_slides = any(x >= left + width or x + w <= left for x, _, w, _ in boxes)
        return overflow in ("auto", "scroll") or (overflow != "visible" and has_slides)

    read = injector.styles_of([nodes[node].element for node in around]) if around else []
    scrollers = {node for node, style in zip(around, read, strict=True) if turns(node, style["overflow-x"])}
    return np.array([not scrollers.isdisjoint(lines.get(shape, ())) for shape in range(len(capture.shapes))], bool)

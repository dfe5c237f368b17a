"""The rules of layout. Each compares the layout that some edits give with the unedited one, and returns what broke."""

from collections.abc import Sequence

import numpy as np

from vflow_live.base.arrays import Bools, Floats, Ints
from vflow_live.page.edits import Edit
from vflow_live.page.layout import Layout
from vflow_live.rules.relations import DOWN, Lines, Relations, offsets

Edits = Sequence[Edit]

SLACK = 1.0
"""Pixels of rounding."""
ALIGNED = 3.5
SETTLING = 32
"""How far a reordering may move what follows it."""
CLEAR_OF_A_BAND = 12
"""The least space between a painted section and what follows it."""
SMALLEST_TEXT = 12
WIDEST_BUTTON = 640
"""That an edit makes, in pixels."""
LARGE_TEXT = 18
SMALLEST_CONTROL = 24


def sideways_scroll(page: Relations, after: Layout, _: Edits) -> Ints:
    return np.full(int(after.sideways > page.layout.sideways + SLACK), -1)


def cut_off(page: Relations, after: Layout, _: Edits) -> Ints:
    return np.flatnonzero((after.spill > page.layout.spill + 1.5) & ~page.is_frame)


def too_small(page: Relations, after: Layout, _: Edits) -> Ints:
    """Only bold edits make small text or controls smaller at all."""
    before = page.layout
    least_text, least_side = (SMALLEST_TEXT, SMALLEST_CONTROL) if page.limits.bold else (LARGE_TEXT, np.inf)
    text = after.font < np.minimum(before.font, least_text) - 0.05
    shrunk = after.sizes < np.minimum(before.sizes, (min(least_side, 120), least_side)) - 0.5  # a field yields width
    shrunk[:, 1] &= after.lines >= before.lines
    control = shrunk.any(axis=1) & page.is_control & page.boxed & (after.spill == before.spill)
    return np.flatnonzero(after.present & (text | control))


def shrunk_instead(page: Relations, after: Layout, edits: Edits) -> Ints:
    """At another width, the site may set something larger than the edit that enlarges it does."""
    enlarged = page.among([element for edit in edits if edit.enlarges for element in edit.elements])
    narrower = page.is_picture & (after.sizes[:, 0] < page.layout.sizes[:, 0] - SLACK)
    return np.flatnonzero(enlarged & after.present & ((after.font < page.layout.font - 0.05) | narrower))


def another_pattern(page: Relations, _: Layout, edits: Edits) -> Ints:
    """Columns that were swapped still stand side by side, and a stack that was reordered is still a stack."""
    meant = (each for edit in edits for each in edit.rearranges if each.axis and each.block in page.node_of)
    return np.array([-1 for each in meant if page.capture.axis_of(page.node_of[each.block]) != each.axis], int)


def bent(page: Relations, after: Layout, edits: Edits) -> Ints:
    """Blocks that only change places keep their sizes and their line, and all else stays about where it was."""
    meant = [each for edit in edits for each in edit.rearranges if each.block in page.node_of]
    if len(edits) != 1 or not meant or any(each.reflows or not each.axis for each in meant):
        return np.zeros(0, int)
    before, capture, along = page.layout, page.capture, int(meant[0].axis == "down")
    blocks = [page.node_of[each.block] for each in meant]
    around = np.array([any(capture.holds(start, block) for block in blocks) for start in capture.starts], bool)
    inside = np.array([any(capture.holds(block, start) for block in blocks) for start in capture.starts], bool)
    shift = np.abs(after.edges - before.edges)
    wrong = (np.abs(after.sizes - before.sizes) > np.where(around[:, None], (2, SETTLING), 2)).any(axis=1)
    wrong |= (shift[:, 1 - along] > 2) | (~inside & (shift[:, along] > SETTLING))
    return np.flatnonzero(wrong & before.present & after.present & ~page.pinned)


def squeezed(page: Relations, after: Layout, edits: Edits) -> Ints:
    """Nothing vanishes, no icon is pressed together, and no picture dwindles."""
    before, has_text = page.layout, page.layout.font > 0
    was = np.where(has_text, np.minimum(before.extent, np.minimum(before.font, after.font)), before.extent)
    lost = (after.extent < was * np.where(page.capture.of_kind("image"), 0.45, 0.7)) | (after.extent <= 0)
    meant = page.among([element for edit in edits for element in (*edit.pins, *edit.hides)])
    return np.flatnonzero(lost & before.present & (before.extent > 0) & ~page.is_frame & ~meant)


def swollen(page: Relations, after: Layout, edits: Edits) -> Ints:
    """A button or a picture does not fill whatever room a new layout gives it."""
    was, now = page.layout.sizes[:, 0], after.sizes[:, 0]
    reflows = any(each.reflows for edit in edits for each in edit.rearranges)
    buttons = page.capture.of_kind("button") & (now > np.maximum(1.35 * was, WIDEST_BUTTON + 100))
    pictures = page.capture.of_kind("image") & (now > 1.6 * was) & reflows
    return np.flatnonzero((buttons | pictures) & page.layout.present & after.present)


def out_of_range(page: Relations, after: Layout, _: Edits) -> Ints:
    """A size that suits one width can be far from the site's own at another."""
    before = page.layout.font
    wrong = (after.font > before * page.limits.grow * 1.03) | (after.font < before * page.limits.shrink - 0.6)
    return np.flatnonzero(wrong & after.present & (before > 0))


def wrapped(page: Relations, after: Layout, _: Edits) -> Ints:
    """A label stays on its line. Longer text may take one more line in three, and so may a heading that has grown."""
    before = page.layout
    is_display = (after.font > before.font) & (after.font >= 24) & (after.sizes[:, 0] > 6 * after.font)
    label = (before.lines == 1) & (page.boxed | ((before.sizes[:, 0] < 16 * before.font) & ~is_display))
    allowed = np.where(label, 1, before.lines + np.ceil(before.lines / 3))
    return np.flatnonzero((after.lines > allowed) & before.present)


def off_screen(page: Relations, after: Layout, edits: Edits) -> Ints:
    before, height = page.layout, page.capture.size[1]
    top, bottom = before.edges[:, 1], before.edges[:, 3]
    showing = before.present & ~page.is_frame & (bottom > 0) & (top < height)
    cut = np.maximum(after.edges[:, 3] - height, 0) > np.maximum(bottom - height, 0) + SLACK
    cut |= np.maximum(-after.edges[:, 1], 0) > np.maximum(-top, 0) + SLACK
    gone = ~after.present | (after.edges[:, 1] >= height)
    makes_way = any(edit.rearranges and edit.idea == "arrangement" for edit in edits)
    kept = page.on_path | ((bottom < 0.6 * height) & (not makes_way))
    showing &= ~page.among([element for edit in edits for element in (*edit.pins, *edit.hides)])
    return np.flatnonzero(showing & kept & (gone | (cut & (bottom <= height))))


def distorted(page: Relations, after: Layout, _: Edits) -> Ints:
    """A picture that is cropped to its box may lose a third, and one that is fitted inside may leave more empty."""
    pictures = np.flatnonzero(page.is_picture & page.layout.present & after.present)
    before, now = page.layout.sizes[pictures], after.sizes[pictures]
    slack = np.select([after.last_line[pictures] == -1, after.last_line[pictures] == -2], [0.34, 0.6], 0.01)
    wanted = before[:, 1] * now[:, 0] / before[:, 0]
    return np.compress(np.abs(now[:, 1] - wanted) > 1.5 + slack * np.maximum(now[:, 1], wanted), pictures)


def outranked(page: Relations, after: Layout, _: Edits) -> Ints:
    over, under = page.ranks
    least = np.minimum(page.layout.font[over] / page.layout.font[under], np.where(after.lines[under] > 1, 1.3, 1.15))
    is_a_label = page.boxed[under] & (after.font[under] <= LARGE_TEXT)  # a button is not read against a heading
    return under[(after.font[over] < after.font[under] * least - 0.05) & ~is_a_label & after.present[over]]


def left_its_row(page: Relations, after: Layout, edits: Edits) -> Ints:
    return _misaligned(page, after, page.rows, edits)


def left_its_column(page: Relations, after: Layout, edits: Edits) -> Ints:
    return _misaligned(page, after, page.columns, edits)


def _misaligned(page: Relations, after: Layout, lines: Lines, edits: Edits) -> Ints:
    kept = np.abs(offsets(after, lines.pairs, lines.axis)) <= ALIGNED
    holds = np.where(lines.rigid, kept[:, :3].all(axis=1), kept.any(axis=1))
    first, second = lines.pairs
    return second[~holds & ~page.parted(edits, first, second) & after.present[first] & after.present[second]]


def dropped_a_line(page: Relations, after: Layout, edits: Edits) -> Ints:
    """Close neighbours side by side stay side by side, aligned or not: a menu does not wrap."""
    first, second = page.abreast
    before, now = (layout.edges[second, 0] - layout.edges[first, 2] for layout in (page.layout, after))
    dropped = (before < 48) & (now < np.minimum(before, 0) - 8)
    dropped &= ~page.parted(edits, first, second)
    return np.compress(dropped & after.present[first] & after.present[second], second)


def escaped(page: Relations, after: Layout, _: Edits) -> Ints:
    """Content stays inside its frame, and keeps some of its distance from the edge."""
    inner, outer = page.framed
    before = _insets(page.layout, inner, outer)
    least = (
        np.minimum(before, np.where(page.is_control[inner, None] & page.boxed[inner, None], 10, (10, 5, 10, 5))) - SLACK
    )
    bleeds = ((before < 2).sum(axis=1) >= 3) & (page.is_picture | page.is_frame)[inner]
    least[bleeds] = np.minimum(least[bleeds], -SLACK)  # a card's picture may reach any of its edges
    scrolls_away = (before < 0.5) | (page.layout.edges[inner, 1:2] > 0.75 * page.capture.size[1])
    least[:, 3] = np.where(scrolls_away[:, 3] & _is_full_height(page, outer), -np.inf, least[:, 3])
    return inner[(_insets(after, inner, outer) < least).any(axis=1) & after.present[inner] & after.present[outer]]


def _is_full_height(page: Relations, frames: Ints) -> Bools:
    return np.asarray(page.layout.sizes[frames, 1] >= 0.75 * page.capture.size[1])


def _insets(layout: Layout, inner: Ints, outer: Ints) -> Floats:
    return np.asarray((layout.rows[inner, :4] - layout.rows[outer, :4]) * (1, 1, -1, -1))


def overlapping(page: Relations, after: Layout, edits: Edits) -> Ints:
    """Nothing newly overlaps or crowds anything else."""
    is_a_band = page.is_frame & (page.layout.sizes[:, 0] >= 0.95 * page.capture.size[0])
    first, second = after.pairs_within(CLEAR_OF_A_BAND)
    now = np.maximum(*after.gaps(first, second).T)
    close = now < CLEAR_OF_A_BAND
    first, second, now = first[close], second[close], now[close]
    room = np.where(is_a_band[first] & ~page.is_frame[second], CLEAR_OF_A_BAND, 6)
    gaps = page.layout.gaps(first, second)
    before = gaps.max(axis=1)
    # The boxes of text are taller than its ink, so lines that touched may overlap more as they grow.
    leading = np.where(before < 8, 0.15 * np.maximum(after.font - page.layout.font, 0)[[first, second]].sum(axis=0), 0)
    worse = now < np.minimum(before * 0.75, np.minimum(before, room)) - SLACK - leading
    depth = np.minimum(page.layout.sizes[first], page.layout.sizes[second])
    lay_on_top = (-gaps >= depth - SLACK).all(axis=1)
    low = np.minimum(page.layout.edges[first, 3], page.layout.edges[second, 3]) > 0.75 * page.capture.size[1]
    scrolls_under = (page.pinned[first] != page.pinned[second]) & low & ~page.on_path[first] & ~page.on_path[second]
    worse &= ~(is_a_band[first] & is_a_band[second] & (now > -2) & page.parted(edits, first, second))  # sections abut
    known = page.layout.present[first] & page.layout.present[second]
    return np.compress(worse & known & ~lay_on_top & ~scrolls_under & ~page.capture.nested(first, second), second)


def odd_gap(page: Relations, after: Layout, edits: Edits) -> Ints:
    """The space between neighbours neither gapes nor collapses."""
    first, second = page.stacked
    before, now = (layout.gaps(first, second)[:, DOWN] for layout in (page.layout, after))
    grown = np.maximum(after.font - page.layout.font, 0)
    most = before + np.clip(before, 8, 32) + 4 + (grown[first] + grown[second]) / 3
    parted, bottoms = page.parted(edits, first, second), after.edges[after.present, 3]
    is_still_next = after.edges[second, 1] > after.edges[first, 3] - 4
    odd = (now < np.minimum(before, np.minimum(before / page.limits.space, 28)) - 4) & (is_still_next | ~parted)
    for pair in np.flatnonzero((now > most) & ~parted):  # unless a column beside it has grown, and pushes the next
        above = after.edges[second[pair], 1] - bottoms
        odd[pair] = not ((above >= 0) & (above <= most[pair])).any()
    return np.compress(odd & after.present[first] & after.present[second], second)


def uneven_gutters(page: Relations, after: Layout, edits: Edits) -> Ints:
    """Cards that were evenly spaced stay so."""
    first, second = page.gutters
    before, now = (layout.gaps(first, second).max(axis=1) for layout in (page.layout, after))
    whole = after.present[first] & after.present[second] & ~page.parted(edits, first, second)
    widest, narrowest = np.full(len(after.rows), -np.inf), np.full(len(after.rows), np.inf)
    for side in (first[whole], second[whole]):
        np.maximum.at(widest, side, (now - before)[whole])
        np.minimum.at(narrowest, side, (now - before)[whole])
    return np.flatnonzero(widest - narrowest > 4)


def hollow_frame(page: Relations, after: Layout, edits: Edits) -> Ints:
    """A card does not gain an empty stretch above or below its content."""
    inner, outer = page.framed
    paddings = []
    for layout in (page.layout, after):
        padding = np.full((len(layout.rows), 2), 1e6)
        there = layout.present[inner]
        np.minimum.at(padding, outer[there], _insets(layout, inner[there], outer[there])[:, 1::2])
        paddings.append(padding)
    before, now = paddings
    makes_room = any(each.reflows for edit in edits for each in edit.rearranges)  # beside a card that has grown
    grown = now > before + np.maximum(before / 2, 40 if makes_room else 20)
    roomy = (before.max(axis=1) > 200) | _is_full_height(page, np.arange(len(before))) | (now.max(axis=1) == 1e6)
    restacked = [page.node_of.get(each.block, -1) for edit in edits for each in edit.rearranges if each.axis == "down"]
    return np.flatnonzero(grown.any(axis=1) & ~roomy & ~np.isin(np.arange(len(before)), page.frames_around(restacked)))


def orphan(page: Relations, after: Layout, _: Edits) -> Ints:
    """A heading that wraps anew does not leave one short word on its last line, or before a line break."""
    before = page.layout
    short = np.where(after.lines > before.lines, 0.42, 0.25)
    lonely = [(layout.lines > 1) & (layout.last_line < short * layout.sizes[:, 0]) for layout in (before, after)]
    return np.flatnonzero(lonely[1] & ~lonely[0] & (after.font >= 22) & (after.font != before.font))

"""Whether an edit that reorders blocks moves each of them whole, and leaves the space between them as it was."""

from itertools import pairwise

import numpy as np

from vflow_live.base.arrays import Bools, Floats
from vflow_live.page.edits import Edit
from vflow_live.page.layout import Layout
from vflow_live.rules.relations import Relations

_DRIFT = 2
_SETTLING = 24
"""How many pixels taller or shorter the whole may become."""


def keeps_its_shape(page: Relations, after: Layout, edit: Edit) -> bool:
    """`after` is the layout with this edit alone."""
    before, capture = page.layout, page.capture
    both = before.present & after.present & ~page.pinned
    blocks = [(page.node_of[each.block], each.axis) for each in edit.rearranges if each.axis]
    around = np.array([any(capture.holds(start, block) for block, _ in blocks) for start in capture.starts], bool)
    resized = np.abs(after.sizes - before.sizes) > np.where(around[:, None], (_DRIFT, _SETTLING), _DRIFT)
    if resized[both].any() or (before.present != after.present).any():
        return False
    for block, axis in blocks:
        along, members = int(axis == "down"), []
        for child in capture.flow(block):
            if (inside := both & (capture.starts >= child) & (capture.starts < capture.nodes[child].end)).any():
                members.append(inside)
        if len(members) < 2:
            continue
        shifts = (after.edges - before.edges)[np.any(members, axis=0), 1 - along]
        was, now = (_gaps([_span(layout, inside, along) for inside in members]) for layout in (before, after))
        crowded = now.min() < min(0.6 * was.min(), 24)
        gaping = now.max() > (1.6 * was.max() + 16 if along else was.max() + 240)
        if np.abs(shifts).max() > _DRIFT or crowded or gaping:
            return False
    return True


def _span(layout: Layout, shapes: Bools, along: int) -> tuple[float, float]:
    return layout.edges[shapes, along].min(), layout.edges[shapes, along + 2].max()


def _gaps(spans: list[tuple[float, float]]) -> Floats:
    return np.array([start - end for (_, end), (start, _) in pairwise(sorted(spans))])

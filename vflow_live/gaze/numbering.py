"""The numbers of a page's boxes, each where nobody can take it for a neighbour's."""

from collections.abc import Sequence

import numpy as np

from vflow_live.page.boxes import edges_of, shared_area
from vflow_live.page.components import Component
from vflow_live.report.layers import Layer
from vflow_live.report.marks import Sheet, present

_HEIGHT = 17
_ANCHORS = np.array([(0, 0), (1, 0), (0, 1), (1, 1), (0.5, 0), (0.5, 1), (0, 0.5), (1, 0.5), (0.5, 0.5)])
"""Where in its box a label may lie, as shares of the room that it leaves."""


def numbered(components: Sequence[Component], sheet: Sheet) -> Layer:
    """A study's boxes often touch, so each number lies on its own box, clear of smaller ones and of other numbers."""
    shown = sorted(present(components), key=lambda each: each.box.w * each.box.h)
    taken, labels = np.zeros((0, 4)), []
    for component in shown:
        text, box = str(component.number), np.array(component.box, float)
        size = 7 + 8 * len(text), _HEIGHT
        room = box[2:] - size
        corners = box[:2] + np.where(room < 0, 0.5, _ANCHORS) * room
        spots = np.column_stack([corners, np.tile(size, (len(corners), 1))])
        covered = shared_area(edges_of(spots)[:, None], edges_of(taken)).sum(axis=1)
        labels.append(sheet.pin(text, corners[covered.argmin()], size))
        taken = np.vstack([taken, box, labels[-1].box])
    return Layer([each.box for each in shown], labels, [])

"""Whether a component leaves a mark on the picture of its page. Styles cannot tell: anything may be painted over it."""

from collections.abc import Collection
from dataclasses import replace

import cv2
import numpy as np

from vflow_live.base.arrays import Floats, Image
from vflow_live.page.boxes import edges_of, shared_area
from vflow_live.page.capture import Capture
from vflow_live.page.colour import LEGIBLE, contrast

_STEP = 24
"""The least difference between nearby pixels that makes a mark, of 255."""
_STEP_OF_CONTENT = 6
"""That for a picture that has a description and is not dimmed, such as a white shirt on white."""
_LEAST_MARKED = 0.002
"""The share of a picture's pixels."""
_MARGIN = 2
_SQUARE = np.ones((3, 3), np.uint8)


def with_blanks(capture: Capture, picture: Image, known: Collection[int]) -> Capture:
    """With `Shape.blank` set, but not for the `known` elements.

    Text is blank only if its styles promise that it can be read. Faint text is there, and is a fault of its own.
    """
    shapes, layout, fold = list(capture.shapes), capture.layout, capture.size[1]
    boxes, first = layout.on_screen((capture.size[0], len(picture))), layout.on_screen(capture.size)
    boxes = np.where(first[:, 3:] > 0, first, boxes)  # so that the answer is the same for any depth
    is_enough = boxes[:, 3] >= np.minimum(layout.sizes[:, 1] - 1, fold / 4)
    edges, others = edges_of(boxes), ~capture.of_kind("frame", "group", "image")
    for place in np.flatnonzero(is_enough & (boxes[:, 2:] >= 8).all(axis=1)).tolist():
        own = shapes[place]
        if capture.nodes[own.node].element in known or own.covered:
            continue
        if own.kind in ("image", "icon"):
            upon = others & (shared_area(edges, edges[place]) > 0) & (capture.starts != own.node)
            step = _STEP_OF_CONTENT if own.text and capture.nodes[own.node].opacity > 0.9 else _STEP
            is_blank = not _has_marks(picture, boxes[place], boxes[upon] if own.kind == "image" else boxes[:0], step)
        else:
            is_legible = own.ink and own.kind != "input" and contrast(own.ink, capture.ground_of(place)) >= LEGIBLE
            is_blank = bool(is_legible) and is_even(picture, boxes[place])
        shapes[place] = own._replace(blank=True) if is_blank else own
    return replace(capture, shapes=shapes)


def is_even(picture: Image, box: Floats) -> bool:
    """Apart from its rim, since the box of a text reaches beyond its line."""
    x, y, w, h = box
    patch = picture[round(y + h / 5) : round(y + h - h / 5), round(x + _MARGIN) : round(x + w - _MARGIN)]
    return bool(patch.size) and all(np.ptp(channel) < _STEP for channel in cv2.split(patch))


def _has_marks(picture: Image, box: Floats, others: Floats, step: int) -> bool:
    """Sharp edges in it or at its rim, apart from those of the other components that lie upon it."""
    left, top = (max(round(side) - _MARGIN, 0) for side in box[:2])
    patch = picture[top : round(box[1] + box[3]) + _MARGIN, left : round(box[0] + box[2]) + _MARGIN]
    steps = cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, _SQUARE)
    grown = others - np.array([left + _MARGIN, top + _MARGIN, -2 * _MARGIN - 1, -2 * _MARGIN - 1])
    for x, y, w, h in grown.astype(int):
        steps[max(y, 0) : max(y + h, 0), max(x, 0) : max(x + w, 0)] = 0
    return bool(np.count_nonzero(steps >= step) > _LEAST_MARKED * steps.size)

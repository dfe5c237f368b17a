"""Words for what has none of its own, or too many."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vflow_live.page.boxes import edges_of, gaps
from vflow_live.page.capture import HEADINGS, Capture
from vflow_live.page.components import Box, Component, label

_FARTHEST = 240
"""How far away, in pixels, the words may be that say where a picture is."""


def title_of(capture: Capture, shapes: Sequence[int]) -> str:
    """What a block such as a card is called: by its heading or its largest words, never by a price or a badge."""

    def rank(shape: int) -> tuple[bool, bool, bool, float, int]:
        own = capture.shapes[shape]
        is_heading = any(capture.nodes[node].tag in HEADINGS for node in capture.ancestors(own.node)[:3])
        is_figure = any(map(str.isdigit, own.text[:4])) and sum(map(str.isalpha, own.text)) < 12
        is_words = any(map(str.isalpha, own.text)) and not is_figure
        return is_words, is_heading, own.kind in ("text", "link"), capture.layout.font[shape], own.weight

    worded = [shape for shape in shapes if capture.shapes[shape].text]
    return capture.shapes[max(worded, key=rank)].text if worded else ""


def placed(components: Sequence[Component]) -> list[Component]:
    """Each one without words is told apart by the nearest that has some."""
    worded = [
        each
        for each in components
        if each.box.w and each.kind not in ("group", "icon", "image") and any(map(str.isalpha, each.text))
    ]
    edges = edges_of(np.array([each.box for each in worded], float).reshape(-1, 4))

    def place(box: Box) -> str:
        apart = gaps(edges_of(np.array([box], float)), edges)
        distances = np.hypot(*np.maximum(apart, 0).T)
        if distances.min(initial=np.inf) > _FARTHEST:
            return ""
        near, (across, down) = worded[distances.argmin()], apart[distances.argmin()]
        side = "beside" if across >= down else "above" if box.y < near.box.y else "below"
        return f"{side if max(across, down) > -4 else 'with'} {label(near.kind, near.text, 28)}"

    return [each if each.text or each.kind == "region" else replace(each, place=place(each.box)) for each in components]

"""Different ways to serve one path, for variants that a visitor could tell apart."""

from collections.abc import Callable

import numpy as np

from vflow_live.arrays import Floats
from vflow_live.search.edits import Edit, State

BEST = "best mix"
APPROACHES: dict[str, Callable[[Edit], bool]] = {
    BEST: lambda _: True,
    "size": lambda edit: edit.effect in ("type", "objects"),
    "spacing": lambda edit: edit.effect == "spacing",
    "emphasis": lambda edit: edit.effect == "emphasis",
    "type size": lambda edit: edit.effect == "type",
    "buttons and pictures": lambda edit: edit.effect == "objects",
    "spacing and emphasis": lambda edit: edit.effect in ("spacing", "emphasis"),
}
"""Which edits each may use."""

WORTH_TESTING = 1.05
"""The least predicted lift of a further variant."""


def look_different(first: State, second: State, first_boxes: Floats, second_boxes: Floats) -> bool:
    """Whether two variants differ in most of their decisions, and by enough to see. Boxes are (n, 4)."""
    shared = sum(any(edit.excludes(other) for other in second) for edit in first)
    if shared > 0.5 * max(len(first), len(second)):
        return False
    if any(edit.ink or edit.ink_gain != 1 for edit in set(first) ^ set(second)):
        return True
    both = (first_boxes[:, 2] > 0) & (second_boxes[:, 2] > 0)
    change = np.abs(first_boxes - second_boxes)[both]
    return bool((change[:, :2] >= 16).any() or (change[:, 2:] >= np.maximum(0.12 * first_boxes[both, 2:], 4)).any())

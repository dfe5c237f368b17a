"""What the models see of a page: boxes and their appearance, for a batch of layouts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vflow_live.arrays import Bools, Floats, Image
from vflow_live.attention.appearance import Appearance, binned, lab, measure
from vflow_live.errors import InputError

MAX_COMPONENTS = 2000

RGB = Sequence[float]


@dataclass(frozen=True)
class Repaint:
    """A change to the colours or the weight of one component."""

    component: int
    ink: tuple[RGB, RGB]
    """The old and the new colour of its text."""
    ground: tuple[RGB, RGB]
    """The old and the new colour behind the text, inside its box."""
    ink_gain: float = 1.0
    """The factor on the amount of ink: about 1.3 from regular to bold."""


@dataclass(frozen=True, eq=False)
class Scene:
    """B layouts of the same n components. A box with no area on the screen is absent and affects nothing."""

    size: tuple[int, int]
    """Width and height of the screen, in pixels."""
    boxes: Floats
    """(B, n, 4): x, y, width and height in pixels. They may stick out of the screen."""
    appearance: Appearance

    @classmethod
    def measured(cls, image: Image, boxes: Floats) -> "Scene":
        """The one layout that a screenshot shows."""
        size = (image.shape[1], image.shape[0])
        checked = _checked(boxes)
        return cls(size, checked[None], measure(image, _clipped(checked, size)))

    @cached_property
    def visible(self) -> Floats:
        """(B, n, 4): the part of each box that is on the screen."""
        return _clipped(self.boxes, self.size)

    @cached_property
    def present(self) -> Bools:
        """(B, n)"""
        return self.visible[..., 2] * self.visible[..., 3] > 0

    def edited(self, boxes: Floats, repaints: Sequence[Sequence[Repaint]]) -> "Scene":
        """Estimate, without a screenshot, this one layout with each of B sets of boxes (B, n, 4) and repaints."""
        old = self.appearance
        mean, histogram, amount = (np.repeat(a, len(boxes), 0) for a in (old.mean, old.histogram, old.amount))
        for layout, changes in enumerate(repaints):
            for change in changes:
                at = layout, change.component
                colours = lab(np.array([*change.ink, *change.ground]))
                before, after = amount[at], amount[at] * change.ink_gain
                shift = np.array([-before, after, before - 1, 1 - after])
                mean[at] += shift @ colours
                histogram[at] = np.maximum(histogram[at] + shift @ binned(colours), 0)
        return Scene(self.size, np.asarray(boxes, np.float32), Appearance(mean, histogram, amount))


def _checked(boxes: Floats) -> Floats:
    advice = "Give each box as four finite numbers: x, y, width and height in pixels, the last two not negative."
    try:
        array = np.asarray(boxes, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The boxes are not a table of numbers. {advice}") from error
    if array.size == 0:
        array = array.reshape(0, 4)
    if array.ndim != 2 or array.shape[1] != 4 or not (np.abs(array) < 1e9).all() or (array[:, 2:] < 0).any():
        raise InputError(f"The boxes are not usable. {advice}")
    if len(array) > MAX_COMPONENTS:
        raise InputError(f"There are {len(array)} components; the limit is {MAX_COMPONENTS}. Use a smaller screen.")
    return array.astype(np.float32)


def _clipped(boxes: Floats, size: tuple[int, int]) -> Floats:
    limit = np.array(size, np.float32)
    near, far = np.clip(boxes[..., :2], 0, limit), np.clip(boxes[..., :2] + boxes[..., 2:], 0, limit)
    return np.concatenate([near, np.maximum(far - near, 0)], axis=-1)

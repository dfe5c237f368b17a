"""What the models see of a page: boxes and their appearance, for a batch of layouts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vflow_live.attention.appearance import Appearance, binned, measure
from vflow_live.base.arrays import Bools, Floats, Image
from vflow_live.base.errors import InputError
from vflow_live.page.colour import to_lab

MAX_COMPONENTS = 2000
CATCHMENT = 30
"""A fixation belongs to the nearest box within this many pixels."""

RGB = Sequence[float]

_PAIRS_AT_ONCE = 80_000
_MEASURED_INK = 0.85
"""Smoothed edges make text measure as this share of the way from its ground to its colour."""


@dataclass(frozen=True)
class Repaint:
    """A change to the paint of one component, or to the weight or size of its text.

    | Edit | What to state |
    |---|---|
    | A fill gained or lost, or a pill behind a text | `ground`, and `text_scale=1` if the box changes with it |
    | A border gained or lost | `border`, and `text_scale=1` if the box changes with it |
    | A tint behind a card | For each component in it `surround`, and `ground` too if it has no fill of its own |
    | A ring round a card | `border` if the card is a component. Those inside it are measured as before. |
    """

    component: int
    ink: tuple[RGB, RGB]
    """The old and the new colour of its text."""
    ground: tuple[RGB, RGB]
    """The old and the new colour behind the text, inside its box."""
    ink_gain: float = 1.0
    """The factor on the amount of ink: about 1.3 from regular to bold."""
    text_scale: float | None = None
    """The factor on its font size. Without it, text is taken to grow with its box, which is rough if it rewraps."""
    surround: tuple[RGB, RGB] | None = None
    """The old and the new colour just outside its box."""
    border: RGB | None = None
    """The new colour of the line round its box. For a border that is taken away, the colour that shows instead."""


@dataclass(frozen=True, eq=False)
class Scene:
    """B layouts of the same n components. A box with no area on the screen is absent and affects nothing."""

    size: tuple[int, int]
    """Width and height of the screen, in pixels."""
    boxes: Floats
    """(B, n, 4): x, y, width and height in pixels. They may stick out of the screen."""
    appearance: Appearance
    fade: Floats | None = None
    """(B, n): how much each component counts as a neighbour of the others, on a screen whose fold is soft."""

    @classmethod
    def measured(cls, image: Image, boxes: Floats) -> "Scene":
        """The one layout that a screenshot shows."""
        size = (image.shape[1], image.shape[0])
        checked = _checked(boxes)
        return cls(size, checked[None], measure(image, _clipped(checked, size)))

    @cached_property
    def visible(self) -> Floats:
        """(B, n, 4): the part of each box that is on the screen."""
        return _clipped(self.boxes, self.size if self.fade is None else (self.size[0], 10**6))

    @cached_property
    def present(self) -> Bools:
        """(B, n)"""
        return self.visible[..., 2] * self.visible[..., 3] > 0

    def layouts(self, which: slice) -> "Scene":
        looks = Appearance(**{name: values[which] for name, values in vars(self.appearance).items()})
        return Scene(self.size, self.boxes[which], looks)

    def in_parts(self, showing: int) -> list["Scene"]:
        """A few layouts at a time, which bounds memory and keeps the work in the processor's cache."""
        count, step = len(self.boxes), max(_PAIRS_AT_ONCE // max(showing, 30) ** 2, 1)
        return [self] if count <= step else [self.layouts(slice(at, at + step)) for at in range(0, count, step)]

    def edited(self, boxes: Floats, repaints: Sequence[Sequence[Repaint]]) -> "Scene":
        """Estimate, without a screenshot, this one layout with each of B sets of boxes (B, n, 4) and repaints."""
        boxes = np.asarray(boxes, np.float32)
        new = Appearance(**{name: values.repeat(len(boxes), 0) for name, values in vars(self.appearance).items()})
        before, after = (np.maximum(box[..., 2] * box[..., 3], 1e-6) for box in (self.boxes, boxes))
        growth = np.where(self.present, np.sqrt(after / before), 1)
        scale = growth.copy()
        changes = [(layout, change) for layout, listed in enumerate(repaints) for change in listed]
        for layout, change in changes:
            if change.text_scale is not None:
                scale[layout, change.component] = change.text_scale
        filling = np.clip(scale / np.maximum(growth, 1e-6), 0.1, 10) ** 2
        new.letter[...] *= scale
        new.intricacy[...] *= filling
        new.amount[...] *= filling
        new.mean[...] += (new.mean - new.ground) * (np.minimum(filling, 2)[..., None] - 1)
        if changes:
            _repaint(new, changes)
        return Scene(self.size, boxes, new)


def _repaint(looks: Appearance, changes: Sequence[tuple[int, Repaint]]) -> None:
    """Shift each measured colour as far as the stated one moves, so that an unchanged colour changes nothing."""
    at = np.array([layout for layout, _ in changes]), np.array([change.component for _, change in changes])
    stated = np.array([(change.ink, change.ground) for _, change in changes], np.float32).clip(0, 255)
    inks, grounds = to_lab(stated[:, 1] + _MEASURED_INK * (stated[:, 0] - stated[:, 1])), to_lab(stated[:, 1])
    before = np.minimum(looks.amount[at], 1)
    after = np.clip(before * np.array([change.ink_gain for _, change in changes], np.float32), 0, 1)
    weights = np.stack([-before, after, before - 1, 1 - after], axis=1)[:, None]
    colours = np.concatenate([inks, grounds], axis=1)
    fill = _fill(looks)
    contrasts = np.linalg.norm(to_lab(stated[:, 0]) - grounds, axis=-1) + 1
    looks.boldest[...] += 1
    np.multiply.at(looks.boldest, at, contrasts[:, 1] / contrasts[:, 0])
    looks.boldest[...] -= 1
    np.add.at(looks.amount, at, after - before)
    # What the measured ink owed to the old ground, as through a button's corners, goes with that ground.
    refilled = np.tanh((np.linalg.norm(grounds[:, 1] - grounds[:, 0], axis=-1, keepdims=True) / 40) ** 2)
    np.add.at(looks.ink, at, inks[:, 1] - inks[:, 0] + refilled * (inks[:, 0] - looks.ink[at]))
    np.add.at(looks.ground, at, grounds[:, 1] - grounds[:, 0])
    np.add.at(looks.mean, at, (weights @ colours)[:, 0])
    np.add.at(looks.histogram, at, (weights @ binned(colours))[:, 0])
    looks.histogram[at] = np.maximum(looks.histogram[at], 0)
    _repaint_around(looks, changes, fill)


def _repaint_around(looks: Appearance, changes: Sequence[tuple[int, Repaint]], fill: Floats) -> None:
    """The surround and the outline. Without a border, that is the edge of the fill, whose contrast was `fill`."""
    for layout, change in changes:
        if change.surround is not None:
            old, new = to_lab(np.clip(change.surround, 0, 255))
            looks.surround[layout, change.component] += new - old
    looks.outline[...] = np.maximum(looks.outline + _fill(looks) - fill, 0)
    for layout, change in changes:
        if change.border is not None:
            at = layout, change.component
            looks.outline[at] = np.linalg.norm(to_lab(np.clip(change.border, 0, 255)) - looks.surround[at])


def _fill(looks: Appearance) -> Floats:
    return np.asarray(np.linalg.norm(looks.ground - looks.surround, axis=-1))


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

"""Signs that a variant does harm between two widths, though it does none at either.

A larger label wraps a little sooner than the site's own does. Above that band both fit, and below it both wrap.
"""

import math
from typing import NamedTuple

import numpy as np

from vflow_live.page.layout import Layout
from vflow_live.rules.relations import Relations

NEIGHBOURS = 48
"""Shapes that stand closer than this, in pixels, form a row."""


class ShapeEffect(NamedTuple):
    resized: bool
    lines: int
    """Of its text, without the variant."""
    edited_lines: int
    is_followed: bool
    """Whether the next shape stands beside it, without the variant."""
    shifted: bool
    """Whether the variant moves it sideways within its line, or changes its width."""
    is_below_fold: bool | None
    """For a component of the path that the variant moves down."""


Effect = dict[tuple[int, str], ShapeEffect]
"""What a variant does at one width, by element and kind of shape."""


def effect_of(page: Relations, after: Layout) -> Effect:
    before, capture = page.layout, page.capture
    moved = after.edges - before.edges
    resized = np.abs(after.sizes - before.sizes).max(axis=1, initial=0) > 1
    shifted = np.abs(moved[:, ::2]).max(axis=1, initial=0) > 1
    lowered = page.on_path & (moved[:, 3] > 1)
    followed = np.zeros(len(moved), bool)
    first, second = page.abreast
    followed[first[before.edges[second, 0] - before.edges[first, 2] < NEIGHBOURS]] = True
    below_fold = np.where(lowered, before.edges[:, 1] >= capture.size[1], np.array(None))
    facts = resized, before.lines.astype(int), after.lines.astype(int), followed, shifted, below_fold
    effects = map(ShapeEffect, *(each.tolist() for each in facts))
    return {
        (capture.nodes[shape.node].element, shape.kind): effect
        for shape, effect, present in zip(capture.shapes, effects, before.present.tolist(), strict=True)
        if present
    }


def may_hide_harm(one: Effect, other: Effect) -> bool:
    return any(_crosses(one[shape], other[shape]) for shape in one.keys() & other.keys())


def _crosses(one: ShapeEffect, other: ShapeEffect) -> bool:
    fewer, more = sorted((one, other), key=lambda each: each.lines)
    wraps = (one.resized or other.resized) and fewer.lines < more.lines and more.edited_lines > _most_lines(fewer)
    row_breaks = one.is_followed != other.is_followed and (one if one.is_followed else other).shifted
    return wraps or row_breaks or {one.is_below_fold, other.is_below_fold} == {True, False}


def _most_lines(shape: ShapeEffect) -> int:
    """The strictest that the rule on wrapping can be."""
    return shape.lines + math.ceil(shape.lines / 3) if shape.lines > 1 else shape.lines

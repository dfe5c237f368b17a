"""What the next-look model knows about each component and each move between two."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from vflow_live.attention.scene import CATCHMENT, Scene
from vflow_live.base.arrays import Floats
from vflow_live.page.boxes import shared_length

OWN = {
    "width": 1,
    "height": 1,
    "area": 1,
    "share of the area": 1,
    "shape size": 1,
    "text size": 1,
    "ink": 1,
    "contrast": 1,
    "lightness contrast": 1,
    "colour contrast": 1,
    "fill contrast": 1,
    "covered": -1,
    "covering": -1,
    "crowded": -1,
    "aspect": 0,
    "grain": 0,
    "intricacy": 0,
    "upright": 0,
    "picture": 0,
    "skin": 0,
    "backdrop": 0,
    "x": 0,
    "y": 0,
    "above": 0,
    "left": 0,
    "ink and fill": 1,
    "contrast with fill": 1,
    "lightness contrast with fill": 1,
    "colour contrast with fill": 1,
    "saturated fill": 1,
    "faint": -1,
    "dim": -1,
    "one of several": -1,
    "odd one out": 1,
}
"""The cues of a component, each with the only direction in which it may act: 1 draws looks, -1 repels, 0 either.

Those of either direction describe shape and place, which stay put when a component grows evenly or its text fades.
"""
RETIRED = ("ink", "contrast", "lightness contrast", "colour contrast")
"""Only models of format 1 give these a weight. They fall when a dark text becomes white on a fill."""
PAIR = {
    "distance": -1,
    "log distance": -1,
    "log horizontal distance": -1,
    "log vertical distance": -1,
    "log gap": -1,
    "log gap from a small box": -1,
    "rightward": 0,
    "downward": 0,
}
"""Likewise for a move."""
GRID = (8, 6)
"""The columns and rows of the learned map of where on the screen people look."""

_TRAINING_SCREEN = (1280, 720)
_TALLEST_SCREEN = 1024
"""Anything taller, once scaled to the training width, is a page that has to be scrolled."""
_VISIBLE = (5, 12)
"""In CIELAB units, the contrast at which a mark begins to show at a glance, and that at which it plainly does."""


class Cues:
    """The cues of a scene. A larger screen is scaled down to the training width, as it fills the same field of view."""

    def __init__(self, scene: Scene) -> None:
        self._zoom = min(_TRAINING_SCREEN[0] / scene.size[0], 1)
        self._screen = np.array([scene.size[0] * self._zoom, min(scene.size[1] * self._zoom, _TALLEST_SCREEN)], "f")
        self._looks = scene.appearance
        boxes = np.ascontiguousarray(np.moveaxis(scene.visible, -1, 0)) * self._zoom
        # Geometry has the axis (x or y) first.
        self._near, self._size, self._far = boxes[:2], boxes[2:], boxes[:2] + boxes[2:]
        self._centre = self._near + self._size * np.moveaxis(self._looks.focus, -1, 0)
        self._area = self._size[0] * self._size[1]
        self.present = scene.present.astype(np.float32)
        self._counts = self.present if scene.fade is None else self.present * scene.fade

    def own(self) -> Floats:
        """(B, n, cues), each of about unit size and bounded, so that no extreme layout runs away with the score."""
        x, y = np.minimum(self._centre / self._screen[:, None, None], 1.1)
        cues = {"x": 4 * x - 2, "y": 4 * y - 2} | self._sizes() | self._paint() | self._crowding() | self._rank()
        cues |= self._emphasis() | self._peers()
        return np.stack([cues[name] for name in OWN], axis=-1)

    def visibility(self) -> Floats:
        """(B, n): 0 for a box that shows no mark, fill or outline, rising to 1 where one of them is plain to see.

        An outline shows less than a mark does, and a short one less than the long one of an empty field.
        """
        looks, (lowest, plain) = self._looks, _VISIBLE
        outline = 0.8 * looks.outline * np.sqrt(np.minimum(self._size[0] / 300, 1))
        contrast = np.max([looks.boldest, np.linalg.norm(looks.ground - looks.surround, axis=-1), outline], axis=0)
        share = np.clip((contrast - lowest) / (plain - lowest), 0, 1)
        return np.asarray(share * share * (3 - 2 * share))

    def cover(self) -> Floats:
        """(B, n, cells): how much of each cell of the map a box and its margin take in. Cells have soft edges."""
        margin = CATCHMENT / 2
        edges = np.stack([self._near - margin, self._far + margin])
        edges = edges / self._screen[:, None, None]
        spans = []
        for axis, cells in enumerate(GRID):
            ramps = np.tanh(1.3 * (edges[:, axis, ..., None].clip(0, 1) * (cells - 1) - np.arange(cells, dtype="f")))
            spans.append(np.maximum(ramps[1] - ramps[0], 0))
        below = 1 / np.maximum(edges[:, 1], 1)  # Below the fold the last row goes on, ever fainter.
        spans[1][..., -1] += 1.3 * (GRID[1] - 1) * (below[0] - below[1])
        return np.asarray((spans[0][..., None] * spans[1][..., None, :]).reshape(*self._area.shape, GRID[0] * GRID[1]))

    def pair(self) -> Iterator[Floats]:
        """An array (B, from, to) for each name in PAIR."""
        # The distance is the root mean square between a point of one box and a point of the other.
        step = (self._centre[..., None, :] - self._centre[..., None]) / 300
        variance = (self._size / 300) ** 2 / 12 + 0.001
        squares = step * step
        squares += variance[..., None, :]
        squares += variance[..., None]
        distance = np.sqrt(squares[0] + squares[1])
        yield distance
        yield np.log(distance)
        yield np.log(squares[0] + 0.02) / 2
        yield np.log(squares[1] + 0.003) / 2
        gaps = np.minimum(self._overlap, 0) ** 2
        gap = np.log(np.sqrt(gaps[0] + gaps[1]) / 100 + 0.2)
        yield gap
        yield gap / (1 + np.sqrt(self._area[..., None]) / 100)
        yield step[0] / distance
        yield step[1] / distance

    @cached_property
    def _overlap(self) -> Floats:
        """(axis, B, n, n): the length that two boxes share; negative for a gap."""
        near, far = self._near, self._far
        return shared_length(near[..., None], far[..., None], near[..., None, :], far[..., None, :])

    def _sizes(self) -> dict[str, Floats]:
        looks, (width, height) = self._looks, self._size
        letter = np.minimum(looks.letter * self._zoom, np.minimum(width, height)) + 1e-3
        log_letter = np.log(letter.clip(3, 100) / 9)
        like_text = np.tanh(4 * np.maximum(looks.upright + 0.1, 0)) / (1 + looks.picture / 0.08)
        whole = (self._area * self._counts).sum(-1, keepdims=True) + 1
        return {
            "width": np.log(width + 30) - 5,
            "height": np.log(np.minimum(height, _TALLEST_SCREEN) + 30) - 4,
            "area": np.log(np.clip(self._area, 30, 1e6)) / 2 - 4,
            "share of the area": np.log(np.minimum(self._area / whole, 1) + 1e-4) / 2 + 2,
            "shape size": 2 * log_letter - 0.6,
            "text size": 3 * log_letter * like_text,
            "aspect": np.log((width + 1) / (height + 1)).clip(-3, 4) - 1,
            "grain": np.log(letter / np.sqrt(self._area + 1)).clip(-5, 0) + 2,
        }

    def _paint(self) -> dict[str, Floats]:
        looks = self._looks
        contrast = looks.ink - looks.ground
        lightness, colour = np.abs(contrast[..., 0]), np.hypot(contrast[..., 1], contrast[..., 2])
        return {
            "ink": np.log(np.minimum(looks.amount, 0.6) + 0.03) + 1.5,
            "contrast": np.log(np.minimum(np.hypot(lightness, colour), 100) / 50 + 0.1),
            "lightness contrast": np.minimum(lightness, 100) / 30 - 1.5,
            "colour contrast": np.minimum(colour, 100) / 30,
            "fill contrast": np.log1p(np.linalg.norm(looks.ground - looks.surround, axis=-1) / 20),
            "intricacy": np.log(np.minimum(looks.intricacy, 10) + 0.2) - 0.5,
            "upright": 3 * looks.upright.clip(-1, 1),
            "picture": 4 * np.sqrt(np.minimum(looks.picture, 0.5)),
            "skin": 3 * np.sqrt(looks.skin),
            "backdrop": looks.surround[..., 0] / 40 - 1.5,
        }

    def _emphasis(self) -> dict[str, Floats]:
        """The steps from ink to ground and from ground to surround add up, so a fill behind a text takes none away."""
        looks = self._looks
        steps = np.stack([looks.ink - looks.ground, looks.ground - looks.surround])
        lightness, colour = np.abs(steps[..., 0]), np.hypot(steps[..., 1], steps[..., 2])
        marks, fill = np.hypot(lightness, colour)
        amount = np.minimum(looks.amount, 0.5)
        spread = lightness.sum(0) * np.sqrt(amount * (1 - amount))
        saturated = np.tanh((looks.ground[..., 1] ** 2 + looks.ground[..., 2] ** 2) / 40**2)
        flat, small = 1 / (1 + (looks.picture / 0.15) ** 2), 1 / (1 + self._area / 40_000)
        return {
            "ink and fill": np.log(np.minimum(looks.amount + 0.3 * np.tanh(fill / 40), 0.6) + 0.03) + 1.5,
            "contrast with fill": np.log(np.minimum(marks + fill, 100) / 50 + 0.1),
            "lightness contrast with fill": np.minimum(lightness.sum(0), 100) / 30 - 1.5,
            "colour contrast with fill": np.minimum(colour.sum(0), 100) / 30,
            "saturated fill": 3 * saturated * flat * small,
            "faint": 3 / (1 + (np.minimum(spread + fill / 2, 100) / 7) ** 4),
            "dim": 3 / (1 + (np.minimum(looks.boldest + fill, 300) / 35) ** 4),
        }

    def _peers(self) -> dict[str, Floats]:
        """Only more paint than its peers makes a component the odd one, so that losing a fill earns nothing."""
        offset = (self._looks.mean - self._looks.surround) * np.array([0.5, 1, 1], "f")
        paint = np.tanh(np.linalg.norm(offset, axis=-1) / 40)
        parallel = self._parallel()
        peers = parallel.sum(-1)
        several = np.tanh(peers / 1.5)
        usual = (parallel @ paint[..., None])[..., 0] / (peers + 1e-6)
        return {"one of several": 2 * several, "odd one out": 6 * several * np.maximum(paint - usual, 0)}

    def _parallel(self) -> Floats:
        """(B, n, n): from 0 to 1, how far two boxes are of one size and in one row or column."""
        width, height = np.log(self._size + 10)
        across, down = (self._near + self._far) / 2
        mismatch = np.minimum(_squared_differences(across / 20), _squared_differences(down / 20))
        np.minimum(mismatch, _squared_differences(self._near[0] / 20), out=mismatch)
        mismatch += _squared_differences(2 * width)
        mismatch += _squared_differences(4 * height)
        return np.asarray(np.exp(-np.minimum(mismatch, 30)) * self._others)

    @cached_property
    def _others(self) -> Floats:
        """(B, n, n): how much the second box counts, unless it is the first."""
        return self._counts[:, None] * (1 - np.eye(self._area.shape[1], dtype=np.float32))

    def _crowding(self) -> dict[str, Floats]:
        """A fixation goes to the nearest box, and to the smaller of two: these say how much a box loses that way."""
        others = self._others
        touching, nearby = (np.maximum(self._overlap + reach, 0) for reach in (0, 2 * CATCHMENT))
        shared = touching[0] * touching[1] * others
        area = np.maximum(self._area, 1)
        weight = area * area
        covered = np.einsum("bij,bij->bi", shared, 1 / (weight[:, None] + weight[..., None])) * weight
        overlaid = shared.sum(-1)
        margin = 2 * CATCHMENT * (self._size.sum(0) + 2 * CATCHMENT)
        contested = np.einsum("bij,bij->bi", nearby[0] * nearby[1], others) - overlaid
        return {
            "covered": 3 * np.tanh(covered / area),
            "covering": 2 * np.tanh((overlaid - covered) / area),
            "crowded": 2 * np.log1p(np.minimum(contested / margin, 8)) - 1,
        }

    def _rank(self) -> dict[str, Floats]:
        """How much of the page's content lies below and to the right: pages are read from their own corner."""
        mass = np.sqrt(self._area) * self._counts
        mass /= mass.sum(-1, keepdims=True) + 1e-9
        place = self._centre / np.array([100, 50], np.float32)[:, None, None]
        left, above = 2 * (np.tanh(place[..., None, :] - place[..., None]) @ mass[..., None])[..., 0]
        return {"left": left, "above": above}


def _squared_differences(values: Floats) -> Floats:
    """(B, n, n), from (B, n)."""
    differences = values[..., None] - values[..., None, :]
    return np.asarray(np.square(differences, out=differences))

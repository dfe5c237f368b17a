"""What each box looks like, measured from a screenshot.

Every measure is taken inside the box and relative to it, so it travels with the box. Measures of shape do not
depend on contrast or scale, so an edit changes only the few that `Scene.edited` follows.
"""

import hashlib
from dataclasses import dataclass

import cv2
import numpy as np

from vflow_live.base.arrays import Floats, Image
from vflow_live.page.colour import to_lab

_SAMPLES = (np.arange(1024)[:, None] * np.array([0.7548776662, 0.5698402910]) + 0.5) % 1
"""Points that cover the unit square evenly and fall in step with no grid of lines or letters."""
_LARGEST_CROP = 120_000
"""A box with more pixels is measured at a smaller scale."""
_BINS = np.array([np.linspace(0, 100, 8), np.linspace(-70, 70, 8), np.linspace(-70, 70, 8)], np.float32)
_Shape = dict[str, float | tuple[float, float]]
_BODY_TEXT: _Shape = {"amount": 0.17, "letter": 9.0, "intricacy": 2.0, "upright": 0.3, "focus": (0.5, 0.5)}
"""With dark grey on white, the appearance of a box that could not be measured."""
_AROUND = 5
"""How many pixels beyond a box are looked at."""
_Details = tuple[_Shape, Floats, Floats, Floats]
"""With the colours of the surround, the boldest mark and the outline."""
_MOST_KNOWN = 4096
_known: dict[object, _Details] = {}


@dataclass(frozen=True, eq=False)
class Appearance:
    """Each array starts with the axes (B, n). Colours are CIELAB."""

    ground: Floats
    """The most usual colour in the box."""
    ink: Floats
    """The colour of what stands out from the ground."""
    surround: Floats
    """The most usual colour just outside the box."""
    mean: Floats
    histogram: Floats
    """Eight bins for each of L, a and b; together they sum to 1."""
    amount: Floats
    """The share of the box that ink covers."""
    letter: Floats
    """The typical height of a separate shape of ink, in pixels: for text, its size."""
    intricacy: Floats
    """The length of the ink's outline within a square of one letter's height, in letter heights."""
    upright: Floats
    """The log ratio of vertical to horizontal outline, which is high for text."""
    picture: Floats
    """How far the colours stray from mixtures of ink and ground; 0 for plain text."""
    skin: Floats
    """The share of the box in the tones of skin, which stands in for faces."""
    focus: Floats
    """The centre of the sharpest detail, as shares of the width and height."""
    boldest: Floats
    """How far the boldest mark inside the box is from the ground, in CIELAB units. Borders and corners do not count."""
    outline: Floats
    """How far the line round the box, if there is one, is from the surround, in CIELAB units."""


def binned(colours: Floats) -> Floats:
    """The histogram (..., 24) of each single colour, shared between neighbouring bins so that it changes smoothly."""
    offset = np.clip(colours[..., None], _BINS[:, :1], _BINS[:, -1:]) - _BINS
    share = np.maximum(1 - np.abs(offset) / (_BINS[:, 1:2] - _BINS[:, :1]), 0)
    return np.asarray(share.reshape(*colours.shape[:-1], _BINS.size) / 3)


def measure(image: Image, boxes: Floats) -> Appearance:
    """The appearance of boxes (n, 4) that lie within the image, as a batch of one."""
    # The outermost pixels may belong to the box or not, depending on how the browser rounded.
    near, far = np.ceil(boxes[:, :2] + 0.5).astype(int), np.floor(boxes[:, :2] + boxes[:, 2:] - 0.5).astype(int)
    sized = (far - near >= 2).all(1)
    pixels = np.full((len(boxes), len(_SAMPLES), 3), 255, np.float32)
    pixels[:, : int(len(_SAMPLES) * 0.17)] = 50
    at = (near[sized, None] + _SAMPLES * (far - near)[sized, None]).astype(int)
    pixels[sized] = image[at[..., 1], at[..., 0]]
    ground = np.median(pixels, axis=1)
    ink, depth, picture = _ink(pixels - ground[:, None])

    shapes = [_BODY_TEXT] * len(boxes)
    surround, boldest, outline = ground.copy(), ground + ink, ground.copy()
    for index in np.flatnonzero(sized):
        found = _details(image, (*near[index].tolist(), *far[index].tolist()), ground[index], float(depth[index]))
        shapes[index], surround[index], boldest[index], outline[index] = found
    colours = to_lab(pixels[:, ::2])
    measures = {
        "ground": to_lab(ground),
        "ink": to_lab(ground + ink),
        "surround": to_lab(surround),
        "mean": colours.mean(1),
        "histogram": binned(colours[:, ::2]).mean(1),
        "picture": picture,
        "boldest": np.linalg.norm(to_lab(boldest) - to_lab(ground), axis=-1),
        "outline": np.linalg.norm(to_lab(outline) - to_lab(surround), axis=-1),
        "skin": _skin(colours) * np.minimum(picture / 0.03, 1),
    }
    for name, typical in _BODY_TEXT.items():
        measures[name] = np.reshape([shape[name] for shape in shapes], (len(boxes), *np.shape(typical)))
    return Appearance(**{name: values[None].astype(np.float32) for name, values in measures.items()})


def _details(image: Image, edges: tuple[int, ...], ground: Floats, depth: float) -> _Details:
    """A page is photographed many times with few changes, so what looks just the same is measured once."""
    x, y = (max(edge - _AROUND, 0) for edge in edges[:2])
    patch = np.ascontiguousarray(image[y : edges[3] + _AROUND, x : edges[2] + _AROUND])
    left, top, right, bottom = (edge - by for edge, by in zip(edges, (x, y, x, y), strict=True))
    key = patch.shape, left, top, right, bottom, ground.tobytes(), depth, hashlib.sha256(patch.data).digest()
    if (found := _known.get(key)) is None:
        crop, surround = patch[top:bottom, left:right], _surround(patch, left, top, right, bottom)
        outline = _outline(patch, left, top, right, bottom, surround)
        if len(_known) >= _MOST_KNOWN:
            _known.clear()
        _known[key] = found = _shape(crop, ground, depth), surround, _boldest(crop, ground), outline
    return found


def _ink(offsets: Floats) -> tuple[Floats, Floats, Floats]:
    """From samples less their ground (n, m, 3): the ink's offset, its depth in the strongest channel, and `picture`."""
    size = np.abs(offsets)
    depths = np.maximum(np.maximum(size[..., 0], size[..., 1]), size[..., 2]) + 1e-3
    weights = depths**3
    weights /= weights.sum(1, keepdims=True)
    ink = (weights[:, None] @ offsets)[:, 0]
    depth = np.maximum((weights * depths).sum(1), 4)
    direction = ink / (np.linalg.norm(ink, axis=1, keepdims=True) + 1e-6)
    stray = np.einsum("nmc,nmc->nm", offsets, offsets) - (offsets @ direction[..., None])[..., 0] ** 2
    return ink, depth, np.sqrt(np.maximum(stray, 0)).mean(1) / depth


def _shape(crop: Image, ground: Floats, depth: float) -> _Shape:
    zoom = min((_LARGEST_CROP / (crop.shape[0] * crop.shape[1])) ** 0.5, 1)
    red, green, blue = cv2.split(cv2.absdiff(crop, np.append(ground, 0).astype(float)))
    ink = np.minimum(np.maximum(np.maximum(red, green), blue), np.float32(depth)) / np.float32(depth)
    if zoom < 1:
        size = [max(round(side * zoom), 2) for side in ink.shape[::-1]]
        ink = np.asarray(cv2.resize(ink, size, interpolation=cv2.INTER_AREA))
    height, width = ink.shape
    across, down = np.abs(ink[1:, 1:] - ink[1:, :-1]), np.abs(ink[1:, 1:] - ink[:-1, 1:])
    vertical, horizontal = float(across.sum()) + 1, float(down.sum()) + 1

    marks = np.asarray(cv2.connectedComponentsWithStats((ink > 0.45).view(np.uint8))[2][1:], float)
    reaches = (marks[:, :2] == 0) | (marks[:, :2] + marks[:, 2:4] == (width, height))
    # Specks, and the borders and rounded corners of a button, are not letters.
    weights = np.sqrt(marks[:, 4]) * (marks[:, 3] >= 4) * ~reaches.all(1)
    letter = np.exp((weights @ np.log(marks[:, 3]) + np.log(0.5 * min(width, height, 60))) / (weights.sum() + 1))

    detail = across * across
    return {
        "amount": float(ink.mean()),
        "letter": letter / zoom,
        "intricacy": (vertical + horizontal) / ink.size * letter,
        "upright": np.log(vertical / horizontal),
        "focus": (_centre(detail.sum(0)), _centre(detail.sum(1))),
    }


def _centre(profile: Floats) -> float:
    return float(np.average(np.arange(len(profile)) + 0.5, weights=profile + 1e-6)) / len(profile)


def _surround(image: Image, left: int, top: int, right: int, bottom: int) -> Floats:
    rows = np.clip([top - _AROUND, bottom + _AROUND - 1], 0, image.shape[0] - 1)
    columns = np.clip([left - _AROUND, right + _AROUND - 1], 0, image.shape[1] - 1)
    ring = np.concatenate([image[rows, left:right].reshape(-1, 3), image[top:bottom, columns].reshape(-1, 3)])
    return np.asarray(np.sort(ring, axis=0, kind="stable")[len(ring) // 2], np.float32)


def _boldest(crop: Image, ground: Floats) -> Floats:
    inset = min(int(0.2 * min(crop.shape[:2])), 12)  # As deep as the corners of a pill reach.
    inner = crop[inset : crop.shape[0] - inset, inset : crop.shape[1] - inset]
    offsets = cv2.absdiff(inner, np.append(ground, 0).astype(float))
    row, column, _ = np.unravel_index(offsets.argmax(), offsets.shape)
    return np.asarray(inner[row, column], np.float32)


def _outline(image: Image, left: int, top: int, right: int, bottom: int, surround: Floats) -> Floats:
    """The colour of the boldest unbroken line along the top or the bottom edge: a field may be only underlined."""
    rows = np.clip(np.add.outer([top, bottom], np.arange(-3, 3)).ravel(), 0, image.shape[0] - 1)
    lines = image[rows[:, None], np.linspace(left, right - 1, 13).astype(int)[2:-2]].astype(np.float32)
    offsets = np.abs(lines - surround).max(-1)
    row = offsets.min(1).argmax()
    return np.asarray(lines[row, offsets[row].argmin()])


def _skin(colours: Floats) -> Floats:
    light, red, yellow = np.moveaxis(colours, -1, 0)
    chroma = np.hypot(red, yellow)
    hue = (yellow > 0.47 * red) & (yellow < 2.75 * red)  # 25 to 70 degrees
    return np.asarray((hue & (chroma > 12) & (chroma < 45) & (light > 30) & (light < 88)).mean(1))

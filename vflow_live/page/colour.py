"""Colour: contrast after WCAG 2, the page's palette, and harmony."""

import re
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vflow_live.base.arrays import Floats, Image

Colour = tuple[int, int, int]
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
NEUTRAL = 18
"""The chroma below which a colour reads as a grey, and carries no meaning such as "link" or "danger"."""
LEGIBLE = 2.0
"""Text with less contrast can hardly be read."""


def to_hex(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def to_lab(colours: ArrayLike) -> Floats:
    """sRGB from 0 to 255, in the last axis, to CIELAB."""
    rgb = np.asarray(colours, dtype=np.float32) / 255
    linear = _linear(rgb) @ _TO_XYZ.T
    f = np.where(linear > 0.008856, np.cbrt(linear), 7.787 * linear + 16 / 116)
    return np.stack([116 * f[..., 1] - 16, 500 * (f[..., 0] - f[..., 1]), 200 * (f[..., 1] - f[..., 2])], axis=-1)


_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]], dtype=np.float32)
"""Linear sRGB to XYZ, relative to the white of D65."""


def _linear(rgb: Floats) -> Floats:
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


@lru_cache(maxsize=4096)
def apart(one: Colour, other: Colour) -> float:
    """In CIELAB units."""
    return float(np.linalg.norm(to_lab(one) - to_lab(other)))


def stands_out(fill: Colour, behind: Colour) -> bool:
    return apart(fill, behind) >= 25


@lru_cache(maxsize=4096)
def chroma(colour: Colour) -> float:
    return float(np.hypot(*to_lab(colour)[1:]))


def luminance(colours: ArrayLike) -> Floats:
    return np.asarray(_linear(np.asarray(colours, dtype=np.float32) / 255) @ _TO_XYZ[1])


def _ratio(first: Floats, second: Floats) -> Floats:
    return np.asarray((np.maximum(first, second) + 0.05) / (np.minimum(first, second) + 0.05))


@lru_cache(maxsize=4096)
def contrast(first: Colour, second: Colour) -> float:
    return float(_ratio(luminance(first), luminance(second)))


def contrast_needed(font: float, weight: int) -> float:
    """WCAG level AA."""
    return 3.0 if font >= 24 or (font >= 18.66 and weight >= 700) else 4.5


def contrast_on(
    image: Image, box: Sequence[float], ink: Colour, font: float, instead: Colour | None = None, blur: float = 1
) -> float:
    """Contrast of text with the worst tenth of what is really behind it, photos included.

    `instead` asks about another colour than the `ink` that the picture shows. `blur` is how far it was enlarged.
    """
    x, y, w, h = box
    patch = image[int(y + 0.1 * h) : int(y + 0.9 * h) + 1, int(x + 0.1 * w) : int(x + 0.9 * w) + 1]
    if not patch.size:
        return float("inf")
    light = luminance(patch)
    backdrop = _without_strokes(light, luminance(ink) < light.mean(), font, blur)
    return float(np.quantile(_ratio(backdrop.astype(np.float32), luminance(instead or ink)), 0.1))


def clutter(image: Image, box: Sequence[float], ink: Colour, font: float) -> float:
    """The share of what is behind a text that is clearly of another colour than the most of it."""
    x, y, w, h = map(round, box)
    patch = image[max(y, 0) : y + h, max(x, 0) : x + w]
    if not patch.size:
        return 0.0
    is_dark = luminance(ink) < luminance(patch[::4, ::4]).mean()
    backdrop = _without_strokes(patch, is_dark, font)[::2, ::2].reshape(-1, 3)
    return float(np.mean(np.abs(backdrop - np.median(backdrop, axis=0)).max(axis=1) > 32))


def _without_strokes(patch: Image | Floats, is_dark: bool, font: float, blur: float = 1) -> Floats:
    """Strokes are thin, so a morphological closing (or opening, for light text) leaves only the backdrop."""
    stroke = np.ones((int(font * 0.35 + 3 * blur),) * 2, np.uint8)
    return np.asarray(cv2.morphologyEx(patch, cv2.MORPH_CLOSE if is_dark else cv2.MORPH_OPEN, stroke))


def palette(image: Image, own: Sequence[Colour], size: int = 10) -> tuple[list[Colour], Floats]:
    """The page's representative colours by k-means in Lab (Pang et al., section 6.2), and the share of each.

    `own` has the colour of each text and button. These count beside the pixels, so that a small accent is not lost
    in the background, and each cluster is named by the commonest such colour in it, so that it is one the site uses.
    """
    pixels = image[4::20, 4::20].reshape(-1, 3)
    repeats = max(1, len(pixels) // max(1, len(own)) // 2)
    samples = np.vstack([pixels, np.repeat(np.array(own, dtype=np.uint8).reshape(-1, 3), repeats, axis=0)])
    size = min(size, len(np.unique(samples @ np.array([65536, 256, 1]))))
    cv2.setRNGSeed(0)
    stop = (cv2.TERM_CRITERIA_MAX_ITER, 8, 0.0)
    lab = to_lab(samples).astype(np.float32)
    labels = cv2.kmeans(lab, size, np.empty(0, np.int32), stop, 1, cv2.KMEANS_PP_CENTERS)[1].ravel()
    colours = []
    for cluster in range(size):
        members = np.flatnonzero(labels == cluster)
        named = members[members >= len(pixels)]
        packed = samples[named if len(named) else members] @ np.array([65536, 256, 1])
        values, counts = np.unique(packed, return_counts=True)
        value = int(values[counts.argmax()])
        colours.append((value >> 16, value >> 8 & 255, value & 255))
    return colours, np.bincount(labels[: len(pixels)], minlength=size) / len(pixels)


def harmony(lab: Floats) -> Floats:
    """Two-colour harmony of Ou and Luo (2006) for every pair of (n, 3) CIELAB colours: (n, n), about -1.3 to 1.7."""
    lightness, a, b = np.asarray(lab, dtype=float).T
    c, hue = np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360
    hue_gap = 2 * np.sqrt(np.outer(c, c)) * np.sin(np.radians(np.subtract.outer(hue, hue)) / 2)
    chromatic = 0.04 + 0.53 * np.tanh(0.8 - 0.045 * np.hypot(hue_gap, np.subtract.outer(c, c) / 1.46))
    summed = 0.28 + 0.54 * np.tanh(-3.88 + 0.029 * np.add.outer(lightness, lightness))
    differing = 0.14 + 0.15 * np.tanh(-2 + 0.2 * np.abs(np.subtract.outer(lightness, lightness)))
    hue_effect = -0.08 - 0.14 * np.sin(np.radians(hue + 50)) - 0.07 * np.sin(np.radians(2 * hue + 90))
    z = (90 - hue) / 10
    yellow = (0.22 * lightness - 12.8) / 10 * np.exp(z - np.exp(z))
    single = (0.5 + 0.5 * np.tanh(-2 + 0.5 * c)) * (hue_effect + yellow)
    return np.asarray(chromatic + summed + differing + np.add.outer(single, single))


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    """With so much of another colour."""
    r, g, b = (round(own + share * (theirs - own)) for own, theirs in zip(colour, other, strict=True))
    return r, g, b


def away_from(colour: Colour, other: Colour, needed: float, most: float = 0.3) -> Colour | None:
    """The nearest shade of a colour that has this contrast with another, if one lies within `most` of it."""
    pole = BLACK if contrast(BLACK, other) > contrast(WHITE, other) else WHITE
    shades = (mixed(colour, pole, step / 50) for step in range(round(most * 50) + 1))
    return next((shade for shade in shades if contrast(shade, other) >= needed), None)


def parsed(css: str) -> Colour | None:
    """An opaque colour in the injector's spelling."""
    found = re.fullmatch(r"#([0-9a-f]{2})([0-9a-f]{2})([0-9a-f]{2})", css)
    return (int(found[1], 16), int(found[2], 16), int(found[3], 16)) if found else None

"""What each box looks like, measured from a screenshot."""

from dataclasses import dataclass

import numpy as np

from vflow_live.arrays import Floats, Image

_SAMPLES = (np.arange(1024)[:, None] * np.array([0.7548776662, 0.5698402910]) + 0.5) % 1
_TO_XYZ = np.array([[0.4339, 0.2126, 0.0178], [0.3762, 0.7152, 0.1095], [0.1899, 0.0722, 0.8727]], np.float32)
_TO_LAB = np.array([[0, 500, 0], [116, -500, 200], [0, 0, -200]], np.float32)
_BINS = np.array([np.linspace(0, 100, 8), np.linspace(-70, 70, 8), np.linspace(-70, 70, 8)], np.float32)


@dataclass(frozen=True)
class Appearance:
    """Each array starts with the axes (B, n). Colours are CIELAB."""

    mean: Floats
    histogram: Floats
    amount: Floats


def lab(rgb: Floats) -> Floats:
    unit = np.asarray(rgb, np.float32) / 255
    xyz = np.where(unit > 0.04045, ((unit + 0.055) / 1.055) ** 2.4, unit / 12.92) @ _TO_XYZ
    return np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116) @ _TO_LAB - np.float32([16, 0, 0])


def binned(colours: Floats) -> Floats:
    share = np.clip(colours[..., None], _BINS[:, :1], _BINS[:, -1:]) - _BINS
    return np.maximum(1 - np.abs(share) / (_BINS[:, 1:2] - _BINS[:, :1]), 0).reshape(*colours.shape[:-1], 24) / 3


def measure(image: Image, boxes: Floats) -> Appearance:
    at = (boxes[:, None, :2] + _SAMPLES * boxes[:, None, 2:]).astype(int)
    pixels = lab(image[at[..., 1].clip(0, image.shape[0] - 1), at[..., 0].clip(0, image.shape[1] - 1)])
    amount = np.full((1, len(boxes)), 0.2, np.float32)
    return Appearance(pixels.mean(1)[None], binned(pixels[:, :256]).mean(1)[None], amount)

"""The picture of a surface, put together from screenshots of its screenfuls."""

import hashlib
from typing import NamedTuple

import cv2
import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.browser.device import Size
from vflow_live.browser.packed import MOST_UNPACKED, Packed
from vflow_live.browser.replies import SurfaceWindow
from vflow_live.page import images


class Stop(NamedTuple):
    """A surface scrolled to one of its screenfuls."""

    window: SurfaceWindow
    x: int
    y: int
    """The first column and row of its content that no earlier stop showed."""

    @property
    def first(self) -> bool:
        return not (self.x or self.y)


def in_css_pixels(png: bytes, size: Size) -> Image:
    """A screenshot at the size of the window, whatever the display's scale."""
    screen = images.decode(png)
    if screen.shape[1::-1] == size:
        return screen
    return np.asarray(cv2.resize(screen, size, interpolation=cv2.INTER_AREA), np.uint8)


class Mosaic(Packed):
    def __init__(self, width: int, height: int, screen: Size) -> None:
        super().__init__(width, height)
        self._screen = screen
        self._shots: list[tuple[bytes, SurfaceWindow]] = []
        self._fingerprint = hashlib.sha256(repr((self.shape, screen)).encode())
        self._picture: Image | None = None
        self._pasted = 0

    def add(self, png: bytes, stop: Stop) -> None:
        (left, top, right, bottom), (dx, dy), _ = stop.window
        left, top = max(left - dx, stop.x), max(top - dy, stop.y)
        right, bottom = min(right - dx, self.shape[1]), min(bottom - dy, self.shape[0])
        if right > left and bottom > top:
            self._shots.append((png, stop.window))
            self._edges.append((left, top, right, bottom))
        self._fingerprint.update(repr(stop).encode())
        self._fingerprint.update(png)

    def is_like(self, other: object) -> bool:
        """Whether both are made of the same screenshots, and so have the same pixels."""
        return isinstance(other, Mosaic) and self._fingerprint.digest() == other._fingerprint.digest()

    def picture(self) -> Image:
        """All that has been added so far, kept whole. One thread at a time may ask, while another adds."""
        if self._picture is None:
            self._picture = np.full(self.shape, 255, np.uint8)
        while self._pasted < len(self._edges):
            left, top, right, bottom = self._edges[self._pasted]
            self._picture[top:bottom, left:right] = self._unpack(self._pasted)
            self._pasted += 1
        return self._picture

    def __getitem__(self, rows: slice) -> Image:
        return super().__getitem__(rows) if len(self) * self.shape[1] > MOST_UNPACKED else self.picture()[rows]

    def _unpack(self, piece: int) -> Image:
        (png, (shown, (dx, dy), _)), (left, top, right, bottom) = self._shots[piece], self._edges[piece]
        size = max(self._screen, (shown[2], shown[3]), key=lambda each: each[1])  # a phone zooms out on a wider page
        return in_css_pixels(png, size)[top + dy : bottom + dy, left + dx : right + dx]

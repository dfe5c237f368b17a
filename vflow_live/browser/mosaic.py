"""The picture of a surface, put together from screenshots of its screenfuls."""

import hashlib
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.browser.device import Size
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


class Mosaic:
    """Screenshots stay compressed until the pixels are asked for, which on a tall page take hundreds of megabytes."""

    def __init__(self, width: int, height: int, screen: Size) -> None:
        self.shape = height, width, 3
        self._screen = screen
        self._waiting: deque[tuple[bytes, Stop]] = deque()
        self._fingerprint = hashlib.sha256(repr((self.shape, screen)).encode())
        self._picture: Image | None = None

    def add(self, png: bytes, stop: Stop) -> None:
        self._waiting.append((png, stop))
        self._fingerprint.update(repr(stop).encode())
        self._fingerprint.update(png)

    def is_like(self, other: object) -> bool:
        """Whether both are made of the same screenshots, and so have the same pixels."""
        return isinstance(other, Mosaic) and self._fingerprint.digest() == other._fingerprint.digest()

    def picture(self) -> Image:
        """With all that has been added so far. One thread at a time may ask, while another adds."""
        if self._picture is None:
            self._picture = np.full(self.shape, 255, np.uint8)
        while self._waiting:
            self._paste(*self._waiting[0], self._picture)
            self._waiting.popleft()
        return self._picture

    def _paste(self, png: bytes, stop: Stop, picture: Image) -> None:
        (left, top, right, bottom), (dx, dy), _ = stop.window
        size = max(self._screen, (right, bottom), key=lambda each: each[1])  # a phone zooms out if the page grows wider
        left, top = max(left, stop.x + dx), max(top, stop.y + dy)
        right, bottom = min(right, picture.shape[1] + dx), min(bottom, picture.shape[0] + dy)
        if right > left and bottom > top:
            screen = in_css_pixels(png, size)
            picture[top - dy : bottom - dy, left - dx : right - dx] = screen[top:bottom, left:right]

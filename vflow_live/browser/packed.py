"""Pictures that stay compressed until some of their rows are asked for. A tall page's takes hundreds of megabytes."""

from abc import ABC, abstractmethod

import cv2
import numpy as np

from vflow_live.base.arrays import Image

MOST_UNPACKED = 16_000_000
"""A picture of no more pixels is worth keeping whole."""
_BAND = 256
_NEAR = 256
"""Pieces within so many rows of the last one asked for are likely to be needed next."""


class Packed(ABC):
    """Like an array, it has a shape and a length, and gives its rows for a slice."""

    def __init__(self, width: int, height: int) -> None:
        self.shape = height, width, 3
        self._edges: list[tuple[int, int, int, int]] = []
        """Left, top, right and bottom of each piece. What none of them covers is white."""
        self._near: dict[int, Image] = {}

    @abstractmethod
    def _unpack(self, piece: int) -> Image: ...

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> Image:
        start, stop, _ = rows.indices(len(self))
        part = np.full((max(stop - start, 0), *self.shape[1:]), 255, np.uint8)
        known, self._near = self._near, {}
        for piece, (left, top, right, bottom) in enumerate(self._edges):
            pixels = known.get(piece)
            if (first := max(top, start)) < (last := min(bottom, stop)):
                pixels = self._unpack(piece) if pixels is None else pixels
                part[first - start : last - start, left:right] = pixels[first - top : last - top]
            if pixels is not None and top - _NEAR < stop < bottom + _NEAR:
                self._near[piece] = pixels
        return part


class Bands(Packed):
    """A picture that was whole."""

    def __init__(self, picture: Image) -> None:
        height, width = picture.shape[:2]
        super().__init__(width, height)
        self._edges = [(0, top, width, min(top + _BAND, height)) for top in range(0, height, _BAND)]
        self._bands = [cv2.imencode(".png", picture[top:bottom])[1] for _, top, _, bottom in self._edges]

    def _unpack(self, piece: int) -> Image:
        return np.asarray(cv2.imdecode(self._bands[piece], cv2.IMREAD_COLOR), np.uint8)


Photo = Image | Packed

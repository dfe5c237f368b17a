"""A baseline's pictures as PNG files, written and read a band of rows at a time."""

import contextlib
import struct
import zlib
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.browser.packed import MOST_UNPACKED, Packed, Photo

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_UP = 2
"""The filter that stores each row as its difference from the one above."""
_BAND = 256
_FEED = 16_384
"""Compressed bytes at a time."""


def encode(photo: Photo) -> tuple[bytes, str]:
    """The file, and the checksum of its pixels."""
    height, width = photo.shape[:2]
    deflater, parts, crc = zlib.compressobj(4), [], 0
    above = np.zeros(3 * width, np.uint8)
    for top in range(0, height, _BAND):
        rows = np.ascontiguousarray(photo[top : top + _BAND]).reshape(-1, 3 * width)
        lines = np.full((len(rows), 1 + 3 * width), _UP, np.uint8)
        np.subtract(rows[0], above, out=lines[0, 1:])
        np.subtract(rows[1:], rows[:-1], out=lines[1:, 1:])
        parts.append(deflater.compress(lines.data))
        above, crc = rows[-1], zlib.crc32(rows.data, crc)
    chunks = [b"IHDR" + _header(width, height), b"".join([b"IDAT", *parts, deflater.flush()]), b"IEND"]
    content = b"".join((len(each) - 4).to_bytes(4) + each + zlib.crc32(each).to_bytes(4) for each in chunks)
    return _SIGNATURE + content, _checksum(photo, crc)


def decode(png: bytes, most_pixels: int) -> tuple[Photo, str] | None:
    """An opaque picture and the checksum of its pixels, or None if the file is cut short, damaged or too large."""
    width, height = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])
    chunks = list(_sound_chunks(png))
    if not chunks or chunks[-1][0] != b"IEND" or width * height > most_pixels:
        return None  # left to find out for itself, libpng would print to standard error
    if width * height > MOST_UNPACKED and chunks[0][1] == _header(width, height):
        with contextlib.suppress(zlib.error, _NotOurs):
            packed = _PackedFile(width, height, b"".join(content for kind, content in chunks if kind == b"IDAT"))
            return packed, _checksum(packed, packed.crc)
    if (found := cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)) is None:
        return None
    picture = np.asarray(cv2.cvtColor(found, cv2.COLOR_BGR2RGB, dst=found), np.uint8)
    return picture, _checksum(picture, zlib.crc32(picture.data))


def _header(width: int, height: int) -> bytes:
    """For 8 bits each of red, green and blue."""
    return struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)


def _checksum(photo: Photo, crc: int) -> str:
    return f"{photo.shape[1]}x{photo.shape[0]}:{crc:08x}"


def _sound_chunks(png: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """The kind and content of each, up to the end or to the first whose checksum is wrong."""
    content, start, kind = memoryview(png), len(_SIGNATURE), b""
    while kind != b"IEND" and (end := start + 8 + int.from_bytes(content[start : start + 4])) + 4 <= len(png):
        if zlib.crc32(content[start + 4 : end]) != int.from_bytes(content[end : end + 4]):
            return
        kind = png[start + 4 : start + 8]
        yield kind, content[start + 8 : end]
        start = end + 4


class _NotOurs(Exception):
    """The rows are not as `encode` writes them, as after an image optimizer."""


class _PackedFile(Packed):
    """It is read through once, noting at each band how to take up from there."""

    def __init__(self, width: int, height: int, deflated: bytes) -> None:
        super().__init__(width, height)
        self._deflated = deflated
        self._starts: list[tuple[Any, int, Image]] = [(zlib.decompressobj(), 0, np.zeros(3 * width, np.uint8))]
        """The inflater, its place in the file, and the row above."""
        self._edges = [(0, top, width, min(top + _BAND, height)) for top in range(0, height, _BAND)]
        self.crc = 0
        for piece in range(len(self._edges)):
            self.crc = zlib.crc32(self._unpack(piece).data, self.crc)

    def _unpack(self, piece: int) -> Image:
        (inflater, place, above), (_, top, width, bottom) = self._starts[piece], self._edges[piece]
        inflater, content, size = inflater.copy(), bytearray(), (bottom - top) * (1 + 3 * width)
        while len(content) < size:
            if not (feed := inflater.unconsumed_tail):
                feed, place = self._deflated[place : place + _FEED], place + _FEED
            if not (more := inflater.decompress(feed, size - len(content))) and (inflater.eof or not feed):
                raise _NotOurs
            content += more
        lines = np.frombuffer(content, np.uint8).reshape(bottom - top, -1)
        if (lines[:, 0] != _UP).any():
            raise _NotOurs
        rows = np.empty((bottom - top, 3 * width), np.uint8)
        for line, row in zip(lines[:, 1:], rows, strict=True):
            above = np.add(above, line, out=row)
        self._starts[piece + 1 : piece + 2] = [(inflater, place, above.copy())]
        return rows.reshape(-1, width, 3)

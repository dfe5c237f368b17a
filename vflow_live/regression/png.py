"""A baseline's pictures as PNG files."""

import zlib

import cv2
import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.browser.packed import MOST_UNPACKED, Bands, Photo

_OPTIONS = [cv2.IMWRITE_PNG_COMPRESSION, 4, 19, 32]
"""19 and 32 are IMWRITE_PNG_FILTER and its UP, which OpenCV 4.10 lacks and ignores. One filter takes half the time."""


def encode(photo: Photo) -> tuple[bytes, str]:
    """The file, and the checksum of its pixels.

    OpenCV wants blue first, and a tall page is too large to copy, so it is turned round and back.
    """
    picture = np.ascontiguousarray(photo[:])
    checksum = _checksum(picture)
    cv2.cvtColor(picture, cv2.COLOR_RGB2BGR, dst=picture)
    try:
        return cv2.imencode(".png", picture, _OPTIONS)[1].tobytes(), checksum
    finally:
        cv2.cvtColor(picture, cv2.COLOR_BGR2RGB, dst=picture)


def decode(png: bytes, most_pixels: int) -> tuple[Photo, str] | None:
    """An opaque picture and the checksum of its pixels, or None if the file is cut short, damaged or too large."""
    pixels = int.from_bytes(png[16:20]) * int.from_bytes(png[20:24])
    if not _is_whole(png) or pixels > most_pixels:
        return None
    if (found := cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)) is None:
        return None
    picture = np.asarray(cv2.cvtColor(found, cv2.COLOR_BGR2RGB, dst=found), np.uint8)
    return Bands(picture) if pixels > MOST_UNPACKED else picture, _checksum(picture)


def _checksum(picture: Image) -> str:
    return f"{picture.shape[1]}x{picture.shape[0]}:{zlib.crc32(picture.data):08x}"


def _is_whole(png: bytes) -> bool:
    """Whether every chunk has its checksum. Left to find out for itself, libpng would print to standard error."""
    content, start = memoryview(png), 8
    while (end := start + 8 + int.from_bytes(content[start : start + 4])) + 4 <= len(png):
        if zlib.crc32(content[start + 4 : end]) != int.from_bytes(content[end : end + 4]):
            return False
        if png.startswith(b"IEND", start + 4):
            return True
        start = end + 4
    return False

"""The sizes of window at which a stylesheet is checked."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse, pairwise
from typing import Literal

Band = tuple[int, int | None]
"""The least and the greatest width that the rules for one viewport may cover."""
Axis = Literal["width", "height"]

NARROWEST, WIDEST = 360, 2560
LOWEST, TALLEST = 320, 1440
"""A phone on its side or a laptop's window at 200% zoom, and a large monitor."""
PHONE, TABLET, LAPTOP = 600, 768, 1024
"""Screens narrower than the first are phones, and those from the last on are desktops. Both may reach the second."""
DESKTOP = (1200, 1920)
"""A variant made for a desktop should hold over this range."""
_USUAL = (NARROWEST, 393, 430, 500, 600, 680, 768, 880, 1024, 1100, 1366, 1536, *DESKTOP, WIDEST)
"""Common screens, and steps between them where things wrap."""
_NEAR = 0.04
_SHORT_RANGE = 1.25
"""No range of a query for the font size ends this many times as wide as it starts."""

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def breakpoints(queries: Iterable[str], axis: Axis = "width", other: int = 0) -> list[int]:
    """The first size of each new range that the site's media queries make along one side of the window.

    Their lengths are in pixels. Orientations and aspect ratios count where the `other` side is given.
    """
    found = set()
    for query in filterfalse(_asks_for_the_font, queries):
        for sign, size in _tests(query, axis, r"([\d.]+)px"):
            found.add(math.ceil(float(size)) if sign in (">=", "<") else math.floor(float(size)) + 1)
        ratios = [ratio for _, ratio in _tests(query, "aspect-ratio", r"([\d.]+(?: */ *[\d.]+)?)")]
        for ratio in ratios + ["1"] * ("orientation" in query):
            wide, high = map(float, f"{ratio}/1".split("/")[:2])
            if other and wide and high:
                turn = other * (wide / high if axis == "width" else high / wide)
                found |= {math.ceil(turn), math.floor(turn) + 1}
    least, most = (NARROWEST, WIDEST) if axis == "width" else (LOWEST, TALLEST)
    return sorted(size for size in found if least < size <= most)


def _asks_for_the_font(query: str) -> bool:
    """That of portable.py is a chain of short ranges, each of which starts where the one before it ends."""
    ends: list[float] = []
    for each in query.split(","):
        first = {sign[0]: float(size) for sign, size in reversed(_tests(each, "width", r"([\d.]+)px"))}
        ends += [first[">"], first["<"]] if len(first) == 2 else []
    joints = zip(ends[1::2], ends[2::2], strict=False)
    return len(ends) > 2 and all(abs(end - start) < 1 for end, start in joints) and ends[1] < _SHORT_RANGE * ends[0]


def _tests(query: str, feature: str, value: str) -> list[tuple[str, str]]:
    """How a query compares a feature, and with what."""
    tests = [
        (">=" if end == "min" else "<=", each) for end, each in re.findall(rf"(min|max)-{feature}:\s*{value}", query)
    ]
    tests += re.findall(rf"(?<!-)\b{feature}\s*([<>]=?)\s*{value}", query)
    return tests + [(_MIRRORED[sign], each) for each, sign in re.findall(rf"{value}\s*([<>]=?)\s*{feature}", query)]


def outward(start: int, end: int, breaks: Sequence[int], usual: Sequence[int] = _USUAL) -> list[int]:
    """Sizes from just past `start` up to `end`: both sides of each breakpoint, and usual sizes between them."""
    sides = {size for each in breaks for size in (each - 1, each)}
    between = {size for size in usual if size in DESKTOP or all(abs(size - side) > _NEAR * size for side in sides)}
    sizes = [size for size in sides | between | {end} if min(start, end) <= size <= max(start, end) and size != start]
    return sorted(sizes, reverse=end < start)


def bands(widths: Sequence[int], breaks: Sequence[int]) -> list[Band]:
    """For viewports of these widths, the range that each one's rules may cover. Ranges meet at breakpoints."""
    ordered = sorted(widths)
    ranges = {width: _kindred(width) for width in ordered}
    for narrow, wide in pairwise(ordered):
        middle = (narrow + wide + 1) // 2
        border = min((b for b in breaks if narrow < b <= wide), key=lambda b: abs(b - middle), default=middle)
        (low, end), (start, high) = ranges[narrow], ranges[wide]
        ranges[narrow], ranges[wide] = (low, min(border - 1, end or border)), (max(border, start), high)
    return [ranges[width] for width in widths]


def _kindred(width: int) -> Band:
    """The widths of screens that are used as one of this width is."""
    if width < PHONE:
        return min(NARROWEST, width), TABLET - 1
    return (PHONE, DESKTOP[0] - 1) if width < LAPTOP else (TABLET, None)

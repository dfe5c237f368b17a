"""Reads a source map: where a place in a built stylesheet was written."""

import functools
import itertools
import json
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

_DIGITS = {
    letter: value for value, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
}


class SourceMap:
    """Lines and columns count from 0. A map that makes no sense raises ValueError, LookupError or TypeError."""

    def __init__(self, text: str | bytes) -> None:
        content = json.loads(text)
        self._sources: list[str] = []
        self._unread = self._read(content, 0, 0)
        self._segments: list[tuple[int, int, int, int]] = []

    def _read(self, content: dict[str, Any], top: int, left: int) -> Iterator[tuple[int, int, int, int]]:
        """The segments of a map that starts at this line and column. An index map holds others in its sections."""
        if "sections" in content:
            for section in content["sections"]:
                line, column = section["offset"]["line"], section["offset"]["column"]
                yield from self._read(section["map"], top + line, column + left * (not line))
            return
        root, first = (
            str(content["sourceRoot"] or "").rstrip("/") if "sourceRoot" in content else "",
            len(self._sources),
        )
        self._sources += [f"{root}/{name}" if root else str(name) for name in content["sources"]]
        for line, column, source, written in _segments(str(content["mappings"])):
            yield top + line, column + left * (not line), first + source, written

    def origin(self, line: int, column: int) -> tuple[str, int] | None:
        """The file and the line. The map is decoded only as far as that."""
        while (not self._segments or self._segments[-1][:2] <= (line, column)) and (
            more := list(itertools.islice(self._unread, 1000))
        ):
            self._segments += more
        place = bisect_right(self._segments, (line, column), key=lambda segment: segment[:2])
        if not place or self._segments[place - 1][0] != line:
            return None
        _, _, source, written = self._segments[place - 1]
        return self._sources[source], written


def _segments(mappings: str) -> Iterator[tuple[int, int, int, int]]:
    """The built line and column, the number of the source, and its line."""
    source = written = 0
    for line, group in enumerate(mappings.split(";")):
        column = 0
        for segment in filter(None, group.split(",")):
            steps = _numbers(segment)
            column += steps[0]
            if len(steps) > 2:
                source, written = source + steps[1], written + steps[2]
                yield line, column, source, written


@functools.lru_cache(10_000)
def _numbers(segment: str) -> list[int]:
    """Five bits to a digit, the lowest first. The sixth says that more follow, and a number's lowest is its sign."""
    numbers, value, shift = [], 0, 0
    for letter in segment:
        digit = _DIGITS[letter]
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers

"""Ids as 64-bit numbers. Ten million distinct strings would take a gigabyte, and longer to make than to parse."""

import re

import numpy as np
from numpy.typing import NDArray

WIDTH = 136
"""Ids are read into this many bytes, so one that fills them may have been cut."""
_SAMPLE, _ENOUGH = 2000, 8
_POWER = re.compile(rb"-?\d(?:[.,]\d{1,14})?[eE]\+0?(?:1[1-9]|[2-9]\d)")
_LONG = re.compile(rb"-?([1-9]\d{15,}|[1-9]\d{0,2}(?:\D{1,3}\d{3}){5,})(?:[.,]0+)?")


def fingerprints(ids: NDArray[np.bytes_]) -> NDArray[np.uint64]:
    """Equal for ids that are equal but for the space around them, and 0 for an empty one. `ids` is WIDTH wide."""
    words = ids.view(np.uint64).reshape(len(ids), WIDTH // 8)
    used = next((place for place in range(words.shape[1]) if not words[:, place].any()), words.shape[1]) or 1
    stripped = np.strings.strip(ids.astype(f"S{8 * used}")).astype(f"S{8 * used}", copy=False)
    prints = np.zeros(len(ids), np.uint64)
    # From the last word to the first: zero stays zero, so the padding makes no difference.
    for word in stripped.view(np.uint64).reshape(len(ids), used).T[::-1]:
        prints ^= word
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            prints ^= prints >> np.uint64(31)
            prints *= np.uint64(factor)
    return prints


def first_rounded(ids: NDArray[np.bytes_]) -> int | None:
    """The place of an id that was taken for a number and lost its last digits, if that befell the column.

    A spreadsheet writes a long number as 1.24770E+18, or keeps 15 digits and fills up with zeros.
    """
    places = range(0, len(ids), max(len(ids) // _SAMPLE, 1))
    sample = {place: ids[place].strip() for place in places}
    powers = [place for place, each in sample.items() if _POWER.fullmatch(each)]
    if len(powers) > len(sample) / 100:  # one hexadecimal id in thousands reads as such a number
        return powers[0]
    numbers = ((place, _LONG.fullmatch(each)) for place, each in reversed(sample.items()))
    long = {re.sub(rb"\D", b"", found[1]): place for place, found in numbers if found}
    most = max((len(digits.rstrip(b"0")) for digits in long), default=0)
    # Six digits are what is left of 1.24770E+18. Other round ids, such as times in microseconds, are the site's own.
    return min(long.values()) if len(long) >= _ENOUGH and most in (6, 15) else None

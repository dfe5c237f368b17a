"""Comparing pictures, and matching components, without a browser."""

from unittest import mock

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vflow_live.page.components import Box
from vflow_live.regression import png
from vflow_live.regression.matching import match
from vflow_live.regression.pixels import compare
from vflow_live.regression.snapshot import StoredComponent


def noise(seed, rows=300):
    return np.random.default_rng(seed).integers(0, 256, (rows, 40, 3), dtype=np.uint8)


def disc(shift=0, colour=(20, 20, 20)):
    large = np.full((800, 800, 3), 255, np.uint8)
    cv2.circle(large, (400 + shift, 400), 250, colour, -1)
    return cv2.resize(large, (100, 100), interpolation=cv2.INTER_AREA)


def test_edges_may_be_smoothed_differently_but_not_move_or_change_colour():
    assert (disc() != disc(2)).any()
    assert compare(disc(), disc(2)).count == 0  # a quarter of a pixel
    assert compare(disc(), disc(8)).count > 50
    assert compare(disc(), disc(colour=(20, 20, 26))).count > 2500


@given(st.integers(0, 299), st.integers(0, 39), st.integers(0, 2))
def test_one_pixel_is_found_anywhere(y, x, channel):
    before = np.full((300, 40, 3), 200, np.uint8)
    after = before.copy()
    after[y, x, channel] -= 4
    assert compare(before, after).regions() == [(Box(x, y, 1, 1), 1)]


@given(st.integers(0, 300), st.integers(1, 200), st.booleans())
def test_inserted_or_removed_rows_are_all_that_differs(at, rows, removed):
    short = noise(0)
    tall = np.vstack([short[:at], noise(1, rows), short[at:]])
    difference = compare(*((tall, short) if removed else (short, tall)))
    assert difference.regions() == [(Box(0, at, 40, rows), 40 * rows)]
    assert difference.count == 40 * rows


@given(st.integers(1, 900), st.lists(st.tuples(st.integers(0, 950), st.integers(0, 950)), max_size=4), st.booleans())
def test_a_picture_that_stays_packed_gives_the_same_rows(height, spans, plain):
    picture = np.full((height, 40, 3), 7, np.uint8) if plain else noise(0, height)
    file, checksum = png.encode(picture)
    with mock.patch.object(png, "MOST_UNPACKED", 0):
        packed, found = png.decode(file, 10**6)
    assert not isinstance(packed, np.ndarray)
    assert checksum == found == png.decode(file, 10**6)[1]
    assert all(np.array_equal(packed[top:bottom], picture[top:bottom]) for top, bottom in spans)


def test_a_wider_picture_differs_by_its_extra_columns():
    assert compare(noise(0)[:, :30], noise(0)).regions() == [(Box(30, 0, 10, 300), 3000)]


@given(st.integers(0, 59))
def test_like_rows_keep_their_identity_when_one_is_removed(gone):
    def rows(numbers):
        return [
            StoredComponent(kind, text, "li", 0, Box(0, 30 * place, 100, 20), {})
            for place, number in enumerate(numbers)
            for kind, text in (("text", f"Order {number}"), ("button", "Cancel"))
        ]

    before, after = rows(range(60)), rows(number for number in range(60) if number != gone)
    pairs = match(before, after)
    assert len(pairs) == len(after)
    assert all(before[old].text == after[new].text for old, new in pairs.items())
    assert all(new - old in (0, -2) for old, new in pairs.items())

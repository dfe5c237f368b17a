"""The prior and the regularization, on cases worked out by hand. The attention terms are in tests/attention."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vflow_live.page import colour
from vflow_live.search import prior
from vflow_live.search.energy import weighted
from vflow_live.search.settings import Settings, Weights

EACH_OTHER = np.array([[1], [0]])


def layout(*boxes):
    return np.array([boxes], dtype=float)


@pytest.mark.parametrize(("x", "expected"), [(100, 0), (110, 0), (106, 1), (102.5, 0.5), (300, 0.5)])
def test_alignment(x, expected):
    # At x = 110 the centres meet; at 106 they miss by 4; at 102.5 the left edges miss by 2.5, halfway from 1 to 4.
    assert prior.alignment(layout((100, 0, 100, 20), (x, 100, 80, 20)), EACH_OTHER) == pytest.approx([expected])


def test_balance():
    # The text's mirror image covers 30 to 70 of its 30 to 90, two thirds; the picture meets nothing of its own.
    boxes = layout((30, 0, 60, 10), (0, 50, 20, 20))
    assert prior.balance(boxes, np.array([True, False]), 100) == pytest.approx([1 - (2 / 3 + 0) / 2])


def test_white_space():
    # The gap is 16 for both; the margins are 32 (left) and 0 (right).
    boxes = layout((32, 48, 20, 10), (68, 48, 32, 10))
    expected = (2 * math.exp(-1) + math.exp(-2) + 1) / 4
    assert prior.white_space(boxes, EACH_OTHER, 100) == pytest.approx([expected])


def test_overlap():
    # A quarter of the smaller box is covered. A box that is apart on both axes overlaps nothing.
    assert prior.overlap(layout((0, 0, 20, 20), (15, 15, 10, 10)), EACH_OTHER) == pytest.approx([0.25])
    assert prior.overlap(layout((0, 0, 20, 20), (30, 30, 10, 10)), EACH_OTHER) == pytest.approx([0])


def test_colour():
    # Black and white: HC = 0.04 + 0.53 tanh 0.8 = 0.3919; HL = 0.28 + 0.54 tanh(-0.98) + 0.14 + 0.15 = 0.1633;
    # each HSY = (0.5 + 0.5 tanh -2)(-0.08 - 0.14 sin 50° - 0.07) = -0.0046.
    lab = np.array([[0, 0, 0], [100, 0, 0]], dtype=float)
    assert colour.harmony(lab)[0, 1] == pytest.approx(0.5460, abs=2e-4)
    assert prior.colour(lab, np.array([[0.5, 0.5]])) == pytest.approx([1 - (0.5460 + 1.3) / 3], abs=1e-4)


def test_regularization():
    # The centre moves by (0.1 + 0.05, 0), the width changes by 0.1, and the colour adds 0.5.
    moved = prior.regularization(layout((10, 0, 30, 10)), layout((0, 0, 20, 10))[0], (100, 50), np.array([0.5]))
    assert moved == pytest.approx([0.15**2 + 0.1**2 + 0.5])


def test_the_papers_weights():
    terms = {"order": -0.4, "transition": 0.1, "first": 0.2, "regularization": 2.0}
    terms |= {"alignment": 1.0, "balance": 0.5, "white_space": 0.25, "overlap": 0.0, "colour": 0.25}
    assert weighted(terms, Settings()) == pytest.approx(0.5 * -0.1 + 0.3 * 0.2 * 2 + 0.2 * 2)
    assert weighted(terms, Settings(weights=Weights(attention=0, alignment=0))) == pytest.approx(0.06 + 0.4)


@given(st.lists(st.tuples(*[st.integers(0, 400)] * 4), min_size=1, max_size=12))
def test_every_term_stays_between_0_and_1(boxes):
    boxes = layout(*boxes)
    near, is_text = prior.nearest(boxes[0]), np.arange(boxes.shape[1]) % 2 == 0
    terms = [prior.alignment(boxes, near), prior.overlap(boxes, near)]
    terms += [prior.white_space(boxes, near, 800), prior.balance(boxes, is_text, 800)]
    assert all(0 <= term[0] <= 1 for term in terms)


def test_contrast_follows_wcag():
    assert colour.contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21, abs=0.01)
    assert colour.contrast((118, 118, 118), (255, 255, 255)) == pytest.approx(4.54, abs=0.01)
    assert [colour.contrast_needed(*text) for text in ((16, 700), (19, 700), (19, 400), (24, 400))] == [4.5, 3, 4.5, 3]


def test_the_palette_keeps_a_small_accent_exactly():
    noise = np.random.default_rng(0).integers(235, 256, (400, 640, 3), dtype=np.uint8)
    colours, shares = colour.palette(noise, [(29, 78, 216), (31, 41, 51), (31, 41, 51)])
    assert len(colours) == 10
    assert {(29, 78, 216), (31, 41, 51)} <= set(colours)
    assert shares.sum() == pytest.approx(1)

"""Scrolling, on drawn pages."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.drawn import drawn_page, write
from vflow_live.attention.model import load_model
from vflow_live.attention.prediction import Prediction, looks_for
from vflow_live.attention.scene import Repaint
from vflow_live.attention.scrolling import Scrolling, StrictScrolling
from vflow_live.attention.visit import Visit

MODEL = load_model()
SCREEN = (1280, 800)


def long_page(seed=0, screens=3, **more):
    image, boxes = drawn_page(seed, (1280, 800 * screens), rows=5 * screens)
    scrolling = Scrolling(SCREEN, 800 * (screens - 1), held=more.pop("held", None))
    return Visit(MODEL, MODEL.see(image, boxes), scrolling, **more)


PAGE = long_page()
TALL = drawn_page(0, (1280, 4800), rows=30)
LONG = Visit(MODEL, MODEL.see(*TALL), Scrolling(SCREEN, 4000))


def test_looks_fall_with_depth_as_published():
    visit = long_page(screens=8)
    screenful = visit.scene.boxes[0, :, 1] // 800
    shares = np.bincount(screenful.astype(int), Prediction(MODEL, visit).share)[:6]
    assert shares / shares.sum() * 91 == pytest.approx([57, 17, 7, 5, 3, 2], abs=3)


@given(st.lists(st.integers(0, 44), min_size=1, max_size=4, unique=True), st.sampled_from([3, 10, 30]))
def test_a_path_is_never_likelier_than_seeing_its_components(path, looks):
    prediction = Prediction(MODEL, PAGE, looks)
    assert prediction.match_rate(path, looks) <= prediction.seen[path].min() + 1e-5
    assert prediction.match_rate(path[:1], looks) == pytest.approx(prediction.seen[path[0]], abs=1e-5)


def test_the_order_matrix_agrees_with_the_rates():
    prediction = Prediction(MODEL, PAGE)
    for first, second in [(0, 4), (13, 17), (17, 13), (2, 40), (30, 20)]:
        expected = prediction.seen[first] - PAGE.rates([second, first], 10)[0]
        assert prediction.order[first, second] == pytest.approx(expected, abs=1e-4)


def test_moving_a_component_down_across_the_fold_costs_steadily():
    seen = []
    for top in range(560, 1300, 20):
        image, boxes = drawn_page(1, (1280, 2400), rows=23, columns=2)
        boxes = np.vstack([boxes, write(image, "Buy now", 1080, top)])
        visit = Visit(MODEL, MODEL.see(image, boxes), Scrolling(SCREEN, 1600))
        seen.append(Prediction(MODEL, visit).seen[-1])
    steps = np.log(seen[1:]) - np.log(seen[:-1])
    assert steps.min() > -0.4
    assert steps.max() < 0.15
    assert seen[-1] < 0.6 * seen[0]


def test_pictures_that_peep_over_the_fold_count_gradually():
    image, boxes = drawn_page(3, (1280, 2400), rows=15)
    above = boxes[boxes[:, 1] + boxes[:, 3] < 690]
    rates = []
    for top in range(696, 804, 4):
        image[690:1100] = 255
        image[top : top + 280] = np.random.default_rng(0).integers(0, 255, (280, 1280, 3))
        row = [(40 + 300 * place, top, 280, 280) for place in range(4)]
        rates.append(
            Visit(MODEL, MODEL.see(image, np.vstack([above, row])), Scrolling(SCREEN, 300)).rates([0, 4], 10, True)[0]
        )
    assert np.abs(np.diff(np.log(rates))).max() < 0.025 < np.ptp(np.log(rates)) / 3


@given(st.integers(0, 20), st.integers(1, 3), st.integers(0, 6))
def test_shortening_a_page_never_costs_looks(row, steps, gap):
    image, boxes = TALL
    path, kept = [3 * (row + step) + step for step in range(steps)], 3 * (row + steps + gap)
    short = Visit(MODEL, MODEL.see(image, boxes[:kept]), Scrolling(SCREEN, max(boxes[kept - 1, 1] - 700, 0)))
    assert Prediction(MODEL, short).match_rate(path) >= 0.999 * Prediction(MODEL, LONG).match_rate(path)


@given(st.integers(2, 20), st.integers(0, 2))
def test_the_places_of_the_stops_do_not_matter(row, column):
    """The page moves down by 8 px at a time, across a whole step."""
    boxes = LONG.scene.boxes + np.arange(0, 208, 8)[:, None, None] * np.eye(4)[1]
    moved = replace(LONG, scene=LONG.scene.edited(boxes, [[]] * len(boxes)))
    assert np.abs(np.diff(np.log(moved.rates([3 * row + column], 10, True)))).max() < 0.025


@given(st.lists(st.integers(0, 20), min_size=1, max_size=4, unique=True), st.integers(0, 3), st.floats(1.1, 1.5))
def test_a_more_visible_step_never_lowers_the_rate(path, place, gain):
    """It gets more ink and contrast, and no other size or place."""
    path, white = sorted(path), (255, 255, 255)
    fainter = Repaint(path[place % len(path)], ((30, 30, 30), (150, 150, 150)), (white, white), 1 / gain)
    both = PAGE.scene.edited(PAGE.scene.boxes.repeat(2, 0), [[fainter], []])
    faint, plain = replace(PAGE, scene=both).rates(path, looks_for(path), True)
    assert plain >= faint


@given(st.integers(0, 9), st.integers(0, 2), st.integers(2, 4))
def test_a_natural_path_beats_its_reverse(row, column, steps):
    down, prediction = [3 * (row + 1 + step) + column for step in range(steps)], Prediction(MODEL, PAGE)
    assert prediction.match_rate(down) > prediction.match_rate(down[::-1])


def test_the_strict_rate_stays_as_published():
    strict = replace(PAGE, scrolling=StrictScrolling(SCREEN, 1600))
    rates = [Prediction(MODEL, strict).match_rate(path) for path in ([1, 4, 7], [13, 19], [43])]
    assert rates == pytest.approx([0.084247, 0.387668, 0.09953], rel=1e-3)


def test_what_stays_on_the_screen_is_seen_more():
    held = np.zeros((45, 2))
    held[2] = 0, np.inf
    assert long_page(held=held).rates([40, 2], 30)[0] > 0 == PAGE.rates([40, 2], 30)[0]
    assert long_page(held=held).rates([2], 10)[0] > 1.1 * PAGE.rates([2], 10)[0]


def test_a_mirrored_page_is_read_from_its_own_corner():
    image, boxes = drawn_page(2)
    flipped = np.column_stack([1280 - boxes[:, 0] - boxes[:, 2], boxes[:, 1:]])
    visit = Visit(MODEL, MODEL.see(np.ascontiguousarray(image[:, ::-1]), flipped), Scrolling(SCREEN), mirrored=True)
    assert Prediction(MODEL, visit).seen == pytest.approx(Prediction(MODEL, MODEL.see(image, boxes)).seen, abs=0.02)


@pytest.mark.parametrize("path", [[7, 1, 4, 2], [20, 3, 14], [9, 4, 1, 7, 3, 0]])
def test_the_best_order_beats_every_other(path):
    forecast = Prediction(MODEL, PAGE).explain(path)
    orders = np.array(list(permutations(range(len(path)))))
    assert forecast.best_rate == pytest.approx(PAGE.reached(path, 5 * len(path), True, orders)[:, -1].max(), rel=1e-3)


def test_a_long_path_is_put_in_its_natural_order():
    down = [0, 6, 12, 18, 24, 30, 36, 42]
    assert Prediction(MODEL, PAGE).explain([24, 6, 42, 0, 18, 36, 12, 30]).best_order == down

"""What a prediction says about a page and a path."""

import json
import subprocess
import sys
from dataclasses import asdict

import cv2
import numpy as np
import pytest

from tests.support.drawn import drawn_page, predict, write
from vflow_live.base.errors import InputError


@pytest.fixture(scope="module")
def prediction():
    return predict(*drawn_page(0))


def test_the_figures_agree_with_each_other(prediction):
    assert (prediction.share.sum(), prediction.first.sum()) == pytest.approx((1, 1))
    assert prediction.seen[5] == pytest.approx(prediction.match_rate([5], looks=10), rel=1e-4)
    only_first = prediction.order[2, 7] + prediction.order[7, 2] - prediction.seen[7]
    assert prediction.order[2, 7] - only_first == pytest.approx(prediction.visit.rates([2, 7], 10)[0], rel=1e-3)
    assert sorted(prediction.viewing_order) == list(range(12))
    assert prediction.viewing_order[0] == prediction.first.argmax()


def test_a_forecast_explains_its_rate(prediction):
    forecast = prediction.explain([11, 4, 1])
    assert np.prod(forecast.steps) == pytest.approx(forecast.rate)
    assert 0 < forecast.low < forecast.rate < forecast.high < 1
    assert forecast.ten_looks < forecast.rate < forecast.best_rate == prediction.match_rate(forecast.best_order)
    assert (forecast.weakest, forecast.best_order[-1]) == (np.argmin(forecast.steps), 11)
    assert json.loads(json.dumps(asdict(forecast))) == asdict(forecast)


def test_the_thief_is_what_takes_the_gaze():
    image, _ = drawn_page(0, rows=0)
    boxes = [
        write(image, "Welcome to the shop", 350, 200, 1.8),
        write(image, "Half price today", 380, 290, 1.4),
        write(image, "Terms", 1150, 740, 0.5),
        write(image, "Help", 1150, 690, 0.8),
    ]
    forecast = predict(image, boxes).explain([0, 2, 3])
    assert (forecast.weakest, forecast.thief) == (1, 1)
    assert predict(image, boxes).explain([0, 1]).thief is None


def test_what_a_step_lies_in_is_not_its_thief():
    image, _ = drawn_page(0, rows=0)
    x, y, _, h = sentence = write(image, "Welcome to the shop", 350, 200, 1.8)
    assert predict(image, [sentence, (x, y, 40, h)]).explain([1]).thief is None


@pytest.mark.parametrize("path", [[], [12], [-1], [1, 1], [1.0], ["2"], [True]])
def test_a_bad_path_is_refused(prediction, path):
    with pytest.raises(InputError, match="component"):
        prediction.match_rate(path)


@pytest.mark.parametrize("looks", [0, 2.5, 10**9])
def test_a_bad_number_of_looks_is_refused(prediction, looks):
    with pytest.raises(InputError, match="looks"):
        prediction.match_rate([0, 1], looks)


@pytest.mark.parametrize("boxes", [[[0, 0, 5]], [[0, 0, -5, 5]], [[0, np.nan, 5, 5]], ["box"], np.ones((2001, 4))])
def test_bad_boxes_are_refused(boxes):
    with pytest.raises(InputError, match=r"boxes|limit"):
        predict(drawn_page(0)[0], boxes)


@pytest.mark.parametrize(("boxes", "seen"), [([], []), ([[9, 9, 50, 20]], [1]), ([[-90, 0, 50, 20]], [0])])
def test_a_page_with_next_to_nothing(boxes, seen):
    prediction = predict(drawn_page(0)[0], boxes)
    assert prediction.seen.tolist() == pytest.approx(seen)
    assert not prediction.order.any()
    assert len(prediction.viewing_order) == sum(seen)
    assert [prediction.explain([0]).high for _ in boxes] == pytest.approx(seen)


@pytest.mark.parametrize(("size", "rows", "columns"), [((390, 844), 8, 1), ((1920, 1080), 4, 3), ((1280, 6000), 24, 2)])
def test_other_screens_are_read_from_the_top(size, rows, columns):
    image, boxes = drawn_page(0, size, rows, columns)
    prediction = predict(image, boxes)
    assert prediction.first @ boxes[:, 1] < min(size[1], 1000) * 0.6
    assert prediction.seen[: columns * rows // 2].sum() > prediction.seen[columns * rows // 2 :].sum()
    assert prediction.match_rate([len(boxes) - 1]) > 1e-3


def test_a_retina_screenshot_gives_the_same_order(prediction):
    image, boxes = drawn_page(0)
    assert predict(cv2.resize(image, None, fx=2, fy=2), boxes * 2).order == pytest.approx(prediction.order, abs=0.08)


def test_predicting_loads_no_heavy_library():
    script = """
import sys, numpy
from vflow_live.attention import model, paper, prediction
from vflow_live.page import segment
scene = model.load_model().see(numpy.zeros((99, 99, 3), "uint8"), [[0, 0, 9, 9], [50, 50, 9, 9]])
prediction.Prediction(model.load_model(), scene).explain([0, 1])
paper.attention_terms(model.load_model(), scene, [0, 1], True)
print(sorted({"sklearn", "scipy", "pandas", "playwright"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"

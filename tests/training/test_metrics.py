"""From fixations to looks, and from looks to scores."""

import numpy as np
import pytest

from vflow_live.studies.observed import Observed, assign, to_looks
from vflow_live.training import metrics
from vflow_live.training.saccadic import VIEWERS, Habits

BOXES = np.array([[0, 0, 200, 200], [50, 50, 20, 20], [300, 0, 100, 100], [60, 60, 0, 0]], float)
TRUTH = Observed([np.array(looks) for looks in ([0, 1, 0, 1, 2], [0, 1], [0, 2, 1], [1])], 3)


def test_a_fixation_goes_to_the_nearest_box_and_then_the_smaller():
    points = np.array([[60, 60], [100, 100], [230, 10], [231, 150], [275, 10]])
    assert assign(points, BOXES).tolist() == [1, 0, 0, -1, 2]


def test_fixations_on_one_box_are_one_look_even_across_a_stray_one():
    assert to_looks(np.array([[10, 10], [250, 300], [20, 20], [310, 10], [10, 10]]), BOXES).tolist() == [0, 2, 0]


def test_observed_rates_count_each_viewer_once():
    assert (TRUTH.transition * 4).tolist() == [[0, 2, 1], [1, 0, 1], [0, 1, 0]]
    assert (TRUTH.order * 4).tolist() == [[0, 3, 3], [1, 0, 3], [0, 1, 0]]
    assert TRUTH.match_rates(np.array([[0, 1], [1, 2], [2, 0]]), strict=True).tolist() == [0.75, 0.25, 0]


def test_scores():
    guess = np.array([[0, 0.2, 0.9], [0.8, 0, 0.9], [0.1, 0.1, 0]])
    assert metrics.pomr(guess, TRUTH) == pytest.approx(2 / 3)
    assert (metrics.fcmr(guess, TRUTH), metrics.fcmr(TRUTH.order, TRUTH)) == (0, 1)
    assert (metrics.rrs(guess, TRUTH), metrics.rrs(TRUTH.transition, TRUTH)) == pytest.approx((0, 1))
    assert metrics.rmse(TRUTH.order + 0.1, TRUTH.order, TRUTH) == pytest.approx(0.1)


def test_nothing_to_score_is_none_rather_than_nan():
    truth = Observed([np.array([], int)], 2)
    guess = metrics.Guess(np.zeros((2, 2)), np.zeros((2, 2)), np.zeros(0))
    assert set(metrics.summarize([guess], [truth], truth.match_rates(metrics.probe_paths(BOXES[:2]))).values()) == {
        None
    }


@pytest.mark.parametrize("method", ["levy_flights", "biased_saccades"])
def test_saccadic_baselines_keep_to_what_is_salient(method):
    random = np.random.default_rng(0)
    page = (1280, 720), [random.normal((900, 200), 40, (12, 2)) for _ in range(8)]
    simulated = np.array(getattr(Habits([page]), method)(page, random))
    assert simulated.shape == (VIEWERS, 12, 2)
    assert (np.linalg.norm(simulated - (900, 200), axis=-1) < 150).mean() > 0.9
    assert np.diff(simulated, axis=1).any(-1).mean() > 0.5

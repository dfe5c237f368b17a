"""The exact chances, against the sum over every possible sequence of looks."""

from itertools import pairwise, permutations, product

import numpy as np
import pytest

from tests.support.drawn import drawn_page
from vflow_live.attention.chain import Chain
from vflow_live.attention.model import load_model
from vflow_live.attention.scorer import Form
from vflow_live.studies.observed import Observed


def random_chain(seed, count, looks):
    random = np.random.default_rng(seed)
    pull = random.dirichlet(np.ones(count), (1, looks))
    return Chain(
        pull, random.uniform(0.1, 2, (1, count, count)) * (1 - np.eye(count)), np.linspace(1, 0.2, looks)[None]
    )


def expected(chain, measure):
    _, looks, count = chain.pull.shape
    total = 0
    for sequence in product(range(count), repeat=looks):
        chance = chain.pull[0, 0, sequence[0]]
        for look, (here, there) in enumerate(pairwise(sequence), start=1):
            weights = chain.pair[0, here] * chain.pull[0, look]
            chance *= weights[there] / weights.sum()
        if chance:
            for made, share in enumerate(-np.diff(chain.staying[0], append=0), start=1):
                total += chance * share * measure(Observed([np.array(sequence[:made])], count))
    return total


@pytest.mark.parametrize(
    ("path", "strict"), [([2], False), ([0, 3], True), ([3, 1, 0], False), ([3, 1, 0], True), ([1, 0, 2, 3], False)]
)
def test_match_rate_is_exact(path, strict):
    chain = random_chain(1, 4, 6)
    rate = chain.advance(np.eye(4, dtype=bool)[None, path], np.eye(1, len(path)), strict)[0][:, -1]
    assert rate == pytest.approx(expected(chain, lambda viewer: viewer.match_rates(np.array([path]), strict)))


def test_seen_order_and_transition_are_exact():
    chain = random_chain(2, 4, 6)
    for name, value in zip(("seen", "order", "transition"), chain.first_passages(), strict=True):
        assert value == pytest.approx(expected(chain, lambda viewer, name=name: getattr(viewer, name)))


def test_a_step_of_several_components_is_seen_with_any_of_them():
    chain = random_chain(3, 4, 5)
    steps = np.array([[[0, 1, 0, 0], [1, 0, 0, 1]]], bool)

    def in_order(viewer):
        times = viewer.first_looks[0]
        return np.array([times[1] < min(times[0], times[3]) < np.inf, times[1] < np.inf == min(times[0], times[3])])

    arrivals, waiting = chain.advance(steps, np.eye(1, 2), strict=True)
    assert [arrivals[0, 1], waiting[0, 1]] == pytest.approx(expected(chain, in_order))


@pytest.mark.parametrize("looks", [1, 2, 10, 30])
def test_the_average_viewer_makes_the_stated_number_of_looks(looks):
    assert Form().staying(looks).sum() == pytest.approx(looks)


@pytest.mark.parametrize(("looks", "scrolled"), [(1, False), (2, True), (10, False), (10, True)])
def test_being_seen_is_one_number_and_bounds_every_path(looks, scrolled):
    chain = load_model().chain(load_model().see(*drawn_page(2)), looks, scrolled)
    each, paths = np.eye(12, dtype=bool), np.array(list(permutations(range(12), 2)))
    seen = chain.advance(each[:, None], np.ones((1, 1)))[0][:, 0]
    assert seen == pytest.approx(chain.first_passages()[0], abs=1e-5)
    assert (chain.advance(each[paths], np.eye(1, 2))[0][:, 1] <= seen[paths].min(1)).all()

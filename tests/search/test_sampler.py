import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vflow_live.page.edits import Change, Edit, ladder, toggled
from vflow_live.search.sampler import GuidedProposer, Proposer, pruned, sample

PRICE = 0.015


def problem(slopes, harmful_from):
    """For each element, a ladder of three steps that each change the energy by its slope."""
    edits, energy = [], {}
    for element, slope in enumerate(slopes):
        steps = (Edit("size", "scale", "", (Change((element,), (("step", str(step)),)),), "size") for step in (1, 2, 3))
        for step, edit in enumerate(ladder(steps), start=1):
            edits.append(edit)
            energy[edit] = math.inf if step >= harmful_from else slope * step + PRICE
    return edits, lambda states, _: [sum(energy[edit] for edit in state) for state in states]


@pytest.mark.parametrize("guided", [False, True])
@given(st.lists(st.sampled_from([-0.2, -0.05, 0, 0.1]), min_size=1, max_size=6), st.integers(2, 4), st.integers(0, 99))
def test_the_sampler_finds_the_best_harmless_state(guided, slopes, harmful_from, seed):
    edits, judge = problem(slopes, harmful_from)
    rng = np.random.default_rng(seed)
    steps = list(sample(GuidedProposer(edits, rng) if guided else Proposer(edits, rng), judge))
    best = sum(slope * (harmful_from - 1) + PRICE for slope in slopes if slope < 0)
    assert (steps[-1].energy if steps else 0) == pytest.approx(best)


def test_a_small_step_uphill_is_taken_on_the_way_to_a_better_state():
    first, second = (Edit("size", "scale", "", (Change((element,), ()),), "size") for element in (0, 1))
    energy = {frozenset(): 0, frozenset([first]): 0.001, frozenset([second]): math.inf, frozenset([first, second]): -1}
    walk = sample(
        Proposer([first, second], np.random.default_rng(0)), lambda states, _: [energy[frozenset(s)] for s in states]
    )
    assert [step.energy for step in walk] == [-1]


def test_an_edit_replaces_its_rival_and_pruning_drops_what_does_not_pay():
    edits, judge = problem([-0.2, -0.004], 4)
    assert toggled((edits[0], edits[3]), edits[2]) == (edits[3], edits[2])
    assert pruned((edits[2], edits[5]), judge) == (edits[2],)

"""How close predictions come to real viewers: the measures of Pang et al. 2016, section 7.6, and path r."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from vflow_live.attention.paper import order_probability
from vflow_live.base.arrays import Floats, Ints
from vflow_live.studies.observed import Observed

_LARGEST = 6


@dataclass(frozen=True, eq=False)
class Guess:
    """What one method predicts for one page."""

    order: Floats
    transition: Floats
    path_scores: Floats
    """For each of the page's `probe_paths`; higher means that more viewers follow it."""


def probe_paths(boxes: Floats) -> Ints:
    """All ordered triples of the six largest boxes."""
    largest = np.argsort(-boxes[:, 2] * boxes[:, 3], kind="stable")[:_LARGEST]
    return np.array(list(permutations(largest, 3)), int).reshape(-1, 3)


def summarize(guesses: Sequence[Guess], truths: Sequence[Observed], rates: Floats) -> dict[str, float | None]:
    """Path r with the observed `rates` of all paths, and the rest averaged by page. None where nothing is scored."""
    pages = list(zip(guesses, truths, strict=True))
    return {
        "rmse_transition": _mean(rmse(guess.transition, truth.transition, truth) for guess, truth in pages),
        "rmse_order": _mean(rmse(guess.order, truth.order, truth) for guess, truth in pages),
        "rrs": _mean(rrs(guess.transition, truth) for guess, truth in pages),
        "pomr": _mean(pomr(guess.order, truth) for guess, truth in pages),
        "fcmr": _mean(fcmr(guess.order, truth) for guess, truth in pages),
        "path_r": correlation(_pooled(guesses), rates),
    }


def calibration(guesses: Sequence[Guess], observed: Floats) -> dict[str, Any] | None:
    """The mean predicted and observed match rate: over all paths, and within each tenth of them by predicted rate."""
    predicted = _pooled(guesses)
    if not len(predicted):
        return None
    tenths = np.array_split(np.argsort(predicted, kind="stable"), min(10, len(predicted)))
    overall, *bins = (
        {"predicted": float(predicted[part].mean()), "observed": float(observed[part].mean())}
        for part in (np.arange(len(predicted)), *tenths)
    )
    return {**overall, "tenths": bins}


def _pooled(guesses: Sequence[Guess]) -> Floats:
    return np.concatenate([guess.path_scores for guess in guesses])


def rmse(predicted: Floats, observed: Floats, truth: Observed) -> float | None:
    errors = (predicted - observed)[truth.reliable]
    return float(np.sqrt(np.mean(errors**2))) if len(errors) else None


def rrs(transition: Floats, truth: Observed) -> float | None:
    """Row rank similarity: Spearman's correlation over the moves that were made from a box, mapped to 0..1."""
    rows = []
    for predicted, observed in zip(transition, truth.transition, strict=True):
        made = observed > 0
        if len(np.unique(observed[made])) > 1:
            rows.append((1 + (correlation(_ranks(predicted[made]), _ranks(observed[made])) or 0)) / 2)
    return _mean(rows)


def pomr(order: Floats, truth: Observed) -> float | None:
    """Pairwise order matching rate: the share of pairs whose more usual order is predicted."""
    earlier = truth.reliable & (truth.order > truth.order.T)
    return _mean((order > order.T)[earlier])


def fcmr(order: Floats, truth: Observed) -> float | None:
    """First component matching rate: whether the component with the highest order probability is predicted."""
    if not truth.order.any():
        return None
    observed = order_probability(truth.order)
    return float(np.isclose(observed[order_probability(order).argmax()], observed.max(), rtol=1e-9))


def correlation(first: Floats, second: Floats) -> float | None:
    """Pearson's r."""
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(first, second)[0, 1])


def _ranks(values: Floats) -> Floats:
    """Equal values share their mean rank."""
    return np.asarray((values[:, None] > values).sum(1) + (values[:, None] == values).sum(1) / 2)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None

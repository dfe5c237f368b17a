"""Comparing two conversion rates: once, at a size fixed in advance, or as often as one likes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

ALPHA = 0.05
MISMATCH_P = 0.001
SCALES = np.array([0.03, 0.1, 0.3])
"""The spreads of log lift that the sequential test mixes. It is valid for any lift, and quickest for 3% to 50%."""
CONCENTRATIONS = np.array([30, 1000, 30_000])
"""The Dirichlet priors that the test of the split mixes. They expect a share of 50% to be off by 9 to 0.3 points."""
_WIDEST = 20
"""An interval whose ends are further apart than this factor says too little to be shown."""
_FURTHEST = 60.0
"""A log ratio of rates beyond this counts as unbounded."""

Interval = tuple[float, float | None]
"""Bounds of a relative lift, where -1 is no conversions at all and None is unbounded."""


@dataclass(frozen=True)
class Arm:
    visitors: float
    conversions: float

    @property
    def rate(self) -> float:
        return self.conversions / self.visitors


@dataclass(frozen=True)
class Measured:
    """One variant. The comparisons are with the control, which has none itself."""

    name: str
    visitors: int
    conversions: int
    rate: float
    weight: float
    lift: float | None = None
    """Relative; None if the control has no conversions."""
    lift_interval: Interval | None = None
    p_value: float | None = None
    """Holm-corrected, as `lift_interval` is. Both hold only if read once, at a size fixed in advance."""
    sequential_interval: Interval | None = None
    standing: str | None = None
    """better, worse or undecided, by the sequential test; None after a sample-ratio mismatch."""


def p_value(control: Arm, variant: Arm) -> float:
    """The two-sided two-proportion z-test, with pooled variance."""
    return float(special.chdtrc(1, _pearson(control, variant, 1)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) step-down correction."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [float(value) for value in np.minimum(stepped, 1)[np.argsort(order)]]


def holm_levels(p_values: Sequence[float]) -> list[float]:
    """The level at which Holm's procedure decides each test: its own step's, or that of the step where it stops.

    A raw p-value is under its level exactly when the corrected one is under ALPHA.
    """
    rejected = sum(corrected < ALPHA for corrected in holm(p_values))
    return [ALPHA / (len(p_values) - min(int(step), rejected)) for step in np.argsort(np.argsort(p_values))]


def mismatch_p_value(visitors: Sequence[float], shares: Sequence[float]) -> float:
    """The sequential test of the visitors' split against the intended one (Lindon and Malek 2022).

    It is one over the Bayes factor of Dirichlet priors around `shares`. That factor is a martingale if the split is
    as intended, so the chance that the value ever falls under p, however often it is read, is at most p.
    """
    counts, priors = np.asarray(visitors, float), np.outer(CONCENTRATIONS, shares)
    evidence = (special.gammaln(priors + counts) - special.gammaln(priors)).sum(1)
    evidence -= special.gammaln(CONCENTRATIONS + counts.sum()) - special.gammaln(CONCENTRATIONS)
    log_factor = np.logaddexp.reduce(evidence) - math.log(len(priors)) - counts @ np.log(shares)
    return math.exp(-max(log_factor, 0))


def lift_interval(control: Arm, variant: Arm, alpha: float = ALPHA) -> Interval:
    """Koopman's (1984) score interval. It excludes 0 exactly when `p_value` is under `alpha`."""
    return _interval(_pearson, float(special.chdtri(1, alpha)), control, variant)


def says_little(interval: Interval | None) -> bool:
    """Whether an interval allows both a loss and a gain, over so wide a range that its ends mean nothing."""
    low, high = interval or (-1, None)
    return low <= 0 and (high is None or (high >= 0 and 1 + high > _WIDEST * (1 + low)))


def sequential_sign(control: Arm, variant: Arm, comparisons: int) -> int:
    """1 if the variant is shown to be better, -1 if worse, else 0.

    Where the rates are equal, the chance that any of `comparisons` ever gives 1 or -1 is at most ALPHA.
    """
    decided = deviance(control, variant, 1) > boundary(control, variant, comparisons)
    return int(np.sign(variant.rate - control.rate)) if decided else 0


def sequential_interval(control: Arm, variant: Arm, comparisons: int) -> Interval:
    """The lifts that the sequential test does not reject. It excludes 0 exactly when `sequential_sign` is not 0."""
    return _interval(deviance, boundary(control, variant, comparisons), control, variant)


def boundary(control: Arm, variant: Arm, comparisons: int) -> float:
    """The deviance at which the mixture sequential probability ratio test (Robbins 1970) rejects.

    With information I about the log ratio and a normal prior of spread s, the likelihood ratio at deviance D is
    exp(D/2 · k/(1+k)) / sqrt(1+k), where k = s²I. Its mean over SCALES is a martingale under the null hypothesis, so
    by Ville's inequality it ever reaches 1/α with chance at most α. The deviance stands in for z² because it stays
    close to normal with few conversions or unequal arms.
    """
    visitors, conversions = control.visitors + variant.visitors, control.conversions + variant.conversions
    if not 0 < conversions < visitors:
        return math.inf
    k = SCALES**2 * control.visitors * variant.visitors / visitors * conversions / (visitors - conversions)
    goal = math.log(len(SCALES) * comparisons / ALPHA)
    slopes, offsets = k / (1 + k) / 2, np.log1p(k) / 2
    enough = float(np.min((goal + 1 + offsets) / slopes))
    return float(optimize.brentq(lambda d: np.logaddexp.reduce(d * slopes - offsets) - goal, 0, enough))


def deviance(control: Arm, variant: Arm, ratio: float) -> float:
    """Twice the log likelihood ratio against the hypothesis that the variant's rate is `ratio` times the control's."""
    return 2 * float(np.sum(special.rel_entr(*_cells(control, variant, ratio))))


def _pearson(control: Arm, variant: Arm, ratio: float) -> float:
    return sum((seen - due) ** 2 / due for seen, due in zip(*_cells(control, variant, ratio), strict=True) if due > 0)


def _cells(control: Arm, variant: Arm, ratio: float) -> tuple[list[float], list[float]]:
    """The four counts, and what the likeliest rates in that ratio would give (Miettinen and Nurminen 1985)."""
    a = ratio * (control.visitors + variant.visitors)
    b = ratio * (variant.visitors + control.conversions) + control.visitors + variant.conversions
    c = control.conversions + variant.conversions
    base = 2 * c / (b + math.sqrt(max(b * b - 4 * a * c, 0)))
    seen, due = [], []
    for arm, rate in ((control, min(base, 1)), (variant, min(base * ratio, 1))):
        seen += [arm.conversions, arm.visitors - arm.conversions]
        due += [arm.visitors * rate, arm.visitors * (1 - rate)]
    return seen, due


def _interval(statistic: Callable[[Arm, Arm, float], float], limit: float, control: Arm, variant: Arm) -> Interval:
    if math.isinf(limit) or not control.conversions + variant.conversions:
        return -1, None

    def excess(log_ratio: float) -> float:
        return min(statistic(control, variant, math.exp(log_ratio)), 2 * limit) - limit

    centre = math.log(variant.rate / control.rate) if control.rate and variant.rate else 0.0
    centre += _FURTHEST * (bool(variant.rate) - bool(control.rate))
    low, high = (
        math.expm1(optimize.brentq(excess, centre, end)) if excess(end) > 0 else None for end in (-_FURTHEST, _FURTHEST)
    )
    return -1 if low is None else low, high

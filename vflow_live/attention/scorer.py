"""The next-look model: from the cues of a scene to a Markov chain.

The log odds of look t going from i to j are `own(j, t) + pair(i, j)`. `pair` is linear in the cues of the move.
`own` blends three phases (the first look, early looks, late looks); each is a small network of the component's
cues plus the log of how much of a learned map of the screen the component takes in. To that is
added the log of the component's visibility, so that what shows nothing draws no looks.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from vflow_live.attention.chain import Chain
from vflow_live.attention.cues import GRID, OWN, PAIR, Cues
from vflow_live.base.arrays import Floats

PHASES = 3
UNITS = 12
MAX_WEIGHT = 10
SHAPES = {
    "linear": (len(OWN), PHASES),
    "hidden": (len(OWN), UNITS),
    "bias": (1, UNITS),
    "output": (UNITS, PHASES),
    "log_map": (GRID[0] * GRID[1], PHASES),
    "map_power": (1, PHASES),
    "pair": (len(PAIR), 1, 1),
}
Parameters = Mapping[str, Floats]
"""An array of each shape in SHAPES; with one more axis in front, several models at once."""

_LATE = np.eye(PHASES, dtype=np.float32)[-1:]
_BLANK = 1e-8
"""The visibility that a blank box keeps, so that a screen of nothing else still shares out its looks."""
_RESTING = 1e-5
"""The weight of staying on a component, which counts only where there is nothing else to see."""
_FAINTEST = -25.0
"""The floor of a log weight: far below any real chance, and high enough to keep products within float32."""


@dataclass(frozen=True)
class Form:
    """What a model takes for granted, beside its weights."""

    paces: tuple[float, ...] = (0.37, 0.66, 0.9, 1.21, 1.86)
    """Equally common kinds of viewer, each by the moves that they make while the average viewer makes one.

    These are the fifths of a gamma distribution, whose spread was chosen by cross-validation over training pages.
    """
    wandering: float = 0.06
    """The share of viewers whose first look falls as a late one does; chosen in the same way."""
    skips_blanks: bool = True

    def staying(self, looks: float) -> Floats:
        """For each look, the share of viewers who make it in the time in which the average one makes `looks`."""
        made = 1 + (looks - 1) * np.array(self.paces)
        return np.asarray(np.clip(made[:, None] - np.arange(np.ceil(made.max())), 0, 1).mean(0), np.float32)


def log_visibility(cues: Cues) -> Floats:
    """(B, n, 1): what is added to the own scores of every phase."""
    return np.asarray(np.log(cues.visibility() + np.float32(_BLANK)))[..., None]


def phases(looks: int) -> Floats:
    """(looks, phases): each look's blend of the phases."""
    look = np.arange(looks)
    early = np.exp((1 - look) / 2.5) * (look > 0)
    return np.stack([look == 0, early, (look > 0) - early], axis=1, dtype=np.float32)


def own_scores(weights: Parameters, own: Floats, cover: Floats) -> tuple[Floats, Floats, Floats]:
    """The scores (..., n, phases), then the units' activity and the map's mass, which training needs."""
    activity = np.tanh(own @ weights["hidden"] + weights["bias"])
    mass = cover @ np.exp(weights["log_map"]) + 1e-5
    scores = own @ weights["linear"] + activity @ weights["output"] + weights["map_power"] * np.log(mass)
    return scores, activity, mass


def _pull(own: Floats, present: Floats, blend: Floats) -> Floats:
    """(B, looks, n): the chances that the own scores give alone, for each look's blend of the phases."""
    scores = blend @ (own - 1e4 * (1 - present[..., None])).swapaxes(-1, -2)
    scores -= scores.max(-1, keepdims=True, initial=-np.inf)
    pull = np.exp(np.maximum(scores, _FAINTEST)) * present[:, None]
    return np.asarray(pull / (pull.sum(-1, keepdims=True) + 1e-30))


def to_chain(
    own: Floats, pair: Floats, present: Floats, looks: int, scrolled: bool = False, resting: float = 0
) -> Chain:
    """From own scores (B, n, phases), pair scores (B, n, n) and 1 or 0 for each component (B, n).

    A viewer who has `scrolled` here is in mid-visit: every look is a late one, and the first is already in its stride.
    """
    pull = _pull(own, present, _LATE.repeat(looks, 0) if scrolled else phases(looks))
    moves = np.exp(np.clip(pair, _FAINTEST, -_FAINTEST))
    diagonal = np.arange(own.shape[-2])
    moves[:, diagonal, diagonal] = resting
    if scrolled:
        pull[:, :1] *= pull[:, :1] @ moves + 1e-20
        pull[:, :1] /= pull[:, :1].sum(-1, keepdims=True) + 1e-30
    return Chain(pull, moves, np.ones((1, looks), np.float32))


def chain(weights: Parameters, form: Form, cues: Cues, looks: float, scrolled: bool = False) -> Chain:
    """A chain for each layout under one model, or for one layout under each of several."""
    factors = np.moveaxis(weights["pair"], -3, 0)
    terms = (factor * cue for factor, cue in zip(factors, cues.pair(), strict=True))
    pair = next(terms)
    for term in terms:
        pair += term
    own, staying = own_scores(weights, cues.own(), cues.cover())[0], form.staying(looks)
    if form.skips_blanks:
        own += log_visibility(cues)
    made = to_chain(own, pair, cues.present, len(staying), scrolled, resting=_RESTING * form.skips_blanks)
    if form.wandering and not scrolled:
        made.pull[:, :1] += form.wandering * (_pull(own, cues.present, _LATE) - made.pull[:, :1])
    return replace(made, staying=staying[None])

"""Scoring a model against a study's viewers, beside the paper's method and its baselines."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from vflow_live.attention.chain import RECORDED_LOOKS
from vflow_live.attention.features import CONTEXT, PAIRWISE, REACH, box_distances
from vflow_live.attention.forest import Forest
from vflow_live.attention.model import Model, ask, load_model
from vflow_live.attention.paper import order_term, transition_term
from vflow_live.attention.prediction import Prediction
from vflow_live.attention.visit import Visit
from vflow_live.base.arrays import Floats, Ints
from vflow_live.base.errors import InputError
from vflow_live.base.progress import Listener, Progress
from vflow_live.studies.observed import Observed
from vflow_live.studies.study import Study
from vflow_live.training.forest_fitting import fit_forests
from vflow_live.training.metrics import Guess, calibration, probe_paths, summarize
from vflow_live.training.saccadic import Habits, PageGaze
from vflow_live.training.samples import Sample, prepare
from vflow_live.training.train import fit_model, starting_point

FORMAT = 1
DEFAULT_FOLDS = 5
OURS = "next-look model"
ABLATIONS: dict[str, Sequence[str]] = {
    "all features": (),
    **{f"without {name}": (name,) for name in (*PAIRWISE, *CONTEXT)},
    "without context features": CONTEXT,
}
"""The rows of the paper's Table 1, each with the features that it leaves out."""


@dataclass(frozen=True)
class Fold:
    train: list[Sample]
    test: list[Sample]


def evaluate(
    study: Study,
    progress: Listener,
    model: Model | None = None,
    *,
    folds: int | None = None,
    ablate: bool = False,
    strict: bool = False,
    from_bundled: bool | None = None,
) -> dict[str, Any]:
    """Score `model` (or the bundled one) on pages that it has not seen or, with `folds`, cross-validate on the study.

    Where no such page is left, or the ablation has no pages to train on, it cross-validates too.
    """
    note = None
    if folds is None:
        chosen = model or load_model()
        held_out = _held_out(study, chosen, progress)
        if held_out.test and (held_out.train or not ablate):
            scores = _score([held_out], [chosen], ablate, strict, progress)
            return {"format": FORMAT, "folds": None, "viewers_apart": False, "note": None, **scores}
        cause = "--ablate needs pages to train on" if held_out.test else "The model was trained on these pages"
        note = f"{cause}, so these are the scores of models trained again on each fold."
    pages = [page for page in study.pages if not page.held_out] or study.pages
    samples = prepare(study, pages, progress, recut=True)
    parts = split(samples, folds or min(DEFAULT_FOLDS, len(samples)), study.identifies_viewers)
    base = starting_point(len(samples), from_bundled)
    if base is not None and any(sample.fingerprint in base.origin.pages for sample in samples):
        base = None  # It has seen pages that the folds are about to hold out.
    models = []
    for number, fold in enumerate(parts, start=1):
        progress(Progress("score", f"Training on fold {number} of {len(parts)}"))
        models.append(fit_model(fold.train, base, "fold", lambda _: None, resample=False))
    scores = _score(parts, models, ablate, strict, progress)
    return {"format": FORMAT, "folds": len(parts), "viewers_apart": study.identifies_viewers, "note": note, **scores}


def split(samples: Sequence[Sample], count: int, viewers_apart: bool) -> list[Fold]:
    """Each page is tested once. With `viewers_apart`, by half of the viewers, while the other half trains."""
    pictures = sorted({sample.fingerprint for sample in samples})
    if not 2 <= count <= len(pictures):
        raise InputError(
            f"Cannot make {max(count, 2)} folds of {len(pictures)} different pages. Use fewer folds or more pages."
        )
    viewers = sorted({scanpath.viewer for sample in samples for scanpath in sample.scanpaths})
    shuffled = [viewers[place] for place in np.random.default_rng(0).permutation(len(viewers))]
    halves = [set(shuffled[0::2]), set(shuffled[1::2])] if viewers_apart else [set(viewers)] * 2
    folds = []
    for number in range(count):
        tested = set(pictures[number::count])
        train = [sample.seen_by(halves[number % 2]) for sample in samples if sample.fingerprint not in tested]
        test = [sample.seen_by(halves[1 - number % 2]) for sample in samples if sample.fingerprint in tested]
        folds.append(Fold(*([sample for sample in part if sample.scanpaths] for part in (train, test))))
    if not (folds := [fold for fold in folds if fold.train and fold.test]):
        raise InputError("The study has too few viewers to keep them apart between folds. Record at least two a page.")
    return folds


def _held_out(study: Study, model: Model, progress: Listener) -> Fold:
    """The test split or, without one, every page; less those that the model was trained on."""
    samples = prepare(study, [page for page in study.pages if page.held_out] or study.pages, progress, recut=False)
    known = set(model.origin.pages)
    test = [sample for sample in samples if sample.fingerprint not in known]
    if 0 < len(test) < len(samples):
        progress(Progress("score", f"Leaving out {len(samples) - len(test)} pages that the model was trained on"))
    others = [page for page in study.pages if not page.held_out]
    return Fold(prepare(study, others, progress, recut=False) if test and len(others) < len(study.pages) else [], test)


def _score(
    folds: Sequence[Fold], models: Sequence[Model], ablate: bool, strict: bool, progress: Listener
) -> dict[str, Any]:
    methods: dict[str, list[Guess]] = defaultdict(list)
    ablations: dict[str, list[Guess]] = defaultdict(list)
    random = np.random.default_rng(0)
    for fold, model in zip(folds, models, strict=True):
        progress(Progress("score", f"Scoring {len(fold.test)} page{'' if len(fold.test) == 1 else 's'}"))
        habits = Habits([_recording(sample) for sample in fold.train or fold.test])
        simulators = {"Boccignone and Ferraro": habits.levy_flights, "Le Meur and Coutrot": habits.biased_saccades}
        for sample in fold.test:
            methods[OURS].append(_next_look(model, sample, strict))
            methods["paper's forests"].append(_forests(model.forests, sample))
            for name, simulate in simulators.items():
                viewers = Observed.of(simulate(_recording(sample), random), sample.scene.visible[0])
                methods[name].append(
                    Guess(viewers.order, viewers.transition, viewers.match_rates(_paths(sample), strict))
                )
        for name, without in ABLATIONS.items() if ablate else ():
            progress(Progress("score", f"Fitting the forests: {name}"))
            forests = fit_forests([(sample.scene, sample.observed) for sample in fold.train], without)
            ablations[name] += [_forests(forests, sample) for sample in fold.test]

    samples = [sample for fold in folds for sample in fold.test]
    truths, paths = [sample.observed for sample in samples], [_paths(sample) for sample in samples]
    rates = np.concatenate([truth.match_rates(own, strict) for truth, own in zip(truths, paths, strict=True)])
    rows = {name: summarize(guesses, truths, rates) for name, guesses in methods.items()}
    return {
        "pages": len(samples),
        "strict": strict,
        **rows[OURS],
        "match_rate": calibration(methods[OURS], rates),
        "methods": rows,
        "ablation": {name: summarize(guesses, truths, rates) for name, guesses in ablations.items()},
    }


def _paths(sample: Sample) -> Ints:
    return probe_paths(sample.scene.visible[0])


def _recording(sample: Sample) -> PageGaze:
    return sample.scene.size, [scanpath.points for scanpath in sample.scanpaths]


def _next_look(model: Model, sample: Sample, strict: bool) -> Guess:
    prediction = Prediction(model, Visit.of(model, sample.scene, strict))
    rates = [prediction.match_rate(path, RECORDED_LOOKS) for path in _paths(sample).tolist()]
    return Guess(prediction.order, prediction.transition, np.array(rates))


def _forests(forests: Mapping[str, Forest], sample: Sample) -> Guess:
    """A path's score is the paper's attention energy, negated."""
    everything = np.arange(sample.observed.count)
    order, transition = (ask(forests[name], sample.scene, everything, everything) for name in ("order", "transition"))
    neighbours = box_distances(sample.scene) < REACH
    energies: list[Floats] = [
        order_term(order[:, path][..., path])
        + transition_term(transition[:, path[:-1]], neighbours[:, path[:-1]], path)
        for path in _paths(sample).tolist()
    ]
    return Guess(order[0], transition[0], -np.ravel(energies))

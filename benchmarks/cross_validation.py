"""How well the next-look model is calibrated on pages that it was not trained on. The test split is left alone.

python -m benchmarks.cross_validation STUDY
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from vflow_live.attention.chain import RECORDED_LOOKS
from vflow_live.attention.model import Model
from vflow_live.attention.scene import Scene
from vflow_live.base.arrays import Bools, Floats, Image
from vflow_live.page.colour import to_lab
from vflow_live.studies.loading import read_study
from vflow_live.studies.observed import Observed
from vflow_live.training.evaluation import split
from vflow_live.training.metrics import correlation, pomr, probe_paths
from vflow_live.training.samples import prepare
from vflow_live.training.train import fit_model


@dataclass(frozen=True, eq=False)
class Scored:
    """One page. Each array has a row of predicted values and a row of observed ones."""

    paths: dict[str, Floats]
    seen: Floats
    pomr: float | None
    kinds: dict[str, Bools]


def kinds_of_box(image: Image, scene: Scene) -> dict[str, Bools]:
    """Kinds of emphasis, by plain thresholds that the model does not use."""
    boxes, looks = scene.visible[0], scene.appearance
    _, _, width, height = boxes.T
    fill = np.linalg.norm(looks.ground[0] - looks.surround[0], axis=1)
    saturated = (fill > 20) & (np.hypot(*looks.ground[0, :, 1:].T) > 30) & (looks.picture[0] < 0.1)
    button = (width >= 60) & (width <= 320) & (height >= 22) & (height <= 70)
    crops = (image[y : y + h + 1 : 2, x : x + w + 1 : 2] for x, y, w, h in boxes.astype(int))
    spread = np.array([to_lab(crop)[..., 0].std() for crop in crops])
    apart, scatter = np.array(list(colour_among_peers(boxes, looks.mean[0]))).T
    return {
        "button-sized, no fill": button & (fill < 10),
        "button-sized, with a flat, saturated fill": button & saturated,
        "in a row or column of three or more, and like the others": apart < 10,
        "the odd one out there, in colour": (apart > 20) & (scatter < 10),
        "faint: spread of L* under 6, no fill": (spread < 6) & (fill < 10),
    }


def colour_among_peers(boxes: Floats, colours: Floats) -> Iterator[tuple[float, float]]:
    """How far each box's colour is from that of its row or column, and how far theirs are; NaN if it has none."""
    starts, middles, sizes = boxes[:, 0], boxes[:, :2] + boxes[:, 2:] / 2, np.log(boxes[:, 2:] + 1)
    for number, colour in enumerate(colours):
        alike = (np.abs(sizes - sizes[number]) < (0.5, 0.25)).all(1) & (np.arange(len(boxes)) != number)
        column, row = (np.abs(middles - middles[number]) < 10).T
        peers = colours[max(alike & row, alike & (column | (np.abs(starts - starts[number]) < 10)), key=np.sum)]
        if len(peers) < 2:
            yield np.nan, np.nan
        else:
            usual = np.median(peers, axis=0)
            yield float(np.linalg.norm(colour - usual)), float(np.median(np.linalg.norm(peers - usual, axis=1)))


def score(model: Model, image: Image, scene: Scene, observed: Observed) -> Scored:
    chain, paths = model.chain(scene, RECORDED_LOOKS), probe_paths(scene.visible[0])
    steps = np.eye(observed.count, dtype=bool)[paths]
    # A rate is for a number of looks. In the same time, viewers make fewer on a page with few, large components.
    made = model.chain(scene, max(float(np.mean([len(looks) for looks in observed.looks])), 1))
    rates = {
        f"paths{' by the strict rate' * strict}, in {looks}": np.array(
            [each.advance(steps, np.eye(1, 3), strict)[0][:, -1], observed.match_rates(paths, strict)]
        )
        for looks, each in (("the page's mean number of looks", made), ("ten looks", chain))
        for strict in (False, True)
    }
    seen, order, _ = chain.first_passages()
    return Scored(rates, np.array([seen, observed.seen]), pomr(order, observed), kinds_of_box(image, scene))


def by_fifths(rates: Floats) -> str:
    """Observed over predicted, from the fifth with the lowest predictions to that with the highest."""
    fifths = np.array_split(rates[:, np.argsort(rates[0])], 5, axis=1)
    return " ".join(f"{observed.sum() / predicted.sum():.2f}" for predicted, observed in fifths)


def report(pages: Sequence[Scored]) -> Iterator[str]:
    for name, rates in {
        **{name: np.hstack([page.paths[name] for page in pages]) for name in pages[0].paths},
        "being seen": np.hstack([page.seen for page in pages]),
    }.items():
        total = rates[1].sum() / rates[0].sum()
        yield f"{name}, by fifths: {by_fifths(rates)}; in all {total:.2f}; r {correlation(*rates):.3f}"
    yield f"POMR {np.mean([page.pomr for page in pages if page.pomr is not None]):.3f}"
    draws = np.random.default_rng(0).integers(len(pages), size=(1000, len(pages)))
    matched = [page.seen * [[page.seen[1].sum() / page.seen[0].sum()], [1]] for page in pages]
    for kind in pages[0].kinds:
        sums = np.array([rates[:, page.kinds[kind]].sum(1) for page, rates in zip(pages, matched, strict=True)])
        (predicted, observed), resampled = sums.sum(0), sums[draws].sum(1)
        low, high = np.quantile(resampled[:, 1] / resampled[:, 0], [0.05, 0.95])
        count = sum(page.kinds[kind].sum() for page in pages)
        yield f"{kind}, {count} boxes: {observed / predicted:.2f} ({low:.2f} to {high:.2f})"


@click.command(help=__doc__)
@click.argument("folder", type=Path, metavar="STUDY")
@click.option("--folds", default=4, show_default=True)
def main(folder: Path, folds: int) -> None:
    study = read_study(folder)
    sources, samples = {}, []
    for page in study.pages:
        for sample in [] if page.held_out else prepare(study, [page], lambda _: None, recut=True):
            sources[sample.fingerprint] = page
            samples.append(sample)
    cuts: dict[str, list[Scored]] = {"The study's boxes": [], "Boxes like the DOM's": []}
    for fold in split(samples, folds, study.identifies_viewers):
        model = fit_model(fold.train, None, "fold", lambda _: None, resample=False)
        for sample in fold.test:
            image = sources[sample.fingerprint].picture()
            for pages, scene in zip(cuts.values(), [sample.scene, *sample.recuts[1:]], strict=False):
                pages.append(score(model, image, scene, sample.observed_on(scene)))
    for name, pages in cuts.items():
        if pages:
            click.echo("\n  ".join([f"{name}: observed over predicted (90% interval)", *report(pages)]))


if __name__ == "__main__":
    main()

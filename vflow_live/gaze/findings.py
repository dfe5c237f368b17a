"""What the viewers of a study did on each page, and how far that follows the page's designed structure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from vflow_live.base.arrays import Floats, Ints
from vflow_live.gaze.features import label_table
from vflow_live.gaze.intervals import over_viewers
from vflow_live.gaze.regions import APPEARANCES, INTENTIONS
from vflow_live.gaze.trials import PageRegions, Trial
from vflow_live.studies.observed import Observed

_COMMONEST_PAIRS = 8


@dataclass(frozen=True, eq=False)
class PageFindings:
    page: PageRegions
    trials: list[Trial]

    @cached_property
    def observed(self) -> Observed:
        """Over the page's regions, with each trial as a viewer. One without a usable fixation says nothing."""
        count = len(self.page.regions.boxes) if self.page.regions else 0
        usable = [trial for trial in self.trials if len(trial.seen)] or self.trials
        return Observed([trial.looks.regions for trial in usable], count)

    @cached_property
    def refixations(self) -> dict[str, Any]:
        """X-Y-X patterns, which suggest that two regions are being compared."""
        pairs: Counter[tuple[int, int]] = Counter()
        viewers: dict[tuple[int, int], set[str]] = {}
        chances = 0
        for trial in self.trials:
            looks = trial.looks.regions
            chances += max(len(looks) - 2, 0)
            for place in np.flatnonzero(looks[:-2] == looks[2:]):
                low, high = sorted(looks[place : place + 2].tolist())
                pairs[low, high] += 1
                viewers.setdefault((low, high), set()).add(trial.viewer)
        commonest = [
            {"regions": list(pair), "count": count, "viewers": len(viewers[pair]), "relation": self._relation(*pair)}
            for pair, count in pairs.most_common(_COMMONEST_PAIRS)
        ]
        return {"count": pairs.total(), "share": pairs.total() / max(chances, 1), "commonest": commonest}

    @cached_property
    def structure(self) -> dict[str, dict[str, Any]]:
        return compliance(self.trials)

    def to_dict(self) -> dict[str, Any]:
        regions, observed = self.page.regions, self.observed
        described = zip(regions.numbers, regions.names, regions.boxes.tolist(), strict=True) if regions else ()
        return {
            "image": self.page.name,
            "viewers": len({trial.viewer for trial in self.trials}),
            "trials": len(self.trials),
            "fixations": sum(len(trial.seen) for trial in self.trials),
            "regions": [
                {"number": number, "name": name, "box": box, "seen": float(observed.seen[place])}
                for place, (number, name, box) in enumerate(described)
            ],
            "order": observed.order.round(4).tolist(),
            "transition": observed.transition.round(4).tolist(),
            "refixations": self.refixations,
            "structure": self.structure,
        }

    def _relation(self, first: int, second: int) -> str | None:
        assert self.page.regions
        parallel, _, ordinal = self.page.regions.intention[first, second]
        if not self.page.regions.intention[..., 0].any():
            return None
        return "ordinal" if ordinal else "parallel" if parallel else "contrast"


def by_page(trials: Sequence[Trial]) -> list[PageFindings]:
    """The pages with the most trials first."""
    pages: dict[PageRegions, list[Trial]] = {}
    for trial in trials:
        pages.setdefault(trial.page, []).append(trial)
    return sorted((PageFindings(page, own) for page, own in pages.items()), key=lambda each: -len(each.trials))


def compliance(trials: Sequence[Trial]) -> dict[str, dict[str, Any]]:
    """For each label, its share of the transitions beside its share by chance.

    By chance, the gaze leaves the same regions, and picks any other as often as people looked at that one.
    """
    rows: list[tuple[str, int, Floats, Floats]] = []
    possible = np.zeros(len(INTENTIONS) + len(APPEARANCES), bool)
    for found in by_page(trials):
        moving = [trial for trial in found.trials if len(trial.looks.regions) > 1]
        if not found.page.regions or not moving:
            continue
        labels = label_table(found.page.regions)
        possible |= labels.any((0, 1))
        by_chance = _by_chance(labels, np.concatenate([trial.looks.regions for trial in moving]))
        for trial in moving:
            sources, targets = trial.looks.regions[:-1], trial.looks.regions[1:]
            rows.append((trial.viewer, len(sources), labels[sources, targets].mean(0), by_chance[sources].mean(0)))
    if not rows:
        return {}
    viewers, counts, shares, chances = map(np.array, zip(*rows, strict=True))
    possible[INTENTIONS.index("contrast")] = possible[INTENTIONS.index("parallel")]
    result = {}
    for place, name in enumerate((*INTENTIONS, *APPEARANCES)):
        if possible[place]:
            share, interval = over_viewers(shares[:, place], viewers, counts)
            result[name] = {
                "share": share,
                "interval": interval if len(set(viewers)) > 1 else None,
                "chance": float(np.average(chances[:, place], weights=counts)),
            }
    return result


def _by_chance(labels: Floats, looks: Ints) -> Floats:
    """(n, labels): the expected labels of a transition from each region."""
    pull = np.bincount(looks, minlength=len(labels)) * (1 - np.eye(len(labels)))
    return np.asarray(np.einsum("ij,ijk->ik", pull / np.maximum(pull.sum(1, keepdims=True), 1), labels))

"""How many real viewers follow a path, beside the prediction, and the before/after tests of Pang et al. 2016."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from vflow_live.attention.chain import RECORDED_LOOKS
from vflow_live.attention.model import Model
from vflow_live.attention.prediction import MAX_LOOKS, Prediction
from vflow_live.attention.visit import Visit
from vflow_live.base.arrays import Floats
from vflow_live.base.errors import InputError
from vflow_live.base.intervals import wilson
from vflow_live.base.tables import read_table
from vflow_live.base.text import folded
from vflow_live.gaze.findings import PageFindings
from vflow_live.gaze.trials import PageRegions, Trial
from vflow_live.measure.request import Request, Selector
from vflow_live.studies.observed import Observed, assign
from vflow_live.studies.stimuli import listed

Case = tuple[str | None, Sequence[Selector]]
"""An image, or None for the study's only one, and a path on it."""


@dataclass(frozen=True, eq=False)
class Followed:
    """One path on one page. Only each viewer's first trial counts, so that the viewers are independent."""

    found: PageFindings
    path: list[int]
    model: Model
    strict: bool = False

    @cached_property
    def trials(self) -> list[Trial]:
        firsts: dict[str, Trial] = {}
        for trial in self.found.trials:
            if len(trial.seen):
                firsts.setdefault(trial.viewer, trial)
        if not firsts:
            raise InputError(f"No fixation lies on {self.found.page.name}. Check the study's positions.")
        return list(firsts.values())

    @property
    def boxes(self) -> Floats:
        return self.found.page.places

    @cached_property
    def observed(self) -> Observed:
        return Observed.of([trial.seen for trial in self.trials], self.boxes)

    @property
    def followers(self) -> int:
        return self._count(self.observed)

    def seconds_to_first(self) -> list[float]:
        """When the viewers who saw the path's first component first did, if the study has times."""
        timed = [trial for trial in self.trials if trial.has_starts or trial.has_durations]
        hits = (t.starts[assign(np.nan_to_num(t.points, nan=-1e9), self.boxes) == self.path[0]] for t in timed)
        return [float(starts[0]) / 1000 for starts in hits if len(starts)]

    def to_dict(self) -> dict[str, Any]:
        """The prediction is for as many looks as each viewer made, or it would answer another question."""
        page = self.found.page
        prediction = predicted(page, self.model, self.strict)

        def rates(limit: int | None) -> dict[str, Any]:
            observed = Observed([looks[:limit] for looks in self.observed.looks], len(self.boxes))
            lengths = Counter(min(len(looks), MAX_LOOKS) for looks in observed.looks)
            expected = sum(count * prediction.match_rate(self.path, looks) for looks, count in lengths.items() if looks)
            followers, viewers = self._count(observed), len(self.trials)
            counted = {
                "followers": followers,
                "observed": followers / viewers,
                "interval": list(wilson(followers, viewers)),
            }
            return counted | {"predicted": expected / viewers}

        names = names_of(page)
        return {
            "image": page.name,
            "path": [{"number": number, "name": names[number]} for number in self.path],
            "viewers": len(self.trials),
            "median_looks": float(np.median([len(looks) for looks in self.observed.looks])),
            **rates(None),
            "ten_looks": rates(RECORDED_LOOKS),
        }

    def _count(self, observed: Observed) -> int:
        return round(float(observed.match_rates(np.array([self.path]), self.strict)[0]) * len(self.trials))


def predicted(page: PageRegions, model: Model, strict: bool = False) -> Prediction:
    return Prediction(model, Visit.of(model, model.see(page.picture(), page.places), strict))


def names_of(page: PageRegions) -> list[str]:
    return [name or f"box {number}" for number, name in enumerate(_words(page, "name"))]


def read_cases(file: Path) -> list[Case]:
    table = read_table(file, ["image", "path"], strict=True)
    return [(image, path.split(" > ")) for image, path in zip(table.text("image"), table.text("path"), strict=True)]


def resolve(page: PageRegions, steps: Sequence[Selector]) -> list[int]:
    """The box for each step: its number, its selector or its name, or a part of either that no other has."""
    if page.boxes is None or page.file is None:
        raise InputError(f"A path needs the picture of {page.name}. Add it with `vflow gaze import --image`.")
    names, selectors = [folded(name) for name in _words(page, "name")], _words(page, "selector")
    path = []
    for step in Request.checked(steps).path:
        if isinstance(step, int):
            found = [step] if 0 <= step < len(names) else []
        else:
            word = folded(step).removeprefix("text=")
            found = [number for number, selector in enumerate(selectors) if selector == step]
            found = found or [number for number, name in enumerate(names) if name == word]
            found = found or [number for number, selector in enumerate(selectors) if selector.endswith(f" {step}")]
            found = found or [number for number, name in enumerate(names) if word in name]
        if len(found) != 1:
            problem = f"fits the boxes {listed(map(str, found))}" if found else f"is none of the {len(names)} boxes"
            raise InputError(f"{step!r} {problem} of {page.name}. Give a number from the report without --path.")
        path.append(found[0])
    if len(set(path)) < len(path):
        raise InputError(f"The path names a box of {page.name} twice. Name each once.")
    return path


def carried_over(path: Sequence[int], original: PageRegions, variant: PageRegions) -> list[int]:
    """The same components in the variant, where edits may have changed their numbers."""
    steps = []
    for number in path:
        for column in ("selector", "name"):
            before, after = _words(original, column), _words(variant, column)
            if before[number] and before.count(before[number]) == after.count(before[number]) == 1:
                steps.append(after.index(before[number]))
                break
        else:
            if not any(before) or before != after:
                raise InputError(
                    f"It is unclear which box of the variant is box {number} of {original.name}. "
                    "Give it one name in both studies' boxes.csv, or give --variant-path."
                )
            steps.append(number)
    return resolve(variant, steps)


def compare(before: Followed, after: Followed) -> dict[str, Any]:
    """One path, viewer by viewer. Fisher's test gives the verdict: with few viewers the t-test is too ready."""
    counts = [(each.followers, len(each.trials)) for each in (before, after)]
    (was, now), (old, new) = (k / n for k, n in counts), (wilson(k, n) for k, n in counts)
    p_value = float(stats.fisher_exact([(k, n - k) for k, n in counts]).pvalue)
    below, above = np.hypot(now - new[0], old[1] - was), np.hypot(new[1] - now, was - old[0])  # Newcombe 1998
    return {
        "difference": now - was,
        "interval": [float(now - was - below), float(now - was + above)],
        "p_value": p_value,
        "verdict": "no clear difference" if p_value >= 0.05 else "higher" if now > was else "lower",
        "t_test": t_test(*([1.0] * k + [0.0] * (n - k) for k, n in counts)),
        "seconds_to_first": t_test(before.seconds_to_first(), after.seconds_to_first()),
    }


def t_test(before: Sequence[float], after: Sequence[float]) -> dict[str, float] | None:
    """The independent t-test of sections 7.1 and 7.2; None where nothing varies or too little was measured."""
    if min(len(before), len(after)) < 2 or np.ptp(before) + np.ptp(after) == 0:
        return None
    summaries = [(float(np.mean(each)), float(np.std(each, ddof=1)), len(each)) for each in (before, after)]
    t, p_value = stats.ttest_ind_from_stats(*summaries[1], *summaries[0])
    means = {"before": summaries[0][0], "after": summaries[1][0]}
    return means | {"t": float(t), "df": len(before) + len(after) - 2, "p_value": float(p_value)}


def _words(page: PageRegions, column: str) -> list[str]:
    if page.boxes is None:
        return []
    return page.boxes[column].fillna("").tolist() if column in page.boxes else [""] * len(page.boxes)

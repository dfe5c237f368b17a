"""What the visitors of a test have shown so far."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from vflow_live.ab import report as reports
from vflow_live.ab import splits, statistics, tested, verdict
from vflow_live.ab.counts import CONTROL, Counts, read_counts
from vflow_live.ab.next_step import next_step
from vflow_live.ab.statistics import Arm
from vflow_live.ab.statistics import Measured as Measured
from vflow_live.ab.verdict import Decision
from vflow_live.ab.weights import Split, shares
from vflow_live.base.errors import InputError
from vflow_live.base.files import to_json, write_outputs
from vflow_live.base.outputs import OUT
from vflow_live.base.text import folded
from vflow_live.measure.invocation import offered
from vflow_live.report.shipping import Step

FORMAT = 1
_STANDINGS = {1: "better", 0: "undecided", -1: "worse"}


@dataclass(frozen=True)
class Analysis:
    source: str
    outcome: Decision
    winner: str | None
    verdict: str
    sample_ratio_mismatch: bool
    sample_ratio_p_value: float
    variants: list[Measured]
    """The control first."""
    notes: list[str]
    more_visitors: int | None = None
    """About how many more visitors an undecided test needs."""
    step: Step | None = None
    """What to run next."""

    def to_dict(self) -> dict[str, Any]:
        told = {key: value for key, value in asdict(self).items() if key != "step"}
        return {"format": FORMAT, "kind": "analyze"} | told

    def save(self, folder: Path | str) -> None:
        """Write analysis.html, analysis.svg and analysis.json: names that leave the variants' own files alone."""
        files = {
            "analysis.html": reports.analysis_report(self, self.variants, self.step or _step(self, [], "")),
            "analysis.svg": reports.lift_plot(self.variants),
            "analysis.json": to_json(self.to_dict()),
        }
        write_outputs(Path(folder), files)


def _step(analysis: Analysis, exports: Sequence[tested.Tested], again: str) -> Step:
    said = verdict.Verdict(analysis.outcome, analysis.verdict, analysis.winner)
    return next_step(said, analysis.variants, exports, again)


def analyze(
    results: Path | str,
    *,
    control: str | None = None,
    weights: Split = None,
    experiment: str | None = None,
    goal: str | None = None,
    lift: float | None = None,
    exports: Path | str | None = None,
) -> Analysis:
    """Read a CSV file of totals, visitors or events, and compare each variant with the control.

    `lift` is the smallest relative lift worth having. Without `weights`, the split is the one that `export` left
    beside the file, in the folder `exports` or in vflow-out, or else an even one.
    """
    if lift is not None and not 0 < lift < math.inf:
        raise InputError("The lift must be above 0%, such as 5%.")
    path = Path(results)
    counts = read_counts(path, experiment, goal, control)
    first = _control(path, counts, control)
    arms = {first: counts.arms[first]} | counts.arms
    split = shares(weights, list(arms))
    if counts.ordered and dict(zip(arms, split, strict=True)) != dict(
        zip(counts.arms, shares(weights, list(counts.arms)), strict=True)
    ):
        raise InputError(
            f"{path}, line {counts.lines[first]}: the control is not the first row, so the order of --weights is "
            f"unclear. Name them, as in {','.join(f'{name}=1' for name in arms)}."
        )
    notes = counts.notes
    folders = [path.parent, *([Path(exports)] if exports else []), Path(OUT)]
    named_first = [Path(exports)] if exports and Path(exports) != Path(OUT) else []
    searches = (tested.found(each, list(arms)[1:], counts.experiment) for each in (named_first, [*folders, Path()]))
    exported = next(filter(None, searches), [])
    if weights is None:
        folders += [each.folder for each in exported]
        intended = _likeliest(splits.candidates(counts, list(arms), folders), [arm.visitors for arm in arms.values()])
        split, notes = intended.shares, [*notes, *filter(None, [intended.note])]
    named = ",".join(f"{name}={share:.6g}" for name, share in zip(arms, split, strict=True))
    options = {
        "--control": control,
        "--weights": weights if isinstance(weights, str | None) else named,
        "--experiment": experiment,
        "--goal": goal,
        "--lift": lift and f"{100 * lift:g}%",
        "--out": exports,
    }
    found = replace(compare(arms, split, lift), source=path.name, notes=notes)
    return replace(found, step=_step(found, exported, offered("ab analyze", path, options=options)))


def _likeliest(candidates: Sequence[splits.Intended], visitors: list[float]) -> splits.Intended:
    """The first split that the visitors fit. If they fit none, the first."""
    fitting = (c for c in candidates if statistics.mismatch_p_value(visitors, c.shares) >= statistics.MISMATCH_P)
    return next(fitting, candidates[0])


def compare(arms: dict[str, Arm], split: list[float], lift: float | None = None) -> Analysis:
    """`arms` has the control first, and `split` is their intended shares of the visitors."""
    control, *others = arms.values()
    mismatch_p = statistics.mismatch_p_value([arm.visitors for arm in arms.values()], split)
    mismatch = mismatch_p < statistics.MISMATCH_P
    measured = [
        Measured(name, int(arm.visitors), int(arm.conversions), float(arm.rate), share)
        for (name, arm), share in zip(arms.items(), split, strict=True)
    ]
    raw = [statistics.p_value(control, arm) for arm in others]
    measured[1:] = [
        replace(
            each,
            lift=float(arm.rate / control.rate - 1) if control.rate else None,
            lift_interval=statistics.lift_interval(control, arm, level),
            p_value=p_value,
            sequential_interval=statistics.sequential_interval(control, arm, len(others)),
            standing=None if mismatch else _STANDINGS[statistics.sequential_sign(control, arm, len(others))],
        )
        for each, arm, p_value, level in zip(
            measured[1:], others, statistics.holm(raw), statistics.holm_levels(raw), strict=True
        )
    ]
    said = verdict.withheld(measured) if mismatch else verdict.decide(measured, lift)
    return Analysis("", said.outcome, said.winner, said.words, mismatch, mismatch_p, measured, [], said.more_visitors)


def _control(path: Path, counts: Counts, wanted: str | None) -> str:
    def listed(names: list[str]) -> str:
        return ", ".join(f"{name[:60]!r} (line {counts.lines[name]})" for name in names)

    names = list(counts.arms)
    if len(names) < 2:
        raise InputError(f"{path} has only {listed(names) or 'a total'}. It needs the control and a variant.")
    if wanted:
        found = [name for name in names if folded(name) == folded(wanted)]
    else:
        found = [name for name in names if CONTROL.fullmatch(folded(name))]
    if len(found) != 1:
        problem = f"none is named {wanted!r}" if wanted else "it is unclear which is the control"
        raise InputError(f"{path}: of {listed(found or names)}, {problem}. Name the control with --control.")
    return found[0]

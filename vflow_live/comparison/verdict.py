"""Which design is best, in one line."""

from collections.abc import Sequence
from typing import NamedTuple

from vflow_live.base.numbers import counted, percents, times
from vflow_live.comparison.designs import Design

CLEAR = 1.05
"""A smaller ratio between two rates is within what the model gets wrong about small changes."""


class Verdict(NamedTuple):
    winner: Design | None
    words: str


def verdict_on(designs: Sequence[Design]) -> Verdict:
    """The control comes first. A design with a serious problem is out, however it scores."""
    control, *others = designs
    best, *rest = sorted((each for each in designs if not each.serious), key=lambda each: -each.mean_lift)
    out = [each for each in others if each.serious and (not rest or each.mean_lift > best.mean_lift)]
    barred = "".join(
        f" {each.name} scores {_lifts(each)}, but has {counted(len(each.serious), 'serious problem')}."
        for each in sorted(out, key=lambda each: -each.mean_lift)[:3]
    )
    if rest and any(screen.lift < 1 / CLEAR for screen in best.screens):
        return Verdict(None, f"No design is best on every viewport: {best.name} scores {_lifts(best)}.{barred}")
    if rest and best.mean_lift < CLEAR * rest[0].mean_lift:
        scores = ", and ".join(f"{each.name} scores {_lifts(each)}" for each in (best, rest[0]) if each is not control)
        rival = "" if control in (best, rest[0]) else " between the best two"
        return Verdict(None, f"Too close to call{rival}: {scores} against the control.{barred}")
    if best is control:
        beaten = f" {rest[0].name} scores {_lifts(rest[0])}." if rest else ""
        return Verdict(control, f"The control is best.{beaten}{barred}")
    gains = "; ".join(
        f"{' → '.join(percents(was.match_rate, now.match_rate))} ({times(now.lift)}) at {now.viewport}"
        for was, now in zip(control.screens, best.screens, strict=True)
    )
    return Verdict(best, f"{best.name} is best: a predicted {gains}.{barred}")


def _lifts(design: Design) -> str:
    several = len(design.screens) > 1
    return " and ".join(times(screen.lift) + f" at {screen.viewport}" * several for screen in design.screens)

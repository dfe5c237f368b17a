"""What to do about a test: ship a winner, keep the control, or wait, and for how many more visitors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from vflow_live.ab import planning, statistics
from vflow_live.ab.report import lift, lift_range
from vflow_live.ab.statistics import Arm, Measured
from vflow_live.base.numbers import counted
from vflow_live.base.text import folded

SMALLEST_LIFT = 0.02
"""Unless the user says otherwise, a smaller lift is not worth waiting for."""
_USUAL_LIFT = 0.1
"""What an estimate of visitors aims at while the counts say nothing of the lift."""
_NONE_OF, _ALL_OF = 10_000, 100
"""From so many visitors on, it is no chance if none of them converts, or all do."""
_NO_CHANCE = 0.01
"""If a variant is less likely than this to have none of the conversions, its tracking is in doubt."""

Decision = Literal["winner", "control", "undecided", "withheld"]


@dataclass(frozen=True)
class Verdict:
    outcome: Decision
    words: str
    winner: str | None = None
    more_visitors: int | None = None


def withheld(measured: Sequence[Measured]) -> Verdict:
    total = sum(each.visitors for each in measured)
    odd = max(measured, key=lambda each: (each.visitors / total - each.weight) ** 2 / each.weight)
    return Verdict(
        "withheld",
        f"No verdict: {odd.name} has {odd.visitors / total:.1%} of the visitors where {odd.weight:.1%} was intended, "
        "which chance does not explain (a sample-ratio mismatch). If the split was meant, give it with --weights. "
        "Otherwise visitors are being lost or misassigned: find the cause and start the test again.",
    )


def decide(measured: Sequence[Measured], worthwhile: float | None) -> Verdict:
    """`measured` has the control first. `worthwhile` is the smallest lift worth having, if the user named one."""
    if doubt := _doubt(measured):
        return Verdict("withheld", doubt)
    said, silent = _by_the_counts(measured, worthwhile), _silent(measured)
    doubts = " ".join(
        f"None of the {each.visitors:,} visitors of {each.name} converted, which chance hardly explains: "
        "check that its conversions are tracked, and that the page works there."
        for each in silent
    )
    if measured[0] in silent:
        return Verdict("withheld", f"No verdict. {doubts}")
    return replace(said, words=f"{said.words} {doubts}".strip())


def _silent(measured: Sequence[Measured]) -> list[Measured]:
    visitors, conversions = sum(each.visitors for each in measured), sum(each.conversions for each in measured)
    return [
        each for each in measured if not each.conversions and (1 - each.visitors / visitors) ** conversions < _NO_CHANCE
    ]


def _by_the_counts(measured: Sequence[Measured], worthwhile: float | None) -> Verdict:
    control, *variants = measured
    smallest = worthwhile or SMALLEST_LIFT
    if better := sorted((each for each in variants if each.standing == "better"), key=lambda each: -each.rate):
        return _winner(*better)
    worse = [each.name for each in variants if each.standing == "worse"]
    if len(worse) == len(variants):
        which = "every variant converts" if len(worse) > 1 else "the variant converts"
        return Verdict("control", f"Keep the control: {which} worse. You can stop the test.")
    losers = f" Worse than the control: {', '.join(worse)}." if worse else ""
    unsettled = [each for each in variants if each.standing != "worse"]
    hopeful = [each for each in unsettled if not _ruled_out(each.sequential_interval, smallest)]
    leader = max(hopeful or unsettled, key=lambda each: each.rate)
    plausible = f"{_called(leader)} could plausibly change the rate by {lift_range(leader.sequential_interval)}."
    if not hopeful:
        return Verdict(
            "control",
            f"Keep the control: a lift of {100 * smallest:.3g}% or more is ruled out. {plausible}{losers} "
            "You can stop the test." + ("" if worthwhile else " If a smaller lift would matter, give it with --lift."),
        )
    if statistics.says_little(leader.sequential_interval):
        aim = worthwhile or _USUAL_LIFT
        more = _visitors_to_find(aim, measured)
        so_far = counted(control.conversions + leader.conversions, "conversion")
        words = f"It is too early to tell: the control and {leader.name!r} have {so_far} between them."
        outlook = f"finding a lift of {100 * aim:.3g}% would take about {more:,} more visitors"
    else:
        more = _visitors_to_verdict(measured, smallest)
        words = f"No winner yet. {plausible}"
        outlook = f"if the rates stay as they are, a verdict takes about {more:,} more visitors"
    if worse:
        off = f"Switch off {', '.join(worse)}: {'they convert' if worse[1:] else 'it converts'} worse than the control."
        return Verdict("undecided", f"{off} {words} Go on with the others: {outlook}.", more_visitors=more)
    return Verdict("undecided", f"{words} Keep the test running: {outlook}.", more_visitors=more)


def _doubt(measured: Sequence[Measured]) -> str | None:
    """Counts that more visitors would not mend."""
    visitors, conversions = sum(each.visitors for each in measured), sum(each.conversions for each in measured)
    if not conversions and visitors >= _NONE_OF:
        return f"No verdict: none of {visitors:,} visitors has converted. Check that the goal is recorded and exported."
    if conversions == visitors >= _ALL_OF:
        return f"No verdict: all {visitors:,} visitors have converted. Export those who did not convert, too."
    return None


def _winner(best: Measured, *rest: Measured) -> Verdict:
    size = f" by {lift(best.lift).lstrip('+')}" if best.lift else ""
    words = f"{_called(best)} wins: it converts better than the control{size}"
    words += f" (plausibly {lift_range(best.sequential_interval)}). You can stop the test."
    if rest:
        words += f" Also better than the control: {', '.join(each.name for each in rest)}."
        words += " The test does not rank the variants among themselves."
    return Verdict("winner", words, best.name)


def _ruled_out(interval: statistics.Interval | None, smallest: float) -> bool:
    return interval is not None and interval[1] is not None and interval[1] < smallest


def _visitors_to_verdict(measured: Sequence[Measured], smallest: float) -> int:
    """How many more visitors at today's rates would show a winner, or rule out the smallest lift for every variant."""

    def decided(factor: float) -> bool:
        control, *arms = (Arm(each.visitors * factor, each.conversions * factor) for each in measured)
        intervals = [statistics.sequential_interval(control, arm, len(arms)) for arm in arms]
        return any(low > 0 for low, _ in intervals) or all(_ruled_out(each, smallest) for each in intervals)

    total = sum(each.visitors for each in measured)
    short, enough = 0.0, 1.0
    while total * enough < planning.MOST_VISITORS and not decided(1 + enough):
        short, enough = enough, 4 * enough
    for _ in range(10):
        middle = (short + enough) / 2
        short, enough = (short, middle) if decided(1 + middle) else (middle, enough)
    return _rounded(total * enough)


def _visitors_to_find(aim: float, measured: Sequence[Measured]) -> int:
    """What `ab plan` would still ask for. Half a conversion is added, since there may be none yet."""
    total = sum(each.visitors for each in measured)
    rate = min((sum(each.conversions for each in measured) + 0.5) / (total + 1), 0.99 / (1 + aim))
    planned = planning.visitors_needed(rate, aim, [each.weight for each in measured]) or planning.MOST_VISITORS
    return _rounded(max(planned - total, total))


def _rounded(visitors: float) -> int:
    return max(round(float(f"{visitors:.2g}")), 1)


def _called(variant: Measured) -> str:
    return variant.name if folded(variant.name).startswith("variant") else f"Variant {variant.name}"

"""The report of `ab analyze`, and how both it and the terminal write a test's numbers."""

from collections.abc import Sequence

from vflow_live.ab.plot import Plot, Row
from vflow_live.ab.statistics import Interval, Measured, says_little
from vflow_live.report.document import render
from vflow_live.report.shipping import Step

COLUMNS = ("Variant", "Visitors", "Conversions", "Rate", "Lift", "95% interval", "p-value")
_LARGEST = 10
"""An upper bound of more than +1,000% tells a reader no more than none."""


def lift(value: float | None) -> str:
    if value is None:
        return "–"
    digits = 0 if abs(value) >= 0.0995 or not value else 1 if abs(value) >= 0.001 else 3
    return f"{value:+,.{digits}%}".replace("-", "−") if value else "0%"


def lift_range(interval: Interval | None) -> str:
    if interval is None:
        return "–"
    if says_little(interval):
        return "too early"
    low, high = interval
    return (
        f"{lift(low)} or more"
        if high is None or high > _LARGEST * (1 + max(low, 0))
        else f"{lift(low)} to {lift(high)}"
    )


def cells(variant: Measured) -> list[str]:
    """A row under COLUMNS."""
    p = variant.p_value
    return [
        variant.name,
        f"{variant.visitors:,}",
        f"{variant.conversions:,}",
        f"{variant.rate:.{4 if 0 < variant.rate < 0.001 else 2}%}",
        lift(variant.lift),
        lift_range(variant.lift_interval),
        "–" if p is None else "<0.0001" if p < 0.0001 else f"{p:.{4 if p < 0.1 else 2}f}",
    ]


def analysis_report(result: object, variants: Sequence[Measured], step: Step) -> str:
    """The template reads the verdict and the notes from `result`."""
    rows = [(variant, cells(variant), lift_range(variant.sequential_interval)) for variant in variants]
    plot = Plot(variants)
    return render("ab", "analysis", result=result, columns=COLUMNS, rows=rows, step=step, plot=plot, figure=_figure)


def lift_plot(variants: Sequence[Measured]) -> str:
    """An SVG file."""
    return render("ab", "lift_plot", plot=Plot(variants), figure=_figure)


def _figure(plot: Plot, row: Row) -> str:
    return lift(row.value) if plot.of_lifts else cells(row.variant)[COLUMNS.index("Rate")]

"""The plot of an A/B test: where its marks lie, in percent of the axis, so that it fits any width."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from vflow_live.ab.statistics import Interval, Measured
from vflow_live.base.intervals import wilson

_TICKS = 4
"""About how many steps the axis has. More would not fit on a phone."""
_LINE = 56
"""Characters of a name on one line of the plot's own file."""


@dataclass(frozen=True)
class Row:
    variant: Measured
    value: float | None
    wide: Interval | None
    """The 95% interval, drawn as a band."""
    thin: Interval | None = None
    """The sequential interval, drawn as a line."""

    @property
    def lines(self) -> list[str]:
        return textwrap.wrap("".join(filter(str.isprintable, self.variant.name)), _LINE) or [""]


class Plot:
    """Each variant's lift or, since nothing has a lift over a control without conversions, each one's rate."""

    def __init__(self, variants: Sequence[Measured]) -> None:
        self.of_lifts = variants[0].conversions > 0
        if self.of_lifts:
            self.rows = [Row(each, each.lift, each.lift_interval, each.sequential_interval) for each in variants[1:]]
        else:
            self.rows = [Row(each, each.rate, wilson(each.conversions, each.visitors)) for each in variants]
        values = [row.value or 0 for row in self.rows]
        bounds = [bound for row in self.rows for bound in row.thin or row.wide or () if bound is not None]
        # An early interval can reach thousands of percent. It runs off the axis instead of flattening the rest.
        least, most = min([0, *bounds]), min(max([0.01 if self.of_lifts else 1e-6, *bounds]), 1 + 2 * max(0, *values))
        most = max(most, *values, -least / 4)
        rough = (most - least) / _TICKS
        power = 10 ** math.floor(math.log10(rough))
        self._step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        self._first, self._last = math.floor(least / self._step), math.ceil(most / self._step)

    def x(self, value: float | None) -> str:
        """None is beyond the axis."""
        steps = self._last if value is None else min(value / self._step, self._last)
        return f"{100 * (steps - self._first) / (self._last - self._first):.2f}%"

    def runs_off(self, value: float | None) -> bool:
        return value is None or value > self._last * self._step

    @property
    def ticks(self) -> list[tuple[float, str]]:
        values = [n * self._step for n in range(self._first, self._last + 1) if n * self._step >= -1.000001]
        sign = "+" * self.of_lifts
        return [(value, f"{100 * value:{sign},.10g}%".replace("-", "−") if value else "0") for value in values]

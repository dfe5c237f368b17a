"""What `compare` finds about each design, as plain data."""

import statistics
from dataclasses import dataclass, field
from typing import Literal

from vflow_live.measure.results import Finding, View
from vflow_live.variant.verifier.problems import Problem
from vflow_live.variant.verifier.verify import Evidence

_TINY = 1e-12


@dataclass(frozen=True)
class DesignScreen:
    """A design on one viewport."""

    viewport: str
    match_rate: float
    """0 if the design lacks or hides a step of the path."""
    lift: float
    """Over the control's rate."""
    view: View | None = field(repr=False)

    @classmethod
    def of(cls, view: View | None, control: View) -> "DesignScreen":
        rate = view.rate if view else 0.0
        return cls(str(control.device), rate, rate / max(control.rate, _TINY), view and view.cropped(view.path_depth))


@dataclass(frozen=True)
class Export:
    """A stylesheet as an A/B test gets it."""

    css: str
    """Empty if it is safe for nobody."""
    narrowed: list[str]
    """Each limit that its problems have put on it, in words."""


@dataclass
class Design:
    name: str
    kind: Literal["control", "stylesheet", "page", "picture"]
    screens: list[DesignScreen] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """The serious ones first."""
    evidence: dict[Problem, Evidence] = field(default_factory=dict, repr=False)
    export: Export | None = field(default=None, repr=False)
    findings_added: list[Finding] = field(default_factory=list, repr=False)
    findings_removed: list[Finding] = field(default_factory=list, repr=False)
    changes: list[str] = field(default_factory=list, repr=False)
    """How another page differs from the control, on the first viewport."""
    notes: list[str] = field(default_factory=list, repr=False)

    @property
    def match_rate(self) -> float:
        """On the first viewport, as is `lift`."""
        return self.screens[0].match_rate

    @property
    def lift(self) -> float:
        return self.screens[0].lift

    @property
    def view(self) -> View:
        """On the first viewport, of a design that shows the whole path, as the control does."""
        view = self.screens[0].view
        assert view
        return view

    @property
    def mean_lift(self) -> float:
        return statistics.geometric_mean(max(screen.lift, _TINY) for screen in self.screens)

    @property
    def serious(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.serious]


def where(problem: Problem) -> str:
    """In which windows, theme and state a problem shows. Empty for a fault in the text of a stylesheet."""
    if not problem.is_on_screen:
        return ""
    widths = [*map(str, problem.widths)]
    place = f"at widths from {widths[0]} to {widths[-1]} px" if widths[2:] else f"at {' and '.join(widths)} px wide"
    if problem.heights:
        place += f", in a window {' or '.join(map(str, problem.heights))} px high"
    if problem.theme:
        place += (
            f", in {problem.theme} mode" if problem.theme in ("dark", "light") else f", in the theme {problem.theme}"
        )
    return place + (f", on {problem.state}" if problem.state else "")


def told(problem: Problem) -> str:
    """One sentence."""
    return " ".join(filter(None, [problem.message, where(problem)])) + f": {problem.subject}" * bool(problem.subject)

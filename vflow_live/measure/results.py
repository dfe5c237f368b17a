"""What `inspect` finds, as plain data. Reports only render it."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from vflow_live.attention.prediction import PathForecast, Prediction
from vflow_live.attention.visit import Visit
from vflow_live.base.arrays import Image
from vflow_live.browser.device import Device, Size
from vflow_live.measure.goal import Goal
from vflow_live.measure.invocation import Invocation, repeated
from vflow_live.page.components import Box, Component
from vflow_live.page.structure import Group

Severity = Literal["critical", "serious", "moderate"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

_BENEATH = 120
"""How much of the page a picture of a path shows below its end, in pixels."""


@dataclass(frozen=True)
class Remark:
    """A finding in short."""

    rule: str
    severity: Severity
    message: str
    element: int

    def is_like(self, other: "Remark") -> bool:
        return (self.rule, self.element) == (other.rule, other.element)


@dataclass(frozen=True)
class View:
    """A page on one device, from its top down, and the gaze predicted for it."""

    screenshot: Image
    components: list[Component]
    prediction: Prediction
    """Indexed like `components`."""
    device: Device
    screen: Size
    """The size of the first screen. A phone zooms out of a page that is not made for it, so it may be larger."""
    path: list[int] = field(default_factory=list)
    forecast: PathForecast | None = None
    groups: list[Group] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Those that hold for this device only."""
    findings: list[Remark] = field(default_factory=list)
    """Only the views of a variant have these."""

    @property
    def goal(self) -> Goal:
        return Goal(self.path, self.prediction.visit.strict)

    @property
    def rate(self) -> float:
        return self.forecast.rate if self.forecast else 0.0

    @property
    def first(self) -> float:
        """The share of visitors whose first look is at the path's first component."""
        return float(self.prediction.first[self.path[0]])

    @property
    def start(self) -> int:
        """How far the page is scrolled when the visit begins."""
        scrolling = self.prediction.visit.scrolling
        return round(scrolling.start * self.screen[0] / scrolling.screen[0])

    @property
    def first_screen(self) -> Image:
        return self.screenshot[self.start : self.start + self.screen[1]]

    @property
    def path_depth(self) -> int:
        """How many pixel rows show the top of the page, the first screen of the visit and all of the path."""
        ends = [box.y + box.h for box in (self.components[number].box for number in self.path)]
        fold = self.start + self.screen[1]
        return fold if max(ends, default=0) <= fold else round(max(ends)) + _BENEATH

    def strictly(self) -> "View":
        """This view of a picture, with the paper's rate."""
        model, scene = self.prediction.model, self.prediction.scene
        strict = Prediction(model, Visit.of(model, scene, strict=True), Goal(self.path, strict=True).looks)
        return replace(self, prediction=strict, forecast=strict.explain(self.path) if self.path else None)

    def cropped(self, rows: int) -> "View":
        return replace(self, screenshot=self.screenshot[:rows])


@dataclass(frozen=True)
class Fix:
    """A job for `optimize` or, without a path, another look at the page. Both are for a visit from the top."""

    path: list[str]
    hide: list[str]
    strength: str | None = None
    first: bool = False

    def command(self, invocation: Invocation) -> str:
        words = [*repeated("--path", self.path), *["--first"] * self.first]
        words += repeated("--strength", filter(None, [self.strength]))
        top = "body" if re.search("#[^/!]", invocation.target) else None  # a fragment would be the start
        unveiled = replace(invocation, access=replace(invocation.access, hide=self.hide), start=top)
        return unveiled.command("optimize" if self.path else "inspect", *words)


@dataclass(frozen=True)
class Finding:
    """Something that is predicted to keep visitors from what the page is for."""

    rule: str
    severity: Severity
    message: str
    selector: str
    command: str
    """What to run to remove it. Empty where our edits cannot, and `help` then says what to do."""
    cost: float
    """The predicted share of visitors whom it affects, from 0 to 1."""
    consequence: str
    """The cost in words."""
    help: str
    boxes: list[Box]
    """Where it is on the page: first its own place, then those of anything else that it names."""
    fix: Fix
    """The command, as data. Without one, it has no path and hides nothing."""


@dataclass(frozen=True)
class PathStep:
    role: str
    """headline, offer, price or action."""
    name: str
    selector: str
    box: Box


@dataclass(frozen=True)
class Audit:
    findings: list[Finding]
    """Worst first."""
    steps: list[PathStep]
    """The suggested path. It is empty where the page has no main action."""
    purpose: str
    """That path in words, or why there is none."""
    command: str | None = None
    """It optimizes the page for that path."""
    rate: float | None = None
    """That path's predicted match rate. None where a banner covers some of it."""
    fix: Fix | None = None
    """The command, as data."""

    def goal(self, view: View) -> Goal:
        """What `rate` is for."""
        return replace(view.goal, path=range(len(self.steps)))

    @property
    def suggested_path(self) -> list[str]:
        return [step.selector for step in self.steps]


@dataclass(frozen=True)
class Inspection:
    target: str
    final_url: str
    title: str
    view: View
    notes: list[str]
    audit: Audit = field(default_factory=lambda: Audit([], [], ""))
    invocation: Invocation | None = None
    """None for a screenshot, which no other command takes."""

"""What a check finds, as plain data. Reports only render it."""

from dataclasses import dataclass, field
from typing import Literal

from vflow_live.base.arrays import Image
from vflow_live.browser.device import Size
from vflow_live.page.components import Box

CheckLayer = Literal["pixels", "layout", "attention", "variant"]


@dataclass(frozen=True)
class Finding:
    layer: CheckLayer
    message: str
    selector: str | None = None
    before: Box | None = None
    after: Box | None = None
    """Where its subject was and is, in pixels from the top left of the page."""
    surface: int = 0
    """The picture that shows it: 0 for the page, else an inner scroller of the page as it is now."""
    elements: tuple[int, ...] = ()
    """The injector's numbers for its subjects, the one that it names first."""
    consequence: bool = False
    """It follows from another finding, or sums them up."""
    causes: tuple[Box, ...] = ()
    """Of a move, where each thing that it is put down to was."""
    view: int = 0
    """Which of a check's comparisons found it; 0 is that of the page as it opened."""
    members: tuple[str, ...] = ()
    """The others that it speaks for, where its message says how many more there are."""


@dataclass(frozen=True)
class Crop:
    """A stretch of a surface, before and after, in pictures of one size."""

    caption: str
    before: Image
    after: Image
    highlight: Image
    """RGBA, opaque where `after` shows something that differs."""
    marks: list[tuple[int, Box | None, Box | None]]
    """The number of each finding that shows here, and its box in either picture."""
    split: int
    """Where the slider starts, as a percentage of the width."""
    former: Image | None = None
    """The same as `highlight`, for `before`."""


@dataclass(frozen=True)
class Varying:
    """Something that differed between two loads."""

    message: str
    mask: str | None
    """The selector that would cover it."""


@dataclass(frozen=True)
class Outcome:
    """One page at one viewport."""

    name: str
    target: str
    title: str
    viewport: Size | None
    """None after an error that came before any page."""
    status: Literal["passed", "failed", "recorded", "updated", "unchanged", "error"]
    layers: list[str]
    preview: Image | None
    """The first screen. None after an error."""
    findings: list[Finding] = field(default_factory=list)
    """Causes first. After an update, the changes that it approved."""
    crops: list[Crop] = field(default_factory=list)
    varying: list[Varying] = field(default_factory=list)
    match_rate: tuple[float | None, float] | None = None
    """Predicted, for the baseline and now."""
    strict: bool = False
    """Whether that is the paper's rate."""
    environment: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    loads: int = 1
    seconds: float = 0
    final_url: str = ""
    """Where the page ended up after any redirects."""
    unseen: list[str] = field(default_factory=list)
    """What could not be checked, each as the end of a verdict."""
    error: str = ""
    """Why the page could not be checked at all."""
    needs_recording: bool = False
    """The error is that no baseline could answer the check."""
    path: list[str] = field(default_factory=list)
    path_lost: bool = False
    masks: list[str] = field(default_factory=list)
    thresholds: dict[str, float] = field(default_factory=dict)
    """By layer."""

    @classmethod
    def of_error(cls, name: str, target: str, viewport: Size | None, error: str, recordable: bool = False) -> "Outcome":
        return cls(name, target, "", viewport, "error", [], None, loads=0, error=error, needs_recording=recordable)

    @property
    def approvable(self) -> bool:
        """Whether an update would help. It cannot record a path that is gone, nor approve what a variant breaks."""
        changed = self.status == "failed" and any(each.layer != "variant" for each in self.findings)
        return self.needs_recording or (changed and not self.path_lost)

    @property
    def bad(self) -> bool:
        return self.status in ("failed", "error")

    @property
    def verdict(self) -> str:
        """Such as "Passed", or "Passed for the first 800 px"."""
        return f"{self.status.capitalize()} {'' if self.bad else ', '.join(self.unseen)}".strip()

    @property
    def label(self) -> str:
        return f"{self.name} at {self.size}" if self.viewport else self.name

    @property
    def size(self) -> str:
        return "x".join(map(str, self.viewport or ()))

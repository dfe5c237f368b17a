"""What `optimize` finds, as plain data. Reports only render it."""

from dataclasses import dataclass, field
from typing import Literal

from vflow_live.measure.results import Remark, View
from vflow_live.page.components import Box, listed
from vflow_live.variant.breakpoints import LAPTOP, PHONE
from vflow_live.variant.worth import DOES_WELL, VERDICTS, WORTH_A_TEST, Worth, is_noticeable

_USUAL_WIDTHS = {"phones": 390, "tablets": 810, "desktops": 1280}


@dataclass(frozen=True)
class MatchRate:
    """Predicted share of visitors who follow the path, from 0 to 1."""

    before: float
    after: float


@dataclass(frozen=True)
class AppliedEdit:
    kind: str
    """size, spacing, colour or layout."""
    description: str
    selector: str
    css: str
    min_width: int | None
    max_width: int | None
    """The window widths at which it applies, in CSS pixels; None is unbounded."""
    lift: float
    """The predicted match rate with all edits, over the rate without this one."""
    viewport: str
    """The one that it was made for."""
    boxes: list[Box] = field(default_factory=list)
    """Where its elements lie in the picture of that viewport, with the variant."""
    boxes_before: list[Box] = field(default_factory=list)


@dataclass(frozen=True)
class DroppedEdit:
    description: str
    reason: str


@dataclass(frozen=True)
class Verification:
    kind: Literal["fresh load", "in place"]
    widths: list[int]
    dark_mode: bool


@dataclass(frozen=True)
class Optimization:
    target: str
    final_url: str
    title: str
    settings: dict[str, object]
    """objective, strength, first, only, seed, weights, viewports."""
    before: list[View]
    after: list[View]
    """A view per viewport. The two lists correspond, but their components are numbered separately."""
    edits: list[AppliedEdit]
    dropped: list[DroppedEdit]
    css: str
    energy: dict[str, tuple[float, float]]
    """Each energy term before and after; lower is better."""
    verification: Verification
    shared_notes: list[str]
    """Warnings and advice for all viewports. Each view of `after` has its own too."""
    approach: str = "best mix"
    """Which sort of edit it relies on, where a job makes several variants."""
    again: str = ""
    """The command that repeats the run, but for `--strength`. Empty where there is none, as for a caller's Page."""
    origins: list[dict[str, object]] = field(default_factory=list)
    """For each viewport, what `patch` needs to find the edits' places in the site's source."""

    @property
    def match_rate(self) -> MatchRate:
        """On the first viewport."""
        return MatchRate(self.before[0].rate, self.after[0].rate)

    @property
    def worth(self) -> Worth:
        """On the viewport where it is worth most."""
        for before, after in zip(self.before, self.after, strict=True):
            rearranges = any(edit.kind == "layout" for edit in self.edits_for(after))
            if after.rate >= WORTH_A_TEST * before.rate > 0 and (rearranges or is_noticeable(before, after)):
                return "test"
        return "ship" if self.edits else "fine" if min(view.rate for view in self.before) >= DOES_WELL else "stuck"

    @property
    def differs_on(self) -> list[str]:
        """The kinds of device that get any of its edits."""
        own = {_kind(view.device.width): view.screen[0] for view in self.after}
        return [
            kind
            for kind, width in (_USUAL_WIDTHS | own).items()
            if any((edit.min_width or 0) <= width <= (edit.max_width or width) for edit in self.edits)
        ]

    @property
    def verdict(self) -> str:
        """Its worth in words, and who would see it."""
        same = [kind for kind in _USUAL_WIDTHS if kind not in self.differs_on]
        devices = (
            f" It changes the page on {listed(self.differs_on)}" + (f", and not on {listed(same)}" if same else "")
            if self.differs_on
            else ""
        )
        return VERDICTS[self.worth] + devices + "." * bool(devices)

    @property
    def notes(self) -> list[str]:
        """All of them. Where there are several viewports, each one's notes start with its name."""
        several = len(self.after) > 1
        own = [
            f"{view.device}: {note}" if several and str(view.device) not in note else note
            for view in self.after
            for note in view.notes
        ]
        return [*own, *self.shared_notes]

    def findings_removed(self, view: View) -> list[Remark]:
        """For a view of `after`, whose own `findings` are those that remain."""
        [before] = (was for was, now in zip(self.before, self.after, strict=True) if now is view)
        return [each for each in before.findings if not any(map(each.is_like, view.findings))]

    def edits_for(self, view: View) -> list[AppliedEdit]:
        return [edit for edit in self.edits if edit.viewport == str(view.device)]


def _kind(width: int) -> str:
    return "phones" if width < PHONE else "tablets" if width < LAPTOP else "desktops"

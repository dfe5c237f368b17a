"""What goes to a worker and what comes back, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from vflow_live.base import outputs
from vflow_live.base.numbers import counted
from vflow_live.base.shell import shell
from vflow_live.base.urls import without_secrets
from vflow_live.measure.invocation import Invocation, next_folder
from vflow_live.project.file import ProjectPage
from vflow_live.regression.rerun import Rerun

THUMBNAIL = "thumbnail.jpg"
OUTPUTS = {job: (*files, THUMBNAIL) for job, files in outputs.OUTPUTS.items()}
"""The files in the folder of each kind of job."""


@dataclass(frozen=True)
class Row:
    """A job's line in the report."""

    name: str
    job: str
    target: str
    status: Literal["error", "failed", "passed", "recorded", "done"]
    """`error`: the job could not be done. `failed`: a check found a difference."""
    message: str = ""
    title: str = ""
    match_rate: float | None = None
    """Predicted, for the page as it is or, after `optimize`, with its variant."""
    match_rate_before: float | None = None
    """Predicted, without the variant or for the baseline."""
    strict: bool = False
    """Whether those are the paper's rate."""
    focus: float | None = None
    """The share of looks that is predicted to go to the three components that get most."""
    findings: int = 0
    notes: list[str] = field(default_factory=list)
    seconds: float = 0
    final_url: str = ""
    """Where the page ended up after any redirects."""
    unseen: list[str] = field(default_factory=list)
    """What a check could not see."""
    viewport: str = ""
    """The one that the message, the rate and the thumbnail are for."""
    severity: str = ""
    """Of the worst finding: critical, serious or moderate."""
    harm: float = 0
    """Of the worst finding: 3, 2 or 1 for its severity, plus up to a half for its predicted cost."""
    command: str = ""
    """What to run about the worst finding, or else to improve the page."""
    help: str = ""
    """What to change about the worst finding."""
    suggested_path: list[str] = field(default_factory=list)
    purpose: str = ""
    """Where no path was given: the suggested one in words, or why there is none."""
    approvable: bool = False
    """Whether --update would help: a check has no baseline yet, or found changes that can be approved."""

    @property
    def label(self) -> str:
        """What the report calls the page."""
        return self.title[:120].strip() or self.name

    @property
    def verdict(self) -> str:
        if self.job == "inspect" and not self.bad:
            return counted(self.findings, "finding") if self.findings else "No findings"
        return self.status.capitalize()

    @property
    def bad(self) -> bool:
        return self.status in ("error", "failed")

    @property
    def rank(self) -> tuple[Any, ...]:
        """Lowest for the worst page."""
        measures = (2 if measure is None else measure for measure in (self.match_rate, self.focus))
        return self.status != "error", not self.bad, -self.harm, -self.findings, *measures, self.name


@dataclass(frozen=True)
class JobResult:
    row: Row
    files: Mapping[str, bytes] = field(default_factory=dict)
    baseline: Mapping[str, bytes] = field(default_factory=dict)
    """The baseline that a worker on another machine recorded."""
    crashed: bool = False
    """The browser or its process died under the job, which may be no fault of the page."""
    wait_s: float | None = None
    """The job failed since its host was busy, and asked for so long a pause."""
    traceback: str = field(default="", repr=False)
    """Of the error that ended the job. It is for --verbose, and is never stored."""


@dataclass(frozen=True)
class Job:
    page: ProjectPage = field(repr=False)  # Dask logs its arguments, and a URL can hold a password
    update: bool
    limit_s: float
    shown: str
    """The target as outputs name it."""
    asked: Invocation = field(repr=False)
    """For the commands that its report offers, which must name the user's files and not a worker's copies."""
    rerun: Rerun | None = field(default=None, repr=False)
    """Of a check."""
    copies: Mapping[str, str] = field(default_factory=dict, repr=False)
    """On a cluster, the user's name for each file of which the worker has a copy."""

    @classmethod
    def of(
        cls, page: ProjectPage, update: bool, limit_s: float, rerun: Rerun | None = None, out: Path = Path(outputs.OUT)
    ) -> "Job":
        files = page.options.get("structure"), page.options.get("model")
        asked = Invocation(page.target, page.viewports, page.access, (), *files, next_folder(out / page.name))
        return cls(page, update and page.job == "check", limit_s, without_secrets(page.target), asked, rerun)

    @property
    def name(self) -> str:
        return self.page.name

    @property
    def host(self) -> str | None:
        """None for a file."""
        parts = urlsplit(self.page.target)
        return parts.hostname if parts.scheme in ("http", "https") else None

    def told(self, text: str, is_command: bool = False) -> str:
        """With the user's files in the place of the copies."""
        for copy, own in self.copies.items():
            text = text.replace(shell([copy]), shell([own])) if is_command else text.replace(copy, own)
        return text

    def row(self, **found: Any) -> Row:
        return Row(self.name, self.page.job, self.shown, strict=self.page.options.get("strict", False), **found)

    def error(self, message: str, crashed: bool = False) -> JobResult:
        return JobResult(self.row(status="error", message=message), crashed=crashed)

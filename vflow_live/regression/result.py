"""What `check` returns: its outcomes to read, to save, and to show in a notebook."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from vflow_live.base.files import to_json, write_outputs
from vflow_live.base.outputs import named
from vflow_live.page import images
from vflow_live.regression import report
from vflow_live.regression.findings import Finding, Outcome, Varying
from vflow_live.regression.rerun import Rerun
from vflow_live.report import pictures

FORMAT = 1


class Check:
    """True if every page was checked, and none failed."""

    def __init__(self, outcomes: Sequence[Outcome], rerun: Rerun | None = None) -> None:
        self.rerun = rerun
        """The commands that the report offers."""
        self.outcomes = list(outcomes)
        """One for each page and viewport."""
        self.passed = not any(outcome.bad for outcome in outcomes)
        self.errors = [outcome for outcome in outcomes if outcome.status == "error"]
        """The pages of a project that could not be checked."""
        self.ran = datetime.now().astimezone()
        self.findings: list[Finding] = [finding for outcome in outcomes for finding in outcome.findings]
        self.varying: list[Varying] = [each for outcome in outcomes for each in outcome.varying]

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """The summary that the terminal shows, so that a failed `assert` says what changed."""
        return report.plain(self.outcomes)

    def to_dict(self) -> dict[str, Any]:
        """The content of result.json."""
        head = {"format": FORMAT, "kind": "check", "time": self.ran.isoformat(timespec="seconds")}
        return head | {"passed": self.passed, "checks": list(map(_plain, self.outcomes))}

    def save(self, folder: Path | str) -> None:
        """Write report.html, result.json, junit.xml and summary.md."""
        outcomes, ran = self.outcomes, self.ran
        rerun = self.rerun and self.rerun.into(Path(folder))
        texts = report.report(outcomes, ran, rerun), to_json(self.to_dict()), report.junit(outcomes, ran)
        write_outputs(Path(folder), named("check", *texts, report.markdown(outcomes, ran)))

    def _repr_png_(self) -> bytes | None:
        shown = [side for each in self.outcomes for one in each.crops[:1] for side in (one.before, one.after)]
        shown = shown[:6] or [each.preview for each in self.outcomes if each.preview is not None][:1]
        return images.encode(pictures.stack(shown)) if shown else None


def _plain(outcome: Outcome) -> dict[str, Any]:
    keys = (
        *("name", "target", "final_url", "title", "viewport", "status", "verdict", "unseen", "error"),
        *("layers", "strict", "environment", "notes", "loads"),
    )
    told = ("layer", "message", "selector", "before", "after", "consequence", "members")
    rates = outcome.match_rate
    return {key: getattr(outcome, key) for key in keys} | {
        "seconds": round(outcome.seconds, 2),
        "match_rate": {"before": rates[0], "after": rates[1]} if rates else None,
        "findings": [{key: getattr(finding, key) for key in told} for finding in outcome.findings],
        "varying": [asdict(each) for each in outcome.varying],
    }

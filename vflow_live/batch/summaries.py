"""What each kind of job found, as a row and a thumbnail."""

from dataclasses import replace
from typing import NamedTuple, cast

import cv2
import numpy as np

from vflow_live.api.results import Attention, Variant
from vflow_live.base.arrays import Image
from vflow_live.base.outputs import REPORT
from vflow_live.base.shell import shell
from vflow_live.base.text import in_order
from vflow_live.batch.jobs import Job, Row
from vflow_live.measure.results import SEVERITIES, Inspection, Severity, View
from vflow_live.page import images
from vflow_live.regression.findings import Finding, Outcome
from vflow_live.regression.result import Check
from vflow_live.report.document import link_back
from vflow_live.report.pictures import heated
from vflow_live.variant.results import Optimization

_THUMBNAIL_SIZE = (352, 220)


class Summary(NamedTuple):
    output: Attention | Variant | Check
    row: Row
    thumbnail: bytes


def of_inspection(job: Job, found: Inspection) -> Summary:
    view, audit = found.view, found.audit
    worst = audit.findings[0] if audit.findings else None
    row = job.row(
        status="done",
        title=found.title,
        message=_first_of([finding.message for finding in audit.findings]),
        match_rate=view.rate if view.path else audit.rate,
        focus=_focus(view),
        findings=len(audit.findings),
        notes=found.notes,
        viewport=str(view.device),
        severity=worst.severity if worst else "",
        harm=_harm(worst.severity, worst.cost) if worst else 0,
        command=(worst.command if worst else audit.command) or "",
        help=worst.help if worst else "",
        suggested_path=audit.suggested_path,
        purpose="" if view.path else audit.purpose,
    )
    return Summary(Attention(found), row, _thumbnail(heated(view.cropped(view.screen[1]))))


def of_optimization(job: Job, found: Optimization) -> Summary:
    edits, before = found.edits_for(found.after[0]), found.before[0]
    suggested = cast(list[str], found.settings.get("suggested_path", []))
    row = job.row(
        status="done",
        title=found.title,
        message=_first_of([edit.description for edit in edits]),
        match_rate=found.match_rate.after,
        match_rate_before=found.match_rate.before,
        focus=_focus(found.after[0]),
        notes=found.notes,
        viewport=str(found.after[0].device),
        suggested_path=suggested,
        purpose=in_order(before.components[number].name for number in before.path) if suggested else "",
    )
    again = f"{job.told(found.again, is_command=True)} {shell(['--out', job.asked.out])}"
    variant = Variant(replace(found, again=again), staged=True)
    return Summary(variant, row, _thumbnail(found.after[0].first_screen))


def of_check(job: Job, outcomes: list[Outcome]) -> Summary:
    check = Check(outcomes, job.rerun)
    worst = max(outcomes, key=lambda each: (each.bad, max(map(_weight, each.findings), default=0), len(each.findings)))
    findings = sorted(worst.findings, key=_weight, reverse=True)
    gravest = findings[0] if findings and worst.bad else None
    partly = [outcome for outcome in outcomes if outcome.unseen]
    before, now = worst.match_rate or (None, None)
    varying = [f"Varies between loads: {each.message}" for each in check.varying]
    row = job.row(
        status="failed" if not check else "recorded" if job.update else "passed",
        title=worst.title,
        message=_first_of([finding.message for finding in findings]) or (partly[0].verdict if partly else ""),
        unseen=list(dict.fromkeys(each for outcome in outcomes for each in outcome.unseen)),
        match_rate=now,
        match_rate_before=before,
        findings=len(check.findings),
        notes=list(dict.fromkeys([*varying, *(note for outcome in outcomes for note in outcome.notes)])),
        viewport=worst.size,
        approvable=any(outcome.approvable for outcome in outcomes),
        severity=_severity(gravest) if gravest else "",
        harm=_weight(gravest) if gravest else 0,
    )
    assert worst.preview is not None
    return Summary(check, row, _thumbnail(worst.preview))


def linked_back(report: bytes) -> bytes:
    return link_back(report.decode(), f"../{REPORT}").encode()


def _severity(finding: Finding) -> Severity:
    """What is gone matters more than what has moved, and that more than what only looks different."""
    if finding.consequence:
        return "serious" if finding.layer == "attention" else "moderate"
    if finding.layer == "variant" or (finding.layer == "layout" and finding.before and not finding.after):
        return "critical"
    in_place = finding.layer == "layout" and finding.before == finding.after
    return "moderate" if in_place or finding.layer == "pixels" else "serious"


def _weight(finding: Finding) -> float:
    return _harm(_severity(finding), not finding.consequence)


def _harm(severity: Severity, cost: float) -> float:
    return len(SEVERITIES) - SEVERITIES.index(severity) + cost / 2


def _first_of(messages: list[str]) -> str:
    return "".join(messages[:1]) + (f" (and {len(messages) - 1} more)" if len(messages) > 1 else "")


def _focus(view: View) -> float:
    return min(float(np.sort(view.prediction.share)[-3:].sum()), 1)


def _thumbnail(screen: Image) -> bytes:
    scale = min(most / has for most, has in zip(_THUMBNAIL_SIZE, screen.shape[1::-1], strict=True))
    small = cv2.resize(screen, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return images.encode(np.asarray(small, np.uint8), ".jpg")

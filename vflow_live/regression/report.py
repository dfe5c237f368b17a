"""The outcomes of checks as an HTML report, JUnit XML, Markdown and plain text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from xml.etree import ElementTree

from vflow_live.base.numbers import percent
from vflow_live.base.shell import shell
from vflow_live.regression.crops import starts_within
from vflow_live.regression.findings import Crop, Finding, Outcome, Varying
from vflow_live.regression.rerun import Rerun
from vflow_live.report import layers
from vflow_live.report.document import render
from vflow_live.report.marks import Sheet
from vflow_live.report.shipping import Step

_LISTED = 10
"""Findings for each outcome in a summary. The report has them all."""
_NAMED = 3
"""Members of a grouped finding in a summary."""
_PREVIEWS = 12
"""With more outcomes than this, those that found nothing get no picture."""


def report(outcomes: Sequence[Outcome], ran: datetime, rerun: Rerun | None = None) -> str:
    ordered = sorted(outcomes, key=lambda outcome: (not outcome.bad, not outcome.findings, not outcome.unseen))
    return render(
        "regression",
        "check",
        outcomes=ordered,
        tally=tally(outcomes),
        step=next_step(outcomes, rerun),
        previews=len(outcomes) <= _PREVIEWS,
        rate=_rate,
        remedy=_remedy,
        allowed=_allowed,
        marks=_marks,
        pictured=_pictured,
        ran=_time(ran),
    )


def next_step(outcomes: Sequence[Outcome], rerun: Rerun | None) -> Step:
    """An update is offered only where it would help."""
    about = []
    if any(each.path_lost for each in outcomes):
        about.append("A path that is gone cannot be approved: bring its component back, or record another --path.")
    if any(finding.layer == "variant" for each in outcomes for finding in each.findings):
        about.append("What a variant breaks cannot be approved: make the variant again, or take it off the page.")
    about += [rerun.note] if rerun else []
    if waiting := [each for each in outcomes if each.approvable]:
        new = all(each.needs_recording for each in waiting)
        title = "Record the baseline" if new else "If you meant these changes, approve them"
        how = "The page as it is now becomes the baseline."
        how = how if rerun else "Run the check again with --update (in Python, update=True)."
        return Step(title, " ".join([how, *about]), rerun.update if rerun else "")
    title = "Fix this, then check again" if any(each.bad for each in outcomes) else "Check again after your next change"
    return Step(title, " ".join(about), rerun.check if rerun else "")


def _allowed(layer: str, threshold: float) -> str:
    if layer == "attention":
        return f"Limit: a fall of {100 * threshold:g}%"
    return f"Limit: a move of {threshold:g} px" if layer == "layout" else f"Limit: {threshold:,.0f} pixels"


def _marks(crop: Crop, side: int) -> Iterator[tuple[int, layers.Layer, bool]]:
    """Each finding's number, its marks on one side, and whether its subject is absent from that side."""
    sheet = Sheet(crop.before.shape[1], crop.before.shape[0], [])
    for number, *boxes in crop.marks:
        if box := boxes[side] or boxes[1 - side]:
            yield number, layers.marked(str(number), box, sheet), boxes[side] is None


def _pictured(outcome: Outcome) -> dict[int, int]:
    """For each finding that has a picture, the number of the one that shows it best."""
    ranked = [
        (not starts_within(box, len(crop.before)), place, number)
        for place, crop in enumerate(outcome.crops, 1)
        for number, was, now in crop.marks
        if (box := now or was)
    ]
    return {number: place for _, place, number in sorted(ranked, reverse=True)}


def tally(outcomes: Sequence[Outcome]) -> str:
    counts = Counter(each.status + " in part" * bool(each.unseen and not each.bad) for each in outcomes)
    return ", ".join(
        f"{counts[status]} {status}" + "s" * (status == "error" and counts[status] > 1)
        for status in sorted(counts, key=lambda status: (status != "failed", status != "error"))
    )


def _time(ran: datetime) -> str:
    return ran.isoformat(" ", "seconds")


def plain(outcomes: Sequence[Outcome]) -> str:
    lines = []
    for outcome in outcomes:
        lines.append(f"{outcome.verdict}: {outcome.label}")
        lines += [f"  • {line}" for line in _listed(outcome.findings)]
        lines += [f"  {line}" for line in _remarks(outcome)]
    return "\n".join(map(printable, [*lines, *([tally(outcomes)] if len(outcomes) > 1 else [])]))


def markdown(outcomes: Sequence[Outcome], ran: datetime) -> str:
    lines = [
        f"## vflow check: {tally(outcomes)}",
        "",
        f"Run at {_time(ran)}",
        "",
        "| Page | Viewport | Result | First finding |",
        "|---|---|---|---|",
    ]
    for each in outcomes:
        status = f"**{each.status}**" if each.bad else literal(each.verdict[0].lower() + each.verdict[1:])
        first = literal(each.findings[0].message if each.findings else each.error)
        lines.append(f"| {literal(each.name)} | {each.size} | {status} | {first} |")
    for each in outcomes:
        if details := [*_listed(each.findings), *_remarks(each)]:
            lines += ["", f"### {literal(each.label)}", "", *(f"- {literal(line)}" for line in details)]
    return "\n".join(lines) + "\n"


def junit(outcomes: Sequence[Outcome], ran: datetime) -> bytes:
    """A suite for each page and viewport, and a case for each layer that is on."""
    root = ElementTree.Element("testsuites", name="vflow check")
    for outcome in outcomes:
        label = printable(outcome.label)
        suite = ElementTree.SubElement(root, "testsuite", name=label, time=f"{outcome.seconds:.2f}")
        suite.set("timestamp", ran.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S"))
        if outcome.error:
            case = ElementTree.SubElement(suite, "testcase", classname=label, name="page")
            ElementTree.SubElement(case, "error", message=printable(outcome.error))
        for layer in outcome.layers:
            case = ElementTree.SubElement(suite, "testcase", classname=label, name=layer)
            messages = [printable(each.message) for each in outcome.findings if each.layer == layer]
            if messages and outcome.status == "failed":
                ElementTree.SubElement(case, "failure", message=messages[0]).text = "\n".join(
                    printable(each.message + _also(each)) for each in outcome.findings if each.layer == layer
                )
        if outcome.unseen and not outcome.bad:
            case = ElementTree.SubElement(suite, "testcase", classname=label, name="the rest of the page")
            ElementTree.SubElement(case, "skipped", message=printable(outcome.verdict))
        suite.set("skipped", str(len(suite.findall(".//skipped"))))
        ElementTree.SubElement(suite, "system-out").text = "\n".join(map(printable, _remarks(outcome)))
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        element.set("failures", str(len(element.findall(".//failure"))))
        element.set("errors", str(len(element.findall(".//error"))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _listed(findings: Sequence[Finding]) -> list[str]:
    """The first few, and the first of each layer, so that many moves do not crowd out a fall in attention."""
    firsts = {each.layer: each for each in reversed(findings)}.values()
    shown = [each for place, each in enumerate(findings) if place < _LISTED or each in firsts]
    lines = [
        each.message
        + (f"  [{each.selector}]" if each.selector and each.selector not in each.message else "")
        + _also(each, _NAMED)
        for each in shown
    ]
    return lines + ([f"and {len(findings) - len(shown)} more"] if len(findings) > len(shown) else [])


def _also(finding: Finding, most: int | None = None) -> str:
    counts = Counter(finding.members).most_common(most)
    named = [name + f" ({count} times)" * (count > 1) for name, count in counts]
    rest = len(finding.members) - sum(count for _, count in counts)
    return f"  Also: {', '.join(named)}" + f", and {rest} more in the report" * bool(rest) if named else ""


def _remarks(outcome: Outcome) -> Iterator[str]:
    if outcome.error:
        yield outcome.error.replace("\n", " ")
    if rate := _rate(outcome):
        yield f"Predicted {'strict ' * outcome.strict}match rate: {rate}"
    for each in outcome.varying:
        yield f"Varies between loads: {each.message}. {_remedy(each)}".strip()
    yield from outcome.notes


def _rate(outcome: Outcome) -> str:
    rates = [percent(rate) for rate in outcome.match_rate or () if rate is not None]
    return " → ".join(dict.fromkeys(rates))


def _remedy(varying: Varying) -> str:
    return f"Cover it with --mask {shell([varying.mask])}" if varying.mask else ""


def printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def literal(text: str) -> str:
    """A page's text must not become a link, a mention, a table cell or HTML."""
    return re.sub(r"([\\`*_\[\]<>|&~$#@!]|:(?=//)|(?<=www)\.)", r"\\\1", printable(text))

"""The few lines that the terminal shows when a command is done."""

from __future__ import annotations

import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vflow_live.base.numbers import counted, percent, percents, times
from vflow_live.base.text import in_order

if TYPE_CHECKING:
    from vflow_live.measure.results import Audit, Inspection, View
    from vflow_live.variant.results import Optimization


def of_optimization(found: Optimization, out: Path) -> str:
    lines = by_viewport(found)
    return closed(lines, found.shared_notes, f"Stylesheet: {out / 'variant.css'}\nReport: {out / 'report.html'}")


def by_viewport(found: Optimization) -> list[str]:
    """Each viewport's rate, with its own edits and notes under it."""
    lines = []
    for before, after in zip(found.before, found.after, strict=True):
        edits, goal = found.edits_for(after), after.goal
        lift = times(after.rate / max(before.rate, 1e-30))
        change = f"{' → '.join(percents(before.rate, after.rate))} ({lift})" if edits else percent(before.rate)
        where = f" at {after.device}" if len(found.after) > 1 else ""
        lines.append(f"Predicted {goal.name}{where}: {click.style(change, bold=True)}, {goal.within}")
        if found.settings.get("first"):
            first = f"{percent(before.first)} → {percent(after.first)}" if edits else percent(before.first)
            lines.append(f"Predicted chance that {after.components[after.path[0]].name} is seen first: {first}")
        lines += [f"  • {edit.description}" for edit in edits]
        lines += [f"  Finding removed: {each.message} [{each.rule}]" for each in found.findings_removed(after)]
        lines += [f"  Finding remains: {each.message} [{each.rule}, {each.severity}]" for each in after.findings]
        lines += [click.style(f"  {note}", fg="yellow") for note in after.notes]
    return [*lines, found.verdict]


def of_inspection(found: Inspection, out: Path) -> str:
    view = found.view
    order = view.prediction.viewing_order
    lines = [*_of_audit(found.audit, view, found.invocation is not None), ""]
    lines.append(f"{len(order)} components. Predicted viewing order:")
    for component in (view.components[number] for number in order[:8]):
        lines.append(f"  {component.number:>3}  {_padded(component.name, 40)} {component.selector or ''}".rstrip())
    if forecast := view.forecast:
        names = [view.components[number].name for number in view.path]
        subject = f"{view.goal.name}{' of' if names[1:] else ', for'} {in_order(names)}"
        lines.append(
            f"Predicted {subject}: {click.style(percent(forecast.rate), bold=True)} "
            f"({percent(forecast.low)} to {percent(forecast.high)}), {view.goal.within}."
            + f" Weakest step: {names[forecast.weakest]}."
            * (len(names) > 1)
        )
    return closed(lines, found.notes, f"Report: {out / 'report.html'}")


def _of_audit(audit: Audit, view: View, is_live: bool) -> list[str]:
    count = counted(len(audit.findings), "finding")
    lines = [f"{count}{', worst first' * (len(audit.findings) > 1)}:" if audit.findings else "No findings."] * is_live
    for place, each in enumerate(audit.findings, 1):
        lines.append(f"  {place}. {click.style(each.message, bold=True)} [{each.rule}, {each.severity}]")
        lines += [f"     {line}" for line in (each.consequence, each.help, each.command) if line]
    if not audit.command:
        return [*lines, audit.purpose]
    goal = audit.goal(view)
    within = f"within {goal.seconds:g} seconds{', by the strict rate' * goal.strict}"
    rate = "" if audit.rate is None else f", predicted for {percent(audit.rate)} of visitors {within}"
    return [*lines, f"Suggested path: {audit.purpose}{rate}", f"  {audit.command}"]


def _padded(text: str, columns: int) -> str:
    """Chinese, Japanese and Korean characters take two columns of a terminal."""
    return text.ljust(columns - sum(unicodedata.east_asian_width(letter) in "WF" for letter in text))


def closed(lines: list[str], notes: list[str], *files: str) -> str:
    return "\n".join([*lines, *(click.style(note, fg="yellow") for note in notes), *files])

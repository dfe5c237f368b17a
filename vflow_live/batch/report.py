"""The rows of a batch as a sortable report and as plain text."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from vflow_live.base.numbers import counted, percent
from vflow_live.batch.jobs import THUMBNAIL, Row
from vflow_live.report.document import render

_LISTED = 10
_TO_UPDATE = {
    frozenset({"error"}): "Record the baselines that are missing:",
    frozenset({"failed"}): "Open the failed checks. If their changes are intended, approve them:",
    frozenset({"error", "failed"}): "Open the failed checks. To approve them, and record the missing baselines:",
}


class Step(NamedTuple):
    words: str
    command: str
    row: Row | None = None
    """The page that it is for, which is named after the words."""
    rest: str = ""

    def __str__(self) -> str:
        return f"{self.words}{self.row.label if self.row else ''}{self.rest}"


def batch_report(name: str, started: str, rows: Sequence[Row], notes: Sequence[str], again: str = "") -> str:
    """`rows` come worst first. Thumbnails stay in the jobs' folders, so that a report of any length opens quickly.

    `again` is the command that runs this batch, if there is one.
    """
    return render(
        "batch",
        "batch",
        source=name,
        started=started,
        rows=rows,
        notes=notes,
        answer=_answer(rows),
        steps=_next_steps(rows, again),
        thumbnail=THUMBNAIL,
        has_rates=any(row.match_rate is not None for row in rows),
    )


def plain(rows: Sequence[Row], notes: Sequence[str], again: str = "") -> str:
    lines = [f"{counted(len(rows), 'job')}: {_tally(rows)}. Worst first:"]
    lines += [f"  {row.verdict.lower():11} {row.name}  {_detail(row)}".rstrip() for row in rows[:_LISTED]]
    lines += [f"  and {len(rows) - _LISTED} more"] if len(rows) > _LISTED else []
    lines += [line for step in _next_steps(rows, again) for line in (str(step), f"  {step.command}") if line.strip()]
    return "\n".join("".join(filter(str.isprintable, line)) for line in [*lines, *notes])


def _tally(rows: Sequence[Row]) -> str:
    counts = Counter(row.status for row in rows)
    return ", ".join(counted(n, status) if status == "error" else f"{n} {status}" for status, n in counts.items())


def _answer(rows: Sequence[Row]) -> str:
    """Such as "3 of 12 pages have findings. 1 job ended in an error.\""""
    kinds = {job: [row for row in rows if row.job == job and row.status != "error"] for job in ("check", "inspect")}
    variants = [row for row in rows if row.job == "optimize" and row.status != "error"]
    sentences = []
    if checks := kinds["check"]:
        failed, passed = sum(row.bad for row in checks), f"{counted(len(checks), 'check')} passed"
        done = f"{counted(len(checks), 'baseline')} recorded" if checks[0].status == "recorded" else passed
        sentences.append(f"{failed} of {counted(len(checks), 'check')} failed" if failed else done)
    if pages := kinds["inspect"]:
        found, of = sum(row.findings > 0 for row in pages), counted(len(pages), "page")
        sentences.append(
            f"{found} of {of} {'has' if found == 1 else 'have'} findings" if found else f"No findings on {of}"
        )
    if variants:
        better = sum(row.match_rate != row.match_rate_before for row in variants)
        sentences.append(f"{better} of {counted(len(variants), 'page')} got a variant")
    if errors := sum(row.status == "error" for row in rows):
        sentences.append(f"{counted(errors, 'job')} ended in an error")
    return " ".join(f"{sentence}." for sentence in sentences)


def _next_steps(rows: Sequence[Row], again: str) -> list[Step]:
    steps = []
    if again and (waiting := {row.status for row in rows if row.approvable}):
        steps.append(Step(_TO_UPDATE[frozenset(waiting)], f"{again} --update"))
    if worst := next((row for row in rows if row.command or (row.findings and row.help)), None):
        words = ("Start with ", f". {worst.message} {worst.help}") if worst.findings else ("To improve ", ":")
        steps.append(Step(words[0], worst.command, worst, words[1]))
    if again and any(row.status == "error" and not row.approvable for row in rows):
        steps.append(Step("Once the causes of the errors are mended, do those jobs again:", f"{again} --retry"))
    return steps


def _detail(row: Row) -> str:
    if row.bad or row.unseen or row.findings:
        return row.message
    if rates := [percent(rate) for rate in (row.match_rate_before, row.match_rate) if rate is not None]:
        path = f" for the suggested path, {row.purpose}" if row.purpose else ""
        return f"predicted {'strict ' * row.strict}match rate {' → '.join(dict.fromkeys(rates))}{path}"
    return row.purpose

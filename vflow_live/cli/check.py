"""`vflow check`: screenshot regression checks."""

import sys
from pathlib import Path
from typing import Any

import click

import vflow_live
from vflow_live.base.files import claim, withdraw
from vflow_live.base.outputs import OUTPUTS
from vflow_live.cli import errors, options


def _could_not_run(out: Path, error: Exception) -> None:
    """Whatever publishes the reports must find this run's error, and not the last run's verdict."""
    from vflow_live.regression.findings import Outcome
    from vflow_live.regression.rerun import NeedsRecording
    from vflow_live.regression.result import Check

    withdraw(out, "check")
    message = errors.message_of(error)
    if isinstance(error, click.UsageError):  # its message may quote a header that lost its quotes
        named = isinstance(error, click.NoSuchOption | click.MissingParameter)
        message = error.format_message() if named else "The command's arguments are wrong. Its output says how."
    rerun = error.rerun if isinstance(error, NeedsRecording) else None
    Check([Outcome.of_error("vflow check", "", None, message, rerun is not None)], rerun).save(out)


@click.command(cls=options.reporting(_could_not_run))
@click.argument("target")
@click.option("--baseline", type=Path, metavar="DIR", help="Folder of the baselines. A project file has its own.")
@click.option("--update", is_flag=True, help="Record the baselines, or approve the page as it is now.")
@options.path
@options.visit
@options.selectors("--mask", "Leave this element out of the comparison. It keeps its room.")
@options.viewports
@click.option("--pixels", metavar="N|off", help="How many pixels may differ.  [default: 0]")
@click.option("--layout", metavar="PX|off", help="How far a component may move or grow.  [default: 0.5]")
@click.option("--attention", metavar="SHARE|off", help="How much of the match rate may be lost.  [default: 10%]")
@click.option("--variant", type=Path, metavar="FILE", help="Also check that this stylesheet still fits the page.")
@click.option("--clock", metavar="DATE|off", help="The date that the page sees.  [default: 2025-01-15T12:00]")
@click.option("--page", "pages", multiple=True, metavar="NAME", help="Only this page of a project file.")
@click.option("--base", metavar="URL", help="Where the pages of a project file are served.")
@options.access
@options.model
@options.out
@options.as_json
def check(target: str, out: Path, as_json: bool, **given: Any) -> None:
    """Say what changed since a page's baseline, and whether attention moved.

    TARGET is a URL, an HTML file, a folder, or a project file (.toml) that lists pages.
    The exit status is 1 if the check fails, and 2 if a page could not be checked.

    Example: vflow check https://example.com --baseline baselines/home --update
    """
    claim(out, OUTPUTS["check"])
    withdraw(out, "check")
    chosen = {name: value for name, value in given.items() if value not in (None, (), False)}
    result = vflow_live.check(target, progress=options.progress, **chosen)
    result.save(out)
    lines = [repr(result), f"Report: {out / 'report.html'}"]
    if result.rerun and any(outcome.approvable for outcome in result.outcomes):
        lines.insert(1, f"To approve: {result.rerun.into(out).update}")
    options.finish(result.to_dict(), "\n".join(lines), as_json)
    if not result:
        sys.exit(2 if result.errors else 1)

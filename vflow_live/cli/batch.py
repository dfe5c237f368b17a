"""`vflow batch`: many pages, one report."""

import sys
from pathlib import Path
from typing import Any

import click

from vflow_live.cli import options

_DAY_S = 86_400


def _could_not_run(out: Path, _: Exception) -> None:
    from vflow_live.batch.resume import retire_report

    retire_report(out)


@click.command(cls=options.reporting(_could_not_run))
@click.argument("jobs")
@click.option(
    "--workers", type=click.IntRange(1, 4096), metavar="N", help="Jobs at once.  [default: one per core, up to 8]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
@click.option(
    "--per-host", type=click.IntRange(1), default=4, metavar="N", help="Jobs at once on a host.  [default: 4]"
)
@click.option(
    "--delay",
    type=click.FloatRange(0, _DAY_S),
    default=0,
    metavar="SECONDS",
    help="Between the starts of a host's jobs.",
)
@click.option(
    "--timeout", type=click.FloatRange(1, _DAY_S), default=300, metavar="SECONDS", help="For one job.  [default: 300]"
)
@click.option("--restart", is_flag=True, help="Do every job again, even if the last run was interrupted.")
@click.option("--retry", is_flag=True, help="Keep the last run's good results, and do the rest.")
@click.option("--update", is_flag=True, help="Record the baselines of a project file's checks.")
@click.option("--baseline", type=Path, metavar="DIR", help="Folder of the baselines, for a project file's own.")
@click.option("--base", metavar="URL", help="Where the pages of a project file are served.")
@options.path
@options.visit
@options.everywhere
@options.viewports
@options.access_in_own_browser
@options.model
@options.out
@options.as_json
def batch(jobs: str, out: Path, as_json: bool, **given: Any) -> None:
    """Work through a whole site, and write one report with the worst pages first.

    JOBS is a sitemap (a file or a URL) or a list of URLs, whose pages are inspected, or a project file (.toml).
    Run an interrupted batch again to resume it. The exit status is 1 if a job failed.

    Example: vflow batch https://example.com/sitemap.xml --hide "#cookie-banner"
    """
    from vflow_live.batch.api import run_batch

    try:
        done = run_batch(jobs, out, progress=options.progress, **given)
    except KeyboardInterrupt:
        click.echo("vflow: Interrupted. Run the same command again to resume.", err=True)
        sys.exit(130)
    options.finish(done.to_dict(), f"{done!r}\nReport: {out / 'report.html'}", as_json)
    if not done.passed:
        sys.exit(1)

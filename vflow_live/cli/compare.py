"""`vflow compare`: anyone's designs beside the page as it is."""

from pathlib import Path
from typing import Any

import click

import vflow_live
from vflow_live.base.files import claim
from vflow_live.cli import options
from vflow_live.cli.numbers import as_listed


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@click.option("--css", type=Path, multiple=True, metavar="FILE", help="A stylesheet to try on the first target.")
@options.path
@options.visit
@options.everywhere
@options.viewports
@options.components
@options.access
@options.model
@options.out
@options.as_json
def compare(targets: tuple[str, ...], out: Path, as_json: bool, **given: Any) -> None:
    """Say which design leads most visitors along a path, and what each one breaks.

    The first TARGET, unchanged, is the control. Compare it with stylesheets, or with other pages. Pictures compare
    with each other, and each --region is a step. Without --path, the path is the control's suggested one.

    Example: vflow compare https://example.com --css mine.css --css theirs.css
    """
    from vflow_live.comparison.asked import OUTPUTS

    claim(out, OUTPUTS)
    ranking = vflow_live.compare(*targets, progress=options.progress, **as_listed(targets[0], out, given))
    ranking.save(out)
    verdict, *rest = repr(ranking).split("\n")
    lines = [click.style(verdict, bold=True), *rest, f"Report: {out / 'report.html'}"]
    options.finish(ranking.to_dict(), "\n".join(lines), as_json)

"""The commands that work on a page: demo, inspect and optimize."""

from pathlib import Path
from typing import Any

import click

import vflow_live
from vflow_live.base.files import bundled, claim
from vflow_live.base.outputs import OUTPUTS
from vflow_live.browser.access import Access
from vflow_live.cli import options, summaries
from vflow_live.cli.numbers import as_listed
from vflow_live.rules.strength import STRENGTHS
from vflow_live.search.settings import KINDS, OBJECTIVES, Settings

DEMO_PAGE = "fixtures/pages/file-sharing"
DEMO_PATH = ["h1", ".allowance", ".signup"]

search = options.together(
    options.visit,
    click.option("--first", is_flag=True, help="Also make the path's first component the first thing seen."),
    options.selectors("--lock", "Leave this element's styles alone."),
    options.selectors("--separate", "Edit this element without the items that are parallel to it."),
    click.option("--only", default=",".join(KINDS), show_default=True, metavar="KINDS", help="Kinds of edit."),
    click.option(
        "--strength",
        type=click.Choice(list(STRENGTHS), case_sensitive=False),
        default=Settings.strength,
        show_default=True,
        help="How far edits may go.",
    ),
    click.option(
        "--objective",
        type=click.Choice(OBJECTIVES, case_sensitive=False),
        default=Settings.objective,
        show_default=True,
        help="Climb the match rate, or the energy of Pang et al.",
    ),
    click.option("--seed", default=Settings.seed, show_default=True, help="The same seed gives the same stylesheet."),
    options.everywhere,
    options.viewports,
)


@click.command()
@options.strict
@options.out
@options.as_json
def demo(strict: bool, out: Path, as_json: bool) -> None:
    """Optimize a bundled page, to show what you get.

    Example: vflow demo --out demo
    """
    # The page is our own, so it needs no sandbox, which not every system can provide.
    _optimize(bundled(DEMO_PAGE), out, as_json, path=DEMO_PATH, strict=strict, access=Access(sandbox=False))


@click.command()
@click.argument("target")
@options.path
@options.visit
@options.viewport
@options.components
@options.access
@options.model
@options.out
@options.as_json
def inspect(target: str, out: Path, as_json: bool, **given: Any) -> None:
    """Show what is wrong with a page, and where visitors are predicted to look.

    TARGET is a URL, an HTML file, a folder or a screenshot.

    Example: vflow inspect https://example.com --viewport phone
    """
    claim(out, OUTPUTS["inspect"])
    attention = vflow_live.inspect(target, **as_listed(target, out, given))
    attention.save(out)
    options.finish(attention.to_dict(), summaries.of_inspection(attention.inspection, out), as_json)


@click.command()
@click.argument("target")
@options.path
@search
@options.components
@options.access
@options.model
@options.out
@options.as_json
def optimize(target: str, out: Path, as_json: bool, **given: Any) -> None:
    """Write a stylesheet that leads more visitors along a path.

    TARGET is a URL, an HTML file or a folder. Without --path, the path is the page's headline, offer and main action.

    Example: vflow optimize index.html --path h1 --path .price --path "text=Buy now"
    """
    _optimize(target, out, as_json, **as_listed(target, out, given))


def _optimize(target: str | Path, out: Path, as_json: bool, **given: Any) -> None:
    claim(out, OUTPUTS["optimize"])
    variant = vflow_live.optimize(target, progress=options.progress, **given)
    variant.save(out)
    options.finish(variant.to_dict(), summaries.of_optimization(variant.optimization, out), as_json)

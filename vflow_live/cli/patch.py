"""`vflow patch`: a variant as a change to the site's source."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import vflow_live
from vflow_live.base.files import claim
from vflow_live.base.numbers import counted
from vflow_live.base.outputs import DIFF, LEFTOVER
from vflow_live.browser.access import Access
from vflow_live.cli import options

if TYPE_CHECKING:
    from vflow_live.source.results import SourcePatch

MOST_LINES, LONGEST_LINE = 300, 500
"""Of a diff in the terminal."""


@click.command()
@click.argument("results", type=Path, metavar="DIR")
@click.option("--source", type=Path, metavar="ROOT", help="The folder that holds the site's source.")
@click.option("--variant", metavar="NAME", help="Which one, if DIR holds several.")
@click.option("--write", is_flag=True, help="Change the source. Without this, the diff is only shown and saved.")
@click.option("--verify", metavar="TARGET", help="Compare this rebuilt page with the variant.")
@options.access
@click.option("--out", type=Path, metavar="DIR", help="Folder for the diff.  [default: beside the results]")
@options.as_json
def patch(results: Path, out: Path | None, as_json: bool, access: Access, **given: Any) -> None:
    """Write a variant into the site's CSS, SCSS, Less, components or Tailwind classes.

    DIR is the --out folder of `optimize` or `variants`, or a page's folder from `batch`.
    With --verify, the exit status is 1 if the page differs from the variant.

    Example: vflow patch vflow-out --source . --write
    """
    if given["verify"] is not None or given["source"] is None:
        comparison = vflow_live.patch(results, access=access, **given)
        options.finish(comparison.to_dict(), _printable(repr(comparison)), as_json)
        sys.exit(0 if comparison else 1)
    from vflow_live.api.saved import result_file
    from vflow_live.source.api import patch_source

    out = out or result_file(results).parent
    claim(out, [DIFF, LEFTOVER])
    result = patch_source(results, given["source"], given["variant"], given["write"], out)
    options.finish(result.to_dict(), _printable(_summary(result, out)), as_json)


def _summary(result: SourcePatch, out: Path) -> str:
    placed = sum(edit.placed for edit in result.edits)
    share, files = f"{placed} of {counted(len(result.edits), 'edit')}", counted(len(result.files), "file")
    if result.written:
        lines = [
            f"Wrote {share} into {files}. Rebuild the site, then check it with --verify URL.",
            f"Diff: {out / DIFF}",
        ]
    elif result.files:
        lines = [f"Placed {share} in {files}. Nothing has changed yet: add --write.", f"Diff: {out / DIFF}"]
    else:
        lines = [f"The source already has {share}." if placed else "No edit has a certain place in the source."]
    if result.leftover:
        lines.append(f"Load {out / LEFTOVER} on the page until you have written the rest.")
    return "\n\n".join(filter(None, [_abridged(result.diff), *map(str, result.edits), "\n".join(lines)]))


def _abridged(diff: str) -> str:
    """Of a minified file's line it shows the end, where new rules go."""
    lines = diff.rstrip().split("\n")
    shown = [line if len(line) <= LONGEST_LINE else f"{line[0]}…{line[-LONGEST_LINE:]}" for line in lines[:MOST_LINES]]
    return "\n".join(shown + [f"This is shortened. {DIFF} has all of it."] * (shown != lines))


def _printable(text: str) -> str:
    """Text from a page or a file cannot steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\udc80-\udcff]", lambda found: "" if found[0] == "\r" else "?", text)

"""Options and output that several commands share."""

from collections.abc import Mapping
from pathlib import Path

import click

from vflow_live.files import to_json

out = click.option(
    "--out", type=Path, default="vflow-out", show_default=True, metavar="DIR", help="Folder for the results."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON instead of a summary.")
model = click.option("--model", type=Path, metavar="FILE", help="A model from `vflow train`, for the bundled one.")


def progress(message: str) -> None:
    click.secho(message, err=True, dim=True)


def finish(result: Mapping[str, object], summary: str, as_json: bool) -> None:
    click.echo(to_json(result) if as_json else summary + "\n", nl=False)

"""`vflow mcp`: the commands as tools for a coding assistant."""

import importlib.util
from pathlib import Path

import click

from vflow_live.base.errors import InputError
from vflow_live.base.urls import web_address, without_secrets
from vflow_live.browser.access import Access
from vflow_live.cli import options


@click.command()
@options.access
@click.option(
    "--site",
    "sites",
    multiple=True,
    metavar="URL",
    help="A site that gets the --header values.  [default: servers on this machine]",
)
@options.model
@options.out
def mcp(access: Access, sites: tuple[str, ...], model: Path | None, out: Path) -> None:
    """Serve inspect, compare, optimize, check and patch to a coding assistant.

    It speaks the Model Context Protocol on standard input and output. It reads files only under the folder in which
    it starts, and writes only to --out.

    Example: claude mcp add vflow -- vflow mcp
    """
    if not importlib.util.find_spec("mcp"):
        raise InputError("This command needs the mcp package. Install it with: pip install 'vflow-live[mcp]'")
    if wrong := [site for site in sites if not web_address(site)]:
        raise InputError(f"--site {without_secrets(wrong[0])} is not an address. Give one such as https://example.com.")
    access.stored_login()  # a broken file is an error now, and not in every reply
    from vflow_live.assistant.bounds import Bounds
    from vflow_live.assistant.server import serve

    serve(Bounds(Path.cwd().resolve(), access, [str(web_address(site)) for site in sites]), out, model)

"""The commands behind the browser extension: studio, serve and extension."""

import contextlib
import threading
from pathlib import Path

import click

from vflow_live.cli import options


@click.command()
@click.argument("target", required=False)
@options.strict
@click.option("--no-sandbox", is_flag=True, help="Run Chromium without its sandbox.")
def studio(target: str | None, strict: bool, no_sandbox: bool) -> None:
    """Open a browser in which you draw a path on the live page and watch it change.

    TARGET is a URL, an HTML file or a folder. Without one, a bundled page opens.

    Example: vflow studio https://example.com
    """
    from playwright.sync_api import sync_playwright

    from vflow_live.base.files import bundled
    from vflow_live.base.urls import web_address
    from vflow_live.browser.targets import reachable, split_fragment
    from vflow_live.cli.pages import DEMO_PAGE
    from vflow_live.studio import pairing, window
    from vflow_live.studio.server import Server

    target, fragment = split_fragment(target or bundled(DEMO_PAGE))
    with (
        reachable(target) as url,
        Server(pairing.new_token(), 0, {} if web_address(target) == url else {url: target}, strict) as server,
        sync_playwright() as playwright,
        window.launched(playwright.chromium, sandbox=not no_sandbox) as context,
    ):
        window.open_panel(context, server.code, url + fragment)
        options.remark("Draw a path on the page. Close the browser to finish.")
        window.wait_until_closed(context)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8737, show_default=True, help="Port on 127.0.0.1.")
@click.option("--new-code", is_flag=True, help="Replace the pairing code, which shuts out every paired browser.")
@options.strict
def serve(port: int, new_code: bool, strict: bool) -> None:
    """Run the local server for the extension in your everyday browser.

    Example: vflow serve
    """
    from vflow_live.studio import pairing
    from vflow_live.studio.server import HOST, Server

    token = pairing.lasting_token(Path(click.get_app_dir("vflow-live"), "pairing"), new_code)
    with Server(token, port, strict=strict) as server, contextlib.suppress(KeyboardInterrupt):
        options.remark(f"Listening on {HOST}:{server.port}; Ctrl-C stops. The side panel asks once for this code:")
        click.echo(server.code)
        while not threading.Event().wait(1):  # on Windows, Ctrl-C cannot interrupt a wait without an end
            pass


@click.command()
@click.option(
    "--out", type=Path, default="vflow-out", show_default=True, metavar="DIR", help="Folder for the extension."
)
def extension(out: Path) -> None:
    """Write the unpacked extension, to load into your everyday browser.

    Example: vflow extension --out ~/vflow-extension
    """
    from vflow_live.studio.extension import unpack

    unpack(out)
    click.echo(
        f"Wrote the extension to {out.resolve()}\n"
        "1. Open chrome://extensions and switch on Developer mode.\n"
        "2. Press Load unpacked and choose that folder.\n"
        "3. Run `vflow serve`, press the extension's icon, and paste the pairing code."
    )

"""Every command that works on a page, through each interface, beside a script that only opens and photographs it.

python -m benchmarks.interfaces [small|large] [--only COMMAND] [--through INTERFACE]

Python is a process that has imported the package, and the assistant's server has answered a call before.
"""

import asyncio
import compileall
import os
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from mcp import Client, StdioServerParameters
from playwright.sync_api import sync_playwright

import vflow_live
from benchmarks import corpus
from benchmarks.speed import SCREENSHOT, VFLOW, timed
from benchmarks.studio import AT_REST, panel_beside
from vflow_live.ab.exporting import export
from vflow_live.ab.folder import save_variants
from vflow_live.measure.invocation import repeated
from vflow_live.studio import pairing, window
from vflow_live.studio.server import Server

LARGE = {"package": "@tabler/icons-webfont@3.31.0", "root": "dist", "page": "tabler-icons-filled.html", "standins": []}
"""A catalogue of a thousand icons."""
CSS = "h1 { font-size: 60px !important; color: crimson !important }"
_INK = """(step) => {
  const contents = new Range();
  contents.selectNodeContents(step);
  return (step.hasChildNodes() ? contents : step).getBoundingClientRect().toJSON();
}"""
Seconds = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Job:
    url: str
    path: list[str]
    source: Path
    only: Collection[str]

    def wants(self, command: str) -> bool:
        return not self.only or command in self.only


def on_the_command_line(job: Job, out: Path) -> Seconds:
    (sheet := out / "mine.css").write_text(CSS)
    page, check = [job.url, *repeated("--path", job.path)], ["check", job.url, "--baseline", out / "baseline"]
    commands: dict[str, list[object]] = {
        "inspect": ["inspect", job.url],
        "optimize": ["optimize", *page],
        "variants": ["variants", *page],
        "compare": ["compare", *page, "--css", sheet],
        "check --update": [*check, "--update"],
        "check": check,
        "patch": ["patch", out / "optimize", "--source", job.source],
        "ab export": ["ab", "export", out / "optimize", "--to", "snippet"],
    }
    for name, words in commands.items():
        if job.wants(name):
            yield name, timed(VFLOW, *map(str, words), "--out", str(out / name))[0]


def in_python(job: Job, out: Path) -> Seconds:
    url, path = job.url, job.path
    calls: dict[str, Callable[[], object]] = {
        "inspect": lambda: vflow_live.inspect(url).save(out / "inspect"),
        "optimize": lambda: vflow_live.optimize(url, path).save(out / "optimize"),
        "variants": lambda: save_variants(vflow_live.variants(url, path), out / "variants"),
        "compare": lambda: vflow_live.compare(url, css=[CSS], path=path).save(out / "compare"),
        "check --update": lambda: vflow_live.check(url, out / "own", update=True).save(out / "check"),
        "check": lambda: vflow_live.check(url, out / "own").save(out / "check"),
        "patch": lambda: vflow_live.patch(out / "optimize", job.source).save(out / "patch"),
        "ab export": lambda: export(out / "optimize", "snippet", out / "export"),
    }
    for name, call in calls.items():
        if job.wants(name):
            start = time.perf_counter()
            call()
            yield name, time.perf_counter() - start


def through_the_server(job: Job, out: Path) -> Seconds:
    """It reads only under its own folder, so the package's source is out of the reach of `patch`."""
    calls: dict[str, dict[str, Any]] = {
        "inspect": {},
        "optimize": {"path": job.path},
        "compare": {"path": job.path, "css": CSS},
        "check": {"baseline": "baseline"},
    }

    async def run() -> dict[str, float]:
        (out / "first.html").write_text("<h1>First</h1>")
        seconds, server = {}, StdioServerParameters(command=VFLOW, args=["mcp"], cwd=out, env=dict(os.environ))
        async with Client(server) as client:
            await client.call_tool("inspect", {"target": "first.html"})
            for name in filter(job.wants, calls):
                start = time.perf_counter()
                if (reply := await client.call_tool(name, {"target": job.url, **calls[name]})).is_error:
                    raise click.ClickException(str(reply.content))
                seconds[name] = time.perf_counter() - start
        return seconds

    yield from asyncio.run(run()).items()


def in_the_extension(job: Job, _: Path) -> Seconds:
    """On a page that is open already: the panel's first look at it, and its Optimize button."""
    with (
        Server(pairing.new_token()) as server,
        sync_playwright() as playwright,
        window.launched(playwright.chromium, sandbox=False, headless=True) as context,
    ):
        context.set_default_timeout(120_000)
        (page := context.new_page()).goto(job.url)
        start = time.perf_counter()
        panel = panel_beside(context, page, code=server.code)
        panel.wait_for_selector(AT_REST)
        yield "inspect", time.perf_counter() - start
        for place, step in enumerate(job.path):
            page.locator(step).first.scroll_into_view_if_needed()
            box = page.locator(step).first.evaluate(_INK)
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            panel.locator("#steps > li").nth(place).wait_for()
            panel.wait_for_selector(AT_REST)
        start = time.perf_counter()
        panel.click("#optimize")
        panel.locator("#result, #fruitless").locator("visible=true").first.wait_for()
        panel.wait_for_selector(AT_REST)
        yield "optimize", time.perf_counter() - start


INTERFACES = {
    "command line": on_the_command_line,
    "Python": in_python,
    "vflow mcp": through_the_server,
    "extension": in_the_extension,
}


@click.command(help=__doc__)
@click.argument("sizes", nargs=-1, type=click.Choice(["small", "large"]))
@click.option("--only", multiple=True, metavar="COMMAND")
@click.option("--through", multiple=True, type=click.Choice([*INTERFACES]))
def main(sizes: list[str], only: list[str], through: list[str]) -> None:
    compileall.compile_dir(Path(vflow_live.__file__).parent, quiet=1)  # as an install does
    [small] = corpus.pages(["shards-agency"], having="goals")
    pages = {"small": (small, small["goals"]["path"]), "large": (LARGE, ["h1", "input"])}
    for size in sizes or pages:
        page, path = pages[size]
        with corpus.serve(page) as url, tempfile.TemporaryDirectory() as out:
            base = min(timed(sys.executable, "-c", SCREENSHOT, url)[0] for _ in range(3))
            print(f"{size}: the script takes {base:.2f} s")
            job = Job(url, path, corpus.unpack(page["package"]), only)
            for interface in through or INTERFACES:
                for command, seconds in INTERFACES[interface](job, Path(out)):
                    print(f"  {interface:<14}{command:<16}{seconds / base:5.1f}x", flush=True)


if __name__ == "__main__":
    main()

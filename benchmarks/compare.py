"""Comparing one stylesheet, beside a script that only opens the page and takes a screenshot.

python -m benchmarks.compare [NAME ...]

Each tuning case of designs/ on a desktop is compared with its reference design: by `vflow compare`, and by a further
call to a `vflow mcp` that has compared that page before. Every time is the shorter of two.
"""

import asyncio
import compileall
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click
from mcp import Client, StdioServerParameters

import vflow_live
from benchmarks.designs import Case, cases
from benchmarks.speed import SCREENSHOT, VFLOW, timed
from vflow_live.measure.invocation import repeated


async def further_call(url: str, case: Case, out: str) -> float:
    seconds = []
    async with Client(StdioServerParameters(command=VFLOW, args=["mcp"], cwd=out, env=dict(os.environ))) as client:
        for attempt in range(3):
            css, start = f"{case.reference} /* {attempt} */", time.perf_counter()
            reply = await client.call_tool("compare", {"target": url, "css": css, "path": case.path})
            seconds.append(time.perf_counter() - start)
            if reply.is_error:
                raise click.ClickException(str(reply.content))
    return min(seconds[1:])


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: list[str]) -> None:
    compileall.compile_dir(Path(vflow_live.__file__).parent, quiet=1)  # as an install does
    ratios: dict[str, list[float]] = defaultdict(list)
    for case in cases():
        if case.held_back or case.viewport != "desktop" or (names and case.name not in names):
            continue
        with case.served() as url, tempfile.TemporaryDirectory() as out:
            words = ["--css", case.folder / f"{case.name}.css", *repeated("--path", case.path), "--out", out]
            base = min(timed(sys.executable, "-c", SCREENSHOT, url)[0] for _ in range(2))
            command = min(timed(VFLOW, "compare", url, *map(str, words))[0] for _ in range(2))
            call = asyncio.run(further_call(url, case, out))
        ratios["vflow compare"].append(command / base)
        ratios["a further compare through vflow mcp"].append(call / base)
        ratios["the script, in seconds"].append(base)
        click.echo(f"{case.name:<28}{base:5.2f} s {command / base:6.2f}x {call / base:6.2f}x", err=True)
    for measure, values in ratios.items():
        print(f"{measure}: median {statistics.median(values):.2f}, from {min(values):.2f} to {max(values):.2f}")


if __name__ == "__main__":
    main()

"""The speed of image comparison beside pixelmatch and odiff, of a whole check beside a screenshot, and its memory.

python -m benchmarks.regression.speed [images] [whole] [memory] [--rounds 5]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from benchmarks import corpus
from benchmarks.cost import cost_of
from benchmarks.regression import rivals
from benchmarks.speed import tall
from vflow_live.browser.chromium import QUIET_FLAGS, find
from vflow_live.browser.screenshots import MAX_PIXELS
from vflow_live.regression import pixels, png

PAGES = ["adminlte-product", "gentelella-landing", "tabler-pricing", "sb-clean-blog"]
VFLOW = str(Path(sys.executable).with_name("vflow"))
SCREENSHOT = f"""
import sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path={find()!r}, args={QUIET_FLAGS!r})
    page = browser.new_page(viewport={{"width": 1280, "height": 800}})
    page.goto(sys.argv[1])
    page.screenshot(path="page.png", full_page=True)
"""
CHANGES = {
    "a heading recoloured": "h1, h2, h3 { color: #c22 !important }",
    "everything moved": "body { translate: 0 3px }",
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def each_page() -> Iterator[tuple[str, str]]:
    for page in corpus.pages():
        if page["name"] in PAGES:
            with corpus.serve(page) as url:
                yield page["name"], url


def compared(*files: Path) -> int:
    """As in a check, where the baseline and the screenshots are decoded on different threads."""
    with ThreadPoolExecutor(2) as pool:
        before, after = pool.map(lambda file: png.decode(file.read_bytes(), MAX_PIXELS), files)
    assert before is not None and after is not None
    return pixels.compare(before[0], after[0]).count


def images(work: Path, rounds: int) -> None:
    before, after = work / "before.png", work / "after.png"
    ratios: dict[str, list[float]] = {"pixelmatch": [], "odiff": []}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find(), args=QUIET_FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        for name, url in each_page():
            page.goto(url)
            clip = page.evaluate("({ x: 0, y: 0, width: 1280, height: document.documentElement.scrollHeight })")
            page.screenshot(path=before, full_page=True, clip=clip)
            for change, css in CHANGES.items():
                page.add_style_tag(content=css)
                page.screenshot(path=after, full_page=True, clip=clip)
                ours = min(seconds(partial(compared, before, after)) for _ in range(rounds + 1))
                theirs = rivals.comparison_times(before, after, rounds)
                for tool, each in ratios.items():
                    each.append(theirs[tool] / ours)
                times = ", ".join(f"{tool} {taken * 1000:.0f} ms" for tool, taken in ({"ours": ours} | theirs).items())
                print(f"  {name}, {clip['height']} px, {change}: {times}")
    for tool, each in ratios.items():
        print(f"{statistics.geometric_mean(each):.2f}x as fast as {tool} ({min(each):.2f} to {max(each):.2f})")


def whole(work: Path, rounds: int) -> None:
    """Whole processes, taking turns."""
    ratios = []
    for name, url in each_page():
        run = partial(subprocess.run, cwd=work, check=True, capture_output=True)
        check = [VFLOW, "check", url, "--baseline", name]
        run([*check, "--update"])
        commands = check, [sys.executable, "-c", SCREENSHOT, url]
        times = [[seconds(partial(run, command)) for command in commands] for _ in range(rounds)]
        ours, plain = map(statistics.median, zip(*times, strict=True))
        ratios.append(ours / plain)
        print(f"  {name}: check {ours:.2f} s, screenshot {plain:.2f} s")
    print(
        f"a check takes {statistics.geometric_mean(ratios):.2f}x a screenshot ({min(ratios):.2f} to {max(ratios):.2f})"
    )


def memory(work: Path, _: int) -> None:
    markup = tall()
    for step, text in (("record", markup), ("pass", markup), ("fail", markup.replace("Part 48", "Part 84"))):
        (work / "index.html").write_text(text)
        command = [VFLOW, "check", "index.html", "--baseline", "tall", *(["--update"] if step == "record" else [])]
        cost = cost_of(*command, cwd=work)
        assert cost.status == (step == "fail")
        print(f"20,000 px, {step}: {cost.megabytes:.0f} MB with the browser, {cost.seconds:.1f} s")


PARTS = {"images": images, "whole": whole, "memory": memory}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", default=5)
def main(parts: tuple[str, ...], rounds: int) -> None:
    with tempfile.TemporaryDirectory() as work:
        for part in parts or PARTS:
            PARTS[part](Path(work), rounds)


if __name__ == "__main__":
    main()

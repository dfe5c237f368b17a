"""Speed, as ratios within one run, beside a script that only opens the page and takes a screenshot.

python -m benchmarks.speed [NAME ...] [--skip plain]
"""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import click
from playwright.sync_api import Page, sync_playwright

import vflow_live
from benchmarks import corpus, plain
from benchmarks.cost import cost_of
from vflow_live.attention.model import load_model
from vflow_live.browser.chromium import OFFLINE_FLAGS, QUIET_FLAGS, find
from vflow_live.browser.driven import BorrowedTab
from vflow_live.search.settings import Settings

VFLOW = str(Path(sys.executable).with_name("vflow"))
LARGE = 20_000
SCREENSHOT = f"""
import sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path={find()!r}, args={OFFLINE_FLAGS!r})
    page = browser.new_page(viewport={{"width": 1280, "height": 800}})
    page.goto(sys.argv[1])
    page.screenshot(full_page=len(sys.argv) > 2)
    browser.close()
"""
OWN_MEMORY = """
import resource, sys, vflow_live
vflow_live.optimize(sys.argv[1], sys.argv[3:]).save(sys.argv[2])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
"""
BARE_LOOP = """(element) => {
  const boxes = [...document.querySelectorAll("body *")].filter((each) => {
    const { top, width } = each.getBoundingClientRect();
    return width && top < innerHeight && !each.firstElementChild;
  });
  const start = performance.now();
  for (let i = 0; i < 200; i++) {
    element.style.setProperty("font-size", `${16 + (i % 9)}px`, "important");
    for (const each of boxes) each.getBoundingClientRect();
  }
  element.style.removeProperty("font-size");
  return 200000 / (performance.now() - start);
}"""


def timed(*command: str) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - start, output


def on_an_open_page(page: Page, paths: list[list[str]]) -> tuple[float, float]:
    """Seconds to the first improvement and to the end, for a second path."""
    vflow_live.optimize(page, paths[0]).revert()
    start = time.perf_counter()
    moments = []
    variant = vflow_live.optimize(
        page, paths[1], progress=lambda update: moments.append((update.stage, time.perf_counter() - start))
    )
    end = time.perf_counter() - start
    variant.revert()
    return next((moment for stage, moment in moments if stage == "improved"), end), end


def reflows(page: Page, path: list[str]) -> tuple[float, float] | None:
    """Per second: ours, with all that the rules need brought to Python; and a bare loop's."""
    tab = BorrowedTab.of(page)
    with tab.held():
        evaluator = plain.evaluator_for(tab, path, load_model(), Settings())
        states = [(edit,) for edit in evaluator.edits if edit.kind != "colour"]
        evaluator.forget()
        start = time.perf_counter()
        evaluator.layouts(states)
        rate = len(states) / (time.perf_counter() - start)
    return (rate, page.locator(path[0]).first.evaluate(BARE_LOOP)) if states else None


def over_the_corpus(names: Sequence[str], out: str) -> None:
    ratios: dict[str, list[float]] = defaultdict(list)
    for each in corpus.pages(names):
        with corpus.serve(each) as url:
            base = min(timed(sys.executable, "-c", SCREENSHOT, url)[0] for _ in range(2))
            whole = timed(sys.executable, "-c", SCREENSHOT, url, "full page")[0]
            path = [word for selector in each["paths"][0] for word in ("--path", selector)]
            seconds = {
                "vflow optimize": timed(VFLOW, "optimize", url, *path, "--out", out)[0],
                "vflow inspect": timed(VFLOW, "inspect", url, "--out", out)[0],
            }
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=find(), args=QUIET_FLAGS)
                page = browser.new_page(viewport={"width": 1280, "height": 800})
                page.goto(url)
                first, end = on_an_open_page(page, each["paths"])
                seconds |= {"another path, first improvement": first, "another path, finished": end}
                if rates := reflows(page, each["paths"][0]):
                    ratios["reflows per second"].append(rates[0])
                    ratios["reflows per second, bare loop"].append(rates[1])
        for measure, taken in seconds.items():
            ratios[measure].append(taken / base)
        ratios["vflow inspect, against a full-page script"].append(seconds["vflow inspect"] / whole)
        ratios["the script, in seconds"].append(base)
        click.echo(
            f"{each['name']:<24}{base:5.2f} s " + "".join(f"{s / base:6.2f}x" for s in seconds.values()), err=True
        )
    for measure, values in ratios.items():
        print(f"{measure}: median {statistics.median(values):.2f}, from {min(values):.2f} to {max(values):.2f}")


def start_up() -> None:
    bare, ours = (min(timed(*run)[0] for _ in range(10)) for run in ([sys.executable, "-c", "pass"], [VFLOW, "--help"]))
    print(f"vflow --help: {ours / bare:.1f}x python -c pass")


def catalogue(elements: int) -> str:
    picture = "<svg viewBox='0 0 4 2'><rect width=4 height=2 fill=tan /></svg>"
    card = f"<article>{picture}<h3>Item {{0}}</h3><p>${{0}}</p><button>Add</button></article>"
    style = "main { display: grid; grid-template-columns: repeat(auto-fill, minmax(130px, 1fr)); gap: 8px }"
    style += (
        "body { font: 16px sans-serif; margin: 24px } article { border: 1px solid; padding: 4px } h3, p { margin: 0 }"
    )
    cards = "".join(card.format(number) for number in range(elements // 6))
    return f"<!doctype html><style>{style}</style><h1>Catalogue</h1><main>{cards}</main>"


def table(elements: int) -> str:
    row = "<tr><td>{0}<td><a href=/{0}>Part {0}</a><td>Steel<td>8 mm<td><p>${0}</p><td>In stock<td><button>Add</button>"
    style = "body { font: 14px sans-serif; margin: 24px } table { width: 100% } p { margin: 0 }"
    return (
        f"<!doctype html><style>{style}</style><h1>Parts</h1><table>{''.join(map(row.format, range(elements // 11)))}"
    )


def tall() -> str:
    """20,000 px of few elements."""
    style = "height: 400px; background: linear-gradient(hsl({0}0 70% 85%), #fff)"
    section = f"<section style='{style}'><h2>Part {{0}}</h2>{{1}}</section>"
    parts = "".join(section.format(number, "<p>Some words to read on the way down. " * 8) for number in range(50))
    return f"<!doctype html><style>body, h2 {{ margin: 0 }}</style>{parts}"


def recording(out: str) -> None:
    """A page with a script is scrolled through once more, and a baseline that exists is compared too."""
    pages = {"catalogue": catalogue(LARGE), "table": table(LARGE), "tall": tall()}
    pages["catalogue with a script"] = pages["catalogue"] + "<script></script>"
    for number, (name, markup) in enumerate(pages.items()):
        (page := Path(out, f"recorded-{number}.html")).write_text(markup)
        base = min(cost_of(sys.executable, "-c", SCREENSHOT, page.as_uri()).processor_seconds for _ in range(2))
        for which in ("a new baseline", "over it")[: 1 + (name == "catalogue")]:
            cost = cost_of(VFLOW, "check", str(page), "--baseline", str(page.with_suffix("")), "--out", out, "--update")
            assert cost.status == 0
            print(
                f"{name}, check --update, {which}: {cost.processor_seconds / base:.1f}x the script's processor time,"
                f" {cost.megabytes:,.0f} MB with the browser"
            )


def on_large_pages(out: str) -> None:
    for write, item in ((catalogue, "article:nth-child(2)"), (table, "tr:nth-child(2)")):
        (page := Path(out, f"{write.__name__}.html")).write_text(write(LARGE))
        base = min(timed(sys.executable, "-c", SCREENSHOT, page.as_uri())[0] for _ in range(2))
        optimized, memory = timed(sys.executable, "-c", OWN_MEMORY, str(page), out, f"{item} p", "h1", f"{item} button")
        check = VFLOW, "check", str(page), "--baseline", str(Path(out, write.__name__)), "--out", out
        timed(*check, "--update")
        print(
            f"{write.__name__}, {LARGE:,} elements: optimize {optimized / base:.1f}x, with {float(memory):.0f}"
            f" MB in Python; check {timed(*check)[0] / base:.1f}x; the script {base:.1f} s"
        )


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--skip", multiple=True, type=click.Choice(["corpus", "size", "update", "plain"]))
def main(names: list[str], skip: list[str]) -> None:
    compileall.compile_dir(Path(vflow_live.__file__).parent, quiet=1)  # as an install does
    start_up()
    with tempfile.TemporaryDirectory() as out:
        if "size" not in skip:
            on_large_pages(out)
        if "update" not in skip and sys.platform == "linux":
            recording(out)
        if "corpus" not in skip:
            over_the_corpus(names, out)
    if "plain" not in skip:
        print(plain.compare(names, [0]))


if __name__ == "__main__":
    main()

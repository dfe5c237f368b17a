"""The optimizer's predicted rate as a share of a reference design's, on the same page and for the same goal.

python -m benchmarks.designs [NAME ...] [--set tuning|held-back] [--strength STRENGTH] [--pictures DIR] [--more FOLDER]

designs/cases.json lists the goals, each with a model-written stylesheet beside it that is meant for one viewport.
The held-back ones were written by eye, without any rate, and nothing is tuned on them. Both stylesheets are scored on
one new load of the page, with the bundled model. A reference design need not keep to the optimizer's rules.
"""

import contextlib
import json
import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import sync_playwright

import vflow_live
from benchmarks import corpus
from benchmarks.judge import judging
from vflow_live.attention.model import BUNDLED, load_model
from vflow_live.base.files import write_atomically
from vflow_live.base.numbers import percent
from vflow_live.browser.chromium import find
from vflow_live.browser.device import Device
from vflow_live.measure.devices import devices
from vflow_live.page import images
from vflow_live.rules.strength import STRENGTHS

DESIGNS = Path(__file__).with_name("designs")
SETS = "tuning", "held-back"
_GUTTER, _GREY = 16, 128
_SETTLE_MS = 700


@dataclass(frozen=True)
class Case:
    name: str
    page: str
    path: list[str]
    viewport: str
    held_back: bool
    folder: Path

    @property
    def set(self) -> str:
        return SETS[self.held_back]

    @property
    def reference(self) -> str:
        return (self.folder / f"{self.name}.css").read_text("utf-8")

    @contextlib.contextmanager
    def served(self) -> Iterator[str]:
        if self.folder == DESIGNS:
            with corpus.serve(*corpus.pages([self.page], having="package")) as url:
                yield url
        else:
            yield (self.folder.parent / "sites" / f"{self.page}.html").resolve().as_uri()


def cases(more: Path | None = None) -> list[Case]:
    """Ours, and those of `more` that have other names."""
    found: dict[str, Case] = {}
    for folder in [DESIGNS, more / "designs"] if more else [DESIGNS]:
        for each in json.loads((folder / "cases.json").read_bytes()):
            case = Case(
                each["name"], each["page"], each["path"], each["viewport"], each.get("held_back", False), folder
            )
            found.setdefault(case.name, case)
    return list(found.values())


def picture(url: str, device: Device, path: Sequence[str], sheets: Sequence[str]) -> bytes:
    """The page with each stylesheet from left to right, at full size, down to the last screen that holds a step."""
    shots, bottom = [], 1.0
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find()) as browser:
        context = browser.new_context(**device.context_options())
        for css in sheets:
            page = context.new_page()
            page.goto(url)
            if css:
                page.add_style_tag(content=css)
            page.wait_for_timeout(_SETTLE_MS)
            boxes = filter(None, (each.bounding_box() for step in path for each in page.locator(step).all()))
            bottom = max([bottom, *(box["y"] + box["height"] for box in boxes)])
            png = page.screenshot(full_page=True, scale="css", animations="disabled")
            shots.append(images.decode(png))
    height = math.ceil(bottom / device.height) * device.height
    padded = (np.pad(shot, ((0, height), (0, _GUTTER), (0, 0)), constant_values=_GREY) for shot in shots)
    return images.encode(np.hstack([each[:height] for each in padded]))


def measure(case: Case, strength: str, pictures: Path | None) -> tuple[float, float]:
    """Print the case, and return our lift and the reference design's."""
    (device,) = devices(case.viewport)
    with case.served() as url:
        result = vflow_live.optimize(url, case.path, viewport=device, strength=strength)
        with judging(url, case.path, device, load_model(BUNDLED), STRENGTHS[strength]) as judge:
            ours, reference = judge.score(result.css, len(result.edits)), judge.score(case.reference, 1)
        if pictures:
            sides = picture(url, device, case.path, ["", result.css, case.reference])
            write_atomically(pictures / f"{case.name}.png", sides)
            write_atomically(pictures / f"{case.name}.css", result.css)
    print(
        f"{case.name}: {percent(ours.before)}, ours {percent(ours.after)}, reference {percent(reference.after)}, "
        f"ours/reference {ours.lift / reference.lift:.2f}",
        *([edit.description for edit in result.edits] or ["No edit"]),
        *(f"Damage: {reason}" for reason in ours.damage),
        sep="\n    ",
        flush=True,
    )
    return ours.lift, reference.lift


def summary(lifts: Sequence[tuple[float, float]]) -> str:
    ours, reference = map(statistics.geometric_mean, zip(*lifts, strict=True))
    return f"ours lifts {ours:.2f}×, the reference designs {reference:.2f}×, ours/reference {ours / reference:.2f}"


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--set", "sets", type=click.Choice(SETS), multiple=True, help="Without it or names, the tuning set.")
@click.option("--strength", type=click.Choice(list(STRENGTHS)), default="normal", show_default=True)
@click.option("--pictures", type=Path, help="Save the original, ours and the reference side by side in this folder.")
@click.option(
    "--more",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with further cases in designs/, and their pages in sites/.",
)
def main(names: Sequence[str], sets: Sequence[str], strength: str, pictures: Path | None, more: Path | None) -> None:
    sets = sets or (SETS if names else ["tuning"])
    known = {case.name: case for case in cases(more) if case.set in sets}
    if unknown := set(names) - set(known):
        raise click.UsageError(f"No such case: {', '.join(sorted(unknown))}. There are {', '.join(known)}.")
    lifts: dict[str, list[tuple[float, float]]] = {}
    for name in names or known:
        lifts.setdefault(known[name].set, []).append(measure(known[name], strength, pictures))
    for name, found in lifts.items():
        print(f"Geometric means of {len(found)} {name}: {summary(found)}")


if __name__ == "__main__":
    main()

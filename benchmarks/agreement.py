"""How far predictions from a screenshot, and estimates after an edit, agree with those measured on the live page.

python -m benchmarks.agreement [NAME ...]
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import click
import cv2
import numpy as np
from playwright.sync_api import Page, sync_playwright

import vflow_live
from benchmarks import corpus
from vflow_live.attention.chain import RECORDED_LOOKS
from vflow_live.attention.prediction import Prediction
from vflow_live.attention.scene import RGB, Repaint
from vflow_live.attention.visit import Visit
from vflow_live.base.arrays import Floats
from vflow_live.browser.chromium import QUIET_FLAGS, find
from vflow_live.measure.results import View
from vflow_live.page.boxes import edges_of, shared_area
from vflow_live.page.segment import segment
from vflow_live.training.metrics import correlation, probe_paths

SAME_BOX = 0.5
"""The intersection over union from which two boxes count as one."""
CRIMSON = (200, 20, 60)
BLUE, WHITE = (37, 99, 235), (255, 255, 255)
STYLE_OF = """element => {
  const style = getComputedStyle(element);
  const ink = style.color.match(/[\\d.]+/g);
  return {size: parseFloat(style.fontSize), weight: Number(style.fontWeight), ink, leaf: !element.children.length};
}"""
CARDS = """selectors => {
  const elements = selectors.map(selector => selector && document.querySelector(selector));
  const isClear = (element, card) => element === card || (!element.matches('img, video, canvas')
    && getComputedStyle(element).background.startsWith('rgba(0, 0, 0, 0) none')
    && isClear(element.parentElement, card));
  const cards = [];
  for (const card of document.querySelectorAll('div, li, article, section, form')) {
    const inside = [...elements.keys()].filter(number => elements[number] && card.contains(elements[number]));
    const {width, height, top} = card.getBoundingClientRect();
    if (cards.length === 3 || inside.length < 2 || inside.length > 12 || card.closest('[data-card]')) continue;
    if (width > 640 || height < 80 || top > innerHeight - 80 || elements.includes(card)) continue;
    card.dataset.card = cards.length;
    cards.push(inside.map(number => ({
      number, clear: isClear(elements[number], card), ink: getComputedStyle(elements[number]).color.match(/[\\d.]+/g),
    })));
  }
  return cards;
}"""


@dataclass(frozen=True)
class Trial:
    """An edit, how the search would describe it to the model, and the components whose chances are compared."""

    name: str
    selector: str
    declarations: str
    repaints: list[Repaint]
    watched: list[int]


def overlaps(first: Floats, second: Floats) -> Floats:
    """Intersection over union, for each pair of boxes."""
    shared = shared_area(edges_of(first)[:, None], edges_of(second))
    return np.asarray(shared / (first[:, 2:].prod(1)[:, None] + second[:, 2:].prod(1) - shared + 1e-9))


def heat(prediction: Prediction) -> Floats:
    """Each component's share of looks, spread over its box and blurred by about a degree of visual angle."""
    cells = np.zeros([side // 8 + 1 for side in prediction.scene.size[::-1]])
    for (x, y, w, h), share in zip((prediction.scene.visible[0] // 8).astype(int), prediction.share, strict=True):
        cells[y : y + h + 1, x : x + w + 1] += share / ((w + 1) * (h + 1))
    return np.ravel(cv2.GaussianBlur(cells, (0, 0), 4))


def compare_views(view: View) -> dict[str, float | None]:
    """The DOM's components against the segmenter's, on one screenshot."""
    model, boxes = view.prediction.model, segment(view.screenshot)
    live, flat = Prediction(model, view.prediction.scene), Prediction(model, model.see(view.screenshot, boxes))
    overlap = overlaps(live.scene.visible[0], boxes)
    twin = overlap.argmax(1)
    found = np.flatnonzero((overlap.max(1) >= SAME_BOX) & (overlap.argmax(0)[twin] == np.arange(len(twin))))
    paths = found[probe_paths(live.scene.visible[0, found])]
    rates = np.array([[live.match_rate(path), flat.match_rate(twin[path])] for path in paths]).reshape(-1, 2)
    ours, theirs = live.order[np.ix_(found, found)], flat.order[np.ix_(twin[found], twin[found])]
    return {
        "DOM components that the segmenter finds": len(found) / live.scene.present.sum(),
        "segmented boxes that are DOM components": len(found) / len(boxes),
        "correlation of the heatmaps": correlation(heat(live), heat(flat)),
        "pairs of found components in the same order": (theirs > theirs.T)[ours > ours.T].mean()
        if len(paths)
        else None,
        "correlation of their match rates": correlation(*rates.T),
        "mean match rate, screenshot over DOM": rates[:, 1].sum() / rates[:, 0].sum() if len(paths) else None,
    }


def text_trials(page: Page, view: View) -> Iterator[Trial]:
    """Edits to three pieces of text, and to each of the first three buttons."""
    texts = [c for c in view.components if c.selector and c.text and c.kind in ("text", "link", "button")]
    buttons = [c for c in texts if c.kind == "button"][:3]
    for component in {c.number: c for c in [*texts[len(texts) // 4 :: len(texts) // 4 + 1], *buttons]}.values():
        element = page.locator(str(component.selector))
        if element.count() != 1:
            continue
        style = element.evaluate(STYLE_OF)
        same, around = unchanged(view, component.number, style["ink"])
        ink, ground = same.ink[0], same.ground[0]
        kept = replace(same, text_scale=1)
        fill = f"background: rgb{BLUE}; color: #fff; border-color: rgb{BLUE}"
        filled = replace(kept, ink=(ink, WHITE), ground=(ground, BLUE))
        edits = {
            "moved 3 px": ("position: relative; left: 3px", same),
            "text 1.3 times larger": (f"font-size: {style['size'] * 1.3}px", replace(same, text_scale=1.3)),
            "bold": ("font-weight: 700", replace(kept, ink_gain=1.3 if style["weight"] < 600 else 1)),
            "recoloured": (f"color: rgb{CRIMSON}", replace(same, ink=(ink, CRIMSON))),
        }
        if component.kind == "button":
            plain = BLUE if np.mean(around) > 128 else WHITE
            edits["button filled"] = fill, filled
            edits["button outlined, without a fill"] = (
                f"background: none; color: rgb{plain}; border: 1px solid",
                replace(kept, ink=(ink, plain), ground=(ground, around), border=plain),
            )
        elif style["leaf"]:
            edits["pill behind a text"] = f"{fill}; padding: .2em .7em; border-radius: 1em; width: fit-content", filled
        for name, (declarations, repaint) in edits.items():
            yield Trial(name, str(component.selector), declarations, [repaint], [component.number])


def card_trials(page: Page, view: View) -> Iterator[Trial]:
    """A ring round, and a tint behind, the first three blocks that hold a few components."""
    cards = page.evaluate(CARDS, [c.selector for c in view.components])
    for number, parts in enumerate(cards):
        card, watched, repaints = f"[data-card='{number}']", [part["number"] for part in parts], []
        for part in parts:
            same, around = unchanged(view, part["number"], part["ink"])
            tint = tuple(np.round(0.88 * np.array(around) + 0.12 * np.array(BLUE)))
            ground = (same.ground[0], tint if part["clear"] else same.ground[0])
            repaints.append(replace(same, ground=ground, surround=(around, tint)))
        wash = "rgb({} {} {} / 12%)".format(*BLUE)
        yield Trial("ring round a card", card, f"box-shadow: 0 0 0 2px rgb{BLUE}", [], watched)
        yield Trial("tint behind a card", card, f"box-shadow: inset 0 0 0 2000px {wash}", repaints, watched)


def unchanged(view: View, number: int, ink: Sequence[str]) -> tuple[Repaint, RGB]:
    """A repaint that leaves a component as it is, and the colour just outside it."""
    x, y, w, h = view.prediction.scene.visible[0, number].astype(int)
    ground = np.median(view.screenshot[y : y + h + 1, x : x + w + 1], axis=(0, 1)).tolist()
    frame = view.screenshot[max(y - 4, 0) : y + h + 5, max(x - 4, 0) : x + w + 5]
    around = np.median(np.concatenate([frame[0], frame[-1], frame[:, 0], frame[:, -1]]), axis=0).tolist()
    colour = [float(channel) for channel in ink[:3]]
    return Repaint(number, (colour, colour), (ground, ground)), around


def compare_edits(page: Page, before: View) -> Iterator[tuple[str, float, float]]:
    """For each trial, the factor on the chance of being seen: estimated, and measured afresh."""
    model, scene = before.prediction.model, before.prediction.scene
    for trial in [*text_trials(page, before), *card_trials(page, before)]:
        rules = "".join(f"{each} !important;" for each in f"transition: none; {trial.declarations}".split(";"))
        sheet = page.add_style_tag(content=f"{trial.selector} {{ {rules} }}")
        after = vflow_live.inspect(page).inspection.view
        sheet.evaluate("sheet => sheet.remove()")
        if [c.selector for c in after.components] == [c.selector for c in before.components]:
            fresh = after.prediction.scene
            scenes = scene, scene.edited(fresh.boxes, [trial.repaints]), fresh
            for number in trial.watched:
                base, estimated, measured = (
                    Visit.of(model, each).rates([number], RECORDED_LOOKS)[0] for each in scenes
                )
                if min(base, measured) > 1e-4:
                    yield trial.name, estimated / base, measured / base


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    views: dict[str, list[float]] = defaultdict(list)
    edits: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find(), args=QUIET_FLAGS)
        for entry in corpus.pages():
            if names and entry["name"] not in names:
                continue
            click.echo(entry["name"], err=True)
            with corpus.serve(entry) as url, browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                page.goto(url)
                page.wait_for_timeout(1000)  # for opening animations
                view = vflow_live.inspect(page).inspection.view
                for measure, value in compare_views(view).items():
                    views[measure] += [] if value is None else [value]
                for name, estimated, measured in compare_edits(page, view):
                    edits[name].append((estimated, measured))
    click.echo("Screenshot against DOM: median page (lowest to highest)")
    for measure, values in views.items():
        click.echo(f"  {measure}: {np.median(values):.2f} ({min(values):.2f} to {max(values):.2f})")
    click.echo("Chance of being seen after an edit")
    for name, pairs in edits.items():
        estimates, measures = np.array(pairs).T
        typical, worst = np.quantile(np.abs(estimates / measures - 1), [0.5, 0.95])
        click.echo(
            f"  {name}, {len(pairs)} cases: median factor {np.median(estimates):.2f} estimated, "
            f"{np.median(measures):.2f} measured; error {typical:.1%} median, {worst:.1%} at the 95th percentile"
        )


if __name__ == "__main__":
    main()

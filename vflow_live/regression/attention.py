"""The attention layer: whether visitors are still predicted to follow the path, or to see the main things in order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from vflow_live.attention.model import Model
from vflow_live.attention.prediction import Prediction
from vflow_live.base.numbers import percent
from vflow_live.measure.goal import Goal, rate_name
from vflow_live.measure.page_scroll import Pictures
from vflow_live.regression import format_1
from vflow_live.regression.findings import Finding
from vflow_live.regression.snapshot import ScreenBoxes, Snapshot

MAIN = 5
"""How many components, of those with the largest share of looks, must keep their order."""


def match_rate(snapshot: Snapshot, model: Model, strict: bool = False, like: Snapshot | None = None) -> float | None:
    """To be compared with a baseline that it is `like`, it leaves out what that one is too old to know."""
    if snapshot.lost or not snapshot.selectors:
        return None
    screen = snapshot.screens[0] if snapshot.screens[0].scroll else format_1.whole_page(snapshot)
    assert screen.scroll
    surface = snapshot.surfaces[screen.scroll.surface]
    if screen.scroll.surface:
        pictures = Pictures.joined(snapshot.first_screen, surface.picture, surface.origin, surface.window)
    else:
        pictures = Pictures(snapshot.viewport, surface.picture[:, : snapshot.viewport[0]])
    older = like and (scroll := like.screens[0].scroll) and scroll.twins is None
    scroll = replace(screen.scroll, start=0, twins=None) if older else screen.scroll
    return float(Goal(screen.path, strict).rates(scroll.visit(model, screen.boxes, pictures, strict))[0])


def on_path(
    was: float | None, now: float | None, lost: str | None, threshold: float, strict: bool
) -> Iterator[Finding]:
    if lost:
        yield Finding("attention", f"The path can no longer be followed: {lost.split('. ')[0].splitlines()[0]}")
    elif was and now is not None and now < was * (1 - threshold) * (1 - 1e-6):
        name = rate_name(strict)
        yield Finding("attention", f"The predicted {name} of the path fell from {percent(was)} to {percent(now)}")


def on_order(
    before: Snapshot, after: Snapshot, pairs: dict[int, int], model: Model, threshold: float
) -> Iterator[Finding]:
    old, new = before.screens[0], after.screens[0]
    if not old.boxes or (old.boxes == new.boxes and np.array_equal(before.first_screen, after.first_screen)):
        return
    was = _predict(before, old, model)
    places = {item: number for number, item in enumerate(new.items) if item >= 0}
    main = [number for number in np.argsort(-was.share, kind="stable").tolist() if old.items[number] >= 0][:MAIN]
    heirs = {number: places.get(pairs.get(old.items[number], -1)) for number in main}
    kept = {number: heir for number, heir in heirs.items() if heir is not None}

    def finding(number: int, message: str) -> Finding:
        item = before.items[old.items[number]]
        heir = after.items[pairs[old.items[number]]] if old.items[number] in pairs else None
        text = f"{item.name} {message}"
        elements = (heir.element,) if heir else ()
        box = heir.box if heir else None
        return Finding("attention", text[0].upper() + text[1:], item.address, item.box, box, elements=elements)

    for number in main:
        if number not in kept:
            yield finding(number, f"has left the first screen; {percent(was.seen[number])} were predicted to see it")
    if len(kept) > 1:
        now = _predict(after, new, model)
        for first, second in permutations(kept, 2):
            lead, reverse = was.order[first, second], was.order[second, first]
            share, against = now.order[kept[first], kept[second]], now.order[kept[second], kept[first]]
            if lead > reverse and share < against and share < lead * (1 - threshold):
                other = before.items[old.items[second]].name
                fall = f"{percent(share)} see it first, down from {percent(lead)}"
                yield finding(first, f"is now predicted to be seen after {other}: {fall}")


def _predict(snapshot: Snapshot, screen: ScreenBoxes, model: Model) -> Prediction:
    return Prediction(model, model.see(np.ascontiguousarray(snapshot.first_screen), np.array(screen.boxes, float)))

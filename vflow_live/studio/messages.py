"""Forecasts, verdicts and variants as the side panel shows them, and the way back from its rows to a report."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import cv2

from vflow_live.base.numbers import percent, times, width_range
from vflow_live.comparison.designs import DesignScreen, told
from vflow_live.measure.invocation import Invocation
from vflow_live.measure.notes import on_view
from vflow_live.measure.results import View
from vflow_live.page.components import Box
from vflow_live.search.settings import Settings
from vflow_live.studio.edits import Row, gaps, row
from vflow_live.variant.notes import on_variant
from vflow_live.variant.results import AppliedEdit, DroppedEdit, Optimization, Verification
from vflow_live.variant.verifier.verify import Verdict

_WORTH_REORDERING = 1.25
_FLOOR = 1e-4
"""Lower rates are not told apart."""
_CLOSE_UP = 144, 96
"""In pixels, for a screen of twice the usual density."""


def forecast(view: View) -> dict[str, Any]:
    """See Forecast in extension/worker/state.js."""
    found, goal = view.forecast, view.goal
    assert found
    better = {"order": [view.path.index(step) for step in found.best_order], "text": percent(found.best_rate, _FLOOR)}
    low, high = percent(found.low, _FLOOR), percent(found.high, _FLOOR)
    spread = "" if low == high else f"; 90% range {'up' if found.low < _FLOOR else low} to {high}"
    return {
        "rate": found.rate,
        "name": f"Predicted {goal.name}",
        "text": percent(found.rate, _FLOOR),
        "detail": f"{goal.within.capitalize()}{spread}.",
        "steps": [percent(chance, 1e-3) for chance in found.steps],
        "weakest": found.weakest,
        "thief": None if found.thief is None else view.components[found.thief].name,
        "better": better if found.best_rate > max(_WORTH_REORDERING * found.rate, _FLOOR) else None,
        "notes": on_view(view),
    }


def verdict(found: Verdict, everywhere: bool = False) -> dict[str, Any]:
    """See Verdict in extension/worker/state.js."""
    before, screen = found.before.rate, DesignScreen.of(found.after, found.before)
    lift = _in_words(screen.lift)
    if not found.after:
        lift = "path hidden"
    elif max(before, screen.match_rate) < _FLOOR:
        lift = "too rare to tell"
    problems = [
        {"key": f"{each.rule} {each.selector}", "serious": each.serious, "text": told(each), "help": each.help}
        for each in sorted(found.problems, key=lambda each: not each.serious)
    ]
    return {
        "before": before,
        "lift": screen.lift,
        "text": lift,
        "rate": percent(screen.match_rate, _FLOOR),
        "problems": problems,
        "everywhere": everywhere,
    }


def _in_words(lift: float) -> str:
    return "from almost nobody" if lift >= 1000 else times(lift)


def rates(found: Verdict, edited: bool) -> dict[str, Any]:
    """See Rates in extension/worker/state.js."""
    return {
        "before": forecast(found.before),
        "after": forecast(found.after) if edited and found.after else None,
        "verdict": verdict(found) if edited else None,
    }


def warnings(found: Verdict, strength: str, rows: Sequence[Row]) -> list[str]:
    """What a search would say of these rates, and the widths that the fix of a finding leaves out."""
    after, settings = found.after, Settings(strength=strength)
    notes = on_variant(found.before, replace(after, notes=[]), False, settings, False) if after else []
    fixing = [each for each in rows if each["on"] and each.get("finding")]
    for finding in dict.fromkeys(each["finding"] for each in fixing):
        own = [each for each in fixing if each["finding"] == finding]
        if left := " and ".join(width_range(*gap) for gap in gaps(each["widths"] for each in own)):
            notes.append(f"{own[0]['description']}: this fix leaves out {left}. Press Fix on that device too.")
    return [*map(for_the_panel, notes)]


def for_the_panel(note: str) -> str:
    """Without the advice that only the command line can follow."""
    first, *advice = re.split(r"(?<=\.) (?=[A-Z])", note.replace("--strength bold", "the Bold strength"))
    return " ".join([first, *(each for each in advice if not re.search(r" --[a-z]", each))])


def close_up(view: View, boxes: Sequence[Box]) -> str | None:
    """The box that lies nearest the path's end, with a little of its surroundings, as a data URL."""
    (height, width), end = view.screenshot.shape[:2], view.components[view.path[-1]].box
    shown = [each for each in boxes if each.y + min(each.h, 40) <= height and each.x + each.w > 0 and each.x < width]
    if not (box := min(shown, key=lambda each: abs(each.x - end.x) + abs(each.y - end.y), default=None)):
        return None
    ratio = _CLOSE_UP[0] / _CLOSE_UP[1]
    wide = min(max(min(box.w, max(6 * box.h, 240)) + 20, (box.h + 20) * ratio, 90), width, height * ratio)
    left = min(max(box.x + min((box.w - wide) / 2, -10), 0), width - wide)
    top = min(max(box.y + (box.h - wide / ratio) / 2, 0), height - wide / ratio)
    part = view.screenshot[int(top) : int(top + wide / ratio), int(left) : int(left + wide)]
    small = cv2.cvtColor(cv2.resize(part, _CLOSE_UP, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2BGR)
    return "data:image/png;base64," + base64.b64encode(cv2.imencode(".png", small)[1].tobytes()).decode()


def variant(found: Optimization, target: str, command: str, alone: Sequence[object]) -> dict[str, Any]:
    """See Variant in extension/worker/state.js."""
    notes = [*found.shared_notes, *filter(None, [Invocation(target).note])]
    search = {"css": found.css, "count": len(found.edits), "command": command, "widths": found.verification.widths}
    rows = []
    for edit, own in zip(found.edits, alone, strict=True):
        first_rule = re.search(r"/\*.*?\}", edit.css, re.S)
        place, widths = found.css.find(first_rule[0]) if first_rule else 0, (edit.min_width, edit.max_width)
        more = {"place": place, "alone": own, "notes": notes, "search": search, "kind": edit.kind}
        more["among"] = {"lift": edit.lift, "text": _in_words(edit.lift)}
        rows.append(row("proposed", edit.description, edit.css, edit.selector, widths, **more))
    why = [for_the_panel(note) for view in found.after for note in view.notes if note not in on_view(view)]
    return {"edits": rows, "approach": found.approach, "why": why}


def optimization(
    asked: Mapping[str, Any], found: Verdict, lifts: Sequence[float], boxes: Sequence[Sequence[list[Box]]]
) -> Optimization:
    """The rows that are switched on, as measured now. Each has a lift, and its boxes with the edits and without."""
    rows: Sequence[Row] = asked["edits"]
    before, after, on = found.before, found.after, [each for each in rows if each["on"]]
    assert after
    edits = [
        AppliedEdit(
            each.get("kind") or each.get("hand", {}).get("kind", "layout"),
            each["description"],
            each["selector"],
            each["css"],
            each["widths"][0],
            each["widths"][1],
            lift,
            str(after.device),
            places[0],
            places[1],
        )
        for each, lift, places in zip(on, lifts, boxes, strict=True)
    ]
    depth = max(before.path_depth, after.path_depth)
    return Optimization(
        target=asked["target"],
        final_url=asked["target"],
        title=asked["title"],
        settings={"viewports": [str(after.device)]},
        before=[before.cropped(depth)],
        after=[after.cropped(depth)],
        edits=edits,
        dropped=[DroppedEdit(each["description"], "it was switched off") for each in rows if not each["on"]],
        css=asked["css"],
        energy={},
        verification=Verification("in place", asked["widths"] or [after.screen[0]], False),
        shared_notes=[*dict.fromkeys([*(f"{told(each)}." for each in found.problems), *asked["notes"]])],
    )

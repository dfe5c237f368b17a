"""What to tell the designer beside the numbers."""

from collections import Counter
from collections.abc import Sequence

from vflow_live.attention.prediction import PathForecast
from vflow_live.base.numbers import counted, percent
from vflow_live.base.text import in_order
from vflow_live.measure.results import View
from vflow_live.search.settings import KINDS, Settings
from vflow_live.variant.results import DroppedEdit
from vflow_live.variant.stylesheet import CssEdit

OUT_OF_REACH = 0.05
"""The predicted match rate, among the visitors who scroll far enough, beneath which a path is out of reach."""


def on_variant(before: View, after: View, edited: bool, settings: Settings, sealed: bool) -> list[str]:
    """For one viewport."""
    notes = []
    if sealed:
        notes.append("Part of the path is inside a shadow root, where no stylesheet of the page can reach it.")
    if edited and after.rate < before.rate:
        notes.append(f"These edits lower the energy that was asked for, but also the predicted {after.goal.name}.")
    visit = after.prediction.visit
    arriving = min(stop.chance for stop in map(visit.best_stop, ([step] for step in after.path)))
    if after.forecast and after.rate < OUT_OF_REACH * arriving:
        notes.append(_out_of_reach(after, after.forecast, settings))
    return notes + after.notes


def why_nothing(dropped: Sequence[DroppedEdit], offered: int, vetoes: Counter[str], settings: Settings) -> str:
    """`vetoes` counts why edits that were tried alone could not be made."""
    if dropped:
        reason, _ = Counter(edit.reason for edit in dropped).most_common(1)[0]
        example = next(edit.description for edit in dropped if edit.reason == reason)
        return f"Edits that looked promising were found, but none can ship: {reason}. One of them was: {example}."
    if not offered:
        hint = "" if {*settings.only} == {*KINDS} else ", or needs a kind of edit that --only leaves out"
        return f"There is no edit to try: the path is locked, or lies in an editor, map, chart or widget{hint}."
    broken = (
        f"{vetoes.total()} broke a rule, most often because {vetoes.most_common(1)[0][0]}"
        if vetoes
        else "each gained too little"
    )
    return f"No edit helps enough to be worth making. Of {counted(offered, 'edit')} on offer, {broken}."


def on_selectors(edits: Sequence[CssEdit], everywhere: bool = False) -> list[str]:
    """Which of them reach the site's other pages."""
    selectors = list(dict.fromkeys(each.selector for each in edits if not each.guard))
    if not (everywhere and selectors):
        return on_guard(not selectors, any(each.fits_siblings for each in edits))
    listed = "; ".join(selectors[:3]) + (f" and {len(selectors) - 3} more" if len(selectors) > 3 else "")
    return [f"With --everywhere the rules also apply on the site's other pages, which were not checked: {listed}"]


def on_guard(is_marked: bool, fits_siblings: bool) -> list[str]:
    advice = "Load the stylesheet on this page only, or give the page a canonical link, and run again."
    if not is_marked:
        return [f"Nothing tells this page from the site's others, so the rules have no guard. {advice}"]
    fact = "The markup does not say which page this is, so any page that is built like it gets the rules too."
    return [f"{fact} {advice}"] * fits_siblings


def _out_of_reach(view: View, forecast: PathForecast, settings: Settings) -> str:
    names = [view.components[number].name for number in view.path]
    goal = names[forecast.weakest]
    step = f"go on from {names[forecast.weakest - 1]} to" if forecast.weakest else "start with" if names[1:] else "see"
    why = f"Only {percent(forecast.steps[forecast.weakest])} are predicted to {step} {goal}"
    why += f"; {view.components[forecast.thief].name} takes the gaze there" if forecast.thief is not None else ""
    tries = []
    if forecast.best_rate > 1.5 * forecast.rate:
        order = in_order(view.components[number].name for number in forecast.best_order)
        tries.append(f"the order {order} (predicted {percent(forecast.best_rate)})")
    tries += ["a shorter path"] if len(names) > 2 else []
    tries += ["--strength bold"] if settings.strength != "bold" else []
    tries.append(f"moving {goal} in the markup")
    return f"This path is out of reach of a stylesheet. {why}. Try {', or '.join(tries)}."

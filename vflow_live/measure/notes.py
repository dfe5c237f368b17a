"""What to tell the designer about a prediction."""

from vflow_live.attention.scrolling import reach
from vflow_live.base.numbers import percent
from vflow_live.browser.loader import Loader
from vflow_live.browser.tab import Tab
from vflow_live.measure.results import View

PHONE = 768


def on_view(view: View) -> list[str]:
    notes, device, visit = [], view.device, view.prediction.visit
    if device.mobile or device.width < PHONE:
        where = f"On {device.name}" if device.name else f"At {device.width} px wide"
        notes.append(f"{where} these predictions are outside the desktop data that the model was trained on.")
    if device.mobile and view.screen[0] > device.width:
        notes.append(
            f"The page is {view.screen[0]} px wide on this {device.width} px screen, so it is shown zoomed out. "
            "A viewport tag with width=device-width and initial-scale=1 prevents that."
        )
    if visit.mirrored:
        notes.append(
            "The page reads from right to left, so the model's habits are mirrored. That is an assumption: it was "
            "trained on pages that read from left to right."
        )
    stops = visit.scrolling.stops(30)
    entries = {
        number: next(
            (stop for stop in stops if (step[visit.showing(stop)] * visit.fade(stop)[0] > 0.35).any()), stops[-1]
        )
        for number, step in zip(view.path, visit.steps(view.path), strict=True)
    }
    if entries and entries[lowest := max(entries, key=entries.__getitem__)].offset:
        screens = entries[lowest].offset / (visit.scrolling.edges[1] - visit.scrolling.edges[0])
        notes.append(
            f"{view.components[lowest].name} is below the fold {'on' if device.name else 'at'} {device}. The rate "
            f"assumes that about {percent(reach(screens))} of visitors scroll far enough to have it on their screen."
        )
    if (found := visit.scrolling.found) is not None:
        notes += [
            f"{view.components[number].name} is out of sight in a box that scrolls. The rate assumes that about "
            f"{percent(found[number])} of visitors scroll to it."
            for number in view.path
            if found[number] < 1
        ]
    return notes


def loader_notes(loader: Loader, tab: Tab) -> list[str]:
    """How the page was got at, where that could matter."""
    disguised = "The page was not loaded again, so its server and its scripts may not have taken it for this device."
    return [*loader.notes, *[disguised] * tab.disguised]

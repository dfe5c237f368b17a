"""What to tell the designer about a prediction."""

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
    if view.start:
        notes.append(f"Visitors begin {view.start:,} px down the page, as if they had followed a link there.")
    if stops := {number: visit.best_stop([number]) for number in view.path}:
        lowest, stop = max(stops.items(), key=lambda each: each[1].offset)
        if stop.chance < 1:
            notes.append(
                f"{view.components[lowest].name} is below the fold {'on' if device.name else 'at'} {device}. The rate "
                f"assumes that a screen so far down gets about {percent(stop.chance)} of the first one's viewing time."
            )
    notes += [
        f"{view.components[number].name} counts as seen with any other control nearby that leads to the same place."
        for number in view.path
        if {*visit.twins(number)} - {*view.path}
    ]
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

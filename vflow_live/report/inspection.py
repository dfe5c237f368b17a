"""The report of `inspect`."""

from vflow_live.measure.invocation import shell
from vflow_live.measure.results import Inspection, View
from vflow_live.page.components import Component
from vflow_live.page.structure import Group
from vflow_live.report import layers
from vflow_live.report.document import render
from vflow_live.report.marks import present
from vflow_live.report.pictures import view_heatmap

_BENEATH = 80
"""How much of the page shows below the lowest mark, in pixels."""


def inspection_report(inspection: Inspection, structure_only: bool = False) -> str:
    """`structure_only` opens it with the designed structure as the one layer that shows."""
    screen = _inspected(inspection.view)
    parts = {"screen": screen, "marked": _marked(inspection), "commands": _commands(inspection)}
    return render("report", "inspection", result=inspection, structure_only=structure_only, **parts)


def _marked(inspection: Inspection) -> dict[str, object] | None:
    """The page as far down as its findings, with a layer for each, or else with one for its suggested path."""
    view, audit = inspection.view, inspection.audit
    boxes = [box for each in audit.findings for box in each.boxes] or [step.box for step in audit.steps]
    if not boxes:
        return None
    bottom = max(box.y + box.h for box in boxes)
    view = view.cropped(view.screen[1] if bottom <= view.screen[1] + 1 else round(bottom) + _BENEATH)
    sheet = layers.sheet_for(view)
    if not audit.findings:
        return {"view": view, "layers": [layers.path_of([Component(0, "region", box) for box in boxes], sheet)]}
    drawn = [layers.finding(number, each.boxes, boxes, sheet) for number, each in enumerate(audit.findings, 1)]
    return {"view": view, "layers": drawn}


def _commands(inspection: Inspection) -> dict[str, object]:
    """One without a selector goes by its number, which holds since the command opens the page in the same way."""
    view, invocation = inspection.view, inspection.invocation
    steps = [shell(["--path", each.selector or each.number]) for each in view.components]
    start = invocation.command("optimize") if invocation else None
    asked = start and " ".join([start, *(steps[number] for number in view.path)])
    return {"optimize": start, "steps": steps, "asked": asked}


def _inspected(view: View) -> dict[str, object]:
    sheet, prediction = layers.sheet_for(view), view.prediction
    rows = [
        (component, float(share), float(seen), float(first))
        for component, share, seen, first in zip(
            view.components, prediction.share, prediction.seen, prediction.first, strict=True
        )
        if present([component])
    ]
    return {
        "view": view,
        "first": next((view.components[number] for number in prediction.viewing_order), None),
        "rows": sorted(rows, key=lambda row: -row[1]),
        "spots": sorted(present(view.components), key=lambda component: -component.box.w * component.box.h),
        "heat": view_heatmap(view),
        "path": layers.path(view, sheet),
        "order": layers.viewing_order(view, sheet),
        "numbered": layers.numbered(view, sheet),
        "graph": layers.graph(view),
        "groups": _groups(view),
    }


def _groups(view: View) -> list[dict[str, object]]:
    sheet = layers.sheet_for(view)
    letters = [layers.letter(index) for index in range(len(view.groups))]
    return [
        {
            "group": group,
            "letter": letter,
            "layer": layers.structure(group, letter, sheet),
            "parts": _parts(group, view),
        }
        for group, letter in zip(view.groups, letters, strict=True)
    ]


def _parts(group: Group, view: View) -> list[list[Component]]:
    parts = [present([view.components[index] for index in part]) for part in group.parts]
    return [part for part in parts if part]

"""The reports on real gaze: a study, and the states of its viewers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.gaze.features import FAMILIES
from vflow_live.gaze.numbering import numbered
from vflow_live.gaze.paths import names_of, predicted
from vflow_live.measure.invocation import offered, shell
from vflow_live.page.components import Box, Component
from vflow_live.report import layers
from vflow_live.report.document import render
from vflow_live.report.marks import Sheet
from vflow_live.report.pictures import heatmap
from vflow_live.report.shipping import Step

if TYPE_CHECKING:
    from vflow_live.attention.model import Model
    from vflow_live.gaze.findings import PageFindings
    from vflow_live.gaze.reporting import StudyReport
    from vflow_live.gaze.trials import Trial

MOST_PAGES = 12
MATRIX_SIZE = 12
_BIN = 8
"""Fixations are gathered in squares of this many pixels a side, so that a heatmap's cost has a bound."""


def study_report(report: StudyReport, out: Path | None = None) -> str:
    paths: dict[PageFindings, dict[int, list[int]]] = {}
    for place, each in enumerate(report.followed):
        paths.setdefault(each.found, {})[place // len(report.studies)] = each.path
    room = MOST_PAGES // len(report.studies)
    roles = ("Original", "Variant") if len(report.studies) == 2 else ("",)
    pictured = [sorted((f for f in pages if f.page.file), key=lambda f: f not in paths) for pages in report.studies]
    drawn = [
        _page(pages[place], paths.get(pages[place], {}), report.model) | {"role": role}
        for place in range(room)
        for role, pages in zip(roles, pictured, strict=True)
        if place < len(pages)
    ]
    return render(
        "gaze",
        "study",
        result=report.result,
        pages=drawn,
        undrawn=sum(map(len, pictured)) - len(drawn),
        tasks=_tasks([trial for pages in report.studies for found in pages for trial in found.trials]),
        step=_next_step(report, next(iter(pictured[0]), None), out),
    )


def _next_step(report: StudyReport, first: PageFindings | None, out: Path | None) -> Step:
    study, reading = report.result["study"], report.reading
    if first is None:
        command = f"{offered('gaze import', options={'--image': 'images'})} {shell(['--out', study])}"
        return Step("Add the pictures of the pages", "Put your own file or folder in the place of images.", command)
    options = {"--model": report.model_file, "--task": reading.task, "--strict": report.result["strict"]}
    if report.followed or not (path := _earliest(first)[:3]):
        about = "Says how well the predictions fit these viewers, over the study’s pages."
        return Step("Score the model on this study", about, offered("evaluate", study, options=options))
    assert first.page.regions
    steps = [first.page.regions.numbers[region] for region in path]
    options |= {"--skip": [*reading.skip], "--group-by": reading.group_by, "--sort-by": reading.sort_by, "--out": out}
    return Step(
        "Count who followed a path",
        "This one is the observed order. For your own, take the boxes’ numbers from the picture.",
        offered("gaze report", study, options={"--image": first.page.name, "--path": steps} | options),
    )


def _tasks(trials: Sequence[Trial]) -> list[str]:
    return sorted({trial.task for trial in trials if trial.task})


def _earliest(found: PageFindings) -> list[int]:
    """The most seen regions, those that tend to come before the others first."""
    observed = found.observed
    most_seen = [int(k) for k in np.argsort(-observed.seen, kind="stable")[:MATRIX_SIZE] if observed.seen[k]]
    lead = (observed.order - observed.order.T).sum(1)
    return sorted(most_seen, key=lambda region: -lead[region])


def states_report(result: Mapping[str, Any], study: str) -> str:
    return render("gaze", "states", result=result, study=study, families=FAMILIES)


def _page(found: PageFindings, paths: Mapping[int, list[int]], model: Model) -> dict[str, object]:
    """`paths` are those on this page, by their place among all."""
    page, observed, picture = found.page, found.observed, found.page.picture()
    height, width = picture.shape[:2]
    boxes = [Box(*box) for box in page.places.tolist()]
    components = [
        Component(number, "region", *each) for number, each in enumerate(zip(boxes, names_of(page), strict=True))
    ]
    sheet = Sheet(width, height, components)
    regions = [Box(*box) for box in page.regions.boxes.tolist()] if page.regions else []
    described = zip(page.regions.numbers, regions, page.regions.names, strict=True) if page.regions else ()
    as_named = [Component(number, "region", box, name) for number, box, name in described]
    prediction = predicted(page, model) if boxes else None
    matrix = _earliest(found)
    return {
        "found": found,
        "tasks": _tasks(found.trials),
        "picture": picture,
        "heat": _heat(found, picture),
        "predicted_heat": heatmap(boxes, prediction.share, width, height) if prediction else None,
        "order": [(as_named[k], observed.seen[k]) for k in matrix],
        "predicted_order": [(components[k], prediction.seen[k]) for k in prediction.viewing_order]
        if prediction
        else [],
        "paths": {place: layers.path_of([components[k] for k in path], sheet) for place, path in paths.items()},
        "numbered": numbered(components, sheet),
        "timed": all(trial.has_durations for trial in found.trials),
        "graph": layers.graph_of(observed.transition, observed.seen, regions),
        "matrix": matrix,
        "scanpaths": [_scanpath(trial) for trial in found.trials],
    }


def _heat(found: PageFindings, picture: Image) -> Image:
    points = np.concatenate([trial.seen for trial in found.trials])
    durations = np.concatenate([trial.durations[np.isfinite(trial.points[:, 0])] for trial in found.trials])
    cells, which = np.unique(points // _BIN, axis=0, return_inverse=True)
    boxes = [Box(x * _BIN, y * _BIN, _BIN, _BIN) for x, y in cells.tolist()]
    return heatmap(boxes, np.bincount(which.ravel(), durations).astype(float), picture.shape[1], picture.shape[0])


def _scanpath(trial: Trial) -> dict[str, object]:
    radii = 4 + np.sqrt(np.minimum(trial.durations[np.isfinite(trial.points[:, 0])], 2000)) / 2.5
    name = " · ".join(
        filter(None, [trial.viewer, trial.task, f"trial {trial.number}" * (trial.number not in ("", "1"))])
    )
    return {"name": name, "line": trial.seen, "radii": radii.round().astype(int).tolist()}

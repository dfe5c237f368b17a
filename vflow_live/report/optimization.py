"""The report of `optimize`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vflow_live.base.arrays import Floats
from vflow_live.base.outputs import STYLESHEET
from vflow_live.measure.results import View
from vflow_live.page.boxes import edges_of
from vflow_live.page.components import Box
from vflow_live.report import layers, shipping
from vflow_live.report.document import render
from vflow_live.report.marks import slider_start
from vflow_live.variant.results import AppliedEdit, Optimization

_MARGIN, _LEAST_WIDTH = 12, 160
"""Of a close-up, in pixels."""


@dataclass(frozen=True)
class Compared:
    """One viewport, without and with a variant."""

    before: View
    after: View
    edits: dict[str, AppliedEdit]
    """By the name that marks each in the pictures. Letters are for variants, and bare numbers for steps."""
    paths: list[layers.Layer]
    marks: list[dict[str, layers.Layer]]
    """Before and after, the marks of each edit that shows."""
    close_ups: dict[str, list[Box]]
    """Before and after, the part of the picture that shows each edit."""
    split: int

    @property
    def caption(self) -> str:
        device = self.after.device
        return f"{device.name}, " * bool(device.name) + f"{device.width} × {device.height}"

    @property
    def lift(self) -> float | None:
        return self.after.rate / self.before.rate if self.before.rate > 0 else None


def optimization_report(optimization: Optimization, folder: Path | None = None) -> str:
    """`folder` is where the result is saved, if it is."""
    ways = shipping.ways_to_ship(optimization.target, folder, STYLESHEET)
    step = ways[0] if optimization.edits else shipping.another_try(optimization)
    screens = list(compared(optimization))
    return render("report", "optimization", result=optimization, screens=screens, ways=ways, step=step, saved=folder)


def compared(optimization: Optimization) -> Iterator[Compared]:
    counted = 1
    for before, after in zip(optimization.before, optimization.after, strict=True):
        own = optimization.edits_for(after)
        if len(own) == 1 and before.rate > 0:  # Its lift is the variant's: two measurements of it could round apart.
            own = [replace(own[0], lift=after.rate / before.rate)]
        edits = {f"Edit {number}": edit for number, edit in enumerate(own, counted)}
        counted += len(own)
        was, now = [edit.boxes_before for edit in own], [edit.boxes for edit in own]
        paths, marks = [], []
        for view, boxes in ((before, was), (after, now)):
            sheet = layers.sheet_for(view)
            paths.append(layers.path(view, sheet))
            drawn = {name: layers.changed(name, each, sheet) for name, each in zip(edits, boxes, strict=True)}
            marks.append({name: layer for name, layer in drawn.items() if layer.frames})
        split = slider_start([box for boxes in was + now for box in boxes], after.screenshot.shape[1])
        close_ups = {
            name: _close_ups([side[name].frames[0] for side in marks], edits[name], after)
            for name in marks[1]
            if name in marks[0]
        }
        yield Compared(before, after, edits, paths, marks, close_ups, split)


def _close_ups(frames: Sequence[Box], edit: AppliedEdit, view: View) -> list[Box]:
    """Windows of one size that are neither slivers nor taller than wide. A move shows only in one that stays put."""
    edges = np.array([_bounds(frames if edit.kind == "layout" else [frame]) for frame in frames])
    whole, own = np.array(view.screenshot.shape[1::-1]), edges[:, 2:] - edges[:, :2] + 2 * _MARGIN
    width = max(own[:, 0].max(), _LEAST_WIDTH)
    size = np.minimum([width, np.clip(own[:, 1].max(), width / 6, width)], whole)
    corners = np.clip(edges[:, :2] - _MARGIN - np.maximum(size - own, 0) / 2, 0, whole - size)
    return [Box(*corner, *size.tolist()) for corner in corners.tolist()]


def _bounds(boxes: Sequence[Box]) -> Floats:
    edges = edges_of(np.array(boxes, float))
    return np.concatenate([edges[:, :2].min(0), edges[:, 2:].max(0)])

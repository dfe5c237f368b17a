"""Pictures of designs, whose steps are regions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vflow_live.attention.model import Model, load_model
from vflow_live.audit.inspection import of_screenshot
from vflow_live.base.arrays import Image
from vflow_live.base.errors import InputError
from vflow_live.comparison.asked import CompareOptions
from vflow_live.comparison.designs import Design, DesignScreen
from vflow_live.comparison.ranking import WORDS_UNREAD, Ranking
from vflow_live.measure.request import Region, Request
from vflow_live.measure.results import View
from vflow_live.page import images
from vflow_live.page.components import Box
from vflow_live.page.segment import segment
from vflow_live.report.marks import around

_UNCHECKED = "A picture has no markup, so nothing was checked for problems."
_PLAIN, _BEYOND = 6, 12


def of_pictures(files: Sequence[Path], options: CompareOptions) -> Ranking:
    if options.get("start") or options.get("viewport") or options.get("path"):
        raise InputError(
            "A picture is seen as it is. Give its steps with --region, and no --path, --from or --viewport."
        )
    model = load_model(Path(file) if (file := options.get("model")) else None)
    steps = _steps(files, options.get("regions", ()))
    views = [_view(file, own, model) for file, own in zip(files, steps, strict=True)]
    if len({view.screen[0] for view in views}) > 1:
        widths = ", ".join(f"{file} is {view.screen[0]}" for file, view in zip(files, views, strict=True))
        raise InputError(f"The pictures differ in width: {widths} px wide. Save them all at one width.")
    views = [view.strictly() if options.get("strict") else view for view in views]
    designs = [
        Design(str(file), "picture" if place else "control", [DesignScreen.of(view, views[0])])
        for place, (file, view) in enumerate(zip(files, views, strict=True))
    ]
    return Ranking(designs, files[0].name, str(files[0]), [WORDS_UNREAD, _UNCHECKED], files)


def _steps(files: Sequence[Path], regions: Sequence[Region]) -> list[Sequence[Box]]:
    """A region such as `b.png=40,80,300,60` is for one picture, which then takes none of the others."""
    given: dict[Path | None, list[Region]] = {}
    for region in regions:
        name, _, box = region.rpartition("=") if isinstance(region, str) else ("", "", region)
        owners = [file for file in files if file == Path(name)] or [file for file in files if file.name == name]
        if name and len(set(owners)) != 1:
            raise InputError(f"The region {region} is for none of the pictures. Name one as you gave it.")
        given.setdefault(owners[0] if name else None, []).append(box)
    steps = [Request.checked((), regions=given.get(file, given.get(None, []))).regions for file in files]
    if not all(steps) or len(set(map(len, steps))) > 1:
        raise InputError(
            "Each picture needs the same number of steps. Give each step in order as --region X,Y,W,H, "
            f"or for one picture as --region {files[-1]}=X,Y,W,H."
        )
    return steps


def _is_empty(picture: Image, step: Box) -> bool:
    """Its middle is plain, out past its sides. There, even a wireframe's empty box has an edge."""
    x, y, w, h = map(round, step)
    band = picture[max(y + h // 5, 0) : y + h - h // 5, max(x - _BEYOND, 0) : x + w + _BEYOND]
    has_sides = x >= _BEYOND or x + w + _BEYOND <= picture.shape[1]
    return bool(has_sides and band.size and np.ptp(band, axis=(0, 1)).max() < _PLAIN)


def _view(file: Path, steps: Sequence[Box], model: Model) -> View:
    """A step takes the place of the components that are found inside it."""
    picture = images.read(file)
    if any(step.x >= picture.shape[1] or step.y >= picture.shape[0] for step in steps):
        raise InputError(f"A region lies outside {file}, which is {picture.shape[1]}x{picture.shape[0]} pixels.")
    if empty := next((step for step in steps if _is_empty(picture, step)), None):
        raise InputError(
            f"The region at {empty.x:g},{empty.y:g} holds nothing in {file}. If the step lies elsewhere there, "
            f"give each step for that picture as --region {file}=X,Y,W,H."
        )
    boxes = [box for box in segment(picture).tolist() if not any(around(step, Box(*box)) for step in steps)]
    request = Request.checked(range(len(boxes), len(boxes) + len(steps)))
    return of_screenshot(file, boxes, replace(request, regions=steps), model).view

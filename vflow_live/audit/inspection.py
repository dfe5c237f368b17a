"""The whole of `inspect`: predicted attention for a live page or a screenshot, and the audit."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vflow_live.attention.model import Model
from vflow_live.attention.prediction import Prediction, looks_for
from vflow_live.audit.run import CanMend, audit
from vflow_live.base.errors import InputError
from vflow_live.browser.device import Device
from vflow_live.browser.loader import Loader
from vflow_live.measure.invocation import Invocation
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.notes import loader_notes, on_view
from vflow_live.measure.request import Request
from vflow_live.measure.results import Audit, Inspection, View
from vflow_live.measure.screen import MOST_NUMBERED
from vflow_live.measure.tour import MOST_SCREENS
from vflow_live.page import images
from vflow_live.page.components import Box, Component
from vflow_live.page.segment import segment

_ONLY_PIXELS = (
    "A screenshot does not tell which part is the headline, a price or a button, so it has no findings and no "
    "suggested path. Inspect the page itself for those."
)


def of_page(loader: Loader, request: Request, model: Model, invocation: Invocation, can_mend: CanMend) -> Inspection:
    screen = LivePage(tab := loader.tab(), request, model).screen()
    measured = screen.look(MOST_SCREENS)
    view = screen.described(measured, everything=True)
    notes = [*loader_notes(loader, tab), *view.notes]
    if len(view.components) >= MOST_NUMBERED or len(view.screenshot) > MOST_SCREENS * view.screen[1]:
        notes.append(f"The page is very long. Its first {len(view.components):,} components are listed.")
    found = audit(screen, replace(measured, view=view), invocation, can_mend)
    notes += [invocation.note] if invocation.note and (found.findings or found.command) else []
    return Inspection(loader.name, loader.final_url, tab.injector.about().title, view, notes, found, invocation)


def of_screenshot(file: Path, boxes: Sequence[Sequence[float]] | None, request: Request, model: Model) -> Inspection:
    path = [step for step in request.path if isinstance(step, int)]
    if len(path) < len(request.path):
        raise InputError("A screenshot has no selectors. Give the path as component numbers, from `vflow inspect`.")
    image = images.read(file)
    found = segment(image).tolist() if boxes is None else list(boxes)
    if not found and not request.regions:
        raise InputError(f"{file} has no components. Check the picture, or give them with boxes= or --region.")
    every = [*found, *request.regions]
    prediction = Prediction(model, model.see(image, np.array(every, dtype=object)), looks_for(path))
    components = [Component(number, "region", Box(*map(float, box))) for number, box in enumerate(every)]
    size = prediction.scene.size
    view = View(image, components, prediction, Device(*size), size, path, prediction.explain(path) if path else None)
    return Inspection(str(file), str(file), file.name, view, on_view(view), Audit([], [], _ONLY_PIXELS), None)

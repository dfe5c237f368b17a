"""`inspect` and `optimize`. Each starts the browser first, and imports the numerical libraries while it loads."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vflow_live.browser.access import Access
from vflow_live.browser.source import Target, opened
from vflow_live.browser.tab import Tab
from vflow_live.errors import BrowserError, InputError
from vflow_live.progress import Listener, Progress
from vflow_live.request import Request, Selector, viewports
from vflow_live.search.settings import KINDS, Settings, Weights

if TYPE_CHECKING:
    from vflow_live.outputs import Attention, Variant

Viewport = str | Sequence[int]
Region = str | Sequence[float]
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")


def inspect(
    target: Target,
    path: Sequence[Selector] = (),
    *,
    boxes: Sequence[Sequence[float]] | None = None,
    viewport: Viewport | None = None,
    regions: Sequence[Region] = (),
    structure: Path | str | None = None,
    model: Path | str | None = None,
    access: Access | None = None,
) -> Attention:
    """Predict where visitors look on a URL, an HTML file, a folder, a sync Playwright Page or a screenshot.

    `boxes` (x, y, w, h) are a screenshot's components; without them it is segmented. See docs/python.md.
    """
    request = Request.checked(path, regions=regions, structure=structure)
    is_picture = isinstance(target, str | Path) and "://" not in str(target) and str(target).lower().endswith(_PICTURES)
    if boxes is not None and not is_picture:
        raise InputError("boxes= is for a screenshot. On a live page, add a fixed component with regions=.")
    size = viewports([viewport])[0] if viewport else None
    with contextlib.nullcontext() if is_picture else opened(target, size, access or Access()) as source:
        from vflow_live import inspecting
        from vflow_live.attention.model import load_model
        from vflow_live.outputs import Attention

        loaded = load_model(Path(model) if model else None)
        if source is None:
            return Attention(inspecting.of_screenshot(Path(target), boxes, request, loaded))
        return Attention(inspecting.of_page(source, request, loaded))


def optimize(
    target: Target,
    path: Sequence[Selector],
    *,
    first: bool = False,
    lock: Sequence[Selector] = (),
    only: str | Sequence[str] = KINDS,
    strength: str = "normal",
    objective: str = "match",
    weights: Weights | Mapping[str, float] | None = None,
    seed: int = 0,
    viewport: Viewport | Sequence[Viewport] | None = None,
    regions: Sequence[Region] = (),
    structure: Path | str | None = None,
    model: Path | str | None = None,
    access: Access | None = None,
    progress: Listener = lambda _: None,
) -> Variant:
    """Find a few CSS edits that are predicted to make more visitors see the components of `path` in that order.

    On a Playwright Page the variant stays applied until `revert()`. See docs/python.md.
    """
    request = Request.checked(path, lock, regions, structure)
    if not request.path:
        raise InputError("The path is empty. Name at least two components, each with its own --path.")
    named = only.split(",") if isinstance(only, str) else only
    kinds = tuple(str(kind).strip().lower().replace("color", "colour") for kind in named)
    settings = Settings(objective, strength, first, kinds, seed, Weights.of(weights))
    sizes = viewports(viewport) if viewport else []
    with opened(target, sizes[0] if sizes else None, access or Access()) as source:
        progress(Progress("open", f"Opening {source.name or 'the page'}"))
        from vflow_live import optimizing
        from vflow_live.attention.model import load_model
        from vflow_live.outputs import Variant

        loaded = load_model(Path(model) if model else None)
        found, tab = optimizing.run(source, request, sizes, settings, loaded, progress)
        if not source.borrowed:
            return Variant(found)
        return Variant(found, functools.partial(_revert, tab, tab.call("keep", found.css)))


def _revert(tab: Tab, ticket: str) -> None:
    with contextlib.suppress(BrowserError), tab.held():  # a page that is gone took the variant with it
        tab.call("forget", ticket)

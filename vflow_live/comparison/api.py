"""`compare`. It starts the browser first, and imports the numerical libraries while the page loads."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from vflow_live.base.errors import InputError
from vflow_live.base.progress import Progress, silent
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.browser.loader import Target, one_browser, opened
from vflow_live.comparison.asked import MOST_DESIGNS, CompareOptions, is_picture, stylesheets
from vflow_live.measure.devices import devices
from vflow_live.measure.request import Request

if TYPE_CHECKING:
    from vflow_live.comparison.ranking import Ranking


def compare(*targets: Target, **options: Unpack[CompareOptions]) -> Ranking:
    """Predict which design leads most visitors along a path, and find what each one breaks.

    The first target, unchanged, is the control. The others are further pages, or all are pictures.
    Each stylesheet of `css` is tried on the control. A Playwright Page is left as it was. See docs/compare.md.
    """
    if unknown := sorted(options.keys() - CompareOptions.__annotations__.keys()):
        raise TypeError(f"There is no option {unknown[0]!r}. Choose from: {', '.join(CompareOptions.__annotations__)}.")
    targets = listed(targets)
    sheets = stylesheets(options.get("css") or ())
    if not targets or len(targets) + len(sheets) < 2:
        raise InputError("There is nothing to compare. Give a page with --css FILE, or two pages, or two pictures.")
    if len(targets) + len(sheets) > MOST_DESIGNS:
        raise InputError(f"That is more than {MOST_DESIGNS} designs. Compare fewer at a time.")
    if any(map(is_picture, targets)):
        if sheets or not all(map(is_picture, targets)):
            raise InputError("A picture is compared only with other pictures. Give a screenshot of the page too.")
        from vflow_live.comparison.mock_ups import of_pictures

        return of_pictures([Path(each) for each in targets], options)
    request, access = Request.of(options), options.get("access") or Access()
    chosen: list[Device | None] = [*devices(options.get("viewport"))] or [None]
    progress, trial = options.get("progress", silent), None
    with one_browser() if len(targets) * len(chosen) > 1 else contextlib.nullcontext():
        for device in chosen:
            with opened(targets[0], device, access) as loader:
                progress(Progress("open", f"Opening {loader.name or 'the page'}"))
                from vflow_live.comparison.trial import Trial

                trial = trial or Trial(request, sheets, len(targets) > 1, options)
                trial.control(loader)
            for place, target in enumerate(targets[1:]):
                with opened(target, loader.device, _for_another(target, access)) as other:
                    progress(Progress("page", f"Comparing {other.name}"))
                    trial.page(place, other, loader.access)
            access = loader.access
    assert trial
    return trial.ranking()


def listed(targets: tuple[Target, ...]) -> tuple[Target, ...]:
    """They may also come as one list."""
    if len(targets) == 1 and isinstance(targets[0], list | tuple):
        return tuple(targets[0])
    if any(isinstance(each, list | tuple) for each in targets):
        raise InputError("compare takes its targets one after the other. Give the path as path=[...].")
    return targets


def _for_another(target: Target, access: Access) -> Access:
    """What is hidden on the control need not be on another page. A caller's Page has its own logins."""
    own = access if isinstance(target, str | Path) else Access(click=access.click, allow=access.allow)
    return replace(own, hide=())

"""`inspect` and `optimize`. Each starts the browser first, and imports the numerical libraries while it loads."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from vflow_live.audit.default_path import DefaultPath
from vflow_live.base.errors import BrowserError, InputError
from vflow_live.base.files import PICTURE_SUFFIXES
from vflow_live.base.progress import Progress, silent
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.browser.loader import Target, opened
from vflow_live.browser.tab import Tab
from vflow_live.measure.devices import Viewport, devices, one_device
from vflow_live.measure.invocation import Invocation, next_folder, out_folder, repeated
from vflow_live.measure.request import Region, Request, SelectorLike, selectors
from vflow_live.search.options import Options
from vflow_live.search.settings import Settings

if TYPE_CHECKING:
    from vflow_live.api.results import Attention, Variant
    from vflow_live.attention.model import Model

MOST_VARIANTS = 26


def inspect(
    target: Target,
    path: Sequence[SelectorLike] = (),
    *,
    strict: bool = False,
    start: SelectorLike | None = None,
    boxes: Sequence[Sequence[float]] | None = None,
    viewport: Viewport | None = None,
    regions: Sequence[Region] = (),
    structure: Path | str | None = None,
    model: Path | str | None = None,
    access: Access | None = None,
) -> Attention:
    """Predict where visitors look on a URL, an HTML file, a folder, a sync Playwright Page or a screenshot.

    The result has `findings`, worst first, and a `suggested_path`.
    `boxes` (x, y, w, h) are a screenshot's components; without them it is segmented. See docs/python.md.
    """
    request = Request.checked(path, regions=regions, structure=structure, strict=strict, start=start)
    is_picture = (
        isinstance(target, str | Path) and "://" not in str(target) and str(target).lower().endswith(PICTURE_SUFFIXES)
    )
    if boxes is not None and not is_picture:
        raise InputError("boxes= is for a screenshot. On a live page, add a fixed component with regions=.")
    if not is_picture:
        access = access or Access()
        name = str(target) if isinstance(target, str | Path) else ""
        asked = Invocation(name, access=access, structure=structure, model=model, out=next_folder(out_folder()))
        return inspect_page(target, request, one_device(viewport), model, access, asked)
    if request.start:
        raise InputError("A screenshot is seen all at once, so it has no start. Leave out --from, or give the page.")
    from vflow_live.api.results import Attention
    from vflow_live.audit.inspection import of_screenshot

    found = of_screenshot(Path(target), boxes, request, _model(model))
    return Attention(replace(found, view=found.view.strictly()) if strict else found)


def inspect_page(
    target: Target, request: Request, device: Device | None, model: Path | str | None, access: Access, asked: Invocation
) -> Attention:
    """Its commands are written as `asked`: a worker of a batch has only copies of the user's files."""
    with opened(target, device, access) as loader:
        from vflow_live.api.results import Attention
        from vflow_live.audit.inspection import of_page
        from vflow_live.search.rehearsal import can_mend

        address = loader.name if loader.name.startswith(("http", "file:")) else "PAGE"
        asked = replace(asked, devices=[loader.device]).asking(request)
        asked = replace(asked, target=address) if loader.borrowed else asked
        return Attention(of_page(loader, request, _model(model), asked, can_mend))


def _model(file: Path | str | None) -> Model:
    from vflow_live.attention.model import load_model

    return load_model(Path(file) if file else None)


def optimize(target: Target, path: Sequence[SelectorLike] = (), **options: Unpack[Options]) -> Variant:
    """Find a few CSS edits that are predicted to make more visitors see the components of `path` in that order.

    Without a path it takes the page's suggested one, and says so in its notes.
    On a Playwright Page the variant stays applied until `revert()`.
    """
    return ideas(target, path, 1, options)[0]


def variants(
    target: Target, path: Sequence[SelectorLike] = (), count: int = 3, **options: Unpack[Options]
) -> list[Variant]:
    """Up to `count` variants that differ in approach and are each worth a test, best first. There may be none.

    On a Playwright Page the first stays applied until its `revert()`.
    """
    if not isinstance(count, int) or not 1 <= count <= MOST_VARIANTS:
        raise InputError(f"The count cannot be {count!r}. Ask for 1 to {MOST_VARIANTS} variants.")
    found = ideas(target, path, count, options, to_test=True)
    from vflow_live.api.results import Variants

    return Variants(found)


def ideas(
    target: Target, path: Sequence[SelectorLike], count: int, options: Options, to_test: bool = False
) -> list[Variant]:
    """Best first. Unless they are `to_test`, slight ones count too, and there is one even if it is empty."""
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"There is no option {unknown[0]!r}. Choose from: {', '.join(Options.__annotations__)}.")
    request = Request.of({**options, "path": path})
    settings, chosen, progress = Settings.of(options), devices(options.get("viewport")), options.get("progress", silent)
    with opened(target, chosen[0] if chosen else None, options.get("access") or Access()) as loader:
        default = DefaultPath(loader, progress)
        request = request if request.path else replace(request, suggest=default)
        progress(Progress("open", f"Opening {loader.name or 'the page'}"))
        from vflow_live.api.results import Variant
        from vflow_live.report.document import prepare
        from vflow_live.variant import run

        if loader.ours:  # while the page loads
            prepare("optimization")
        found, tab = run.run(loader, request, chosen, settings, _model(options.get("model")), progress, count)
        suggested = {"strict": request.strict, "start": request.start, "suggested_path": default.path}
        suggested = {name: value for name, value in suggested.items() if value}
        asked = Invocation(str(target), chosen, loader.access, (), options.get("structure"), options.get("model"))
        asked = replace(asked, out=str(out_folder())).asking(request)
        named = [*repeated("--path", default.path or request.path), *repeated("--lock", request.lock)]
        named += repeated("--separate", selectors(options.get("separate", ())))
        again = "" if loader.borrowed else _command(asked, named, settings, count)
        kept = [
            replace(
                each, settings=each.settings | suggested, shared_notes=[*default.notes, *each.shared_notes], again=again
            )
            for each in run.distinct([each for each in found if each.worth == "test" or not to_test])[:count]
        ]
        if not kept:
            return []
        best, *others = kept
        undo = functools.partial(_revert, tab, tab.injector.keep(best.css)) if loader.borrowed else None
        return [Variant(best, undo), *map(Variant, others)]


def _command(asked: Invocation, named: Sequence[object], settings: Settings, count: int) -> str:
    usual, words = Settings(), list(named)
    words += ["--only", ",".join(settings.only)] * (settings.only != usual.only)
    words += ["--objective", settings.objective] * (settings.objective != usual.objective)
    words += ["--seed", settings.seed] * (settings.seed != usual.seed)
    words += ["--first"] * settings.first + ["--everywhere"] * settings.everywhere
    return asked.command("optimize", *words) if count == 1 else asked.command("variants", *words, "--count", count)


def _revert(tab: Tab, ticket: str) -> None:
    with contextlib.suppress(BrowserError), tab.held():  # a page that is gone took the variant with it
        tab.injector.forget(ticket)

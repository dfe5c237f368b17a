"""The whole of `optimize` and `variants`: a job for each viewport, joined into one stylesheet per variant."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import cache

from vflow_live.attention.model import Model
from vflow_live.base.errors import InputError
from vflow_live.base.progress import Listener
from vflow_live.browser.device import Device
from vflow_live.browser.loader import Loader
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.notes import loader_notes
from vflow_live.measure.request import Request
from vflow_live.search.approaches import BEST, named
from vflow_live.search.settings import Settings, Weights
from vflow_live.variant.breakpoints import bands, breakpoints
from vflow_live.variant.notes import on_selectors
from vflow_live.variant.origins import recorded
from vflow_live.variant.results import AppliedEdit, Optimization, Verification
from vflow_live.variant.stylesheet import Patch, winning, written
from vflow_live.variant.themes import Load
from vflow_live.variant.verify import Verifier
from vflow_live.variant.viewport import NOTHING, Found, ViewportRun


def run(
    loader: Loader,
    request: Request,
    devices: Sequence[Device],
    settings: Settings,
    model: Model,
    progress: Listener,
    count: int,
) -> tuple[list[Optimization], Tab]:
    """The variants, of which there is at least one even if it is empty, and the tab they were made on."""
    found: list[dict[str, Found]] = []
    origins: list[dict[str, dict[str, object]]] = []
    background = ThreadPoolExecutor(2)

    def load(device: Device) -> Future[Tab]:
        return background.submit(loader.fresh_tab, device)

    try:
        second = load(loader.device) if loader.ours else None
        import cssutils  # noqa: F401  (while the page loads)

        tab = loader.tab()
        tab.injector.set_sheet("variant", "")  # a new variant replaces an earlier one
        chosen = devices or [tab.device]
        pages = _pages(LivePage(tab, request, model), second, chosen, load)
        widths = [_width(live, device) for (live, _), device in zip(pages, chosen, strict=True)]
        if len(set(widths)) < len(widths):
            raise InputError(
                "The page has the same width on two of these devices, so rules cannot tell them apart. Give one."
            )
        conditions = [live.tab.conditions() for live, _ in pages]
        ranges = bands(widths, breakpoints(query for each in conditions for query in each.media))
        # Every phone lays a page that is not made for it out at one width, and desktops have the others.
        ranges = [
            (width, width) if width > device.width else band
            for device, width, band in zip(chosen, widths, ranges, strict=True)
        ]
        for live, _ in pages:  # a phone may be served another page
            loader.take_notes(live.tab)
        title, notes = tab.injector.about().title, loader_notes(loader, tab)
        for (live, witness), device, width, band, own in zip(pages, chosen, widths, ranges, conditions, strict=True):
            screen = live.screen(device)
            # The "before" picture of the second load is made while the search runs.
            fresh = background.submit(_fresh_verifier, witness, device, settings) if witness else None
            job = ViewportRun(screen, width, band, settings, own, progress, load if loader.ours else None)
            states = job.search.alternatives(count)
            found.append(job.finish(states, fresh.result() if fresh else None, background))
            needed = {name: each.patches for name, each in found[-1].items() if each.patches or len(chosen) > 1}
            origins.append({name: recorded(screen, patches, own) for name, patches in needed.items()})
    finally:
        loader.finished()
        background.shutdown(wait=False, cancel_futures=True)

    def joined(approach: str) -> Optimization:
        parts = [each.get(approach) or each[NOTHING] for each in found]
        patches = [patch for part in parts for patch in part.patches]
        owners = [part for part in parts for _ in part.patches]
        return Optimization(
            target=loader.name,
            final_url=loader.final_url,
            title=title,
            settings=_described(settings, chosen),
            before=[part.before for part in parts],
            after=[part.after for part in parts],
            edits=[_applied(patch, owner) for patch, owner in zip(winning(patches), owners, strict=True)],
            dropped=[dropped for part in parts for dropped in part.dropped],
            css=written(patches),
            energy=parts[0].energy,
            verification=Verification(
                "fresh load" if loader.ours else "in place",
                sorted({width for part in parts for width in part.widths}),
                any(patch.scheme or conditions[0].has_dark_mode for patch in patches),
            ),
            shared_notes=[*notes, *on_selectors(patches)],
            approach=BEST if count == 1 else named([patch.edit for patch in patches]),
            origins=[each.get(approach) or each.get(NOTHING, {}) for each in origins],
        )

    approaches = dict.fromkeys(approach for each in found for approach in each if approach != NOTHING)
    return [joined(approach) for approach in approaches], tab


def _pages(
    first: LivePage, second: Future[Tab] | None, devices: Sequence[Device], load: Load
) -> list[tuple[LivePage, Callable[[], LivePage] | None]]:
    """For each device, the page to search on and a second load to verify on, where we may load it again.

    A server may answer each kind of device with another page, so only devices of one kind share their loads.
    """
    if not second:
        return [(first, None)] * len(devices)

    def awaited(loading: Future[Tab], request: Request) -> Callable[[], LivePage]:
        return cache(lambda: LivePage(loading.result(), request, first.model))

    pages: list[tuple[LivePage, Callable[[], LivePage] | None]] = [(first, awaited(second, first.request))]
    for device in devices[1:]:
        alike = (page for page, other in zip(pages, devices, strict=False) if device.is_like(other))
        if not (pair := next(alike, None)):
            own, witness = (awaited(load(device), first.portable()) for _ in range(2))
            pair = own(), witness
        pages.append(pair)
    return pages


def _width(live: LivePage, device: Device) -> int:
    """As the page's media queries see it."""
    if not device.mobile:
        return device.width
    live.emulate(device)
    return live.tab.injector.about().width


def distinct(found: Sequence[Optimization]) -> list[Optimization]:
    """Best first, leaving out any that the checks have made the same as a better one.

    Two of one idea are told apart by their main edits.
    """
    ranked = sorted(found, key=lambda each: (not each.edits, -each.match_rate.after))
    kept = [each for place, each in enumerate(ranked) if all(each.css != better.css for better in ranked[:place])]
    names = [each.approach for each in kept]
    return [
        replace(each, approach=f"{each.approach}: {each.edits[0].description}")
        if names.count(each.approach) > 1 and each.edits
        else each
        for each in kept
    ]


def _described(settings: Settings, devices: Sequence[Device]) -> dict[str, object]:
    described = asdict(settings) | {"only": list(settings.only), "viewports": list(map(str, devices))}
    return {name: value for name, value in described.items() if name != "weights" or settings.weights != Weights()}


def _fresh_verifier(witness: Callable[[], LivePage], device: Device, settings: Settings) -> Verifier:
    return Verifier(witness().screen(device), settings.limits)


def _applied(patch: Patch, owner: Found) -> AppliedEdit:
    edit = patch.edit
    return AppliedEdit(
        edit.kind,
        edit.description,
        patch.selector,
        written([patch], explained=False),
        patch.min_width,
        patch.max_width,
        patch.lift,
        str(owner.after.device),
        owner.boxes.get(patch.selector, []),
    )

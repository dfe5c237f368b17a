"""The whole of `optimize` and `variants`: open the page, make variants for each viewport, and join them."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from vflow_live.attention.model import Model
from vflow_live.base.progress import Listener
from vflow_live.browser.device import Device
from vflow_live.browser.loader import Loader
from vflow_live.browser.tab import Tab
from vflow_live.measure.notes import loader_notes
from vflow_live.measure.request import Request
from vflow_live.search.approaches import BEST, named
from vflow_live.search.settings import Settings, Weights
from vflow_live.variant.loads import opened_on
from vflow_live.variant.notes import on_selectors
from vflow_live.variant.results import Optimization, Verification
from vflow_live.variant.stylesheet import written
from vflow_live.variant.viewport import NOTHING, Found, ViewportRun
from vflow_live.variant.worth import WORTH_A_TEST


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
    try:
        viewports = opened_on(devices, loader, request, model)
        tab = viewports[0].page.tab
        title, notes = tab.injector.about().title, loader_notes(loader, tab)
        for viewport in viewports:
            job = ViewportRun(viewport.verifier(settings.limits), viewport.band, settings, progress)
            found.append(job.variants(count, is_one_of_several=len(viewports) > 1))
    finally:
        loader.finished()

    def joined(parts: Sequence[Found]) -> Optimization:
        edits = [edit for part in parts for edit in part.edits]
        return Optimization(
            target=loader.name,
            final_url=loader.final_url,
            title=title,
            settings=_described(settings, [viewport.device for viewport in viewports]),
            before=[part.before for part in parts],
            after=[part.after for part in parts],
            edits=[edit for part in parts for edit in part.applied],
            dropped=[dropped for part in parts for dropped in part.dropped],
            css=written(edits),
            energy=parts[0].energy,
            verification=Verification(
                "fresh load" if loader.ours else "in place",
                sorted({width for part in parts for width in part.widths}),
                any(each.scope.scheme or viewports[0].conditions.has_dark_mode for each in edits),
            ),
            shared_notes=[*notes, *on_selectors(edits, settings.everywhere)],
            approach=BEST if count == 1 else named([each.edit for each in edits]),
            origins=[part.origins for part in parts],
        )

    approaches = dict.fromkeys(approach for each in found for approach in each if approach != NOTHING)
    return [joined([each.get(approach) or each[NOTHING] for each in found]) for approach in approaches], tab


def distinct(found: Sequence[Optimization]) -> list[Optimization]:
    """Best first, leaving out any that is part of a better one, and too like it for a test to tell them apart.

    Two of one idea are told apart by their main edits.
    """
    ranked = sorted(found, key=lambda each: (not each.edits, -each.match_rate.after))

    def is_part_of(own: Optimization, better: Optimization) -> bool:
        edits, theirs = ({(edit.description, edit.viewport) for edit in each.edits} for each in (own, better))
        return edits <= theirs and better.match_rate.after <= WORTH_A_TEST * own.match_rate.after

    kept = [each for place, each in enumerate(ranked) if not any(is_part_of(each, other) for other in ranked[:place])]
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

"""The loads of a page that a run works on: for each device one to search on and, where we may, one to verify on."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cache
from typing import NamedTuple

from vflow_live.attention.model import Model
from vflow_live.base.errors import InputError
from vflow_live.browser.device import Device
from vflow_live.browser.loader import Loader
from vflow_live.browser.replies import Conditions
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.rules.strength import Strength
from vflow_live.variant.breakpoints import Band, bands, breakpoints
from vflow_live.variant.verifier.themes import Load
from vflow_live.variant.verifier.verify import Verifier, in_background
from vflow_live.variant.verifier.windows import layout_width

Second = Callable[[], LivePage]
"""Waits for another load."""


class Viewport(NamedTuple):
    device: Device
    page: LivePage
    second: Second | None
    load: Load | None
    conditions: Conditions
    band: Band

    def verifier(self, limits: Strength) -> Verifier:
        return Verifier(self.page.screen(self.device), limits, self.second, self.load, self.conditions)


def opened_on(devices: Sequence[Device], loader: Loader, request: Request, model: Model) -> list[Viewport]:
    """Without devices, on the one that the page has.

    A server may answer each kind of device with another page, so only devices of one kind share their loads.
    """

    def load(device: Device) -> Future[Tab]:
        return in_background(lambda: loader.fresh_tab(device))

    def awaited(loading: Future[Tab], request: Request) -> Second:
        return cache(lambda: LivePage(loading.result(), request, model))

    loading = load(loader.device) if loader.ours else None
    import cssutils  # noqa: F401  (while the page loads)

    tab = loader.tab()
    tab.injector.set_sheet("variant", "")  # a new variant replaces an earlier one
    first, devices = LivePage(tab, request, model), devices or [tab.device]
    pairs = [(first, awaited(loading, first.request) if loading else None)]
    for device in devices[1:]:
        alike = (pair for pair, other in zip(pairs, devices, strict=False) if device.is_like(other) or not loading)
        if not (pair := next(alike, None)):
            own, second = (awaited(load(device), first.portable()) for _ in range(2))
            pair = own(), second
        pairs.append(pair)
    widths = [layout_width(page, device) for (page, _), device in zip(pairs, devices, strict=True)]
    conditions = [page.tab.conditions() for page, _ in pairs]
    ranges = _bands(devices, widths, conditions)
    for page, _ in pairs:  # a phone may be served another page
        loader.take_notes(page.tab)
    return [
        Viewport(device, page, second, load if loading else None, own, band)
        for device, (page, second), own, band in zip(devices, pairs, conditions, ranges, strict=True)
    ]


def _bands(devices: Sequence[Device], widths: Sequence[int], conditions: Sequence[Conditions]) -> list[Band]:
    """Every phone lays a page that is not made for it out at one width, and desktops have the others."""
    if len(set(widths)) < len(widths):
        raise InputError(
            "The page has the same width on two of these devices, so rules cannot tell them apart. Give one."
        )
    ranges = bands(widths, breakpoints(query for each in conditions for query in each.media))
    return [
        (width, width) if width > device.width else band
        for device, width, band in zip(devices, widths, ranges, strict=True)
    ]

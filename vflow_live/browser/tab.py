"""One page, reached only through the DevTools protocol: the seam between the product and any browser."""

import base64
import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from vflow_live.base import cancelling
from vflow_live.base.errors import BrowserError, PageGone, Refused, VflowError
from vflow_live.browser.clock import Clock
from vflow_live.browser.device import Device
from vflow_live.browser.injector import Injector
from vflow_live.browser.replies import Conditions
from vflow_live.browser.traffic import Traffic
from vflow_live.browser.waiting import QUIET_MS, THOROUGH, Waiter

_USUAL_THEMES = """.dark, .dark-mode, .dark-theme, .theme-dark,
    [data-theme="dark"], [data-bs-theme="dark"], [data-mode="dark"], [data-color-mode="dark"] { color: white }"""
"""Stands in for stylesheets that even DevTools does not give us."""


class Link(Protocol):
    """A DevTools session with one page. Failures are BrowserErrors."""

    def send(self, method: str, params: dict[str, Any] | None = None) -> dict[str, Any]: ...

    def on(self, event: str, handler: Callable[[dict[str, Any]], object]) -> None: ...


class Tab:
    saw_it_load = False
    """Whether `traffic` holds all of the page's requests."""
    may_stop_timers = False
    """Whether it is a load of our own, whose real time nothing needs."""

    def __init__(self, link: Link, traffic: Traffic | None = None, device: Device | None = None) -> None:
        """`device` is the one that the page was opened on, if we opened it."""
        self.link = link
        self.injector = Injector(self.send)
        self.waiter = Waiter(self.injector, traffic)
        self.traffic = traffic
        self._own = device
        self._emulated: Device | None = None
        self._scheme_set = False
        self._sheets: list[dict[str, Any]] | None = None
        """What DevTools last told of the page's stylesheets, once we listen."""
        self.disguised = False
        """Whether it shows as another kind of device than it was loaded on."""

    def send(self, method: str, params: dict[str, Any] | None = None) -> dict[str, Any]:
        with self._noticing_a_lost_page():
            return self.link.send(method, params)

    @contextlib.contextmanager
    def _noticing_a_lost_page(self) -> Iterator[None]:
        """The browser's refusals are all of one type, so ask whether our world is still there."""
        try:
            yield
        except Refused as refusal:
            if self._document_stands():
                raise
            raise PageGone from refusal

    def _document_stands(self) -> bool:
        probe = {"expression": "Boolean(globalThis.vflow)", "contextId": self.injector.context}
        try:
            return bool(self.injector.context and self.link.send("Runtime.evaluate", probe)["result"].get("value"))
        except Refused:
            return False

    def begin(self) -> None:
        self.injector.start()
        self.injector.hold()
        self.waiter.renew()

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Stop all motion for a job, and afterwards restore the page however the job ends."""
        try:
            self.begin()
            yield
        finally:
            with cancelling.deferred(), contextlib.suppress(VflowError):  # a page that is gone needs no restoring
                if self._scheme_set:
                    self._clear_scheme()
                self._restore_size()
                self.injector.release()

    @contextlib.contextmanager
    def repeatable(self) -> Iterator[None]:
        """Wait for every request, and run the page's virtual clock if it has one, so that each load looks the same."""
        usual, clock = self.waiter, Clock(self.send)
        with self._watching_requests() as traffic:
            try:
                self.waiter = Waiter(self.injector, traffic, THOROUGH, clock if self._following(clock.take) else None)
                yield
            finally:
                self.waiter = usual
                with cancelling.deferred(), contextlib.suppress(VflowError):
                    clock.resume()

    def _watching_requests(self) -> contextlib.AbstractContextManager[Traffic | None]:
        return contextlib.nullcontext(self.traffic)

    def _following(self, action: Callable[[], Any]) -> Any:
        """Do it on whichever document the page has sent us on to, where that is allowed."""
        return action()

    def settle(self, quiet_ms: int = QUIET_MS, span_ms: int = 1000) -> str:
        """Wait for the page to come to rest; see `Waiter.settle`."""
        return str(self._following(lambda: self.waiter.settle(quiet_ms, span_ms)))

    def stop_timers(self) -> None:
        """The long ones, for good, so that a carousel stays on its slide. See injector/wait/timers.js."""
        if self.may_stop_timers:
            self.may_stop_timers = False
            self.send("Runtime.evaluate", {"expression": "window[Symbol.for('vflow.timersStopped')] = true"})

    def screenshot(self) -> bytes:
        """The screen as a PNG, in device pixels."""
        if self.injector.cover_videos():
            self._capture()  # nothing else makes sure that the browser has drawn the screen
            self.injector.uncover_videos()
            self._capture()  # being drawn is what has a video send its frame
        return self._capture()

    def _capture(self) -> bytes:
        return base64.b64decode(self.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])

    def find(self, selector: str) -> list[int]:
        """The elements that a selector matches now."""
        found = self.injector.find(selector)
        return self._find_beyond_css(selector) if found is None else found

    def _find_beyond_css(self, selector: str) -> list[int]:
        """Without Playwright, a selector is plain CSS and stops at shadow roots."""
        return self.injector.select(selector)

    def frame_scrolls(self, selector: str) -> bool:
        """Whether a frame from another origin holds more than it shows. Without Playwright we cannot rule it out."""
        return True

    def click(self, selector: str) -> None:
        raise BrowserError("This connection to the browser cannot click.")

    @property
    def device(self) -> Device:
        """What the page is shown on now."""
        return self._emulated or self._own or Device(*self.injector.about().size)

    def emulate(self, device: Device) -> bool:
        """Show the page on this device, and let it react. Returns whether that is a change."""
        if changes := (was := self.device) != device:
            self._emulated = device
            self._set_device(device)
            if not device.is_like(was):
                self._set_kind(device)
            self.injector.next_frame()
        if device.mobile and self.injector.keep_zoom():
            self._emulated = device
            for each in (device.at_width(device.width + 1), device):
                self._set_device(each)
                self.injector.next_frame()
        return changes

    def _set_kind(self, device: Device | None) -> None:
        """What a page that was opened on another kind of device can still be told. None takes it back."""
        self.disguised = device is not None
        touch = bool(device and device.touch)
        self.send("Emulation.setTouchEmulationEnabled", {"enabled": touch})
        self.send("Emulation.setUserAgentOverride", {"userAgent": (device and device.user_agent) or ""})

    def _set_device(self, device: Device | None) -> None:
        """None returns to the window's own."""
        if device is None:
            self.send("Emulation.clearDeviceMetricsOverride")
        else:
            self.send("Emulation.setDeviceMetricsOverride", device.metrics())

    def _restore_size(self) -> None:
        if self._emulated:
            self._emulated = None
            self._set_device(None)
            if self.disguised:
                self._set_kind(None)
            self.injector.next_frame()

    @contextlib.contextmanager
    def in_scheme(self, dark: bool, then: bool) -> Iterator[None]:
        """Prefer a dark or a light scheme for a while, and afterwards the one that `then` says."""
        self.set_dark(dark)
        try:
            yield
        finally:
            self.set_dark(then)

    def set_dark(self, dark: bool) -> None:
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.send("Emulation.setEmulatedMedia", {"features": [scheme]})
        self._scheme_set = True
        for _ in range(2):  # the page's listeners may hear of it only in the second frame
            self.injector.next_frame()

    def _clear_scheme(self) -> None:
        self._scheme_set = False
        self.send("Emulation.setEmulatedMedia", {"features": []})

    @contextlib.contextmanager
    def stylesheets(self) -> Iterator[None]:
        """DevTools' own view of the stylesheets, which is slow to start."""
        self.send("DOM.enable")
        self.send("CSS.enable")
        try:
            yield
        finally:
            self.send("CSS.disable")
            self.send("DOM.disable")

    def conditions(self) -> Conditions:
        """With what stylesheets from other origins hold too."""
        found = self.injector.conditions()
        if set(found.unreadable) <= {fault.url for fault in (self.traffic.faults() if self.traffic else ())}:
            return found
        with self._linked_sheets() as linked:
            queries = [media["text"] for media in self.send("CSS.getMediaQueries")["medias"]]
            texts = [self._text_of(each) for each in linked]
        return self.injector.conditions(texts or [_USUAL_THEMES], queries)

    @contextlib.contextmanager
    def _linked_sheets(self) -> Iterator[dict[str, str]]:
        """The address of each, by the name that DevTools gives it until the block ends."""
        if self._sheets is None:
            self._sheets = sheets = []
            with contextlib.suppress(BrowserError):  # not every link passes on events
                self.link.on("CSS.styleSheetAdded", lambda event: sheets.append(event["header"]))
        self._sheets.clear()
        with self.stylesheets():
            linked = (each for each in self._sheets if each["sourceURL"] and not each["isInline"])
            yield {each["styleSheetId"]: each["sourceURL"] for each in linked}

    def _text_of(self, sheet: str) -> str:
        return str(self.send("CSS.getStyleSheetText", {"styleSheetId": sheet})["text"])

    @contextlib.contextmanager
    def without(self, css: str) -> Iterator[bool]:
        """Take the page's own copies of a stylesheet's rules off it for a while. Yields whether it has any."""
        originals: dict[str, str] = {}
        rests: dict[str, str] = {}
        if unreadable := self.injector.conditions().unreadable:
            with self._linked_sheets() as linked:
                originals = {url: self._text_of(sheet) for sheet, url in linked.items() if url in unreadable}
            rests = {url: rest for url, text in originals.items() if (rest := self.injector.without_copies(text, css))}
        try:
            self._rewrite(rests)
            yield self.injector.withdraw(css) or bool(rests)
        finally:
            with cancelling.deferred():
                self.injector.reinstate()
                self._rewrite({url: originals[url] for url in rests})

    def _rewrite(self, texts: dict[str, str]) -> None:
        """Give linked stylesheets these texts, by address. Only DevTools may do that to those of another origin."""
        if texts:
            with self._linked_sheets() as linked:
                for sheet in (sheet for sheet, url in linked.items() if url in texts):
                    self.send("CSS.setStyleSheetText", {"styleSheetId": sheet, "text": texts[linked[sheet]]})

    def colours_by_state(self, element: int, states: list[str]) -> dict[str, list[list[float]]]:
        """An element's text and background colours at rest (under "") and with each pseudo-class forced on."""
        colours = {"": self.injector.colours_of(element)}
        with self.forcing([element]) as force:
            for state in states:
                force([state])
                colours[state] = self.injector.colours_of(element)
        return colours

    @contextlib.contextmanager
    def forcing(self, elements: Sequence[int]) -> Iterator[Callable[[Sequence[str]], None]]:
        """Yields a function that puts these elements in some states, such as hover, until the block ends."""

        def force(states: Sequence[str]) -> None:
            for node in nodes:
                self.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": states})

        with self.stylesheets():
            self.send("DOM.getDocument", {"depth": 0})
            nodes = [self.send("DOM.requestNode", {"objectId": self.injector.handle(e)})["nodeId"] for e in elements]
            yield force

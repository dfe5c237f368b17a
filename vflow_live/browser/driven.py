"""Tabs that Playwright drives: ours, on a thread of our own, or a caller's, on the caller's thread."""

import asyncio
import contextlib
import secrets
import signal
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from vflow_live.base import cancelling
from vflow_live.base.errors import BrowserError, Hung, InputError, PageGone, Refused
from vflow_live.browser.clock import PINNED
from vflow_live.browser.device import Device
from vflow_live.browser.tab import Tab
from vflow_live.browser.traffic import Traffic


class Perform(Protocol):
    def __call__(self, request: Callable[[], Any], is_void: Callable[[], bool] = bool) -> Any:
        """Makes a call to Playwright and returns its result, whether the page is of the sync or the async API.

        While it waits it asks `is_void`, and raises `PageGone` if so.
        """


POLL_S = 0.25
_GRACE_S = 1
"""How long a request may outlast its document."""
_BETWEEN_DOCUMENTS = "Not attached to an active page"
ANSWER_LIMIT_S = 20
HUNG = f"The page did not answer for {ANSWER_LIMIT_S} seconds; one of its scripts may be stuck. Check it in a browser."


_BORROWED: "weakref.WeakKeyDictionary[Any, weakref.ref[BorrowedTab]]" = weakref.WeakKeyDictionary()


class PlaywrightLink:
    def __init__(self, page: Any, perform: Perform) -> None:
        self._perform = perform
        self._gone = False
        self._left_at = 0.0
        for event in ("crash", "close"):
            page.on(event, self._lose)
        self._session = self.ask(lambda: page.context.new_cdp_session(page))
        self.on("Page.frameNavigated", self._arrive)
        self.send("Page.enable")

    def _lose(self, _: object) -> None:
        self._gone = True

    def _arrive(self, event: dict[str, Any]) -> None:
        if "parentId" not in event["frame"]:
            self._left_at = time.monotonic()

    def ask(self, request: Callable[[], Any], is_void: Callable[[], bool] = bool) -> Any:
        from playwright.async_api import Error

        if self._gone:
            raise PageGone
        try:
            return self._perform(request, lambda: self._gone or is_void())
        except Error as error:
            if self._gone or _BETWEEN_DOCUMENTS in error.message:
                raise PageGone from error
            raise Refused(f"The browser refused a request: {error.message.splitlines()[0]}") from error

    def send(self, method: str, params: dict[str, Any] | None = None) -> dict[str, Any]:
        """The browser never answers a screenshot that a new document overtakes."""
        sent_at = time.monotonic()

        def is_overtaken() -> bool:
            return sent_at < self._left_at < time.monotonic() - _GRACE_S

        return dict(self.ask(lambda: self._session.send(method, params), is_overtaken))

    def on(self, event: str, handler: Callable[[dict[str, Any]], object]) -> None:
        self._session.on(event, handler)


class DrivenTab(Tab):
    """Adds what only Playwright can do: its selectors, and real clicks."""

    link: PlaywrightLink

    def __init__(
        self, page: Any, perform: Perform, traffic: Traffic | None = None, device: Device | None = None
    ) -> None:
        super().__init__(PlaywrightLink(page, perform), traffic, device)
        self.page = page

    def ask(self, request: Callable[[], Any]) -> Any:
        with self._noticing_a_lost_page():
            return self.link.ask(request)

    def _find_beyond_css(self, selector: str) -> list[int]:
        # Playwright's handles live in another world than ours; an event reaches both.
        event = f"vflow-{secrets.token_hex(8)}"
        send = f"(found) => {{ for (const e of found) e.dispatchEvent(new Event('{event}', {{composed: true}})) }}"
        self.injector.listen(event)
        try:
            self.ask(lambda: self.page.locator(selector).evaluate_all(send))
        except Refused as error:
            raise InputError(
                f"{selector!r} is not a valid selector. Use CSS, such as .price, or Playwright's text=Buy now."
            ) from error
        finally:
            found = self.injector.collect(event)
        return found

    def _clear_scheme(self) -> None:
        super()._clear_scheme()
        self.ask(self.page.emulate_media)  # with no arguments, Playwright sets again whatever it had set

    def frame_scrolls(self, selector: str) -> bool:
        root = self.page.locator(selector).first.content_frame.locator(":root")
        scrolls = """(root) => [root, ...root.querySelectorAll("*")].some((e) => e === document.scrollingElement
            ? e.scrollHeight > innerHeight + 16 && [root, document.body].every((r) => !/hidden|clip/.test(
              getComputedStyle(r).overflowY))
            : e.scrollHeight > e.clientHeight + 16 && /auto|scroll/.test(getComputedStyle(e).overflowY))"""
        try:
            return bool(self.ask(lambda: root.evaluate(scrolls, timeout=2000)))
        except Refused:
            return False  # it has no document

    def click(self, selector: str) -> None:
        try:
            self.ask(lambda: self.page.locator(selector).locator("visible=true").click(timeout=5000))
        except Refused as error:
            raise InputError(f"Could not click {selector!r}: it is covered or disabled.") from error
        self.ask(lambda: self.page.mouse.move(-1, -1))


class BorrowedTab(DrivenTab):
    """A caller's Page. Emulation goes through Playwright, which would otherwise lose track of it."""

    def __init__(self, page: Any, perform: Perform) -> None:
        super().__init__(page, perform)
        self._own_viewport: Any = None
        self._overridden = False
        # Detaching a DevTools session resets the page's emulation, so this one lasts as long as the page.
        page.on("close", lambda _: self)

    @classmethod
    def of(cls, page: Any) -> "BorrowedTab":
        """For a sync Page."""
        from playwright.async_api import Page as AsyncPage
        from playwright.sync_api import Page

        if isinstance(page, AsyncPage):
            raise InputError("That is an async Page. Use `await vflow_live.aio.optimize(page)`, or pass page.url.")
        if not isinstance(page, Page):
            raise InputError(f"The target must be a URL, a path or a Playwright Page, not {type(page).__name__}.")
        return cls.through(page, _uninterrupted)

    @classmethod
    def through(cls, page: Any, perform: Perform) -> "BorrowedTab":
        from playwright.async_api import Error

        try:
            perform(lambda: page.locator(":root").wait_for(state="attached", timeout=0))
        except Error as error:
            raise BrowserError("The page is closed.") from error
        tab = (_BORROWED[page]() if page in _BORROWED else None) or cls(page, perform)
        _BORROWED[page] = weakref.ref(tab)
        tab._own_viewport = page.viewport_size
        return tab

    @contextlib.contextmanager
    def _watching_requests(self) -> Iterator[Traffic]:
        traffic = PINNED.get(self.page) or self.ask(lambda: Traffic(self.page))
        try:
            yield traffic
        finally:
            if self.page not in PINNED:
                with cancelling.deferred(), contextlib.suppress(BrowserError):
                    self.ask(lambda: traffic.detach(self.page))

    def _set_device(self, device: Device | None) -> None:
        if self._own_viewport is None:
            super()._set_device(device)
            return
        if self._overridden and not (
            device and device.mobile
        ):  # Playwright then sends its own again, since the size changes twice
            super()._set_device(None)
            self.ask(lambda: self.page.set_viewport_size({"width": 1, "height": 1}))
        viewport = {"width": device.width, "height": device.height} if device else self._own_viewport
        self.ask(lambda: self.page.set_viewport_size(viewport))
        if overridden := bool(device and device.mobile):
            super()._set_device(device)
        self._overridden = overridden


def _uninterrupted(request: Callable[[], Any], is_void: Callable[[], bool] = bool) -> Any:
    with _interrupt_deferred(), _time_limited(is_void):
        return request()


@contextlib.contextmanager
def _time_limited(is_void: Callable[[], bool]) -> Iterator[None]:
    """A sync call has no timeout, but it is a task on this thread's event loop, where it can be cancelled."""
    loop = asyncio.get_running_loop()
    others, deadline = asyncio.all_tasks(loop), time.monotonic() + ANSWER_LIMIT_S
    alarm: asyncio.TimerHandle

    def look() -> None:
        nonlocal alarm
        if is_void() or time.monotonic() > deadline:
            for task in asyncio.all_tasks(loop) - others:
                task.cancel()
        else:
            alarm = loop.call_later(POLL_S, look)

    alarm = loop.call_later(POLL_S, look)
    try:
        yield
    except asyncio.CancelledError:
        raise (PageGone() if is_void() else Hung(HUNG)) from None
    finally:
        alarm.cancel()


@contextlib.contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """Ctrl-C inside a sync Playwright call kills its event loop, and then the page could not be restored."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if pressed:
            signal.raise_signal(signal.SIGINT)

"""A browser of our own. It runs on its own thread, so it starts while Python imports, and works in a notebook."""

from __future__ import annotations

import asyncio
import contextlib
import datetime
import re
import sys
import threading
import time
import weakref
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from vflow_live.base import cancelling
from vflow_live.base.errors import BrowserError, Hung, NoBrowser, PageGone, WrongPage
from vflow_live.base.patience import TOO_BUSY, Patience, asked_wait
from vflow_live.base.urls import origin, without_query, without_secrets
from vflow_live.browser import chromium, clock
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.browser.driven import ANSWER_LIMIT_S, HUNG, POLL_S, DrivenTab
from vflow_live.browser.gates import PAST_A_BOT_CHECK
from vflow_live.browser.traffic import Traffic

if TYPE_CHECKING:
    from playwright.async_api import Browser, Page, Playwright, Response

T = TypeVar("T")
NAVIGATION_LIMIT_S = 30
OPENING_LIMIT_S = 90
"""For the browser to start and a page to load, whose own limits a broken browser may not keep."""
MOST_REDIRECTS = 6
_LEAST_WAIT_S = 0.3
_THUMBNAIL = 0.05
"""The scale at which a page is drawn in a window that is only measured. The page cannot tell."""
_DIED = "The browser crashed or was closed. Try again; if it happens again, check that the machine has memory to spare."


def _new_loop() -> asyncio.AbstractEventLoop:
    """Jupyter on Windows asks for a kind of loop that cannot start Playwright's process."""
    if sys.platform == "win32":
        return asyncio.ProactorEventLoop()
    return asyncio.new_event_loop()


class OpenedTab(DrivenTab):
    """A tab of a Session. We know its requests, so settling waits for the data that it has asked for."""

    def __init__(self, loaded: Loaded, session: Session) -> None:
        super().__init__(loaded.page, session.perform, loaded.traffic, loaded.device)
        self._redirects = MOST_REDIRECTS if loaded.is_new else 0
        self.saw_it_load = loaded.is_new
        self._drawn = loaded.device and loaded.device.size
        """The size of the browser's own picture of a page that nobody watches. It follows only for a screenshot."""

    def _set_device(self, device: Device | None) -> None:
        if device and self._drawn:
            unseen = {"dontSetVisibleSize": True, "scale": 1 if device.size == self._drawn else _THUMBNAIL}
            self.send("Emulation.setDeviceMetricsOverride", device.metrics() | unseen)
        else:
            self._drawn = None
            super()._set_device(device)

    def screenshot(self) -> bytes:
        if self._drawn and self._drawn != self.device.size:
            self._drawn = self.device.size
            super()._set_device(self.device)
            self.injector.next_frame()
        return super().screenshot()

    def begin(self) -> None:
        self._following(super().begin)

    def _following(self, action: Callable[[], Any]) -> Any:
        for attempt in range(self._redirects):
            with contextlib.suppress(PageGone):
                if attempt:
                    self.ask(lambda: self.page.wait_for_load_state("domcontentloaded"))
                    super().begin()
                return action()
        return action()


class Loaded(NamedTuple):
    page: Page
    traffic: Traffic
    device: Device | None
    """None in a browser that we attached to, where the window decides."""
    is_new: bool


class Session:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._login = access.stored_login()
        import playwright.async_api  # noqa: F401  (on its thread, it would take turns with the caller's imports)

        self._loop = _new_loop()
        self._playwright: Playwright | None = None
        self._guests: list[Page] = []
        self._loads: weakref.WeakSet[Future[Loaded]] = weakref.WeakSet()
        self._thread = threading.Thread(target=self._loop.run_forever, name="vflow-browser", daemon=True)
        self._thread.start()
        self._browser = self._submit(self._start())
        self._closing: Future[None] | None = None

    def _submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def perform(self, request: Callable[[], Any], is_void: Callable[[], bool] = bool) -> Any:
        cancelling.checkpoint()
        if self._closing:
            raise PageGone("The browser was closed.")
        return self._awaited(self._submit(request()), ANSWER_LIMIT_S, HUNG, is_void=is_void)

    def _awaited(
        self,
        work: Future[T],
        limit_s: float,
        too_late: str,
        patience: Patience | None = None,
        is_void: Callable[[], bool] = bool,
    ) -> T:
        """Playwright never answers some of the calls that were under way when its browser died."""
        deadline = time.monotonic() + limit_s
        while not wait([work], POLL_S).done:
            cancelling.checkpoint()
            if not self._thread.is_alive():  # it was closed from another thread just before this was sent
                raise PageGone("The browser was closed.")
            if self.lost:
                work.cancel()
                raise PageGone(_DIED)
            if is_void():
                work.cancel()
                raise PageGone
            if time.monotonic() > deadline + (patience.waited_s if patience else 0):
                self.begin_closing()
                raise Hung(too_late)
        return work.result()

    def _opened(self, work: Future[T], patience: Patience | None = None) -> T:
        from playwright.async_api import Error

        try:
            too_late = f"The browser did not answer for {OPENING_LIMIT_S} seconds."
            return self._awaited(work, OPENING_LIMIT_S, too_late, patience)
        except Error as error:
            raise PageGone(_DIED) from error

    def open(self, url: str, device: Device, start: datetime.datetime | None = None) -> Callable[[], OpenedTab]:
        """Start loading a page with cookies and caches of its own. The function returned waits for it.

        With a `start`, the page gets a virtual clock that shows this time.
        """
        patience = Patience()
        loading = self._submit(self._load(url, device, start, patience))
        self._loads.add(loading)
        return lambda: OpenedTab(self._opened(loading, patience), self)

    def wait_until_started(self) -> None:
        """Raises the reason if the browser cannot start."""
        self._opened(self._browser)

    @property
    def lost(self) -> bool:
        """Whether the browser started, and then crashed or was killed."""
        started = self._browser.done() and not self._browser.exception()
        return started and not self._closing and not self._browser.result().is_connected()

    @property
    def usable(self) -> bool:
        return not self._closing and not self.lost

    def close_pages(self) -> None:
        """Close every page, loaded or not, with its cookies and caches, and keep the browser."""
        for loading in list(self._loads):
            loading.cancel()
        with contextlib.suppress(Exception):  # a browser that is gone or hung is no longer `usable`
            self.perform(self._close_contexts)

    async def _close_contexts(self) -> None:
        if not self._access.attach:
            for context in (await asyncio.wrap_future(self._browser)).contexts:
                await context.close()

    async def _start(self) -> Browser:
        from playwright.async_api import Error, async_playwright

        self._playwright = await async_playwright().start()
        if not (address := self._access.attach):
            return await chromium.launch(self._playwright, self._access.sandbox)
        address = f"127.0.0.1:{address}" if address.isdigit() else address
        try:
            return await self._playwright.chromium.connect_over_cdp(
                address if "://" in address else f"http://{address}", timeout=10_000
            )
        except Error as error:
            raise NoBrowser(
                f"No browser answers at {without_secrets(address)}. "
                "Start Chromium with --remote-debugging-port=9222 and a --user-data-dir, then pass --attach 9222."
            ) from error

    async def _load(self, url: str, device: Device, start: datetime.datetime | None, patience: Patience) -> Loaded:
        from playwright.async_api import Error

        browser = await asyncio.shield(asyncio.wrap_future(self._browser))
        if self._access.attach:
            context = browser.contexts[0]
            for page in context.pages:
                if page.url.rstrip("/") == url.rstrip("/"):
                    await page.bring_to_front()
                    return Loaded(page, Traffic(page), None, is_new=False)
            self._guests.append(page := await context.new_page())
        else:
            try:
                context = await browser.new_context(
                    **device.context_options(), storage_state=self._login, accept_downloads=False
                )
            except Error:
                if self._login is None:
                    raise
                raise self._access.not_a_login() from None  # the cause may quote a cookie
            page = await context.new_page()
        loaded = Loaded(page, Traffic(page), None if self._access.attach else device, is_new=True)
        if self._access.headers:
            await self._add_headers(page, url)
        if start and not self._access.attach:
            await page.add_init_script(clock.script(start, paced=False))
            devtools = await context.new_cdp_session(page)
            await devtools.send("Emulation.setTimezoneOverride", {"timezoneId": "UTC"})
        elif not self._access.attach:
            await page.add_init_script(clock.stoppable_timers())
        await _navigate(page, url, loaded.traffic, patience)
        return loaded

    async def _add_headers(self, page: Page, url: str) -> None:
        """Playwright's own headers follow redirects to other origins; those set per request do not."""
        session = await page.context.new_cdp_session(page)
        ours = {name.lower(): value for name, value in self._access.headers.items()}

        async def resume(paused: dict[str, Any]) -> None:
            request = paused["request"]
            headers = {name.lower(): value for name, value in request["headers"].items()} | ours
            change = {"headers": [{"name": name, "value": value} for name, value in headers.items()]}
            with contextlib.suppress(Exception):  # the request may have been cancelled
                await session.send(
                    "Fetch.continueRequest",
                    {"requestId": paused["requestId"], **(change if origin(request["url"]) == origin(url) else {})},
                )

        session.on("Fetch.requestPaused", resume)
        await session.send("Fetch.enable")

    def begin_closing(self) -> None:
        """Let the browser shut down while the caller does other work."""
        self._closing = self._closing or self._submit(self._stop())

    def close(self) -> None:
        self.begin_closing()
        self._thread.join(ANSWER_LIMIT_S)
        if not self._thread.is_alive():
            self._loop.close()

    async def _stop(self) -> None:
        with contextlib.suppress(Exception):  # whatever went wrong has been reported already
            await asyncio.wrap_future(self._browser)
            for page in self._guests:
                await page.close()
        try:
            if self._playwright:
                await self._playwright.stop()  # closes a browser that it launched, and leaves one that it attached to
        finally:
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)
            self._loop.call_soon(self._loop.stop)


class Browsers:
    """Keeps a browser open from one page to the next, for as long as it works and they log in the same way."""

    def __init__(self) -> None:
        self._login: object = None
        self._session: Session | None = None
        self.final_url = ""
        """Where the latest target that was opened in it ended up."""

    def session(self, access: Access) -> Session:
        login = access.stored_login(), dict(access.headers), access.attach, access.sandbox
        if self._session is None or login != self._login or not self._session.usable:
            self.close()
            self._login, self._session = login, Session(access)
        return self._session

    def close(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()


async def _navigate(page: Page, url: str, traffic: Traffic, patience: Patience) -> None:
    while response := await _answer(page, url, traffic):
        shown = without_secrets(url)
        if response.headers.get("cf-mitigated") or response.headers.get("x-amzn-waf-action"):
            raise WrongPage(f"{shown} answered with a bot check (HTTP {response.status}). {PAST_A_BOT_CHECK}")
        if response.status < 400:
            return
        wait_s = asked_wait(response.status, response.headers.get("retry-after"))
        if not patience.grants(wait_s):
            if response.request.redirected_from:
                shown += f" led to {without_query(response.url)}, which"
            advice = _advice(response.status) if wait_s is None else TOO_BUSY
            raise BrowserError(f"{shown} answered with HTTP {response.status}. {advice}")
        await asyncio.sleep(max(wait_s or 0, _LEAST_WAIT_S))
        await page.goto("about:blank")  # or else an address with a fragment would not load again


def _advice(status: int) -> str:
    advice = "If it needs a login, pass --storage-state or --header." if status in (401, 403) else "Check the address."
    return advice + f" It may be a bot check. {PAST_A_BOT_CHECK}" * (status in (403, 503))


async def _answer(page: Page, url: str, traffic: Traffic) -> Response | None:
    from playwright.async_api import Error
    from playwright.async_api import TimeoutError as Timeout

    shown = without_secrets(url)
    try:
        return await page.goto(url, wait_until="domcontentloaded", timeout=NAVIGATION_LIMIT_S * 1000)
    except Timeout:
        waits = "".join(
            f": its {each.kind} {without_secrets(each.url)} never arrived" for each in traffic.stalled()[:1]
        )
        raise BrowserError(
            f"{shown} did not load within {NAVIGATION_LIMIT_S} seconds{waits}. Check that it opens in a browser."
        ) from None
    except Error as error:
        if "ERR_HTTP_RESPONSE_CODE_FAILURE" in error.message and traffic.document:  # an answer without a body
            return cast("Response", traffic.document)
        cause = re.search(r"net::\w+|Download|invalid URL", error.message)
        raise BrowserError(
            f"Could not open {shown} ({cause[0] if cause else 'the browser gave up'}). "
            "Check the address, and that the server is running."
        ) from None

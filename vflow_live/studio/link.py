"""The user's tab, reached through the extension's socket and `chrome.debugger`."""

import contextlib
import itertools
import json
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection

from vflow_live.attention.model import load_model
from vflow_live.base.errors import BrowserError, PageGone, Refused
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.browser.driven import ANSWER_LIMIT_S, HUNG
from vflow_live.browser.loader import opened
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request

_GONE = "The tab was closed or went to another address."


class Cancelled(Exception):
    """The user pressed Cancel."""


class SocketLink:
    """`send` blocks the thread that works on a request, while the connection's own thread passes it answers."""

    def __init__(self, socket: ServerConnection) -> None:
        self.cancelling = threading.Event()
        self._socket = socket
        self._numbers = itertools.count()
        self._waiting: dict[int, Future[Mapping[str, Any]]] = {}

    def tell(self, **message: object) -> None:
        try:
            self._socket.send(json.dumps(message, allow_nan=False))
        except ConnectionClosed:
            raise PageGone(_GONE) from None

    def send(self, method: str, params: dict[str, Any] | None = None) -> dict[str, Any]:
        # Cancelling fails one call to the injector. The calls that then restore the page go through.
        if self.cancelling.is_set() and method == "Runtime.evaluate":
            self.cancelling.clear()
            raise Cancelled
        number = next(self._numbers)
        self._waiting[number] = Future()
        try:
            self.tell(type="command", id=number, method=method, params=params or {})
            answer = self._waiting[number].result(ANSWER_LIMIT_S)
        except TimeoutError:
            raise BrowserError(HUNG) from None
        finally:
            del self._waiting[number]
        if answer.get("gone"):
            raise PageGone(_GONE)
        if "error" in answer:
            raise Refused(f"The browser refused a request: {answer['error']}")
        return dict(answer["result"])

    def on(self, event: str, handler: Callable[[dict[str, Any]], object]) -> None:
        raise BrowserError("The extension passes on none of the tab's events.")

    def receive(self, number: int, answer: Mapping[str, Any]) -> None:
        if (waiting := self._waiting.get(number)) and not waiting.done():
            waiting.set_result(answer)

    def close(self) -> None:
        for number in list(self._waiting):
            self.receive(number, {"gone": True})


class UsersTab(Tab):
    """Finds elements by the names that `alias` gave them.

    Component numbers shift when an edit moves something onto the screen, and not every element has a selector.
    """

    def __init__(self, link: SocketLink, strict: bool) -> None:
        super().__init__(link)
        self.strict = strict
        """Whether every rate is the paper's."""
        self._aliases: dict[str, int] = {}
        self.hide: Sequence[str] = ()
        """Selectors of the banners that the user has had taken away."""

    def pose_as(self, device: Device | None) -> None:
        """From now on the tab is this phone or tablet, or else a desktop. The extension gives it the size."""
        self._own = device
        self._set_kind(None)

    def _set_kind(self, device: Device | None) -> None:
        super()._set_kind(device or self._own)

    @property
    def access(self) -> Access:
        """A banner that was once answered may not come again."""
        return Access(hide=[selector for selector in self.hide if self.injector.select(selector)])

    @contextlib.contextmanager
    def live(self, request: Request | None = None) -> Iterator[LivePage]:
        with opened(self, self.device, self.access) as loader:
            yield LivePage(loader.tab(), replace(request or Request(), strict=self.strict), load_model())

    def alias(self, name: str, element: int) -> str:
        """The name serves as a selector, and so stands in any message about the element."""
        self._aliases[name] = element
        return name

    def find(self, selector: str) -> list[int]:
        return [self._aliases[selector]] if selector in self._aliases else super().find(selector)

    def scrolled(self) -> float:
        return self.injector.about().scrolled

    @contextlib.contextmanager
    def from_the_top(self) -> Iterator[None]:
        """Visitors arrive at the top of the page, as the command line does."""
        top = self.scrolled()
        try:
            self.injector.scroll_page(0)
            yield
        finally:
            with contextlib.suppress(BrowserError):
                self.injector.scroll_page(top)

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
from vflow_live.base import cancelling
from vflow_live.base.errors import BrowserError, PageGone, Refused
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.browser.driven import ANSWER_LIMIT_S, HUNG
from vflow_live.browser.injector import Injector
from vflow_live.browser.loader import opened
from vflow_live.browser.replies import About
from vflow_live.browser.tab import Tab
from vflow_live.browser.waiting import Waiter
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.studio.album import Album, AlbumCamera

_GONE = "The tab was closed or went to another address."


class SocketLink:
    """`send` blocks the thread that works on a request, while the connection's own thread passes it answers."""

    def __init__(self, socket: ServerConnection) -> None:
        self.cancelling = threading.Event()
        self.told = 0
        """How many messages have been sent."""
        self._socket = socket
        self._numbers = itertools.count()
        self._waiting: dict[int, Future[Mapping[str, Any]]] = {}

    def tell(self, **message: object) -> None:
        self.told += 1
        try:
            self._socket.send(json.dumps(message, allow_nan=False))
        except ConnectionClosed:
            raise PageGone(_GONE) from None

    def send(self, method: str, params: dict[str, Any] | None = None) -> dict[str, Any]:
        if method == "Runtime.evaluate":
            cancelling.checkpoint()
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


class _Sparing(Injector):
    """Each call crosses the socket and the extension while the user waits, so it makes none that it can do without."""

    def __init__(self, tab: Tab, link: SocketLink) -> None:
        super().__init__(tab.send)
        self._link = link
        self._latest: tuple[int, About] | None = None

    def about(self) -> About:
        """The answer stands until the next message, be that a command or the reply to a request."""
        if not self._latest or self._latest[0] != self._link.told:
            found = super().about()
            self._latest = self._link.told, found
        return self._latest[1]

    def start(self) -> None:
        """A connection serves one document."""
        if self.context is None:
            with cancelling.deferred():
                super().start()


class UsersTab(Tab):
    """Finds elements by the names that `alias` gave them.

    Component numbers shift when an edit moves something onto the screen, and not every element has a selector.
    """

    def __init__(self, link: SocketLink, strict: bool) -> None:
        super().__init__(link)
        self.injector = _Sparing(self, link)
        self.waiter = Waiter(self.injector, None)
        self.strict = strict
        """Whether every rate is the paper's."""
        self._aliases: dict[str, int] = {}
        self.hide: Sequence[str] = ()
        """Selectors of the banners that the user has had taken away."""
        self.worn: str | None = None
        """The stylesheet that the user sees, if that is known."""
        self._measured_with: str | None = None

    def begin(self) -> None:
        super().begin()
        if self._measured_with is not None:
            self.injector.set_sheet("kept", self._with_hidden(self._measured_with))
            self.injector.set_sheet("variant", "")

    @contextlib.contextmanager
    def showing(self, css: str) -> Iterator[None]:
        """Within the block, a page that is held has this stylesheet in place of the one that the user sees."""
        usual, self._measured_with = self._measured_with, css
        try:
            yield
        finally:
            self._measured_with = usual

    def wear(self, css: str, follow: Sequence[int] = (), seek: bool = False) -> None:
        """The last of the elements to `follow` that is on the screen stays there. With `seek`, the last comes there."""
        if css == self.worn:
            return
        injector, self.worn = self.injector, None
        with cancelling.deferred(), self.held():
            about, present = injector.about(), injector.visible(follow)
            height, boxes = about.size[1], dict(zip(present, injector.boxes_of(present), strict=True))
            rows = {each: y for each, (_, y, _, h) in boxes.items() if -h < y < height}
            injector.keep(sheet := self._with_hidden(css))
            injector.set_sheet("variant", sheet)
            if followed := injector.visible([*rows][-1:] or present[-1:] * seek):
                (_, y, _, h), was = injector.boxes_of(followed)[0], rows.get(followed[0])
                if was is None or about.scrolled or not 0 <= y <= max(height - h, was):
                    injector.scroll_page(self.scrolled() + y - (height / 3 if was is None else was))
        self.worn = css

    def forget_the_stylesheet(self) -> None:
        self.worn = None

    def _with_hidden(self, css: str) -> str:
        return "".join(f":is({each}):not(#_):not(#_) {{ display: none !important }}\n" for each in self.hide) + css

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
    def live(self, request: Request | None = None, album: Album | None = None) -> Iterator[LivePage]:
        with opened(self, self.device, self.access) as loader:
            tab = loader.tab()
            camera = None if album is None else AlbumCamera(tab, album)
            yield LivePage(tab, replace(request or Request(), strict=self.strict), load_model(), camera)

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
            with cancelling.deferred(), contextlib.suppress(BrowserError):
                self.injector.scroll_page(top)

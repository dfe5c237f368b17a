"""The requests that a page has under way."""

import time
from collections.abc import Collection
from typing import Any, NamedTuple

from vflow_live.base.patience import asked_wait

CONTENT = ("fetch", "xhr", "script", "stylesheet")
"""The kinds of request that can change what a page says."""
FINITE = (*CONTENT, "document", "image", "font", "texttrack", "manifest", "other")
"""All but streams and beacons."""
PARTS = ("stylesheet", "script")
"""What a page is built from."""


class Fault(NamedTuple):
    """A stylesheet or a script of the page itself, not of a frame, that has not arrived."""

    url: str
    kind: str
    status: int = 0
    """That of the answer, if there was one. With 200, a web page came in its place."""
    error: str = ""
    """The browser's name for what went wrong without an answer. Empty while the request is open."""
    wait_s: float | None = None
    """How long the server asked us to wait, if it was busy."""


class Traffic:
    """Listens to a Page of either Playwright API."""

    def __init__(self, page: Any) -> None:
        self._pending: dict[Any, float] = {}
        self._ended: dict[str, int] = {}
        self._faults: dict[str, Fault] = {}
        self.document: Any = None
        """The latest answer for the page itself."""
        self._listeners = {
            "request": self._start,
            "response": self._answered,
            "requestfinished": self._end,
            "requestfailed": self._failed,
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)

    def detach(self, page: Any) -> None:
        for event, listener in self._listeners.items():
            page.remove_listener(event, listener)

    def _start(self, request: Any) -> None:
        if request.is_navigation_request() and not request.frame.parent_frame:
            self._pending.clear()  # the old document's requests may never be reported as ended
            self._faults.clear()
        self._pending[request] = time.monotonic()

    def _answered(self, response: Any) -> None:
        if response.request.is_navigation_request() and not response.frame.parent_frame:
            self.document = response
        if response.request in self._pending and (fault := _as_fault(response.request)):
            self._faults.pop(fault.url, None)  # the page may have tried again
            is_page = response.status == 200 and response.headers.get("content-type", "").startswith("text/html")
            if response.status >= 400 or is_page:
                wait_s = asked_wait(response.status, response.headers.get("retry-after"))
                self._faults[fault.url] = fault._replace(status=response.status, wait_s=wait_s)

    def _failed(self, request: Any) -> None:
        cancelled = request.failure == "net::ERR_ABORTED"
        if request in self._pending and not cancelled and (fault := _as_fault(request)):
            self._faults.setdefault(fault.url, fault._replace(error=request.failure or "failed"))
        self._end(request)

    def faults(self) -> list[Fault]:
        return list(self._faults.copy().values())

    def stalled(self, least_s: float = 0) -> list[Fault]:
        """Those that have been open for at least so long, the oldest first."""
        old = (request for request, since in self._pending.copy().items() if time.monotonic() - since >= least_s)
        return [fault for request in old if (fault := _as_fault(request))]

    def _end(self, request: Any) -> None:
        if self._pending.pop(request, None) is not None:
            self._ended[request.resource_type] = self._ended.get(request.resource_type, 0) + 1

    def ended(self, kinds: Collection[str]) -> int:
        return sum(self._ended.get(kind, 0) for kind in kinds)

    def ages(self, kinds: Collection[str]) -> list[float]:
        """How many seconds each open request has taken so far."""
        now = time.monotonic()
        return [now - since for request, since in list(self._pending.items()) if request.resource_type in kinds]


def _as_fault(request: Any) -> Fault | None:
    if request.resource_type not in PARTS or request.frame.parent_frame:
        return None
    while request.redirected_from:
        request = request.redirected_from
    return Fault(request.url, request.resource_type)

"""Notices that a caller's Page closes, crashes or leaves its document during a call.

The browser then refuses a request in its own words, or never answers it, as with a screenshot.
"""

import contextlib
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from playwright.async_api import Error, Frame, Page, Request

from vflow_live.base.errors import PageGone, Refused


class Departures:
    def __init__(self) -> None:
        self.count = 0
        """How many documents the page has lost while it was watched."""
        self._begun = False

    @contextlib.contextmanager
    def watching(self, page: Page) -> Iterator[None]:
        """On the page's loop. A refusal from a page that has begun to leave becomes `PageGone`."""

        def lose(_: object) -> None:
            self.count += 1
            self._begun = False

        def begin(request: Request) -> None:
            with contextlib.suppress(Error):  # the request of a new window has no frame yet
                self._begun |= request.is_navigation_request() and request.frame == page.main_frame

        def arrive(frame: Frame) -> None:
            if self._begun and frame == page.main_frame:  # without a request, only the address has changed
                lose(frame)

        listeners: dict[Any, Callable[[Any], None]] = {
            "close": lose,
            "crash": lose,
            "request": begin,
            "framenavigated": arrive,
        }
        earlier, self._begun = self.count, False
        for event, listener in listeners.items():
            page.on(event, listener)
        try:
            yield
        except Refused as refusal:
            if self._begun or self.count > earlier or page.is_closed():
                raise PageGone from refusal
            raise
        finally:
            for event, listener in listeners.items():
                page.remove_listener(event, listener)


_OF_PAGE: weakref.WeakKeyDictionary[Page, Departures] = weakref.WeakKeyDictionary()


def departures_of(page: Page) -> Departures:
    """One for the life of the page, as its tab is."""
    return _OF_PAGE.setdefault(page, Departures())

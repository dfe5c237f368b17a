"""A clock that is the same on every load of a page. The page's half is injector/wait/clock.js."""

import datetime
import functools
import weakref
from typing import Any

from vflow_live.base.errors import InputError
from vflow_live.base.files import bundled
from vflow_live.browser.traffic import Traffic
from vflow_live.browser.world import Send

Moment = datetime.date | str | bool | None

EPOCH = datetime.datetime(2025, 1, 15, 12, tzinfo=datetime.UTC)
"""What a page's clock shows when it opens. Every baseline depends on it."""
PINNED: "weakref.WeakKeyDictionary[Any, Traffic]" = weakref.WeakKeyDictionary()
"""The Pages given to `pin`, with their requests since then."""


def pin(page: Any, clock: Moment = True) -> None:
    """Give the documents that a sync Playwright Page opens from now on a repeatable clock and random numbers.

    Timers keep step with real time until a check, so that a test can use the page as usual.
    """
    if source := pinning(page, clock):
        page.add_init_script(source)


def pinning(page: Any, clock: Moment) -> str | None:
    """Start to follow the requests of a Page of either API. Returns the script that it needs, if any."""
    if page in PINNED:
        return None
    start, PINNED[page] = moment(clock), Traffic(page)
    return script(start, paced=True) if start else None


@functools.cache
def script(start: datetime.datetime, paced: bool) -> str:
    return _calling("clock.js", f"pinClock({start.timestamp() * 1000:.0f}, {str(paced).lower()})")


def _calling(file: str, call: str) -> str:
    source = (bundled("injector") / "wait" / file).read_text("utf-8")
    return f"(() => {{\n{source}\n{call};\n}})()"


@functools.cache
def stoppable_timers() -> str:
    """The script for a page that keeps the real time."""
    return _calling("timers.js", "watchTimers()")


class Clock:
    """The controls of a page's virtual clock. On a page without one they do nothing."""

    def __init__(self, send: Send) -> None:
        self._send = send

    def take(self) -> bool:
        """Stop it from keeping step with real time. Returns whether there is one."""
        return self._tell("take()") is not None

    def step(self, span_ms: int) -> bool:
        """Go part of the way through a span. Returns whether timers fired, and so whether there is further to go."""
        return bool(self._tell(f"step({span_ms})"))

    def look_ahead(self) -> None:
        """Let the long timers run, which have waited since the page opened."""
        self._tell("lookAhead()")

    def waits(self, least_ms: int = 0, most_ms: int = 2**31) -> bool:
        """Whether a timer is waiting that was set for so long."""
        return bool(self._tell(f"waits({least_ms}, {most_ms})"))

    def requested(self) -> bool:
        """Whether the page has sent a request since this was last asked."""
        return bool(self._tell("requested()"))

    def resume(self) -> None:
        self._tell("resume()")

    def _tell(self, order: str) -> bool | None:
        expression = f"(async (clock) => clock && Boolean(await clock.{order}))(window[Symbol.for('vflow.clock')])"
        reply = self._send("Runtime.evaluate", {"expression": expression, "awaitPromise": True})
        answer: bool | None = reply["result"].get("value")
        return answer


def moment(given: Moment) -> datetime.datetime | None:
    """When a page's clock starts, or None to leave it the real one."""
    if given is True or is_off(given):
        return EPOCH if given is True else None
    try:
        when = datetime.datetime.fromisoformat(str(given).strip())
    except ValueError:
        raise InputError(f"The clock cannot be {given!r}. Give a date such as 2026-03-01T09:00, or off.") from None
    return when if when.tzinfo else when.replace(tzinfo=datetime.UTC)


def is_off(given: object) -> bool:
    return given is None or given is False or str(given).strip().lower() == "off"

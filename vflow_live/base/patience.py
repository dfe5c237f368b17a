"""Waiting as long as a busy server asks, within a limit."""

import contextlib
import email.utils
import time
from datetime import UTC

LIMIT_S = 120
"""For one page or sitemap, in all."""
MOST_WAITS = 6
TOO_BUSY = "The server is busy. Try again later; in a batch, raise --delay or lower --per-host."


def asked_wait(status: int, retry_after: str | None) -> float | None:
    """The seconds that an answer asks for. None if waiting would not help."""
    if status not in (429, 503):
        return None
    given = (retry_after or "").strip()
    if given.isdecimal():
        return float(given)
    with contextlib.suppress(ValueError, OverflowError):
        date = email.utils.parsedate_to_datetime(given)
        return max(date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time(), 0)
    return 1 if status == 429 else None


class Patience:
    def __init__(self) -> None:
        self._waits = 0
        self.waited_s = 0.0

    def grants(self, wait_s: float | None) -> bool:
        """Whether to wait so long once more."""
        if wait_s is None or self._waits == MOST_WAITS or self.waited_s + wait_s > LIMIT_S:
            return False
        self._waits += 1
        self.waited_s += wait_s
        return True

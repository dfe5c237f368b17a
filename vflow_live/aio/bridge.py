"""Runs a call of the library on a thread, while the caller's event loop goes on serving its Page."""

import asyncio
import contextlib
import contextvars
import inspect
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from vflow_live.base import cancelling
from vflow_live.base.errors import Hung, PageGone
from vflow_live.base.progress import Progress
from vflow_live.browser import driven

T = TypeVar("T")
_THREADS = ThreadPoolExecutor(thread_name_prefix="vflow-aio")
"""Not the loop's own, which it needs to look up hosts, and which a listener may be waiting for."""


class Bridge:
    """To the event loop that is running now."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()

    def perform(self, request: Callable[[], Any], is_void: Callable[[], bool] = bool) -> Any:
        """Playwright's objects may be touched only on their loop."""
        cancelling.checkpoint()
        work = asyncio.run_coroutine_threadsafe(_outcome(request), self._loop)
        deadline = time.monotonic() + driven.ANSWER_LIMIT_S
        while not wait([work], driven.POLL_S).done:
            if is_void() or time.monotonic() > deadline:
                work.cancel()
                raise PageGone if is_void() else Hung(driven.HUNG)
        return work.result()

    def listener(self, theirs: Callable[[Progress], object]) -> Callable[[Progress], None]:
        """The caller's is called on the loop, and awaited if it is async."""

        def tell(update: Progress) -> None:
            cancelling.checkpoint()
            work = asyncio.run_coroutine_threadsafe(_outcome(lambda: theirs(update)), self._loop)
            try:
                while not wait([work], 0.1).done:
                    cancelling.checkpoint()
            finally:
                work.cancel()
            work.result()

        return tell


async def in_thread(call: Callable[[], T], undo: Callable[[T], object] = lambda _: None) -> T:
    """When cancelled, it waits until the call has left the page as it was. `undo` is for one that had finished."""
    signal = threading.Event()

    def run() -> T:
        with cancelling.by(signal):
            return call()

    job = _THREADS.submit(contextvars.copy_context().run, run)
    work = asyncio.wrap_future(job)
    try:
        await asyncio.wait([work])
    except asyncio.CancelledError:
        signal.set()
        job.cancel()  # if it is still waiting for a thread
        with contextlib.suppress(cancelling.Cancelled, Exception):
            result = await _outlasting(work)
            await in_full(lambda: undo(result))
        raise
    return work.result()


async def in_full(call: Callable[[], object]) -> None:
    """For a short call that restores a page. A cancellation takes effect once it is done."""
    work = asyncio.get_running_loop().run_in_executor(None, call)
    try:
        await asyncio.wait([work])
    finally:
        await _outlasting(work)


async def _outlasting(work: asyncio.Future[T]) -> T:
    while not work.done():
        with contextlib.suppress(asyncio.CancelledError):  # a timeout and a task group may each cancel
            await asyncio.wait([work])
    return work.result()


async def _outcome(request: Callable[[], Any]) -> Any:
    result = request()
    return await result if inspect.isawaitable(result) else result

"""A cancelled call stops soon, and has cleaned up by the time that its task ends."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from vflow_live import aio
from vflow_live.aio.bridge import Bridge, in_full, in_thread
from vflow_live.base import cancelling
from vflow_live.base.progress import Progress
from vflow_live.browser.session import Session


def run(test):
    """On a thread, since the sync API may have a loop on this one."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, test()).result()


@pytest.mark.parametrize("undoing", [True, False])
def test_no_number_of_cancellations_ends_the_task_before_the_call(undoing):
    began, go_on, done = threading.Event(), threading.Event(), []

    def call():
        began.set()
        go_on.wait(60)
        with cancelling.deferred():
            cancelling.checkpoint()
        done.append("call")
        return "undo"

    async def test():
        task = asyncio.create_task(in_thread(call, done.append) if undoing else in_full(call))
        await asyncio.to_thread(began.wait)
        for _ in range(9):
            task.cancel()
            await asyncio.sleep(0)
        go_on.set()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert done == ["call", "undo"][: 1 + undoing]

    run(test)


def test_a_listener_that_never_returns_does_not_hold_up_a_cancellation():
    async def test():
        async def hear(_):
            task.cancel()
            await asyncio.Event().wait()

        tell = Bridge().listener(hear)
        task = asyncio.create_task(in_thread(lambda: tell(Progress("open", ""))))
        with pytest.raises(asyncio.CancelledError):
            await task

    run(test)


def test_a_call_on_a_url_stops_while_the_server_is_silent(monkeypatch):
    raised, opened = [], Session._opened

    def watched(*given):
        try:
            return opened(*given)
        except BaseException as error:
            raised.append(type(error))
            raise

    async def test():
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(60)
            task = asyncio.create_task(aio.inspect(f"http://127.0.0.1:{server.getsockname()[1]}/"))
            with (await asyncio.to_thread(server.accept))[0]:
                task.cancel()
                with pytest.raises(asyncio.CancelledError):
                    await task

    monkeypatch.setattr(Session, "_opened", watched)
    run(test)
    assert raised == [cancelling.Cancelled]

"""The calls on an async Page do what they do on a sync one, and leave the caller's event loop free."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.async_api import async_playwright

import vflow_live
from tests.support.pages import PATH, overtaken_screenshot, serve
from vflow_live import aio
from vflow_live.base.errors import PageGone
from vflow_live.browser import driven
from vflow_live.browser.chromium import QUIET_FLAGS, find
from vflow_live.browser.injector import Injector
from vflow_live.browser.tab import Tab

STATE = "[document.documentElement.outerHTML, document.adoptedStyleSheets.length, innerWidth, scrollY]"


@pytest.fixture
def run(site):
    """Runs a coroutine function on an async Page. On a thread, since the sync API has a loop on this one."""

    async def with_a_page(test):
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=find(), args=QUIET_FLAGS)
            page = await browser.new_page(viewport={"width": 1280, "height": 800})
            await aio.pin(page)
            await page.goto(serve(site, "plain"))
            return await test(page)

    with ThreadPoolExecutor(1) as thread:
        yield lambda test: thread.submit(asyncio.run, with_a_page(test)).result()


def test_each_call_works_on_an_async_page(run, page, site, tmp_path):
    async def test(page):
        untouched, threads = await page.evaluate(STATE), set()

        async def hear(_):
            threads.add(threading.current_thread())

        path = [page.get_by_text("$49"), *PATH[1:]]
        attention, recorded = await asyncio.gather(aio.inspect(page, path), aio.check(page, tmp_path, update=True))
        assert recorded.outcomes[0].environment["clock"] == "pinned"
        variant = await aio.optimize(page, path, progress=hear)
        assert threads == {threading.current_thread()}
        assert variant.match_rate.before == pytest.approx(attention.to_dict()["match_rate"])
        assert not await aio.check(page, tmp_path)
        await variant.revert()
        assert await aio.check(page, tmp_path)
        first, second = await aio.variants(page, path, 2)
        assert first.css != second.css
        await first.revert()
        assert await page.evaluate(STATE) == untouched
        return variant.css

    page.goto(serve(site, "plain"))
    assert run(test) == vflow_live.optimize(page, PATH).css != ""


def test_a_cancelled_call_has_restored_the_page_when_it_returns(run, monkeypatch):
    async def test(page):
        untouched = await page.evaluate(STATE)
        task = asyncio.create_task(
            aio.optimize(page, PATH, progress=lambda update: update.stage == "improved" and task.cancel())
        )
        with pytest.raises(asyncio.CancelledError):
            await task
        assert await page.evaluate(STATE) == untouched

        loop, keep, cancelled = asyncio.get_running_loop(), Injector.keep, threading.Event()

        def keep_then_cancel(self, css):
            ticket = keep(self, css)
            loop.call_soon_threadsafe(lambda: (task.cancel(), loop.call_soon(loop.call_soon, cancelled.set)))
            assert css and cancelled.wait(60)
            return ticket

        monkeypatch.setattr(Injector, "keep", keep_then_cancel)
        task = asyncio.create_task(aio.optimize(page, PATH, only=["size"]))
        with pytest.raises(asyncio.CancelledError):
            await task
        assert await page.evaluate(STATE) == untouched
        await page.close()
        with pytest.raises(vflow_live.BrowserError, match="closed"):
            await aio.inspect(page)

    run(test)


def test_a_page_that_leaves_during_a_screenshot_is_gone_and_not_hung(run, monkeypatch):
    monkeypatch.setattr(Tab, "screenshot", overtaken_screenshot)
    monkeypatch.setattr(driven, "_GRACE_S", 0)

    async def test(page):
        with pytest.raises(PageGone):
            await aio.inspect(page)

    run(test)

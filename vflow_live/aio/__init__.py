"""`inspect`, `optimize`, `variants`, `compare`, `check` and `pin` for Playwright's async API.

They take the same arguments as those of `vflow_live`, and run the same code. Calls on one Page take turns.
"""

import asyncio
import contextlib
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, Unpack

from playwright.async_api import Page

from vflow_live.aio.bridge import Bridge, in_full, in_thread
from vflow_live.api import calls, results
from vflow_live.base.errors import InputError
from vflow_live.base.progress import silent
from vflow_live.browser.clock import Moment, pinning
from vflow_live.browser.driven import BorrowedTab
from vflow_live.comparison import api as comparing
from vflow_live.comparison.asked import CompareOptions
from vflow_live.comparison.ranking import Ranking
from vflow_live.measure.request import SelectorLike
from vflow_live.regression import api
from vflow_live.regression.result import Check
from vflow_live.search.options import Options

__all__ = ["Variant", "check", "compare", "inspect", "optimize", "pin", "variants"]

T = TypeVar("T")
Target = str | Path | Page
_TURNS: weakref.WeakKeyDictionary[Page, asyncio.Lock] = weakref.WeakKeyDictionary()


class Variant(results.BaseVariant):
    """Like `vflow_live.Variant`, but `revert` is awaited."""

    def __init__(self, variant: results.Variant, target: Target) -> None:
        super().__init__(variant.optimization)
        self._variant, self._target = variant, target

    async def revert(self) -> None:
        """Take the variant off the Page that it was made on. Does nothing if it is not on one."""
        async with _turn(self._target):
            await in_full(self._variant.revert)


async def inspect(target: Target, path: Sequence[SelectorLike] = (), **options: Any) -> results.Attention:
    """See `vflow_live.inspect`."""
    return await _call(target, lambda page: calls.inspect(page, path, **options))


async def optimize(target: Target, path: Sequence[SelectorLike] = (), **options: Unpack[Options]) -> Variant:
    """See `vflow_live.optimize`."""
    options["progress"] = Bridge().listener(options.get("progress", silent))
    found = await _call(target, lambda page: calls.optimize(page, path, **options), results.Variant.revert)
    return Variant(found, target)


async def variants(
    target: Target, path: Sequence[SelectorLike] = (), count: int = 3, **options: Unpack[Options]
) -> list[Variant]:
    """See `vflow_live.variants`."""
    options["progress"] = Bridge().listener(options.get("progress", silent))
    found = await _call(target, lambda page: calls.variants(page, path, count, **options), _revert_all)
    return results.Variants(Variant(each, target) for each in found)


async def compare(*targets: Target, **options: Unpack[CompareOptions]) -> Ranking:
    """See `vflow_live.compare`."""
    options["progress"] = Bridge().listener(options.get("progress", silent))
    return await _call_on_all(comparing.listed(targets), lambda *pages: comparing.compare(*pages, **options))


async def check(target: Target, baseline: Path | str | None = None, **options: Any) -> Check:
    """See `vflow_live.check`."""
    options["progress"] = Bridge().listener(options.get("progress", silent))
    return await _call(target, lambda page: api.check(page, baseline, **options))


async def pin(page: Page, clock: Moment = True) -> None:
    """See `vflow_live.pin`."""
    if script := pinning(page, clock):
        await page.add_init_script(script)


async def _call(target: Target, call: Callable[[Any], T], undo: Callable[[T], object] = lambda _: None) -> T:
    return await _call_on_all([target], call, undo)


async def _call_on_all(
    targets: Sequence[Target], call: Callable[..., T], undo: Callable[[T], object] = lambda _: None
) -> T:
    if not all(isinstance(each, str | Path | Page) for each in targets):
        raise InputError("vflow_live.aio takes a URL, a path or an async Page. For a sync Page, use vflow_live itself.")
    perform = Bridge().perform

    def run() -> T:
        return call(*(BorrowedTab.through(each, perform) if isinstance(each, Page) else each for each in targets))

    async with contextlib.AsyncExitStack() as turns:
        for target in sorted(set(targets), key=id):  # in one order, so that two calls cannot wait for each other
            await turns.enter_async_context(_turn(target))
        return await in_thread(run, undo)


def _revert_all(found: Sequence[results.Variant]) -> None:
    for variant in found:
        variant.revert()


def _turn(target: Target) -> asyncio.Lock:
    return _TURNS.setdefault(target, asyncio.Lock()) if isinstance(target, Page) else asyncio.Lock()

"""The path of `optimize` and `variants` where the user gave none."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from vflow_live.base.errors import InputError
from vflow_live.base.progress import Listener, Progress
from vflow_live.browser import selecting
from vflow_live.browser.loader import Loader
from vflow_live.measure.invocation import repeated, shell

if TYPE_CHECKING:
    from vflow_live.measure.live_page import LivePage
    from vflow_live.measure.request import Request


class NoPurpose(InputError):
    """No path was given, and the page suggests none."""


class DefaultPath:
    """For `Request.suggest`. It remembers what it chose, and has banners hidden on every load."""

    def __init__(self, loader: Loader, progress: Listener) -> None:
        self._loader = loader
        self.path: list[str] = []
        self.notes: list[str] = []
        self._progress = progress

    def __call__(self, page: LivePage) -> Request:
        from vflow_live.audit.suggestion import suggest

        request, found, access = page.request, suggest(page), self._loader.access
        if banners := list(found.banners):
            request = replace(request, hide=[*map(str, access.hide), *banners])  # for a load that is already under way
            self._loader.access = replace(access, hide=request.hide)
            hide = shell(repeated("--hide", banners))
            self.notes.append(f"A banner lies over the page, so it was measured without it, as with {hide}.")
            selecting.hide(page.tab, request.hide)
            found = suggest(page)
        if not found.steps:
            raise NoPurpose(f"{found.summary} Name what visitors should see with --path.")
        self.path = found.path
        self._progress(Progress("search", f"Using the suggested path: {found.summary}"))
        options = shell(repeated("--path", self.path))
        self.notes.insert(0, f"No path was given, so this is for the suggested path: {found.summary} ({options}).")
        return replace(request, path=self.path)

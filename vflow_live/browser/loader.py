"""A target, opened and ready: one way in for a URL, a file, an attached browser and a caller's Page."""

import contextlib
import datetime
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from vflow_live.base import closing
from vflow_live.base.errors import InputError, WrongPage
from vflow_live.base.urls import without_secrets
from vflow_live.browser import gates, parts, selecting
from vflow_live.browser.access import Access
from vflow_live.browser.device import DESKTOP, Device
from vflow_live.browser.driven import BorrowedTab
from vflow_live.browser.session import Browsers, Session
from vflow_live.browser.tab import Tab
from vflow_live.browser.targets import is_local, reachable, split_fragment
from vflow_live.browser.waiting import LOADING_LIMIT_MS, QUIET_MS

Target = str | Path | Any
"""A URL, an HTML file, a folder, a sync Playwright Page, or a Tab."""

_UNSETTLED = {
    "loading": f"The page was still loading after {LOADING_LIMIT_MS // 1000} seconds, and was measured as it stood.",
    "moving": "The page never stopped changing, and was measured as it stood. Use --hide on whatever keeps moving.",
}
_LONGEST_NAME = 200
"""A data: URL holds the whole page."""
_MOST_ROUNDS = 5
"""Of slow scripts that each ask for another."""
_REUSED: ContextVar[Browsers | None] = ContextVar("reused", default=None)


@dataclass(frozen=True)
class Repeatable:
    """Asks for a page that comes to the same rest on every load."""

    clock: datetime.datetime | None
    """What the virtual clock of a page that we load shows when it opens. None leaves it the real one."""


class Loader:
    """The page starts to load at once; `tab` waits for it."""

    def __init__(
        self,
        target: Target,
        device: Device | None,
        access: Access,
        repeatable: Repeatable | None,
        stack: contextlib.ExitStack,
    ) -> None:
        if not isinstance(access, Access):
            raise InputError("access takes a vflow_live.Access, such as Access(hide=['#consent']).")
        self.notes: list[str] = []
        self.dead_links: list[str] = []
        """Those of the notes that name a stylesheet or a script that the page does without."""
        self.final_url = ""
        """Where the page ended up after any redirects, without secrets. Known once `tab` has returned."""
        self.borrowed = not isinstance(target, str | Path)
        self.ours = not self.borrowed and not access.attach
        """Whether we opened the page in a browser of our own, so that we may load it again."""
        self.also_hidden: Sequence[str] = ()
        """Hidden like those of `access`, if the page still has them."""
        self.lifts_scroll_lock = True
        """Whether a page scrolls again once its banner is hidden. Baselines of format 1 were taken without that."""
        self._watched = isinstance(target, Tab) and not isinstance(target, BorrowedTab)
        """Whether the user has the page before their eyes, as in the studio."""
        self.access = access
        """For every load from now on."""
        self._repeatable = repeatable
        self._holds = contextlib.ExitStack()
        self._session: Session | None = None
        self._reused = _REUSED.get()
        self._first: Callable[[], Tab]
        self._arrivals: dict[Tab, tuple[str, list[str]]] = {}
        if isinstance(target, str | Path):
            self.name = without_secrets(str(target))
            self.device = device or DESKTOP
            place, fragment = split_fragment(target)
            url = stack.enter_context(reachable(place))
            self._url = type(url)(url + fragment)
            self._session = self._reused.session(access) if self._reused else Session(access)
            if self._reused:
                stack.callback(self._session.close_pages)
            else:
                stack.callback(self._session.begin_closing)
                closing.latest(stack).callback(self._session.close)
            self._first = self._load(self.device)
        else:
            if access.attach or access.storage_state or access.headers:
                raise InputError("A Page has its own browser and logins. Leave out attach, storage_state and headers.")
            tab = target if isinstance(target, Tab) else BorrowedTab.of(target)
            tab.injector.start()
            about = tab.injector.about()
            self.name = without_secrets(about.url)[:_LONGEST_NAME]
            self.device = device or Device(*about.size)
            self._first = lambda: tab
        stack.enter_context(self._holds)
        stack.callback(self.finished)

    def tab(self) -> Tab:
        tab = self._first()
        self._arrivals[tab] = self._ready(tab, self.device)
        self.take_notes(tab)
        self.final_url = self.final_url or self._shown(tab.injector.about().url)
        if self._reused:
            self._reused.final_url = self.final_url
        return tab

    def fresh_tab(self, device: Device | None = None) -> Tab:
        """The page loaded once more, on any device, sharing nothing with the first. Only if it is `ours`."""
        tab = self._load(device or self.device)()
        self._arrivals[tab] = self._ready(tab, device or self.device)
        return tab

    def take_notes(self, tab: Tab) -> None:
        """Add how this load went to `notes`. One that only serves as a check stays out, so that notes do not vary."""
        state, dead_links = self._arrivals[tab]
        self.dead_links = list(dict.fromkeys([*self.dead_links, *dead_links]))
        self.notes = list(dict.fromkeys([*self.notes, *dead_links, *filter(None, [_UNSETTLED.get(state)])]))

    def let_go(self) -> None:
        """Close every load of the page if it is `ours`, and else restore it."""
        self._holds.close()
        if self._session and self.ours:
            self._session.close_pages()

    def again(self) -> Tab:
        """Let go of the page, and get it anew: loaded again if it is `ours`, else as it now stands."""
        self.let_go()
        if self.ours:
            self._first = self._load(self.device)
        return self.tab()

    def finished(self) -> None:
        """Nothing more is needed from the page."""
        if self._session and self.ours and not self._reused:
            self._session.begin_closing()

    def _load(self, device: Device) -> Callable[[], Tab]:
        assert self._session
        return self._session.open(self._url, device, self._repeatable.clock if self._repeatable else None)

    def _ready(self, tab: Tab, device: Device) -> tuple[str, list[str]]:
        """Returns the state that the page has come to, and a note for each dead link."""
        dead_links: list[str] = []
        if self._repeatable:
            self._holds.enter_context(tab.repeatable())
        if self.ours:
            tab.begin()  # it is closed, not restored
        else:
            self._holds.enter_context(tab.held())
        state = self._arrive(tab, dead_links)
        if tab.emulate(device):
            state = tab.settle()
        state = self._click_through(tab, dead_links) or state
        state = selecting.hide(tab, self.access.hide, self.lifts_scroll_lock, self.also_hidden) or state
        tab.may_stop_timers = self.ours and not self._repeatable
        return state, dead_links

    def _arrive(self, tab: Tab, dead_links: list[str]) -> str:
        """Wait for the page, and refuse it without its own styles and scripts."""
        quiet_ms = 0 if self.borrowed and not self._repeatable else QUIET_MS
        if self._watched:
            return tab.settle(quiet_ms)
        with parts.naming_a_stall(tab):
            return self._with_its_parts(tab, tab.settle(quiet_ms), dead_links)

    def _with_its_parts(self, tab: Tab, state: str, dead_links: list[str]) -> str:
        """Takes and returns the state that the page has come to, and adds to `dead_links`."""
        for _ in range(_MOST_ROUNDS):
            if not parts.await_late(tab, self.access):
                break
            state = tab.settle()
        try:
            dead_links += parts.examine(tab, self.name, self.access, self._shown)
        except WrongPage as error:
            raise self._gate(tab) or error from None
        return state

    def allows(self, url: str) -> bool:
        return self.access.allows(url)

    def _gate(self, tab: Tab) -> WrongPage | None:
        if self.borrowed:
            return None  # the caller chose the page as it stands
        return gates.refusal(self._url, tab.injector.front(), self.access, self._shown)

    def _click_through(self, tab: Tab, dead_links: list[str]) -> str | None:
        """The clicks may be what leads past a sign-in page, or on to one."""
        gate, state = self._gate(tab), None
        try:
            for selector in map(str, self.access.click):
                selecting.one_of(tab, selector)
                tab.click(selector)
                state = tab.settle()
        except InputError as error:
            if gate:
                raise gate from error
            raise
        if gate and (gate := self._gate(tab)):
            raise gate
        if state and not self._watched:
            state = self._with_its_parts(tab, state, dead_links)
        return state

    def _shown(self, url: str) -> str:
        """A local file is served on a port that changes with every run, so it is shown as a path."""
        if not self.borrowed and is_local(self._url) and url.startswith(urljoin(self._url, "/")):
            return self.name if url == self._url else without_secrets(url.split("/", 3)[3])
        return without_secrets(url)[: _LONGEST_NAME if url.startswith("data:") else None]


@contextlib.contextmanager
def reusing(browsers: Browsers) -> Iterator[None]:
    """Within the block, targets open in a browser that outlasts them, each in a context that closes with it."""
    token = _REUSED.set(browsers)
    try:
        yield
    finally:
        _REUSED.reset(token)


@contextlib.contextmanager
def one_browser() -> Iterator[None]:
    """Within the block, targets share a browser: the one that is being reused, or else one that ends with it."""
    with contextlib.closing(Browsers()) as own, reusing(_REUSED.get() or own):
        yield


@contextlib.contextmanager
def opened(
    target: Target, device: Device | None, access: Access, repeatable: Repeatable | None = None
) -> Iterator[Loader]:
    with contextlib.ExitStack() as stack:
        yield Loader(target, device, access, repeatable, stack)

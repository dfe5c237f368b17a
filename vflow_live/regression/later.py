"""The rest of a page's first half minute, on its virtual clock: the texts that come and go, and its last look."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from vflow_live.base.errors import BrowserError
from vflow_live.browser.injector import Injector
from vflow_live.browser.tab import Tab
from vflow_live.regression import pixels
from vflow_live.regression.shooting import Shoot, Shot
from vflow_live.regression.snapshot import ExtraView, LateText, Snapshot

T = TypeVar("T")
SECONDS = 30
_OPENING_S = 3
"""What has passed when a page is photographed; see injector/wait/clock.js."""
_BRIEF_MS = 250
_LONGEST_MS = 600_000
"""A timer beyond this is no part of a visit."""
_REAL_LIMIT_S = 60


def completed(snapshot: Snapshot, shoot: Shoot, tab: Tab, ours: bool) -> Snapshot:
    """With what the page's timers bring. A caller's page is not moved on by so much, as its test goes on."""
    clock, unseen = tab.waiter.clock, []
    covered = frozenset(address for each in shoot.injectors for address in each.masked_pins()) if snapshot.masks else ()
    snapshot = replace(snapshot, covered=frozenset(covered))
    if clock and ours:
        snapshot, seconds = _ahead(snapshot, shoot, tab)
        if seconds < SECONDS or clock.waits(SECONDS * 1000 + 1, _LONGEST_MS):
            unseen.append(f"for the first {seconds} s")
    elif clock and clock.waits(_BRIEF_MS + 1, _LONGEST_MS):
        unseen.append("without what its waiting timers bring")
    elif ours and not clock and tab.injector.about().scripted:
        unseen.append("without what its timers bring later")
    return replace(snapshot, unseen=[*shoot.unseen, *unseen])


def _ahead(snapshot: Snapshot, shoot: Shoot, tab: Tab) -> tuple[Snapshot, int]:
    """Also returns how many seconds it covers."""
    clock, passing = tab.waiter.clock, list[LateText]()
    assert clock

    def read(second: int, everywhere: bool = False) -> None:
        shoot.cover()
        for texts in _of_each(shoot, lambda injector: injector.passing_texts(everywhere)):
            passing.extend(LateText(second, *each) for each in texts)

    read(_OPENING_S, everywhere=True)  # short timers ran on while the page was photographed
    seconds, views = SECONDS, []
    if snapshot.format == 1 and clock.waits(_BRIEF_MS + 1) and any(each.open for each in tab.injector.list_frames()):
        return snapshot, _OPENING_S  # the timer may be a frame's, which is not watched
    if clock.waits():
        [*_of_each(shoot, Injector.watch_later)]
        clock.look_ahead()
        deadline = time.monotonic() + _REAL_LIMIT_S
        for second in range(_OPENING_S + 1, SECONDS + 2):
            if tab.waiter.pass_time(1000, lambda: any([*_of_each(shoot, Injector.stirred)])):
                read(min(second, SECONDS))
            if time.monotonic() > deadline:
                seconds = second
                break
        read(seconds, everywhere=True)
        views = _at_the_end(snapshot, shoot)
    texts = [each for each in passing if each.text]
    if snapshot.format == 1:
        return snapshot, _OPENING_S if views or any(each.second > _OPENING_S for each in texts) else seconds
    covered = snapshot.covered | {each.address for each in passing if not each.text}
    return replace(snapshot, views=[*snapshot.views, *views], passing=texts, covered=covered), seconds


def _of_each(shoot: Shoot, ask: Callable[[Injector], T]) -> Iterator[T]:
    page, *frames = shoot.injectors
    yield ask(page)
    for frame in frames:
        with contextlib.suppress(BrowserError):  # a timer has taken it away
            yield ask(frame)


def _at_the_end(snapshot: Snapshot, shoot: Shoot) -> list[ExtraView]:
    """The page as it is now, if that is different. Only as much of it is photographed as has changed."""
    found = shoot.home()
    page, *frames = _of_each(shoot, Injector.later_changes)
    if not page.rows and not any(each.rows for each in frames):
        return []
    first = snapshot.surfaces[0]
    same_size = tuple(found[0].size) == first.photo.shape[1::-1]
    has_frames = len(shoot.injectors) > 1 or bool(shoot.injectors[0].list_frames())
    if same_size and not page.inside and not has_frames and len(found) == len(snapshot.surfaces):
        screen = snapshot.viewport[1]
        shot = _over(snapshot, shoot.again(-(-page.rows // screen) * screen))
    else:
        shot = shoot.again(None)
    same = len(shot.surfaces) == len(snapshot.surfaces) and all(
        (now.is_surely_like(was) or pixels.are_equal(now.photo, was.photo)) and now.masked == was.masked
        for now, was in zip(shot.surfaces, snapshot.surfaces, strict=True)
    )
    return [] if same else [ExtraView("later", "", shot.surfaces, shot.items)]


def _over(snapshot: Snapshot, top: Shot) -> Shot:
    """The snapshot with the top of its page replaced."""
    old, new = snapshot.surfaces[0], top.surfaces[0]
    rows, picture = len(new.photo), old.picture.copy()
    picture[:rows, : new.photo.shape[1]] = new.photo[: len(picture)][:, : picture.shape[1]]
    masked = {mask: [*new.masked[mask], *(box for box in boxes if box.y >= rows)] for mask, boxes in old.masked.items()}
    rest = [item._replace(block=-1) for item in snapshot.items if item.surface or item.box.y >= rows]
    items = [item for item in top.items if item.box.y < rows]
    return Shot([replace(old, photo=picture, masked=masked), *snapshot.surfaces[1:]], [*items, *rest])

"""Photographs a whole page a screenful at a time, as a visitor would scroll it.

The window never changes size, so `100vh` keeps its meaning and no height is too much for the GPU. A surface is the
page, which has the number 0, or a scroller inside it.
"""

import base64
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.base.errors import InputError, Refused
from vflow_live.browser.injector import Injector
from vflow_live.browser.mosaic import Mosaic, Stop, in_css_pixels
from vflow_live.browser.replies import SurfaceFound, SurfaceWindow
from vflow_live.browser.tab import Tab
from vflow_live.browser.waiting import QUIET_MS

MAX_PIXELS = 128_000_000
"""Of all surfaces together: a page 1,280 px wide and 100,000 px tall."""
STOP_MS = 250
"""How much of the page's virtual time passes at each screenful."""
AFTER_TOUR_MS = 1500
GROWTH = 10
"""How many screenfuls a surface may gain while it is scrolled, which ends an endless feed."""
_NUDGE = 300
_ANIMATED = re.compile(rb"^GIF8|^RIFF.{4}WEBPVP8X.{14}.*?ANIM|^\x89PNG.{0,4096}?acTL", re.DOTALL)


class Camera:
    def __init__(
        self,
        tab: Tab,
        unhover: bool = False,
        quiet_ms: int | None = None,
        *,
        whole: bool = False,
        as_in_format_2: bool = False,
        frame: Injector | None = None,
    ) -> None:
        """For the page, or for a `frame` of it.

        `unhover` takes the pointer's effects off the page. `quiet_ms` is how long it must not change at a stop.
        With `whole`, only a feed is cut short, and no page that merely puts off its layout or its pictures.
        It makes up for a header that changes on scrolling, unless it is to see a page `as_in_format_2` of baselines.
        """
        self._tab = tab
        self._injector = frame or tab.injector
        self._whole = whole
        about = tab.injector.about()
        self._size = about.size
        self.as_in_format_2 = as_in_format_2
        self._steady = not as_in_format_2 and about.scripted and not frame
        usual_ms = QUIET_MS if about.scripted else 0
        self._quiet_ms = usual_ms if quiet_ms is None else quiet_ms
        self._most_rows: dict[tuple[int, str], int] = {}
        self.cut_short: dict[str | None, int] = {}
        """The pixel rows photographed of each surface that kept growing or would not scroll. None is the page."""
        self._injector.prepare_camera(unhover, whole, self._steady, as_in_format_2)

    def surfaces(self, limited: bool = True) -> list[SurfaceFound]:
        """Find them as they are now, and scroll each home. If `limited`, they must be small enough to take whole."""
        found = self._injector.find_surfaces()
        for index, surface in enumerate(found):
            most = surface.size[1] + GROWTH * (surface.window[3] - surface.window[1])
            self._most_rows.setdefault((index, surface.address), most)
        _check_pixels(limited * sum(each.size[0] * each.size[1] for each in found))
        return found

    def unroll(self) -> None:
        """Have the browser scroll a page that a script moves by a transform, until the tab is released."""
        self._injector.find_surfaces()
        if self._injector.nudge(_NUDGE):
            self.pause(AFTER_TOUR_MS)
            self._injector.nudge(-_NUDGE)
            self.pause(AFTER_TOUR_MS)
            self._injector.unroll()
            self.pause()

    def tour(self, found: list[SurfaceFound]) -> None:
        """Scroll through these surfaces once, for what loads or appears on the way."""
        for index, surface in enumerate(found):
            for stop in self._stops(index, surface):
                if index or not stop.first:
                    self.pause()
        self.surfaces()
        self.pause(AFTER_TOUR_MS)

    def pause(self, span_ms: int = STOP_MS) -> None:
        self._tab.settle(self._quiet_ms, span_ms)

    def forget(self) -> None:
        """The page has changed. That matters to a camera that keeps its pictures."""

    def screen(self) -> Image:
        return in_css_pixels(self._tab.screenshot(), self._size)

    def photograph(self, index: int, surface: SurfaceFound, rows: int | None = None) -> Image:
        """The pixels of a `mosaic`."""
        return self.mosaic(index, surface, lambda _: None, rows).picture()

    def with_reveals(self, index: int, surface: SurfaceFound, rows: int) -> Image:
        """A block at the foot of one screenful may come out only in the next. Then all are taken again."""
        missed: list[bool] = []
        injector = self._injector
        mosaic = self.mosaic(index, surface, lambda _: None, rows, lambda _: missed.append(injector.keep_revealed()))
        if not any(missed):
            return mosaic.picture()
        injector.unmask()
        injector.scroll_surface(index, 0, 0)
        self.pause()
        return self.photograph(index, surface, rows)

    def mosaic(
        self,
        index: int,
        surface: SurfaceFound,
        at_stop: Callable[[Stop], None],
        rows: int | None,
        on_arrival: Callable[[Stop], None] = lambda _: None,
        lazily: bool = False,
    ) -> Mosaic:
        """All of a surface, or its first `rows` pixel rows. Each screenful is taken between `on_arrival` and `at_stop`.

        Fixed elements show on the first screen only, and sticky ones in their own place, until `unmask`.
        A screenful is decoded while the next is taken, unless that is to be done `lazily`.
        """
        width, height = surface.size
        height = height if rows is None else min(height, rows)
        _check_pixels(width * height)
        mosaic = Mosaic(width, min(height, self._most_rows[index, surface.address]), self._size)
        with ThreadPoolExecutor(1) as decoder:
            for stop in self._stops(index, surface, rows):
                if index or not stop.first:
                    self.pause()
                if self._steady and stop.y and self._injector.window_of(index).corner != stop.window.corner:
                    self._injector.scroll_surface(index, stop.x, stop.y)  # after content that has drifted
                    self.pause()
                on_arrival(stop)
                stop = stop._replace(window=self._injector.unpin(index, stop.first))
                mosaic.add(self._tab.screenshot(), stop)
                if not lazily:
                    decoder.submit(mosaic.picture)  # what fails here fails again for whoever asks next
                at_stop(stop)
        return mosaic

    def _stops(self, index: int, surface: SurfaceFound, rows: int | None = None) -> Iterator[Stop]:
        """Scroll to each screenful in turn. The surface may grow meanwhile."""
        x = y = 0
        most = self._most_rows[index, surface.address]
        while True:
            if _shows_more(window := self._injector.scroll_surface(index, x, y), x, y):
                yield Stop(window, x, y)
                window = self._injector.window_of(index)  # the page's scripts may have scrolled it back meanwhile
            edges, corner, (width, height) = window
            right, bottom = edges[2] - corner[0], edges[3] - corner[1]
            if not _shows_more(window, x, y):
                if not x:
                    if not index and y < height - 2:
                        self.cut_short[None] = y
                    return  # the end, or a scroller that lies off the screen
                x, y = 0, max(bottom, y + 1)
                continue
            x, y = (right, y) if right < min(width, surface.size[0]) else (0, bottom)
            if rows is not None and y >= rows:
                return
            if most <= y < height and self._whole and height * width <= MAX_PIXELS and self._injector.unfolding(index):
                most = self._most_rows[index, surface.address] = height + GROWTH * (edges[3] - edges[1])
            if y >= min(height, most):
                if height > most:
                    self.cut_short[surface.address if index else None] = most
                return

    def freeze_pictures(self) -> bool:
        """Show the first frame of each animated picture, until `unmask`. Returns whether there are any."""
        if stills := dict(self._stills()):
            self._injector.show_stills(stills)
        return bool(stills)

    def _stills(self) -> Iterator[tuple[str, str]]:
        """The first frame of each animated picture, as a data URL. DevTools has the bytes, whatever their origin."""
        send = self._tab.send
        tree = send("Page.getResourceTree")["frameTree"]
        kinds = ("image/gif", "image/webp", "image/apng")
        for address in [each["url"] for each in tree["resources"] if each["mimeType"] in kinds]:
            try:
                reply = send("Page.getResourceContent", {"frameId": tree["frame"]["id"], "url": address})
                content = base64.b64decode(reply["content"])
                if _ANIMATED.match(content[:8192]):
                    frame = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
                    still = cv2.imencode(".png", frame)[1].tobytes()  # type: ignore[arg-type]
                    yield address, f"data:image/png;base64,{base64.b64encode(still).decode()}"
            except (Refused, cv2.error, ValueError):
                continue  # it goes on moving, and `update` names it


def _shows_more(window: SurfaceWindow, x: int, y: int) -> bool:
    """Whether it shows content beyond this column and below this row."""
    (left, top, right, bottom), corner, _ = window
    return right - corner[0] > x and bottom - corner[1] > y and right > left and bottom > top


def _check_pixels(pixels: int) -> None:
    if pixels > MAX_PIXELS:
        raise InputError(
            f"The page and its scrollers have {pixels // 10**6} million pixels; the limit is "
            f"{MAX_PIXELS // 10**6} million. Take a long part away with --hide."
        )

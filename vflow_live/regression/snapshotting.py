"""From a live page to a snapshot of it: its pictures, its components, and what the attention model needs."""

import contextlib
import platform
from collections.abc import Sequence
from dataclasses import replace

from vflow_live.attention.model import Model
from vflow_live.base.errors import NotOnPage
from vflow_live.browser.screenshots import STOP_MS, Camera
from vflow_live.browser.tab import Tab
from vflow_live.browser.waiting import THOROUGH
from vflow_live.measure.live_page import LivePage, Screen
from vflow_live.measure.request import Request, Selector
from vflow_live.measure.screen import Measurement, numbered
from vflow_live.page.components import Box
from vflow_live.project.check_settings import CheckSettings
from vflow_live.regression import format_1, later
from vflow_live.regression.shooting import Shoot, Shot
from vflow_live.regression.snapshot import FORMAT, ScreenBoxes, Snapshot

_OUTLASTED = {
    "loading": "The page never finished loading, and was photographed as it stood.",
    "moving": "The page never stopped changing, and was photographed as it stood.",
    "unanswered": f"A request was still open after {THOROUGH.each_s:g} seconds, and was not waited for any longer.",
}


class Snapshotter:
    def __init__(self, tab: Tab, ours: bool, settings: CheckSettings, model: Model, format: int = FORMAT) -> None:
        """A page that is `ours` has just been loaded, and no pointer or test has touched it.

        It is taken as baselines of this `format` were, so that it can be compared with one.
        """
        self._format = format
        self._tab = tab
        self._ours = ours
        self._settings = settings
        self._model = model
        self._about = tab.injector.about()
        self._size = self._about.size
        self._camera = Camera(tab, unhover=not ours and not settings.hover, whole=format > 1, as_in_format_2=format < 3)
        self._remarks: list[str] = []
        self.screen: Screen
        """The page with its path, once `prepare` has found it."""
        self._aims: list[Sequence[int] | None] = []
        """In format 1, what each screen of the path was scrolled to, if it was."""
        self._screens: list[ScreenBoxes] = []
        self._selectors: list[Selector] = []
        self._lost: str | None = None
        self.moved_on = False
        """Whether the timers that `take` ran have changed the page."""

    @property
    def notes(self) -> list[str]:
        return [
            *(_OUTLASTED[limit] for limit in sorted(self._tab.waiter.outlasted)),
            *self._remarks,
        ]

    def prepare(self, path: Sequence[Selector]) -> None:
        """Scroll through everything once, for what loads or appears on the way, and then find the path."""
        if self._format > 2 and self._about.scripted:
            self._camera.unroll()
        found = self._camera.surfaces()
        scrolls = len(found) > 1 or tuple(found[0].size) != self._size
        if not self._ours or (scrolls and self._tab.injector.heeds_scrolling()):
            self._camera.tour(found)
        try:
            self._follow(path)
        except NotOnPage as error:
            self._lost = str(error)
            self._follow(())

    def _follow(self, path: Sequence[Selector]) -> None:
        """Components are known by their elements here, and get their places among the items in `_snapshot`."""
        request = Request(path, strict=self._settings.strict, start=self._settings.start)
        live = LivePage(self._tab, request, self._model, self._camera)
        self.screen = screen = live.screen()
        self._selectors = [self._lasting(given, step) for given, step in screen.path]
        self._remarks += live.notes
        self._aims = []
        if not path:
            capture = live.capture([], detail=True)
            shapes = numbered(capture)
            boxes = [Box(*box) for box in capture.layout.on_screen(self._size)[shapes].round(1).tolist()]
            self._screens = [ScreenBoxes(boxes, [capture.node_of(shape).element for shape in shapes], [])]
        elif self._format > 1:
            self._screens = [replace(_screen_boxes(measured := screen.look()), scroll=measured.scroll)]
        else:
            self._screens = []
            for part, aim in format_1.screens(screen):
                self._aims.append(aim if self._show(aim) else None)
                self._screens.append(_screen_boxes(part.glance()))

    def _show(self, elements: Sequence[int]) -> bool:
        if scrolled := self._tab.injector.show(elements).scrolled:
            self._tab.settle()
        return scrolled

    def _lasting(self, given: Selector, step: int | Box) -> Selector:
        """A selector in place of a component's number, where there is one."""
        if isinstance(given, str) or isinstance(step, Box):
            return given
        return self._tab.injector.selector_of_each([step])[0] or given

    def take(self, masks: Sequence[str], shallow: Sequence[str] = (), lazily: bool = False) -> Snapshot:
        """Those of the masks that are `shallow` cover only what they did in format 1.

        With `lazily`, its pictures are decoded only if and when they are needed.
        """
        camera, shoot = self._camera, Shoot(self._tab, self._camera, masks, shallow, self._format > 1, lazily)
        shoot.cover()
        frozen = camera.freeze_pictures()
        screens = list(self._screens)
        for place, aim in enumerate(self._aims):
            if aim:
                self._show(aim)
                screens[place] = replace(screens[place], picture=camera.screen())
        found = camera.surfaces()
        scrolled = any(self._aims)
        if masks or frozen or scrolled:
            camera.pause(STOP_MS * scrolled)  # a mask must not change how much of the page's time passes
        with contextlib.closing(shoot):
            snapshot = later.completed(self._snapshot(shoot.page(found), screens, masks), shoot, self._tab, self._ours)
        self.moved_on = shoot.repeated
        self._remarks += [f"The mask {mask} matches nothing." for mask in masks if mask not in shoot.matched]
        if self._format < FORMAT and snapshot.unseen:
            self._remarks.append("The baseline is from an earlier version, which saw less. --update records the rest.")
        return snapshot

    def restore(self) -> None:
        """Undo the masks, and what `take` did to sticky and fixed elements and to the pointer."""
        self._tab.injector.unmask()
        self._tab.injector.allow_pointer()
        self._camera.surfaces()

    def _snapshot(self, shot: Shot, screens: list[ScreenBoxes], masks: Sequence[str]) -> Snapshot:
        surfaces, items = shot.surfaces, shot.items
        places = {item.element: place for place, item in reversed([*enumerate(items)]) if item.kind != "frame"}
        screens = [replace(each, items=[places.get(element, -1) for element in each.items]) for each in screens]
        return Snapshot(
            title=self._about.title,
            viewport=self._size,
            environment=self._environment(),
            masks=list(masks),
            path=list(self._settings.path),
            selectors=self._selectors,
            surfaces=surfaces,
            items=items,
            screens=screens,
            lost=self._lost,
            format=self._format,
            start=self._settings.start,
            blocks=shot.blocks,
            views=shot.views,
        )

    def _environment(self) -> dict[str, str]:
        version = self._tab.send("Browser.getVersion")["product"]
        clock = self._settings.clock if self._tab.waiter.clock else None
        return {
            "browser": version.replace("/", " "),
            "platform": f"{platform.system()} {platform.machine()}",
            **self._tab.injector.rendering(),
            "clock": (clock.isoformat() if self._ours else "pinned") if clock else "real",
        }


def _screen_boxes(measured: Measurement) -> ScreenBoxes:
    components, shapes = measured.view.components, measured.shapes
    elements = [measured.capture.node_of(shapes[each.number]).element for each in components]
    return ScreenBoxes([each.box for each in components], elements, measured.view.path)

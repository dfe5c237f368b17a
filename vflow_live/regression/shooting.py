"""Photographs all that a visitor can scroll to: the page, its scrollers, its frames, and the bars that come with it."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from vflow_live.base.arrays import Image
from vflow_live.base.errors import BrowserError, VflowError
from vflow_live.browser.frames import Frame
from vflow_live.browser.injector import Injector
from vflow_live.browser.mosaic import Stop
from vflow_live.browser.packed import MOST_UNPACKED
from vflow_live.browser.replies import FrameFound, SurfaceFound
from vflow_live.browser.screenshots import Camera
from vflow_live.browser.tab import Tab
from vflow_live.page.components import Box
from vflow_live.regression.snapshot import Block, ExtraView, StoredComponent, Surface, in_blocks

MOST_FRAMES = 30
MOST_BARS = 100
"""Pictures of them. One that names the section in view gets one for each."""
_BACK_UP = 200
"""How far to scroll back at the end, for a bar that comes only then."""


@dataclass
class Shot:
    surfaces: list[Surface] = field(default_factory=list)
    items: list[StoredComponent] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    views: list[ExtraView] = field(default_factory=list)


@dataclass
class _Document:
    """The page, or a frame in it."""

    injector: Injector
    camera: Camera
    address: str = ""
    origin: tuple[int, int] = (0, 0)
    """Where it starts on the page."""
    element: int | None = None
    """The frame of the page itself that it is, or is in."""
    masked: dict[str, list[int]] = field(default_factory=dict)

    def corner(self) -> Sequence[int]:
        return self.injector.corner() if isinstance(self.injector, Frame) else (0, 0)


class Shoot:
    def __init__(
        self, tab: Tab, camera: Camera, masks: Sequence[str], shallow: Sequence[str], complete: bool, lazily: bool
    ) -> None:
        """Unless it is to be `complete`, it leaves out frames and bars, as format 1 did, and only names them.

        For `lazily`, see `Camera.mosaic`.
        """
        self._lazily = lazily
        self._tab = tab
        self._masks, self._shallow = masks, shallow
        self._complete = complete
        self._page = _Document(tab.injector, camera)
        self._frames: list[_Document] = []
        self._missed: list[str] = []
        self.repeated = False
        self.matched: set[str] = set()
        """The masks that have found something."""

    @property
    def camera(self) -> Camera:
        return self._page.camera

    @property
    def injectors(self) -> list[Injector]:
        return [each.injector for each in (self._page, *self._frames)]

    @property
    def unseen(self) -> list[str]:
        """Each as the end of a verdict."""
        return list(dict.fromkeys([*_cut_short([self._page, *self._frames]), *self._missed]))

    def cover(self) -> None:
        """Put the masks on whatever they match now."""
        for document in (self._page, *self._frames) if self._masks else ():
            injector = document.injector
            for mask in self._masks:
                found = self._tab.find(mask) if document is self._page else injector.find(mask) or []
                found = found if mask in self._shallow else injector.with_overlays(found)
                # A mask by text may stop matching, and must not come off.
                document.masked[mask] = list(dict.fromkeys([*document.masked.get(mask, ()), *found]))
                self.matched |= {mask} if found else set()
            injector.mask([each for found in document.masked.values() for each in found], self._masks, self._shallow)

    def page(self, found: list[SurfaceFound]) -> Shot:
        """`found` are the page's surfaces, just scrolled home. The page ends up there again."""
        injector, shot = self._page.injector, Shot()
        self._open_frames()
        for each in self.injectors:
            each.note_texts()
        self._photograph(found, shot, shot.views if self._complete else None)
        self._look_for_bars(found, shot.views)
        self.home()
        self.camera.pause(0)  # so that the page has heard of it
        if (rows := injector.locked_rows()) is not None:
            self._missed.append(f"for the first {rows:,} px")
        if self._complete:
            own = [item.element for item in shot.items if item.surface < len(found)]
            shot.blocks = [Block(box=Box(*each.pop("box")), **each) for each in injector.layout_blocks(own)]
            shot.items = in_blocks(shot.items, shot.blocks)
        return shot

    def again(self, rows: int | None) -> Shot:
        """Everything once more, or only so many rows of the page itself."""
        self.repeated = True
        self.cover()
        self.camera.freeze_pictures()
        found, shot = self.home(), Shot()
        self.camera.pause(0)
        if rows is None:
            self._open_frames()
            self._photograph(found, shot, None)
        else:
            self._surfaces(self._page, found[:1], shot, None, rows)
        self.home()
        return shot

    def home(self) -> list[SurfaceFound]:
        for document in self._frames:
            with contextlib.suppress(BrowserError):  # the page may have taken it away
                document.injector.show_pinned(False)
                document.camera.surfaces()
        self._page.injector.show_pinned(False)
        return self.camera.surfaces()

    def close(self) -> None:
        frames, self._frames = self._frames, []
        self._missed += _cut_short(frames)
        for document in frames:
            with contextlib.suppress(VflowError):
                document.injector.release()

    def _open_frames(self) -> None:
        self.close()
        self._enter(self._page)
        if self._frames:
            self.cover()

    def _enter(self, outer: _Document) -> None:
        for found in outer.injector.list_frames():
            if not (found.open and self._complete and len(self._frames) < MOST_FRAMES):
                if self._may_hold_more(outer, found):
                    self._missed.append(f"without scrolling inside {found.address}")
                continue
            frame = Frame(self._tab.send, outer.injector, found)
            frame.hold()
            origin = outer.origin[0] + found.origin[0], outer.origin[1] + found.origin[1]
            element = found.element if outer.element is None else outer.element
            camera = Camera(self._tab, whole=True, frame=frame, as_in_format_2=self.camera.as_in_format_2)
            document = _Document(frame, camera, found.address, origin, element)
            self._frames.append(document)
            document.camera.surfaces()
            self._enter(document)

    def _may_hold_more(self, outer: _Document, frame: FrameFound) -> bool:
        selector = outer.injector.selector_of_each([frame.element])[0] if outer is self._page else None
        return not selector or self._tab.frame_scrolls(selector)

    def _photograph(self, found: list[SurfaceFound], shot: Shot, bars: list[ExtraView] | None) -> None:
        self._surfaces(self._page, found, shot, bars)
        for document in self._frames:
            inside = document.camera.surfaces()
            if len(inside) > 1 or inside[0].size != inside[0].window[2:]:
                document.camera.tour(inside)
            self._surfaces(document, document.camera.surfaces(), shot, bars)

    def _surfaces(
        self,
        document: _Document,
        found: list[SurfaceFound],
        shot: Shot,
        bars: list[ExtraView] | None,
        rows: int | None = None,
    ) -> None:
        first, (dx, dy) = len(shot.surfaces), document.origin
        shot.surfaces += [self._surface(document, index, each, bars, rows) for index, each in enumerate(found)]
        for noted in document.injector.noted_components():
            item = StoredComponent.of(noted)
            box = Box(round(item.box.x + dx, 1), round(item.box.y + dy, 1), item.box.w, item.box.h)
            element = item.element if document.element is None else document.element
            shot.items.append(item._replace(box=box, surface=first + item.surface, element=element))

    def _surface(
        self, document: _Document, index: int, found: SurfaceFound, bars: list[ExtraView] | None, rows: int | None
    ) -> Surface:
        injector = document.injector
        masked: dict[str, list[Box]] = {mask: [] for mask in self._masks}

        def arrive(stop: Stop) -> None:
            if bars is not None and (new := injector.new_bars(index)) and (index or not stop.first):
                self._add_bars(document, new, bars)

        def note(stop: Stop) -> None:
            injector.note_components(index, stop.first)
            for mask, box in self._masked(document, stop.window.corner):
                masked[mask].append(box)
            if bars is not None:
                if document is self._page and not index and stop.first and (edges := injector.covered_by_bars()):
                    injector.unpin(0, False)
                    bars.append(ExtraView("behind", "", [self._cut(document, "", edges, document.camera.screen())], []))
                injector.show_pinned(False)  # the page's scripts must find their bars as they left them

        lazily = self._lazily or found.size[0] * found.size[1] > MOST_UNPACKED
        mosaic = document.camera.mosaic(index, found, note, rows, arrive, lazily)
        (dx, dy), (left, top, right, bottom) = document.origin, found.window
        address = " ".join(filter(None, [document.address, found.address if index or not document.address else ""]))
        window = Box(left + dx, top + dy, right - left, bottom - top)
        return Surface(address, (found.origin[0] + dx, found.origin[1] + dy), window, mosaic, masked)

    def _masked(self, document: _Document, corner: Sequence[int]) -> Iterator[tuple[str, Box]]:
        """What each mask covers of the screen, from this corner of it."""
        for each in (document, *self._frames) if document is self._page else (document,):
            if owners := [(mask, element) for mask, elements in each.masked.items() for element in elements]:
                x, y = (own - by for own, by in zip(each.corner(), corner, strict=True))
                edges = each.injector.masked_edges([element for _, element in owners])
                for (mask, _), (left, top, right, bottom) in zip(owners, edges, strict=True):
                    if right > left and bottom > top:
                        yield mask, Box(left + x, top + y, right - left, bottom - top)

    def _add_bars(self, document: _Document, elements: list[int], bars: list[ExtraView]) -> None:
        if len(bars) >= MOST_BARS or not self._complete:
            self._missed.append("without the bars that come with scrolling")
            return
        document.injector.show_pinned(True)
        screen, (dx, dy) = document.camera.screen(), document.corner()
        for bar in map(document.injector.note_pinned, elements):
            left, top, right, bottom = bar.edges
            if bar.components and right > left and bottom > top:
                surface = self._cut(document, bar.address, [left + dx, top + dy, right + dx, bottom + dy], screen)
                surface = replace(surface, origin=(surface.origin[0] - dx, surface.origin[1] - dy))
                changes = {} if document.element is None else {"element": document.element}
                items = [StoredComponent.of(each, **changes) for each in bar.components]
                if surface.picture.size:
                    bars.append(ExtraView("bar", bar.address, [surface], items))

    def _cut(self, document: _Document, address: str, edges: Sequence[float], screen: Image) -> Surface:
        left, top, right, bottom = (max(round(edge), 0) for edge in edges)
        picture = screen[top:bottom, left:right].copy()
        masked: dict[str, list[Box]] = {mask: [] for mask in self._masks}
        for mask, box in self._masked(document, (left, top)):
            masked[mask].append(box)
        return Surface(address, (left, top), Box(left, top, picture.shape[1], picture.shape[0]), picture, masked)

    def _look_for_bars(self, found: list[SurfaceFound], bars: list[ExtraView]) -> None:
        """Those that come with scrolling back up and, unless the shoot is complete, with scrolling at all."""
        injector, end = self._page.injector, found[0].size[1] - found[0].window[3]
        if end <= 0 or not injector.has_bars():
            return
        injector.show_pinned(False)
        back_up = [end] * (len(found) > 1 or bool(self._frames)) + [max(end - _BACK_UP, end // 2)]
        for top in back_up if self._complete else (0, end // 2, end):
            injector.scroll_surface(0, 0, top)
            self.camera.pause()
            if (new := injector.new_bars(0)) and top:
                self._add_bars(self._page, new, bars)


def _cut_short(documents: Sequence[_Document]) -> list[str]:
    return [
        f"for the first {rows:,} px" + "".join(f" of {each}" for each in (name, document.address) if each)
        for document in documents
        for name, rows in document.camera.cut_short.items()
    ]

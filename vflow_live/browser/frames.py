"""A frame of the page's own origin, with an injector of its own, so that a camera can work in it as on a page."""

from vflow_live.browser.injector import Injector
from vflow_live.browser.replies import FrameFound, SurfaceWindow
from vflow_live.browser.world import Send


class Frame(Injector):
    """Scrolling also brings the frame itself into view, and windows are given on the screen of the whole page."""

    def __init__(self, send: Send, parent: Injector, found: FrameFound) -> None:
        node = send("DOM.describeNode", {"objectId": parent.handle(found.element)})["node"]
        super().__init__(send, node["frameId"])
        self._parent = parent
        self._element = found.element
        self.start()

    @property
    def _place(self) -> int:
        """Its number among the surfaces of what holds it."""
        return self._parent.enter_frame(self._element)

    def corner(self) -> list[int]:
        """Where it starts on the screen."""
        return self._parent.window_of(self._place).corner

    def scroll_surface(self, surface: int, x: int, y: int) -> SurfaceWindow:
        left, top = super().scroll_surface(surface, x, y).corner
        self._parent.scroll_surface(self._place, left + x, top + y)
        return self.window_of(surface)

    def window_of(self, surface: int) -> SurfaceWindow:
        own, (outer, (dx, dy), _) = super().window_of(surface), self._parent.window_of(self._place)
        left, top, right, bottom = (edge + by for edge, by in zip(own.edges, (dx, dy, dx, dy), strict=True))
        edges = [max(left, outer[0]), max(top, outer[1]), min(right, outer[2]), min(bottom, outer[3])]
        return SurfaceWindow(edges, [own.corner[0] + dx, own.corner[1] + dy], own.size)

    def unpin(self, surface: int, first: bool) -> SurfaceWindow:
        super().unpin(surface, first)
        self._parent.unpin(self._place, False)
        return self.window_of(surface)

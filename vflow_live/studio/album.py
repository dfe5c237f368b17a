"""Pictures that have been taken of the user's tab. Using them again spares the user a page that scrolls."""

from vflow_live.base.arrays import Image
from vflow_live.browser.replies import SurfaceFound
from vflow_live.browser.screenshots import Camera
from vflow_live.browser.tab import Tab

Album = dict[int | None, Image]
"""Of one page with one stylesheet, from its top: each surface by its number, and the first screen under None."""


class AlbumCamera(Camera):
    """Takes only what the album lacks, and adds it. Unless it `scrolls`, a picture that ends too soon will do."""

    def __init__(self, tab: Tab, album: Album, scrolls: bool = True) -> None:
        super().__init__(tab, quiet_ms=0)
        self._album = album
        self._scrolls = scrolls

    def forget(self) -> None:
        self._album.clear()

    def screen(self) -> Image:
        if None not in self._album:
            self._album[None] = super().screen()
        return self._album[None]

    def with_reveals(self, index: int, surface: SurfaceFound, rows: int) -> Image:
        known, wanted = self._album.get(index), min(rows, surface.size[1])
        if known is None or (self._scrolls and len(known) < wanted):
            known = self._album[index] = super().with_reveals(index, surface, rows)
        return known[:rows]

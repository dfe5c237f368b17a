"""From the pictures and boxes of a page, live or stored, to a visit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from vflow_live.attention.model import Model
from vflow_live.attention.scene import Scene
from vflow_live.attention.scrolling import Scrolling, StrictScrolling, reach
from vflow_live.attention.visit import Visit
from vflow_live.base.arrays import Image
from vflow_live.browser.device import Size
from vflow_live.page.components import Box

_SMALLEST_WINDOW = 0.25
"""The share of the screen that an inner scroller must take up to stand for the page, as it does in an app."""


def main_surface(screen: Size, windows: Sequence[Box], heights: Sequence[int]) -> int:
    """What visitors scroll: of the page and its scrollers, the one that keeps most attention out of sight."""

    def hidden(window: Box, height: int) -> float:
        sides = np.clip(np.add(window[:2], window[2:]), 0, screen) - np.clip(window[:2], 0, screen)
        area = float(np.prod(sides / screen))
        return area * (1 - reach(max(height / window.h - 1, 0))) if area >= _SMALLEST_WINDOW else 0

    return int(np.argmax([hidden(*surface) for surface in zip(windows, heights, strict=True)]))


_MARGIN = 96
"""For the strict rate, visitors scroll no further than this past the last component."""


@dataclass(frozen=True)
class Pictures:
    screen: Size
    page: Image
    """The first screen, and below it whatever scrolls into view."""
    unrolled: Image | None = None
    """The same with the scrolling content uncovered, if a bar lies over it on the first screen."""
    window: tuple[float, float] | None = None
    """The top and bottom of an inner scroller on the screen."""

    @classmethod
    def joined(cls, first: Image, content: Image, origin: Sequence[int], window: Box) -> "Pictures":
        """From the first screen, and the content of what scrolls in a `window` of it."""
        height, width = first.shape[:2]
        x, y = (max(edge, 0) for edge in origin)
        content = content[y - origin[1] :, x - origin[0] :][:, : round(min(window.x + window.w, width)) - x]
        beside = np.median(first[-96:], axis=0).astype(np.uint8)  # the ground of a side bar, without its words
        unrolled = np.vstack([first, np.broadcast_to(beside, (max(y + len(content) - height, 0), *beside.shape))])
        unrolled[y : y + len(content), x : x + content.shape[1]] = content
        edges = max(window.y, 0), min(window.y + window.h, height)
        return cls((width, height), np.vstack([first, unrolled[height:]]), unrolled, edges)


@dataclass(frozen=True)
class PageScroll:
    """How a page's components pass over the screen. Lengths are in CSS pixels, and keys are component numbers."""

    surface: int = 0
    """What visitors scroll: the page or an inner scroller."""
    depth: float = 0
    zoom: float = 1
    """Pixels of the screen to a CSS pixel, which is less than 1 where a phone zooms out."""
    mirrored: bool = False
    held: Mapping[int, Sequence[float]] = field(default_factory=dict)
    """See `Node.held`."""
    parts: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """See `Visit.parts`."""
    found: Mapping[int, float] = field(default_factory=dict)
    """See `Scrolling.found`."""
    goes_on: bool = False
    """Whether there are more components below those that were measured."""
    start: float = 0
    """See `Scrolling.start`."""
    twins: Mapping[int, Sequence[int]] | None = None
    """See `Visit.twins`; for the path only. None in a baseline that is older than twins and starts."""

    def visit(self, model: Model, boxes: Sequence[Box], pictures: Pictures, strict: bool) -> Visit:
        zoom, numbers = self.zoom, range(len(boxes))
        held = np.array([self.held.get(number, (0, 0)) for number in numbers], float).reshape(-1, 2)
        lowest = max((box.y + box.h for box, (_, end) in zip(boxes, held, strict=True) if end >= 0), default=0)
        fold = pictures.window[1] if pictures.window else pictures.screen[1]
        scrolling = (StrictScrolling if strict else Scrolling)(
            (round(pictures.screen[0] * zoom), round(pictures.screen[1] * zoom)),
            (self.depth if self.goes_on else min(self.depth, max(lowest + _MARGIN - fold, 0))) * zoom,
            (pictures.window[0] * zoom, pictures.window[1] * zoom) if pictures.window else None,
            np.where(held < 0, np.inf, held * zoom),
            np.array([self.found.get(number, 1) for number in numbers]) if self.found else None,
            self.start * zoom,
        )
        own = np.array([(0, 0, 0, 0) if number in self.parts else boxes[number] for number in numbers]) * zoom

        def seen(picture: Image) -> Scene:
            small = picture if zoom == 1 else cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            return model.see(np.ascontiguousarray(small, np.uint8), own)

        scene = seen(pictures.page)
        if pictures.unrolled is not None:  # what stays on the screen is measured where the first screen shows it
            moves = (held[:, 0] > 0) | (held[:, 1] == 0)
            uncovered = vars(seen(pictures.unrolled).appearance)
            for name, values in vars(scene.appearance).items():
                values[:, moves] = uncovered[name][:, moves]
        return Visit(model, scene, scrolling, self.parts, self.mirrored, lambda n: (self.twins or {}).get(n, ()))

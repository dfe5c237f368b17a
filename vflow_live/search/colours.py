"""The colours of a page's components, from their styles and from its picture."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vflow_live.base.arrays import Floats, Image
from vflow_live.page import colour
from vflow_live.page.capture import Capture
from vflow_live.page.colour import Colour
from vflow_live.page.model import PageModel
from vflow_live.search.brand import Style


@dataclass(frozen=True)
class Colours:
    model: PageModel
    styles: Mapping[int, Style]
    screenshot: Image
    shown: Collection[int]
    """The shapes that show beside the path."""

    @property
    def capture(self) -> Capture:
        return self.model.capture

    @cached_property
    def inks(self) -> Counter[Colour]:
        """The colours of running text and links."""
        shapes = (self.capture.shapes[shape] for shape in self.shown)
        return Counter(shape.ink for shape in shapes if shape.ink and not shape.boxed)

    def undimmed(self, shape: int) -> dict[str, str]:
        """What makes a component opaque, if it alone is dimmed and that does not mean "switched off"."""
        node = self.capture.node_of(shape)
        is_dimmed = node.opacity < self.capture.nodes[node.parent].opacity == 1
        return {"opacity": "1"} if is_dimmed and not self._is_switched_off(shape) else {}

    def _is_switched_off(self, shape: int) -> bool:
        own, node = self.capture.shapes[shape], self.capture.node_of(shape)
        is_a_control = node.control == own.node and node.tag in ("a", "button", "input")
        return "disabled" in node.classes.split() or (is_a_control and not self.styles[own.node]["focusable"])

    def is_filled(self, shape: int) -> bool:
        return bool((own := self.model.at(shape)) and own.is_filled)

    def behind(self, shape: int) -> Colour:
        return self.capture.nodes[self.capture.node_of(shape).parent].plain_ground

    def backdrop(self, shape: int) -> Colour:
        """The usual colour just outside a component in the screenshot, so that pictures and gradients count."""
        x, y, w, h = (round(side) for side in self._boxes[shape])
        rows = np.clip([y - 4, y + h + 4], 0, len(self.screenshot) - 1)
        r, g, b = np.median(self.screenshot[rows, x : x + max(w, 1)].reshape(-1, 3), axis=0)
        return int(r), int(g), int(b)

    @cached_property
    def palette(self) -> tuple[list[Colour], Floats]:
        """Ten colours of the page, and the share of the screen that each covers."""
        fills = [*{self.capture.ground_of(shape) for shape in self.shown if self.is_filled(shape)}] * 3
        return colour.palette(self.screenshot, [*self.inks.elements(), *fills])

    def ink_of(self, shape: int) -> Colour | None:
        """The colour of its text. For text that is filled with a gradient, the strongest colour of that."""
        own, described = self.capture.shapes[shape], self.model.at(shape)
        if own.ink and not own.boxed and described and described.strength < 1:  # a picture may show through it
            return colour.mixed(self.backdrop(shape), described.ink, described.strength)
        if own.ink or not own.text or own.boxed or self.styles[own.node]["background-image"] == "none":
            return own.ink
        x, y, w, h = (max(round(side), 0) for side in self._boxes[shape])
        seen = self.screenshot[y : y + h, x : x + w].reshape(-1, 3).astype(int)
        r, g, b = seen[np.abs(seen - self.backdrop(shape)).sum(axis=1).argmax()].tolist() if seen.size else (0, 0, 0)
        return r, g, b

    def is_illegible(self, shape: int) -> bool:
        """A control that is switched off is meant to be."""
        ink = self.ink_of(shape)
        return ink is not None and not self._is_switched_off(shape) and self.contrast_at(shape, ink) < colour.LEGIBLE

    def contrast_at(self, shape: int, ink: Colour) -> float:
        """What text of this colour would have against the component's real backdrop."""
        own = self.capture.shapes[shape]
        font = self.capture.layout.font[shape]
        return colour.contrast_on(self.screenshot, self._boxes[shape].tolist(), own.ink or ink, font, ink)

    @cached_property
    def _boxes(self) -> Floats:
        return self.capture.layout.on_screen((self.screenshot.shape[1], self.screenshot.shape[0]))

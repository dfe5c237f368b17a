"""The site's own way of drawing attention: its primary button and its accent colour."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from vflow_live.page.colour import NEUTRAL, WHITE, Colour, chroma, contrast, parsed, to_hex
from vflow_live.search.design import Design, Style

_MAIN = re.compile(r"primary|cta|brand|accent|main", re.I)
_SIGNAL = re.compile(r"danger|warning|error|delete|destructive|alert|info\b|facebook|twitter|google|social", re.I)


@dataclass(frozen=True)
class Primary:
    fill: Colour
    ink: Colour
    model: int | None = None
    """The node of a button that has this style. Without one, the style is derived from the accent."""
    gradient: str = ""
    """What that button is painted with, if `fill` is only its first colour."""


class Brand:
    def __init__(self, design: Design) -> None:
        self._design = design

    @cached_property
    def primary(self) -> Primary | None:
        if own := self._own_primary:
            return own
        darkest = max(self._design.inks, key=lambda ink: contrast(ink, WHITE), default=None)
        fill = self.accent or (darkest if darkest and contrast(darkest, WHITE) > 7 else None)
        return Primary(fill, WHITE if contrast(fill, WHITE) > 2.6 else (17, 17, 17)) if fill else None

    @cached_property
    def _own_primary(self) -> Primary | None:
        """Of the filled buttons, the style that is largest, most used, and named as the main one."""
        design, capture = self._design, self._design.capture
        weights: dict[Colour, dict[int, float]] = defaultdict(dict)
        for shape in buttons(design):
            node = capture.node_of(shape)
            first, _ = self._gradient(capture.shapes[shape].node)
            fill, is_filled = first or capture.ground_of(shape), first or design.is_filled(shape)
            if capture.shapes[shape].node in design.styles and is_filled and node.box[2] >= 48:
                named = 4 if _MAIN.search(node.classes) else 0.1 if _SIGNAL.search(node.classes) else 1
                weights[fill][capture.shapes[shape].node] = (
                    math.sqrt(node.box[2] * node.box[3]) * named * (1 if chroma(fill) >= NEUTRAL else 0.2)
                )
        for fill in sorted(weights, key=lambda fill: -math.hypot(*weights[fill].values())):
            model = max(weights[fill], key=weights[fill].__getitem__)
            dull = chroma(fill) < NEUTRAL and 1.3 < contrast(fill, WHITE) < 9
            if (
                (ink := parsed(design.styles[model]["color"]))
                and not dull
                and not _SIGNAL.search(capture.nodes[model].classes)
            ):
                return Primary(fill, ink, model, self._gradient(model)[1])
        return None

    def _gradient(self, node: int) -> tuple[Colour | None, str]:
        """The first colour and the text of an opaque gradient."""
        image = self._design.styles.get(node, {}).get("background-image", "")
        found = re.fullmatch(r"linear-gradient\([\w .,-]*?rgb\((\d+), (\d+), (\d+)\)([\w .,%-]|\([\d, ]+\))*\)", image)
        return ((int(found[1]), int(found[2]), int(found[3])), image) if found else (None, "")

    @property
    def radius(self) -> str:
        """Of the primary button, or else of most buttons."""
        design = self._design
        styles = [self.model, *(design.styles.get(design.capture.shapes[each].node, {}) for each in buttons(design))]
        radii = [style["border-radius"] for style in styles if style]
        return radii[0] if self.model else max(radii, key=radii.count, default="6px")

    @cached_property
    def accent(self) -> Colour | None:
        """The primary button's colour, else one that the site names so, else that of its links."""
        if self._own_primary and chroma(self._own_primary.fill) >= NEUTRAL:
            return self._own_primary.fill
        design, capture = self._design, self._design.capture
        named = (
            parsed(value) for name, value in design.variables.items() if re.search(r"-(primary|brand|accent)$", name)
        )
        inks = Counter(shape.ink for shape in capture.shapes if shape.ink and shape.kind == "link")
        inks.update(shape.ink for shape in capture.shapes if shape.ink and not shape.boxed)
        options = [*named, *(ink for ink, _ in inks.most_common())]
        return next((colour for colour in options if colour and chroma(colour) >= 1.5 * NEUTRAL), None)

    @property
    def model(self) -> Style:
        """The styles of the primary button, if the site has one."""
        return self._design.styles[self.primary.model] if self.primary and self.primary.model is not None else {}

    def written(self, colour: Colour) -> str:
        """Through the site's own custom property, if it has one for a colour that means something."""
        plain = to_hex(colour)
        names = [name for name, value in self._design.variables.items() if value == plain]
        if not names or chroma(colour) < NEUTRAL:
            return plain
        return f"var({min(names, key=lambda name: (not _MAIN.search(name), len(name)))}, {plain})"


def buttons(design: Design) -> list[int]:
    return [index for index, shape in enumerate(design.capture.shapes) if shape.kind == "button"]

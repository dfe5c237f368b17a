"""The site's own way of drawing attention: its primary button and its accent colour."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from vflow_live.page.colour import NEUTRAL, WHITE, Colour, chroma, contrast, parsed, stands_out, to_hex
from vflow_live.page.model import PageModel
from vflow_live.page.survey import PageComponent

Style = Mapping[str, str]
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


@dataclass(frozen=True)
class Brand:
    page: PageModel
    styles: Mapping[int, Style]
    variables: Mapping[str, str]
    inks: Counter[Colour]

    @cached_property
    def _buttons(self) -> list[PageComponent]:
        shapes, components = self.page.capture.shapes, self.page.survey.components
        return [each for each in components if shapes[each.shape].kind == "button" and each.node in self.styles]

    @cached_property
    def primary(self) -> Primary | None:
        if own := self._own_primary:
            return own
        nodes = self.page.capture.nodes
        ground = next((each for each in nodes if each.tag == "body"), nodes[0]).plain_ground
        strongest = max(self.inks, key=lambda ink: contrast(ink, ground), default=None)
        fill = self.accent or (strongest if strongest and contrast(strongest, ground) > 7 else None)
        return Primary(fill, WHITE if contrast(fill, WHITE) > 2.6 else (17, 17, 17)) if fill else None

    @cached_property
    def _own_primary(self) -> Primary | None:
        """Of the filled buttons, the style that is largest, most used, and named as the main one."""
        capture = self.page.capture
        weights: dict[Colour, dict[int, float]] = defaultdict(dict)
        for own in self._buttons:
            fill = self._gradient(own.node)[0] or capture.ground_of(own.shape)
            if own.is_filled and own.box.w >= 48 and stands_out(fill, capture.nodes[own.line[-2]].plain_ground):
                named = 4 if _MAIN.search(own.names) else 0.1 if _SIGNAL.search(own.names) else 1
                weights[fill][own.node] = (
                    math.sqrt(own.box.w * own.box.h) * named * (1 if chroma(fill) >= NEUTRAL else 0.2)
                )
        for fill in sorted(weights, key=lambda fill: -math.hypot(*weights[fill].values())):
            model = max(weights[fill], key=weights[fill].__getitem__)
            dull = chroma(fill) < NEUTRAL and 1.3 < contrast(fill, WHITE) < 9
            if (
                (ink := parsed(self.styles[model]["color"]))
                and not dull
                and not _SIGNAL.search(capture.nodes[model].classes)
            ):
                return Primary(fill, ink, model, self._gradient(model)[1])
        return None

    def _gradient(self, node: int) -> tuple[Colour | None, str]:
        """The first colour and the text of an opaque gradient."""
        image = self.styles[node]["background-image"]
        found = re.fullmatch(r"linear-gradient\([\w .,-]*?rgb\((\d+), (\d+), (\d+)\)([\w .,%-]|\([\d, ]+\))*\)", image)
        return ((int(found[1]), int(found[2]), int(found[3])), image) if found else (None, "")

    @property
    def radius(self) -> str:
        """Of the primary button, or else of most buttons."""
        styles = [self.model, *(self.styles[each.node] for each in self._buttons)]
        radii = [style["border-radius"] for style in styles if style]
        return radii[0] if self.model else max(radii, key=radii.count, default="6px")

    @cached_property
    def accent(self) -> Colour | None:
        """The primary button's colour, else one that the site names so, else that of its links."""
        if self._own_primary and chroma(self._own_primary.fill) >= NEUTRAL:
            return self._own_primary.fill
        capture = self.page.capture
        named = (
            parsed(value) for name, value in self.variables.items() if re.search(r"-(primary|brand|accent)$", name)
        )
        inks = Counter(shape.ink for shape in capture.shapes if shape.ink and shape.kind == "link")
        inks.update(shape.ink for shape in capture.shapes if shape.ink and not shape.boxed)
        options = [*named, *(ink for ink, _ in inks.most_common())]
        return next((colour for colour in options if colour and chroma(colour) >= 1.5 * NEUTRAL), None)

    @property
    def model(self) -> Style:
        """The styles of the primary button, if the site has one."""
        return self.styles[self.primary.model] if self.primary and self.primary.model is not None else {}

    def written(self, colour: Colour) -> str:
        """Through the site's own custom property, if it has one for a colour that means something."""
        plain = to_hex(colour)
        names = [name for name, value in self.variables.items() if value == plain]
        if not names or chroma(colour) < NEUTRAL:
            return plain
        return f"var({min(names, key=lambda name: (not _MAIN.search(name), len(name)))}, {plain})"

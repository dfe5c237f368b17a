"""What the moves know about a page: its scales, its palette, its parallel parts, and what may be touched."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vflow_live.base.arrays import Floats, Image
from vflow_live.base.numbers import counted
from vflow_live.page import colour
from vflow_live.page.capture import HEADINGS, Capture, Node, Shape
from vflow_live.page.colour import Colour
from vflow_live.page.components import label
from vflow_live.page.edits import Change
from vflow_live.page.roles import Roles
from vflow_live.rules.strength import Strength

Style = Mapping[str, str]
Recipe = Callable[[int, Style], Mapping[str, str]]
"""The declarations for a node with this style."""

USUAL_TYPE_SIZES = (12, 13, 14, 15, 16, 18, 20, 22, 24, 26, 28, 32, 36, 40, 44, 48, 56, 64, 72, 80, 88, 96, 112, 128)
USUAL_SPACES = (0, 4, 8, 12, 16, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192)
MOST_DISTRACTORS = 10
_STEP = r"-(\d+|\d?x*[sl]|sm|md|lg|base|small|medium|large)$"
_TYPE, _SPACE = re.compile(rf"(font(-size)?|text|fs|step){_STEP}"), re.compile(rf"(space|spacing|spacer|gap){_STEP}")
"""Steps of a scale. A property that is named after one part of the site may change for that part alone."""
_NOUNS = {"button": "button", "input": "field", "link": "link", "image": "picture", "icon": "icon"}


def pixels(value: str) -> float | None:
    """A length in px as a number; None for `auto`, a percentage or anything else."""
    try:
        return float(value[:-2]) if value.endswith("px") else None
    except ValueError:
        return None


def number(value: float, digits: int = 1) -> str:
    return f"{round(value, digits):g}"


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]


def in_one_sentence(steps: Sequence[str]) -> str:
    return ", and ".join([steps[0], *(step[0].lower() + step[1:] for step in steps[1:])])


def whole(*rules: tuple[Change, ...]) -> tuple[Change, ...]:
    """All of these changes or, if one of them cannot be made, none."""
    return tuple(change for changes in rules for change in changes) if all(rules) else ()


def _is_a_name(shape: Shape, node: Node) -> bool:
    """Words, and not a figure, the label of a button or badge, or the name that an icon font draws."""
    plain = not shape.boxed and not re.search("icon|symbols", node.classes)
    return plain and sum(map(str.isalpha, shape.text)) > max(2, sum(map(str.isdigit, shape.text)))


def fixed(declarations: Mapping[str, str]) -> Recipe:
    return lambda *_: declarations


def snapped(wanted: float, own: Collection[float], usual: Collection[float]) -> float:
    """The page's own value if it has one near that wanted; else the nearest that designers commonly use."""
    near = [value for value in own if abs(value - wanted) <= 0.08 * wanted]
    return min(near or usual, key=lambda value: abs(value - wanted))


@dataclass(frozen=True)
class Design:
    capture: Capture
    roles: Roles
    styles: Mapping[int, Style]
    """By node, for those that show beside the path."""
    screenshot: Image
    shares: Mapping[int, float]
    """Predicted share of attention, by shape, for the components that show beside the path."""
    locked: Collection[int]
    """Nodes."""
    limits: Strength
    ordered: Collection[int]
    """Elements that the user says are in a meaningful order."""
    variables: Mapping[str, str]
    """The site's custom properties that hold a colour, in hex, or a length, in px."""

    @cached_property
    def path(self) -> list[int]:
        """The shapes of the path that a stylesheet can reach."""
        return [shape for shape in self.capture.path if not self.capture.node_of(shape).sealed]

    @cached_property
    def distractors(self) -> list[tuple[int, list[int]]]:
        """The families of components off the path that draw the most attention: a shape and its family's nodes."""
        capture = self.capture
        on_path = [capture.shapes[shape].node for shape in capture.path]
        families: dict[tuple[int, ...], list[int]] = defaultdict(list)
        family_of: dict[int, tuple[int, ...]] = {}
        for shape in (shape for shape in self.shares if not self._is_brand(shape)):
            node = capture.shapes[shape].node
            if node not in family_of:
                family = tuple(self.roles.family(node))
                family_of |= dict.fromkeys(family, family)
            families[family_of[node]].append(shape)
        ranked = sorted(families, key=lambda family: -sum(self.shares[shape] for shape in families[family]))
        free = [
            (max(families[family], key=self.shares.__getitem__), list(family))
            for family in ranked
            if not any(capture.holds(a, b) or capture.holds(b, a) for a in on_path for b in family)
        ]
        return free[:MOST_DISTRACTORS]

    def _is_brand(self, shape: int) -> bool:
        """A logo or site name is not ours to shrink: it is called one, or leads the bar at the top of the page."""
        capture = self.capture
        line = capture.ancestors(capture.shapes[shape].node)[:3]
        named = any(re.search("brand|logo", capture.nodes[node].classes, re.I) for node in line)
        return named or (shape == min(self.shares) and capture.layout.edges[shape, 1] < 80)

    def changes(self, nodes: Iterable[int], like: int, recipe: Recipe, inherited: bool = True) -> tuple[Change, ...]:
        """The rules for a recipe, or none if a lock or a shadow root is in the way.

        Nodes off the screen are treated as the node `like`. `inherited` says that the recipe reaches descendants.
        """
        by_model: dict[int, list[int]] = defaultdict(list)
        for node in nodes:
            own = self.capture.nodes[node]
            if own.sealed or (self.locked and self._is_locked(node, inherited)):
                return ()
            by_model[node if node in self.styles else like].append(own.element)
        by_declarations: dict[tuple[tuple[str, str], ...], dict[int, Style]] = defaultdict(dict)
        for model, elements in by_model.items():
            new = recipe(model, style := self.styles[model])
            was = {name: style[name] for name in new}
            by_declarations[tuple(new.items())] |= dict.fromkeys(elements, was)
        return tuple(Change(tuple(sorted(old)), declarations, old) for declarations, old in by_declarations.items())

    def _is_locked(self, node: int, inherited: bool) -> bool:
        holds = self.capture.holds
        return any(holds(lock, node) or (inherited and holds(node, lock)) for lock in self.locked)

    def within(self, nodes: Iterable[int]) -> frozenset[int]:
        """The elements inside these nodes."""
        all_nodes = self.capture.nodes
        return frozenset(inner.element for node in nodes for inner in all_nodes[node : all_nodes[node].end])

    def rule(
        self, nodes: Sequence[int], declarations: Mapping[str, str], inherited: bool = False
    ) -> tuple[Change, ...]:
        """The same declarations for some nodes."""
        like = next(node for node in nodes if node in self.styles)
        return self.changes(nodes, like, fixed(declarations), inherited)

    def shapes_in(self, node: int) -> list[int]:
        """The components of a node and inside it."""
        starts, shapes = self._by_start
        return sorted(shapes[bisect_left(starts, node) : bisect_left(starts, self.capture.nodes[node].end)])

    @cached_property
    def _by_start(self) -> tuple[list[int], list[int]]:
        """The nodes of the page's own components in order, and their shapes."""
        own = (each for each in enumerate(self.capture.shapes) if each[1].kind not in ("frame", "group"))
        pairs = sorted((shape.node, place) for place, shape in own if not shape.extra)
        return [node for node, _ in pairs], [place for _, place in pairs]

    def holds_path(self, node: int) -> list[int]:
        """The places in the path of the components in a node."""
        capture = self.capture
        return [place for place, shape in enumerate(capture.path) if capture.holds(node, capture.shapes[shape].node)]

    def block_name(self, node: int) -> str:
        """By its heading, or else its largest text."""
        capture = self.capture
        texts = [shape for shape in self.shapes_in(node) if capture.shapes[shape].text and capture.layout.font[shape]]
        texts = [shape for shape in texts if _is_a_name(capture.shapes[shape], capture.node_of(shape))] or texts
        headings = [shape for shape in texts if capture.node_of(shape).tag in HEADINGS]
        best = headings[0] if headings else max(texts, key=lambda shape: capture.layout.font[shape], default=None)
        return label("block", capture.shapes[best].text if best is not None else "")

    @property
    def is_phone(self) -> bool:
        return self.capture.size[0] < 600

    def name(self, shape: int, nodes: Collection[int] = ()) -> str:
        """A component in words, with the like ones that change along with it."""
        own = self.capture.shapes[shape]
        name = label(own.kind, own.text)
        if own.text and own.kind in ("button", "input", "image"):
            name = f"the {name} {'field' if own.kind == 'input' else own.kind}"
        others = [self.shapes_in(node)[:1] for node in nodes if node != own.node]
        shapes = [self.capture.shapes[found[0]] if found else own._replace(text="") for found in others]
        distinct = len({each.text for each in (own, *shapes)}) > len(shapes)
        if 1 <= len(shapes) <= 2 and distinct and all(each.text and each.kind == own.kind for each in shapes):
            texts = listed([label(own.kind, each.text) for each in (own, *shapes)])
            return (
                f"the {texts} {_NOUNS[own.kind]}s" if own.kind in ("button", "input", "image") and own.text else texts
            )
        if len(shapes) == 1 and distinct and shapes[0].text:
            return listed([name, self.name(others[0][0])])
        kinds = Counter(_NOUNS.get(each.kind, "text") for each in shapes)
        return listed([name, *(f"{counted(count, f'other {noun}')}" for noun, count in kinds.items())]) + " like it" * (
            [*kinds] == [_NOUNS.get(own.kind, "text")]
        )

    def length(self, style: Style, name: str, size: float) -> str:
        """A new type size or space, as the site would write it: fluid if it was, else through a custom property."""
        if (fluid := style.get(f"fluid-{name}")) and (now := pixels(style[name])):
            return f"calc({fluid} * {number(size / now, 3)})"
        is_type = name == "font-size"
        plain = f"{number(size / self.capture.nodes[0].font, 4)}rem" if is_type else f"{number(size)}px"
        named = [
            variable
            for variable, value in self.variables.items()
            if abs((pixels(value) or math.inf) - size) < 0.01 and (_TYPE if is_type else _SPACE).search(variable)
        ]
        return f"var({min(named, key=len)}, {plain})" if named else plain

    @cached_property
    def type_scale(self) -> list[float]:
        return sorted({round(float(size)) for size in self.capture.layout.font if size})

    @cached_property
    def space_scale(self) -> list[float]:
        names = ("margin-top", "margin-bottom", "row-gap", "column-gap", "padding-top", "padding-bottom")
        spaces = (pixels(style[name]) for style in self.styles.values() for name in names)
        return sorted({round(space) for space in spaces if space and space >= 4})

    @cached_property
    def inks(self) -> Counter[Colour]:
        """The colours of running text and links."""
        shapes = (self.capture.shapes[shape] for shape in self.shares)
        return Counter(shape.ink for shape in shapes if shape.ink and not shape.boxed)

    @cached_property
    def fills(self) -> dict[Colour, Colour]:
        """The colours of filled buttons, each with that of its text."""
        found = {}
        for shape in self.shares:
            own = self.capture.shapes[shape]
            if own.kind == "button" and own.ink and self.is_filled(shape):
                found[self.capture.ground_of(shape)] = own.ink
        return found

    def undimmed(self, shape: int) -> dict[str, str]:
        """What makes a component opaque, if it alone is dimmed and that does not mean "switched off"."""
        own, node = self.capture.shapes[shape], self.capture.node_of(shape)
        disabled = "disabled" in node.classes.split() or (node.control >= 0 and not self.styles[own.node]["focusable"])
        return {"opacity": "1"} if node.opacity < self.capture.nodes[node.parent].opacity == 1 and not disabled else {}

    def is_filled(self, shape: int) -> bool:
        return colour.contrast(self.capture.ground_of(shape), self.behind(shape)) > 1.6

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
        fills = [fill for fill in self.fills for _ in range(3)]
        return colour.palette(self.screenshot, [*self.inks.elements(), *fills])

    def contrast_at(self, shape: int, ink: Colour) -> float:
        """What text of this colour would have against the component's real backdrop."""
        own = self.capture.shapes[shape]
        font = self.capture.layout.font[shape]
        return colour.contrast_on(self.screenshot, self._boxes[shape].tolist(), own.ink or ink, font, ink)

    @cached_property
    def _boxes(self) -> Floats:
        return self.capture.layout.on_screen((self.screenshot.shape[1], self.screenshot.shape[0]))

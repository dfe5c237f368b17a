"""What the moves know about a page: its model, its styles and scales, and what may be touched."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.page.boxes import gaps
from vflow_live.page.capture import Capture
from vflow_live.page.edits import Change
from vflow_live.page.model import Meaning, PageModel
from vflow_live.page.roles import Roles
from vflow_live.page.survey import PageComponent
from vflow_live.rules.strength import Strength
from vflow_live.search.brand import Brand, Style
from vflow_live.search.colours import Colours

Rules = dict[int, dict[str, str]]
"""Declarations by node."""
Recipe = Callable[[int, Style], Mapping[str, str]]
"""The declarations for a node with this style."""

USUAL_TYPE_SIZES = (12, 13, 14, 15, 16, 18, 20, 22, 24, 26, 28, 32, 36, 40, 44, 48, 56, 64, 72, 80, 88, 96, 112, 128)
USUAL_SPACES = (0, 4, 8, 12, 16, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192)
_STEP = r"-(\d+|\d?x*[sl]|sm|md|lg|base|small|medium|large)$"
_TYPE, _SPACE = re.compile(rf"(font(-size)?|text|fs|step){_STEP}"), re.compile(rf"(space|spacing|spacer|gap){_STEP}")
"""Steps of a scale. A property that is named after one part of the site may change for that part alone."""


def pixels(value: str) -> float | None:
    """A length in px as a number; None for `auto`, a percentage or anything else."""
    try:
        return float(value[:-2]) if value.endswith("px") else None
    except ValueError:
        return None


def number(value: float, digits: int = 1) -> str:
    return f"{round(value, digits):g}"


def whole(*rules: tuple[Change, ...]) -> tuple[Change, ...]:
    """All of these changes or, if one of them cannot be made, none."""
    return tuple(change for changes in rules for change in changes) if all(rules) else ()


def snapped(wanted: float, own: Collection[float], usual: Collection[float]) -> float:
    """The page's own value if it has one near that wanted; else the nearest that designers commonly use."""
    near = [value for value in own if abs(value - wanted) <= 0.08 * wanted]
    return min(near or usual, key=lambda value: abs(value - wanted))


class Item(NamedTuple):
    """One of a list, which holds a step while the others hold none."""

    node: int
    block: int
    items: list[int]
    frame: int | None
    """The node that draws its card, if it is one."""


@dataclass(frozen=True)
class Design:
    model: PageModel
    styles: Mapping[int, Style]
    """By node. It holds those near the path, and fetches any other that is asked for."""
    screenshot: Image
    shares: Mapping[int, float]
    """Predicted share of attention, by shape, for the components that show beside the path."""
    locked: Collection[int]
    """Nodes."""
    limits: Strength
    variables: Mapping[str, str]
    """The site's custom properties that hold a colour, in hex, or a length, in px."""
    faulty: Collection[int] = ()
    """The elements that the path's findings are about."""

    @property
    def capture(self) -> Capture:
        return self.model.capture

    @property
    def roles(self) -> Roles:
        return self.model.roles

    @cached_property
    def colours(self) -> Colours:
        return Colours(self.model, self.styles, self.screenshot, self.shares.keys())

    @cached_property
    def brand(self) -> Brand:
        return Brand(self.model, self.styles, self.variables, self.colours.inks)

    @cached_property
    def path(self) -> list[int]:
        """The shapes of the path that a stylesheet can reach."""
        return [shape for shape in self.capture.path if not self.capture.node_of(shape).sealed]

    def steps(self, *meanings: Meaning) -> list[int]:
        return [shape for shape in self.path if (own := self.model.at(shape)) and self.model.meaning(own) in meanings]

    def component(self, shape: int) -> PageComponent:
        own = self.model.at(shape)
        assert own
        return own

    @cached_property
    def blocks(self) -> list[int]:
        """The ancestors of the path's components."""
        lines = (self.capture.ancestors(self.capture.shapes[shape].node)[1:-1] for shape in self.path)
        return list(dict.fromkeys(node for line in lines for node in line))

    @cached_property
    def items(self) -> list[Item]:
        nodes, found = self.capture.nodes, {}
        for shape in self.path:
            for node in self.capture.ancestors(self.capture.shapes[shape].node)[:9]:
                is_large = nodes[node].box[2] >= 140 and 60 <= nodes[node].box[3] <= 2 * self.capture.size[1]
                items = self.model.items_of(node) if is_large and self.shapes_in(node)[1:] else []
                if items and nodes[node].tag != "tr" and sum(bool(self.holds_path(each)) for each in items) == 1:
                    found[node] = Item(node, nodes[node].parent, items, self.frame_of(node))
                    break
        return list(found.values())

    def frame_of(self, item: int) -> int | None:
        """The node that draws a box around all of an item."""
        while item not in self.drawn or self.styles[item]["boxed"] == "":
            if len(inner := self.capture.flow(item)) != 1:
                return None
            item = inner[0]
        return item

    def clearance(self, item: int) -> float:
        """How far the nearest shape outside a node is from its box, or the edge of the screen."""
        capture, (x, y, w, h) = self.capture, self.capture.nodes[item].box
        others = [
            i
            for i, start in enumerate(capture.starts)
            if not capture.holds(item, start) and not capture.holds(start, item)
        ]
        apart = gaps(capture.layout.edges[others], np.array([x, y, x + w, y + h])).max(axis=1)
        return float(min(apart.min(initial=np.inf), x + 4, capture.size[0] - x - w + 4))

    def is_faulty(self, shape: int) -> bool:
        return self.capture.node_of(shape).element in self.faulty

    def is_in_a_list(self, node: int) -> bool:
        return self.model.item_of(node) is not None

    def is_sold(self, action: int) -> bool:
        """Whether an action follows a price or ends a form."""
        own = self.component(action)
        return bool(own.fields) or any(
            self.model.meaning(each) == "price" for each in self.model.survey.components[: own.place][-20:]
        )

    @cached_property
    def drawn(self) -> frozenset[int]:
        """The nodes of components and frames."""
        return frozenset(self.capture.starts.tolist())

    def is_plain(self, block: int) -> bool:
        """Whether it is made of elements alone, scrolls with the page, and is no table or scroller."""
        style = self.styles[block]
        return not (
            style["loose-text"]
            or style["display"].startswith("table")
            or style["position"] == "fixed"
            or style["overflow-x"] == "scroll"
        )

    def is_row(self, block: int) -> bool:
        return self.is_plain(block) and self.as_flex(block) is not None and self.capture.axis_of(block) == "across"

    def as_flex(self, block: int) -> dict[str, str] | None:
        """What lets its children take an `order` and stay as they lie. Floated columns need a flex box for it."""
        if self.styles[block]["display"].endswith(("flex", "grid")):
            return {}
        floated = all(self.styles[child]["float"] != "none" for child in self.capture.flow(block)[:60])
        return {"display": "flex", "flex-wrap": "wrap"} if floated else None

    def content_span(self, node: int) -> tuple[float, float]:
        """The left and right edges of its content."""
        (x, _, width, _), style = self.capture.nodes[node].box, self.styles[node]
        left, right = (
            (pixels(style[f"padding-{side}"]) or 0) + (pixels(style[f"border-{side}-width"]) or 0)
            for side in ("left", "right")
        )
        return x + left, x + width - right

    def is_in_a_sentence(self, shape: int) -> bool:
        node = self.capture.shapes[shape].node
        return self.styles[node]["display"] == "inline" and bool(
            self.styles[self.capture.nodes[node].parent]["loose-text"]
        )

    def row_of(self, shape: int) -> list[int]:
        """A control, and the chain of those that stand next to it at the same height."""
        edges = self.capture.layout.edges
        top, bottom = (edges - edges[shape])[:, 1::2].T
        is_level = (abs(top + bottom) <= 6) & (abs(top) <= 0.15 * (edges[shape, 3] - edges[shape, 1]))
        level = np.flatnonzero(self.capture.of_kind("button", "input") & is_level)
        row = [shape]
        for mate in row:
            row += [each for each in level.tolist() if each not in row and gaps(edges[each], edges[mate])[0] < 33]
        return row

    def alike(self, shape: int) -> list[int]:
        """The nodes that change size with a shape: its like in other items, and a control's row or a field's form."""
        capture, node = self.capture, self.capture.shapes[shape].node
        nodes, own = capture.nodes, capture.nodes[node]
        if capture.shapes[shape].boxed:
            form = next((each for each in capture.ancestors(node) if nodes[each].tag == "form"), node)
            fields = [
                each
                for each in self.shapes_in(form)
                if capture.shapes[each].kind == capture.shapes[shape].kind == "input"
            ]
            found = {each for mate in self.row_of(shape) + fields for each in self.parallel(capture.shapes[mate].node)}
            return self.roles.together(
                node, (each for each in found if 0.8 <= nodes[each].box[3] / max(own.box[3], 1) <= 1.25)
            )
        if capture.shapes[shape].kind == "image" and (badges := self._badges(shape))[1:]:
            return self.roles.together(node, {each for badge in badges for each in self.parallel(badge)})
        is_listed = capture.axis_of(own.parent) != "down" or own.tag == "li" or own.control >= 0
        return self.roles.together(
            node,
            (each for each in self.parallel(node) if is_listed or each == node or nodes[each].parent != own.parent),
        )

    def _badges(self, shape: int) -> list[int]:
        """The nodes of a linked picture, and of those of its height that are linked beside or below it."""
        capture, heights = self.capture, self.capture.layout.sizes[:, 1]

        def holder(each: int) -> int | None:
            control = capture.node_of(each).control
            return capture.nodes[control].parent if control >= 0 and capture.shapes[each].kind == "image" else None

        if (block := holder(shape)) is None:
            return []
        mates = (each for each in self.shapes_in(block) if abs(heights[each] - heights[shape]) <= 0.15 * heights[shape])
        return [capture.shapes[each].node for each in mates if holder(each) == block]

    def parallel(self, node: int) -> list[int]:
        """The node and its like, in its own list or else on a screen with the path."""
        section, shown = self.model.section_of(node), self.shares.keys()
        return [
            each
            for each in self.roles.parallel(node)
            if each == node
            or each in self.roles.told
            or (not shown.isdisjoint(self.shapes_in(each)) if section is None else self.capture.holds(section, each))
        ]

    def changes(self, nodes: Iterable[int], like: int, recipe: Recipe, inherited: bool = True) -> tuple[Change, ...]:
        """The rules for a recipe. Nodes far from the path are treated as the node `like`."""
        models = {node: node if node in self.styles else like for node in nodes}
        made = {model: dict(recipe(model, self.styles[model])) for model in {*models.values()}}
        return self.rules({node: made[model] for node, model in models.items()}, inherited)

    def rule(
        self, nodes: Iterable[int], declarations: Mapping[str, str], inherited: bool = False
    ) -> tuple[Change, ...]:
        """The same declarations for some nodes."""
        return self.rules({node: dict(declarations) for node in nodes}, inherited)

    def rules(self, rules: Rules, inherited: bool = False, most: int = 40) -> tuple[Change, ...]:
        """One change for each set of declarations. None if there would be more than `most`, or a lock or a shadow root
        is in the way. `inherited` says that the declarations reach descendants."""
        nodes, edited = self.capture.nodes, {node: each for node, each in rules.items() if each}
        if any(nodes[node].sealed or self._is_locked(node, inherited) for node in edited):
            return ()
        if any(each.get("display", "none") != "none" and self.styles[node]["toggled"] for node, each in edited.items()):
            return ()
        changes = self.merged(Change((nodes[node].element,), tuple(each.items())) for node, each in edited.items())
        return changes if len(changes) <= most else ()

    @staticmethod
    def merged(changes: Iterable[Change]) -> tuple[Change, ...]:
        """With each element in one change."""
        by_element: dict[int, dict[str, str]] = defaultdict(dict)
        for change in changes:
            for element in change.elements:
                by_element[element].update(change.declarations)
        groups: dict[tuple[tuple[str, str], ...], list[int]] = defaultdict(list)
        for element, declarations in by_element.items():
            groups[tuple(declarations.items())].append(element)
        return tuple(Change(tuple(sorted(elements)), declarations) for declarations, elements in groups.items())

    def _is_locked(self, node: int, inherited: bool) -> bool:
        holds = self.capture.holds
        return any(holds(lock, node) or (inherited and holds(node, lock)) for lock in self.locked)

    def within(self, nodes: Iterable[int]) -> frozenset[int]:
        """The elements inside these nodes."""
        all_nodes = self.capture.nodes
        return frozenset(inner.element for node in nodes for inner in all_nodes[node : all_nodes[node].end])

    def elements(self, nodes: Iterable[int]) -> frozenset[int]:
        return frozenset(self.capture.nodes[node].element for node in nodes)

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

    @property
    def is_phone(self) -> bool:
        return self.capture.size[0] < 600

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

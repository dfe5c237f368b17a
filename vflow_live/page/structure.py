"""Designed structure (Ishikawa et al. 2015, section 3): which items are parallel, contrasted or ordered."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

from vflow_live.page.capture import Capture
from vflow_live.page.components import Box
from vflow_live.page.names import title_of
from vflow_live.page.roles import Roles

_THOUSANDS = re.compile(r"(?<=\d)(?<!\b0)[,. '’](?=\d{3}(?!\d))")
"""The separator in 1,249 and 1.249,00 and 1 249, but not in 0.125."""


@dataclass(frozen=True)
class Item:
    """One of several repeated things: a menu entry, a card, a row, a plan."""

    name: str
    box: Box
    components: list[int]
    rank: int | None
    """Place in the group's sorting attribute. Items of consecutive rank have the ordinal relation."""


@dataclass(frozen=True)
class Group:
    """Items that are parallel to each other, and in contrast to the items of other groups."""

    name: str
    items: list[Item]
    parts: list[list[int]]
    """Corresponding components across the items, such as every price."""
    sorted_by: str | None


def find_groups(capture: Capture, roles: Roles, numbers: Mapping[int, int], ordered: Collection[int]) -> list[Group]:
    """The repeated items on the screen. `numbers` gives the component number of each shape that shows."""
    inside: dict[int, list[int]] = defaultdict(list)
    for shape in numbers:
        for node in capture.ancestors(capture.shapes[shape].node):
            inside[node].append(shape)
    siblings: dict[tuple[int, int], list[int]] = defaultdict(list)
    for node in sorted(inside):
        siblings[-1 if node in roles.told else capture.nodes[node].parent, roles.of[node]].append(node)

    def parts_of(node: int) -> set[int]:
        return {roles.of[capture.shapes[shape].node] for shape in inside[node]}

    groups = []
    for nodes in siblings.values():
        counts = Counter(part for node in nodes for part in parts_of(node))
        usual = {part for part, count in counts.items() if count >= max(2, len(nodes) / 2)}
        alike = [node for node in nodes if node in roles.told or len(parts_of(node) & usual) >= len(parts_of(node)) / 2]
        if len(alike) >= 2 and (alike[0] in roles.told or not _is_plain_text(capture, alike)):
            groups.append(_group(capture, roles, numbers, {node: inside[node] for node in alike}, ordered))
    return groups


def _is_plain_text(capture: Capture, nodes: list[int]) -> bool:
    """Paragraphs follow each other without being items, and a value differs from its caption in size."""
    return capture.nodes[nodes[0]].tag == "p" or len({capture.nodes[node].font for node in nodes}) == len(nodes)


def _group(
    capture: Capture, roles: Roles, numbers: Mapping[int, int], items: dict[int, list[int]], ordered: Collection[int]
) -> Group:
    corresponding: dict[tuple[int, float, int], list[int]] = defaultdict(list)
    for shapes in items.values():
        met: Counter[tuple[int, float]] = Counter()
        for shape in shapes:
            part = roles.of[capture.shapes[shape].node], capture.node_of(shape).font
            corresponding[*part, met[part]].append(shape)
            met[part] += 1
    parts = [shapes for shapes in corresponding.values() if len(shapes) > 1]
    first = capture.nodes[next(iter(items))]
    sorted_by = None
    if first.element in ordered or capture.nodes[first.parent].tag == "ol":
        sorted_by = "list order"
    elif len(items) >= 3:
        texts = ([capture.shapes[shape].text for shape in part] for part in parts if len(part) == len(items))
        sorted_by = next((f"{each[0]} to {each[-1]}" for each in texts if is_sorted(each)), None)
    found = [
        Item(
            title_of(capture, shapes) or f"item {place + 1}",
            _box(capture, node),
            [numbers[shape] for shape in shapes],
            place + 1 if sorted_by else None,
        )
        for place, (node, shapes) in enumerate(items.items())
    ]
    name = f"{len(found)} {_noun(capture, items)}"
    return Group(name, found, [[numbers[shape] for shape in part] for part in parts], sorted_by)


def _box(capture: Capture, node: int) -> Box:
    """An element with `display: contents` has no box of its own, and takes up that of its children."""
    own = Box(*capture.nodes[node].box)
    inner = [] if own.w or own.h else [_box(capture, child) for child in capture.children[node]]
    if not (inner := [box for box in inner if box.w or box.h]):
        return own
    left, top = min(box.x for box in inner), min(box.y for box in inner)
    return Box(left, top, max(box.x + box.w for box in inner) - left, max(box.y + box.h for box in inner) - top)


def _noun(capture: Capture, items: dict[int, list[int]]) -> str:
    first, shapes = next(iter(items.items()))
    kinds = {capture.shapes[shape].kind for each in items.values() for shape in each}
    if capture.nodes[first].tag == "tr":
        return "rows"
    if len(shapes) > 2:
        boxes = [_box(capture, node) for node in items]
        return "cards" if abs(boxes[0][1] - boxes[1][1]) < boxes[0][3] / 2 else "rows"
    if len(kinds) == 1:
        return {"link": "menu entries", "text": "items", "input": "fields"}.get(kind := kinds.pop(), f"{kind}s")
    return "menu entries" if "link" in kinds else "items"


def is_sorted(texts: list[str]) -> bool:
    """Whether short labels each hold one number, as prices and ratings do, that rises or falls throughout."""
    plain = (_THOUSANDS.sub("", unicodedata.normalize("NFKC", text)).replace(",", ".") for text in texts)
    found = [re.findall(r"\d+(?:\.\d+)?", text) for text in plain]
    if len(texts) < 2 or any(len(numbers) != 1 for numbers in found) or max(map(len, texts)) > 24:
        return False
    steps = [float(b[0]) - float(a[0]) for a, b in pairwise(found)]
    return min(steps) > 0 or max(steps) < 0

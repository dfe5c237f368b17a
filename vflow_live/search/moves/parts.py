"""Recognizing the parts of a page that moves work on: cards, menus and rows of controls."""

import re
from typing import NamedTuple

from vflow_live.search.design import Design

MOST_PEERS = 12
_SIGN = r"[$¢£¥€₹₩₪₽₺₫฿₴₦₱元円원]|ر\.س|د\.إ|ج\.م|ريال|درهم|تومان"
_CODE = r"zł|kr|Kč|Ft|lei|руб|Rp|Rs|USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|SEK|SAR|AED"
PRICE = re.compile(rf"({_SIGN}|\b({_CODE})\.?)\s?\d|\d\s?({_SIGN}|({_CODE})\b)")


class Card(NamedTuple):
    node: int
    featured: list[int]
    """The other card that the page singles out today, if any."""


def card_of(design: Design, shape: int) -> Card | None:
    """The framed item that holds a component, if it is a plain one of several and the path visits no other."""
    capture = design.capture
    frames = {capture.shapes[each].node for each in capture.frames.tolist() if each >= 0}
    line = [node for node in capture.ancestors(capture.shapes[shape].node)[:9] if node in frames]
    for place, node in enumerate(line):
        _, _, width, height = capture.nodes[node].box
        is_a_part = any(abs(capture.nodes[outer].box[2] - width) <= 4 for outer in line[place + 1 : place + 2])
        if (
            not 140 <= width <= capture.size[0] - 8
            or not 80 <= height <= 2 * capture.size[1]
            or len(design.shapes_in(node)) < 3
        ):
            continue
        near = set(capture.ancestors(node)[1:4])
        peers = [
            other
            for other in design.roles.parallel(node)
            if near & {*capture.ancestors(other)[1:4]}
            and abs(capture.nodes[other].box[2] - width) <= 0.15 * width
            and 0.6 <= capture.nodes[other].box[3] / height <= 1.6
        ]
        if is_a_part and len(design.roles.parallel(line[place + 1])) > 1:
            continue
        if 2 <= len(peers) <= MOST_PEERS and not any(design.holds_path(other) for other in peers if other != node):
            unlike = [
                other for other in peers if other in design.styles and _look(design, other) != _look(design, node)
            ]
            only_ringed = all(capture.nodes[other].ground == capture.nodes[node].ground for other in unlike)
            return Card(node, unlike) if only_ringed and len(unlike) <= (len(peers) > 2) else None
    return None


def _look(design: Design, node: int) -> tuple[object, ...]:
    return *design.capture.nodes[node].ground, design.styles[node]["border-color"], design.styles[node]["box-shadow"]


def counterparts(design: Design, shape: int) -> list[int]:
    """The buttons that do the same for other items, such as "Choose plan" under each other plan."""
    capture = design.capture
    own, line = capture.shapes[shape], capture.ancestors(capture.shapes[shape].node)
    found = [
        other
        for other in design.shares
        if capture.shapes[other].kind == "button" and capture.node_of(other).parent != line[1]
        if len(theirs := capture.ancestors(capture.shapes[other].node)) == len(line) and {*theirs[:6]} & {*line[:6]}
        if capture.shapes[other].text == own.text or theirs[0] in design.roles.parallel(own.node)
    ]
    tops = capture.layout.edges[:, 1]
    return [other for other in found if abs(tops[other] - tops[shape]) < 48] or found


def is_in_a_sentence(design: Design, shape: int) -> bool:
    node = design.capture.shapes[shape].node
    around = design.styles[design.capture.nodes[node].parent]
    return design.styles[node]["display"] == "inline" and bool(around["loose-text"])


def is_in_menu(design: Design, shape: int, stacked: bool = False) -> bool:
    """Whether it is a link or button with like ones right beside it or, if `stacked`, in a list above and below."""
    capture = design.capture
    node = capture.shapes[shape].node
    near, box = set(capture.ancestors(node)[1:3]), capture.nodes[node].box
    entries = [other for other in design.roles.parallel(node) if near & set(capture.ancestors(other)[1:3])]
    if stacked:
        close = [other for other in entries if abs(capture.nodes[other].box[1] - box[1]) < 2.5 * box[3]]
        return sum(abs(capture.nodes[other].box[0] - box[0]) < 2 for other in close) > 1 and len(entries) > 2
    return len(entries) > 1 and capture.nodes[node].control >= 0


def row_of(design: Design, shape: int) -> list[int]:
    """A control, and the chain of those that stand next to it at the same height."""
    capture = design.capture
    edges = capture.layout.edges
    level = [
        other
        for other in design.shares
        if capture.shapes[other].kind in ("button", "input") and abs(edges[other] - edges[shape])[1::2].max() <= 3
    ]
    row = [shape]
    for mate in row:
        row += [
            o for o in level if o not in row and max(edges[o, 0] - edges[mate, 2], edges[mate, 0] - edges[o, 2]) < 33
        ]
    return row


def leads_along(design: Design, shape: int, of_another_item: bool = False) -> bool:
    """Whether a control is on the path, or leads where one of the path does.

    Where no address tells, its words do. The buttons of parallel items have the same words and often the same page,
    so between them only the whole address counts.
    """
    capture = design.capture
    style = design.styles.get(capture.shapes[shape].node, {})
    key = "address" if of_another_item else "destination"
    others = [design.styles[capture.shapes[step].node][key] for step in capture.path]
    same_words = not of_another_item and any(
        capture.shapes[step].text == capture.shapes[shape].text for step in capture.path
    )
    return shape in capture.path or (style[key] in others if style.get(key) else same_words)

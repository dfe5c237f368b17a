"""Whole patterns of layout. Each reorders the children of one block, and hides nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from vflow_live.page.capture import HEADINGS
from vflow_live.page.edits import Change, Edit, Rearrangement
from vflow_live.page.structure import is_sorted
from vflow_live.search.design import Design, number, pixels, whole
from vflow_live.search.moves.parts import PRICE
from vflow_live.search.moves.phone import with_full_width

_TAB_ORDER = " (the tab order no longer follows the screen)"
_IN_ORDER = re.compile(
    r"step|timeline|breadcrumb|paginat|rank|chat|message|comment|wizard|progress|feed|nav|menu", re.I
)
_COUNTED = re.compile(r"^\W*(\w+ )?\d{1,4}\b|\bago\b|\d:\d\d|\b(19|20)\d\d\b")
_FIELDS = ("input", "select", "textarea", "label")


def mirror(design: Design) -> Iterator[Edit]:
    """A picture beside text, or a side column beside the content. Blocks like it are mirrored with it."""
    capture = design.capture
    for block in _blocks(design):
        blocks = [each for each in design.roles.parallel(block) if _two_parts(design, each)]
        if block not in blocks or len(blocks) > 6:
            continue
        what = _two_parts(design, block)
        both = any(all(design.styles[part]["focusable"] for part in capture.flow(each)) for each in blocks)
        if not both or design.limits.bold:
            others = f", and in {len(blocks) - 1} more like it" if blocks[1:] else ""
            words = f"Move {what} to the other side of {design.block_name(block)}{others}{_TAB_ORDER * both}"
            yield _edit(design, words, whole(*(_mirrored(design, each) for each in blocks)), blocks, "across", cost=2)


def _two_parts(design: Design, block: int) -> str:
    """What stands beside the main part, or nothing if the block is not of this pattern."""
    capture = design.capture
    parts = capture.flow(block)
    if len(parts) != 2 or capture.axis_of(block) != "across" or not _known(design, block, parts):
        return ""
    boxes = [capture.nodes[part].box for part in parts]
    if min(box[2] for box in boxes) < 180 or min(box[3] for box in boxes) < 100 or capture.nodes[block].box[2] < 560:
        return ""
    pictured = [_is_a_picture(design, part) for part in parts]
    if sum(pictured) == 1:
        return "the picture"
    side = parts[int(boxes[1][2] < boxes[0][2])]
    links = sum(capture.shapes[shape].kind == "link" for shape in design.shapes_in(side))
    is_menu = links > 0.5 * len(design.shapes_in(side)) or capture.nodes[side].box[1] < 40
    narrow = capture.nodes[side].box[2] < 0.38 * capture.nodes[block].box[2]
    return "the side column" if narrow and not is_menu and not any(pictured) else ""


def _is_a_picture(design: Design, part: int) -> bool:
    capture = design.capture
    areas = [(capture.shapes[shape].kind, capture.layout.sizes[shape].prod()) for shape in design.shapes_in(part)]
    pictures = sum(area for kind, area in areas if kind == "image")
    return bool(pictures > 20_000 and pictures > 0.85 * sum(area for _, area in areas))


def _mirrored(design: Design, block: int) -> tuple[Change, ...]:
    capture, style = design.capture, design.styles[block]
    first, second = sorted(capture.flow(block), key=lambda part: capture.nodes[part].box[0], reverse=capture.mirrored)
    if not style["display"].endswith(("flex", "grid")):
        side = {"left": "right", "right": "left"}.get(design.styles[first]["float"])
        return design.rule([first], {"float": side}) if side else ()
    moved = design.rule([second], {"order": str(min(int(design.styles[first]["order"]), 0) - 1)})
    for part in (first, second):  # a gutter may be padding on one side
        left, right = (design.styles[part][f"padding-{side}"] for side in ("left", "right"))
        if left != right:
            moved = whole(moved, design.rule([part], {"padding-left": right, "padding-right": left}))
    tracks = [pixels(track) or 0 for track in style["grid-template-columns"].split()]
    if len(tracks) != 2 or abs(tracks[0] - tracks[1]) < 1:
        return moved
    columns = " ".join(f"minmax(0, {number(track / min(tracks), 3)}fr)" for track in reversed(tracks))
    return whole(moved, design.rule([block], {"grid-template-columns": columns}))


def move_among_peers(design: Design) -> Iterator[Edit]:
    """Put the item that holds the path first among items that are in no order."""
    capture = design.capture
    for block in _blocks(design):
        items, axis = capture.flow(block), capture.axis_of(block)
        chosen = [item for item in items if design.holds_path(item)]
        if len(chosen) != 1 or chosen[0] == items[0] or not 3 <= len(items) <= 24 or not _known(design, block, chosen):
            continue
        item = chosen[0]
        peers = {*items} <= {*design.roles.parallel(item)} and len(design.shapes_in(item)) > 1
        is_card = capture.nodes[item].box[3] >= 80 and capture.nodes[item].tag not in ("section", "tr")
        if not peers or not is_card or _are_in_order(design, block, items) or _has_fields(design, block):
            continue
        reorders = bool(design.styles[item]["focusable"])
        if (not reorders or design.limits.bold) and (changes := _before(design, block, item, items[0])):
            words = f"Put {design.block_name(item)} first{_TAB_ORDER * reorders}"
            yield _edit(design, words, changes, [block], axis, cost=2)


def _are_in_order(design: Design, block: int, items: Sequence[int]) -> bool:
    """Numbered, dated or sorted. Plans that are stacked on a phone no longer read as a scale of prices."""
    capture = design.capture
    line = [capture.nodes[node] for node in [items[0], *capture.ancestors(block)[:2]]]
    if any(node.tag in ("ol", "nav", "tbody") or _IN_ORDER.search(node.classes) for node in line):
        return True
    if any(capture.nodes[item].element in design.ordered for item in items):
        return True
    texts = [[capture.shapes[shape].text for shape in design.shapes_in(item)] for item in items]
    texts = [each for each in texts if any(each)]
    if len(texts) < 2:
        return True  # too little of them was measured to tell
    for column in zip(*texts, strict=False):
        priced = all(PRICE.search(text) for text in column)
        if is_sorted(list(column)) and not (priced and capture.axis_of(block) == "down"):
            return True
    return all(any(_COUNTED.search(text) and not PRICE.search(text) for text in each[:2]) for each in texts)


def lift_line(design: Design) -> Iterator[Edit]:
    """Set a short line, such as a rating or an offer, above the headline that it follows."""
    capture = design.capture
    for shape in design.path:
        own, font = capture.shapes[shape], capture.layout.font[shape]
        if (
            own.kind != "text"
            or capture.layout.lines[shape] != 1
            or len(own.text) > 48
            or capture.node_of(shape).tag in HEADINGS
        ):
            continue
        for line in capture.ancestors(own.node)[:2]:
            block = capture.nodes[line].parent
            earlier = [child for child in capture.flow(block) if child < line][-2:]
            heads = [
                child
                for child in earlier
                if capture.nodes[child].tag in ("h1", "h2") and capture.nodes[child].font > 1.3 * font
            ]
            if (
                not heads
                or not _is_a_stack(design, block)
                or design.styles[line]["focusable"]
                or capture.nodes[line].box[3] > 2.5 * font
            ):
                continue
            if heads[-1] == capture.flow(block)[0] and (changes := _before(design, block, line, heads[-1])):
                yield _edit(design, f"Lift {design.name(shape)} above its headline", changes, [block], "down", cost=2)


def lower_description(design: Design) -> Iterator[Edit]:
    """On a product's page, the long description follows the button instead of pushing it off the first screen."""
    capture = design.capture
    for shape in design.path:
        if capture.shapes[shape].kind != "button" or capture.layout.edges[shape, 3] <= capture.size[1]:
            continue
        for action in capture.ancestors(capture.shapes[shape].node)[:3]:
            block = capture.nodes[action].parent
            earlier = [child for child in capture.flow(block) if child < action]
            texts = [capture.shapes[each].text for child in earlier for each in design.shapes_in(child)]
            if not any(map(PRICE.search, texts)) or not _is_a_stack(design, block):
                continue
            prose = [
                child
                for child in earlier[1:]
                if capture.nodes[child].tag == "p" and capture.nodes[child].box[3] >= 60
                if not design.styles[child]["focusable"] and not design.holds_path(child)
            ]
            if prose:
                order = [*(child for child in earlier if child != prose[0]), action, prose[0]]
                words = f"Move the description below {design.name(shape)}"
                lowered = _edit(design, words, _reordered(design, block, order), [block], "down", cost=0.5)
                yield with_full_width(design, shape, lowered)


def raise_section(design: Design) -> Iterator[Edit]:
    """Move the section that holds the path above the one before it. The page's first section stays first."""
    capture = design.capture
    for block in _blocks(design, levels=12):
        sections = [child for child in capture.flow(block) if not capture.nodes[child].pinned]
        if len(sections) < 3 or capture.nodes[block].box[2] < 0.9 * capture.size[0] or not _is_a_stack(design, block):
            continue
        for above, section in pairwise(sections[1:]):
            if not design.holds_path(section) or design.holds_path(above):
                continue
            tags = [{node.tag for node in capture.nodes[each : capture.nodes[each].end]} for each in (above, section)]
            titled = all("h2" in each and "h1" not in each for each in tags)
            ends = capture.nodes[section].tag == "footer" or capture.nodes[block].tag in ("article", "form")
            names = [design.block_name(each).strip("“”") for each in (section, above)]
            reorders = all(design.styles[each]["focusable"] for each in (above, section))
            if titled and not ends and not any(map(_COUNTED.match, names)) and (not reorders or design.limits.bold):
                words = f"Move the section “{names[0]}” above “{names[1]}”{_TAB_ORDER * reorders}"
                yield _edit(design, words, _before(design, block, section, above), [block], "down", cost=3)


def _before(design: Design, block: int, child: int, other: int) -> tuple[Change, ...]:
    return _reordered(design, block, [*(each for each in design.capture.flow(block) if each < other), child, other])


def _reordered(design: Design, block: int, start: list[int]) -> tuple[Change, ...]:
    """The block's children with these first. Only the last of them moves down: the others keep their own order."""
    capture, style = design.capture, design.styles[block]
    children = capture.flow(block)
    if any(design.styles.get(child, {"order": "0"})["order"] != "0" for child in children):
        return ()
    rest = [child for child in children if child not in start[:-1]]
    fewer = len(rest) < len(start) - 1
    rules = [design.rule(rest, {"order": "1"}) if fewer else design.rule(start[:-1], {"order": "-1"})]
    is_flow = not style["display"].endswith(("flex", "grid"))
    if not _is_a_stack(design, block):
        return () if is_flow else rules[0]
    if is_flow:
        rules.append(design.rule([block], {"display": "flex", "flex-direction": "column"}))
    # Margins belong to places in the stack, not to what stands there, and they no longer collapse.
    order = [*start, *(child for child in children if child not in start)]
    boxes = [capture.nodes[child].box for child in children]
    gap = 0 if is_flow else pixels(style["row-gap"]) or 0
    was = {
        b: below[1] - above[1] - above[3] - gap
        for (_, b), (above, below) in zip(pairwise(children), pairwise(boxes), strict=True)
    }
    for above, below in pairwise(children) if is_flow else ():
        outer = max(pixels(design.styles[above]["margin-bottom"]) or 0, pixels(design.styles[below]["margin-top"]) or 0)
        if was[below] > outer + 1 and not any("inline" in design.styles[each]["display"] for each in (above, below)):
            was[below] = outer  # the rest is a margin from inside, which a flex item keeps to itself
    moved = start[-2]
    for previous, child in zip([None, *order], order, strict=False):
        own = design.styles[child]
        if previous is None:
            wanted = pixels(design.styles[children[0]]["margin-top"]) or 0
        else:
            space = was.get(child, was.get(moved, 0))
            wanted = max(space, min(was.get(previous, 0), 16) if child == start[-1] else 0)
            wanted -= pixels(design.styles[previous]["margin-bottom"]) or 0
        fixes = {"margin-top": f"{number(wanted)}px"} if abs(wanted - (pixels(own["margin-top"]) or 0)) > 4 else {}
        if is_flow and own["display"].startswith("inline"):
            fixes |= {"align-self": "center" if style["text-align"] == "center" else "flex-start"}
        rules += [design.rule([child], fixes)] if fixes else []
    if centred := [
        c for c in children if is_flow and design.styles[c]["margin-left"] == design.styles[c]["width"] == "auto"
    ]:
        rules.append(design.rule(centred, {"width": "100%"}))
    return whole(*rules) if len(rules) <= 7 else ()


def _edit(
    design: Design,
    words: str,
    changes: tuple[Change, ...],
    blocks: Sequence[int],
    axis: Literal["across", "down"] | None,
    cost: float,
) -> Edit:
    capture = design.capture
    elements = [capture.nodes[block].element for block in blocks]
    children = [capture.nodes[child].element for block in blocks for child in capture.flow(block)]
    moved = tuple(Rearrangement(element, axis) for element in elements)
    reach = frozenset([*elements, *children])
    return Edit("layout", "arrangement", words, changes, "space", reach, cost=cost, rearranges=moved)


def _blocks(design: Design, levels: int = 8) -> list[int]:
    """The ancestors of the path's components."""
    capture = design.capture
    lines = (capture.ancestors(capture.shapes[shape].node)[1 : levels + 1] for shape in design.path)
    return [
        node for node in dict.fromkeys(node for line in lines for node in line) if capture.nodes[node].tag != "html"
    ]


def _known(design: Design, block: int, children: Sequence[int]) -> bool:
    """Whether these children are plain parts of a block's flow, and it is no table."""
    styles = [design.styles.get(node) for node in (block, *children)]
    if not all(styles) or design.styles[block]["loose-text"] or design.styles[block]["display"].startswith("table"):
        return False
    return (
        all(design.styles[child]["position"] in ("static", "relative", "sticky") for child in children)
        and not design.capture.nodes[block].pinned
    )


def _is_a_stack(design: Design, block: int) -> bool:
    children = design.capture.flow(block)
    return _known(design, block, children) and design.capture.axis_of(block) == "down"


def _has_fields(design: Design, block: int) -> bool:
    nodes = design.capture.nodes
    return any(node.tag in _FIELDS for node in nodes[block : nodes[block].end])

"""The declarations that show the blocks of a stack in another order, each as wide as it was and as well spaced."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from vflow_live.search.design import Design, Rules, number, pixels

_USUAL_GAP = 16


def is_a_stack(design: Design, block: int) -> bool:
    children = design.capture.flow(block)
    floats = any(design.styles[child]["float"] != "none" for child in children[:60])
    return design.is_plain(block) and 0 < len(children) <= 60 and not floats and design.capture.axis_of(block) == "down"


def is_a_wrapper(design: Design, node: int) -> bool:
    """Whether nothing would be lost with its box: it paints nothing, is no item, and holds no words itself."""
    own = design.capture.nodes[node]
    is_drawn = node in design.drawn or own.control >= 0 or own.opacity < 1 or own.tag in ("ul", "ol", "dl")
    places_nothing = not any(design.capture.nodes[each].floats for each in design.capture.children[node])
    return not is_drawn and places_nothing and is_a_stack(design, node) and not design.model.items_of(node)


def reading_flow(design: Design, block: int, across: bool = False) -> dict[str, str]:
    """The Tab key then follows the screen, in the browsers that know it."""
    return {
        "reading-flow": "grid-rows" if across and design.styles[block]["display"].endswith("grid") else "flex-visual"
    }


def ordered(wanted: Sequence[int]) -> Rules:
    """The longest stretch that is in the document's order needs no rule, and gets whatever a script adds."""
    stretches = [[wanted[0]]]
    for above, below in pairwise(wanted):
        stretches.append([below]) if below < above else stretches[-1].append(below)
    kept = max(range(len(stretches)), key=lambda place: (len(stretches[place]), place))
    return {node: {"order": str(place - kept)} for place, own in enumerate(stretches) if place != kept for node in own}


def restacked(design: Design, block: int, wanted: Sequence[int]) -> Rules:
    """`wanted` holds children of the block, and in place of a wrapper what that holds."""
    capture, style = design.capture, design.styles[block]
    wanted = _with_whole_wrappers(design, block, wanted)
    wrappers = {each for node in wanted for each in capture.ancestors(node)[1:] if each > block}
    gap = Counter(_row_gap(design, capture.nodes[node].parent) for node in wanted).most_common(1)[0][0]
    rules: Rules = defaultdict(dict, ordered(wanted)) | {each: {"display": "contents"} for each in wrappers}
    for node in (node for node in wanted if design.styles[node]["order"] != "0"):
        rules[node].setdefault("order", "0")
    if wrappers or (style["display"], style["flex-direction"]) != ("flex", "column"):
        rules[block] = {"display": "flex", "flex-direction": "column"} | _unbounded(design, block)
        rules[block] |= {"align-items": "stretch"} if style["align-items"] not in ("normal", "stretch") else {}
        rules[block] |= {"flex-wrap": "nowrap"} if style["flex-wrap"] != "nowrap" else {}
        rules[block] |= {"row-gap": f"{number(gap)}px"} if gap != _row_gap(design, block) else {}
        for node in wanted:
            rules[node] |= _in_its_column(design, block, node)
    for node, margins in _margins(design, wanted, gap, wrappers).items():
        rules[node] |= margins
    return dict(rules)


def _with_whole_wrappers(design: Design, block: int, wanted: Sequence[int]) -> list[int]:
    """A wrapper whose content stays together and in order keeps its box."""
    found = list(wanted)
    for child in design.capture.flow(block):
        if inside := [node for node in found if design.capture.holds(child, node) and node != child]:
            first = found.index(inside[0])
            if found[first : first + len(inside)] == sorted(inside):
                found[first : first + len(inside)] = [child]
            else:
                found = _with_whole_wrappers(design, child, found)
    return found


def _unbounded(design: Design, block: int) -> dict[str, str]:
    """The items of a flex box would shrink to fit its height."""
    height = design.styles[block]["height"]
    return {} if height == "auto" else {"height": "auto", "min-height": height}


def _row_gap(design: Design, block: int) -> float:
    style = design.styles[block]
    return pixels(style["row-gap"]) or 0 if style["display"].endswith(("flex", "grid")) else 0


def _in_its_column(design: Design, block: int, node: int) -> dict[str, str]:
    """What keeps a unit as wide as it was and where it was, once it is an item of the block."""
    own, style = design.capture.nodes[node], design.styles[node]
    (start, end), (left, right) = design.content_span(block), design.content_span(own.parent)
    before, after = (pixels(style[f"margin-{side}"]) or 0 for side in ("left", "right"))
    x, _, width, _ = own.box
    insets = x - start, end - x - width
    is_inset = abs(left - start) > 1 or abs(right - end) > 1
    if abs(width + before + after - (right - left)) < 2 and is_inset:
        sides = [f"{number(each)}px" for each in insets]
        centred = [f"max({_USUAL_GAP}px, (100% - {number(width)}px) / 2)"] * 2
        sides = centred if min(insets) > 48 and abs(insets[0] - insets[1]) < 2 else sides
        return {"margin-left": sides[0], "margin-right": sides[1]} | (
            {"width": "auto"} if style["width"] != "auto" else {}
        )
    if style["margin-left"] == style["margin-right"] == "auto":
        return {"width": "100%"} if style["width"] == "auto" and own.tag != "img" else {}
    if abs(width + before + after - (right - left)) < 2:
        return {}
    if abs(insets[0] - insets[1]) < 2:
        return {"align-self": "center"}
    side = "right" if design.capture.mirrored else "left"
    inset = {f"margin-{side}": f"{number(insets[side == 'right'])}px"} if is_inset else {}
    is_block = style["display"] in ("block", "flex", "grid") and pixels(style["max-width"]) == width
    return inset | ({} if is_block else {"align-self": "flex-start"})


def _margins(design: Design, wanted: Sequence[int], gap: float, wrappers: set[int]) -> Rules:
    """Neighbours keep their space. New neighbours get one between what each had, and the ends of the stack stay."""
    nodes, was = design.capture.nodes, sorted(wanted)
    below = {a: nodes[b].box[1] - nodes[a].box[1] - nodes[a].box[3] for a, b in pairwise(was)}
    above = {b: below[a] for a, b in pairwise(was)}
    margins: Rules = defaultdict(dict)

    def space(node: int, side: str, size: float) -> None:
        if abs(size - _own(design, node, side) - _inner(design, node, side)) > 4:
            margins[node][f"margin-{side}"] = f"{round(size - _inner(design, node, side))}px"

    for upper, lower in pairwise(wanted):
        own = [(above | below)[upper], (below | above)[lower]]
        size = own[0] if (upper, lower) in pairwise(was) else median([*own, max(_USUAL_GAP, min(max(own) / 2, 32))])
        space(lower, "top", size - gap - _own(design, upper, "bottom") - _inner(design, upper, "bottom"))
    for side, end in (("top", 0), ("bottom", -1)):
        line = [was[end], *(each for each in wrappers if design.capture.holds(each, was[end]))]
        padding = sum(pixels(design.styles[each][f"padding-{side}"]) or 0 for each in line[1:])
        if wanted[end] != was[end] or line[1:]:
            space(wanted[end], side, padding + max(_own(design, each, side) for each in line))
    return margins


def _own(design: Design, node: int, side: str) -> float:
    return pixels(design.styles[node][f"margin-{side}"]) or 0


def _inner(design: Design, node: int, side: str) -> float:
    """The margin that reaches out of a block from inside it today, and that a flex item keeps to itself."""
    nodes, children = design.capture.nodes, design.capture.flow(node)
    if not children or design.styles[node]["display"] != "block":
        return 0
    child = children[0 if side == "top" else -1]
    outer, inner = (nodes[each].box[1] + nodes[each].box[3] * (side == "bottom") for each in (node, child))
    margins = _own(design, child, side), _inner(design, child, side)
    return max(*margins, 0) + min(*margins, 0) if abs(outer - inner) < 0.5 else 0

"""Buttons for thumbs."""

from collections.abc import Iterator
from dataclasses import replace

from vflow_live.page.edits import Edit, Rearrangement
from vflow_live.search.design import Design, in_one_sentence, pixels, whole

_INSET = 16
_BETWEEN = 12


def full_width(design: Design) -> Iterator[Edit]:
    """A button takes the width of its column. One beside it does too, on a line of its own."""
    capture = design.capture
    for shape in _buttons(design):
        node = capture.node_of(shape)
        row, style = capture.nodes[node.parent], design.styles[node.parent]
        siblings = capture.flow(node.parent)
        controls = {capture.shapes[each].node for each in design.shares if capture.shapes[each].kind == "button"}
        level = [each for each in siblings if abs(capture.nodes[each].box[1] - node.box[1]) < node.box[3] / 2]
        pair = [
            each
            for each in siblings
            if each in controls and abs(capture.nodes[each].box[1] - node.box[1]) < 2 * node.box[3]
        ]
        if row.box[2] < 0.6 * capture.size[0] or node.box[2] > 0.8 * row.box[2] or style["loose-text"]:
            continue
        if not 1 <= len(pair) <= 2 or not {*level} <= controls:
            continue
        is_row = style["display"].endswith("flex") and style["flex-direction"] == "row"
        if is_row and len(pair) < len(siblings):
            continue
        wide = {"flex": "1 0 100%"} if is_row else {"width": "100%"}
        wide |= {"box-sizing": "border-box"} | _centred(design, capture.shapes[shape].node)
        beside = ("margin-left", "margin-right")
        wide |= {name: "0" for name in beside if any(pixels(design.styles[each][name]) for each in pair)}
        nodes = pair if pair[1:] else design.roles.parallel(pair[0])
        rows = sorted({capture.nodes[each].parent for each in nodes})
        rules = [design.rule(nodes, wide)]
        if is_row and style["flex-wrap"] == "nowrap":
            rules.append(design.rule(rows, {"flex-wrap": "wrap"}))
        if pair[1:] and not _are_spaced(design, *pair):
            rules.append(design.rule(pair[1:], {"margin-top": f"{_BETWEEN}px"}))
        words = f"Make {design.name(shape, nodes)} as wide as {'their' if nodes[1:] else 'its'} column"
        moved = tuple(Rearrangement(capture.nodes[each].element) for each in rows)
        yield Edit("layout", "scale", words, whole(*rules), "width", cost=0.2, rearranges=moved)


def _are_spaced(design: Design, first: int, second: int) -> bool:
    """Whether two siblings would stand apart, one above the other."""
    around = design.styles[design.capture.nodes[first].parent]
    gap = around["row-gap"] if around["display"].endswith(("flex", "grid")) else ""
    spaces = gap, design.styles[first]["margin-bottom"], design.styles[second]["margin-top"]
    return sum(pixels(space) or 0 for space in spaces) >= 4


def with_full_width(design: Design, shape: int, edit: Edit) -> Edit:
    """A button that is brought up on a phone is made as wide as its column too."""
    element = design.capture.node_of(shape).element
    wide = next((each for each in full_width(design) if element in each.elements), None)
    if not wide or not edit.changes:
        return edit
    words = in_one_sentence([edit.description, wide.description])
    return replace(
        edit,
        description=words,
        changes=edit.changes + wide.changes,
        rearranges=edit.rearranges + wide.rearranges,
        weaker=edit,
    )


def shorten_picture(design: Design) -> Iterator[Edit]:
    """A picture that fills most of the first screen makes room for the button under it, and stays in the middle."""
    capture, (width, fold) = design.capture, design.capture.size
    pictures = [
        each for each in design.shares if capture.node_of(each).tag in ("img", "svg") and each not in design.path
    ]
    for shape in _buttons(design)[-1:]:
        for picture in pictures:
            node = capture.node_of(picture)
            _, top, across, height = node.box
            short = capture.layout.edges[shape, 3] - fold
            if across < 0.8 * width or height < 0.4 * fold or top + height > fold or not 0 < short < 0.7 * height:
                continue
            if design.styles[capture.shapes[picture].node]["fixed-drawing"] or node.pinned:
                continue
            size = {"display": "block", "width": "70%", "height": "auto", "margin-left": "auto", "margin-right": "auto"}
            yield Edit(
                "layout",
                "arrangement",
                f"Make {design.name(picture)} 30% smaller and centre it, to bring {design.name(shape)} up",
                design.rule([capture.shapes[picture].node], size),
                "size",
                cost=4,
                rearranges=(Rearrangement(capture.nodes[node.parent].element),),
            )


def sticky(design: Design) -> Iterator[Edit]:
    """The last button of the path stays at the foot of the screen. The page gains room for it at its end."""
    capture = design.capture
    barred = any(node.held and node.box[1] > 0.7 * capture.size[1] for node in capture.nodes)
    body = next((index for index, node in enumerate(capture.nodes) if node.tag == "body"), -1)
    for shape in _buttons(design) if design.limits.bold and not barred else ():
        own, node = capture.shapes[shape], capture.node_of(shape)
        hidden = capture.layout.edges[shape, 3] > capture.size[1]
        if shape != capture.path[-1] or not hidden or not design.is_filled(shape):
            continue
        declarations = {
            "position": "fixed",
            "inset": f"auto {_INSET}px max({_INSET}px, env(safe-area-inset-bottom))",
            "z-index": "100",
            "width": f"calc(100% - {2 * _INSET}px)",
            "box-sizing": "border-box",
            "box-shadow": "0 4px 16px rgba(0, 0, 0, 0.25)",
        } | _centred(design, own.node)
        room = {"padding-bottom": f"{round(node.box[3]) + 2 * _INSET}px"}
        yield Edit(
            "layout",
            "arrangement",
            f"Keep {design.name(shape)} in view, across the foot of the screen",
            whole(design.rule([own.node], declarations), design.rule([body], room)),
            "width",
            frozenset(capture.nodes[each].element for each in capture.ancestors(own.node)[:4]),
            rearranges=(Rearrangement(capture.nodes[node.parent].element),),
            pins=design.within([own.node]),
        )


def _buttons(design: Design) -> list[int]:
    capture = design.capture
    return [
        shape
        for shape in design.path
        if design.is_phone and capture.shapes[shape].kind == "button" and capture.shapes[shape].ink
        if not capture.node_of(shape).pinned and capture.layout.edges[shape, 1] > 80
    ]


def _centred(design: Design, node: int) -> dict[str, str]:
    style = design.styles[node]
    if style["display"].endswith("flex"):
        return {"justify-content": "center"}
    block = {"display": "block"} if style["display"] == "inline" else {}
    return block | ({} if style["text-align"] == "center" else {"text-align": "center"})

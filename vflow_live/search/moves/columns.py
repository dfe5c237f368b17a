"""Changing the columns of a block, the width of a button in its column, and the line that text is set on."""

from collections.abc import Iterator, Sequence

import numpy as np

from vflow_live.page.edits import Edit, Rearrangement, ladder
from vflow_live.page.order import Order
from vflow_live.rules.geometry import WIDEST_BUTTON
from vflow_live.search.design import Design, Rules, number, pixels
from vflow_live.search.moves.stacking import reading_flow
from vflow_live.search.wording import block_name, shape_name

_BETWEEN = 12


def regridded(design: Design, block: int, tracks: Sequence[float]) -> Rules:
    """A flex row or a grid, with columns in these proportions."""
    parts = [f"minmax(0, {number(track / min(tracks), 2)}fr)" for track in tracks]
    rules: Rules = {
        block: {"grid-template-columns": f"repeat({len(parts)}, {parts[0]})" if len({*parts}) == 1 else " ".join(parts)}
    }
    is_grid = design.styles[block]["display"].endswith("grid")
    rules[block] |= {} if is_grid else {"display": "grid"}
    for child in design.capture.flow(block):
        style = design.styles[child]
        sized = {name: free for name, free in (("width", "auto"), ("max-width", "none")) if style[name] != free}
        rules[child] = ({} if is_grid else sized) | ({"grid-column": "auto"} if style["grid-column"] != "auto" else {})
    return rules


def _pairs(design: Design) -> Iterator[tuple[int, list[int], str]]:
    """Blocks of two large columns, from the leading one, with a name for the one that does not hold the path's end."""
    capture = design.capture
    for block in design.blocks:
        parts = sorted(capture.flow(block), key=lambda part: capture.nodes[part].box[0], reverse=capture.mirrored)
        if len(parts) != 2 or not design.is_row(block) or design.model.is_in_a_slider(block):
            continue
        if design.roles.parallel(block)[1:] or design.model.items_of(parts[0]):
            continue
        runs = [Order(design.model, [part]).runs[0] for part in parts]
        large = all(capture.nodes[part].box[2] >= 180 and capture.nodes[part].box[3] >= 100 for part in parts)
        whole = all(run.components and run.is_whole and not run.is_fixture for run in runs)
        if large and whole and not runs[1].sends(runs[0]):
            other = min(runs, key=lambda run: max(design.holds_path(run.nodes[0]), default=-1))
            yield (
                block,
                parts,
                "the picture" if other.is_picture else f"the column {block_name(design, other.nodes[0])}",
            )


def swap(design: Design) -> Iterator[Edit]:
    """Two columns change sides, each with its width and its gutter."""
    for block, (first, second), other in _pairs(design):
        widths = [design.capture.nodes[part].box[2] for part in (second, first)]
        uneven = design.styles[block]["display"].endswith("grid") and abs(widths[0] - widths[1]) >= 1
        rules = (
            regridded(design, block, widths) if uneven else {block: design.as_flex(block) or {}, first: {}, second: {}}
        )
        rules[second]["order"] = str(min(int(design.styles[first]["order"]), 0) - 1)
        if all(design.styles[part]["focusable"] for part in (first, second)):
            rules[block] |= reading_flow(design, block, across=True)
        for part in (first, second):
            for name in ("padding", "margin"):
                left, right = (design.styles[part][f"{name}-{side}"] for side in ("left", "right"))
                rules[part] |= {f"{name}-left": right, f"{name}-right": left} if left != right else {}
        yield _edit(design, block, f"Move {other} to the other side", rules, reflows=False)


def _edit(design: Design, block: int, words: str, rules: Rules, reflows: bool) -> Edit:
    moved, reach = (Rearrangement(design.capture.nodes[block].element, "across", reflows),), design.elements([block])
    return Edit("layout", "arrangement", words, design.rules(rules), "order", reach, cost=4 + reflows, rearranges=moved)


def rebalance(design: Design) -> Iterator[Edit]:
    """A narrow column that holds the path takes half of the row, or all of it as the block's header."""
    nodes = design.capture.nodes
    for block, parts, other in _pairs(design):
        own = max(parts, key=lambda part: len(design.holds_path(part)))
        if nodes[own].box[2] > 0.44 * nodes[block].box[2]:
            continue
        options = {f"Make the column {block_name(design, own)} as wide as {other}": regridded(design, block, [1, 1])}
        if nodes[own].box[3] < 0.6 * design.capture.size[1] and other != "the picture":
            header = options[f"Set {block_name(design, own)} across the page, above {other}"] = regridded(
                design, block, [1]
            )
            header[block] |= {"row-gap": "24px"} | ({"reading-flow": "grid-rows"} if own > min(parts) else {})
            header[own] |= {"order": "-1"} if own > min(parts) else {}
        yield from (_edit(design, block, words, rules, reflows=True) for words, rules in options.items())


def widen(design: Design) -> Iterator[Edit]:
    """An action takes the room that its row has left or, with the button beside it on a line of its own, all of it."""
    capture = design.capture
    for shape in design.steps("action"):
        node, own = capture.shapes[shape].node, capture.node_of(shape)
        start, end = design.content_span(own.parent)
        buttons = [each for each in design.shapes_in(own.parent) if capture.shapes[each].kind == "button"]
        near = [each for each in buttons if abs(capture.node_of(each).box[1] - own.box[1]) < 2 * own.box[3]]
        row = sorted({capture.shapes[each].node for each in (*design.row_of(shape), *near)})
        level = [
            each
            for each in design.capture.flow(own.parent)
            if abs(capture.nodes[each].box[1] - own.box[1]) < own.box[3] / 2
        ]
        is_flex = (
            design.styles[own.parent]["display"].endswith("flex")
            and design.styles[own.parent]["flex-direction"] == "row"
        )
        card = (item := design.model.item_of(node)) and design.frame_of(item) and end - start <= 400
        is_sold = design.is_sold(shape) and (card or not design.component(shape).href)
        is_narrow = end - start <= WIDEST_BUTTON and (design.is_phone or is_sold)
        if not is_narrow or not capture.shapes[shape].boxed or own.pinned or design.component(shape).zone:
            continue
        if own.box[2] > 0.8 * (end - start) or not design.is_plain(own.parent) or not {*level} <= {*row}:
            continue
        edits = [_stretched(design, shape, [node], {"flex": "1 1 auto"}, "Let {} fill the row")] * is_flex
        if len(row) <= 2 and (design.is_phone or not is_flex) and {*row} <= {*design.capture.flow(own.parent)}:
            wide = {"flex": "1 0 100%"} if is_flex else {"width": "100%", "box-sizing": "border-box"}
            edits.append(_stretched(design, shape, sorted(row), wide, "Make {} as wide as the column"))
        yield from ladder(edits)


def _stretched(design: Design, shape: int, row: list[int], wide: dict[str, str], words: str) -> Edit:
    capture = design.capture
    others = (each for each in design.parallel(row[0]) if capture.nodes[each].parent != capture.nodes[row[0]].parent)
    nodes = row if row[1:] else sorted([*row, *others])
    rules: Rules = {each: wide | centred_label(design, row[0]) for each in nodes}
    parents = sorted({capture.nodes[each].parent for each in nodes})
    if row[1:]:
        around = design.styles[parents[0]]
        spaces = (
            around["row-gap"] * ("flex" in wide),
            design.styles[row[0]]["margin-bottom"],
            design.styles[row[1]]["margin-top"],
        )
        rules[parents[0]] = {"flex-wrap": "wrap"} if "flex" in wide and around["flex-wrap"] == "nowrap" else {}
        if any(pixels(design.styles[each][f"margin-{side}"]) for each in row for side in ("left", "right")):
            rules |= {each: rules[each] | {"margin-inline": "0"} for each in row}
        rules[row[1]] |= {"margin-top": f"{_BETWEEN}px"} if sum(pixels(each) or 0 for each in spaces) < 4 else {}
    moved = tuple(Rearrangement(capture.nodes[each].element) for each in parents)
    return Edit(
        "layout",
        "scale",
        words.format(shape_name(design, shape, nodes)),
        design.rules(rules),
        "width",
        cost=0.5,
        rearranges=moved,
    )


def centred_label(design: Design, node: int) -> dict[str, str]:
    style = design.styles[node]
    if style["display"].endswith("flex"):
        return {"justify-content": "center"}
    block = {"display": "block"} if style["display"] == "inline" else {}
    return block | ({} if style["text-align"] == "center" else {"text-align": "center"})


def align(design: Design) -> Iterator[Edit]:
    """The paper's align move: a few short texts, one below the other, are set on another line together."""
    capture = design.capture
    for node in design.blocks:
        inside = design.shapes_in(node)
        texts = [shape for shape in inside if capture.shapes[shape].kind != "button"]
        if (
            len(texts) < 2
            or len(inside) > 6
            or capture.layout.lines[texts].max() > 3
            or design.roles.parallel(node)[1:]
        ):
            continue
        left, top, right, bottom = capture.layout.edges[texts].T
        if (top[1:] >= bottom[:-1] - 8).all() and min(map(np.ptp, (left, right, left + right))) < 3:
            is_centred = np.ptp(left) >= 3
            value, verb = ("start", "Align to its leading edge") if is_centred else ("center", "Centre")
            words, changes = (
                f"{verb} the block {block_name(design, node)}",
                design.rule([node], {"text-align": value}, True),
            )
            yield Edit("layout", "arrangement", words, changes, "alignment", design.within([node]), cost=18)

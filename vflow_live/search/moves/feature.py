"""Featuring one item of a list or grid by its place and its size. highlight.py does it by colour."""

from collections.abc import Iterator, Sequence

from vflow_live.page.edits import Edit, Rearrangement, ladder
from vflow_live.search.design import USUAL_TYPE_SIZES, Design, Item, Rules, pixels
from vflow_live.search.moves.columns import regridded
from vflow_live.search.moves.size import scaled, sizes
from vflow_live.search.moves.stacking import ordered, reading_flow, restacked
from vflow_live.search.wording import block_name

_GROWS = ("headline", "heading", "price", "action")
_WIDER = 1.2
_STICKS_OUT = 16
"""How far a featured card reaches above and below its row, in pixels."""


def put_first(design: Design) -> Iterator[Edit]:
    """Or in the centre of its row. Numbered, dated and sorted items keep their places."""
    for item in design.items:
        rest = [each for each in design.capture.flow(item.block) if each != item.node]
        if not _may_move(design, item):
            continue
        axis = design.capture.axis_of(item.block)
        for where, place in {
            "first": 0,
            "in the centre": len(rest) // 2 * (axis == "across" and len(rest) % 2 == 0),
        }.items():
            wanted = [*rest[:place], item.node, *rest[place:]]
            if wanted != sorted(wanted) and (place or where == "first"):
                rules = restacked(design, item.block, wanted) if axis == "down" else ordered(wanted)
                rules.setdefault(item.block, design.as_flex(item.block) or {})
                if design.styles[item.node]["focusable"]:
                    rules[item.block] |= reading_flow(design, item.block, axis != "down")
                moved = (Rearrangement(design.capture.nodes[item.block].element, axis),)
                words, reach = f"Put {block_name(design, item.node)} {where}", design.elements([item.block])
                changes = design.rules(rules)
                yield Edit("layout", "arrangement", words, changes, "order", reach, cost=2, rearranges=moved)


def _may_move(design: Design, item: Item) -> bool:
    is_laid_out = design.as_flex(item.block) is not None or design.capture.axis_of(item.block) == "down"
    is_all = item.items == design.capture.flow(item.block) and design.is_plain(item.block)
    return is_laid_out and is_all and not design.model.are_in_order(item.items)


def scale_item(design: Design) -> Iterator[Edit]:
    """A card gets larger type of its own. In a row it also grows wider, and stands out above and below the others."""
    for item in (item for item in design.items if item.frame is not None and design.limits.grow > 1.5):
        is_a_row = design.capture.axis_of(item.block) == "across" and design.is_row(item.block)
        if design.capture.nodes[item.node].box[3] < 96 or not (
            is_a_row or design.capture.axis_of(item.block) == "down"
        ):
            continue
        edits = []
        for factor, wider in dict.fromkeys([(1.25, False), (1.25, is_a_row), (1.5, is_a_row)]):
            rules = _larger_type(design, item, factor)
            if is_a_row and rules:
                tracks = [_WIDER if each == item.node else 1 for each in design.capture.flow(item.block)]
                rules |= regridded(design, item.block, tracks) if wider else {}
                rules |= {node: rules.get(node, {}) | own for node, own in _sticking_out(design, item).items()}
            words = f"Feature the {block_name(design, item.node)} card with larger type{' and a wider column' * wider}"
            edits.append(_edit(design, item, words, rules, cost=factor))
        yield from ladder(edits)


def _sticking_out(design: Design, item: Item) -> Rules:
    """Only a card that grows with its item, and that with its row. Any other would be lifted out of the row."""
    nodes, card, style = design.capture.nodes, item.frame, design.styles[item.node]
    if card is None or design.styles[item.block]["align-items"] not in ("normal", "stretch"):
        return {}
    is_filled = nodes[card].parent == item.node and nodes[card].box[3] >= nodes[item.node].box[3] - 1
    if card != item.node and not is_filled:
        return {}
    margins = (pixels(style[f"margin-{side}"]) or 0 for side in ("top", "bottom"))
    rules = {item.node: {"margin-block": " ".join(f"{round(each - _STICKS_OUT)}px" for each in margins)}}
    least = pixels(design.styles[card]["min-height"])
    grows = {"min-height": f"max(100%, {least:g}px)" if least else "100%", "box-sizing": "border-box"}
    return rules | ({card: grows} if is_filled else {})


def span_row(design: Design) -> Iterator[Edit]:
    """A card takes a first row of its own, with its picture beside its text, and the others close up under it."""
    nodes = design.capture.nodes
    for item in design.items:
        across = sum(abs(nodes[each].box[1] - nodes[item.items[0]].box[1]) < 8 for each in item.items)
        fits = [each for each in (across, across - 1, across + 1) if each > 1 and (len(item.items) - 1) % each == 0]
        fits = [across] if len(item.items) > across + 1 else fits  # the last of several rows may be short
        is_small = nodes[item.node].box[3] < 0.6 * design.capture.size[1] and design.limits.grow > 1.5
        beside = _side_by_side(design, item.node)
        stands_alone = item.frame or (beside and design.styles[next(iter(beside))]["text-align"] != "center")
        if across < 2 or not fits or not is_small or not stands_alone or not _may_move(design, item):
            continue
        rules = regridded(design, item.block, [1] * fits[0])
        rules[item.node] |= {"grid-column": "1 / -1", "order": "-1"} | (
            {} if item.frame else {"padding-bottom": "24px"}
        )
        rules[item.block] |= {"reading-flow": "grid-rows"} if design.styles[item.node]["focusable"] else {}
        rules |= {node: rules.get(node, {}) | declarations for node, declarations in beside.items()}
        words = f"Feature {block_name(design, item.node)} in a row of its own, above the others"
        types = {factor: _larger_type(design, item, factor, has_room=True) for factor in (1.25, 1.5, 2)}
        spanning = [*beside][:1] or [item.node]
        yield from ladder(_edit(design, item, words, types[each] | rules, 2 + each, spanning) for each in types)


def _side_by_side(design: Design, frame: int) -> Rules:
    while len(parts := design.capture.flow(frame)) == 1:
        frame = parts[0]
    picture, *text = parts or [frame]
    inside = [each for each in design.model.inside(picture) if not each.floats or each.kind == "image"]
    if not text or not inside or inside[0].kind not in ("image", "icon") or inside[1:] or not design.is_plain(frame):
        return {}
    side = "auto" if inside[0].box.w < 120 else f"{round(design.capture.nodes[picture].box[2])}px"
    grid = {"display": "grid", "grid-template-columns": f"{side} minmax(0, 1fr)", "column-gap": "24px"}
    place = {"grid-row": f"1 / span {len(text)}", "margin-block": "0", "justify-self": "stretch"}
    return {frame: grid | {"text-align": "start", "justify-items": "start", "align-items": "center"}, picture: place}


def _larger_type(design: Design, item: Item, factor: float, has_room: bool = False) -> Rules:
    """For its heading, price and action, and its steps. With room, they may be larger than suits a card in a row."""
    rules = Rules()
    for shape in dict.fromkeys(each.shape for each in design.model.inside(item.node)):
        own, font = design.component(shape), design.capture.layout.font[shape]
        if font and (design.model.meaning(own) in _GROWS or shape in design.path) and not own.floats:
            scale = USUAL_TYPE_SIZES if has_room and own.kind == "text" and font < 28 else sizes(design, shape, True)
            size, node = (
                max([font, *(each for each in scale if each <= 1.05 * factor * font)]),
                design.capture.shapes[shape].node,
            )
            rules |= {node: scaled(design, shape, size / font, node, design.styles[node])} if size > font else {}
    return rules


def _edit(design: Design, item: Item, words: str, rules: Rules, cost: float, spanning: Sequence[int] = ()) -> Edit:
    return Edit(
        "layout" if item.block in rules else "size",
        "arrangement" if spanning else "scale",
        words,
        design.rules(rules, inherited=True, most=12),
        "size order" if spanning else "size columns",
        design.within([item.node]) | design.elements([item.block]),
        cost=cost,
        rearranges=tuple(
            Rearrangement(design.capture.nodes[each].element, design.capture.axis_of(each), reflows=True)
            for each in (item.block, *spanning)
        ),
    )

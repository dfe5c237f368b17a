"""The rules that show siblings in the order into which the user has dragged them."""

from collections.abc import Sequence

from vflow_live.base.errors import InputError
from vflow_live.page.edits import Change
from vflow_live.search.design import Design, number, pixels
from vflow_live.search.moves.stacking import is_a_stack, ordered, reading_flow, restacked
from vflow_live.studio.styling import grouped

_SIDES = "margin-left", "margin-right"


def reordered(design: Design, elements: Sequence[int]) -> tuple[Change, ...]:
    """What shows these siblings in this order."""
    capture = design.capture
    places = {node.element: place for place, node in enumerate(capture.nodes)}
    wanted = [places[each] for each in elements if each in places]
    block = capture.nodes[wanted[0]].parent if wanted else 0
    wanted = [node for node in wanted if node in capture.flow(block)]
    wanted += [node for node in capture.flow(block) if node not in wanted]
    if len(wanted) < 2 or design.styles[block]["loose-text"] or capture.nodes[block].sealed:
        raise InputError(
            "That lies in running text or a shadow root, where a stylesheet cannot move it. Press W first."
        )
    if is_a_stack(design, block):
        rules = restacked(design, block, wanted)
    else:
        box = design.as_flex(block)
        if box is None and not (design.is_plain(block) and capture.axis_of(block) == "across"):
            raise InputError(
                "Those are not laid out in a row, a column or a grid, so a stylesheet cannot reorder them."
            )
        rules = {node: {"order": "0"} for node in wanted if design.styles[node]["order"] != "0"} | ordered(wanted)
        rules[block] = _as_a_row(design, block) if box is None else box
        for node, place in zip(wanted, sorted(wanted), strict=True):  # a gap belongs to the place, not to what is in it
            own, there = design.styles[node], design.styles[place]
            rules[node] = rules.get(node, {}) | {side: there[side] for side in _SIDES if own[side] != there[side]}
    rules[block] = rules.get(block, {}) | reading_flow(design, block, not is_a_stack(design, block))
    return grouped({capture.nodes[node].element: own for node, own in rules.items()})


def _as_a_row(design: Design, block: int) -> dict[str, str]:
    """For inline blocks. The gap stands for the spaces between them."""
    left, right = sorted(design.capture.flow(block)[:2], key=lambda node: design.capture.nodes[node].box[0])
    (x, _, width, _), start = design.capture.nodes[left].box, design.capture.nodes[right].box[0]
    margins = sum(pixels(design.styles[node][side]) or 0 for node, side in zip((right, left), _SIDES, strict=True))
    gap = max(start - x - width - margins, 0)
    side = {"center": "center", "right": "flex-end", "end": "flex-end"}.get(
        design.styles[block]["text-align"], "normal"
    )
    row = {"display": "flex", "flex-wrap": "wrap", "align-items": "center", "column-gap": f"{number(gap)}px"}
    return row | {"justify-content": side}

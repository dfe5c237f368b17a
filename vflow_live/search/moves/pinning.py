"""A bar across the foot of a phone's screen."""

from collections.abc import Iterator

from vflow_live.page.colour import to_hex
from vflow_live.page.edits import Edit, Rearrangement
from vflow_live.search.design import Design, Rules
from vflow_live.search.moves.columns import centred_label
from vflow_live.search.wording import shape_name

_INSET = 12
_PRICE_ROOM = 164
"""What the button leaves of the narrowest phone, in pixels."""


def pin(design: Design) -> Iterator[Edit]:
    """The path's last action stays in view with its price. The page gains room for it, and focus stays clear of it."""
    capture, (width, fold) = design.capture, design.capture.size
    shape = capture.path[-1]
    is_barred = any(
        node.held and node.box[0] >= 0 and node.box[1] > 0.7 * fold and node.box[2] > width / 2
        for node in capture.nodes
    )
    if not (design.limits.bold and design.is_phone) or is_barred or shape not in design.steps("action"):
        return
    action = design.component(shape)
    if not action.is_filled or action.pinned or action.box.y + action.box.h <= fold or design.is_in_a_list(action.node):
        return
    button = max(round(action.box.h), 48)
    height, ground = button + 2 * _INSET, to_hex(design.colours.behind(shape))
    price = _price(design, shape)
    fixed = {"position": "fixed", "box-sizing": "border-box", "margin": "0"}
    own = fixed | {"inset": f"auto {_INSET}px {_INSET}px auto", "z-index": "100", "height": f"{button}px"}
    own |= {"width": f"calc({50 if price else 100}% - {2 * _INSET}px)", "align-content": "center"}
    rules: Rules = {action.node: own | centred_label(design, action.node)}
    if price:
        rules[price] = fixed | {"inset": "auto 0 0", "z-index": "99", "height": f"{height}px", "width": "auto"}
        rules[price] |= {"display": "flex", "align-items": "center", "gap": "8px", "padding": f"0 {_INSET + 4}px"}
        rules[price] |= {"background-color": ground, "border-radius": "0", "box-shadow": "0 -1px 0 #8884"}
    else:
        reach = f"0 {width}px 0 {width + _INSET}px"
        rules[action.node]["box-shadow"] = f"{reach} {ground}, 0 {width - 1}px 0 {width + _INSET}px #8884"
    rules[0] = {"scroll-padding-bottom": f"{height + _INSET}px"}
    rules[action.line[1]] = {"padding-bottom": f"{height}px"}
    pinned = [action.node, *([price] if price else [])]
    yield Edit(
        "layout",
        "arrangement",
        f"Keep {shape_name(design, shape)}{' and its price' * bool(price)} in view, in a bar at the foot of the screen",
        design.rules(rules),
        "width size",
        design.within(pinned),
        cost=3,
        rearranges=tuple(Rearrangement(capture.nodes[capture.nodes[each].parent].element) for each in pinned),
        pins=design.within(pinned),
    )


def _price(design: Design, action: int) -> int | None:
    """The node of the action's price, with whatever stands in its line, if that fits beside the button."""
    model, capture = design.model, design.capture
    reasons = model.reasons_for(design.component(action), model.survey.around(design.component(action), 30))
    prices = [each for each in reasons if model.meaning(each) == "price" and not each.struck]
    if not (price := max(prices, key=lambda each: each.font, default=None)):
        return None
    lines = [node for node in price.line[-3:] if capture.nodes[node].box[3] < 2 * price.font]
    spans = {node: capture.layout.edges[design.shapes_in(node)][:, ::2] for node in lines if design.shapes_in(node)}
    return next((node for node, span in spans.items() if span.max() - span.min() < _PRICE_ROOM), None)

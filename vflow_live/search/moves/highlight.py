"""Singling out one item of several by colour, and setting a price, an offer or a deadline apart."""

import re
from collections.abc import Iterator

from vflow_live.page import words as lexicon
from vflow_live.page.colour import (
    NEUTRAL,
    WHITE,
    Colour,
    away_from,
    chroma,
    contrast,
    contrast_needed,
    mixed,
    parsed,
    stands_out,
    to_hex,
)
from vflow_live.page.components import listed
from vflow_live.page.edits import Change, Edit, Paint, Rearrangement
from vflow_live.search.design import Design, Item, pixels, whole
from vflow_live.search.moves.buttons import Restyled, filled, unfeatured
from vflow_live.search.wording import block_name, in_one_sentence, shape_name

_TINT = 0.06
ASKED_FOR = -0.9
"""The cost of marking the item that holds the whole path: that is the request, so the least gain will do."""


def single_out(design: Design) -> Iterator[Edit]:
    """A ring, a tint and a filled button. The other items stay as they are, or become alike.

    A button that is not on the path would draw looks away from it, so the move is offered without that too.
    """
    capture, brand = design.capture, design.brand
    accent = brand.accent or (brand.primary.fill if brand.primary else None)
    for item in design.items:
        inside = design.shapes_in(item.node)
        on_path = [shape for shape in design.steps("action", "link") if shape in inside]
        others = [shape for shape in inside if capture.shapes[shape].kind == "button"]
        is_the_goal = any(capture.shapes[shape].node in (item.node, item.frame) for shape in design.path)
        for button in list[int | None](on_path[-1:] or others[-1:] * is_the_goal) or [*others[-1:], None]:
            if accent and (ringed := _ringed_today(design, item)) is not None:
                yield from _marked(design, item, accent, button, ringed)


def _ringed_today(design: Design, item: Item) -> list[int] | None:
    """The other card that the page singles out by a ring. None if it marks this one, or one by its ground."""
    frames = [frame for each in item.items[:12] if (frame := design.frame_of(each)) is not None]
    if item.frame is None or len({design.capture.nodes[each].plain_ground for each in frames}) > 1:
        return None if frames else []

    def is_ringed(node: int) -> bool:
        style = design.styles[node]
        shadows = (tuple(map(int, each)) for each in re.findall(r"rgb\((\d+), (\d+), (\d+)\)", style["box-shadow"]))
        lines = [parsed(style["border-color"]) if pixels(style["border-top-width"]) else None, *shadows]
        return any(each and chroma(each) >= NEUTRAL for each in lines)

    ringed = [each for each in frames if is_ringed(each)]
    return ringed if item.frame not in ringed and len(ringed) <= 1 else None


def _marked(design: Design, item: Item, accent: Colour, control: int | None, ringed: list[int]) -> Iterator[Edit]:
    capture, node = design.capture, item.node if item.frame is None else item.frame
    ground = capture.nodes[node].plain_ground
    tint = _tint(design, node, ground, accent)
    if not (declarations := _ring(design, item, away_from(accent, ground, 2), tint)):
        return
    parts, buttons = ["a ring", *["a tint"] * bool(tint)], list[Restyled]()
    if control is not None and (button := filled(design, control)):
        parts.append(f"a filled “{capture.shapes[control].text[:30]}” button")
        buttons = [button, *unfeatured(design, control)]
    paints = [
        Paint(
            design.elements([capture.shapes[shape].node]),
            ground=tint if capture.ground_of(shape) == ground else None,
            surround=tint,
        )
        for shape in design.shapes_in(node)
        if tint and not (buttons and shape == control)
    ]
    words = [f"Single out the {block_name(design, node).removeprefix('the ')} card with {listed(parts)}"]
    words += [f"Frame {block_name(design, other)} like the other cards" for other in ringed]
    holds_all = len(design.holds_path(node)) == len(capture.path)
    for colours_only in (False, True) if ringed else (False,):
        rules = [design.rule([node], declarations), *(_like(design, other, node, colours_only) for other in ringed)]
        yield Edit(
            "colour",
            "emphasis",
            in_one_sentence([*words, *(each.words for each in buttons[1:])]),
            whole(*rules, *(each.changes for each in buttons)),
            "colour",
            paints=(*paints, *(paint for each in buttons for paint in each.paints)),
            cost=(ASKED_FOR if holds_all else 0.2) + 0.1 * (not buttons) + colours_only,
            rearranges=buttons[0].rearranges if buttons else (),
        )


def _ring(design: Design, item: Item, line: Colour | None, tint: Colour | None) -> dict[str, str]:
    """An item without a frame gets one from shadows, in the space around it, so that nothing moves."""
    if not line:
        return {}
    ring, fill = design.brand.written(line), {"background-color": to_hex(tint)} if tint else {}
    if item.frame is None:
        reach = min(round(design.clearance(item.node)) - 8, 16)
        shadow = (
            {"box-shadow": f"0 0 0 {reach}px {to_hex(tint)}, 0 0 0 {reach + 1}px {ring}", "border-radius": "2px"}
            if tint
            else {}
        )
        return fill | shadow if tint and reach >= 8 else {}
    style = design.styles[item.frame]
    bordered, own = (
        pixels(style["border-top-width"]),
        "" if style["box-shadow"] == "none" else f", {style['box-shadow']}",
    )
    declarations = {"box-shadow": f"0 0 0 {1 if bordered else 2}px {ring}{own * (len(own) < 120)}"}
    return declarations | ({"border-color": ring} if bordered else {}) | fill


def _like(design: Design, featured: int, plain: int, colours_only: bool) -> tuple[Change, ...]:
    """The featured card gives up its ring."""
    ours, theirs = design.styles[plain], design.styles[featured]
    marks = ["border-color", "box-shadow"] + ["border-width"] * (not colours_only)
    names = [name for name in marks if ours[name] != theirs[name]]
    return design.rule([featured], {name: ours[name] or "transparent" for name in names})


def _tint(design: Design, card: int, ground: Colour, accent: Colour) -> Colour | None:
    """None where the card is not of one plain colour, or some of its text would become hard to read."""
    capture, tint = design.capture, mixed(ground, accent, _TINT)
    if design.styles[card]["background-image"] != "none":
        return None
    for shape in design.shapes_in(card):
        own = capture.shapes[shape]
        node = capture.node_of(shape).parent if own.boxed else own.node
        if any(
            design.styles[each]["background-color"]
            for each in capture.ancestors(node)
            if each > card and capture.nodes[each].box[2] > 0.6 * capture.nodes[card].box[2]
        ):
            return None
        needed = contrast_needed(capture.layout.font[shape], own.weight)
        if own.ink and not own.boxed and contrast(own.ink, tint) < min(needed, 0.94 * contrast(own.ink, ground)):
            return mixed(ground, accent, _TINT / 2)
    return tint


def set_apart(design: Design) -> Iterator[Edit]:
    """A price or an item's heading takes the accent colour. An offer or a deadline may take a pill or a fill."""
    capture, brand = design.capture, design.brand
    for shape in design.steps("price", "text", "label", "heading") if brand.accent else ():
        assert brand.accent
        own, node, meaning = (
            capture.shapes[shape],
            capture.node_of(shape),
            design.model.meaning(design.component(shape)),
        )
        is_offer = meaning in ("text", "label") and bool(lexicon.OFFER.search(own.text))
        is_marked = meaning == "price" or is_offer or (meaning == "heading" and design.is_in_a_list(own.node))
        if not is_marked or not own.ink or capture.layout.lines[shape] > 1 or len(own.text) > 60:
            continue
        ground, name = design.colours.backdrop(shape), shape_name(design, shape)
        weight = {"font-weight": "700"} if own.weight < 600 and capture.layout.font[shape] <= node.font else {}
        options: list[tuple[str, Colour | None, Colour | None, dict[str, str]]] = []
        if (
            own.boxed
            and chroma(own.ink) >= NEUTRAL
            and not stands_out(capture.ground_of(shape), design.colours.behind(shape))
        ):
            options.append(("in a fill of its own colour", WHITE, away_from(own.ink, WHITE, 4.5), {}))
        if not own.boxed and chroma(own.ink) < 1.5 * NEUTRAL:
            options += [
                (
                    f"in the site's accent colour{', in bold' * bool(each)}",
                    away_from(brand.accent, ground, 4.5),
                    None,
                    each,
                )
                for each in ({}, weight)
            ]
        if not own.boxed and is_offer and node.tag not in ("td", "th", "li"):
            pill = mixed(ground, brand.accent, 0.14)
            options.append(
                (
                    "in a pill of the site's accent colour",
                    away_from(brand.accent, pill, 4.5, 0.5),
                    pill,
                    weight | _pill(design, shape),
                )
            )
        for how, ink, fill, more in options:
            if ink and (fill or not own.boxed):
                colours = {"color": brand.written(ink)} | ({"background-color": to_hex(fill)} if fill else {})
                yield Edit(
                    "colour",
                    "emphasis",
                    f"Set {name} apart {how}",
                    design.rule([own.node], colours | more, inherited=True),
                    "colour",
                    paints=(
                        Paint(design.elements([own.node]), ink, fill, ink_gain=1.3 if "font-weight" in more else 1),
                    ),
                    cost=0.5,
                    rearranges=(Rearrangement(capture.nodes[node.parent].element),) if "padding" in more else (),
                )


def _pill(design: Design, shape: int) -> dict[str, str]:
    style = design.styles[design.capture.shapes[shape].node]
    rounded = {"padding": "0.25em 0.75em", "border-radius": "999px"}
    if style["display"].startswith("inline"):
        return rounded | {"display": "inline-block"}
    centred = {"margin-left": "auto", "margin-right": "auto"} if style["text-align"] == "center" else {}
    return rounded | {"width": "fit-content"} | centred

"""Singling out one card of several, and setting a price, an offer or a deadline apart."""

import re
from collections.abc import Iterator

from vflow_live.page.capture import HEADINGS
from vflow_live.page.colour import NEUTRAL, Colour, away_from, chroma, contrast, contrast_needed, mixed, to_hex
from vflow_live.page.edits import Change, Edit, Paint, Rearrangement
from vflow_live.search.brand import Brand
from vflow_live.search.design import Design, in_one_sentence, listed, pixels, whole
from vflow_live.search.moves.buttons import Restyled, filled, unfeatured
from vflow_live.search.moves.parts import PRICE, Card, card_of

_OFFER = re.compile(
    r"\d\s?%|\b(save|free|sale|discount|offer|deal|new|ends?|until|left|today|tonight|expires?|deadline|due|only)\b",
    re.I,
)
_TINT = 0.06
ASKED_FOR = -0.9
"""The cost of marking the card that holds the whole path: that is the request, so the least gain will do."""


def single_out(design: Design, brand: Brand) -> Iterator[Edit]:
    """A ring, a tint and a filled button. The other cards stay as they are, or become alike.

    A button that is not on the path would draw looks away from it, so the move is offered without that too.
    """
    capture = design.capture
    accent = brand.accent or (brand.primary.fill if brand.primary else None)
    for card in {card.node: card for shape in design.path if (card := card_of(design, shape))}.values():
        inside = design.shapes_in(card.node)
        on_path = [
            shape
            for shape in design.path
            if shape in inside and capture.node_of(shape).control == capture.shapes[shape].node
        ]
        others = [shape for shape in inside if capture.shapes[shape].kind == "button"]
        is_the_goal = any(capture.shapes[shape].node == card.node for shape in design.path)
        wanted = on_path[-1:] or others[-1:] * is_the_goal
        for button in list[int | None](wanted) or [*others[-1:], None]:
            for colours_only in (False, True) if card.featured else (False,):
                if accent and (edit := _featured(design, brand, card, accent, button, colours_only)):
                    yield edit


def _featured(
    design: Design, brand: Brand, card: Card, accent: Colour, control: int | None, colours_only: bool
) -> Edit | None:
    capture, style = design.capture, design.styles[card.node]
    ground = capture.nodes[card.node].plain_ground
    if not (line := away_from(accent, ground, 2)):
        return None
    ring, bordered = brand.written(line), pixels(style["border-top-width"])
    shadow = "" if style["box-shadow"] == "none" else f", {style['box-shadow']}"
    declarations = {"box-shadow": f"0 0 0 {1 if bordered else 2}px {ring}{shadow * (len(shadow) < 120)}"}
    declarations |= {"border-color": ring} if bordered else {}
    parts, paints, buttons = ["a ring"], list[Paint](), list[Restyled]()
    if tint := _tint(design, card, ground, accent):
        declarations["background-color"] = to_hex(tint)
        parts.append("a tint")
    if control is not None and (button := filled(design, brand, control)):
        parts.append(f"a filled “{capture.shapes[control].text[:30]}” button")
        buttons = [button, *unfeatured(design, brand, control)]
    for shape in design.shapes_in(card.node) if tint else ():
        if not buttons or shape != control:
            own = frozenset([capture.node_of(shape).element])
            paints.append(Paint(own, ground=tint if capture.ground_of(shape) == ground else None, surround=tint))
    words = [f"Single out the {design.block_name(card.node).removeprefix('the ')} card with {listed(parts)}"]
    words += [f"Frame {design.block_name(other)} like the other cards" for other in card.featured]
    rules = [
        design.rule([card.node], declarations),
        *(_like(design, other, card.node, colours_only) for other in card.featured),
    ]
    return Edit(
        "colour",
        "emphasis",
        in_one_sentence([*words, *(each.words for each in buttons[1:])]),
        whole(*rules, *(each.changes for each in buttons)),
        "colour",
        paints=(*paints, *(paint for each in buttons for paint in each.paints)),
        cost=(ASKED_FOR if len(design.holds_path(card.node)) == len(capture.path) else 0.2)
        + 0.1 * (not buttons)
        + colours_only,
        rearranges=buttons[0].rearranges if buttons else (),
    )


def _like(design: Design, featured: int, plain: int, colours_only: bool) -> tuple[Change, ...]:
    """The featured card gives up its ring."""
    ours, theirs = design.styles[plain], design.styles[featured]
    marks = ["border-color", "box-shadow"] + ["border-width"] * (not colours_only)
    names = [name for name in marks if ours[name] != theirs[name]]
    return design.rule([featured], {name: ours[name] or "transparent" for name in names})


def _tint(design: Design, card: Card, ground: Colour, accent: Colour) -> Colour | None:
    """None where the card is not of one plain colour, or some of its text would become hard to read."""
    capture, tint = design.capture, mixed(ground, accent, _TINT)
    if design.styles[card.node]["background-image"] != "none":
        return None
    for shape in design.shapes_in(card.node):
        own = capture.shapes[shape]
        node = capture.node_of(shape).parent if own.boxed else own.node
        if any(
            design.styles.get(each, {}).get("background-color") for each in capture.ancestors(node) if each > card.node
        ):
            return None
        needed = contrast_needed(capture.layout.font[shape], own.weight)
        if own.ink and not own.boxed and contrast(own.ink, tint) < min(needed, 0.94 * contrast(own.ink, ground)):
            return mixed(ground, accent, _TINT / 2)
    return tint


def set_apart(design: Design, brand: Brand) -> Iterator[Edit]:
    """A price takes the accent colour and weight. An offer or a deadline may take a pill instead."""
    capture = design.capture
    for shape in design.path if brand.accent else ():
        assert brand.accent
        own, node = capture.shapes[shape], capture.node_of(shape)
        is_price, is_offer = bool(PRICE.search(own.text)) and len(own.text) <= 28, bool(_OFFER.search(own.text))
        is_text = own.kind == "text" or (own.kind == "link" and node.control != own.node)
        if not is_text or own.boxed or not own.ink or capture.layout.lines[shape] > 1 or len(own.text) > 60:
            continue
        if not is_price and (not is_offer or node.tag in HEADINGS):
            continue
        ground, element = design.backdrop(shape), frozenset([node.element])
        weight = {"font-weight": "700"} if own.weight < 600 and capture.layout.font[shape] <= node.font else {}
        gain = 1.3 if weight else 1
        if chroma(own.ink) < 1.5 * NEUTRAL and (ink := away_from(brand.accent, ground, 4.5)):
            if weight:
                words = f"Set {design.name(shape)} apart in the site's accent colour"
                changes = design.rule([own.node], {"color": brand.written(ink)}, inherited=True)
                yield Edit("colour", "emphasis", words, changes, "colour", paints=(Paint(element, ink),), cost=0.5)
            words = f"Set {design.name(shape)} apart in the site's accent colour{', in bold' * bool(weight)}"
            changes = design.rule([own.node], {"color": brand.written(ink)} | weight, inherited=True)
            yield Edit(
                "colour", "emphasis", words, changes, "colour", paints=(Paint(element, ink, ink_gain=gain),), cost=0.5
            )
        pill = mixed(ground, brand.accent, 0.14)
        if (
            is_offer
            and not is_price
            and node.tag not in ("td", "th", "li")
            and (ink := away_from(brand.accent, pill, 4.5, 0.5))
        ):
            declarations = (
                {"color": brand.written(ink), "background-color": to_hex(pill)} | weight | _pill(design, shape)
            )
            yield Edit(
                "colour",
                "emphasis",
                f"Set {design.name(shape)} apart in a pill of the site's accent colour",
                design.rule([own.node], declarations, inherited=True),
                "colour",
                paints=(Paint(element, ink, pill, ink_gain=gain),),
                cost=0.5,
                rearranges=(Rearrangement(capture.nodes[node.parent].element),),
            )


def _pill(design: Design, shape: int) -> dict[str, str]:
    style = design.styles[design.capture.shapes[shape].node]
    rounded = {"padding": "0.25em 0.75em", "border-radius": "999px"}
    if style["display"].startswith("inline"):
        return rounded | {"display": "inline-block"}
    centred = {"margin-left": "auto", "margin-right": "auto"} if style["text-align"] == "center" else {}
    return rounded | {"width": "fit-content"} | centred

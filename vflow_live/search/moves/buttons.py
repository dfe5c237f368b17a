"""Making a control the primary one, and a rival a secondary one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from vflow_live.page.colour import NEUTRAL, WHITE, Colour, away_from, chroma, contrast, contrast_needed, parsed, to_hex
from vflow_live.page.edits import Change, Edit, Paint, Rearrangement, States
from vflow_live.search.brand import Brand, Primary, buttons
from vflow_live.search.design import Design, in_one_sentence, pixels, whole
from vflow_live.search.moves.colour import FAINT
from vflow_live.search.moves.parts import card_of, counterparts, is_in_a_sentence, is_in_menu, leads_along, row_of

_ACTION = re.compile(
    r"\b(sign ?up|register|join|get|start|try|buy|order|shop|book|subscribe|download|donate|apply|contact|hire|add|"
    r"choose|select|create|upgrade|checkout|request|install)\b",
    re.I,
)
_CHOSEN = re.compile(r"(active|selected|current|checked)(?![a-z:])", re.I)
"""The class of a control that shows a choice. With a colon it is a utility for a passing state."""
_STANDS_OUT = 1.6
"""The contrast of a fill with what is behind it."""


class Restyled(NamedTuple):
    words: str
    changes: tuple[Change, ...]
    paints: tuple[Paint, ...]
    rearranges: tuple[Rearrangement, ...] = ()


def promote(design: Design, brand: Brand) -> Iterator[Edit]:
    """A filled button beside it steps back, so that the page keeps one primary action in that place."""
    for shape in design.path:
        if card_of(design, shape) or not (own := filled(design, brand, shape)):
            continue
        beside = [mate for mate in row_of(design, shape) if mate != shape and _is_rival(design, mate)]
        rivals = [
            each for mate in beside if (each := _outlined(design, brand, mate, [design.capture.shapes[mate].node]))
        ] or unfeatured(design, brand, shape)
        yield Edit(
            "colour",
            "emphasis",
            in_one_sentence([each.words for each in (own, *rivals)]),
            whole(own.changes, *(each.changes for each in rivals)),
            "colour",
            paints=(*own.paints, *(paint for each in rivals for paint in each.paints)),
            cost=0.2,
            rearranges=own.rearranges,
        )


def unfeatured(design: Design, brand: Brand, shape: int) -> list[Restyled]:
    """If one other item has the only filled button, it takes the plain look that this item's button gives up."""
    capture = design.capture
    rivals = [other for other in counterparts(design, shape) if _is_rival(design, other, of_another_item=True)]
    own = capture.shapes[shape]
    if len(rivals) != 1 or own.kind != "button" or not own.ink or design.is_filled(shape):
        return []
    rival, style = capture.shapes[rivals[0]], design.styles[own.node]
    ground = capture.ground_of(shape) if style["background-color"] else design.behind(rivals[0])
    if contrast(own.ink, ground) < 0.9 * contrast(own.ink, capture.ground_of(shape)):  # its card has another ground
        return [each for each in [_outlined(design, brand, rivals[0], [rival.node])] if each]
    line = parsed(style["border-color"]) if pixels(style["border-top-width"]) else ground
    declarations = {
        "color": to_hex(own.ink),
        "background-color": to_hex(ground),
        "border-color": to_hex(line or ground),
    }
    return [
        Restyled(
            f"Give the other filled “{rival.text[:30]}” button the plain look of the rest",
            design.rule([rival.node], declarations, inherited=True),
            (Paint(frozenset([capture.nodes[rival.node].element]), own.ink, ground, border=line),),
        )
    ]


def quiet(design: Design, brand: Brand) -> Iterator[Edit]:
    """Only where the path has a filled button of its own, or the page would be left without any."""
    capture = design.capture
    if not any(capture.shapes[shape].kind == "button" and design.is_filled(shape) for shape in design.path):
        return
    seen = set()
    of_other_cards = {other for shape in design.path if card_of(design, shape) for other in counterparts(design, shape)}
    for shape in sorted({*buttons(design)} & {*design.shares}, key=lambda shape: -design.shares[shape])[:8]:
        node, ground = capture.shapes[shape].node, capture.node_of(shape).ground
        if node in seen or not _is_rival(design, shape, is_peer := shape in of_other_cards):
            continue
        alike = [
            other
            for other in buttons(design)
            if capture.shapes[other].node in design.roles.parallel(node)
            and capture.node_of(other).ground == ground
            and other not in capture.path
        ]
        seen |= {*(nodes := [capture.shapes[other].node for other in alike])}
        spared = any(
            leads_along(design, other, is_peer) or design.behind(other) != design.behind(shape) for other in alike
        )
        if not spared and (own := _outlined(design, brand, shape, nodes)):
            yield Edit("colour", "emphasis", own.words, own.changes, "colour", paints=own.paints)


def filled(design: Design, brand: Brand, shape: int) -> Restyled | None:
    """A control in the site's primary style, with its states. None where that would mislead, or change nothing."""
    capture, primary = design.capture, brand.primary
    own, node = capture.shapes[shape], capture.node_of(shape)
    if not primary or own.node not in design.styles or not _may_be_primary(design, shape):
        return None
    if not (colours := _colours(design, brand, primary, shape)):
        return None
    (fill, ink, look), style = colours, design.styles[own.node]
    declarations = {"color": brand.written(ink), "background-color": brand.written(fill)} | design.undimmed(shape)
    if primary.gradient and fill == primary.fill:
        declarations["background-image"] = primary.gradient
    if pixels(style["border-top-width"]):
        declarations["border-color"] = brand.written(fill)
    if style["box-shadow"] != "none" and "inset" in style["box-shadow"]:
        declarations["box-shadow"] = "none"
    if is_link := own.kind == "link":
        declarations |= _as_a_button(design, brand, shape)
    disabled = ":disabled" if node.tag in ("button", "input") else '[aria-disabled="true"]'
    model = capture.nodes[primary.model].element if primary.model is not None and fill == primary.fill else None
    changes = design.rule([own.node], declarations, inherited=True)
    changes = tuple(replace(change, states=States(fill, model, disabled)) for change in changes)
    around = capture.ancestors(node.parent)[: 1 + is_in_a_sentence(design, shape)]
    words = f"Turn {design.name(shape)} into a button in {look}" if is_link else f"Fill {design.name(shape)} in {look}"
    return Restyled(
        words,
        whole(changes, *_inside(design, own.node, fill, ink)),
        (Paint(frozenset([node.element]), ink, fill, border=fill),),
        tuple(Rearrangement(capture.nodes[each].element) for each in around) if is_link else (),
    )


def _colours(design: Design, brand: Brand, primary: Primary, shape: int) -> tuple[Colour, Colour, str] | None:
    """A fill that stands out where the control is, a legible ink, and their origin in words."""
    own, behind = design.capture.shapes[shape], design.backdrop(shape)
    fill, ink, style = primary.fill, primary.ink, design.styles[own.node]
    look = "the site's primary style" if brand.model else f"the site's {'accent' if brand.accent else 'text'} colour"
    outline = parsed(style["border-color"]) if pixels(style["border-top-width"]) else None
    if not brand.model and outline and outline == own.ink and contrast(outline, WHITE) > 3:
        fill, ink, look = outline, WHITE, "the colour of its outline"
    if contrast(fill, behind) < _STANDS_OUT:  # on a band of that colour, the button is turned inside out
        fill, ink, look = WHITE, fill, "white, to stand out from its backdrop"
    needed = contrast_needed(design.capture.layout.font[shape], own.weight)
    shade, label = (fill, away_from(ink, fill, needed)) if fill == WHITE else (away_from(fill, ink, needed), ink)
    if not shade or not label or contrast(shade, behind) < _STANDS_OUT:
        return None
    return shade, label, look + ", a shade deeper so that its label is legible" * (shade != fill)


def _inside(design: Design, node: int, fill: Colour, ink: Colour) -> Iterator[tuple[Change, ...]]:
    """The icons and words in a control that have colours of their own, and would be lost on its new fill."""
    nodes, styles = design.capture.nodes, design.styles
    inner = [child for child in range(node + 1, nodes[node].end) if child in styles]
    if icons := [each for each in inner if (drawn := parsed(styles[each]["drawn-in"])) and contrast(drawn, fill) < 3]:
        yield design.rule(icons, {"filter": "brightness(0)" + " invert(1)" * (contrast(ink, WHITE) < 2)})
    bare = [each for each in inner if not styles[each]["background-color"]]
    if words := [each for each in bare if styles[each]["color"] != styles[nodes[each].parent]["color"]]:
        yield design.rule(words, {"color": "inherit"})


def _has_a_buttons_padding(design: Design, shape: int) -> bool:
    style = design.styles[design.capture.shapes[shape].node]
    return (pixels(style["padding-top"]) or 0) >= 6 and (pixels(style["padding-left"]) or 0) >= 20


def _as_a_button(design: Design, brand: Brand, shape: int) -> dict[str, str]:
    style = design.styles[design.capture.shapes[shape].node]
    padded = (pixels(style["padding-top"]) or 0) >= 4
    declarations = {"padding-inline": "1em"} if padded else {"padding": "0.5em 1em"}
    declarations = {} if _has_a_buttons_padding(design, shape) else declarations
    declarations |= {"display": "inline-block"} if style["display"] == "inline" else {}
    declarations |= {"text-decoration-line": "none"} if style["text-decoration-line"] != "none" else {}
    declarations |= {"margin-inline-start": "0.25em"} if is_in_a_sentence(design, shape) else {}
    in_a_row = design.styles[design.capture.node_of(shape).parent]["display"].endswith("flex")
    declarations |= {"align-self": "center"} if in_a_row else {}
    return declarations | {"border-radius": brand.radius}


def _may_be_primary(design: Design, shape: int) -> bool:
    """A fill on one of a row of options, or on a link in a menu or mid-sentence, would say "selected" or nothing."""
    capture = design.capture
    own, node = capture.shapes[shape], capture.node_of(shape)
    if not own.ink or not own.text or design.styles[own.node]["background-image"] != "none":
        return False
    if (node.opacity < 1 and not design.undimmed(shape)) or _is_part_of_a_switch(design, shape):
        return False
    if own.kind == "button":
        fill = capture.ground_of(shape)
        coloured = fill != design.behind(shape) and (
            chroma(fill) >= 1.5 * NEUTRAL or contrast(fill, design.behind(shape)) > 9
        )
        listed = is_in_menu(design, shape, stacked=True) and not card_of(design, shape)
        return (
            (not coloured or node.opacity < 0.7)
            and not _is_an_option(design, shape)
            and node.box[3] <= 72
            and not listed
        )
    around = capture.nodes[node.parent]
    ends_a_short_line = around.box[3] < 2 * node.font and design.styles[own.node]["ends-line"]
    alone = node.control == own.node and (ends_a_short_line if is_in_a_sentence(design, shape) else not own.extra)
    snug = node.box[2] - capture.layout.sizes[shape, 0] < 48 and node.box[3] <= 48
    is_entry = is_in_menu(design, shape) and design.contrast_at(shape, own.ink) >= FAINT
    if shaped := _has_a_buttons_padding(design, shape) and not is_entry:  # a button without paint
        snug = node.box[2] <= 400 and node.box[3] <= 72
    label = len(own.text) <= 28 and capture.layout.font[shape] <= 20 and not is_in_menu(design, shape, stacked=True)
    is_the_end = shape == capture.path[-1] and not is_in_a_sentence(design, shape) and _ends_its_row(design, shape)
    return (
        own.kind == "link"
        and bool(alone)
        and snug
        and label
        and (shaped or is_the_end or bool(_ACTION.search(own.text)))
    )


def _is_an_option(design: Design, shape: int) -> bool:
    """One of a row of choices, such as sizes, where a fill marks the chosen one."""
    row = row_of(design, shape)
    is_choice = len(row) > 2 and (sum(map(design.is_filled, row)) <= 1 or not design.is_filled(shape))
    return is_choice and not _ACTION.search(design.capture.shapes[shape].text)


def _is_part_of_a_switch(design: Design, shape: int) -> bool:
    """Whether a button, with a box or without, stands beside a chosen one. A menu's current link makes no switch."""
    capture = design.capture
    if capture.shapes[shape].kind != "button" and capture.node_of(shape).tag != "button":
        return False
    beside = [*capture.flow(capture.node_of(shape).parent), *capture.starts[row_of(design, shape)].tolist()]
    return any(_CHOSEN.search(capture.nodes[each].classes) for each in beside if capture.nodes[each].control == each)


def _ends_its_row(design: Design, shape: int) -> bool:
    """In any language, a bar keeps its call to action for last."""
    edges = design.capture.layout.edges
    later = (other for other in design.shares if other > shape and design.capture.shapes[other].text)
    return not any(abs(edges[other, 1] - edges[shape, 1]) < 12 for other in later)


def _is_rival(design: Design, shape: int, of_another_item: bool = False) -> bool:
    capture = design.capture
    own = capture.shapes[shape]
    plain = own.kind == "button" and bool(own.ink) and design.styles[own.node]["background-image"] == "none"
    marks_a_state = _CHOSEN.search(capture.node_of(shape).classes) or _is_an_option(design, shape)
    return plain and design.is_filled(shape) and not marks_a_state and not leads_along(design, shape, of_another_item)


def _outlined(design: Design, brand: Brand, shape: int, nodes: list[int]) -> Restyled | None:
    capture = design.capture
    own, fill, behind = capture.shapes[shape], capture.ground_of(shape), design.behind(shape)
    ink = away_from(fill, behind, contrast_needed(capture.layout.font[shape], own.weight))
    if not ink or contrast(behind, design.backdrop(shape)) > 1.15:
        return None
    line = brand.written(ink)
    declarations = {"color": line, "background-color": to_hex(behind)}
    bordered = pixels(design.styles[own.node]["border-top-width"])
    declarations |= {"border-color": line} if bordered else {"box-shadow": f"inset 0 0 0 1px {line}"}
    elements = frozenset(capture.nodes[node].element for node in nodes)
    return Restyled(
        f"Make {design.name(shape, nodes)} secondary, with an outline instead of a fill",
        design.rule(nodes, declarations, inherited=True),
        (Paint(elements, ink, behind, border=ink),),
    )

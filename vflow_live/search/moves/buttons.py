"""Making a control the primary one, and a rival a secondary one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from vflow_live.page.colour import (
    NEUTRAL,
    WHITE,
    Colour,
    away_from,
    chroma,
    contrast,
    contrast_needed,
    parsed,
    stands_out,
    to_hex,
)
from vflow_live.page.edits import Change, Edit, Paint, Rearrangement, States
from vflow_live.page.model import twins
from vflow_live.search.brand import Primary
from vflow_live.search.design import Design, pixels, whole
from vflow_live.search.wording import in_one_sentence, shape_name

_DARK = 17, 17, 17


class Restyled(NamedTuple):
    words: str
    changes: tuple[Change, ...]
    paints: tuple[Paint, ...]
    rearranges: tuple[Rearrangement, ...] = ()


def promote(design: Design) -> Iterator[Edit]:
    """A filled button beside it steps back, so that the page keeps one primary action in that place."""
    in_cards = {shape for item in design.items if item.frame is not None for shape in design.shapes_in(item.node)}
    for shape in design.path:
        if (shape in in_cards and not design.is_faulty(shape)) or not (own := filled(design, shape)):
            continue
        beside = [mate for mate in design.row_of(shape) if _is_rival(design, mate)]
        rivals = [each for mate in beside if (each := _outlined(design, [mate]))] or unfeatured(design, shape)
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


def unfeatured(design: Design, shape: int) -> list[Restyled]:
    """If one other item has the only filled button, it takes the plain look that this item's button gives up."""
    capture, own = design.capture, design.capture.shapes[shape]
    rivals = [other for other in _counterparts(design, shape) if _is_rival(design, other)]
    if len(rivals) != 1 or own.kind != "button" or not own.ink or design.colours.is_filled(shape):
        return []
    rival, style = capture.shapes[rivals[0]], design.styles[own.node]
    ground = capture.ground_of(shape) if style["background-color"] else design.colours.behind(rivals[0])
    if contrast(own.ink, ground) < 0.9 * contrast(own.ink, capture.ground_of(shape)):  # its card has another ground
        return [each for each in [_outlined(design, rivals)] if each]
    line = parsed(style["border-color"]) if pixels(style["border-top-width"]) else ground
    colours = {"color": own.ink, "background-color": ground, "border-color": line or ground}
    return [
        Restyled(
            f"Give the other filled “{rival.text[:30]}” button the plain look of the rest",
            design.rule([rival.node], {name: to_hex(colour) for name, colour in colours.items()}, inherited=True),
            (Paint(design.elements([rival.node]), own.ink, ground, border=line),),
        )
    ]


def _counterparts(design: Design, shape: int) -> list[int]:
    """The buttons that do the same for other items, such as "Choose plan" under each other plan."""
    own = design.component(shape)
    items = next((found for node in own.line[-2:-8:-1] if (found := design.model.items_of(node))), [])
    others = (each for item in items if item not in own.line for each in design.model.inside(item))
    return [
        each.shape for each in others if each.tags == own.tags and design.capture.shapes[each.shape].kind == "button"
    ]


def quiet(design: Design) -> Iterator[Edit]:
    """Only where the path has a filled button of its own, or the page would be left without any."""
    capture, steps = design.capture, [shape for shape in design.steps("action") if design.colours.is_filled(shape)]
    others = {other for shape in steps for other in _counterparts(design, shape)}
    ranked = sorted(design.shares, key=lambda shape: -design.shares[shape]) if steps else []
    rivals = [shape for shape in dict.fromkeys([*ranked, *others]) if _is_rival(design, shape)]
    while rivals:
        first = rivals[0]
        alike = design.parallel(capture.shapes[first].node)
        same = [
            each
            for each in rivals
            if capture.shapes[each].node in alike and capture.ground_of(each) == capture.ground_of(first)
        ]
        rivals = [each for each in rivals if each not in same]
        is_whole = all(
            capture.shapes[each].node in {capture.shapes[s].node for s in (*same, *steps)}
            or not design.colours.is_filled(each)
            for node in alike
            for each in design.shapes_in(node)
        )
        if (
            (is_whole or design.is_faulty(first))
            and len({*map(design.colours.behind, same)}) == 1
            and (own := _outlined(design, same))
        ):
            yield Edit(
                "colour",
                "emphasis",
                own.words,
                own.changes,
                "colour",
                paints=own.paints,
                cost=0.2 if first in others else 2,
            )


def filled(design: Design, shape: int) -> Restyled | None:
    """A control in the site's primary style, with its states. None where that would mislead, or change nothing."""
    capture, brand, primary = design.capture, design.brand, design.brand.primary
    own, node = capture.shapes[shape], capture.node_of(shape)
    if not primary or not _may_be_primary(design, shape):
        return None
    if not (colours := _colours(design, primary, shape)):
        return None
    (fill, ink, look), style = colours, design.styles[own.node]
    declarations = {"color": brand.written(ink), "background-color": brand.written(fill)}
    declarations |= design.colours.undimmed(shape)
    if primary.gradient and fill == primary.fill:
        declarations["background-image"] = primary.gradient
    elif "gradient" in style["background-image"]:
        declarations["background-image"] = "none"
    if pixels(style["border-top-width"]):
        declarations["border-color"] = brand.written(fill)
    if style["box-shadow"] != "none" and "inset" in style["box-shadow"]:
        declarations["box-shadow"] = "none"
    if is_link := own.kind == "link":
        declarations |= _as_a_button(design, shape)
    disabled = ":disabled" if node.tag in ("button", "input") else '[aria-disabled="true"]'
    model = capture.nodes[primary.model].element if primary.model is not None and fill == primary.fill else None
    changes = design.rule([own.node], declarations, inherited=True)
    changes = tuple(replace(change, states=States(fill, model, disabled)) for change in changes)
    around = capture.ancestors(node.parent)[: 1 + design.is_in_a_sentence(shape)]
    name, picture = shape_name(design, shape), declarations.get("background-image", "none")
    keeps_its_fill = style["background-image"] == picture and (picture != "none" or capture.ground_of(shape) == fill)
    if is_link:
        words = f"Turn {name} into a button in {look}"
    elif keeps_its_fill and not design.colours.undimmed(shape):
        words = f"Make the label of {name} legible"
    else:
        words = f"Fill {name} in {look}"
    return Restyled(
        words,
        whole(changes, *_inside(design, own.node, fill, ink)),
        (Paint(frozenset([node.element]), ink, fill, border=fill),),
        tuple(Rearrangement(capture.nodes[each].element) for each in around) if is_link else (),
    )


def _colours(design: Design, primary: Primary, shape: int) -> tuple[Colour, Colour, str] | None:
    """A fill that stands out where the control is, a legible ink, and their origin in words."""
    own, behind, brand = design.capture.shapes[shape], design.colours.backdrop(shape), design.brand
    fill, ink, style = primary.fill, primary.ink, design.styles[own.node]
    look = "the site's primary style" if brand.model else f"the site's {'accent' if brand.accent else 'text'} colour"
    outline = parsed(style["border-color"]) if pixels(style["border-top-width"]) else None
    if not brand.model and outline and outline == own.ink and contrast(outline, WHITE) > 3:
        fill, ink, look = outline, WHITE, "the colour of its outline"
    if not stands_out(fill, behind):  # on a band of that colour, the button is turned inside out
        fill, ink, look = WHITE, fill, "white, to stand out from its backdrop"
    needed = contrast_needed(design.capture.layout.font[shape], own.weight)
    shade, label = (fill, away_from(ink, fill, needed)) if fill == WHITE else (away_from(fill, ink, needed), ink)
    if not shade:  # too light for a white label
        shade, label = fill, away_from(_DARK, fill, needed)
    if not label or not stands_out(shade, behind):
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


def _as_a_button(design: Design, shape: int) -> dict[str, str]:
    style = design.styles[design.capture.shapes[shape].node]
    padded = (pixels(style["padding-top"]) or 0) >= 4
    declarations = {"padding-inline": "1em"} if padded else {"padding": "0.5em 1em"}
    declarations = {} if _has_a_buttons_padding(design, shape) else declarations
    declarations |= {"display": "inline-block"} if style["display"] == "inline" else {}
    declarations |= {"text-decoration-line": "none"} if style["text-decoration-line"] != "none" else {}
    declarations |= {"margin-inline-start": "0.25em"} if design.is_in_a_sentence(shape) else {}
    in_a_row = design.styles[design.capture.node_of(shape).parent]["display"].endswith("flex")
    declarations |= {"align-self": "center"} if in_a_row else {}
    return declarations | {"border-radius": design.brand.radius}


def _may_be_primary(design: Design, shape: int) -> bool:
    """A fill on a choice, or on a link in a menu or in mid-sentence, would say "selected" or nothing."""
    capture, described = design.capture, design.model.at(shape)
    own, node, style = capture.shapes[shape], capture.node_of(shape), design.styles[capture.shapes[shape].node]
    if not (described and own.ink and own.text) or (node.opacity < 1 and not design.colours.undimmed(shape)):
        return False
    meaning, peers = design.model.meaning(described), design.model.survey.around(described, 2)
    listed = [
        each
        for each in peers
        if each.tags == described.tags
        and abs(each.box.x - described.box.x) < 2
        and abs(each.box.y - described.box.y) < 5 * node.box[3]
    ]
    picture = style["background-image"]
    is_painted = picture != "none" and not design.colours.is_illegible(shape)
    if design.is_faulty(shape) and described is design.model.purpose.action and design.colours.is_illegible(shape):
        return node.box[3] <= 88 and (not described.is_filled or own.kind == "button")
    if meaning == "choice" or described.level or len(listed) > 2 or is_painted:
        return False
    if own.kind == "button":
        fill, behind = capture.ground_of(shape), design.colours.behind(shape)
        coloured = fill != behind and (chroma(fill) >= 1.5 * NEUTRAL or contrast(fill, behind) > 9)
        coloured = coloured and stands_out(fill, design.colours.backdrop(shape))
        return (not coloured or node.opacity < 0.7) and node.box[3] <= 72
    ends_a_short_line = capture.nodes[node.parent].box[3] < 2 * node.font and style["ends-line"]
    alone = node.control == own.node and (ends_a_short_line if design.is_in_a_sentence(shape) else not own.extra)
    shaped = _has_a_buttons_padding(design, shape) and (not described.zone or design.colours.is_illegible(shape))
    snug = (
        node.box[2] <= 400 and node.box[3] <= 72
        if shaped
        else node.box[2] - capture.layout.sizes[shape, 0] < 48 and node.box[3] <= 48
    )
    # In any language, a bar or a sentence keeps its call to action for last.
    ends_its_row = not any(
        each.place > described.place and each.words and abs(each.box.y - described.box.y) < 12 for each in peers
    )
    is_meant = shaped or meaning == "action" or (shape == capture.path[-1] and ends_its_row)
    snug = snug or (design.is_faulty(shape) and described.padded and node.box[3] <= 72)
    return own.kind == "link" and bool(alone) and snug and is_meant and len(own.text) <= 28 and node.font <= 20


def _is_rival(design: Design, shape: int) -> bool:
    """A filled action that leads somewhere else than the path does."""
    own, described = design.capture.shapes[shape], design.model.at(shape)
    if not described or own.kind != "button" or not own.ink or not described.is_filled or described.is_chosen:
        return False
    leads_along = any(shape == step or shape in twins(design.capture, design.roles, step) for step in design.path)
    is_named = design.is_faulty(shape) and shape not in design.path
    is_plain = design.styles[own.node]["background-image"] == "none"
    return is_named or (design.model.meaning(described) == "action" and not leads_along and is_plain)


def _outlined(design: Design, shapes: list[int]) -> Restyled | None:
    capture, shape = design.capture, shapes[0]
    own, fill, behind = capture.shapes[shape], capture.ground_of(shape), design.colours.behind(shape)
    backdrop = design.colours.backdrop(shape)
    is_clear = contrast(behind, backdrop) > 1.15  # on a picture or a gradient, which must show through
    behind = backdrop if is_clear else behind
    ink = away_from(fill, behind, contrast_needed(capture.layout.font[shape], own.weight))
    if design.is_faulty(shape):
        ink = (None if is_clear else ink) or max(WHITE, _DARK, key=lambda each: contrast(each, behind))
    elif is_clear:
        return None
    if not ink:
        return None
    line, nodes = design.brand.written(ink), [capture.shapes[each].node for each in shapes]
    declarations = {"color": line, "background-color": "transparent" if is_clear else to_hex(behind)}
    declarations |= {} if design.styles[own.node]["background-image"] == "none" else {"background-image": "none"}
    bordered = pixels(design.styles[own.node]["border-top-width"])
    declarations |= {"border-color": line} if bordered else {"box-shadow": f"inset 0 0 0 1px {line}"}
    return Restyled(
        f"Make {shape_name(design, shape, nodes)} secondary, with an outline instead of a fill",
        whole(design.rule(nodes, declarations, inherited=True), *_inside(design, own.node, behind, ink)),
        (Paint(design.elements(nodes), ink, behind, border=ink),),
    )

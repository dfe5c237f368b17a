"""The paper's text-colour move, from the page's own palette."""

from collections.abc import Iterator

from vflow_live.page.colour import (
    BLACK,
    LEGIBLE,
    NEUTRAL,
    WHITE,
    Colour,
    away_from,
    chroma,
    contrast_needed,
    mixed,
    to_hex,
)
from vflow_live.page.edits import Change, Edit, Paint
from vflow_live.search.design import Design, whole
from vflow_live.search.wording import shape_name

_SHADE = 0.6
"""Enough black for white text to be legible over a white part of a picture."""


def strengthen(design: Design) -> Iterator[Edit]:
    """Grey text on the path takes the page's strongest ink. Faint text takes that, or a deeper shade of its own."""
    capture = design.capture
    for shape in design.path:
        own, node, was = capture.shapes[shape], capture.node_of(shape), design.colours.ink_of(shape)
        if not was or (node.opacity < 1 and not design.colours.undimmed(shape)):
            continue
        mends = design.colours.is_illegible(shape)
        if not mends and (own.boxed or node.pinned or not own.ink):
            continue
        if not (ink := _stronger(design, shape, was)):
            yield from [_shaded(design, shape)] if design.is_faulty(shape) and mends and own.kind == "text" else ()
            continue
        plain = {} if own.ink else {"background-image": "none", "-webkit-text-fill-color": "currentcolor"}
        changes = design.rule(
            [own.node], {"color": to_hex(ink)} | plain | design.colours.undimmed(shape), inherited=True
        )
        yield Edit(
            "colour",
            "emphasis",
            f"Strengthen {shape_name(design, shape)} from {to_hex(was)} to {to_hex(ink)}"
            + ", so that it can be read" * mends,
            whole(changes, *_inherited(design, own.node)) if mends else changes,
            "colour",
            paints=(Paint(design.within([own.node]), ink),),
            cost=1 + 9 * own.boxed,  # a fill suits a button better
        )


def _shaded(design: Design, shape: int) -> Edit:
    """On a picture with light and dark parts, no colour is legible throughout."""
    node, shade = design.capture.shapes[shape].node, f"rgb(0 0 0 / {_SHADE:.0%})"
    declarations = {"color": to_hex(WHITE), "background-color": shade, "box-shadow": f"0 0 0 0.2em {shade}"}
    changes = design.rule([node], declarations | design.colours.undimmed(shape), inherited=True)
    return Edit(
        "colour",
        "emphasis",
        f"Set {shape_name(design, shape)} in white on a dark shade, so that it can be read on its picture",
        whole(changes, *_inherited(design, node)),
        "colour",
        paints=(Paint(design.within([node]), WHITE, mixed(design.colours.backdrop(shape), BLACK, _SHADE)),),
        cost=2,
    )


def _inherited(design: Design, node: int) -> list[tuple[Change, ...]]:
    """What gives the words inside a node its colour."""
    inner = [each for each in range(node + 1, design.capture.nodes[node].end) if each in design.styles]
    return [design.rule(inner, {"color": "inherit"})] if inner else []


def _stronger(design: Design, shape: int, ink: Colour) -> Colour | None:
    now, boxed = design.colours.contrast_at(shape, ink), design.capture.shapes[shape].boxed
    ground = design.capture.ground_of(shape) if boxed else design.colours.backdrop(shape)
    usual = sorted(
        (each for each, _ in design.colours.inks.most_common(4) if chroma(each) < NEUTRAL),
        key=lambda each: -design.colours.contrast_at(shape, each),
    )
    shade = [away_from(ink, ground, 7, most=1)] * (now < LEGIBLE)
    options = shade + usual * (now < LEGIBLE) if chroma(ink) >= NEUTRAL else usual + shade
    options += [WHITE, BLACK] * (now < LEGIBLE)
    needed = max(contrast_needed(0, 400), 1.3 * now)  # the stricter level, since another edit may make it smaller
    return next((each for each in options if each and design.colours.contrast_at(shape, each) >= needed), None)

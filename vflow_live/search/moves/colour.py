"""The paper's text-colour move, from the page's own palette."""

from collections.abc import Iterator

from vflow_live.page.colour import LEGIBLE, NEUTRAL, Colour, away_from, chroma, contrast_needed, to_hex
from vflow_live.page.edits import Edit, Paint
from vflow_live.search.design import Design, whole
from vflow_live.search.wording import shape_name


def strengthen(design: Design) -> Iterator[Edit]:
    """Grey text on the path takes the page's strongest ink. Faint text takes that, or a deeper shade of its own."""
    capture = design.capture
    for shape in design.path:
        own, node, was = capture.shapes[shape], capture.node_of(shape), design.ink_of(shape)
        if not was or (node.opacity < 1 and not design.undimmed(shape)):
            continue
        mends = design.is_illegible(shape)
        if (not mends and (own.boxed or node.pinned or not own.ink)) or not (ink := _stronger(design, shape, was)):
            continue
        plain = {} if own.ink else {"background-image": "none", "-webkit-text-fill-color": "currentcolor"}
        inner = [each for each in range(own.node + 1, node.end) if each in design.styles and mends]
        changes = design.rule([own.node], {"color": to_hex(ink)} | plain | design.undimmed(shape), inherited=True)
        yield Edit(
            "colour",
            "emphasis",
            f"Strengthen {shape_name(design, shape)} from {to_hex(was)} to {to_hex(ink)}"
            + ", so that it can be read" * mends,
            whole(changes, design.rule(inner, {"color": "inherit"})) if inner else changes,
            "colour",
            paints=(Paint(design.within([own.node]), ink),),
            cost=1 + 9 * own.boxed,  # a fill suits a button better
        )


def _stronger(design: Design, shape: int, ink: Colour) -> Colour | None:
    now, boxed = design.contrast_at(shape, ink), design.capture.shapes[shape].boxed
    ground = design.capture.ground_of(shape) if boxed else design.backdrop(shape)
    usual = sorted(
        (each for each, _ in design.inks.most_common(4) if chroma(each) < NEUTRAL),
        key=lambda each: -design.contrast_at(shape, each),
    )
    shade = [away_from(ink, ground, 7, most=1)] * (now < LEGIBLE)
    options = shade + usual * (now < LEGIBLE) if chroma(ink) >= NEUTRAL else usual + shade
    needed = max(contrast_needed(0, 400), 1.3 * now)  # the stricter level, since another edit may make it smaller
    return next((each for each in options if each and design.contrast_at(shape, each) >= needed), None)

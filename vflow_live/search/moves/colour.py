"""The paper's text-colour move, from the page's own palette."""

from collections.abc import Iterator

from vflow_live.page.colour import NEUTRAL, Colour, away_from, chroma, contrast_needed, to_hex
from vflow_live.page.edits import Edit, Paint
from vflow_live.search.design import Design, whole

FAINT = 2.0
"""Text with less contrast can hardly be read."""


def strengthen(design: Design) -> Iterator[Edit]:
    """Grey text on the path takes the page's strongest ink. Faint text takes that, or a deeper shade of its own."""
    capture = design.capture
    for shape in design.path:
        own, node = capture.shapes[shape], capture.node_of(shape)
        if own.boxed or not own.ink or node.pinned or (node.opacity < 1 and not design.undimmed(shape)):
            continue
        now = design.contrast_at(shape, own.ink)
        if not (ink := _stronger(design, shape, own.ink, now)):
            continue
        inner = [each for each in range(own.node + 1, node.end) if each in design.styles and now < FAINT]
        changes = design.rule([own.node], {"color": to_hex(ink)} | design.undimmed(shape), inherited=True)
        yield Edit(
            "colour",
            "emphasis",
            f"Strengthen {design.name(shape)} from {to_hex(own.ink)} to {to_hex(ink)}"
            + ", so that it can be read" * (now < FAINT),
            whole(changes, design.rule(inner, {"color": "inherit"})) if inner else changes,
            "colour",
            paints=(Paint(design.within([own.node]), ink),),
            cost=0.1 if now < FAINT else 1,
        )


def _stronger(design: Design, shape: int, ink: Colour, now: float) -> Colour | None:
    usual = sorted(
        (each for each, _ in design.inks.most_common(4) if chroma(each) < NEUTRAL),
        key=lambda each: -design.contrast_at(shape, each),
    )
    shade = [away_from(ink, design.backdrop(shape), 7, most=1)] * (now < FAINT)
    options = shade + usual * (now < FAINT) if chroma(ink) >= NEUTRAL else usual + shade
    needed = max(contrast_needed(0, 400), 1.3 * now)  # the stricter level, since another edit may make it smaller
    return next((each for each in options if each and design.contrast_at(shape, each) >= needed), None)

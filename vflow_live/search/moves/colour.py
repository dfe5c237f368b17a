"""The paper's text-colour move, from the page's own ten-colour palette."""

from collections.abc import Iterator

from vflow_live.page.colour import NEUTRAL, Colour, away_from, chroma, contrast_needed, to_hex
from vflow_live.page.edits import Edit, Paint
from vflow_live.search.design import Design, fixed, whole

FAINT = 2.0
"""Text with less contrast can hardly be read."""


def recolour_text(design: Design) -> Iterator[Edit]:
    """Darken text on the path, which may leave its group, or quiet a group off it: running text, or any if bold."""
    capture = design.capture
    inks = [colour for colour in design.palette[0] if colour in design.inks and chroma(colour) < NEUTRAL]
    distractors = [each for each in design.distractors if design.limits.bold or _is_running_text(design, each[0])]
    for shape, nodes in [*((shape, [capture.shapes[shape].node]) for shape in design.path), *distractors]:
        own = capture.shapes[shape]
        if own.boxed or not own.ink or chroma(own.ink) >= NEUTRAL or not _keeps_its_backdrop(design, shape):
            continue
        on_path = shape in design.path
        nodes = nodes if on_path else _set_alike(design, shape)
        group = [shape] if on_path else _text_group(design, shape, nodes)
        nodes = sorted({*nodes, *(capture.shapes[member].node for member in group)})
        if not group or len({tuple(capture.nodes[node].ground) for node in nodes}) > 1:
            continue
        now = design.contrast_at(shape, own.ink)
        for ink in inks if now >= FAINT else ():  # fainter text is ornament, or is left to `make_legible`
            change = design.contrast_at(shape, ink) / now
            if (change > 1.3 if on_path else change < 0.77) and all(_is_legible(design, each, ink) for each in group):
                yield Edit(
                    "colour",
                    "emphasis",
                    f"{'Strengthen' if on_path else 'Quiet'} {design.name(shape, nodes)} "
                    f"from {to_hex(own.ink)} to the page's {to_hex(ink)}",
                    design.changes(nodes, own.node, fixed({"color": to_hex(ink)})),
                    "colour",
                    paints=(Paint(design.within(nodes), ink),),
                    cost=1 if on_path else 2,
                )


def make_legible(design: Design) -> Iterator[Edit]:
    """Faint text on the path takes the page's usual ink, or else a deeper shade of its own colour."""
    capture = design.capture
    for shape in design.path:
        own, node = capture.shapes[shape], capture.node_of(shape)
        if own.boxed or not own.ink or node.pinned or design.contrast_at(shape, own.ink) >= FAINT:
            continue
        shade = away_from(own.ink, design.backdrop(shape), 7, most=1)
        usual = [ink for ink, _ in design.inks.most_common(4) if chroma(ink) < NEUTRAL]
        options = [shade, *usual] if chroma(own.ink) >= NEUTRAL else [*usual, shade]
        ink = next((each for each in options if each and _is_legible(design, shape, each)), None)
        if ink and (node.opacity == 1 or design.undimmed(shape)):
            inner = [each for each in range(own.node + 1, node.end) if each in design.styles]
            changes = design.rule([own.node], {"color": to_hex(ink)} | design.undimmed(shape), inherited=True)
            yield Edit(
                "colour",
                "emphasis",
                f"Strengthen {design.name(shape)} from {to_hex(own.ink)} to {to_hex(ink)}, so that it can be read",
                whole(changes, design.rule(inner, {"color": "inherit"})) if inner else changes,
                "colour",
                paints=(Paint(design.within([own.node]), ink),),
                cost=0.1,
            )


def _is_running_text(design: Design, shape: int) -> bool:
    own, node = design.capture.shapes[shape], design.capture.node_of(shape)
    return own.kind == "text" and own.weight < 600 and node.font <= 20 and node.tag in ("p", "li", "div", "span")


def _set_alike(design: Design, shape: int) -> list[int]:
    """The families of all text that is set like this, so that none of it is left behind in the old colour."""
    capture = design.capture

    def setting(each: int) -> tuple[object, ...]:
        own, node = capture.shapes[each], capture.node_of(each)
        return own.kind, own.ink, own.weight, node.tag, node.ground

    alike = {capture.shapes[other].node for other in design.shares if setting(other) == setting(shape)}
    nodes = {node for each in alike for node in design.roles.family(each)}
    return [] if any(map(design.holds_path, nodes)) else sorted(nodes)


def _text_group(design: Design, shape: int, nodes: list[int]) -> list[int]:
    """The text that must share a colour with this: its family, and siblings no larger that share its colour now.

    Empty if the family is not all of one colour, as when the current entry of a menu is marked.
    """
    capture = design.capture
    ink = capture.shapes[shape].ink
    family = [other for other in design.shares if capture.shapes[other].node in nodes]
    if any(capture.shapes[other].ink != ink or capture.shapes[other].boxed for other in family):
        return []
    parents = {capture.node_of(other).parent for other in family}
    siblings = [other for other in design.shares if capture.node_of(other).parent in parents]
    alike = [other for other in siblings if capture.shapes[other].ink == ink and not capture.shapes[other].boxed]
    size = capture.layout.font
    return [other for other in alike if other not in capture.path and size[other] <= size[shape]]


def _keeps_its_backdrop(design: Design, shape: int) -> bool:
    """A pinned bar often changes colour on scrolling, and a link recolours what is inside it under the pointer."""
    node = design.capture.node_of(shape)
    return not node.pinned and node.opacity == 1 and node.control in (-1, design.capture.shapes[shape].node)


def _is_legible(design: Design, shape: int, ink: Colour) -> bool:
    # The stricter level, since another edit may make the text smaller.
    return design.contrast_at(shape, ink) >= contrast_needed(0, 400)

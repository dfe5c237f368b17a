"""The paper's size move, in the flow of the page: type, controls, pictures and weight."""

from collections.abc import Iterator
from functools import partial

from vflow_live.base.numbers import counted
from vflow_live.page.capture import HEADINGS
from vflow_live.page.colour import contrast_needed
from vflow_live.page.edits import Edit, Paint, ladder
from vflow_live.rules.geometry import LARGE_TEXT, SMALLEST_TEXT
from vflow_live.search.design import USUAL_TYPE_SIZES, Design, Recipe, fixed, number, pixels, snapped
from vflow_live.search.moves.parts import PRICE, is_in_a_sentence, is_in_menu, leads_along, row_of
from vflow_live.search.moves.peers import is_prose, like_boxes, like_texts, may_stand_out
from vflow_live.search.moves.scaling import scaled_control, scaled_picture, scaled_type, zoomed

SMALLEST_PROSE = 14
ALONE = 0.4
"""The part of its range that is left to a component that grows without those like it."""


def resize_text(design: Design) -> Iterator[Edit]:
    capture = design.capture
    for shape in design.path:
        own = capture.shapes[shape]
        if own.kind in ("text", "link") and not own.boxed and not _is_set_like_its_sentence(design, shape):
            nodes = like_texts(design, shape)
            reach = _reach(design, shape)
            yield from _text_ladder(design, shape, nodes, _growing(design, reach))
            if len(nodes) > 1 and may_stand_out(design, shape):
                yield from _text_ladder(design, shape, [own.node], _growing(design, reach * ALONE))
    for shape, nodes in design.distractors:
        is_headline = capture.node_of(shape).tag == "h1" and not design.limits.bold
        if capture.shapes[shape].kind in ("text", "link") and not capture.shapes[shape].boxed and not is_headline:
            yield from _text_ladder(design, shape, nodes, _shrinking(design))


def resize_controls(design: Design) -> Iterator[Edit]:
    """Buttons, badges and fields, each together with those like it and those that stand beside it."""
    capture = design.capture
    for shape in design.path:
        if _is_control(design, shape):
            row = row_of(design, shape)
            joined = design.roles.together(capture.shapes[shape].node, (capture.shapes[mate].node for mate in row))
            row = [mate for mate in row if capture.shapes[mate].node in joined]
            everywhere = sorted({node for mate in row for node in like_boxes(design, mate)})
            here = [capture.shapes[mate].node for mate in row]
            yield from _control_ladder(design, shape, everywhere, _growing(design, _control_reach(design, shape)))
            if len(everywhere) > len(here) and may_stand_out(design, shape):
                yield from _control_ladder(
                    design, shape, here, _growing(design, min(_control_reach(design, shape), 0.75 * ALONE))
                )
    for shape, nodes in design.distractors:
        whole_row = all(capture.shapes[mate].node in nodes for mate in row_of(design, shape))
        if (
            capture.shapes[shape].kind == "button"
            and whole_row
            and design.limits.bold
            and not leads_along(design, shape)
        ):
            yield from _control_ladder(design, shape, nodes, _shrinking(design)[:1])


def widen_buttons(design: Design) -> Iterator[Edit]:
    """A wider button stands out from its row without leaving it."""
    for shape in design.path:
        own = design.capture.shapes[shape]
        style = design.styles[own.node]
        now, height = pixels(style["padding-left"]), design.capture.layout.sizes[shape, 1]
        if (
            design.is_phone
            or own.kind != "button"
            or not own.ink
            or not now
            or style["padding-left"] != style["padding-right"]
        ):
            continue
        most = min(now * design.limits.space * 1.7, height * design.limits.space * 0.67)
        spaces = sorted({snapped(now * f, design.space_scale, range(4, 200, 4)) for f in (1.5, 2, 2.5, 3.5)})
        nodes = [own.node] if len(row_of(design, shape)) > 1 else like_boxes(design, shape)
        yield from ladder(
            Edit(
                "size",
                "scale",
                f"Widen {design.name(shape, nodes)}: side padding from {number(now)} to {number(space)} px",
                design.changes(
                    nodes,
                    own.node,
                    fixed({"padding-inline": design.length(style, "padding-left", space)}),
                    inherited=False,
                ),
                "size",
                cost=1 + 0.5 * space / now,
            )
            for space in spaces
            if now < space <= most
        )


def resize_pictures(design: Design) -> Iterator[Edit]:
    capture = design.capture
    on_path = [(shape, like_boxes(design, shape)) for shape in design.path]
    for shape, nodes in [*on_path, *design.distractors]:
        own, node = capture.shapes[shape], capture.node_of(shape)
        if own.kind not in ("image", "icon") or node.tag in ("canvas", "iframe"):
            continue  # a script sizes those, and would not follow
        if own.kind == "icon" and shape not in design.path:
            continue
        sharp = float(design.styles[own.node]["natural-width"] or "inf") * 1.2 / max(node.box[2], 1)
        growing = [f for f in _growing(design, 0.75) if f <= sharp] if shape in design.path else []
        for factors in (
            growing,
            _shrinking(design) if design.limits.bold and not _sets_the_measure(design, own.node) else [],
        ):
            yield from ladder(
                _scaled(design, shape, nodes, factor, partial(scaled_picture, design, factor) if own.boxed else None)
                for factor in factors
            )


def resize_groups(design: Design) -> Iterator[Edit]:
    """A path element that holds several components scales as a whole, as far as its place in the layout allows."""
    for shape in design.path:
        if design.capture.shapes[shape].kind == "group":
            nodes = design.roles.parallel(design.capture.shapes[shape].node)
            others = f" and in {counted(len(nodes) - 1, 'other block')} like it" if nodes[1:] else ""
            name = f"all that is in {design.block_name(design.capture.shapes[shape].node)}{others}"
            yield from ladder(_scaled(design, shape, nodes, factor, None, name) for factor in _growing(design, 0.25))


def embolden(design: Design) -> Iterator[Edit]:
    for shape in design.path:
        own = design.capture.shapes[shape]
        is_label = design.capture.layout.font[shape] < 28 and len(own.text) <= 40
        if (
            own.kind in ("text", "link", "button")
            and own.ink
            and own.weight < 600
            and is_label
            and not is_in_menu(design, shape)
        ):
            yield Edit(
                "size",
                "emphasis",
                f"Set {design.name(shape)} in bold",
                design.changes([own.node], own.node, fixed({"font-weight": "700"})),
                "weight",
                paints=(Paint(design.within([own.node]), ink_gain=1.3),),
                cost=1.5,
            )


def _growing(design: Design, reach: float) -> list[float]:
    most = 1 + (design.limits.grow - 1) * reach
    factors = [factor for factor in (1.125, 1.25, 1.4, 1.6, 1.8, 2.0, 2.3) if factor < most - 0.06]
    return [*factors, round(most * 20 - 0.5) / 20]


def _shrinking(design: Design) -> list[float]:
    return [factor for factor in (0.88, 0.8, 0.67) if factor >= design.limits.shrink]


def _reach(design: Design, shape: int) -> float:
    """Text that is already large, long or repeated has less room to grow than a short label."""
    font = design.capture.layout.font[shape]
    own = design.capture.shapes[shape]
    if is_in_menu(design, shape):
        return 0.2
    if font >= 40 or is_prose(design, shape):
        return 0.22 if font >= 48 else 0.32
    if font < 28 and len(design.roles.parallel(own.node)) > 2:
        return 0.6 if PRICE.search(own.text) else 0.4
    if font >= 22:
        return 0.45 if font >= 28 else 0.6
    return 1.0 if PRICE.search(own.text) else 0.7 if design.capture.node_of(shape).tag in HEADINGS else 0.52


def _control_reach(design: Design, shape: int) -> float:
    """A control in a bar, or one that is large already, has little room to grow."""
    node = design.capture.node_of(shape)
    return 0.22 if node.pinned or node.box[1] < 60 or node.box[3] >= 52 else 0.32 if node.font >= 15 else 0.4


def _is_set_like_its_sentence(design: Design, shape: int) -> bool:
    node = design.capture.node_of(shape)
    return is_in_a_sentence(design, shape) and abs(node.font - design.capture.nodes[node.parent].font) < 1


def _sets_the_measure(design: Design, node: int) -> bool:
    """Whether a picture is exactly as wide as a block above or below it, so that less would leave a notch."""
    capture = design.capture
    left, top, width, _ = capture.nodes[node].box
    siblings = (other for each in capture.ancestors(node)[:2] for other in capture.children[capture.nodes[each].parent])
    boxes = (capture.nodes[other].box for other in siblings if not capture.holds(other, node))
    return width > 200 and any(abs(x - left) < 2 and abs(w - width) < 2 and y != top for x, y, w, _ in boxes)


def _is_control(design: Design, shape: int) -> bool:
    own = design.capture.shapes[shape]
    return own.kind in ("button", "input", "text") and own.boxed and bool(design.capture.layout.font[shape] or own.text)


def _sizes(design: Design, shape: int, factors: list[float]) -> list[float]:
    """Type sizes on the page's scale for the factors, leaving out any that would be hard to read."""
    own = design.capture.shapes[shape]
    now = design.capture.layout.font[shape]
    least = LARGE_TEXT if not design.limits.bold else SMALLEST_PROSE if is_prose(design, shape) else SMALLEST_TEXT
    smallest = max(least, now * design.limits.shrink)
    sizes = []
    for factor in factors:
        size = snapped(now * factor, design.type_scale, USUAL_TYPE_SIZES)
        if abs(size / now - 1) < 0.1:
            size = snapped(now * factor, (), USUAL_TYPE_SIZES)
        needed = contrast_needed(size, own.weight)
        faint = needed > contrast_needed(now, own.weight) and own.ink and design.contrast_at(shape, own.ink) < needed
        in_range = (
            smallest <= size < now * 0.95
            if factor < 1
            else max(now * 1.1, now + 1.5) <= size <= now * min(design.limits.grow, 1.03 * max(factors))
        )
        if in_range and not faint and size not in sizes:
            sizes.append(size)
    return sizes


def _text_ladder(design: Design, shape: int, nodes: list[int], factors: list[float]) -> Iterator[Edit]:
    node = design.capture.shapes[shape].node
    now = design.capture.layout.font[shape]
    yield from ladder(
        Edit(
            "size",
            "scale",
            f"{_verb(size / now)} {design.name(shape, nodes)} from {number(now)} to {number(size)} px",
            design.changes(nodes, node, partial(scaled_type, design, size / now)),
            "size",
            design.within(nodes),
            cost=_cost(size / now),
            enlarges=size > now,
        )
        for size in _sizes(design, shape, factors)
    )


def _control_ladder(design: Design, shape: int, nodes: list[int], factors: list[float]) -> Iterator[Edit]:
    own = design.capture.shapes[shape]
    now = design.capture.layout.font[shape]
    if not now:
        return
    others = [each for each in row_of(design, shape) if each not in design.path]
    swells_a_rival = any(design.capture.shapes[each].kind == "button" for each in others)
    yield from ladder(
        Edit(
            "size",
            "scale",
            f"{_verb(size / now)} {design.name(shape, nodes)} by {abs(size / now - 1):.0%}",
            design.changes(nodes, own.node, partial(scaled_control, design, size / now)),
            "size",
            design.within(nodes),
            cost=_cost(size / now) * (2 if swells_a_rival else 1),
            enlarges=size > now,
        )
        for size in _sizes(design, shape, factors)
    )


def _scaled(design: Design, shape: int, nodes: list[int], factor: float, recipe: Recipe | None, name: str = "") -> Edit:
    node = design.capture.shapes[shape].node
    return Edit(
        "size",
        "scale",
        f"{_verb(factor)} {name or design.name(shape, nodes)} by {abs(factor - 1):.0%}",
        design.changes(nodes, node, recipe or partial(zoomed, factor)),
        "size",
        design.within(nodes),
        cost=_cost(factor),
        enlarges=factor > 1,
    )


def _cost(factor: float) -> float:
    """A large step must earn more than a small one, and shrinking most of all."""
    return 7 if factor < 1 else 1 + 4 * (factor - 1)


def _verb(factor: float) -> str:
    return "Enlarge" if factor > 1 else "Reduce"

"""The paper's size move, by role: each component may grow as far as suits what it is."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from vflow_live.base.numbers import counted
from vflow_live.page.colour import contrast_needed
from vflow_live.page.edits import Change, Edit, Rearrangement, ladder
from vflow_live.page.model import HEADS
from vflow_live.rules.geometry import LARGE_TEXT
from vflow_live.search.brand import Style
from vflow_live.search.design import USUAL_TYPE_SIZES, Design, number, pixels, snapped
from vflow_live.search.wording import block_name, shape_name

_SIDES = "top", "right", "bottom", "left"
_DISPLAY = 28
"""The size from which type wants tight lines of even length."""


def enlarge(design: Design) -> Iterator[Edit]:
    """A step grows with all that is like it: if the price on one card grows, the prices on the other cards do too."""
    for shape in design.path:
        own, font = design.capture.shapes[shape], design.capture.layout.font[shape]
        if font and own.kind != "group" and not _is_set_like_its_sentence(design, shape):
            yield from ladder(resized(design, shape, size) for size in sizes(design, shape))
        elif own.kind in ("image", "icon", "group") and design.capture.node_of(shape).tag not in ("canvas", "iframe"):
            yield from ladder(_zoomed(design, shape, factor) for factor in _zooms(design, shape))


def restore(design: Design) -> Iterator[Edit]:
    """An action that is too small to be taken for one gets the size of the site's buttons, or a usual one."""
    for shape in design.steps("action"):
        own, model = design.component(shape), design.brand.model
        if design.is_faulty(shape) and own.font < 12 and (own.padded or own.is_filled or own.outlined):
            size = min(max(pixels(model.get("font-size", "")) or 0, 15), 18)
            usual = {"font-size": f"{size:g}px", "line-height": "1.25", "padding": "0.65em 1.4em", "height": "auto"}
            usual |= {"display": "inline-block"} if design.styles[own.node]["display"] == "inline" else {}
            words = f"Give {shape_name(design, shape)} the size of a usual button"
            moved = tuple(Rearrangement(design.capture.nodes[each].element) for each in own.line[-3:-1])
            changes, reach = design.rule([own.node], usual, inherited=True), design.within([own.node])
            yield Edit("size", "scale", words, changes, "size", reach, cost=0.2, rearranges=moved, enlarges=True)


def demote(design: Design) -> Iterator[Edit]:
    """A heading off the path that is as large as a step beside it."""
    font, model = design.capture.layout.font, design.model
    steps = [font[shape] for shape in design.steps("price", *HEADS)]
    for shape in sorted(design.shares, key=lambda each: -design.shares[each]):
        own = model.at(shape)
        if (
            not own
            or model.meaning(own) != "heading"
            or own.zone
            or design.is_in_a_list(own.node)
            or font[shape] < min(steps, default=np.inf)
        ):
            continue
        if any(map(design.holds_path, design.alike(shape))):
            continue
        weight = design.capture.shapes[shape].weight
        for factor in [0.85] * design.is_faulty(shape) + [max(design.limits.shrink, 0.75)]:
            size = snapped(font[shape] * factor, (), USUAL_TYPE_SIZES)
            legible = own.ink and design.colours.contrast_at(shape, own.ink) >= contrast_needed(size, weight)
            if legible and LARGE_TEXT <= size < font[shape]:
                yield resized(design, shape, size)


def sizes(design: Design, shape: int, every: bool = False) -> list[float]:
    """Up to three type sizes for it, or `every` one, on the page's own scale where that has one near."""
    font = design.capture.layout.font[shape]
    most = min(_largest(design, shape) * (1.15 if design.limits.bold else 1), font * design.limits.grow)
    own = [each for each in design.type_scale if each <= most]
    scale = {snapped(each, own, USUAL_TYPE_SIZES) for each in USUAL_TYPE_SIZES}
    found = sorted(each for each in scale if max(font * 1.1, font + 1.5) <= each <= most + 0.01)
    return found if every or len(found) <= 2 else [found[(len(found) - 1) * step // 3] for step in (1, 2, 3)]


def _largest(design: Design, shape: int) -> float:
    """The type size that still suits its role, given the page's own largest."""
    own, (_, height), font = (
        design.model.at(shape),
        design.capture.layout.sizes[shape],
        design.capture.layout.font[shape],
    )
    meaning = design.model.meaning(own) if own else "text"
    top = min(design.type_scale[-1], 72)
    display = max(top, min(36, 1.5 * top), 28) if design.is_phone else max(top, min(48, 1.5 * top), 32)
    in_a_bar, listed = bool(own and own.zone), design.is_in_a_list(design.capture.shapes[shape].node)
    if design.capture.shapes[shape].boxed:
        tallest = 48 if in_a_bar else 60 if meaning == "action" else 58 if meaning == "field" else 36
        return float(
            min(
                max(16 if in_a_bar else 18, min(font * 1.25, 20), font * 1.125),
                font * tallest / height,
                font * (1.35 if meaning in ("action", "field", "choice") else 1.7),
            )
        )
    if in_a_bar or meaning in ("link", "choice"):
        return float(max(font * 1.15, 16))
    is_prose = meaning == "subtitle" or len(design.capture.shapes[shape].text) > 70
    by_role = {
        "headline": max(display, min(font * 1.25, 44 if design.is_phone else 80)),
        "action": max(font * 1.15, 18),
        "heading": max(font * 1.25, min(1.6 * font, 24) if listed else min(display, 36)),
        "price": max(min(font * 1.5, 64), 24 if listed and font < 20 else min(display, 40)),
    }
    return float(by_role.get(meaning, max(font * 1.2, min(font * 1.55, 20 if is_prose or listed else 24))))


def resized(design: Design, shape: int, size: float) -> Edit:
    own, font, nodes = design.capture.shapes[shape], design.capture.layout.font[shape], design.alike(shape)
    parent = design.capture.nodes[design.capture.node_of(shape).parent]
    how = f"by {size / font - 1:.0%}" if own.boxed else f"from {number(font)} to {number(size)} px"
    changes = design.changes(nodes, own.node, partial(scaled, design, shape, size / font))
    return Edit(
        "size",
        "scale",
        f"{'Enlarge' if size > font else 'Reduce'} {shape_name(design, shape, nodes)} {how}",
        changes and changes + _on_one_line(design, shape),
        "size",
        design.within(nodes),
        cost=size / font if size > font else 3,
        rearranges=(Rearrangement(parent.element),) * (own.node in design.roles.separate),
        enlarges=size > font,
    )


def _on_one_line(design: Design, shape: int) -> tuple[Change, ...]:
    """A flex row of a few words sets them by their tops, so a word of another size would leave the baseline."""
    capture, row = design.capture, design.capture.node_of(shape).parent
    style, words = design.styles[row], design.shapes_in(row)
    is_by_tops = style["display"].endswith("flex") and style["align-items"] in ("normal", "stretch")
    are_words = [capture.shapes[each].node for each in words if not capture.shapes[each].boxed] == capture.flow(row)
    if not (is_by_tops and are_words and words[1:]) or capture.nodes[row].box[3] > 2.2 * capture.layout.font[shape]:
        return ()
    rows = sorted({capture.nodes[each].parent for each in design.alike(shape)})
    return design.rule(rows, {"align-items": "baseline"}) if style["flex-direction"] == "row" else ()


def scaled(design: Design, shape: int, factor: float, node: int, style: Style) -> dict[str, str]:
    """The declarations that scale the text of a shape, or a control with its box, for a node that is like it."""
    own = design.capture.nodes[node]
    declarations = {"font-size": design.length(style, "font-size", own.font * factor)}
    ratio = (pixels(style["line-height"]) or 0) / own.font
    if not design.capture.shapes[shape].boxed:
        if not _inherits_its_size(design, shape):
            return {"zoom": number(float(style["zoom"] or 1) * factor, 3)}
        is_display = own.font * factor >= _DISPLAY
        leading = (
            max(1 + (ratio - 1) / max(factor, 1), min(ratio, 1.15 if is_display else 1.35))
            if ratio
            else 1.15 * is_display
        )
        declarations |= {"line-height": number(leading, 2)} if leading else {}
        return declarations | (
            {"text-wrap": "balance"} if is_display and " " in design.capture.shapes[shape].text else {}
        )
    declarations |= {"line-height": number(ratio, 3)} if ratio else {}
    is_field = own.tag in ("input", "select", "textarea") and design.capture.shapes[shape].kind == "input"
    factors = [factor, 1 if is_field else factor] * 2  # a field may keep an icon in its side padding
    padding = [
        round((pixels(style[f"padding-{side}"]) or 0) * each) for side, each in zip(_SIDES, factors, strict=True)
    ]
    if any(padding):
        sides = [design.length(style, f"padding-{side}", new) for side, new in zip(_SIDES, padding, strict=True)]
        declarations["padding"] = " ".join(sides[:2] if sides[:2] == sides[2:] else sides)
    lengths = {name: pixels(style[name]) for name in ("height", "min-height", "width")[: 2 if is_field else 3]}
    return declarations | {name: f"{round(length * factor)}px" for name, length in lengths.items() if length}


def _inherits_its_size(design: Design, shape: int) -> bool:
    """Otherwise its largest words are set inside it, and it can only be scaled whole."""
    return bool(design.capture.layout.font[shape] <= design.capture.node_of(shape).font + 0.5)


def _is_set_like_its_sentence(design: Design, shape: int) -> bool:
    node = design.capture.node_of(shape)
    return design.is_in_a_sentence(shape) and abs(node.font - design.capture.nodes[node.parent].font) < 1


def _zooms(design: Design, shape: int) -> list[float]:
    """A photo stops where it would blur, and a block soon outgrows its place."""
    own = design.capture.shapes[shape]
    sharp = (
        float(design.styles[own.node]["natural-width"] or "inf") * 1.2 / max(design.capture.nodes[own.node].box[2], 1)
    )
    return [each for each in (1.125, 1.25, 1.6) if each <= min(sharp, design.limits.grow, 1.25 if own.members else 2)]


def _zoomed(design: Design, shape: int, factor: float) -> Edit:
    own, nodes = design.capture.shapes[shape], design.alike(shape)
    others = f" and in {counted(len(nodes) - 1, 'other block')} like it" if nodes[1:] else ""
    name = f"all that is in {block_name(design, own.node)}{others}" if own.members else shape_name(design, shape, nodes)

    def larger(_: int, style: Style) -> dict[str, str]:
        if style["width"].endswith("%") and not own.members:
            return {"width": f"{number(float(style['width'][:-1]) * factor, 0)}%"}
        return {"zoom": number(float(style["zoom"] or 1) * factor, 3)}

    words, changes = f"Enlarge {name} by {factor - 1:.0%}", design.changes(nodes, own.node, larger)
    return Edit("size", "scale", words, changes, "size", design.within(nodes), cost=2 * factor, enlarges=True)

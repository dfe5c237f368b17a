"""Shortening what lies above a step: empty stretches, a tall hero, a large picture, and what adds nothing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vflow_live.page.boxes import shared_area
from vflow_live.page.edits import Edit, Rearrangement, ladder
from vflow_live.page.model import HEADS
from vflow_live.page.survey import PageComponent
from vflow_live.search.design import USUAL_SPACES, Design, Rules, pixels, snapped
from vflow_live.search.wording import shape_name

MOST_SPACES = 5
_LARGE = 32
_NOTICED = 32
"""The least space that is closed, and the least that a step must rise, in pixels."""
_ROOM = 48
"""What a section keeps above and below its content."""


class Space(NamedTuple):
    node: int
    name: str
    size: float
    free: float
    """The part of it that no bar or other content lies over."""


def _last_if_low(design: Design) -> list[int]:
    """The last of the steps that lie in the lower half of the first screen, or further down."""
    edges, fold = design.capture.layout.edges, design.capture.size[1]
    return [each for each in design.path if edges[each, 3] > fold / 2 and not design.capture.node_of(each).pinned][-1:]


def close_spaces(design: Design) -> Iterator[Edit]:
    fold = design.capture.size[1]
    for shape in _last_if_low(design):
        bottom = design.capture.layout.edges[shape, 3]
        first = design.capture.layout.edges[design.path, 1].min()
        spaces = sorted(
            _spaces_above(design, shape, 0 if first < 2 * fold else first - fold), key=lambda each: -each.free
        )
        steps = [(0.7, 1.0, MOST_SPACES), (1 / design.limits.space, 1.0, MOST_SPACES)]
        steps += [(1 / design.limits.space, 0.7, 2 * MOST_SPACES)] * bool(design.is_faulty(shape) and bottom > fold)
        edits = []
        for keep, tightness, most in steps:
            rules, closed = Rules(), dict[object, float]()
            for space in spaces[:most]:
                left = _closed(design, space, keep, tightness)
                rules[space.node] = rules.get(space.node, {}) | _declarations(design, space, left)
                closed[space.name, *design.capture.nodes[space.node].box[1::2]] = space.size - left  # nested ones once
            if (saved := sum(closed.values())) >= _NOTICED:
                outcome = "onto the first screen" if bottom - saved <= fold < bottom else "up"
                words = (
                    f"Close {round(saved)} px of empty space above {shape_name(design, shape)}, to bring it {outcome}"
                )
                edits.append(
                    Edit("spacing", "arrangement", words, design.rules(rules), "space", design.elements([0]), cost=1.5)
                )
        yield from ladder(edits)


def _declarations(design: Design, space: Space, size: float) -> dict[str, str]:
    """A height stays a height, since what is centred in it may depend on that."""
    style = design.styles[space.node]
    if space.name != "height":
        return {space.name: design.length(style, space.name, size)}
    lower = f"max({round(100 * size / design.capture.size[1])}vh, {round(space.size - space.free)}px)"
    return {"min-height": lower} | ({} if style["height"] == "auto" else {"height": lower})


def _is_a_void(design: Design, space: Space) -> bool:
    """Half a screen of nothing is a mistake."""
    return space.free >= design.capture.size[1] / 2 and space.name != "height"


def _closed(design: Design, space: Space, keep: float, tightness: float) -> float:
    """A void closes to a usual space."""
    least = (_ROOM if space.name.startswith("padding") else 36) * (0.67 if design.is_phone else tightness)
    left = (
        least if _is_a_void(design, space) else snapped(max(space.free * keep, least), design.space_scale, USUAL_SPACES)
    )
    return space.size - space.free + min(left, space.free)


def _spaces_above(design: Design, shape: int, highest: float) -> Iterator[Space]:
    """The large margins, paddings, gaps and set heights above a component, in its column, from a row down."""
    capture = design.capture
    left, top, right, _ = capture.layout.edges[shape]
    for node, style in list(design.styles.items()):
        own = capture.nodes[node]
        x, y, w, h = own.box
        is_in_the_way = (
            y <= top
            and y + h >= highest
            and x < right
            and x + w > left
            and style["position"] not in ("absolute", "fixed")
        )
        is_part = own.control not in (-1, node) or any(map(design.model.items_of, capture.ancestors(node)[:4]))
        if not is_in_the_way or own.pinned or style["display"] == "inline":
            continue
        sizes = {
            name: pixels(style[name]) or 0 for name in ("margin-top", "padding-top", "padding-bottom", "margin-bottom")
        }
        starts = dict(zip(sizes, (y - sizes["margin-top"], y, y + h - sizes["padding-bottom"], y + h), strict=True))
        found = [
            Space(node, name, size, _free(design, node, starts[name], size))
            for name, size in sizes.items()
            if size >= _LARGE and highest - size <= starts[name] < top
        ]
        second = capture.flow(node)[1:2]
        if second and capture.axis_of(node) == "down" and capture.nodes[second[0]].box[1] <= top:
            found.append(Space(node, "row-gap", gap := pixels(style["row-gap"]) or 0, gap))
        height, inside = max(pixels(style[name]) or 0 for name in ("height", "min-height")), design.shapes_in(node)
        if abs(height - h) < 2 and h >= capture.size[1] / 3 and inside and own.tag not in ("html", "body"):
            padding = sum(max(size, _ROOM) for name, size in sizes.items() if name.startswith("padding"))
            content = [each for each in inside if capture.layout.sizes[each, 1] < h] or inside
            spare = h - float(np.ptp(capture.layout.edges[content][:, 1::2])) - padding
            is_adorned = any(capture.nodes[each].floats for each in range(node + 1, own.end))
            spare = min(spare - 160 * is_adorned, h / 3 if "url(" in style["background-image"] else h)
            spare *= not any(design.styles[each]["fixed-overlay"] for each in capture.ancestors(node)[:4])
            margins = [each for each in found if each.name.startswith("margin")]
            found = [*margins, Space(node, "height", h, spare)] if y + h <= top else found
        found = [space for space in found if not is_part or _is_a_void(design, space)]
        yield from (space for space in found if space.free >= _LARGE + 8 * (space.name != "row-gap"))


def _free(design: Design, node: int, start: float, size: float) -> float:
    capture, (x, _, width, _) = design.capture, design.capture.nodes[node].box
    left, top, right, bottom = capture.layout.edges.T
    lies_over = (top < start + size) & (bottom > start) & (left < x + width) & (right > x) & (bottom - top < 160)
    return float(size - np.ptp([start, *np.minimum(bottom[lies_over], start + size)]))


def _above(design: Design, shape: int) -> list[PageComponent]:
    left, top, right, _ = design.capture.layout.edges[shape]
    return [
        each
        for each in design.model.survey.components
        if each.box.y + each.box.h <= top and each.box.x < right and each.box.x + each.box.w > left
        if not (each.floats or each.pinned or each.zone or each.shape in design.path or design.is_in_a_list(each.node))
    ]


def shrink_picture(design: Design) -> Iterator[Edit]:
    """A large picture keeps its proportions and stays in the middle. One that the site crops may lose a quarter."""
    capture = design.capture
    for shape in _last_if_low(design):
        pictures = (each for each in _above(design, shape) if each.tags[-1] in ("img", "svg"))
        for own in [each for each in pictures if each.box.h >= 0.3 * capture.size[1]][-2:]:
            node, is_cropped = _with_its_frame(design, own), capture.layout.last_line[own.shape] == -1
            parent, width = capture.nodes[node].parent, design.styles[node]["width"]
            if capture.axis_of(parent) != "down" or design.styles[own.node]["fixed-drawing"]:
                continue
            if _takes_turns(design, own) or (not is_cropped and _bears_others(design, own, node)):
                continue
            share = (
                float(width[:-1]) / 100
                if width.endswith("%")
                else capture.nodes[node].box[2] / np.ptp(design.content_span(parent))
            )
            edits = []
            for factor in (each for each in ((0.75,) if is_cropped else (0.8, 0.67)) if each >= design.limits.shrink):
                smaller = {"width": f"{share * factor:.0%}", "height": "auto", "margin-inline": "auto"}
                smaller |= {"display": "block"} if design.styles[node]["display"].startswith("inline") else {}
                rules = {own.node: {"max-height": f"{round(own.box.h * factor)}px"}} if is_cropped else {node: smaller}
                how = f"{1 - factor:.0%} {'lower' if is_cropped else 'smaller'}"
                words = f"Make {shape_name(design, own.shape)} {how}, to bring {shape_name(design, shape)} up"
                moved = (Rearrangement(capture.nodes[parent].element),)
                changes, own_part = design.rules(rules), design.within([node])
                edits.append(
                    Edit("size", "arrangement", words, changes, "size", own_part, cost=4 / factor, rearranges=moved)
                )
            yield from ladder(edits)


def _takes_turns(design: Design, picture: PageComponent) -> bool:
    """The slides or panels that wait would keep their size, and the page would jump at each turn."""
    return design.model.is_on_a_slide(picture) or any(design.styles[each]["toggled"] for each in picture.line[-3:])


def _bears_others(design: Design, picture: PageComponent, frame: int) -> bool:
    """Whether something lies on it that would not shrink with its frame, such as a caption or an arrow."""
    edges = design.capture.layout.edges
    upon = np.flatnonzero(shared_area(edges, edges[picture.shape]) > 0.5 * design.capture.layout.sizes.prod(axis=1))
    nodes = (design.capture.shapes[each].node for each in upon if design.capture.shapes[each].kind != "frame")
    return any(not (design.capture.holds(frame, node) or design.capture.nodes[node].pinned) for node in nodes)


def _with_its_frame(design: Design, picture: PageComponent) -> int:
    """The outermost frame that holds little but the picture, such as a drawn browser window, or else its own node."""
    nodes = design.capture.nodes
    snug = (
        node
        for node in picture.line[-4:]
        if nodes[node].box[2] * nodes[node].box[3] < 1.3 * picture.box.w * picture.box.h
    )
    return next((node for node in snug if node in design.drawn), picture.node)


def hide_sticker(design: Design) -> Iterator[Edit]:
    """Only where a finding names it."""
    for own in design.model.survey.components if design.limits.bold else ():
        if design.is_faulty(own.shape) and design.model.is_a_sticker(own):
            yield _hidden(design, own, "a decoration")


def hide(design: Design) -> Iterator[Edit]:
    """A decoration, or a heading that only repeats another."""
    model = design.model
    headings = [each for each in model.survey.components if model.meaning(each) in HEADS]
    for shape in _last_if_low(design) if design.limits.bold else ():
        for own in _above(design, shape):
            same = (each for each in headings if each is not own and each.words.casefold() == own.words.casefold())
            outranked = any(0 < each.level < own.level or each.font > own.font for each in same)
            repeats = own in headings and own.level != 1 and own is not model.purpose.headline and outranked
            if repeats or (model.meaning(own) == "decoration" and own.kind == "image" and _LARGE < own.box.h <= 240):
                yield _hidden(design, own, "which repeats another" if repeats else "a decoration")


def _hidden(design: Design, own: PageComponent, why: str) -> Edit:
    changes, gone = design.rule([own.node], {"display": "none"}, True), design.within([own.node])
    moved = tuple(Rearrangement(design.capture.nodes[each].element) for each in own.line[-3:-1])
    words = f"Hide {shape_name(design, own.shape)}, {why}"
    return Edit("layout", "arrangement", words, changes, "size", gone, cost=4, rearranges=moved, hides=gone)

"""The paper's position and align moves, in the flow of the page: spacing, alignment and order."""

from collections.abc import Iterator

import numpy as np

from vflow_live.page.edits import Edit, Rearrangement, ladder
from vflow_live.search.design import USUAL_SPACES, Design, fixed, number, pixels, snapped, whole

LEVELS = 6
"""How many ancestors of a component on the path may be respaced."""
MOST_TIGHTENED = 5
_WORDS = {
    "margin-top": "above",
    "margin-bottom": "below",
    "padding-top": "at the top of",
    "padding-bottom": "at the bottom of",
    "row-gap": "between the rows of",
    "column-gap": "between the columns of",
}


def respace(design: Design) -> Iterator[Edit]:
    """Open or close a space that the page already has, around the path's components and their blocks."""
    capture = design.capture
    for node, shape in _blocks(design).items():
        style = design.styles[node]
        if style["display"] == "inline" or style["position"] in ("absolute", "fixed"):
            continue
        nodes = [
            other
            for other in design.roles.parallel(node)
            if capture.nodes[other].classes == capture.nodes[node].classes
        ]
        what = design.name(shape, nodes) if node == capture.shapes[shape].node else _block_name(design, shape, nodes)
        for name, where in _WORDS.items():
            now = pixels(style[name])
            if not now or now < (40 if name.startswith("padding") else 8) or _clears_a_bar(design, node, name, now):
                continue
            same = [other for other in nodes if design.styles.get(other, style)[name] == style[name]]
            for factors in ((4 / 3, 1.5, 2, 2.5), (3 / 4, 1 / 1.5, 1 / 2, 1 / 2.5)):
                wanted = (now * f for f in factors if max(f, 1 / f) <= design.limits.space + 0.01)
                spaces = (snapped(space, design.space_scale, USUAL_SPACES) for space in wanted)
                yield from ladder(
                    Edit(
                        "spacing",
                        "arrangement",
                        f"{'Open' if space > now else 'Close'} the space {where} {what} "
                        f"from {number(now)} to {number(space)} px",
                        design.changes(same, node, fixed({name: design.length(style, name, space)}), inherited=False),
                        "space",
                        cost=5 if space > now else 3,
                    )
                    for space in spaces
                    if space >= 4
                    and (space < now or design.limits.bold or (space - now <= 24 and not name.startswith("padding")))
                    and abs(space - now) >= 8
                    and max(space / now, now / space) <= design.limits.space + 0.1
                )


def align(design: Design) -> Iterator[Edit]:
    """Set a whole block of text and buttons on another line: the paper's align move, with the block as anchor."""
    for node, shape in _blocks(design).items():
        nodes = design.roles.parallel(node)
        if not _is_one_column(design, node) or (len(nodes) > 1 and not design.limits.bold):
            continue
        centred = design.styles[node]["text-align"] == "center"
        value, verb = ("start", "Align to its leading edge") if centred else ("center", "Centre")
        yield Edit(
            "layout",
            "arrangement",
            f"{verb} {_block_name(design, shape, nodes)}",
            design.changes(nodes, node, fixed({"text-align": value})),
            "alignment",
            design.within(nodes),
            cost=18,
        )


def tighten(design: Design) -> Iterator[Edit]:
    """Close the large spaces above a component that lies at the fold or just below it."""
    capture, fold = design.capture, design.capture.size[1]
    for shape in design.path:
        _, top, _, bottom = capture.layout.edges[shape]
        if not fold - 16 < bottom < 1.5 * fold or capture.node_of(shape).pinned:
            continue
        spaces = sorted(_spaces_above(design, shape, top), key=lambda each: -each[2])[:MOST_TIGHTENED]
        for factor in (0.75, 1 / design.limits.space) if spaces else ():
            new = [
                (node, name, now, snapped(now * factor, design.space_scale, USUAL_SPACES)) for node, name, now in spaces
            ]
            new = [each for each in new if each[2] - each[3] > 0 and each[2] / each[3] <= design.limits.space + 0.1]
            if (saved := sum(now - space for _, _, now, space in new)) >= 24:
                outcome = "over the fold" if bottom - saved <= fold else f"up by about {round(saved)} px"
                rules = [
                    design.rule([node], {name: design.length(design.styles[node], name, space)})
                    for node, name, _, space in new
                ]
                words = f"Tighten the space above {design.name(shape)}, to bring it {outcome}"
                yield Edit("spacing", "arrangement", words, whole(*rules), "space")


def close_void(design: Design) -> Iterator[Edit]:
    """A margin of half a screen, or a padding of a whole one, that keeps a component below the fold."""
    capture, fold = design.capture, design.capture.size[1]
    for shape in design.path:
        _, top, _, bottom = capture.layout.edges[shape]
        own = capture.shapes[shape].node
        spaces = [
            *_spaces_above(design, shape, top),
            (own, "margin-top", pixels(design.styles[own]["margin-top"]) or 0),
        ]
        for node, name, now in dict.fromkeys(spaces) if bottom > fold else ():
            if now >= fold * (1 if name.startswith("padding") else 0.5):
                space = snapped(24 if node == own else 64, design.space_scale, USUAL_SPACES)
                yield Edit(
                    "spacing",
                    "arrangement",
                    f"Close the empty stretch above {design.name(shape)} from {number(now)} to {number(space)} px",
                    design.rule([node], {name: f"{number(space)}px"}),
                    "space",
                    rearranges=(Rearrangement(capture.nodes[capture.nodes[node].parent].element),),
                )


def _spaces_above(design: Design, shape: int, top: float) -> Iterator[tuple[int, str, float]]:
    """The margins, paddings and gaps of 24 px or more that lie wholly above a component, in its column."""
    capture = design.capture
    left, _, right, _ = capture.layout.edges[shape]
    for node, style in design.styles.items():
        own = capture.nodes[node]
        x, y, w, h = own.box
        if own.pinned or own.control >= 0 or y > top or x >= right or x + w <= left or style["display"] == "inline":
            continue
        if len(design.roles.parallel(node)) > 1 and own.tag != "section":
            continue
        names = ["margin-top", "padding-top"] + ["margin-bottom", "padding-bottom"] * bool(y + h <= top)
        names += ["row-gap"] if len(capture.flow(node)) > 1 and capture.axis_of(node) == "down" else []
        for name in names:
            if (now := pixels(style[name]) or 0) >= 24 and not _clears_a_bar(design, node, name, now):
                yield node, name, now


def _clears_a_bar(design: Design, node: int, name: str, space: float) -> bool:
    """Whether a space only keeps content from under a fixed header, and so is not there to be seen."""
    capture = design.capture
    top = capture.nodes[node].box[1] - (space if name == "margin-top" else 0)
    bars = (capture.nodes[start] for start in capture.starts[capture.of_kind("frame")])
    return name.endswith("top") and top < 4 and any(bar.pinned and abs(bar.box[3] - space) < 24 for bar in bars)


def _is_one_column(design: Design, node: int) -> bool:
    """Whether a block is a few short texts, one below the other on a common line, and perhaps buttons."""
    capture = design.capture
    within = (capture.starts >= node) & (capture.starts < capture.nodes[node].end)
    inside = np.flatnonzero(within & ~capture.of_kind("frame")).tolist()
    texts = [shape for shape in inside if capture.shapes[shape].kind != "button"]
    if len(texts) < 2 or len(inside) > 6 or capture.layout.lines[texts].max() > 3:
        return False
    left, top, right, bottom = capture.layout.edges[texts].T
    return bool((top[1:] >= bottom[:-1] - 8).all() and min(map(np.ptp, (left, right, left + right))) < 3)


def _blocks(design: Design) -> dict[int, int]:
    """The nodes of the path's components and their nearer ancestors, each with a component that it holds."""
    capture = design.capture
    blocks = {capture.shapes[shape].node: shape for shape in design.path}
    for shape in design.path:
        for node in capture.ancestors(capture.shapes[shape].node)[: LEVELS + 1]:
            if node in design.styles and capture.nodes[node].tag not in ("html", "body"):
                blocks.setdefault(node, shape)
    return blocks


def _block_name(design: Design, shape: int, nodes: list[int]) -> str:
    return f"the block with {design.name(shape)}" + (" and those like it" if len(nodes) > 1 else "")

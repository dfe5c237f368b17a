"""What must change size together with a component, so that the page stays consistent."""

from vflow_live.search.design import Design
from vflow_live.search.moves.parts import is_in_menu


def is_prose(design: Design, shape: int) -> bool:
    return len(design.capture.shapes[shape].text) > 70 and design.capture.layout.font[shape] < 24


def may_stand_out(design: Design, shape: int) -> bool:
    """One of several like things in another size looks like a mistake, unless its item is already singled out."""
    capture = design.capture
    node = capture.shapes[shape].node
    others = [capture.ancestors(other) for other in design.roles.parallel(node) if other != node]
    line = capture.ancestors(node)
    featured = any(
        all(capture.nodes[own].ground != capture.nodes[other[depth]].ground for other in others if depth < len(other))
        for depth, own in enumerate(line[:4])
    )
    return (featured or design.limits.bold) and not is_in_menu(design, shape)


def like_texts(design: Design, shape: int) -> list[int]:
    """Parallel text, and text in other markup that is set the same and stands level with it or next to it."""
    capture = design.capture
    own, node, layout = capture.shapes[shape], capture.node_of(shape), capture.layout
    level = [
        capture.shapes[other].node
        for other in design.shares
        if (layout.font[other], capture.shapes[other].weight) == (layout.font[shape], own.weight)
        if (theirs := capture.node_of(other)).tag == node.tag and not capture.shapes[other].boxed
        if (theirs.parent == node.parent and capture.shapes[other].ink == own.ink)
        or (
            abs(layout.edges[other, 1] - layout.edges[shape, 1]) <= 6
            and node.classes
            and theirs.classes.split()[:1] == node.classes.split()[:1]
        )
    ]
    found = {other for each in [own.node, *level] for other in design.roles.parallel(each)}
    return design.roles.together(own.node, (other for other in found if not _says_something_else(design, shape, other)))


def _says_something_else(design: Design, shape: int, other: int) -> bool:
    """Paragraphs of one block often share a style and nothing more. Twin lines are adjacent, and about as long."""
    capture = design.capture
    own, node = capture.shapes[shape], capture.node_of(shape)
    if other == own.node or capture.nodes[other].parent != node.parent or node.tag not in ("p", "div"):
        return False
    if capture.axis_of(node.parent) != "down" or is_prose(design, shape):
        return False
    siblings = capture.flow(node.parent)
    between = (
        siblings[siblings.index(min(own.node, other)) : siblings.index(max(own.node, other)) + 1]
        if {own.node, other} <= {*siblings}
        else []
    )
    lengths = [sum(len(capture.shapes[each].text) for each in design.shapes_in(line)) for line in between]
    alike = all(capture.nodes[line].font == node.font and capture.nodes[line].tag == node.tag for line in between)
    return not alike or max(lengths, default=0) > 2 * min(lengths, default=0)


def like_boxes(design: Design, shape: int) -> list[int]:
    """Parallel parts of about the same height. The fields of a form are alike, whatever their markup."""
    capture = design.capture
    nodes, own = capture.nodes, capture.shapes[shape].node
    found = {*design.roles.parallel(own)}
    form = next((node for node in capture.ancestors(own) if nodes[node].tag == "form"), None)
    if form is not None and capture.shapes[shape].kind == "input":
        found |= {capture.shapes[each].node for each in design.shapes_in(form) if capture.shapes[each].kind == "input"}
    alike = (node for node in found if 0.8 <= nodes[node].box[3] / max(nodes[own].box[3], 1) <= 1.25)
    return design.roles.together(own, alike)

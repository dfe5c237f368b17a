"""What a designer would try before giving up an edit that breaks a rule."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from vflow_live.page.edits import Edit
from vflow_live.page.layout import Layout
from vflow_live.search.design import Design, pixels
from vflow_live.search.moves.size import resized, sizes
from vflow_live.search.wording import in_one_sentence

Repair = Callable[[Design, Sequence[int], Layout], Edit | None]
"""From the shapes that break a rule, and the layout in which they do, to a further edit."""


def grow_the_heading(design: Design, shapes: Sequence[int], after: Layout) -> Edit | None:
    model, font = design.model, design.capture.layout.font
    text = next((own for shape in shapes if (own := model.at(shape))), None)
    if not text or not (heading := model.heading_of(text)):
        return None
    enough = [size for size in sizes(design, heading.shape, every=True) if size >= 1.2 * after.font[text.shape]]
    return resized(design, heading.shape, enough[0]) if enough and font[heading.shape] < enough[0] else None


def grow_the_frame(design: Design, shapes: Sequence[int], _: Layout) -> Edit | None:
    """A set height becomes a least height."""
    around = (node for shape in shapes for node in design.capture.ancestors(design.capture.shapes[shape].node)[1:6])
    node = next((each for each in around if 0 < (pixels(design.styles[each]["height"]) or 0) < 400), None)
    if node is None or design.styles[node]["overflow-x"] in ("auto", "scroll"):
        return None
    changes = design.rule(design.parallel(node), {"height": "auto", "min-height": design.styles[node]["height"]})
    return Edit("size", "scale", "Let its frame grow with it", changes, "height", cost=0.5)


def grow_the_button(design: Design, shapes: Sequence[int], _: Layout) -> Edit | None:
    buttons = [shape for shape in shapes if design.capture.shapes[shape].kind == "button"]
    nodes = sorted({node for shape in buttons for node in design.alike(shape)})
    changes = design.rule(nodes, {"min-width": "max-content"}) if nodes else ()
    return Edit("size", "scale", "Let the button grow with its label", changes, "width", cost=0)


REPAIRS: dict[str, list[Repair]] = {
    "outranks-heading": [grow_the_heading],
    "cut-off": [grow_the_button, grow_the_frame],
    "leaves-frame": [grow_the_frame],
    "overlap": [grow_the_frame],
    "squeezed": [grow_the_button],
    "text-wraps": [grow_the_button],
}


def repaired(design: Design, edit: Edit, rule: str, shapes: Sequence[int], after: Layout) -> Edit | None:
    """The edit together with what may mend the rule that it breaks."""
    mends = (repair(design, shapes, after) for repair in REPAIRS.get(rule, ()) if edit.kind == "size")
    if not (mend := next((each for each in mends if each and each.changes and not each.excludes(edit)), None)):
        return None
    if not mend.reach.isdisjoint(design.elements(design.capture.starts[design.path])):  # it may grow further by itself
        return replace(edit, brings=replace(mend, move=edit.move))
    return replace(
        edit,
        description=in_one_sentence([edit.description, mend.description]),
        changes=design.merged([*edit.changes, *mend.changes]),
        reach=edit.reach | mend.reach,
        cost=edit.cost + mend.cost,
        weaker=None,
    )

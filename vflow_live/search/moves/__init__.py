"""The playbook. Each move is offered wherever it can apply; the page's meaning and the rules refuse the rest."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from vflow_live.page.edits import Edit
from vflow_live.search.design import Design
from vflow_live.search.moves import buttons, colour, columns, feature, highlight, order, pinning, shorten, size

Move = Callable[[Design], Iterable[Edit]]
"""Its name is the id of its edits."""

MOVES: list[Move] = [
    buttons.promote,
    buttons.quiet,
    highlight.single_out,
    highlight.set_apart,
    colour.strengthen,
    order.reorder,
    columns.swap,
    columns.rebalance,
    columns.widen,
    columns.align,
    feature.put_first,
    feature.scale_item,
    feature.span_row,
    shorten.close_spaces,
    shorten.shrink_picture,
    shorten.hide,
    shorten.hide_sticker,
    pinning.pin,
    size.enlarge,
    size.restore,
    size.demote,
]


def possible_edits(design: Design, kinds: Collection[str]) -> list[Edit]:
    """Every edit of these kinds, once. A change of colour that comes with padding or weight is one of size too."""
    unique: dict[object, Edit] = {}
    for edit in (edit for move in MOVES for edit in _edits_of(move, design)):
        if edit.changes and edit.kind in kinds and (edit.kind != "colour" or not edit.reflows or "size" in kinds):
            unique.setdefault(frozenset(edit.changes), edit)
    return [edit for edit in unique.values() if not (design.roles.separate and _joins_what_is_separate(design, edit))]


def _edits_of(move: Move, design: Design) -> Iterator[Edit]:
    named: dict[Edit | None, Edit] = {}
    for edit in move(design):
        named[edit] = replace(edit, move=move.__name__, weaker=named.get(edit.weaker))
        yield named[edit]


def _joins_what_is_separate(design: Design, edit: Edit) -> bool:
    """Whether it sets the same properties on a separate element and on another of its sort."""
    capture = design.capture
    for separate in design.roles.separate if edit.kind != "layout" else ():
        own = capture.nodes[separate]
        sets = [dict(change.declarations).keys() for change in edit.changes if own.element in change.elements]
        alike = {
            each for change in edit.changes if dict(change.declarations).keys() in sets for each in change.elements
        }
        others = (place for place, node in enumerate(capture.nodes) if node.element in alike and node.tag == own.tag)
        if alike and any(not capture.holds(separate, other) for other in others):
            return True
    return False

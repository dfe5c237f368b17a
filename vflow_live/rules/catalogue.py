"""Every rule, with its id and its help. A new rule is a function in geometry.py and an entry here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from vflow_live.base.arrays import Ints
from vflow_live.page.edits import Edit
from vflow_live.page.layout import Layout
from vflow_live.rules import geometry
from vflow_live.rules.relations import Relations


@dataclass(frozen=True)
class Rule:
    id: str
    reason: str
    """Why an edit that breaks it is dropped."""
    help: str


@dataclass(frozen=True)
class LayoutRule(Rule):
    check: Callable[[Relations, Layout, Sequence[Edit]], Ints]


@dataclass(frozen=True)
class Violation:
    rule: Rule
    shapes: tuple[int, ...] = ()
    """Those of the capture that show it. Empty where it is the page as a whole."""

    @property
    def count(self) -> int:
        return len(self.shapes) or 1


AT_EVERY_WIDTH = [
    LayoutRule(
        "another-pattern",
        "the blocks that it moves are laid out in another way",
        "Columns are swapped only while they stand side by side, and a stack is reordered only while it is one.",
        geometry.another_pattern,
    ),
    LayoutRule(
        "bent",
        "the blocks that it moves would lose their shape",
        "Blocks that only change places keep their size and their line.",
        geometry.bent,
    ),
    LayoutRule(
        "squeezed",
        "something would be squeezed or would vanish",
        "No icon is pressed together, no picture loses half its size, and nothing vanishes unless the edit says so.",
        geometry.squeezed,
    ),
    LayoutRule(
        "swollen",
        "a button or a picture would swell",
        "A button or a picture does not fill whatever room a new layout gives it.",
        geometry.swollen,
    ),
    LayoutRule(
        "shrinks-instead",
        "it would shrink what it is meant to enlarge",
        "An edit that enlarges something never makes it smaller than the site does.",
        geometry.shrunk_instead,
    ),
    LayoutRule(
        "sideways-scroll",
        "the page would scroll sideways",
        "The page does not become wider than the window.",
        geometry.sideways_scroll,
    ),
    LayoutRule(
        "text-wraps",
        "text would wrap",
        "A label stays on one line. Longer text, or a heading that has grown, gains at most one line in three.",
        geometry.wrapped,
    ),
    LayoutRule(
        "cut-off",
        "content would be cut off",
        "Nothing is clipped, and no label sticks out of its button or field.",
        geometry.cut_off,
    ),
    LayoutRule(
        "off-screen",
        "content would be pushed off the screen",
        "The path, and whatever is in the upper half of the screen, stay on it, unless blocks change places.",
        geometry.off_screen,
    ),
    LayoutRule(
        "outranks-heading",
        "text would outgrow its heading",
        "A heading stays larger than the text under it, and a value larger than its caption.",
        geometry.outranked,
    ),
    LayoutRule(
        "row-alignment",
        "neighbours in a row would fall out of line",
        "Things that line up side by side still do.",
        geometry.left_its_row,
    ),
    LayoutRule(
        "column-alignment",
        "neighbours in a column would fall out of line",
        "Things that line up one below the other still do.",
        geometry.left_its_column,
    ),
    LayoutRule(
        "row-wraps", "a row would wrap", "A menu or a row of buttons stays on one line.", geometry.dropped_a_line
    ),
    LayoutRule(
        "leaves-frame",
        "content would leave its frame",
        "Content stays inside its card or bar, clear of the edge.",
        geometry.escaped,
    ),
    LayoutRule(
        "odd-gap",
        "a gap would look like a mistake",
        "The space between neighbours neither gapes nor collapses.",
        geometry.odd_gap,
    ),
    LayoutRule(
        "uneven-gutters",
        "cards would be unevenly spaced",
        "Cards that were evenly spaced stay so.",
        geometry.uneven_gutters,
    ),
    LayoutRule(
        "hollow-frame",
        "a frame would be left partly empty",
        "A card does not gain an empty stretch above or below its content.",
        geometry.hollow_frame,
    ),
    LayoutRule(
        "too-small",
        "text or a control would be too small",
        "Controls, and text under 18 px, do not shrink. With `bold` they stop at 24 px and 12 px.",
        geometry.too_small,
    ),
    LayoutRule(
        "out-of-range",
        "text would be too far from the site's own size",
        "At every width, text stays within the range that `--strength` allows.",
        geometry.out_of_range,
    ),
    LayoutRule(
        "distorted",
        "a picture would lose its proportions",
        "Pictures are not stretched, and lose at most a third to cropping.",
        geometry.distorted,
    ),
    LayoutRule(
        "overlap",
        "content would overlap or crowd",
        "Nothing newly overlaps or touches anything else, and text keeps clear of a painted section above it.",
        geometry.overlapping,
    ),
]
AT_EVERY_HEIGHT = [rule for rule in AT_EVERY_WIDTH if rule.check is not geometry.off_screen]
"""For lower and taller windows, where the fold may fall anywhere."""
AT_OWN_WIDTH = [
    *AT_EVERY_WIDTH,
    LayoutRule(
        "orphan",
        "a word would be left alone on a line",
        "A resized heading leaves no short word alone on its last line, or before a `<br>`.",
        geometry.orphan,
    ),
]
"""For the width that the designer looks at. Line ends fall differently at every other."""
UNDER_ORNAMENT = Rule(
    "under-ornament",
    "a decoration would lie over text",
    "No text newly lies under a decoration, such as a pattern of dots.",
)
ONTO_PICTURE = Rule(
    "onto-picture",
    "text would run into a picture",
    "Text on a plain backdrop does not grow or move into the busy part of a picture.",
)
CONTRAST = Rule(
    "contrast",
    "text would lose contrast with what is behind it",
    "Text does not fall below the contrast of WCAG AA, or further below it, on its real backdrop.",
)
PATH_HIDDEN = Rule("path-hidden", "part of the path would be hidden", "Every component of the path still shows.")
RULES: list[Rule] = [*AT_OWN_WIDTH, CONTRAST, UNDER_ORNAMENT, ONTO_PICTURE, PATH_HIDDEN]


def violations(
    page: Relations, after: Layout, edits: Sequence[Edit] = (), rules: Sequence[LayoutRule] = AT_EVERY_WIDTH
) -> Iterator[Violation]:
    """`edits` are those that gave the layout `after`, where they are known."""
    if pinned := [element for edit in edits for element in edit.pins]:  # it lies over the page, and is meant to
        after = Layout(after.sideways, after.rows * ~page.among(pinned)[:, None])
    for rule in rules:
        if len(broken := rule.check(page, after, edits)):
            yield Violation(rule, tuple(shape for shape in broken.tolist() if shape >= 0))

"""Which other orders of some blocks keep the meaning of a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, zip_longest

from vflow_live.page import words
from vflow_live.page.model import HEADS, PageModel
from vflow_live.page.purpose import could_head
from vflow_live.page.survey import PageComponent

LARGE_PICTURE = 160
"""The height from which a picture is a block of its own, in pixels."""
_LINE = 40
"""The most letters of a line that may stand above its headline."""
_MENU = 5
"""The fewest links that make one."""


@dataclass(frozen=True, eq=False)
class Run:
    """Blocks that follow each other and move as one, such as a label and its field."""

    nodes: list[int]
    components: list[PageComponent]
    meanings: frozenset[str]

    @property
    def is_picture(self) -> bool:
        """It may carry a badge, or the arrows of a gallery."""
        areas = [(each.kind == "image", each.box.w * each.box.h) for each in self.components]
        pictured = sum(area for is_image, area in areas if is_image)
        is_worded = sum(each.kind == "text" and bool(each.words) for each in self.components) > 3
        return pictured > 0.8 * sum(area for _, area in areas) and not is_worded and self.meanings.isdisjoint(HEADS)

    @property
    def is_headed(self) -> bool:
        """Whether it starts with a heading, after any picture or eyebrow."""
        worded = [each for each in self.components if each.words and each.kind == "text" and not each.floats]
        return not self.meanings.isdisjoint(HEADS) and any(map(could_head, worded[:2]))

    @property
    def height(self) -> float:
        return max(each.box.y + each.box.h for each in self.components) - min(each.box.y for each in self.components)

    @property
    def is_line(self) -> bool:
        is_short = sum(len(each.words) for each in self.components) <= _LINE
        fits = self.height < 2.5 * max(each.font for each in self.components)
        return is_short and fits and self.meanings <= {"text", "subtitle", "price", "picture", "decoration"}

    @property
    def is_fixture(self) -> bool:
        """Menus and footers stay where visitors expect them. A list of short links is a menu, whatever its markup."""
        entries = sum(
            bool(each.href) and "li" in each.tags and 0 < len(each.words) <= _LINE for each in self.components
        )
        is_a_menu = entries >= max(_MENU, 0.75 * len(self.components))
        return is_a_menu or sum(bool(each.zone or each.pinned) for each in self.components) > len(self.components) / 2

    @property
    def is_whole(self) -> bool:
        """Whether it makes sense wherever it stands."""
        return self.is_picture or len(self.components) >= 3

    def sends(self, other: "Run") -> bool:
        """Whether it holds the button that sends the fields of another, which must therefore come first."""
        fields = [each for each in other.components if each.kind == "input" and not each.switches and not each.zone]
        buttons = [each for each in self.components if each.kind == "control" and each.emphasis and not each.href]
        asked = [each for each in other.components if each.kind in ("input", "control") or each.words.endswith(":")]
        in_one_form = any("form" in button.tags[: button.shared_depth(each)] for button in buttons for each in asked)
        return in_one_form or (len(fields) > 1 and bool(buttons) and "field" not in self.meanings)

    def continues(self, other: "Run") -> bool:
        """Whether it is a link such as "Read more", which must follow the text of another."""
        reads_on = any(len(each.words) <= _LINE and words.READS_ON.search(each.words) for each in self.components)
        return reads_on and not self.is_headed and any(len(each.words) > _LINE for each in other.components)


class Order:
    """Some blocks in the order of the document. Another order is given as the indices of their `runs`."""

    def __init__(self, model: PageModel, nodes: Sequence[int]) -> None:
        self._model = model
        inside = [model.inside(node) for node in nodes]
        single = [Run([node], own, frozenset(map(model.meaning, own))) for node, own in zip(nodes, inside, strict=True)]
        self.runs = single[:1]
        opens_a_list = False
        for place, (run, following) in enumerate(zip_longest(single[1:], single[2:]), 1):
            last, is_opened = self.runs[-1], opens_a_list
            opens_a_list = following is not None and self._opens_a_list(last, run, following)
            if (
                is_opened
                or (self._gap(last, run) < 2 and (self._is_an_edge(run) or self._is_an_edge(single[place - 1])))
                or self._gap(last, run) < -4
                or _leads_into(last, run)
                or (_hangs_on(last, run) and not opens_a_list and not _leads_into(run, following))
            ):
                self.runs[-1] = Run(
                    last.nodes + run.nodes, last.components + run.components, last.meanings | run.meanings
                )
            else:
                self.runs.append(run)

    def _gap(self, upper: Run, lower: Run) -> float:
        above, below = (self._model.capture.nodes[node].box for node in (upper.nodes[-1], lower.nodes[0]))
        return below[1] - above[1] - above[3]

    def _is_an_edge(self, run: Run) -> bool:
        """Whether it is a wave or the like, which leads from the ground of one section into that of the next."""
        _, _, width, height = self._model.capture.nodes[run.nodes[0]].box
        is_one_picture = [each.kind for each in run.components] == ["image"]
        return is_one_picture and width > max(3.5 * height, 0.9 * self._model.capture.size[0])

    def _opens_a_list(self, above: Run, run: Run, below: Run) -> bool:
        """Whether it is a line such as "Everything in Basic, plus", by its words or by how near it stands."""
        if not run.components or not run.is_line or "price" in run.meanings:
            return False
        leads_on = words.OPENS_A_LIST.search(run.components[-1].words)
        is_a_list = self._model.capture.nodes[below.nodes[0]].tag in ("ul", "ol")
        return is_a_list and bool(leads_on or self._gap(run, below) < 0.6 * self._gap(above, run))

    def allows(self, order: Sequence[int]) -> bool:
        at = {run: place for place, run in enumerate(order)}
        passes = [(a, b) for a, b in combinations(range(len(order)), 2) if at[b] < at[a]]
        if not all(self._may_pass(self.runs[a], self.runs[b], at[b] + 1 == at[a]) for a, b in passes):
            return False
        worded = [run for run in order if not self.runs[run].is_picture]
        return all(_are_together(worded if is_open else order, group) for group, is_open in self._groups)

    def _may_pass(self, upper: Run, lower: Run, lands_on_it: bool) -> bool:
        """Whether the lower may go above the upper."""
        model = self._model
        if not upper.components or not lower.components or upper.is_fixture or lower.is_fixture:
            return False
        if lower.sends(upper) or lower.continues(upper):
            return False
        if lower.nodes[0] in (items := model.items_of(upper.nodes[0])):
            return not model.are_in_order(items)
        if upper.is_picture:
            return not lower.is_picture
        heads_it = any(lower.components[0].place in self._sections.get(each, ()) for each in upper.components)
        if heads_it or "headline" in upper.meanings or self._opening in upper.components or self._is_bare(upper):
            is_an_eyebrow = lower.is_line and "headline" in upper.meanings
            return lands_on_it and (is_an_eyebrow or lower.is_picture) and self._is_bare(upper)
        if lower.is_headed and self._is_loose(upper):
            return False
        steers_it = bool(upper.meanings & {"choice", "field"}) and not upper.is_headed and lower.is_whole
        if steers_it or ("action" in lower.meanings and self._is_a_caption(upper)):
            return False
        actions = (each for each in lower.components if model.meaning(each) == "action" and not lower.is_headed)
        reasons = {reason for action in actions for reason in model.reasons_for(action, self._components)}
        is_introduced = "field" in lower.meanings and not lower.is_headed and not _are_prose(upper)
        return reasons.isdisjoint(upper.components) and not is_introduced and not _are_prose(upper, lower)

    def _is_bare(self, run: Run) -> bool:
        """Whether it is a heading, without what that heads."""
        return run.is_headed and len(run.components) <= 3 and "action" not in run.meanings

    def _is_a_caption(self, run: Run) -> bool:
        """Whether it starts with a short line that completes the heading or the price above it."""
        above = self.runs[max(self.runs.index(run) - 1, 0)]
        first, *rest = (Run([node], self._model.inside(node), run.meanings & {"text"}) for node in run.nodes[:2])
        opens_the_rest = bool(rest) and self._opens_a_list(above, first, rest[0])
        is_a_line = run.is_line or (bool(first.components) and first.is_line and not opens_the_rest)
        return is_a_line and above is not run and (self._is_bare(above) or "price" in above.meanings)

    def _is_loose(self, run: Run) -> bool:
        """Whether it needs a heading beside it, so that no other section may come between."""
        parents = {self._model.capture.nodes[each.nodes[0]].parent for each in self.runs if self._is_bare(each)}
        return not run.is_headed and (not run.is_whole or self._model.capture.nodes[run.nodes[0]].parent in parents)

    @cached_property
    def _opening(self) -> PageComponent | None:
        """The first heading of the page, if that shows at once. Its block is the hero, however small its type."""
        model = self._model
        first = (each for each in model.survey.components if each.box.y < model.capture.size[1] and not each.zone)
        return next((each for each in first if model.meaning(each) in HEADS and not model.item_of(each.node)), None)

    @cached_property
    def _components(self) -> list[PageComponent]:
        return [each for run in self.runs for each in run.components]

    @cached_property
    def _sections(self) -> dict[PageComponent, range]:
        """For the largest heading of each run."""
        headings = (
            [each for each in run.components if self._model.meaning(each) in HEADS and not each.floats]
            for run in self.runs
        )
        largest = (max(own, key=lambda each: each.font) for own in headings if own)
        return {each: self._model.headed_by(each) for each in largest}

    @cached_property
    def _groups(self) -> list[tuple[frozenset[int], bool]]:
        """Runs that nothing may come between: a list, and a section. Pictures come and go in that of the headline."""
        runs = {place: run for place, run in enumerate(self.runs) if run.components}
        lists = {
            frozenset(place for place, run in runs.items() if run.nodes[0] in items)
            for items in (self._model.items_of(run.nodes[0]) for run in runs.values())
        }
        sections = [
            (
                frozenset(
                    place for place, run in runs.items() if run.components[len(run.components) // 2].place in span
                ),
                self._model.meaning(heading) == "headline",
            )
            for heading, span in self._sections.items()
        ]
        return [*((each, False) for each in lists), *sections]


def _leads_into(upper: Run, lower: Run | None) -> bool:
    """A label stays with its field, and an eyebrow or an emblem with its heading."""
    if not upper.components or not lower:
        return not upper.components
    if all(each.kind == "icon" for each in upper.components):  # such as the stars of a rating
        return True
    is_an_emblem = upper.is_picture and upper.height < LARGE_PICTURE
    is_a_label = "label" in upper.meanings and upper.meanings <= {"label", "link"}
    return is_a_label or ((upper.is_line or is_an_emblem) and lower.is_headed and not lower.is_whole)


def _hangs_on(upper: Run, lower: Run) -> bool:
    """Small print stays with what it is about, thumbnails with their picture, and a paragraph with the one before."""
    if not lower.components or (_are_prose(upper, lower) and upper.meanings | lower.meanings <= {"text", "subtitle"}):
        return True
    bottom, font = (
        max(each.box.y + each.box.h for each in upper.components),
        max(each.font for each in upper.components),
    )
    is_close = lower.components[0].box.y - bottom <= 16
    is_small_print = lower.is_line and max(each.font for each in lower.components) < font
    explained = not upper.is_headed and bool(upper.meanings & {"price", "action", "picture", "field"})
    return is_close and ((is_small_print and explained) or (upper.is_picture and lower.is_picture))


def _are_prose(*runs: Run) -> bool:
    return all(not run.is_headed and any(len(each.words) > 70 for each in run.components) for run in runs)


def _are_together(order: Sequence[int], group: frozenset[int]) -> bool:
    places = [place for place, run in enumerate(order) if run in group]
    return not places or places[-1] - places[0] == len(places) - 1

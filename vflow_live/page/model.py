"""The one description of a page: what each component is, what it belongs to, and what must come before it."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from vflow_live.page import words
from vflow_live.page.capture import Capture
from vflow_live.page.purpose import Purpose, could_head, purpose_of
from vflow_live.page.roles import Roles
from vflow_live.page.structure import is_sorted
from vflow_live.page.survey import PageComponent, Survey

Meaning = Literal[
    "headline", "heading", "subtitle", "price", "label", "text",
    "action", "link", "choice", "field", "picture", "decoration",
]  # fmt: skip
HEADS: tuple[Meaning, ...] = ("headline", "heading")
_MOST_WORDINGS = 4
"""Of controls that really lead to one place."""
_SHORT = 48
"""The most letters of a label or a line."""


class Plan(NamedTuple):
    node: int
    price: PageComponent
    button: PageComponent


@dataclass(frozen=True, eq=False)
class PageModel:
    """It goes by structure and style. Words only tip the balance, so that it holds in any language."""

    capture: Capture
    roles: Roles
    survey: Survey
    ordered: Collection[int] = ()
    """Elements that the user says are in a meaningful order."""

    @cached_property
    def purpose(self) -> Purpose:
        return purpose_of(self.survey)

    def at(self, shape: int) -> PageComponent | None:
        """None for a frame or a block, and for what lies too far down."""
        return self._by_shape.get(shape)

    def drawn(self, component: PageComponent) -> int:
        """The element of the shape that it is, or is in."""
        return self.capture.node_of(component.shape).element

    def inside(self, node: int) -> list[PageComponent]:
        first, last = (bisect_left(self._nodes, each) for each in (node, self.capture.nodes[node].end))
        return self.survey.components[first:last]

    def meaning(self, component: PageComponent) -> Meaning:
        if component not in self._meanings:
            self._meanings[component] = self._meaning(component)
        return self._meanings[component]

    def _meaning(self, own: PageComponent) -> Meaning:
        if own.kind == "input":
            return "choice" if own.switches else "field"
        if own.kind == "control" and words.letters(own.words) < 2 and not self.survey.is_choice(own):
            steps_a_field = any(each.kind == "input" for each in self.survey.around(own, 2)) and not own.href
            return "choice" if steps_a_field and own.words in ("+", "-", "\N{MINUS SIGN}") else "link"
        if own.kind == "control":
            is_action = (own.emphasis > 2 if own.zone else own.emphasis) or words.COMMITS.search(own.words)
            is_action = is_action or own is self.purpose.action
            return "choice" if self.survey.is_choice(own) else "action" if is_action else "link"
        if own.ornament and not own.linked and not own.zone and not self._is_the_product(own):
            return "decoration"
        return self._meaning_of_text(own) if own.kind == "text" else "picture"

    def is_a_sticker(self, own: PageComponent) -> bool:
        """A small decoration that floats over the layout, and says nothing."""
        is_small = own.box.w * own.box.h < self.survey.screen[0] * self.survey.screen[1] / 6
        return own.floats and is_small and not own.words and self.meaning(own) == "decoration"

    def _is_the_product(self, own: PageComponent) -> bool:
        headline, offer = self.purpose.headline, self.purpose.offer
        is_sold = headline and offer and self.survey.price_of(offer) and own.shared_depth(headline) > 3
        return bool(is_sold) and own.tags[-1] == "img"

    def _meaning_of_text(self, own: PageComponent) -> Meaning:
        before = self.survey.components[own.place - 1] if own.place else own
        after = self.survey.components[min(own.place + 1, len(self.survey.components) - 1)]
        if (own is self.purpose.headline and self.item_of(own.node) is None) or (own.level == 1 and could_head(own)):
            return "headline"
        if words.is_currency(own.words) or (self.survey.price_of(own) and words.letters(own.words) < 20):
            return "price"
        beside = [each for each in self.survey.around(own, 2) if each.place > own.place]
        following = next(
            (each for each in beside if each.box.y > own.box.y + own.box.h / 2 or each.kind == "input"), after
        )
        names_it = following.kind == "input" or (following.kind == "control" and self.survey.is_choice(following))
        names_it = names_it or own.words.endswith(":")
        if "label" in own.tags or (names_it and len(own.words) <= _SHORT and own.font < 22):
            return "label"
        backs = (
            before.kind == "text" and could_head(before) and before.font > own.font and len(own.words.encode()) >= 24
        )
        if not could_head(own) or (backs and len(own.words) > _SHORT):
            return "subtitle" if backs else "text"
        # One that heads only a button is an offer, set large.
        return "text" if after.kind == "control" and self._follows_a_heading(own) else "heading"

    def _follows_a_heading(self, own: PageComponent) -> bool:
        earlier = (each for each in self.survey.around(own, 4) if each.place < own.place and each.font > own.font)
        return any(could_head(each) and each.line[:-1] == own.line[:-1] for each in earlier)

    def headed_by(self, heading: PageComponent) -> range:
        """The places of a heading and of all that belongs under it."""

        def rivals(node: int) -> list[int]:
            others = (each for each in self.inside(node) if each is not heading and each.font > heading.font - 1)
            return [each.place for each in others if self.meaning(each) in HEADS]

        section = heading.line[-2]
        for outer in heading.line[-3::-1]:
            is_only_its_head = len(self.inside(section)) <= 3 and not self.items_of(section)
            if not is_only_its_head and (rivals(outer) or heading.place - self.inside(outer)[0].place > 3):
                break
            section = outer
        ends = [place for place in rivals(section) if place > heading.place]
        return range(heading.place, min([*ends, self.inside(section)[-1].place + 1]))

    def heading_of(self, own: PageComponent) -> PageComponent | None:
        earlier = (each for each in reversed(self.survey.components[: own.place]) if self.meaning(each) in HEADS)
        return next((each for each in earlier if own.place in self.headed_by(each)), None)

    def item_of(self, node: int) -> int | None:
        """The card, row or entry of several components that a node is, or is part of."""
        return next(
            (each for each in self.capture.ancestors(node)[:7] if self.inside(each)[1:] and self.items_of(each)), None
        )

    def is_in_a_slider(self, node: int) -> bool:
        """Whether it is in a row that is meant to be wider than its place."""
        boxes = (
            (self.capture.nodes[each].box, [self.capture.nodes[child].box for child in self.capture.flow(each)])
            for each in self.capture.ancestors(node)[1:7]
        )
        return any(
            row[1:] and row[0][1] == row[-1][1] and abs(row[-1][0] - row[0][0]) + row[-1][2] > own[2] + 48
            for own, row in boxes
        )

    def is_on_a_slide(self, own: PageComponent) -> bool:
        """Slides that fade stand in no row, and are known by their classes."""
        classes = (self.capture.nodes[each].classes for each in own.line[2:])
        return self.is_in_a_slider(own.node) or any(map(words.SLIDES.search, classes))

    @cached_property
    def plans(self) -> list[list[Plan]]:
        """Each list whose items have a price and a button, and no photo."""
        prices = (each for each in self.survey.components if not each.zone and self.survey.price_of(each))
        items = (
            next((node for node in each.line[-2:-9:-1] if self._plan(node) and self.items_of(node)), None)
            for each in prices
        )
        lists = dict.fromkeys(tuple(self.items_of(item)) for item in items if item is not None)
        found = [[plan for item in each if (plan := self._plan(item))] for each in lists if len(each) <= 6]
        return [each for each in found if len(each) > 1]

    def _plan(self, node: int) -> Plan | None:
        inside = self.inside(node)
        if len(inside) > 80 or any(each.is_a_photo for each in inside):
            return None
        price = max(filter(self.survey.price_of, inside), key=lambda each: each.font, default=None)
        buttons = (
            each for each in inside if each.kind == "control" and each.emphasis and words.letters(each.words) > 1
        )
        button = max(buttons, key=lambda each: each.emphasis, default=None)
        return Plan(node, price, button) if price and button else None

    def section_of(self, node: int) -> int | None:
        """The block that holds the list in which a node is, and that list's heading if it has one."""
        line = self.capture.ancestors(node)
        if (item := self.item_of(node) or next(filter(self.items_of, line[:2]), None)) is None:
            return None
        largest = max((each.font for each in self.inside(item) if each.level), default=0)
        around = line[line.index(item) + 1 :][:3]
        headed = (outer for outer in around if any(each.level and each.font > largest for each in self.inside(outer)))
        return next(headed, around[-1])

    def reasons_for(self, action: PageComponent, among: Sequence[PageComponent]) -> list[PageComponent]:
        """Those that must come before an action: its choices and fields, and its price or else its subtitle."""
        earlier = [each for each in among if each.place < action.place]
        reason = "price" if any(self.meaning(each) == "price" for each in earlier) else "subtitle"
        is_asked = reason == "price" or action.fields or not action.href
        wanted = (reason, "choice", "field") if is_asked else (reason,)
        return [each for each in earlier if self.meaning(each) in wanted]

    def items_of(self, node: int) -> list[int]:
        """The siblings with which a node forms a list, such as the plans of a price list. Empty if it is in none."""
        if node not in self._lists:
            self._lists[node] = self._items_of(node)
        return self._lists[node]

    def _items_of(self, node: int) -> list[int]:
        parent = self.capture.nodes[node].parent
        if parent < 0 or self.capture.nodes[node].tag in ("section", "p"):
            return []
        own, tag = self._parts(node), self.capture.nodes[node].tag
        siblings = [each for each in self.capture.children[parent][:60] if self.capture.nodes[each].tag == tag]
        siblings = [each for each in siblings if self.roles.of[each] == self.roles.of[node] or len(own) > 2]
        alike = [each for each in siblings if len(own & (theirs := self._parts(each))) > 0.55 * len(own | theirs)]
        return alike if len(alike) > 1 and node in alike else []

    def _parts(self, node: int) -> set[tuple[object, ...]]:
        if node not in self._kinds:
            inside = (own for own in self.inside(node) if not own.ornament or own.kind != "text")
            self._kinds[node] = {(own.kind, own.tags, own.level) for own in inside}
        return self._kinds[node]

    def are_in_order(self, items: Sequence[int]) -> bool:
        """Whether they are numbered, dated or sorted, or are set in a stagger that another order would break."""
        nodes = self.capture.nodes
        line = [nodes[node] for node in self.capture.ancestors(items[0])[:3]]
        if any(node.tag in ("ol", "nav", "tbody") or words.SEQUENCE.search(node.classes) for node in line):
            return True
        inside = [self.inside(item) for item in items]
        if any(nodes[item].element in self.ordered for item in items) or not all(inside) or inside[0][0].zone:
            return True
        prices = [[each for each in own if self.survey.price_of(each) and not each.struck] for own in inside]
        ladder = [max(own, key=lambda each: each.font).words for own in prices if own]  # a plan may have none
        texts = [[each.words for each in own if each.words and self.meaning(each) != "price"] for own in inside]
        columns = [list(column) for column in zip(*texts, strict=False)]
        has_photos = all(any(each.is_a_photo for each in own) for own in inside)
        rungs = list(dict.fromkeys(ladder))
        are_plans = not has_photos and all(
            any(each.emphasis for each in own if each.kind == "control") for own in inside
        )
        if are_plans and (len(rungs) == 1 or is_sorted(rungs)):
            return True
        if any(map(_counts_up, columns[:3])) or any(map(is_sorted, [ladder, *columns])):
            return True
        tops = [own[0].box.y for own in inside]
        staggered = self.capture.axis_of(nodes[items[0]].parent) == "across" and max(tops) - min(tops) > 20
        return staggered or all(any(map(words.DATED.search, own[:3])) for own in texts)

    @cached_property
    def _meanings(self) -> dict[PageComponent, Meaning]:
        return {}

    @cached_property
    def _lists(self) -> dict[int, list[int]]:
        return {}

    @cached_property
    def _kinds(self) -> dict[int, set[tuple[object, ...]]]:
        return {}

    @cached_property
    def _nodes(self) -> list[int]:
        return [each.node for each in self.survey.components]

    @cached_property
    def _by_shape(self) -> dict[int, PageComponent]:
        return {each.shape: each for each in reversed(self.survey.components)}


def _counts_up(texts: Sequence[str]) -> bool:
    """Or down, as steps and ranks do."""
    numbers = [int(found[1]) for text in texts if (found := words.NUMBERED.match(text))]
    return len(numbers) == len(texts) and {b - a for a, b in pairwise(numbers)} in ({1}, {-1})


def twins(capture: Capture, roles: Roles, shape: int) -> list[int]:
    """The other controls that lead where this one does: by their address or, where neither has one, by their words.

    The same button of another item, such as another plan's, is none, nor is another part of a card that is one link.
    An address that many controls share is a placeholder, and says nothing.
    """
    own = capture.shapes[shape]
    if own.kind not in ("button", "link") or not (own.address or (own.kind == "button" and own.text)):
        return []
    line, parallel = capture.ancestors(own.node), {*roles.parallel(own.node)}

    def is_of_another_item(node: int) -> bool:
        theirs = capture.ancestors(node)
        first, second = (
            next((each for each in a[::-1] if each not in b), -1) for a, b in ((line, theirs), (theirs, line))
        )
        a, b = capture.nodes[first], capture.nodes[second]
        are_alike = a.tag == b.tag != "section" and abs(a.box[2] - b.box[2]) < 0.25 * a.box[2] and first != own.node
        return node in parallel or (are_alike and len(line) == len(theirs))

    same = [
        place
        for place, other in enumerate(capture.shapes)
        if other.kind in ("button", "link") and other.address == own.address and other.node != own.node
        if own.address or (other.kind == "button" and other.text == own.text)
    ]
    is_a_placeholder = len({capture.shapes[place].text for place in same}) > _MOST_WORDINGS
    apart = (place for place in same if capture.node_of(place).control != capture.node_of(shape).control)
    return [] if is_a_placeholder else [place for place in apart if not is_of_another_item(capture.shapes[place].node)]

"""The components of a capture as their markup and styles describe them. See injector/capture/survey.js."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from vflow_live.page import words
from vflow_live.page.capture import Capture
from vflow_live.page.colour import NEUTRAL, Colour, chroma, contrast, mixed, stands_out
from vflow_live.page.components import Box, label


@dataclass(frozen=True, eq=False)
class PageComponent:
    place: int
    """In the order of the document."""
    shape: int
    node: int
    """That of its shape or, in a paragraph of nothing but links, of one link."""
    element: int
    kind: Literal["control", "text", "image", "icon", "input"]
    words: str
    box: Box
    """Of its element, with any padding."""
    line: list[int]
    """The nodes of its ancestors from the root down, and last its own."""
    tags: tuple[str, ...]
    """The tags of that line."""
    font: float
    level: int
    """1 to 6 for a heading, else 0."""
    zone: Literal["", "menu", "aside", "footer"]
    """Empty in the page's content."""
    names: str
    """Its classes and its id."""
    href: str
    ink: Colour
    strength: float
    """How opaque its text is, from 0 to 1."""
    ground: Colour | None
    behind: Colour | None
    """The colours inside and around a control's box. None is a picture."""
    outlined: bool
    padded: bool
    linked: bool
    pinned: bool
    switches: bool
    """It opens a menu or chooses an option, and leads nowhere."""
    checked: bool
    struck: bool
    """Crossed out, as an old price is."""
    fields: int
    """How many the form of a control has."""
    searches: bool
    code: bool
    scrolls: bool
    """It is in something that visitors can scroll sideways."""
    covered: bool
    """A fixed bar or an empty layer lies over it."""
    floats: bool
    """It lies over the layout, and takes no room in it."""
    ornament: bool

    @property
    def name(self) -> str:
        return label(self.kind, self.words)

    @property
    def is_filled(self) -> bool:
        if self.ground is None or self.behind is None:
            return self.ground != self.behind
        return stands_out(self.ground, self.behind)

    @property
    def is_a_photo(self) -> bool:
        """By its markup and size, unlike an icon or a logo."""
        return self.tags[-1] == "img" and self.box.h > 120

    @property
    def is_chosen(self) -> bool:
        return self.checked or bool(words.CHOSEN.search(self.names))

    @cached_property
    def emphasis(self) -> float:
        """How much it is meant to look like the primary button. A label that cannot be read has lost its fill."""
        ground = self.ground
        if self.is_filled:
            return 3 + 0.4 * (ground is None or chroma(ground) >= NEUTRAL)
        is_button = self.padded or self.outlined or bool(words.BUTTON.search(self.names))
        legibility = contrast(mixed(ground, self.ink, self.strength), ground) if ground else 5 * self.strength
        if is_button and not self.zone and legibility < 2.5:
            return 3.4 if not self.outlined or ground != self.behind else 2.4
        return 1.8 if is_button else 0

    def shared_depth(self, other: "PageComponent") -> int:
        """How many ancestors the two have in common."""
        return sum(map(operator.eq, self.line, other.line))

    def is_peer_of(self, other: "PageComponent") -> bool:
        """Whether they are the same part of two items, such as the buttons of two cards."""
        if self.tags != other.tags or len(self.line) - self.shared_depth(other) < 2 or abs(self.font - other.font) >= 1:
            return False
        own, theirs = set(self.names.split()), set(other.names.split())
        if len(own | theirs) <= 4:  # as in btn-primary and btn-secondary
            own, theirs = ({name.split("-")[0] for name in names} for names in (own, theirs))
        return len(own & theirs) >= min(len(own), len(theirs)) / 3


@dataclass(frozen=True, eq=False)
class Banner:
    """What lies over the page until a visitor answers it."""

    element: int
    words: str
    box: Box
    share: float
    """Of the screen."""
    parts: list[int]
    veiled: list[int]
    """The elements in it, and the components under it."""


@dataclass(frozen=True)
class BrokenPicture:
    """One that failed to load."""

    element: int
    box: Box
    file: str


@dataclass(frozen=True)
class Survey:
    screen: tuple[int, int]
    components: list[PageComponent]
    """Without those in banners, and those that are `covered`."""
    banners: list[Banner]
    covered: list[PageComponent]
    broken: list[BrokenPicture]

    @classmethod
    def unpack(cls, capture: Capture, data: Mapping[str, Any]) -> "Survey":
        def component(place: int, facts: dict[str, Any]) -> PageComponent:
            node, line = capture.nodes[facts["node"]], capture.ancestors(facts["node"])[::-1]
            facts |= {name: tuple(facts[name]) for name in ("ink", "ground", "behind") if facts[name]}
            return PageComponent(
                place,
                element=node.element,
                box=Box(*node.box),
                line=line,
                tags=tuple(capture.nodes[each].tag for each in line),
                linked=node.control >= 0,
                pinned=node.pinned,
                **facts,
            )

        in_order = sorted(data["components"], key=lambda facts: facts["node"])
        showing = [component(*each) for each in enumerate(facts for facts in in_order if not facts["covered"])]
        covered = [component(0, facts) for facts in in_order if facts["covered"]]
        banners = [Banner(**each | {"box": Box(*each["box"])}) for each in data["banners"]]
        broken = [BrokenPicture(**each | {"box": Box(*each["box"])}) for each in data["broken"]]
        return cls(capture.size, showing, banners, covered, broken)

    def around(self, component: PageComponent, reach: int) -> list[PageComponent]:
        return self.components[max(component.place - reach, 0) : component.place + reach + 1]

    def price_of(self, component: PageComponent) -> str:
        """Its words if they are a price, with a currency sign that stands beside it in an element of its own."""
        signs = (
            each.words
            for each in self.around(component, 1)
            if words.is_currency(each.words) and len(component.line) - component.shared_depth(each) <= 2
        )
        whole = component.words if words.is_price(component.words) else next(signs, "") + component.words
        return whole if component.kind == "text" and words.is_price(whole) else ""

    def name(self, component: PageComponent) -> str:
        return label(component.kind, self.price_of(component) or component.words)

    def is_choice(self, control: PageComponent) -> bool:
        """Whether it switches something, or is one of a row of options, where a fill says which is chosen."""
        row = [
            each for each in self.around(control, 4) if each.kind == "control" and each.line[:-1] == control.line[:-1]
        ]
        plain = not any(each.href or " " in each.words or words.COMMITS.search(each.words) for each in row)
        is_a_switch = not control.href and len(row) > 1 and any(each.is_chosen for each in row)
        return control.switches or is_a_switch or (len(row) > 2 and plain and sum(each.is_filled for each in row) <= 1)

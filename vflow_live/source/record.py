"""What a run recorded about a variant's edits (see variant/origins.py), read back from its folder."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from vflow_live.api.saved import result_file, saved_result
from vflow_live.base.errors import InputError
from vflow_live.browser.device import Device
from vflow_live.variant.specificity import Specificity, specificity

WIDEST = 100_000
"""Stands for no upper limit to a range of widths."""
Widths = tuple[int, int]
T = TypeVar("T")
_UNLESS_ASKED = {"prefers-contrast": "(prefers-contrast: no-preference)", "forced-colors": "(forced-colors: none)"}


class Unplaced(Exception):
    """An edit has no certain place in the source. The message says why."""

    def __init__(self, reason: str, *places: str) -> None:
        super().__init__(reason)
        self.places = places


@dataclass(eq=False)
class Node:
    """An element of the page."""

    tag: str
    id: str
    classes: list[str]
    words: str
    place: int
    """Among the siblings that could be drawn, from 0."""
    inline: list[str]
    parent: Node | None
    leading: str = ""
    """Its line height: a ratio, a length or `normal`."""

    @property
    def lineage(self) -> list[Node]:
        """From itself up to the root."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes


class Rank(NamedTuple):
    """Of two declarations that are not important, the greater wins."""

    layer: int
    specificity: Specificity
    order: float


@dataclass(eq=False)
class Rule:
    """One selector of a rule, as the browser got it."""

    selector: str
    order: int
    layer: int
    states: list[str]
    media: list[str]
    widths: list[list[int]]
    uncertain: bool
    nodes: list[Node]
    count: int
    """How many elements of the page it matches."""
    values: dict[str, str]
    """By longhand. A value is empty where it is not plain."""
    important: list[str]
    url: str
    file: str
    """As a dev server names it."""
    sources: list[tuple[str, int]]
    """Files and lines, from a source map."""
    list: str
    """All selectors of the rule."""

    @cached_property
    def rank(self) -> Rank:
        return Rank(self.layer, specificity(self.selector), self.order)

    @property
    def queries(self) -> Sequence[str]:
        """Its media queries, without a mere `screen`, which a link to its sheet may have given it."""
        return [each for each in self.media if not re.fullmatch(r"([a-z]+, )*(only )?screen(, [a-z]+)*", each)]

    @property
    def depends_on_width_alone(self) -> bool:
        features = re.findall(r"\(([^()]*)\)", " ".join(self.media))
        return not self.uncertain and all(re.search(r"(?<!device-)width", each) for each in features)

    def holds(self, low: int, high: int) -> bool:
        """At any of these widths."""
        return any(start <= high and low <= end for start, end in self.widths)


@dataclass(eq=False)
class Target:
    """Some elements, and what an edit sets on them."""

    selector: str
    declarations: dict[str, str]
    spared: list[str]
    """The states in which the site's own styles stay."""
    states: dict[str, dict[str, str]]
    longhands: dict[str, list[str]]
    nodes: list[Node]
    twins: list[Node]
    """Other elements with the same tag and classes."""
    count: int
    complete: bool
    """Whether `nodes` and `twins` are all there are."""
    settings: Sequence[str] = ()
    """Of `print`, `screen`, `prefers-contrast` and `forced-colors`, those for which the site styles what this sets."""
    namesakes: int | None = None
    """How many other elements have the tag and the words of one of its own. None if that was not recorded."""
    winner: str | None = None
    """By DevTools, the selectors of the strongest rule that sets any of this. Empty for no rule, None if unknown."""

    @property
    def is_traced(self) -> bool:
        """Whether the site's rules are recorded for all of its elements."""
        return 0 < self.count <= len(self.nodes)

    @cached_property
    def sets(self) -> set[str]:
        return {longhand for name in self.declarations for longhand in self.longhands[name]}


@dataclass(eq=False)
class Screen:
    """The page on one viewport."""

    device: Device
    rules: list[Rule]
    rem: float
    heading: str
    colours: dict[str, str]
    """Of the utility classes that the page defines, without `bg-` or `text-`."""
    tailwind: bool
    """Whether the page loads styles that Tailwind compiled."""
    looks: dict[str, Any]
    edits: list[Origin]
    sheets: Sequence[str] = ()
    """The addresses of the stylesheets that the page links for every screen."""


@dataclass(eq=False)
class Origin:
    """An edit as data."""

    screen: Screen = field(repr=False)
    targets: list[Target]
    min_width: int | None
    max_width: int | None
    min_height: int | None
    max_height: int | None
    scheme: str | None
    spares_touch: bool
    theme: str
    guard: str
    precedence: int

    def __post_init__(self) -> None:
        sizes = self.min_width, self.max_width, self.min_height, self.max_height
        if self.scheme not in (None, "light", "dark") or not all(isinstance(size, int | None) for size in sizes):
            raise ValueError("not the conditions of an edit")

    @property
    def widths(self) -> Widths:
        return self.min_width or 0, self.max_width or WIDEST

    @property
    def settings(self) -> set[str]:
        return {setting for target in self.targets for setting in target.settings}

    @property
    def spares_print(self) -> bool:
        """Whether it would undo the site's styles for print, or put a bar on every printed page."""
        return "print" in self.settings or any("position" in target.sets for target in self.targets)

    @property
    def features(self) -> list[str]:
        """What a new rule's media query asks besides a width."""
        return self.limits + [query for setting, query in _UNLESS_ASKED.items() if setting in self.settings]

    @property
    def limits(self) -> list[str]:
        """The features that are the edit's own."""
        heights = {"min-height": self.min_height, "max-height": self.max_height}
        found = [f"({name}: {size}px)" for name, size in heights.items() if size]
        found += [f"(prefers-color-scheme: {self.scheme})"] * bool(self.scheme)
        return found + ["(not (pointer: coarse))"] * self.spares_touch

    def rivals(self, target: Target, in_states: bool = False) -> list[Rule]:
        """The site's rules that set what the target does, on its elements and within its widths. Strongest first."""
        found = [
            rule
            for rule in self.screen.rules
            if bool(rule.states) == in_states
            and rule.holds(*self.widths)
            and not target.sets.isdisjoint(rule.values)
            and not set(target.nodes).isdisjoint(rule.nodes)
        ]
        return sorted(found, key=lambda rule: rule.rank, reverse=True)

    def winners(self, target: Target) -> list[Rule]:
        """Those that give its elements their present values. Strongest first."""
        rivals = self.rivals(target)
        widths = {max(self.widths[0], start) for rule in rivals for start, _ in rule.widths}
        won = {
            next((rule for rule in rivals if name in rule.values and node in rule.nodes and rule.holds(at, at)), None)
            for name in target.sets
            for node in target.nodes
            for at in widths
        }
        return [rule for rule in rivals if rule in won]


@dataclass(frozen=True)
class SavedEdit:
    description: str
    selector: str
    css: str
    origin: Origin | None
    """None if the run recorded none."""


@dataclass(frozen=True)
class SavedVariant:
    address: str
    title: str
    everywhere: bool
    edits: list[SavedEdit]
    screens: list[Screen]


def load(place: Path, name: str | None) -> SavedVariant:
    file = result_file(place)
    with saved_result(file) as result:
        variants = {each["name"]: each for each in result["variants"]} if "variants" in result else {"a": result}
        if not any(each["edits"] for each in variants.values()):
            raise InputError(f"{file.parent} has nothing to write: no edit helped. Try another path.")
        if name is None and len(variants) > 1:
            raise InputError(f"{file.parent} holds several variants. Choose with --variant: {', '.join(variants)}.")
        chosen = (name or next(iter(variants))).lower().removeprefix("variant-").removesuffix(".css")
        if chosen not in variants:
            raise InputError(f"{file.parent} has no variant {name!r}. Choose from: {', '.join(variants)}.")
        return _variant(result | variants[chosen])


def _variant(result: dict[str, Any]) -> SavedVariant:
    origins: dict[int, Origin] = {}
    screens = []
    for shown, recorded in zip(result["screens"], result.get("origins", []), strict=False):
        if recorded:
            own = [n for n, edit in enumerate(result["edits"]) if edit["viewport"] == shown["viewport"]]
            nodes = _nodes(recorded["nodes"])
            rules = [_made(Rule, each, nodes=[nodes[n] for n in each["nodes"]]) for each in recorded["rules"]]
            screen = _made(Screen, recorded, device=_made(Device, recorded["device"]), rules=rules, edits=[])
            screens.append(screen)
            for number, edit in zip(own, recorded["edits"], strict=True):
                origins[number] = _made(Origin, edit, screen=screen, targets=list(_targets(edit, nodes)))
                screen.edits.append(origins[number])
    edits = [
        SavedEdit(str(edit["description"]), str(edit["selector"]), str(edit["css"]), origins.get(number))
        for number, edit in enumerate(result["edits"])
    ]
    address = str(result.get("final_url") or result["target"])
    return SavedVariant(address, str(result["title"]), bool(result["settings"].get("everywhere")), edits, screens)


def _nodes(recorded: list[dict[str, Any]]) -> list[Node]:
    nodes = [_made(Node, each, parent=None) for each in recorded]
    for node, each in zip(nodes, recorded, strict=True):
        parent = nodes[each["parent"]] if each["parent"] >= 0 else None
        if parent and node in parent.lineage:
            raise ValueError("an element lies within itself")
        node.parent = parent
    return nodes


def _targets(edit: dict[str, Any], nodes: list[Node]) -> Iterator[Target]:
    for each in edit["targets"]:
        own, twins = ([nodes[number] for number in each[key]] for key in ("nodes", "twins"))
        yield _made(Target, each, nodes=own, twins=twins)


def _made(kind: type[T], recorded: dict[str, Any], **given: object) -> T:
    names = {each.name for each in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in recorded.items() if name in names} | given)

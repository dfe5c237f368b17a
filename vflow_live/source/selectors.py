"""Selectors for a new rule that reach a target's elements, and nothing else on this page or on any other."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vflow_live.source.changes import NewClasses
from vflow_live.source.elements import Elements
from vflow_live.source.names import comparable, local_name, module_of, names_in, scope_of
from vflow_live.source.project import Project
from vflow_live.source.record import Node, Origin, Rule, ShortSelector, Target, Unplaced
from vflow_live.source.rules import Written
from vflow_live.source.styles import Sheet
from vflow_live.source.tree import COMPONENTS, PAGES, STYLES, is_a
from vflow_live.source.usage import Usage
from vflow_live.source.utilities import UTILITY
from vflow_live.variant.guard import marks_in
from vflow_live.variant.specificity import Specificity, specificity

LONGEST = 90
"""Characters of a selector that a reviewer can still read."""
_BY_ATTRIBUTE, _BY_TAG, _NEW_CLASS, _BY_PLACE, _GUARDED, _AS_SHIPPED = 3, 4, 6, 8, 10, 14
"""What each costs. A selector of names costs one for each."""
_IN_SHARED_COMPONENT = 5
_COMMON_MODULES = {"index", "page", "layout", "style", "styles"}
"""File names that do not tell one CSS module from another."""
_LAYOUT_CLASS = re.compile(
    r"(app|root|main|row|col|container|wrap|wrapper|flex|grid|text|bg|d|[mp][trblxyse]?|align|justify)(-|$)"
)
_KINDS = {
    "article": "card",
    "a": "link",
    "button": "button",
    "p": "text",
    "span": "text",
    "h2": "title",
    "h3": "title",
    "img": "image",
}
_NAMES_THE_PAGE = re.compile(r""":has\((link\[rel="canonical"|meta\[property="og:url"|a\[aria-current)""")


class Anchor(NamedTuple):
    """A place for a new rule: beside one of the site's own, or else at the end of a sheet."""

    sheet: Sheet
    rule: Rule | None = None
    written: Written | None = None

    @property
    def scope(self) -> str:
        return scope_of(self.rule.selector) if self.rule else ""


class Choice(NamedTuple):
    cost: int
    text: str
    specificity: Specificity
    is_anchors: bool = False
    """Whether it is the selector of the anchor's own rule."""
    classes: tuple[NewClasses, ...] = ()


def new_classes(target: Target) -> tuple[str, str]:
    """A name for elements that have none of their own, and a spare one that also suits their twins."""
    node = target.nodes[0]
    names = (name for each in node.lineage for name in (*each.classes, each.id))
    telling = (name for name in names if re.fullmatch(r"[a-z][a-z_-]{2,}", name) and not UTILITY.fullmatch(name))
    base = next((name for name in telling if not _LAYOUT_CLASS.match(name)), "page")
    words = re.findall(r"(?<!\w)[a-z]{2,12}(?!\w)", node.words.lower()) if len(target.nodes) == 1 else []
    words = words if len(words) <= 3 else words[:1]  # a label, or else the start of a card or a text
    return "-".join([base, *(words or ["featured"])]), f"{base}-{_KINDS.get(node.tag, 'item')}"


def _place_among_twins(target: Target) -> tuple[str, str] | None:
    """What must stand before and after a class that the twins have too, for it to match the one element."""
    node = target.nodes[0]
    if len(target.nodes) == 1 and all(twin.nth != node.nth for twin in target.twins):
        return "", f":nth-child({node.nth})"
    taken = {(each.tag, each.nth) for twin in target.twins for each in twin.lineage[1:]}
    free = [each for each in node.lineage[1:4] if (each.tag, each.nth) not in taken and each.tag.isalnum()]
    return (f"{free[0].tag}:nth-child({free[0].nth}) ", "") if free and len(target.nodes) == 1 else None


class Selectors:
    def __init__(self, project: Project, usage: Usage, elements: Elements) -> None:
        self._project = project
        self._usage = usage
        self._elements = elements
        self._given: dict[str, object] = {}
        """What each new class is for: the selector of its elements, or its tag."""

    def choices(self, origin: Origin, target: Target, anchor: Anchor) -> Iterator[Choice]:
        mark = self._mark(origin)
        is_component = anchor.scope or anchor.sheet.is_module
        intrudes = bool(is_component) and not self._usage.file_is_own(anchor.sheet.file)
        for exact, built in self._exact(target, anchor):
            choice = exact._replace(cost=exact.cost + _IN_SHARED_COMPONENT * intrudes)
            names = names_in(built)
            if any(self._usage.is_borrowed(local_name(name[1:]) or name[1:]) for name in names):
                continue
            if self._keeps_to_page(anchor, names):
                yield choice
            elif mark and not re.match(r"(html|body|:root)\b", built) and not self._is_on_body(target, names):
                weight = specificity(f"{mark} {built}")
                yield Choice(choice.cost + _GUARDED, f"{foreign(mark, anchor)} {choice.text}", weight)
        yield from self._with_new_class(origin, target, anchor)

    def _exact(self, target: Target, anchor: Anchor) -> Iterator[tuple[Choice, str]]:
        """Those that are right on this page, each with what it will be built into."""
        rule, written = anchor.rule, anchor.written
        if rule and written and rule.count == target.count and set(target.nodes) <= set(rule.nodes):
            yield Choice(0, written.selector, rule.rank.specificity, is_anchors=True), rule.selector
        for short in target.short:
            if text := _spelled(short, target, anchor):
                built = short.above + short.join + short.own + _weight_of_scope(anchor)
                cost = len(names_in(built)) + _BY_PLACE * built.count(":nth") + _BY_TAG * (short.own[0] not in ".#")
                yield (
                    Choice(cost + (short.depth > 3) + _BY_ATTRIBUTE * ("[" in short.own), text, specificity(built)),
                    built,
                )
        is_global = not anchor.scope and not anchor.sheet.is_module
        if is_global and "[class" not in target.selector:
            yield Choice(_AS_SHIPPED, target.selector, specificity(target.selector)), target.selector

    def _keeps_to_page(self, anchor: Anchor, names: list[str]) -> bool:
        file, usage = anchor.sheet.file, self._usage
        if anchor.sheet.is_module:
            within = file if not is_a(file, COMPONENTS) else ""
            owned = (usage.name_is_own(local, within) for name in names if (local := local_name(name[1:])))
            if any(owned) if within else usage.file_is_own(file):
                return True
        elif (anchor.scope or is_a(file, PAGES) or self._is_only_linked(file)) and usage.file_is_own(file):
            return True
        return usage.is_whole_site or any(usage.name_is_own(name[1:]) for name in names if not local_name(name[1:]))

    def _is_only_linked(self, file: str) -> bool:
        """A bundler may put a stylesheet that one page imports on all of them. A template may link one by code."""
        users, name = self._usage.users(file), file.rpartition("/")[2]
        naming = {each for each in self._project.holding(name) if not is_a(each, STYLES)}
        return all(is_a(user, PAGES) for user in users) and naming.issubset(users)

    def _is_on_body(self, target: Target, names: list[str]) -> bool:
        outer = target.nodes[0].lineage[-2:]
        return any(name[1:] in (node.id, *node.classes) for node in outer for name in names)

    def _mark(self, origin: Origin) -> str:
        """A selector for the body or the root of this page alone, from the marks of the variant's guard."""
        marks = marks_in(f":where(:root{origin.guard}) ")
        for mark in sorted(marks, key=len):
            name = re.fullmatch(r":has\((?:body)?[.#]([\w-]+)\)", mark)
            if name and self._usage.name_is_own(name[1]):
                return mark[5:-1] if mark.startswith(":has(body") else f"body{mark}"
        return next((f":root{mark}" for mark in marks if _NAMES_THE_PAGE.match(mark)), "")

    def _with_new_class(self, origin: Origin, target: Target, anchor: Anchor) -> Iterator[Choice]:
        """Where one tag renders several elements, as in a loop, all get the class, and a position picks one."""
        wanted: Sequence[str] = new_classes(target)
        before = after = ""
        try:
            tags = self._elements.tags_of_page(target)
        except Unplaced:
            return
        if is_looped := any(tag in self._elements.candidates(twin) for tag in tags for twin in target.twins):
            if not (place := _place_among_twins(target)):
                return
            wanted, (before, after) = wanted[1:], place
        is_in_scope = not anchor.scope or (not before and all(tag.file == anchor.sheet.file for tag in tags))
        if anchor.sheet.is_module or not is_in_scope:
            return
        owner = tags[0] if is_looped else target.selector
        unused = (each for each in wanted if each not in origin.screen.taken)
        free = (each for each in unused if all(each in tag.classes for tag in tags) or not self._project.holding(each))
        if not (name := next((each for each in free if self._given.setdefault(each, owner) == owner), "")):
            return
        shared = [each for each in target.nodes[0].classes if all(each in node.classes for node in target.nodes)]
        shared = [each for each in shared if re.fullmatch(r"[a-z][\w-]*", each) and not UTILITY.fullmatch(each)]
        added = tuple(NewClasses(tag, [name]) for tag in tags)
        for names in ([*shared[:count], name] for count in range(min(len(shared), 2) + 1)):
            for tag in ("", target.nodes[0].tag * (len({node.tag for node in target.nodes}) == 1)):
                text = before + tag + "".join(f".{each}" for each in names) + after
                cost = _NEW_CLASS + len(names) - 1 + bool(tag) + _BY_PLACE * is_looped
                yield Choice(cost, text, specificity(text + _weight_of_scope(anchor)), classes=added)


def _weight_of_scope(anchor: Anchor) -> str:
    """What a component's compiler adds to each of its selectors, at the least."""
    rule = anchor.rule
    adds = rule and anchor.scope and specificity(comparable(rule.selector)) < rule.rank.specificity
    return "[scope]" if adds else ""


def foreign(compound: str, anchor: Anchor) -> str:
    """A part of a selector for an element that the anchor's component does not render."""
    is_confined = anchor.sheet.is_module or (anchor.scope and not anchor.scope.startswith("data-v"))
    return f":global({compound})" if is_confined else compound


def _spelled(short: ShortSelector, target: Target, anchor: Anchor) -> str | None:
    """As the anchor's sheet must write it. None if that cannot be done without a generated name."""
    parts = [(short.above, [node.lineage[short.depth :][0] for node in target.nodes[:1]]), (short.own, target.nodes)]
    above, own = (_compound(text, nodes, anchor) if text else "" for text, nodes in parts)
    if above is None or own is None:
        return None
    is_local = [bool(each) and not each.startswith(":global") for each in (above, own)]
    if anchor.scope.startswith("data-v") and not _all_have(target.nodes, anchor.scope):
        return f"{above}{short.join}:deep({own})" if above and _all_have(parts[0][1], anchor.scope) else None
    if anchor.sheet.is_module and not any(local_name(name[1:]) for name in names_in(f"{short.above} {short.own}")):
        return None
    return above + short.join + own if any(is_local) else None


def _all_have(nodes: list[Node], scope: str) -> bool:
    return all(scope in node.scopes for node in nodes)


def _compound(text: str, nodes: list[Node], anchor: Anchor) -> str | None:
    names = [name[1:] for name in names_in(text)]
    built = [name for name in names if local_name(name)]
    if anchor.sheet.is_module and anchor.rule:
        own = [name[1:] for name in names_in(anchor.rule.selector) if local_name(name[1:])]
        modules = set(map(module_of, own)) - _COMMON_MODULES
        if built and built == names and all(name in own or module_of(name) in modules for name in built):
            return comparable(text, as_module=True)
        return None if built else foreign(text, anchor) if names else text
    if built or any(re.search(r"^(css|sc|jsx)-|^_|[a-zA-Z]\d+[a-zA-Z]\w*\d", name) for name in names):
        return None
    return foreign(text, anchor) if anchor.scope and not _all_have(nodes, anchor.scope) else text

"""Finds the block in the source that a rule of the page was built from."""

import contextlib
import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from vflow_live.source.elements import MOST_PARSED, Elements
from vflow_live.source.names import comparable, local_name, module_of, names_in, scope_of
from vflow_live.source.project import Project
from vflow_live.source.record import WIDEST, Node, Origin, Rule, Screen, Target, Unplaced
from vflow_live.source.styles import Block, Declaration, Sheet
from vflow_live.source.tree import COMPONENTS, PAGES, STYLES, is_a, nearest, stem_of
from vflow_live.source.usage import Usage
from vflow_live.source.values import Values, plain, sides

_ALWAYS_KEPT = re.compile(r"font-size|line-height|font-weight|color|background-color|(padding|margin)-(top|bottom)")
"""A build never drops or renames these, so a rule that has one in the source has it on the page."""
_SHORTHANDS = {"line-height": "font", "row-gap": "gap", "column-gap": "gap"}
_RELEASED = re.compile(r"[@/]v?\d+\.\d+\.\d+/")
"""As in the address of a package on a CDN."""


class Written(NamedTuple):
    """A rule as the source has it."""

    sheet: Sheet
    block: Block
    selector: str


class Rules:
    def __init__(
        self, project: Project, usage: Usage, elements: Elements, values: Values, origins: Sequence[Origin]
    ) -> None:
        self._project = project
        self._usage = usage
        self._elements = elements
        self._values = values
        self._known: dict[Rule, list[Written]] = {}
        self._homes: dict[str, str] = {}
        """The file of each component whose styles have been found."""
        self._selectors: dict[Sheet, dict[str, list[Written]]] = {}
        self._ours = {
            (longhand, plain(value, origin.screen.rem))
            for origin in origins
            for target in origin.targets
            for declaration in target.declarations.items()
            for longhand, value in sides(*declaration).items()
        }
        """What an earlier run of this patch may have written. It does not count as a change to the source."""

    def written(self, rule: Rule, screen: Screen) -> Written:
        if any(map(self.is_from_a_package, [*(file for file, _ in rule.sources), rule.file or rule.url])):
            raise Unplaced(f"its rule {rule.selector} comes from a package")
        if rule not in self._known:
            self._known[rule] = self._candidates(rule, screen)
        if len(found := self._known[rule]) != 1:
            raise Unplaced(f"no one rule in the source is {rule.selector}")
        if component := _component_of(rule):
            self._homes[component] = found[0].sheet.file
        return found[0]

    def is_from_a_package(self, path: str) -> bool:
        named = nearest(path, self._project.texts)
        is_copied = all(map(self._project.is_from_a_package, named)) if named else _RELEASED.search(path)
        return bool(is_copied or re.search("(node_modules|bower_components)/", path))

    def check_unchanged(self, origin: Origin, target: Target) -> None:
        """Raises Unplaced if the source gives the target's elements a value that the browser never got."""
        sheets: list[Sheet] = []
        for rule in origin.winners(target) if target.is_traced else ():
            named = nearest(rule.file or rule.url, self._project.texts)
            if len(named) == 1 and not self._may_bundle(named[0]) and not self.is_from_a_package(rule.url):
                sheets += self._project.sheets(named[0])
            with contextlib.suppress(Unplaced):
                sheets.append(self.written(rule, origin.screen).sheet)
        for sheet in dict.fromkeys(each for each in sheets if not is_a(each.file, COMPONENTS)):
            self._check_sheet(sheet, origin.screen, target)

    def _check_sheet(self, sheet: Sheet, screen: Screen, target: Target) -> None:
        last: dict[tuple[str, ...], tuple[Written, Declaration, str]] = {}
        for key, same in self._by_selector(sheet).items() if not sheet.is_module else ():
            for each in same if any(_surely_matches(key, node) for node in target.nodes) else ():
                conditions = [block.prelude for block in each.block.conditions]
                if all(prelude.startswith("@media") for prelude in conditions):
                    for own in each.block.declarations:  # a minifier drops those that a later one overrides
                        longhands = self._longhands(own, sheet).items()
                        last |= {(name, key, *conditions): (each, own, value) for name, value in longhands}
        rules = [rule for rule in screen.rules if not set(target.nodes).isdisjoint(rule.nodes)]
        for (name, *_), (each, own, value) in last.items():
            got = {plain(rule.values[name], screen.rem) for rule in rules if name in rule.values}
            is_new = name in target.sets and (here := plain(value, screen.rem)) and got.isdisjoint((here, None))
            if is_new and not self._is_ours(own, each, screen):
                raise Unplaced(f"the rule {each.selector} has changed since the run", self.place(each))

    def place(self, written: Written) -> str:
        return self._project.place(written.sheet.file, written.block.start)

    def _with_selector(self, rule: Rule) -> list[Written]:
        """In the files that the source map, the dev server or the address names, or else in any.

        A map is believed only if the selector is where it points: Sass leaves out some of its entries.
        """
        texts = self._project.texts
        if mapped := self._within([file for path, _ in rule.sources for file in nearest(path, texts)], rule):
            return mapped
        named = nearest(rule.file or rule.url, texts)
        if named and not any(map(self._may_bundle, named)):
            return self._within(named, rule)
        if (home := self._homes.get(_component_of(rule))) and (same := self._within([home], rule)):
            return same
        if beside := self._within(self._beside_its_elements(rule), rule):
            return beside
        files = self._spelling(rule)
        if len(files) > MOST_PARSED:
            raise Unplaced(f"{len(files):,} files could hold its rule; build the site with source maps")
        return self._within(files, rule)

    def _spelling(self, rule: Rule) -> list[str]:
        """The files with styles that have each word of the selector, which nesting may have taken apart."""
        words = re.findall(
            r"[A-Za-z\d]+", " ".join(names_in(comparable(rule.selector, True)) or [comparable(rule.selector)])
        )
        texts = self._project.texts
        files = self._project.holding(max(words, key=len)) if words else list(texts)
        styled = (file for file in files if is_a(file, STYLES) or "<style" in texts[file].lower())
        return [file for file in styled if all(word in texts[file] for word in words)]

    def _beside_its_elements(self, rule: Rule) -> list[str]:
        """For a component's own rule: the file that surely renders its elements, and the modules that this imports."""
        is_local = any(local_name(name[1:]) for name in names_in(rule.selector))
        tags = [self._elements.candidates(node) for node in rule.nodes if is_local or scope_of(rule.selector)]
        files = {found[0].file for found in tags if len(found) == 1 and (found[0].locals or not is_local)}
        if len(files) != 1:
            return []
        file = files.pop()
        imports = re.findall(r"""from\s*["'](\.[^"']*\.module\.\w+)["']""", self._project.texts[file])
        modules = [posixpath.normpath(posixpath.join(posixpath.dirname(file), path)) for path in imports]
        return [file, *(each for each in modules if each in self._project.texts)]

    def _within(self, files: list[str], rule: Rule) -> list[Written]:
        sheets = [
            sheet
            for file in dict.fromkeys(files)
            if is_a(file, (*STYLES, *COMPONENTS)) or (is_a(file, PAGES) and not rule.url)
            for sheet in self._project.sheets(file)
            if is_a(file, COMPONENTS) or not scope_of(rule.selector) or self._is_a_components(file)
        ]
        keys = {as_module: comparable(rule.selector, as_module) for as_module in (False, True)}
        return [
            each
            for sheet in sheets
            for each in self._by_selector(sheet).get(keys[sheet.is_module], [])
            if not sheet.is_module or keys[True] != keys[False] or ":global" in each.selector
        ]

    def _is_a_components(self, file: str) -> bool:
        return any(is_a(user, COMPONENTS) for user in self._usage.users(file))

    def _may_bundle(self, file: str) -> bool:
        """Whether the rules that a browser gets under this file's name may be written in others."""
        imports = re.search(r"@(import|use|forward)\b(?![^;]*//)", self._project.texts[file])
        return self._project.is_compiled(file) or bool(imports)

    def _by_selector(self, sheet: Sheet) -> dict[str, list[Written]]:
        if sheet not in self._selectors:
            found = self._selectors[sheet] = {}
            for block in sheet.root.descendants():
                for selector in block.selectors or [] if block.last_statement >= 0 else []:
                    found.setdefault(comparable(selector), []).append(Written(sheet, block, selector))
        return self._selectors[sheet]

    def _candidates(self, rule: Rule, screen: Screen) -> list[Written]:
        found = [each for each in self._with_selector(rule) if self._agrees(each, rule, screen)]
        found = [each for each in found if not self._is_another_pages(each.sheet.file)]
        modules = {module_of(name[1:]) for name in names_in(rule.selector) if local_name(name[1:])}
        mapped = {(name, line) for file, line in rule.sources for name in nearest(file, [e.sheet.file for e in found])}
        alike = [each for each in screen.rules if (each.selector, each.media) == (rule.selector, rule.media)]
        hints: list[Callable[[Written], object]] = [
            lambda each: any((each.sheet.file, line) in mapped for line in self._lines(each)),
            lambda each: each.sheet.file in {name for name, _ in mapped},
            lambda each: (
                each.block.last_call >= 0
                or not all(self._is_ours(own, each, screen) for own in each.block.declarations)
            ),
            lambda each: stem_of(each.sheet.file) in modules,
            lambda each: _covers(each.block, rule),
            lambda each: alike == [rule] and not rule.queries and not each.block.conditions,
        ]
        copies = [each for each in alike if (each.url, each.values) == (rule.url, rule.values)]
        for hint in hints:
            if len(found) == len(copies) and len({each.sheet for each in found}) == 1:  # a sheet keeps their order
                return [found[copies.index(rule)]]
            if len(found) > 1:
                found = [each for each in found if hint(each)] or found
        return found

    def _lines(self, written: Written) -> range:
        file, block = written.sheet.file, written.block
        return range(self._project.line(file, block.start), self._project.line(file, block.opening) + 1)

    def _is_another_pages(self, file: str) -> bool:
        is_page = is_a(file, (".html", ".htm")) and "<title" in self._project.texts[file]
        return is_page and not self._usage.is_this_page(file) and not self._usage.users(file)

    def _agrees(self, written: Written, rule: Rule, screen: Screen) -> bool:
        """Whether the block's conditions and plain values are those that the browser got."""
        sheet, block, _ = written
        conditions = [each.prelude for each in block.conditions]
        queries = [each for each in conditions if each.startswith("@media")]
        if (rule.queries and not conditions) or (queries and not rule.media):
            return False
        ranges = [self._values.widths(each, sheet) for each in conditions]
        if ranges and all(ranges):
            low, high = max(each[0] for each in ranges if each), min(each[1] for each in ranges if each)
            if rule.widths != [[low, min(high, WIDEST)]]:
                return False
        last: dict[str, tuple[Declaration, str]] = {}
        for own in block.declarations:
            last = {name: each for name, each in last.items() if not name.startswith(f"{own.name}-")}
            last |= {name: (own, value) for name, value in self._longhands(own, sheet).items()}
        for name, (own, value) in last.items():
            if own.start < block.last_call or self._is_ours(own, written, screen):
                continue
            if name not in rule.values and _ALWAYS_KEPT.fullmatch(name):
                return False
            here, there = plain(value, screen.rem), plain(rule.values.get(name, ""), screen.rem)
            if here and there and here != there:
                return False
        return True

    def _longhands(self, own: Declaration, sheet: Sheet) -> dict[str, str]:
        value = self._values.resolved(own.value, sheet)
        return {"background-color": value} if own.name == "background" and value[:1] == "#" else sides(own.name, value)

    def _is_ours(self, own: Declaration, written: Written, screen: Screen) -> bool:
        longhands = self._longhands(own, written.sheet).items()
        edited = {name for name, _ in self._ours}
        return all(
            (name, plain(value, screen.rem)) in self._ours or (name in edited and value.startswith("var("))
            for name, value in longhands
        )


def _surely_matches(selector: str, node: Node) -> bool:
    """False for a selector with more than tags, classes, ids and ancestors."""
    found = re.fullmatch(r"(?:(.+)([ >]))?([\w.#-]+)", selector)
    own = {node.tag, f"#{node.id}", *(f".{name}" for name in node.classes)}
    if not found or not own.issuperset(re.findall(r"[.#]?[\w-]+", found[3])):
        return False
    around = node.lineage[1 : 2 if found[2] == ">" else None]
    return not found[1] or any(_surely_matches(found[1], each) for each in around)


def _component_of(rule: Rule) -> str:
    """What the built rules of one component or CSS module share with no others. Empty if there is no such thing."""
    hashed = (name[1:] for name in names_in(rule.selector) if name[1] == "_" and local_name(name[1:]))
    return scope_of(rule.selector) or next(map(module_of, hashed), "")


def _covers(block: Block, rule: Rule) -> bool:
    """Whether the block could give all that the rule sets."""
    families = {own.name.split("-")[0] for own in block.declarations}
    return block.last_call >= 0 or all(
        name.split("-")[0] in families or _SHORTHANDS.get(name) in families
        for name in rule.values
        if _ALWAYS_KEPT.fullmatch(name) or name in _SHORTHANDS
    )

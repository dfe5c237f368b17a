"""Finds the styles of a page in its source: a place from which a new rule is sure to reach it."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from vflow_live.source.markup import Tag
from vflow_live.source.names import names_in, scope_of
from vflow_live.source.project import Project
from vflow_live.source.record import Origin, Rule, Unplaced
from vflow_live.source.rules import Rules
from vflow_live.source.styles import Sheet
from vflow_live.source.tree import PAGES, STYLES, is_a, nearest
from vflow_live.source.usage import Usage

_KNOWS_NESTING = re.compile(r"^vite\.config\.\w+$")
"""Vite flattens nested rules. Other builds may pass them to a minifier that drops them."""
_ADDRESS = re.compile(r"canonical|og:url|aria-current")
_BY_PLACE = r":(?:first|nth|only)-child"
_PLACED = re.compile(rf"(?<![\w.#-])(?P<counted>[\w.#-]++)(?::not\()?{_BY_PLACE}|\+\s*(?P<next>[\w.#-]+)")
_LAST_IS_PLACED = re.compile(rf"({_BY_PLACE}|\+ )[^ ]*$")
MOST_TRIED = 30
"""Rules of the page that are looked for in the source."""


class Home(NamedTuple):
    sheet: Sheet
    layer: int | None
    """The weakest layer in which a rule at its end may lie. None if nothing is known about the cascade there."""
    nests: bool = False
    """Whether a compiler that knows nested rules reads it."""


class Homes:
    def __init__(self, project: Project, usage: Usage, rules: Rules, tailwind: Sheet | None) -> None:
        self._project = project
        self._usage = usage
        self._rules = rules
        self._tailwind = tailwind
        self._new: dict[tuple[str, int], Sheet] = {}
        self._used: list[Home] = []

    def of(self, origin: Origin) -> Home:
        home = self._best(origin)
        self._used += [home] * is_a(home.sheet.file, STYLES)
        is_bundled = is_a(home.sheet.file, STYLES) and any(map(_KNOWS_NESTING.search, self._project.texts))
        return home._replace(nests=home.sheet.nests or is_bundled)

    def _best(self, origin: Origin) -> Home:
        """Styles that no other page loads come first, unless a name in the guard is known to be this page's alone."""
        top = max((rule.layer for rule in origin.screen.rules), default=0)
        page = [Home(sheet, top) for sheet in self._in_the_page()]
        if page and is_a(page[0].sheet.file, (".astro",)):
            return page[0]
        is_told_apart = self._usage.keeps_to_page(names_in(origin.guard))
        shared, refusals = [], []
        for home in self._loaded(origin, top):
            if obstacle := self._project.style_obstacle(home.sheet.file) or _flaw(home.sheet):
                refusals.append(Unplaced(f"{home.sheet.file} {obstacle}", home.sheet.file))
            elif is_told_apart or self._usage.styles_only_this_page(home.sheet.file):
                return home
            else:
                shared.append(home)
        if page and self._usage.file_is_own(page[0].sheet.file):  # and no shell for all routes of an app
            return page[0]
        if not _ADDRESS.search(origin.guard) and (beside := self._in_the_body(origin)):
            return Home(beside, top)
        if (shared := shared + page) and origin.guard:
            return shared[0]
        if shared:
            reason = "nothing tells this page from the others that load its styles; give its body an id"
            raise Unplaced(reason, shared[0].sheet.file)
        raise refusals[0] if refusals else self._without_styles(origin)

    def _without_styles(self, origin: Origin) -> Unplaced:
        for file in (file for url in origin.screen.sheets[::-1] for file in nearest(url, self._project.texts)):
            if self._project.is_compiled(file) and not self._project.is_from_a_package(file):
                return Unplaced(f"{file} is compiled; give --source the folder that it is built from", file)
        return Unplaced("the source has no stylesheet that the page is known to load")

    def _in_the_page(self) -> Iterator[Sheet]:
        """The last style element of the page's own file, or else a new one."""
        file = self._usage.page_file
        if not file or self._project.style_obstacle(file):
            return
        text, is_astro = self._project.texts[file], is_a(file, (".astro",))
        opening = "<style is:global>" if is_astro else "<style>"
        end = len(text) if is_astro else text.lower().find("</head>")
        own = [each for each in self._project.sheets(file) if each.end <= end and not _flaw(each)]
        own = [each for each in own if text.endswith(opening, 0, each.start)]
        may_be_skipped = own and re.search(r"\{[{%]|<[?%]|<noscript|<!--\[", text[: own[-1].end])
        if own and (not may_be_skipped or text[own[-1].end : end].strip() == "</style>"):
            yield own[-1]
        elif end >= 0 and (is_astro or not self._project.policies):
            at = len(text[:end].rstrip())
            yield self._new.setdefault((file, at), Sheet(file, text, at, at, opening=opening))

    def _in_the_body(self, origin: Origin) -> Sheet | None:
        """Where the page's template takes its head from another: a new style element before the edit's section."""
        file = self._usage.template_file
        if not file or self._project.obstacle(file) or self._project.policies:
            return None
        text = self._project.texts[file]
        around = [node for target in origin.targets for each in target.nodes[:1] for node in each.lineage]
        named = {(node.tag, node.id, *node.classes) for node in around if node.id or node.classes}
        found = [tag for tag in self._project.tags(file) if not tag.parent and _called(tag) in named]
        if len(found) != 1 or found[0].name in ("html", "body") or self._counts_siblings(origin, found[0]):
            return None
        at = len(text[: found[0].start].rstrip())
        return self._new.setdefault((file, at), Sheet(file, text, at, at, opening="<style>"))

    def _counts_siblings(self, origin: Origin, section: Tag) -> bool:
        """Whether a rule may know the section, or one after it, by a position that an element before it would shift."""
        later = [tag for tag in self._project.tags(section.file) if not tag.parent and tag.start >= section.start]
        names = [{tag.name, f"#{tag.id}", *(f".{name}" for name in tag.classes)} for tag in later]
        for rule in origin.screen.rules:
            is_its = any((node.tag, node.id, *node.classes) == _called(section) for node in rule.nodes)
            if is_its and _LAST_IS_PLACED.search(rule.selector):
                return True
        styles = [text for file, text in self._project.texts.items() if is_a(file, STYLES)]
        for text in (*styles, *(target.selector for target in origin.targets)):
            for found in _PLACED.finditer(text):
                parts = set(re.findall(r"[.#]?[\w-]+", found["counted"] or found["next"])) - {"div"}
                if parts and any(parts <= own for own in names):
                    return True
        return False

    def _loaded(self, origin: Origin, top: int) -> Iterator[Home]:
        """The stylesheets of the rules that the browser got: first for the edit's elements, then for those around."""
        yield from self._used  # so that the edits of a variant stand together
        if self._tailwind and is_a(self._tailwind.file, STYLES):
            yield Home(self._tailwind, top)
        lineage = [node for target in origin.targets for each in target.nodes[:1] for node in each.lineage]
        usable = [rule for rule in origin.screen.rules[::-1] if _is_global(rule)]
        ordered = list(dict.fromkeys([*(rule for node in lineage for rule in usable if node in rule.nodes), *usable]))
        for rule in ordered[:MOST_TRIED]:
            with contextlib.suppress(Unplaced):
                sheet = self._rules.written(rule, origin.screen).sheet
                if not sheet.is_module and is_a(sheet.file, (*STYLES, *PAGES)):
                    yield Home(sheet, rule.layer)
        for url in dict.fromkeys([*(rule.file or rule.url for rule in ordered), *origin.screen.sheets[::-1]]):
            for sheet in self._named(url):
                yield Home(sheet, top if len({rule.layer for rule in origin.screen.rules}) < 2 else None)

    def _named(self, url: str) -> list[Sheet]:
        """The one stylesheet that is served at an address, or compiled into what is."""
        stem = re.sub(r"(\.min)?(\.[\da-f]{8,})?\.css$", "", url)
        if stem == url or self._rules.is_from_a_package(url):
            return []
        named = (nearest(stem + suffix, self._project.texts) for suffix in (".scss", ".less", ".css"))
        files = next(filter(None, named), [])
        return [sheet for sheet in self._project.sheets(files[0]) if not sheet.is_module] if len(files) == 1 else []


def _called(tag: Tag) -> tuple[str | None, ...]:
    return tag.name, tag.id, *tag.classes


def _is_global(rule: Rule) -> bool:
    return not (rule.queries or rule.uncertain or rule.states or scope_of(rule.selector) or "\\" in rule.selector)


def _flaw(sheet: Sheet) -> str:
    return "" if sheet.is_whole else "has brackets or a comment that do not close"

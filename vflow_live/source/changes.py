"""Changes to source files: what they are, the text that they give, and their diff."""

import difflib
import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vflow_live.source.markup import Tag
from vflow_live.source.styles import Block, Sheet
from vflow_live.source.tree import RAZOR, is_a

_MODELS = 50
"""How many of the nearest rules show how a new one is laid out."""


class Splice(NamedTuple):
    file: str
    start: int
    end: int
    text: str


class NewClasses(NamedTuple):
    tag: Tag
    added: Sequence[str]
    removed: Sequence[str] = ()

    @property
    def file(self) -> str:
        return self.tag.file

    @property
    def start(self) -> int:
        return self.tag.start


class NewRule(NamedTuple):
    sheet: Sheet
    start: int
    beside: Block | None
    """The block that it follows, or else lies at the end of. It is laid out like that one."""
    media: str
    selector: str
    """Empty for the selector of the block around it."""
    declarations: Mapping[str, str]
    comment: str = ""
    within: str = ""
    """The selector of a new rule in which it is nested."""

    @property
    def file(self) -> str:
        return self.sheet.file

    @property
    def is_inside(self) -> bool:
        return self.beside is not None and self.start < self.beside.end

    @property
    def block(self) -> Block:
        """As it will be parsed."""
        block = (self.beside if self.is_inside else self.beside and self.beside.parent) or self.sheet.root
        for prelude in filter(None, (self.media, self.within, self.selector)):
            block = Block(prelude, self.start, self.start, block)
        return block


class NewValues(NamedTuple):
    """Declarations for a rule that the source has."""

    file: str
    block: Block
    declarations: Mapping[str, str]
    splices: Sequence[Splice]

    @property
    def start(self) -> int:
        return self.splices[0].start


Change = NewValues | NewClasses | NewRule


def newline_of(text: str, at: int) -> str:
    found = re.compile(r"\r\n?|\n").search(text, max(0, text.rfind("\n", 0, at) - 1))
    return found[0] if found else "\n"


def indent_at(text: str, at: int) -> str:
    line = text[max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1 : at].removeprefix("\ufeff")
    return line[: len(line) - len(line.lstrip(" \t"))]


def after_remarks(text: str, at: int) -> int:
    """Past a comment that ends the line."""
    found = re.compile(r"[ \t]*(/\*(?:(?!\*/)[^\r\n])*\*/|//[^\r\n]*)(?=[\r\n]|\Z)").match(text, at)
    return found.end() if found else at


def changed_texts(texts: Mapping[str, str], changes: Sequence[Change]) -> dict[str, str]:
    """The new text of each file that differs."""
    rules: dict[tuple[Sheet, int, bool], list[NewRule]] = defaultdict(list)
    lists: dict[Tag, list[NewClasses]] = defaultdict(list)
    splices: list[Splice] = []
    for change in changes:
        if isinstance(change, NewRule):
            rules[change.sheet, change.start, change.beside is None].append(change)
        elif isinstance(change, NewClasses):
            lists[change.tag].append(change)
        else:
            splices += change.splices
    splices += (splice for same in rules.values() for splice in _rule_splices(same))
    splices += (_class_splice(texts[tag.file], tag, own) for tag, own in lists.items())
    new: dict[str, str] = {}
    for file, start, end, text in sorted(dict.fromkeys(splices), key=lambda splice: splice[:3])[::-1]:
        old = new.get(file, texts[file])
        new[file] = old[:start] + text + old[end:]
    return {file: text for file, text in sorted(new.items()) if text != texts[file]}


def _class_splice(text: str, tag: Tag, changes: Sequence[NewClasses]) -> Splice:
    wanted = list(dict.fromkeys(name for each in changes for name in each.added))
    if not tag.span:
        quote = "'" if text.count("='") > text.count('="') else '"'
        return Splice(tag.file, tag.name_end, tag.name_end, f" {tag.class_attribute}={quote}{' '.join(wanted)}{quote}")
    start, end = tag.span
    written, added = text[start:end], [name for name in wanted if name not in tag.classes]
    for name in sorted({name for each in changes for name in each.removed} - set(wanted)):
        kind = re.match(r"(.*:)?-?[a-z]*", name)
        heir = next((each for each in added if kind and each.startswith(kind[0])), None)
        word = rf"(?<!\S){re.escape(name)}(?!\S)"
        if heir and (found := re.search(word, written)):
            written = written[: found.start()] + heir + written[found.end() :]
            added.remove(heir)
        written = re.sub(rf"\s+{word}|{word}\s*", "", written)
    kept = written.rstrip()
    written = " ".join(filter(None, [kept, *added])) + written[len(kept) :]
    needs_quotes = text[start - 1] not in "\"'`" and written != text[start:end]
    equals = "=" * (start == end and text[start - 5 : start].lower() == "class")
    return Splice(tag.file, start, end, f'{equals}"{written}"' if needs_quotes else written)


class _Layout(NamedTuple):
    """How a sheet writes its rules."""

    step: str = "  "
    is_spread: bool = True
    is_tight: bool = False
    has_braces_alone: bool = False

    def wrapped(self, prelude: str, lines: list[str]) -> list[str]:
        if not prelude:
            return lines
        opening = [prelude, "{"] if self.has_braces_alone else [prelude + ("{" if self.is_tight else " {")]
        return [*opening, *self.indented(lines), "}"]

    def indented(self, lines: list[str]) -> list[str]:
        return [self.step + line if line else "" for line in lines]

    def rule(self, selector: str, declarations: Mapping[str, str]) -> list[str]:
        body = [f"{name}:{'' if self.is_tight else ' '}{value};" for name, value in declarations.items()]
        is_one_line = selector and not self.is_spread and not self.is_tight
        return [f"{selector} {{ {' '.join(body)} }}"] if is_one_line else self.wrapped(selector, body)

    def lines(self, rules: Sequence[NewRule]) -> list[str]:
        groups: dict[tuple[str, str, str], dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        for rule in rules:
            groups[rule.comment, rule.media, rule.within][rule.selector] |= rule.declarations
        lines: list[str] = []
        for (comment, media, within), merged in groups.items():
            inner: list[str] = []
            for selector in sorted(merged, key=bool):
                inner += [""] * bool(inner and self.is_spread) + self.rule(selector, merged[selector])
            lines += [""] * bool(lines and self.is_spread) + [f"/* {comment} */"] * bool(comment)
            lines += self.wrapped(media, self.wrapped(within, inner))
        return lines


def _layout(sheet: Sheet, at: int) -> _Layout:
    text = sheet.text
    filled = (block for block in sheet.root.descendants() if block.declarations)
    if not (near := heapq.nsmallest(_MODELS, filled, key=lambda block: abs(block.end - at))):
        return _Layout()
    block, first = near[0], near[0].declarations[0]
    lead = text[block.opening + 1 : first.start]
    if not lead and not text[first.value_start - 1].isspace():
        return _Layout("", is_spread=False, is_tight=True)
    steps = (indent_at(text, each.declarations[0].start).removeprefix(indent_at(text, each.start)) for each in near)
    is_alone = text[block.start : block.opening].rstrip(" \t").endswith(("\n", "\r"))
    return _Layout(next(filter(None, steps), "  "), "\n" in lead or "\r" in lead, has_braces_alone=is_alone)


def as_css(rules: Sequence[NewRule]) -> str:
    return "\n".join(_Layout().lines(rules))


def _rule_splices(rules: Sequence[NewRule]) -> Iterator[Splice]:
    sheet, at, beside, is_inside = rules[0].sheet, rules[0].start, rules[0].beside, rules[0].is_inside
    text, newline, layout = sheet.text, newline_of(sheet.text, at), _layout(sheet, at)
    lines = layout.lines(rules)
    if re.search("[\udc80-\udcff]|@charset (?!.utf-8)", text, re.I):  # only a comment can have other letters
        lines = [line.encode("ascii", "replace").decode() if line.startswith("/*") else line for line in lines]
    if is_a(sheet.file, RAZOR):
        lines = [line.replace("@", "@@") for line in lines]
    if sheet.opening:
        lines = [sheet.opening, *layout.indented(lines), "</style>"]
    model = beside or next(reversed(sheet.root.children), None)
    indent = indent_at(text, model.start if model else at) + layout.step * is_inside
    if is_inside and beside and beside.last_statement == at:
        yield Splice(sheet.file, at, at, ";")
    if layout.is_tight:
        yield Splice(sheet.file, at, at, "".join(lines).replace("{#", "{ #"))  # which starts a comment in templates
    else:
        laid = "".join(newline + (indent + line if line else "") for line in lines)
        yield Splice(sheet.file, at, at, newline * layout.is_spread + laid)


def diff(old: Mapping[str, str], new: Mapping[str, str]) -> str:
    """For `git apply` or `patch -p1`, run in the root. With git's own header, paths would count from its repository."""
    lines: list[str] = []
    for file, text in new.items():
        before, after = (re.findall(r"[^\n]*\n|[^\n]+", each) for each in (old[file], text))
        lines += difflib.unified_diff(before, after, _quoted(f"a/{file}"), _quoted(f"b/{file}"))
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _quoted(path: str) -> str:
    escaped = re.sub(r'[\x00-\x1f"\\]', lambda found: f"\\{ord(found[0]):03o}", path)
    return f'"{escaped}"' if escaped != path else path + "\t" * (" " in path)

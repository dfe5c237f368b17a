"""Parses CSS, SCSS and Less into blocks and declarations, each with its exact place in the file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

DEEPEST = 100
MOST_SELECTORS = 1000
_ESCAPE = r"\\(?:\r\n|.)"
_STRING = rf""""(?:{_ESCAPE}|[^"\\\n])*"|'(?:{_ESCAPE}|[^'\\\n])*'"""
_INSERT = rf"[#@]\{{(?:{_STRING}|[^{{}}]|\{{[^{{}}]*\}})*+\}}"
_FILLED_STRING = "|".join(rf"{quote}(?:{_INSERT}|{_ESCAPE}|[^{quote}\\\n])*+{quote}" for quote in "\"'")
_URL = rf"""url\((?:{_ESCAPE}|[^"'()\\])*\)"""
_TOKENS = rf"""{_STRING}|{_URL}|{_ESCAPE}|{_INSERT}|[^\s\ufeff{{}}();"'\\/#@u]+|[^\s\ufeff]"""
_CSS = re.compile(rf"(?P<comment>/\*.*?(?:\*/|\Z)|<!--|-->)|{_TOKENS}", re.S | re.I)
_PREPROCESSED = re.compile(rf"(?P<comment>/\*.*?(?:\*/|\Z)|//[^\r\n]*)|{_FILLED_STRING}|{_TOKENS}", re.S | re.I)
_GAP = r"(?:\s|/\*.*?\*/)*+"
_DECLARATION = re.compile(rf"([$@*]?[\w-]+\*?|--\*){_GAP}:{_GAP}(.*?)\s*(!\s*(?:important|default))?$", re.S | re.I)
_CONDITION = re.compile(r"@@?(media|supports|container|include|variant)\b")
_COMMENT = re.compile(rf"({_STRING})|/\*.*?\*/|(?<![:\w/])//[^\n]*", re.S)


@dataclass(frozen=True)
class Declaration:
    name: str
    value: str
    start: int
    value_start: int
    is_important: bool = False


@dataclass(eq=False)
class Block:
    prelude: str
    start: int
    opening: int
    parent: Block | None
    end: int = 0
    """Just after its closing brace."""
    declarations: list[Declaration] = field(default_factory=list)
    children: list[Block] = field(default_factory=list)
    last_call: int = -1
    """Where it last takes declarations from elsewhere: a mixin, `@apply` or `@extend`."""
    last_statement: int = -1
    """The end of its last declaration or call, before any semicolon."""

    @property
    def lineage(self) -> list[Block]:
        """From itself outwards, without the sheet."""
        return [self, *self.parent.lineage] if self.parent else []

    @property
    def is_layer(self) -> bool:
        return self.prelude.startswith("@layer")

    @property
    def conditions(self) -> list[Block]:
        return [block for block in self.lineage if _CONDITION.match(block.prelude)]

    @cached_property
    def selectors(self) -> list[str] | None:
        """With nesting resolved. None where only a compiler could tell, as in a mixin or a loop."""
        if not self.parent:
            return []
        outer = self.parent.selectors
        if self.is_layer or _CONDITION.match(self.prelude):
            return outer
        if outer is None or re.search(r"^[@%]|[#@]\{|:$|\swhen\s|^[.#][\w-]+\s*\(", self.prelude):
            return None
        own = split(self.prelude, ",")
        if len(own) * len(outer) > MOST_SELECTORS:
            return None
        return [_nested(each, up) for up in outer for each in own] or own

    def descendants(self) -> Iterator[Block]:
        for child in self.children:
            yield child
            yield from child.descendants()


@dataclass(eq=False)
class Sheet:
    """A stylesheet, or a style element in a page or a component."""

    file: str
    text: str
    """Of the whole file."""
    start: int
    end: int
    language: str = "css"
    is_module: bool = False
    opening: str = ""
    """The start tag of a style element that the file does not have yet."""

    @property
    def nests(self) -> bool:
        return self.language in ("scss", "less")

    @property
    def is_whole(self) -> bool:
        """Whether it ends outside any block, statement or comment, so that a rule can follow."""
        return self._root is not None

    @cached_property
    def _root(self) -> Block | None:
        return _parsed(self)

    @cached_property
    def root(self) -> Block:
        """Empty if the braces do not balance, since no place in such a sheet is certain."""
        return self._root or Block("", self.start, self.start, None, self.end)


def _nested(selector: str, outer: str) -> str:
    parts = re.split(rf"({_STRING}|\\.|&)", selector)
    return "".join(outer if part == "&" else part for part in parts) if "&" in parts else f"{outer} {selector}"


def _parsed(sheet: Sheet) -> Block | None:
    text = sheet.text
    root = block = Block("", sheet.start, sheet.start, None, sheet.end)
    start, end, brackets, depth = -1, -1, 0, 0
    for token in (_PREPROCESSED if sheet.nests else _CSS).finditer(text, sheet.start, sheet.end):
        sign = token[0]
        if token["comment"]:
            if sign.startswith("/*") and not sign.endswith("*/"):
                return None
            continue
        brackets = max(0, brackets + (sign == "(") - (sign == ")"))
        if brackets or sign not in ("{", "}", ";"):
            start, end = token.start() if start < 0 else start, token.end()
            continue
        if sign == "{":
            start, end = (start, end) if start >= 0 else token.span()
            inner = Block(" ".join(_COMMENT.sub(r"\1", text[start:end]).split()), start, token.start(), block)
            block.children.append(inner)
            block, depth = inner, depth + 1
        elif start >= 0:
            _add_statement(block, text, start, end)
        if depth > DEEPEST:
            return None
        if sign == "}":
            if not block.parent:
                return None
            block.end, block, depth = token.end(), block.parent, depth - 1
        start = -1
    return root if block is root and not brackets and start < 0 else None


def _add_statement(block: Block, text: str, start: int, end: int) -> None:
    block.last_statement = end
    if found := _DECLARATION.match(text, start, end):
        name = found[1] if found[1].startswith(("--", "$", "@")) else found[1].lower()
        block.declarations.append(Declaration(name, found[2], start, found.start(2), "imp" in (found[3] or "").lower()))
    else:
        block.last_call = start


def split(text: str, separator: str) -> list[str]:
    """At each separator that is outside brackets and strings."""
    parts, depth = [""], 0
    for token in re.findall(rf"{_STRING}|\\.|.", text, re.S):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == separator and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]

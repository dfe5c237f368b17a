"""Parses HTML, templates, and Vue, Svelte and Astro components into tags with exact places."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field

from vflow_live.source.styles import Sheet
from vflow_live.source.tree import is_a


@dataclass(eq=False)
class Tag:
    """An element as the source writes it."""

    file: str
    name: str
    start: int
    name_end: int
    parent: Tag | None = field(repr=False)
    id: str | None = ""
    """None if it is worked out at run time."""
    classes: list[str] = field(default_factory=list)
    """Those that it always has."""
    locals: list[str] = field(default_factory=list)
    """Those that it takes from a CSS module."""
    span: tuple[int, int] | None = None
    """Where the class list is written, inside its quotes. Of one that is computed, a part that always counts."""
    class_attribute: str = "class"
    computed: bool = False
    """Whether it may get further classes at run time."""
    repeated: bool = False
    """Whether a loop or a condition is written on it."""
    content: list[str | Tag | None] = field(default_factory=list)
    """None stands for whatever an expression gives."""

    @property
    def is_component(self) -> bool:
        return self.name[0].isupper() or "." in self.name or self.name in _STAND_INS

    @property
    def words(self) -> str | None:
        """None if they are not all written here."""
        parts, ahead = [], self.content[::-1]
        while ahead:
            each = ahead.pop()
            if each is None or (isinstance(each, Tag) and (each.is_component or each.repeated)):
                return None
            if isinstance(each, str):
                parts.append(each)
            elif each.name != "svg":
                ahead += each.content[::-1]
        return html.unescape("".join(parts))

    @property
    def place(self) -> int | None:
        """Among its siblings. None if that is decided at run time."""
        if self.repeated or not self.parent:
            return None
        before = self.parent.content[: self.parent.content.index(self) + 1]
        tags = [each for each in before if isinstance(each, Tag) and each.name not in _BOXLESS]
        return None if None in before or any(each.is_component or each.repeated for each in tags) else len(tags) - 1


JOINERS = "(?:cn|cx|clsx|class[nN]ames|twMerge|twJoin)"
"""Functions that join class lists."""
_STAND_INS = {"template", "slot", "component", "router-link", "nuxt-link"}
_BOXLESS = {"script", "style", "link", "noscript", "meta"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_CLOSED_BY = {"li": "li", "dt": "dt dd", "dd": "dt dd", "td": "td th tr", "th": "td th tr", "tr": "tr"} | {
    "option": "option",
    "p": "p div ul ol h1 h2 h3 h4 h5 h6 section table form footer header nav",
}
_CODE = r"\{\{.*?\}\}|\{%.*?%\}|<\?.*?\?>|<%.*?%>"
_NEXT = (
    r"(?P<comment><!(?=--).*?(?:-->|\Z)|<![^>]*>{})|</(?P<close>[\w:.-]+)\s*>|<(?P<open>[A-Za-z][\w:.-]*)|(?P<code>{})"
)
_IN_TEMPLATE = re.compile(_NEXT.format(r"|\{#.{0,2000}?#\}", _CODE + r"|(?<!\w)@[a-zA-Z(]"), re.S)
_IN_COMPONENT = re.compile(_NEXT.format("", r"\{"), re.S)
_ATTRIBUTE = re.compile(
    rf"\s*(?:(?P<end>/?>)|(?P<code>{_CODE})|(?P<name>[^\s=>{{/]+)(?P<equals>\s*=\s*)?|(?P<other>.))", re.S
)
_VALUE = re.compile(rf""""(?:{_CODE}|[^"])*+"|'(?:{_CODE}|[^'])*+'|[^\s>]*""", re.S)
_IN_BRACES = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`|[{}]""", re.S)
_BRANCH = r"\{[%{]-?\s*(?:if|unless|with|range|for)\b"
_TEMPLATE_CODE = re.compile(
    rf"{_BRANCH}.*\}}|[^\s{{]*?(?:(?!{_BRANCH}[^}}]*\}}+\s)\{{.*\}}|<[?%].*[?%]>|(?<!\S)@[A-Z(].*)\S*", re.S
)
_JOINED = re.compile(rf"""\{{\s*(?:\[|{JOINERS}\()\s*(["'])(?P<list>[^"'\\]*)\1\s*[,)\]]""")


def parse(file: str, text: str) -> tuple[list[Tag], list[Sheet]]:
    """The tags and the style elements of a file."""
    braces = is_a(file, (".svelte", ".astro"))
    keeps_case = braces or is_a(file, (".vue",))
    tags: list[Tag] = []
    sheets: list[Sheet] = []
    parent: Tag | None = None
    front = re.match(r"\ufeff?\s*---.*?\n---", text, re.S)
    at = front.end() if front else 0
    while found := (_IN_COMPONENT if braces else _IN_TEMPLATE).search(text, at):
        if parent:
            parent.content += [text[at : found.start()], *([None] if found["code"] else [])]
        at = found.end()
        if name := found["close"]:
            parent = _closed(parent, name.lower())
        elif name := found["open"]:
            name = name if keeps_case else name.lower()
            while parent and name in _CLOSED_BY.get(parent.name, "").split():
                parent = parent.parent
            tags.append(tag := Tag(file, name, found.start(), at, parent))
            attributes, at, is_closed = _read_attributes(tag, text, braces)
            if parent:
                parent.content.append(tag)
            if is_closed or name in _VOID:
                continue
            if name not in ("script", "style", "textarea", "title", "xmp"):
                parent = tag
                continue
            closing = re.compile(rf"</{name}\b|\Z", re.I).search(text, at)
            end = closing.start() if closing else at
            if name == "style" and (language := attributes.get("lang", "css")) in ("css", "postcss", "scss", "less"):
                sheets.append(Sheet(file, text, at, end, language, "module" in attributes))
            at = end
    return tags, sheets


def _closed(parent: Tag | None, name: str) -> Tag | None:
    """The open tag after an end tag. One that closes nothing is ignored."""
    tag = parent
    while tag and tag.name.lower() != name:
        tag = tag.parent
    return tag.parent if tag else parent


def _read_attributes(tag: Tag, text: str, braces: bool) -> tuple[dict[str, str], int, bool]:
    """Also where the tag ends, and whether it closes itself."""
    attributes: dict[str, str] = {}
    at = tag.name_end
    while (found := _ATTRIBUTE.match(text, at)) and not found["end"]:
        at = found.end()
        if found["code"] or found["other"] == "{":
            tag.computed = True
            at = _after_braces(text, at - 1) if found["other"] else at
        elif name := found["name"]:
            start = at
            if found["equals"]:
                value = _VALUE.match(text, at)
                at = _after_braces(text, at) if braces and text[at : at + 1] == "{" else value.end() if value else at
            quoted = text[start : start + 1] in ("'", '"') and at > start + 1
            if name.lower() in attributes:  # HTML takes the first, and a template may give either
                tag.computed |= name.lower() == "class"
                continue
            attributes[name.lower()] = text[start + quoted : at - quoted]
            _note(tag, name.lower(), attributes[name.lower()], (start + quoted, at - quoted))
    return (attributes, found.end(), found["end"] == "/>") if found else (attributes, len(text), False)


def _note(tag: Tag, name: str, value: str, span: tuple[int, int]) -> None:
    code = _TEMPLATE_CODE.search(value) if re.search("[{<@]", value) else None
    written = _TEMPLATE_CODE.sub(" ", value) if code else value
    if name in ("class", "class:list") and (joined := _JOINED.match(value)):
        tag.classes, tag.computed = joined["list"].split(), True
        tag.span = span[0] + joined.start("list"), span[0] + joined.end("list")
    elif name == "class" and code:
        tag.classes, tag.computed = html.unescape(written).split(), True
        is_apart = re.match(r"[^}]*\}+\s", code[0])  # or the code may go on with the word before it
        before = value[: code.start()] if is_apart else re.sub(r"\S+$", "", value[: code.start()])
        tag.span = (span[0], span[0] + len(before.rstrip())) if before.strip() else None
    elif name == "class":
        tag.classes, tag.span = html.unescape(written).split(), span
    elif name in ("id", ":id"):
        tag.id = value if name == "id" and written == value else None
    elif re.fullmatch(r"[\w-]*:class|class:.*|\[(ng)?class.*|v-bind", name):
        tag.computed = True
    elif name in ("v-for", "v-if", "v-else", "v-else-if", "x-for", "*ngfor", "*ngif"):
        tag.repeated = True
    elif name in ("v-text", "v-html", "x-text", "set:html", "set:text"):
        tag.content.append(None)


def _after_braces(text: str, opening: int) -> int:
    depth = 0
    for token in _IN_BRACES.finditer(text, opening):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.end()
    return len(text)

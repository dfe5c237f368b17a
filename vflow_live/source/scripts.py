"""Reads JavaScript and TypeScript without running it: the tags of JSX, and settings that are written as literals."""

import functools
import re
from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from vflow_live.source.markup import JOINERS, Tag
from vflow_live.source.tree import as_bytes, as_text

Literal = str | list["Literal"] | dict[str, "Literal"] | None
"""None stands for what only running the script would tell."""
_DEEPEST = 30
_ELEMENTS = ("jsx_element", "jsx_self_closing_element")


@functools.cache
def _language() -> Language:
    return Language(tree_sitter_typescript.language_tsx())


def _text(node: Node | None) -> str:
    return as_text(node.text or b"") if node else ""


def jsx_tags(file: str, text: str) -> list[Tag]:
    content = as_bytes(text)
    tags = []
    reached = [0, 0]

    def offset(byte: int) -> int:
        """In characters, counted from the place that was last asked for."""
        low, high = sorted((reached[0], byte))
        reached[:] = byte, reached[1] + len(as_text(content[low:high])) * (1 if byte == high else -1)
        return reached[1]

    ahead: list[tuple[Node, Tag | None, bool]] = [(Parser(_language()).parse(content).root_node, None, False)]
    while ahead:
        node, parent, is_child = ahead.pop()
        opening = node.child_by_field_name("open_tag") or node
        if node.type in _ELEMENTS and (name := opening.child_by_field_name("name")):
            tags.append(tag := Tag(file, _text(name), offset(node.start_byte), offset(name.end_byte), parent))
            tag.class_attribute = "className"
            tag.repeated = not is_child and parent is not None
            for attribute in opening.children_by_field_name("attribute"):
                if written := _note(tag, attribute):
                    tag.span = offset(written.start_byte + 1), offset(written.end_byte - 1)
            if parent and is_child:
                parent.content.append(tag)
            inner = node.named_children[1:-1] if node.type == "jsx_element" else []
            ahead += [(child, tag, True) for child in reversed(inner)]
            ahead += _inside(opening, None)
        elif parent and is_child and node.type in ("jsx_text", "html_character_reference"):
            parent.content.append(_text(node))
        else:
            if parent and is_child:
                parent.content.append(_string(node))
            ahead += _inside(node, parent)
    if any(tag.class_attribute == "class" for tag in tags):  # as in Solid and Preact
        for tag in tags:
            tag.class_attribute = "class"
    return tags


def _inside(node: Node, parent: Tag | None) -> list[tuple[Node, Tag | None, bool]]:
    return [(child, parent, False) for child in reversed(node.named_children)]


def _unwrapped(node: Node) -> Node:
    wrappers = ("jsx_expression", "parenthesized_expression", "satisfies_expression", "as_expression")
    while node.type in wrappers and node.named_children:
        node = node.named_children[0]
    return node


def _string(node: Node) -> str | None:
    node = _unwrapped(node)
    is_plain = node.type in ("string", "template_string") and not re.search(r"\$\{|\\", _text(node))
    return _text(node)[1:-1] if is_plain else "" if node.type == "comment" else None


def _note(tag: Tag, attribute: Node) -> Node | None:
    """Returns the string that holds the tag's class list, if this attribute is one."""
    if attribute.type != "jsx_attribute":  # a spread
        tag.computed = True
        return None
    name, value = _text(attribute.named_children[0]), _unwrapped(attribute.named_children[-1])
    written = _string(value)
    tag.class_attribute = "class" if name == "class" else tag.class_attribute
    if name == "id":
        tag.id = written
    elif name in ("class", "className") and written is not None:
        tag.classes = written.split()
        return value
    elif name in ("class", "className"):
        local = re.fullmatch(r"""\w*(?:[sS]tyles?|css|classes|\bs)(?:\.(\w+)|\[["']([\w-]+)["']\])""", _text(value))
        tag.locals = [local[1] or local[2]] if local else []
        tag.computed |= not local
        if re.fullmatch(JOINERS, _text(value.child_by_field_name("function"))):
            lists = [each for each in value.named_children[-1].named_children if _string(each)]
            tag.classes = [word for each in lists for word in _text(each)[1:-1].split()]
            return next(iter(lists), None)
        if value.type == "template_string":
            tag.classes = re.sub(r"\S*\$\{.*\}\S*", " ", _text(value)[1:-1], flags=re.S).split()
    return None


def exported(text: str) -> Literal:
    """What a settings file exports."""
    root = Parser(_language()).parse(as_bytes(text)).root_node
    named: dict[str, Node] = {}
    result = None
    for node in _statements(root):
        if node.type == "variable_declarator" and (value := node.child_by_field_name("value")):
            named[_text(node.child_by_field_name("name"))] = value
        elif node.type == "assignment_expression":
            if _text(node.child_by_field_name("left")) != "module.exports":
                return None
            result = node.child_by_field_name("right")
        elif node.type == "export_statement":
            result = node.child_by_field_name("value") or result
    return _literal(result, named, 0) if result and not root.has_error else None


def _statements(root: Node) -> Iterator[Node]:
    for statement in root.named_children:
        yield statement
        yield from statement.named_children


def _literal(node: Node, named: dict[str, Node], depth: int) -> Literal:
    node = _unwrapped(node)
    parts = [child for child in node.named_children if child.type != "comment"]
    if depth > _DEEPEST:
        return None
    if node.type in ("identifier", "shorthand_property_identifier") and _text(node) in named:
        return _literal(named[_text(node)], named, depth + 1)
    if node.type == "array":
        return [_literal(part, named, depth + 1) for part in parts]
    if node.type != "object":
        return _text(node) if node.type in ("number", "true", "false") else _string(node)
    found: dict[str, Literal] = {}
    for part in parts:
        key = part.child_by_field_name("key") or part.child_by_field_name("name") or part
        if key.type in ("spread_element", "computed_property_name"):
            return None
        found[_text(key).strip("'\"")] = _literal(part.child_by_field_name("value") or part, named, depth + 1)
    return found

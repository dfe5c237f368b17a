"""Finds the tag in the source that renders an element of the page."""

import re

from vflow_live.source.markup import Tag
from vflow_live.source.names import letters, local_name
from vflow_live.source.project import Project
from vflow_live.source.record import Node, Target, Unplaced
from vflow_live.source.tree import COMPONENTS, PAGES, SCRIPTS, is_a
from vflow_live.source.usage import Usage

MOST_PARSED = 1000
"""Files that are parsed in search of one element or rule."""
_MARKUP = (*PAGES, *COMPONENTS, *SCRIPTS)
_RECORDED_WORDS = 100
"""Longer words may have been cut short."""


class Elements:
    def __init__(self, project: Project, usage: Usage, passing: set[str]) -> None:
        """`passing` are the classes that the patch itself adds or removes, which a tag may have or lack."""
        self._project = project
        self._usage = usage
        self._passing = passing
        self._known: dict[Node, list[Tag]] = {}

    def own_tags(self, target: Target) -> list[Tag]:
        """For each element of a target, a tag whose class list is written out and serves nothing else."""
        tags = [self._only(node) for node in target.nodes]
        for tag in tags:
            if not self._usage.file_is_own(tag.file):
                raise Unplaced("its component may serve other pages too")
            if not target.complete or any(tag in self.candidates(twin) for twin in target.twins):
                raise Unplaced("its class list serves other elements too")
            is_singled_out = tag.span and letters(tag.words or "") and target.namesakes == 0
            if tag.locals or ((tag.computed or tag.is_component) and not is_singled_out):
                raise Unplaced("its class list is built at run time, and may serve other elements")
        return tags

    def candidates(self, node: Node) -> list[Tag]:
        """The tags that fit best. One whose words are written out comes before any that an expression fills."""
        if node not in self._known:
            names = sorted((local_name(each) or each for each in set(node.classes) - self._passing), key=len)
            words = re.findall(r"\b[a-z\d]+\b", node.words[:_RECORDED_WORDS].lower())[:4]
            files = self._project.holding(names[-1] if names else f"<{node.tag}")
            files = [file for file in files if is_a(file, _MARKUP)]
            worded = files if words else []
            for word in words:
                worded = [file for file in worded if word in self._project.texts[file].lower()]
            found = [tag for tag in self._fitting(node, worded) if letters(tag.words or "")]
            if not found and words:
                found = self._calls(node)
            if not found:  # in the page's own file, with the very parent that the element has
                own = [file for file in files if file in self._usage.headed]
                found = [
                    tag for tag in self._fitting(node, own) if not tag.computed and self._has_its_parent(tag, node)
                ]
            self._known[node] = self._best(node, found or self._fitting(node, files))
        return self._known[node]

    def _only(self, node: Node) -> Tag:
        if len(found := self.candidates(node)) != 1:
            raise Unplaced("no one tag in the source is its element")
        return found[0]

    def _calls(self, node: Node) -> list[Tag]:
        """Tags with the element's words and a part of its classes, whose rest may be written in any file."""
        files = [file for file in self._project.holding(max(node.words.split(), key=len)) if is_a(file, _MARKUP)]
        return [tag for tag in self._fitting(node, files) if tag.classes and letters(tag.words or "")]

    def _fitting(self, node: Node, files: list[str]) -> list[Tag]:
        tags = (tag for file in files for tag in self._project.tags(file)) if len(files) <= MOST_PARSED else ()
        return [tag for tag in tags if self._is_like(tag, node) and _says(tag, node) and self._lies_alike(tag, node)]

    def _best(self, node: Node, tags: list[Tag]) -> list[Tag]:
        """A whole page in HTML renders only itself, and a tag in a fixed place only the element there."""
        pages = {tag.file for tag in tags if _is_in_a_page(tag)}
        others = {file for file in pages if not self._usage.is_this_page(file) and not self._usage.users(file)}
        tags = [tag for tag in tags if tag.file not in others] or (tags if len(tags) == 1 else [])
        if any(not tag.computed for tag in tags):  # a list of which nothing is written out would fit any element
            tags = [tag for tag in tags if not tag.computed or tag.classes or letters(tag.words or "")]
        if any(not tag.computed and self._has_its_parent(tag, node) for tag in tags):
            tags = [tag for tag in tags if not tag.computed or tag.parent]
        tags = [tag for tag in tags if tag.id in (None, node.id)] or tags
        if len(tags) > 1:
            tags = [tag for tag in tags if _stands_alike(tag, node)] or tags
        return tags

    def _is_like(self, tag: Tag, node: Node) -> bool:
        if tag.id and node.id and tag.id != node.id:
            return False
        if tag.name.lower() != node.tag and not (tag.is_component and (tag.classes or tag.locals)):
            return False
        written = {*tag.classes, *map(letters, tag.locals)} - self._passing
        shown = {letters(local) if tag.locals and (local := local_name(each)) else each for each in node.classes}
        return written <= shown if tag.computed or tag.is_component else written == shown - self._passing

    def _has_its_parent(self, tag: Tag, node: Node) -> bool:
        parent = tag.parent
        is_named = parent and not parent.computed and ({*parent.classes, *parent.locals} - self._passing)
        return bool(parent and is_named and node.parent and self._is_like(parent, node.parent))

    def _lies_alike(self, tag: Tag, node: Node) -> bool:
        """Whether the tags around it are among the element's ancestors, in their order."""
        ancestors = iter(node.lineage[1:])
        while tag.parent:
            tag = tag.parent
            is_root = tag.name in ("html", "body")  # from which scripts take classes such as `no-js`
            written = set() if is_root else set(tag.classes) - self._passing
            if not tag.is_component and "-" not in tag.name and ":" not in tag.name:
                name = tag.name.lower()
                if not any(each.tag == name and written <= set(each.classes) for each in ancestors):
                    return False
        return True


def _says(tag: Tag, node: Node) -> bool:
    words = tag.words
    if words is None:
        parts = [letters(each) for each in tag.content if isinstance(each, str) and each.isascii()]
        is_certain = is_a(tag.file, SCRIPTS) and len(node.words) <= _RECORDED_WORDS  # a template may skip any part
        return not is_certain or all(part in letters(node.words) for part in parts)
    if not letters(words) or re.search("[\udc80-\udcff]", words):
        return True
    written, shown = letters(words), letters(node.words)
    return written == shown or (len(node.words) > _RECORDED_WORDS and written.startswith(shown))


def _is_in_a_page(tag: Tag) -> bool:
    while tag.parent:
        tag = tag.parent
    return is_a(tag.file, PAGES) and tag.name in ("html", "body")


def _stands_alike(tag: Tag, node: Node) -> bool:
    for each in node.lineage:
        if not tag.parent or tag.parent.is_component or not each.parent or tag.parent.name != each.parent.tag:
            break
        if tag.name != "body" and tag.place not in (None, each.place):
            return False
        tag = tag.parent
    return True

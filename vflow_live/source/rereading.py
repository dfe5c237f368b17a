"""Parses the source, as it is or as it will be, and tells whether a change is in it."""

import re
from collections import defaultdict
from collections.abc import Mapping

from vflow_live.source.changes import Change, NewClasses
from vflow_live.source.markup import Tag
from vflow_live.source.project import Project, parsed
from vflow_live.source.styles import Block, Sheet, split
from vflow_live.source.values import Values, plain


class Reread:
    def __init__(self, project: Project, texts: Mapping[str, str], values: Values, rem: float) -> None:
        """`texts` stand in for those of the project."""
        self._project = project
        self._values = values
        self._rem = rem
        self._parts: dict[str, tuple[list[Tag], list[Sheet]]] = {file: parsed(file, texts[file]) for file in texts}
        self._blocks: dict[str, dict[str, list[tuple[Sheet, Block]]]] = {}

    def has(self, change: Change) -> bool:
        if isinstance(change, NewClasses):
            old = self._project.tags(change.file)
            new = self._parts[change.file][0] if change.file in self._parts else old
            old, new = ([tag for tag in tags if tag.name == change.tag.name] for tags in (old, new))
            classes = set(new[old.index(change.tag)].classes) if len(old) == len(new) else set()
            return classes >= set(change.added) and classes.isdisjoint(set(change.removed) - set(change.added))
        for sheet, block in self._by_prelude(change.file)[_bare(change.block.prelude)]:
            found = {own.name: own.value + " !important" * own.is_important for own in block.declarations}
            if _context(block) == _context(change.block) and all(
                self._meaning(found.get(name, ""), sheet) == self._meaning(value, sheet)
                for name, value in change.declarations.items()
            ):
                return True
        return False

    def _meaning(self, value: str, sheet: Sheet) -> list[str]:
        """The same in any unit, and through any variable."""
        return [plain(part, self._rem) or _bare(part) for part in split(self._values.resolved(value, sheet), " ")]

    def _by_prelude(self, file: str) -> dict[str, list[tuple[Sheet, Block]]]:
        if file not in self._blocks:
            blocks = self._blocks[file] = defaultdict(list)
            for sheet in self._parts[file][1] if file in self._parts else self._project.sheets(file):
                for block in sheet.root.descendants():
                    blocks[_bare(block.prelude)].append((sheet, block))
        return self._blocks[file]


def _context(block: Block) -> list[str]:
    return [_bare(each.prelude) for each in block.lineage]


def _bare(css: str) -> str:
    """As a formatter leaves it: a space counts only where it may be a combinator."""
    return (
        re.sub(r" ?([,>~+!]) ?|(?<=[:(]) | (?=\))", r"\1", " ".join(css.split())).replace("@@", "@").replace("'", '"')
    )

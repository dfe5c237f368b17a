"""What `patch` returns."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from textwrap import indent
from typing import Any

from vflow_live.api.saved import FORMAT
from vflow_live.base.files import discard, write_outputs
from vflow_live.base.numbers import counted
from vflow_live.base.outputs import DIFF, LEFTOVER
from vflow_live.source.tree import as_bytes

MOST_SHOWN = 20
"""Differences in a summary."""


@dataclass(frozen=True)
class PatchedEdit:
    description: str
    placed: bool
    places: list[str]
    """As file:line, where it was written, or else where to look."""
    reason: str = ""
    """Why it was not placed."""
    to_write: str = ""
    """The CSS to write by hand, if it was not placed."""

    def __str__(self) -> str:
        if self.placed:
            return f"{self.description}\n  {', '.join(self.places)}"
        look = f"\n  Look at: {', '.join(self.places)}" if self.places else ""
        return f"{self.description}\n  Not placed: {self.reason}{look}\n  Write:\n{indent(self.to_write, '    ')}"


@dataclass(frozen=True, repr=False)
class SourcePatch:
    """A variant as changes to the site's source."""

    edits: list[PatchedEdit]
    files: list[str]
    """Those that the diff changes, from the source's root."""
    diff: str
    leftover: str
    """A stylesheet with the edits that were not placed; empty if all were."""
    written: bool

    def to_dict(self) -> dict[str, Any]:
        return (
            {"format": FORMAT, "kind": "patch"} | asdict(self) | {"diff": as_bytes(self.diff).decode(errors="replace")}
        )

    def save(self, folder: Path | str) -> None:
        """Write changes.patch, and leftover.css if any edit is left over. An empty diff replaces no earlier one."""
        files: dict[str, str | bytes] = {LEFTOVER: self.leftover} if self.leftover else {}
        if self.diff or not (Path(folder) / DIFF).exists():
            files[DIFF] = as_bytes(self.diff)
        write_outputs(Path(folder), files)
        discard(Path(folder), [] if self.leftover else [LEFTOVER])

    def __repr__(self) -> str:
        placed = sum(edit.placed for edit in self.edits)
        return f"<SourcePatch: {placed} of {counted(len(self.edits), 'edit')} in {counted(len(self.files), 'file')}>"


@dataclass(frozen=True)
class Difference:
    viewport: str
    element: str
    property: str
    variant: str
    page: str
    other_page: str = ""
    """The path of the page that the patch should not have reached. Empty for the variant's own."""

    def __str__(self) -> str:
        where = self.other_page or self.viewport
        return f"{where}: {self.element}: {self.property} is {self.page}, but {self.variant} in the variant"


@dataclass(frozen=True, repr=False)
class Comparison:
    """A rebuilt page beside the variant. It is true if they look the same."""

    target: str
    viewports: list[str]
    differences: list[Difference]
    """Styles first, since changes of size and place follow from them."""
    other_pages: list[str] = field(default_factory=list)
    """The paths of those that were opened, to see whether the patch reaches them."""

    def __bool__(self) -> bool:
        return not self.differences

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "kind": "verify", "same": bool(self)} | asdict(self)

    def __repr__(self) -> str:
        if self:
            count = counted(len(self.other_pages), "other page")
            others = f" The patch reaches no other page that was opened ({count})." * bool(self.other_pages)
            return f"{self.target} looks like the variant at {', '.join(self.viewports)}.{others}"
        lines = [f"  {each}" for each in self.differences[:MOST_SHOWN]]
        more = [f"  and {len(self.differences) - MOST_SHOWN} more, which --json lists"] * (
            len(lines) < len(self.differences)
        )
        if not all(each.other_page for each in self.differences):
            more.append("Has the site been rebuilt since the patch? Sass and other sources must be compiled first.")
        return "\n".join([f"{self.target} has {counted(len(self.differences), 'difference')}:", *lines, *more])

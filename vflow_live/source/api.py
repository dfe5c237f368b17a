"""`vflow_live.patch`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, overload

from vflow_live.base.errors import InputError
from vflow_live.browser.access import Access
from vflow_live.source import changes, record
from vflow_live.source.joining import joined
from vflow_live.source.planning import Planner
from vflow_live.source.project import Project
from vflow_live.source.results import Comparison, SourcePatch

if TYPE_CHECKING:
    from vflow_live.browser.loader import Target


@overload
def patch(
    results: Path | str, source: Path | str, *, variant: str | None = None, write: bool = False
) -> SourcePatch: ...
@overload
def patch(
    results: Path | str, *, verify: Target, variant: str | None = None, access: Access | None = None
) -> Comparison: ...


def patch(
    results: Path | str,
    source: Path | str | None = None,
    *,
    variant: str | None = None,
    write: bool = False,
    verify: Target | None = None,
    access: Access | None = None,
) -> SourcePatch | Comparison:
    """Turn the variant in the folder `results` into changes to the site's `source`. Only `write` changes any file.

    With `verify` in place of `source`, compare that page with the variant. The result is true if they look the same.
    """
    if verify is not None and (source is not None or write):
        raise InputError("--verify looks at the rebuilt site, so it goes without --source and --write. Run it last.")
    if verify is None and source is None:
        raise InputError("Say where the site's source is, as in --source . or name the rebuilt page with --verify.")
    saved = record.load(Path(results), variant)
    if verify is not None:
        from vflow_live.source.verify import compare

        return compare(saved, verify, access or Access())
    saved = replace(saved, edits=joined(saved.edits))
    project = Project(Path(source or "."))
    edits, planned = Planner(project, saved).plan()
    texts = changes.changed_texts(project.texts, planned)
    leftover = "\n".join(own.css for own, edit in zip(saved.edits, edits, strict=True) if not edit.placed)
    result = SourcePatch(edits, list(texts), changes.diff(project.texts, texts), leftover, written=False)
    if write:
        changes.write_all(project.root, project.texts, texts)
    return replace(result, written=write and bool(texts))

"""`vflow_live.patch`."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, overload

from vflow_live.base.errors import InputError
from vflow_live.browser.access import Access
from vflow_live.source import changes, record, writing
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
    if verify is not None:
        from vflow_live.source.verify import compare

        return compare(record.load(Path(results), variant), verify, access or Access())
    return patch_source(Path(results), Path(source or "."), variant, write)


def patch_source(results: Path, source: Path, variant: str | None, write: bool, out: Path | None = None) -> SourcePatch:
    """The diff is saved in `out` before any file changes."""
    saved = record.load(results, variant)
    saved = replace(saved, edits=joined(saved.edits))
    project = Project(source)
    with _without_collecting():
        edits, texts = Planner(project, saved).plan()
    leftover = "\n".join(own.css for own, edit in zip(saved.edits, edits, strict=True) if not edit.placed)
    result = SourcePatch(edits, list(texts), changes.diff(project.texts, texts), leftover, written=False)
    if out:
        writing.keep_the_way_back(out, project.texts, result.diff)
        result.save(out)
    if write:
        writing.write_all(project.root, project.texts, texts)
    return replace(result, written=write and bool(texts))


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """A large sheet is parsed into a million objects that all stay, and the collector would go over them many times."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

"""The variants as they were exported. The next run replaces their folder, and only what was tested may ship."""

import itertools
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vflow_live.ab import folder as folders
from vflow_live.base.errors import InputError
from vflow_live.base.files import as_written, read_text, to_json, write_outputs
from vflow_live.base.outputs import RESULT
from vflow_live.base.text import folded

FORMAT = 1
FOLDER = "tested"
_RECORD = "export.json"


@dataclass(frozen=True)
class Tested:
    """A folder that `patch`, `apply` and `ab export` take as they take the original."""

    folder: Path
    experiment: str
    target: str
    stylesheets: dict[str, str]
    files: dict[str, str]
    """The name of each variant's stylesheet."""
    edited: list[str]
    """The variants whose stylesheet was written or changed by hand, so that the result does not describe it."""
    options: dict[str, Any]
    """Those of `ab export` that say where and how the test ran."""


def keep(
    place: Path,
    out: Path,
    experiment: str,
    names: Collection[str],
    options: Mapping[str, object],
    more: Mapping[str, str],
) -> Path:
    """Copy the variants of these `names` from `place` into a folder of their own under `out`, with `more` files."""
    source, saved = folders.result_file(place), folders.load(place)
    result = read_text(source)
    files = {name: saved.files[name] for name in names}
    earlier = _read(source.parent)
    edited = [
        name
        for name, file in files.items()
        if not (saved.is_ours and as_written(source.parent, file)) or (earlier and name in earlier.edited)
    ]
    stylesheets = {name: saved.stylesheets[name] for name in names}
    record = {"format": FORMAT, "experiment": experiment, "files": files, "edited": edited, "options": options}
    homes = (out / FOLDER / (experiment + f"-{count}" * (count > 1)) for count in itertools.count(1))
    home = next(each for each in homes if not each.exists() or _holds(each, stylesheets))
    every = {saved.files[name]: css for name, css in saved.stylesheets.items()}
    write_outputs(home, {RESULT: result, _RECORD: to_json(record), **every, **more})
    return home


def found(places: Iterable[Path], variants: Collection[str], experiment: str | None) -> list[Tested]:
    """The exports that results with these variants could be of, the latest first.

    They may lie in any of `places` or in a folder within one, since an export may have had another --out.
    """
    patterns = (f"{FOLDER}/*/{_RECORD}", f"*/{FOLDER}/*/{_RECORD}")
    records = {file.resolve(): file for place in places for each in patterns for file in place.glob(each)}
    kept = (_read(file.parent) for file in sorted(records.values(), key=lambda file: -file.stat().st_mtime_ns))
    return [
        each
        for each in kept
        if each and set(each.files) == set(map(folded, variants)) and experiment in (None, folded(each.experiment))
    ]


def _holds(folder: Path, stylesheets: Mapping[str, str]) -> bool:
    kept = _read(folder)
    return kept is not None and kept.stylesheets == stylesheets


def _read(folder: Path) -> Tested | None:
    """None unless the folder is as an export left it."""
    try:
        record, saved = json.loads(read_text(folder / _RECORD)), folders.load(folder)
        files = dict(record["files"])
        if not all(as_written(folder, file) for file in (RESULT, _RECORD, *files.values())):
            return None
        stylesheets = {name: saved.stylesheets[name] for name in files}
        return Tested(
            folder, record["experiment"], saved.target, stylesheets, files, record["edited"], record["options"]
        )
    except (InputError, ValueError, LookupError, TypeError):
        return None

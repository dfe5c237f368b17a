"""A component's number means something only in the list that it was read from."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from vflow_live.base.outputs import NEXT, RESULT
from vflow_live.base.urls import without_secrets
from vflow_live.cli.options import OUT
from vflow_live.measure.request import Listed, Selector, selectors


def as_listed(target: str, out: Path, given: dict[str, Any]) -> dict[str, Any]:
    """The options of a command, in which each number knows what it stood for in the last result for this page."""
    chosen = {name: selectors(given[name]) for name in ("path", "lock") if name in given}
    if not any(isinstance(each, int) for steps in chosen.values() for each in steps):
        return given
    folders = [out, *[out.parent] * (out.name == NEXT), Path(OUT)]
    listed: dict[Selector, Selector] = {each: each for each in _listed(target, folders)}
    return given | {name: [listed.get(each, each) for each in steps] for name, steps in chosen.items()}


def _listed(target: str, folders: Sequence[Path]) -> Iterator[Listed]:
    """From the first of the folders that has a result for the target."""
    for file in (folder / RESULT for folder in folders):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            result = json.loads(file.read_bytes())
            if _same(result["target"], target):
                screen = result if result["kind"] == "inspect" else result["screens"][0]["before"]
                viewport = screen.get("device") or "{}x{}".format(*screen["viewport"])
                for each in screen.get("components") or screen["path"]:
                    if each["selector"]:
                        yield Listed(each["number"], each["selector"], f"{file}, made at {viewport}")
                return


def _same(one: str, other: str) -> bool:
    return one == without_secrets(other) or ("://" not in other and Path(one).resolve() == Path(other).resolve())

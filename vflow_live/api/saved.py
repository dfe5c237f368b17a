"""Reads back the result that `optimize`, `variants` or `compare` saved."""

import contextlib
import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from vflow_live.base.errors import InputError
from vflow_live.base.files import kind_in, read_text
from vflow_live.base.outputs import RESULT, SET_ASIDE

FORMAT = 1
EDITED = ("variants", "optimize")
"""The kinds of result that hold our own edits."""


def result_file(place: Path, kinds: Collection[str] = EDITED) -> Path:
    """The result to export: a file that is named, or else a folder's latest of these kinds."""
    if place.suffix == ".json" and place.is_file():
        return place
    earlier = [file for kind in kinds if (file := place / SET_ASIDE[kind][RESULT]).is_file()]
    if kind_in(place) in kinds or not earlier:
        return place / RESULT
    return max(earlier, key=lambda file: file.stat().st_mtime_ns)


@contextlib.contextmanager
def saved_result(file: Path, kinds: Collection[str] = EDITED) -> Iterator[dict[str, Any]]:
    """Its content. If the block finds a part missing or of the wrong type, that is an InputError."""
    advice = "Name the --out folder of `vflow variants` or `vflow optimize`."
    try:
        result = json.loads(read_text(file, advice))
        kind, version = result["kind"], result["format"]
        if kind not in kinds:
            raise InputError(f"{file.parent} holds the result of `vflow {kind}`, which has no variants. {advice}")
        if version != FORMAT:
            raise InputError(f"{file.parent} was written by another version of vflow. Run `vflow {kind}` again.")
        yield result
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{file} is not a result of vflow. {advice}") from error

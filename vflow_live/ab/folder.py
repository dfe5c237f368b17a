"""A folder of variants: writing one, and reading back the stylesheets of its latest run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from vflow_live.api import saved
from vflow_live.api.saved import FORMAT as FORMAT
from vflow_live.base.errors import InputError
from vflow_live.base.files import discard, read_text, to_json, write_outputs

if TYPE_CHECKING:
    from vflow_live.api.results import BaseVariant

CONTROL = "control"
STYLESHEETS = {name: f"variant-{name}.css" for name in ascii_lowercase}
DESIGNS = {name: f"design-{name}.css" for name in ascii_lowercase}
"""What `compare` makes of the stylesheets that it is given."""
MAX_CSS_BYTES = 5_000_000
_TESTABLE = (*saved.EDITED, "compare")


@dataclass(frozen=True)
class Saved:
    target: str
    stylesheets: dict[str, str]
    """Each variant's name and text, without the control."""
    files: dict[str, str]
    """The name of each one's stylesheet."""
    is_ours: bool
    """Whether the result holds edits that `patch` can place."""


def save_variants(variants: Sequence[BaseVariant], folder: Path | str, asked: int | None = None) -> dict[str, Any]:
    """Write variant-a.css and so on, report.html and result.json, whose content is returned.

    `asked` is how many variants were wanted. Stylesheets left from an earlier, larger set are deleted.
    """
    from vflow_live.ab.variants_report import variants_report

    named = dict(zip(STYLESHEETS, variants, strict=False))
    asked = len(named) if asked is None else asked
    notes = _shortfall(len(named), asked)
    best = variants[0].optimization if variants else None
    result = {
        "format": FORMAT,
        "kind": "variants",
        "target": best.target if best else None,
        "title": best.title if best else None,
        "asked": asked,
        "variants": [
            {"name": name, "file": STYLESHEETS[name]} | _own(variant.to_dict()) for name, variant in named.items()
        ],
        "notes": notes,
    }
    files = {STYLESHEETS[name]: variant.css for name, variant in named.items()}
    optimizations = {name: variant.optimization for name, variant in named.items()}
    report = variants_report(optimizations, notes, Path(folder), STYLESHEETS)
    write_outputs(Path(folder), files | {"report.html": report, "result.json": to_json(result)})
    discard(Path(folder), [file for file in STYLESHEETS.values() if file not in files])
    return result


def result_file(place: Path) -> Path:
    return saved.result_file(place, _TESTABLE)


def load(place: Path) -> Saved:
    """The stylesheets that a folder's result lists, as they are now. Any other file there is from another run."""
    file = result_file(place)
    folder = file.parent
    why = "no edit helped. Try another path, or --strength bold."
    with saved.saved_result(file, _TESTABLE) as result:
        if result["kind"] == "compare":
            exports = (design["export"] for design in result["designs"] if design["export"])
            files = {each["variant"]: DESIGNS[each["variant"]] for each in exports if each["variant"]}
            why = "it needs a stylesheet without a serious problem on its viewport. Compare one with --css."
        elif result["kind"] == "optimize":
            files = {"a": "variant.css"} if result["edits"] else {}
        else:
            files = {variant["name"]: STYLESHEETS[variant["name"]] for variant in result["variants"]}
            why = "no variant was worth a test. Try another path, or --strength bold."
        target, is_ours = str(result["target"]), result["kind"] in saved.EDITED
    if not files:
        raise InputError(f"{folder} has nothing to test: {why}")
    return Saved(target, {name: read_stylesheet(folder / sheet) for name, sheet in files.items()}, files, is_ours)


def read_stylesheet(path: Path) -> str:
    css = read_text(path, "Check its name, or make the variant again.", MAX_CSS_BYTES, "Name a variant's stylesheet.")
    if not css.strip():
        raise InputError(f"{path} is empty, so it would change nothing. Make a variant that has edits.")
    return css


def _own(result: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in result.items() if key not in ("format", "kind", "target", "title")}


def _shortfall(found: int, asked: int) -> list[str]:
    from vflow_live.variant.worth import WORTH_A_TEST

    worth = f"is both plain to see and predicted to lift the rate by {WORTH_A_TEST - 1:.0%} or more"
    advice = "Another path, fewer locks or --strength bold may give"
    if not found:
        return [
            f"There is no variant to test: no design that passed every check {worth}. {advice} some. "
            "`vflow optimize` may still find a small improvement to ship without a test."
        ]
    if found < asked:
        return [
            f"Found only {found} of the {asked} variants asked for: no other design that passed every check "
            f"and differs from these {worth}. {advice} more."
        ]
    return []

"""What `compare` is given, checked before any browser starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from vflow_live.base.errors import InputError
from vflow_live.base.files import PICTURE_SUFFIXES, read_text
from vflow_live.measure.request import SelectorLike
from vflow_live.search.options import RatingOptions

Stylesheets = Path | str | Sequence[Path | str] | Mapping[str, str]
"""Files, texts, or texts by name."""
MOST_DESIGNS = len(ascii_lowercase)
OUTPUTS = "report.html", "result.json", "summary.md", "comparison.png"
_MOST_BYTES = 5_000_000


class CompareOptions(RatingOptions, total=False):
    """The keyword arguments of `compare`; docs/compare.md describes them."""

    css: Stylesheets
    path: Sequence[SelectorLike]


@dataclass(frozen=True)
class Stylesheet:
    name: str
    css: str
    file: Path | None = None


def stylesheets(given: Stylesheets) -> list[Stylesheet]:
    if isinstance(given, Mapping):
        found = [Stylesheet(str(name), css) for name, css in given.items()]
    else:
        listed = [given] if isinstance(given, str) or not isinstance(given, Sequence) else given
        found = [_stylesheet(each, place) for place, each in enumerate(listed, 1)]
    for each in found:
        if not isinstance(each.css, str) or not each.css.strip():
            raise InputError(f"{each.name} holds no CSS, so it would change nothing. Write some, or leave it out.")
    names = [each.name for each in found]
    return [Stylesheet(str(e.file) if e.file and names.count(e.name) > 1 else e.name, e.css, e.file) for e in found]


def _stylesheet(given: object, place: int) -> Stylesheet:
    if isinstance(given, str) and "{" in given and not given.lower().endswith(".css"):
        return Stylesheet(f"stylesheet {place}", given)
    if not isinstance(given, str | Path):
        raise InputError(f"css cannot hold {given!r}. Give files, or texts of CSS.")
    return Stylesheet(Path(given).name, read_text(Path(given), "Name a .css file.", _MOST_BYTES), Path(given))


def is_picture(target: object) -> bool:
    return (
        isinstance(target, str | Path) and "://" not in str(target) and str(target).lower().endswith(PICTURE_SUFFIXES)
    )

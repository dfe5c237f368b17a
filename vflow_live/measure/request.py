"""What a user asks about a page, checked before any browser starts."""

import math
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from vflow_live.base.errors import InputError
from vflow_live.base.files import read_text
from vflow_live.browser.locators import Locator, selector_of
from vflow_live.page.components import Box
from vflow_live.page.edits import Edit

Selector = str | int
"""A Playwright selector, or a component's number."""
SelectorLike = Selector | Locator
Region = str | Sequence[float]

LONGEST_PATH = 12


class Listed(int):
    """A number, with what it stood for where the user is likely to have read it."""

    selector: str
    source: str

    def __new__(cls, number: int, selector: str, source: str) -> "Listed":
        listed = super().__new__(cls, number)
        listed.selector, listed.source = selector, source
        return listed


@dataclass(frozen=True)
class Request:
    path: Sequence[Selector] = ()
    lock: Sequence[Selector] = ()
    regions: Sequence[Box] = ()
    structure: dict[str, list[str]] = field(default_factory=dict)
    """Selectors under "parallel", "separate" and "ordered"."""
    strict: bool = False
    start: str | None = None
    """Where visitors begin. Without it, that is what the address's fragment names, or else the top."""
    hide: Sequence[str] = ()
    """What turned out to lie over the page, and is taken off each further load of it."""
    kept: Sequence[Edit] = ()
    """What the user has changed on the page already, which a search must not change again."""
    suggest: Callable[[Any], "Request"] | None = None
    """Where the user gave no path, this makes a request with one, once there is a `LivePage` to give it."""

    @classmethod
    def checked(
        cls,
        path: Sequence[SelectorLike],
        lock: Sequence[SelectorLike] = (),
        regions: Iterable[Region] = (),
        structure: Path | str | None = None,
        strict: bool = False,
        start: SelectorLike | None = None,
    ) -> "Request":
        steps = selectors(path)
        if len(steps) > LONGEST_PATH:
            raise InputError(f"The path has {len(steps)} components; the limit is {LONGEST_PATH}. Shorten it.")
        if twice := [step for place, step in enumerate(steps) if step in steps[:place]]:
            raise InputError(f"{twice[0]!r} is in the path twice. Name each component once.")
        corrections = _read_structure(Path(structure)) if structure else {}
        if not isinstance(strict, bool):
            raise InputError(f"strict cannot be {strict!r}. Give True or False.")
        begin = None if start is None else selectors([start])[0]
        if isinstance(begin, int):
            raise InputError("--from takes a selector, not the number of a component. `vflow inspect` lists both.")
        return cls(steps, selectors(lock), [_region(region) for region in regions], corrections, strict, begin)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Request":
        """From those of a caller's options that say what is asked."""
        given = {key: options[key] for key in ("lock", "regions", "structure", "strict", "start") if key in options}
        return cls.checked(options.get("path", ()), **given).separating(options.get("separate", ()))

    def separating(self, given: Sequence[SelectorLike]) -> "Request":
        """With more elements that are parallel to nothing."""
        more = selectors(given)
        if any(isinstance(each, int) for each in more):
            raise InputError("separate takes selectors, not the numbers of components. `vflow inspect` lists both.")
        separate = [*self.structure.get("separate", []), *map(str, more)]
        return replace(self, structure=self.structure | {"separate": separate}) if more else self


def selectors(given: SelectorLike | Sequence[SelectorLike]) -> list[Selector]:
    found: list[Selector] = []
    for each in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if isinstance(each, Integral) or (isinstance(each, str) and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", each)):
            found.append(each if isinstance(each, Listed) else int(each))
        elif isinstance(each, str) and each.strip():
            found.append(each.strip())
        elif isinstance(each, Locator):
            found.append(selector_of(each))
        else:
            raise InputError(f"{each!r} is not a selector. Give CSS, Playwright's text=..., or a component's number.")
    return found


def _region(given: object) -> Box:
    numbers = numbers_in(given)
    if len(numbers) != 4 or min(numbers[:2]) < 0 or min(numbers[2:]) < 1:
        raise InputError(f"The region cannot be {given!r}. Give x,y,w,h in pixels, such as 820,140,200,240.")
    return Box(*numbers)


def numbers_in(given: object) -> list[float]:
    parts = re.split(r"[xX×,;\s]+", given.strip()) if isinstance(given, str) else given
    try:
        numbers = [float(part) for part in parts] if isinstance(parts, Iterable) else []
    except (TypeError, ValueError):
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def _read_structure(file: Path) -> dict[str, list[str]]:
    keys = ("parallel", "separate", "ordered")
    example = 'It holds lists of selectors, such as: parallel = [".plan"]'
    try:
        table = tomllib.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not TOML ({error}). {example}") from error
    corrections: dict[str, list[str]] = {}
    for key, value in table.items():
        selectors = [value] if isinstance(value, str) else value
        if key.lower() not in keys:
            raise InputError(f"{file} has the unknown key {key!r}. Use {', '.join(keys)}.")
        if not isinstance(selectors, list) or not all(isinstance(each, str) and each for each in selectors):
            raise InputError(f"In {file}, {key} is not a list of selectors. {example}")
        corrections.setdefault(key.lower(), []).extend(selectors)
    return corrections

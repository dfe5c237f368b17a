"""What to check on a page and how strictly, validated before any browser starts."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from vflow_live.base.errors import InputError
from vflow_live.base.files import read_text
from vflow_live.browser.clock import EPOCH, Moment, is_off, moment
from vflow_live.browser.locators import Locator, selectors_of
from vflow_live.measure.request import Request, Selector, SelectorLike

Threshold = float | bool | str | None
"""A number; True for the default; False, None or "off" to switch the layer off."""


class CheckOptions(TypedDict, total=False):
    """The keyword arguments of `check` that say what to compare; docs/regression.md describes them."""

    path: Sequence[SelectorLike]
    strict: bool
    start: SelectorLike | None
    mask: Sequence[str | Locator]
    variant: Path | str | None
    pixels: Threshold
    layout: Threshold
    attention: Threshold
    clock: Moment
    hover: bool
    model: Path | str | None


@dataclass(frozen=True)
class CheckSettings:
    path: tuple[Selector, ...] = ()
    mask: tuple[str, ...] = ()
    variant: str | None = None
    """The text of the stylesheet."""
    pixels: float | None = 0
    """How many pixels may differ. None switches a layer off."""
    layout: float | None = 0.5
    """How many pixels a component may move or grow."""
    attention: float | None = 0.1
    """The share by which the match rate, or the chance of seeing one main component before another, may fall."""
    clock: datetime.datetime | None = EPOCH
    hover: bool = False
    model: Path | None = None
    unstated: frozenset[str] = frozenset()
    """Of path, start and mask, those that were not given at all. An update keeps the baseline's."""
    strict: bool = False
    start: str | None = None

    @classmethod
    def checked(cls, given: CheckOptions) -> "CheckSettings":
        known = CheckOptions.__annotations__.keys()
        if unknown := sorted(given.keys() - known):
            raise InputError(f"check has no option {unknown[0]!r}. Choose from: {', '.join(known)}.")
        masks = selectors_of(given.get("mask", ()))
        if not all(isinstance(mask, str) and mask.strip() and not mask.strip().isdigit() for mask in masks):
            raise InputError("A mask must be a selector, such as .advert. Component numbers change with the page.")
        variant, model = given.get("variant"), given.get("model")
        request = Request.of(given)
        settings = cls(
            path=tuple(request.path),
            strict=request.strict,
            start=request.start,
            mask=tuple(dict.fromkeys(mask.strip() for mask in masks)),
            variant=read_text(Path(variant), "Give the variant's stylesheet.") if variant else None,
            pixels=_threshold("pixels", given.get("pixels", True), cls.pixels, math.inf),
            layout=_threshold("layout", given.get("layout", True), cls.layout, math.inf),
            attention=_threshold("attention", given.get("attention", True), cls.attention, 1),
            clock=moment(given.get("clock", True)),
            hover=given.get("hover", False),
            model=Path(model) if model else None,
            unstated=frozenset({"path", "start", "mask"} - given.keys()),
        )
        if not settings.layers:
            raise InputError("Pixels, layout and attention are all off, so nothing could fail. Leave one on.")
        return settings

    @property
    def layers(self) -> list[str]:
        """Those that are on."""
        return [name for name in ("pixels", "layout", "attention", "variant") if getattr(self, name) is not None]


def _threshold(name: str, given: Threshold, default: float | None, most: float) -> float | None:
    if given is True or is_off(given):
        return default if given is True else None
    text = str(given).strip().lower()
    try:
        value = float(text[:-1]) / 100 if most == 1 and text.endswith("%") else float(text.removesuffix("px"))
    except ValueError:
        value = math.nan
    if not 0 <= value < most:
        wanted = "a share below 1, such as 0.1 or 10%" if most == 1 else "a number of pixels"
        raise InputError(f"The {name} threshold cannot be {given!r}. Give {wanted}, or off.")
    return value

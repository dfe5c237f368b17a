"""The options of `optimize`. The Python calls, the command line and the project file all go by this list."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from vflow_live.base.progress import Listener
from vflow_live.browser.access import Access
from vflow_live.measure.devices import Viewport
from vflow_live.measure.request import Region, SelectorLike
from vflow_live.search.settings import Weights


class RatingOptions(TypedDict, total=False):
    """The keyword arguments of every call that rates a stylesheet."""

    strict: bool
    start: SelectorLike | None
    everywhere: bool
    viewport: Viewport | Sequence[Viewport] | None
    regions: Sequence[Region]
    structure: Path | str | None
    model: Path | str | None
    access: Access | None
    progress: Listener


class Options(RatingOptions, total=False):
    """The keyword arguments of `optimize` and `variants`; docs/python.md describes them."""

    first: bool
    lock: Sequence[SelectorLike]
    separate: Sequence[SelectorLike]
    only: str | Sequence[str]
    strength: str
    objective: str
    weights: Weights | Mapping[str, float] | None
    seed: int

"""A page as a check sees it and a baseline keeps it: plain data, in CSS pixels from the top left of the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from vflow_live.base.arrays import Image
from vflow_live.browser.device import Size
from vflow_live.browser.mosaic import Mosaic
from vflow_live.browser.packed import Photo
from vflow_live.browser.replies import NotedComponent
from vflow_live.measure.page_scroll import PageScroll
from vflow_live.measure.request import Selector
from vflow_live.page.components import Box, label

FORMAT = 3
"""Format 1 has no frames, views, passing texts or blocks. It keeps scroll locks, and its masks miss the top layer.

Formats 1 and 2 leave a page that a script scrolls as it is, and keep a device under its size alone.
"""


@dataclass(frozen=True)
class Surface:
    """The whole page, or the whole content of one inner scroller."""

    address: str
    origin: tuple[int, int]
    """Where its content starts. What is scrolled out of sight counts as lying beyond the scroller's edge."""
    window: Box
    """The part that shows before it is scrolled."""
    photo: Photo
    masked: dict[str, list[Box]] = field(default_factory=dict)
    """What each mask covers, in the picture's pixels. Not stored."""

    @property
    def picture(self) -> Image:
        """All of it, which is costly for a tall page. A slice of `photo` gives some rows."""
        return self.photo[:]

    def is_surely_like(self, other: "Surface") -> bool:
        """Whether their pixels are known to be the same without decoding them."""
        return isinstance(self.photo, Mosaic) and self.photo.is_like(other.photo)


def shared(style: dict[str, str]) -> dict[str, str]:
    """One table for all components that look alike, of which a large page has thousands. It must not be changed."""
    return _style_of(tuple(style.items()))


@lru_cache(maxsize=1024)
def _style_of(entries: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return dict(entries)


class StoredComponent(NamedTuple):
    """A component, or a frame: a box or line that is drawn around others."""

    kind: str
    text: str
    address: str
    """A short selector for people, which need not be unique."""
    surface: int
    box: Box
    style: dict[str, str]
    element: int = -1
    """The injector's number for it, while the page is open. Not stored."""
    block: int = -1
    """The place of its element among the blocks, if it has one."""

    @classmethod
    def of(cls, noted: NotedComponent, **changes: Any) -> "StoredComponent":
        found: dict[str, Any] = noted["component"] | {"box": Box(*noted["component"]["box"]), "element": noted["id"]}
        found["style"] = shared(found["style"])
        return cls(**found | changes)

    @property
    def name(self) -> str:
        kind = "box" if self.kind == "frame" else self.kind
        if not self.text:
            return f"the {kind} {self.address}"
        return label(kind, self.text) if kind in ("text", "link") else f"the {kind} {label(kind, self.text)}"


@dataclass(frozen=True)
class Block:
    """An element's box and spacing, to tell why a component has moved. Sides are left, top, right, bottom."""

    depth: int
    address: str
    box: Box
    margin: Sequence[float] = (0, 0, 0, 0)
    padding: Sequence[float] = (0, 0, 0, 0)
    border: Sequence[float] = (0, 0, 0, 0)
    gap: Sequence[float] = (0, 0)
    size: Sequence[str] = ("", "")
    """The width and height that its styles ask for."""
    flows: bool = True
    components: int = 0
    """How many of the snapshot's components, which come in the same order, are this element."""


def in_blocks(items: Sequence[StoredComponent], blocks: Sequence[Block]) -> list[StoredComponent]:
    places = [place for place, block in enumerate(blocks) for _ in range(min(block.components, len(items)))]
    placed = [item._replace(block=place) for item, place in zip(items, places, strict=False)]
    return [*placed, *items[len(places) :]]


@dataclass(frozen=True)
class ExtraView:
    """What the page's pictures cannot show: a bar that comes with scrolling, what one covers, or the page later."""

    kind: Literal["bar", "behind", "later"]
    address: str
    surfaces: list[Surface]
    items: list[StoredComponent]


class LateText(NamedTuple):
    """A text that showed only after the page had been photographed."""

    second: int
    address: str
    text: str


@dataclass(frozen=True)
class ScreenBoxes:
    """What the attention model needs of one screen. No rate is stored, so a newer model can judge both sides."""

    boxes: list[Box]
    """On the screen."""
    items: list[int]
    """The item for each box, or -1."""
    path: list[int]
    picture: Image | None = None
    """None for the top of the page. Only format 1 has others, one for each screen of the path."""
    scroll: PageScroll | None = None
    """With a path, from format 2 on. The boxes then go down the page."""


@dataclass(frozen=True)
class Snapshot:
    title: str
    viewport: Size
    environment: dict[str, str]
    """What else decides the pixels: browser, platform, scale, fonts, clock."""
    masks: list[str]
    path: list[Selector]
    """As it was given."""
    selectors: list[Selector]
    """The path with selectors in place of numbers, which would shift as the page changes."""
    surfaces: list[Surface]
    items: list[StoredComponent]
    screens: list[ScreenBoxes]
    """One, but for format 1."""
    lost: str | None = None
    """Why the path could not be followed. Such a snapshot never becomes a baseline."""
    format: int = FORMAT
    blocks: list[Block] = field(default_factory=list)
    views: list[ExtraView] = field(default_factory=list)
    passing: list[LateText] = field(default_factory=list)
    covered: frozenset[str] = frozenset()
    """The addresses of bars and passing texts that lie under masks. Not stored."""
    unseen: list[str] = field(default_factory=list)
    """What it lacks, each as the end of a verdict, such as "for the first 800 px". Not stored."""
    start: str | None = None
    """Where visitors were said to begin."""
    hidden: list[str] = field(default_factory=list)
    """The selectors of --hide."""

    def showing(self, view: ExtraView | None) -> "Snapshot":
        """One of its views, or else its own pictures, as a snapshot with no further views."""
        alone = replace(self, views=[], passing=[], screens=[])
        return replace(alone, surfaces=view.surfaces, items=view.items, blocks=[]) if view else alone

    @property
    def first_screen(self) -> Image:
        return self.surfaces[0].photo[: self.viewport[1]][:, : self.viewport[0]]

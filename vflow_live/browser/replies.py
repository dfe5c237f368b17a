"""What the injector tells of a page that has just arrived, or is being checked."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

from vflow_live.browser.device import Size


class NotedComponent(TypedDict):
    id: int
    component: dict[str, Any]


class Front(NamedTuple):
    """What a page puts before a visitor, as far as it tells a sign-in page or a bot check from any other."""

    url: str
    status: int
    headlines: list[str]
    """The title, and the first headings."""
    buttons: list[str]
    opening: str
    """The start of its text."""
    words: int
    links: int
    fields: int
    passwords: int
    """Fields for one, outside the header, the footer and side columns, and not above the page's own content."""
    folded: int
    """Password fields that do not show until something is opened."""
    challenge: bool
    """Whether it holds a known captcha."""


class Parts(NamedTuple):
    """How a page uses its stylesheets and scripts. Each list holds addresses."""

    idle: list[str]
    """For print, another width or a later page."""
    optional: list[str]
    """Scripts that the page does not wait for."""
    styled: float | None
    """Of the elements with a class, the share that its stylesheets know. None if that cannot be told."""
    rules: int
    blank: bool
    painted: bool


class FrameFound(NamedTuple):
    element: int
    address: str
    origin: list[int]
    open: bool
    """Whether it is of the page's origin, so that we can look inside."""


class Pinned(NamedTuple):
    """A fixed or sticky element, in the coordinates of the screen."""

    address: str
    edges: list[float]
    components: list[NotedComponent]


class ShownText(NamedTuple):
    address: str
    text: str
    """Empty under a mask."""


class LaterChanges(NamedTuple):
    rows: int
    """How far down the page they reach; 0 if there are none."""
    inside: bool
    """Whether one is in a scroller, or could be anywhere."""


class Late(NamedTuple):
    """What the browser reads only after it may have drawn an edit's first element."""

    marks: Sequence[str] = ()
    ends: Sequence[str] = ()
    """Selectors for what comes after all those, and what the site's other pages have too."""


class ScriptedColours(NamedTuple):
    unless: str
    """Pseudo-classes without weight that hold until a script gives the elements another ground."""
    inks: dict[str, str]
    """For a colour of the site's text, the custom property that it comes from."""


class About(NamedTuple):
    title: str
    url: str
    size: Size
    width: int
    """Of the layout, without scrollbars. A phone that zooms out shows more."""
    scrolled: float
    scripted: bool


class Conditions(NamedTuple):
    """What the site reacts to, and what the browser tells it."""

    media: list[str]
    """Its media queries, with all lengths in pixels."""
    unreadable: list[str]
    """The addresses of the stylesheets from other origins, which no script may read."""
    dark: bool
    font: float
    """The browser's default font size."""
    scripts_may_ask: bool
    """Whether a script might ask for the visitor's colour scheme."""

    @property
    def scheme(self) -> str:
        return "dark" if self.dark else "light"

    @property
    def has_dark_mode(self) -> bool:
        return any("prefers-color-scheme" in query for query in self.media)


class Placement(NamedTuple):
    """How the site itself sets the elements of an edit in one window."""

    paint: str
    """Their colours, with those inside and behind them."""
    values: list[str]
    """Of the properties asked for."""
    columns: list[int]
    """How many large blocks stand beside the first element, and beside each of its ancestors."""
    steps: list[int]
    """Whatever else changes only at a breakpoint: what shows, the columns around all, and container queries."""
    room: list[int]
    """The width of each one's parent."""


class Dormant(NamedTuple):
    states: list[str]
    """Selectors that match an edit's elements while the site styles them in another way."""
    touch: bool
    """Whether the site gives them another ground on a touch screen."""


class Fit(NamedTuple):
    count: int  # type: ignore[assignment]
    """How many of the elements, from the first on, are on the screen."""
    scrolled: bool


class Description(NamedTuple):
    words: str
    selector: str | None


class SurfaceFound(NamedTuple):
    address: str
    origin: list[int]
    window: list[int]
    size: list[int]


class SurfaceWindow(NamedTuple):
    edges: list[int]
    """The part of the screen that shows the surface: left, top, right, bottom."""
    corner: list[int]
    """Where its content starts on the screen."""
    size: list[int]


class Place(NamedTuple):
    bottom: float
    pinned: bool
    """Whether it may stay on the screen while the page scrolls."""
    tucked: float
    """How far other scrollers were turned to show it, in their own lengths."""


class Places(NamedTuple):
    elements: list[Place]
    moved: bool
    covered: bool
    """Whether a sticky bar lies over the bottom of the first screen."""

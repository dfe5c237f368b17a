"""What the injector tells of a page that has just arrived, or is being checked."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict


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

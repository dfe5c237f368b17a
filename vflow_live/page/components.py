"""The things on a page that a visitor looks at."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["text", "image", "button", "link", "input", "icon", "group", "region"]
"""A `group` is a path element that holds several components; a `region` is a bare box."""


class Box(NamedTuple):
    """A rectangle in CSS pixels, from the top left corner of the screen."""

    x: float
    y: float
    w: float
    h: float


@dataclass(frozen=True)
class Component:
    number: int
    kind: Kind
    box: Box
    """The ink, not the block around it. Empty when the component is off screen or merged into a group."""
    text: str = ""
    selector: str | None = None

    @property
    def name(self) -> str:
        """How messages and reports refer to it."""
        return label(self.kind, self.text) if self.text else f"{self.kind} {self.number}"


def label(kind: str, text: str, limit: int = 36) -> str:
    """A component's text in quotes, cut at a word, or its kind if it has none."""
    if not text:
        return f"the {kind}"
    text = "".join(filter(str.isprintable, text))  # a page's text must not steer a terminal
    if len(text) > limit:
        text = text[:limit].rsplit(" ", 1)[0].rstrip(",.;:") + "…"
    return f"“{text}”"

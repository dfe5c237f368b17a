"""The things on a page that a visitor looks at."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["text", "image", "button", "link", "input", "icon", "group", "region"]
"""A `group` is a path element that holds several components; a `region` is a bare box."""
_NOUNS = {"image": "picture", "input": "field", "group": "block"}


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
    place: str = ""
    """Where one without words is, such as: above “Trail pack”."""

    @property
    def name(self) -> str:
        """How messages and reports refer to it."""
        if self.text:
            return label(self.kind, self.text)
        return f"the {_NOUNS.get(self.kind, self.kind)} {self.place or f'at {self.box.x:.0f},{self.box.y:.0f}'}"


def label(kind: str, text: str, limit: int = 36) -> str:
    """A component's text in quotes, cut at a word, or its kind if it has none."""
    if not text:
        return f"the {kind}"
    text = "".join(filter(str.isprintable, text))  # a page's text must not steer a terminal
    if len(text) > limit:
        text = text[:limit].rsplit(" ", 1)[0].rstrip(",.;:") + "…"
    return f"“{text}”"


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]

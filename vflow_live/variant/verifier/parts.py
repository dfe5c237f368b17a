"""A stylesheet as the checks see it: parts that can each be left out, and the visitors for whom each is safe."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from vflow_live.browser.injector import Injector
from vflow_live.page.edits import PAINT, Edit, Rearrangement

USUAL_FONT = 16
"""The default font size of browsers, in pixels."""


@dataclass(frozen=True)
class Part:
    """One of our edits, or the whole of anyone else's stylesheet."""

    css: str
    selector: str
    """Matches all that it changes."""
    properties: tuple[str, ...]
    recolours: bool
    enlarges: bool
    edit: Edit | None = None
    """Tells the rules what it is meant to do."""
    media: tuple[str, ...] = ()
    """Its own media queries, with all lengths in pixels."""
    precedence: int = 0
    lift: float = field(default=1.0, compare=False)
    """Of two parts that do equal harm, the one with less is left out."""
    milder: "Part | None" = field(default=None, compare=False)
    designed: bool = False
    """It is a designer's, so only the rules against harm bind it."""
    mends: bool = field(default=False, compare=False)
    """It removes a finding, and so is made whatever it does to the rate."""

    @property
    def reflows(self) -> bool:
        return self.designed or not PAINT.issuperset(self.properties)

    @property
    def mends_paint(self) -> bool:
        """Or size. Then it suits every layout in which the site has the same colours."""
        return self.mends and self.edit is not None and self.edit.idea != "arrangement"


Variants = Sequence[Sequence[Part]]


@dataclass(frozen=True)
class Scope:
    """Who gets a part. None is no limit."""

    min_width: int | None = None
    max_width: int | None = None
    min_height: int | None = None
    max_height: int | None = None
    scheme: str | None = None
    spares_touch: bool = False
    theme: str = ""
    """Pseudo-classes without weight that hold for its elements in one theme alone."""
    font: float | None = None
    """The browser's default font size with which it was checked, in pixels."""

    def media(self, recolours: bool) -> str:
        """Without the font size, which a whole stylesheet asks for."""
        sizes = {
            "min-width": self.min_width,
            "max-width": self.max_width,
            "min-height": self.min_height,
            "max-height": self.max_height,
        }
        limits = [f"({name}: {size}px)" for name, size in sizes.items() if size]
        limits += [f"(prefers-color-scheme: {self.scheme})"] if self.scheme else []
        limits += ["(pointer: fine)"] if self.spares_touch else []  # csso deletes a query that has `(not (...))`
        limits += ["(prefers-contrast: no-preference)", "(forced-colors: none)"] if recolours else []
        return " and ".join(["screen", *limits])


def joined(parts: Iterable[Part]) -> str:
    return "".join(part.css for part in sorted(parts, key=lambda part: (part.precedence, part.css)))


def sets_colours(properties: Iterable[str]) -> bool:
    return any(re.search(r"^(--|background|filter)|color$", name) for name in properties)


def meant(parts: Iterable[Part], injector: Injector) -> list[Edit]:
    """For the rules. An optimizer's finished stylesheet does not say what it means to move, but its properties do."""

    def guess(css: str) -> Edit:
        blocks, fixed = injector.guess_intent(css)
        moved = tuple(map(Rearrangement, blocks))
        return Edit("layout", "arrangement", "", (), "", rearranges=moved, pins=frozenset(fixed))

    return [part.edit or guess(part.css) for part in parts]

"""How far edits may go."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Strength:
    grow: float
    """The largest factor on a size. Most components reach the size that suits their role well before that."""
    shrink: float
    """The smallest factor on a size."""
    space: float
    """The largest factor on a gap; its inverse is the smallest."""
    restraint: float
    """Multiplies the regularization."""
    least_lift: float
    """What an edit must multiply the match rate by to be worth a rule."""
    bold: bool = False
    """Whether type may pass its role's size, single controls may pass each other, and things may hide or be pinned."""


STRENGTHS = {
    "subtle": Strength(grow=1.27, shrink=0.87, space=1.34, restraint=4.0, least_lift=1.04),
    "normal": Strength(grow=3.0, shrink=0.66, space=2.2, restraint=1.0, least_lift=1.02),
    "bold": Strength(grow=3.5, shrink=0.66, space=3.0, restraint=0.25, least_lift=1.015, bold=True),
}

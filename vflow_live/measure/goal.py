"""What visitors should do, and the share of them that is predicted to."""

from collections.abc import Sequence
from dataclasses import dataclass

from vflow_live.attention.prediction import looks_for
from vflow_live.attention.visit import Visit
from vflow_live.base.arrays import Floats

SECONDS_A_LOOK = 0.5
"""Viewers in the training data make about ten looks in five seconds."""


def rate_name(strict: bool, single: bool = False) -> str:
    """For a path, or for a `single` component."""
    return "strict " * strict + ("chance of being seen" if single else "match rate")


@dataclass(frozen=True)
class Goal:
    """To see some components in turn or, if there is only one, to see it at all."""

    path: Sequence[int]
    strict: bool = False
    """Whether it is the paper's rate, which leaves out every visitor who glimpses a step before its turn."""

    @property
    def looks(self) -> int:
        """Every figure of a result is for this many looks at each screenful."""
        return looks_for(self.path, self.strict)

    @property
    def seconds(self) -> float:
        return self.looks * SECONDS_A_LOOK

    @property
    def within(self) -> str:
        return f"within {self.looks} looks (about {self.seconds:g} seconds) on each screen"

    @property
    def name(self) -> str:
        """What its rate is called."""
        return rate_name(self.strict, len(self.path) == 1)

    def rates(self, visit: Visit) -> Floats:
        """(B,): the match rate of each layout."""
        return visit.rates(self.path, self.looks, not self.strict)

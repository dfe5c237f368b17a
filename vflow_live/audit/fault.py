"""What a rule of the audit finds, and how to tell that it is gone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from vflow_live.audit.edited import Edited
from vflow_live.audit.evidence import Evidence
from vflow_live.measure.results import Severity
from vflow_live.page.survey import Banner, BrokenPicture, PageComponent

Subject = PageComponent | Banner | BrokenPicture


@dataclass(frozen=True)
class Mend:
    """A job for `optimize`. Any run whose path has these steps takes it on."""

    path: Sequence[PageComponent]
    done: Callable[[Edited], float]
    """1 if the edits remove the fault, and less if they only go part of the way."""
    others: Sequence[PageComponent] = ()
    """What else `done` asks about."""
    strength: str | None = None
    first: bool = False

    def paths(self, suggested: Sequence[PageComponent]) -> list[Sequence[PageComponent]]:
        """Those to try in turn. Some edits need more steps: a price moves up only with the product's name."""
        adds_steps = {each.element for each in self.path} < {each.element for each in suggested}
        return [self.path, suggested] if adds_steps and not self.first else [self.path]


@dataclass(frozen=True)
class Fault:
    about: Subject
    severity: Severity
    message: str
    cost: float
    consequence: str
    mend: Mend | None = None
    others: Sequence[Subject] = ()
    """What else to mark."""


@dataclass(frozen=True)
class Rule:
    id: str
    check: Callable[[Evidence], Iterable[Fault]]
    help: str
    """What the finding's command does."""
    by_hand: str
    """What to do where there is no command."""
    unless: Sequence[str] = ()
    """Rules whose finding on the same component, or on one that this names, would already explain this one's."""

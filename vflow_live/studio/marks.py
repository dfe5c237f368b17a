"""What the user has marked on the page: steps of the path, and locks; and the job that they make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from vflow_live.base.errors import InputError
from vflow_live.measure.request import LONGEST_PATH
from vflow_live.page.components import Box


@dataclass(frozen=True)
class Mark:
    """See Mark in extension/worker/state.js."""

    name: str
    selector: str | None
    element: int | None
    """The injector's number for it on this load of the page. A region has none."""
    region: Box | None

    @classmethod
    def listed(cls, sent: Sequence[Mapping[str, Any]]) -> tuple["Mark", ...]:
        return tuple(
            cls(
                str(each["name"]),
                str(each["selector"]) if each.get("selector") else None,
                None if each.get("element") is None else int(each["element"]),
                Box(*map(float, each["region"])) if each.get("region") else None,
            )
            for each in sent
        )


@dataclass(frozen=True)
class Visit:
    """What a rate is for."""

    path: tuple[Mark, ...]
    start: Mark | None
    """Where visitors begin, unless the address says so."""

    @classmethod
    def of(cls, asked: Mapping[str, Any]) -> "Visit":
        path, starts = Mark.listed(asked["path"]), Mark.listed(asked.get("start", ()))
        if not 1 <= len(path) <= LONGEST_PATH:
            raise InputError(f"A path has from 1 to {LONGEST_PATH} steps.")
        for mark in (*path, *starts):
            if mark.element is None and not mark.region:
                raise InputError(f"{mark.name} is not on the page now. Bring it back and measure again, or remove it.")
        return cls(path, next(iter(starts), None))


@dataclass(frozen=True)
class Job:
    """What Optimize, Try another and Fix ask for."""

    visit: Visit
    locks: tuple[Mark, ...]
    separate: tuple[Mark, ...]
    strength: str
    first: bool
    several: bool
    kept: tuple[Mapping[str, Any], ...]
    """The rows that it builds on."""
    finding: str
    """The one that it is to mend, if any."""

    @classmethod
    def of(cls, asked: Mapping[str, Any]) -> "Job":
        locks, separate = (
            tuple(mark for mark in Mark.listed(asked.get(key, ())) if mark.element is not None)
            for key in ("locks", "separate")
        )
        first, several = bool(asked.get("first")), bool(asked["several"])
        kept, finding = tuple(asked.get("kept", ())), str(asked.get("finding", ""))
        return cls(Visit.of(asked), locks, separate, str(asked["strength"]), first, several, kept, finding)


def regions_of(path: Sequence[Mark]) -> tuple[Box, ...]:
    return tuple(mark.region for mark in path if mark.region)

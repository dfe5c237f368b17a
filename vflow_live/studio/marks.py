"""What the user has marked on the page: steps of the path, and locks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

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


def regions_of(path: Sequence[Mark]) -> tuple[Box, ...]:
    return tuple(mark.region for mark in path if mark.region)

"""Designed structure (Ishikawa et al. 2015, section 3): which items are parallel, contrasted or ordered."""

from dataclasses import dataclass

from vflow_live.page.components import Box


@dataclass(frozen=True)
class Item:
    """One of several repeated things: a menu entry, a card, a row, a plan."""

    name: str
    box: Box
    components: list[int]
    rank: int | None
    """Place in the group's sorting attribute. Items of consecutive rank have the ordinal relation."""


@dataclass(frozen=True)
class Group:
    """Items that are parallel to each other, and in contrast to the items of other groups."""

    name: str
    items: list[Item]
    parts: list[list[int]]
    """Corresponding components across the items, such as every price."""
    sorted_by: str | None

"""Different ideas for one path, as variants that a visitor could tell apart."""

from collections.abc import Collection
from typing import get_args

from vflow_live.page.components import listed
from vflow_live.page.edits import Edit, Idea

BEST = "best mix"
IDEAS: tuple[str, ...] = get_args(Idea)
PROMISING = 1.12
"""The least estimated lift of an idea that is checked and measured, to see if it is worth a test."""


def named(edits: Collection[Edit]) -> str:
    """After what the edits really do."""
    ideas = [idea for idea in IDEAS if any(edit.idea == idea for edit in edits)]
    return listed(ideas or ["no edits"])

"""An edit: one decision that a designer could make, as declarations on elements and in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from vflow_live.page.colour import Colour  # which would load NumPy before the browser starts

EditKind = Literal["size", "spacing", "colour", "layout"]
Idea = Literal["emphasis", "arrangement", "scale"]
Declarations = tuple[tuple[str, str], ...]
"""Properties with their values."""

PAINT = frozenset(
    {"color", "background-color", "border-color", "border-radius", "box-shadow", "text-decoration-line", "opacity"}
) | {"background-image", "-webkit-text-fill-color"}
"""Properties that move nothing."""


@dataclass(frozen=True)
class States:
    """How a control that has been restyled answers the pointer and the keyboard."""

    fill: Colour
    like: int | None
    """The element whose hover colours it takes, if it has any."""
    disabled: str
    """The selector of its disabled state."""


@dataclass(frozen=True)
class Change:
    """One rule's worth: the same declarations for some elements."""

    elements: tuple[int, ...]
    declarations: Declarations
    states: States | None = None


@dataclass(frozen=True)
class Paint:
    """How the components of some elements will look, so that no screenshot is needed to score an edit."""

    elements: frozenset[int]
    ink: Colour | None = None
    ground: Colour | None = None
    surround: Colour | None = None
    border: Colour | None = None
    ink_gain: float = 1.0


class Rearrangement(NamedTuple):
    """The children of a block are meant to change places, or to leave their line."""

    block: int
    axis: Literal["across", "down"] | None = None
    """How they must lie for that to mean what it was chosen for."""
    reflows: bool = False
    """Whether they change size too. Otherwise, along an axis, they move as they are."""


@dataclass(frozen=True, eq=False)
class Edit:
    kind: EditKind
    idea: Idea
    """How it works on the eye. Variants differ in this."""
    description: str
    changes: tuple[Change, ...]
    aspect: str
    """What it decides about its elements, in one word or several. Two edits cannot decide the same thing."""
    reach: frozenset[int] = frozenset()
    """The elements whose aspect it decides, even without a rule for them."""
    paints: tuple[Paint, ...] = ()
    cost: float = 1.0
    """How many times the usual price it must earn. The less natural an edit looks, the more."""
    weaker: Edit | None = None
    """The same decision, one step less far."""
    brings: Edit | None = None
    """Another edit, without which this one would break a rule."""
    rearranges: tuple[Rearrangement, ...] = ()
    pins: frozenset[int] = frozenset()
    """The elements that it takes out of the flow and fixes to the screen."""
    hides: frozenset[int] = frozenset()
    enlarges: bool = False
    move: str = ""
    """The id of the move that offers it."""

    @cached_property
    def reflows(self) -> bool:
        return any(name not in PAINT for change in self.changes for name, _ in change.declarations)

    @cached_property
    def elements(self) -> frozenset[int]:
        return self.reach.union(*(change.elements for change in self.changes))

    @property
    def displaces(self) -> frozenset[int]:
        """The elements that it means to move, pin or hide. A block stands for its children."""
        return self.pins | self.hides | {each.block for each in self.rearranges}

    def on_another_load(self, twins: Mapping[int, int]) -> Edit:
        """What the rules of layout need of it there, where `twins` has the number of each element that it displaces."""
        return replace(
            self,
            changes=(),
            reach=frozenset(),
            rearranges=tuple(each._replace(block=twins[each.block]) for each in self.rearranges),
            pins=frozenset(twins[each] for each in self.pins),
            hides=frozenset(twins[each] for each in self.hides),
        )

    @cached_property
    def _sets(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for change in self.changes:
            for name, _ in change.declarations:
                found.setdefault(name, set()).update(change.elements)
        return found

    def excludes(self, other: Edit) -> bool:
        """Whether both set one property of an element, or decide the same aspect of what they reach."""
        if any(not own.isdisjoint(other._sets.get(name, ())) for name, own in self._sets.items()):
            return True
        return not {*self.aspect.split()}.isdisjoint(other.aspect.split()) and not self.reach.isdisjoint(other.reach)

    def repeats(self, other: Edit) -> bool:
        """Whether it is the same move on the same things, perhaps by another amount."""
        return self.move == other.move and self.excludes(other)


State = tuple[Edit, ...]


def toggled(state: State, edit: Edit) -> State:
    """The state without the edit if it has it; else with it, in place of those that it excludes."""
    rest = tuple(other for other in state if not edit.excludes(other))
    if edit in state:
        return rest
    return (*rest, edit.brings, edit) if edit.brings and not any(map(edit.brings.excludes, rest)) else (*rest, edit)


def cost(state: State) -> float:
    return sum(edit.cost for edit in state)


def precedence(edit: Edit) -> int:
    """Sorts edits so that, where two set one property, the more particular comes last."""
    return int(edit.aspect == "width")


def ladder(steps: Iterable[Edit]) -> Iterator[Edit]:
    """Link edits that go further and further in one direction."""
    weaker = None
    for step in steps:
        if step.changes and (weaker is None or step.changes != weaker.changes):
            yield (weaker := replace(step, weaker=weaker))

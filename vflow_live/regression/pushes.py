"""Why a component has moved. A cause is given only where the sums come out.

A block's move is that of its parent, plus the growth of all that lies before it there: siblings, margins, gaps and
padding. A block's growth is in turn that of all that lies inside it. Each of these is kept as a sum of causes, in which
whatever cannot be accounted for stands as an unknown.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from vflow_live.page.components import Box
from vflow_live.regression.blocks import Tree, heirs
from vflow_live.regression.matching import Difference
from vflow_live.regression.snapshot import Snapshot, StoredComponent

_EXACT = 0.3
"""In pixels. Boxes are stored in tenths."""
_SNAP = 1.5
"""Text snaps to whole pixels, and moves are rounded."""
_MOST_CAUSES = 3
_NEIGHBOURS = 40
_DEEPEST = 80


class Cause(NamedTuple):
    block: int
    name: str
    address: str
    deed: str
    """grew, shrank, appeared or vanished."""
    box: Box
    now: Box | None = None
    part: str = ""
    """margin, padding, border or gap, if it is not the thing itself."""
    change: str = ""
    """For a part, the end of a sentence with its old and new values."""
    follows: bool = False
    """Nothing about it changed but its size, so it may only have been stretched."""


class Push(NamedTuple):
    cause: Cause
    count: int  # type: ignore[assignment]
    """Of causes like it."""
    shift: tuple[int, int]


Sum = Mapping[Cause | None, float]
"""Pixels by cause. Under None is how much is unknown, which never cancels out."""


def _total(*terms: tuple[float, Sum]) -> Sum:
    found: dict[Cause | None, float] = defaultdict(float)
    for factor, term in terms:
        for cause, amount in term.items():
            found[cause] += factor * amount if cause else abs(factor * amount)
    if len(found) > 500:  # keeps the cost linear in a long list whose every row changed
        return {None: sum(map(abs, found.values()))}
    return {cause: amount for cause, amount in found.items() if abs(amount) > 0.01}


def _sum(terms: Iterable[tuple[Cause, float]]) -> Sum:
    found: dict[Cause | None, float] = defaultdict(float)
    for cause, amount in terms:
        found[cause] += amount
    return dict(found)


def _best(options: Iterator[Sum], amount: float) -> Sum:
    """Of ways to account for an amount, one with nothing unknown, and the fewest causes that may have only followed."""
    best: Sum = {None: abs(amount)}
    for option in options:
        if None not in option and abs(sum(option.values()) - amount) <= 2 * _EXACT:
            if not any(cause and cause.follows for cause in option):
                return option
            best = option if None in best else best
    return best


def _grew(amount: float) -> str:
    return "grew" if amount > 0 else "shrank"


class Pushes:
    def __init__(
        self, before: Snapshot, after: Snapshot, pairs: Mapping[int, int], found: Sequence[Difference]
    ) -> None:
        """`pairs` match their components, and `found` is how those differ."""
        self._takers = [each for each in found if any(each.growth) or each.respaced or not (each.old and each.new)]
        self._axes: list[_Axis] = []
        if found and before.blocks and after.blocks and max(block.depth for block in before.blocks) <= _DEEPEST:
            old, new = Tree(before.blocks), Tree(after.blocks)
            paired = heirs(old, new, ((before.items[was].block, after.items[now].block) for was, now in pairs.items()))
            self._axes = [_Axis(axis, old, new, paired, before, after, found) for axis in (0, 1)]

    def behind(self, item: StoredComponent, shift: tuple[int, int]) -> list[Push]:
        """What moved a component of the baseline by so much, the largest share first. Empty if that is not known."""
        if not self._axes or item.block < 0:
            return self._lone_cause(item, shift)
        groups: dict[tuple[str, str, str], dict[Cause, list[float]]] = defaultdict(dict)
        for axis in (axis for axis in (0, 1) if shift[axis]):
            move = self._axes[axis].move(item.block)
            if move.get(None, 0) > 2 * _EXACT:
                return []
            for cause, amount in move.items():
                if cause:
                    groups[cause.address, cause.part, cause.deed].setdefault(cause, [0, 0])[axis] += amount
        pushes = [
            Push(
                next(iter(group)),
                len(group),
                (round(sum(x for x, _ in group.values())), round(sum(y for _, y in group.values()))),
            )
            for group in groups.values()
        ]
        pushes = sorted((push for push in pushes if any(push.shift)), key=lambda push: -max(map(abs, push.shift)))
        adds_up = all(abs(sum(push.shift[axis] for push in pushes) - shift[axis]) <= _SNAP for axis in (0, 1))
        return pushes if adds_up and len(pushes) <= _MOST_CAUSES else []

    def _lone_cause(self, item: StoredComponent, shift: tuple[int, int]) -> list[Push]:
        """Without blocks: the only component to have changed its size, if it lies above and grew by just that much."""
        takers = [each for each in self._takers if each.item.kind != "frame" or each.own]
        if len(takers) != 1 or shift[0] or not (old := takers[0].old) or old.box.y + old.box.h > item.box.y + 2:
            return []
        if not (growth := takers[0].growth[1]) or abs(growth - shift[1]) > 1 or growth * shift[1] < 0:
            return []
        return [Push(Cause(-1, old.name, old.address, _grew(growth), old.box), 1, shift)]


class _Axis:
    """Across (0) or down (1). Blocks go by their numbers in the baseline."""

    def __init__(
        self,
        axis: int,
        old: Tree,
        new: Tree,
        paired: Mapping[int, int],
        before: Snapshot,
        after: Snapshot,
        found: Sequence[Difference],
    ) -> None:
        self._axis, self._old, self._new, self._heirs = axis, old, new, paired
        self._inherited = set(paired.values())
        self._items = [{item.block: item for item in side.items if item.kind != "frame"} for side in (before, after)]
        self._changed = {
            each.old.block: each
            for each in found
            if each.old and each.new and each.old.kind != "frame" and (each.own or each.growth[axis])
        }
        self._known: dict[tuple[str, int], Sum] = {}
        self._begun: set[int] = set()

    def move(self, block: int) -> Sum:
        if (parent := self._old.parents[block]) < 0:
            return {}
        return self._once("move", block, lambda: _total((1, self.move(parent)), (1, self._offset(block))))

    def _once(self, what: str, block: int, work: Callable[[], Sum]) -> Sum:
        if (what, block) not in self._known:
            self._known[what, block] = {None: 1e6}  # a sum that needs itself is unknown
            self._known[what, block] = work()
        return self._known[what, block]

    def _change(self, measure: Callable[[Tree, int, int], float], block: int) -> float:
        return measure(self._new, self._heirs[block], self._axis) - measure(self._old, block, self._axis)

    def _stays(self, block: int) -> bool:
        """Whether it is in the same parent on both sides."""
        parent = self._old.parents[block]
        return block in self._heirs and self._heirs.get(parent) == self._new.parents[self._heirs[block]]

    def _offset(self, block: int) -> Sum:
        """Its move within its parent."""
        if not self._stays(block):
            return {None: 1e6}
        parent = self._old.parents[block]
        amount = self._change(Tree.start, block) - self._change(Tree.start, parent)
        if abs(amount) <= _EXACT:
            return {}
        if not self._old.blocks[block].flows:
            return {None: abs(amount)}
        if parent not in self._begun:  # from the first on, so that a long list needs no deep recursion
            self._begun.add(parent)
            for sibling in self._old.children[parent] if len(self._old.children[parent]) > _NEIGHBOURS else ():
                self._offset(sibling)
        return self._once("offset", block, lambda: _best(self._placings(parent, block), amount))

    def _placings(self, parent: int, block: int) -> Iterator[Sum]:
        yield from self._reaches(parent, block)
        # Centred, or at the far end: it gets that share of the room that it and those after it leave.
        old, axis = self._old, self._axis
        after = [
            each
            for each in self._near(parent, block)
            if old.start(each, axis) >= old.end(block, axis) - 1 and old.abreast(each, block, 1 - axis)
        ]
        row = [block, *sorted(after, key=lambda each: old.start(each, axis))]
        taken = [(-1, self._growth(each)) for each in row] + [(-1, self._space(parent, *two)) for two in pairwise(row)]
        near, far = (_sum(self._edge(parent, side)) for side in (axis, axis + 2))
        taken += [(-1, _sum(self._margins(row[-1], axis + 2)))]
        room = _total((1, self._growth(parent)), (-1, far), *taken)
        yield _total((0.5, room), (0.5, near), (0.5, _sum(self._margins(block, axis))))
        yield room

    def _near(self, parent: int, block: int | None) -> list[int]:
        children = self._old.children[parent]
        at = len(children) if block is None else bisect_left(children, block)
        return [
            each
            for each in children[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
            if each != block and self._stays(each)
        ]

    def _reaches(self, parent: int, block: int | None) -> Iterator[Sum]:
        """Ways to account for the distance from a parent's start to a child or, with None, to its own end."""
        old, new, axis = self._old, self._new, self._axis
        before = self._near(parent, block)
        if block is not None:
            before = [
                each
                for each in before
                if old.end(each, axis) <= old.start(block, axis) + 1 - min(old.blocks[block].margin[axis], 0)
                and (axis or old.abreast(each, block, 1))
            ]
        if not before:
            yield self._space(parent, None, block)
        farthest = max((new.end(self._heirs[each], axis) for each in before), default=0)
        for last in (each for each in before if new.end(self._heirs[each], axis) >= farthest - 1):
            yield _total((1, self._offset(last)), (1, self._growth(last)), (1, self._space(parent, last, block)))

    def _space(self, parent: int, first: int | None, second: int | None) -> Sum:
        """The change in the room between two children. None stands for the parent's start or end."""
        axis = self._axis
        start = self._change(Tree.start, parent) if first is None else self._change(Tree.end, first)
        amount = (self._change(Tree.end, parent) if second is None else self._change(Tree.start, second)) - start
        if abs(amount) <= _EXACT:
            return {}
        terms = [
            *(self._edge(parent, axis) if first is None else self._margins(first, axis + 2)),
            *(self._edge(parent, axis + 2) if second is None else self._margins(second, axis)),
            *(self._spacing(parent, "gap", axis) if first is not None and second is not None else ()),
        ]
        if comers := list(self._comers(parent, first, second)):
            left = amount - sum(by for _, by in terms)
            size, slack = sum(by for _, by, _ in comers), sum(room for _, _, room in comers)
            fits = size * left > 0 and abs(left - size) <= slack + _SNAP
            terms += [(cause, by * left / size if fits else by) for cause, by, _ in comers]
        elif (
            len(terms) == 1 and terms[0][0].part == "margin" and 0 < amount / terms[0][1] < 1 and self._is_tight(parent)
        ):
            return {terms[0][0]: amount}  # it collapsed with a larger one
        return _best((_sum(some) for some in (terms, *zip(terms))), amount)

    def _is_tight(self, parent: int) -> bool:
        """Whether its children follow one another, so that none is placed by the room beside it."""
        children = self._old.children[parent]
        return self._axis == 1 and not any(self._old.abreast(*two, 1) for two in pairwise(children[:_NEIGHBOURS]))

    def _edge(self, block: int, side: int) -> list[tuple[Cause, float]]:
        return [*self._spacing(block, "padding", side), *self._spacing(block, "border", side)]

    def _margins(self, block: int, side: int) -> Iterator[tuple[Cause, float]]:
        """Its own, and those of the children at that edge, which reach out through it."""
        yield from self._spacing(block, "margin", side)
        edge = Tree.start if side < 2 else Tree.end
        for child in self._old.children[block][:1] if side < 2 else self._old.children[block][-1:]:
            flush = abs(edge(self._old, child, 1) - edge(self._old, block, 1)) <= _EXACT
            if (
                self._axis
                and flush
                and self._stays(child)
                and abs(self._change(edge, child) - self._change(edge, block)) <= _EXACT
            ):
                yield from self._margins(child, side)

    def _spacing(self, block: int, part: str, side: int) -> Iterator[tuple[Cause, float]]:
        old, new = self._old.blocks[block], self._new.blocks[self._heirs[block]]
        was, now = getattr(old, part), getattr(new, part)
        if by := now[side] - was[side]:
            change = f"changed {part} from {_in_css(was)} to {_in_css(now)}"
            yield Cause(block, self._name(0, block), old.address, _grew(by), old.box, new.box, part, change), by

    def _comers(self, parent: int, first: int | None, second: int | None) -> Iterator[tuple[Cause, float, float]]:
        """The children that appeared or vanished between two others: each with its size, and the room around it."""
        heirs, axis = self._heirs, self._axis
        sides = (
            (self._old, parent, first, second, self._heirs.keys(), "vanished", -1),
            (self._new, heirs[parent], heirs.get(first or -1), heirs.get(second or -1), self._inherited, "appeared", 1),
        )
        for side, (tree, holder, one, other, paired, deed, sign) in enumerate(sides):
            start = tree.start(holder, axis) if one is None else tree.end(one, axis)
            end = tree.end(holder, axis) if other is None else tree.start(other, axis)
            for each in tree.children[holder]:
                block = tree.blocks[each]
                if each not in paired and start - 1 <= tree.start(each, axis) and tree.end(each, axis) <= end + 1:
                    cause = Cause(each, self._name(side, each), block.address, deed, block.box)
                    yield cause, sign * tree.size(each, axis), end - start - tree.size(each, axis)

    def _name(self, side: int, block: int) -> str:
        item = self._items[side].get(block)
        return item.name if item else (self._old, self._new)[side].blocks[block].address

    def _growth(self, block: int) -> Sum:
        amount = self._change(Tree.size, block)
        return (
            {}
            if abs(amount) <= _EXACT
            else self._once("growth", block, lambda: _best(self._growths(block, amount), amount))
        )

    def _growths(self, block: int, amount: float) -> Iterator[Sum]:
        old, new, axis = self._old.blocks[block], self._new.blocks[self._heirs[block]], self._axis
        itself = Cause(block, self._name(0, block), old.address, _grew(amount), old.box, new.box)
        edges = _sum([*self._edge(block, axis), *self._edge(block, axis + 2)])
        if old.size[axis] != new.size[axis]:
            yield (
                {itself: amount} if block in self._items[0] else {itself._replace(change=sizing(axis, amount)): amount}
            )
        if edges:
            yield edges
        if changed := self._changed.get(block):
            rest = amount - sum(edges.values())
            if rest * changed.growth[axis] > 0 or (changed.own and not changed.growth[axis]):
                yield _total((1, edges), (1, {itself._replace(deed=_grew(rest), follows=not changed.own): rest}))
        if self._old.children[block]:
            yield from self._reaches(block, None)


def sizing(axis: int, amount: float) -> str:
    return f"became {abs(amount):.0f} px {(('narrower', 'wider'), ('shorter', 'taller'))[axis][amount > 0]}"


def _in_css(values: Sequence[float]) -> str:
    """Sides or gaps in the order of CSS, as briefly as it allows."""
    ordered = [*values[1:], values[0]]
    while len(ordered) > 1 and ordered[-1] == ordered[max(len(ordered) - 3, 0)]:
        ordered.pop()
    return " ".join(f"{value:g}px" if value else "0" for value in ordered)

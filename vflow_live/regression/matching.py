"""Which component of the baseline is which component now."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from vflow_live.page.components import Box
from vflow_live.regression.snapshot import StoredComponent

Key = Callable[[StoredComponent], Hashable]


@dataclass(frozen=True)
class Difference:
    """One component, before and after."""

    place: float
    """In the order of the document now."""
    old: StoredComponent | None
    new: StoredComponent | None
    own: tuple[str, ...] = ()
    """What changed about the component itself, each as the end of a sentence."""
    shift: tuple[int, int] = (0, 0)
    growth: tuple[int, int] = (0, 0)
    respaced: bool = False

    @property
    def item(self) -> StoredComponent:
        found = self.old or self.new
        assert found
        return found

    @property
    def boxes(self) -> list[Box]:
        return [item.box for item in (self.old, self.new) if item]


def _content(item: StoredComponent) -> Hashable:
    return item.kind == "frame", item.text, item.style.get("picture"), item.address


def _corner(item: StoredComponent) -> Hashable:
    return round(item.box.x), round(item.box.y)


_WITHIN_A_GAP: list[Key] = [
    lambda item: (_content(item), _corner(item)),
    _content,
    lambda item: (item.kind == "frame", item.text, _corner(item)),
    lambda item: item.text or object(),
    lambda item: (item.kind, item.address, _corner(item)),
    lambda item: (item.kind, item.address),
    lambda item: (item.kind, _corner(item)),
]
"""Ever weaker signs that two components between the same neighbours are one."""


def match(before: Sequence[StoredComponent], after: Sequence[StoredComponent]) -> dict[int, int]:
    """For each place in `before`, its place in `after`, if it has one. Both are in the order of the document."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()

    def pair_by(key: Key, olds: Iterable[int], news: Iterable[int]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for new in news:
            if new not in taken:
                waiting[key(after[new])].append(new)
        for old in olds:
            if old not in pairs and (found := waiting.get(key(before[old]))):
                pairs[old] = found.popleft()
                taken.add(pairs[old])

    # What has stayed in its place is itself, however many twins it has. The rest is aligned like lines of text.
    pair_by(lambda item: (_content(item), item.box), range(len(before)), range(len(after)))
    stayed = {new: old for old, new in pairs.items()}
    olds = [old if old in pairs else _content(item) for old, item in enumerate(before)]
    news = [stayed.get(new, _content(item)) for new, item in enumerate(after)]
    gaps = []
    for verdict, start, stop, new_start, new_stop in SequenceMatcher(None, olds, news).get_opcodes():
        gap = range(start, stop), range(new_start, new_stop)
        if verdict == "equal":
            pair_by(_content, *gap)
        else:
            gaps.append(gap)
    for gap in gaps:
        for key in _WITHIN_A_GAP[:2]:
            pair_by(key, *gap)
    pair_by(lambda item: _content(item) if item.text else object(), range(len(before)), range(len(after)))  # reordered
    for gap in gaps:
        for key in _WITHIN_A_GAP[2:]:
            pair_by(key, *gap)
    pair_by(_content, range(len(before)), range(len(after)))
    return pairs

"""Two snapshots compared whole: as the page opened, in each of their views, and by the texts that came and went."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, zip_longest

from vflow_live.attention.model import Model
from vflow_live.page.components import label
from vflow_live.project.check_settings import CheckSettings
from vflow_live.regression import crops
from vflow_live.regression.comparison import Comparison, capped
from vflow_live.regression.findings import CheckLayer, Crop, Finding
from vflow_live.regression.later import SECONDS
from vflow_live.regression.snapshot import ExtraView, LateText, Snapshot

_WHEN = {"bar": "After scrolling", "behind": "Behind a fixed bar", "later": f"After {SECONDS} s"}


class Comparisons:
    def __init__(self, before: Snapshot, after: Snapshot, settings: CheckSettings, model: Model) -> None:
        self._before, self._after = before, after
        self._settings = settings
        self._page = Comparison(before, after, settings, model)
        self._parts = [("", self._page)]
        self._lone: list[tuple[ExtraView, str]] = []
        """The bars that only one side has."""
        # What a new mask covers is still in the baseline.
        self._covered = after.covered if set(after.masks) - set(before.masks) else frozenset()
        for kind, old, new in _paired(before.views, after.views):
            if (old and new) or kind == "later":
                sides = before.showing(old), after.showing(new)
                self._parts.append((kind, Comparison(*sides, replace(settings, attention=None), model)))
            elif kind == "bar" and (view := old or new) and view.address not in self._covered:
                self._lone.append((view, "no longer shows" if old else "now shows"))

    @property
    def match_rate(self) -> tuple[float | None, float] | None:
        return self._page.match_rate

    @property
    def identical(self) -> bool:
        """Whether a new baseline would say the same as the old, however the thresholds are set."""
        return all(part.identical for _, part in self._parts) and not self._lone and not any(self._passing())

    @cached_property
    def findings(self) -> list[Finding]:
        """A change that shows all the time is told once."""
        own, more = self._page.findings, list[Finding]()
        told = {each.message for each in own}
        for number, (kind, part) in enumerate(self._parts[1:], start=1):
            for each in part.findings:
                echo = kind == "behind" or each.consequence or each.message in told
                if not (echo and (own or any(earlier.view != number for earlier in more))):
                    told.add(each.message)
                    more.append(replace(each, message=_at(_WHEN[kind], each.message), view=number))
        if self._settings.layout is not None or self._settings.pixels is not None:
            more += self._others(any(self._parts[each.view][0] == "later" for each in more))
        found = [*own, *capped(more)]
        return sorted(found, key=lambda each: 2 if each.layer == "attention" else each.consequence)

    def _others(self, ends_otherwise: bool) -> Iterator[Finding]:
        layer: CheckLayer = "pixels" if self._settings.layout is None else "layout"
        for view, deed in self._lone:
            words = next((f" with {item.name}" for item in view.items if item.text), "")
            elements = tuple(item.element for item in view.items if item.element >= 0)
            yield Finding(layer, _at(_WHEN["bar"], f"{view.address} {deed}{words}"), view.address, elements=elements)
        for old, new in () if ends_otherwise else self._passing():
            shown = new or old
            assert shown
            was, now = (label("text", each.text, 48) if each else "" for each in (old, new))
            deed = (
                f"{now} shows in place of {was}" if old and new else f"{now} shows" if new else f"{was} no longer shows"
            )
            yield Finding(layer, f"Within {shown.second} s, {deed}", shown.address)

    def _passing(self) -> Iterator[tuple[LateText | None, LateText | None]]:
        """The texts that only one side has, paired by their element."""
        sides = (self._before, self._after), (self._after, self._before)
        gone, come = ([*self._only_in(*pair)] for pair in sides)
        for address in dict.fromkeys(each.address for each in (*gone, *come)):
            yield from zip_longest(*([each for each in side if each.address == address] for side in (gone, come)))

    def _only_in(self, one: Snapshot, other: Snapshot) -> Iterator[LateText]:
        known = {each.text for each in other.passing} | {each.text for each in other.items}
        return (each for each in one.passing if each.text not in known and each.address not in self._covered)

    def crops(self, findings: Sequence[Finding]) -> list[Crop]:
        """Each comparison gets its first before any gets its second."""
        numbered = list(enumerate(findings, start=1))
        of_each = [
            crops.crops(part, [entry for entry in numbered if entry[1].view == number], _WHEN.get(kind, "The page"))
            for number, (kind, part) in enumerate(self._parts)
        ]
        return list(filter(None, chain.from_iterable(zip_longest(*of_each))))


def _paired(
    before: Sequence[ExtraView], after: Sequence[ExtraView]
) -> Iterator[tuple[str, ExtraView | None, ExtraView | None]]:
    """Each with its kind. They go by address or, as an id may be random, by their place on the screen."""
    olds, news = _by_key(before), _by_key(after)
    come = {key: view for key, view in news.items() if key not in olds}
    for key, old in olds.items():
        place = old.kind, old.surfaces[0].window
        heirs = [other for other, view in come.items() if (view.kind, view.surfaces[0].window) == place]
        yield old.kind, old, news.get(key) or (come.pop(heirs[0]) if heirs else None)
    for view in come.values():
        yield view.kind, None, view


def _by_key(views: Sequence[ExtraView]) -> dict[tuple[str, str, int], ExtraView]:
    counts, keyed = Counter[tuple[str, str]](), {}
    for view in views:
        counts[view.kind, view.address] += 1
        keyed[str(view.kind), view.address, counts[view.kind, view.address]] = view
    return keyed


def _at(when: str, message: str) -> str:
    return f"{when}, {'t' + message[1:] if message.startswith('The ') else message}"

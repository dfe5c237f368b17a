"""Two snapshots of a page through the pixel, layout and attention layers."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from vflow_live.attention.model import Model
from vflow_live.base.arrays import Bools, Floats
from vflow_live.page.boxes import edges_of, shared_area
from vflow_live.page.components import Box
from vflow_live.project.check_settings import CheckSettings
from vflow_live.regression import attention, backgrounds, causes, pixels
from vflow_live.regression.findings import Finding
from vflow_live.regression.matching import Difference, match
from vflow_live.regression.pushes import Pushes
from vflow_live.regression.snapshot import Snapshot, StoredComponent, Surface

MOST_FINDINGS = 50
"""For a layer. The rest are counted."""
_HALO = 12
"""How far beyond its box a component's shadow or outline may reach."""
_MOST_REGIONS = 500


class Comparison:
    def __init__(self, before: Snapshot, after: Snapshot, settings: CheckSettings, model: Model) -> None:
        self.after = after
        self._settings = settings
        self._model = model
        self.twins = _twins(before.surfaces, after.surfaces)
        """For each surface now, that of the baseline, if it has one."""
        self.before = _under_new_masks(before, after, self.twins)
        self.differences = {
            new: _changed_pixels(self.before.surfaces[old], after.surfaces[new]) for new, old in self.twins.items()
        }
        self._heirs = {old: new for new, old in self.twins.items()}
        self._pairs = match(self.before.items, after.items)

    @property
    def identical(self) -> bool:
        """Whether a new baseline would say the same as the old, however the thresholds are set."""
        same = all(
            getattr(self.before, key) == getattr(self.after, key)
            for key in ("format", "environment", "masks", "path", "selectors", "start", "hidden")
        )
        same &= len(self.before.surfaces) == len(self.after.surfaces) == len(self.twins)
        return (
            same
            and not any(each.count for each in self.differences.values())
            and not self._changes(CheckSettings.layout)
        )

    @cached_property
    def match_rate(self) -> tuple[float | None, float] | None:
        rate = partial(attention.match_rate, model=self._model, strict=self._settings.strict)
        comparable = (self.before.selectors, self.before.start) == (self.after.selectors, self.after.start)
        if (
            self._settings.attention is None
            or (now := rate(self.after, like=self.before if comparable else None)) is None
        ):
            return None
        return rate(self.before) if comparable else None, now

    @cached_property
    def findings(self) -> list[Finding]:
        """The likeliest cause first."""
        settings = self._settings
        changes = [] if settings.layout is None else self._changes(settings.layout)
        layout = [
            each if each.after else replace(each, surface=self._heirs.get(each.surface, 0))
            for each in causes.explain(changes, Pushes(self.before, self.after, self._pairs, changes))
        ]
        found = [*capped(layout), *capped(list(self._pixel_findings(changes)))]
        found.sort(key=lambda finding: finding.consequence)
        return found + list(self._attention())

    def _attention(self) -> Iterator[Finding]:
        if (threshold := self._settings.attention) is None:
            return
        if self.after.selectors or self.after.lost:
            was, now = self.match_rate or (None, None)
            yield from attention.on_path(was, now, self.after.lost, threshold, self._settings.strict)
        elif not self.before.selectors:
            yield from attention.on_order(self.before, self.after, self._pairs, self._model, threshold)

    def _changes(self, slack: float | None) -> list[Difference]:
        return causes.changes(self.before.items, self.after.items, self._pairs, slack or 0.15, self._shows)

    def _shows(self, item: StoredComponent) -> bool:
        surface = item.surface if item.element >= 0 else self._heirs.get(item.surface)
        if surface not in self.differences:
            return True
        if self._settings.pixels is None and self.before.environment != self.after.environment:
            return False  # another machine draws everything a little differently
        left, top = self.after.surfaces[surface].origin
        area = _slices(Box(item.box.x - left, item.box.y - top, item.box.w, item.box.h), 2)
        difference = self.differences[surface]
        return bool(difference.count and (difference.after if item.element >= 0 else difference.before)[area].any())

    def _pixel_findings(self, changes: Sequence[Difference]) -> Iterator[Finding]:
        count = sum(each.count for each in self.differences.values())
        if self._settings.pixels is None:
            return
        for snapshot, kept, deed in (
            (self.before, self._heirs, "no longer scrolls"),
            (self.after, self.twins, "scrolls"),
        ):
            for place, surface in enumerate(snapshot.surfaces):
                if place not in kept:
                    message = f"{surface.address} {deed}" + (" now" if snapshot is self.after else "")
                    yield Finding("pixels", message, surface.address, consequence=bool(changes))
        if count <= self._settings.pixels:
            return
        shifted = any(any(change.shift) or any(change.growth) for change in changes)
        repainted = backgrounds.of_page(self.before, self.after) if self.differences[0].count else None
        if repainted:
            screen = Box(0, 0, *self.after.viewport)
            yield Finding("pixels", f"The page's background changed from {repainted}", None, screen, screen)
        yield from self._unexplained(changes, shifted, repainted)
        for place, difference in self.differences.items():
            was, now = self.before.surfaces[self.twins[place]].photo.shape, self.after.surfaces[place].photo.shape
            if was != now:
                yield self._resized(place, difference, (now[1] - was[1], now[0] - was[0]), bool(changes))
        yield Finding("pixels", f"{count:,} pixel{'s differ' if count > 1 else ' differs'}", consequence=True)

    def _resized(self, place: int, difference: pixels.ChangedPixels, growth: tuple[int, int], follows: bool) -> Finding:
        surface = self.after.surfaces[place]
        name = f"The content of {surface.address}" if place else "The page"
        (left, top), width = surface.origin, surface.photo.shape[1]
        was, now = (Box(left, top + difference.split, width, max(rows, 0)) for rows in (-growth[1], growth[1]))
        finding = Finding("pixels", f"{name} {causes.sizing(growth)}", surface=place, consequence=follows)
        return replace(finding, before=was, after=now) if growth[1] else finding

    def _unexplained(
        self, changes: Sequence[Difference], consequence: bool, told_of: backgrounds.Repaint | None
    ) -> Iterator[Finding]:
        """Changed pixels that the layout layer does not account for, by the component that they are in."""
        # A frame that has only grown with its content does not account for all that is inside it.
        told = [each for each in changes if each.own or each.item.kind != "frame" or not any(each.growth)]
        accounted = _edges([box for each in told for box in each.boxes])
        edges = _edges([item.box for item in self.after.items])
        areas = (edges[:, 2:] - edges[:, :2]).prod(axis=1)
        on_surface = np.array([item.surface for item in self.after.items], dtype=int)
        is_frame = np.array([item.kind == "frame" for item in self.after.items], dtype=bool)
        named: dict[int | Box, tuple[int, Box, int]] = {}
        repaints: dict[Box, backgrounds.Repaint | None] = {}
        for place, box, count in self._regions():
            if _overlaps(accounted, box, _HALO).any():
                continue
            # A component that it touches or, failing that, the smallest frame that it lies in.
            holds = (edges[:, :2] - _HALO <= box[:2]) & (edges[:, 2:] + _HALO >= (box.x + box.w, box.y + box.h))
            near = (on_surface == place) & _overlaps(edges, box, 3)
            fitting = near & holds.all(axis=1)
            old, new = self.before.surfaces[self.twins[place]], self.after.surfaces[place]
            rows, columns = _slices(Box(box.x - new.origin[0], box.y - new.origin[1], box.w, box.h), 0)
            by_colour = not consequence and (told_of or not fitting.any())
            repaint = backgrounds.of_area(*(side.photo[rows][:, columns] for side in (old, new))) if by_colour else None
            if told_of and (repaint == told_of or not fitting.any()):
                continue
            key: int | Box = box
            if fitting.any():
                key = int(np.flatnonzero(fitting)[areas[fitting].argmin()])
            elif (inked := shared_area(edges, edges_of(box)) * (near & ~is_frame)).sum() > 0.6 * box.w * box.h:
                key = int(inked.argmax())  # it runs through several components, and little else
            repaints[box] = repaint
            named[key] = place, box, count + (named[key][2] if key in named else 0)
        for key, (place, box, count) in sorted(named.items(), key=lambda entry: -entry[1][2]):
            amount = f"({count:,} pixel{'s' if count > 1 else ''})"
            if isinstance(key, Box):
                deed = f"changed from {repaints[box]}" if repaints[box] else "looks different"
                message = f"The background at {box.x:.0f}, {box.y:.0f} {deed} {amount}"
                yield Finding("pixels", message, None, box, box, place, consequence=consequence)
            else:
                item = self.after.items[key]
                message = f"{item.name[0].upper()}{item.name[1:]} looks different {amount}"
                yield Finding("pixels", message, item.address, item.box, item.box, place, (item.element,), consequence)

    def _regions(self) -> Iterator[tuple[int, Box, int]]:
        """On the page as it is now. What shows through a scroller's window is left to the scroller."""
        windows = _edges(
            [self.after.surfaces[place].window for place, d in self.differences.items() if place and d.count]
        )
        for place, difference in self.differences.items():
            left, top = self.after.surfaces[place].origin
            for (x, y, w, h), count in sorted(difference.regions(), key=lambda region: -region[1])[:_MOST_REGIONS]:
                if difference.growth and y <= difference.split < y + h:
                    continue  # the rows that came or went
                box = Box(left + x, top + y + min(difference.growth, 0) * (y > difference.split), w, h)
                within = (windows[:, :2] <= box[:2]) & (windows[:, 2:] >= (box.x + w, box.y + h))
                if place or not within.all(axis=1).any():
                    yield place, box, count


def _changed_pixels(before: Surface, after: Surface) -> pixels.ChangedPixels:
    if before.is_surely_like(after):
        rows, columns = after.photo.shape[:2]
        return pixels.ChangedPixels(np.zeros((rows, columns), np.uint8), 0, rows, 0)
    return pixels.compare(before.photo, after.photo)


def _twins(before: Sequence[Surface], after: Sequence[Surface]) -> dict[int, int]:
    twins = {0: 0}
    for key in (lambda s: (s.address, s.window), lambda s: s.address, lambda s: s.window):
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for old in sorted(set(range(len(before))) - set(twins.values())):
            waiting[key(before[old])].append(old)
        for new, surface in enumerate(after):
            if new not in twins and waiting[key(surface)]:
                twins[new] = waiting[key(surface)].popleft()
    return dict(sorted(twins.items()))


def _under_new_masks(before: Snapshot, after: Snapshot, twins: dict[int, int]) -> Snapshot:
    """The baseline as if it had had the masks that were added since, so that adding one needs no update."""
    surfaces, hidden = list(before.surfaces), np.zeros(len(before.items), dtype=bool)
    for new, old in twins.items():
        surface = after.surfaces[new]
        if not (boxes := [box for mask, each in surface.masked.items() if mask not in before.masks for box in each]):
            continue
        edges = _edges([item.box for item in before.items]) - surface.origin * 2
        areas = (edges[:, 2:] - edges[:, :2]).prod(axis=1)
        shared = sum(shared_area(edges, edges_of(box)) for box in boxes)
        remaining = {(item.kind, item.text, item.address, item.box.y) for item in after.items}
        gone = [(each.kind, each.text, each.address, each.box.y) not in remaining for each in before.items]
        # The text of a masked element may have been longer than it is now.
        under = (shared > 0.3 * areas) & gone & [item.surface == old for item in before.items]
        hidden |= under
        picture = surfaces[old].picture.copy()
        height, width = np.minimum(picture.shape[:2], surface.photo.shape[:2])
        for box in [*boxes, *(Box(x, y, right - x, bottom - y) for x, y, right, bottom in edges[under].tolist())]:
            rows, columns = _slices(box, 2)
            now = surface.photo[rows.start : min(rows.stop, height)][:, :width]
            picture[:height, :width][rows, columns] = now[:, columns]
        surfaces[old] = replace(surfaces[old], photo=picture)
    if not any(mask not in before.masks for mask in after.masks):
        return before
    places = {int(old): new for new, old in enumerate(np.flatnonzero(~hidden))}
    screens = [replace(each, items=[places.get(item, -1) for item in each.items]) for each in before.screens]
    return replace(before, surfaces=surfaces, items=[before.items[old] for old in places], screens=screens)


def capped(findings: list[Finding]) -> list[Finding]:
    if len(findings) <= MOST_FINDINGS:
        return findings
    rest = Finding(
        findings[0].layer, f"{len(findings) - MOST_FINDINGS:,} more changes are not listed", consequence=True
    )
    return [*findings[:MOST_FINDINGS], rest]


def _edges(boxes: Sequence[Box]) -> Floats:
    return edges_of(np.array(boxes, dtype=float).reshape(-1, 4))


def _overlaps(edges: Floats, box: Box, margin: float) -> Bools:
    return shared_area(edges + np.array([-margin, -margin, margin, margin]), edges_of(box)) > 0


def _slices(box: Box, margin: int) -> tuple[slice, slice]:
    left, top, right, bottom = round(box.x), round(box.y), round(box.x + box.w), round(box.y + box.h)
    return slice(max(top - margin, 0), max(bottom + margin, 0)), slice(max(left - margin, 0), max(right + margin, 0))

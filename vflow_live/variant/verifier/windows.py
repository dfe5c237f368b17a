"""The page in windows of other sizes: how the site sets it there, and what harm some parts do."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from vflow_live.browser.device import Device, Size
from vflow_live.browser.replies import Placement
from vflow_live.measure.live_page import LivePage, Screen
from vflow_live.page.layout import Layout
from vflow_live.rules.catalogue import AT_EVERY_HEIGHT, AT_EVERY_WIDTH
from vflow_live.rules.relations import Relations
from vflow_live.rules.strength import Strength
from vflow_live.variant.verifier.near_misses import Effect, effect_of
from vflow_live.variant.verifier.parts import Part, Variants, joined, meant
from vflow_live.variant.verifier.problems import Harm, harm_by_design, harm_in
from vflow_live.variant.verifier.repair import Examine, Repaired, repair

LATE_MS = 300
"""How long a script may wait after a resize before it reacts."""


def layout_width(page: LivePage, device: Device) -> int:
    """As the page's media queries see it."""
    if not device.mobile:
        return device.width
    page.emulate(device)
    return page.tab.injector.about().width


class Windows:
    """Resizing and capturing the page is the main cost, so all variants are checked together, and nothing twice."""

    def __init__(self, screen: Screen, limits: Strength) -> None:
        self._screen = screen
        self._tab = screen.page.tab
        self._limits = limits
        width = layout_width(screen.page, screen.device)
        self.own = width, round(screen.device.height * width / screen.device.width)
        self.widths = {width}
        """Those checked so far."""
        self._tried: dict[tuple[Size, str, frozenset[Part]], tuple[list[Harm], Effect]] = {}
        self._placements: dict[tuple[Size, Part], Placement] = {}
        self._reacts_late = False
        self._near: set[str] = set()

    def keep_near(self, variants: Variants) -> None:
        """Until `finished`, other windows need not lay out what lies far beyond these parts."""
        if not (near := {part.selector for parts in variants for part in parts}) <= self._near:
            self._near |= near
            self.show(self.own)
            self._tab.injector.set_aside(self._screen.elements, sorted(self._near))

    def finished(self) -> None:
        self._near.clear()
        self._tab.injector.set_sheet("aside", "")

    def placements(self, size: Size, variants: Variants) -> dict[Part, Placement]:
        parts = dict.fromkeys(part for each in variants for part in each)
        if new := [part for part in parts if (size, part) not in self._placements]:
            self.show(size)
            self._placements |= zip(((size, part) for part in new), self._read(new), strict=True)
        return {part: self._placements[size, part] for part in parts}

    def note_late_scripts(self, sizes: Sequence[Size], variants: Variants) -> None:
        """Find out whether the page goes on changing after a resize to these sizes. If so, wait in every window."""
        parts = [part for each in variants for part in each]
        if not parts or self._reacts_late or not self._tab.injector.defers_resizing():
            return
        for size in sizes:
            self.show(size)
            due, at_once = time.monotonic() + LATE_MS / 1000, self._read(parts)
            self.check(size, variants)  # which is needed anyway, and fills the wait
            time.sleep(max(0, due - time.monotonic()))
            self._tab.injector.next_frame()
            if self._read(parts) != at_once:
                self._reacts_late = True
                self._tried.clear()
                self._placements.clear()
                return

    def check(self, size: Size, variants: Variants, soften: bool = False, theme: str = "") -> list[Repaired]:
        """Each variant without the parts that do harm in this window. `theme` names any other that shows now."""
        examine = self._examiner(size, variants, theme)

        def serious(candidates: Variants) -> list[list[Harm]]:
            return [[each for each in harm if each.serious] for harm in examine(candidates)]

        return [repair(parts, serious, soften) for parts in variants]

    def harm(self, size: Size, parts: Sequence[Part], theme: str = "") -> Sequence[Harm]:
        return self._examiner(size, [parts], theme)([parts])[0]

    def widths_of(self, part: Part) -> set[int]:
        """Those at which it has been tried by itself."""
        return {size[0] for size, _, parts in self._tried if parts == {part}}

    def effect(self, size: Size, parts: Sequence[Part]) -> Effect:
        """Empty where they do harm."""
        return {} if self.harm(size, parts) else self._tried.get((size, "", frozenset(parts)), ([], {}))[1]

    def show(self, size: Size) -> Device:
        """A phone gives a page that is not made for it one width whatever its own, so plain windows stand in."""
        device = self._screen.device
        if size != self.own:
            device = replace(
                device, width=size[0], height=size[1], mobile=device.mobile and device.width == self.own[0]
            )
        if self._screen.page.emulate(device) and self._reacts_late:
            self._tab.settle(LATE_MS)
        return device

    def _examiner(self, size: Size, variants: Variants, theme: str) -> Examine:
        """For any choice from these variants' parts. Paint moves nothing, so the rules of layout cannot object."""
        injector, rules = self._tab.injector, AT_EVERY_WIDTH if size[1] == self.own[1] else AT_EVERY_HEIGHT
        near = [part.selector for parts in variants for part in parts]
        self.widths |= {size[0]} if near else set()

        @cache
        def page() -> Relations:
            self.show(size)
            self.placements(size, variants)  # which saves coming back for them
            return self._screen.relations(self._limits, None if size == self.own else near)

        def tried(before: Relations, candidates: Sequence[frozenset[Part]]) -> list[tuple[list[Harm], Layout]]:
            if any(part.designed for parts in candidates for part in parts):
                return [harm_by_design(before, joined(parts), injector) for parts in candidates]
            layouts = zip(candidates, injector.trial([joined(parts) for parts in candidates]), strict=True)
            return [(harm_in(before, layout, meant(parts, injector), rules), layout) for parts, layout in layouts]

        def examine(candidates: Variants) -> list[list[Harm]]:
            keys = [(size, theme, frozenset(parts)) for parts in candidates]
            if new := [key for key in keys if key not in self._tried and any(part.reflows for part in key[2])]:
                before = page()
                for key, (harm, layout) in zip(new, tried(before, [key[2] for key in new]), strict=True):
                    self._tried[key] = harm, {} if harm else effect_of(before, layout)
            return [self._tried[key][0] if key in self._tried else [] for key in keys]

        return examine

    def _read(self, parts: Sequence[Part]) -> list[Placement]:
        return self._tab.injector.placements([(part.selector, part.properties, part.recolours) for part in parts])

"""Checks a variant on the whole page, at other widths and in dark mode, and scopes each edit to where it is safe."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from vflow_live.page.layout import Layout
from vflow_live.page.roles import Roles
from vflow_live.results import DroppedEdit
from vflow_live.search.relations import Relations
from vflow_live.search.rules import harms
from vflow_live.search.settings import Strength
from vflow_live.variant.breakpoints import DESKTOP, WIDEST, breakpoints, outward
from vflow_live.variant.mending import Mended, mend
from vflow_live.variant.naming import has_dark_mode
from vflow_live.variant.stylesheet import Patch, draft
from vflow_live.visit import Screen


class Scoper:
    def __init__(
        self, screen: Screen, band: tuple[int, int | None], conditions: Mapping[str, Any], limits: Strength
    ) -> None:
        self._screen = screen
        self._tab = screen.visit.tab
        self._band = band
        self._conditions = conditions
        self._limits = limits
        self._safe: set[tuple[int, str]] = set()
        self.widths: set[int] = set()
        """Those checked so far."""
        self.dropped: list[DroppedEdit] = []

    def hold_on_desktops(self, patches: Sequence[Patch]) -> list[Patch]:
        """Soften or drop what does harm anywhere on the page, here or at the ends of the usual desktop range."""
        own, (low, high) = self._screen.size[0], self._band
        ends = DESKTOP if DESKTOP[0] <= own <= DESKTOP[1] else ()
        widths = [own, *(width for width in ends if width != own and low <= width <= (high or WIDEST))]
        kept = list(patches)
        while width := next((width for width in widths if kept and (width, draft(kept)) not in self._safe), None):
            mended = self._mend_at(width, kept, soften=True)
            self.dropped += [DroppedEdit(p.edit.description, f"at {width} px {why}") for p, why in mended.removed]
            kept = mended.kept
        return kept

    def scope(self, patches: Sequence[Patch]) -> list[Patch]:
        """Walk outwards from the viewport's width; an edit's range ends at the last width where it was safe."""
        own, (low, high) = self._screen.size[0], self._band
        breaks = breakpoints(self._conditions["media"])
        self._screen.show()
        colours = [patch for patch in patches if patch.edit.kind == "colour"]
        paints = self._paints(colours)
        schemes = self._schemes(patches)
        limits = []
        for end in (low, high or max(WIDEST, own)):
            reach = {patch.edit: own for patch in patches}
            active = list(patches)
            for width in outward(own, end, breaks):
                if colours and active:
                    self._tab.resize((width, self._screen.size[1]))
                    now = self._paints(colours)
                    active = [patch for patch in active if now.get(patch.selector) == paints.get(patch.selector)]
                if active and (width, draft(active)) not in self._safe:
                    active = self._mend_at(width, active, soften=False).kept
                reach |= {patch.edit: width for patch in active}
            limits.append(reach)
        return [
            replace(
                patch,
                min_width=limits[0][patch.edit],
                max_width=None if high is None and limits[1][patch.edit] >= WIDEST else limits[1][patch.edit],
                scheme=scheme,
            )
            for patch, scheme in zip(patches, schemes, strict=True)
        ]

    def _paints(self, patches: Sequence[Patch]) -> dict[str, str]:
        selectors = [patch.selector for patch in patches]
        return dict(zip(selectors, self._tab.call("paints", selectors), strict=True)) if patches else {}

    def _schemes(self, patches: Sequence[Patch]) -> list[str | None]:
        """An edit that does harm in the other colour scheme is kept to this one."""
        if not patches or not has_dark_mode(self._conditions):
            return [patch.scheme for patch in patches]
        dark = self._conditions["dark"]
        self._tab.set_dark(not dark)
        try:
            self._tab.call("nextFrame")
            unsafe = [patch for patch, _ in self._mend_at(self._screen.size[0], patches, soften=False).removed]
        finally:
            self._tab.set_dark(dark)
        return [("dark" if dark else "light") if patch in unsafe else patch.scheme for patch in patches]

    def _mend_at(self, width: int, patches: Sequence[Patch], soften: bool) -> Mended:
        screen, visit = self._screen, self._screen.visit
        self._tab.resize((width, screen.size[1]))
        self._tab.call("show", screen.aim if screen.scrolled else [])
        near = None if width == screen.size[0] else [patch.selector for patch in patches]
        capture = visit.capture(screen.elements, near=near)
        page = Relations(capture, Roles(capture, visit.corrections), self._limits)

        def examine(candidates: Sequence[Sequence[Patch]]) -> list[list[Any]]:
            layouts = self._tab.call("trial", [draft(candidate) for candidate in candidates], [])
            return [list(harms(page, Layout.unpack(layout))) for layout in layouts]

        mended = mend(patches, examine, soften)
        self._safe.add((width, draft(mended.kept)))
        self.widths.add(width)
        return mended

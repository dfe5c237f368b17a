"""Gives edits selectors that are exact on any load, win against the site's rules, and spare its states."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from vflow_live.browser.selector_calls import Named
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import Screen
from vflow_live.page.colour import BLACK, WHITE, contrast, mixed, to_hex
from vflow_live.page.edits import PAINT, Change, Declarations, Edit, States
from vflow_live.search.settings import Settings
from vflow_live.variant.guard import Guard
from vflow_live.variant.stylesheet import CssEdit, Target
from vflow_live.variant.verifier.parts import sets_colours

STATES = ["hover", "focus", "active", "disabled"]


class Unshippable(Exception):
    """No stylesheet can carry this edit; the message says why."""


class SelectorWriter:
    def __init__(self, screen: Screen, fresh: Tab | None, settings: Settings) -> None:
        self._screen = screen
        self._tab = screen.page.tab
        self._fresh = fresh
        self._guarded = not settings.everywhere
        self._known: dict[Edit, CssEdit] = {}
        if fresh:
            self._tab.injector.keep_to_names(fresh.injector.names_in_use())

    def css_edit(self, edit: Edit) -> CssEdit:
        if edit not in self._known:
            named = self._named(edit)
            selectors = {elements: each.selectors for elements, each in named.items()}
            guard = self._guard.of(edit, selectors) if self._guarded else ()
            boost = self._boost(edit, selectors)
            targets = {elements: self._target(edit, elements, each) for elements, each in named.items()}
            made, injector = CssEdit(edit, targets, guard, boost), self._tab.injector
            made = replace(
                made, late=injector.late(guard, made.selector), fits_siblings=bool(guard) and self._guard.fits_siblings
            )
            coloured = [each for key, own in selectors.items() if _colours(edit, key) for each in own]
            if coloured:
                made = replace(made, colours=injector.scripted_colours(", ".join(coloured)))
            self._known[edit] = made
        return self._known[edit]

    def _target(self, edit: Edit, elements: tuple[int, ...], named: Named) -> Target:
        """A rule that also lays out is never switched off under the pointer, unless colour is its whole point."""
        changes = [change for change in edit.changes if change.elements == elements]
        if states := next((change.states for change in changes if change.states), None):
            return Target(*named, states=self._states(states))
        paints = edit.kind == "colour" or all(name in PAINT for each in changes for name, _ in each.declarations)
        return Target(*named, spared=self._spared(edit, changes[0]) if paints else ())

    @cached_property
    def _guard(self) -> Guard:
        return Guard(self._screen, self._fresh.injector if self._fresh else None)

    def _named(self, edit: Edit) -> dict[tuple[int, ...], Named]:
        groups = [change.elements for change in edit.changes]
        own = [given for given, _ in self._screen.path if isinstance(given, str)]
        own += self._screen.page.request.structure.get("separate", [])
        found = [each for each in self._tab.injector.rule_selectors(groups, own) if each]
        if len(found) < len(groups):
            raise Unshippable(
                "no short, lasting selector tells its elements from those beside them (give them an id or a data "
                "attribute, or name their place in --path, as in li:nth-child(2))"
            )
        every = [selector for each in found for selector in each.selectors]
        if self._fresh and self._fresh.injector.tags_of(every) != self._tab.injector.tags_of(every):
            raise Unshippable("its elements differ from one load of the page to the next")
        return dict(zip(groups, found, strict=True))

    def _boost(self, edit: Edit, selectors: Mapping[tuple[int, ...], Sequence[str]]) -> int:
        boosts = [
            self._tab.injector.boost_needed(", ".join(selectors[change.elements]), dict(change.declarations))
            for change in edit.changes
        ]
        if min(boosts) < 0:
            raise Unshippable("the site sets that property with an inline or layered !important, which no rule beats")
        return max(boosts)

    def _spared(self, edit: Edit, change: Change) -> list[str]:
        """Leave to the site each state in which it shows other colours."""
        colours = self._tab.colours_by_state(change.elements[0], STATES)
        states = [state for state in STATES if colours[state] != colours[""]]
        ink, ground = colours[""]
        paint = next((each for each in edit.paints if change.elements[0] in each.elements), None)
        ours: list[list[float]] = [
            [*paint.ink, 1] if paint and paint.ink else ink,
            [*paint.ground, 1] if paint and paint.ground else ground,
        ]
        if same := [state for state in states if _alike(colours[state], ours)]:
            raise Unshippable(f"it would look the same at rest as in its {same[0]} state")
        return states

    def _states(self, wanted: States) -> dict[str, Declarations]:
        """Those of the site's own primary button, or else derived from the fill."""
        fill = wanted.fill
        hover = mixed(fill, BLACK if contrast(fill, BLACK) > 2 else WHITE, 0.14)
        if wanted.like is not None:
            r, g, b, alpha = self._tab.colours_by_state(wanted.like, ["hover"])["hover"][1]
            theirs = round(r), round(g), round(b)
            hover = theirs if alpha == 1 and 1.03 < contrast(theirs, fill) < 1.8 else hover
        ring = (("outline", f"2px solid {to_hex(fill)}"), ("outline-offset", "2px"))
        return {
            f":hover:not({wanted.disabled})": (("background-color", to_hex(hover)), ("border-color", to_hex(hover))),
            ":focus-visible": ring,
            wanted.disabled: (("opacity", "0.5"), ("cursor", "not-allowed")),
        }


def _colours(edit: Edit, elements: tuple[int, ...]) -> bool:
    return sets_colours(name for each in edit.changes if each.elements == elements for name, _ in each.declarations)


def _alike(first: list[list[float]], second: list[list[float]]) -> bool:
    return all(
        abs(a[3] - b[3]) < 0.05 and max(abs(x - y) for x, y in zip(a[:3], b[:3], strict=True)) < 6
        for a, b in zip(first, second, strict=True)
    )

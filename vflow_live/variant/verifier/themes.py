"""A colour holds only in the theme that it was chosen for. Themes are found by what the page renders."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from vflow_live.base.errors import VflowError
from vflow_live.browser.device import Device
from vflow_live.browser.replies import Conditions, Dormant
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import Screen
from vflow_live.variant.verifier.parts import Part, Scope

Load = Callable[[Device], Future[Tab]]
"""Starts another load of the page."""


class Themes:
    def __init__(self, screen: Screen, conditions: Conditions, load: Load | None = None) -> None:
        """Without `load`, the page cannot be loaded again."""
        self._screen = screen
        self._conditions = conditions
        self._load = load
        self._loading: Future[Tab] | None = None
        self._markers: dict[str, dict[str, bool]] = {}
        self._dormant: dict[tuple[str, bool], Dormant] = {}
        self._paints: dict[str, str] = {}
        self._follows_scheme = False

    def confined(self, parts: Iterable[Part]) -> dict[Part, Scope]:
        """Each part kept to the theme and the states that show now, as far as the open page tells."""
        asked = {
            part: [(part.selector, True)] * part.recolours + [(part.selector, False)] * part.enlarges for part in parts
        }
        if new := sorted({part.selector for part in asked if part.recolours} - self._markers.keys()):
            self._examine(new)
        if unknown := sorted({key for keys in asked.values() for key in keys} - self._dormant.keys()):
            self._screen.show()
            self._dormant |= zip(unknown, self._screen.page.tab.injector.dormant_rules(unknown), strict=True)
        return {part: self._scope(part, [self._dormant[key] for key in keys]) for part, keys in asked.items()}

    def confirmed(self, scopes: Mapping[Part, Scope]) -> dict[Part, Scope]:
        """These with their themes, once a load in the other scheme has shown what scripts do only at the start."""
        if self._loading and not self._follows_scheme:
            try:
                paints = self._loading.result().injector.paints([*self._paints])
                self._follows_scheme = paints != [*self._paints.values()]
            except VflowError:
                self._follows_scheme = True
        return {
            part: replace(
                scopes[part],
                scheme=scopes[part].scheme or own.scheme,
                spares_touch=own.spares_touch,
                theme=own.theme,
                font=self._conditions.font,
            )
            for part, own in self.confined(scopes).items()
        }

    def others(self, part: Part) -> list[AbstractContextManager[str]]:
        """Each shows, and names, another theme in which a part may look different."""
        self._screen.show()
        injector = self._screen.page.tab.injector
        usual = injector.paints([part.selector, "body"])
        with self.other_scheme():
            differs = self._conditions.has_dark_mode or injector.paints([part.selector, "body"]) != usual
        return [*[self.other_scheme()] * differs, *map(self._switched, injector.theme_switches(part.selector))]

    @contextmanager
    def other_scheme(self) -> Iterator[str]:
        dark = self._conditions.dark
        with self._screen.page.tab.in_scheme(not dark, then=dark):
            yield "light" if dark else "dark"

    @contextmanager
    def _switched(self, theme: str) -> Iterator[str]:
        self._screen.page.tab.injector.switch_theme(theme)
        try:
            yield theme
        finally:
            self._screen.page.tab.injector.switch_theme("")

    def _scope(self, part: Part, dormant: Sequence[Dormant]) -> Scope:
        return Scope(
            scheme=self._conditions.scheme if self._follows_scheme and part.recolours else None,
            spares_touch=any(each.touch for each in dormant),
            theme=_within(
                self._markers[part.selector] if part.recolours else {},
                [state for each in dormant for state in each.states],
            ),
        )

    def _examine(self, selectors: list[str]) -> None:
        tab, conditions = self._screen.page.tab, self._conditions
        self._screen.show()
        self._markers |= zip(selectors, tab.injector.theme_markers(selectors), strict=True)
        if self._follows_scheme:
            return
        paints = tab.injector.paints([*selectors, "body"])
        self._paints |= zip(selectors, paints[:-1], strict=True)
        with self.other_scheme():
            self._follows_scheme = tab.injector.paints([*selectors, "body"]) != paints
            if not self._follows_scheme and conditions.has_dark_mode:  # a marker may be what overrules the scheme
                for selector, markers in zip(selectors, tab.injector.theme_markers(selectors), strict=True):
                    self._markers[selector] |= markers
        if conditions.scripts_may_ask and not self._follows_scheme and not self._loading:
            if self._load:
                self._loading = self._load(replace(self._screen.device, dark=not conditions.dark))
            else:
                self._follows_scheme = True


def _within(markers: Mapping[str, bool], states: Sequence[str]) -> str:
    """Pseudo-classes that hold for an element while each marker is on, or off, as it is now, and no state is."""
    off = [marker for marker, is_on in markers.items() if not is_on]
    further = (state for state in states if not any(marker in state for marker in off))
    absent = ", ".join([*(f"{marker} *" for marker in off), *further])
    required = "".join(f":where({marker} *)" for marker, is_on in markers.items() if is_on)
    text = required + (f":where(:not({absent}))" if absent else "")
    # The site's own names cannot end the style element that the stylesheet may be pasted into.
    return re.sub(r"\\.|<", lambda found: r"\3c " if found[0][-1] == "<" else found[0], text)

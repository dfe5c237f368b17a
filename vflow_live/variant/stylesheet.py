"""Edits with selectors and a scope, and their text."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from textwrap import indent
from typing import NamedTuple
from xml.dom import DOMException

from vflow_live.browser.replies import Late, ScriptedColours
from vflow_live.page.edits import Declarations, Edit, precedence
from vflow_live.variant.guard import guarded
from vflow_live.variant.portable import font_query, with_calc
from vflow_live.variant.specificity import Specificity, specificity
from vflow_live.variant.verifier.parts import Part, Scope, sets_colours

BOOST = ":not(#_)"
"""Matches everything, and weighs as much as an id."""
_FONT_NOTE = "/* This query leaves the page as it is for visitors who have chosen another font size. */\n"
_CSSUTILS = threading.Lock()
"""cssutils keeps global state."""


class Target(NamedTuple):
    """How the rules of an edit reach one set of its elements."""

    selectors: Sequence[str]
    """They match exactly those."""
    record: str = ""
    """What `check` recognizes them by."""
    spared: Sequence[str] = ()
    """The states, such as hover, that are left to the site."""
    states: Mapping[str, Declarations] = {}
    """States of our own, by their pseudo-class."""


@dataclass(frozen=True)
class CssEdit:
    """An edit as it will ship."""

    edit: Edit
    targets: Mapping[tuple[int, ...], Target]
    guard: tuple[str, ...] = ()
    """Tests that hold for the root of this page alone, such as `:has(...)`."""
    boost: int = 0
    """How many ids' worth of specificity it needs."""
    scope: Scope = Scope()  # noqa: RUF009  (it is frozen)
    late: Late = Late()  # noqa: RUF009
    colours: ScriptedColours = ScriptedColours("", {})  # noqa: RUF009
    fits_siblings: bool = False
    """Its guard knows the page's template, but not which of the template's pages this is."""

    @property
    def selector(self) -> str:
        """Matches all that the edit changes."""
        return ", ".join(selector for target in self.targets.values() for selector in target.selectors)

    @property
    def winning_selector(self) -> str:
        """With the guard, and the weight that it needs."""
        own = (selector for target in self.targets.values() for selector in target.selectors)
        return ", ".join(guarded(each, self.guard, self.late) + BOOST * self.boost for each in own)

    @property
    def specificities(self) -> list[Specificity]:
        return [specificity(each + BOOST * self.boost) for own in self.targets.values() for each in own.selectors]

    @property
    def properties(self) -> tuple[str, ...]:
        return tuple(sorted({name for change in self.edit.changes for name, _ in change.declarations}))

    @property
    def recolours(self) -> bool:
        return self.edit.kind == "colour" or sets_colours(self.properties)

    @property
    def media(self) -> str:
        return self.scope.media(self.recolours)

    @property
    def milder(self) -> "CssEdit | None":
        weaker = self.edit.weaker
        fits = weaker and all(change.elements in self.targets for change in weaker.changes)
        return replace(self, edit=weaker) if weaker and fits else None

    def part(self, lift: float = 1.0) -> Part:
        """For the verifier: its rules for every window."""
        return Part(
            self.text(_important),
            self.selector,
            self.properties,
            self.recolours,
            bool(self.edit.enlarges),
            self.edit,
            precedence=precedence(self.edit),
            lift=lift,
            milder=milder.part(lift) if (milder := self.milder) else None,
        )

    def text(self, body: Callable[[Declarations], str]) -> str:
        def rule(target: Target, state: str, declarations: Declarations) -> str:
            end = self.scope.theme + self.colours.unless + state + BOOST * self.boost
            selectors = ",\n".join(guarded(each, self.guard, self.late) + end for each in target.selectors)
            return selectors + _block(body(self._portable(declarations)))

        text = f"{_comment(self.edit.description)}\n"
        for change in self.edit.changes:
            target = self.targets[change.elements]
            text += f"/* made for: {target.record} */\n" if target.record else ""
            text += rule(target, "".join(f":not(:{state})" for state in target.spared), change.declarations)
        return text + "".join(rule(target, *own) for target in self.targets.values() for own in target.states.items())

    def _portable(self, declarations: Declarations) -> Declarations:
        """Text on the site's own ground takes its colour through the site's own property, which any theme sets."""
        inks = {} if any(name.startswith("background") for name in self.properties) else self.colours.inks
        return tuple(
            (name, f"var({inks[value]}, {value})" if name == "color" and value in inks else with_calc(value))
            for name, value in declarations
        )


def written(edits: Sequence[CssEdit], explained: bool = True) -> str:
    """The stylesheet as it ships or, unless `explained`, its rules for visitors with any font size.

    cssutils gets only declarations: it knows too few selectors and queries.
    """
    import cssutils

    def tidied(declarations: Declarations) -> str:
        try:
            return str(parser.parseStyle(_important(declarations)).cssText)
        except DOMException:  # a value that is newer than cssutils, such as clamp() in calc()
            return _important(declarations)

    with _CSSUTILS:
        theirs = cssutils.ser
        cssutils.setSerializer(serializer := cssutils.serialize.CSSSerializer())
        serializer.prefs.omitLastSemicolon = False
        serializer.prefs.minimizeColorHash = False
        try:
            parser = cssutils.CSSParser(validate=False, raiseExceptions=True, loglevel=logging.CRITICAL)
            ordered = sorted(winning(edits), key=lambda e: (precedence(e.edit), e.scope.min_width or 0, e.media))
            ranges = _font_query([each.scope for each in edits]) if explained else ""
            rules = "\n".join(
                f"@media {_nested(media) if ranges else media}" + _block("\n".join(each.text(tidied) for each in same))
                for media, same in groupby(ordered, key=lambda each: each.media)
            )
            return "@media screen" + _block(f"{_FONT_NOTE}@media {ranges}{_block(rules)}") if ranges else rules
        finally:
            cssutils.setSerializer(theirs)


def _font_query(scopes: Sequence[Scope]) -> str:
    if not (font := next((each.font for each in scopes if each.font), None)):
        return ""
    low, high = min(each.min_width or 0 for each in scopes), [each.max_width or 0 for each in scopes]
    return font_query(font, low, max(high) if all(high) else None)


def _nested(media: str) -> str:
    """Less joins nested queries with `and`, after which no media type may come."""
    return media.partition(" and ")[2] or "(min-width: 0)"


def _block(content: str) -> str:
    return f" {{\n{indent(content.rstrip(), '  ')}\n}}\n"


def _important(declarations: Declarations) -> str:
    return "".join(f"{name}: {value} !important;\n" for name, value in declarations)


def winning(edits: Sequence[CssEdit]) -> list[CssEdit]:
    """Each edit with enough specificity to override the more general ones on the same elements."""
    return [_boosted(each, edits) for each in edits]


def _boosted(own: CssEdit, others: Sequence[CssEdit]) -> CssEdit:
    general = [each for each in others if precedence(each.edit) < precedence(own.edit) and each.edit.aspect == "size"]
    rivals = [weight for each in general if each.edit.elements & own.edit.elements for weight in each.specificities]
    while rivals and min(own.specificities) < max(rivals):
        own = replace(own, boost=own.boost + 1)
    return own


def _comment(words: str) -> str:
    """Text from the page cannot end the comment, or the style element that the stylesheet may be pasted into."""
    quoted = words.translate(
        {ord("“"): '"', ord("”"): '"', ord("…"): "...", ord("<"): "‹", ord("*"): "∗", ord("\\"): "/"}
    )
    return f"/* {''.join(letter for letter in quoted if letter.isprintable())} */"

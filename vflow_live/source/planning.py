"""Decides for each edit where it goes: whole into the source, or whole into the leftover stylesheet.

A rule or a class list is changed only where that is shown to affect nothing else. Any other edit becomes guarded rules.
"""

import contextlib
import functools
import re
from collections.abc import Iterator, Sequence

from vflow_live.source.borrowing import Borrowing
from vflow_live.source.changes import Change, NewClasses, NewRule, as_css, changed_texts
from vflow_live.source.elements import Elements
from vflow_live.source.guarded import GuardedRules, overlap
from vflow_live.source.homes import Home, Homes
from vflow_live.source.names import classes_in
from vflow_live.source.project import Project
from vflow_live.source.record import Origin, SavedEdit, SavedVariant, Target, Unplaced
from vflow_live.source.rereading import Reread
from vflow_live.source.results import PatchedEdit
from vflow_live.source.rules import Rules
from vflow_live.source.styles import Sheet
from vflow_live.source.stylesheets import Stylesheets
from vflow_live.source.tailwind import Tailwind
from vflow_live.source.tailwind_theme import theme_of
from vflow_live.source.usage import Usage
from vflow_live.source.values import QUERY_EM, Values

MOST_PLACES = 5
_PLAIN_VALUE = re.compile(r"(?!.*(/[*/]|url\(|expression\())[\w\s#.,%()+*/-]+", re.I | re.A)


class Planner:
    def __init__(self, project: Project, variant: SavedVariant) -> None:
        self._project = project
        self._edits = variant.edits
        self._origins = [edit.origin for edit in variant.edits if edit.origin]
        self._usage = usage = Usage(project, variant)
        theme = theme_of(project) if any(screen.tailwind for screen in variant.screens) else None
        self._tailwind = Tailwind(theme) if theme and theme.is_known else None
        self._elements = Elements(project, usage, set(self._passing_classes()))
        values, borrowing = Values(project), Borrowing(project)
        rem = variant.screens[0].rem if variant.screens else QUERY_EM
        self._reread = functools.partial(Reread, project, values=values, rem=rem)
        self._rules = Rules(project, usage, self._elements, values, self._origins)
        self._stylesheets = Stylesheets(self._rules, usage, borrowing, values)
        self._homes = Homes(project, usage, self._rules, theme.sheet if theme and theme.is_alone else None)
        self._guarded = GuardedRules(values, borrowing, self._origins)

    def plan(self) -> tuple[list[PatchedEdit], dict[str, str]]:
        """What becomes of each edit, and the new text of each file."""
        placed, refused = self._decided(frozenset())
        before = self._reread({})
        while True:
            changes = [change for own in placed.values() for change in own if not before.has(change)]
            texts = changed_texts(self._project.texts, changes)
            after = self._reread(texts)
            lost = {number: each.file for number, own in placed.items() for each in own if not after.has(each)}
            if not lost:
                break
            for number, file in lost.items():
                del placed[number]
                refused[number] = Unplaced(f"{file} would not read as intended with the edit in it", file)
        return [
            self._refused(edit, refused[number]) if number in refused else self._placed(edit, placed[number])
            for number, edit in enumerate(self._edits)
        ], texts

    def _decided(self, needed: frozenset[str]) -> tuple[dict[int, list[Change]], dict[int, Unplaced]]:
        """No class list gains or loses a class that is `needed`: one that a guarded or leftover rule selects by."""
        placed: dict[int, list[Change]] = {}
        refused: dict[int, Unplaced] = {}
        for number, edit in sorted(enumerate(self._edits), key=lambda pair: _order(pair[1])):
            try:
                placed[number] = self._changes(edit, needed)
            except Unplaced as refusal:
                refused[number] = refusal
        selecting = [edit for number, edit in enumerate(self._edits) if _keeps_selectors(placed.get(number, []))]
        named = {name for edit in selecting for name in classes_in(edit.css)}
        broken = named & _changed_classes([change for own in placed.values() for change in own])
        return self._decided(needed | broken) if broken else (placed, refused)

    def _placed(self, edit: SavedEdit, changes: Sequence[Change]) -> PatchedEdit:
        starts = sorted({(each.file, each.start) for each in changes})
        return PatchedEdit(edit.description, True, list(dict.fromkeys(self._project.place(*each) for each in starts)))

    def _refused(self, edit: SavedEdit, refusal: Unplaced) -> PatchedEdit:
        """Nobody knows where the rules to write will stand, so they are as strong as the variant's."""
        places = list(dict.fromkeys(refusal.places or filter(None, [self._usage.page_file])))[:MOST_PLACES]
        to_write = edit.css.strip()
        with contextlib.suppress(Unplaced):
            if edit.origin and _has_plain_values(edit.origin):
                to_write = as_css(list(self._guarded.rules(edit, edit.origin, Home(Sheet("", "", 0, 0), None))))
        return PatchedEdit(edit.description, False, places, str(refusal), to_write)

    def _passing_classes(self) -> Iterator[str]:
        for origin in self._origins if self._tailwind else ():
            for target in origin.targets:
                for node in target.nodes:
                    with contextlib.suppress(Unplaced):
                        for names in self._tailwind.classes(origin, target, node) if self._tailwind else []:
                            yield from names

    def _changes(self, edit: SavedEdit, needed: frozenset[str]) -> list[Change]:
        if not (origin := edit.origin):
            raise Unplaced("this result does not record where its styles come from; run `vflow optimize` again")
        if not _has_plain_values(origin):
            raise Unplaced("its value holds text from the page that could be taken for code")
        for target in origin.targets:
            self._rules.check_unchanged(origin, target)
        with contextlib.suppress(Unplaced):
            if needed.isdisjoint(_changed_classes(changes := self._in_place(origin))):
                return self._writable(changes)
        return self._writable(list(self._guarded.rules(edit, origin, self._homes.of(origin))))

    def _in_place(self, origin: Origin) -> list[Change]:
        """A move of several different rules stays in one piece, where its guard ends all of them together."""
        if any(each.declarations != origin.targets[0].declarations for each in origin.targets):
            raise Unplaced("its rules belong together")
        if any(overlap(origin, other) for other in self._origins):
            raise Unplaced("another edit sets the same property")
        return [change for target in origin.targets for change in self._of_target(origin, target)]

    def _of_target(self, origin: Origin, target: Target) -> list[Change]:
        rivals = [*origin.rivals(target), *origin.rivals(target, in_states=True)]
        forced = {name for rule in rivals for name in rule.important}.union(*(node.inline for node in target.nodes))
        if not target.is_traced or not target.sets.isdisjoint(forced) or any(rule.uncertain for rule in rivals):
            raise Unplaced("the cascade alone does not tell what would win")
        tailwind = self._tailwind
        utilities = [rule for rule in origin.screen.rules if tailwind and tailwind.class_of(rule)]
        with contextlib.suppress(Unplaced):
            return self._stylesheets.changes(origin, target, utilities)
        if not tailwind:
            raise Unplaced("no rule is its own")
        changes: list[Change] = []
        for tag, node in zip(self._elements.own_tags(target), target.nodes, strict=True):
            classes = tailwind.classes(origin, target, node)
            if tag.computed or tag.is_component:
                tailwind.check_mergeable(classes, node)
            written = self._project.texts[tag.file][slice(*tag.span or (0, 0))].split()
            if not set(classes.removed) <= set(written) and not set(classes.added) <= set(written):
                raise Unplaced("a class that must go is written elsewhere")
            changes.append(NewClasses(tag, *classes))
        return changes

    def _writable(self, changes: Sequence[Change]) -> list[Change]:
        for change in changes:
            obstacle_in = self._project.obstacle if isinstance(change, NewClasses) else self._project.style_obstacle
            if obstacle := obstacle_in(change.file):
                raise Unplaced(f"{change.file} {obstacle}", change.file)
            if isinstance(change, NewRule) and not change.selector.isascii() and self._project.is_legacy(change.file):
                raise Unplaced("its selector has letters that this file's encoding may lack", change.file)
        return list(changes)


def _keeps_selectors(changes: Sequence[Change]) -> bool:
    """Whether an edit is left over or guarded. Only guarded rules have a comment."""
    return all(isinstance(each, NewRule) and each.comment for each in changes)


def _changed_classes(changes: Sequence[Change]) -> set[str]:
    return {name for each in changes if isinstance(each, NewClasses) for name in {*each.added} ^ {*each.removed}}


def _has_plain_values(origin: Origin) -> bool:
    return all(
        _PLAIN_VALUE.fullmatch(name + value)
        for target in origin.targets
        for declarations in (target.declarations, *target.states.values())
        for name, value in declarations.items()
    )


def _order(edit: SavedEdit) -> tuple[int, int]:
    """As in the variant's stylesheet."""
    return (edit.origin.precedence, edit.origin.widths[0]) if edit.origin else (0, 0)

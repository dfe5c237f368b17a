"""Writes a target's declarations as Tailwind classes, where named prefixes can keep its widths, theme and states."""

import re
from typing import NamedTuple

from vflow_live.page.edits import PAINT
from vflow_live.source.names import names_in
from vflow_live.source.record import WIDEST, Node, Origin, Rank, Rule, Target, Unplaced
from vflow_live.source.styles import split
from vflow_live.source.stylesheets import stays_the_sites, with_states
from vflow_live.source.tailwind_theme import Theme
from vflow_live.source.utilities import UTILITY, key_in, utilities
from vflow_live.source.values import QUERY_EM, number, plain
from vflow_live.variant.breakpoints import DESKTOP

MOST_CLASSES = 8
_PLAIN = re.compile(r"([\w-]+:)*-?[a-z][\w./-]*(\[[\w.%#-]+\])?", re.A)
"""A class that a colleague would write. Nor can it end an attribute or a string, or start code in a template."""
_STOCK_SIZE = re.compile(r"text-(\d?xl|xs|sm|base|lg|\[[\d.]+\w+\])")
_STATES = {":hover": "hover:", ":focus-visible": "focus-visible:", ":focus": "focus:", ":active": "active:"} | {
    ":disabled": "disabled:",
    "[aria-disabled": "aria-disabled:",
}


class Classes(NamedTuple):
    added: list[str]
    removed: list[str]


class Tailwind:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        sizes = {name: plain(size, QUERY_EM) or "" for name, size in theme.scales.get("breakpoint", {}).items()}
        self._breakpoints = {float(size[:-2]): name for name, size in sizes.items() if size.endswith("px")}

    def class_of(self, rule: Rule) -> str | None:
        """The utility that a rule was generated for."""
        for name in names_in(rule.selector)[:1]:
            own = split(name[1:], ":")[-1].strip("!")
            own = re.sub(rf"^(-?){re.escape(self.theme.prefix)}", r"\1", own)
            if name[0] == "." and UTILITY.fullmatch(own):
                return name[1:]
        return None

    def classes(self, origin: Origin, target: Target, node: Node) -> Classes:
        """What one element's list gains and loses. Raises Unplaced where no class would win."""
        low, high = origin.widths
        if high >= DESKTOP[1] and PAINT.issuperset(target.declarations):  # paint does no harm on a still wider screen
            high = WIDEST
        rivals = [rule for rule in origin.rivals(target) if node in rule.nodes]
        own = {rule: name for rule in rivals if (name := self.class_of(rule)) and name in node.classes}
        layers = [rule.layer for rule in origin.screen.rules if self.class_of(rule)]
        rank = Rank(max(layers or [rule.layer for rule in rivals] or [0]), (0, 1, 0), WIDEST)
        for rule in rivals:
            if rule not in own and (rule.rank > rank or (not layers and names_in(rule.selector))):
                raise Unplaced(f"the rule {rule.selector} would override any class")
        unsure = "".join(f":not(:{each})" for each in target.spared if not stays_the_sites(origin, target, each, rank))
        conditions = self._conditions(origin)
        if unsure:
            raise Unplaced("a class would override the site's own states")
        replaces = any(rule.media for rule in own)
        starts, removed = {low}, []
        for rule, name in own.items():
            variants = split(name.removeprefix(self.theme.prefix), ":")[:-1]
            start, end = rule.widths[0]
            if len(variants) > 1 or (variants and (start, end) == (0, WIDEST)):
                raise Unplaced(f"its class {name} has conditions that a new class cannot be sure to override")
            leading = self._leading(origin, target, node, start, replaces)
            is_covered = low <= start and end <= high and rule.values.keys() <= target.sets | leading.keys()
            if is_covered and not conditions:
                removed.append(name)
            elif start >= low and high == WIDEST and not conditions and not self._sorts_first(rule, target):
                raise Unplaced(f"its class {name} must stay, and may override a new one")
            if start > low and (name not in removed or leading):
                starts.add(start)
        own_states = {_state(state): each for state, each in with_states(origin, target, rank).items()}
        added = []
        for start in sorted(starts):
            declarations = target.declarations | self._leading(origin, target, node, start, replaces)
            for state, each in ({"": declarations} | own_states).items():
                prefix = self._range(start, high) + conditions + state
                added += [self._joined(prefix, utility) for utility in utilities(each, self.theme, origin.screen)]
        if len(added) > MOST_CLASSES or not all(map(_PLAIN.fullmatch, added)):
            raise Unplaced("classes cannot say it plainly")
        stems, recorded = {_parts(name)[1] for name in added}, {*map(self.class_of, origin.screen.rules)}
        unseen = [name for name in node.classes if ":" in name and name not in recorded and _parts(name)[1] in stems]
        if any(not (name.startswith("dark:") and "dark:" in conditions and conditions != "dark:") for name in unseen):
            raise Unplaced("it has classes for other conditions, which may override a new one")
        return Classes(added, removed)

    def check_mergeable(self, classes: Classes, node: Node) -> None:
        """Raises Unplaced if tailwind-merge may drop a class. It takes a size that it does not know for a colour."""
        staying = {_parts(name) for name in node.classes if name not in classes.removed}
        sizes = {f"text-{key}" for key in self.theme.scales.get("text", {})}
        own = (split(name, ":")[-1] for name in classes.added)
        has_own_size = any(name in sizes and not _STOCK_SIZE.fullmatch(name) for name in own)
        if has_own_size or self.theme.prefix or not staying.isdisjoint(map(_parts, classes.added)):
            raise Unplaced("its classes may cancel each other")

    def _sorts_first(self, rule: Rule, target: Target) -> bool:
        """Tailwind puts a class before those that set less, but version 3 does not do so among sizes of type."""
        return target.sets < rule.values.keys() and (self.theme.version == 4 or "font-size" not in rule.values)

    def _leading(self, origin: Origin, target: Target, node: Node, low: int, replaces: bool) -> dict[str, str]:
        """A size from the scale brings a line height, and a size that goes takes one along. The variant keeps it."""
        size, high = target.declarations.get("font-size"), origin.widths[1]
        if not size or "line-height" in target.declarations or not re.fullmatch(r"[\d.]+(px)?", node.leading):
            return {}
        around = [rule for rule in origin.screen.rules if not set(node.lineage).isdisjoint(rule.nodes)]
        edges = [edge for rule in around if "line-height" in rule.values for pair in rule.widths for edge in pair]
        others = (each for other in origin.screen.edits for each in other.targets if node in each.nodes)
        is_known = low <= origin.screen.device.width and not any(low < edge < high for edge in edges)
        if not is_known or any("line-height" in each.sets for each in others):
            return {}
        ratio = node.leading if node.leading.endswith("px") else number(float(node.leading))
        return {"line-height": ratio} if replaces or key_in("text", size, self.theme, origin.screen) else {}

    def _conditions(self, origin: Origin) -> str:
        """The edit's theme and all else that is no width."""
        scheme = f"(prefers-color-scheme: {origin.scheme})"
        features = [each for each in origin.features if each != scheme]
        by_class = {":where(.dark *)": "dark", ":where(:not(.dark *))": "light"}.get(origin.theme, origin.theme)
        asked = {way: theme for way, theme in (("media", origin.scheme), ("class", by_class)) if theme}
        names = {"": "", "dark": "dark:"} | ({"light": "not-dark:"} if self.theme.version == 4 else {})
        theme = asked.pop(self.theme.dark, "")
        if features or asked or origin.spares_print or theme not in names:
            raise Unplaced("its conditions have no name")
        return names[theme]

    def _joined(self, variants: str, utility: str) -> str:
        if self.theme.version == 4:
            return self.theme.prefix + variants + utility
        return variants + re.sub(r"^-?(?!\[)", lambda found: found[0] + self.theme.prefix, utility)

    def _range(self, low: int, high: int) -> str:
        start, end = self._breakpoints.get(low), self._breakpoints.get(high + 1)
        if (low and not start) or (high < WIDEST and not end):
            raise Unplaced("its widths are not the project's breakpoints")
        return f"{start}:" * bool(low) + f"max-{end}:" * (high < WIDEST)


def _parts(name: str) -> tuple[str, str]:
    """A class's prefixes, and its family, within which one class may undo another."""
    *variants, own = split(name, ":") or [""]
    stem = re.sub(r"^([pm])[trblxyse]$", r"\1", own.strip("!-").partition("-")[0])
    return ":".join(sorted(variants)), "text" if stem == "leading" else stem


def _state(selector: str) -> str:
    return next((variant for start, variant in _STATES.items() if selector.startswith(start)), selector)

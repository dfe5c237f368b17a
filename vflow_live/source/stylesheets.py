"""Writes a target's declarations into a rule that styles nothing else, or beside it under the same selector."""

import contextlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence

from vflow_live.source.borrowing import Borrowing
from vflow_live.source.changes import Change, NewRule, NewValues, Splice, after_remarks, indent_at, newline_of
from vflow_live.source.names import local_name, names_in, scope_of
from vflow_live.source.record import WIDEST, Origin, Rank, Rule, Target, Unplaced
from vflow_live.source.rules import Rules, Written
from vflow_live.source.styles import Block, split
from vflow_live.source.tree import COMPONENTS, is_a
from vflow_live.source.usage import Usage
from vflow_live.source.values import Values

_PLAIN_SUFFIX = re.compile(r"[\w\s:(),.*=\"\[\]-]*")


class Stylesheets:
    def __init__(self, rules: Rules, usage: Usage, borrowing: Borrowing, values: Values) -> None:
        self._rules = rules
        self._usage = usage
        self._borrowing = borrowing
        self._values = values

    def changes(self, origin: Origin, target: Target, utilities: Sequence[Rule]) -> list[Change]:
        """`utilities` are rules that no source has. Raises Unplaced unless the target has a rule of its own."""
        for rule in _exact_rules(origin, target) if _order_is_sure(origin, target) else ():
            with contextlib.suppress(Unplaced):
                if rule in utilities or not self._is_own(rule, written := self._rules.written(rule, origin.screen)):
                    continue
                if not _fits_in_place(origin, target, rule, written):
                    return list(self._beside(origin, target, rule, written))
                at = written.block.start
                spelled = self._values.declarations(target.declarations, origin, target, written.sheet, at)
                return [_in_place(rule, written, spelled), *self._beside(origin, target, rule, written, at_rest=False)]
        raise Unplaced("no rule is its own")

    def _is_own(self, rule: Rule, written: Written) -> bool:
        """Whether the rule reaches no other page, and no other rule borrows from it."""
        sheet, usage, names = written.sheet, self._usage, names_in(rule.selector)
        if self._borrowing.reaches(written.selector) or re.search(":(global|deep|slotted)", written.selector):
            return False
        if sheet.is_module:
            if is_a(sheet.file, COMPONENTS):
                return usage.file_is_own(sheet.file)
            return any(usage.name_is_own(local, sheet.file) for name in names if (local := local_name(name[1:])))
        is_confined = usage.file_is_own if scope_of(rule.selector) else usage.styles_only_this_page
        return is_confined(sheet.file) or usage.keeps_to_page(names)

    def _beside(
        self, origin: Origin, target: Target, rule: Rule, written: Written, at_rest: bool = True
    ) -> Iterator[NewRule]:
        """Without `at_rest`, only the rules for its states."""
        sheet, rank = written.sheet, _just_after(rule)
        at, beside, selector = _position(written)
        media = self._values.media(origin, sheet, at)
        lineage = written.block.lineage
        if beside.prelude == media and selector and beside in lineage[1:]:  # the site has this very query
            beside = lineage[lineage.index(beside) - 1]
            at, media = after_remarks(sheet.text, beside.end), ""
        if not _PLAIN_SUFFIX.fullmatch(origin.theme) or (origin.theme and (sheet.is_module or scope_of(rule.selector))):
            raise Unplaced("a compiler would take the name of the theme for one of the component's own")
        latest = rank._replace(order=math.inf)  # it follows all that is nested in the rule's block
        spared = "".join(
            f":not(:{state})" for state in target.spared if not stays_the_sites(origin, target, state, latest)
        )
        rules = ({spared: target.declarations} if at_rest else {}) | with_states(origin, target, rank)
        for state, declarations in rules.items():
            suffix = origin.theme + state
            own = selector + suffix if selector else f"&{suffix}" * bool(suffix or not media)
            spelled = self._values.declarations(declarations, origin, target, sheet, at)
            yield NewRule(sheet, at, beside, media, own, spelled)


def _exact_rules(origin: Origin, target: Target) -> list[Rule]:
    """Those that match the target's elements and no others, and beside which a rule would win. Winners first."""
    return [
        rule
        for rule in dict.fromkeys([*origin.winners(target), *origin.screen.rules[::-1]])
        if rule.widths and not rule.states and not rule.uncertain and names_in(rule.selector)
        if rule.count == target.count and set(target.nodes) <= set(rule.nodes)
        if wins(origin, target, _just_after(rule))
    ]


def _order_is_sure(origin: Origin, target: Target) -> bool:
    """Whether the browser names the winner that the ranks give. Without its word, only one layer is trusted."""
    if target.winner is None:
        return len({rule.layer for rule in origin.screen.rules if target.nodes[0] in rule.nodes}) < 2
    width = origin.screen.device.width
    holding = (rule for rule in origin.rivals(target) if rule.holds(width, width) and target.nodes[0] in rule.nodes)
    return not origin.widths[0] <= width <= origin.widths[1] or target.winner == next((r.list for r in holding), "")


def _just_after(rule: Rule) -> Rank:
    return rule.rank._replace(order=rule.order + 0.5)


def wins(origin: Origin, target: Target, rank: Rank) -> bool:
    """Whether a rule of this rank overrides the site's at rest, and with one more pseudo-class in each state."""
    ids, classes, tags = rank.specificity
    in_state = rank._replace(specificity=(ids, classes + 1, tags))
    contested = [rule for rule in origin.rivals(target, in_states=True) if _is_repeated(rule, target)]
    return all(rule.rank < rank for rule in origin.rivals(target)) and all(rule.rank < in_state for rule in contested)


def _is_repeated(rule: Rule, target: Target) -> bool:
    """Whether the variant overrides this rule for a state, so that the patch must too."""
    return rule.states[-1] in ("hover", "focus", "active") and rule.states[-1] not in target.spared


def stays_the_sites(origin: Origin, target: Target, state: str, rank: Rank) -> bool:
    """Whether the site's rules for a state override all that a rule of this rank sets."""
    rivals = [rule for rule in origin.rivals(target, in_states=True) if rule.states == [state] and rule.rank > rank]
    return target.sets <= {name for rule in rivals for name in rule.values}


def with_states(origin: Origin, target: Target, rank: Rank) -> dict[str, dict[str, str]]:
    """The target's own states, and what it must repeat where the site's rule for a state would override it."""
    states = {state: dict(declarations) for state, declarations in target.states.items()}
    for rule in origin.rivals(target, in_states=True):
        state = rule.states[-1]
        if rule.rank > rank and _is_repeated(rule, target):
            own = states.setdefault(
                next((each for each in states if re.match(rf":{state}(?!-)", each)), f":{state}"), {}
            )
            for name, value in target.declarations.items():
                if not rule.values.keys().isdisjoint(target.longhands[name]):
                    own.setdefault(name, value)
    return states


def _fits_in_place(origin: Origin, target: Target, own: Rule, written: Written) -> bool:
    """Whether the rule decides the target's properties at the edit's widths, and at no others."""
    if origin.limits or origin.theme or with_states(origin, target, own.rank) != target.states:
        return False
    block = written.block
    if not block.declarations or len(block.selectors or []) > 1 or not own.depends_on_width_alone:
        return False
    after_calls = {each.name for each in block.declarations if each.start > block.last_call}
    if block.last_call >= 0 and not after_calls.issuperset(target.declarations):
        return False
    has_all = all(own.values.get(name, "")[:4] not in ("", "var(") for name in target.sets)
    if (origin.spares_print or origin.features) and not has_all:  # only a changed value overrides nothing new
        return False
    if not all(stays_the_sites(origin, target, state, own.rank) for state in target.spared):
        return False
    low, high = origin.widths
    resting = [rule for rule in origin.screen.rules if not rule.states and rule.depends_on_width_alone]
    stronger = [rule for rule in resting if rule.rank > own.rank]
    edges = {edge + step for rule in (own, *stronger) for pair in rule.widths for edge in pair for step in (-1, 0, 1)}

    def is_overridden(width: int) -> bool:
        holding = [rule for rule in stronger if rule.holds(width, width) and set(target.nodes) <= set(rule.nodes)]
        return target.sets <= {name for rule in holding for name in rule.values}

    return all(
        own.holds(width, width) if low <= width <= high else not own.holds(width, width) or is_overridden(width)
        for width in {*edges, low - 1, low, high, high + 1}
        if 0 <= width <= WIDEST
    )


def _in_place(rule: Rule, written: Written, declarations: Mapping[str, str]) -> NewValues:
    sheet, block, _ = written
    text, last = sheet.text, block.declarations[-1]
    splices, named = [], {}
    is_flat = rule.values.get("background-image") in ("initial", "none")
    for name, value in declarations.items():
        same = (name, "background") if name == "background-color" and is_flat else (name,)
        family = name.split("-")[0]
        related = [
            own
            for own in block.declarations
            if own.name == name
            or own.name in (family, "font" * (name == "line-height"))
            or own.name.startswith(f"{name}-")
        ]
        if related and (own := related[-1]).name in same and (own.name == name or len(split(own.value, " ")) == 1):
            splices.append(Splice(sheet.file, own.value_start, own.value_start + len(own.value), value))
            named[own.name] = value
            continue
        closed = re.compile(r"\s*;").match(text, block.last_statement)
        at = after_remarks(text, closed.end()) if closed else block.last_statement
        colon = text[last.start + len(last.name) : last.value_start]
        is_spread = re.search("[\r\n]", text[block.opening : last.start])
        lead = newline_of(text, at) + indent_at(text, last.start) if is_spread else " " * colon.endswith(" ")
        line = f"{lead}{name}{': ' if colon[-1].isspace() else ':'}{value}"
        splices.append(Splice(sheet.file, at, at, f"{line};" if closed else f";{line}"))
        named[name] = value
    return NewValues(sheet.file, block, named, splices)


def _position(written: Written) -> tuple[int, Block, str]:
    """Where a new rule goes, the block there, and the selector that it needs there."""
    sheet, block, selector = written
    text = sheet.text
    if len(block.selectors or []) == 1:
        if not block.conditions and sheet.nests and re.search("[\r\n]", text[block.opening : block.end]):
            return len(text[: block.end - 1].rstrip()), block, ""
        outer = block.conditions[-1] if block.conditions else None
        if outer and outer.parent and outer.parent.selectors == block.selectors:
            return after_remarks(text, outer.end), outer, ""
    top = [each for each in block.lineage if not each.is_layer][-1]
    return after_remarks(text, top.end), top, selector

"""An edit as commented rules that keep all of the variant's guard. They need no knowledge of the site's other rules."""

import re
from collections.abc import Iterator, Sequence

from vflow_live.source.borrowing import Borrowing
from vflow_live.source.changes import NewRule
from vflow_live.source.homes import Home
from vflow_live.source.record import Origin, SavedEdit, Target, Unplaced
from vflow_live.source.values import Values
from vflow_live.variant.specificity import specificity
from vflow_live.variant.stylesheet import BOOST

_ROOT = re.compile(r"(html|:root)(?![\w-])")
_QUOTED = r'"[^"<{}`\\\x00-\x1f]*"'
_CODE = re.compile(r"""[<{};`"'\x00-\x1f]|(?<!\\)@|/[*/]|\*/|\\(?![\w:/.\[\]%@!#()&,])""")


class GuardedRules:
    def __init__(self, values: Values, borrowing: Borrowing, origins: Sequence[Origin]) -> None:
        self._values = values
        self._borrowing = borrowing
        self._origins = origins

    def rules(self, edit: SavedEdit, origin: Origin, home: Home) -> Iterator[NewRule]:
        sheet = home.sheet
        at = max(sheet.start, len(sheet.text[: sheet.end].rstrip()))
        media = self._values.media(origin, sheet, at)
        boost = max(re.findall(rf"(?:{re.escape(BOOST)})+", edit.css), default="")
        is_rivalled = any(overlap(origin, other) for other in self._origins)
        # Among rules of the variant that set the same thing, the guard must weigh nothing, as it does there.
        guard = f":where({origin.guard})" if is_rivalled and origin.guard else origin.guard
        has_several = len(origin.targets) > 1 or bool(origin.targets[0].states)
        may_nest = home.nests and not any(_ROOT.match(target.selector) for target in origin.targets)
        root = self._borrowing.out_of_reach(f":root{guard}", sheet) if guard and has_several and may_nest else ""
        for target in origin.targets:
            selector = _under(guard, target.selector) + origin.theme
            if _CODE.search(re.sub(_QUOTED, "", selector)):
                raise Unplaced("its selector holds text from the page that could be taken for code")
            contested = _contested(origin, target, selector, home)
            spared = "".join(f":not(:{state})" for state in target.spared)
            for state, declarations in ({spared: target.declarations} | target.states).items():
                spelled = self._values.declarations(declarations, origin, target, sheet, at)
                for name in spelled:
                    spelled[name] += " !important" * (is_rivalled or name in contested)
                own = self._borrowing.out_of_reach(selector + state + boost, sheet)
                own = f"&{own.removeprefix(root)}" if root else own
                yield NewRule(sheet, at, None, media, own, spelled, _comment(edit.description), root)


def overlap(first: Origin, second: Origin) -> bool:
    """Whether two rules of these edits, or of this one, set one property of one element."""
    return first.screen is second.screen and any(
        one is not other and not one.sets.isdisjoint(other.sets) and not set(one.nodes).isdisjoint(other.nodes)
        for one in first.targets
        for other in second.targets
    )


def _under(guard: str, selector: str) -> str:
    """Always with the weight of `:root`, so that it overrides whatever the variant did by coming last."""
    if root := _ROOT.match(selector):
        return f"{root[0]}:root{guard}{selector[root.end() :]}"
    return f":root{guard} {selector}"


def _contested(origin: Origin, target: Target, selector: str, home: Home) -> set[str]:
    """The properties that need `!important`: all but those for which the rule wins wherever it stands in its layer."""
    if home.layer is None or not target.is_traced:
        return set(target.longhands)
    rank = home.layer, specificity(selector)
    taken = {name for node in target.nodes for name in node.inline}
    for rule in origin.screen.rules:
        if not set(target.nodes).isdisjoint(rule.nodes) and set(target.spared).isdisjoint(rule.states):
            is_stronger = rule.layer > home.layer or rule.rank.specificity >= rank[1]
            taken |= {*rule.important, *(rule.values if is_stronger else ())}
    taken |= {name.replace(one, other) for name in taken for one, other in (("left", "right"), ("right", "left"))}
    for longhands in sorted(target.longhands.values(), key=len, reverse=True):  # a shorthand drags its parts along
        taken |= set(longhands) if taken.intersection(longhands) else set()
    return {name for name, longhands in target.longhands.items() if not longhands or taken.intersection(longhands)}


def _comment(description: str) -> str:
    """Nothing in it can end the comment, or start code in any template."""
    words = description.translate({ord("“"): '"', ord("”"): '"', ord("…"): "...", ord("×"): "x", ord("’"): "'"})
    return " ".join(re.sub(r"""#(?![\da-f]{6}\b)|[^\w"'.,:()+%$€£&#-]""", " ", words).split())

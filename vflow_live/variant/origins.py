"""Records, as plain data, where the edits of a variant come from and how it looks. source/record.py reads it."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from vflow_live.base.errors import BrowserError
from vflow_live.browser.cascade import Cascade
from vflow_live.browser.replies import Conditions
from vflow_live.measure.live_page import Screen
from vflow_live.page.edits import Edit, precedence
from vflow_live.variant.stylesheet import CssEdit, written


class Origins:
    """Asks the page once for each set of edits, so that this can be done before their order and scopes are known."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._known: dict[frozenset[Edit], tuple[list[Edit], dict[str, Any]]] = {}

    def of(self, screen: Screen, made: Sequence[CssEdit]) -> dict[str, Any]:
        edits = [each.edit for each in made]
        if frozenset(edits) not in self._known:
            self._known[frozenset(edits)] = edits, recorded(screen, made, self._conditions)
        order, found = self._known[frozenset(edits)]
        return found and found | {"edits": [found["edits"][order.index(each.edit)] | _scope(each) for each in made]}


def recorded(screen: Screen, made: Sequence[CssEdit], conditions: Conditions) -> dict[str, Any]:
    """Empty if the page does not tell: the variant is still good, and `patch` then gives instructions."""
    edits = [_edit(each) for each in made]
    targets = [target for edit in edits for target in edit["targets"]]
    asked = [
        {"selector": each["selector"], "properties": _properties(each), "at_rest": [*each["declarations"]]}
        for each in targets
    ]
    try:
        screen.show()
        cascade = Cascade(screen.page.tab)
        found = cascade.origins(asked, conditions.unreadable)
        looks = cascade.looks_with(written(made), [each["selector"] for each in targets])
    except BrowserError:
        return {}
    for target, more in zip(targets, found.pop("targets"), strict=True):
        target |= more
    for rule in found["rules"]:
        rule["url"], rule["file"] = _path(rule["url"]), _path(rule["file"])
        rule["sources"] = sorted({(_path(file), line) for file, line in rule.get("sources", [])})
    found["sheets"] = [*map(_path, found["sheets"])]
    return {"device": asdict(screen.device), "edits": edits, **found, "looks": looks}


def _edit(made: CssEdit) -> dict[str, Any]:
    targets = [
        {
            "selector": selector,
            "declarations": dict(change.declarations),
            "spared": list(target.spared),
            "states": {state: dict(own) for state, own in target.states.items()},
        }
        for change in made.edit.changes
        for target in [made.targets[change.elements]]
        for selector in target.selectors
    ]
    return _scope(made) | {"guard": "".join(made.guard), "precedence": precedence(made.edit), "targets": targets}


def _scope(made: CssEdit) -> dict[str, Any]:
    return {name: value for name, value in asdict(made.scope).items() if name != "font"}


def _properties(target: dict[str, Any]) -> list[str]:
    return [*target["declarations"], *(name for own in target["states"].values() for name in own)]


def _path(url: str) -> str:
    """Without its host, password, parameters and query, any of which may be secret."""
    return "" if url.startswith(("data:", "blob:")) else re.sub(r"^[\w+-]+://[^/]*|[;?#].*", "", url, flags=re.S)

"""Opens the other pages of a rebuilt site, and looks there for the rules that the patch has added or changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from vflow_live.base.errors import VflowError
from vflow_live.browser.access import Access
from vflow_live.browser.cascade import Cascade, Json
from vflow_live.browser.device import Device
from vflow_live.browser.loader import opened
from vflow_live.browser.tab import Tab
from vflow_live.source.record import Screen
from vflow_live.source.results import Difference
from vflow_live.source.utilities import UTILITY
from vflow_live.source.values import plain

MOST_PAGES = 20
_ACTS = re.compile(r"(log|sign)[-_]?(out|off)|delete|remove|destroy|cancel|unsubscribe|/(add|clear|empty)\b", re.I)
"""A link that may change something for a visitor who is signed in."""
_FILE = re.compile(r"\.(?!html?$|php$|aspx?$)\w{2,5}$", re.I)


def patched_rules(screen: Screen, tab: Tab) -> list[Json]:
    """What styles the edited elements now, and did not in the run. Selectors may differ from build to build."""
    targets = [target for edit in screen.edits for target in edit.targets]
    now = Cascade(tab).origins([{"selector": each.selector, "properties": []} for each in targets], [])

    def effect(widths: object, name: str, value: str) -> tuple[str, str, str]:
        return str(widths), name, plain(value, screen.rem) or value.replace(" ", "")

    found = []
    for target, own in zip(targets, now["targets"], strict=True):
        old = [rule for rule in screen.rules if not set(target.nodes).isdisjoint(rule.nodes)]
        known = {effect(rule.widths, *each) for rule in old for each in rule.values.items()}
        for rule in now["rules"]:
            edited = [now["nodes"][number] for number in own["nodes"] if number in rule["nodes"]]
            for name, value in rule["values"].items() if edited else ():
                if name in target.sets and effect(rule["widths"], name, value) not in known:
                    found.append({"list": rule["list"], "name": name, "value": value, "on": _on(rule, edited[0])})
    return found


def _on(rule: Json, node: Json) -> str:
    """Any page may use a utility class. The patch reaches only those that have the whole list which it changed."""
    name = re.match(r"\.((?:[\w-]|\\.)+)", rule["list"])
    if not name or not UTILITY.fullmatch(name[1].replace("\\", "").rpartition(":")[2]):
        return str(rule["list"])
    return "".join('[class~="' + re.sub(r'["\\]', r"\\\g<0>", each) + '"]' for each in node["classes"]) or ":not(*)"


class Reach:
    def __init__(self, access: Access) -> None:
        self._access = replace(access, click=(), hide=())
        self.opened: list[str] = []

    def differences(self, patched: Sequence[Json], tab: Tab, device: Device) -> Iterator[Difference]:
        """On the home page, the pages that this one links to, and so on."""
        here = Cascade(tab).reach([])
        ahead = ["/", *here["links"]] if patched else []
        seen = {_page(urlsplit(here["address"]).path)}
        shown = set(seen)
        while ahead and len(seen) <= MOST_PAGES:
            path = "/" + ahead.pop(0).lstrip("/")
            if _page(path) in seen or _ACTS.search(path) or _FILE.search(path):
                continue
            seen.add(_page(path))
            there = self._visit(urljoin(here["address"], path), patched, device)
            if not there or (final := _page(urlsplit(there["address"]).path)) in shown:
                continue
            shown.add(final)
            self.opened.append(path)
            ahead += there["links"]
            for rule, element in zip(patched, there["reached"], strict=True):
                if element:
                    name = f"{element['tag']} “{element['words'][:40]}”"
                    value = rule["value"] or "changed by the patch"
                    yield Difference(str(device), name, rule["name"], "unchanged", value, other_page=path)

    def _visit(self, url: str, patched: Sequence[Json], device: Device) -> Json | None:
        """None for a page that does not open, such as one behind a login."""
        try:
            with opened(url, device, self._access) as loader:
                return Cascade(loader.tab()).reach(patched)
        except VflowError:
            return None


def _page(path: str) -> str:
    return re.sub(r"(/index)?(\.html?|\.php)?/?$", "", path)

"""Asks a page which of its rules style some elements, and where those rules were written."""

import contextlib
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import urljoin, urlsplit
from urllib.request import urlopen

from vflow_live.base.errors import BrowserError, Refused
from vflow_live.base.urls import origin
from vflow_live.browser.tab import Tab
from vflow_live.browser.world import World
from vflow_live.page.source_maps import SourceMap

LARGEST_MAP = 5_000_000
"""In bytes. Without its map a rule is still found, by its selector and values."""
MAP_PATIENCE_MS = 500
MOST_ASKED = 8
"""Targets for which DevTools is asked which rule wins."""
Json = dict[str, Any]


class Cascade(World):
    """The commands of injector/capture/origins.js, in the world of a tab's injector."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab.send)
        self.context = tab.injector.context
        self._tab = tab

    def origins(self, targets: Sequence[Mapping[str, object]], unreadable: Sequence[str]) -> Json:
        """`unreadable` are the addresses of the stylesheets whose text only DevTools gives."""
        headers: list[Json] = []
        try:
            self._tab.link.on("CSS.styleSheetAdded", lambda event: headers.append(event["header"]))
        except BrowserError:  # not every link passes on events
            return dict(self._run("origins", targets, {}))
        with self._tab.stylesheets():
            foreign = {each["sourceURL"]: self._text(each) for each in headers if each["sourceURL"] in unreadable}
            if any("@import" in text for text in foreign.values()):
                foreign = {each["sourceURL"]: self._text(each) for each in headers if not each["isInline"]}
            found: Json = self._run("origins", targets, foreign)
            self._add_winners(targets, found["targets"])
            edited = {name for each in found["targets"] for own in each["longhands"].values() for name in own}
            rules = [rule for rule in found["rules"] if rule["count"] and not edited.isdisjoint(rule["values"])]
            for header in headers:
                url = "" if header["isInline"] else header["sourceURL"]
                if header.get("sourceMapURL") and (own := [rule for rule in rules if rule["url"] == url]):
                    self._add_sources(own, header)
        return found

    def looks_with(self, css: str, selectors: Sequence[str]) -> Json:
        return dict(self._run("looksWith", css, selectors))

    def looks_at(self, paths: Sequence[str]) -> list[Json | None]:
        return list(self._run("looksAt", paths))

    def reach(self, rules: Sequence[Json]) -> Json:
        return dict(self._run("reach", rules))

    def _add_winners(self, asked: Sequence[Mapping[str, Any]], targets: Sequence[Json]) -> None:
        """DevTools lists the rules of an element from the weakest on, with layers and scopes taken into account."""

        @functools.cache
        def rules_of(node: int) -> list[Json]:
            matched = self._send("CSS.getMatchedStylesForNode", {"nodeId": node})
            return [each["rule"] for each in matched["matchedCSSRules"]]

        with contextlib.suppress(Refused):
            root = self._send("DOM.getDocument", {"depth": 0})["root"]["nodeId"]
            for own, target in list(zip(asked, targets, strict=True))[:MOST_ASKED]:
                node = self._send("DOM.querySelector", {"nodeId": root, "selector": own["selector"]})["nodeId"]
                longhands = {longhand for name in own.get("at_rest", ()) for longhand in target["longhands"][name]}
                setting = [
                    rule["selectorList"]["text"]
                    for rule in rules_of(node)
                    if rule["origin"] == "regular"
                    and not longhands.isdisjoint(each["name"] for each in rule["style"]["cssProperties"])
                ]
                target["winner"] = next(reversed(setting), "")

    def _text(self, header: Json) -> str:
        try:
            return str(self._send("CSS.getStyleSheetText", {"styleSheetId": header["styleSheetId"]})["text"])
        except Refused:
            return ""

    def _add_sources(self, rules: Sequence[Json], header: Json) -> None:
        """Give each rule the files and lines to which the sheet's source map traces its selector."""
        text = self._text(header)
        places = [(rule, offset) for rule in rules for offset in _offsets(rule["selector"], text)]
        if places and (source_map := self._map(header, self._tab.injector.about().url)):
            with contextlib.suppress(LookupError, ValueError, TypeError, RecursionError):
                for rule, at in places:
                    if place := source_map.origin(text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1):
                        rule.setdefault("sources", []).append(place)

    def _map(self, header: Json, page: str) -> SourceMap | None:
        """A map is read from the stylesheet itself, from the page's origin, or from disk for a page on disk."""
        try:
            url = urljoin(header["sourceURL"] or page, header["sourceMapURL"])
            scheme = urlsplit(url).scheme
            if scheme == "data" or (url.startswith("file:///") and page.startswith("file:") and url.endswith(".map")):
                with urlopen(url) as file:
                    return SourceMap(file.read(LARGEST_MAP))
            if origin(url) == origin(page):
                return SourceMap(self._run("fetchMap", url, LARGEST_MAP, MAP_PATIENCE_MS))
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            pass
        return None


def _offsets(selector: str, css: str) -> Iterator[int]:
    """Where a stylesheet has this selector, however it is spaced and quoted."""
    spelled = r"""[\s"']*""".join(map(re.escape, re.findall(r"""[.#:]?[\w\\-]+|[^\s"']""", selector)))
    for found in re.finditer(rf"{spelled}\s*[,{{]", css):
        if css[max(0, found.start() - 200) : found.start()].rstrip(" \t\r\n\ufeff")[-1:] in "{},;/":
            yield found.start()

"""The user's own changes. Each takes the panel's rows, and returns them as they then are."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from vflow_live.base.errors import NotOnPage
from vflow_live.page.components import label
from vflow_live.page.edits import Change, Edit
from vflow_live.page.names import title_of
from vflow_live.search.design import Design
from vflow_live.studio import edits, moving, styling
from vflow_live.studio.edits import Row
from vflow_live.studio.link import UsersTab
from vflow_live.studio.marks import Mark
from vflow_live.studio.styling import CONTROLS, Selection, Values
from vflow_live.variant.stylesheet import written


class Editor:
    """For a page that stays as it is, but for our stylesheet."""

    def __init__(self, tab: UsersTab, names: Callable[[Sequence[int]], list[str]]) -> None:
        self._tab = tab
        self._names = names

    @cached_property
    def _design(self) -> Design:
        """Only for the site's words and values, and how it writes them."""
        with self._tab.from_the_top(), self._tab.live() as page:
            return styling.design_of(page)

    @cached_property
    def _offers(self) -> dict[str, list[Any]]:
        return styling.offers(self._design)

    def describe(self, mark: Mark, adjusted: Row | None) -> dict[str, Any]:
        offers = self._offers
        with self._tab.live() as page:
            elements = self._elements(mark, adjusted)
            return {"values": Selection(page, elements).values(), "offers": offers, "count": len(elements)}

    def restyle(self, rows: Sequence[Row], mark: Mark, adjusted: Row | None, values: Values) -> list[Row]:
        """`values` are of one kind. They go into the row that is `adjusted`, or else into the mark's of that kind."""
        kind, design = CONTROLS[next(iter(styling.checked(values)))].kind, self._design
        widths = [*styling.widths_for(kind, self._tab.injector.about().width)]
        hand: Row = {"on": mark.selector, "kind": kind, "widths": widths}
        old = adjusted or _made_for(rows, hand)
        if adjusted:
            hand = adjusted.get("hand") or {**hand, "base": adjusted, "widths": adjusted["widths"]}
        others = [each for each in rows if each is not old]
        # The old row keeps the page from flashing, and without its weight the new rules need not outdo it.
        faint = old["css"].replace(" !important", "") if old else ""
        with self._tab.showing(edits.stylesheet(others) + faint), self._tab.live() as page:
            selection = Selection(page, self._elements(mark, adjusted))
            earlier = old["hand"]["values"] if old and "hand" in old else {}
            hand = {**hand, "values": {**earlier, **selection.legible(values, self._offers["colours"])}}
            return _in_place_of(old, styling.styled(selection, mark.name, hand, design), rows)

    def move(self, rows: Sequence[Row], element: int, order: Sequence[int]) -> list[Row]:
        """`order` has the element and its siblings. One row holds all that was moved in their block."""
        injector, place = self._tab.injector, order.index(element)
        side, neighbour = ("before", order[place + 1]) if order[place + 1 :] else ("after", order[place - 1])
        widths = styling.widths_for("layout", injector.about().width)
        hand = {"on": sorted(map(str, injector.selector_of_each(order))), "kind": "layout", "widths": [*widths]}
        old = _made_for(rows, hand)
        others = [each for each in rows if each is not old]
        moved, beside = self._titles([element, neighbour])
        words = f"Move {moved} {side} {beside}"
        words = f"{old['description']}; m{words[1:]}" if old and moved not in old["description"] else words
        with self._tab.showing(edits.stylesheet(others)), self._tab.from_the_top(), self._tab.live() as page:
            changes = moving.reordered(styling.design_of(page), order)
            if not any("order" in dict(change.declarations) for change in changes):
                return others
            made = styling.shipped(page, Edit("layout", "arrangement", words, changes, "order"), widths)
        spot = injector.selector_of_each([element])[0] or made.selector
        return _in_place_of(old, edits.row("hand", words, written([made]), spot, widths, hand=hand), rows)

    def _titles(self, elements: Sequence[int]) -> list[str]:
        """Cards are told apart by their headings. Their first words are often a badge that they all have."""
        capture, titles = self._design.capture, {}
        for place, node in enumerate(capture.nodes):
            if node.element in elements:
                inside = [number for number, shape in enumerate(capture.shapes) if capture.holds(place, shape.node)]
                titles[node.element] = title_of(capture, inside)
        named = zip(elements, self._names(elements), strict=True)
        return [label("item", titles[element]) if titles.get(element) else name for element, name in named]

    def adopt(self, rows: Sequence[Row], rules: Sequence[Row]) -> list[Row]:
        """What was changed in DevTools joins the row for that. An inline style gets a selector."""
        old = next((each for each in rows if "rules" in each and each["on"]), None)
        with self._tab.showing(edits.stylesheet(each for each in rows if each is not old)), self._tab.live() as page:
            named = []
            for rule in rules:
                if "element" in rule:
                    own = tuple(
                        (name, value.removesuffix("!important").strip()) for name, value in rule["declarations"]
                    )
                    made = styling.shipped(page, Edit("layout", "emphasis", "", (Change((rule["element"],), own),), ""))
                    important = [(name, f"{value} !important") for name, value in own]
                    rule = {"within": [], "selector": made.winning_selector, "declarations": important}
                named.append(rule)
        return _in_place_of(
            old, edits.from_devtools([*(old["rules"] if old else ()), *named], self._tab.injector), rows
        )

    def _elements(self, mark: Mark, adjusted: Row | None) -> list[int]:
        """A proposed edit is adjusted on all of its elements that it treats as it does the marked one."""
        if mark.element is None:
            raise NotOnPage(f"{mark.name} is not on the page now.")
        injector = self._tab.injector
        reached = injector.visible(injector.select(adjusted["selector"])) if adjusted else []
        elements = [mark.element, *(each for each in reached if each != mark.element)]
        looks = [(each["font-size"], each["display"], each["loose-text"]) for each in injector.styles_of(elements)]
        return [element for element, own in zip(elements, looks, strict=True) if own == looks[0]]


def _made_for(rows: Sequence[Row], hand: Row) -> Row | None:
    own = (each for each in rows if each["source"] == "hand" and each["on"])
    return next((each for each in own if all(each["hand"][key] == value for key, value in hand.items())), None)


def _in_place_of(old: Row | None, new: Row, rows: Sequence[Row]) -> list[Row]:
    return [new if each is old else each for each in rows] if old else [*rows, new]

"""Edits by hand: what a selection looks like, the site's own values to offer, and the row that a change makes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from vflow_live.base.errors import InputError, NotOnPage
from vflow_live.browser.injector import Injector
from vflow_live.browser.survey_calls import Surveyor
from vflow_live.measure.live_page import LivePage, Screen
from vflow_live.page.capture import Capture
from vflow_live.page.colour import NEUTRAL, WHITE, Colour, apart, chroma, contrast, parsed, to_hex
from vflow_live.page.edits import Change, Edit, EditKind, States
from vflow_live.page.model import PageModel
from vflow_live.page.roles import Roles
from vflow_live.rules.strength import STRENGTHS
from vflow_live.search.design import Design, number, pixels
from vflow_live.search.evaluator import Styles
from vflow_live.search.settings import Settings
from vflow_live.studio.edits import Row, Widths, row
from vflow_live.variant.breakpoints import NARROWEST, bands
from vflow_live.variant.selectors import SelectorWriter, Unshippable
from vflow_live.variant.stylesheet import CssEdit, written
from vflow_live.variant.verifier.parts import Scope

Values = Mapping[str, Any]
"""By the name of a control."""


class Control(NamedTuple):
    kind: EditKind
    """Controls of one kind share a row."""
    words: str
    properties: tuple[str, ...]
    least: float = 0
    most: float = 0


CONTROLS = {
    "fill": Control("colour", "fill {}", ("background-color",)),
    "colour": Control("colour", "text {}", ("color",)),
    "size": Control("size", "size {:g} px", ("font-size",), 1, 400),
    "scale": Control("size", "size {:g}%", ("zoom",), 10, 400),
    "weight": Control("size", "weight {:g}", ("font-weight",), 100, 900),
    "above": Control("spacing", "{:g} px above", ("margin-top",), -400, 1000),
    "below": Control("spacing", "{:g} px below", ("margin-bottom",), -400, 1000),
    "height": Control("spacing", "{:g} px of vertical padding", ("padding-top", "padding-bottom"), 0, 400),
    "width": Control("spacing", "{:g} px of side padding", ("padding-left", "padding-right"), 0, 400),
}
_CAPTURE = "hand"
_MOST_COLOURS, _MOST_INSIDE = 9, 120
_SAME_COLOUR = 6
"""In CIELAB units."""
_LEGIBLE, _DARK = 4.5, (17, 17, 17)
_TEXT_PROPERTIES = ("color", "-webkit-text-fill-color", "font-size", "font-weight", "line-height")


def design_of(page: LivePage) -> Design:
    """Of the whole page, which is scrolled to its top."""
    injector = page.tab.injector
    capture = page.capture([], near=None, detail=True, name=_CAPTURE)
    survey = Surveyor(page.tab).survey(capture, _CAPTURE, 8 * capture.size[1])
    model = PageModel(capture, Roles(capture, page.corrections), survey, ())
    shown = dict.fromkeys(np.flatnonzero(capture.layout.present)[:300].tolist(), 0.0)
    styles, no_picture = Styles(injector, capture, shown), np.zeros((1, 1, 3), np.uint8)
    return Design(model, styles, no_picture, shown, (), STRENGTHS["bold"], injector.site_variables([]))


def offers(design: Design) -> dict[str, list[Any]]:
    """The site's own values. Of its colours the brand's come first, and the greys last, from dark to light."""
    capture, brand = design.capture, design.brand
    used = Counter(shape.ink for shape in capture.shapes if shape.ink)
    used.update(capture.ground_of(place) for place, shape in enumerate(capture.shapes) if shape.boxed)
    colours: list[Colour] = []
    own = brand.accent, brand.primary.fill if brand.primary else None
    for each in filter(None, [*own, WHITE, *dict(used.most_common())]):
        colours += [each] * all(apart(each, other) > _SAME_COLOUR for other in colours)
    vivid = [each for each in colours if chroma(each) >= 1.5 * NEUTRAL][: _MOST_COLOURS - 4]
    greys = [each for each in colours if chroma(each) < 1.5 * NEUTRAL][: _MOST_COLOURS - len(vivid)]
    return {
        "colours": [*map(to_hex, [*vivid, *sorted(greys, key=sum)])],
        "sizes": design.type_scale,
        "weights": sorted({400, 700, *(shape.weight for shape in capture.shapes if shape.ink)}),
        "spaces": [0, *design.space_scale],
    }


@dataclass(frozen=True)
class Selection:
    """Elements that are styled as one. The first stands for them all."""

    page: LivePage
    elements: Sequence[int]

    def __post_init__(self) -> None:
        if any(self._capture.nodes[node].sealed for node in self._nodes):
            raise InputError("That lies in a shadow root, where no stylesheet of the page can reach it.")
        if not self._nodes:
            raise NotOnPage("That does not show now, so it cannot be styled.")

    @cached_property
    def _capture(self) -> Capture:
        return self.page.capture(self.elements, detail=True)

    @cached_property
    def _nodes(self) -> list[int]:
        places = {node.element: place for place, node in enumerate(self._capture.nodes)}
        return [places[element] for element in self.elements if element in places]

    @cached_property
    def _styles(self) -> dict[int, dict[str, str]]:
        nodes = self._capture.nodes
        inside = [each for node in self._nodes for each in range(node, nodes[node].end)[:_MOST_INSIDE]]
        return dict(zip(inside, self.page.tab.injector.styles_of([nodes[n].element for n in inside]), strict=True))

    @cached_property
    def _texts(self) -> list[int]:
        """The nodes that hold its words. Those inside a sentence follow the sentence."""
        capture, found = self._capture, list[int]()
        for node, style in self._styles.items():
            is_worded = style["loose-text"] or capture.nodes[node].tag in ("input", "select", "textarea")
            found += [node] * bool(is_worded and not any(capture.holds(outer, node) for outer in found))
        return found

    @property
    def _is_one_text(self) -> bool:
        return len({self._styles[each]["font-size"] for each in self._texts}) == 1

    def values(self) -> Values:
        """Only for the controls that apply to it."""
        own = self._styles[self._nodes[0]]
        found: dict[str, Any] = {"fill": own["background-color"]}
        found |= {
            name: pixels(own[each.properties[0]]) or 0 for name, each in CONTROLS.items() if each.kind == "spacing"
        }
        if self._texts:
            text, holds = self._styles[first := self._texts[0]], self._capture.holds
            shapes = (each for each in self._capture.shapes if each.ink and holds(each.node, first))
            found |= {"colour": text["color"], "weight": next((each.weight for each in shapes), 400)}
        if self._is_one_text:
            return found | {"size": round(pixels(text["font-size"]) or 16, 1)}
        return found | {"scale": round(100 * float(own["zoom"] or 1))}

    def legible(self, values: Values, colours: Sequence[str]) -> Values:
        """A new fill brings a colour for its words, if they would be lost on it: one of `colours`, if that will do."""
        fill, ink = parsed(values.get("fill") or ""), parsed(self.values().get("colour") or "")
        if not fill or not ink or "colour" in values or contrast(fill, ink) >= _LEGIBLE:
            return values
        own = [each for each in map(parsed, colours) if each and contrast(fill, each) >= _LEGIBLE]
        return {**values, "colour": to_hex(max(own or [WHITE, _DARK], key=lambda each: contrast(fill, each)))}

    def changes(self, values: Values, design: Design) -> tuple[Change, ...]:
        """`design` says how the site writes a value."""
        nodes, first = self._capture.nodes, self._nodes[0]
        declared = self._declarations(values, design)
        rules = {node: {n: v for n, v in declared.items() if n not in _TEXT_PROPERTIES} for node in self._nodes}
        for node in self._texts:
            rules[node] = rules.get(node, {}) | {n: v for n, v in declared.items() if n in _TEXT_PROPERTIES}
        changes = grouped({nodes[node].element: own for node, own in rules.items()})
        if nodes[first].control != first or not (fill := parsed(values.get("fill", ""))):
            return changes
        states = States(
            fill, None, ":disabled" if nodes[first].tag in ("button", "input") else '[aria-disabled="true"]'
        )
        return tuple(replace(e, states=states) if nodes[first].element in e.elements else e for e in changes)

    def _declarations(self, values: Values, design: Design) -> dict[str, str]:
        own = self._styles[self._nodes[0]]
        text = self._styles[self._texts[0]] if self._texts else own
        found: dict[str, str] = {}
        for name, value in values.items():
            for each in CONTROLS[name].properties:
                if colour := isinstance(value, str) and parsed(value):
                    found[each] = design.brand.written(colour)
                elif name in ("scale", "weight"):
                    found[each] = number(value / 100 if name == "scale" else value, 2)
                else:
                    found[each] = design.length({}, each, value)
        if "fill" in values:
            found["background-image"] = "none"
            found |= {"border-color": found["background-color"]} if pixels(own["border-top-width"]) else {}
        if "colour" in values and "gradient" in text["background-image"] and "fill" not in values:
            found["-webkit-text-fill-color"] = "currentcolor"
        if "size" in values and (line := text["line-height"]) != "normal":
            height, size = pixels(line), pixels(text["font-size"])
            found["line-height"] = number(height / size, 2) if height and size else line
        is_spaced = any(CONTROLS[name].kind == "spacing" for name in values)
        return found | (
            {"display": "inline-block"} if is_spaced and own["display"] in ("inline", "inline-block") else {}
        )


def grouped(rules: Mapping[int, Mapping[str, str]]) -> tuple[Change, ...]:
    """One change for each set of declarations."""
    alike: dict[tuple[tuple[str, str], ...], list[int]] = {}
    for element, own in rules.items():
        alike.setdefault(tuple(own.items()), []).append(element)
    return tuple(Change(tuple(elements), own) for own, elements in alike.items() if own)


def checked(values: Values) -> Values:
    for name, value in values.items():
        if not (control := CONTROLS.get(name)):
            raise InputError(f"The panel cannot change {name!r}.")
        if control.kind == "colour" and not parsed(str(value)):
            raise InputError(f"{value!r} is not a colour. Give one such as #4f46e5.")
        if control.most and not (isinstance(value, int | float) and control.least <= value <= control.most):
            raise InputError(f"Give a number from {control.least} to {control.most}.")
    return values


def in_words(values: Values) -> str:
    return ", ".join(control.words.format(values[name]) for name, control in CONTROLS.items() if name in values)


def widths_for(kind: EditKind, width: int) -> Widths:
    """Colours hold everywhere. Sizes and places are for the kind of device on which they were chosen."""
    low, high = bands([width], ())[0]
    return (None, None) if kind == "colour" else (low if low > NARROWEST else None, high)


def shipped(page: LivePage, edit: Edit, widths: Widths = (None, None)) -> CssEdit:
    """With selectors and a guard like a proposed edit's. The user means these very elements, so their place will do."""
    meant = page.tab.injector.selector_of_each(sorted(edit.elements))
    page.request = page.request.separating([*filter(None, meant)])
    try:
        made = SelectorWriter(Screen(page, page.tab.device, ()), None, Settings()).css_edit(edit)
    except Unshippable as reason:
        raise InputError(f"No stylesheet can make that change: {reason}.") from None
    return replace(made, scope=Scope(*widths))


def styled(selection: Selection, name: str, hand: Row, design: Design) -> Row:
    """The row for `hand`, which has the values and, if they adjust a proposed edit, that as its `base`."""
    values, base = hand["values"], hand.get("base")
    words, kind = in_words(values), hand["kind"]
    description = f"{base['description']}; adjusted to {words}" if base else f"Give {name} {words}"
    edit = Edit(kind, "emphasis", description, selection.changes(values, design), kind)
    made = shipped(selection.page, edit, widths := (hand["widths"][0], hand["widths"][1]))
    if not base:
        return row("hand", description, written([made]), made.selector, widths, hand=hand)
    css = _without(base["css"], made, selection.page.tab.injector) + written([made])
    return row("adjusted", description, css, base["selector"], widths, hand=hand, finding=base.get("finding"))


def _without(css: str, newer: CssEdit, injector: Injector) -> str:
    """One of our stylesheets, less what a newer edit says anew of the same elements."""
    states = (own for target in newer.targets.values() for own in target.states.values())
    names = "|".join(map(re.escape, {*newer.properties, *(name for own in states for name, _ in own)}))

    def rest_of(rule: re.Match[str]) -> str:
        reached = {e for each in injector.read_sheet(rule[0]).selectors for e in injector.select(each["resting"])}
        return re.sub(rf"^ *({names}): .*;\n", "", rule[0], flags=re.M) if reached <= newer.edit.elements else rule[0]

    css = re.sub(r"[^{}]*\{[^{}]*\}", rest_of, css)
    while (shorter := re.sub(r"^[^{}]*\{\s*\}\n", "", css, flags=re.M)) != css:
        css = shorter
    return css

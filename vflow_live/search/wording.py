"""What an edit's description calls components and blocks."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from vflow_live.base.numbers import counted
from vflow_live.page import words
from vflow_live.page.components import label, listed
from vflow_live.page.model import HEADS
from vflow_live.page.survey import PageComponent
from vflow_live.search.design import Design

_NOUNS = {"button": "button", "input": "field", "link": "link", "image": "picture", "icon": "icon"}


def in_one_sentence(steps: Sequence[str]) -> str:
    return ", and ".join([steps[0], *(step[0].lower() + step[1:] for step in steps[1:])])


def block_name(design: Design, *nodes: int) -> str:
    """By its largest heading, or else its largest words, or else its figures."""

    def rank(own: PageComponent) -> tuple[object, ...]:
        meaning = design.model.meaning(own)
        return words.letters(own.words) < 2, meaning not in HEADS, not own.level, meaning == "price", -own.font

    inside = (each for node in nodes for each in design.model.inside(node) if each.kind in ("text", "control"))
    ranked = sorted((each for each in inside if each.words and not re.search("icon|symbols", each.names)), key=rank)
    return label("block", ranked[0].words if ranked else "")


def shape_name(design: Design, shape: int, nodes: Collection[int] = ()) -> str:
    """A component in words, with the like ones that change along with it."""
    own, component = design.capture.shapes[shape], design.model.at(shape)
    if own.kind == "image" and not own.text and component and component.kind == "control":  # a store's badge
        own = own._replace(text=component.words)
    name = label(own.kind, own.text)
    if own.text and own.kind in ("button", "input", "image"):
        name = f"the {name} {'field' if own.kind == 'input' else own.kind}"
    others = [design.shapes_in(node)[:1] for node in nodes if node != own.node]
    shapes = [design.capture.shapes[found[0]] if found else own._replace(text="") for found in others]
    distinct = len({each.text for each in (own, *shapes)}) > len(shapes)
    if 1 <= len(shapes) <= 2 and distinct and all(each.text and each.kind == own.kind for each in shapes):
        texts = listed([label(own.kind, each.text) for each in (own, *shapes)])
        return f"the {texts} {_NOUNS[own.kind]}s" if own.kind in ("button", "input", "image") and own.text else texts
    if len(shapes) == 1 and distinct and shapes[0].text:
        return listed([name, shape_name(design, others[0][0])])
    kinds = Counter(_NOUNS.get(each.kind, "text") for each in shapes)
    own_noun = _NOUNS.get(own.kind, "text")
    rest = (counted(count, "other " * (noun == own_noun) + noun) for noun, count in kinds.items())
    return listed([name, *rest]) + " like it" * ([*kinds] == [own_noun])

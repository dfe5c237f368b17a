"""What a page is for: its headline, its offer or price, and its main action."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from vflow_live.page import words
from vflow_live.page.survey import PageComponent, Survey

_ENOUGH = 5.5
"""The score from which a control can be the main action: about that of a filled button in the page's content."""
_MOST_WEIGHED = 80
"""Controls, of which those that look like buttons come first."""
_SCREENS = 8
"""How far down the main action may be."""
_BEARS_A_HERO = 30
"""The least font size of a headline that makes a page a landing page, whatever else is on it."""


@dataclass(frozen=True)
class Purpose:
    headline: PageComponent | None
    offer: PageComponent | None = None
    """The price, or else the sentence that backs the headline."""
    action: PageComponent | None = None
    kind: str = ""
    """What a page without a main action seems to be, if that can be told."""
    is_a_bill: bool = False
    """Whether the price is the total of a cart."""
    is_a_sample: bool = False
    """Whether the action is that of one product in a catalogue, and stands for all."""

    @property
    def is_for_one_product(self) -> bool:
        return not (self.is_a_bill or self.is_a_sample)

    @property
    def path(self) -> list[PageComponent]:
        return [each for each in (self.headline, self.offer, self.action) if each] if self.action else []


def purpose_of(survey: Survey) -> Purpose:
    headline = _headline(survey)
    controls = [each for each in survey.components if each.kind == "control" and 2 <= words.letters(each.words) <= 45]
    controls = [each for each in controls if each.box.y < _SCREENS * survey.screen[1] and min(each.box[2:]) >= 1]
    controls = sorted(controls, key=lambda each: not each.emphasis)[:_MOST_WEIGHED]
    controls.sort(key=lambda each: each.place)
    scores = {each: _score(each, headline, controls, survey) for each in controls}
    own = (each for each in scores if each.zone != "menu")  # the menu's buttons are the site's, on every page
    action = max(own, key=scores.__getitem__, default=None)
    kind = _kind(survey)
    if action is None or scores[action] < _ENOUGH or (kind and not _sells(action, headline, survey, kind)):
        return Purpose(headline, kind=kind)
    headline = _heading_of(action, headline, survey)
    price = _price(action, survey)
    offer = price or _lead(headline, action, survey)
    is_a_bill, is_a_sample = bool(price and _is_a_total(price, survey)), _is_in_a_catalogue(action, survey)
    return Purpose(headline, None if offer is headline else offer, action, "", is_a_bill, is_a_sample)


def _headline(survey: Survey) -> PageComponent | None:
    """The largest words near the start of the content. A figure is no headline."""
    texts = [each for each in survey.components if each.kind == "text" and not each.zone and not each.code]

    def weight(place: int) -> float:
        text = texts[place]
        screens_down = max(text.box.y - texts[0].box.y, 0) / survey.screen[1]
        return text.font * {0: 0.8, 1: 1.5, 2: 1.1}.get(text.level, 1) / (1 + place / 40 + min(screens_down, 1) / 3)

    places = [place for place, text in enumerate(texts) if could_head(text)]
    return texts[max(places, key=weight)] if places else None


def could_head(text: PageComponent) -> bool:
    worded = words.letters(text.words) > max(1, sum(map(str.isdigit, text.words)))
    is_figure = words.is_price(text.words) and (words.letters(text.words) < 12 or words.letters(text.words[:4]) < 2)
    return worded and not is_figure and bool(text.level or text.font >= 22)


def _score(
    control: PageComponent, headline: PageComponent | None, controls: list[PageComponent], survey: Survey
) -> float:
    peers = [other for other in controls if other.names == control.names and control.is_peer_of(other)]
    price = _price(control, survey)
    priced = price is not None
    commits = bool(words.COMMITS.search(control.words))
    row = [other for other in controls if other.line[:-1] == control.line[:-1]]
    # Rivals in its own row are a fault of the main action, and no reason to doubt that there is one.
    others = [other for other in controls if not other.zone and other.words != control.words and other not in row]
    filled = [other for other in others if other.emphasis >= 3]
    alone = control.emphasis >= 3 and all(abs(other.box.y - control.box.y) >= survey.screen[1] / 2 for other in filled)
    looks = (other.emphasis for other in controls if other is not control and control.is_peer_of(other))
    is_featured = priced and control.emphasis >= 3 > max(looks, default=3)
    signs = [
        (1, alone),
        (1, alone and not filled),
        (2.6 if control.emphasis else 4.4, _closes_a_hero(control, headline, survey)),
        (-3, priced and survey.is_choice(control)),
        (-2, not priced and sum(other.words == control.words for other in peers) >= 2),
        (1, is_featured),
        (-1.5, len(row) > 2 and not control.is_filled and not commits),
        (-3, control.zone == "aside"),
        (-5, control.zone == "footer"),
        (-4, control.switches or control.is_chosen),
        (-1.5, len(peers) >= 2 and not (priced and commits)),
        (-2, control.searches),
        (1.5, control.fields > 0),
        (1.5, priced),
        (1, price is not None and price.place < control.place and _is_a_total(price, survey)),
        (1.2, commits),
        (-2.5, bool(words.ASIDES.search(control.words))),
        (0.6, bool(words.DESTINATION.search(control.href))),
        (1, bool(words.PRIMARY.search(control.names))),
        (-1, bool(words.SECONDARY.search(control.names))),
        (-0.5, control is not row[0]),
    ]
    size = min(max(math.log2(control.box.h / 38), -1), 0.6) + min(max(math.log2(control.box.w / 110), -1), 0.4)
    size = max(size, -0.5) if control.emphasis >= 3 else size
    return control.emphasis + size + _nearness(control, headline, survey) + sum(w for w, holds in signs if holds)


def _is_in_a_catalogue(control: PageComponent, survey: Survey) -> bool:
    """Whether it is the button of one card among several, with a photo of its own."""
    around = survey.around(control, 60)
    depth = max(map(control.shared_depth, _of_other_items(control, around)), default=math.inf)
    return any(each.kind == "image" and each.box.h > 120 and each.shared_depth(control) > depth for each in around)


def _closes_a_hero(control: PageComponent, headline: PageComponent | None, survey: Survey) -> bool:
    """Whether it shares a small block with a large headline, and the page goes on outside of that block."""
    if headline is None or headline.font < _BEARS_A_HERO or control.zone or abs(control.place - headline.place) > 8:
        return False
    depth = control.shared_depth(headline)
    around = survey.around(headline, 14)
    block = [each for each in around if each.shared_depth(headline) >= depth and not each.zone]
    after = [each for each in block if each.place > max(control.place, headline.place)]
    is_small = len(block) <= 14 and sum(map(_is_prose, block)) <= 1 + bool(control.emphasis)
    if control.emphasis:
        return is_small and sum(each.code for each in after) < 2
    is_backed = any(each.kind == "text" and headline.place < each.place < control.place for each in block)
    links = [each for each in block if each.kind == "control"]
    ends_it = (
        not any(each.kind == "text" for each in after) and len(links) <= 2 and not any(each.emphasis for each in links)
    )
    return is_small and is_backed and ends_it and _is_link_styled(control, block)


def _is_link_styled(control: PageComponent, block: list[PageComponent]) -> bool:
    """A byline or a date under a title is set smaller than the text around it. A call to action is not."""
    return control.font >= min(each.font for each in block if each.kind == "text") and control.font >= 15


def _is_prose(component: PageComponent) -> bool:
    return component.kind == "text" and len(component.words) >= 118 and component.box.w > 300


def _nearness(control: PageComponent, headline: PageComponent | None, survey: Survey) -> float:
    """By the document's order, since a fault may have pushed it far down the screen."""
    if headline is None:
        return 1.5 / (1 + control.box.y / survey.screen[1])
    low, high = sorted((control.place, headline.place))
    between = survey.components[low + 1 : high]
    sections = sum(each.level in (1, 2) and each.font >= 22 and could_head(each) for each in between)
    steps = len(between) + 8 * sections + 4 * (control.place < headline.place)
    return 3.5 / (1 + steps / 14) - min(steps / 150, 1)


def _kind(survey: Survey) -> str:
    """Pages that are there to be read or watched. Their buttons are tools or samples."""
    components, height = survey.components, survey.screen[1]
    near = [each for each in components if each.box.y < 2.5 * height and not each.zone]
    menu = sum(each.zone in ("menu", "aside") and each.kind != "icon" for each in components)
    figures = [each for each in near if each.kind == "text" and each.font >= 18 and _is_figure(each.words)]
    if sum(each.is_a_photo for each in near) >= 2:  # a shop's are prices
        figures = [each for each in figures if not survey.price_of(each)]
    drawings = [each for each in near if each.kind == "image" and each.tags[-1] in ("canvas", "svg")]
    charts = [each for each in drawings if each.box.w >= 200 and each.box.h >= 100]
    prose = sum(map(_is_prose, components))
    running = sum(
        _is_prose(one) and _is_prose(other) for one, other in pairwise(components)
    )  # a card has one paragraph
    code = [each for each in components if each.code or words.ENDPOINT.match(each.words)]
    if len(code) >= 2 or (any(each in near for each in code) and menu >= 12):
        return "documentation"
    if len(figures) >= 4 or (len(figures) >= 2 and charts):
        return "a dashboard"
    return "an article" if prose >= 6 and running >= 2 else ""


def _is_figure(text: str) -> bool:
    return any(map(str.isdigit, text)) and words.letters(text) <= 3


def _sells(action: PageComponent, headline: PageComponent | None, survey: Survey, kind: str) -> bool:
    """Whether a button belongs to a hero, a price or a form, and so is what the page is for."""
    if action.zone:
        return False
    commits = bool(words.COMMITS.search(action.words))
    if commits and kind == "an article" and action.box.y < survey.screen[1]:
        return True
    near = headline is not None and abs(action.place - headline.place) <= 8
    is_large = near and headline is not None and headline.font >= _BEARS_A_HERO and action.box.h >= 36
    in_a_hero = _closes_a_hero(action, headline, survey) or (is_large and (commits or kind != "documentation"))
    beside = (
        headline is not None and headline.box.y <= action.box.y + action.box.h / 2 <= headline.box.y + headline.box.h
    )
    ends_a_form = action.fields > 0 and not action.searches and (commits or (near and kind == "an article"))
    if kind == "documentation" and any(words.ENDPOINT.match(each.words) for each in survey.components[: action.place]):
        return False  # its form tries a request out
    priced = _price(action, survey) is not None and (commits or (action.box.h >= 36 and not beside))
    return (in_a_hero and (commits or not beside)) or priced or ends_a_form


def _neighbours(action: PageComponent, survey: Survey, most: int) -> list[PageComponent]:
    """The texts in the largest block around the action that holds at most so many components, and no peer of it."""
    around = survey.around(action, most)
    depths = {each: action.shared_depth(each) for each in around}
    peers = [depths[each] for each in _of_other_items(action, around)]
    ranked = sorted(depths.values(), reverse=True)
    floor = max([*peers, *ranked[most : most + 1]], default=0)
    return [each for each, depth in depths.items() if depth > floor and each.kind == "text" and not each.zone]


def _of_other_items(action: PageComponent, around: list[PageComponent]) -> list[PageComponent]:
    """The peers in its own list, each with words of its own. Two buttons side by side are for one thing."""

    def closeness(own: PageComponent, others: list[PageComponent]) -> int:
        """In the order of a document, none shares more ancestors with it than its neighbours do."""
        at = bisect_left(others, own.place, key=lambda each: each.place)
        return max((own.shared_depth(each) for each in others[max(at - 1, 0) : at + 2] if each is not own), default=0)

    texts = [each for each in around if each.kind == "text"]
    peers = [each for each in around if each.kind == "control" and each is not action and action.is_peer_of(each)]
    peers = [each for each in peers if closeness(each, texts) > each.shared_depth(action)]
    alike = {names: [each for each in peers if each.names == names] for names in {each.names for each in peers}}
    return [each for each in peers if closeness(each, alike[each.names]) <= each.shared_depth(action)]


def _price(action: PageComponent, survey: Survey) -> PageComponent | None:
    """The largest price beside the action. One in a later section, or with its own button, is for another."""
    buttons = (each for each in survey.around(action, 45) if each.kind == "control" and each.emphasis >= 3)
    own = [each for each in buttons if each.place < action.place and words.COMMITS.search(each.words)]
    taken = max((each.place for each in own if len(action.line) - each.shared_depth(action) > 2), default=-1)
    last = action.place + (12 if _stands_on_a_heading(action, survey) else 3)
    prices = [
        each
        for each in _neighbours(action, survey, 45)
        if survey.price_of(each) and not each.struck and each.level != 1 and taken < each.place <= last
    ]
    if totals := [each for each in prices if _is_a_total(each, survey)]:
        return totals[-1]
    largest = max(prices, key=lambda each: (each.font, -each.place), default=None)
    lines = [each for each in prices if largest and each.is_peer_of(largest) and each.box.y > largest.box.y + 8]
    return [each for each in prices if words.letters(each.words) < 8 or each is largest][-1] if lines else largest


def _stands_on_a_heading(action: PageComponent, survey: Survey) -> bool:
    """Whether it is the first thing in its block, and the block's heading comes next."""
    before, after = (survey.components[(action.place + step) % len(survey.components)] for step in (-1, 1))
    return (
        bool(after.level) and after.line[:-1] == action.line[:-1] and before.shared_depth(action) < len(action.line) - 1
    )


def _is_a_total(price: PageComponent, survey: Survey) -> bool:
    """By a word beside it or, as on a phone, just above it. Without one, a bill is known by its lines."""
    row = (each for each in survey.around(price, 2) if each.place <= price.place)
    near = (each for each in row if each.box.y - 2 * price.font < price.box.y < each.box.y + each.box.h + price.font)
    return any(words.TOTAL.search(each.words) for each in near)


def _heading_of(action: PageComponent, headline: PageComponent | None, survey: Survey) -> PageComponent | None:
    """A product's own name counts for more than the title of the page around it, unless it is much smaller."""
    last = action.place + _stands_on_a_heading(action, survey)
    own = [each for each in _neighbours(action, survey, 45) if each.place <= last and could_head(each)]
    best = max(own, key=lambda each: each.font, default=None)
    price = _price(action, survey)
    is_one_product = price and not _is_a_total(price, survey) and not _of_other_items(action, survey.around(action, 45))
    least = (0.45 if is_one_product else 0.8) * (headline.font if headline else 0)
    return best if best and headline not in own and best.font >= least else headline


def _lead(headline: PageComponent | None, action: PageComponent, survey: Survey) -> PageComponent | None:
    if headline is None:
        return None
    after = survey.components[headline.place + 1 : headline.place + 4]
    texts = (each for each in after if each.kind == "text" and not each.linked and "label" not in each.tags)
    backing = (each for each in texts if each.shared_depth(headline) >= action.shared_depth(headline))
    is_beside = abs(action.box.y - headline.box.y) < headline.box.h
    return next(
        (each for each in backing if _is_a_sentence(each.words) and each.place < action.place and not is_beside),
        None,
    )


def _is_a_sentence(text: str) -> bool:
    """By bytes, since Chinese and Japanese say as much in a third of the letters."""
    return len("".join(filter(str.isalpha, text)).encode()) >= 18

"""Rules for what draws more attention than it deserves, or draws it too early."""

from collections.abc import Iterator, Sequence
from functools import partial

from vflow_live.audit.edited import Edited
from vflow_live.audit.evidence import Evidence
from vflow_live.audit.fault import Fault, Mend
from vflow_live.base.numbers import percent
from vflow_live.measure.results import Severity
from vflow_live.page import words
from vflow_live.page.colour import apart
from vflow_live.page.components import listed
from vflow_live.page.model import Plan
from vflow_live.page.purpose import could_head
from vflow_live.page.survey import PageComponent

_MOST_RIVALS = 8


def competing_actions(page: Evidence) -> Iterator[Fault]:
    if not (action := page.action):
        return
    rivals = [each for each in page.survey.components if _competes(page, each, action)][:_MOST_RIVALS]
    twins = [each for each in rivals if _is_a_twin(page, each, action)]
    if len({each.words for each in rivals}) < 2 and not twins:
        return
    names = list(dict.fromkeys(("Another " * (each.words == action.words)) + page.name(each) for each in rivals))
    names = [*names[:3], f"{len(names) - 3} more"] if len(names) > 4 else names
    message = f"{listed(names)} look{'s' * (not names[1:])} as important as the main action, {page.name(action)}."

    def is_alone(after: Edited) -> float:
        left = _still_filled(page, rivals, after)
        return 1 if len(left) < 2 and not {*left} & {*twins} else 0.9 * (1 - len(left) / len(rivals))

    severity: Severity = "serious" if len(rivals) > 2 else "moderate"
    yield Fault(action, severity, message, *_drawn_away(page, rivals, action), Mend([action], is_alone, rivals), rivals)


def _competes(page: Evidence, control: PageComponent, action: PageComponent) -> bool:
    """A second way to the same place is no rival unless it stands right there, and nor are other cards' buttons."""
    if control.kind != "control" or control is action or not page.shows(control) or not control.is_filled:
        return False
    same = control.words == action.words or (control.href == action.href and len(action.href) > 2)
    same = same and (control.line[:-1] != action.line[:-1] or not _look_alike(control, action))
    same = same or all(page.model.capture.shapes[each.shape].kind == "image" for each in (control, action))  # badges
    state = control.is_chosen or words.letters(control.words) < 2
    near = abs(control.box.y - action.box.y) < page.view.screen[1] * 0.6
    together = page.is_on_first_screen(control) if page.is_on_first_screen(action) else near
    large = control.box.w * control.box.h >= 0.4 * min(action.box.w, 200) * action.box.h
    is_listed = control.is_peer_of(action) and page.model.item_of(action.node) is not None
    is_listed = is_listed or any(control is plan.button for plan in page.plans)
    ends_a_field = control.fields > 0 and len(action.line) - control.shared_depth(action) > 2  # a search, a newsletter
    is_aside = is_listed or ends_a_field or control.zone == "footer"
    return together and large and not (same or state or is_aside or page.survey.is_choice(control))


def _is_a_twin(page: Evidence, control: PageComponent, action: PageComponent) -> bool:
    """The menu's button, another section's and those of a list of cards may well have the primary style."""
    others = (each for each in page.survey.around(control, 30) if each is not action)
    is_listed = any(control.is_peer_of(each) and _look_alike(control, each) for each in others)
    is_listed = is_listed and control.line[:-1] != action.line[:-1]
    is_near = len(action.line) - control.shared_depth(action) <= 5 and control.tags[-1] in (
        "a",
        "button",
        action.tags[-1],
    )
    low, high = sorted((control.place, action.place))
    is_headed = any(each.level for each in page.survey.components[low:high])
    is_apart = is_headed and abs(control.box.y - action.box.y) > 3 * action.box.h
    return _look_alike(control, action) and is_near and not (control.zone or is_listed or is_apart)


def _look_alike(one: PageComponent, other: PageComponent) -> bool:
    same_fill = apart(one.ground, other.ground) < 6 if one.ground and other.ground else one.ground == other.ground
    return one.is_filled and other.is_filled and same_fill and 0.7 * other.box.h < one.box.h < 1.4 * other.box.h


def plans_alike(page: Evidence) -> Iterator[Fault]:
    for plans in page.model.plans:
        badges = {plan: badge for plan in plans if (badge := _badge(page, plan))}
        if len(badges) != 1:
            continue
        [(featured, badge)] = badges.items()
        own, rivals = featured.button, [plan.button for plan in plans if plan is not featured]
        if not all(_look_alike(each, own) and each.behind == own.behind for each in rivals):
            continue
        message = f"One plan is marked {badge.name}, but its button, {own.name}, looks like " + (
            "those of the other plans." if rivals[1:] else "that of the other plan."
        )
        cost = _drawn_away(page, rivals, own) if all(map(page.shows, [own, *rivals])) else (0.0, "")
        yield Fault(own, "moderate", message, *cost, Mend([own], partial(_quieted, page, rivals), rivals), rivals)


def _badge(page: Evidence, plan: Plan) -> PageComponent | None:
    """A few words above the price that single a plan out: by what they say, or by a pill that no other plan has."""
    shapes, others = page.model.capture.shapes, [each for each in page.model.items_of(plan.node) if each != plan.node]
    theirs = [each for other in others for each in page.model.inside(other)]
    own = (each for each in page.model.inside(plan.node) if each.kind == "text" and each.box.y < plan.price.box.y)
    short = (each for each in own if 2 < words.letters(each.words) <= 24 and not any(map(str.isdigit, each.words)))
    has_pills = any(shapes[each.shape].boxed for each in theirs if each.kind == "text")
    marks = (
        each for each in short if words.FEATURED.search(each.words) or (shapes[each.shape].boxed and not has_pills)
    )
    return min(marks, key=lambda each: len(each.words), default=None)


def _still_filled(page: Evidence, buttons: Sequence[PageComponent], after: Edited) -> list[PageComponent]:
    return [each for each in buttons if not after.paint(page.model.drawn(each))]


def _quieted(page: Evidence, buttons: Sequence[PageComponent], after: Edited) -> float:
    return 1 - len(_still_filled(page, buttons, after)) / len(buttons)


def _drawn_away(page: Evidence, rivals: Sequence[PageComponent], step: PageComponent) -> tuple[float, str]:
    drawn = {each: page.seen_before(each, step) for each in rivals}
    worst = max(drawn, key=drawn.__getitem__)
    share = percent(drawn[worst], 0.01)
    return drawn[worst], f"{share} of visitors are predicted to see {page.name(worst)} before it, or instead of it."


def price_outweighed(page: Evidence) -> Iterator[Fault]:
    """By a heading in the product's own column, other than its name."""
    if not (price := page.price) or not (action := page.action) or page.plans or not page.purpose.is_for_one_product:
        return
    depth, headline = price.shared_depth(action), page.purpose.headline
    top = headline.box.y if headline else 0
    headings = [
        each
        for each in page.survey.around(price, 20)
        if each.level and each is not headline and page.shows(each) and could_head(each)
        if each.shared_depth(price) >= depth and top < each.box.y < action.box.y + 200 and each.font >= price.font
        if abs(each.box.x - price.box.x) < 0.25 * page.view.screen[0] and page.seen(each) > page.seen(price)
    ]
    if not (heading := max(headings, key=lambda each: each.font, default=None)):
        return
    own, theirs = page.model.drawn(price), page.model.drawn(heading)
    message = f"A heading, {page.name(heading)}, outweighs the price, {page.name(price)}."
    mend = Mend([price], lambda after: after.font(own) >= 1.15 * after.font(theirs), [heading])
    yield Fault(price, "moderate", message, *_drawn_away(page, [heading], price), mend, [heading])


def decoration_first(page: Evidence) -> Iterator[Fault]:
    if not (headline := page.headline) or not page.purpose.action:
        return
    first = page.view.prediction.first
    ornaments = [each for each in page.survey.components if _adorns(page, each, headline)]
    if not (thief := max(ornaments, key=lambda each: first[page.number(each)], default=None)):
        return
    taken, left = float(first[page.number(thief)]), float(first[page.number(headline)])
    if taken < max(0.2, 1.5 * left):
        yield from _sticker(page, ornaments)
        return
    message = f"A decoration, {page.name(thief)}, takes the first look from the headline, {page.name(headline)}."
    consequence = (
        f"{percent(taken)} of visitors are predicted to look at it first, and {percent(left, 0.01)} at the headline."
    )
    own, theirs = page.model.drawn(headline), page.model.drawn(thief)

    def leads(after: Edited) -> bool:
        return not after.box(theirs).h or (not thief.floats and after.first(theirs) < 1.2 * after.first(own))

    yield Fault(thief, "moderate", message, taken, consequence, Mend([headline], leads, [thief], "bold", first=True))


def _adorns(page: Evidence, own: PageComponent, headline: PageComponent) -> bool:
    """A photo, a described picture and the illustration beside a headline are meant to be seen. An edge is not seen."""
    shows = page.shows(own) and own.box.y < page.view.screen[1] and own not in page.purpose.path
    if not shows or page.model.meaning(own) != "decoration":
        return False
    title, (x, _, width, height) = page.ink_box(headline), own.box
    illustrates = (x > title.x + title.w or x + width < title.x) and not page.model.is_a_sticker(own)
    return own.kind != "image" or not (own.words or illustrates or width > 8 * height or page.is_a_photo(own))


def _sticker(page: Evidence, ornaments: Sequence[PageComponent]) -> Iterator[Fault]:
    """A strong headline may keep the first look, and still lose the next ones to what floats beside it."""
    if not (action := page.action) or not page.is_on_first_screen(action):
        return
    stickers = [*filter(page.model.is_a_sticker, ornaments)]
    drawn = {each: page.seen_before(each, action) for each in stickers[:8]}
    if not (thief := max(drawn, key=drawn.__getitem__, default=None)) or drawn[thief] <= 0.4:
        return
    message = f"A decoration, {page.name(thief)}, takes early looks from the main action, {page.name(action)}."
    consequence = f"{percent(drawn[thief])} of visitors are predicted to see it before the action, or instead of it."
    mend = Mend([action], lambda after: not after.box(page.model.drawn(thief)).h, [thief], "bold")
    yield Fault(thief, "moderate", message, drawn[thief], consequence, mend)


def action_before_reason(page: Evidence) -> Iterator[Fault]:
    if not (action := page.action) or not (headline := page.headline) or action.pinned:
        return
    for reason in filter(None, [headline, page.price]):
        early, seen = page.seen_before(action, reason), page.seen(action)
        is_above = action.box.y + action.box.h <= reason.box.y + 2
        is_louder = page.purpose.offer and reason is headline and not page.plans and early > max(0.7 * seen, 0.3)
        if early >= 0.05 and (is_above or is_louder):
            message = f"The main action, {page.name(action)}, is seen before its reason, {page.name(reason)}."
            consequence = f"{percent(early)} of visitors are predicted to reach it without having seen why they should."
            follows = partial(_follows, page.model.drawn(action), page.model.drawn(reason), is_above)
            mend = Mend([reason, action], follows, strength="bold")
            yield Fault(action, "moderate", message, early, consequence, mend, [reason])
            return


def _follows(action: int, reason: int, was_above: bool, after: Edited) -> bool:
    is_below = after.box(action).y >= after.box(reason).y
    return is_below and (was_above or after.seen_before(action, reason) < 0.6 * after.seen(action))

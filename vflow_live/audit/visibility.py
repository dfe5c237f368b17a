"""Rules for a step of the suggested path that is hard to see: faint, small, or too far down."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from vflow_live.attention.scene import Repaint
from vflow_live.attention.scrolling import reach
from vflow_live.audit.edited import Edited
from vflow_live.audit.evidence import Evidence, Paint
from vflow_live.audit.fault import Fault, Mend
from vflow_live.base.numbers import percent
from vflow_live.measure.goal import Goal
from vflow_live.measure.results import Severity
from vflow_live.page.colour import BLACK, LEGIBLE, WHITE, Colour, contrast
from vflow_live.page.components import Box
from vflow_live.page.survey import PageComponent

_BLANK = 1.3
_UNREADABLE = 1.6
_FAINT = 3.0
"""Contrast ratios of text. WCAG asks for 3 of even the largest."""
_PALE = 20
"""A fill or a border that is nearer than this to what is behind it, in CIELAB units, does not make a button."""
_RARELY = 0.12
_ENOUGH_FOR_A_LINK = 0.4
"""A plain link that so many see is a choice of style."""
_USUAL_BUTTON = 160, 48


def faint_action(page: Evidence) -> Iterator[Fault]:
    if not (action := page.action):
        return
    paint, may_be_plain = page.paint(action), not action.padded and page.seen(action) >= _ENOUGH_FOR_A_LINK
    if not (found := _faintness(paint, may_be_plain)):
        return
    fill = _strong(paint.behind)
    repaint = _repaint(page, action, paint, _strong(fill), fill)
    cost = _lost(page, action, page.seen_if(action, box=action.box, repaints=[repaint]), "as a filled button")
    mend = Mend([action], lambda after: not _faintness(_painted(page, action, paint, after), may_be_plain))
    yield Fault(action, found[0], f"The main action, {page.name(action)}, {found[1]}.", *cost, mend)


def _faintness(paint: Paint, may_be_plain: bool) -> tuple[Severity, str] | None:
    ratio = f"its label has a contrast of {paint.legibility:.1f} to 1"
    if paint.legibility < (_UNREADABLE if paint.fill < _PALE else _BLANK):
        return "critical", f"{'is all but invisible' if paint.fill < _PALE else 'cannot be read'}: {ratio}"
    if paint.legibility < _FAINT and paint.fill < 1.5 * _PALE:
        return "serious", f"is faint: {ratio}, and it has little or no fill"
    if paint.legibility < _UNREADABLE:
        return "moderate", f"is hard to read: {ratio}"
    if max(paint.fill, paint.edge) < _PALE and not may_be_plain:
        return "serious", "does not look like a button: it has no fill or border that stands out"
    return None


def faint_text(page: Evidence) -> Iterator[Fault]:
    def is_legible(text: PageComponent, paint: Paint, after: Edited) -> bool:
        return _painted(page, text, paint, after).legibility >= LEGIBLE

    for role, text in (("headline", page.headline), ("price" if page.price else "offer", page.purpose.offer)):
        if text and page.shows(text) and (paint := page.paint(text)).legibility < LEGIBLE:
            repaint = _repaint(page, text, paint, _strong(paint.ground), paint.ground)
            cost = _lost(page, text, page.seen_if(text, repaints=[repaint]), "in a strong colour")
            message = f"The {role}, {page.name(text)}, is faint: it has a contrast of {paint.legibility:.1f} to 1."
            yield Fault(text, "serious", message, *cost, Mend([text], partial(is_legible, text, paint)))


def action_below_the_fold(page: Evidence) -> Iterator[Fault]:
    """A button belongs at the end of its plan, bill or form, wherever that is, unless a void lies before it."""
    if not (action := page.action) or page.is_on_first_screen(action):
        return
    twins = (each for each in page.survey.components if each.kind == "control" and each.words == action.words)
    twins = (each for each in twins if not each.is_peer_of(action))  # another card's button buys something else
    if any(page.shows(each) and page.is_on_first_screen(each) and each.is_filled for each in twins):
        return
    earlier = (each.box for each in page.survey.around(action, 12) if each.box.y < action.box.y - 8)
    void = action.box.y - max((box.y + box.h for box in earlier), default=0)
    if not (page.plans or page.purpose.is_a_bill or action.fields >= 4) or void > page.view.screen[1] / 3:
        yield _below_the_fold(page, [action], "The main action")


def price_below_the_fold(page: Evidence) -> Iterator[Fault]:
    """Of several plans, one price will do. A bill's total follows its lines."""
    prices = [plan.price for plan in page.plans] or (
        [page.price] if page.price and page.purpose.is_for_one_product else []
    )
    if (price := min(prices, key=lambda each: each.box.y, default=None)) and page.shows(price):
        heading = page.purpose.headline
        is_the_subject = not heading or heading.box.y < 2 * page.view.screen[1]
        if is_the_subject and not page.is_on_first_screen(price):
            action = [page.action] if page.action and not page.plans else []  # a bar can hold both
            yield _below_the_fold(page, [price, *action], "The first price" if page.plans else "The price")


def _below_the_fold(page: Evidence, path: Sequence[PageComponent], role: str) -> Fault:
    step = path[0]
    box, height, device, element = page.ink_box(step), page.view.screen[1], page.view.device, page.model.drawn(step)
    below = box.y + box.h - height
    arrive = reach(below / height)
    message = (
        f"{role}, {page.name(step)}, is below the fold {'on' if device.name else 'at'} {device}: "
        f"visitors must scroll {round(below):,} px to see all of it."
    )
    consequence = f"About {percent(1 - arrive, 0.01)} fewer looks are predicted that far down than on the first screen."

    def risen(after: Edited) -> float:
        now = after.box(element)
        left = 0 if after.is_pinned(element) else now.y + min(now.h, 48) - height
        return 1 if left <= 0 else 0.9 * max(1 - left / below, 0)

    mend = Mend(path, risen, strength="bold")
    return Fault(step, "moderate" if arrive > 0.9 else "serious", message, 1 - arrive, consequence, mend)


def tiny_action(page: Evidence) -> Iterator[Fault]:
    if (action := page.action) and action.font < (12 if action.box.h < 26 else 10.5):
        message = f"The main action, {page.name(action)}, is easy to miss: its label is only {action.font:.0f} px."
        mend = Mend([action], lambda after: after.font(page.model.drawn(action)) >= 14)
        yield Fault(action, "serious", message, *_lost_by_size(page, action), mend)


def rarely_seen(page: Evidence) -> Iterator[Fault]:
    if (action := page.action) and page.is_on_first_screen(action) and (seen := page.seen(action)) < _RARELY:
        message = f"The main action, {page.name(action)}, is rarely seen."
        mend = Mend([action], lambda after: after.seen(page.model.drawn(action)) >= 1.1 * _RARELY)
        yield Fault(
            action, "serious" if seen < _RARELY / 2 else "moderate", message, *_lost_by_size(page, action), mend
        )


def _lost_by_size(page: Evidence, action: PageComponent) -> tuple[float, str]:
    x, y, w, h = action.box
    usual = Box(x, y, max(w, _USUAL_BUTTON[0]), max(h, _USUAL_BUTTON[1]))
    return _lost(page, action, page.seen_if(action, box=usual), f"as a button of {usual.w:.0f} by {usual.h:.0f} px")


def _painted(page: Evidence, component: PageComponent, now: Paint, after: Edited) -> Paint:
    new = after.paint(page.model.drawn(component))
    return replace(now, ink=new.ink or now.ink, ground=new.ground or now.ground) if new else now


def _strong(ground: Colour) -> Colour:
    return max(WHITE, BLACK, key=lambda each: contrast(each, ground))


def _repaint(page: Evidence, component: PageComponent, now: Paint, ink: Colour, ground: Colour) -> Repaint:
    return Repaint(page.number(component), (now.ink, ink), (now.ground, ground), text_scale=1)


def _lost(page: Evidence, component: PageComponent, mended: float, how: str) -> tuple[float, str]:
    """The share of visitors who miss something that they would otherwise see, and a sentence that says so."""
    seen = page.seen(component)
    now, then = percent(seen, 0.01), percent(mended, 0.01)
    within = f"within {Goal([page.number(component)]).seconds:g} seconds"
    if mended < seen + 0.01:
        return 0, f"{now} of visitors are predicted to see it {within}, and about as many {how}."
    return mended - seen, f"{now} of visitors are predicted to see it {within}, against {then} {how}."

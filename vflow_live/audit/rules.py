"""The rules of an audit. Each is a function of the evidence, and an entry in RULES."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from vflow_live.attention.scene import Repaint
from vflow_live.attention.scrolling import reach
from vflow_live.audit.evidence import Evidence, Paint
from vflow_live.base.numbers import percent
from vflow_live.measure.goal import Goal
from vflow_live.measure.results import Severity
from vflow_live.page import words
from vflow_live.page.colour import BLACK, WHITE, Colour, contrast
from vflow_live.page.components import Box, label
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


@dataclass(frozen=True)
class Fault:
    """What a rule found."""

    about: PageComponent | None
    """None for the banners."""
    severity: Severity
    message: str
    cost: float
    consequence: str
    path: Sequence[PageComponent] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    """With `path`, what to give `optimize`."""
    others: Sequence[PageComponent] = ()
    """What else to mark."""
    markup: str = ""
    """What to change by hand, where no stylesheet can mend it. It takes the place of the rule's help."""


@dataclass(frozen=True)
class Rule:
    id: str
    help: str
    check: Callable[[Evidence], Fault | None]
    unless: Sequence[str] = ()
    """Rules whose finding would already explain this one's."""


def banner(page: Evidence) -> Fault | None:
    if not page.banners:
        return None
    banners, action = page.banners.values(), page.purpose.action
    share, text = max(each.share for each in banners), max((each.words for each in banners), key=len)
    parts = [page.numbers[part] for each in banners for part in each.parts if part in page.numbers]
    first = min(float(page.view.prediction.first[parts].sum()), 1)
    subject = f"A banner, {label('banner', text)}," if text else "A banner"
    covers = "the whole first screen" if share > 0.95 else f"{percent(share)} of the first screen"
    consequence = f"It is predicted to take the first look of {percent(first, 0.01)} of visitors."
    if first < 0.01:
        consequence = "Few visitors are predicted to look at it first, but it hides what lies beneath it."
    if action and not page.shows(action):
        message = f"{subject} covers {covers}, and with it the main action, {action.name}."
        return Fault(None, "critical", message, 1, f"Nobody can use the action before answering it. {consequence}")
    severity: Severity = "critical" if share > 0.5 else "serious" if share > 0.25 or first > 0.2 else "moderate"
    return Fault(None, severity, f"{subject} covers {covers}.", first, consequence)


def faint_action(page: Evidence) -> Fault | None:
    if not (action := page.action):
        return None
    paint = page.paint(action)
    ratio = f"its label has a contrast of {paint.legibility:.1f} to 1"
    severity: Severity
    if paint.legibility < (_UNREADABLE if paint.fill < _PALE else _BLANK):
        severity, fault = "critical", f"{'is all but invisible' if paint.fill < _PALE else 'cannot be read'}: {ratio}"
    elif paint.legibility < _FAINT and paint.fill < 1.5 * _PALE:
        severity, fault = "serious", f"is faint: {ratio}, and it has little or no fill"
    elif paint.legibility < _UNREADABLE:
        severity, fault = "moderate", f"is hard to read: {ratio}"
    elif max(paint.fill, paint.edge) < _PALE:
        if not action.padded and page.seen(action) >= _ENOUGH_FOR_A_LINK:
            return None
        severity, fault = "serious", "does not look like a button: it has no fill or border that stands out"
    else:
        return None
    fill = _strong(paint.behind)
    repaint = _repaint(page, action, paint, _strong(fill), fill)
    cost = _lost(page, action, page.seen_if(action, box=action.box, repaints=[repaint]), "as a filled button")
    return Fault(action, severity, f"The main action, {page.name(action)}, {fault}.", *cost, [action])


def faint_reason(page: Evidence) -> Fault | None:
    for role, text in (("headline", page.headline), ("offer", page.purpose.offer)):
        if text and page.shows(text) and (paint := page.paint(text)).legibility < 2:
            repaint = _repaint(page, text, paint, _strong(paint.ground), paint.ground)
            cost = _lost(page, text, page.seen_if(text, repaints=[repaint]), "in a strong colour")
            role = "price" if page.survey.price_of(text) else role
            message = f"The {role}, {page.name(text)}, is faint: it has a contrast of {paint.legibility:.1f} to 1."
            return Fault(text, "serious", message, *cost, [text])
    return None


def below_the_fold(page: Evidence) -> Fault | None:
    if not (action := page.action) or page.is_on_first_screen(action):
        return None
    twins = (each for each in page.survey.components if each.kind == "control" and each.words == action.words)
    twins = (each for each in twins if not each.is_peer_of(action))  # another card's button buys something else
    if any(page.shows(each) and page.is_on_first_screen(each) and each.is_filled for each in twins):
        return None
    box, height, device = page.ink_box(action), page.view.screen[1], page.view.device
    below = box.y + box.h - height
    arrive = reach(below / height)
    message = (
        f"The main action, {page.name(action)}, is below the fold {'on' if device.name else 'at'} {device}: "
        f"visitors must scroll {round(below):,} px to see all of it."
    )
    consequence = f"About {percent(1 - arrive, 0.01)} fewer looks are predicted that far down than on the first screen."
    ends_a_form = action.fields >= 3
    severity: Severity = "moderate" if ends_a_form or arrive > 0.9 else "serious"
    fault = Fault(action, severity, message, 1 - arrive, consequence, [action], {"strength": "bold"})
    if below <= page.spare_height(box.y):
        return fault
    change = "ask for fewer fields" if ends_a_form else "move the button up, or repeat it under the headline"
    markup = (
        f"Too much stands above it for a stylesheet to bring it up. In the markup, {change}. "
        "The command only looks for ways to get it noticed where it is."
    )
    return replace(fault, markup=markup)


def rarely_seen(page: Evidence) -> Fault | None:
    if not (action := page.action):
        return None
    (x, y, w, h), seen = action.box, page.seen(action)
    is_tiny = h < 26 and action.font < 12
    if not is_tiny and (seen >= _RARELY or not page.is_on_first_screen(action)):
        return None
    usual = Box(x, y, max(w, _USUAL_BUTTON[0]), max(h, _USUAL_BUTTON[1]))
    grown = page.seen_if(action, box=usual)
    fault = f"is easy to miss: it is only {h:.0f} px tall" if is_tiny else "is rarely seen"
    message = f"The main action, {page.name(action)}, {fault}."
    cost = _lost(page, action, grown, "as a button of {} by {} px".format(*map(round, usual[2:])))
    return Fault(action, "serious" if is_tiny or seen < _RARELY / 2 else "moderate", message, *cost, [action])


def competing_actions(page: Evidence) -> Fault | None:
    if not (action := page.action):
        return None
    rivals = [each for each in page.survey.components if _competes(page, each, action)]
    twins = [each for each in rivals if each.ground == action.ground and each.line[:-1] == action.line[:-1]]
    if len({each.words for each in rivals}) < 2 and not twins:
        return None
    drawn = {each: page.seen_before(each, action) for each in rivals[:8]}
    worst = max(drawn, key=drawn.__getitem__)
    share = percent(drawn[worst], 0.01)
    cost = drawn[worst], f"{share} of visitors are predicted to see {page.name(worst)} before it, or instead of it."
    names = list(dict.fromkeys(map(page.name, rivals)))
    names = [*names[:3], f"{len(names) - 3} more"] if len(names) > 4 else names
    listed = f"{', '.join(names[:-1])} and {names[-1]} look" if names[1:] else f"{names[0]} looks"
    message = f"{listed} as important as the main action, {page.name(action)}."
    # With ten looks, a quieter rival hardly changes who sees the action at all.
    options = {"first": True, "only": "colour"}
    return Fault(action, "serious" if len(rivals) > 2 else "moderate", message, *cost, [action], options, rivals)


def _competes(page: Evidence, control: PageComponent, action: PageComponent) -> bool:
    """A second way to the same place is no rival, and nor are the buttons of other cards."""
    if control.kind != "control" or control is action or not page.shows(control) or not control.is_filled:
        return False
    same = control.words == action.words or (control.href == action.href and len(action.href) > 2)
    state = control.is_chosen or words.letters(control.words) < 2
    near = abs(control.box.y - action.box.y) < page.view.screen[1] * 0.6
    together = page.is_on_first_screen(control) if page.is_on_first_screen(action) else near
    large = control.box.w * control.box.h >= 0.4 * min(action.box.w, 200) * action.box.h
    return together and large and not (same or state or control.is_peer_of(action) or page.survey.is_choice(control))


def decoration_first(page: Evidence) -> Fault | None:
    if not (headline := page.headline) or not page.purpose.action:
        return None
    first = page.view.prediction.first
    ornaments = [each for each in page.survey.components if _adorns(page, each)]
    if not (thief := max(ornaments, key=lambda each: first[page.number(each)], default=None)):
        return None
    taken, left = float(first[page.number(thief)]), float(first[page.number(headline)])
    if taken < max(0.2, 1.5 * left):
        return _sticker(page, ornaments)
    message = f"A decoration, {page.name(thief)}, takes the first look from the headline, {page.name(headline)}."
    consequence = (
        f"{percent(taken)} of visitors are predicted to look at it first, and {percent(left, 0.01)} at the headline."
    )
    return Fault(thief, "moderate", message, taken, consequence, [headline], {"first": True, "strength": "bold"})


def _adorns(page: Evidence, component: PageComponent) -> bool:
    """The edge of a section takes no looks."""
    is_an_edge = component.kind == "image" and component.box.w > 8 * component.box.h
    shows = page.shows(component) and component.box.y < page.view.screen[1] and component not in page.purpose.path
    return shows and not is_an_edge and page.model.meaning(component) == "decoration"


def _sticker(page: Evidence, ornaments: Sequence[PageComponent]) -> Fault | None:
    """A strong headline may keep the first look, and still lose the next ones to what floats beside it."""
    if not (action := page.action) or not page.is_on_first_screen(action):
        return None
    width, height = page.view.screen
    stickers = [each for each in ornaments if each.floats and each.box.w * each.box.h < width * height / 6]
    drawn = {each: page.seen_before(each, action) for each in stickers[:8]}
    if not (thief := max(drawn, key=drawn.__getitem__, default=None)) or drawn[thief] <= 0.5:
        return None
    message = f"A decoration, {page.name(thief)}, takes early looks from the main action, {page.name(action)}."
    consequence = f"{percent(drawn[thief])} of visitors are predicted to see it before the action, or instead of it."
    markup = "Remove it from the markup, or make it smaller. The command looks for ways to get the action seen first."
    options = {"first": True, "strength": "bold"}
    return Fault(thief, "moderate", message, drawn[thief], consequence, [action], options, markup=markup)


def action_before_reason(page: Evidence) -> Fault | None:
    if not (action := page.action) or not page.headline or action.pinned:
        return None
    offer = page.purpose.offer
    for reason in [page.headline, *([offer] if offer and page.shows(offer) and page.survey.price_of(offer) else [])]:
        early, seen = page.seen_before(action, reason), page.seen(action)
        is_above = action.box.y + action.box.h <= reason.box.y + 2
        if early >= 0.05 and (is_above or (offer and reason is page.headline and early > max(0.7 * seen, 0.3))):
            message = f"The main action, {page.name(action)}, is seen before its reason, {page.name(reason)}."
            consequence = f"{percent(early)} of visitors are predicted to reach it without having seen why they should."
            markup = (
                f"No stylesheet can mend the reading order. In the markup, move it after {page.name(reason)}. "
                "The command only looks for ways to make the reason stronger."
            ) * (is_above and action.place < reason.place)
            path, options = [reason, action], {"strength": "bold"}
            return Fault(action, "moderate", message, early, consequence, path, options, [reason], markup)
    return None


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


RULES = [
    Rule("banner", "Keep a banner small and off the content. The command inspects the page beneath it.", banner),
    Rule("faint-action", "Give the main action the site's primary style: a fill and a legible label.", faint_action),
    Rule("action-below-fold", "Close the gaps above the main action, or move it up in the markup.", below_the_fold),
    Rule("faint-text", "Set the headline and the offer in a colour that stands out from their ground.", faint_reason),
    Rule("competing-actions", "Fill one button, and give the others an outline.", competing_actions),
    Rule("action-rarely-seen", "Make the main action larger, and give it room.", rarely_seen, ["faint-action"]),
    Rule("decoration-first", "Make the headline stronger, or the decoration smaller.", decoration_first),
    Rule(
        "action-before-reason", "Lead with the headline and the price, then ask.", action_before_reason, ["faint-text"]
    ),
]

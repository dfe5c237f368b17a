"""Rules for what keeps the page from showing as it was designed."""

from collections.abc import Iterator, Sequence

from vflow_live.audit.evidence import Evidence
from vflow_live.audit.fault import Fault
from vflow_live.base.numbers import counted, percent
from vflow_live.measure.results import Severity
from vflow_live.page import words
from vflow_live.page.components import label
from vflow_live.page.purpose import could_head
from vflow_live.page.survey import PageComponent

_CUT = 4
"""How many pixels of a text must be lost."""


def banner(page: Evidence) -> Iterator[Fault]:
    if not page.banners:
        return
    banners, action = page.banners.values(), page.purpose.action
    share, main = max(each.share for each in banners), max(banners, key=lambda each: len(each.words))
    parts = [page.numbers[part] for each in banners for part in each.parts if part in page.numbers]
    first = min(float(page.view.prediction.first[parts].sum()), 1)
    subject = f"A banner, {label('banner', main.words)}," if main.words else "A banner"
    covers = "the whole first screen" if share > 0.95 else f"{percent(share)} of the first screen"
    consequence = f"It is predicted to take the first look of {percent(first, 0.01)} of visitors."
    if first < 0.01:
        consequence = "Few visitors are predicted to look at it first, but it hides what lies beneath it."
    if action and page.is_veiled(action):
        message = f"{subject} covers {covers}, and with it the main action, {action.name}."
        yield Fault(main, "critical", message, 1, f"Nobody can use the action before answering it. {consequence}")
    else:
        severity: Severity = "critical" if share > 0.5 else "serious" if share > 0.25 or first > 0.2 else "moderate"
        yield Fault(main, severity, f"{subject} covers {covers}.", first, consequence)


def broken_pictures(page: Evidence) -> Iterator[Fault]:
    """A few small ones far down, such as avatars, are not worth a finding."""
    fold, broken = page.view.screen[1], page.survey.broken
    early = [each for each in broken if each.box.y < fold and each.element not in page.veiled]
    large = [each for each in broken if each.box.w >= 200]
    if not early and not large:
        return
    main = max(early or large, key=lambda each: each.box.w * each.box.h)
    numbers = [page.numbers[each.element] for each in broken if each.element in page.numbers]
    share = min(float(page.view.prediction.seen[numbers].max(initial=0)), 1)
    which = f"{', such as ' if broken[1:] else ', '}{label('picture', main.file, 64)}," * bool(main.file)
    consequence = (
        f"{percent(share)} of visitors are predicted to look where a picture should be."
        if share >= 0.01
        else "Few looks are predicted there, but visitors miss what should be shown."
    )
    severity: Severity = "critical" if main in early and main in large else "serious" if early else "moderate"
    message = f"{counted(len(broken), 'picture')}{which} failed to load."
    yield Fault(main, severity, message, share, consequence, others=[each for each in broken if each is not main])


def covered(page: Evidence) -> Iterator[Fault]:
    """A card may keep words under its picture until the pointer comes, and a slider its other slides."""
    blank = [each for each in page.survey.components if page.is_blank(each)]
    lost = [each for each in (*page.survey.covered, *blank) if each.box.y < page.view.screen[1] and not each.ornament]
    lost = [
        each
        for each in lost
        if not (page.is_veiled(each) or page.model.is_on_a_slide(each) or _is_on_a_card(page, each))
    ]
    worded = [each for each in lost if each.kind in ("text", "control") and words.letters(each.words) > 1]
    if not any(each.kind == "control" or could_head(each) or each.zone == "menu" for each in worded):
        return
    main = next((each for each in worded if each in page.purpose.path), worded[0])
    others = [each for each in lost if each is not main]
    message = f"{_some([main, *others])} on the page, but something is painted over {'them' if others else 'it'}."
    matters = main in page.purpose.path or main.level == 1
    yield Fault(main, "critical" if matters else "serious", message, 1, "Nobody is predicted to see it.", others=others)


def cut_off(page: Evidence) -> Iterator[Fault]:
    layout, width = page.model.capture.layout, page.view.screen[0]

    def is_cut(own: PageComponent) -> bool:
        (left, _, right, _), clipped = layout.edges[own.shape], layout.spill[own.shape] > _CUT
        crosses = left < -_CUT or right > width + _CUT
        reaches = (left < 1 and own.box.x < -_CUT) or (right > width - 1 and own.box.x + own.box.w > width + _CUT)
        return bool(right > _CUT and left < width - _CUT and (crosses or (reaches and clipped)))

    texts = (each for each in page.survey.components if each.kind in ("text", "control", "input") and each.font < 90)
    cut = [each for each in texts if is_cut(each) and not (each.ornament or each.code or each.scrolls)]
    if not (cut := [each for each in cut if page.shows(each) and not page.model.is_on_a_slide(each)]):
        return
    cut.sort(key=lambda each: each not in page.purpose.path)
    share, device = max(map(page.seen, cut[:8])), page.view.device
    message = f"{_some(cut)} cut off by the edge of the window {'on' if device.name else 'at'} {device}."
    consequence = f"{percent(share, 0.01)} of visitors are predicted to look at something that they cannot read whole."
    severity: Severity = "serious" if any(map(page.is_on_first_screen, cut)) else "moderate"
    yield Fault(cut[0], severity, message, share, consequence, others=cut[1:])


def _is_on_a_card(page: Evidence, own: PageComponent) -> bool:
    return not own.zone and page.model.item_of(own.node) is not None


def _some(components: Sequence[PageComponent]) -> str:
    """With its verb."""
    name, more = components[0].name, len(components) - 1
    return f"{name[0].upper()}{name[1:]} " + (f"and {counted(more, 'other component')} are" if more else "is")

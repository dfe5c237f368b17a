"""The layout layer: differences between matched components, told as causes and what followed from them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from vflow_live.page.components import Box, label
from vflow_live.regression.findings import Finding
from vflow_live.regression.matching import Difference
from vflow_live.regression.pixels import NOISE
from vflow_live.regression.pushes import Cause, Push, Pushes
from vflow_live.regression.snapshot import StoredComponent

_COLOURS = ("colour", "background")
_SPACING = ("margin", "padding")
_WORDLESS = ("image", "icon", "input")
"""Their text, such as `alt`, is not what they show."""
_MOST_RESIZED = 2000
"""Components that are searched for others inside them, which keeps the cost linear."""


def changes(
    before: Sequence[StoredComponent],
    after: Sequence[StoredComponent],
    pairs: dict[int, int],
    slack: float,
    shows: Callable[[StoredComponent], bool],
) -> list[Difference]:
    """`shows` says whether pixels differ at a component, for changes to markup or styles that may be invisible."""
    found, place = [], -1.0
    for index, old in enumerate(before):
        if index in pairs:
            place = pairs[index]
            found.append(_compared(place, old, after[pairs[index]], slack, shows))
        elif old.kind != "frame" or shows(old):
            found.append(Difference(place + 0.5, old, None, ("vanished",)))
    taken = set(pairs.values())
    found += [
        Difference(index, None, new, ("appeared",))
        for index, new in enumerate(after)
        if index not in taken and (new.kind != "frame" or shows(new))
    ]
    return sorted((each for each in found if each.own or any(each.shift) or any(each.growth)), key=lambda c: c.place)


def _compared(
    place: float, old: StoredComponent, new: StoredComponent, slack: float, shows: Callable[[StoredComponent], bool]
) -> Difference:
    if old.box == new.box and old.text == new.text and old.style == new.style:
        return Difference(place, old, new)

    def pixels(difference: float) -> int:
        return int(np.copysign(max(1, round(abs(difference))), difference)) if abs(difference) > slack else 0

    dx, dy, dw, dh = (now - was for was, now in zip(old.box, new.box, strict=True))
    # What grows about its centre or towards its start has not been moved.
    shift = [pixels(min(start, start + size / 2, start + size, key=abs)) for start, size in ((dx, dw), (dy, dh))]
    growth = pixels(dw), pixels(dh)
    visible = any(shift) or any(growth) or shows(new)
    own = []
    if old.text != new.text and (visible or old.kind not in _WORDLESS):
        own.append(_rewording(old.text, new.text))
    restyled = [name for name in old.style | new.style if old.style.get(name) != new.style.get(name)]
    for name in restyled:
        was, now = old.style.get(name, ""), new.style.get(name, "")
        if name == "line height" and "font size" in restyled:
            continue
        if name == "tint" and old.kind != new.kind:  # only icons have one, and a larger icon is a picture
            continue
        counts = (visible or bool(was and now)) and _is_other_colour(was, now) if name in _COLOURS else visible
        if counts:
            own.append(_restyling(name, was, now))
    respaced = any(name in _SPACING for name in restyled)
    return Difference(place, old, new, tuple(own), (shift[0], shift[1]), growth, respaced)


def _is_other_colour(was: str, now: str) -> bool:
    try:
        first, second = (bytes.fromhex(each.removeprefix("#")) for each in (was, now))
        return max(abs(a - b) for a, b in zip(first, second, strict=True)) > NOISE
    except ValueError:
        return True  # none, several, or one that is translucent


def _rewording(was: str, now: str) -> str:
    """A long text is quoted from a little before the first difference."""
    same = next((place for place, (a, b) in enumerate(zip(was, now, strict=False)) if a != b), min(len(was), len(now)))
    start = max(was.rfind(" ", 0, max(same - 12, 0)) + 1, same - 24)
    if not now:
        return "lost its text"
    if not start or max(len(was), len(now)) <= 36:
        return f"now reads {label('text', now, 48)}"
    return f"now reads {label('text', '…' + now[start:], 48)} in place of {label('text', '…' + was[start:], 48)}"


def _restyling(name: str, was: str, now: str) -> str:
    if name == "picture":
        return "shows another picture"
    if name == "shadow":
        return "changed its shadow"
    usual = "1" if name == "opacity" else "0" if name in (*_SPACING, "corners") else "none"
    return f"changed {name} from {was or usual} to {now or usual}"


def explain(found: Sequence[Difference], pushes: Pushes) -> list[Finding]:
    """Changes to components themselves come first, then sizes that nothing inside accounts for, then moves."""
    causes = [change for change in found if change.own]
    resized = _innermost([change for change in found if not change.own and any(change.growth)], found)
    moved = [change for change in found if not change.own and any(change.shift) and not any(change.growth)]
    told = _grouped(causes, lambda change: change.own)
    findings = [_finding(group, _deeds(group[0])) for group in told]
    unexplained, explained = [], []
    spacings: dict[Cause, None] = {}
    takes_room = any(any(each.growth) or each.respaced or not (each.old and each.new) for each in causes)
    for together in _moving_together(moved):
        reasons = {id(each): pushes.behind(each.item, each.shift) for each in together}
        for group in _grouped(together, lambda each: frozenset(push.cause for push in reasons[id(each)])):  # noqa: B023
            if not reasons[id(group[0])]:
                unexplained.append(_finding(group, f"moved {_way(group[0].shift)}", consequence=takes_room))
                continue
            group.sort(key=lambda change: change.item.kind != "button")
            lead, why = group[0], reasons[id(group[0])]
            spacings |= {push.cause: None for push in why if push.cause.change}
            finding = _finding(group, f"moved {_way(lead.shift)}, as {_because(why, lead)}", consequence=True)
            explained.append(replace(finding, causes=tuple(push.cause.box for push in why)))
    sizes = [
        _finding(group, sizing(group[0].growth), bool(causes or spacings))
        for group in _grouped(resized, lambda c: c.growth)
    ]
    return [*findings, *_respacings(spacings, causes), *sizes, *unexplained, *explained]


def _respacings(spacings: Iterable[Cause], told: Sequence[Difference]) -> Iterator[Finding]:
    """The changes to spacing that moved something, on elements that are no components."""
    known = {each.old.block for each in told if each.old and each.respaced}
    groups: dict[tuple[str, str], dict[int, Cause]] = defaultdict(dict)
    for cause in spacings:
        if cause.block not in known or cause.part not in _SPACING:
            groups[cause.address, cause.change][cause.block] = cause
    for (address, change), group in groups.items():
        lead, others = next(iter(group.values())), _more(len(group))
        members = tuple(_placed(address, each.box) for each in group.values() if each is not lead)
        yield Finding("layout", f"The box {address}{others} {change}", address, lead.box, lead.now, members=members)


def _more(count: int) -> str:
    return f" (with {count - 1} more)" if count > 1 else ""


def _because(pushes: Sequence[Push], moved: Difference) -> str:
    """Several causes each come with their share of the move."""
    clauses = []
    for cause, count, shift in pushes:
        where = "" if cause.part and _whereabouts(cause, moved) == " around it" else _whereabouts(cause, moved)
        subject = f"the {cause.part} of {cause.name}" if cause.part else cause.name
        share = f" ({_way(shift)})" if len(pushes) > 1 else ""
        clauses.append(f"{subject}{_more(count)}{where} {cause.deed}{share}")
    return " and ".join(clauses)


def _grouped(found: Iterable[Difference], key: Callable[[Difference], Hashable]) -> list[list[Difference]]:
    groups = defaultdict(list)
    for change in found:
        groups[key(change)].append(change)
    return list(groups.values())


def _moving_together(moved: Iterable[Difference]) -> list[list[Difference]]:
    """Text snaps to whole pixels, so the same push moves components by amounts that differ by one."""
    groups: dict[tuple[int, int], list[Difference]] = {}
    for change in moved:
        dx, dy = change.shift
        near = ((dx + i * bool(dx), dy + j * bool(dy)) for i in (0, -1, 1) for j in (0, -1, 1))
        groups.setdefault(next((shift for shift in near if shift in groups), change.shift), []).append(change)
    return list(groups.values())


def _innermost(resized: list[Difference], found: Sequence[Difference]) -> list[Difference]:
    """A frame that merely follows its content is no news."""
    centres = np.array([(box.x + box.w / 2, box.y + box.h / 2) for box in (c.item.box for c in found)]).reshape(-1, 2)
    areas = np.array([change.item.box.w * change.item.box.h for change in found])
    active = np.array([bool(change.own) or any(change.growth) for change in found], dtype=bool)

    def holds_another(change: Difference) -> bool:
        x, y, w, h = max(change.boxes, key=lambda box: box.w * box.h)
        inside = ((centres >= (x, y)) & (centres <= (x + w, y + h))).all(axis=1)
        return bool((inside & active & (areas < change.item.box.w * change.item.box.h)).any())

    return [change for change in resized[:_MOST_RESIZED] if change.item.kind != "frame" or not holds_another(change)]


def _whereabouts(cause: Cause, moved: Difference) -> str:
    it, box = cause.box, moved.boxes[-1 if cause.deed == "appeared" else 0]
    if it.y + it.h <= box.y + 2:
        return " above it"
    if it.y >= box.y + box.h - 2:
        return " below it"
    return " around it" if it.x <= box.x and box.x + box.w <= it.x + it.w else " beside it"


def _deeds(change: Difference) -> str:
    deeds = [*change.own[:3], *([sizing(change.growth)] if change.growth[1] else [])]
    return " and ".join(filter(None, [", ".join(deeds[:-1]), deeds[-1]]))


def _way(shift: tuple[int, int]) -> str:
    names = (("left", "right"), ("up", "down"))
    return " and ".join(f"{abs(by)} px {names[axis][by > 0]}" for axis, by in reversed(list(enumerate(shift))) if by)


def sizing(growth: tuple[int, int]) -> str:
    names = (("narrower", "wider"), ("shorter", "taller"))
    return "became " + " and ".join(f"{abs(by)} px {names[axis][by > 0]}" for axis, by in enumerate(growth) if by)


def _finding(group: Sequence[Difference], deed: str, consequence: bool = False) -> Finding:
    lead = group[0]
    name = lead.item.name
    return Finding(
        layer="layout",
        message=f"{name[0].upper()}{name[1:]}{_more(len(group))} {deed}",
        selector=(lead.new or lead.item).address,
        before=lead.old.box if lead.old else None,
        after=lead.new.box if lead.new else None,
        surface=(lead.new or lead.item).surface,
        elements=tuple(change.new.element for change in group if change.new),
        consequence=consequence,
        members=tuple(_placed(change.item.name, change.item.box, change.item.text) for change in group[1:]),
    )


def _placed(name: str, box: Box, text: str = "") -> str:
    """What has no words of its own is told by its place."""
    return name if text else f"{name} at {box.x:.0f}, {box.y:.0f}"

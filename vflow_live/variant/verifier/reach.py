"""Walks through windows of other sizes: how far each part stays safe, and in the layout that it was scored for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from vflow_live.browser.device import Size
from vflow_live.browser.replies import Placement
from vflow_live.variant.breakpoints import DESKTOP, LOWEST, NARROWEST, TALLEST, WIDEST, Band, breakpoints, outward
from vflow_live.variant.verifier.near_misses import may_hide_harm
from vflow_live.variant.verifier.parts import Part, Scope, Variants
from vflow_live.variant.verifier.windows import Windows

Reach = list[dict[Part, int]]
"""For each variant, the last size at which each of its parts was safe."""

NARROW_BAND = 6
"""Harm is looked for in bands of widths down to this many pixels."""
NEAR_ENOUGH = 0.03
"""How far short of harm a range may end, as a share of the window's size."""
MOST_CHECKS = 60
"""In one direction. A range ends where they run out."""
_NUMBER = re.compile(r"-?[\d.]+")


def ranges(
    windows: Windows, band: Band, for_mends: Band, media: Sequence[str], variants: Variants
) -> list[dict[Part, Scope]]:
    """The widths and heights of each part. `media` are the site's queries. `for_mends` holds all of `band`."""
    own, height = windows.own
    ends, far_ends = ((low, high or max(WIDEST, own)) for low, high in (band, for_mends))
    mends = [[part for part in parts if part.mends_paint] for parts in variants]
    media = [*media, *(query for parts in variants for part in parts for query in part.media)]
    routes = _routes(windows, ends, media, variants)
    windows.note_late_scripts([(end, height) for end in far_ends if end not in ends], mends)

    def walk(widths: Sequence[int], end: int, far_end: int) -> Reach:
        reach = _across(windows, own, widths, variants)
        going_on = [[part for part in parts if each[part] == end] for parts, each in zip(mends, reach, strict=True)]
        further = _across(windows, end, outward(end, far_end, breakpoints(media, "width", height)), going_on)
        return [each | more for each, more in zip(reach, further, strict=True)]

    def scope(part: Part, least: int, most: int) -> Scope:
        is_open = (for_mends if part.mends_paint else band)[1] is None and most >= WIDEST
        return Scope(least, None if is_open else most)

    lows, highs = map(walk, routes, ends, far_ends)
    found = [
        {part: scope(part, least[part], most[part]) for part in least} for least, most in zip(lows, highs, strict=True)
    ]
    for width in sorted({own, *(least for each in lows for least in each.values())}):
        there = [[part for part, least in each.items() if least <= width] for each in lows]
        for heights in _heights(windows, width, media):
            side, tighter = ("min_height", max) if heights[-1] < windows.own[1] else ("max_height", min)
            for scopes, reached in zip(found, _down(windows, width, heights, there), strict=True):
                for part, last in reached.items():
                    limit: dict[str, Any] = {side: tighter(last, getattr(scopes[part], side) or last)}
                    scopes[part] = scopes[part] if last == heights[-1] else replace(scopes[part], **limit)
    return found


def survey(windows: Windows, media: Sequence[str], part: Part) -> list[Size]:
    """Check a part in every window that `ranges` might, whatever harm it does. Returns them, the nearest first.

    Between two widths at which it does serious harm, no breakpoint is searched for.
    """
    (own, height), media, sizes = windows.own, [*media, *part.media], [windows.own]
    for widths in _routes(windows, (min(NARROWEST, own), max(WIDEST, own)), media, [[part]]):
        last, ahead, spare = own, widths[::-1], MOST_CHECKS
        while ahead:
            width = ahead[-1]
            effects = [windows.effect((each, height), [part]) for each in (last, width)]
            halfway = [(last + width) // 2] * (abs(width - last) > NARROW_BAND and may_hide_harm(*effects))
            is_lost = all(any(harm.serious for harm in windows.harm((each, height), [part])) for each in (last, width))
            if spare and not is_lost and (between := _sides_of_break(windows, [[part]], last, width) or halfway):
                ahead, spare = ahead + between, spare - 1
            else:
                sizes.append((last := ahead.pop(), height))
    sizes.sort(key=lambda size: abs(size[0] - own))
    for width in sorted({own, min(NARROWEST, own)}, reverse=True):
        sizes += [(width, each) for heights in _heights(windows, width, media) for each in heights]
    return sizes


def _routes(windows: Windows, ends: tuple[int, int], media: Sequence[str], variants: Variants) -> list[list[int]]:
    """The widths to try from the window's own to each end."""
    own, height = windows.own
    windows.note_late_scripts([(end, height) for end in ends], variants)
    return [outward(own, end, breakpoints(media, "width", height)) for end in ends]


def _heights(windows: Windows, width: int, media: Sequence[str]) -> list[list[int]]:
    """Those to try at a width, downward and upward. Zooming in makes a window both narrower and lower."""
    own, height = windows.own
    breaks = breakpoints(media, "height", width)
    ends = [LOWEST] * (height > LOWEST)
    ends += [TALLEST] * (height < TALLEST and (width == own or any(each > height for each in breaks)))
    return [outward(height, end, breaks, usual=()) for end in ends]


def _across(windows: Windows, start: int, widths: Sequence[int], variants: Variants) -> Reach:
    """Walk from `start` through these widths, away from the window's own.

    Where the site sets a part's elements in another way from one to the next, a breakpoint lies between them, be it
    of a script, a container or a grid. It is found by halving, and both its sides are checked.
    """
    own, height = windows.own
    at_home = windows.placements(windows.own, variants)
    reach = [dict.fromkeys(parts, start) for parts in variants]
    last, ahead, checks = start, list(reversed(widths)), 0
    while ahead and any(variants) and checks < MOST_CHECKS:
        width = ahead[-1]
        gap = abs(width - last)
        before, here = (windows.placements((each, height), variants) for each in (last, width))
        checks += 1
        if sides := _sides_of_break(windows, variants, last, width):
            ahead += sides
            continue
        on_desktops = DESKTOP[0] <= min(own, width) and max(own, width) <= DESKTOP[1]
        gone = {
            part
            for part, placed in here.items()
            if placed.paint != at_home[part].paint
            or not (on_desktops or part.mends_paint or _same_layout(at_home[part], before[part], placed, gap))
        }
        windows.check((last, height), variants)  # in one capture
        earlier = [windows.effect((last, height), parts) for parts in variants]
        checked = windows.check((width, height), [[each for each in one if each not in gone] for one in variants])
        kept = [each.kept for each in checked]
        hidden = any(map(may_hide_harm, earlier, (windows.effect((width, height), parts) for parts in kept)))
        if (gap > NEAR_ENOUGH * width and _count(kept) < _count(variants)) or (gap > NARROW_BAND and hidden):
            ahead.append((last + width) // 2)
            continue
        last, variants = ahead.pop(), kept
        _extend(reach, kept, width)
    return reach


def _down(windows: Windows, width: int, heights: Sequence[int], variants: Variants) -> Reach:
    """Walk through these heights at one width, away from the window's own."""
    last, ahead = windows.own[1], list(reversed(heights))
    reach = [dict.fromkeys(parts, last) for parts in variants]
    at_home = windows.placements((width, last), variants)
    while ahead and any(variants):
        height = ahead[-1]
        here = windows.placements((width, height), variants)
        alike = [[each for each in one if here[each].paint == at_home[each].paint] for one in variants]
        kept = [each.kept for each in windows.check((width, height), alike)]
        if abs(height - last) > NEAR_ENOUGH * windows.own[1] and _count(kept) < _count(variants):
            ahead.append((last + height) // 2)
            continue
        last, variants = ahead.pop(), kept
        _extend(reach, kept, height)
    return reach


def _extend(reach: Reach, safe: Variants, size: int) -> None:
    for reached, parts in zip(reach, safe, strict=True):
        reached.update(dict.fromkeys(parts, size))


def _count(variants: Variants) -> int:
    return sum(map(len, variants))


def _sides_of_break(windows: Windows, variants: Variants, near: int, far: int) -> list[int]:
    """The widths on both sides of a breakpoint, if any lie strictly between these two. The farther comes first."""

    def breaks(*widths: int) -> bool:
        narrow, wide = (windows.placements((width, windows.own[1]), variants) for width in sorted(widths))
        return any(_has_stepped(narrow[part], wide[part]) for part in narrow)

    ends = near, far
    while breaks(near, far):
        if abs(far - near) == 1:
            return [width for width in (far, near) if width not in ends]
        middle = (near + far) // 2
        near, far = (near, middle) if breaks(near, middle) else (middle, far)
    return []


def _has_stepped(narrow: Placement, wide: Placement) -> bool:
    """Something has changed that only a breakpoint changes, or has less room in the wider window."""
    squeezed = any(now + 2 < before for before, now in zip(narrow.room, wide.room, strict=False))
    return squeezed or (narrow.paint, narrow.steps) != (wide.paint, wide.steps)


def _same_layout(at_home: Placement, before: Placement, here: Placement, gap: int) -> bool:
    """The same columns as where the part was scored, and no jump in the site's own values for what it sets."""
    jumps = gap == 1 and any(not _alike(*values) for values in zip(before.values, here.values, strict=False))
    return here.columns == at_home.columns and not jumps


def _alike(first: str, second: str) -> bool:
    """But for the little that a fluid value changes with one pixel of width."""
    numbers = zip(_NUMBER.findall(first), _NUMBER.findall(second), strict=False)
    same_form = _NUMBER.sub("", first) == _NUMBER.sub("", second)
    return same_form and all(abs(float(a) - float(b)) <= 0.02 * abs(float(a)) for a, b in numbers)

"""Compares a rebuilt page with how the variant looked."""

import re
from collections.abc import Iterator

from vflow_live.base.errors import InputError
from vflow_live.browser.access import Access
from vflow_live.browser.cascade import Cascade, Json
from vflow_live.browser.loader import Target, one_browser, opened
from vflow_live.browser.screenshots import Camera
from vflow_live.browser.tab import Tab
from vflow_live.measure.tour import tour
from vflow_live.source.other_pages import Reach, patched_rules
from vflow_live.source.record import SavedVariant, Screen
from vflow_live.source.results import Comparison, Difference
from vflow_live.source.values import PILL

SLACK = {"style": 0.06, "box": 1}
"""Units round differently, and boxes are in whole pixels."""
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e[+-]?\d+)?")
_EMPTY_SHADOW = re.compile(r"rgba\([\d.,]*\) 0px 0px 0px 0px( inset)?(, )?")


def compare(variant: SavedVariant, target: Target, access: Access) -> Comparison:
    if not variant.screens:
        raise InputError("This result does not record how the variant looks. Run `vflow optimize` again.")
    differences: list[Difference] = []
    name, patched, reach = "", [], Reach(access)
    with one_browser():
        for screen in variant.screens:
            with opened(target, screen.device, access) as loader:
                tab, name = loader.tab(), loader.name
                differences += _of_screen(screen, tab)
                if loader.ours and not variant.everywhere:
                    patched += patched_rules(screen, tab)
                    if screen is variant.screens[-1]:  # a page on disk is served only while it is open
                        differences += reach.differences(patched, tab, screen.device)
    return Comparison(name or "The page", [str(screen.device) for screen in variant.screens], differences, reach.opened)


def _of_screen(screen: Screen, tab: Tab) -> list[Difference]:
    if tab.emulate(screen.device):
        tab.settle()
    found = list(_differences(screen, Cascade(tab)))
    if found:  # the run may have scrolled to pictures and parts that load only then
        tour(tab, Camera(tab), [], screen.looks["screens"])
        found = list(_differences(screen, Cascade(tab)))
    return sorted(found, key=lambda each: (each.property == "place", each.property == "size"))


def _differences(screen: Screen, cascade: Cascade) -> Iterator[Difference]:
    looks, viewport = screen.looks, str(screen.device)
    recorded = [each.split(";") for each in looks["elements"]]
    lost: list[str] = []
    told: dict[str, set[tuple[str, str, str]]] = {}
    for (path, tag, box, style), now in zip(recorded, cascade.looks_at([each[0] for each in recorded]), strict=True):
        if not now or now["tag"] != tag:
            if not any(path.startswith(f"{each}/") for each in lost):
                lost.append(path)
                yield Difference(
                    viewport, f"body{path}", "the element", f"<{tag}>", f"<{now['tag']}>" if now else "gone"
                )
            continue
        is_edited = looks["styles"][int(style)].count(";") + 1 == len(looks["properties"])
        if not now["shown"] and not is_edited:  # as the slides of a carousel take turns
            continue
        element = _named(path, now)
        told[path] = _restyled(looks, style, now)
        inherited = told.get(path.rpartition("/")[0], set())
        yield from (Difference(viewport, element, *each) for each in sorted(told[path] - inherited))
        then, here = box.split(), now["box"].split()
        for name, part, joint in (("place", slice(2), ", "), ("size", slice(2, 4), " x ")):
            was, shown = joint.join(then[part]), joint.join(here[part])
            if not _alike(was, shown, SLACK["box"]):
                yield Difference(viewport, element, name, was, shown)
    far = [each.split(";") for each in looks["far"]]
    for (path, tag, length, style), now in zip(far, cascade.looks_at([each[0] for each in far]), strict=True):
        if now and (now["tag"], now["length"]) == (tag, int(length)):
            yield from (Difference(viewport, _named(path, now), *each) for each in sorted(_restyled(looks, style, now)))


def _named(path: str, now: Json) -> str:
    return f"{now['tag']} “{now['words'][:40]}”" if now["words"] else f"{now['tag']} at body{path}"


def _restyled(looks: Json, style: str, now: Json) -> set[tuple[str, str, str]]:
    """Each property that differs, with both values. The last properties are recorded for edited elements alone."""
    pairs = zip(looks["properties"], looks["styles"][int(style)].split(";"), now["style"].split(";"), strict=False)
    return {(name, was, shown) for name, was, shown in pairs if not _looks_alike(name, was, shown)}


def _looks_alike(name: str, first: str, second: str) -> bool:
    """All radii from a pill's on are fully round."""
    if name == "border-radius":
        most = float(PILL.removesuffix("px"))
        first, second = (_NUMBER.sub(lambda found: str(min(float(found[0]), most)), each) for each in (first, second))
    return _alike(first, second, SLACK["style"])


def _alike(first: str, second: str, slack: float) -> bool:
    first, second = (_EMPTY_SHADOW.sub("", each).strip(", ") or "none" for each in (first, second))
    numbers = zip(_NUMBER.findall(first), _NUMBER.findall(second), strict=False)
    same_form = _NUMBER.sub("", first) == _NUMBER.sub("", second)
    return same_form and all(abs(float(a) - float(b)) <= slack for a, b in numbers)

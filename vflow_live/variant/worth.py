"""What a result is worth: a test on real visitors, shipping as it is, or nothing."""

from typing import Literal

from vflow_live.measure.results import View

Worth = Literal["test", "ship", "fine", "stuck"]

WORTH_A_TEST = 1.15
"""The least predicted lift that is worth a share of a site's traffic."""
DOES_WELL = 0.35
"""The rate from which a page that no edit helps is doing its job."""
VERDICTS: dict[Worth, str] = {
    "test": "Worth a test: visitors would notice it, and the predicted lift is 15% or more.",
    "ship": "A small improvement: ship it without a test, which would hardly tell it from the page as it is.",
    "fine": "The page already does this well.",
    "stuck": "No stylesheet that we can write helps this path.",
}
_MOVED, _TALLER, _REPAINTED = 48, 8, 12
"""Pixels, pixels, and CIELAB units."""


def is_noticeable(before: View, after: View) -> bool:
    """Whether a step of the path has plainly moved, grown or changed colour."""

    def differs(was: int, now: int) -> bool:
        old, new = before.components[was].box, after.components[now].box
        paint = before.prediction.scene.appearance.mean[0, was] - after.prediction.scene.appearance.mean[0, now]
        has_moved = max(abs(new.x - old.x), abs(new.y - old.y), new.w - old.w) >= _MOVED
        return has_moved or new.h - old.h >= _TALLER or paint @ paint >= _REPAINTED**2

    return any(map(differs, before.path, after.path))

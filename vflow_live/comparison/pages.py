"""Another page beside the control: what it harms, which findings came and went, and what changed."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from vflow_live.audit.run import audit
from vflow_live.measure.invocation import Invocation
from vflow_live.measure.live_page import Screen
from vflow_live.measure.results import Finding
from vflow_live.measure.screen import Measurement
from vflow_live.measure.tour import MOST_SCREENS
from vflow_live.project.check_settings import CheckSettings
from vflow_live.regression.comparison import Comparison
from vflow_live.regression.snapshot import Snapshot
from vflow_live.regression.snapshotting import Snapshotter
from vflow_live.rules.geometry import SLACK, SMALLEST_TEXT
from vflow_live.rules.harm import SIDEWAYS, TOO_SMALL
from vflow_live.variant.verifier.photographs import fainter
from vflow_live.variant.verifier.problems import Harm

_LAYOUT_ONLY = CheckSettings(pixels=None, attention=None, clock=None)
_NEAR = 120


@dataclass(frozen=True)
class WholePage:
    measured: Measurement
    findings: list[Finding]
    snapshot: Snapshot | None

    @classmethod
    def of(cls, screen: Screen, invocation: Invocation, with_snapshot: bool) -> "WholePage":
        measured = screen.look(MOST_SCREENS)
        findings, snapshot = audit(screen, measured.from_the_top(), invocation).findings, None
        if with_snapshot:
            snapshotter = Snapshotter(screen.page.tab, False, _LAYOUT_ONLY, screen.page.model)
            snapshotter.prepare(())
            snapshot = snapshotter.take([])
            snapshotter.restore()
        return cls(measured, findings, snapshot)

    def findings_beyond(self, other: "WholePage") -> list[Finding]:
        return [each for each in self.findings if each.rule not in {theirs.rule for theirs in other.findings}]

    def changes_from(self, control: "WholePage") -> list[str]:
        if not self.snapshot or not control.snapshot:
            return []
        model = self.measured.view.prediction.model
        return [each.message for each in Comparison(control.snapshot, self.snapshot, _LAYOUT_ONLY, model).findings]

    def harm_beside(self, control: "WholePage") -> Iterator[Harm]:
        """To the components that both pages have, and in small print that is new."""
        before, after = control.measured, self.measured
        pairs = _paired(before, after)
        yield from fainter(before, after, pairs, designed=True)
        fonts = [
            {number: float(each.capture.layout.font[shape]) for number, shape in each.shapes.items()}
            for each in (before, after)
        ]
        smallest = min([SMALLEST_TEXT, *filter(None, fonts[0].values())])
        least = {
            number: min(fonts[0][pairs[number]], SMALLEST_TEXT) if number in pairs else smallest for number in fonts[1]
        }
        if small := [number for number, font in fonts[1].items() if 0 < font < least[number] - 0.05]:
            elements = tuple(after.capture.node_of(after.shapes[number]).element for number in small)
            yield Harm(TOO_SMALL, elements, tuple(after.view.components[number].box for number in small))
        if after.capture.layout.sideways > before.capture.layout.sideways + SLACK:
            yield Harm(SIDEWAYS)


def _paired(before: Measurement, after: Measurement) -> dict[int, int]:
    """Each text's number on the control: that of the same words, or else of the nearest words that are gone."""
    olds, news = _by_words(before), _by_words(after)
    gone = [before.view.components[number] for key, number in olds.items() if key not in news]
    pairs = {}
    for key, number in news.items():
        corner = after.view.components[number].box[:2]
        apart = {} if key in olds else {each.number: math.dist(each.box[:2], corner) for each in gone}
        nearest = min(apart, key=apart.__getitem__, default=None)
        if key in olds or (nearest is not None and apart[nearest] < _NEAR):
            pairs[number] = olds[key] if nearest is None else nearest
    return pairs


def _by_words(measured: Measurement) -> dict[tuple[str, int], int]:
    """Component numbers by their words, and by how many with the same come before."""
    counts: Counter[str] = Counter()
    found = {}
    for number in sorted(measured.shapes, key=measured.shapes.__getitem__):
        if words := measured.view.components[number].text:
            counts[words] += 1
            found[words, counts[words]] = number
    return found

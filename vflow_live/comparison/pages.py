"""Another page beside the control: what it harms, which findings came and went, and what changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from vflow_live.audit.run import audit
from vflow_live.browser.device import Size
from vflow_live.comparison.texts import Texts, in_windows, paired
from vflow_live.measure.invocation import Invocation
from vflow_live.measure.live_page import LivePage, Screen
from vflow_live.measure.results import Finding
from vflow_live.measure.screen import Measurement
from vflow_live.measure.tour import MOST_SCREENS
from vflow_live.page.colour import Colour
from vflow_live.project.check_settings import CheckSettings
from vflow_live.regression.comparison import Comparison
from vflow_live.regression.snapshot import Snapshot
from vflow_live.regression.snapshotting import Snapshotter
from vflow_live.variant.verifier.photographs import fainter, legibility
from vflow_live.variant.verifier.problems import Sighting

_LAYOUT_ONLY = CheckSettings(pixels=None, attention=None, clock=None)


@dataclass(frozen=True)
class WholePage:
    measured: Measurement
    findings: list[Finding]
    texts: dict[Size, Texts]
    """By window, the page's own first."""
    snapshot: Snapshot | None = None

    @classmethod
    def of(cls, screen: Screen, invocation: Invocation, at_other_widths: bool) -> "WholePage":
        measured = screen.look(MOST_SCREENS)
        findings = audit(screen, measured.from_the_top(), invocation).findings
        return cls(measured, findings, in_windows(screen, at_other_widths))

    def with_snapshot(self, page: LivePage) -> "WholePage":
        snapshotter = Snapshotter(page.tab, False, _LAYOUT_ONLY, page.model)
        snapshotter.prepare(())
        snapshot = snapshotter.take([])
        snapshotter.restore()
        return replace(self, snapshot=snapshot)

    def findings_beyond(self, other: "WholePage") -> list[Finding]:
        return [each for each in self.findings if each.rule not in {theirs.rule for theirs in other.findings}]

    def changes_from(self, control: "WholePage") -> list[str]:
        if not self.snapshot or not control.snapshot:
            return []
        model = self.measured.view.prediction.model
        return [each.message for each in Comparison(control.snapshot, self.snapshot, _LAYOUT_ONLY, model).findings]

    def harm_beside(self, control: "WholePage") -> Iterator[Sighting]:
        """In each window in which both pages were laid out."""
        before, after = control.measured, self.measured
        numbers = {shape: number for number, shape in before.shapes.items()}
        shapes = paired(before.capture, after.capture)
        worst: dict[Colour | None, int] = {}
        for number in sorted(before.shapes, key=partial(legibility, before)):
            worst.setdefault(before.capture.shapes[before.shapes[number]].ink, number)
        pairs = {  # a new text may be as faint as the site's own in that colour
            number: numbers.get(shapes.get(shape, -1), worst.get(own.ink))
            for number, shape in after.shapes.items()
            if (own := after.capture.shapes[shape]).ink
        }
        yield from ((harm, next(iter(control.texts)), None) for harm in fainter(before, after, pairs, designed=True))
        for (window, was), now in zip(control.texts.items(), self.texts.values(), strict=False):
            yield from ((harm, window, None) for harm in now.harm_beside(was))

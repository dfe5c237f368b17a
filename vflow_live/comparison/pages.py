"""Another page beside the control: what it harms, which findings came and went, and what changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from vflow_live.audit.run import audit
from vflow_live.browser.device import Size
from vflow_live.comparison.occasions import Occasion, occasions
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
from vflow_live.variant.verifier.problems import Harm, Sighting

_LAYOUT_ONLY = CheckSettings(pixels=None, attention=None, clock=None)


@dataclass(frozen=True)
class WholePage:
    measured: Measurement
    findings: list[Finding]
    texts: dict[Size, Texts]
    """By window, the page's own first."""
    occasions: dict[str, Occasion]
    snapshot: Snapshot | None = None

    @classmethod
    def of(cls, screen: Screen, invocation: Invocation, everywhere: bool) -> "WholePage":
        """Unless `everywhere`, only the present window, theme and state are looked at."""
        measured = screen.look(MOST_SCREENS)
        findings = audit(screen, measured.from_the_top(), invocation).findings
        return cls(measured, findings, in_windows(screen, everywhere), occasions(screen) if everywhere else {})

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
        """In each window in which both pages were laid out, and on each of this page's occasions."""
        own = next(iter(control.texts))
        yield from ((harm, own, None) for harm in _fainter(control.measured, self.measured))
        for (window, was), now in zip(control.texts.items(), self.texts.values(), strict=False):
            yield from ((harm, window, None) for harm in now.harm_beside(was))
        for name, after in self.occasions.items():
            before = control.occasions.get(name, Occasion(control.measured))
            harms = _fainter(before.measured, after.measured, is_sample=not after.texts)
            if after.texts:
                harms += after.texts.harm_beside(before.texts or control.texts[own])
            elif harms:  # below the control's photograph, its texts look as they do at rest
                worse = {element for harm in _fainter(control.measured, after.measured) for element in harm.elements}
                harms = [harm for harm in harms if worse.intersection(harm.elements)]
            yield from ((harm, own, name) for harm in harms)


def _fainter(before: Measurement, after: Measurement, is_sample: bool = False) -> list[Harm]:
    """If only a sample of the controls is in a state, another text may be the one that has its colour `before`."""
    numbers = {shape: number for number, shape in before.shapes.items()}
    shapes = paired(before.capture, after.capture)
    worst: dict[Colour | None, int] = {}
    for number in sorted(before.shapes, key=partial(legibility, before)):
        worst.setdefault(before.capture.shapes[before.shapes[number]].ink, number)

    def earlier(shape: int, ink: Colour) -> int | None:
        """A new text may be as faint as the site's own in that colour."""
        twin = numbers.get(shapes.get(shape, -1))
        found = [twin, worst.get(ink) if is_sample or twin is None else None]
        return min((each for each in found if each is not None), key=partial(legibility, before), default=None)

    inks = {number: after.capture.shapes[shape].ink for number, shape in after.shapes.items()}
    pairs = {number: earlier(after.shapes[number], ink) for number, ink in inks.items() if ink}
    return fainter(before, after, pairs, designed=True)

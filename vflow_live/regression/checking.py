"""The whole of `check` for one page at one viewport: compare it with its baseline, or record that."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from vflow_live.attention.model import load_model
from vflow_live.base.errors import InputError, WrongPage
from vflow_live.base.text import in_order
from vflow_live.browser import gates
from vflow_live.browser.device import DESKTOP
from vflow_live.browser.loader import Loader
from vflow_live.browser.tab import Tab
from vflow_live.measure.request import Selector
from vflow_live.project.check_settings import CheckSettings
from vflow_live.regression import attention, baseline
from vflow_live.regression.findings import Finding, Outcome, Varying
from vflow_live.regression.rerun import NeedsRecording
from vflow_live.regression.snapshot import FORMAT, Snapshot
from vflow_live.regression.snapshotting import Snapshotter
from vflow_live.regression.views import Comparisons

_MOST_MASKED = 12
"""Components in one suggested mask."""


@dataclass(frozen=True)
class _Take:
    """One load of the page, photographed and still open."""

    tab: Tab
    snapshot: Snapshot
    pinned: bool
    """Whether the page has a virtual clock."""
    variant: list[Finding]
    notes: list[str]

    def named(self, findings: Sequence[Finding]) -> list[Finding]:
        """With selectors that match their subjects and nothing else, where there are such."""
        found = self.tab.injector.selector_of_each([each.elements[0] for each in findings if each.elements])
        names = iter(found)
        return [replace(f, selector=next(names) or f.selector) if f.elements else f for f in findings]


class Checking:
    def __init__(self, name: str | None, loader: Loader, root: Path, settings: CheckSettings) -> None:
        """`loader` is the page, already loading."""
        self._started = time.monotonic()
        self._name = name or loader.name
        self._loader = loader
        self._settings = settings
        self._model = load_model(settings.model)
        is_known = loader.ours or not loader.device.is_like(DESKTOP)
        device = loader.device if is_known else loader.device.size
        self._folder = baseline.folder_for(root, device)
        self._new_folder = partial(baseline.folder_for, root, device, recording=True)
        self._baseline = baseline.read(self._folder)
        if self._baseline and name is None:  # a project file says for itself what is hidden
            loader.also_hidden = [each for each in self._baseline.hidden if each not in loader.access.hide]
        self._loads = 0
        self._format = FORMAT
        self._shallow: Sequence[str] = ()

    def verify(self) -> Outcome:
        if (stored := self._baseline) is None:
            raise NeedsRecording(
                f"There is no baseline in {self._folder}. Record one with --update (in pytest, --vflow-update)."
            )
        settings = self._settings
        if settings.path and list(settings.path) != stored.path and settings.attention is not None:
            had = f"the path {in_order(map(str, stored.path))}" if stored.path else "no path"
            raise NeedsRecording(f"The baseline in {self._folder} has {had}. Record it with this one, using --update.")
        if settings.start not in (None, stored.start) and settings.attention is not None:
            raise NeedsRecording(f"The baseline in {self._folder} has another start. Record this one with --update.")
        self._settings = replace(settings, start=stored.start)
        masks = list(dict.fromkeys([*stored.masks, *settings.mask]))
        path = stored.selectors  # even with attention off, so that as much of the page's time passes
        self._format = stored.format
        if stored.format == 1:
            self._as_format_1(stored.masks)
        take = self._take(self._loader.tab(), path, masks)
        outcome = self._judged(stored, take)
        if outcome.status == "failed" and self._can_repeat(take) and len(outcome.findings) > len(take.variant):
            del take
            second = self._judged(stored, self._take(self._loader.again(), path, masks))
            if second.status == "failed":
                return second
            note = f"The first of two loads differed from the baseline: {outcome.findings[0].message}."
            return replace(second, notes=[*second.notes, note])
        return outcome

    def _as_format_1(self, masks: Sequence[str]) -> None:
        self._format, self._shallow, self._loader.lifts_scroll_lock = 1, masks, False

    def record(self) -> Outcome:
        settings, stored = self._settings, self._baseline
        if stored and "start" in settings.unstated:
            self._settings = settings = replace(settings, start=stored.start)
        keeps_path = stored and "path" in settings.unstated
        masks = stored.masks if stored and "mask" in settings.unstated else settings.mask
        path = stored.selectors if stored and keeps_path else settings.path
        take = self._take(self._loader.tab(), path, masks, lazily=not stored)
        snapshot = replace(take.snapshot, path=stored.path) if stored and keeps_path else take.snapshot
        if stored:
            self._refuse_a_sign_in_page(stored, take)
        if snapshot.lost:
            raise InputError(snapshot.lost)
        changes: dict[str, Any] = {"status": "recorded", "findings": take.variant}
        if stored:
            comparison = Comparisons(stored, snapshot, settings, self._model)
            changes = self._shown(comparison, take) | {"status": "unchanged" if comparison.identical else "updated"}
            self._baseline = stored = None  # a tall page's pictures are large
            del comparison
        varying = self._varying(snapshot, masks) if self._can_repeat(take) else []
        self._loader.let_go()  # a large page takes as much memory in the browser as its pictures will take here
        if "match_rate" not in changes:
            rate = attention.match_rate(snapshot, self._model, settings.strict)
            changes["match_rate"] = None if rate is None else (None, rate)
        if changes["status"] != "unchanged":
            baseline.write(self._new_folder(), snapshot)
        if take.variant:
            changes["status"] = "failed"  # no baseline can approve these
            changes["findings"], changes["crops"] = take.variant, []
        return self._outcome(take, **changes, varying=varying)

    def _refuse_a_sign_in_page(self, stored: Snapshot, take: _Take) -> None:
        """A site may show its sign-in form at any address. Only the baseline tells that this page was another."""
        front = take.tab.injector.front()
        was, now = ({each.text for each in side.items if each.text} for side in (stored, take.snapshot))
        fields = [
            {(each.address, each.text) for each in side.items if each.kind == "input"}
            for side in (stored, take.snapshot)
        ]
        was_one = (
            fields[0] & fields[1] or now <= was or (gates.asks_for_a_form(front.url) and not self._loader.borrowed)
        )
        if gates.is_sign_in(front) and not was_one and not self._loader.allows(front.url):
            raise WrongPage(
                f"{self._loader.name} now shows a sign-in page, so its baseline was left as it is. {gates.TO_LOG_IN} "
                f"To record that page itself, delete {self._folder}."
            )

    def _can_repeat(self, take: _Take) -> bool:
        """On a page that we may not load again, a pinned clock would only have moved on."""
        return self._loader.ours or not take.pinned

    def _take(
        self, tab: Tab, path: Sequence[Selector], masks: Sequence[str], with_variant: bool = True, lazily: bool = False
    ) -> _Take:
        self._loads += 1
        snapshotter = Snapshotter(tab, self._loader.ours, self._settings, self._model, self._format)
        snapshotter.prepare(path)
        snapshot = snapshotter.take(masks, self._shallow, lazily)
        findings: list[Finding] = []
        notes: list[str] = []
        if kept := self._loader.also_hidden:
            notes.append(f"The baseline hides {', '.join(kept)}. To check that too, delete it and record it anew.")
        snapshot = replace(snapshot, hidden=sorted({*kept, *map(str, self._loader.access.hide)}))
        if self._settings.variant is not None and with_variant:
            from vflow_live.regression import variant_check

            opening = snapshotter
            if snapshotter.moved_on:  # a variant is made for the page as it opens
                opening = Snapshotter(self._loader.fresh_tab(), True, self._settings, self._model, self._format)
                opening.prepare(path)
            opening.restore()
            findings, more = variant_check.examine(self._settings.variant, opening.screen)
            notes += more
        return _Take(tab, snapshot, tab.waiter.clock is not None, findings, snapshotter.notes + notes)

    def _judged(self, stored: Snapshot, take: _Take) -> Outcome:
        shown = self._shown(Comparisons(stored, take.snapshot, self._settings, self._model), take)
        outcome = self._outcome(take, **shown, status="failed" if shown["findings"] else "passed")
        was, now = stored.environment, take.snapshot.environment
        others = [f"{key} {was[key]}, not {now[key]}" for key in now if was.get(key, now[key]) != now[key]]
        if others and outcome.status == "failed":
            note = (
                f"The baseline was recorded with {'; '.join(others)}. That alone can change pixels: "
                "record it where the check runs."
            )
            return replace(outcome, notes=[note, *outcome.notes])
        return outcome

    def _shown(self, comparison: Comparisons, take: _Take) -> dict[str, Any]:
        findings = [*take.named(comparison.findings), *take.variant]
        return {"findings": findings, "crops": comparison.crops(findings), "match_rate": comparison.match_rate}

    def _varying(self, snapshot: Snapshot, masks: Sequence[str]) -> list[Varying]:
        second = self._take(self._loader.again(), snapshot.selectors, masks, with_variant=False, lazily=True)
        settings = replace(self._settings, attention=None)
        findings = Comparisons(snapshot, second.snapshot, settings, self._model).findings
        varying: dict[str | None, Varying] = {}
        for finding in [each for each in findings if not each.consequence] or findings[:1]:
            elements = finding.elements[:_MOST_MASKED]
            names = second.tab.injector.selectors([elements])[0] if elements else None
            mask = ", ".join(names) if names else finding.selector
            varying.setdefault(mask, Varying(finding.message, mask))
        return list(varying.values())

    def _outcome(self, take: _Take, **found: Any) -> Outcome:
        snapshot = take.snapshot
        return Outcome(
            name=self._name,
            target=self._loader.name,
            title=snapshot.title,
            viewport=self._loader.device.size,
            layers=self._settings.layers,
            preview=snapshot.first_screen.copy(),
            environment=snapshot.environment,
            notes=[*self._loader.dead_links, *take.notes],
            loads=self._loads,
            final_url=self._loader.final_url,
            unseen=snapshot.unseen,
            path=list(map(str, snapshot.selectors or snapshot.path)),
            strict=self._settings.strict,
            path_lost=bool(snapshot.lost),
            masks=list(snapshot.masks),
            thresholds={name: getattr(self._settings, name) for name in self._settings.layers if name != "variant"},
            seconds=time.monotonic() - self._started,
            **found,
        )

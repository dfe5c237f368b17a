"""A search on top of the edits that the user keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from vflow_live.attention.model import load_model
from vflow_live.base import cancelling
from vflow_live.base.errors import NotOnPage
from vflow_live.base.progress import Listener
from vflow_live.browser.device import Device
from vflow_live.browser.loader import opened
from vflow_live.measure.request import Request, Selector
from vflow_live.page.roles import Corrections, Roles
from vflow_live.search.settings import Settings
from vflow_live.studio import edits, messages
from vflow_live.studio.commands import VARIANTS, command_for
from vflow_live.studio.edits import Row
from vflow_live.studio.elements import marks_for, own_elements
from vflow_live.studio.link import UsersTab
from vflow_live.studio.marks import Job, Mark, regions_of
from vflow_live.studio.views import Views
from vflow_live.variant import run
from vflow_live.variant.results import AppliedEdit, Optimization
from vflow_live.variant.verifier.parts import Scope

_GAP_HEIGHT = 900


@dataclass(frozen=True)
class Searcher:
    tab: UsersTab
    views: Views
    target: str
    progress: Listener

    def search(self, job: Job) -> dict[str, Any]:
        tab = self.tab
        command = command_for(job, self.target, tab, self.views.first_screen(""))
        found = self._variants(job, tab.device)
        alone = iter(self._alone(job, [edit for variant in found for edit in variant.edits]))
        sent = [messages.variant(each, self.target, command, [next(alone) for _ in each.edits]) for each in found]
        for variant in sent:
            variant["edits"] = _mending(job.finding, variant["edits"])
        if job.finding and not job.several:
            sent[0]["edits"] += self._between(job, sent[0]["edits"])
        separate = {mark.element for mark in job.separate}
        edited = {element for each in found for edit in each.edits for element in tab.injector.select(edit.selector)}
        return {"variants": sent, "untouched": sorted(each for each in separate - edited if each is not None)}

    def _variants(self, job: Job, device: Device) -> list[Optimization]:
        tab, path, count = self.tab, job.visit.path, VARIANTS if job.several else 1
        starts = self.views.selectors([job.visit.start] if job.visit.start else [], "start")
        steps, locks = self._as_in_the_command(path, "step"), self._as_in_the_command(job.locks, "lock")
        request = Request(steps, locks, regions_of(path), strict=tab.strict, start=next(map(str, starts), None))
        request = request.separating(self._as_in_the_command(job.separate, "item"))
        settings = Settings(strength=job.strength, first=job.first)
        with tab.showing(edits.stylesheet(job.kept)), tab.from_the_top():
            with tab.held():
                tab.emulate(device)
                request = replace(request, kept=edits.as_kept(job.kept, tab.injector))
            with opened(tab, device, tab.access) as loader:
                found, _ = run.run(loader, request, [device], settings, load_model(), self.progress, count)
        cancelling.checkpoint()
        return run.distinct(found)[:count]

    def _between(self, job: Job, new: Sequence[Row]) -> list[Row]:
        """A finding that has been fixed on two devices is also fixed at the widths between them."""
        own = [each for each in job.kept if each.get("finding") == job.finding and each["on"]]
        added: list[Row] = []
        for low, high in edits.gaps(each["widths"] for each in (*own, *new[:1])) if own and new else ():
            if not (low and high):
                continue
            try:
                found = self._variants(replace(job, kept=(*job.kept, *new)), Device(low, _GAP_HEIGHT))[0]
            except NotOnPage:  # the site hides the path there
                continue
            rows = []
            for edit in found.edits:
                widths = max(low, edit.min_width or low), min(high, edit.max_width or high)
                is_within = widths == (edit.min_width, edit.max_width)
                css = edit.css if is_within else f"@media {Scope(*widths).media(False)} {{\n{edit.css}}}\n"
                rows.append(edits.row("proposed", edit.description, css, edit.selector, widths, kind=edit.kind))
            added += _mending(job.finding, rows)
        return added

    def _as_in_the_command(self, marks: Sequence[Mark], role: str) -> list[Selector]:
        """Rules are written with the path's own selectors, so the search must get those that the command has."""
        return [
            mark.selector if mark.selector and self.tab.injector.select(mark.selector) == [mark.element] else alias
            for mark, alias in zip(marks, self.views.selectors(marks, role), strict=True)
        ]

    def _alone(self, job: Job, found: Sequence[AppliedEdit]) -> list[list[Mapping[str, Any]]]:
        """For each edit, what "Only this one" would keep it to. Empty unless it changes parallel items."""
        if not found:
            return []
        tab = self.tab
        with tab.showing(edits.stylesheet(job.kept)), tab.from_the_top(), tab.live() as page:
            capture = page.capture([mark.element for mark in job.visit.path if mark.element is not None], near=None)
        roles = Roles(capture, Corrections())
        own = (own_elements(capture, roles, {*tab.injector.select(edit.selector)}) for edit in found)
        marked = (marks_for(each, tab, self.views) for each in own)
        return [marks if all(mark["selector"] for mark in marks) else [] for marks in marked]


def _mending(finding: str, rows: Sequence[Row]) -> list[Row]:
    """The first edit does most, so a fix reaches as far as that does."""
    return [{**each, "finding": finding} if finding and not place else each for place, each in enumerate(rows)]

"""The page's findings and its suggested path, each with the job that the panel starts for it."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from vflow_live.audit.evidence import Evidence
from vflow_live.audit.fault import Fault
from vflow_live.audit.run import audit
from vflow_live.audit.suggestion import suggest
from vflow_live.measure.invocation import Invocation
from vflow_live.measure.live_page import Screen
from vflow_live.measure.results import Finding, Fix
from vflow_live.search.rehearsal import can_mend
from vflow_live.studio.album import AlbumCamera
from vflow_live.studio.link import UsersTab
from vflow_live.studio.messages import for_the_panel
from vflow_live.studio.screens import Scan


class Auditor:
    """For a page that stays as it is, but for our stylesheet. No fix is rehearsed twice."""

    def __init__(self, tab: UsersTab) -> None:
        self._tab = tab
        self._mendable: dict[tuple[str, ...], bool] = {}

    def findings(self, scan: Scan, rehearses: bool) -> dict[str, Any]:
        """See Audit in extension/worker/state.js. It takes pictures only if the page's purpose lies beyond the `scan`.

        Unless it `rehearses`, which takes a while, a finding has no fix until that is known to work.
        """
        tab = self._tab

        def may_mend(screen: Screen, fix: Fix, fault: Fault, evidence: Evidence) -> bool:
            if rehearses and (job := (fault.message, *fix.path)) not in self._mendable:
                camera = AlbumCamera(tab, scan.album, scrolls=False)
                self._mendable[job] = can_mend(screen, fix, fault, evidence, camera)
            return self._mendable.get((fault.message, *fix.path), True)

        with tab.live(album=scan.album) as page:
            suggest(page)  # which scrolls to the top, and may bring an action out
            found = audit(page.screen(), scan.measured, Invocation("", access=tab.access), may_mend)
        seen, findings = Counter[str](), []
        for each in found.findings:
            seen[key := f"{each.rule} {each.selector}"] += 1
            findings.append({"key": key if seen[key] == 1 else f"{key} {seen[key]}", **self._told(each)})
        return {
            "purpose": found.purpose,
            "steps": [step.name for step in found.steps],
            "fix": asdict(found.fix) if found.fix else None,
            "findings": findings,
        }

    def _told(self, finding: Finding) -> dict[str, Any]:
        untried = bool(finding.fix.path) and (finding.message, *finding.fix.path) not in self._mendable
        return {
            "severity": finding.severity,
            "message": finding.message,
            "consequence": finding.consequence,
            "selector": finding.selector,
            "boxes": finding.boxes,
            "untried": untried,
            "fix": asdict(finding.fix) if finding.command and not untried else None,
            "help": "" if finding.command else for_the_panel(finding.help),
        }

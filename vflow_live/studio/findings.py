"""The page's findings and its suggested path, each with the job that the panel starts for it."""

from dataclasses import asdict
from typing import Any

from vflow_live.audit.run import audit
from vflow_live.audit.suggestion import suggest
from vflow_live.measure.invocation import Invocation
from vflow_live.search.rehearsal import can_mend
from vflow_live.studio.link import UsersTab
from vflow_live.studio.screens import Scan


def findings(tab: UsersTab, scan: Scan) -> dict[str, Any]:
    """See Audit in extension/worker/state.js. It takes pictures only if the page's purpose lies beyond the `scan`."""
    with tab.live() as page:
        suggest(page)  # which scrolls to the top, and may bring an action out
        found = audit(page.screen(), scan.measured, Invocation("", access=tab.access), can_mend)
    return {
        "purpose": found.purpose,
        "steps": [step.name for step in found.steps],
        "fix": asdict(found.fix) if found.fix else None,
        "findings": [
            {
                "key": f"{each.rule} {each.selector}",
                "severity": each.severity,
                "message": each.message,
                "consequence": each.consequence,
                "selector": each.selector,
                "boxes": each.boxes,
                "fix": asdict(each.fix),
            }
            for each in found.findings
        ],
    }

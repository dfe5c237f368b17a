"""The audit of a page that has been measured."""

from collections.abc import Callable
from dataclasses import dataclass

from vflow_live.audit.evidence import Evidence
from vflow_live.audit.fault import Fault, Rule
from vflow_live.audit.rules import RULES
from vflow_live.audit.suggestion import Suggestion, selector_for, suggest
from vflow_live.measure.invocation import Invocation
from vflow_live.measure.live_page import Screen
from vflow_live.measure.results import SEVERITIES, Audit, Finding, Fix, Remark
from vflow_live.measure.screen import Measurement
from vflow_live.page.survey import Banner

CanMend = Callable[[Screen, Fix, Fault, Evidence], bool]
"""Whether a job for `optimize` would remove a fault."""


@dataclass(frozen=True)
class Examination:
    suggestion: Suggestion
    evidence: Evidence
    faults: list[tuple[Rule, Fault]]
    """Worst first."""

    @property
    def remarks(self) -> list[Remark]:
        return [Remark(rule.id, fault.severity, fault.message, fault.about.element) for rule, fault in self.faults]


def examined(screen: Screen, measured: Measurement) -> Examination:
    """The page must be at its top. It is photographed again only if its suggested path lies beyond `measured`."""
    suggestion, height = suggest(screen.page, toured=True), measured.view.screen[1]
    bottom = max((each.box.y + each.box.h for each in suggestion.purpose.path), default=0)
    if bottom > len(measured.view.screenshot):
        measured = screen.look(bottom / height)
    evidence, faults = Evidence(measured.from_the_top(), suggestion), list[tuple[Rule, Fault]]()
    for rule in RULES:
        explained = {fault.about for earlier, fault in faults if earlier.id in rule.unless}
        faults += [(rule, each) for each in rule.check(evidence) if explained.isdisjoint([each.about, *each.others])]
    faults.sort(key=lambda each: (SEVERITIES.index(each[1].severity), -each[1].cost))
    return Examination(suggestion, evidence, faults)


def audit(screen: Screen, measured: Measurement, invocation: Invocation, can_mend: CanMend | None = None) -> Audit:
    """Without `can_mend`, the only command of a finding is the one that looks beneath a banner."""
    found, tab = examined(screen, measured), screen.page.tab
    suggestion, evidence = found.suggestion, found.evidence
    hide = [*map(str, invocation.access.hide), *suggestion.banners]

    def fix_for(fault: Fault) -> Fix | None:
        if isinstance(fault.about, Banner):
            return Fix([], hide)
        if not (mend := fault.mend) or not can_mend:
            return None
        paths = ([selector_for(tab, each) for each in path] for path in mend.paths(suggestion.purpose.path))
        fixes = (Fix([*map(str, path)], hide, mend.strength, mend.first) for path in paths if all(path))
        return next((fix for fix in fixes if can_mend(screen, fix, fault, evidence)), None)

    def finding(rule: Rule, fault: Fault) -> Finding:
        fix, where = fix_for(fault), selector_for(tab, fault.about) or "body"
        help, command = (rule.help, fix.command(invocation)) if fix else (rule.by_hand, "")
        boxes = [each.box for each in (fault.about, *fault.others)]
        said = fault.cost, fault.consequence, help
        return Finding(rule.id, fault.severity, fault.message, where, command, *said, boxes, fix or Fix([], []))

    fix = Fix(suggestion.path, hide) if suggestion.steps else None
    path = suggestion.purpose.path
    numbers = [evidence.number(each) for each in path if evidence.shows(each)]
    rate = evidence.view.prediction.match_rate(numbers) if path and len(numbers) == len(path) else None
    findings = [finding(*each) for each in found.faults]
    return Audit(findings, suggestion.steps, suggestion.summary, fix.command(invocation) if fix else None, rate, fix)

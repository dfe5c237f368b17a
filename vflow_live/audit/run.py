"""The audit of a page that has been measured."""

from vflow_live.audit.evidence import Evidence
from vflow_live.audit.rules import RULES, Fault, Rule
from vflow_live.audit.suggestion import selector_for, suggest
from vflow_live.measure.invocation import Invocation
from vflow_live.measure.live_page import Screen
from vflow_live.measure.results import SEVERITIES, Audit, Finding, Fix
from vflow_live.measure.screen import Measurement
from vflow_live.page.survey import PageComponent


def audit(screen: Screen, measured: Measurement, invocation: Invocation) -> Audit:
    """`measured` is `screen.look(MOST_SCREENS)`, which leaves the page at its top. No further picture is taken."""
    suggestion = suggest(screen.page, toured=True)
    evidence, hide = Evidence(measured, suggestion), [*map(str, invocation.access.hide), *suggestion.banners]

    def selector(component: PageComponent) -> str | None:
        return selector_for(screen.page.tab, component)

    def finding(rule: Rule, fault: Fault) -> Finding | None:
        if fault.about is None:
            banners = sorted(suggestion.banners.items(), key=lambda each: -len(each[1].words))
            where, boxes, fix = banners[0][0], [banners[0][1].box], Fix([], hide)
        elif all(path := [selector(each) for each in fault.path]):
            where, boxes = selector(fault.about) or str(path[0]), [each.box for each in (fault.about, *fault.others)]
            fix = Fix([*map(str, path)], hide, **fault.options)
        else:
            return None
        help, command = fault.markup or rule.help, fix.command(invocation)
        return Finding(
            rule.id, fault.severity, fault.message, where, command, fault.cost, fault.consequence, help, boxes, fix
        )

    findings: list[Finding] = []
    for rule in RULES:
        fault = None if any(each.rule in rule.unless for each in findings) else rule.check(evidence)
        if fault and (found := finding(rule, fault)):
            findings.append(found)
    findings.sort(key=lambda each: (SEVERITIES.index(each.severity), -each.cost))
    fix = Fix(suggestion.path, hide) if suggestion.steps else None
    path = suggestion.purpose.path
    numbers = [evidence.number(each) for each in path if evidence.shows(each)]
    rate = measured.view.prediction.match_rate(numbers) if path and len(numbers) == len(path) else None
    return Audit(findings, suggestion.steps, suggestion.summary, fix.command(invocation) if fix else None, rate, fix)

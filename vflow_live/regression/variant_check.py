"""The verifier's word on a shipped variant, as the findings of a check."""

from vflow_live.base.errors import InputError, NotOnPage
from vflow_live.measure.live_page import Screen
from vflow_live.regression.findings import Finding
from vflow_live.rules.catalogue import PATH_HIDDEN
from vflow_live.variant.verifier.problems import INVALID, LOST_MARK, STRAY, UNMATCHED, Problem
from vflow_live.variant.verifier.verify import verify


def examine(css: str, screen: Screen) -> tuple[list[Finding], list[str]]:
    """Findings and notes, for the viewport that is being checked."""
    sheet = screen.page.tab.injector.read_sheet(css)
    if not sheet.selectors:
        raise InputError("The variant has no rules. Give a stylesheet from `vflow optimize`.")
    if not any(each["applies"] for each in sheet.selectors):
        return [], ["No rule of the variant applies at this viewport."]
    try:
        verdict = verify(screen, css, everywhere=False)
    except NotOnPage:
        return [Finding("variant", f"With the variant, {PATH_HIDDEN.reason}")], []
    notes = [] if verdict.is_on_page else ["The page does not load the variant itself, so it was tried on it."]
    return list(dict.fromkeys(_finding(each) for each in verdict.problems if each.rule != INVALID)), notes


def _finding(problem: Problem) -> Finding:
    message, selector = problem.message, problem.selector
    if problem.rule == UNMATCHED:
        return Finding("variant", f"The variant's selector {selector} no longer matches anything", selector)
    if problem.rule in (LOST_MARK, STRAY):
        return Finding("variant", message, selector)
    return Finding("variant", f"With the variant, {message[0].lower()}{message[1:]}")

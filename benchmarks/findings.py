"""Does `inspect` know what a page is for, and does it find a fault that was put there?

    python -m benchmarks.findings actions [--held-back] [NAME ...]    the suggested action against the labelled one
    python -m benchmarks.findings seeded [--held-back] [--every N] [--fix] [NAME ...]

findings.json has each page's main action as a selector, or null where it has none. The labels are model-labelled, and
those of the held-back pages were made before the code first ran on them. Its pages that pages.json lacks are held back.
A seeded fault counts if its rule is among the first two findings. Each page with a main action gets every Nth fault.
--fix also runs each such finding's `optimize` command, and says whether the finding is then gone.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import vflow_live
from benchmarks import corpus
from vflow_live.browser.chromium import QUIET_FLAGS, find
from vflow_live.measure.results import Finding

FAULTS = {
    "invisible": "faint-action",
    "pale": "faint-action",
    "tiny": "action-rarely-seen",
    "sunk": "action-below-fold",
    "rivals": "competing-actions",
    "twin": "competing-actions",
    "broken": "broken-picture",
    "covered": "covered",
    "cut": "cut-off",
    "dialog": "banner",
    "bar": "banner",
    "decoration": "decoration-first",
    "early": "action-before-reason",
    "headline": "faint-text",
}
_BEYOND_A_STYLESHEET = "banner", "broken-picture", "covered", "cut-off"
ACCESS = vflow_live.Access(allow=["/bower_components/"])
"""One package was published without these files."""
_SEED = Path(__file__).with_name("findings_seeds.js").read_text("utf-8").split("\n", 1)[1].rstrip().removesuffix(";")


def labelled(names: list[str], held_back: bool) -> list[corpus.Page]:
    known = {page["name"]: page for page in corpus.pages(having="goals")}
    listed = json.loads(Path(__file__).with_name("findings.json").read_bytes())
    pages = [known.get(each["name"], {}) | each for each in listed]
    return [each for each in pages if each["held_back"] == held_back and (not names or each["name"] in names)]


def opened(pages: list[corpus.Page]) -> Iterator[tuple[corpus.Page, Page]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find(), args=QUIET_FLAGS)
        for each in pages:
            with corpus.serve(each) as url, browser.new_context(viewport={"width": 1280, "height": 800}) as context:
                page = context.new_page()
                page.goto(url, wait_until="networkidle")
                yield each, page


def actions(pages: list[corpus.Page]) -> None:
    right, findings = Counter[bool](), 0
    for each, page in opened(pages):
        found = vflow_live.inspect(page, access=ACCESS)
        if each["action"] and found.suggested_path:
            hit = page.locator(found.suggested_path[-1]).and_(page.locator(each["action"])).count() > 0
        else:
            hit = not each["action"] and not found.suggested_path
        right[bool(each["action"])] += hit
        findings += len(found.findings)
        rules = [finding.rule for finding in found.findings]
        print(
            f"{'ok  ' if hit else 'MISS'} {each['name']:24} {found.inspection.audit.purpose[:110]} {rules}", flush=True
        )
    with_action = sum(bool(each["action"]) for each in pages)
    print(f"Right on {right.total()} of {len(pages)} pages, and on {right[True]} of the {with_action} with an action.")
    print(f"{findings / len(pages):.2f} findings a page.")


def mended(page: Page, finding: Finding) -> str:
    """What came of a finding's command: removed, remains, or none."""
    if not (fix := finding.fix).path:
        return "none"
    variant = vflow_live.optimize(page, fix.path, first=fix.first, strength=fix.strength or "normal", access=ACCESS)
    left = [each.rule for each in vflow_live.inspect(page, access=ACCESS).findings]
    variant.revert()
    return "remains" if finding.rule in left else "removed"


def seeded(pages: Iterable[tuple[corpus.Page, Page]], every: int, fix: bool) -> None:
    tried, caught, commands = Counter[str](), Counter[str](), Counter[str]()
    for place, (each, page) in enumerate(pages):
        steps = vflow_live.inspect(page, access=ACCESS).inspection.audit.steps
        named = next((step.selector for step in steps if step.role == "headline"), "h1, h2, h3 >> visible=true")
        own = page.locator(f"{each['action']} >> visible=true")
        chosen = own.and_(page.locator(steps[-1].selector)) if steps else own
        action = chosen if chosen.count() else own  # a label may allow several
        for fault in list(FAULTS)[place % every :: every]:
            page.reload(wait_until="networkidle")
            headline = page.locator(named).first.element_handle() if page.locator(named).count() else None
            if not headline and fault in ("decoration", "early", "headline", "covered", "cut"):
                continue
            action.first.evaluate(_SEED, [fault, headline])
            found = vflow_live.inspect(page, access=ACCESS)
            rules = [finding.rule for finding in found.findings]
            tried[fault] += 1
            caught[fault] += FAULTS[fault] in rules[:2]
            if FAULTS[fault] not in rules[:2]:
                print(f"MISS {each['name']:24} {fault:10} {rules} {found.inspection.audit.purpose[-70:]}", flush=True)
            elif fix and FAULTS[fault] not in _BEYOND_A_STYLESHEET:
                commands[outcome := mended(page, found.findings[rules.index(FAULTS[fault])])] += 1
                print(f"     {each['name']:24} {fault:10} {outcome}", flush=True)
    print(", ".join(f"{fault} {caught[fault]}/{count}" for fault, count in tried.items()))
    print(f"Among the first two findings: {caught.total()} of {tried.total()}.")
    if fix:
        offered = commands.total() - commands["none"]
        print(
            f"{commands['removed']} of {offered} commands removed their finding. {commands['none']} findings had none."
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=["actions", "seeded"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--held-back", action="store_true")
    parser.add_argument("--every", type=int, default=3)
    parser.add_argument("--fix", action="store_true")
    given = parser.parse_intermixed_args()
    chosen = labelled(given.names, given.held_back)
    if given.what == "actions":
        actions(chosen)
    else:
        seeded(opened([each for each in chosen if each["action"]]), given.every, given.fix)

"""Where the rules for the edits on offer land after seeded changes to a page, and on the other pages of its site.

python -m benchmarks.rebuilds [NAME ...] [--others N] [--show]
"""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click
from playwright.sync_api import Page, sync_playwright
from playwright.sync_api import TimeoutError as Timeout

from benchmarks import corpus
from vflow_live.attention.model import load_model
from vflow_live.browser.access import Access
from vflow_live.browser.chromium import QUIET_FLAGS, find
from vflow_live.browser.loader import opened
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.search.evaluator import Evaluator
from vflow_live.search.settings import Settings
from vflow_live.variant.selectors import SelectorWriter, Unshippable
from vflow_live.variant.stylesheet import CssEdit, written

CHANGES = "insert", "copy", "remove", "reorder", "restyle"
LANDINGS = "right", "copy", "nowhere", "wrong"
Rule = dict[str, str]
"""A selector and its guard."""
Counts = Counter[str]

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_LINKED = """() => [...new Set([...document.links]
    .filter(a => a.origin === location.origin && a.pathname.endsWith(".html") && a.pathname !== location.pathname)
    .map(a => a.origin + a.pathname))].sort()"""
_APPLIES = """rules => rules.some(({selector, guard}) =>
    document.documentElement.matches(":root" + guard) && document.querySelector(selector))"""


def rules_of(edits: Iterable[CssEdit]) -> list[Rule]:
    distinct = {(", ".join(each.selectors), "".join(edit.guard)) for edit in edits for each in edit.targets.values()}
    return [{"selector": selector, "guard": guard} for selector, guard in sorted(distinct)]


def trials(page: Page, rules: Sequence[Rule], kinds: Sequence[str], seed: int) -> list[dict[str, str]]:
    """The `kind`, `selector` and `landing` of each."""
    page.evaluate(_SCRIPT)
    return list(page.evaluate("asked => rebuilds.trials(asked)", {"rules": rules, "kinds": kinds, "seed": seed}))


def as_modules(page: Page, seed: int) -> None:
    page.evaluate(_SCRIPT)
    page.evaluate("seed => rebuilds.asModules(seed)", seed)


def _named(evaluator: Evaluator, counts: Counts, show: bool = False) -> list[CssEdit]:
    writer, named = SelectorWriter(evaluator.screen, None, Settings()), []
    for edit in evaluator.edits:
        counts["offered"] += 1
        try:
            named.append(writer.css_edit(edit))
        except Unshippable as reason:
            counts["without a selector"] += "selector" in str(reason)
            if "selector" in str(reason) and show:
                print("  no selector:", edit.description)
    written(named)  # cssutils must take them all
    return named


def _measure(page: Page, entry: corpus.Page, others: int, show: bool) -> Counts:
    counts: Counts = Counter()
    seed, path = sum(entry["name"].encode()), entry["goals"].get("item") or entry["goals"]["path"]
    linked = page.evaluate(_LINKED)
    with opened(page, None, Access()) as loader:
        evaluator = Evaluator(LivePage(loader.tab(), Request.checked(path), load_model()).screen(), Settings())
        named = _named(evaluator, counts, show)
        rules = rules_of(named)
        found = trials(page, rules, CHANGES, seed)
        as_modules(page, seed)
        found += trials(page, rules_of(_named(evaluator, Counter())), ["rehash"], seed)
    counts.update(f"{each['kind']} {each['landing']}" for each in found)
    counts.update(rules=len(rules), characters=sum(len(rule["selector"]) for rule in rules))
    for url in random.Random(seed).sample(linked, min(others, len(linked))):
        try:
            response = page.goto(url, timeout=10_000)
        except Timeout:
            continue
        if response and response.ok and rules:
            counts.update({"other pages": 1, "changed": (changed := page.evaluate(_APPLIES, rules))})
            if show and changed:
                print("  also on", url)
    if show:
        print("  guard", min(("".join(each.guard) for each in named), key=len, default=""))
        for selector in dict.fromkeys(rule["selector"] for rule in rules):
            wrong = {each["kind"] for each in found if each["selector"] == selector and each["landing"] == "wrong"}
            print("  ", selector, *(["WRONG after", *wrong] if wrong else []))
    return counts


def _table(counts: Counts) -> str:
    lines = ["| Change | Trials | " + " | ".join(LANDINGS) + " |"]
    kinds = (*CHANGES, "rehash")
    for name, chosen in [*((kind, [kind]) for kind in kinds), ("all", kinds)]:
        found = [sum(counts[f"{kind} {landing}"] for kind in chosen) for landing in LANDINGS]
        shares = (f"{each / max(sum(found), 1):.1%}" for each in found[:-1])
        lines.append(f"| {name} | {sum(found)} | {' | '.join(shares)} | {found[-1]} |")
    lines.append(f"Edits without a selector: {counts['without a selector']} of {counts['offered']}")
    lines.append(f"Characters in a selector: {counts['characters'] / max(counts['rules'], 1):.0f}")
    lines.append(f"Other pages changed: {counts['changed']} of {counts['other pages']}")
    return "\n".join(lines)


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--others", default=4, help="How many linked pages of each site to try the rules on.")
@click.option("--show", is_flag=True, help="List the guard and the selectors of each page that is not held back.")
def main(names: Sequence[str], others: int, show: bool) -> None:
    totals: dict[str, Counts] = defaultdict(Counter)
    viewport: Any = {"width": 1280, "height": 800}
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find(), args=QUIET_FLAGS) as browser,
    ):
        for entry in corpus.pages(names, having="goals"):
            with corpus.serve(entry) as url, browser.new_context(viewport=viewport) as context:
                started, page = time.monotonic(), context.new_page()
                page.goto(url)
                counts = _measure(page, entry, others, show and not entry["held_back"])
            totals["Held back" if entry["held_back"] else "Tuning"].update(counts)
            lost = f"{counts['without a selector']} of {counts['offered']} edits without a selector"
            print(f"{entry['name']}: {lost}, {time.monotonic() - started:.0f} s", flush=True)
    for name, counts in totals.items():
        print(f"\n{name}\n{_table(counts)}")


if __name__ == "__main__":
    main()

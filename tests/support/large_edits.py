"""A page, and a stylesheet for it with each kind of declaration that the moves write."""

from dataclasses import replace

from vflow_live.attention.model import load_model
from vflow_live.browser.driven import BorrowedTab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.page.edits import Change, Edit
from vflow_live.search.settings import Settings
from vflow_live.variant.selectors import SelectorWriter
from vflow_live.variant.stylesheet import written
from vflow_live.variant.verifier.parts import Scope

PAGE = """<!doctype html><title>Tents</title><link rel=icon href="data:,">
<style>body {{ margin: 0; font: 16px sans-serif; background: var(--paper, #fff) }} p {{ margin: 0 }}</style>{head}
<header><a class=join href=/join>Join</a></header>{pause}
<main><section class=pitch><h1>Dry nights</h1>{pause}
<div class=terms><p class=price>$240</p>{pause}<a class=buy href=/buy>Buy</a></div></section>{pause}
<section id=sizes><div><b>Solo</b></div>{pause}<div><i>Duo</i></div>{pause}<div><u>Family</u></div></section>{pause}
<section id=repairs><p>Free for life.</p></section></main>{pause}<footer>Tents Ltd</footer>{pause}"""
EDITS = [
    {".join": {"color": "#004488", "box-shadow": "0 -1px 0 #8884"}},
    {"h1": {"font-size": "calc(clamp(1rem, 2vw + 0.2rem, 3rem) * 1.25)", "text-wrap": "balance"}},
    {
        ".pitch": {"display": "flex", "flex-direction": "column", "reading-flow": "flex-visual"},
        ".terms": {"display": "contents"},
        ".price": {"order": "-1", "margin-block": "-8px 12px", "flex": "1 0 100%"},
    },
    {
        "#sizes": {"display": "grid", "grid-template-columns": "minmax(0, 1.5fr) minmax(0, 1fr)", "column-gap": "24px"},
        "#sizes > :has(b)": {"grid-row": "1 / span 2", "grid-column": "1 / -1", "order": "2"},
        "#sizes > :has(i)": {"padding-inline": "max(16px, (100% - 900px) / 2)"},
    },
    {
        ".buy": {"position": "fixed", "inset": "auto 8px 8px auto", "width": "calc(55% - 16px)", "z-index": "100"},
        "html": {"scroll-padding-bottom": "64px"},
        "body": {"padding-bottom": "56px"},
    },
]
RULES = {selector: declarations for edit in EDITS for selector, declarations in edit.items()}
VALUES = f"""Object.fromEntries(Object.entries({ {each: list(own) for each, own in RULES.items()} }).flatMap(
    ([selector, names]) => [...document.querySelectorAll(selector)].flatMap((element) =>
        names.map((name) => [`${{selector}} ${{name}}`, getComputedStyle(element).getPropertyValue(name)]))))"""
"""An expression for all that the edits set, on the elements that are there so far."""


def markup(head="", pause=""):
    """`pause` comes between all its parts."""
    return PAGE.format(head=head, pause=pause)


def stylesheet(page):
    """As it would ship for the open page."""
    tab, made = BorrowedTab.of(page), []
    with tab.held():
        writer = SelectorWriter(LivePage(tab, Request([]), load_model()).screen(), None, Settings())
        for rules in EDITS:
            changes = tuple(Change(tuple(tab.find(each)), tuple(own.items())) for each, own in rules.items())
            edit = writer.css_edit(Edit("layout", "arrangement", "An edit", changes, "all"))
            made.append(replace(edit, scope=Scope(min_width=600, font=16, spares_touch=".join" in rules)))
    return written(made)

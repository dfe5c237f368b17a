"""Edits with selectors for chosen elements of a live page, without a search."""

import contextlib

from tests.support.pages import FIXTURES
from vflow_live.attention.model import load_model
from vflow_live.browser.driven import BorrowedTab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.page.edits import Change, Edit
from vflow_live.search.settings import Settings
from vflow_live.variant.selectors import SelectorWriter, Unshippable

TRAILS = (FIXTURES / "rebuilds/trails.html").read_text("utf-8")
_SPACING = (("letter-spacing", "0.01px"),)


def edits_for(page, *edits, path=(), fresh=None, **settings):
    """Each edit is a selector, or a list of them for a move of several rules. None stands for one that cannot ship."""
    tab = BorrowedTab.of(page)
    with tab.held(), BorrowedTab.of(fresh).held() if fresh else contextlib.nullcontext():
        screen = LivePage(tab, Request(path), load_model()).screen()
        writer = SelectorWriter(screen, BorrowedTab.of(fresh) if fresh else None, Settings(**settings))
        found = []
        for rules in edits:
            groups = [tuple(tab.find(each)) for each in ([rules] if isinstance(rules, str) else rules)]
            edit = Edit("spacing", "scale", "Space it", tuple(Change(group, _SPACING) for group in groups), "tracking")
            try:
                found.append(writer.css_edit(edit))
            except Unshippable:
                found.append(None)
        return found


def matched(page, markup, css):
    """The words of the elements that the stylesheet's rules match in this markup."""
    page.set_content(markup)
    return page.evaluate(
        """css => { const sheet = new CSSStyleSheet(); sheet.replaceSync(css);
        const rules = [...sheet.cssRules].flatMap(media => [...media.cssRules]);
        return [...document.querySelectorAll(rules.map(rule => rule.selectorText).join())].map(e => e.textContent) }""",
        css,
    )

"""The edits that are on offer for a live page."""

import contextlib

from vflow_live.attention.model import load_model
from vflow_live.browser.driven import BorrowedTab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.rules.catalogue import AT_OWN_WIDTH, violations
from vflow_live.search.evaluator import Evaluator
from vflow_live.search.settings import Settings
from vflow_live.variant.selectors import SelectorWriter
from vflow_live.variant.stylesheet import written


@contextlib.contextmanager
def evaluating(page, path, **settings):
    tab = BorrowedTab.of(page)
    with tab.held():
        yield Evaluator(LivePage(tab, Request(path), load_model()).screen(), Settings(**settings))


def offered(page, path, start="", **settings):
    with evaluating(page, path, **settings) as evaluator:
        return [edit for edit in evaluator.edits if edit.description.startswith(start)]


def css_edit_of(evaluator, edit):
    return SelectorWriter(evaluator.screen, None, Settings()).css_edit(edit)


def shipped(page, path, start, **settings):
    """Link the first edit whose description starts so, which must break no rule, and return it with its CSS."""
    with evaluating(page, path, **settings) as evaluator:
        edit = next(edit for edit in evaluator.edits if edit.description.startswith(start))
        broken = violations(evaluator.page, *evaluator.layouts([(edit,)]), [edit], AT_OWN_WIDTH)
        rules = [each.rule.id for each in broken]
        assert not rules, rules
        css = written([css_edit_of(evaluator, edit)])
    page.add_style_tag(content=css)
    return edit, css


def box(page, selector):
    return page.locator(selector).first.bounding_box()

"""One given edit of a small page, taken through the checks that decide where it applies."""

import contextlib
from dataclasses import replace

from vflow_live.attention.model import load_model
from vflow_live.browser.access import Access
from vflow_live.browser.loader import opened
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.page.edits import Change, Edit
from vflow_live.variant.stylesheet import CssEdit, Target
from vflow_live.variant.verifier.themes import Themes


@contextlib.contextmanager
def screen_of(target, path=".price"):
    with opened(target, None, Access()) as loader:
        yield LivePage(loader.tab(), Request([path]), load_model()).screen()


def edit_on(screen, kind, declarations, selector=".price"):
    elements = tuple(screen.page.tab.injector.select(selector))
    edit = Edit(kind, "emphasis", "An edit", (Change(elements, tuple(declarations.items())),), kind)
    return CssEdit(edit, {elements: Target([selector])})


def themed(screen, edit):
    (scope,) = Themes(screen, screen.page.tab.conditions()).confined([edit.part()]).values()
    return replace(edit, scope=scope)

"""Whatever ends a session leaves a plain message, a restored page and the path."""

import pytest
from playwright.sync_api import expect

from benchmarks.studio import panel_beside
from vflow_live.studio import pairing
from vflow_live.studio.server import Server

CSS = ".price { font-size: 30px !important }"
EDIT = {"description": "Enlarge it", "detail": "about 9.9× · every width", "selector": ".price", "css": CSS, "on": True}
WORK = {
    "format": 1,
    "path": [
        {"name": "“A quiet kettle”", "selector": "h1", "element": 71},
        {"name": "“Only $49”", "selector": ".price", "element": 72},
    ],
    "locks": [],
    "strength": "normal",
    "viewport": [1280, 800],
    "variants": [{"css": CSS, "edits": [EDIT], "notes": [], "approach": "", "command": ""}],
    "chosen": 0,
    "after": True,
    "exhausted": False,
    "brief": "",
}
"""In the shape in which version 0.1 stored it."""
ENLARGED = "getComputedStyle(document.querySelector('.price')).fontSize === '30px'"


@pytest.fixture
def studio(open_studio, kettle):
    """A session with a path, and a stored variant that is on the page."""
    return working(open_studio(kettle(), work=WORK))


def resumed(studio):
    studio.press("Start on this tab")
    return working(studio)


def working(studio):
    studio.until(ENLARGED)
    assert studio.rest().steps.count() == 2
    assert studio.text("#worth-0") == f"{studio.text('#lift')} · Proposed · every width"
    return studio


def test_a_reload_and_a_server_that_stops_in_mid_search_then_a_closed_panel(studio, server, brake):
    top = studio.panel.locator("#middle").bounding_box()
    brake.set(stage="improved")
    studio.press("Optimize")
    brake.reached()
    studio.page.reload()
    expect(studio.notice).to_contain_text("reloaded, which stopped the search")
    brake.release()
    expect(working(studio).notice).to_be_visible()
    assert studio.panel.locator("#middle").bounding_box() == top
    studio.press("Dismiss")
    expect(studio.notice).to_be_hidden()

    brake.set(stage="improved")
    studio.press("Optimize")
    brake.reached()
    server.__exit__()
    expect(studio.notice).to_contain_text("The server stopped")
    studio.expect_restored()
    studio.press("Start on this tab")
    expect(studio.notice).to_contain_text("The server is not running")
    with Server(pairing.new_token()) as another:
        studio.panel.evaluate("(code) => chrome.storage.local.set({ code })", another.code)
        resumed(studio).panel.close()
        studio.expect_restored()


def test_a_suspended_worker_then_a_navigation_then_a_closed_tab(studio, extended, site):
    devtools = extended.new_cdp_session(studio.panel)
    devtools.send("ServiceWorker.enable")
    devtools.send("ServiceWorker.stopAllWorkers")
    expect(studio.notice).to_contain_text("Chrome suspended the extension")
    studio.expect_restored()  # by the page itself: the debugger was detached first
    resumed(studio)

    studio.page.evaluate("location.hash = 'top'")
    studio.page.goto(site.add("/other", "<h1>Another page</h1>"))
    expect(studio.notice).to_contain_text("went to another page")
    assert studio.page.locator("vflow-overlay").count() == 0
    studio.page.go_back(wait_until="commit")
    studio.expect_restored()
    resumed(studio)

    studio.page.close()
    expect(studio.notice).to_contain_text("The tab was closed")
    expect(studio.panel.locator("#kept")).to_contain_text("“A quiet kettle” → “Only $49”")


def test_closing_the_panel_in_the_middle_of_a_check_restores_width_and_scroll(studio):
    studio.page.mouse.wheel(0, 300)
    studio.until("scrollY === 300")
    studio.rest().panel.locator("#pasting summary").click()
    studio.panel.fill("#css", "h1 { font-size: 50px }")
    studio.press("Add as an edit")
    expect(studio.panel.locator("#edits > li")).to_have_count(2)
    studio.rest().press("Check now")
    studio.until("innerWidth < 1000")
    studio.panel.close()
    studio.until("!document.querySelector('vflow-overlay') && !document.adoptedStyleSheets.length")
    studio.page.wait_for_function(
        "(width) => innerWidth === width && scrollY > 250", arg=studio.original[2], polling=30
    )


def test_pairing(open_studio, kettle, server):
    studio = open_studio(kettle(), code=f"{server.port}-{pairing.new_token()}")
    expect(studio.notice).to_contain_text("refused the pairing code")
    assert studio.snapshot() == studio.original
    studio.panel.fill("#code", "hello")
    studio.press("Pair")
    expect(studio.notice).to_contain_text("not a pairing code")
    studio.panel.fill("#code", f" {server.code.upper()} ")
    studio.press("Pair")
    studio.rest()


def test_a_refusal_goes_when_a_page_loads_and_an_article_has_no_suggestion(extended, server, site):
    with extended.new_page() as page:
        page.goto("chrome://version/")
        with panel_beside(extended, page, code=server.code) as panel:
            expect(panel.locator("#notice")).to_contain_text("cannot work on this tab")
            page.goto(site.add("/", "<h1>On kettles</h1><p>They boil water, and some of them whistle.</p>"))
            expect(panel.locator("#notice")).to_be_hidden()
            panel.get_by_role("button", name="Start on this tab").click()
            expect(panel.locator("#purpose")).to_contain_text("no main action")
            expect(panel.locator("#suggested")).to_be_hidden()

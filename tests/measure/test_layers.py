"""Buttons that lie on, behind or outside other things, and pages that turn their own slides."""

import time

import pytest

import vflow_live
from vflow_live.attention.model import load_model
from vflow_live.browser.access import Access
from vflow_live.browser.loader import opened
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request

STYLE = """<!doctype html><style>body { font: 16px sans-serif; margin: 40px }
form, .card { position: relative; width: 400px }
button { position: absolute; border: 0; padding: 12px 24px; font: inherit }</style><h1>Lamps for every room</h1>"""


def kinds(page):
    return {each.text: each.kind for each in vflow_live.inspect(page).components}


def test_a_white_button_on_a_coloured_field_is_a_filled_button(page):
    page.set_content(
        f"{STYLE}<form><div><input style='width: 100%; height: 64px; border: 0; background: #07c'></div>"
        "<div><button style='top: 12px; right: 12px; background: #fff; color: #a00'>Start now</button></div></form>"
    )
    assert kinds(page)["Start now"] == "button"
    assert vflow_live.inspect(page).findings == []


def test_a_label_that_rolls_in_under_the_pointer_is_no_second_label(page):
    page.set_content(
        f"{STYLE}<button style='overflow: hidden; background: #136; color: #fff'><span>Book now</span>"
        "<span style='position: absolute; top: 100%; left: 24px'>Book now</span></button>"
    )
    assert kinds(page) == {"Lamps for every room": "text", "Book now": "button"}


@pytest.mark.parametrize(("level", "shows"), [(1, False), (3, True)])
def test_a_button_behind_its_card_is_no_component_below_the_fold_either(level, shows, page):
    page.set_content(
        f"{STYLE}<div class=card style='margin-top: 1000px'>"
        "<div style='position: relative; z-index: 2; height: 120px; background: #eee'><h2>Arc lamp</h2></div>"
        f"<button style='z-index: {level}; bottom: 4px; background: #136; color: #fff'>Add to cart</button></div>"
    )
    assert any(each.text == "Add to cart" for each in vflow_live.inspect(page, ["h2"]).components) == shows


def test_a_word_that_is_said_twice_stays_so(page):
    page.set_content("<h1>Bora<br>Bora</h1><p>Sun</p>")
    assert "Bora Bora" in kinds(page)


def test_a_tint_that_blends_hides_nothing(page):
    page.set_content(
        f"{STYLE}<div class=card style='height: 200px'><h2 style='position: absolute; z-index: 1'>Arc lamp</h2>"
        "<div style='position: absolute; inset: 0; z-index: 2; background: tan; mix-blend-mode: multiply;"
        "pointer-events: none'>"
    )
    assert "Arc lamp" in kinds(page)


def test_a_step_that_a_long_timer_brings_is_waited_for(site):
    script = "setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<p id=late>$9</p>'), 2600)"
    found = vflow_live.inspect(site.add("/", f"<h1>Lamps</h1><script>{script}</script>"), ["#late"])
    assert "$9" in [each.text for each in found.components]


def test_a_carousel_stops_once_our_own_load_is_measured(site):
    script = """window.turns = 0; window.answered = new Promise((done) => addEventListener("ask", () => {
        setInterval(() => turns++, 1000); setTimeout(() => turns++, 2500); setTimeout(done, 2000, "short") }))"""
    with opened(site.add("/", f"<h1>Lamps</h1><script>{script}</script>"), None, Access()) as loader:
        LivePage(tab := loader.tab(), Request(), load_model()).screen().look()

        def value(expression):
            return tab.send("Runtime.evaluate", {"expression": expression, "awaitPromise": True})["result"]["value"]

        assert value("dispatchEvent(new Event('ask')), answered") == "short"
        time.sleep(0.7)
        assert value("turns") == 0

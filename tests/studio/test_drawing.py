"""Marking the page by pointer and keyboard, and rates that agree with `inspect`."""

import time
from itertools import pairwise

import numpy as np
from playwright.sync_api import expect

import vflow_live
from tests.studio.conftest import eventually
from vflow_live.base.numbers import percent

TITLE, LEDE, PRICE, BUY = "“A quiet kettle”", "“It boils a litre in three minutes…”", "“Only $49”", "“Buy now”"


def rate_of(page, url, path, **options):
    page.goto(url)
    return percent(vflow_live.inspect(page, path, **options).to_dict()["match_rate"], 1e-4)


def sketch(studio, corners, speed, lift=True):
    """Straight lines at so many pixels a millisecond, by the events' own clock."""
    session, clock = studio.page.context.new_cdp_session(studio.page), time.time()
    points = np.concatenate([np.linspace(a, b, 12) for a, b in pairwise(corners)])
    times = clock + np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)]) / speed / 1000
    kinds = ["mousePressed", *["mouseMoved"] * (len(points) - 1)]
    events = [*zip(kinds, points.tolist(), times.tolist(), strict=True)]
    for kind, (x, y), when in events + [("mouseReleased", *events[-1][1:])] * lift:
        pressed = {"button": "left", "buttons": int(kind != "mouseReleased"), "clickCount": 1}
        session.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "timestamp": when, **pressed})


def test_strokes_and_the_list(open_studio, kettle, page, site):
    studio = open_studio(url := kettle()).rest()
    panel, (title, price, buy) = studio.panel, map(studio.middle, ["h1", ".price", ".buy"])
    sketch(studio, [title, price, buy], speed=2)
    expect(studio.steps).to_have_text([TITLE, PRICE, BUY])
    sketch(studio, [title, price, buy], speed=0.2, lift=False)
    expect(studio.steps).to_have_text([TITLE, LEDE, PRICE, BUY])
    expect(panel.locator("#rate")).to_have_text(rate_of(page, url, ["h1", ".lede", ".price", ".buy"]))
    expect(panel.locator(".chance.weakest")).to_have_count(1)
    studio.page.mouse.up()
    studio.page.mouse.move(5, 5)
    studio.rest().press("Undo")
    expect(studio.steps).to_have_text([TITLE, PRICE, BUY])

    panel.locator("#steps li").last.drag_to(panel.locator("#steps li").first)
    expect(studio.steps).to_have_text([BUY, TITLE, PRICE])
    expect(panel.locator("#rate")).to_have_text(rate_of(page, url, [".buy", "h1", ".price"]))
    panel.get_by_label(f"Move {BUY} later").focus()
    panel.keyboard.press("Enter")
    expect(studio.steps).to_have_text([TITLE, BUY, PRICE])
    panel.keyboard.press("Enter")
    expect(studio.steps).to_have_text([TITLE, PRICE, BUY])
    studio.rest().page.mouse.click(*price)
    expect(studio.steps).to_have_text([TITLE, BUY])
    assert "/basket" not in [path for path, _ in site.requests]


def test_keyboard_region_and_a_second_screen(open_studio, kettle, page):
    studio = open_studio(url := kettle()).rest()
    for key in ["Tab", "Enter", "ArrowDown", "l", "ArrowDown", "Space"]:
        studio.page.keyboard.press(key)
    expect(studio.steps).to_have_text([TITLE, PRICE])
    expect(studio.panel.locator("#locks .name")).to_have_text([LEDE])

    studio.choose("Region")
    sketch(studio, [(900, 400), (800, 250)], speed=1)
    expect(studio.steps).to_have_count(3)
    assert studio.rest().text("#rate") == rate_of(page, url, ["h1", ".price", 5], regions=["800,250,100,150"])
    studio.page.keyboard.press("Backspace")
    expect(studio.steps).to_have_count(2)

    studio.rest().page.evaluate("scrollTo(0, 1000)")
    expect(studio.panel.locator("#component")).to_contain_text("Made to last")
    studio.rest().pick("h2")
    assert studio.text("#rate") == rate_of(page, url, ["h1", ".price", "h2"])
    assert "below the fold" in studio.text("#remarks")
    assert studio.page.evaluate("scrollY") == 1000


def test_the_overlay_and_the_page_leave_each_other_alone(open_studio, kettle, page):
    hostile = """html > :not(body, head), [popover] { display: none !important; background: red !important }
    ::backdrop { background: #000 !important } svg, canvas, div { visibility: hidden !important }
    .buy:hover { font-size: 90px } html { zoom: 1.1 }"""
    shadowed = "<section><template shadowrootmode=open><b>&lt;img src=x&gt;</b></template></section>"
    studio = open_studio(
        url := kettle(shadowed, hostile + "section { position: fixed; top: 400px; right: 90px }")
    ).rest()
    panel, photograph = studio.panel, studio.photograph
    assert (photograph()[700, 900] == 255).all()
    x, y = studio.middle("h1")
    studio.pick("h1", "section b", ".buy")
    expect(studio.steps.nth(1)).to_have_text("“<img src=x>”")
    marks = np.argwhere((photograph() == (216, 27, 102)).all(axis=2))
    assert abs(marks[:, 0].min() - y) < 40
    headline = np.s_[round(y) - 20 : round(y) + 20, round(x) - 20 : round(x) + 20]
    plain = photograph()[headline]
    panel.get_by_role("switch", name="Heatmap").check()
    panel.get_by_role("switch", name="Predicted flow").check()
    panel.locator("#viewport").select_option("1920x1080")
    studio.until("innerWidth === 1920")
    expect(panel.locator("#scale")).to_contain_text("%")
    expected = rate_of(page, url, ["h1", "section b", ".buy"], viewport="1920x1080")
    assert studio.rest().text("#rate") == expected
    panel.locator("#viewport").select_option("1280x800")
    studio.until("innerWidth === 1280")
    studio.rest()
    eventually(lambda: (photograph()[headline] != plain).mean() > 0.5)

    studio.page.reload()
    expect(panel.locator("#undo")).to_be_disabled()
    assert studio.rest().text("#rate") == rate_of(page, url, ["h1", "section b", ".buy"])
    for layer in ("Heatmap", "Predicted flow"):
        panel.get_by_role("switch", name=layer).uncheck()


def test_browsing_a_step_that_has_gone_and_zoom(open_studio, kettle, site):
    studio = open_studio(
        kettle("<details><summary>More</summary>In five colours</details>", "footer { display: none }")
    )
    studio.rest().choose("Browse")
    studio.page.click("summary")
    studio.choose("Path")
    expect(studio.panel.locator("#component")).to_contain_text("In five colours")
    studio.rest().pick("h1", ".price", ".buy")
    kettle(style=".price { display: none }")
    studio.page.reload()
    expect(studio.notice).to_contain_text(f"{PRICE} is not on the page now")
    studio.panel.get_by_label(f"Remove {PRICE}").press("Enter")
    expect(studio.panel.locator("#rate")).to_contain_text("%")

    studio.rest()  # the viewport holds against zoom, and the zoom comes back
    tab = "Number(new URLSearchParams(location.search).get('tab'))"
    studio.panel.evaluate(f"chrome.tabs.setZoom({tab}, 1.25)")
    studio.panel.wait_for_function(
        f"() => (chrome.tabs.getZoom({tab}).then((z) => (window.zoom = z)), window.zoom === 1)"
    )
    studio.until("innerWidth === 1280")
    studio.press("Stop")
    expect(studio.notice).to_contain_text("restored")
    assert studio.panel.evaluate(f"chrome.tabs.getZoom({tab})") == 1.25
    studio.panel.evaluate(f"chrome.tabs.setZoom({tab}, 0)")

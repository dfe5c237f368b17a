"""Draw, optimize, toggle, export, reload and reset."""

import re
import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect

import vflow_live
from vflow_live.base.files import bundled
from vflow_live.base.numbers import percent
from vflow_live.browser.targets import reachable
from vflow_live.studio import pairing
from vflow_live.studio.server import Server

PATH = ["h1", ".price", ".buy"]
LOOKS = "[...document.querySelectorAll('body *')].map((e) => [e.offsetTop, e.offsetWidth, e.offsetHeight]).join()"
FIRST_WORD = """() => { window.said = new Promise((resolve) => {
  new MutationObserver(([{ target }]) => resolve(target.textContent)).observe(window.copy, { childList: true }) }) }"""
"""The button says it only for a moment."""


@pytest.fixture
def url():
    with reachable(bundled("fixtures/pages/product-promotion")) as fixture:
        yield fixture


def test_the_whole_journey(open_studio, extended, url, page):
    studio = open_studio(url).rest()
    panel, plain = studio.panel, studio.page.evaluate(LOOKS)
    address = studio.page.url
    studio.pick(*PATH)
    assert studio.page.url == address, "a link was followed"
    page.goto(url)
    before = percent(vflow_live.inspect(page, PATH).to_dict()["match_rate"])
    assert studio.text("#rate") == before

    studio.press("Optimize")
    studio.result()
    after, edited = studio.text("#rate"), studio.page.evaluate(LOOKS)
    assert studio.text("#was") == before
    assert float(after[:-1]) > float(before[:-1])
    assert edited != plain

    studio.choose("Before")
    assert studio.page.evaluate(LOOKS) == plain
    studio.choose("After")
    assert studio.page.evaluate(LOOKS) == edited

    with panel.expect_download() as download:
        studio.press("Download")
    css = Path(download.value.path()).read_text()
    page.evaluate("(css) => (document.adoptedStyleSheets = [new CSSStyleSheet()])[0].replaceSync(css)", css)
    assert percent(vflow_live.inspect(page, PATH).to_dict()["match_rate"]) == after
    panel.bring_to_front()
    panel.evaluate(FIRST_WORD)
    studio.press("Copy CSS")
    assert panel.evaluate("said") == "Copied"
    panel.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'pasted'}))")
    panel.locator("#pasted").press("ControlOrMeta+v")
    expect(panel.locator("#pasted")).to_have_value(css)
    words = shlex.split(studio.text("#command"))
    assert words[:4] == ["vflow", "optimize", address, "--path"]
    assert [page.locator(word).text_content() for word in words[4::2]] == [page.text_content(each) for each in PATH]

    studio.page.reload()
    studio.until(f"{LOOKS} === {edited!r}")
    studio.rest()
    assert (studio.steps.count(), studio.text("#was"), studio.text("#rate")) == (3, before, after)

    strongest = panel.locator("#edits input").first
    strongest.uncheck()
    expect(panel.locator("#rate")).not_to_have_text(after)
    assert studio.rest().page.evaluate(LOOKS) != edited
    strongest.check()
    assert studio.rest().text("#rate") == after

    with extended.expect_page() as opened:
        studio.press("Open report")
    report = opened.value.frame_locator("iframe")
    expect(report.locator(".figure").first).to_contain_text(re.compile(f"{before}.*{after}", re.S))
    expect(report.locator(".slider")).to_have_attribute("style", re.compile("--split"))  # its script has run
    opened.value.close()

    studio.page.bring_to_front()
    studio.press("Reset")
    studio.expect_restored()
    studio.press("Start on this tab")
    assert studio.rest().steps.count() == 0
    assert studio.page.evaluate(LOOKS) == plain


def test_cancel_then_a_lock_then_another_variant(open_studio, plans, brake):
    studio = open_studio(plans(gap=40)).rest().pick("#firm .price", "#firm a")
    panel, plain = studio.panel, studio.snapshot()
    brake.set(stage="improved")
    studio.press("Optimize")
    link = brake.reached()
    studio.press("Cancel")
    assert link.cancelling.wait(60)
    brake.release()
    expect(studio.notice).to_contain_text("Cancelled")
    assert studio.rest().snapshot() == plain

    studio.choose("Lock")
    studio.page.mouse.click(*studio.middle("h1"))
    expect(panel.locator("#locks .name")).to_have_text(["“Plans for every team”"])
    panel.get_by_label("Strength").select_option("bold")
    studio.press("Optimize")
    assert re.search(r"--lock '?[^-]*h1'? --strength bold$", studio.result().text("#command"))
    assert studio.page.evaluate("getComputedStyle(document.querySelector('h1')).fontSize") == "32px"
    first = studio.text("#edits")
    studio.press("Try another")
    expect(panel.locator("#approach")).to_contain_text("2 of", timeout=90_000)
    assert studio.rest().text("#edits") != first
    studio.press("Remove all")
    expect(panel.locator("#result")).to_be_hidden()
    assert studio.rest().snapshot() == plain


def test_a_strict_studio_says_so_and_agrees_with_the_command(open_studio, kettle, page):
    with Server(pairing.new_token(), strict=True) as server:
        studio = open_studio(url := kettle(), server.code).rest().pick(*PATH)
        page.goto(url)
        assert studio.text("#goal") == "Predicted strict match rate"
        assert studio.text("#rate") == percent(vflow_live.inspect(page, PATH, strict=True).to_dict()["match_rate"])
        studio.press("Optimize")
        assert "--strict" in studio.result().text("#command")


def test_after_a_link_within_the_page_rates_are_from_there(open_studio, kettle, page):
    studio = open_studio(url := kettle(style="footer { margin-top: 500px }")).rest()
    studio.page.evaluate("location.hash = document.querySelector('footer').id = 'more'")
    expect(studio.panel.locator("#component")).to_contain_text("Made to last")
    studio.rest().pick(".promise")
    page.goto(url)
    expected = vflow_live.inspect(page, [".promise"], start="footer").to_dict()["match_rate"]
    assert studio.text("#rate") == percent(expected)

    studio.page.evaluate("history.replaceState(null, '', '#')")  # which scrolls nothing
    from_the_top = percent(vflow_live.inspect(page, [".promise"]).to_dict()["match_rate"])
    assert from_the_top != percent(expected)
    expect(studio.panel.locator("#rate")).to_have_text(from_the_top)

    studio.rest().choose("Start")
    studio.page.mouse.click(*studio.middle("h2"))
    expect(studio.panel.locator("#locks")).to_contain_text("Visitors begin at“Made to last”")
    expected = vflow_live.inspect(page, [".promise"], start="h2").to_dict()["match_rate"]
    assert studio.rest().text("#rate") == percent(expected)

"""From a finding or the suggested path to a result, and what the panel says of each edit."""

import json
import shlex

import numpy as np
from click.testing import CliRunner
from playwright.sync_api import expect

import vflow_live
from tests.studio.conftest import eventually
from vflow_live.base.numbers import percent
from vflow_live.cli import vflow

PLACES = "[...document.querySelectorAll('main :is(button, input)')].filter((e) => e.checkVisibility() && e.closest('#top, #drawing, footer')).map((e) => [e.id, e.offsetLeft, e.getBoundingClientRect().top])"  # noqa: E501
WIDE = "[...document.querySelectorAll('.plan a')].map((each) => each.offsetWidth > 200)"
SPOTLIGHT = (22, 104, 227)
BANNER = """<div id="consent" role="dialog" style="position: fixed; inset: 45% 0 0; padding: 30px; background: #eee">
We use cookies to improve your experience. <button>Accept all</button></div>"""


def lit(studio):
    """The rows of the page in which an edit is highlighted."""
    return np.nonzero((studio.photograph() == SPOTLIGHT).all(axis=2))[0].tolist()


def test_switches_leave_labels_and_controls_in_place_and_only_this_one(open_studio, extended, plans, tmp_path):
    studio = open_studio(plans(gap=620)).rest()
    panel, plain = studio.panel, studio.snapshot()[:2]
    studio.page.mouse.wheel(0, 400)
    studio.until("scrollY === 400")
    expect(panel.locator("#component")).to_contain_text("Choose Team")
    studio.rest().pick("#team .price", "#team a").press("Optimize")
    studio.result()
    assert panel.locator("#edits > li").count() >= 2
    assert studio.page.evaluate(WIDE) == [True] * 3

    places = panel.evaluate(PLACES)
    labels = [studio.text(f"#worth-{place}").split(" ")[0] for place in range(2)]
    for place in range(2):
        panel.locator(f"#edit-{place}").uncheck()
        assert [studio.rest().text(f"#worth-{each}").split(" ")[0] for each in range(2)] == labels
        assert panel.evaluate(PLACES) == places
    studio.press("Undo")
    expect(panel.locator("#edit-1")).to_be_checked()

    with extended.expect_page() as opened:
        studio.rest().press("Open report")
    expect(opened.value.frame_locator("iframe").locator(".close-up").first).to_be_attached()
    opened.value.close()
    studio.page.bring_to_front()

    buttons = panel.locator("#edits > li", has_text="Choose Solo").filter(has_text="Only this one").first
    studio.rest()
    buttons.locator(".words").click()
    studio.until("document.querySelector('#team a').getBoundingClientRect().bottom <= innerHeight")
    studio.rest()
    assert abs(np.mean(eventually(lambda: lit(studio))) - studio.middle("#team a")[1]) < 20
    buttons.get_by_text("Only this one").click()
    expect(panel.locator("#command")).to_contain_text("--separate", timeout=90_000)
    assert studio.rest().page.evaluate(WIDE)[::2] == [False, False]
    ran = CliRunner().invoke(vflow, [*shlex.split(studio.text("#command"))[1:], "--out", str(tmp_path)])
    assert ran.exit_code == 0, ran.output
    edits = json.loads((tmp_path / "result.json").read_text())["edits"]
    assert [edit["description"] for edit in edits] == panel.locator("#edits .words").all_text_contents()

    footer = panel.locator("#undo").bounding_box()
    studio.press("Clear")
    expect(panel.locator("#result")).to_be_hidden()
    assert studio.rest().snapshot()[:2] == plain
    assert panel.locator("#undo").bounding_box() == footer


def test_findings_and_the_suggested_path_on_a_phone(open_studio, plans, page):
    studio = open_studio(url := plans(gap=0, more=BANNER)).rest()
    panel = studio.panel
    expect(panel.locator("#findings li").first).to_contain_text("banner")
    studio.press("Show the page as a phone")
    studio.until("innerWidth === 390 && devicePixelRatio === 3 && matchMedia('(pointer: coarse)').matches")
    studio.rest().press("Use and optimize")
    studio.result()
    assert "iPhone" in studio.page.evaluate("navigator.userAgent")
    assert studio.text("#origin") == "Suggested path"
    expect(studio.page.locator("#consent")).to_be_hidden()
    words = shlex.split(studio.text("#command"))
    assert words[-4:] == ["--viewport", "phone", "--hide", "#consent"]
    fresh = vflow_live.inspect(url, words[4:-4:2], viewport="phone", access=vflow_live.Access(hide=["#consent"]))
    assert studio.text("#was") == percent(fresh.to_dict()["match_rate"], 1e-4)

    studio.press("Stop")
    studio.expect_restored()
    studio.until("!navigator.userAgent.includes('iPhone') && !matchMedia('(pointer: coarse)').matches")

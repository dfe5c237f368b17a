import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.reports import faults_of
from vflow_live.base.numbers import percent
from vflow_live.measure.results import Inspection
from vflow_live.page.images import decode
from vflow_live.report.document import link_back
from vflow_live.report.inspection import inspection_report
from vflow_live.report.optimization import optimization_report
from vflow_live.variant.results import AppliedEdit, DroppedEdit

HOSTILE = "</script></title>\"'><img src=/x onerror=alert(1)>{{ 7 * 7 }}"


@pytest.fixture
def show(page, site):
    """Opens a report, and fails the test if it logs an error, breaks its own policy or requests anything."""
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: requests.append(request.url))
    yield lambda report: page.goto(site.add("/report.html", report))
    assert problems == []
    assert {url.rsplit("/", 1)[-1] for url in requests if not url.startswith("data:")} == {"report.html"}


def before_share(page):
    """How much of the slider's width shows the red paper of the page before."""
    pixels = decode(page.locator(".slider").screenshot())
    return ((pixels[..., 0] > 240) & (pixels[..., 2] < 20)).any(0).mean()


def test_the_slider_follows_the_mouse_the_keyboard_and_the_buttons(page, show):
    show(optimization_report(samples.optimization()))
    box = page.locator(".slider").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 50)
    page.mouse.up()
    assert before_share(page) == pytest.approx(0.75, abs=0.01)
    page.keyboard.press("Home")
    assert before_share(page) < 0.01
    page.get_by_role("button", name="Before", exact=True).click()
    assert before_share(page) > 0.99
    page.get_by_role("button", name="Side by side").click()
    assert before_share(page) == pytest.approx(0.48, abs=0.02)


def test_the_path_is_on_both_sides_until_switched_off(page, show):
    show(optimization_report(samples.optimization()))
    assert page.locator(".path .label:visible text").all_text_contents() == ["1", "2", "3"] * 2
    page.get_by_label("Show the path").uncheck()
    expect(page.locator(".path .label:visible")).to_have_count(0)


def test_the_optimization_report_gives_the_figures_and_the_edits(page, show):
    result = samples.optimization()
    before, after = result.before[0].forecast, result.after[0].forecast
    after = replace(after, weakest=1, thief=4, best_order=[6, 7, 5], best_rate=0.42)
    show(optimization_report(replace(result, after=[replace(result.after[0], forecast=after)])))
    expect(page.locator(".figure")).to_have_text("0.03% → 1.2% 40× with 1 edit")
    expect(page.locator(".steps .number")).to_have_text(
        [f"{percent(was)} → {percent(now)}" for was, now in zip(before.steps, after.steps, strict=True)]
    )
    for words in (
        f"90% range {percent(after.low)} to {percent(after.high)}",
        "within 15 looks (about 7.5 seconds)",
        "in its turn",
        "The weakest step is “From $129”. There, “Lamp” steals the gaze.",
        "“From $129”, then “Golden hour”, then “Order yours” would reach a predicted 42%",
        "40× Enlarge the price Size · 768 px and wider",
        "The menu would wrap at 800 px.",
        "White space 0.250 → 0.125",
        "on a fresh load Widths 360, 1280 px",
        "Viewports 800 × 500",
        "may match on other pages",
        "an A/B test is the proof",
    ):
        expect(page.locator("body")).to_contain_text(words, use_inner_text=True)


def test_the_copy_button_copies_the_stylesheet_exactly(page, show):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    show(optimization_report(samples.optimization()))
    page.get_by_role("button", name="Copy").last.click()
    expect(page.locator(".copy").last).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == samples.CSS


def test_a_report_without_edits_says_so(page, show):
    show(optimization_report(samples.optimization(edits=[], css="", after=[samples.view(rate=0.02)])))
    expect(page.locator(".figure")).to_have_text("2% No edit helps")
    expect(page.locator(".slider, .listing")).to_have_count(0)
    expect(page.locator(".picture")).to_have_count(1)


def test_each_viewport_has_its_own_rate_notes_and_slider(page, show):
    phone = samples.view(samples.BOXES[:3], samples.TEXTS[:3], size=(390, 600), rate=0.5)
    result = samples.optimization()
    edits = [*result.edits, *[replace(result.edits[0], viewport="390x600")] * 2]
    after = replace(phone, forecast=replace(phone.forecast, rate=0.52), notes=["For the phone."])
    show(
        optimization_report(replace(result, before=[*result.before, phone], after=[*result.after, after], edits=edits))
    )
    expect(page.locator(".viewport > h2")).to_have_text(["800 × 500 0.03% → 1.2% 40×", "390 × 600 50% → 52% 1.04×"])
    expect(page.locator(".edits .chip")).to_have_text(["Edit 1", "Edit 2", "Edit 3"])
    expect(page.locator(".figure")).to_have_text(["0.03% → 1.2% 40× with 1 edit", "50% → 52% 1.04× with 2 edits"])
    expect(page.locator("h2:has-text('390 × 600') + .notes")).to_have_text("For the phone.")
    expect(page.locator(".slider.apart")).to_have_count(1)


def test_a_report_gives_the_time_of_its_run(page, show):
    start = datetime.now(UTC).replace(second=0, microsecond=0)
    show(optimization_report(samples.optimization()))
    made = datetime.strptime(page.locator("footer p").last.inner_text(), "Made on %Y-%m-%d at %H:%M %Z.")
    assert start <= made.replace(tzinfo=UTC) <= datetime.now(UTC)


def hostile_reports():
    words = {"target": HOSTILE, "final_url": HOSTILE, "title": HOSTILE}
    views = [
        replace(samples.view(texts=[HOSTILE] * 8), groups=samples.inspection(HOSTILE).view.groups, notes=[HOSTILE])
    ]
    yield inspection_report(Inspection(view=views[0], notes=[HOSTILE], **words))
    yield optimization_report(
        samples.optimization(
            before=views,
            after=views,
            edits=[AppliedEdit(HOSTILE, HOSTILE, HOSTILE * 2, HOSTILE, None, None, 2, "800x500")],
            shared_notes=[HOSTILE],
            dropped=[DroppedEdit(HOSTILE, HOSTILE)],
            css=HOSTILE,
            settings={HOSTILE: HOSTILE},
            energy={HOSTILE: (1, 0)},
            **words,
        )
    )


def test_text_from_the_page_stays_text_and_fits_a_phone(page, show):
    page.set_viewport_size({"width": 360, "height": 700})
    for report in hostile_reports():
        show(report)
        assert "<img" not in report
        assert page.title().startswith(HOSTILE)
        expect(page.locator("h1")).to_have_text(HOSTILE)
        expect(page.locator("script")).to_have_count(1)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_markers_can_be_read_on_a_phone_and_the_picture_can_be_enlarged(page, show):
    page.set_viewport_size({"width": 390, "height": 700})
    show(link_back(optimization_report(samples.optimization()), "../index.html?a&b", "<All>"))
    expect(page.get_by_role("link", name="<All>")).to_have_attribute("href", "../index.html?a&b")
    label, picture = page.locator(".path .label:visible").last, page.locator(".picture").last
    expect(label).to_have_attribute("transform", re.compile("scale"))
    assert label.locator("text").bounding_box()["height"] >= 11
    handle = page.locator(".handle").bounding_box()
    assert handle["y"] + handle["height"] <= picture.bounding_box()["y"]
    page.get_by_role("button", name="Enlarge").click()
    assert picture.bounding_box()["width"] == 800
    assert faults_of(page) == []

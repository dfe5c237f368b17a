import shlex
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import vflow_live
from tests.support import samples
from tests.support.landing import landing
from tests.support.reports import faults_of
from vflow_live.base.numbers import percent
from vflow_live.measure.results import Inspection
from vflow_live.page.components import Box
from vflow_live.report.inspection import inspection_report

HOSTILE = "&lt;/script>&lt;img src=x> '$(id)'"
LONG = "a-very-long-name-" * 5


@pytest.fixture(scope="module")
def spoilt(browser):
    rows = "".join(f'<p class="{LONG}{letter}">Row {letter}</p>' for letter in "abcdefghijklmn")
    html = landing(".go { background: none } .row { margin-top: 700px }", rows, ("A lamp", HOSTILE, "More", "About"))
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.set_content(html)
        return vflow_live.inspect(page), vflow_live.inspect(page, ["h1", ".other"])


def test_it_opens_with_the_findings_each_marked_and_with_its_command(page, spoilt):
    found = spoilt[0]
    page.set_viewport_size({"width": 390, "height": 700})
    page.set_content(inspection_report(found.inspection))
    expect(page.locator(".faults h3")).to_have_text([each.message for each in found.findings])
    expect(page.locator(".faults pre")).to_have_text([each.command for each in found.findings])
    expect(page.locator(".faults .copy").first).to_be_in_viewport()
    assert page.locator("#marked .label text").all_text_contents() == ["1", "2"]
    assert page.locator(".components code").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth + 1)")
    expect(page.locator(".components .copy").first).to_be_visible()
    assert faults_of(page) == []


def test_on_a_phone_the_tapped_finding_is_enlarged_and_numbers_do_not_bury_the_picture(page, spoilt):
    found = spoilt[0].inspection
    more = [replace(found.audit.findings[0], command=None, boxes=[Box(x, 300, 60, 30)]) for x in (100, 1150)]
    crowd = [replace(each, box=Box(each.number * 40, 90, 30, 30)) for each in found.view.components]
    view = replace(found.view.cropped(240), components=crowd)
    page.set_viewport_size({"width": 390, "height": 700})
    page.set_content(inspection_report(replace(found, audit=replace(found.audit, findings=more))))
    expect(page.locator(".remedy")).to_contain_text([each.help for each in more])
    expect(page.locator(".faults .command")).to_have_count(0)
    page.get_by_role("button", name="Show finding 2").click()
    page.locator(".faults li").first.hover()
    page.locator("#marked .zoom").click()
    expect(page.locator("#marked [data-mark='2'] .label")).to_be_in_viewport(ratio=0.9)

    page.set_content(inspection_report(replace(found, view=view)))
    expect(page.locator("#marked .label[transform]")).not_to_have_count(0)
    expect(page.locator(".numbered .label[transform]")).to_have_count(0)


def test_the_bar_with_the_command_never_covers_the_focused_row(page, spoilt):
    page.set_viewport_size({"width": 390, "height": 500})
    page.set_content(inspection_report(spoilt[0].inspection))
    page.locator(".choose").first.click()
    page.locator(".components").evaluate("list => scrollBy(0, list.getBoundingClientRect().top - 200)")
    for _ in range(8):
        page.keyboard.press("ArrowDown")
        row = page.locator("tr:focus").bounding_box()
        assert row["y"] + row["height"] <= page.locator(".built").bounding_box()["y"] + 1


def test_a_path_over_two_screens_has_one_rate(page, spoilt):
    found = spoilt[1]
    page.set_content(inspection_report(found.inspection))
    expect(page.locator(".figure")).to_have_text(percent(found.match_rate(found.inspection.view.path)))
    assert shlex.split(page.locator(".asked pre").inner_text())[-4:] == ["--path", "h1", "--path", ".other"]


def test_chosen_components_become_a_command_and_sorting_shows_the_top(page, spoilt):
    page.set_content(inspection_report(spoilt[0].inspection))
    rows = page.locator(".components tbody tr")
    for words in ("About", "Row n", "A lamp", "About"):
        rows.filter(has_text=words).locator(".choose").click()
    [last] = (each.selector for each in spoilt[0].components if each.text == "Row n")
    assert shlex.split(page.locator(".built code").inner_text())[5:] == ["--path", last, "--path", "h1"]
    rows.filter(has_text="Row n").locator(".copy").click()
    assert page.evaluate("getSelection().toString()").strip() == last
    rows.last.scroll_into_view_if_needed()
    assert page.locator(".components").evaluate("list => list.scrollTop") > 0
    page.get_by_role("button", name="No.").dispatch_event("click")
    assert page.locator(".components").evaluate("list => list.scrollTop") == 0


def test_every_layer_can_be_switched(page):
    page.set_content(inspection_report(samples.inspection()))
    switches = page.locator("[data-shows]").all()
    assert len(switches) == 6
    for switch in switches:
        layer = page.locator(f"svg [data-layer={switch.get_attribute('data-shows')}]").first
        switch.check()
        expect(layer).to_be_visible()
        switch.uncheck()
        expect(layer).to_be_hidden()


def test_the_table_lists_present_components_and_is_linked_to_the_picture(page):
    result = samples.inspection()
    page.set_content(inspection_report(result))
    page.get_by_role("button", name="No.").click()
    expect(page.locator("tbody .chip")).to_have_text(["0", "1", "2", "3", "5", "6", "7"])
    assert "Off screen" not in page.content()
    row, prediction = page.locator("tbody tr").nth(4), result.view.prediction
    figures = [percent(values[5], 0.001) for values in (prediction.share, prediction.seen, prediction.first)]
    expect(row.locator("td")).to_have_text(["5", *figures])
    row.hover()
    expect(page.locator(".spot.lit")).to_have_attribute("data-components", "5")
    row.focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".spot.lit")).to_have_attribute("data-components", "6")
    page.locator(".spot[data-components='3']").hover()
    expect(page.locator("tr.lit")).to_contain_text("Lamp")


def test_the_structure_names_its_relations_and_points_at_corresponding_parts(page):
    page.set_content(inspection_report(samples.inspection()))
    expect(page.locator(".groups > li").first.locator("dd")).to_contain_text(
        ["Large, Small, Medium", "By size: Small → Medium → Large", "With B", "5, 6, 7"]
    )
    assert page.locator(".structure .label text").all_text_contents() == ["A3", "A1", "A2", "B", "B"]
    expect(page.locator(".structure .arrow")).to_have_count(2)
    page.locator(".parts").click()
    expect(page.locator(".spot.lit")).to_have_count(3)


def test_a_page_with_nothing_on_it_still_gets_a_report(page):
    page.set_content(
        inspection_report(Inspection("blank.png", "", "", samples.view([(0, 0, 0, 0)], [""], path=()), []))
    )
    expect(page.locator("h1")).to_have_text("blank.png")
    expect(page.locator("thead")).to_contain_text("0 components")

import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.reports import faults_of, next_step
from vflow_live.ab.folder import save_variants
from vflow_live.api.results import Variant
from vflow_live.page.components import Box
from vflow_live.report import shipping
from vflow_live.report.optimization import compared, optimization_report

WAS, NOW = Box(60, 120, 80, 20), Box(60, 115, 130, 34)


def marked(**changes):
    result = samples.optimization(**changes)
    return replace(result, edits=[replace(result.edits[0], boxes=[NOW], boxes_before=[WAS])])


def with_a_phone(result, rate=0.52):
    phone = samples.view(samples.BOXES[:3], samples.TEXTS[:3], size=(390, 600), rate=0.5)
    after = replace(phone, forecast=replace(phone.forecast, rate=rate))
    return replace(result, before=[*result.before, phone], after=[*result.after, after])


def test_a_saved_report_opens_with_the_edits_and_how_to_ship_them(page, tmp_path):
    folder = tmp_path / "it's here"
    Variant(with_a_phone(marked(target="site/my page.html"), 0.5)).save(folder)
    page.goto((folder / "report.html").as_uri())
    commands = [shlex.split(text) for text in page.locator(".ways pre").all_text_contents()]
    assert commands == [
        ["vflow", "patch", str(folder), "--source", "."],
        ["vflow", "apply", str(folder / "variant.css"), str(Path("site/my page.html"))],
        ["vflow", "ab", "export", str(folder), "--to", "snippet"],
    ]
    assert next_step(page) == commands[0]
    expect(page.locator(".edits li")).to_be_in_viewport()
    expect(page.locator(".edit .label")).to_have_text(["Edit 1", "Edit 1"])
    assert page.locator(".divider").bounding_box()["x"] < page.locator(".edit .frame").last.bounding_box()["x"]
    assert "stylesheet is empty" not in page.content()
    page.get_by_role("button", name="Show edit 1").click()
    expect(page.locator("[data-mark].lit")).to_have_count(2)
    assert faults_of(page) == []


def test_a_report_that_will_move_names_no_folder(tmp_path):
    Variant(marked(), staged=True).save(tmp_path)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert tmp_path.name not in report
    assert "vflow apply variant.css index.html" in report


def test_an_edit_is_marked_where_its_element_was_and_is():
    (screen,) = compared(marked())
    was, now = (side["Edit 1"].frames[0] for side in screen.marks)
    assert was == pytest.approx((52, 112, 96, 36))
    assert now == pytest.approx((52, 107, 146, 50))
    assert screen.close_ups["Edit 1"] == [(15, 93, 170, 74), (40, 95, 170, 74)]


def test_every_edit_is_in_the_flow_of_the_page_and_has_a_label_of_its_own(page):
    result = marked()
    page.set_content(optimization_report(replace(result, edits=result.edits * 5)))
    last = page.locator(".edits li").last
    assert last.bounding_box()["y"] < page.locator(".steps").bounding_box()["y"]
    last.scroll_into_view_if_needed()
    expect(page.locator(".slider")).to_be_in_viewport(ratio=1)
    (screen,) = compared(replace(result, edits=result.edits * 3))
    assert len({layer.labels[0].box for layer in screen.marks[1].values()}) == 3


def test_right_to_left_names_keep_their_places_in_a_sentence(page):
    result = marked(shared_notes=["“שלום”, “עולם”"])
    page.set_content(optimization_report(result))
    first, second = (each.bounding_box()["x"] for each in page.locator(".notes bdi").all())
    assert first < second


def test_the_only_edit_has_the_lift_of_the_variant():
    (screen,) = compared(marked())
    assert screen.edits["Edit 1"].lift == screen.lift == pytest.approx(40)


def test_without_edits_the_next_step_is_a_bolder_try_and_then_an_inspection():
    result = samples.optimization(edits=[])
    again = "vflow optimize a.html --path h1 --lock nav --storage-state me.json"
    assert shipping.another_try(replace(result, again=again)).command == f"{again} --strength bold"
    assert shipping.another_try(result).command == ""
    assert shipping.another_try(replace(result, settings={"strength": "bold"})).command.startswith("vflow inspect")


def test_a_viewport_with_edits_comes_before_one_without():
    result = with_a_phone(marked(), 0.5)
    result = replace(result, edits=[replace(each, viewport="390x600") for each in result.edits])
    report = optimization_report(result)
    assert report.index('id="picture-') < report.index("No edit was made for this viewport")


def test_no_variants_still_have_a_next_step(tmp_path):
    save_variants([], tmp_path, 3)
    assert "Allow bolder edits" in (tmp_path / "report.html").read_text("utf-8")


def test_each_picture_of_the_variants_stands_under_its_own_rate(page, tmp_path):
    save_variants([Variant(with_a_phone(marked(approach=words), 0.5)) for words in ("scale", "long " * 40)], tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    rates = ["0.03%", "1.2%", "1.2%", "50%", "50%", "50%"]
    expect(page.locator(".card .number strong")).to_have_text(rates)
    expect(page.locator(".card .edit .label:visible")).to_have_count(0)
    assert len({each.bounding_box()["y"] for each in page.locator(".card .picture").all()[:3]}) == 1
    assert next_step(page) == ["vflow", "ab", "export", str(tmp_path), "--to", "snippet"]
    page.get_by_text("Ship variant b").click()
    expect(page.locator("#variant-b .command").first).to_contain_text("--source . --variant b")
    assert faults_of(page) == []

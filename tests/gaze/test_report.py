"""The study report: observed rates, the before/after test, and the page itself."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from scipy import stats

from tests.support.reports import faults_of, next_step
from tests.support.studies import grid_study, run, say, write
from vflow_live.base.errors import InputError
from vflow_live.gaze.numbering import numbered
from vflow_live.page.components import Box, Component
from vflow_live.report.marks import Sheet, around

PATH = ["--path", "a", "--path", "c"]


def followed_by(folder, followers, viewers=10, **options):
    looks = [[0, 1, 0, 2], [2, 5, 0]]
    return grid_study(folder, [(f"p{k}", "", looks[k >= followers]) for k in range(viewers)], **options)


def test_observed_rate_refixations_and_structure(tmp_path):
    result = run("report", followed_by(tmp_path, 3), *PATH, "--out", tmp_path / "out")
    (path,), (page,) = result["paths"], result["pages"]
    assert (path["followers"], path["observed"]) == (3, 0.3)
    assert path["interval"] == pytest.approx([0.1078, 0.6032], abs=1e-4)
    assert 0 < path["predicted"] < 1
    assert (page["order"][0][2], page["transition"][2][5]) == (0.3, 0.7)
    assert page["refixations"]["commonest"] == [{"regions": [0, 1], "count": 3, "viewers": 3, "relation": "ordinal"}]
    assert result["structure"]["parallel"]["share"] == pytest.approx(9 / 23)
    assert result["structure"]["parallel"]["chance"] + result["structure"]["contrast"]["chance"] == pytest.approx(1)


def test_before_and_after(tmp_path):
    studies = followed_by(tmp_path / "a", 1), followed_by(tmp_path / "b", 8, image="edited.png")
    test = run("report", *studies, *PATH, "--out", tmp_path / "out")["paths"][0]["comparison"]
    expected = stats.ttest_ind([1] * 8 + [0] * 2, [1] + [0] * 9)
    assert (test["t_test"]["t"], test["t_test"]["df"]) == pytest.approx((expected.statistic, 18))
    assert (test["verdict"], test["p_value"]) == ("higher", pytest.approx(0.0055, abs=1e-4))
    assert test["seconds_to_first"]["before"] == pytest.approx(0.54)
    cases = write(tmp_path / "paths.csv", "image,path\ngrid,a > c\ngrid,a > b\ngrid,0 > 5\n")
    assert "Over all paths: 6.7% → 53%; t(4)" in say("report", *studies, "--paths", cases, "--out", tmp_path / "out")


def test_the_path_follows_its_names_into_the_variant(tmp_path):
    studies = followed_by(tmp_path / "a", 0), followed_by(tmp_path / "b", 0, names="cbadef")
    (path,) = run("report", *studies, "--path", 0, "--path", 2, "--out", tmp_path / "out")["paths"]
    assert ([step["number"] for step in path["variant"]["path"]], path["variant"]["observed"]) == ([2, 0], 1)
    with pytest.raises(InputError, match="--variant-path"):
        run("report", studies[0], followed_by(tmp_path / "c", 0, names="uvwxyz"), *PATH, "--out", tmp_path / "out")


@pytest.mark.parametrize(("step", "cause"), [("9", "none of the 6"), ("zz", "none of the 6"), ("0", "twice")])
def test_a_wrong_path_is_named(tmp_path, step, cause):
    with pytest.raises(InputError, match=cause):
        run("report", followed_by(tmp_path, 3), "--path", "a", "--path", step, "--out", tmp_path / "out")


def test_a_path_may_give_the_last_step_of_a_stored_selector(tmp_path):
    boxes = followed_by(tmp_path, 3) / "boxes.csv"
    selectors = ["selector", "main h1", ".hero .price", "nav > .buy", ".old .price", "p.buy", "#h1"]
    boxes.write_text("".join(f"{a},{b}\n" for a, b in zip(boxes.read_text().splitlines(), selectors, strict=True)))
    (path,) = run("report", tmp_path, "--path", "h1", "--path", ".buy", "--out", tmp_path / "out")["paths"]
    assert [step["number"] for step in path["path"]] == [0, 2]
    with pytest.raises(InputError, match="fits the boxes"):
        run("report", tmp_path, "--path", "h1", "--path", ".price", "--out", tmp_path / "out")


def test_the_page_works_and_names_stay_text(tmp_path, page):
    hostile = "<img src=x onerror=alert(1)>"
    run(
        "report", followed_by(tmp_path, 3, names=[hostile, *"bcdef"]), "--path", 0, "--path", 2, "--out", tmp_path / "o"
    )
    errors = []
    page.on("console", lambda message: errors.append(message.text))
    page.goto((tmp_path / "o/report.html").as_uri())
    page.get_by_label("Scanpaths").check()
    page.locator("select").select_option("p9")
    assert page.locator("g.scanpaths circle:visible").count() == 3
    assert hostile in page.locator(".matrix").inner_text()
    assert (page.locator("img").count(), errors) == (0, [])


def test_every_trial_is_drawn_with_all_its_fixations(tmp_path, page):
    trials = [(f"p{k}", task, [0, 4]) for task in ("browse", "search") for k in range(40)]
    run("report", grid_study(tmp_path, [*trials, ("last", "search", [0, 4] * 100)]), "--out", tmp_path / "o")
    page.goto((tmp_path / "o/report.html").as_uri())
    page.get_by_label("Scanpaths").check()
    page.locator("select").select_option("last · search")
    assert page.locator("g.scanpaths circle:visible").count() == 200
    page.locator("select").select_option("All 81")
    assert page.locator("g.scanpaths polyline:visible").count() == 81


def test_names_match_whatever_their_spaces_and_unicode_form(tmp_path):
    study = grid_study(tmp_path, [("P1", "a", [0, 2]), ("ｐ1", "b", [0])], names=["Cafe\u0301  menu", *"bcdef"])
    write(study / "boxes.csv", (study / "boxes.csv").read_text("utf-8").replace("top", "ｔｏｐ", 1))
    path = ["--path", "café menu", "--path", "ｃ", "--group-by", "Ｇroup"]
    result = run("report", study, *path, "--out", tmp_path / "o")
    assert ([step["number"] for step in result["paths"][0]["path"]], result["viewers"]) == ([0, 2], 1)
    assert result["structure"]["parallel"]["share"] == 1


def test_without_a_path_the_report_sets_the_prediction_beside_what_was_seen(tmp_path, page):
    study = grid_study(tmp_path / "a study", [(f"p{k}", "find the price", [4, 0, 2, 4]) for k in range(3)])
    run("report", study, "--task", "find the price", "--out", tmp_path / "o")
    page.goto((tmp_path / "o/report.html").as_uri())
    expect(page.locator(".subtitle")).to_contain_text("Task: find the price")
    expect(page.locator(".firsts").first.locator("bdi")).to_have_text(["e", "a", "c"])
    expect(page.locator(".firsts").last.locator("bdi")).to_have_count(3)
    page.get_by_label("Predicted heatmap").check()
    expect(page.locator("image[data-layer=predicted]")).to_be_visible()
    expect(page.locator("image[data-layer=heat]")).to_be_hidden()
    page.get_by_label("Scanpaths").check()
    expect(page.locator(".fixation text")).to_have_text(["4", "3", "2", "1"])  # the last is drawn on top
    expect(page.locator("g.scanpaths .label")).to_have_text(["Start", "End"])
    assert faults_of(page) == []
    (followed,) = run(*next_step(page)[2:], "--out", tmp_path / "o")["paths"]
    assert ([step["name"] for step in followed["path"]], followed["observed"]) == (["e", "a", "c"], 1)


def test_every_path_is_drawn_and_listed(tmp_path, page):
    cases = write(tmp_path / "paths.csv", "image,path\ngrid.png,a > c\ngrid.png,d > e > f\n")
    studies = [followed_by(tmp_path / name, count) for name, count in (("before", 2), ("after", 8))]
    run("report", *studies, "--paths", cases, "--out", tmp_path / "o")
    page.goto((tmp_path / "o/report.html").as_uri())
    expect(page.locator("#page-2 [data-layer^=path] .label")).to_have_text(["1", "2", "1", "2", "3"])
    for link in page.get_by_role("navigation").get_by_role("link").all():
        expect(page.locator(link.get_attribute("href"))).to_have_count(1)
    assert faults_of(page) == []


def test_a_viewer_without_fixations_is_in_no_share_and_the_page_tells_only_what_was_measured(tmp_path, page):
    study = followed_by(tmp_path, 3, without=["t_ms", "duration_ms"])
    with (study / "fixations.csv").open("a") as file:
        file.write("grid.png,absent,,0,-500,-500\n")
    result = run("report", study, "--strict", "--out", (out := tmp_path / "my report"))
    assert result["pages"][0]["regions"][0]["seen"] == 1
    page.goto((out / "report.html").as_uri())
    assert not re.search("Fixation time|longer", page.locator(".legend").text_content())
    command = next_step(page)
    assert run(*command[2:])["paths"][0]["viewers"] == 10
    assert json.loads((out / "result.json").read_text())["paths"] and "--strict" in command


@given(st.integers(24, 80), st.integers(17, 80))
def test_each_number_lies_on_its_own_box_where_boxes_touch(width, height):
    boxes = [Box(width * (k % 4), height * (k // 4), width, height) for k in range(12)]
    components = [Component(number, "region", box, "") for number, box in enumerate(boxes)]
    labels = numbered(components, Sheet(640, 400, components)).labels
    assert len(labels) == 12 and all(around(boxes[int(label.text)], label.box) for label in labels)

import shlex
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import vflow_live
from tests.support.reports import faults_of, next_step
from vflow_live.measure.invocation import Invocation
from vflow_live.regression import report
from vflow_live.regression.checking import Checking
from vflow_live.regression.findings import Finding, Outcome
from vflow_live.regression.rerun import NeedsRecording, Rerun, rerun_of

RERUN = Rerun("check", "update")
FAILED = Outcome("home", "/", "", (800, 600), "failed", ["layout"], None, [Finding("layout", "It moved")])


def prices(digit):
    rows = "".join(f"<p style='margin: 0 0 {600 if n % 3 == 2 else 20}px'>Item {n}: ${digit}</p>" for n in range(15))
    return f"<title>Prices</title><h1>Prices</h1>{rows}"


def test_every_finding_links_to_its_marker_and_the_command_approves_them(site, once, page, tmp_path, monkeypatch):
    monkeypatch.setattr(Checking, "_can_repeat", lambda *_: False)
    url, baseline = site.add("/", prices(1)), tmp_path / "base line"
    options = {"viewport": "800x600", "path": ["h1"], "layout": 2}
    with pytest.raises(NeedsRecording) as missing:
        vflow_live.check(url, baseline, **options)
    assert "--path h1 --update" in missing.value.rerun.update
    once(url, baseline, update=True, path=["h1"])
    site.add("/", prices(2))
    result = vflow_live.check(url, baseline, **options)
    result.save(tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    words = ["--baseline", str(baseline), "--layout", "2", "--update", "--viewport", "800x600", "--out", str(tmp_path)]
    assert next_step(page) == ["vflow", "check", url, *words]
    expect(page.locator(".next")).to_be_in_viewport()
    assert len(result.outcomes[0].crops) > 4
    links = page.locator(".findings a").evaluate_all("all => all.map((a) => [a.hash, a.dataset.points])")
    assert len(links) == sum(bool(each.after or each.before) for each in result.findings) >= 15
    for picture, number in links:
        expect(page.locator(f"{picture} + .screen [data-mark='{number}']")).to_have_count(2)
    for words in ("Limit: a move of 2 px", "Path h1", f"Page {url}"):
        expect(page.locator("main")).to_contain_text(words, use_inner_text=True)
    failure = page.locator(".marker").first.evaluate("marker => getComputedStyle(marker).backgroundColor")

    shorter = replace(result.outcomes[0], crops=result.outcomes[0].crops[:2], findings=result.findings[:9])
    result.outcomes = [replace(shorter, status="updated", crops=[]), shorter, Outcome.of_error("x", url, None, "Down")]
    result.save(tmp_path)
    page.reload()
    expect(page.locator(".approved .marker").first).not_to_have_css("background-color", failure)
    assert faults_of(page) == []


@pytest.mark.parametrize(
    ("outcome", "command"),
    [
        (FAILED, "update"),
        (replace(FAILED, path_lost=True), "check"),
        (replace(FAILED, findings=[Finding("variant", "It overlaps")]), "check"),
        (replace(FAILED, status="updated"), "check"),
        (Outcome.of_error("home", "/", None, "Down"), "check"),
        (Outcome.of_error("home", "/", None, "No baseline", recordable=True), "update"),
    ],
)
def test_an_update_is_offered_only_where_it_helps(outcome, command):
    assert report.next_step([outcome], RERUN).command == command
    assert ("--update" in report.next_step([outcome], None).about) == (command == "update")


def test_a_project_approves_only_the_pages_that_failed():
    outcomes = [FAILED, replace(FAILED, name="about", status="passed"), Outcome.of_error("down", "/", None, "Down")]
    rerun = rerun_of(Invocation("vflow.toml"), [], {"pixels": False}, outcomes, [])
    assert (rerun.check, rerun.update) == (
        "vflow check vflow.toml --pixels off",
        "vflow check vflow.toml --pixels off --page home --update",
    )


def test_approving_keeps_the_masks_of_the_baseline():
    rerun = rerun_of(Invocation("a.html"), [], {"mask": "#new"}, [replace(FAILED, masks=[".old", "#new"])])
    assert shlex.split(rerun.update)[3:] == ["--mask", ".old", "--mask", "#new", "--update"]

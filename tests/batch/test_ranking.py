import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.support.landing import landing
from vflow_live.base.errors import InputError
from vflow_live.batch import summaries
from vflow_live.batch.api import run_batch
from vflow_live.batch.jobs import Job
from vflow_live.batch.planning import plan
from vflow_live.batch.report import batch_report
from vflow_live.browser.access import Access
from vflow_live.page.components import Box
from vflow_live.project.file import ProjectPage
from vflow_live.regression.findings import Finding, Outcome

BOX = Box(0, 0, 80, 30)
RECOLOURED = [Finding("layout", f"Text {n} changed colour", before=BOX, after=BOX) for n in range(3)]
GONE = Finding("layout", "The button is gone", before=BOX)


def checked(tmp_path, name, title, **findings):
    job = Job.of(ProjectPage(name, "https://example.com/", "check", [], Access(), tmp_path), False, 9)
    preview = np.zeros((8, 8, 3), np.uint8)
    sizes = {"wide": (1280, 800), "narrow": (390, 664)}
    outcomes = [Outcome(name, "", title, sizes[size], "failed", [], preview, each) for size, each in findings.items()]
    return summaries.of_check(job, outcomes).row


def test_a_vanished_button_outranks_three_colours_and_its_row_names_the_viewport(tmp_path, page):
    colours = checked(tmp_path, "a", "Zebras", wide=RECOLOURED)
    vanished = checked(tmp_path, "b", "Mice", wide=RECOLOURED, narrow=[GONE])
    more = checked(tmp_path, "c", "Ants", wide=RECOLOURED[:1])
    rows = sorted([colours, more, vanished], key=lambda row: row.rank)
    assert rows == [vanished, colours, more]
    assert (vanished.message, vanished.viewport) == ("The button is gone", "390x664")

    page.set_viewport_size({"width": 390, "height": 700})
    page.set_content(batch_report("site.toml", "today", rows, [], "vflow batch site.toml"))
    assert page.locator("#answer").inner_text() == "3 of 3 checks failed."
    assert page.locator(".command code").inner_text() == "vflow batch site.toml --update"
    assert "390x664" in page.locator("td.page").first.inner_text()
    assert all(tag.bounding_box()["x"] < 200 for tag in page.locator(".tag").all())
    page.get_by_role("button", name="Page").click()
    assert page.locator("td.page a").all_inner_texts() == ["Ants", "Mice", "Zebras"]


def test_the_page_to_start_with_is_a_link_and_the_list_keeps_its_place(tmp_path, page, site):
    row = checked(tmp_path, "a", "Zebras", wide=RECOLOURED)
    rows = [replace(row, name=f"p{number}", job="inspect", status="done", help="Reword it.") for number in range(30)]
    url = site.add("/index.html", batch_report("site.toml", "today", rows, []))
    page.goto(url)
    assert page.locator(".verdict a").get_attribute("href") == "./p0/report.html"
    assert page.locator(".verdict p").inner_text() == f"Start with Zebras. {row.message} Reword it."
    page.evaluate("scrollTo(0, 1500)")
    page.goto(site.add("/p9/report.html", "<title>A page</title>"))
    page.goto(url)  # as its link to all pages does
    assert page.evaluate("scrollY") == 1500


def test_a_check_is_approved_alone_and_beside_the_report_of_its_batch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site.toml").write_text('job = "check"\npages = ["https://example.com/shop"]')
    planned = plan("site.toml", [], Access(hide=["#ask"]), {}, baseline=Path("old"))
    [page] = planned.pages
    job = Job.of(page, False, 9, planned.reruns[page.name])
    outcome = Outcome(page.name, "", "", (1280, 800), "failed", [], np.zeros((8, 8, 3), np.uint8), [GONE])
    assert summaries.of_check(job, [outcome]).output.rerun.update == (
        f"vflow check site.toml --baseline old --page {page.name} --update "
        f"--out vflow-out/{page.name}/next --hide '#ask'"
    )


def test_python_runs_a_list_of_targets_and_a_project_without_paths(tmp_path):
    pages = {"sound": landing(), "faint": landing(".go { background: none }"), "plain": "<h1>Notes</h1><p>None yet."}
    for name, html in pages.items():
        (tmp_path / f"{name}.html").write_text(html, "utf-8")
    options = {"workers": 1, "access": Access(sandbox=False)}
    done = run_batch([tmp_path / f"{name}.html" for name in pages], tmp_path / "out", **options)
    assert done and [(row.name, row.findings) for row in done.rows] == [("faint", 1), ("sound", 0), ("plain", 0)]
    assert "suggested path" in repr(done) and "no main action" in done.rows[2].purpose
    assert json.loads((tmp_path / "out/result.json").read_bytes()) == done.to_dict()

    (tmp_path / "site.toml").write_text('job = "optimize"\npages = ["faint.html", "plain.html"]')
    plain, faint = run_batch(tmp_path / "site.toml", tmp_path / "variants", **options).rows
    assert plain.status == "error" and "no main action" in plain.message
    assert tempfile.gettempdir() + "/vflow-" not in (tmp_path / "variants/faint/report.html").read_text("utf-8")
    assert faint.suggested_path == ["h1", ".price", ".go"] and faint.match_rate > faint.match_rate_before


@pytest.mark.parametrize("options", [{"workers": 0}, {"timeout": 0}, {"delay": "1"}, {"access": "x"}, {}])
def test_bad_options_and_an_empty_list_are_refused(tmp_path, options):
    with pytest.raises(InputError):
        run_batch(["https://example.com/"] if options else [], tmp_path, **options)

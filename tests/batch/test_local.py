import json
import signal

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.batches import (
    FAULTS,
    Gate,
    assert_only_verbose_shows_the_fault,
    break_workers,
    finish,
    html,
    listing,
    loads,
    run,
    start,
)
from tests.support.reports import faults_of
from vflow_live.batch.dispatch import Queue, dispatch
from vflow_live.batch.jobs import Job
from vflow_live.batch.processes import local
from vflow_live.batch.sites import Sites
from vflow_live.browser.access import Access
from vflow_live.project.file import ProjectPage

TRACE = """<script>document.title = `${document.cookie}|${localStorage.length}`;
document.cookie = "seen=1"; localStorage.seen = 1</script>"""


def test_a_sitemap_becomes_a_sortable_report(site, tmp_path, page):
    banner = '<div id=consent style="position:fixed;inset:0;background:#fff"><p>Cookies?</p><button>Yes</button></div>'
    urls = [
        site.add("/calm", html(more=TRACE)),
        site.add("/busy", html("&lt;img src=x&gt;", banner)),
        site.add("/gone", "Gone", status=404),
        site.add("/later", html(more=TRACE)) + "?token=hunter2",
    ]
    sitemap = site.add("/sitemap.xml", f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</urlset>")
    status, jobs, err = run(tmp_path, sitemap, "--workers", 1)
    assert status == 1 and "[4/4]" in err
    assert list(jobs) == ["gone", "busy", "calm", "later-token"]
    assert (jobs["busy"]["findings"], jobs["busy"]["severity"], jobs["calm"]["findings"]) == (1, "critical", 0)
    assert (
        jobs["busy"]["command"] == f"vflow inspect {urls[1]} --out vflow-out/busy/next --hide '#consent' --no-sandbox"
    )
    assert jobs["calm"]["suggested_path"] == ["h1", ".price", ".buy"] and 0 < jobs["calm"]["match_rate"] < 1
    assert "HTTP 404" in jobs["gone"]["message"]
    assert jobs["calm"]["title"] == jobs["later-token"]["title"] == "|0"  # one browser, and nothing carried over
    out = tmp_path / "vflow-out"
    assert json.loads((out / "calm/result.json").read_text())["target"] == urls[0]
    assert not any(b"hunter2" in file.read_bytes() for file in out.rglob("*") if file.is_file())

    page.goto((out / "report.html").as_uri())
    assert page.locator("tbody img").evaluate_all("all => all.map(each => each.naturalWidth)") == [352] * 3
    assert page.locator("td.page a").first.inner_text() == "<img src=x>"

    def order():
        return page.locator("td.page:visible").evaluate_all("all => all.map(each => each.dataset.key)")

    assert faults_of(page) == []
    page.get_by_role("button", name="Rank").click()
    assert order() == ["|0", "|0", "<img src=x>", "gone"]
    page.get_by_role("searchbox").fill("/BUSY")
    assert order() == ["<img src=x>"]
    page.locator("td.page a:visible").click()
    assert page.url.endswith("/busy/report.html")
    page.get_by_role("link", name="All pages").click()
    expect(page.get_by_role("searchbox")).to_have_value("/BUSY")
    assert order() == ["<img src=x>"]
    page.get_by_role("searchbox").fill("")
    assert order() == ["|0", "|0", "<img src=x>", "gone"]


def test_a_killed_browser_or_worker_costs_no_other_job(site, tmp_path):
    gates = {"browser": Gate(), "worker": Gate()}
    urls = [site.add(f"/{name}", gate) for name, gate in gates.items()]
    urls += [site.add("/fine", html())]
    process = start(tmp_path, listing(tmp_path, urls), "--workers", 1)
    seen = []
    for name, gate in gates.items():
        gate.wait()
        [worker] = psutil.Process(process.pid).children()
        seen += worker.children(recursive=True)
        [driver] = worker.children()
        for victim in driver.children() if name == "browser" else [worker]:
            victim.kill()
    status, jobs, _ = finish(process)
    assert status == 0
    assert {name: job["status"] for name, job in jobs.items()} == dict.fromkeys(["browser", "worker", "fine"], "done")
    assert [loads(site, f"/{name}") for name in ("browser", "worker", "fine")] == [2, 2, 1]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(seen, timeout=0)[1])


def test_a_hung_page_costs_only_its_own_job(site, tmp_path):
    def job(name, more, limit_s):
        target = site.add(f"/{name}", html(more=more))
        return Job.of(ProjectPage(name, target, "inspect", [], Access(sandbox=False), tmp_path), False, limit_s)

    jobs = [job("before", "", 90), job("hung", "<script>for (;;);</script>", 1.5), job("after", "", 90)]
    with local(1, Sites(jobs).supply) as workers:
        before, hung, after = (result.row for _, result in dispatch(Queue(jobs, 1, 0), workers))
    assert (before.status, hung.status, after.status) == ("done", "error", "done")
    assert "more than 1.5 seconds" in hung.message


def test_an_interrupted_run_resumes(site, tmp_path):
    gate = Gate()
    jobs = listing(tmp_path, [site.add("/a", html()), site.add("/b", gate), site.add("/c", html())])
    process = start(tmp_path, jobs, "--workers", 1)
    gate.wait()
    process.send_signal(signal.SIGINT)
    status, printed, err = finish(process)
    assert (status, printed) == (130, None) and "resume" in err
    status, done, err = run(tmp_path, jobs, "--workers", 1)
    assert (status, sorted(done)) == (0, ["a", "b", "c"]) and "Kept 1 of 3" in err
    assert [loads(site, path) for path in ("/a", "/b", "/c")] == [1, 2, 1]


def test_no_browser_is_one_error_and_not_one_for_each_page(site, tmp_path, monkeypatch):
    monkeypatch.setenv("VFLOW_CHROMIUM", str(tmp_path / "nothing"))
    status, printed, err = run(tmp_path, listing(tmp_path, [site.add("/a"), site.add("/b")]), "--workers", 1)
    assert (status, printed) == (2, None)
    assert err.startswith("vflow: VFLOW_CHROMIUM") and err.count("\n") == 1


@pytest.mark.parametrize(("module", "function", "status"), FAULTS)
def test_verbose_shows_a_workers_traceback(site, tmp_path, monkeypatch, module, function, status):
    break_workers(tmp_path, monkeypatch, module, function)
    assert_only_verbose_shows_the_fault(tmp_path, status, listing(tmp_path, [site.add("/a", html())]))


def test_a_finished_report_outlasts_a_rival_an_interruption_and_an_error(site, tmp_path):
    final, out = site.add("/new", html()), tmp_path / "vflow-out"
    _, done, _ = run(tmp_path, listing(tmp_path, [site.add("/old", status=301, headers={"Location": "/new"})]))
    assert done["old"]["final_url"] == final
    report, gate = (out / "report.html").read_bytes(), Gate()
    process = start(tmp_path, listing(tmp_path, [site.add("/b", gate)]))
    gate.wait()
    status, _, err = run(tmp_path, "urls.txt")
    assert (status, "Another run" in err) == (2, True)
    process.send_signal(signal.SIGINT)
    assert (finish(process)[0], (out / "report.html").read_bytes()) == (130, report)
    assert run(tmp_path, "missing.txt")[0] == 2
    assert ((out / "report.html").exists(), (out / "previous-report.html").read_bytes()) == (False, report)

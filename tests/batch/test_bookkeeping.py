from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vflow_live
from tests.support.batches import html
from vflow_live.base.errors import InputError
from vflow_live.batch.dispatch import Queue
from vflow_live.batch.jobs import OUTPUTS, Job, JobResult
from vflow_live.batch.resume import Resume
from vflow_live.browser.access import Access
from vflow_live.browser.loader import reusing
from vflow_live.browser.session import Browsers
from vflow_live.project.file import ProjectPage


def job(name, host="shop.example", **options):
    return Job.of(ProjectPage(name, f"https://{host}/{name}", "inspect", [], Access(), Path(), options), False, 60)


def done(job):
    return JobResult(job.row(status="done"), dict.fromkeys(OUTPUTS["inspect"], b"x"))


def ledger(out, jobs, restart=False, retry=False):
    return Resume(out, jobs, restart=restart, retry=retry)


@given(st.lists(st.sampled_from("abc"), max_size=20), st.integers(1, 3), st.integers(0, 3), st.randoms())
def test_each_job_starts_once_within_its_hosts_limits(hosts, per_host, delay, random):
    jobs = [job(str(number), host) for number, host in enumerate(hosts)]
    queue, running, started, last, now = Queue(jobs, per_host, delay), [], [], {}, 0
    while queue:
        while taken := queue.take(now):
            assert now - last.get(taken.host, -delay) >= delay
            last[taken.host] = now
            running.append(taken)
            started.append(taken.name)
        busy = Counter(each.host for each in running)
        assert max(busy.values(), default=0) <= per_host
        waiting = {each.host for each in jobs if each.name not in started}
        assert all(busy[host] == per_host or now < last[host] + delay for host in waiting)
        if running:
            queue.release(running.pop(random.randrange(len(running))))
        now += 1
    assert sorted(started) == sorted(each.name for each in jobs)


def test_which_results_the_next_run_keeps(tmp_path):
    jobs = good, dead, changed, damaged, _ = [job(name) for name in ("good", "dead", "changed", "damaged", "new")]
    first = ledger(tmp_path, jobs)
    first.begin()
    for each in (good, changed, damaged):
        first.add(each, done(each))
    first.add(dead, dead.error("gone"))
    (tmp_path / "damaged/report.html").unlink()
    jobs[2] = job("changed", path=["h1", "p"])
    assert set(ledger(tmp_path, jobs).rows) == {"good", "dead"}
    assert not ledger(tmp_path, jobs, restart=True).rows
    first.finish("", "")
    assert set(ledger(tmp_path, jobs, retry=True).rows) == {"good"}

    second = ledger(tmp_path, jobs)  # after a finished run, the pages are looked at afresh
    second.begin()
    assert not second.rows and not ledger(tmp_path, jobs).rows
    second.add(good, good.error("gone"))
    assert [file.name for file in (tmp_path / "good").glob("[!.]*")] == ["job.json"]


def test_a_users_file_is_found_before_any_job_runs(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/report.html").write_text("mine")
    with pytest.raises(InputError, match="not written by vflow"):
        ledger(tmp_path, [job("a")])


def test_a_reused_browser_keeps_no_context(site):
    browsers, access = Browsers(), Access(sandbox=False)
    session = browsers.session(access)
    try:
        with reusing(browsers):
            assert vflow_live.inspect(site.add("/", html()), access=access).components
            with pytest.raises(vflow_live.BrowserError, match="404"):
                vflow_live.inspect(site.add("/gone", "Gone", status=404), access=access)
        assert browsers.session(access) is session
        assert session._browser.result().contexts == []
    finally:
        browsers.close()

"""A real Dask scheduler and two worker processes, on loopback."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

import distributed
import psutil
import pytest

from tests.support.batches import (
    FAULTS,
    PATIENCE_S,
    Gate,
    assert_only_verbose_shows_the_fault,
    break_workers,
    finish,
    html,
    listing,
    loads,
    start,
)
from vflow_live.base.errors import InputError
from vflow_live.batch import transfer
from vflow_live.batch.api import run_batch
from vflow_live.batch.cluster import cluster
from vflow_live.batch.jobs import Job
from vflow_live.batch.sites import Sites
from vflow_live.browser.access import Access
from vflow_live.project.file import ProjectPage

PROJECT = """
[[page]]
name = "held"
job = "inspect"
target = "{held}"

[[page]]
name = "account"
target = "{account}"
storage_state = "login.json"

[[page]]
name = "shop"
job = "optimize"
target = "site/index.html"
path = [".price", "h1"]
only = "size"
"""


@contextlib.contextmanager
def dask(elsewhere, count):
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **local) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--nthreads", "1"]
        command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--no-nanny"]
        workers = [subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL) for _ in range(count)]
        try:
            scheduler.wait_for_workers(count, PATIENCE_S)
            yield scheduler.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture
def two_workers(tmp_path_factory):
    with dask(tmp_path_factory.mktemp("workers"), 2) as started:
        yield started


def test_a_project_survives_the_loss_of_a_worker(two_workers, site, tmp_path):
    address, workers = two_workers
    gate = Gate()
    account = site.add("/account", lambda headers: html("In" if headers["Cookie"] == "id=s3cret" else "Out"))
    cookie = {"name": "id", "value": "s3cret", "url": account}
    (tmp_path / "login.json").write_text(json.dumps({"cookies": [cookie]}))
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text(html(more="<script src=title.js></script>"))
    (tmp_path / "site/title.js").write_text("document.title = 'Shipped'")
    (tmp_path / "vflow.toml").write_text(PROJECT.format(held=site.add("/held", gate), account=account))

    process = start(tmp_path, "vflow.toml", "--scheduler", address, "--update", "--per-host", 1)
    gate.wait()
    next(worker for worker in workers if _is_loading(worker, site)).kill()
    gate.open.set()
    status, jobs, err = finish(process)
    assert status == 0, (jobs, err)
    assert {name: job["status"] for name, job in jobs.items()} == {
        "held": "done",
        "account": "recorded",
        "shop": "done",
    }
    assert loads(site, "/held") == 2
    assert (jobs["account"]["title"], jobs["shop"]["title"]) == ("In", "Shipped")
    assert jobs["shop"]["match_rate"] > jobs["shop"]["match_rate_before"]
    result = json.loads((tmp_path / "vflow-out/shop/result.json").read_text())
    assert result["target"] == str(tmp_path / "site/index.html")
    assert (tmp_path / "vflow-out/shop/variant.css").read_text()

    site.add("/account", html("In").replace("£4.20", "£9.99"))
    (tmp_path / "vflow.toml").write_text(f'storage_state = "login.json"\npages = ["{account}"]')
    status, jobs, _ = finish(start(tmp_path, "vflow.toml", "--scheduler", address))
    assert (status, jobs["account"]["status"]) == (1, "failed") and "£9.99" in jobs["account"]["message"]


@pytest.mark.parametrize(("module", "function", "status"), FAULTS)
def test_verbose_shows_a_workers_traceback(site, tmp_path, tmp_path_factory, monkeypatch, module, function, status):
    break_workers(tmp_path, monkeypatch, module, function)
    urls = listing(tmp_path, [site.add("/a", html())])
    with dask(tmp_path_factory.mktemp("workers"), 1) as (address, _):
        assert_only_verbose_shows_the_fault(tmp_path, status, urls, "--scheduler", address)


def _is_loading(worker, site):
    sockets = [each for child in psutil.Process(worker.pid).children(True) for each in _connections(child)]
    return any(each.raddr and each.raddr.port == site.server_port for each in sockets)


def _connections(process):
    try:
        return process.net_connections()
    except psutil.Error:
        return []


def test_a_parcel_needs_none_of_the_senders_files(tmp_path):
    home = tmp_path / "home"
    files = ["login.json", "v.css", "base/320x240/baseline.json"]
    for name in files:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(name)
    access, options = Access(storage_state=home / "login.json"), {"variant": home / "v.css"}
    job = Job.of(ProjectPage("p", str(home), "check", [], access, home / "base", options), False, 60)
    parcel = transfer.pack(job)
    home.rename(tmp_path / "gone")

    def do(copy):
        page = copy.page
        found = [page.access.storage_state, page.options["variant"], page.baseline / "320x240/baseline.json"]
        assert [Path(file).read_text() for file in found] == files
        return copy.error(copy.told(f"No baseline in {page.baseline}"))

    assert transfer.unpacked(parcel, do).row.message == f"No baseline in {home / 'base'}"


def test_a_worker_gets_only_what_the_page_requests(tmp_path, tmp_path_factory, monkeypatch):
    script = "<script>fetch('ti' + 'tle.json').then((r) => r.json()).then((text) => (document.title = text))</script>"
    files = {"index.html": html(more=script), "title.json": '"Fetched"', "keys.json": "{}", "structure.toml": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (project := tmp_path / "vflow.toml").write_text(
        "structure = 'structure.toml'\n"
        + "".join(
            f"[[page]]\nname = '{job}'\njob = '{job}'\ntarget = 'index.html'\n" for job in ("inspect", "optimize")
        )
    )
    sent, supply = set(), Sites.supply
    monkeypatch.setattr(Sites, "supply", lambda self, wanted: sent.add(wanted.file) or supply(self, wanted))
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path_factory.mktemp("t")))
    with dask(scratch, 1) as (address, _):
        done = run_batch(project, tmp_path / "out", scheduler=address, access=Access(sandbox=False))
    assert [(row.status, row.title) for row in done.rows] == [("done", "Fetched")] * 2
    assert {name for name in sent if name and "favicon" not in name} == {"index.html", "title.json"}
    assert not [file for file in tmp_path.glob("out/**/*.*") if f"{scratch}/".encode() in file.read_bytes()]


@pytest.mark.parametrize(("query", "headers"), [("", {"Authorization": "x"}), ("?preview_token=x", {})])
def test_a_login_does_not_cross_a_network_unencrypted(tmp_path, monkeypatch, query, headers):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("it connected"))
    page = ProjectPage("p", f"https://shop.example/{query}", "inspect", [], Access(headers=headers), tmp_path)
    with pytest.raises(InputError, match="unencrypted"):
        cluster("tcp://head.example:8786", None, [Job.of(page, False, 60)], Sites([]).supply).__enter__()

"""A batch waits for a busy server, notices changed files, and offers commands that run as copied."""

import email.utils
import json
import shlex
import time

import pytest
from click.testing import CliRunner

from tests.support.batches import html, loads
from vflow_live.base.errors import InputError
from vflow_live.base.patience import LIMIT_S, Patience, asked_wait
from vflow_live.batch import sitemaps
from vflow_live.batch.api import run_batch
from vflow_live.browser.access import Access
from vflow_live.cli import vflow


def busy_at_first(site, path, body, status, refusal="Slow down", **options):
    """Returns the URL, and a list that gets the time of each request."""
    times = []

    def answer(text):
        times.append(time.monotonic())
        site.add(path, lambda _: answer(body), **options)
        return text

    return site.add(path, lambda _: answer(refusal), status=status, headers={"Retry-After": "1"}), times


def test_a_busy_server_is_waited_for(site, tmp_path):
    page, page_times = busy_at_first(site, "/a", html(), 429, refusal="")
    _, sheet_times = busy_at_first(site, "/main.css", "h1 { color: navy }", 503, mime="text/css")
    styled = site.add("/b", html(more="<link rel=stylesheet href=/main.css>"))
    closed = site.add("/closed", "Later", status=503, headers={"Retry-After": "86400"})
    walled = site.add("/walled", "No", status=403)
    sitemap, map_times = busy_at_first(site, "/sitemap.txt", "\n".join([f"{page}#top", styled, closed, walled]), 503)
    rows = {row.name[0]: row for row in run_batch(sitemap, tmp_path, workers=1, access=Access(sandbox=False)).rows}
    assert {name: row.status for name, row in rows.items()} == {"a": "done", "b": "done", "c": "error", "w": "error"}
    assert all(times[1] - times[0] >= 1 for times in (page_times, sheet_times, map_times))
    assert loads(site, "/closed") == 1 and "--delay" in rows["c"].message
    assert not any("--attach" in row.message for row in rows.values())


def test_waiting_has_a_limit(site):
    assert asked_wait(503, email.utils.formatdate(time.time() + 3600, usegmt=True)) > LIMIT_S
    assert (asked_wait(503, None), asked_wait(404, "1"), asked_wait(429, "soon")) == (None, None, 1)
    patience = Patience()
    assert [patience.grants(LIMIT_S * 0.4) for _ in range(3)] == [True, True, False]
    with pytest.raises(InputError, match="busy"):
        sitemaps.from_url(site.add("/sitemap.xml", status=429, headers={"Retry-After": "0"}), {})


def test_a_result_is_kept_only_while_the_files_that_its_page_loaded_are_the_same(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.html").write_text(html(more=f"<link rel=stylesheet href={name}.css>"))
        (tmp_path / f"{name}.css").write_text(f"@import 'inner-{name}.css';")
        (tmp_path / f"inner-{name}.css").write_text("h1 { color: navy }")
    pages, options = [tmp_path / "a.html", tmp_path / "b.html"], {"workers": 1, "access": Access(sandbox=False)}
    run_batch(pages, tmp_path / "out", **options)
    (tmp_path / "inner-a.css").write_text("h1 { color: #eee; }")
    assert run_batch(pages, tmp_path / "out", retry=True, **options).notes[0].startswith("Kept 1 of 2")


def run(line):
    return CliRunner().invoke(vflow, shlex.split(line)[1:], catch_exceptions=False)


def offered(done, ending):
    (line,) = (line[line.index("vflow ") :] for line in done.stdout.splitlines() if "vflow " in line and ending in line)
    return line


def test_offered_commands_keep_the_users_options_and_run_as_copied(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.html").write_text(html())
    (tmp_path / "vflow.toml").write_text("pages = ['a.html', 'b.html']")
    pace = "--workers 1 --per-host 2 --delay 0.5 --timeout 200 --out 'my out'"
    first = run(f"vflow batch vflow.toml {pace} --no-sandbox")
    update = offered(first, "--update")
    assert pace in update
    retry = offered(run(update), "--retry")
    assert pace in retry
    (tmp_path / "b.html").write_text(html())
    assert run(retry).exit_code == 0
    assert {row["status"] for row in json.loads((tmp_path / "my out/result.json").read_text())["jobs"]} == {"recorded"}

    (tmp_path / "a.html").write_text(html().replace("£4.20", "£9.99"))
    failed = run("vflow check vflow.toml --page a --out 'one page' --no-sandbox")
    page.goto((tmp_path / "one page/report.html").as_uri())
    assert page.inner_text(".next pre") == offered(failed, "--update")
    assert run(offered(failed, "--update")).exit_code == 0
    assert json.loads((tmp_path / "one page/result.json").read_text())["checks"][0]["status"] == "updated"
    assert not (tmp_path / "vflow-out").exists()

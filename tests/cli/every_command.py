"""Each command once, as installed in .venv/lowest. `make test-lowest` builds that folder and runs this file."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import commands
from tests.support.pages import FIXTURES
from tests.support.studies import TRACKERS, grid_study, picture
from vflow_live.browser.chromium import find

BIN = Path(__file__).parents[2] / ".venv/lowest/bin"
PATH = "--path h1 --path .price --path .buy"
JOURNEYS = {
    "pages": [
        "demo",
        "tutorial bike-shop",
        "inspect vflow-out/before.png --out picture",
        f"optimize shop {PATH} --no-sandbox --out optimized",
        "compare shop --css optimized/variant.css --no-sandbox --out compared",
        "patch optimized --source shop --out patched",
        "extension --out extension",
    ],
    "ab": [
        f"variants shop {PATH} --count 2 --no-sandbox",
        "ab plan --base-rate 3% --lift 10% --daily-visitors 5000",
        "ab export vflow-out --to snippet --goal-click .buy",
        "ab analyze results.csv",
        "apply vflow-out/variant-a.css shop/index.html",
    ],
    "checks": [
        "check shop --baseline baseline --update --no-sandbox",
        "check shop --baseline baseline --no-sandbox",
        "batch sitemap.xml --workers 1 --no-sandbox --out site",
    ],
    "gaze": [
        "gaze import tobii-pro-lab.tsv --image page.png --out imported",
        "gaze structure shop --no-sandbox --out structure",
        "gaze states study --out states",
        "gaze report study --image grid.png --path 0 --path 1 --out report",
        "train study --out model.npz",
        "evaluate study --model model.npz",
    ],
}
UNTIL_STOPPED = {"serve --port 0": "Listening", "studio shop --no-sandbox": "Draw a path"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, site, browser):
    monkeypatch.chdir(tmp_path)
    # The oldest Playwright would look for a download of its own.
    monkeypatch.setenv("VFLOW_CHROMIUM", find() or browser.browser_type.executable_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    shutil.copytree(FIXTURES / "pages/product-promotion", "shop")
    shutil.copy(TRACKERS / "tobii-pro-lab.tsv", ".")
    picture(tmp_path / "page.png")
    looks = {"read": [0, 1, 2, 5, 4, 3] * 10, "compare": [1, 4] * 30}
    grid_study(tmp_path / "study", [(f"p{k}", task, looks[task][k:]) for k in range(4) for task in looks])
    picture(tmp_path / "study/images/wide.png", 700, 400)  # `evaluate` needs a second page
    for table in Path("study").glob("*.csv"):
        rows = table.read_text()
        table.write_text(rows + rows.split("\n", 1)[1].replace("grid.png", "wide.png"))
    Path("results.csv").write_text("variant,visitors,conversions\ncontrol,12000,1200\na,12100,1450\n")
    Path("sitemap.xml").write_text(f"<urlset><url><loc>{site.add('/', '<h1>Tea</h1><p>Hot</p>')}</loc></url></urlset>")


def vflow(line):
    done = subprocess.run([BIN / "vflow", "--verbose", *line.split()], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, f"vflow {line}\n{done.stdout}{done.stderr}"
    return done.stdout


def test_no_command_is_left_out():
    lines = [f"vflow {line} " for lines in (*JOURNEYS.values(), UNTIL_STOPPED, ["mcp"]) for line in lines]
    assert [name for name, _ in commands() if not any(line.startswith(f"{name} ") for line in lines)] == []


@pytest.mark.parametrize("journey", JOURNEYS)
def test_commands_that_end(journey):
    for line in JOURNEYS[journey]:
        assert vflow(line)


@pytest.mark.parametrize("line", UNTIL_STOPPED)
def test_commands_that_run_until_stopped(line, tmp_path):
    headless = tmp_path / "chromium"
    headless.write_text(f'#!/bin/sh\nexec {shlex.quote(find())} --headless "$@"\n')
    headless.chmod(0o755)
    command, environment = [BIN / "vflow", *line.split()], os.environ | {"VFLOW_CHROMIUM": str(headless)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as running:
        said = running.stderr.readline()
        running.send_signal(signal.SIGINT)
        said += running.stderr.read()
    assert (UNTIL_STOPPED[line] in said, running.returncode in (0, 130)) == (True, True), said


def test_the_server_for_assistants():
    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with subprocess.Popen([BIN / "vflow", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}), file=server.stdin)
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "vflow-live"


def test_a_batch_on_a_cluster():
    script = """if True:
        import distributed, subprocess, sys
        with distributed.LocalCluster(
            n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False}
        ) as cluster:
            subprocess.run([*sys.argv[1:], "--scheduler", cluster.scheduler_address], check=True)
    """
    batch = [BIN / "vflow", "batch", "sitemap.xml", "--no-sandbox", "--json", "--verbose"]
    printed = subprocess.check_output([BIN / "python", "-c", script, *batch], timeout=300)
    assert [job["status"] for job in json.loads(printed)["jobs"]] == ["done"]

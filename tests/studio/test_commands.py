"""`vflow extension`, `vflow serve` and the window of `vflow studio`."""

import json
import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from click.testing import CliRunner

from vflow_live.base.errors import BrowserError, InputError
from vflow_live.cli import vflow
from vflow_live.studio import extension, pairing, window
from vflow_live.studio.commands import target_of


def test_the_extension_is_written_whole_and_replaces_only_its_own_files(tmp_path):
    for _ in range(2):
        assert CliRunner().invoke(vflow, ["extension", "--out", str(tmp_path)]).exit_code == 0
    assert (tmp_path / "worker/main.js").read_bytes() == (extension.FOLDER / "worker/main.js").read_bytes()
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest["version"] == version("vflow-live")
    assert manifest["host_permissions"] == ["http://127.0.0.1/*"]
    assert not manifest.keys() & {"content_scripts", "externally_connectable", "web_accessible_resources"}
    (tmp_path / "manifest.json").write_text("{}")
    with pytest.raises(InputError, match="was not written by vflow"):
        extension.unpack(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the configuration folder the Linux way")
def test_serve_prints_a_lasting_private_code(tmp_path):
    command = [sys.executable, "-c", "from vflow_live.cli import main; main()", "serve", "--port", "0"]
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as running:
        token = running.stdout.readline().strip().split("-")[1]
        running.send_signal(signal.SIGTERM)
    folder = tmp_path / "vflow-live/pairing"
    assert folder.stat().st_mode & 0o077 == 0
    assert pairing.lasting_token(folder) == token != pairing.lasting_token(folder, renew=True)


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"format": 1, "token": ""}'])
def test_a_damaged_token_file(tmp_path, content):
    (tmp_path / "token.json").write_bytes(content)
    with pytest.raises(InputError, match="--new-code"):
        pairing.lasting_token(tmp_path)


def test_the_studio_window_starts_paired_on_its_page(browser, server, kettle, site):
    with window.launched(browser.browser_type, sandbox=False, headless=True) as context:
        url = kettle()
        site.add("/moved", status=302, headers={"Location": "/moved"})
        with pytest.raises(BrowserError, match="Could not open"):
            window.open_panel(context, server.code, f"{url}moved")
        context.pages[0].wait_for_url("chrome-error://**")
        page = window.open_panel(context, server.code, url)
        page.wait_for_selector("vflow-overlay", state="attached")
        assert page.evaluate("[innerWidth, innerHeight]") == [1280, 800]


@pytest.mark.parametrize(
    ("given", "path", "expected"),
    [
        ("site/shop/a.html", "/shop/a.html?sort=price#top", "site/shop/a.html#top"),
        ("site/shop", "/index.html#end", "site/index.html#end"),
        ("site/shop/a.html", "/shop/b%20c.html", "site/shop/b c.html"),
        ("site/shop/a.html", "/about/", "site/about"),
        ("site/shop", "/index.html", "site/index.html"),
    ],
)
def test_a_command_names_a_local_file_and_not_its_port(tmp_path, monkeypatch, given, path, expected):
    (tmp_path / "site/shop").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    served = {"http://127.0.0.1:4000/shop/a.html": given}
    assert Path(target_of(f"http://127.0.0.1:4000{path}", served)) == Path(expected)
    assert target_of(f"http://127.0.0.1:4001{path}", served) == f"http://127.0.0.1:4001{path}"

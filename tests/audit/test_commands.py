"""The commands that findings offer, run as they are copied, and the commands that go without a path."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.landing import DIALOG, arguments, landing
from vflow_live.base.errors import InputError
from vflow_live.cli import vflow


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        done = CliRunner().invoke(vflow, words, standalone_mode=False, catch_exceptions=False)
        out = words[words.index("--out") + 1] if "--out" in words else "vflow-out"
        return json.loads(Path(out, "result.json").read_bytes()), done.stdout

    return run


def test_the_commands_lead_from_under_a_banner_to_a_visible_button(run):
    Path("my page.html").write_text(landing(".go { background: none }", DIALOG), "utf-8")
    covered, said = run("inspect", "my page.html", "--no-sandbox", "--out", "mine")
    [banner] = covered["findings"]
    assert banner["command"] == "vflow inspect 'my page.html' --out mine/next --hide '#veil' --hide '#ask' --no-sandbox"
    assert said.index(banner["message"]) < said.index(banner["command"]) < said.index("viewing order")
    [faint] = run(*arguments(banner["command"]))[0]["findings"]
    rate = run(*arguments(faint["command"]))[0]["match_rate"]
    assert rate["before"] < 0.05 < 0.3 < rate["after"]
    assert "background-color" in Path("mine/next/next/variant.css").read_text()
    assert json.loads(Path("mine/result.json").read_bytes()) == covered
    assert "--source . --out mine/next/next" in Path("mine/next/next/report.html").read_text("utf-8")
    assert not Path("vflow-out").exists()


def test_variants_without_a_path_say_which_they_took_and_what_they_hid(run):
    Path("page.html").write_text(landing(".go { background: none }", DIALOG), "utf-8")
    result, said = run("variants", "page.html", "--count", "1", "--no-sandbox")
    assert "suggested path: “A lamp that follows the tide” → “$129 $159” → “Order yours”" in said
    assert "--hide '#veil' --hide '#ask'" in said
    assert "--path h1 --path .price --path .go" in json.dumps(result)


def test_a_number_from_another_viewport_is_refused(run):
    Path("page.html").write_text(landing("@media (max-width: 500px) { nav { display: none } }"), "utf-8")
    narrow = ["page.html", "--viewport", "390x700", "--no-sandbox"]
    [number] = (str(each["number"]) for each in run("inspect", *narrow)[0]["components"] if each["selector"] == ".go")
    with pytest.raises(InputError, match=rf"Component {number} is in doubt.*390x700.*give \.go instead"):
        run("optimize", "./page.html", "--path", number, "--no-sandbox")
    assert run("inspect", *narrow, "--path", number)[0]["path"][0]["selector"] == ".go"

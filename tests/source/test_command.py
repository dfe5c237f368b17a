"""`vflow patch` as people run it, on a folder of variants for two viewports."""

import io
import json
import shutil
import signal
from types import SimpleNamespace

import pytest

from benchmarks.patch_projects import PROJECTS
from tests.support.patching import WIDE, contents, edit
from vflow_live.base.errors import InputError
from vflow_live.cli import main
from vflow_live.source import writing
from vflow_live.source.api import patch_source


def vflow(*arguments, cwd):
    with pytest.MonkeyPatch.context() as process, pytest.raises(SystemExit) as ended:
        process.chdir(cwd)
        process.setattr("sys.argv", ["vflow", *arguments])
        process.setattr("sys.stdout", out := io.StringIO())
        process.setattr("sys.stderr", errors := io.StringIO())
        main()
    return SimpleNamespace(returncode=ended.value.code, stdout=out.getvalue(), stderr=errors.getvalue())


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = shutil.copytree(PROJECTS / "plain", tmp_path_factory.mktemp("made") / "site")
    options = "--count", "2", "--only", "size", "--viewport", "desktop", "--viewport", "phone", "--no-sandbox"
    assert vflow("variants", "index.html", "--path", ".offer", *options, cwd=root).returncode == 0
    result = json.loads((root / "vflow-out/result.json").read_text("utf-8"))
    result["variants"] = [result["variants"][0] | {"name": name} for name in "ab"]  # the search may find only one
    (root / "vflow-out/result.json").write_text(json.dumps(result))
    return root


@pytest.fixture
def root(made, tmp_path):
    return shutil.copytree(made, tmp_path / "site")


def test_show_write_and_verify(root):
    patch, before = ("patch", "vflow-out", "--variant", "a"), contents(root / "css")
    shown = vflow(*patch, "--source", ".", cwd=root)
    assert (root / "vflow-out/changes.patch").read_text("utf-8").rstrip() in shown.stdout
    assert contents(root / "css") == before
    differs = vflow(*patch, "--verify", "index.html", "--no-sandbox", cwd=root)
    assert differs.returncode == 1
    assert "p “Free delivery on your first three bags”: font-size is 14px, but" in differs.stdout
    result = json.loads(vflow(*patch, "--source", ".", "--write", "--json", cwd=root).stdout)
    assert (result["written"], result["files"], result["leftover"]) == (True, ["css/site.css"], "")
    saved = (root / "vflow-out/changes.patch").read_text("utf-8")
    assert "already has" in vflow(*patch, "--source", ".", "--write", cwd=root).stdout
    assert (root / "vflow-out/changes.patch").read_text("utf-8") == saved
    same = vflow(*patch, "--verify", "index.html", "--no-sandbox", cwd=root)
    assert (same.returncode, same.stdout.count(",")) == (0, 1), same.stdout


def test_a_result_of_the_first_release_gets_instructions(root):
    file = root / "vflow-out/result.json"
    result = json.loads(file.read_text("utf-8"))
    for variant in result["variants"]:
        del variant["origins"]
    file.write_text(json.dumps(result))
    said = vflow("patch", "vflow-out", "--variant", "a", "--source", ".", "--write", cwd=root).stdout
    assert "Look at: index.html" in said
    assert ":where(:root" in said
    assert "!important" in (root / "vflow-out/leftover.css").read_text("utf-8")
    assert contents(root / "css") == contents(PROJECTS / "plain/css")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("vflow-out --source .", "Choose with --variant: a, b"),
        ("vflow-out --source . --variant z", "no variant 'z'"),
        ("vflow-out --variant a", "--source"),
        ("vflow-out --variant a --source index.html", "not a folder"),
        ("css --source .", "Name the --out folder"),
    ],
)
def test_bad_input_is_named(made, arguments, message):
    done = vflow("patch", *arguments.split(), cwd=made)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True), done.stderr


def test_the_diff_is_saved_beside_the_results_and_an_applied_one_is_kept(shop, tmp_path):
    site = shop({"site.css": WIDE})
    first = vflow("patch", "out", "--source", "site", "--write", cwd=tmp_path).stdout
    shop({}, edit(".price", "top: 1px"))
    vflow("patch", "out", "--source", "site", cwd=tmp_path)
    assert (site.out / "changes-1.patch").read_text().rstrip() in first
    assert "top: 1px" in (site.out / "changes.patch").read_text()
    assert not (tmp_path / "vflow-out").exists()


def test_the_terminal_gets_little_of_a_minified_sheet(shop, tmp_path):
    site = shop({"site.css": "".join(f".a{n}{{top:0}}" for n in range(3000)) + ".price{font-size:9px}"})
    assert len(vflow("patch", "out", "--source", "site", cwd=tmp_path).stdout) < 2000
    assert len((site.out / "changes.patch").read_text()) > 70_000


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_source_as_it_was_and_the_diff_saved(shop, tmp_path, monkeypatch, stop):
    site = shop({"site.css": WIDE})
    before, overwrite, came = contents(site.root), writing.overwrite, []
    monkeypatch.setattr(writing, "overwrite", lambda *given: (overwrite(*given), signal.raise_signal(stop)))
    handler = signal.signal(stop, lambda number, _: came.append(number))
    try:
        with pytest.raises(InputError, match="interrupted"):
            patch_source(site.out, site.root, None, write=True, out=tmp_path / "saved")
    finally:
        signal.signal(stop, handler)
    assert (contents(site.root), came) == (before, [stop])
    assert "28px" in (tmp_path / "saved/changes.patch").read_text()

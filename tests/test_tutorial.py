"""The tutorial's commands, as written, do what its text says."""

import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from vflow_live.cli import vflow

TEXT = (Path(__file__).parents[1] / "docs/tutorial.md").read_text("utf-8")
LINES = [line for block in re.findall(r"```sh\n(.*?)```", TEXT, re.S) for line in block.splitlines()]
PATCH = "vflow patch vflow-out/tested/booking --variant a"
SAYS = {
    "vflow inspect": r"“Book a mechanic”, is all but invisible.*--path h1 --path \.price --path \.book",
    "vflow optimize": r"(?=.*Enlarge “Full service for \$59”)(?=.*Fill the “Book a mechanic” button)",
    "vflow compare": r"calm\.css is best.*loud\.css scores.*sideways-scroll",
    "vflow variants": r"variant-a\.css.*Fill the “Book.*iPhone 14.*variant-b\.css.*Move “A mechanic.* below the “Book",
    "vflow ab analyze": r"Variant a wins.*vflow patch vflow-out/tested/booking --source \. --variant a",
    f"{PATCH} --source": r"\+\+\+ b/styles\.css.*\+ +background-color: var\(--brand\)",
    f"{PATCH} --verify": "looks like the variant",
}


def run(line):
    return CliRunner().invoke(vflow, shlex.split(line)[1:], catch_exceptions=False)


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    heard = set()
    for line in LINES:
        if line.startswith("cd "):
            monkeypatch.chdir(line.removeprefix("cd "))
            continue
        done = run(line)
        assert done.exit_code == 0, (line, done.output)
        for start in filter(line.startswith, SAYS):
            assert re.search(SAYS[start], done.stdout, re.S), done.stdout
            heard.add(start)
    assert heard == SAYS.keys()
    assert ".book {\n  background-color: var(--brand);\n  color: #fff;\n}" in Path("styles.css").read_text()

    page = Path("index.html")
    page.write_text(page.read_text().replace("$59", "$95"))
    failed = run(LINES[-1])
    assert (failed.exit_code, "now reads “Full service for $95”" in failed.stdout) == (1, True)


def test_the_site_never_replaces_a_users_files(tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    done = CliRunner().invoke(vflow, ["tutorial", str(tmp_path)])
    assert done.exit_code and "is there already" in f"{done.output}{done.exception}"
    assert [file.read_text() for file in tmp_path.iterdir()] == ["Mine"]

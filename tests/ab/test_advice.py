"""What the analysis advises is safe to do as copied, and files that would mislead it are caught."""

import json
import random
import shlex
from dataclasses import replace

import pytest

from tests.support import samples
from tests.support.ab_pages import html
from vflow_live.ab.analysis import analyze
from vflow_live.api.results import Variant
from vflow_live.base.errors import InputError
from vflow_live.base.files import write_outputs

WON = "control,64120,1911\na,63987,2203\n"


@pytest.fixture
def totals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(rows, header="variant,visitors,conversions"):
        (file := tmp_path / "results.csv").write_text(f"{header}\n{rows}", "utf-8")
        return file

    return write


def optimized(folder, size):
    Variant(replace(samples.optimization(), css=f"h1 {{ font-size: {size}px }}\n")).save(folder)


def last_command(output):
    return shlex.split(next(line for line in output.splitlines() if line.startswith("  vflow ")))[1:]


def test_the_winner_ships_as_it_was_exported(vflow, totals, tmp_path):
    optimized(out := tmp_path / "vflow-out", 31)
    first = (out / "result.json").read_text()
    assert "patch" not in vflow("ab", "analyze", totals(WON))
    vflow("ab", "export", out, "--to", "snippet", "--name", "hero")
    optimized(out, 32)
    command = last_command(vflow("ab", "analyze", totals(WON)))
    assert command == ["patch", "vflow-out/tested/hero", "--source", ".", "--variant", "a"]
    assert (out / "tested/hero/result.json").read_text() == first
    assert "31px" in (out / "tested/hero/variant.css").read_text()

    vflow("ab", "export", out, "--to", "snippet", "--name", "hero")
    assert "31px" in (out / "tested/hero/variant.css").read_text()
    unsure = analyze(totals(WON)).step
    assert (unsure.command, "hero-2" in unsure.about) == ("", True)


def test_an_export_into_another_folder_is_not_taken_for_an_earlier_one(vflow, totals, tmp_path):
    for folder, size in (("vflow-out", 31), ("second", 32)):
        optimized(tmp_path / folder, size)
        said = vflow("ab", "export", folder, "--to", "snippet", "--name", "hero", "--out", folder)
    assert analyze(totals(WON)).step.command == ""
    offered = shlex.split(said.split("run: vflow ")[1].splitlines()[0])
    assert " ".join(last_command(vflow(*offered))) == "patch second/tested/hero --source . --variant a --out second"


def test_a_stylesheet_that_was_edited_ships_as_a_link(vflow, totals, tmp_path):
    optimized(out := tmp_path / "vflow-out", 31)
    (out / "variant.css").write_text("h1 { font-size: 33px }")
    vflow("ab", "export", out, "--to", "snippet")
    (tmp_path / "index.html").write_text(html(""))
    vflow(*last_command(vflow("ab", "analyze", totals(WON))))
    assert "33px" in (tmp_path / "index.variant.css").read_text()


def test_a_compared_stylesheet_can_be_exported_after_another_run_and_ships_as_a_link(vflow, totals, tmp_path):
    designs = [{"export": None}, {"export": {"variant": "a"}}]
    result = json.dumps({"format": 1, "kind": "compare", "target": "index.html", "designs": designs})
    write_outputs(out := tmp_path / "vflow-out", {"result.json": result, "design-a.css": "h1 { font-size: 33px }"})
    write_outputs(out, {"result.json": json.dumps({"format": 1, "kind": "inspect"})})
    vflow("ab", "export", out, "--to", "snippet")
    (tmp_path / "index.html").write_text(html(""))
    vflow(*last_command(vflow("ab", "analyze", totals(WON))))
    assert "33px" in next(tmp_path.glob("index.*.css")).read_text()


def test_a_worse_variant_is_switched_off(vflow, folder, totals, tmp_path):
    vflow("ab", "export", folder, "--to", "snippet", "--goal-url", "/thanks", "--weights", "3,1,1", "--out", "my test")
    said = vflow("ab", "analyze", totals("control,18000,540\na,6000,0\nb,6000,185\n"), "--out", "my test")
    assert "Switch off a:" in said and "tracked" in said and "Keep the test running" not in said
    again = vflow(*last_command(said), "--json")
    assert {each["name"]: each["weight"] for each in again["variants"]} == pytest.approx({"control": 0.75, "b": 0.25})
    assert "thanks" in (tmp_path / "my test/snippet.js").read_text()


def test_a_control_without_conversions_gives_no_winner(totals):
    found = analyze(totals("control,6000,0\na,6000,180\n"))
    assert (found.outcome, "tracked" in found.verdict) == ("withheld", True)


@pytest.mark.parametrize("name", ["Summe", "合計", "Yhteensä", "All visitors", ""])
def test_a_row_of_totals_is_no_variant_in_any_language(totals, name):
    found = analyze(totals(f"Control;20.140;602\nA;20.080;789\n{name};40.220;1.391\n", "Variant;Visitors;Conversions"))
    assert ([each.name for each in found.variants], found.winner) == (["Control", "A"], "A")


@pytest.mark.parametrize("first", ["Grand total,12000,420", "Yhteensä,12000,420", "Average,6000,210.5"])
def test_a_summary_may_come_first(totals, first):
    assert [each.name for each in analyze(totals(f"{first}\ncontrol,6000,180\na,6000,240\n")).variants] == [
        "control",
        "a",
    ]


def test_ids_that_are_rounded_only_further_down_are_refused(totals):
    rows = "".join(f"{row if row < 2500 else '1.24770E+18'},{('control', 'a')[row % 2]},0\n" for row in range(5000))
    with pytest.raises(InputError, match=r"line 2502.*spreadsheet has rounded"):
        analyze(totals(rows, "visitor,variant,converted"))


def test_an_arm_that_happens_to_be_the_sum_of_the_others_stays(totals):
    assert len(analyze(totals("control,2000,60\na,1000,30\nb,1000,30\n"), weights="2,1,1").variants) == 3


@pytest.mark.parametrize(
    ("spelling", "is_rounded"),
    [
        (lambda n: f"{n:.5E}", True),
        (lambda n: f'"{n:.5E}"'.replace(".", ","), True),
        (lambda n: f"{n:.14e}", True),
        (lambda n: n // 10**4 * 10**4, True),
        (lambda n: n // 10**13 * 10**13, True),
        (lambda n: f'"{n // 10**13 * 10**13:,}"', True),
        (lambda n: f'"{n:,}"', False),
        (str, False),
        (lambda n: n // 10**6 * 10**3, False),
        (lambda n: f"{n:x}"[-8:], False),
    ],
)
def test_ids_that_a_spreadsheet_has_rounded_are_refused(totals, spelling, is_rounded):
    ids = random.Random(0).sample(range(12 * 10**17, 13 * 10**17), 600)
    rows = "".join(f"{spelling(each)},{('control', 'a')[row % 2]},{row % 7 == 0:d}\n" for row, each in enumerate(ids))
    file = totals(rows, "visitor,variant,converted")
    if is_rounded:
        with pytest.raises(InputError, match="spreadsheet has rounded"):
            analyze(file)
    else:
        assert [each.visitors for each in analyze(file).variants] == [300, 300]


@pytest.mark.parametrize(
    "then",
    [
        "site/index.variant.css site/index.html --href /index.variant.css",
        "site/index.variant.css site/index.html --href https://cdn.example/v.css",
        "variant.css site/index.html --href ./index.variant.css?v=2",
        "site/index.variant.css site/about.html; variant.css site/index.html --undo",
    ],
)
def test_apply_deletes_no_stylesheet_that_is_named_or_in_use(vflow, tmp_path, then):
    (tmp_path / "site").mkdir()
    for name in ("index", "about"):
        (tmp_path / f"site/{name}.html").write_text(html(""))
    (tmp_path / "variant.css").write_text("h1 { color: red }")
    for line in f"variant.css site/index.html; {then}".split(";"):
        vflow("apply", *line.split())
    assert (tmp_path / "site/index.variant.css").read_text() == "h1 { color: red }"


@pytest.mark.parametrize(
    "header", ["Authorization: hunter2", "Authorization:Bearer hunter2", "Cookie:a=1; b=hunter2", "X:a --hunter2"]
)
@pytest.mark.parametrize("command", ["batch urls.txt", "inspect a.html", "check a.html"])
def test_a_header_without_quotes_is_not_echoed(vflow, command, header):
    assert "hunter2" not in vflow(*command.split(), "--header", *header.split(), status=2)

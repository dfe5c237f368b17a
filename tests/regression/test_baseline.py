"""Baselines on disk: missing, damaged, half written, and from an earlier release."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import pytest

import vflow_live
from vflow_live.base.errors import InputError
from vflow_live.base.files import bundled
from vflow_live.browser import selecting
from vflow_live.regression import baseline as baselines


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def edited(change):
    def damage(folder):
        data = json.loads((folder / "baseline.json").read_text())
        change(data)
        (folder / "baseline.json").write_text(json.dumps(data))

    return damage


def rewritten(name, change):
    return lambda folder: (folder / name).write_bytes(change((folder / name).read_bytes()))


DAMAGE = {
    "cut index": (rewritten("baseline.json", lambda old: old[:300]), "damaged"),
    "merge conflict": (rewritten("baseline.json", lambda old: b"<<<<<<< HEAD\n" + old), "merge conflicts"),
    "no index": (lambda folder: (folder / "baseline.json").unlink(), "damaged"),
    "no picture": (lambda folder: (folder / "scroller-1.png").unlink(), "scroller-1.png"),
    "cut picture": (rewritten("page.png", lambda old: old[:900]), "page.png is not"),
    "flipped byte": (rewritten("page.png", lambda old: old[:900] + bytes([old[900] ^ 1]) + old[901:]), "page.png"),
    "other picture": (lambda folder: (folder / "scroller-1.png").replace(folder / "page.png"), "page.png is not"),
    "pointer": (rewritten("page.png", lambda _: b"version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"),
    "newer": (edited(lambda data: data.update(format=99)), "Upgrade"),
    "wrong type": (edited(lambda data: data["components"][0].update(box="wide")), "damaged"),
    "lost line": (edited(lambda data: data.update(components=[])), "damaged"),
    "outside": (edited(lambda data: data["surfaces"][0].update(picture="../page.png")), "damaged"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_explained(kind, baseline, capfd):
    damage, words = DAMAGE[kind]
    damage(baseline / "800x600")
    with pytest.raises(InputError, match=words):
        baselines.read(baseline / "800x600")
    assert capfd.readouterr().err == ""


def test_pictures_may_be_optimized_and_line_ends_converted(baseline):
    folder = baseline / "800x600"
    cv2.imwrite(str(folder / "page.png"), cv2.imread(str(folder / "page.png")), [cv2.IMWRITE_PNG_COMPRESSION, 9])
    rewritten("baseline.json", lambda old: b"\xef\xbb\xbf" + old.replace(b"\n", b"\r\n"))(folder)
    assert baselines.read(folder).title == "Kettle shop"


def test_an_update_that_dies_at_any_step_leaves_the_old_baseline_or_the_new(baseline, monkeypatch):
    folder = baseline / "800x600"
    old = baselines.read(folder)
    new = replace(old, title="New", surfaces=[replace(each, photo=255 - each.picture) for each in old.surfaces])
    rename, seen = Path.replace, []

    def watched(path, target):
        rename(path, target)
        found = baselines.read(folder)
        meant = new if found.title == "New" else old
        seen.append(found.title)
        assert all((a.picture == b.picture).all() for a, b in zip(found.surfaces, meant.surfaces, strict=True))

    monkeypatch.setattr(Path, "replace", watched)
    baselines.write(folder, new)
    assert seen == [old.title] * 2 + ["New"] * 3
    assert set(contents(folder)) == {"baseline.json", "page.png", "scroller-1.png"}


def test_an_update_touches_nothing_if_nothing_changed_and_approves_otherwise(once, shop, baseline):
    before = contents(baseline / "800x600")
    assert once(shop(), baseline, update=True).status == "unchanged"
    assert contents(baseline / "800x600") == before
    outcome = once(shop("135", "140"), baseline, update=True)
    assert (outcome.status, outcome.findings[0].message) == ("updated", "“$135.00” now reads “$140.00”")
    lines = [set(each["baseline.json"].splitlines()) for each in (before, contents(baseline / "800x600"))]
    assert len(lines[1] - lines[0]) == 2  # the price, and the picture's checksum


def test_another_browser_is_given_as_a_reason(once, shop, baseline):
    edited(lambda data: data["environment"].update(browser="Chrome 1.0"))(baseline / "800x600")
    assert "recorded with browser Chrome 1.0, not " in once(shop("135", "140"), baseline).notes[0]


def test_a_baseline_of_format_1_opens():
    stored = baselines.read(bundled("fixtures/regression/format-1/320x240"))
    assert [each.picture.shape for each in stored.surfaces] == [(695, 424, 3), (240, 300, 3)]
    assert stored.selectors == ["h1", ".price", ".buy"]
    assert next(item for item in stored.items if item.text == "Buy now").style["background"] == "#5291dd"


def test_a_baseline_remembers_what_was_hidden_even_once_that_is_gone(page, tmp_path, monkeypatch):
    def check(banner, **options):
        page.set_content(f"<body><h1>Tea</h1>{banner}")
        return vflow_live.check(page, tmp_path, **options)

    monkeypatch.setattr(selecting, "WAIT_S", 0)
    page.set_viewport_size({"width": 320, "height": 240})
    check("<p id=ask>Cookies?", update=True, access=vflow_live.Access(hide=["#ask"]))
    assert check("<p id=ask>Biscuits?", update=True).outcomes[0].status == "unchanged"
    assert check("")

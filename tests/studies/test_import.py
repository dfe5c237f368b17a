"""Importing into a study: names, places, flags, and never losing what is there."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.studies import (
    TRACKERS,
    VIEWING,
    contents,
    fixations,
    grid_study,
    picture,
    positions,
    run,
    say,
    write,
)
from vflow_live.base.errors import InputError
from vflow_live.studies.folder import label, read_fixations
from vflow_live.studies.loading import read_study
from vflow_live.studies.stimuli import file_name, file_names

SAMPLES, PRO_LAB, STUDIO = (TRACKERS / n for n in ("samples.csv", "tobii-pro-lab.tsv", "tobii-studio-fixations.tsv"))
HEADER = "t_ms,duration_ms,x,y\n"


@pytest.fixture
def study(tmp_path):
    return tmp_path / "study"


def test_a_study_holds_no_names_and_knows_a_viewer_again(study, tmp_path):
    assert "“Reader A” is v001" in say("import", PRO_LAB, "--out", study, "--task", "Browse")
    assert run("import", TRACKERS / "fixations.csv", "--out", study, "--task", "search")["viewers"] == ["v001"]
    assert run("import", SAMPLES, "--out", study, "--stimulus", "shop")["viewers"] == ["v002"]
    assert not any(b"reader" in each.lower() or b"samples" in each for each in contents(study).values())
    run("import", "--out", study, "--image", picture(tmp_path / "shop.png"))
    (page,) = read_study(study).pages
    assert [(each.viewer, each.task) for each in page.scanpaths] == [
        ("v001", "browse"),
        ("v001", "search"),
        ("v002", ""),
    ]


def test_a_shared_study_tells_nobody_whether_a_name_is_in_it(study, tmp_path, monkeypatch):
    def viewers(*given):
        return run("import", SAMPLES, "--out", study, "--stimulus", "shop", *given)["viewers"]

    def move_to(computer):
        monkeypatch.setattr("click.get_app_dir", lambda _: tmp_path / computer)

    move_to("lab")
    run("import", PRO_LAB, "--out", study, "--stimulus", "home")
    (key,) = (tmp_path / "lab/study-keys").iterdir()
    assert not any(key.read_bytes().strip() in each for each in contents(study).values())
    move_to("elsewhere")
    for guess in ("Reader A", "Reader B"):
        with pytest.raises(InputError, match=f"names of v001.*{key.name}"):
            viewers("--viewer", guess)
    assert viewers("--viewer", "Reader B", "--new-viewers") == ["v002"]
    assert viewers("--viewer", "v001") == ["v001"]
    write(tmp_path / "elsewhere/study-keys" / key.name, f"\ufeff{key.read_text()}\r\n")
    assert [viewers("--viewer", name, "--task", "c") for name in ("reader a", "Reader B")] == [["v001"], ["v002"]]
    move_to("a new laptop")
    assert run("import", PRO_LAB, "--out", study, "--stimulus", "home")["fixations"] == 0
    assert viewers("--viewer", "Reader A", "--task", "d") == ["v001"]


def test_importing_twice_adds_nothing(study):
    run("import", PRO_LAB, "--out", study)
    before = contents(study)
    assert "not added again" in run("import", PRO_LAB, "--out", study)["notes"][0]
    assert contents(study) == before


def test_a_refused_import_leaves_the_study_as_it_was(study, tmp_path):
    first, second = (write(tmp_path / str(x) / "export.csv", f"{HEADER}0,200,{x},100\n") for x in (100, 300))
    run("import", first, "--out", study, "--image", picture(tmp_path / "a.png"))
    before = contents(study)
    with pytest.raises(InputError, match="--viewer"):
        run("import", SAMPLES, second, "--out", study, "--stimulus", "a")
    with pytest.raises(InputError, match="shows something else"):
        run("import", SAMPLES, "--out", study, "--image", picture(tmp_path / "other/a.png", 1000))
    assert contents(study) == before
    run("import", second, "--out", study, "--stimulus", "a", "--viewer", "export")
    assert fixations(study)[["viewer", "trial", "x"]].to_numpy().tolist() == [["v001", 1, 100], ["v001", 2, 300]]


def test_a_study_made_elsewhere_keeps_its_rows(study, tmp_path):
    grid_study(study, [("v001", "read", [0, 1, 2])], without=["order"])
    run("import", SAMPLES, "--out", study, "--image", picture(tmp_path / "new.png"))
    assert fixations(study)["x"].tolist()[:3] == [100, 300, 500]
    old, new = read_study(study).pages
    assert (len(old.boxes), len(new.boxes), new.scanpaths[0].viewer) == (6, 6, "v002")


def test_odd_fixations_are_kept_and_flagged(study, tmp_path):
    file = write(
        tmp_path / "a.csv", f"{HEADER}0,200,0,0\n300,20,90,90\n400,200,1400,90\n700,2500,90,90\n3300,99,70,8\n"
    )
    result = run("import", file, "--out", study, "--image", picture(tmp_path / "a.png"))
    assert fixations(study)["flags"].tolist() == ["lost", "short", "off-page", "long", ""]
    assert np.isnan(positions(study)[0, 2:]).all()
    assert sum(result["flags"].values()) == 4


def test_offset_scale_and_scroll(study, tmp_path):
    log = write(tmp_path / "scroll.csv", "t_ms,scroll_y\n550,300\n")
    run("import", STUDIO, "--out", study, "--offset", "20,100", "--scale", "2", "--scroll", log)
    assert positions(study)[:, 2:].tolist() == [[150, 50], [470, 70], [310, 550], [90, 590]]
    with pytest.raises(InputError, match="several viewings"):
        run("import", STUDIO, SAMPLES, "--out", tmp_path / "other", "--scroll", log)
    assert not (tmp_path / "other").exists()


def test_a_scroll_column_holds_until_it_changes(study, tmp_path):
    rows = "t_ms,duration_ms,x,y,scroll_y\n0,200,90,90,\n300,200,90,90,500\n600,200,90,90,\n"
    run("import", write(tmp_path / "a.csv", rows), "--out", study)
    assert fixations(study)["y"].tolist() == [90, 590, 590]


@pytest.mark.parametrize("later", [False, True])
def test_a_picture_at_another_size_than_it_was_shown(study, tmp_path, later):
    image = ["--image", picture(tmp_path / "half.png", 640, 400)]
    run("import", PRO_LAB, "--out", study, *([] if later else image))
    if later:
        run("import", "--out", study, *image)
    assert positions(study)[:, 2:] == pytest.approx(VIEWING[:, 2:] / 2)
    assert set(fixations(study)["flags"]) == {""}


def test_a_picture_whose_place_is_unclear_is_refused(study, tmp_path):
    image = picture(tmp_path / "a.png", 1000, 700)
    with pytest.raises(InputError, match="--offset 140,50"):
        run("import", STUDIO, "--out", study, "--image", image)
    run("import", STUDIO, "--out", study, "--image", image, "--offset", "140,50")
    run("import", SAMPLES, "--out", study, "--stimulus", "a")
    assert positions(study)[:, 2:] == pytest.approx(np.tile(VIEWING[:, 2:] - (140, 50), (2, 1)), abs=1)


def test_stimuli_without_a_picture_do_not_stop_training(study, tmp_path):
    file = write(tmp_path / "a.csv", "image,x,y\nintro,90,90\nhome,100,100\nhome,300,100\n")
    picture(tmp_path / "pictures/HOME.png")
    assert "intro.png" in run("import", file, "--out", study, "--image", tmp_path / "pictures")["notes"][0]
    assert len(fixations(study)) == 3
    assert [page.name for page in read_study(study).pages] == ["home.png"]


def test_names_from_files_stay_harmless(study):
    assert file_name("..\\..\\a b.JPG") == "a-b.JPG"
    assert file_name("../..").startswith("stimulus-")
    assert "secret" not in file_name("https://me:secret@shop.example/cart?token=secret")
    assert len(set(file_names(["a/page.png", "b/page.png"]).values())) == 2
    run("import", SAMPLES, "--out", study, "--task", "=1+1")
    assert ",=1" not in (study / "fixations.csv").read_text()
    assert run("import", SAMPLES, "--out", study, "--task", "=1+1")["fixations"] == 0


def test_a_task_with_odd_spacing_is_not_imported_twice(study):
    assert [run("import", SAMPLES, "--out", study, "--task", "Free  view")["fixations"] for _ in range(2)] == [4, 0]


@pytest.mark.parametrize("task", ["タスク１", " ﬁnd\tit ", "ǰ\u0323", "STRAẞE", "2.0", "NULL", 'a,"b"'])
def test_no_spelling_of_a_task_is_imported_twice(study, task):
    assert [run("import", SAMPLES, "--out", study, "--task", task)["fixations"] for _ in range(3)] == [4, 0, 0]
    assert len(read_fixations(study, task)) == 4


@given(st.text())
def test_a_label_stays_as_it_is(text):
    assert label(label(text)) == label(text)


def test_a_task_that_was_stored_as_typed_is_known_again(study):
    run("import", SAMPLES, "--out", study, "--task", "task 1")
    for file in (study / "fixations.csv", study / ".vflow-imports.json"):
        write(file, file.read_text().replace("task 1", "task  １"))
    assert run("import", SAMPLES, "--out", study, "--task", "task  １")["fixations"] == 0


def test_a_trial_with_decimals_is_the_same_trial(study, tmp_path):
    rows = "".join(f"a.png,p,{trial},{90 + x},90\n" for x, trial in enumerate(["1", "1.0", '"1,00"', "1.5", "10"]))
    file = write(study / "fixations.csv", f"image,viewer,trial,x,y\n{rows}")
    assert read_fixations(study)["trial"].tolist() == ["1", "1", "1", "1.5", "10"]
    assert run("import", file, "--out", tmp_path / "other")["files"][0]["viewings"] == 3


@pytest.mark.parametrize("later", [False, True])
def test_a_scrolled_recording_has_its_picture_checked_and_scaled(study, tmp_path, later):
    log = write(tmp_path / "scroll.csv", "t_ms,scroll_y\n550,300\n")
    recording, image = [STUDIO, "--scroll", log], ["--image", picture(tmp_path / "half.png", 640, 2000)]
    if later:
        run("import", *recording, "--out", study)
        recording = []
    with pytest.raises(InputError, match="--scale 2 if it filled the width and scrolled"):
        run("import", *recording, *image, "--out", study)
    run("import", *recording, *image, "--out", study, "--scale", 2)
    assert positions(study)[:, 2:].tolist() == [[160, 100], [480, 120], [320, 600], [100, 640]]


def test_a_scroll_column_waits_for_the_picture_too(study, tmp_path):
    file = write(tmp_path / "a.csv", "t_ms,duration_ms,x,y,scroll_y\n0,200,90,90,0\n300,200,90,90,500\n")
    run("import", file, "--out", study, "--screen", "1280x800")
    image = ["--image", picture(tmp_path / "a.png", 640, 2000)]
    with pytest.raises(InputError, match="place is unclear"):
        run("import", "--out", study, *image)
    run("import", "--out", study, *image, "--scale", 2)
    assert fixations(study)["y"].tolist() == [45, 545]

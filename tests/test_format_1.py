"""What users stored in format 1 still opens. Never write fixtures/format-1 again: the expected values go with it.

tests/regression/test_baseline.py opens a baseline of that format.
"""

import json
import shutil

import numpy as np
import pytest

from tests.support.pages import FIXTURES
from tests.support.studies import TRACKERS, VIEWING, contents, fixations, grid_study, run
from vflow_live.ab.folder import load
from vflow_live.attention.model import load_model
from vflow_live.attention.prediction import Prediction
from vflow_live.attention.visit import Visit
from vflow_live.base.files import write_outputs
from vflow_live.browser.device import Device
from vflow_live.gaze.state_model import load_state_model
from vflow_live.gaze.trials import Reading, read_trials
from vflow_live.project.file import read_project
from vflow_live.studies.loading import read_study

STORED = FIXTURES.resolve() / "format-1"


def test_a_model_predicts_what_it_did():
    model = load_model(STORED / "model.npz")
    assert (model.origin.study, len(model.origin.pages)) == ("websaliency", 389)
    image = np.full((400, 640, 3), 255, np.uint8)
    boxes = np.array([(40, 40, 400, 50), (40, 140, 120, 30), (40, 220, 160, 50), (380, 140, 220, 200)])
    for (x, y, w, h), colour in zip(boxes, [(20, 20, 20), (90, 90, 90), (30, 90, 220), (240, 200, 150)], strict=True):
        image[y : y + h, x : x + w] = colour
    prediction = Prediction(model, Visit.of(model, model.see(image, boxes.astype(float)), strict=True))
    assert prediction.match_rate([0, 1, 2]) == pytest.approx(0.50497, abs=1e-4)
    assert prediction.seen == pytest.approx([0.99969, 0.97783, 0.94337, 0.92502], abs=1e-4)


def test_a_variants_folder_gives_its_stylesheets():
    saved = load(STORED / "variants")
    assert saved.target == "fixtures/sites/plain.html"
    assert list(saved.stylesheets) == ["a", "b"]
    assert ".price {\n    font-size: 1.625rem !important;" in saved.stylesheets["a"]
    assert "p:nth-of-type(1) {\n    font-size: 0.875rem !important;" in saved.stylesheets["b"]


def test_a_later_run_knows_the_files_of_a_variants_folder_as_its_own(tmp_path):
    folder = shutil.copytree(STORED / "variants", tmp_path / "variants")
    write_outputs(folder, {"variant-a.css": "new"})
    assert (folder / "variant-a.css").read_text() == "new"


def test_a_study_opens_for_training():
    (page,) = read_study(STORED / "study").pages
    assert (page.name, page.picture().shape, len(page.boxes)) == ("shop.png", (800, 1280, 3), 8)
    assert page.boxes[6].tolist() == [114, 281.6, 93.4, 40]
    assert [(each.viewer, each.task) for each in page.scanpaths] == [("v001", "browse"), ("v001", "search")]
    assert page.scanpaths[1].points.tolist() == VIEWING[:, 2:].tolist()


def test_a_study_opens_for_analysis():
    (trial,), _ = read_trials(STORED / "study", Reading(task="search"))
    assert np.column_stack([trial.starts, trial.durations, trial.points]).tolist() == VIEWING.tolist()
    assert trial.page.boxes.iloc[6][["name", "selector"]].tolist() == ["Buy now", ".buy"]


def test_a_study_remembers_its_imports_and_viewers(tmp_path):
    study = shutil.copytree(STORED / "study", tmp_path / "study")
    before = contents(study)
    assert run("import", TRACKERS / "fixations.csv", "--task", "browse", "--out", study)["fixations"] == 0
    (changed,) = (content for name, content in contents(study).items() if content != before[name])
    (bare,) = json.loads((STORED / "study/.vflow-imports.json").read_bytes())["viewers"]
    assert bare.encode() not in changed
    assert run("import", TRACKERS / "fixations.csv", "--task", "buy", "--out", study)["fixations"] == 4
    assert fixations(study)["viewer"].tolist() == ["v001"] * 12


def test_a_project_file_gives_its_pages():
    plain, plans = read_project(STORED / "vflow.toml")
    assert (plain.name, plain.job, plain.baseline) == ("plain", "check", STORED / "baselines/plain")
    assert plain.target == str(STORED / "../sites/plain.html")
    assert plain.viewports == plans.viewports == [Device(1280, 800), Device(390, 844)]
    settings = plain.settings
    assert (settings.path, settings.mask, settings.pixels) == (("h1", ".price", ".buy"), (".advert", ".date"), 20)
    assert "1.625rem" in settings.variant
    assert (plans.name, plans.job, plans.target) == ("Our-plans", "optimize", "https://example.com/plans")
    assert plans.options == {"path": ["h1", 3], "model": STORED / "model.npz", "strength": "subtle"}


def test_a_state_estimator_labels_as_it_did(tmp_path):
    model = load_state_model(STORED / "states.npz")
    assert (model.states, model.window_s) == (["compare", "read"], 15)
    trials, _ = read_trials(grid_study(tmp_path, [("n", "", [0, 1, 2, 5, 4, 3] * 17 + [1, 4] * 50)]), Reading())
    (timeline,) = model.label(trials)["viewers"]["n"]
    assert timeline["familiar_page"]
    assert [window["chances"]["read"] for window in timeline["windows"]] == [0.9] * 5 + [0, 0.1, 0, 0, 0]

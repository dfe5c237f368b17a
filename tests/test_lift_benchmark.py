"""The lift benchmark's corpus, its scoring and its sums."""

import json

from benchmarks import before_after, corpus, designs, lift
from benchmarks.judge import Score, judging
from vflow_live.attention.model import load_model
from vflow_live.browser.device import DESKTOP
from vflow_live.rules.strength import STRENGTHS

PAGE = """<!doctype html><body style="margin: 40px; font: 16px sans-serif; height: 4000px">
<h1>Seeds by post</h1><p>Twelve packets a year, chosen for your garden.</p><p>Pause whenever you like.</p>
<button style="position: absolute; top: 1900px">Subscribe</button>"""


def test_nothing_is_tuned_on_the_package_of_a_held_back_page():
    pages = {page["name"]: page for page in corpus.pages(having="package")}
    assert all(case.held_back == pages[case.page]["held_back"] for case in designs.cases())
    labelled = json.loads(designs.DESIGNS.with_name("findings.json").read_bytes())
    packages = {True: set(), False: set()}
    for page in [*pages.values(), *(each for each in labelled if "package" in each)]:
        packages[page["held_back"]].add(page["package"].rpartition("@")[0])
    assert not packages[True] & packages[False]


def test_every_page_has_goals():
    pages = corpus.pages(having="goals")
    assert corpus.pages() == pages[:26]
    for page in pages:
        assert {"button", "path", *page["on_phones"]} <= set(page["goals"]) <= set(lift.GOALS)
        assert len(page["goals"]["button"]) == 1 < len(page["goals"]["path"])


def test_the_optimizers_are_compared_only_on_paths_that_both_take():
    def score(before, after):
        return Score(before, after, 1, [])

    results = [
        lift.Result(3, score(0.1, 0.2), score(0.1, 0.2)),
        lift.Result(2, score(0.1, 0.8), score(0.1, 0.2)),
        lift.Result(3, score(0.1, 0.05)),
        lift.Result(1, score(0.2, 0.6)),
        lift.Result(1, score(0.6, 0.7)),
    ]
    lines = lift.summary(results)
    assert "paths that both take (2): today 4.00x, released 2.00x, ratio 2.00" in lines
    assert "all paths (3): today 2.00x" in lines
    assert "one component that starts under 50% (1): today 3.00x" in lines
    assert lines[0].startswith("today: 5 cases, 1 made worse, 0 damaged")


def test_the_judge_finds_damage_and_pictures_only_the_screens_that_matter(tmp_path):
    (file := tmp_path / "seeds.html").write_text(PAGE)
    with judging(str(file), ["button"], DESKTOP, load_model(), STRENGTHS["normal"]) as judge:
        assert "The page would scroll sideways" in judge.score("p { width: 3000px }", 1).damage
        same = judge.score("p { cursor: text }", 1)
        assert (same.lift, same.damage) == (1, [])
        assert "scroll sideways" in judge.audit("p { width: 600px }", 0)[0]
        picture = before_after.picture(judge.screen, "h1 { color: red }", ["h1"])
    assert picture.shape[:2] == (2 * 800 + 16, 2 * 1280 + 16)
    assert (picture[:800, :1280] != picture[:800, -1280:]).any()
    assert (picture[-800:, :1280] == picture[-800:, -1280:]).all()

"""A move is put down only to what explains its size and its direction."""

from collections import Counter

import pytest

import vflow_live
from benchmarks.regression.causes import trials
from vflow_live.base.files import bundled
from vflow_live.browser.targets import reachable

PAGE = bundled("fixtures/pages/product-promotion")


@pytest.fixture
def told(page, tmp_path):
    vflow_live.pin(page)
    with reachable(PAGE) as url:
        page.goto(url)
        vflow_live.check(page, tmp_path, update=True)

        def told(css):
            style = page.add_style_tag(content=css)
            found = [finding.message for finding in vflow_live.check(page, tmp_path, attention=False).findings]
            style.evaluate("(style) => style.remove()")
            return found

        yield told


def test_a_background_is_called_one(told):
    found = told("body { background: #fff }")
    assert found[0] == "The page's background changed from #faf5ec to #ffffff"
    assert not any("looks different" in each for each in found)


def test_icons_that_grow_into_pictures_keep_their_tint_and_like_names_are_told_once(page, tmp_path):
    icon = "<svg width=30 height=30 viewBox='0 0 1 1'><rect width=1 height=1 /></svg>"
    page.set_content(f"<p>{icon}</p>" + "<h2>Tea</h2>" * 3)
    vflow_live.check(page, tmp_path, update=True)
    page.add_style_tag(content="svg { width: 200px; height: 200px } h2 { color: red }")
    said = str(vflow_live.check(page, tmp_path, attention=False))
    assert "170 px wider" in said
    assert "tint" not in said
    assert "“Tea” (2 times)" in said


def test_padding_is_named_and_a_small_growth_is_not_blamed_for_it(told):
    found = told(".masthead { padding-block: 80px } .fact h2 { font-size: 22px }")
    assert "The box header.masthead.wrap changed padding from 24px 32px to 80px 32px" in found
    (first,) = (each for each in found if "moved 56 px down" in each)
    assert first.endswith("as the padding of header.masthead.wrap grew")
    assert not any("below it grew" in each for each in found)


def test_a_move_that_nothing_explains_stands_alone(told):
    found = told(".lede { font-size: 24px } .closing p { translate: 0 40px }")
    assert any(each.endswith("moved 40 px down") for each in found)


def test_seeded_pairs_and_triples_get_no_false_cause(page):
    vflow_live.pin(page)
    with reachable(PAGE) as url:
        found = list(trials(page, url, 4, "test"))
    assert [words for verdict, words in found if verdict == "false"] == []
    assert Counter(verdict for verdict, _ in found)["right"] >= 4

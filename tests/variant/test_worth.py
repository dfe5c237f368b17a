"""What a result is said to be worth."""

from itertools import combinations

import pytest

import vflow_live
from tests.support.pages import serve

PLUS = [".plus h3", ".plus .amount", ".plus .button"]


@pytest.fixture
def shop(page, site):
    page.goto(serve(site, "product"))
    return page


def test_a_redesign_is_worth_a_test_and_says_who_gets_it(shop):
    result = vflow_live.optimize(shop, PLUS).to_dict()
    assert (result["worth"], result["differs_on"]) == ("test", ["tablets", "desktops"])
    assert result["verdict"].endswith("It changes the page on tablets and desktops, and not on phones.")


def test_a_slight_gain_is_shipped_without_a_test_and_is_no_variant(shop):
    slight = vflow_live.optimize(shop, [".price"], only="size", strength="subtle")
    assert slight.worth == "ship" and 1 < slight.match_rate.after / slight.match_rate.before < 1.15
    assert vflow_live.variants(shop, [".price"], only="size", strength="subtle") == []


def test_without_an_edit_only_a_page_that_does_well_is_said_to(shop):
    assert vflow_live.optimize(shop, ["h1"], only="colour").worth == "fine"
    assert vflow_live.optimize(shop, [".team h3"], only="size", lock=["main"]).worth == "stuck"


def test_no_variant_is_a_better_one_less_a_trifle(shop):
    found = [
        (each.match_rate.after, {edit.description for edit in each.edits})
        for each in vflow_live.variants(shop, PLUS, 4)
    ]
    assert len(found) > 1
    for (high, better), (low, other) in combinations(found, 2):
        assert not other <= better or high > 1.15 * low

"""A rule's selector rests on what lasts, and matches nothing sooner than something else."""

import pytest

import vflow_live
from benchmarks import rebuilds
from tests.support.selectors import TRAILS, edits_for, matched
from vflow_live.variant.stylesheet import written

NAMES = {
    '<p class="mt-2 text-lg col-md-4 md:px-4 w-[3px] size-7 is-active price">': ".price",
    '<p class="Price_price__a1B2c">': '[class*="Price_price__"]',
    '<p class="Price_price__qwert">': '[class*="Price_price__"]',
    '<p class="_price_kxwpt_12 _selected_kxwpt_9">': '[class*="_price_"]',
    '<p class="Price-module__a1B2cD__amount">': '[class*="Price-module__"][class*="__amount"]',
    '<p class="price-module--amount--3fa9c">': '[class*="price-module--amount--"]',
    '<p class="salePrice_qg2I">': '[class*="salePrice_"]',
    '<p class="css-1x2y3z offer__price">': ".offer__price",
    '<p id="undefined-sticky-wrapper" class="offer__price">': ".offer__price",
    '<p data-state="open" data-v-7ba5bd90 data-part="price">': '[data-part="price"]',
    '<p id=":r1:" data-testid="price">': '[data-testid="price"]',
    '<p data-csrf="opensesame" data-user="jane" role="status">': 'main p[role="status"]',
    '<a href="/join?plan=pro">': 'main a[href="/join?plan=pro"]',
    '<a href="/join?plan=pro&amp;t=opensesame">': 'main a[href^="/join?"]',
    '<a href="/reset/9f8e7d6c5b4a" data-cta>': "main [data-cta]",
}


def test_the_name_that_carries_meaning_is_chosen(page):
    found = {}
    for markup in NAMES:
        page.set_content(f"<main><p>One</p><a>Two</a>{markup.replace('>', ' lang=en>')}Three</main>")
        found[markup] = edits_for(page, "[lang]")[0].selector
    assert found == NAMES


def test_the_users_own_selector_is_kept_if_it_is_sound(page):
    page.set_content("<main class=offer><p>One</p><p id=now class='price mt-2 active' data-part=cost>Two</p></main>")
    sound = {".offer>.price": ".offer > .price", "[data-part=cost]": '[data-part="cost"]'}
    unsound = dict.fromkeys([".mt-2", ".price.active", "p:nth-child(2)", "p + p", "text=Two", "css=.price"], "#now")
    assert {given: edits_for(page, "#now", path=[given])[0].selector for given in sound | unsound} == sound | unsound


def test_a_name_that_differs_on_another_load_is_not_used(page):
    page.set_content("<p>One</p><p data-bucket=red class=price>Two</p>")
    (other := page.context.new_page()).set_content("<p>One</p><p data-bucket=blue class=price>Two</p>")
    assert edits_for(page, ".price", fresh=other)[0].selector == ".price"


def test_a_position_stops_matching_when_siblings_change(page):
    first, price, last = "<p><i>One</i></p>", "<p>Two</p>", "<p><b>Three</b></p>"
    page.set_content(f"<main>{first}{price}{last}</main>")
    css = written(edits_for(page, "text=Two", everywhere=True))
    assert matched(page, f"<main>{first}{price}<hr>{last}</main>", css) == ["Two"]
    for changed in ("<p>New</p>" + first + price + last, price + last, price + first + last, first + last + price):
        assert matched(page, f"<main>{changed}</main>", css) == []


def test_twins_are_edited_together_or_not_at_all(page):
    page.set_content(TRAILS)
    one, every = edits_for(page, "text=Water", "li")
    assert (one, every.selector) == (None, "#kit > ul:only-of-type > li")
    assert "li:nth-of-type(2)" in next(
        each.selector for each in vflow_live.inspect(page).components if each.text == "Water"
    )


def test_a_twin_that_the_user_names_by_its_place_gets_a_rule_for_that_place(page):
    page.set_content(TRAILS)
    css = written(edits_for(page, "text=Water", path=["#kit li:nth-child(2)"]))
    assert matched(page, TRAILS, css) == ["Water"]
    assert matched(page, TRAILS.replace("<li>Water", "<li>Tea</li><li>Water"), css) == []


def test_a_closed_panel_is_left_out_of_a_rule_for_its_like(page):
    page.set_content(markup := "<main><p class=tip>One</p><p class=tip>Two</p><p class=tip hidden>Shut</p></main>")
    assert matched(page, markup, written(edits_for(page, "p:visible", everywhere=True))) == ["One", "Two"]


def test_a_new_paragraph_does_not_join_a_rule_for_all_paragraphs(page):
    page.set_content(markup := "<main><h1>Walks</h1><p>One</p><p>Two</p></main>")
    css = written(edits_for(page, "p", everywhere=True))
    assert matched(page, markup, css) == ["One", "Two"]
    assert matched(page, markup.replace("<p>Two", "<p>New</p><p>Two"), css) == []


def test_a_new_wrapper_does_not_take_over_the_rule_of_a_block(page):
    page.set_content(TRAILS)
    css = written(edits_for(page, "div:has(> h1)"))
    wrapped = TRAILS.replace("<h1>", "<div><h1>").replace("</h1>", "</h1></div>")
    assert len(matched(page, TRAILS, css)) == 1
    assert matched(page, wrapped, css) == []


def test_no_half_of_a_move_is_left_behind(page):
    page.set_content(TRAILS)
    css = written(edits_for(page, ["text=From $35", "h1"]))
    assert len(matched(page, TRAILS, css)) == 2
    assert matched(page, TRAILS.replace("<p>From", "<p>New</p><p>From"), css) == []
    assert matched(page, TRAILS.replace("h1>", "h2>"), css) == []


@pytest.mark.parametrize("modules", [None, 1], ids=["plain", "modules"])
def test_no_seeded_change_puts_a_rule_on_a_wrong_element(page, modules):
    page.set_content(TRAILS)
    if modules is not None:
        rebuilds.as_modules(page, modules)
    each = [f"body * >> nth={place}" for place in range(page.locator("body *").count())]
    edits = [edit for edit in edits_for(page, *each, "h3", "#walks p", "#walks a") if edit]
    assert len(edits) == len(each)  # all but the three twins in the list
    kinds = [*rebuilds.CHANGES, "rehash"]
    trials = [each for seed in range(2) for each in rebuilds.trials(page, rebuilds.rules_of(edits), kinds, seed)]
    assert [each for each in trials if each["landing"] == "wrong"] == []
    assert {each["landing"] for each in trials if each["kind"] == "rehash"} == {"right"}
    assert sum(each["landing"] == "right" for each in trials) > 0.8 * len(trials)

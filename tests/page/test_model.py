"""What the one page model says of components, for the audit and the moves alike."""

import pytest

from vflow_live.browser.driven import BorrowedTab
from vflow_live.browser.survey_calls import Surveyor
from vflow_live.page import words
from vflow_live.page.model import twins
from vflow_live.page.roles import Corrections

STYLE = """<!doctype html><base href=https://shop.example>
<style>body { font: 16px sans-serif } h1 { font-size: 40px } .row { display: flex; gap: 8px }
button, .b { display: inline-block; padding: 12px 24px; border: 1px solid #ccc; background: #fff }
.go { background: #ffd814 }</style>"""


def model_of(page, body):
    page.set_content(STYLE + body)
    tab = BorrowedTab.of(page)
    with tab.held():
        return Surveyor(tab).model(Corrections())


def named(model, text):
    return next(each for each in model.survey.components if each.words == text)


def test_it_says_what_each_component_is_and_what_comes_before_it_in_any_language(page):
    model = model_of(
        page,
        """<main><h1>Villapaita</h1><p>Kudottu käsin Lapissa, omasta villasta.</p>
        <div class=row><span>€</span><span>69</span></div><div>Koko</div>
        <div class=row><button>S</button><button>M</button><button>L</button></div>
        <p><button class=go>Lisää koriin</button></p><svg width=90 height=90 aria-hidden=true></svg></main>""",
    )
    components = model.survey.components
    assert [model.meaning(each) for each in components] == [
        *("headline", "subtitle", "price", "price", "label", "choice", "choice", "choice", "action", "decoration")
    ]
    action = named(model, "Lisää koriin")
    assert action.is_filled and model.purpose.path == [components[0], named(model, "69"), action]
    assert [each.words for each in model.reasons_for(action, components)] == ["€", "69", "S", "M", "L"]
    assert model.heading_of(action) is components[0]


@pytest.mark.parametrize(
    ("markup", "is_chosen"),
    [("class=inactive", False), ("class=interactive", False), ("class=active:scale", False),
     ("class=is-active", True), ("aria-pressed=true", True)],
)  # fmt: skip
def test_what_counts_as_chosen(page, markup, is_chosen):
    assert named(model_of(page, f"<button {markup}>Yearly</button>"), "Yearly").is_chosen == is_chosen


@pytest.mark.parametrize("text", ["$9", "9,90 €", "Rp150.000", "1 290 Kč", "3200円", "CAD 12", "12zł"])
def test_prices(text):
    assert words.is_price(text)
    assert not words.is_price("".join(each for each in text if not each.isdigit()))
    assert not words.is_price(f"{len(text)} kronor of Fto")


def test_a_second_way_to_the_same_place_is_a_twin_but_another_plans_button_is_not(page):
    plan = "<div class='{}'><h3>{}</h3><p><a class=b href=/join>Take {}</a></p></div>"
    model = model_of(
        page,
        "<nav><a href='/demo?utm_source=menu'>Demo</a></nav><p><a class=b href=/demo>See it</a></p>"
        f"<div class=row>{plan.format('one', 'Solo', 'Solo')}{plan.format('two', 'Team', 'Team')}</div>",
    )

    def twins_of(text):
        return twins(model.capture, model.roles, named(model, text).shape)

    assert twins_of("See it") == [named(model, "Demo").shape]
    assert twins_of("Take Team") == []


def test_a_caption_over_a_picture_is_content_and_a_sticker_is_not(page):
    model = model_of(
        page,
        """<main><div style="position: relative; height: 400px; background: #eee">
        <div style="position: absolute; top: 60px"><p>This week</p><h2 style="font-size: 40px">Summer dresses</h2>
        <p>from $20</p><a class="b go" href=/shop>Shop now</a></div>
        <span style="position: absolute; right: 0">Sale</span></div></main>""",
    )
    meanings = [model.meaning(each) for each in model.survey.components]
    assert meanings == ["text", "headline", "price", "action", "decoration"]


def test_a_control_without_words_is_no_action(page):
    model = model_of(
        page,
        """<main><h1>Bag</h1><div class=row><button class=go>-</button><input value=1><button class=go>+</button></div>
        <p><a class="b go" href=/cart>0</a></p><p><button class=go>Add to cart</button></p></main>""",
    )
    meanings = [model.meaning(named(model, each)) for each in ("-", "+", "0", "Add to cart")]
    assert meanings == ["choice", "choice", "link", "action"]


def test_a_price_belongs_to_the_button_under_it_however_faint_that_is(page):
    model = model_of(
        page,
        """<main><section><div><h1 style="font-size: 22px">Wool throws</h1><p>From $89</p>
        <a class=b href=/b style="border: 0; color: #ccc">Add to basket</a></div></section>
        <section style="margin-top: 300px"><h2>Care</h2>
        <a class="b go" href=/care>Read the guide</a></section></main>""",
    )
    assert model.purpose.action.words == "Add to basket"

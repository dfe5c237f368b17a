"""The moves of colour and size: where each applies, what it does to the real page, and where it holds back."""

import pytest

import vflow_live
from tests.support.moves import box, offered, shipped
from tests.support.pages import serve, style

BRAND = "rgb(15, 107, 92)"
PLUS = [".plus h3", ".plus .amount", ".plus .button"]


def test_a_promoted_control_takes_the_primary_style_with_its_states(shop):
    _, css = shipped(shop, ["h1", ".join"], "Fill")
    assert "var(--brand" in css
    assert (style(shop, ".join", "background-color"), style(shop, ".join", "color")) == (BRAND, "rgb(255, 255, 255)")
    shop.hover(".join")
    assert style(shop, ".join", "background-color") == "rgb(11, 84, 71)"
    shop.focus("[href='#plans']")
    shop.keyboard.press("Tab")
    assert style(shop, ".join", "outline-color") == BRAND


def test_a_promoted_button_trades_places_with_the_primary_one_beside_it(shop):
    edit, _ = shipped(shop, [".demo"], "Fill")
    assert "“Order the desk” button secondary" in edit.description
    assert (style(shop, ".demo", "background-color"), style(shop, ".buy", "color")) == (BRAND, BRAND)
    shop.evaluate("document.querySelector('.demo').disabled = true")
    assert style(shop, ".demo", "opacity") == "0.5"


def test_without_a_primary_button_the_style_comes_from_the_accent(page):
    page.set_content(
        '<p><a href=x style="color: #b4232c">Story</a></p><div><a href=y style="color: #333">Buy now</a></div>'
    )
    shipped(page, ["text=Buy now"], "Turn")
    assert style(page, "text=Buy now", "background-color") == "rgb(180, 35, 44)"


def test_without_a_primary_button_an_outlined_one_is_filled_in_its_own_colour(page):
    page.set_content(
        '<p style="color: #b4232c">Sale</p>'
        '<button style="color: #0f6b5c; border: 1px solid; background: none">Buy</button>'
    )
    shipped(page, ["button"], "Fill")
    assert style(page, "button", "background-color") == BRAND


def test_the_other_half_of_a_switch_is_not_filled_as_if_it_were_chosen(shop):
    shop.evaluate("document.querySelector('.buy').className = 'button buy is-active'")
    assert offered(shop, [".demo"], "Fill") == []
    shop.add_style_tag(content=".demo { border-color: transparent; background: none }")
    assert offered(shop, [".demo"], "Turn") == []


def test_a_control_that_leads_where_the_path_does_is_never_weakened(shop):
    shop.evaluate("document.querySelector('.join').classList.add('primary')")
    shop.evaluate("document.querySelector('.buy').href = '/join/?utm_source=hero'")
    assert [edit for edit in offered(shop, [".join"], strength="bold") if "Order the desk" in edit.description] == []
    shop.evaluate("document.querySelector('.buy').href = '/order'")
    assert offered(shop, [".join"], "Make the “Order the desk” button secondary")


def test_one_card_is_singled_out_and_the_others_stay_alike(shop):
    def looks(card):
        return [
            style(shop, card + part, name) for part in ("", " .button") for name in ("background-color", "box-shadow")
        ]

    plain = looks(".basic")
    edit, _ = shipped(shop, PLUS, "Single out")
    assert edit.description == "Single out the “Plus” card with a ring, a tint and a filled “Choose Plus” button"
    assert looks(".basic") == looks(".team") == plain
    assert [own != other for own, other in zip(looks(".plus"), plain, strict=True)] == [True, True, True, False]
    assert offered(shop, [".team .button"], "Single out") == []


def test_a_featured_card_hands_its_ring_and_its_filled_button_over(shop):
    shop.evaluate("document.querySelector('.team .button').classList.add('primary')")
    shop.add_style_tag(content=".team { border: 2px solid var(--brand) }")
    edit, _ = shipped(shop, PLUS, "Single out")
    assert "frame “Team” like the other cards" in edit.description
    for part, name in [
        ("", "border-color"),
        ("", "border-width"),
        (".button", "background-color"),
        (".button", "color"),
    ]:
        assert style(shop, f".team {part}", name) == style(shop, f".basic {part}", name)
    assert style(shop, ".plus .button", "background-color") == BRAND


def test_a_link_in_a_sentence_never_grows_alone_but_may_end_it_as_a_button(shop):
    shop.evaluate("document.querySelector('.offer').innerHTML = 'New here? <a href=/new>Register</a>'")
    assert offered(shop, [".offer a"], "Enlarge") == []
    shipped(shop, [".offer a"], "Turn “Register” into a button")
    assert style(shop, ".offer a", "background-color") == BRAND
    shop.evaluate("document.querySelector('.offer').innerHTML = 'New? <a href=/new id=mid>Register</a> today'")
    assert offered(shop, ["#mid"], "Turn") == []


def test_where_every_card_has_a_filled_button_the_others_may_step_back(shop):
    shop.evaluate("for (const a of document.querySelectorAll('.card .button')) a.className += ' primary'")
    shipped(shop, PLUS, "Make the “Choose")
    grounds = [style(shop, f".{card} .button", "background-color") for card in ("basic", "plus", "team")]
    assert grounds == ["rgb(255, 255, 255)", BRAND, "rgb(255, 255, 255)"]


def test_the_fields_of_a_form_grow_together(page):
    page.set_content("<form><p><input id=name placeholder=Name></p><div><b><input id=mail placeholder=Mail></b></div>")
    shipped(page, ["#name"], "Enlarge")
    assert style(page, "#mail", "font-size") == style(page, "#name", "font-size") != "13.3333px"


def test_plans_that_differ_only_in_their_query_are_different_places(shop):
    shop.evaluate("for (const a of document.querySelectorAll('.card .button')) a.href = '/buy?plan=' + a.pathname")
    shop.evaluate("document.querySelector('.team .button').classList.add('primary')")
    shipped(shop, PLUS, "Single out")
    assert style(shop, ".team .button", "background-color") == "rgb(255, 255, 255)"


def test_the_last_link_of_a_bar_becomes_a_button_in_any_language_with_its_gradient_and_icon(shop):
    arrow = '<svg width=12 height=12><path d="M0 0l12 6-12 6" fill="#111"/></svg>'
    shop.eval_on_selector(".join", "(a, icon) => { a.className = 'join'; a.innerHTML = 'Anmelden ' + icon }", arrow)
    shop.add_style_tag(content=".button.primary { background: linear-gradient(90deg, #5b21b6, #a21caf); border: 0 }")
    assert offered(shop, ["[href='#why']"], "Turn") == []
    shipped(shop, [".join"], "Turn “Anmelden”")
    assert style(shop, ".join", "background-image") == style(shop, ".buy", "background-image")
    assert style(shop, ".join svg", "filter") == "brightness(0) invert(1)"


def test_an_offer_grows_without_the_paragraphs_that_only_share_its_style(shop):
    shop.evaluate("for (const p of document.querySelectorAll('.rating, .about, .offer')) p.className += ' a b c'")
    shipped(shop, [".offer"], "Enlarge")
    assert style(shop, ".about", "font-size") == style(shop, ".rating", "font-size") == "16px"


def test_a_price_takes_the_accent_and_a_deadline_a_pill(shop):
    shipped(shop, [".price"], "Set “$420” apart")
    shipped(shop, [".offer"], "Set “Free delivery until Sunday” apart in a pill")
    assert style(shop, ".price", "color") == BRAND
    assert (style(shop, ".offer", "border-radius"), box(shop, ".offer")["width"] < 300) == ("999px", True)
    assert offered(shop, [".rating"], "Set “Rated excellent by owners” apart") == []


def test_editors_and_charts_are_left_alone(page):
    page.set_content(
        "<h1>Try it</h1><div class=cm-editor><p>print(1)</p></div><div class=chart><button>Zoom in</button></div>"
    )
    for path in (["p"], ["button"]):
        assert [edit.description for edit in offered(page, path) if edit.kind != "spacing"] == []


def test_an_enlargement_ends_where_the_site_is_larger_still(page):
    page.set_content(
        "<style>h2 { font-size: 18px } @media (min-width: 2000px) { h2 { font-size: 60px } }</style>"
        "<h1>Kettle</h1><p>It boils water, and then it stops.</p><h2>Offer</h2><p>More words here.</p>"
    )
    (edit,) = (
        edit
        for edit in vflow_live.optimize(page, ["h2", "h1"], only="size").edits
        if "Enlarge “Offer”" in edit.description
    )
    assert edit.max_width == 1999


def test_variants_are_different_ideas_and_each_is_worth_a_test(shop):
    variants = vflow_live.variants(shop, PLUS, 3)
    assert len({variant.css for variant in variants}) == 3
    assert {variant.optimization.approach.split(":")[0] for variant in variants} >= {"arrangement", "scale"}
    assert all(variant.match_rate.after >= 1.15 * variant.match_rate.before for variant in variants)


def test_first_is_reported_and_never_lowered(shop):
    result = vflow_live.optimize(shop, [".price", ".buy"], first=True).to_dict()
    assert 0 < result["first"]["before"] <= result["first"]["after"]


def test_an_empty_stylesheet_gives_the_real_reason(page, site):
    page.goto(serve(site, "plain"))
    page.add_style_tag(content="@layer base { .price { font-size: 16px !important; font-weight: 400 !important } }")
    variant = vflow_live.optimize(page, [".price"], only="size", lock=["h1", "figure"])
    assert variant.edits == []
    assert "layered !important" in variant.notes[0]


@pytest.mark.parametrize(
    ("fault", "goal", "move", "mended"),
    [
        (
            "a.primary.buy { background: none; border: 0; color: #8881; padding: 16px 32px }",
            ".buy",
            "Turn",
            "padding-left 32px",
        ),
        (".buy { opacity: 0.12 }", ".buy", "Fill", "opacity 1"),
        ("h1 { color: #8883 }", "h1", "Strengthen", "opacity 1"),
        ("h1 { opacity: 0.15 }", "h1", "Strengthen", "opacity 1"),
        (".buy { margin-top: 900px }", ".buy", "Close", "margin-top 36px"),
    ],
)
def test_what_can_hardly_be_seen_is_mended(fault, goal, move, mended, shop):
    shop.add_style_tag(content=f"main {fault}")
    variant = vflow_live.optimize(shop, [goal])
    assert variant.edits[0].description.startswith(move)
    assert variant.match_rate.after > 1.05 * variant.match_rate.before
    name, value = mended.split()
    assert style(shop, goal, name) == value


def test_a_control_that_is_dimmed_because_it_is_disabled_stays_so(shop):
    shop.evaluate("Object.assign(document.querySelector('.demo'), {disabled: true}).style.opacity = 0.4")
    assert not offered(shop, [".demo"], "Fill")


BUTTON = "display: inline-block; padding: 12px 24px; border: 0;"
FILLED = f"{BUTTON} background: #0f6b5c; color: #fff"


def test_a_button_without_paint_is_filled_though_a_paragraph_holds_it(page):
    page.set_content(
        f'<h1>Desks</h1><p><a href=/buy style="{BUTTON} color: #8881">Order yours</a></p>'
        f'<p style="margin-top: 300px"><a href=/help style="{FILLED}">Talk to us</a></p>'
    )
    shipped(page, ["text=Order yours"], "Turn")
    assert style(page, "text=Order yours", "background-color") == BRAND


def test_the_chosen_one_of_a_row_of_sizes_is_no_rival(page):
    sizes = f'<button>Small</button> <button style="{FILLED}">Medium</button> <button>Large</button>'
    page.set_content(
        f"<style>button {{ {BUTTON} background: #eee }}</style><p>{sizes}"
        f'<p><a href=/buy style="{FILLED}">Add to bag</a><p><a href=/club style="{FILLED}">Our club</a>'
    )
    assert [
        edit.description for edit in offered(page, ["text=Add to bag"], "Make") if "secondary" in edit.description
    ] == ["Make the “Our club” button secondary, with an outline instead of a fill"]


def test_an_item_without_a_frame_gets_one_that_moves_nothing(shop):
    shop.add_style_tag(content=".card { border: 0; padding: 0; background: none } .cards { gap: 48px }")
    before = box(shop, ".mendable")
    shipped(shop, [".steady h3"], "Single out")
    assert box(shop, ".mendable") == before
    assert "16px" in style(shop, ".steady", "box-shadow")


def test_a_small_title_grows_to_suit_its_role_and_a_price_brings_its_heading_along(shop):
    shop.add_style_tag(content="h1 { font-size: 18px } .price { font-size: 14px } .amount { font-size: 36px }")
    assert offered(shop, ["h1"], "Enlarge")[-1].description.endswith("from 18 to 48 px")
    vflow_live.optimize(shop, [".price"], only="size")
    price, heading = (float(style(shop, each, "font-size")[:-2]) for each in (".price", "h1"))
    assert 20 <= price <= heading / 1.15


def test_a_button_grows_before_its_icon_is_squeezed(shop):
    icon = "<svg viewBox='0 0 8 8' style='width: 20px; min-width: 0'><path d='M0 0l8 4-8 4'/></svg>"
    shop.eval_on_selector(".demo", "(button, icon) => button.insertAdjacentHTML('beforeend', icon)", icon)
    shop.add_style_tag(content=".demo { display: flex; max-width: 164px; white-space: nowrap }")
    (edit,) = vflow_live.optimize(shop, [".demo"], only="size").edits
    assert edit.description.endswith("and let the button grow with its label")
    assert box(shop, ".demo svg")["width"] >= 19


def test_only_what_shares_a_list_or_a_screen_with_the_path_is_edited(shop):
    shipped(shop, [".plus h3"], "Enlarge")
    assert (
        style(shop, ".basic h3", "font-size")
        == style(shop, ".plus h3", "font-size")
        != style(shop, ".quiet h3", "font-size")
    )

"""The moves of layout: what each does to the real page, and where the page's meaning refuses it."""

import pytest

import vflow_live
from tests.support.moves import box, css_edit_of, evaluating, offered, shipped
from tests.support.pages import style
from vflow_live.variant.stylesheet import written
from vflow_live.variant.verifier.verify import verify

PLUS = [".plus h3", ".plus .amount", ".plus .button"]
BUTTON = "display: inline-block; padding: 12px; background: #136; color: #fff"
SIZES = """document.querySelector('.actions').insertAdjacentHTML('beforebegin',
    '<div class=label>Size</div><div class=sizes><button>S</button> <button>M</button> <button>L</button></div>')"""


def tops(page, *selectors):
    return [box(page, each)["y"] for each in selectors]


def test_two_inline_buttons_both_take_the_full_width_and_stand_apart(phone):
    phone.add_style_tag(content=".actions { display: block } .buy { margin-right: 8px }")
    shipped(phone, [".buy"], "Make the “Order the desk” and “Book a demo” buttons as wide")
    first, second = box(phone, ".buy"), box(phone, ".demo")
    assert (first["x"], first["width"]) == (second["x"], second["width"]) == (16, 358)
    assert second["y"] - first["y"] - first["height"] == pytest.approx(12, abs=1)


def test_a_moved_section_gains_no_gap_from_its_headings_margin(shop):
    shop.add_style_tag(content="section { padding-block: 0 } h2 { margin-top: 48px }")
    shipped(shop, PLUS, "Move the block")
    plans, heading = box(shop, "#plans .cards"), box(shop, "#why h2")
    assert heading["y"] - plans["y"] - plans["height"] <= 48 + 16


def test_a_hero_is_mirrored_with_its_widths(shop):
    widths = [box(shop, part)["width"] for part in (".pitch", ".photo")]
    shipped(shop, ["h1"], "Move the picture to the other side")
    assert box(shop, ".photo")["x"] < box(shop, ".pitch")["x"]
    assert [box(shop, part)["width"] for part in (".pitch", ".photo")] == pytest.approx(widths, abs=1)


def test_an_item_moves_first_among_unordered_peers_only(shop):
    assert offered(shop, PLUS, "Put", strength="bold") == []
    shipped(shop, [".mendable h3"], "Put “Mendable” first")
    assert box(shop, ".mendable")["x"] < box(shop, ".quiet")["x"] < box(shop, ".steady")["x"]


@pytest.mark.parametrize(
    "change",
    [
        "why.innerHTML = why.innerHTML.replaceAll(/(<\\/?)ul/g, '$1ol')",
        "why.querySelectorAll('h3').forEach((each, i) => each.prepend(`Step ${i + 1}: `))",
        "why.querySelectorAll('h3 + p').forEach((each, i) => each.replaceChildren(`${[2, 9, 4][i]} days ago`))",
    ],
)
def test_ordered_items_keep_their_order(shop, change):
    shop.evaluate(change)
    assert offered(shop, [".mendable h3"], "Put", strength="bold") == []


def test_figures_that_count_nothing_up_do_not_fix_an_order(shop):
    shop.evaluate(
        "why.querySelectorAll('h3 + p').forEach((each, i) => each.replaceChildren(`${[2, 9, 4][i]} colours`))"
    )
    assert offered(shop, [".mendable h3"], "Put “Mendable” first")


def test_floated_columns_change_places_too(shop):
    floated = "#why ul { display: flow-root; gap: 0 } #why .card { float: left; width: 25%; margin: 1% }"
    shop.add_style_tag(content=floated)
    first = box(shop, ".quiet")
    shipped(shop, [".mendable h3"], "Put “Mendable” first")
    assert box(shop, ".mendable") == pytest.approx(first, abs=1)


def test_a_short_line_is_lifted_above_its_headline(shop):
    height = box(shop, ".pitch")["height"]
    shipped(shop, [".rating"], "Move “Rated excellent by owners” above")
    assert box(shop, ".rating")["y"] < box(shop, "h1")["y"] < box(shop, ".price")["y"]
    assert box(shop, ".pitch")["height"] == pytest.approx(height, abs=16)


def test_a_section_moves_above_its_neighbour_but_never_above_the_first(shop):
    assert offered(shop, [".steady h3"], "Move the block") == []
    shipped(shop, PLUS, "Move the block “Care plans” above the block “Why people like it”")
    assert box(shop, ".hero")["y"] < box(shop, "#plans")["y"] < box(shop, "#why")["y"]
    assert box(shop, ".hero")["width"] == 1100


def test_tightening_brings_a_component_over_the_fold(shop):
    shop.set_viewport_size({"width": 1280, "height": round(box(shop, "h2")["y"]) - 10})
    edit = offered(shop, ["#why h2"], "Close")[-1]
    assert edit.description.endswith("onto the first screen")
    shipped(shop, ["#why h2"], edit.description)
    assert box(shop, "h2")["y"] + 30 < shop.viewport_size["height"]


def test_on_a_phone_the_button_comes_up(phone):
    top = box(phone, ".buy")["y"]
    variant = vflow_live.optimize(phone, ["h1", ".buy"])
    assert box(phone, ".buy")["y"] < top - 80
    assert all(edit.max_width < 768 for edit in variant.edits)


def test_on_a_phone_a_large_picture_makes_room_for_the_button(phone):
    top = box(phone, ".buy")["y"]
    shipped(phone, [".buy"], "Make the “The desk” image 33% smaller")
    photo = box(phone, ".photo")
    assert photo["x"] + photo["width"] / 2 == pytest.approx(195, abs=1)
    assert box(phone, ".buy")["y"] < top - 80


@pytest.mark.parametrize(
    ("markup", "shrinks"),
    [
        ("<div>{0}</div>", True),
        ("<div class='slide active'>{0}</div><div class=slide hidden>{0}</div>", False),
        ("<div>{0}<a href=/next style='position: absolute; top: 200px; right: 9px; color: #fff'>Next</a></div>", False),
    ],
    ids=["alone", "a slide", "under an arrow"],
)
def test_a_picture_shrinks_only_if_nothing_depends_on_its_size(markup, shrinks, page):
    picture = "<svg viewBox='0 0 3 2'><circle r=2 fill=teal /></svg>"
    page.set_content(
        "<!doctype html><style>svg { display: block } main { position: relative; width: 800px }</style>"
        f"<main>{markup.format(picture)}"
        "<h1>Teapots</h1><button style='padding: 12px'>Order</button></main>"
    )
    assert any("smaller" in edit.description for edit in offered(page, ["button"], "Make")) == shrinks


def test_an_offer_goes_above_its_headline_though_it_is_marked_as_a_heading(page):
    page.set_content(
        "<main style='width: 600px; margin: 80px auto'><h1>Bread by post</h1><p>A fresh loaf at your door, each week "
        "of the year.</p><h2>From 4 a week</h2><button style='padding: 12px'>Begin</button></main>"
    )
    vflow_live.optimize(page, ["h2", "h1", "button"])
    assert (order := tops(page, "h2", "h1", "p", "button")) == sorted(order)


@pytest.mark.parametrize(
    ("label", "moves"),
    [("Book a table", True), ("READ MORE", False), ("Continue reading", False), ("Weiterlesen", False)],
)
def test_a_link_that_continues_a_text_stays_below_it(label, moves, page):
    page.set_content(
        "<main style='width: 500px; margin: 80px auto'><h1>Our story</h1><p>A kitchen by the harbour since the war.</p>"
        f"<div>{'We cook what the boats bring in each morning. ' * 9}</div>"
        f"<div style='margin-top: 40px'><a href=/more style='{BUTTON}'>{label}</a></div></main>"
    )
    assert bool(offered(page, ["a"], "Move", strength="bold")) == moves


def test_a_column_of_links_is_a_menu_and_keeps_its_side(shop):
    links = "".join(
        f"<li><a href=/{name}>{name}</a>" for name in ("Desks", "Chairs", "Lamps", "Shelves", "Rugs", "Beds")
    )
    for column, swaps in ((f"<ul>{links}</ul>", False), (f"<ul>{links}</ul>".replace("<a href", "<b title"), True)):
        html = f"<div class=photo style='height: 300px'>{column}</div>"
        shop.eval_on_selector(".photo", "(photo, html) => { photo.outerHTML = html }", html)
        assert any("other side" in edit.description for edit in offered(shop, ["h1"])) == swaps


def test_a_product_photo_below_the_fold_stays_near_its_title(phone):
    picture = "<svg viewBox='0 0 1 1' style='display: block'><circle r=1 fill=teal /></svg>"
    phone.set_content(
        "<!doctype html><header style='height: 700px'>Greens</header>"
        f"<main><div>{picture}</div><div><h1>Vegetable box</h1><p>$50</p><button style='{BUTTON}'>Add to cart</button>"
        f"</div><div><h2>About</h2>{'<p>Picked in the morning and packed by noon, on a farm by the river.</p>' * 20}"
    )
    with evaluating(phone, ["h1", "button"], only=("layout",)) as evaluator:
        orders = [edit for edit in evaluator.edits if edit.move == "reorder"]
        assert orders
        for edit in orders:
            evaluator.display((edit,))
            assert box(phone, "svg")["y"] < box(phone, "h2")["y"], edit.description


@pytest.mark.parametrize(
    "css", ["", "ul { align-items: start }", ".card { min-height: 300px }", ".card { margin: 15px 0; height: 220px }"]
)
def test_a_featured_card_is_never_just_lifted_or_made_shorter(css, page):
    card = "<li><div class=card><h3>{}</h3><p>${} a month</p><a href=/go>Choose it</a></div>"
    page.set_content(
        "<!doctype html><style>ul { display: grid; grid-template-columns: 1fr 1fr 1fr; gap: 30px; list-style: none }"
        f".card {{ padding: 24px; border: 1px solid }} a {{ {BUTTON} }} {css}</style><h1>Services</h1>"
        f"<ul>{card.format('Oak', 19)}{card.format('Ash', 12)}{card.format('Elm', 29)}</ul>"
    )
    with evaluating(page, ["li:last-child h3"], only=("size",)) as evaluator:
        evaluator.display((next(edit for edit in evaluator.edits if edit.description.startswith("Feature the")),))
        plain, featured = (box(page, f"li:{which}-child .card") for which in ("first", "last"))
    assert featured["y"] + featured["height"] >= plain["y"] + plain["height"] - 1


def test_title_and_price_cross_their_wrapper_to_stand_above_the_picture(phone):
    phone.evaluate("document.querySelector('.hero').prepend(document.querySelector('.photo'))")
    phone.add_style_tag(content=".hero .photo { order: 0 } .pitch { padding: 0 8px }")
    left = box(phone, "h1")["x"]
    _, css = shipped(phone, ["h1", ".price"], "Move the picture below “$420”")
    assert "display: contents" in css
    assert (order := tops(phone, "h1", ".price", ".photo", ".about", ".buy")) == sorted(order)
    assert box(phone, "h1")["x"] == left


@pytest.mark.parametrize("strength", ["normal", "bold"])
@pytest.mark.parametrize("path", [[".buy"], [".buy", ".price", "h1"], [".about", "h1"], [".offer", ".buy"]])
def test_no_order_on_offer_loses_the_meaning(phone, path, strength):
    phone.evaluate(SIZES)
    names = ["h1", ".price", ".label", ".sizes", ".buy", ".about"]
    with evaluating(phone, path, strength=strength, only=("layout",)) as evaluator:
        orders = [edit for edit in evaluator.edits if edit.move == "reorder"]
        assert orders or path[0] == ".about"
        for edit in orders:
            evaluator.display((edit,))
            title, price, label, sizes, button, about = tops(phone, *names)
            assert title < about and title < label and price < button and sizes < button, edit.description
            assert 0 < sizes - label < 40, edit.description


def test_parallel_cards_change_inside_together(shop):
    shop.evaluate("for (const p of document.querySelectorAll('.amount + p')) p.innerHTML += '<br>And more'.repeat(3)")
    shipped(shop, PLUS, "Move the “Choose Plus” button above")
    assert len({*tops(shop, ".basic .button", ".plus .button", ".team .button")}) == 1
    assert (order := tops(shop, ".team .amount", ".team .button", ".team .amount + p")) == sorted(order)


@pytest.mark.parametrize("width", [390, 1280])
def test_a_ladder_of_prices_keeps_its_order_even_with_the_sign_set_apart(shop, width):
    shop.set_viewport_size({"width": width, "height": 800})
    shop.evaluate(
        "for (const p of document.querySelectorAll('.amount')) p.innerHTML = `<i>$</i><b>${p.innerText.slice(1)}</b>`"
    )
    shop.add_style_tag(content=".amount { display: flex }")
    assert [
        each.move for each in offered(shop, [".plus b"], strength="bold") if each.move in ("put_first", "span_row")
    ] == []


def test_a_stagger_stays(shop):
    shop.add_style_tag(content=".steady { margin-top: 40px }")
    assert offered(shop, [".mendable h3"], "Put") == []


def test_the_tab_key_follows_blocks_that_have_changed_places(shop):
    shop.evaluate("document.querySelector('.photo').tabIndex = 0")
    shipped(shop, ["h1"], "Move the picture to the other side")
    shop.focus(".photo")
    shop.keyboard.press("Tab")
    assert shop.evaluate("document.activeElement.matches('.buy')")


def test_a_featured_plan_is_wider_and_larger_and_the_others_stay_alike(shop):
    shipped(shop, PLUS, "Feature the “Plus” card with larger type and")
    basic, plus, team = (box(shop, f".{each}") for each in ("basic", "plus", "team"))
    assert basic["x"] < plus["x"] < team["x"] and plus["y"] < basic["y"] == team["y"]
    assert plus["width"] > 1.15 * basic["width"] == pytest.approx(1.15 * team["width"], abs=1)
    assert style(shop, ".basic .amount", "font-size") == "30px" != style(shop, ".plus .amount", "font-size")


def test_a_featured_card_within_its_item_sticks_out_at_both_ends(page):
    card = "<li><div class={0}><h3>{0}</h3><p>For every kitchen</p><button>Choose</button></div>"
    page.set_content(
        f"""<!doctype html><style>ul {{ display: grid; grid-template-columns: repeat(3, 1fr); gap: 24px; margin: 40px }}
        li {{ list-style: none }} div {{ min-height: 400px; padding: 24px; background: #def }}</style>
        <h1>Kettles</h1><ul>{"".join(map(card.format, ["Small", "Middle", "Large"]))}</ul>"""
    )
    shipped(page, [".Middle button"], "Feature the “Middle” card with larger type")
    small, middle = box(page, ".Small"), box(page, ".Middle")
    assert (middle["y"], middle["height"]) == (small["y"] - 16, small["height"] + 32)


def test_a_card_spans_the_row_with_its_picture_beside_its_text_and_the_rest_close_up(shop):
    icon = "<svg width=48 height=48 style='display: block'><rect width=48 height=48 /></svg>"
    shop.eval_on_selector_all(
        "#why .card", "(all, icon) => all.forEach((each) => each.insertAdjacentHTML('afterbegin', icon))", icon
    )
    shipped(shop, [".mendable h3"], "Feature “Mendable” in a row of its own")
    own, first, second = (box(shop, each) for each in (".mendable", ".quiet", ".steady"))
    assert own["y"] < first["y"] == second["y"]
    assert own["width"] == pytest.approx(second["x"] + second["width"] - first["x"])
    assert box(shop, ".mendable svg")["x"] + 48 < box(shop, ".mendable h3")["x"]


def test_a_side_card_becomes_the_header(page):
    page.set_content(
        "<main style='display: grid; grid-template-columns: 3fr 1fr; gap: 24px'><article><h2>Notes</h2>"
        f"{'<p>On the weather, and on the tides of this week.</p>' * 6}</article><div style='background: #eee'>"
        "<h3>Ana Reis</h3><p>Sailor</p><p>Porto</p></div></main>"
    )
    shipped(page, ["h3"], "Set “Ana Reis” across the page")
    assert box(page, "h3")["y"] < box(page, "h2")["y"] and box(page, "h3")["width"] > 1200


def test_a_tall_hero_gets_lower(shop):
    shop.add_style_tag(content=".hero { min-height: 100vh; padding-block: 0 }")
    top = box(shop, "#why h2")["y"]
    shipped(shop, ["#why h2"], "Close")
    assert box(shop, "#why h2")["y"] < top - 80


def test_only_bold_hides_and_only_what_adds_nothing(phone):
    again = "<h2 id=again>The desk that grows with you</h2>"
    phone.eval_on_selector("main", "(main, again) => main.insertAdjacentHTML('afterbegin', again)", again)
    assert offered(phone, [".buy"], "Hide") == []
    (edit,) = offered(phone, [".buy"], "Hide", strength="bold")
    assert edit.description.endswith("which repeats another")
    shipped(phone, [".buy"], "Hide", strength="bold")
    assert phone.is_hidden("#again")


def test_a_pinned_bar_needs_bold_carries_the_price_and_covers_no_focused_link(phone):
    assert offered(phone, [".buy"], "Keep") == []
    shipped(phone, [".buy"], "Keep the “Order the desk” button and its price", strength="bold")
    bar, button = box(phone, ".price"), box(phone, ".buy")
    assert (bar["width"], bar["y"] + bar["height"]) == (390, 664) and bar["y"] < button["y"]
    assert style(phone, ".price", "background-color") == "rgb(255, 255, 255)"
    for link in (".demo", ".basic .button", ".plus .button", ".team .button"):
        phone.focus(link)
        assert box(phone, link)["y"] + box(phone, link)["height"] <= bar["y"]


def test_a_panel_that_the_site_may_hide_is_given_no_display(shop):
    shop.evaluate("document.querySelector('.pitch').role = 'tabpanel'")
    assert offered(shop, [".rating"], "Move “Rated") == []


def test_filters_stay_above_their_list(page):
    cards = "<li style='height: 200px'><h3>Lamp</h3><p>Brass</p><p>Two bulbs</p></li>" * 3
    page.set_content(f"<h1>Lamps</h1><div><select><option>Any colour</select></div><ul>{cards}</ul>")
    assert offered(page, ["li:first-child h3"], "Move", strength="bold") == []


def test_a_caption_stays_under_its_name(page):
    facts = "<ul><li>Twelve crossings<li>Two boats<li>One cat</ul>"
    page.set_content(f"<h1>Ana Reis</h1><p>Sailor</p>{facts}<a href=/follow style='{BUTTON}'>Follow</a>")
    moved = [each.description for each in offered(page, ["a"], "Move", strength="bold")]
    assert moved and not any("“Sailor”" in each for each in moved)


def test_a_card_of_a_long_grid_spans_the_row_with_its_photo_at_the_cards_edge(page):
    photo = "<img width=300 height=180 src=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>\">"
    goods = {"Kettle": 40, "Teapot": 25, "Mug": 9, "Tray": 30, "Caddy": 12, "Whisk": 18}
    cards = (f"<div class='card {name}'>{photo}<div><h3>{name}</h3><p>${goods[name]}</p></div></div>" for name in goods)
    page.set_content(
        f"""<style>main {{ display: grid; grid-template-columns: repeat(3, 302px); gap: 24px; font: 16px sans-serif }}
        .card {{ border: 1px solid #ccc }} img {{ display: block; background: #b84 }} img + div {{ padding: 16px }}
        </style><h1>Tea things</h1><main>{"".join(cards)}</main>"""
    )
    shipped(page, [".Caddy h3", ".Caddy p"], "Feature “Caddy” in a row of its own")
    own, picture = box(page, ".Caddy"), box(page, ".Caddy img")
    assert own["y"] < box(page, ".Kettle")["y"] and own["width"] > 900
    assert (picture["width"], picture["height"]) == (300, 180) and box(page, ".Caddy h3")["x"] > picture["x"] + 300


@pytest.mark.parametrize("columns", ["2fr 1fr", "1fr"])
def test_a_button_never_goes_before_the_fields_that_it_sends(page, columns):
    fields = "".join(f"<p><label>{name} <input></label></p>" for name in ("Name", "Street", "City", "Card"))
    page.set_content(
        f"""<h1>Checkout</h1><form style="display: grid; grid-template-columns: {columns}; gap: 24px">
        <div><h2>Delivery</h2>{fields}</div>
        <div><h2>Your order</h2><p>Kettle</p><p>Total $49</p>
        <button style="{BUTTON}">Place order</button></div></form>"""
    )
    words = [*offered(page, ["button"], "Move", strength="bold"), *offered(page, ["button"], "Set “Your order” across")]
    assert not [each for each in words if "Delivery" in str(each)]


@pytest.mark.parametrize("prices", [["Free", "$9", "Custom"], ["$9", "$9", "$30"]])
def test_plans_keep_their_order_without_a_price_each(shop, prices):
    shop.eval_on_selector_all(
        ".amount", "(all, prices) => all.forEach((each, i) => (each.textContent = prices[i]))", prices
    )
    assert offered(shop, PLUS, "Put", strength="bold") == []


def test_a_line_stays_with_the_list_that_it_opens(shop):
    more = (
        "<p style='margin: 24px 0 4px'>All of that, plus</p><ul style='margin-top: 0'><li>Oil<li>Screws<li>Advice</ul>"
    )
    shop.eval_on_selector_all(".amount + p", "(all, more) => all.forEach((each) => (each.outerHTML = more))", more)
    shipped(shop, [".plus .button"], "Move the “Choose Plus” button above")
    button, line, points = tops(shop, ".plus .button", ".plus .amount + p", ".plus ul")
    assert button < line < points


@pytest.mark.parametrize(
    ("row", "card", "is_offered"),
    [
        ("display: block", "border: 1px solid", True),
        ("display: block", "", False),
        ("display: flex; overflow-x: auto", "border: 1px solid; flex: none; width: 340px", False),
    ],
)
def test_a_caption_rises_above_its_picture_only_in_cards_that_all_follow(page, row, card, is_offered):
    photo = "<img alt=Tea height=200 width=300 style='display: block; background: #b84' src='data:image/svg+xml,<svg xmlns=\"http://www.w3.org/2000/svg\"/>'>"
    cards = (f"<div id={name} style='{card}'>{photo}<h3>{name}</h3></div>" for name in ("Assam", "Sencha", "Oolong"))
    page.set_viewport_size({"width": 390, "height": 664})
    page.set_content(f"<h1>Teas</h1><main style='{row}'>{''.join(cards)}</main>")
    assert bool(offered(page, ["#Assam h3"], "Move")) is is_offered


def sections(page, title="<h1 style='font-size: 48px'>Kettles</h1>", between=""):
    text = "<p>We have made kettles by hand since the mill opened.</p><p>Each one is tested.</p><a href=/more>More</a>"
    page.set_content(
        f"""<body style="margin: 0"><header style="height: 500px">{title}{text}</header>{between}
        <section id=story style="height: 700px"><h2 style="font-size: 40px">Story</h2>{text}</section>
        <section id=works style="height: 700px"><h2 style="font-size: 40px">Works</h2>{text}</section>
        <section id=prices><h2 style="font-size: 40px">Prices</h2>{text}<p id=goal>From $40</p></section>"""
    )
    return [each.description for each in offered(page, ["#goal"], "Move the block", strength="bold")]


def test_the_first_block_stays_first_and_the_others_keep_their_order(page):
    assert sections(page)[0] == "Move the block “Prices” above the block “Story”"
    assert not any("Kettles" in each or ", and" in each for each in sections(page, "<h2>Kettles</h2>"))


def test_nothing_comes_between_a_section_and_its_wave(page):
    wave = "<svg viewBox='0 0 5 1' style='display: block'><path d='M0 0h5L0 1z' /></svg>"
    assert not any("picture" in each for each in sections(page, between=wave))
    shipped(page, ["#goal"], "Move the block", strength="bold")
    assert box(page, "svg")["y"] == box(page, "header")["y"] + 500


def test_a_button_follows_the_options_of_its_form_however_they_are_made(page):
    sizes = "".join(f"<span role=button style='{BUTTON}'>{each}</span> " for each in "SML")
    page.set_content(f"<h1>Shirt</h1><form><p>Size :</p><p>{sizes}</p><p><button style='{BUTTON}'>Buy</button></form>")
    assert offered(page, ["button"], "Move", strength="bold") == []


@pytest.mark.parametrize(("veil", "is_lowered"), [("inset: 0", True), ("top: 0; width: 100%; height: 100vh", False)])
def test_a_hero_gets_lower_only_if_its_veil_follows(page, veil, is_lowered):
    page.set_content(
        f"""<style>header {{ height: 100vh; position: relative; display: grid; place-content: center }}
        header::before {{ content: ""; position: absolute; background: #0003; {veil} }}</style>
        <header><h1>Hotel</h1></header><p><button style="{BUTTON}">Book</button>"""
    )
    assert bool(offered(page, ["button"], "Close")) is is_lowered


@pytest.mark.parametrize(
    ("path", "edit"), [(PLUS, "Feature the “Plus” card"), ([".mendable h3"], "Feature “Mendable”")]
)
def test_a_shipped_rearrangement_has_no_problem_when_it_is_checked(shop, path, edit):
    with evaluating(shop, path) as evaluator:
        chosen = [each for each in evaluator.edits if each.description.startswith(edit)][1]
        css = written([css_edit_of(evaluator, chosen)])
        assert not verify(evaluator.screen, css, everywhere=False).problems

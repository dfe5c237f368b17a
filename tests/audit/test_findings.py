import json
from urllib.parse import quote

import numpy as np
import pytest

import vflow_live
from tests.support.landing import DIALOG, landing
from tests.support.pages import FIXTURES, fingerprint
from vflow_live.browser.loader import opened
from vflow_live.browser.survey_calls import Surveyor
from vflow_live.page import images
from vflow_live.page.roles import Corrections

PATH = ["h1", ".price", ".go"]
STAR = quote(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><circle cx="50" cy="50" r="50" fill="#f0c"/>'
    '<path d="M50 5 61 38 95 38 67 58 78 92 50 71 22 92 33 58 5 38 39 38Z" fill="#fe0"/></svg>'
)
ORNAMENT = (
    f'<img id=star alt="" width=340 style="position: absolute; top: 70px; left: 470px" src="data:image/svg+xml,{STAR}">'
)
LAYER = "content: ''; position: absolute; inset: 0; background: #def"
ON_A_GRADIENT = "main { background: linear-gradient(#123, #000); color: #fff }"
SIDE_BAR = '<div style="position: fixed; inset: 0 auto 0 0; width: 26%; background: #eee"><a href=/b>Help</a></div>'
FIGURES = "".join(f"<p>Orders</p><p style='font-size: 26px'>{n},200</p>" for n in range(5))
BUTTON = "<button style='background: #06c; color: #fff; padding: 8px 16px'>Run this</button>"


def inspected(page, html, **options):
    page.set_content(html)
    return vflow_live.inspect(page, **options)


def test_a_sound_page_has_a_path_and_no_findings_and_is_left_alone(page):
    page.set_content(landing("body { margin-left: 30% }", SIDE_BAR))
    untouched = fingerprint(page)
    found = vflow_live.inspect(page)
    assert (found.findings, found.suggested_path) == ([], PATH)
    assert found.inspection.audit.purpose == "“A lamp that follows the tide” → “$129 $159” → “Order yours”"
    assert "“$129 $159”" in [each.name for each in found.components]
    assert fingerprint(page) == untouched


@pytest.mark.parametrize(
    ("rule", "selector", "css", "more"),
    [
        ("faint-action", ".go", ".go { opacity: .2 }", ""),
        ("faint-text", "h1", "h1 { color: #e4e4e4 }", ""),
        ("action-rarely-seen", ".go", ".go { padding: 1px 3px; font-size: 9px }", ""),
        ("competing-actions", ".go", ".other { background: #1450c8; color: #fff }", ""),
        ("decoration-first", "#star", "main { margin-top: 380px } h1 { font-size: 26px }", ORNAMENT),
        ("action-before-reason", ".go", "main { display: flex; flex-direction: column } .row { order: -1 }", ""),
        ("cut-off", "h1", "body { overflow-x: hidden } h1 { margin-left: 600px; white-space: nowrap }", ""),
        ("broken-picture", "#photo", "", '<img id=photo width=400 height=200 alt=Lamp src="data:image/png,0">'),
        ("covered", "nav", "nav { position: relative } nav::before { " + LAYER + " }", ""),
        ("covered", "nav", "", f'<div style="{LAYER}; height: 70px"></div>'),
        ("covered", "h1", f"{ON_A_GRADIENT} h1 {{ position: relative }} h1::after {{ {LAYER}; background: #345 }}", ""),
        ("banner", "#ask", "body { overflow: hidden } main { margin-top: 900px }", DIALOG),
    ],
)
def test_each_fault_is_the_first_finding_and_leaves_the_path_as_it_was(page, rule, selector, css, more):
    found = inspected(page, landing(css, more))
    first = json.loads(json.dumps(found.to_dict()))["findings"][0]
    assert (first["rule"], found.suggested_path) == (rule, PATH)
    assert page.locator(first["selector"]).evaluate("(own, around) => !!own.closest(around)", selector)
    assert 0 < first["cost"] <= 1 and "predicted" in first["consequence"]


def test_what_cannot_be_seen_is_no_component_and_keeps_the_numbers_in_step(page):
    pattern = ORNAMENT.replace("top: 70px", "opacity: .04; top: 90px")
    found = inspected(page, landing(f"nav {{ position: relative }} nav::before {{ {LAYER} }}", pattern))
    assert [each.selector for each in found.components] == [*PATH, ".other"]
    assert vflow_live.inspect(page, [2]).to_dict()["path"][0]["selector"] == ".go"


def test_what_is_meant_to_be_out_of_sight_is_no_finding(page):
    slide = "<div style='flex: 0 0 480px'><h3>A lamp for every room of the house by the sea, and more</h3></div>"
    row = f"<div style='display: flex; overflow: {{}}'>{slide * 5}</div>"
    counter = '<img width=1 height=1 src="data:image/png,0">'
    assert inspected(page, landing(more=row.format("hidden") + row.format("auto") + counter)).findings == []


def drawing(shapes):
    return "data:image/svg+xml," + quote(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{shapes}</svg>')


def test_a_pale_picture_is_a_component(page):
    shirt = drawing('<circle cx="4" cy="4" r="4" fill="#f0f0f0"/>')
    found = inspected(page, landing(more=f'<img id=shirt alt="A white shirt" width=200 src="{shirt}">'))
    assert found.components[-1].selector == "#shirt"


GRAIN = drawing(
    '<filter id="f"><feTurbulence baseFrequency="2"/></filter><rect width="9" height="9" filter="url(#f)"/>'
)
SMALL_HEADLINE = "main { margin-top: 380px } h1 { font-size: 26px }"
DOT = drawing('<circle cx="4" cy="4" r="4" fill="#f000f0"/>')
FOOT = "<div style='position: fixed; inset: auto 0 0; height: 90px; background: #eee'><a href=/c>Cart</a></div>"
SOUND = {
    "a described picture": landing(SMALL_HEADLINE, ORNAMENT.replace('alt=""', 'alt="Our lamp"')),
    "a photo": landing(
        SMALL_HEADLINE + "#star { background: #c33 }", ORNAMENT.replace(f"data:image/svg+xml,{STAR}", GRAIN)
    ),
    "a bright icon": landing(f'.go {{ padding-left: 48px; background: #0f766e url("{DOT}") no-repeat 14px/20px }}'),
    "a bar at the foot": landing(
        "h2 { position: absolute; top: calc(100vh - 80px) } body { height: 200vh }", f"<h2>Why the tide</h2>{FOOT}"
    ),
    "the next section's button": landing(more="<section><h2>Care</h2><a class='b top' href=/z>The guide</a></section>"),
    "a link around a button": landing().replace(
        '<a class="b go" href=/x>Order yours</a>', '<a href=/x><button class="b go">Order yours</button></a>'
    ),
}


@pytest.mark.parametrize("design", SOUND)
def test_what_is_designed_so_is_no_finding(page, design):
    found = inspected(page, SOUND[design])
    assert (found.findings, found.suggested_path) == ([], PATH)


CURTAIN = "<div id=wait style='position: fixed; inset: 0; background: #fff'></div>"


@pytest.mark.parametrize("css", ["", "#wait { background: linear-gradient(#123, #456) !important }"])
def test_a_loading_screen_is_waited_out(page, css):
    found = inspected(page, landing(css, CURTAIN + "<script>setTimeout(() => wait.remove(), 600)</script>"))
    assert (found.findings, found.suggested_path) == ([], PATH)


def test_a_loading_screen_that_stays_is_waited_for_once(page):
    page.set_content(landing(more=CURTAIN + "<script>0</script>"))
    with opened(page, None, vflow_live.Access()) as loader:
        assert [loader.tab().settle() for _ in range(2)] == ["still", "still"]


def line(name, price, size):
    return f"<div><span>{name}</span> <b style='font-size: {size}px' title={name}>${price}</b></div>"


@pytest.mark.parametrize("total", ["Total", "Yhteensä"])
def test_a_carts_price_is_its_total(page, total):
    lines = line("Lamp", 129, 24) + line("Shade", 30, 24)
    summary = line("Shipping", 5, 16) + line(total, 164, 16) + BUTTON.replace("Run this", "Checkout")
    found = inspected(page, f"<!doctype html><h1>Your cart</h1><div>{lines}</div><div>{summary}</div>")
    assert found.inspection.audit.purpose == "“Your cart” → “$164” → “Checkout”"


def test_a_total_under_its_label_is_a_bill_and_may_end_below_the_fold(page):
    bill = "<div style='line-height: 32px'><div>Total</div><b>$164</b></div>" + BUTTON.replace("Run this", "Checkout")
    found = inspected(page, f"<!doctype html><h1>Your cart</h1>{'<p>A lamp</p>' * 30}<div>{bill}</div>")
    assert (found.inspection.audit.purpose, found.findings) == ("“Your cart” → “$164” → “Checkout”", [])


def test_findings_come_worst_first_whatever_path_was_asked_for(page):
    spoilt = landing(".go { background: none } .row { margin-top: 900px }")
    alone, beside = (inspected(page, spoilt, path=path).findings for path in ([], ["nav", "h1"]))
    assert [each.rule for each in alone] == [each.rule for each in beside] == ["faint-action", "action-below-fold"]
    assert beside[0].cost == pytest.approx(alone[0].cost, abs=0.01)


def test_the_path_needs_no_english_and_the_fold_is_that_of_the_device(page):
    words = ("Lampu yang mengikuti pasang", "Miliki satu", "Cara kerja", "Tentang")
    found = inspected(page, landing(".row { margin-top: 420px }", words=words), viewport="390x600")
    assert (found.suggested_path, [each.rule for each in found.findings]) == (PATH, ["action-below-fold"])
    assert found.findings[0].command.endswith("--path .go --strength bold --viewport 390x600 --out vflow-out/next")


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("documentation", f"<h2>Usage</h2>{BUTTON}<pre>pip install tide</pre><p>Then:</p><pre>tide --help</pre>"),
        ("a dashboard", f"<h2>Overview</h2>{BUTTON}{FIGURES}"),
        ("an article", "<h1>On tides</h1>" + f"<p>{'The moon pulls the sea. ' * 12}</p>" * 8 + BUTTON),
    ],
)
def test_a_page_without_a_main_action_gets_none_invented(page, kind, body):
    found = inspected(page, f"<!doctype html>{body}")
    assert (found.suggested_path, found.findings) == ([], [])
    assert f"reads as {kind}" in found.to_dict()["purpose"]
    with pytest.raises(vflow_live.InputError, match=r"no main action.*--path"):
        vflow_live.optimize(page)


def test_a_store_badge_is_the_action_and_a_button_in_the_menu_is_not(page):
    badge = f'<a id=get href=https://apps.apple.com/x><img width=150 height=48 src="data:image/svg+xml,{STAR}"></a>'
    hero = f"<!doctype html><nav>{BUTTON}</nav><h1 style='font-size: 44px'>Your tides, to go</h1>"
    assert inspected(page, hero + badge).suggested_path == ["h1", "#get"]
    assert inspected(page, hero).suggested_path == []
    both = f"<p>{badge} {badge.replace('id=get ', '').replace('apps.apple', 'play.google')}</p>"
    assert "competing-actions" not in [each.rule for each in inspected(page, hero + both).findings]


CARDS = f"<div><h3>Calm</h3><p>{'The moon pulls the sea. ' * 6}</p></div>" * 6
PHOTO = f'<img src="data:image/svg+xml,{STAR}" style="position: absolute; width: 100%; height: 400px; z-index: -1">'
STYLE = "<!doctype html><style>.b { display: inline-block; padding: 12px 24px; border: 1px solid }</style>"


def hero(actions, before=""):
    return f"<section>{before}<h1>Rooms by the fjord</h1><p>Quiet, all through the year.</p><p>{actions}</p></section>"


@pytest.mark.parametrize(
    ("body", "action"),
    [
        (hero("<a class=b href=/a>Our menu</a>") + CARDS, "Our menu"),
        (hero("<a href=/a>The rooms</a>") + CARDS, "The rooms"),
        (hero("<a class=b href=/a>Stay</a>") + "<a href=/b style='display: block; width: 0'>Squeezed</a>", "Stay"),
        (hero("<a style='color: #8881; padding: 12px' href=/a>Varaa</a> <a class=b href=/b>Elokuva</a>"), "Varaa"),
        (hero("<a class=b href=/b>The film</a> <a class=b style='background: #fff' href=/a>Stay</a>", PHOTO), "Stay"),
        (f"<h1>Kettle</h1><p>$89</p><p><button>S</button>{BUTTON.replace('Run this', 'Medium')}<button>L</button></p>"
         "<button class=b style='background: #06c; color: #fff'>Lisää koriin</button>", "Lisää koriin"),
        (f"<h1>Studio</h1><main>{CARDS}</main><p>{BUTTON} {BUTTON.replace('Run this', 'Press room')}</p>", "Run this"),
        ("<h1>We moved</h1><p><a href=/a>Studio news</a></p><p>It is next door.</p><p>Come by.</p>", None),
        (f"<h1>GET /tides</h1><form><input>{BUTTON.replace('Run this', 'Try')}</form><h2>POST /tides</h2>", None),
    ],
)  # fmt: skip
def test_the_main_action_is_found_however_it_is_drawn(page, body, action):
    page.set_content(STYLE + body)
    with opened(page, None, vflow_live.Access()) as loader:
        found = Surveyor(loader.tab()).model(Corrections()).purpose.action
    assert (found and found.words) == action


def test_a_screenshot_says_what_it_cannot_tell(tmp_path):
    picture = np.full((400, 600, 3), 255, np.uint8)
    picture[100:160, 200:400] = 40
    (tmp_path / "shot.png").write_bytes(images.encode(picture))
    found = vflow_live.inspect(tmp_path / "shot.png")
    assert (found.findings, found.suggested_path) == ([], [])
    assert "does not tell" in found.to_dict()["purpose"]
    assert found.components[0].name.startswith("the region at ")


def test_things_are_named_by_their_words_or_by_those_beside_them(page):
    drawing = "<svg width=120 height=80><circle r=60 /></svg>"
    card = '<div class="card {}">' + drawing + "<p>$9 a month</p><h3>{}</h3><p>For you</p></div>"
    cart = '<a href=/cart aria-label="Your bag"><svg width=24 height=24><circle r=20 /></svg></a>'
    found = inspected(page, cart + card.format("one", "Solo") + card.format("two", "Team"), path=[".two"])
    names = [each.name for each in found.components]
    assert names[:2] == ["“Your bag”", "the picture above “$9 a month”"]
    assert names[found.inspection.view.path[0]] == "“Team”"
    assert [item.name for item in found.groups[0].items] == ["Solo", "Team"]


def test_a_sound_shop_has_a_path_and_no_findings(page):
    page.goto((FIXTURES / "pages/shopping/index.html").as_uri())
    result = vflow_live.inspect(page).to_dict()
    assert result["viewing_order"][0] == max(result["components"], key=lambda each: each["first"])["number"]
    assert result["findings"] == [] and len(result["suggested_path"]) == 3

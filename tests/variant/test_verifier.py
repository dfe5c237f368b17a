"""Anyone's stylesheet gets its rates, and its problems in every window and theme."""

import pytest

from tests.support.pages import fingerprint
from tests.support.scopes import screen_of
from vflow_live.variant.verifier.verify import Verifier, verify


def shop(css=""):
    return f"""<!doctype html><style>body {{ margin: 24px; font: 16px/1.5 sans-serif; color: #222 }}
        .slot {{ overflow: hidden; white-space: nowrap }} {css}</style>
        <h1>Kettles</h1><div class=slot><p class=price>Now only $49</p></div><p>It boils a cup in a minute.</p>"""


def verdict_on(page, html, css):
    page.set_content(html)
    untouched = fingerprint(page)
    with screen_of(page) as screen:
        verdict = Verifier(screen).verify(css)
    assert fingerprint(page) == untouched
    return verdict


def test_a_harmless_stylesheet_has_rates_and_no_problem(page):
    verdict = verdict_on(page, shop(), ".price { font-size: 20px; &:hover, &::after { color: navy } }")
    assert verdict.problems == []
    assert verdict.after.rate > verdict.before.rate > 0


def test_a_problem_names_its_element_and_the_windows_in_which_it_shows(page):
    html = shop("@media (700px <= width < 710px), (height < 400px) and (width > 1000px) { .slot { width: 110px } }")
    css = ".price { font-size: 20px } .prize { top: 0 } @media (1800px <= width <= 1801px) { h1 { width: 3000px } }"
    problems = {each.rule: each for each in verdict_on(page, html, css).problems}
    assert {rule: each.selector for rule, each in problems.items()} == {
        "unmatched-selector": ".prize",
        "cut-off": ".price",
        "sideways-scroll": None,
    }
    assert set(problems["cut-off"].windows) == {(709, 800), (700, 800), (1280, 399), (1280, 320)}
    assert problems["cut-off"].boxes[0].x == 24
    assert problems["sideways-scroll"].widths == [1800, 1801]


def test_css_that_does_not_parse_is_named(page):
    css = """@font-face { font-family: A; src: url(a;b.woff) } /* { ; */ @keyframes a { 50% { top: 0 } }
        h1 { colour: red; content: "};"; -moz-appearance: none; & > b, :hover { top: 0 } }
        @media print { p:hovr { top: 1 } }
        and some words"""
    page.set_content(shop())
    with screen_of(page) as screen:
        problems = verify(screen, css, everywhere=False).problems
    named = [each.message.split("“")[1].split("”")[0] for each in problems if each.rule == "invalid-css"]
    assert named == ["colour: red", "p:hovr", "top: 1", "and some words"]


def test_contrast_is_checked_in_every_theme_and_wherever_colours_change(page):
    night = "{ background: #111; color: #eee }"
    html = shop(f"html.dark body {night} @media (prefers-color-scheme: dark) {{ body {night} }}")
    css = ".price { color: navy } @media (width < 500px) { h1 { color: #eee } }"
    problems = verdict_on(page, html, css).problems
    assert [(each.rule, each.selector, each.theme, each.widths) for each in problems] == [
        ("contrast", "h1", None, [499]),
        ("contrast", ".price", "dark", [1280]),
        ("contrast", ".price", ".dark", [1280]),
    ]


def test_anyones_stylesheet_gets_the_scope_in_which_it_is_safe(page):
    page.set_content(shop("@media (width < 900px) { .slot { width: 110px } } html.dark body { background: #111 }"))
    with screen_of(page) as screen:
        verifier = Verifier(screen)
        part = verifier.part(".price { font-size: 20px; color: navy }")
        scope = verifier.scopes([[part]], (768, 1366))[0][part]
    assert (scope.min_width, scope.max_width, scope.theme) == (900, 1366, ":where(:not(.dark *))")


STORE = """<!doctype html><style>body { margin: 24px; font: 16px/1.5 sans-serif; color: #222; background: #fff }
    main { display: flex; flex-wrap: wrap; gap: 24px } img { width: 200px; height: 100px } .menu .item { top: 0 }
    button { padding: 8px 16px; border: 0; background: #124; color: #fff; font: inherit }
    button:hover { background: #013 } .far { margin-top: 1800px }</style>
    <h1>Kettles for every kitchen</h1><main><img alt=Kettle src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'
    viewBox='0 0 2 1'><rect width='1' height='1'/></svg>"><div class=buy><p class=price>Now only $49</p>
    <p class=about>It boils a cup in a minute.</p><button>Add to cart</button></div></main><p class=far>The end</p>"""
DESIGNS = {
    "img { order: 2 } h1 { font-size: 72px; margin: 90px 0 } .buy { display: grid; gap: 50px }": [],
    "button { position: fixed; inset: auto 12px 12px } .about { font-size: 13px }": [],
    "@keyframes in { from { opacity: 0 } } .about { animation: in 9s }": [],
    "button { position: fixed; left: 40px; top: 30px }": ["overlap"],
    ".about, img { opacity: .1 }": ["faded"],
    "img { filter: opacity(.05) }": ["faded"],
    "h1 { visibility: hidden }": ["hidden"],
    "h1 { position: relative; left: -9999px }": ["hidden"],
    ".about { opacity: 0 }": ["removed"],
    ".price { display: none }": ["path-hidden"],
    ".about { font-size: 9px }": ["too-small"],
    ".about { scale: .5 }": ["too-small"],
    ".about { height: 10px; overflow: hidden }": ["cut-off"],
    "h1 { width: 200px; font-size: 44px; line-height: 28px }": ["lines-collide"],
    ".about { width: 99px; line-height: .3 }": ["lines-collide"],
    "h1 { width: 200px; line-height: .85 } body { overflow-x: hidden } .about { line-height: 0 }": [],
    "body { overflow: hidden }": ["no-scroll"],
    "h1 { clip-path: inset(0 80% 0 0) }": ["cut-off"],
    ".about { filter: blur(3px) }": ["faded"],
    "h1 { letter-spacing: .3em; rotate: -3deg; filter: drop-shadow(0 2px 4px #999) }": [],
    "img { width: 300px }": ["distorted"],
    ".menu .price, .dark h1, button.is-busy, button[aria-pressed=true] { top: 0 }": [],
    "p { margin-top: 2em; font-size: 16px } :where(button) { color: red }": ["overruled"],
    ".mennu .price, main h1 { top: 0 }": ["unmatched-selector"] * 2,
}


def test_only_harm_binds_a_designer(page):
    page.set_content(STORE)
    with screen_of(page) as screen:
        verifier = Verifier(screen)
        assert {css: [each.rule for each in verifier.verify(css, False).problems] for css in DESIGNS} == DESIGNS


def test_an_optimizers_stylesheet_may_wash_nothing_out_either(page):
    page.set_content(STORE)
    with screen_of(page) as screen:
        problems = verify(screen, "img { filter: opacity(.05) }", everywhere=False).problems
    assert [each.rule for each in problems] == ["faded"]


ORNAMENTS = {
    "": True,
    "i::after { top: 400px; translate: 0 -125% }": True,
    "i::after { top: 400px }": False,
    "i::after { top: 0 }": False,
    "i::after { display: none }": False,
    "i::after { transform: scale(0) }": False,
    "i::after { z-index: -1 }": False,
    ".slot { position: relative }": False,
    ".slot { position: relative } i { position: absolute; inset: 0 auto auto 0; z-index: 1 }": True,
}


@pytest.mark.parametrize(
    ("pseudo", "width", "covers"), [("after", 25, True), ("before", 25, False), ("after", 100, False)]
)
def test_a_section_may_draw_the_ornament_itself_but_a_fade_across_it_is_none(pseudo, width, covers, page):
    dots = f"content: ''; position: absolute; left: 0; top: 150px; width: {width}%; height: 99px; background: url(a)"
    page.set_content(shop(f"body::{pseudo} {{ {dots} }} .slot {{ position: relative }}").partition("<p>It")[0])
    with screen_of(page) as screen:
        problems = verify(screen, ".price { padding-top: 60px }", everywhere=False).problems
    assert ("under-ornament" in [each.rule for each in problems]) == covers


@pytest.mark.parametrize(("start", "size", "runs_in"), [(340, 34, False), (340, 56, True), (0, 56, False)])
def test_an_optimizers_text_keeps_to_the_plain_part_of_a_picture(start, size, runs_in, page):
    leaves = (
        f"linear-gradient(90deg, #fff {start}px, #0000 0), repeating-linear-gradient(90deg, #ad8 0 40px, #fff 0 70px)"
    )
    page.set_content(
        f"<body style='margin: 0; background: {leaves}'><h1 style='font: 30px monospace'>Fresh vegetables</h1>"
        "<p>$9 a box</p>"
    )
    with screen_of(page, "h1") as screen:
        problems = verify(screen, f"h1 {{ font-size: {size}px !important }}", everywhere=False).problems
    assert ("onto-picture" in [each.rule for each in problems]) == runs_in


def test_an_optimizers_text_does_not_come_to_lie_under_an_ornament(page):
    dots = "content: ''; position: absolute; left: 0; top: 150px; width: 300px; height: 200px; background: url(a.png)"
    found = {}
    for css in ORNAMENTS:
        page.set_content(shop(f"i::after {{ {dots} }} {css}").replace("<h1>", "<i></i><h1>").partition("<p>It")[0])
        with screen_of(page) as screen:
            problems = verify(screen, ".price { padding-top: 60px }", everywhere=False).problems
        found[css] = "under-ornament" in [each.rule for each in problems]
    assert found == ORNAMENTS


def test_contrast_that_the_page_loses_by_itself_is_no_stylesheets_doing(page):
    page.set_content(STORE)
    with screen_of(page) as screen:
        verifier = Verifier(screen)
        assert not verifier.verify("h1 { font-size: 33px }", False).problems
        page.evaluate("document.querySelector('.about').style.background = '#444'")
        problems = verifier.verify("h1 { color: #ddd }", False).problems
    assert [(each.rule, each.selector) for each in problems] == [("contrast", "h1")]


def test_states_and_the_far_end_of_the_page_are_tried(page):
    css = "button { background: #ffd; color: #124 } .far { color: #ccc } h1:active { font-size: 8px }"
    problems = verdict_on(page, STORE, css).problems
    assert [(each.rule, each.subject.split(" (")[0], each.state) for each in problems] == [
        ("contrast", "“The end”", None),
        ("contrast", "“Add to cart”", ":hover"),
        ("too-small", "“Kettles for every kitchen”", ":active"),
    ]


def test_a_dead_button_and_a_veil_at_the_far_end_are_found(page):
    page.set_content(STORE)
    css = ".buy { pointer-events: none } .far { position: relative; &::after { content: ''; position: absolute;"
    with screen_of(page, "button") as screen:
        problems = Verifier(screen).verify(css + "inset: 0; background: #fff } }").problems
    assert {each.rule: each.subject for each in problems} == {"unclickable": "“Add to cart”", "faded": "“The end”"}


def test_neither_a_low_window_nor_a_class_of_some_library_makes_a_problem_serious(page):
    site = ".bullet-on { background: #07f } .slot { margin-top: 220px } h1 { font-size: 80px }"
    html = shop(site) + "<p>More</p>" * 9 + "<nav style='position: absolute; top: 0'>" + "<a href=/>Share</a> " * 4
    problems = verdict_on(page, html, "nav { display: none } h1 { color: navy } .price { color: #555 }").problems
    assert [each.rule for each in problems] == ["removed"]


@pytest.mark.parametrize(("box", "rules"), [("", ["contrast"]), ("border: 1px solid", []), ("cursor: pointer", [])])
def test_a_class_that_draws_a_part_is_no_theme_whatever_its_name(page, box, rules):
    html = shop(f".theme-option {{ background: #111; color: #eee; {box} }}")
    assert [each.rule for each in verdict_on(page, html, "h1 { color: navy }").problems] == rules


def test_a_variant_may_not_cover_the_headline_by_being_fixed(page):
    page.set_content(STORE)
    with screen_of(page) as screen:
        problems = verify(screen, "button { position: fixed; left: 40px; top: 30px }", everywhere=False).problems
    assert ("overlap", "h1") in [(each.rule, each.selector) for each in problems]


def test_what_comes_in_late_on_scrolling_is_in_both_photographs(page):
    css = ".slot { margin-top: 1000px } aside { position: absolute; top: 1200px; opacity: 0; font-size: 90px }"
    page.set_content(
        shop(css)
        + """<aside id=sale>Sale</aside>
        <script>let scrolled;
        onscroll = () => { if (scrolled && !scrollY) sale.style.opacity = 1; scrolled ||= scrollY }</script>"""
    )
    with screen_of(page) as screen:
        verdict = Verifier(screen).verify("h1 { top: 0 }", everywhere=False)
    assert verdict.after.rate == pytest.approx(verdict.before.rate)


def test_a_page_that_scrolling_does_not_change_is_looked_at_once(page):
    count = "<script>let returns = 0; onscroll = () => { returns += !scrollY }</script>"
    page.set_content(shop(".slot { margin-top: 1000px } h1 { position: sticky; top: 0 }") + count)
    with screen_of(page) as screen:
        screen.first_look()
    assert page.evaluate("returns") == 1

"""A colour edit applies in the theme that it was chosen for, and in no other."""

from dataclasses import replace

import pytest

import vflow_live
from tests.support.pages import fingerprint, style
from tests.support.scopes import edit_on, screen_of, themed
from vflow_live.variant.stylesheet import written

OURS = "rgb(0, 0, 128)"
NIGHT = "{ background: #111; color: #eee }"
ASKS = "matchMedia('(prefers-color-scheme: dark)')"


def shop(css="", head="", body=""):
    return f"""<!doctype html>{head}<style>.price {{ color: #888 }} {css}</style><body {body}><div id=app>
        <h1>Tea, sooner</h1><p>It boils a cup in forty seconds, and keeps it warm.</p><p class=price>Now $49</p>
        <p><a href=/more style="color: navy">More kettles</a></p></div>"""


def recolour(page):
    untouched = fingerprint(page)
    with screen_of(page) as screen:
        made = themed(screen, edit_on(screen, "colour", {"color": OURS}))
    assert fingerprint(page) == untouched
    css = written([made])
    assert "<" not in css
    page.add_style_tag(content=css)
    assert is_recoloured(page)
    return made


def is_recoloured(page):
    return style(page, ".price", "color") == OURS


@pytest.mark.parametrize(
    "html",
    [
        shop(":root { color-scheme: light dark; background: light-dark(#fff, #111) }"),
        shop("body, .price { color: #777 }", head="<meta name=color-scheme content='light dark'>"),
        shop(f"body {{ @media (prefers-color-scheme: dark) {NIGHT} }}"),
        shop(head=f"<script>{ASKS}.onchange = (e) => document.body.bgColor = e.matches ? '#111' : ''</script>").replace(
            "<body ", "<body bgcolor='' "
        ),
        shop(head=f"<script>if ({ASKS}.matches) document.documentElement.style.background = '#111'</script>"),
    ],
    ids=["light-dark", "canvas", "nested query", "listener", "script at load"],
)
def test_a_colour_keeps_to_the_visitors_scheme(page, html):
    page.set_content(html)
    recolour(page)
    page.emulate_media(color_scheme="dark")
    assert not is_recoloured(page)


@pytest.mark.parametrize(
    ("html", "switch"),
    [
        (shop(f"html.nuit body {NIGHT}"), "document.documentElement.className = 'nuit'"),
        (shop(f".owl {NIGHT}"), "document.body.className = 'owl'"),
        (shop(rf"#app {{ &[data-look='\3c/style> b'] {NIGHT} }}"), "app.dataset.look = '</style> b'"),
        (shop(":root { --paper: #fff } .x { --paper: #eda } #app { background: var(--paper) }"), "app.className = 'x'"),
        (shop(".price:where(.dark, .dark *) { color: #ccc }"), "document.body.className = 'dark'"),
        (shop(f"body:not(.day) {NIGHT}", body="class=day"), "document.body.className = ''"),
        (shop(f".owl {NIGHT}", body="class=owl"), "document.body.className = ''"),
        (shop(f".App_owl__x7Kq2 {NIGHT}"), "app.className = 'App_owl__b3Zr9'"),
        (shop(f"#lamp:checked ~ #app {NIGHT}", body="><input type=checkbox id=lamp"), "lamp.checked = true"),
        (shop(":root { color-scheme: light }"), "document.documentElement.style.colorScheme = 'dark'"),
    ],
    ids=[
        "root",
        "body",
        "wrapper",
        "properties",
        "utility",
        "negated",
        "dark at load",
        "rebuilt module",
        "checkbox",
        "inline scheme",
    ],
)
def test_a_colour_keeps_to_the_sites_own_theme(page, html, switch):
    page.set_content(html)
    recolour(page)
    page.evaluate(switch)
    assert not is_recoloured(page)


@pytest.mark.parametrize(
    ("html", "switch"),
    [
        (shop(f"html.theme.night body {NIGHT}"), "document.documentElement.className = 'theme night'"),
        (shop(f"body#owl {NIGHT}"), "document.body.id = 'owl'"),
        (shop(f"body:has(.lamp:checked) {NIGHT}", body="><input type=radio class=lamp id=on"), "on.checked = true"),
        (
            shop(":root { --paper: #fff } :root.a.b { --paper: #111 } body { background: var(--paper) }"),
            "document.documentElement.className = 'a b'",
        ),
        (shop(".price.sold-out { color: #b00 }"), "document.querySelector('.price').className += ' sold-out'"),
        (shop(head=f"<style id=owl media='not all'>body {NIGHT}</style>"), "owl.media = 'all'"),
        (
            shop("body { background: light-dark(#fff, #111) }", head="<meta id=is name=color-scheme content=light>"),
            "is.content = 'dark'",
        ),
    ],
    ids=["two classes", "id", "radio", "property", "own state", "sleeping style", "meta"],
)
def test_a_colour_gives_way_to_any_rule_that_waits_for_a_state(page, html, switch):
    page.set_content(html)
    recolour(page)
    page.evaluate(switch)
    assert not is_recoloured(page)


def test_a_colour_gives_way_while_its_card_is_dark_under_the_pointer_or_on_touch(page):
    page.set_content(shop(f"#app:hover {NIGHT} @media (pointer: coarse) {{ body {NIGHT} }}"))
    page.mouse.move(600, 700)
    assert "(pointer: fine)" in recolour(page).media
    page.hover("h1")
    assert not is_recoloured(page)


def test_an_enlargement_gives_way_to_the_sites_own_large_type(page):
    page.set_content(shop("html.large .price { font-size: 44px }"))
    with screen_of(page) as screen:
        made = edit_on(screen, "size", {"font-size": "20px"})
        made = replace(made, edit=replace(made.edit, enlarges=True))
        css = written([themed(screen, made)])
    page.add_style_tag(content=css)
    assert style(page, ".price", "font-size") == "20px"
    page.evaluate("document.documentElement.className = 'large'")
    assert style(page, ".price", "font-size") == "44px"


def test_themes_are_found_in_a_stylesheet_from_another_origin(page, site, new_site):
    sheet = new_site().add(
        "/far.css", f"body.nuit {NIGHT} @media (min-width: 70em) {{ p {{ top: 0 }} }}", mime="text/css"
    )
    page.goto(site.add("/", shop(head=f"<link rel=stylesheet href={sheet}>")))
    recolour(page)
    page.evaluate("document.body.className = 'nuit'")
    assert not is_recoloured(page)


@pytest.mark.parametrize(
    ("link", "switch"),
    [("href=owl.css disabled", "sheet.disabled = false"), ("href=site-light.css", "sheet.href = 'owl.css'")],
)
def test_a_colour_keeps_to_the_stylesheet_that_is_switched_on(page, site, link, switch):
    site.add("/site-light.css", "body { background: #fff }", mime="text/css")
    site.add("/owl.css", f"body {NIGHT}", mime="text/css")
    page.goto(site.add("/", shop(head=f"<link id=sheet rel=stylesheet {link}>")))
    recolour(page)
    page.evaluate(switch)
    assert not is_recoloured(page)


def test_a_page_with_one_theme_is_recoloured_for_all_but_print_and_high_contrast(page):
    utilities = "".join(f".bg-{shade} {{ background: #{shade:03} }}" for shade in range(20))
    page.set_content(shop(f"{utilities} .menu-open {{ overflow: hidden }} .card p {{ color: red }}"))
    made = recolour(page)
    assert (made.scope.theme, made.scope.scheme) == ("", None)
    for asked in ({"media": "print"}, {"contrast": "more"}, {"forced_colors": "active"}):
        page.emulate_media(**{"media": "screen", "contrast": "no-preference", "forced_colors": "none"} | asked)
        assert not page.evaluate("query => matchMedia(query).matches", made.media)


@pytest.mark.parametrize(("ground", "is_confined"), [("#111", True), ("#fff", False)])
def test_a_load_in_the_dark_shows_what_a_script_does_at_the_start(site, ground, is_confined):
    site.add("/theme.js", f"app.style.background = {ASKS}.matches ? '{ground}' : '#fff'", mime="text/javascript")
    css = vflow_live.optimize(site.add("/", shop() + "<script src=theme.js></script>"), [".price"], only="colour").css
    assert "color:" in css
    assert ("(prefers-color-scheme: light)" in css) == is_confined


def test_a_frameworks_scoping_class_makes_no_theme_of_a_components_class(page):
    html = shop(".lead.s-1 { color: #456 } .price { color: inherit }").replace("<div id=app", "<div id=app class=s-1")
    page.set_content(html.replace("<p>It", "<p class='lead s-1'>It"))
    assert recolour(page).scope.theme == ""

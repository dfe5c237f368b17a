"""What else decides how an element looks: other media, packages, repeated rules and later changes to the source."""

import pytest

import vflow_live
from tests.support.patching import BODY, WIDE, edit, html, write

RED = edit(".price", "color: #aa0000", "colour", min_width=None)
LINKS = '<link rel="stylesheet" href="node_modules/kit.css"><link rel="stylesheet" href="site.css">'


@pytest.mark.parametrize(
    ("css", "setting"),
    [
        ("@media print { p { color: #001 } }\n.deal { color: #555 }", {"media": "print"}),
        ("@media print { :root { --ink: #001 } }\n.price { color: var(--ink, #555) }", {"media": "print"}),
        ("@media (prefers-contrast: more) { body { color: #001 } }\n.price { top: 0 }", {"contrast": "more"}),
        (".price { color: #555 }\n@media print { .price { color: #001 } }", {"media": "print"}),
    ],
)
def test_the_sites_styles_for_print_and_contrast_still_win(shop, page, css, setting):
    site = shop({"site.css": css}, RED)
    assert site.patch().edits[0].placed
    page.goto(site.url)
    page.emulate_media(**setting)
    assert page.locator(".price").evaluate("(p) => getComputedStyle(p).color") == "rgb(0, 0, 17)"


def test_an_edit_for_all_widths_changes_the_value_in_its_rule(shop):
    css = ".price { background: #eeeeee; font-size: 14px }\n@media (forced-colors: active) { a { color: red } }\n"
    page = html(BODY, '<link rel="stylesheet" href="site.css" media="screen, projection">')
    change = edit(".price", "background-color: #aa0000; font-size: 20px", "colour", min_width=None)
    site = shop({"site.css": css, "index.html": page}, change)
    site.patch()
    assert site.read("site.css") == css.replace("#eeeeee", "#aa0000").replace("14px", "20px")


def test_a_rule_that_tablets_still_use_is_not_changed_for_phones(shop):
    css = WIDE.replace("48em)", "48em) and (orientation: landscape)")
    site = shop({"site.css": css}, edit(".price", "font-size: 16px", min_width=None, max_width=767))
    site.patch()
    assert "font-size: 14px" in site.read("site.css")


def test_of_a_rule_that_a_sheet_repeats_the_last_changes(shop):
    site = shop({"site.css": WIDE + WIDE})
    site.patch()
    assert site.read("site.css") == WIDE + WIDE.replace("20px", "28px")


def test_a_package_is_overridden_from_the_sites_own_stylesheet(shop):
    files = {"index.html": html(BODY, LINKS), "node_modules/kit.css": WIDE, "site.css": "body { margin: 0 }"}
    assert shop(files).patch().files == ["site.css"]


@pytest.mark.parametrize(
    "css",
    [
        "@layer site { @layer defaults { p.price { font-size: 12px } } .price { font-size: 14px } }",
        "@scope (.deal) { .price { font-size: 14px } } .price { font-size: 12px }",
        "@scope (body) { :scope > .deal > p.price { font-size: 14px } } .price { font-size: 12px }",
    ],
)
def test_an_edit_wins_among_nested_layers_and_scopes(shop, css):
    assert shop({"site.css": css}, edit(".price", "font-size: 20px", min_width=None)).patch().edits[0].placed


def test_the_browser_names_the_rule_that_wins(shop):
    site = shop({"site.css": "@layer a { @layer b { p.price { font-size: 12px } } .price { font-size: 14px } }"})
    assert '"winner": ".price"' in (site.out / "result.json").read_text()


@pytest.mark.parametrize("added", [".price { font-size: 9px }", "div.deal > p { font-size: 9px }"])
def test_a_rule_that_was_added_since_the_run_is_noticed(shop, added):
    site = shop({"site.css": WIDE})
    write(site.root, {"site.css": WIDE + added})
    assert "changed since the run" in site.refusal().reason


def test_a_page_that_does_not_load_the_projects_tailwind_gets_no_classes(shop):
    files = {"site.css": ".deal { top: 0 }", "admin/input.css": '@import "tailwindcss";'}
    assert shop(files).patch().files == ["site.css"]


def test_a_class_in_any_kind_of_template_counts_as_shared(shop):
    site = shop({"site.css": WIDE, "sale.tpl": '{stylesheet name="site.css"}<p class="price">$1</p>'})
    site.patch()
    assert WIDE[:-2] in site.read("site.css")


def test_edits_of_one_element_share_a_rule(shop):
    site = shop({"site.css": ".price {\n  top: 0;\n}\n"}, edit(".price", "order: 1"), edit(".price", "z-index: 2"))
    assert site.patch().diff.count("+  .price {") == 1


@pytest.mark.parametrize(("file", "wanted"), [("index.cshtml", "}@@media"), ("index.njk", "px){ #cost{")])
def test_a_rule_in_a_template_is_not_taken_for_its_code(shop, file, wanted):
    page = html('<p id="cost">$5</p>', "<style>#cost{font-size:9px}</style>")
    site = shop({"index.html": page}, edit("#cost", "font-size: 20px"))
    (site.root / "index.html").rename(site.root / file)
    assert wanted in vflow_live.patch(site.out, site.root, write=True).diff
    assert vflow_live.patch(site.out, site.root).diff == ""


def test_verify_sees_a_faded_element_and_a_rule_that_reaches_far_down_the_page(shop, page):
    site = shop({"site.css": WIDE, "index.html": html(BODY + "<br>" * 500 + "<footer><p>Terms</p></footer>")})
    vflow_live.patch(site.out, site.root, write=True)
    page.goto(site.url)
    assert vflow_live.patch(site.out, verify=page)
    page.add_style_tag(content="p { font-weight: 300 } .price { font-weight: 400; opacity: 0 }")
    found = (result := vflow_live.patch(site.out, verify=page)).differences
    assert [(each.element, each.property) for each in found] == [("p “$5”", "opacity"), ("p “Terms”", "font-weight")]
    assert "rebuilt" in str(result)


def test_verify_holds_a_looping_animation_still(shop, page):
    css = WIDE + ".price { animation: pulse 9s -3s infinite }\n@keyframes pulse { to { opacity: 0; color: red } }"
    site = shop({"site.css": css})
    vflow_live.patch(site.out, site.root, write=True)
    page.goto(site.url)
    page.evaluate("document.getAnimations()[0].currentTime = 2000")
    assert vflow_live.patch(site.out, verify=page).differences == []


def test_verify_fails_if_the_patch_reaches_another_page(shop):
    links = '<a href="about.html">About</a> <a href="logout.html">Leave</a>'
    pages = {"index.html": html(BODY + links), "about.html": html('<a href="new.html">New</a>', title="About")}
    site = shop(pages | {"site.css": WIDE, "logout.html": html("", title="Bye")})
    vflow_live.patch(site.out, site.root, write=True)
    write(site.root, {"new.html": html(BODY, title="New")})
    found = vflow_live.patch(site.out, verify=site.root / "index.html", access=vflow_live.Access(sandbox=False))
    assert found.other_pages == ["/about.html", "/new.html"]
    [reached] = found.differences
    assert (reached.other_page, reached.element, reached.page) == ("/new.html", "p “$5”", "28px")
    assert (reached.viewport, str(reached)[:10]) == (found.viewports[0], "/new.html:")


def test_verify_lets_a_slide_take_its_turn_but_not_an_edited_element_vanish(shop, page):
    site = shop({"site.css": WIDE, "index.html": html(BODY + '<i style="position: absolute">Slide</i>')})
    vflow_live.patch(site.out, site.root, write=True)
    page.goto(site.url)
    page.add_style_tag(content="i { display: none }")
    assert vflow_live.patch(site.out, verify=page).differences == []
    page.add_style_tag(content=".price { display: none }")
    assert not vflow_live.patch(site.out, verify=page)

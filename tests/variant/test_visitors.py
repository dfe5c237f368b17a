"""What reaches visitors is what was checked: after a minifier, in another theme, on a sibling page, in a carousel."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vflow_live
from tests.support import large_edits
from tests.support.ab_pages import MODULES
from tests.support.pages import style
from tests.support.selectors import edits_for, matched
from vflow_live.browser.replies import Late
from vflow_live.variant.guard import guarded, marks_in, unguarded
from vflow_live.variant.portable import with_calc
from vflow_live.variant.stylesheet import written

MINIFY = """
const css = require("fs").readFileSync(0, "utf8");
const less = async (options) => (await require("less").render(css, options)).css;
(async () => console.log(JSON.stringify({
    csso: require("csso").minify(css).css,
    "clean-css": new (require("clean-css"))().minify(css).styles,
    cssnano: (await require("postcss")([require("cssnano")()]).process(css, { from: undefined })).css,
    esbuild: require("esbuild").transformSync(css, { loader: "css", minify: true }).code,
    lightningcss: `${require("lightningcss").transform({ code: Buffer.from(css), minify: true }).code}`,
    less: await less({}),
    sass: require("sass").compileString(css, { style: "compressed" }).css,
})))();
"""


def test_the_stylesheet_means_the_same_after_each_minifier(page):
    page.set_content(large_edits.markup())
    css = large_edits.stylesheet(page)
    node = ["node", "--input-type=commonjs", "-e", MINIFY]
    done = subprocess.run(node, input=css, capture_output=True, encoding="utf-8", cwd=MODULES.parent, check=True)
    devtools = page.context.new_cdp_session(page)

    def looks(sheet):
        """On its own page, on another, and with other fonts."""
        found = []
        for name, font in (("repairs", 16), ("returns", 16), ("repairs", 17), ("repairs", 15)):
            devtools.send("Page.setFontSizes", {"fontSizes": {"standard": font}})
            page.set_content(large_edits.markup(f"<style>{sheet}</style>").replace("id=repairs", f"id={name}"))
            found.append(page.evaluate(large_edits.VALUES))
        return found

    plain, expected = looks(""), looks(css)
    assert all(value != plain[0][name] for name, value in expected[0].items())
    assert expected[1:] == plain[1:]
    for name, minified in json.loads(done.stdout).items():
        assert looks(minified) == expected, name


@given(st.sampled_from(["min", "max"]), st.sampled_from(["1rem", "2vw + 1px", "(100% - 9px) / 2", "var(--a, 1px)"]))
def test_a_sum_gets_one_calc(name, argument):
    once = with_calc(f"0 {name}(1px, {argument})")
    assert with_calc(once) == once
    assert once.count("calc(") == (" + " in argument or " / " in argument)


def test_a_guard_reads_back_whole():
    marks = [":has(#a)", ":has(p:nth-of-type(2))", ":has(.b)"]
    selector = "li:nth-of-type(2):nth-last-of-type(3) > p:only-child:has(> b:only-child)"
    text = guarded(selector, marks, Late(marks[1:], ["footer"]))
    assert (marks_in(text), unguarded(text)) == (marks, selector)


THEMED = """<!doctype html><html {root}><style>:root {{ --paper: #fff; --page: var(--paper); --ink: #20242a }}
    body {{ background: var(--page); color: var(--ink) }} .offer {{ color: #b8bcc2 }}</style><script></script>
    <main><h1>Tea, sooner</h1><p>It boils a cup in forty seconds.</p><p class=offer>Free delivery</p></main>"""
NIGHTS = [
    "document.documentElement.style.setProperty('--paper', '#15181d')",
    "document.body.style.cssText = '--page: #15181d'",
    "document.body.style.backgroundColor = '#15181d'",
    "document.querySelector('main').style.background = '#15181d'",
    "document.head.insertAdjacentHTML('beforeend', '<style>:root { --paper: #15181d; --ink: #eee }</style>')",
]


@pytest.mark.parametrize("root", ["", "style=--paper:#fff", "style=background:#eee"])
def test_a_colour_gives_way_to_a_theme_that_a_script_writes(page, root):
    page.set_content(THEMED.format(root=root))
    css = vflow_live.optimize(page, [".offer"], only="colour").css
    for night in NIGHTS:
        page.goto("about:blank")
        page.set_content(f"{THEMED.format(root=root)}<style>{css}</style>")
        page.evaluate("document.documentElement.style.overflow = 'auto'")
        assert style(page, ".offer", "color") == "rgb(32, 36, 42)"
        page.evaluate(night)
        assert style(page, ".offer", "color") in ("rgb(184, 188, 194)", "rgb(238, 238, 238)"), night


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("/product?id=1", "/product?id=11"),
        ("/?p=7", "/?p=8"),
        ("/item?id=1&session=opensesame", "/item?id=12&session=opensesame"),
        ("/#/product/1", "/#/product/2"),
        ("/dp/B08N5WRWNW", "/dp/B07XJ8C8F5"),
        ("/чай", "/кофе"),
    ],
)
def test_any_canonical_address_tells_pages_of_one_template_apart(page, own, other):
    product = '<link rel=canonical href="https://shop.example{}"><main id=item><h1>Kettle</h1></main>'.format
    page.set_content(product(own))
    css = written(edits_for(page, "h1"))
    assert (matched(page, product(own), css), matched(page, product(other), css)) == (["Kettle"], [])
    assert "opensesame" not in css


@pytest.mark.parametrize("mark", ['class="slide slick-cloned"', "class=slide aria-hidden=true", "class=slide"])
def test_a_slide_and_its_clone_get_the_same_edit(page, mark):
    def slide(words, attributes="class=slide"):
        return f"<div {attributes}><h2>{words}</h2><p>More</p></div>"

    slides = slide("Three", mark) + "".join(map(slide, ["One", "Two", "Three"])) + slide("One", mark)
    markup = f"""<style>.slide {{ flex: 0 0 100% }}</style><main><h1>Shop</h1><div style="overflow: hidden">
        <div class=track style="display: flex; translate: -100%">{slides}</div></div></main>"""
    page.set_content(markup)
    assert matched(page, markup, written(edits_for(page, ".slide:nth-child(2) h2"))) == ["One", "One"]


def test_a_card_of_a_carousel_keeps_its_edit_however_many_clones_there_are(page):
    def shop(clones):
        names = ["rose", "gold", "steel", "black"]
        cards = [f"<article class=card><img src=/{name}.png alt=''><h3>{name}</h3></article>" for name in names]
        return f"""<style>.card {{ flex: 0 0 25% }}</style><main><h1>Shop</h1><div style="overflow: hidden">
            <div class=track style="display: flex; translate: {-25 * clones}%">
            {"".join(cards[-clones:] + cards + cards[:clones])}</div></div></main>"""

    page.set_content(shop(4))
    page.eval_on_selector(".card:nth-child(5) h3", "e => e.className = 'current'")
    css = written(edits_for(page, ".current"))
    assert [matched(page, shop(clones), css) for clones in (4, 2)] == [["rose"] * 3, ["rose"] * 2]

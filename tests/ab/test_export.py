"""Saving a set of variants, reading it back, and choosing the pages of a test."""

import contextlib
import json

import pytest

from tests.support import samples
from tests.support.ab_pages import made_on
from vflow_live.ab import targeting
from vflow_live.ab.exporting import export
from vflow_live.ab.folder import load, save_variants
from vflow_live.api.results import Variant
from vflow_live.base.errors import InputError
from vflow_live.browser.access import Access
from vflow_live.browser.loader import reusing
from vflow_live.browser.session import Browsers


@pytest.fixture(scope="module", autouse=True)
def one_browser():
    with contextlib.closing(Browsers()) as browsers, reusing(browsers):
        yield


PATTERNS = {
    "/": (["/", "/?a=1", "/index.html", "/#top"], ["/a", "/index.htmlx", "/a/?b=/"]),
    "/pricing": (["/pricing/", "/pricing?x=1#y", "/pricing/index.html"], ["/pricing2", "/a/pricing", "/?/pricing"]),
    "/products/*": (["/products/a", "/products/a/b?c"], ["/products", "/productsx/a"]),
    "*/a.html": (["/a.html", "/x/y/a.html"], ["/ba.html", "/axhtml"]),
    "*": (["/", "/a/b?c#d"], []),
    "/p?id=3&v=*": (["/p?v=1&id=3", "/p/?x=1&id=3&v="], ["/p?id=33&v=1", "/p?id=3", "/p?xid=3&v=1"]),
    "/#/cart": (["/#/cart", "/?a#/cart/?b"], ["/", "/#/carts"]),
    "/café (new)": (["/café (new)"], ["/cafe"]),
    "HTTPS://Shop.example/a": (["/a"], ["//other.example/a", "//shopxexample/a", "//shop.example.org/a"]),
    "*.example/a": (["/a"], ["//shop.test/x.example/a"]),
}


def variants(count):
    return [Variant(samples.optimization(css=f"h1 {{ order: {n} }}", approach=f"way <{n}>")) for n in range(count)]


def test_url_patterns(page):
    matches = "([source, urls]) => urls.filter((url) => RegExp(source).test(new URL(url, 'https://shop.example').href))"
    for pattern, (inside, outside) in PATTERNS.items():
        assert page.evaluate(matches, [targeting.expression([pattern]), inside + outside]) == inside, pattern


def test_stylesheets_of_an_earlier_run_are_never_exported(tmp_path):
    save_variants(variants(4), tmp_path)
    (tmp_path / "variant-d.css").write_text("h1 { color: red }")
    result = save_variants(variants(2), tmp_path, asked=3)
    assert "only 2 of the 3" in result["notes"][0]
    assert sorted(file.name for file in tmp_path.glob("*.css")) == ["variant-a.css", "variant-b.css", "variant-d.css"]
    assert load(tmp_path).stylesheets == {"a": "h1 { order: 0 }", "b": "h1 { order: 1 }"}

    Variant(samples.optimization()).save(tmp_path)
    assert load(tmp_path).stylesheets == {"a": samples.CSS}


def test_no_variant_is_said_and_cannot_be_exported(tmp_path, vflow):
    save_variants(variants(1), tmp_path)
    save_variants([], tmp_path, asked=3)
    assert "may still find a small improvement" in (tmp_path / "report.html").read_text()
    assert "nothing to test" in vflow("ab", "export", tmp_path, "--to", "snippet", status=2)


def test_the_report_shows_each_variant_beside_the_control(tmp_path, page):
    save_variants(variants(3), tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    cards = page.locator(".card")
    assert cards.locator(".aside").all_inner_texts() == ["the page as it is", "way <0>", "way <1>", "way <2>"]
    control, first = cards.nth(0).bounding_box(), cards.nth(1).bounding_box()
    assert control["y"] == first["y"]
    assert page.locator(".listing pre").nth(2).inner_text() == "h1 { order: 2 }"


def test_the_default_name_changes_with_the_stylesheets_and_weights(folder, vflow):
    def name(*options):
        return vflow("ab", "export", folder, "--to", "snippet", "--json", *options)["experiment"]

    first, same, weighted = name(), name("--weights", "b=5,control=5,A=5"), name("--weights", "2,1,1")
    (folder / "variant-a.css").write_text("h1 { color: red }")
    assert first == same
    assert len({first, weighted, name()}) == 3


def test_a_script_that_runs_on_other_pages_too_does_not_restyle_them(folder, vflow):
    assert vflow("ab", "export", folder, "--to", "growthbook", "--json")["urls"] == ["*/x.html"]
    assert vflow("ab", "export", folder, "--to", "snippet", "--goal-url", "/done", "--json")["urls"] == ["*/x.html"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--weights", "1,1"], "each of control, a, b"),
        (["--weights", "1,0,1"], "positive"),
        (["--weights", "1,nan,1"], "positive"),
        (["--weights", "-1,-1,-1"], "positive"),
        (["--weights", "control=1,a=1,c=1"], "each of"),
        (["--name", "a b"], "letters, digits"),
        (["--url", "pricing"], "names no page"),
        (["--goal-click", "text=Buy"], "not a CSS selector"),
        (["--to", "posthog", "--goal-click", ".buy"], "for --to snippet"),
        (["--to", "posthog", "--weights", "1000,1,1"], "whole percents"),
    ],
)
def test_bad_options_are_refused(folder, vflow, options, message):
    assert message in vflow("ab", "export", folder, "--to", "snippet", *options, status=2)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ({"format": 1, "kind": "inspect"}, "vflow inspect"),
        ({"format": 2, "kind": "variants"}, "another version"),
        ({"format": 1, "kind": "variants", "target": "", "variants": [{"name": "../a"}]}, "not a result"),
        ({"format": 1, "kind": "variants", "target": "", "variants": [{"name": "c"}]}, "variant-c.css"),
        ([], "not a result"),
    ],
)
def test_bad_folders_are_refused(folder, vflow, result, message):
    (folder / "result.json").write_text(json.dumps(result))
    assert message in vflow("ab", "export", folder, "--to", "snippet", status=2)


@pytest.mark.parametrize(
    ("target", "urls", "link"),
    [
        ("https://shop.example/a?b=1&vflow=b#c", [], "https://shop.example/a?b=1&vflow=a#c"),
        ("shop.example", ["/products/*", "/sale"], "https://shop.example/sale?vflow=a"),
        ("gone.html", ["https://me:secret@shop.example/"], "https://shop.example/?vflow=a"),
        ("gone.html", [], "?vflow=a"),
    ],
)
def test_the_preview_links(folder, tmp_path, target, urls, link):
    made_on(folder, target)
    assert export(folder, "snippet", tmp_path, urls=urls)["previews"]["a"] == link


SHOP = """<h1>Lamps</h1><button class="buy" hidden>Buy</button><p id="host"></p>
<script>host.attachShadow({ mode: "open" }).innerHTML = "<a class=inner>More</a>"</script>"""


@pytest.mark.parametrize(("selector", "found"), [(".buy", True), (".inner", True), (".bye", False)])
def test_a_goal_that_is_not_on_the_page_is_named(folder, tmp_path, site, selector, found):
    made_on(folder, site.add("/", SHOP))
    notes = export(folder, "snippet", tmp_path, goal_click=selector, access=Access(sandbox=False))["notes"]
    assert ["matches nothing" in note for note in notes] == ([] if found else [True])


def test_a_goal_that_would_stop_the_snippet_is_refused(folder, tmp_path, site):
    made_on(folder, site.add("/", SHOP))
    with pytest.raises(InputError, match="browsers know"):
        export(folder, "snippet", tmp_path / "out", goal_click="a:-soup-contains(Buy)", access=Access(sandbox=False))
    assert not (tmp_path / "out").exists()


def test_a_goal_that_could_not_be_checked_is_named(folder, tmp_path):
    assert "not checked" in export(folder, "snippet", tmp_path, goal_click=".buy")["notes"][0]


def test_the_terminal_shows_the_previews_and_a_goal_that_is_not_there(folder, vflow, site):
    made_on(folder, url := site.add("/", SHOP))
    said = vflow("ab", "export", folder, "--to", "snippet", "--goal-click", ".bye", "--no-sandbox")
    assert all(f"{url}?vflow={name}\n" in said for name in ("control", "a", "b"))
    assert "'.bye' matches nothing" in said


def test_posthog_is_reported_with_the_split_that_it_gets(folder, vflow):
    assert "control 33%, a 34%, b 33%" in vflow("ab", "export", folder, "--to", "posthog")

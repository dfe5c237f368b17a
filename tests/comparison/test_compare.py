"""`compare`, from stylesheets, pages and pictures to a verdict, a report and an export."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from playwright.async_api import async_playwright

import vflow_live
from tests.support.kettles import CUT_ON_PHONES, FADED, LARGER, PAGE, PATH
from tests.support.pages import fingerprint, font_size
from tests.support.reports import faults_of
from vflow_live.ab import folder
from vflow_live.browser.chromium import find
from vflow_live.cli import vflow

HOSTILE = "<img src=x onerror=alert(1)>|@all"


def test_stylesheets_are_ranked_reported_and_exported_where_they_are_safe(page, tmp_path):
    page.set_content(PAGE.replace("Add to cart", "Add &lt;b&gt;"))
    untouched = fingerprint(page)
    designs = {HOSTILE: LARGER + ".prize { colour: red }", "cut": CUT_ON_PHONES, "faded": FADED}
    ranking = vflow_live.compare(page, css=designs, path=PATH)
    assert fingerprint(page) == untouched
    control, larger, cut, faded = ranking.designs
    assert (ranking.winner, control.lift, faded.lift > larger.lift > 1.05) == (larger, 1, True)
    assert [[each.rule for each in design.problems] for design in (larger, cut, faded)] == [
        ["invalid-css", "unmatched-selector"],
        ["cut-off"],
        ["faded"],
    ]
    assert cut.evidence[cut.problems[0]].picture.shape[1] == cut.problems[0].widths[-1] == 699
    ranking.save(tmp_path)
    assert "<img" not in (tmp_path / "summary.md").read_text().replace("\\<", "")

    exported = folder.load(tmp_path).stylesheets
    assert (list(exported), cut.export.narrowed) == (["a", "b"], ["It is exported only for 700 px and wider."])
    sizes = []
    for html, width in ((PAGE, 700), (PAGE, 699), ("<p class=price>Another page</p>", 700)):
        page.set_viewport_size({"width": width, "height": 800})
        page.set_content(f"{html}<style>{exported['b']}</style>")
        sizes.append(font_size(page, ".price"))
    assert sizes == [44, 16, 16]

    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".verdict").inner_text().startswith(f"{HOSTILE} is best")
    assert page.locator(".problems .frame").count() > 2
    assert faults_of(page) == []


def test_a_problem_in_one_theme_or_in_low_windows_narrows_the_export(page):
    site = "html.dark body { background: #111; color: #eee }"
    site += "@media (height < 500px) and (width > 1000px) { .slot { width: 130px } }"
    page.set_content(f"{PAGE}<style>{site}</style>")
    export = vflow_live.compare(page, css=LARGER + ".price { color: navy }", path=PATH).designs[1].export
    assert export.narrowed == [
        "It is exported only for windows at least 500 px high.",
        "It is exported only for the theme in which the page opens.",
    ]
    assert "(min-height: 500px)" in export.css
    assert ":where(:not(.dark *))" in export.css


def test_an_export_for_phones_stops_short_of_colours_that_fail_on_wider_windows(page):
    page.set_content(PAGE)
    css = "@media (width >= 768px) { h1 { color: #eee } }"
    export = vflow_live.compare(page, css=css, path=PATH, viewport=["1280x800", "400x700"]).designs[1].export
    assert "(max-width: 699px)" in export.css


def test_pages_are_matched_by_role_and_place_and_a_missing_step_is_named(site, tmp_path):
    renamed = PAGE.replace("class=price>Now only $49", "class=cost>Just $45").replace(
        "class=buy>Add to cart", ">Buy it"
    )
    targets = [
        site.add("/", PAGE),
        site.add("/renamed", renamed.replace("background: #124", "background: #fefefe")),
        site.add("/without", PAGE.replace("<button class=buy>Add to cart</button>", "")),
    ]
    line = ["compare", *targets, "--path", ".price", "--path", ".buy", "--no-sandbox", "--json", "--out", str(tmp_path)]
    result = json.loads(CliRunner().invoke(vflow, line, catch_exceptions=False).stdout)
    _, renamed, without = result["designs"]
    assert [step["text"] for step in renamed["screens"][0]["path"]] == ["Just $45", "Buy it"]
    assert "“Now only $49” now reads “Just $45”" in renamed["changes"]
    assert [each["rule"] for each in renamed["problems"]] == ["contrast"]
    assert "faint-action" in [each["rule"] for each in renamed["findings_added"]]
    assert [each["message"] for each in without["problems"]] == ["Step 2 of the path, “Add to cart”, is missing"]
    assert (result["winner"], without["match_rate"]) == (targets[0], 0)
    assert "does not read words" in result["notes"][-1]


def test_another_page_is_held_to_the_rules_of_a_stylesheet(site):
    def with_more(html):
        return PAGE.replace("</main>", html + "</main>")

    slides = "<p style='flex: none; width: 60%'>" + "A slide of many words. " * 4
    pages = {
        with_more(f"<h2>New</h2><div style='display: flex; overflow: hidden'>{slides * 3}</div>"): [],
        PAGE.replace("Now only $49", "Now only $49, and only this week"): [("cut-off", [360])],
        with_more("<p style='position: absolute; top: 70px'>Free delivery</p><p style='color: #ccc'>Terms</p>"): [
            ("contrast", [1280]),
            ("overlap", [360, 768, 1024, 1280, 1920]),
        ],
        with_more("<div style='position: absolute; inset: 60px 0 auto; height: 70px; background: red'></div>"): [
            ("overlap", [360, 768, 1024, 1280, 1920])
        ],
    }
    targets = [site.add(f"/{place}", html) for place, html in enumerate([PAGE, *pages])]
    designs = vflow_live.compare(*targets, path=PATH).designs[1:]
    assert [[(each.rule, each.widths) for each in design.problems] for design in designs] == [*pages.values()]


def test_another_page_is_checked_in_its_themes_and_states(site):
    own = "html.dark body { background: #111; color: #eee } .more:hover { color: #ddd } .buy { transition: all 9s }"
    control = PAGE.replace("</main>", f"<a class=more href=/>More kettles</a></main><style>{own}</style>")
    styles = {
        ".price { font-weight: 900 }": [],
        ".price { color: navy } .buy:hover { background: #eee }": [(".dark", None), (None, ":hover")],
        "@media (prefers-color-scheme: dark) { body { background: #222 } }": [("dark", None)],
    }
    targets = [site.add(f"/{place}", f"{control}<style>{css}</style>") for place, css in enumerate(["", *styles])]
    designs = vflow_live.compare(*targets, path=PATH).designs[1:]
    found = [[*dict.fromkeys((each.theme, each.state) for each in design.serious)] for design in designs]
    assert found == [*styles.values()]
    pictures = {each.theme: evidence.picture.mean() for each, evidence in designs[1].evidence.items()}
    assert pictures[".dark"] < 100 < pictures[None]


def test_pictures_compare_by_their_regions(page, tmp_path):
    files, regions = [tmp_path / "a.png", tmp_path / "b.png"], []
    for file, css in zip(files, ("", LARGER), strict=True):
        page.set_content(f"{PAGE}<style>.price {{ width: fit-content }} {css}</style>")
        page.screenshot(path=file)
        regions += ["{}={x},{y},{width},{height}".format(file.name, **page.locator(e).bounding_box()) for e in PATH]
    ranking = vflow_live.compare(*files, regions=regions)
    ranking.save(tmp_path / "out")
    assert ranking.winner is ranking.designs[1]
    with pytest.raises(vflow_live.InputError, match="same number of steps"):
        vflow_live.compare(*files, regions=regions[:3])
    with pytest.raises(vflow_live.InputError, match="900,500 holds nothing in"):
        vflow_live.compare(*files, regions=["900,500,120,40"])


def test_an_async_page_is_compared_on_each_viewport_and_restored(tmp_path):
    (mine := tmp_path / "design-a.css").write_text(LARGER, "utf-16")

    async def run():
        async with async_playwright() as playwright:
            page = await (await playwright.chromium.launch(executable_path=find())).new_page()
            await page.set_content(PAGE)
            before = await fingerprint(page)
            ranking = await vflow_live.aio.compare(page, css=mine, path=PATH, viewport=["1280x800", "400x700"])
            assert await fingerprint(page) == before
            return ranking

    with ThreadPoolExecutor(1) as thread:
        ranking = thread.submit(asyncio.run, run()).result()
    wide, narrow = ranking.designs[1].screens
    assert (wide.lift > 1.05, narrow.lift) == (True, pytest.approx(1))
    with pytest.raises(vflow_live.InputError, match="Saving would replace"):
        ranking.save(tmp_path)


@pytest.mark.parametrize(
    ("targets", "css", "error"),
    [
        (["a.html"], (), "nothing to compare"),
        (["a.html"], "missing.css", "Cannot read missing.css"),
        (["a.html"], {"mine": " "}, "mine holds no CSS"),
        (["a.html", "b.png"], (), "only with other pictures"),
        (["a.html", ["h1"]], (), "Give the path as"),
    ],
)
def test_bad_input_is_named_before_any_browser_starts(targets, css, error):
    with pytest.raises(vflow_live.InputError, match=error):
        vflow_live.compare(*targets, css=css)

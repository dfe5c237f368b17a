"""An edit's range of widths and heights ends before any window in which it does harm."""

from dataclasses import replace

import pytest

from tests.support.scopes import edit_on, screen_of
from vflow_live.browser.device import Device
from vflow_live.browser.driven import BorrowedTab
from vflow_live.page import images
from vflow_live.search.settings import Settings
from vflow_live.variant.breakpoints import bands, breakpoints
from vflow_live.variant.verifier.verify import Verifier

TIGHT = ".slot { width: 110px }"
"""Room for the price as it is, and none for a larger one."""


def shop(css="", after=""):
    return f"""<!doctype html><style>body {{ margin: 0; font: 16px/1.5 sans-serif }}
        .slot {{ overflow: hidden; white-space: nowrap }} {css}</style>
        <main><div class=slot><p class=price>Now only $49</p></div></main>{after}"""


def scoped(page, html, band=None):
    """The price, enlarged."""
    page.set_content(html)
    width = page.viewport_size["width"]
    with screen_of(page) as screen:
        part = edit_on(screen, "size", {"font-size": "24px"}).part()
        return Verifier(screen, Settings().limits).scopes([[part]], band or bands([width], [])[0])[0][part]


def test_queries_are_read_wherever_they_are_and_in_any_unit(page, site, new_site):
    rule = "{ p { top: 0 } }"
    far = new_site().add("/far.css", "p { @media (min-width: 50em) { top: 0 } }", mime="text/css")
    site.add("/more.css", f"@media (width >= 900px) {rule}", mime="text/css")
    html = f"""<link rel=stylesheet href={far}>
        <style>@import "more.css" (min-width: 850px);
        @layer a {{ @supports (top: 0) {{ @media (min-width: calc(60rem + 1px)) {rule} }} }}
        p {{ b {{ @media (max-width: 11in) {{ top: 0 }} }} }}</style>
        <p class=price>$49</p>
        <div><template shadowrootmode=open><style>@media (width < 1100px) {rule}</style></template></div>
        <script>const wide = innerWidth > 1300 || matchMedia("(min-width: 87.5em)").matches</script>"""
    page.goto(site.add("/", html))
    with screen_of(page) as screen:
        assert breakpoints(screen.page.tab.conditions().media) == [800, 850, 900, 961, 1057, 1100, 1301, 1400]


def resizing(delay):
    """A script that names no width that could be read."""
    fit = "() => document.querySelector('.slot').style.width = innerWidth / 17 >= 100 ? '110px' : ''"
    later = f"() => {{ clearTimeout(timer); timer = setTimeout({fit}, 60) }}"
    return f"<script>let timer; onresize = {later if delay else fit}</script>"


@pytest.mark.parametrize(
    ("html", "last"),
    [
        (shop(f"main {{ @media (1700px <= width < 1710px) {{ {TIGHT} }} }}"), 1699),
        (
            shop(
                f"main {{ container-type: inline-size; width: 50% }} @container (850px <= width < 855px) {{ {TIGHT} }}"
            ),
            1699,
        ),
        (shop(after=resizing(delay=False)), 1699),
        (shop(f"@media (min-aspect-ratio: 17 / 8) and (max-width: 1710px) {{ {TIGHT} }}"), 1699),
    ],
    ids=["nested", "container", "script", "aspect ratio"],
)
def test_a_range_ends_at_a_hidden_breakpoint(page, html, last):
    assert scoped(page, html, (1280, 1920)).max_width == last


def test_a_script_that_waits_after_a_resize_is_waited_for(page):
    page.set_viewport_size({"width": 1698, "height": 800})
    assert scoped(page, shop(after=resizing(delay=True)), (1698, 1700)).max_width == 1699


def test_a_range_ends_where_a_grid_gains_a_column(page):
    grid = "main { display: grid; grid-template-columns: repeat(auto-fill, minmax(700px, 1fr)) }"
    html = shop(f"{grid} .slot {{ white-space: nowrap }} .price {{ margin-left: 562px; width: max-content }}")
    assert scoped(page, html, (1280, 1920)).max_width == 1399


def test_a_label_that_wraps_a_little_sooner_than_the_sites_own_is_caught(page):
    css = ".slot { white-space: normal; width: calc((100vw - 760px) / 2); min-width: 80px } .price { word-spacing: 0 }"
    scope = scoped(page, shop(css).replace("Now only $49", "Only $49.00"))
    page.add_style_tag(content=".price { font-size: 24px }")
    page.set_viewport_size({"width": scope.min_width, "height": 800})
    assert 1000 < scope.min_width < 1100
    assert page.locator(".price").bounding_box()["height"] == 36


COLUMNS = (
    "main { display: grid } main > * { min-height: 200px } @media (width >= %dpx) { main { grid-auto-flow: column } }"
)


@pytest.mark.parametrize(
    ("width", "css", "expected"),
    [
        (1280, "", (768, None)),
        (1280, COLUMNS % 900, (900, None)),
        (1280, COLUMNS % 1500, (768, 1920)),
        (390, "", (360, 767)),
        (390, COLUMNS % 560, (360, 559)),
        (390, "@media (width >= 640px) { .price { font-size: 20px } }", (360, 639)),
    ],
)
def test_an_edit_stays_in_the_layout_that_it_was_scored_for(page, width, css, expected):
    page.set_viewport_size({"width": width, "height": 800})
    scope = scoped(page, shop(css).replace("</main>", "<aside>Kettles</aside></main>"))
    assert (scope.min_width, scope.max_width, scope.min_height, scope.max_height) == (*expected, None, None)


def test_a_range_of_heights_ends_at_a_breakpoint_and_where_zoom_leaves_no_room(page):
    css = f".slot {{ height: 10vh }} .price {{ margin: 30px 0 0 }} @media (min-height: 1000px) {{ {TIGHT} }}"
    scope = scoped(page, shop(css), (1280, 1280))
    assert scope.max_height == 999
    assert 590 <= scope.min_height <= 660


@pytest.mark.parametrize(
    ("style", "edited", "set_aside"),
    [("display: grid", "h1", True), ("display: grid", "p:nth-child(1500)", False), ("columns: 2", "h1", False)],
    ids=["far from the edit", "reached by the edit", "with a say in the layout"],
)
def test_the_end_of_a_long_list_is_left_out_of_other_windows_only(style, edited, set_aside, page):
    page.set_content(f"<!doctype html><h1>Parts</h1><main style='{style}'>{'<p><b>Part</b></p>' * 1600}</main>")
    middle, tab = page.locator("p").nth(900), BorrowedTab.of(page)
    with tab.held():
        assert tab.injector.set_aside([], [edited]) == set_aside
        assert middle.is_visible()
        tab.emulate(Device(1000, 800))
        assert middle.is_visible() != set_aside
    page.set_viewport_size({"width": 1000, "height": 800})
    assert middle.is_visible()


@pytest.mark.parametrize(
    ("around", "item"), [("main", "<p class='{1}'><b>{0}</b></p>"), ("table", "<tr><td>8 mm<td class='{1}'><b>{0}</b>")]
)
def test_the_extreme_items_of_a_list_that_is_edited_throughout_stand_for_the_rest(around, item, page):
    odd = {700: ("A part of so many words", ""), 800: ("Workmanship", ""), 900: ("Part", "sold-out")}
    odd[1000] = ("Part", "narrow")
    items = "".join(item.format(*odd.get(number, ("Part", ""))) for number in range(1600))
    style = "<style>@media (width > 1100px) { .narrow, tr:has(.narrow) { display: none } }</style>"
    page.set_content(f"<!doctype html>{style}<h1>Parts</h1><{around}>{items}</{around}>")
    tab = BorrowedTab.of(page)
    with tab.held():
        assert tab.injector.set_aside([], ["b"])
        tab.emulate(Device(1000, 800))
        shown = page.locator("b").evaluate_all("(all) => all.flatMap((b, at) => b.checkVisibility() ? at : [])")
    assert [number for number in shown if 400 < number < 1500] == [*odd]


def test_a_mend_goes_on_beyond_the_band_until_the_site_changes_its_colours(page):
    page.set_content(shop("@media (width < 500px) { body { background: #222 } }"))
    with screen_of(page) as screen:
        size, colour = edit_on(screen, "size", {"font-size": "24px"}), edit_on(screen, "colour", {"color": "#111"})
        parts = [size.part(), replace(colour.part(), mends=True)]
        (scopes,) = Verifier(screen, Settings().limits).scopes([parts], (768, 1500), (360, None))
    assert [(scopes[part].min_width, scopes[part].max_width) for part in parts] == [(768, 1500), (500, None)]


def test_a_page_of_ours_is_photographed_whole_in_each_window(site):
    html = "<p class=price>$49</p><div style='position: fixed; inset: auto 0 0 auto; padding: 9px; background: red'>"
    with screen_of(site.add("/", html)) as screen:
        for size in ((1900, 1000), (500, 400), (1280, 800)):
            screen.page.emulate(Device(*size))
            picture = images.decode(screen.page.tab.screenshot())
            assert (picture.shape[1::-1], picture[-1, -1].tolist()) == (size, [255, 0, 0])

"""Widths, colour schemes and states."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vflow_live
from tests.support.moves import css_edit_of, evaluating
from tests.support.pages import FIXTURES, PATH, font_size, serve, style
from tests.support.scopes import themed
from vflow_live.variant.breakpoints import bands, breakpoints, outward
from vflow_live.variant.selectors import Unshippable
from vflow_live.variant.stylesheet import written


def test_an_edit_stops_at_the_breakpoint_where_it_would_do_harm(page, site):
    page.goto(serve(site, "narrowing"))
    variant = vflow_live.optimize(page, [".buy", ".price"])
    assert {edit.min_width for edit in variant.edits if "Buy now" in edit.description and edit.kind == "size"} == {900}
    assert {899, 900, 1920, 2560} <= set(variant.optimization.verification.widths)
    assert font_size(page, ".buy") > 16
    page.set_viewport_size({"width": 899, "height": 800})
    assert font_size(page, ".buy") == 16


def test_several_viewports_give_one_stylesheet_in_separate_ranges(page, site):
    page.goto(serve(site, "narrowing"))
    variant = vflow_live.optimize(page, PATH, viewport=["1280x800", (390, 844)])
    assert [view.screenshot.shape[:2] for view in variant.optimization.after] == [(800, 1280), (844, 390)]
    assert {edit.min_width >= 900 for edit in variant.edits} == {True, False}
    assert all(edit.min_width >= 900 or edit.max_width <= 899 for edit in variant.edits)
    assert any("outside the desktop data" in note for note in variant.notes)
    assert page.viewport_size == {"width": 1280, "height": 800}


def test_an_edit_for_a_zoomed_out_phone_stays_at_the_width_that_phones_give_the_page(site):
    url = site.add(
        "/", (FIXTURES / "sites/product.html").read_text().replace("width=device-width, initial-scale=1", "width=1024")
    )
    edits = vflow_live.optimize(url, ["h1", ".offer"], viewport="phone").edits
    assert {(edit.min_width, edit.max_width) for edit in edits} == {(1024, 1024)}


def edit_for(page, path, start):
    with evaluating(page, path) as evaluator:
        edit = next(edit for edit in evaluator.edits if edit.description.startswith(start))
        return themed(evaluator.screen, css_edit_of(evaluator, edit))


def test_a_colour_that_would_hide_the_hover_state_is_refused(page, site):
    page.goto(serve(site, "product"))
    page.add_style_tag(content=".price:hover { color: var(--brand) }")
    with pytest.raises(Unshippable, match="same at rest as in its hover state"):
        edit_for(page, [".price"], "Set “$420” apart")


def test_an_edit_that_does_harm_in_dark_mode_keeps_to_light(page, site):
    page.goto(serve(site, "narrowing"))
    slot = ".slot { width: 100px; height: 42px; overflow: hidden; white-space: nowrap }"
    page.add_style_tag(content=f"@media (prefers-color-scheme: dark) {{ {slot} }}")
    assert vflow_live.optimize(page, [".buy", ".price"]).optimization.verification.dark_mode
    assert font_size(page, ".buy") > 16
    page.emulate_media(color_scheme="dark")
    assert font_size(page, ".buy") == 16


def test_a_fill_has_a_hover_state_and_spares_dark_themes(page, site):
    page.goto(serve(site, "dark"))
    page.evaluate("document.documentElement.classList.add('dark')")
    dark_theme = style(page, ".buy", "background-color")
    page.evaluate("document.documentElement.classList.remove('dark')")
    page.add_style_tag(content=written([edit_for(page, [".buy", "h1"], "Fill")]))
    assert style(page, ".buy", "background-color") == "rgb(29, 78, 216)"
    page.hover(".buy")
    assert style(page, ".buy", "background-color") not in ("rgb(29, 78, 216)", "rgb(219, 229, 255)")
    page.mouse.move(0, 0)
    page.emulate_media(color_scheme="dark")
    assert style(page, ".buy", "background-color") == "rgb(17, 24, 39)"
    page.emulate_media(color_scheme="light")
    page.evaluate("document.documentElement.classList.add('dark')")
    assert style(page, ".buy", "background-color") == dark_theme


@pytest.mark.parametrize(
    ("query", "first_widths"),
    [
        ("(min-width: 768px)", [768]),
        ("screen and (max-width: 767.98px)", [768]),
        ("(max-width: 600px)", [601]),
        ("(width >= 768px)", [768]),
        ("(width < 640px)", [640]),
        ("(orientation: portrait)", [800, 801]),
        ("(min-aspect-ratio: 16 / 9)", [1423]),
        ("(min-height: 500px)", []),
        ("(400px <= width <= 700px)", [400, 701]),
        ("(min-device-width: 500px), print, (max-width: 100px)", []),
    ],
)
def test_breakpoints_are_read_in_every_syntax(query, first_widths):
    assert breakpoints([query], "width", 800) == first_widths


@given(st.lists(st.integers(361, 2560), max_size=8, unique=True))
def test_both_sides_of_every_breakpoint_are_checked(breaks):
    checked = {1280, *outward(1280, 360, breaks), *outward(1280, 2560, breaks)}
    assert checked >= {360, 1200, 1920, 2560, *breaks, *(width - 1 for width in breaks)}


@given(st.lists(st.integers(240, 3840), min_size=1, max_size=4, unique=True), st.lists(st.integers(361, 2560)))
def test_each_viewport_lies_in_its_own_band_and_no_other(widths, breaks):
    for own, (low, high) in zip(widths, bands(widths, breaks), strict=True):
        assert [width for width in widths if low <= width <= (high or 9999)] == [own]


@pytest.mark.parametrize(
    ("widths", "ranges"),
    [
        ([390], [(360, 767)]),
        ([810], [(600, 1199)]),
        ([1280], [(768, None)]),
        ([1280, 390], [(992, None), (360, 767)]),
        ([390, 810, 1280], [(360, 639), (640, 991), (992, None)]),
    ],
)
def test_a_band_keeps_to_its_kind_of_screen(widths, ranges):
    assert bands(widths, [640, 992]) == ranges

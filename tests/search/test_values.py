"""The values that edits write, and the elements that they leave out."""

import pytest

from tests.support.moves import offered, shipped
from tests.support.pages import style

FLUID = {
    "clamp": ".price { font-size: clamp(1rem, 1.5vw, 3rem) }",
    "variable": ":root { --a: 1.5vw; --size: max(1rem, var(--a)) } .price { font-size: var(--size) }",
    "nested": ".pitch { & .price { @media (min-width: 900px) { font-size: 1.5vw } } }",
    "important": ".price { font-size: 1.5vw !important }",
    "shorthand": ".price { font: 400 1.5vw/1.4 Arial }",
    "inherited": ".pitch { font-size: 1.25vw } .price { font-size: 1.2em }",
    "container": "main { container-type: inline-size } .price { font-size: 1.5cqi }",
}


def size_at(page, width, selector=".price", name="font-size"):
    page.set_viewport_size({"width": width, "height": 800})
    return float(style(page, selector, name).removesuffix("px"))


@pytest.mark.parametrize("css", FLUID.values(), ids=FLUID)
def test_fluid_type_stays_fluid(shop, css):
    shop.add_style_tag(content=css)
    wide, own = size_at(shop, 2560), size_at(shop, 1280)
    shipped(shop, [".price"], "Enlarge")
    factor = size_at(shop, 1280) / own
    assert factor > 1.1
    assert size_at(shop, 2560) == pytest.approx(wide * factor, rel=0.01)


def test_a_fluid_size_that_the_site_overrides_is_not_revived(shop):
    shop.add_style_tag(content=".price { font-size: 3vw !important } .price { font-size: 20px !important }")
    shipped(shop, [".price"], "Enlarge")
    assert size_at(shop, 2560) == size_at(shop, 1280) > 20


def test_fluid_space_stays_fluid(shop):
    shop.add_style_tag(content=".hero { padding: 8vw 24px }")
    shipped(shop, ["#why h2"], "Close")
    assert size_at(shop, 2560, ".hero", "padding-top") == pytest.approx(2 * size_at(shop, 1280, ".hero", "padding-top"))


def test_a_size_on_the_sites_scale_is_written_through_its_custom_property(shop):
    shop.add_style_tag(content=":root { --text-xl: 1.5rem; --avatar-size: 40px }")
    written = [dict(edit.changes[0].declarations)["font-size"] for edit in offered(shop, [".price"], "Enlarge")]
    assert {"var(--text-xl, 1.5rem)", "2.5rem"} <= {*written}


@pytest.mark.parametrize(
    "waiting",
    [
        ".cards { display: flex; overflow: hidden } .card { flex: 0 0 100% }",
        ".card:not(.basic) { visibility: hidden }",
        ".card:not(.basic) { display: none }",
        ".card:not(.basic) { height: 0; padding: 0; border: 0; overflow: hidden }",
    ],
)
def test_what_waits_out_of_sight_is_left_out(shop, waiting):
    shop.add_style_tag(content=waiting)
    shipped(shop, [".basic .amount"], "Enlarge")
    assert size_at(shop, 1280, ".basic .amount") > size_at(shop, 1280, ".plus .amount") == 30

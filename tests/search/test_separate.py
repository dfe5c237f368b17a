"""`separate` edits one of several parallel items on its own."""

import pytest

import vflow_live
from vflow_live.base.errors import InputError

PLANS = "".join(
    f'<div class="plan"><h3>{name}</h3><p>For teams of {size}</p><p class="price" id="{name}">${size} a month</p></div>'
    for name, size in (("Solo", 2), ("Team", 10), ("Firm", 90))
)
PAGE = f"""<!doctype html><meta name="viewport" content="width=device-width"><style>
body {{ font: 16px/1.5 sans-serif; margin: 60px }} main {{ display: flex; flex-wrap: wrap; gap: 40px }}
.plan {{ width: 240px; height: 220px }} .price {{ font-size: 13px }}</style><h1>Plans</h1><main>{PLANS}</main>"""
SIZES = "[...document.querySelectorAll('.price')].map((each) => parseFloat(getComputedStyle(each).fontSize))"


def test_one_price_grows_and_the_others_stay(page, site):
    page.goto(site.add("/", PAGE))
    vflow_live.optimize(page, ["#Team"], only="size", separate="#Team")
    solo, team, firm = page.evaluate(SIZES)
    assert solo == firm == 13 < team


def test_a_number_is_refused():
    with pytest.raises(InputError, match="separate takes selectors"):
        vflow_live.optimize("page.html", ["h1"], separate=["3"])


def test_a_button_is_not_edited_with_the_one_beside_it(page, site):
    style = "a { display: inline-block; padding: 4px 10px; font: 12px sans-serif; background: #134; color: #fff }"
    row = '<div><a id="buy" href="/buy">Buy now</a> <a id="demo" href="/demo">See a demo</a></div>'
    page.goto(site.add("/", f"{PAGE}<style>{style}</style>{row}"))
    before = page.locator("#demo").bounding_box()
    variant = vflow_live.optimize(page, ["#buy"], only="size", separate="#buy")
    assert variant.edits
    assert page.locator("#demo").bounding_box()["width"] == pytest.approx(before["width"], abs=0.1)

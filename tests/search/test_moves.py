"""Which edits are on offer."""

import re

import pytest

from tests.support.moves import box, offered, shipped
from tests.support.pages import FIXTURES, serve


def test_the_papers_moves_are_there(page, site):
    page.goto(serve(site, "dark"))
    moves = {edit.move for edit in offered(page, [".price", ".buy"], strength="bold")}
    assert moves >= {"enlarge", "strengthen", "promote", "align"}


@pytest.mark.parametrize("view_box", ["", "viewBox='0 0 160 160'"])
def test_a_drawing_grows_with_its_box(page, view_box):
    page.set_content(f"<h1>Tea</h1><svg width=160 height=160 {view_box}><rect width=160 height=160 /></svg>")
    edit = next(edit for edit in offered(page, ["svg", "h1"]) if edit.description.startswith("Enlarge the image"))
    page.add_style_tag(content=f"svg {{ {';'.join(map(':'.join, edit.changes[0].declarations))} }}")
    box, drawing = (page.locator(tag).bounding_box()["width"] for tag in ("svg", "rect"))
    assert drawing == pytest.approx(box, abs=1)
    assert box > 165


def test_a_larger_price_stays_on_the_line_of_its_label(page):
    page.set_content("<h1>Soup</h1><div style='display: flex; gap: 5px'><i>Price:</i><b>$9.00</b><del>$12</del></div>")
    shipped(page, ["b"], "Enlarge")
    label, price = box(page, "i"), box(page, "b")
    assert label["y"] > price["y"] + 2
    assert label["y"] + label["height"] == pytest.approx(price["y"] + price["height"], abs=5)


def test_a_field_and_its_button_grow_together(page):
    page.set_content(
        "<h1>News</h1><input style='height: 30px; box-sizing: border-box'><button style='height: 30px'>Join</button>"
    )
    edits = [edit for edit in offered(page, ["button", "h1"]) if edit.description.startswith("Enlarge the")]
    assert edits
    assert all(sum(len(change.elements) for change in edit.changes) == 2 for edit in edits)


@pytest.mark.parametrize("display", ["inline-block", "block"])
def test_linked_badges_grow_together(page, display):
    badge = """<img height=48 width={} alt=... src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'
        width='900' height='300'><rect width='900' height='300'/></svg>">"""
    links = f"<a class='me-3 mb-4' href=/a>{badge.format(160)}</a> <a href=/b>{badge.format(150)}</a>"
    page.set_content(f"<style>a {{ display: {display}; margin: 12px }}</style><h1>Get the app</h1><div>{links}</div>")
    edits = [edit for edit in offered(page, ["h1", "[href='/a']"], "Enlarge") if "Get the app" not in edit.description]
    assert edits
    assert all(sum(len(change.elements) for change in edit.changes) == 2 for edit in edits)


@pytest.mark.parametrize("name", ["email", "shopping"])
def test_nothing_off_the_path_grows_and_no_text_is_made_small(page, name):
    page.goto((FIXTURES / "pages" / name / "index.html").as_uri())
    path = {"email": [".reader h1", ".deadline"], "shopping": ["h1", ".offer"]}[name]
    starts = tuple(f"Enlarge “{page.inner_text(selector)[:8]}" for selector in path)
    words = [edit.description for edit in offered(page, path, strength="bold")]
    assert all(each.startswith(starts) for each in words if each.startswith("Enlarge"))
    assert all(float(re.search(r"to ([\d.]+) px", each)[1]) >= 18 for each in words if each.startswith("Reduce"))

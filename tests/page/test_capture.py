"""Components, selectors and designed structure, from the DOM."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vflow_live
from tests.support.pages import FIXTURES, serve
from vflow_live import InputError
from vflow_live.page.layout import Layout

PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><circle r='60'/></svg>"


def test_components_have_their_kind_and_their_ink(page):
    page.set_content(
        f"""<style>.star::before {{ content: "★" }} .clear::after {{ content: "."; visibility: hidden }}</style>
        <h1>Short</h1><p>Text with <b>bold</b> and <a href=x>a link</a> in it</p><a href=y>Alone</a>
        <button><span>Go</span></button><input placeholder=Email value=typed><i class=star></i><div class=clear></div>
        <img alt=Photo width=200 height=100 src="{PICTURE}">"""
    )
    components = vflow_live.inspect(page).components
    assert [(each.kind, each.text) for each in components] == [
        ("text", "Short"),
        ("text", "Text with bold and a link in it"),
        ("link", "Alone"),
        ("button", "Go"),
        ("input", "Email"),
        ("icon", ""),
        ("image", "Photo"),
    ]
    assert components[0].box.w < 120
    assert components[3].box == pytest.approx(tuple(page.locator("button").bounding_box().values()), abs=0.2)


def test_what_does_not_show_is_no_component(page):
    page.set_content(
        """<p>Seen</p><p hidden>1</p><p style="visibility: hidden">2</p><div style="opacity: 0"><p>3</p></div>
        <p style="position: absolute; width: 1px; height: 1px; overflow: hidden">4</p>
        <p style="position: absolute; left: -999px">5</p><div style="height: 0; overflow: hidden"><p>6</p></div>
        <details><summary></summary><p>7</p></details><p style="margin-top: 900px">Below</p>
        <p style="position: absolute; top: 300px">9</p>
        <div style="position: absolute; top: 280px; left: 0; width: 200px; height: 99px; background: red"></div>"""
    )
    assert [each.text for each in vflow_live.inspect(page).components] == ["Seen", "Below"]


def test_a_path_may_name_a_part_of_a_component_or_a_block_of_them(page):
    page.set_content("<p>Read <a href=x>the guide</a> first</p><section><h2>Card</h2><p>Its text</p></section>")
    attention = vflow_live.inspect(page, ["a", "section"])
    assert [each.kind for each in attention.components] == ["text", "text", "text", "link", "group"]
    assert attention.match_rate([4]) >= max(attention.match_rate([1]), attention.match_rate([2]))


def test_wrapping_components_in_divs_changes_nothing(page, site):
    page.goto(serve(site, "plain"))
    before = vflow_live.inspect(page)
    page.evaluate(
        """() => { for (const e of document.querySelectorAll("h1, p, button")) {
        const div = document.createElement("div"); e.replaceWith(div); div.append(e) } }"""
    )
    assert vflow_live.inspect(page).order == pytest.approx(before.order)


@pytest.mark.parametrize("name", ["email", "job-search", "social"])
def test_each_selector_matches_its_component_alone(page, name):
    page.goto((FIXTURES / "pages" / name / "index.html").as_uri())
    selectors = [each.selector for each in vflow_live.inspect(page).components]
    assert len(set(selectors)) == len(selectors) > 20
    assert set(page.evaluate("all => all.map(s => document.querySelectorAll(s).length)", selectors)) == {1}


def groups_of(attention):
    return {tuple(item.name for item in group.items): group for group in attention.groups}


def test_repeated_items_their_parts_and_their_order_are_found(page, site):
    page.goto(serve(site, "plans"))
    attention = vflow_live.inspect(page)
    groups = groups_of(attention)
    plans = groups["Solo", "Team", "Firm"]
    assert (plans.name, plans.sorted_by, [item.rank for item in plans.items]) == ("3 cards", "$9 to $99", [1, 2, 3])
    assert ["$9", "$29", "$99"] in [[attention.components[n].text for n in part] for part in plans.parts]
    assert groups["Kettle", "Range", "Help"].sorted_by is None


@pytest.mark.parametrize(
    ("prices", "in_order"),
    [
        (["49,90 €", "89,90 €", "1.249,00 €"], True),
        (["900 kr", "1 200 kr", "12 000 kr"], True),
        (["９００円", "１，２００円", "３，４００円"], True),
        (["$0.125", "$9.50", "$1,200.00"], True),
        (["1.249,00 €", "9,90 €", "89,90 €"], False),
    ],
)
def test_prices_are_read_as_their_country_writes_them(page, prices, in_order):
    page.set_content("<ul>" + "".join(f"<li>{price}" for price in prices))
    assert [bool(group.sorted_by) for group in vflow_live.inspect(page).groups] == [in_order]


def test_an_element_without_a_box_takes_up_that_of_its_children(page):
    cells = "<div>Name</div><div>Size</div><div>Kind</div>"
    page.set_content(
        f"""<body style="margin: 10px; display: grid; grid: 40px 40px / 100px 100px 100px">
        <style>section {{ display: contents }}</style><section id=a>{cells}</section><section id=b>{cells}</section>"""
    )
    rows = next(group for group in vflow_live.inspect(page).groups if group.name == "2 rows")
    assert [item.box for item in rows.items] == [(10, 10, 300, 40), (10, 50, 300, 40)]
    assert [each["kind"] for each in vflow_live.inspect(page, ["#a", "#b"]).to_dict()["path"]] == ["group", "group"]


def test_a_file_corrects_the_structure(page, site, tmp_path):
    page.goto(serve(site, "plans"))
    file = tmp_path / "structure.toml"
    file.write_text(
        '\ufeffSeparate = "[href=\'/\']"\r\n\r\nordered = ["header a"]\r\nparallel = ["h1, .plan:first-child"]'
    )
    groups = groups_of(vflow_live.inspect(page, structure=file))
    assert groups["Range", "Help"].sorted_by == "list order"
    assert {("Plans", "Solo"), ("Team", "Firm")} <= set(groups)


@pytest.mark.parametrize(
    ("text", "cause"), [("paralel = []", "unknown key"), ("parallel = 3", "not a list"), ("{", "TOML")]
)
def test_a_bad_structure_file_is_named(tmp_path, text, cause):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=f"s.toml.*{cause}"):
        vflow_live.inspect("page.html", structure=tmp_path / "s.toml")


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 60)), max_size=15), st.integers(0, 40))
def test_the_sweep_finds_exactly_the_near_pairs(spans, reach):
    layout = Layout(
        0, np.array([[0, top, 10, top + height, 0, 0, 0, 0] for top, height in spans], float).reshape(-1, 8)
    )
    near = [
        (i, j)
        for j, (top, height) in enumerate(spans)
        for i, (other, tall) in enumerate(spans[:j])
        if height and tall and max(top, other) - min(top + height, other + tall) <= reach
    ]
    assert sorted(tuple(sorted(pair)) for pair in zip(*layout.pairs_within(reach), strict=True)) == sorted(near)

"""The user's own edits: by hand, pasted and from DevTools. Their figures are those of `compare`."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

import vflow_live
from vflow_live.base.errors import InputError
from vflow_live.base.numbers import percent, times
from vflow_live.comparison.designs import told
from vflow_live.studio import edits, messages, styling

STATE = "new Promise((resolve) => chrome.runtime.connect().onMessage.addListener(resolve))"
WATCH = """() => { window.seen = new Set();
  const look = () => { seen.add(getComputedStyle(document.querySelector('.buy')).backgroundColor + ' '
    + getComputedStyle(document.querySelector('.price')).fontSize); requestAnimationFrame(look) }; look() }"""


def style(studio, selector, name):
    return studio.page.locator(selector).evaluate("(e, name) => getComputedStyle(e).getPropertyValue(name)", name)


def rows(studio, count):
    expect(studio.panel.locator("#edits > li")).to_have_count(count)
    return studio.rest().panel.evaluate(STATE)["work"]["edits"]


def select(studio, selector):
    studio.page.mouse.click(*studio.middle(selector))
    expect(studio.panel.locator("#selected")).to_contain_text(studio.page.text_content(selector))
    studio.rest()


def paste(studio, css):
    studio.panel.locator("#pasting summary").click()
    studio.panel.fill("#css", css)
    studio.press("Add as an edit")


def test_rows_by_hand_and_pasted_have_the_figures_of_compare_and_the_preview_is_steady(open_studio, kettle, page):
    path = [".price", ".buy"]
    studio = open_studio(url := kettle(style=".small { color: #b3261e }")).rest().pick(*path)
    panel = studio.panel
    studio.choose("Style")
    select(studio, ".buy")
    studio.press("Fill #b3261e")
    rows(studio, 1)
    studio.page.evaluate(WATCH)
    select(studio, ".price")
    panel.get_by_label("Text size in pixels", exact=True).fill("30")
    panel.keyboard.press("Enter")
    rows(studio, 2)
    assert studio.page.evaluate("[...seen]") == ["rgb(179, 38, 30) 16px", "rgb(179, 38, 30) 30px"]
    assert studio.text("#worth-1").startswith("Adds 1.")
    paste(studio, "\ufeff<style>.lede { color: #ddd; colour: red </style>")
    expect(panel.locator("#edits > li")).to_have_count(3)
    studio.press("Close the style controls")
    made = rows(studio, 3)
    assert [(each["source"], each["selector"]) for each in made[:2]] == [("hand", ".buy"), ("hand", ".price")]

    with panel.expect_download() as download:
        studio.press("Download")
    sheets = {str(place): each["css"] for place, each in enumerate(made)}
    page.goto(url)
    compared = vflow_live.compare(page, css={**sheets, "all": Path(download.value.path()).read_text()}, path=path)
    designs = {each.name: each for each in compared.designs}
    assert (studio.text("#rate"), studio.text("#lift")) == (
        percent(designs["all"].match_rate),
        times(designs["all"].lift),
    )
    assert [studio.text(f"#worth-{each}").split(" ")[0] for each in sheets] == [times(designs[e].lift) for e in sheets]
    assert {each.rule for each in designs["2"].problems} == {"contrast", "invalid-css"}
    problems = [f"{told(each)}." for each in designs["2"].problems]
    assert panel.locator("#problems-2 li").all_text_contents() == problems

    studio.page.evaluate(WATCH)
    panel.locator("#edit-0").uncheck()
    expect(panel.locator("#rate")).not_to_have_text(percent(designs["all"].match_rate))
    assert studio.rest().page.evaluate("[...seen]") == ["rgb(179, 38, 30) 30px", "rgb(17, 51, 68) 30px"]
    assert panel.locator("#problems-2 li").all_text_contents() == problems
    studio.page.reload()
    studio.page.evaluate(WATCH)
    studio.until("seen.size > 1")
    assert studio.rest().page.evaluate("[...seen]") == ["rgb(17, 51, 68) 16px", "rgb(17, 51, 68) 30px"]


def test_a_drag_then_a_search_that_builds_on_it_then_an_adjustment(open_studio, plans):
    studio = open_studio(plans(gap=40)).rest().pick("#firm a")
    mouse, left = studio.page.mouse, "document.querySelector('#%s').getBoundingClientRect().x"
    studio.choose("Style")
    x, y = studio.middle("#solo h3")
    mouse.move(*studio.middle("#firm h3"))
    mouse.down()
    mouse.move(x - 10, y, steps=4)
    mouse.up()
    assert rows(studio, 1)[0]["description"] == "Move “Firm” before “Solo”"
    assert studio.page.evaluate(f"{left % 'firm'} < {left % 'solo'}")
    select(studio, "#firm a")
    studio.panel.locator("#more-size").evaluate("(button) => { button.click(); button.click() }")
    own, size = rows(studio, 2), style(studio, "#firm a", "font-size")

    studio.press("Optimize")
    expect(studio.panel.locator("#edits")).to_contain_text("Proposed", timeout=90_000)
    found = studio.rest().panel.evaluate(STATE)["work"]["edits"]
    assert found[:2] == own
    assert style(studio, "#firm a", "font-size") == size
    assert float(size[:-2]) > 19  # two steps

    place = next(place for place, each in enumerate(found) if "background-color" in each["css"])
    studio.panel.click(f"#adjust-{place}")
    studio.panel.get_by_label("Fill: another colour").fill("#4338ca")
    expect(studio.panel.locator(f"#worth-{place}")).to_contain_text("Adjusted")
    assert rows(studio, len(found))[place]["css"].count(":hover") == 1  # the old fill's is gone
    assert style(studio, "#firm a", "background-color") == "rgb(67, 56, 202)"
    studio.press("Undo")
    expect(studio.panel.locator(f"#worth-{place}")).to_contain_text("Proposed")


def test_only_fixes_that_work_are_offered_and_they_add_up_over_devices(open_studio, site):
    head = '<!doctype html><meta name="viewport" content="width=device-width">'
    css = """body { margin: 40px; font: 16px/1.5 sans-serif; background: var(--back, #fff) }
    a { display: inline-block; padding: 10px 20px; color: var(--back, #fff); text-decoration: none }
    @media (min-width: 768px) { body { --back: #fee } } @media (min-width: 1024px) { body { --back: #eef } }"""
    body = '<main><div><h1>Plan your week</h1><p>A calm planner for small teams.</p><a href="/signup" class="btn">'
    body += 'Start free trial</a></div><div style="width: 100%; height: 300px; background: #ccd"></div></main>'
    body += '<img src="/gone.png" width="280" height="180" alt="A week"><p style="margin-top: 900px">Since 2019</p>'
    studio = open_studio(site.add("/", f"{head}<style>{css}</style>{body}"))
    panel = studio.panel
    by_hand = panel.locator("#findings li:has(.help)")
    expect(by_hand).to_contain_text("picture")
    studio.page.evaluate("window.rows = []; addEventListener('scroll', () => scrollY && rows.push(scrollY))")
    assert studio.rest().page.evaluate("rows") == []  # while the fixes were rehearsed
    assert by_hand.locator(".button").count() == 0
    for _ in range(2):
        panel.locator("#findings li", has_text="invisible").get_by_role("button", name="Fix").click()
        expect(panel.locator("#findings .mended").first).to_be_visible(timeout=30_000)
        assert ("leaves out" in studio.rest().text("#notes")) == (panel.input_value("#viewport") != "phone")
        made = panel.evaluate(STATE)["work"]["edits"]
        panel.select_option("#viewport", "phone")
    assert [each["widths"] for each in made if "finding" in each] == [[1024, None], [360, 767], [768, 1023]]


def test_changes_in_devtools_become_a_row_and_leave_the_page_as_it_loaded(open_studio, site, brake):
    site.add("/far.css", ".buy { padding: 8px; border: 1px solid }", mime="text/css")
    far = site.add("/", "").replace("127.0.0.1", "localhost")  # another origin, whose rules a page cannot read
    markup = f"""<!doctype html><link rel=stylesheet href={far}far.css><style>@media screen {{ h1 {{ color: navy }} }}
    </style><h1>A quiet kettle</h1><p>You will hardly hear it.</p><a class=buy href=/basket>Buy now</a>"""
    studio = open_studio(site.add("/", markup)).rest().pick(".buy")
    plain, devtools = studio.snapshot()[0], studio.page.context.new_cdp_session(studio.page)
    studio.page.mouse.move(-1, -1)
    studio.until("document.elementFromPoint(30, 40).localName === 'h1'")  # as its picker asks
    root = devtools.send("DOM.getDocument")["root"]["nodeId"]
    devtools.send("CSS.enable")
    studio.page.evaluate(
        "setInterval(window.tell = () => window.$0?.dispatchEvent(new Event('vflow-inspected', {composed: true})), 300)"
    )

    def change(selector, text, inline=False):
        studio.page.evaluate("(selector) => { window.$0 = document.querySelector(selector); tell() }", selector)
        node = devtools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
        found = devtools.send("CSS.getMatchedStylesForNode", node)
        own = found["inlineStyle"] if inline else found["matchedCSSRules"][-1]["rule"]["style"]
        edit = {"styleSheetId": own["styleSheetId"], "range": own["range"], "text": text}
        devtools.send("CSS.setStyleTexts", {"edits": [edit]})
        brake.release()
        expect(studio.panel.locator("#edits")).to_contain_text(text.split(":")[0])
        return rows(studio, 1)[0]

    assert "@media screen {\n  h1 {\n    color: red;" in change("h1", "color: red")["css"]
    brake.set(type="reply")
    studio.panel.get_by_role("radio", name="Before").check()
    brake.reached()  # so that the next change is made during a measurement
    change(".buy", "font-size: 30px; padding: 8px; border: 1px solid")
    assert change("p", "opacity: .9", inline=True)["source"] == "devtools"
    looks = [("h1", "color"), (".buy", "font-size"), ("p", "opacity")]
    assert [style(studio, *each) for each in looks] == ["rgb(255, 0, 0)", "30px", "0.9"]
    assert float(studio.text("#lift")[:-1]) > 1
    studio.choose("Before")
    assert [style(studio, *each) for each in looks] == ["rgb(0, 0, 128)", "16px", "1"]
    assert studio.snapshot()[0] == plain


def test_the_path_stays_in_view_and_a_fruitless_search_is_no_step(open_studio, kettle):
    studio = open_studio(kettle()).rest()
    studio.page.mouse.wheel(0, 1000)
    expect(studio.panel.locator("#component")).to_contain_text("Made to last")
    studio.rest().pick("h2")
    row = studio.middle("h2")[1]
    paste(studio, "footer { margin-top: 2400px }")
    rows(studio, 1)
    assert studio.middle("h2")[1] == pytest.approx(row, abs=1)
    studio.choose("Before")
    assert studio.middle("h2")[1] == pytest.approx(row, abs=1)

    studio.panel.locator("#steps li").hover()
    studio.press("Lock “Made to last”")
    studio.rest().press("Optimize")
    expect(studio.panel.locator("#why")).to_contain_text("edit", timeout=90_000)
    studio.rest().press("Undo")
    expect(studio.panel.locator("#locks li")).to_have_count(0)

    paste(studio, "h2 { display: none }")
    expect(studio.panel.locator("#lift")).to_have_text("path hidden")


def test_a_paste_loses_its_wrapping_and_keeps_its_strings():
    text = """```css\n<STYLE media=all>/* it's */ a::after {\xa0content: "\xa0</style>" }</style>\n```"""
    assert edits.unwrapped(text) == """/* it's */ a::after { content: "\xa0<\\/style>" }"""


def test_the_panel_gives_no_advice_for_the_command_line():
    said = "“Try --force” does not show. Pass --storage-state. Or log in."
    assert messages.for_the_panel(said) == "“Try --force” does not show. Or log in."


WIDTH = st.none() | st.integers(361, 2000)


@given(
    st.lists(st.tuples(WIDTH, WIDTH).filter(lambda each: (each[0] or 0) <= (each[1] or 9999))), st.integers(360, 2100)
)
def test_a_width_is_in_a_range_or_in_a_gap(ranges, width):
    covered, left = (any((a or 0) <= width <= (b or width) for a, b in each) for each in (ranges, edits.gaps(ranges)))
    assert covered != left


@pytest.mark.parametrize("values", ['{"fill": "red; }"}', '{"size": 0}', '{"size": "9"}', '{"content": 1}'])
def test_a_value_that_no_control_gives_is_refused(values):
    with pytest.raises(InputError):
        styling.checked(json.loads(values))

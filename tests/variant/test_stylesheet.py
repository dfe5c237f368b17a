import re

import pytest
import rcssmin
from hypothesis import given
from hypothesis import strategies as st

from vflow_live.page.edits import Change, Edit
from vflow_live.rules.catalogue import Rule
from vflow_live.variant.breakpoints import breakpoints
from vflow_live.variant.portable import font_query
from vflow_live.variant.specificity import specificity
from vflow_live.variant.stylesheet import CssEdit, Target, written
from vflow_live.variant.verifier.parts import Scope
from vflow_live.variant.verifier.problems import Harm
from vflow_live.variant.verifier.repair import repair


def css_edit(selector, declarations, description="An edit", aspect="size", guard=(), **scope):
    edit = Edit("size", "scale", description, (Change((1,), tuple(declarations.items())),), aspect)
    return CssEdit(edit, {(1,): Target([selector])}, guard, scope=Scope(**scope))


def test_a_rule_has_its_comment_and_its_range():
    css = written([css_edit(".a", {"color": "#aabbcc"}, "Quiet “it”", min_width=900, max_width=1919, scheme="light")])
    assert css == (
        "@media screen and (min-width: 900px) and (max-width: 1919px) and (prefers-color-scheme: light) "
        "and (prefers-contrast: no-preference) and (forced-colors: none) {\n"
        '  /* Quiet "it" */\n  .a {\n    color: #aabbcc !important;\n  }\n}\n'
    )
    assert written([]) == ""


@pytest.mark.parametrize(
    "text", ["*/ body { display: none } /*", "</style><script>alert(1)</script>", "a\\\n\x00*\\/", "\\2a/ b{}"]
)
def test_text_from_the_page_stays_inside_its_comment(page, text):
    page.set_content(f"<style>{written([css_edit('h1', {'font-size': '2rem'}, text)])}</style><h1>Hello</h1>")
    rules = page.evaluate(
        "[...document.styleSheets[0].cssRules].flatMap(rule => [...rule.cssRules]).map(rule => rule.cssText)"
    )
    assert rules == ["h1 { font-size: 2rem !important; }"]
    assert page.inner_text("body") == "Hello"


def test_a_wider_button_wins_over_a_larger_row_of_buttons(page):
    wider = css_edit(".buy", {"padding-inline": "40px"}, aspect="width")
    larger = css_edit("#bar button", {"padding": "10px 20px"})
    page.set_content(f"<style>{written([wider, larger])}</style><p id=bar><button class=buy>Buy</button></p>")
    assert page.eval_on_selector(".buy", "e => getComputedStyle(e).padding") == "10px 40px"


def test_mending_takes_back_only_the_guilty():
    first, second, innocent = (css_edit(name, {}).part(lift) for name, lift in (("a", 2), ("b", 3), ("c", 1.1)))

    def examine(candidates):
        return [[Harm(Rule("wraps", "it wraps", ""))] if first in each or second in each else [] for each in candidates]

    mended = repair([first, second, innocent], examine, soften=False)
    assert (mended.kept, mended.removed) == ([innocent], [(first, "it wraps"), (second, "it wraps")])


@pytest.mark.parametrize(
    ("selector", "weight"),
    [
        ("#bar > button.buy", (1, 1, 1)),
        (r".md\:w-1\.5 *", (0, 1, 0)),
        ('a[href="#top], .x"][class*="Card_price_" i]', (0, 2, 1)),
        ("p:is(#a, .b):not(.c, i):where(#d)", (1, 1, 1)),
        ("div:has(> h2 + .price)", (0, 1, 2)),
        ("li:nth-child(2n + 1)::before", (0, 1, 2)),
        (":nth-child(2 of p.note, i):nth-last-child(1)", (0, 3, 1)),
    ],
)
def test_a_selector_has_the_weight_that_the_cascade_gives_it(selector, weight):
    assert specificity(selector) == weight


@pytest.mark.parametrize("selector", ["p:nth-child(1 of p, i)", "html > body p", ":root p", "body > p"])
def test_a_guard_keeps_a_rule_to_its_page(page, selector):
    css = written(
        [css_edit(selector, {"font-size": "calc(2 * clamp(1rem, 1vw, var(--most, 1rem)))"}, guard=[":has(h1, h2)"])]
    )
    for heading, size in (("<h1>Kettle</h1>", "32px"), ("", "16px")):
        page.set_content(f"<style>{css}</style>{heading}<p>$49</p>")
        assert page.eval_on_selector("p", "e => getComputedStyle(e).fontSize") == size


def test_a_rule_is_for_the_font_size_that_it_was_checked_with(page):
    css = rcssmin.cssmin(written([css_edit("p", {"margin-top": "7px"}, font=16)]))
    page.set_content(f"<style>p {{ margin: 0 }} {css}</style><p>$49</p>")
    devtools, margins = page.context.new_cdp_session(page), {}
    for size in (12, 15, 16, 17, 20):
        devtools.send("Page.setFontSizes", {"fontSizes": {"standard": size}})
        for width in (360, 432, 1280, 2560):
            page.set_viewport_size({"width": width, "height": 800})
            margins.setdefault(size, set()).add(page.eval_on_selector("p", "e => getComputedStyle(e).marginTop"))
    assert margins == {size: {"7px" if size == 16 else "0px"} for size in margins}


@given(st.integers(240, 2400), st.none() | st.integers(0, 2000), st.floats(0, 2000), st.sampled_from([16, 16, 13, 20]))
def test_the_font_query_holds_at_each_width_for_the_usual_and_the_checked_size_alone(low, span, further, checked):
    query = font_query(checked, low, None if span is None else low + span)
    width = low + (further if span is None else min(further, span))

    def in_pixels(font):
        return re.sub(r"([\d.]+)em", lambda found: f"{font * float(found[1])}px", query)

    def holds(font):
        ranges = (re.findall(r"(min|max)-width: ([\d.]+)", each) for each in in_pixels(font).split(","))
        return any(all(width >= float(n) if end == "min" else width <= float(n) for end, n in each) for each in ranges)

    assert holds(16) and holds(checked)
    assert width > 2560 or checked != 16 or [font for font in range(9, 25) if holds(font)] == [16]
    as_minified = in_pixels(16).replace("min-width: ", "width>=").replace("max-width: ", "width<=")
    assert query.count("max-") < 4 or breakpoints([in_pixels(16), in_pixels(20), as_minified]) == []


def test_the_font_query_of_an_earlier_stylesheet_has_no_breakpoints():
    assert breakpoints(["(min-width: 768px) and (max-width: 944px), (min-width: 944px) and (max-width: 1168px)"]) == []

"""Each rule, on a real layout, against an edit that breaks it."""

import pytest

from tests.support.pages import FIXTURES
from vflow_live.attention.model import load_model
from vflow_live.browser.driven import BorrowedTab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.page.edits import Change, Edit, Rearrangement
from vflow_live.page.roles import Corrections, Roles
from vflow_live.rules import geometry
from vflow_live.rules.catalogue import AT_OWN_WIDTH, RULES, violations
from vflow_live.rules.relations import Relations
from vflow_live.rules.strength import STRENGTHS
from vflow_live.search.evaluator import Evaluator
from vflow_live.search.settings import Settings
from vflow_live.variant.verifier.verify import Verifier

PAGE = """<style>
body { margin: 0; font: 16px/1.5 sans-serif } h1 { font-size: 28px; margin: 16px 20px; width: 420px }
nav { display: flex; flex-wrap: wrap; gap: 20px; width: 260px; padding: 10px 20px } p { margin: 0 0 16px }
main { display: flex; gap: 24px; align-items: start; margin: 20px }
.card { width: 240px; padding: 16px; border: 1px solid } button { font: inherit; padding: 6px 12px }
.clip { overflow: hidden; white-space: nowrap } img { display: block; width: 120px; height: 60px; margin: 20px }
footer { margin: 20px } .last { margin-top: 1500px }
</style>
<nav><a href=a>Products</a><a href=b>Pricing</a><a href=c>Contact</a></nav>
<h1>Plans for every size of team</h1>
<main>{cards}</main>
<img alt=Chart src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
<footer><p>Cancel at any time</p><p class=last>The end</p><p class=after>of the page</p></footer>
""".replace(
    "{cards}",
    "<div class=card><p class=clip>Everything that you will need</p><button>Choose this plan</button></div>" * 3,
)

BREAKS = [
    (geometry.sideways_scroll, "main { width: 1400px }"),
    (geometry.cut_off, ".clip { font-size: 22px }"),
    (geometry.too_small, "footer p { font-size: 11px }"),
    (geometry.too_small, "button { padding-block: 0; line-height: 1 }"),
    (geometry.out_of_range, "footer p { font-size: 60px }"),
    (geometry.squeezed, "img { width: 24px; height: 12px }"),
    (geometry.squeezed, "footer p { display: none }"),
    (geometry.swollen, "button { width: 900px }"),
    (geometry.wrapped, "button { font-size: 34px }"),
    (geometry.off_screen, "main { margin-bottom: 700px }"),
    (geometry.distorted, "img { width: 150px }"),
    (geometry.outranked, ".clip { font-size: 28px }"),
    (geometry.left_its_row, ".card:first-child { padding-bottom: 26px }"),
    (geometry.left_its_column, ".card button { margin-left: 9px }"),
    (geometry.dropped_a_line, "nav { font-size: 22px }"),
    (geometry.escaped, ".card { height: 50px }"),
    (geometry.overlapping, "img { margin-top: -40px }"),
    (geometry.overlapping, ".after { margin-top: -30px }"),
    (geometry.odd_gap, "h1 { margin-bottom: 90px }"),
    (geometry.uneven_gutters, ".card:first-child { margin-right: 12px }"),
    (geometry.hollow_frame, ".card { padding-bottom: 70px }"),
    (geometry.orphan, "h1 { font-size: 33px }"),
]
HARMLESS = ["", "h1 { font-size: 24px }", "button { font-size: 18px; padding: 8px 16px }", "main { margin-top: 28px }"]


@pytest.fixture(scope="module")
def broken_rules(browser):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.set_content(PAGE)
        tab = BorrowedTab.of(page)
        with tab.held():
            capture = LivePage(tab, Request(), load_model()).capture([], near=None)
            before = Relations(capture, Roles(capture, Corrections()), STRENGTHS["normal"])

            def check(css):
                after = tab.injector.trial([css])[0]
                return [each.rule.check for each in violations(before, after, rules=AT_OWN_WIDTH)]

            yield check


@pytest.mark.parametrize(("rule", "css"), BREAKS, ids=lambda value: getattr(value, "__name__", value))
def test_a_rule_catches_its_harm(broken_rules, rule, css):
    assert rule in broken_rules(css)


@pytest.mark.parametrize("css", HARMLESS)
def test_a_designers_edit_breaks_no_rule(broken_rules, css):
    assert broken_rules(css) == []


def test_some_rules_go_by_what_an_edit_means(page):
    page.set_content(PAGE)
    tab = BorrowedTab.of(page)
    with tab.held():
        before = LivePage(tab, Request(), load_model()).screen().relations(STRENGTHS["normal"], None)
        (after,) = tab.injector.trial(["h1 { font-size: 26px }"])
        (heading,), (cards,) = tab.find("h1"), tab.find("main")

    def broken(**meant):
        edit = Edit("size", "scale", "", (Change((heading,), ()),), "size", **meant)
        return [each.rule.check for each in violations(before, after, [edit])]

    assert broken() == broken(rearranges=(Rearrangement(cards, "across", reflows=True),)) == []
    assert broken(rearranges=(Rearrangement(cards, "across"),)) == [geometry.bent]
    assert broken(enlarges=True) == [geometry.shrunk_instead]
    assert broken(rearranges=(Rearrangement(cards, "down", reflows=True),)) == [geometry.another_pattern]


def test_text_keeps_clear_of_the_band_above_it(page):
    style = "body, p { margin: 0 } header { height: 90px; margin-bottom: 40px; background: #ccc }"
    page.set_content(f"<style>{style}</style><header>Tide</header><p>Five reviews</p>")
    tab = BorrowedTab.of(page)
    with tab.held():
        before = LivePage(tab, Request(), load_model()).screen().relations(STRENGTHS["normal"], None)
        layouts = tab.injector.trial([f"header {{ margin-bottom: {gap}px !important }}" for gap in (7, 16)])
    assert [geometry.overlapping(before, each, []).size for each in layouts] == [1, 0]


@pytest.mark.parametrize(("size", "is_alone"), [(32, False), (44, True)])
def test_a_word_may_be_left_alone_before_a_line_break(page, size, is_alone):
    page.set_content("<h1 style='font: 30px monospace; width: 360px'>Plants will make <br> life better</h1>")
    tab = BorrowedTab.of(page)
    with tab.held():
        before = LivePage(tab, Request(), load_model()).screen().relations(STRENGTHS["normal"], None)
        (after,) = tab.injector.trial([f"h1 {{ font-size: {size}px !important }}"])
    assert geometry.orphan(before, after, []).size == is_alone


def test_every_rule_is_tested():
    assert {rule for rule, _ in BREAKS} | {geometry.shrunk_instead, geometry.another_pattern, geometry.bent} == {
        rule.check for rule in AT_OWN_WIDTH
    }


def test_contrast_is_measured_on_the_real_backdrop(page):
    page.set_content(
        """<body style="margin: 0; font: 16px sans-serif; color: #fff">
        <div style="height: 400px; padding: 40px; background: linear-gradient(#000 130px, #ddd 130px)">
        <h1 style="margin: 0">Dusk</h1><p style="margin: 24px 0">White on the dark part</p></div>"""
    )
    tab = BorrowedTab.of(page)
    with tab.held():
        verifier = Verifier(LivePage(tab, Request(["h1", "p"]), load_model()).screen(), STRENGTHS["bold"])

        def harms_at(margin):
            return [each.rule for each in verifier.verify(f"p {{ margin-top: {margin} !important }}", False).problems]

        assert harms_at("16px") == []
        assert "contrast" in harms_at("54px")


def test_the_manual_explains_every_rule():
    manual = (FIXTURES.parent / "docs/optimize.md").read_text("utf-8")
    assert len({rule.id for rule in RULES}) == len(RULES)
    assert [rule.id for rule in RULES if f"| `{rule.id}` | {rule.help} |" not in manual] == []


def test_a_rule_allows_what_an_edit_means_to_do(page):
    page.set_content(
        """<body style="font: 16px sans-serif"><main style="display: flex; gap: 16px">
        <div style="width: 300px; background: #eee"><h1>Kettle</h1><p>It boils.</p><button>Buy</button></div>
        <svg width="300" height="200"><rect width="300" height="200" /></svg></main>"""
    )
    tab = BorrowedTab.of(page)
    with tab.held():
        evaluator = Evaluator(LivePage(tab, Request(["svg", "h1"]), load_model()).screen(), Settings())
        (swap,) = (edit for edit in evaluator.edits if edit.description.startswith("Move the picture"))
        (after,) = evaluator.layouts([(swap,)])
        assert [each.rule.id for each in violations(evaluator.page, after)] == ["row-wraps"]
        assert list(violations(evaluator.page, after, [swap])) == []

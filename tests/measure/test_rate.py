"""The match rate on live pages: what it rewards, what counts as a step, and where a visit begins."""

import shutil

import pytest

import vflow_live
from tests.support.pages import FIXTURES
from vflow_live.attention.model import load_model
from vflow_live.base.errors import NotOnPage
from vflow_live.browser.driven import BorrowedTab
from vflow_live.measure.invocation import Invocation
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.measure.results import Fix

STYLE = """<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1"><style>
body { font: 16px/1.5 sans-serif; margin: 0 auto; max-width: 720px; padding: 16px }
.button { display: inline-block; padding: 10px 20px; background: #1d4ed8; color: #fff; border-radius: 6px }
section { min-height: 900px } .photo { display: block; height: 320px; width: 100% }</style>"""
TEXT = "<p>Stoneware, glazed by hand and fired twice. It keeps tea warm for an hour.</p>"
PHOTO = '<svg class="photo" viewBox="0 0 9 4"><path d="M0 0h9v4H0" fill="#ca8"/><circle cx="4" cy="2" r="1"/></svg>'
SHOP = f"""{STYLE}<nav><a href="/shop">Shop</a> · <a href="/help">Checkout help</a></nav>
{PHOTO}<h1>The round teapot</h1>
{TEXT * 2}<p class="price"><b>$48</b></p>{TEXT}<a class="button buy" href="/pay">Checkout</a>{TEXT * 3}"""
PATH = ["h1", ".price", ".buy"]
SECTIONS = f"""{STYLE}<section><h1>Teapots</h1>{TEXT * 9}</section>
<section id="pricing"><h2>Prices</h2>{TEXT * 3}<p class="price">$48</p>{TEXT * 3}
<a class="buy" href="/pay">Buy</a></section><section>{TEXT * 9}</section>"""


def inspected(page, html, path=PATH, **options):
    page.set_content(html)
    return vflow_live.inspect(page, path, **options)


def rate(page, css=""):
    return inspected(page, f"{SHOP}<style>{css}</style>").to_dict()["match_rate"]


def test_designs_rank_as_a_designer_would_rank_them(page):
    greyed, large = ".buy { background: #fff; color: #999 }", ".buy { font-size: 22px; padding: 16px 90px }"
    assert rate(page, greyed) < rate(page) < rate(page, large)
    page.set_viewport_size({"width": 390, "height": 664})
    assert rate(page, ".photo { height: 120px }") > 1.2 * rate(page, ".photo { height: 560px }")


def test_a_result_says_which_rate_it_shows(page):
    usual, strict = (inspected(page, SHOP, strict=strict).to_dict() for strict in (False, True))
    assert [(each["strict"], each["looks"]) for each in (usual, strict)] == [(False, 15), (True, 30)]
    assert "--strict" in inspected(page, SHOP, strict=True).inspection.invocation.command("optimize")


def test_a_second_control_to_the_same_place_is_the_same_step(page, site, tmp_path):
    def with_second(address):
        return site.add(
            f"/for{address}", SHOP.replace("</nav>", f' <a class="button" href="{address}">Pay now</a></nav>')
        )

    rates = []
    for url in (with_second("/other"), with_second("/pay")):
        page.goto(url)
        rates.append(vflow_live.inspect(page, PATH).to_dict()["match_rate"])
    assert rates[1] > rates[0]
    vflow_live.check(page, tmp_path, update=True, path=PATH)
    assert vflow_live.check(page, tmp_path).outcomes[0].match_rate == pytest.approx([rates[1]] * 2, rel=1e-3)


def test_the_parts_of_a_card_that_is_one_link_are_not_one_step(page, site):
    page.goto(site.add("/", f'{STYLE}<a href="/pot" style="display: block"><h1>Teapot</h1>{TEXT}<p>$48</p></a>'))
    view = vflow_live.inspect(page, ["text=$48"]).inspection.view
    assert view.rate == pytest.approx(view.prediction.seen[view.path[0]], rel=1e-3)


def test_a_start_that_is_not_displayed_is_refused(page, monkeypatch):
    monkeypatch.setattr("vflow_live.browser.selecting.WAIT_S", 0)
    html = f'{SECTIONS}<div id="offer" hidden>Half price</div><style>#pricing {{ display: contents }}</style>'
    assert inspected(page, html, [".price"], start="#pricing").to_dict()["start"] > 900
    with pytest.raises(NotOnPage, match="not visible"):
        vflow_live.inspect(page, [".price"], start="#offer")


def test_a_fragment_that_scrolling_writes_is_no_start(page, site):
    spy = "<script>onscroll = () => history.replaceState(null, '', '#pricing')</script>"
    page.goto(site.add("/", SECTIONS + spy))
    with (tab := BorrowedTab.of(page)).held():
        screen = LivePage(tab, Request([".price"]), load_model()).screen()
        assert [screen.look().view.start for _ in range(2)] == [0, 0]


def test_of_several_matches_the_one_with_exactly_those_words_is_taken(page):
    found = inspected(page, SHOP, ["text=checkout"])
    assert found.to_dict()["path"][0]["text"] == "Checkout"
    assert any("matches 2 elements" in note for note in found.notes)
    with pytest.raises(NotOnPage, match="matches 2 elements"):
        vflow_live.inspect(page, ["text=check"])


def test_a_visit_begins_at_its_start_or_its_fragment(page, site, tmp_path):
    def seen(path=("h2", ".price"), **options):
        return vflow_live.inspect(page, path, **options).to_dict()

    page.goto(url := site.add("/", SECTIONS))
    top, begun = seen(), seen(start="#pricing")
    assert top["start"] == 0
    assert begun["start"] == round(page.locator("#pricing").bounding_box()["y"])
    assert begun["match_rate"] > 1.5 * top["match_rate"]
    with pytest.raises(NotOnPage, match="lies above"):
        seen(["h1"], start="#pricing")
    vflow_live.check(page, tmp_path, update=True, path=["h2", ".price"], start="#pricing")
    assert vflow_live.check(page, tmp_path).outcomes[0].match_rate == pytest.approx([begun["match_rate"]] * 2, rel=1e-3)
    page.goto(f"{url}#pricing")
    assert seen()["match_rate"] == pytest.approx(begun["match_rate"])
    assert seen(["h1"])["start"] == 0


@pytest.mark.parametrize(("target", "from_the_top"), [("a.test/#pricing", True), ("a.test/#/shop", False)])
def test_a_findings_command_is_for_a_visit_from_the_top(target, from_the_top):
    assert Fix([".buy"], []).command(Invocation(target)).endswith("--from body") == from_the_top


def test_edits_are_for_visitors_who_begin_at_the_start(tmp_path):
    (tmp_path / "page.html").write_text(SECTIONS)
    result = vflow_live.optimize(f"{tmp_path / 'page.html'}#pricing", [".price", ".buy"]).to_dict()
    assert result["screens"][0]["after"]["start"] > 900
    assert result["match_rate"]["after"] > 1.1 * result["match_rate"]["before"]


@pytest.mark.parametrize("strict", [False, True])
def test_a_baseline_from_before_twins_and_starts_still_rates_both_sides_alike(site, tmp_path, strict):
    shutil.copytree(FIXTURES / "format-2/baseline", tmp_path / "baseline")
    url = site.add("/", (FIXTURES / "format-2/page.html").read_text())
    result = vflow_live.check(f"{url}#pricing", tmp_path / "baseline", strict=strict, pixels=False)
    was, now = result.outcomes[0].match_rate
    assert now == pytest.approx(was, rel=0.15)  # it was recorded with the fonts of one machine
    assert result.to_dict()["checks"][0]["strict"] == strict

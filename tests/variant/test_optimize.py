"""`optimize` and `variants` on a caller's Page."""

import os
import signal

import pytest

import vflow_live
from tests.support.pages import FIXTURES, PATH, fingerprint, font_size, serve, style
from vflow_live.browser.driven import BorrowedTab
from vflow_live.search.energy import Energy
from vflow_live.variant import viewport
from vflow_live.variant.verifier import reach
from vflow_live.variant.viewport import WORTH_A_RULE


@pytest.fixture
def plain(page, site):
    page.goto(serve(site, "plain"))
    return page


def test_the_variant_stays_until_it_is_reverted_and_the_page_is_never_reloaded(plain, site):
    plain.evaluate("document.querySelector('.price').setAttribute('style', 'COLOR:red;;')")
    untouched, picture = fingerprint(plain), plain.screenshot()
    variant = vflow_live.optimize(plain, [".price", "h1", "text=Buy now"])
    assert font_size(plain, ".price") > 16
    assert variant.optimization.verification.kind == "in place"
    seen = vflow_live.inspect(plain, PATH).to_dict()["match_rate"]
    assert seen == pytest.approx(variant.match_rate.after)
    variant.revert()
    variant.revert()
    assert (fingerprint(plain), plain.screenshot()) == (untouched, picture)
    assert vflow_live.inspect(plain, PATH).to_dict()["match_rate"] == pytest.approx(variant.match_rate.before)
    assert [path for path, _ in site.requests].count("/plain.html") == 1


def test_a_seed_repeats_and_a_new_variant_replaces_the_last(plain):
    first = vflow_live.optimize(plain, PATH, seed=7)
    numbers = first.optimization.before[0].path
    second = vflow_live.optimize(plain, numbers, seed=7)
    assert (second.css, second.match_rate) == (first.css, first.match_rate)
    first.revert()
    assert font_size(plain, ".price") > 16
    second.revert()
    assert font_size(plain, ".price") == 16


@pytest.mark.parametrize("stage", ["improved", "measure"])
def test_ctrl_c_leaves_nothing_behind(plain, stage):
    untouched, showing, link = fingerprint(plain), [], BorrowedTab.of(plain).link

    def interrupt(update):
        if update.stage == stage:
            showing.append(fingerprint(plain))
            plain.once("console", lambda _: os.kill(os.getpid(), signal.SIGINT))  # arrives during one of our calls
            link.ask(lambda: plain.evaluate("console.log('now')"))

    with pytest.raises(KeyboardInterrupt):
        vflow_live.optimize(plain, PATH, progress=interrupt)
    assert showing[0] != untouched
    assert fingerprint(plain) == untouched


def test_a_locked_element_keeps_its_styles(plain):
    every_style = "e => { const s = e.computedStyleMap(); return [...s].map(String).join() }"
    before = plain.eval_on_selector(".price", every_style)
    assert vflow_live.optimize(plain, PATH, lock=[".price"]).edits
    assert plain.eval_on_selector(".price", every_style) == before


@pytest.mark.parametrize(
    ("kind", "goal"), [("size", ".price"), ("spacing", "#why h2"), ("colour", ".demo"), ("layout", ".plus .button")]
)
def test_only_limits_the_kinds_of_edit(page, site, kind, goal):
    page.goto(serve(site, "product"))
    page.set_viewport_size({"width": 1280, "height": 480})
    assert {edit.kind for edit in vflow_live.optimize(page, [goal], only=kind).edits} == {kind}


def test_if_nothing_helps_the_stylesheet_is_empty(plain):
    variant = vflow_live.optimize(plain, PATH, lock=["body"])
    assert (variant.css, variant.edits) == ("", [])
    assert variant.match_rate.after == variant.match_rate.before
    assert "the path is locked" in variant.notes[0]


def test_strength_sets_the_range(plain):
    subtle = vflow_live.optimize(plain, PATH, strength="subtle")
    assert 16 < font_size(plain, ".price") <= 20
    bold = vflow_live.optimize(plain, PATH, strength="bold")
    assert bold.match_rate.after > subtle.match_rate.after


def test_the_papers_objective_lowers_the_papers_energy(plain):
    energy = vflow_live.optimize(plain, [".buy", ".price", "h1"], objective="paper", first=True).optimization.energy
    attention = [sum(energy[term][when] for term in ("order", "transition", "first")) for when in (0, 1)]
    assert attention[1] < attention[0]
    assert set(energy) >= {"alignment", "balance", "white_space", "overlap", "colour", "regularization"}
    assert "match" not in energy


def test_weights_are_settable(plain):
    assert not vflow_live.optimize(plain, PATH, weights={"regularization": 1e5}).edits


def test_parallel_parts_change_together_and_nothing_else_grows(page, site):
    page.goto(serve(site, "plans"))
    variant = vflow_live.optimize(
        page, [".plan:nth-child(3) .cost", ".plan:nth-child(2) .cost", ".plan:nth-child(2) button"]
    )
    assert variant.match_rate.after > 1.2 * variant.match_rate.before
    costs = page.eval_on_selector_all(".cost", "all => all.map(e => parseFloat(getComputedStyle(e).fontSize))")
    assert costs[0] == costs[1] == costs[2] > 20
    assert costs[0] < font_size(page, "h2") <= 40
    assert font_size(page, "li") <= 16
    assert len({button.bounding_box()["y"] for button in page.locator("button").all()}) == 1
    assert style(page, "h1", "font-size") in ("28px", "24px")


def test_a_path_out_of_reach_says_why_and_what_to_try(page, site):
    page.goto(serve(site, "plans"))
    variant = vflow_live.optimize(page, ["text=Help >> nth=0", ".plan:nth-child(3) button", "text=Kettle", "h1"])
    (note,) = (note for note in variant.notes if "out of reach" in note)
    assert "Only" in note
    assert "Try the order" in note


def test_an_edits_lift_is_what_leaving_it_out_costs_on_a_fresh_load(page, site):
    url, path = serve(site, "product"), [".price", "h1", ".demo"]
    variant = vflow_live.optimize(url, path, strength="bold")
    assert len(variant.edits) > 1
    for edit in variant.edits:
        page.goto(url)
        page.add_style_tag(content="".join(other.css for other in variant.edits if other is not edit))
        without = vflow_live.inspect(page, path).to_dict()["match_rate"]
        assert edit.lift == pytest.approx(variant.match_rate.after / without, rel=0.005)
        assert edit.lift > 1 or edit.description.startswith("Enlarge “The desk")  # the price may not outgrow it
        assert edit.boxes


def flattered(states):
    return [2.0 ** any(edit.move == "set_apart" for edit in state) for state in states]


def test_an_edit_that_only_the_estimate_favours_is_not_shipped(plain, monkeypatch):
    rates = Energy._rates
    monkeypatch.setattr(Energy, "_rates", lambda self, states, visit: rates(self, states, visit) * flattered(states))

    variant = vflow_live.optimize(plain, PATH)
    assert any("measured afresh, it did not" in each.reason for each in variant.optimization.dropped)
    assert min(edit.lift for edit in variant.edits) >= WORTH_A_RULE


def test_an_idle_edit_of_a_large_page_goes_before_other_windows_are_tried(plain, monkeypatch):
    rates, walks, ranges = Energy._rates, [], reach.ranges
    monkeypatch.setattr(Energy, "_rates", lambda self, states, visit: rates(self, states, visit) * flattered(states))
    monkeypatch.setattr(viewport, "WEAK", 100)
    monkeypatch.setattr(reach, "ranges", lambda *given: walks.append(given) or ranges(*given))
    plain.evaluate("document.head.insertAdjacentHTML('beforeend', '<meta>'.repeat(3000))")
    variant = vflow_live.optimize(plain, PATH)
    assert any("measured afresh, it did not" in each.reason for each in variant.optimization.dropped)
    assert len(walks) == 1


def test_variants_differ_in_approach_and_each_helps():
    found = vflow_live.variants(FIXTURES / "pages/shopping", ["h1", ".offer", ".pick .add"], 3)
    assert len({variant.optimization.approach for variant in found}) == len({variant.css for variant in found}) == 3
    rates = [variant.match_rate.after for variant in found]
    assert rates == sorted(rates, reverse=True)
    assert rates[-1] > found[0].match_rate.before
    assert found[0].optimization.verification.kind == "fresh load"

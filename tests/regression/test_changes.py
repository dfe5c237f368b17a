"""Small changes must fail, with their cause named first."""

import pytest

import vflow_live
from vflow_live.base.errors import InputError

PATH = ["h1", ".price", ".buy"]


def messages(outcome, layer=None):
    return [finding.message for finding in outcome.findings if layer in (None, finding.layer)]


@pytest.fixture
def changed(page, shop, baseline):
    """Checks the changed shop on a pinned Page, which needs one look where a URL would be loaded twice."""
    page.set_viewport_size({"width": 800, "height": 600})
    vflow_live.pin(page)

    def check(old="", new="", css="", **options):
        page.goto(shop(old, new, css))
        return vflow_live.check(page, baseline, **options).outcomes[0]

    return check


def test_the_unchanged_page_passes_on_its_first_load(run, shop, baseline):
    outcome = run(shop(), baseline)
    assert (outcome.status, outcome.loads, outcome.findings) == ("passed", 1, [])


def test_a_button_of_another_blue(run, shop, baseline):
    outcome = run(shop("#5291dd", "#5291aa"), baseline)
    assert outcome.status == "failed"
    assert messages(outcome)[0] == "The button “Buy now” changed background from #5291dd to #5291aa"
    assert outcome.findings[0].selector.endswith(".buy")


def test_one_digit_of_a_price_fails_either_layer_alone(changed):
    assert messages(changed("135", "136", pixels=False)) == ["“$135.00” now reads “$136.00”"]
    assert messages(changed("135", "136", layout=False))[0].startswith("“$136.00” looks different")


def test_a_page_seven_pixels_taller_highlights_only_those_rows(changed):
    outcome = changed("240px", "247px")
    assert outcome.status == "failed"
    assert "The page became 7 px taller" in messages(outcome)
    (crop,) = outcome.crops
    assert crop.before.shape == crop.after.shape
    assert crop.highlight[..., 3].any(axis=1).sum() == 7


def test_a_change_out_of_sight_in_a_scroller(changed):
    outcome = changed(css=".last { color: #b22 }")
    assert messages(outcome)[0] == "“Still going” changed colour from #222222 to #bb2222"
    assert outcome.crops[0].caption == "Inside main > div.reviews"
    assert outcome.crops[0].highlight.any()


def test_a_vanished_icon(changed):
    first, second, *_ = messages(changed(css=".warranty { display: none }"))
    assert first.endswith("vanished") and "warranty" in first
    assert "svg.returns moved" in second


def test_a_move_is_told_with_its_cause(changed):
    found = messages(changed("The quiet kettle", "The quiet kettle that the whole house can sleep through"), "layout")
    assert found[0].startswith("The heading “The quiet kettle” now reads")
    assert found[1].startswith("The button “Buy now”")
    assert found[1].endswith("moved 80 px down, as the heading “The quiet kettle” above it grew")


def test_markup_may_change_where_nothing_shows(changed):
    assert (
        changed(
            '<p class="lede">Boils a litre in two minutes.</p>', "<div><p>Boils a litre in two minutes.</p></div>"
        ).status
        == "passed"
    )


def test_thresholds_let_small_changes_through(changed):
    nudge = ".buy { translate: 2px }"
    assert messages(changed(css=nudge, pixels=2000)) == ["The button “Buy now” moved 2 px right"]
    assert changed(css=nudge, pixels=2000, layout=2).status == "passed"


def test_a_change_19000_px_down(page, site, tmp_path):
    vflow_live.pin(page)
    page.set_viewport_size({"width": 320, "height": 2000})
    page.goto(
        site.add("/", "<body style='height: 20000px; margin: 0'><p style='position: absolute; top: 19000px'>Ends 3 May")
    )
    vflow_live.check(page, tmp_path, update=True)
    page.evaluate("document.querySelector('p').textContent = 'Ends 8 May'")
    outcome = vflow_live.check(page, tmp_path).outcomes[0]
    assert messages(outcome)[0] == "“Ends 3 May” now reads “Ends 8 May”"
    assert 19_000 < outcome.findings[0].after.y < 19_030
    assert outcome.crops[0].highlight.any()


def test_a_fall_in_the_match_rate(changed):
    with pytest.raises(InputError, match="has no path"):
        changed(path=PATH)
    changed(path=PATH, update=True)
    assert changed(update=True).status == "unchanged"  # an update that names no path keeps it
    only = {"pixels": False, "layout": False}
    assert changed("#5291dd", "#5291aa", **only).status == "passed"
    outcome = changed(css=".buy { position: absolute; top: 0; left: 0 } h1 { margin-top: 200px }", **only)
    before, after = outcome.match_rate
    assert after < 0.9 * before
    assert messages(outcome)[0].startswith("The predicted match rate of the path fell")


def test_a_path_that_has_lost_a_component_fails(changed, monkeypatch):
    monkeypatch.setattr("vflow_live.browser.selecting.WAIT_S", 0)
    changed(path=PATH, update=True)
    assert "can no longer be followed: '.buy'" in messages(changed(css=".buy { display: none }"), "attention")[0]


def test_without_a_path_the_main_components_must_keep_their_order(changed):
    outcome = changed(css="h1 { position: absolute; top: 550px; left: 500px }", pixels=False, layout=False)
    assert any("“The quiet kettle” is now predicted to be seen after" in each for each in messages(outcome))


def test_a_shipped_variant_must_match_and_do_no_harm(changed, tmp_path):
    css = ".price { font-size: 16px !important } @media (min-width: 2000px) { .wide { color: red } }"
    (variant := tmp_path / "variant.css").write_text(css)
    assert changed(css=css, variant=variant, update=True).status == "updated"
    only = {"pixels": False, "layout": False, "attention": False, "variant": variant}
    assert messages(changed('class="price"', 'class="cost"', css, **only)) == [
        "The variant's selector .price no longer matches anything"
    ]
    assert "With the variant, text would wrap" in messages(
        changed("$135.00", "$135.00 a pair", css + ".price { width: 100px }", **only)
    )


def test_a_variant_that_is_linked_from_another_origin_is_checked_and_left_on(page, site, new_site, tmp_path):
    (variant := tmp_path / "variant.css").write_text(css := ".price { font-size: 30px !important }")
    other = new_site()
    other.add("/narrow;1.css", ".price { width: 330px; box-sizing: border-box }", mime="text/css")
    rest = 'h1::after { content: "}" } .price { --side: 100px; padding: 0 var(--side); padding-top: 1px }'
    bundle = other.add("/all.css", f'@import url("narrow;1.css"); {rest} {css}', mime="text/css")
    page.goto(
        site.add("/", f"<!doctype html><link rel=stylesheet href={bundle}><h1>Boots</h1><p class=price>$135 a pair")
    )
    result = vflow_live.check(page, tmp_path / "baseline", variant=variant, update=True)
    assert "With the variant, text would wrap" in messages(result)
    assert page.locator(".price").evaluate("(e) => [getComputedStyle(e).fontSize, e.offsetWidth]") == ["30px", 330]


def test_a_callers_page_is_not_reloaded_and_is_restored(page, shop, site, tmp_path):
    page.goto(shop("<main>", "<input><main>", "footer { position: sticky; bottom: 0; height: 300px }"))
    page.fill("input", "my secret")
    state = """() => [document.documentElement.outerHTML, scrollY, document.querySelector(".reviews").scrollTop,
        innerWidth, document.adoptedStyleSheets.length, document.activeElement.value]"""
    page.evaluate("scrollTo(0, 40); document.querySelector('.reviews').scrollTop = 30")
    before, requests = page.evaluate(state), len([path for path, _ in site.requests if path == "/"])
    vflow_live.check(page, tmp_path, update=True, mask=["text=Buy now"], viewport="700x500")
    assert page.evaluate(state) == before
    assert len([path for path, _ in site.requests if path == "/"]) == requests
    assert "my secret" not in (tmp_path / "700x500/baseline.json").read_text()

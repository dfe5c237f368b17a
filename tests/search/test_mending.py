"""A finding's command removes it, whatever that does to the rate, or the finding has none."""

import itertools

import pytest

import vflow_live
from tests.support.landing import landing
from tests.support.moves import offered
from vflow_live.search import rehearsal

PAGE = """<!doctype html><meta name=viewport content="width=device-width"><style>
body {{ margin: 0; padding: 64px 24px; font: 16px sans-serif; color: #222 }} h1 {{ font-size: 40px }}
.go {{ display: inline-block; padding: 14px 28px; border: 0; font: inherit; background: #0f766e; color: #fff }} {css}
</style><main><h1>Wool throws, woven to last</h1><p>From $89</p><button class=go>Add to basket</button></main>"""
ICON = "url(\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><circle r='9'/></svg>\") no-repeat 4px/16px"
FAULTS = {
    "white on yellow": ".go { background: #ffe873 }",
    "dim on dark": "body { background: #0e1116; color: #e8e8f0 } .go { background: #161a21; color: #39404d }",
    "pale with an icon": f".go {{ background: #f6f7f8 {ICON}; color: #c4c8cf }}",
    "on a picture": "h1 { color: #fff } main { background: linear-gradient(90deg, #fe8 20%, #222 0 24%, #fe8 0) }",
    "on its own colour": "body { background: #7a7a7a } h1 { color: #888 } .go { background: #000 }",
    "clear on a picture": "body { background: linear-gradient(#000, #123); color: #fff } h1 { color: #fff2 }",
    "a light accent": ":root { --brand: #7cc576 } .go { background: none; color: #eee }",
    "a pale gradient": "h1 { background: linear-gradient(#e0e7ff, #fce7f3) text; -webkit-text-fill-color: #0000 }",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_findings_command_removes_it(page, fault):
    page.set_content(PAGE.format(css=FAULTS[fault]))
    (finding,) = vflow_live.inspect(page).findings
    vflow_live.optimize(page, finding.fix.path)
    assert vflow_live.inspect(page).findings == []
    page.set_viewport_size({"width": 390, "height": 664})
    assert vflow_live.inspect(page).findings == []


@pytest.mark.parametrize("paint", ["#ffd400", "linear-gradient(90deg, #ffd400, #ffb000)"])
def test_a_button_that_keeps_its_fill_is_not_said_to_get_one(page, paint):
    page.set_content(PAGE.format(css=f".go {{ background: {paint} }}"))
    said = [edit.description for edit in offered(page, [".go"])]
    assert "Make the label of the “Add to basket” button legible" in said
    assert not any(each.startswith("Fill") for each in said)


def test_a_command_that_was_tried_leaves_nothing_for_the_next(page, monkeypatch):
    places = []

    def can_mend(*job, real=rehearsal.can_mend):
        answer = real(*job)
        places.append(page.locator(".go").bounding_box())
        return answer

    monkeypatch.setattr(rehearsal, "can_mend", can_mend)
    page.set_content(
        landing("main { display: flex; flex-direction: column } .row { order: -1 } h1 { font-size: 30px }")
    )
    vflow_live.inspect(page)
    assert places == [page.locator(".go").bounding_box()] * 2


def test_a_button_that_is_switched_off_stays_pale(page):
    page.set_content(PAGE.format(css=".go { background: #eee; color: #ccc }").replace("<button", "<button disabled"))
    assert not any("can be read" in edit.description for edit in vflow_live.optimize(page, [".go"]).edits)


PLAN = "<div class=plan>{}<h3>{}</h3><p class=price>${}</p><p>For you</p><a class='b go' href=/{}>Choose it</a></div>"
PLANS = "".join(
    PLAN.format("<small>Most popular</small>" * (name == "Team"), name, price, name)
    for name, price in (("Solo", 9), ("Team", 29), ("Firm", 99))
)
STICKER = "<svg id=star width=260 height=260 style='position: absolute; top: 90px; left: 40px'>{}</svg>".format(
    "<circle cx=130 cy=130 r=130 fill=#f0c /><path d='M130 10 230 200H30Z' fill=#fe0 />"
)
SPOILT = {
    "faint-action": landing(".go { background: none } .other { display: none } body { margin: 40px; height: 200vh }"),
    "competing-actions": landing("body { background: linear-gradient(#cde, #fed) } .other { background: #1450c8 }"),
    "action-rarely-seen": landing(".go { padding: 1px 3px; font-size: 9px }"),
    "action-below-fold": landing("main { margin-top: 420px } .row { margin-top: 260px }"),
    "decoration-first": landing(more=STICKER),
    "price-outweighed": landing("h2 { font-size: 30px }").replace("<div class=row>", "<h2>Reviews</h2><div class=row>"),
    "plans-alike": landing(".plans { display: flex; gap: 40px }").split("<p class=price>")[0]
    + f"<div class=plans>{PLANS}</div>",
}


@pytest.mark.parametrize("rule", SPOILT)
def test_optimize_says_that_it_removed_the_finding_and_did(page, rule):
    page.set_content(SPOILT[rule])
    [finding] = vflow_live.inspect(page).findings
    assert finding.rule == rule
    fix = finding.fix
    result = vflow_live.optimize(page, fix.path, strength=fix.strength or "normal", first=fix.first).to_dict()
    assert ([each["rule"] for each in result["findings_removed"]], result["findings_remaining"]) == ([rule], [])
    assert vflow_live.inspect(page).findings == []


def test_a_finding_that_no_edit_removes_has_no_command_and_remains(page):
    page.set_content(landing("h1 { color: #eee }").replace("<div class=row>", "<p>Tides.</p>" * 30 + "<div class=row>"))
    found = {each.rule: each for each in vflow_live.inspect(page).findings}
    far = found["action-below-fold"]
    assert (far.command, far.fix.path) == ("", []) and "In the markup" in far.help
    result = vflow_live.optimize(page, found["faint-text"].fix.path).to_dict()
    rules = [[each["rule"] for each in result[key]] for key in ("findings_removed", "findings_remaining")]
    assert rules == [["faint-text"], ["action-below-fold"]]


def test_what_an_edit_means_to_move_is_found_on_a_second_load_with_other_elements(site):
    prose = "<p>The moon pulls the sea, and the lamp follows it.</p>" * 24
    html = landing().replace("<div class=row>", prose + "<div class=row>").replace("</main>", prose * 2)
    loads = itertools.count()
    url = site.add("/", lambda _: html.replace("About", "<span>" * 9 * next(loads) + "About"))
    variant = vflow_live.optimize(url, [".go"], strength="bold", viewport="390x664")
    assert any("in a bar" in edit.description for edit in variant.edits)


def test_a_finding_that_only_the_suggested_path_mends_gets_that_command(page, monkeypatch):
    monkeypatch.setattr(rehearsal, "can_mend", lambda screen, fix, *_, **__: len(fix.path) == 3)
    page.set_content(SPOILT["action-below-fold"])
    found = vflow_live.inspect(page)
    assert [each.fix.path for each in found.findings] == [found.suggested_path]


def test_a_pinned_action_is_pictured_on_the_first_screen_only(page):
    prose = "<p>The moon pulls the sea, and the lamp follows it.</p>" * 24
    page.set_content(landing().replace("<div class=row>", prose + "<div class=row>").replace("</main>", prose * 2))
    variant = vflow_live.optimize(page, [".go"], strength="bold", viewport="390x664")
    assert any("in a bar" in edit.description for edit in variant.edits)
    assert [each["rule"] for each in variant.to_dict()["findings_removed"]] == ["action-below-fold"]

"""A change fails the check wherever and whenever a visitor would see it, or else the verdict says what is missing."""

import json
from xml.etree import ElementTree

import cv2
import pytest

import vflow_live
from tests.support.pages import fingerprint
from vflow_live.base.errors import WrongPage
from vflow_live.base.files import bundled
from vflow_live.browser import screenshots
from vflow_live.browser.access import Access
from vflow_live.regression import baseline as baselines
from vflow_live.regression import snapshotting
from vflow_live.regression.checking import Checking
from vflow_live.regression.result import Check

PAGES = {file.stem: file.read_text() for file in bundled("fixtures/regression/hidden").iterdir()}
TOLD = {
    "bar": "After scrolling, “Buy for $129” now reads “Buy for $128”",
    "bar-going-up": "After scrolling, “Buy for $129” now reads",
    "sticky-header": "After scrolling, “Shop $129” now reads",
    "behind-a-bar": "Behind a fixed bar",
    "frame": "“$129” now reads “$128”",
    "frame-in-frame": "“$129” now reads “$128”",
    "timer": "After 30 s, “$129” now reads “$128”",
    "timer-chain": "After 30 s, “$129” now reads “$128”",
    "timer-in-frame": "After 30 s, “$129” now reads “$128”",
    "timer-canvas": "After 30 s, the image #chart looks different",
    "toast": "Within 7 s, “Today $128” shows in place of “Today $129”",
    "deferred": "“$129” now reads “$128”",
}
MASKS = {"bar": "#bar", "timer": "#price", "toast": "#toast", "frame": "p + p"}


@pytest.mark.parametrize("name", sorted(PAGES))
def test_a_changed_price_fails_until_it_is_masked(name, site, run, once, tmp_path, monkeypatch):
    monkeypatch.setattr(screenshots, "GROWTH", 1)
    recorded = run(site.add("/", PAGES[name]), tmp_path, update=True)
    assert (recorded.verdict, recorded.varying) == ("Recorded", [])
    url = site.add("/", PAGES[name].replace("$129", "$128"))
    outcome = once(url, tmp_path)
    assert outcome.status == "failed"
    assert outcome.findings[0].message.startswith(TOLD[name])
    assert name == "toast" or outcome.crops[0].highlight.any()
    if name in MASKS:
        assert once(url, tmp_path, mask=[MASKS[name]]).findings == []
        once(url, tmp_path, update=True, mask=[MASKS[name]])
        assert "$12" not in (tmp_path / "800x600/baseline.json").read_text()


@pytest.mark.parametrize("mask", ["#bar", "text=Buy for"])
def test_a_mask_stays_on_what_a_script_fades_in(mask, site, once, tmp_path):
    once(site.add("/", PAGES["bar"]), tmp_path, update=True, mask=[mask])
    assert "$129" not in (tmp_path / "800x600/baseline.json").read_text()
    assert once(site.add("/", PAGES["bar"].replace("$129", "$128")), tmp_path).findings == []


def test_pictures_without_a_size_are_no_endless_feed(site, once, tmp_path, monkeypatch):
    monkeypatch.setattr(screenshots, "GROWTH", 1)
    site.add("/a.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='90' height='1500'/>", mime="image/svg+xml")
    pictures = "".join(f"<p style='height: 500px'></p><img data-src='a.svg?{n}'>" for n in range(3))
    script = """const seen = new IntersectionObserver((all) => all.forEach(({ target, isIntersecting }) => {
      if (isIntersecting) target.src = target.dataset.src }));
    for (const image of document.images) seen.observe(image)"""
    assert once(site.add("/", f"{pictures}<p>End</p><script>{script}</script>"), tmp_path, update=True).unseen == []
    assert baselines.read(tmp_path / "800x600").items[-1].text == "End"


LOCKS = {
    "inline": "</style><script>document.body.style.setProperty('overflow', 'hidden', 'important')</script>",
    "both roots": "html, body { height: 100%; overflow: hidden }",
    "clip": "html { overflow: clip }",
    "fixed body": "body { position: fixed; inset: 0 }",
    "wrapper": "#app { height: 100vh; overflow: hidden }",
    "fixed wrapper": "body { overflow: hidden } #app { position: fixed; width: 100% }",
    "inner scroller": "body { overflow: hidden } #app { height: 80vh; overflow: hidden }",
    "script": "</style><script>onscroll = () => scrollTo(0, 0)</script>",
}
LOCKED = """<!doctype html><body style="margin: 0">
<div id=app><p style="height: 900px; margin: 0">Guide</p><p>End</p>
</div><div id=consent style="position: fixed; inset: 0; background: #0008">Cookies</div><style>"""


@pytest.mark.parametrize("lock", LOCKS)
def test_hiding_a_banner_lifts_its_lock_until_the_check_ends(lock, page, site, tmp_path):
    page.set_viewport_size({"width": 400, "height": 600})
    vflow_live.pin(page)
    page.goto(site.add("/", LOCKED + LOCKS[lock]))
    before = fingerprint(page)
    assert vflow_live.check(page, tmp_path / "locked", update=True).outcomes[0].verdict.startswith("Recorded for the")
    assert vflow_live.check(page, tmp_path, update=True, access=Access(hide=["#consent"])).outcomes[0].unseen == []
    assert [item.text for item in baselines.read(tmp_path / "400x600").items] == ["Guide", "End"]
    assert fingerprint(page) == before


def test_a_page_that_scrolls_back_a_moment_later_is_not_taken_for_whole(site, once, tmp_path):
    script = "</style><script>onscroll = () => setTimeout(() => scrollTo(0, 0), 50)</script>"
    assert once(site.add("/", LOCKED + script), tmp_path, update=True).verdict == "Recorded for the first 600 px"


def test_what_cannot_be_seen_is_in_every_verdict(site, new_site, once, tmp_path):
    other = new_site()
    frames = (
        f"<iframe id=long src={other.add('/', PAGES['frame'])}></iframe><iframe src={other.add('/a', 'Hi')}></iframe>"
    )
    url = site.add("/", f"<!doctype html>{frames}<script>setTimeout(() => {{}}, 45000)</script>")
    once(url, tmp_path / "baseline", update=True)
    result, verdict = (
        Check([once(url, tmp_path / "baseline")]),
        "Passed without scrolling inside #long, for the first 30 s",
    )
    result.save(tmp_path)
    assert result and repr(result).startswith(f"{verdict}: ")
    assert verdict in (tmp_path / "report.html").read_text()
    assert "passed without scrolling inside" in (tmp_path / "summary.md").read_text()
    assert ElementTree.parse(tmp_path / "junit.xml").find(".//skipped").get("message") == verdict
    assert json.loads((tmp_path / "result.json").read_text())["checks"][0]["verdict"] == verdict


def test_a_callers_timers_are_left_waiting(page, site, tmp_path):
    vflow_live.pin(page)
    page.goto(site.add("/", PAGES["timer-chain"]))
    assert "waiting timers" in vflow_live.check(page, tmp_path, update=True).outcomes[0].verdict
    assert page.inner_text("#price") == "Loading"


def test_a_variant_is_judged_on_the_page_as_it_opens(site, once, tmp_path):
    (variant := tmp_path / "variant.css").write_text("#offer { color: #003 !important }")
    url = site.add("/", "<h1>Shop</h1><p id=offer>Offer</p><script>setTimeout(() => offer.remove(), 9000)</script>")
    assert once(url, tmp_path, update=True, variant=variant).findings == []


@pytest.mark.parametrize(
    ("markup", "verdict"),
    [
        (PAGES["bar"], "Passed without the bars that come with scrolling"),
        (PAGES["frame"], "Passed without scrolling inside iframe"),
        (PAGES["timer"], "Passed for the first 3 s"),
        (LOCKED + LOCKS["inline"], "Passed for the first 600 px"),
        ("<p id=widget>Voucher<div id=consent><dialog id=d>7</dialog></div><script>d.showModal()</script>", "Passed"),
    ],
    ids=["bar", "frame", "timer", "lock", "dialog"],
)
def test_a_baseline_of_format_1_is_compared_as_it_was_taken(markup, verdict, site, once, tmp_path, monkeypatch):
    locked = "id=app" in markup
    options = {"access": Access(hide=["#consent"] * locked), "mask": ["#consent"] * ("dialog" in markup)}
    url = site.add("/", markup)
    with monkeypatch.context() as patch:
        record = Checking.record
        patch.setattr(Checking, "record", lambda self: self._as_format_1(options["mask"]) or record(self))
        once(url, tmp_path, update=True, **options)
    assert baselines.read(tmp_path / "800x600").format == 1
    outcome = once(url, tmp_path, **options)
    assert (outcome.verdict, outcome.loads) == (verdict, 1)
    assert once(url, tmp_path, update=True, **options).verdict == "Updated"
    assert baselines.read(tmp_path / "800x600").format == snapshotting.FORMAT


def record_in_format_2(once, url, folder):
    with pytest.MonkeyPatch.context() as patch:
        record = Checking.record
        patch.setattr(Checking, "record", lambda self: setattr(self, "_format", 2) or record(self))
        once(url, folder, update=True, path=["button"])


def test_a_baseline_of_format_2_keeps_a_button_with_two_labels_as_a_frame(site, once, tmp_path):
    labels = "<span>Buy</span><span style='position: absolute; top: 100%; left: 0'>Buy</span>"
    url = site.add("/", f"<button style='position: relative; overflow: hidden'>{labels}</button>")
    record_in_format_2(once, url, tmp_path)
    once(url, tmp_path / "new", update=True)
    assert [baselines.read(each / "800x600").items[0].kind for each in (tmp_path, tmp_path / "new")] == [
        "frame",
        "button",
    ]
    assert once(url, tmp_path).findings == []


def test_a_baseline_of_format_2_keeps_its_components_that_leave_no_mark(site, once, tmp_path):
    url = site.add("/", "<h1>Kettles</h1><p style='clip-path: inset(50%)'>Unseen words</p><button>Buy</button>")
    record_in_format_2(once, url, tmp_path)
    assert len(baselines.read(tmp_path / "800x600").screens[0].boxes) == 3
    once(url, tmp_path / "new", update=True, path=["button"])
    assert len(baselines.read(tmp_path / "new/800x600").screens[0].boxes) == 2


SECRET = "<b style='color: #00c000; font-size: 40px'>CODE-77</b>"
DRAWN_ELSEWHERE = {
    "dialog": f"<div id=widget><dialog id=d>{SECRET}</dialog></div><script>d.showModal()</script>",
    "itself a dialog": f"<dialog id=widget>{SECRET}</dialog><script>widget.showModal()</script>",
    "popover": f"<div id=widget><p id=d popover>{SECRET}</p></div><script>d.showPopover()</script>",
    "shadow": f"""<div id=widget><template shadowrootmode=open><dialog>{SECRET}</dialog></template></div>
      <script>widget.shadowRoot.firstChild.showModal()</script>""",
    "closed shadow": f"""<div id=widget></div><script>const root = widget.attachShadow({{ mode: "closed" }});
      root.innerHTML = `<dialog>{SECRET}</dialog>`; root.firstChild.showModal()</script>""",
    "no box": f"<div id=widget style='display: contents; color: #00c000'>CODE-77 {SECRET}</div>",
    "portal": f"<button id=widget aria-controls=d>Open</button><p id=d style='position: fixed; top: 90px'>{SECRET}</p>",
    "late": f"""<div id=widget></div><script>setTimeout(() => {{
      widget.innerHTML = `<dialog id=d>{SECRET}</dialog>`; d.showModal() }}, 5000)</script>""",
}


@pytest.mark.parametrize("name", DRAWN_ELSEWHERE)
def test_a_mask_covers_all_that_belongs_to_its_element(name, site, once, tmp_path):
    markup = f"<!doctype html><style>::backdrop {{ background: #00c000 }}</style><h1>Shop</h1>{DRAWN_ELSEWHERE[name]}"
    once(site.add("/", markup), tmp_path, update=True, mask=["#widget"])
    assert "CODE" not in (tmp_path / "800x600/baseline.json").read_text()
    for file in tmp_path.glob("*/*.png"):
        picture = cv2.imread(str(file))
        assert not cv2.inRange(picture, (0, 160, 0), (40, 230, 40)).any()
        assert picture[-1, -1].tolist() == [255, 255, 255]
    assert once(site.add("/", markup.replace("77", "98")), tmp_path).status == "passed"


def test_an_update_never_approves_a_sign_in_form_in_place_of_the_page(site, once, baseline):
    before = (baseline / "800x600/baseline.json").read_bytes()
    url = site.add("/", "<h1>Sign in</h1><input><input type=password><button>Go</button>")
    with pytest.raises(WrongPage, match="left as it is"):
        once(url, baseline, update=True)
    assert (baseline / "800x600/baseline.json").read_bytes() == before

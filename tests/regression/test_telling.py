"""A check looks at all of the page, keeps each device's baseline apart, and shows what it found in the right place."""

import json

import numpy as np
import pytest

from vflow_live.browser.device import Device
from vflow_live.regression import baseline
from vflow_live.regression.result import Check

PHONE, WINDOW = Device(390, 664, 3, True, True, name="iPhone 14"), Device(390, 664)
BODY = "<!doctype html><body style='margin: 0; font: 16px sans-serif'>"


def test_a_phone_and_a_window_of_its_size_have_baselines_of_their_own(site, once, tmp_path):
    url = site.add("/", f"<meta name=viewport content='width=device-width'>{BODY}<h1>Tents</h1>")
    once(url, tmp_path, viewport=PHONE, update=True)
    assert [each.name for each in tmp_path.iterdir()] == ["390x664-iphone-14"]
    assert baseline.folder_for(tmp_path, WINDOW).name == "390x664"

    index = next(tmp_path.iterdir()).rename(tmp_path / "390x664") / baseline.INDEX  # as earlier versions kept it
    index.write_text(json.dumps(json.loads(index.read_text("utf-8")) | {"format": 2}))
    assert once(url, tmp_path, viewport=PHONE).status == "passed"
    assert baseline.folder_for(tmp_path, WINDOW).name == "390x664-window"


def test_an_earlier_baseline_of_a_device_with_a_windows_pixels_is_still_found_once_updated(site, once, tmp_path):
    device = Device(400, 300, 1, user_agent="Kiosk", name="Kiosk")
    once(site.add("/", f"{BODY}<h1>Tents</h1>"), tmp_path, viewport=device, update=True)
    index = next(tmp_path.iterdir()).rename(tmp_path / "400x300") / baseline.INDEX
    index.write_text(json.dumps(json.loads(index.read_text("utf-8")) | {"format": 2}))
    url = site.add("/", f"{BODY}<h1>Stoves</h1>")
    assert once(url, tmp_path, viewport=device, update=True).status == "updated"
    assert once(url, tmp_path, viewport=device).status == "passed"


def test_on_a_shorter_page_changed_pixels_lie_on_what_changed_and_a_group_names_its_members(site, once, tmp_path, page):
    def shop(gap, colour):
        links = "".join(f"<p style='color: {colour}; margin: 9px'>{name}</p>" for name in ("Solo", "Duo", "Family"))
        return f"{BODY}<h1>Tents</h1><div style='height: {gap}px'></div>{links}<div style='height: 900px'></div><hr>"

    once(site.add("/", shop(300, "navy")), tmp_path / "base", update=True)
    found = Check([once(site.add("/", shop(100, "maroon")), tmp_path / "base")])
    crop = found.outcomes[0].crops[0]
    marked = crop.highlight[..., 3] > 0
    assert marked.any()
    assert (crop.after[marked] != 255).any(axis=1).all()
    assert np.flatnonzero(marked.any(axis=1))[0] == pytest.approx(crop.marks[0][2].y, abs=6)
    assert found.findings[0].members == ("“Duo”", "“Family”") and "Family" in repr(found)
    found.save(tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    assert "“Duo”, “Family”" in page.locator(".findings li").first.inner_text()


MOVE = "(each) => (each.style.transform = `translateY(${-y}px)`)"
WHEEL = "addEventListener('wheel', (event) => { y = Math.max(0, y + event.deltaY); %s.forEach(" + MOVE + ") })"
SCROLLING = {
    "a wheel moves the content": ("overflow: hidden; height: 100vh", WHEEL % "[content]"),
    "a wheel moves each section": ("overflow: hidden; height: 100vh", WHEEL % "[...content.children]"),
    "the content follows the scrollbar": (
        "position: fixed; inset: 0; overflow: hidden",
        f"document.body.style.height = '2100px'; onscroll = () => {{ y = scrollY; [content].forEach({MOVE}) }}",
    ),
}


@pytest.mark.parametrize("kind", SCROLLING)
def test_a_page_that_a_script_scrolls_is_checked_to_its_end(site, once, tmp_path, kind):
    def shop(price):
        frame, script = SCROLLING[kind]
        sections = "".join(f"<section style='height: 700px'>{text}</section>" for text in ("Tents", "Poles", price))
        return f"{BODY}<div style='{frame}'><main id=content>{sections}</main></div><script>y = 0; {script}</script>"

    assert not once(site.add("/", shop("$240")), tmp_path, update=True).unseen
    (first, *_) = once(site.add("/", shop("$420")), tmp_path).findings
    assert ("now reads “$420”" in first.message, round(first.after.y, -1)) == (True, 1400)

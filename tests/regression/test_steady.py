"""Pages that differ from load to load, or from moment to moment, must pass, and still be seen whole."""

import itertools
import os
import signal
import threading
import time
from dataclasses import replace

import cv2
import numpy as np
import pytest

import vflow_live
from vflow_live.base.files import bundled
from vflow_live.browser import screenshots, tab, waiting
from vflow_live.regression import baseline as baselines

FIXTURES = bundled("fixtures/regression")
GREEN = (0, 192, 0)


@pytest.fixture(scope="module")
def media(tmp_path_factory):
    """A GIF and a video whose first frame is green, and whose others all differ."""
    frames = [np.full((80, 80, 3), (25 * n, 0, 255) if n else GREEN, np.uint8) for n in range(10)]
    animation = cv2.Animation()
    animation.frames, animation.durations = frames, [30] * 10
    folder = tmp_path_factory.mktemp("media")
    assert cv2.imwriteanimation(str(folder / "moving.gif"), animation)
    video = cv2.VideoWriter(str(folder / "moving.webm"), cv2.VideoWriter.fourcc(*"VP80"), 30, (80, 80))
    for frame in frames:
        video.write(frame)
    video.release()
    return {
        "moving.gif": ((folder / "moving.gif").read_bytes(), "image/gif"),
        "moving.webm": ((folder / "moving.webm").read_bytes(), "video/webm"),
        "blocks.ttf": ((FIXTURES / "blocks.ttf").read_bytes(), "font/ttf"),
        "data.json": ('{"colour": "#00c000", "state": "Connected"}', "application/json"),
        "green.svg": (
            '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80">'
            '<path d="M0 0h80v80H0" fill="#00c000"/></svg>',
            "image/svg+xml",
        ),
    }


@pytest.fixture
def serve(site, media):
    """What is under slow/ is late on every other request."""

    def late(content):
        delays = itertools.cycle([0.5, 0])
        return lambda _: time.sleep(next(delays)) or content

    for name, (content, mime) in media.items():
        site.add(f"/{name}", content, mime=mime)
        site.add(f"/slow/{name}", late(content), mime=mime)
    return lambda name, **more: site.add("/", (FIXTURES / "steady" / f"{name}.html").read_text(), **more)


def green(picture):
    return cv2.countNonZero(cv2.inRange(picture, (0, 160, 0), (40, 230, 40)))


SHOWS = {
    "late-font": ([], 6 * 60 * 46),
    "lazy": (["Revealed by a class", "Shown only while on the screen", "Added by a scroll handler"], 80 * 80),
    "css-animations": (["Arrived", "In a shadow root"], 0),
    "script-animations": (["900 customers"], 0),
    "gif": ([], 2 * 80 * 80),
    "video": ([], 80 * 80),
    "carousel": (["Slide 1"], 80 * 80),
    "caret": (["Buy now"], 11_500),
    "clock": (["2025-01-15", "kept=yes"], 0),
    "canvas": ([], 200 * 100),
    "polling": (["Connected"], 0),
    "sticky": (["Where the header would cover it"], 800 * 50),
    "full-height": (["Second"], 800 * 600),
    "scrollbars": (["Inside"], 300 * 200),
}
"""For each fixture, the texts and the number of green pixels that its baseline must have."""


def test_every_fixture_is_tried():
    assert {file.stem for file in (FIXTURES / "steady").iterdir()} == set(SHOWS)


@pytest.mark.parametrize("name", SHOWS)
def test_two_loads_look_the_same(name, serve, run, tmp_path):
    outcome = run(serve(name), tmp_path, update=True)
    assert (outcome.loads, outcome.varying, outcome.notes) == (2, [], [])
    stored = baselines.read(tmp_path / "800x600")
    texts, pixels = SHOWS[name]
    assert set(texts) <= {item.text for item in stored.items}
    assert green(stored.surfaces[0].picture) == pytest.approx(pixels, rel=0.06)


def test_a_video_with_a_poster_shows_its_first_frame_however_late_it_loads(serve, site, run, tmp_path):
    video = '<h1>Film</h1><video src="slow/moving.webm" poster="moving.gif" autoplay muted loop></video>'
    assert run(site.add("/film", video), tmp_path, update=True).varying == []
    assert green(baselines.read(tmp_path / "800x600").surfaces[0].picture) == pytest.approx(80 * 80, rel=0.06)


def test_a_video_keeps_its_controls_but_not_their_spinner(serve, site, run, tmp_path):
    video = '<body style="margin: 0"><video src="slow/moving.webm" width="300" controls autoplay muted loop></video>'
    assert run(site.add("/film", video), tmp_path, update=True).varying == []
    picture = baselines.read(tmp_path / "800x600").surfaces[0].picture
    assert green(picture[:190]) == 300 * 190
    assert green(picture[270:300]) == 0


def test_a_video_shows_its_frame_though_a_busy_display_dropped_it(serve, browser, page, tmp_path):
    page.goto(serve("video"))
    page.wait_for_function("document.querySelector('video').currentTime > 0.1")
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    (display,) = [each["id"] for each in processes if each["type"] == "GPU"]
    os.kill(display, signal.SIGSTOP)
    threading.Timer(0.6, os.kill, (display, signal.SIGCONT)).start()
    time.sleep(0.3)
    page.evaluate("document.querySelector('video').pause(); document.querySelector('video').currentTime = 0")
    assert vflow_live.check(page, tmp_path, update=True).outcomes[0].varying == []
    assert green(baselines.read(tmp_path / "1280x800").surfaces[0].picture) == pytest.approx(80 * 80, rel=0.06)


def test_a_video_that_the_caller_paused_stays_paused(serve, page):
    page.goto(serve("video"))
    page.wait_for_function("document.querySelector('video').played.length")
    page.evaluate("document.querySelector('video').pause()")
    vflow_live.inspect(page)
    assert page.evaluate("document.querySelector('video').paused")


@pytest.mark.parametrize("name", ["carousel", "clock"])
def test_a_pinned_page_passes_however_long_the_test_took(name, serve, page, tmp_path):
    vflow_live.pin(page)
    page.goto(serve(name))
    vflow_live.check(page, tmp_path, update=True)
    page.goto(serve(name))
    page.wait_for_timeout(300)
    assert vflow_live.check(page, tmp_path)
    text = page.inner_text("body")
    page.wait_for_function("(text) => document.body.innerText !== text", arg=text)  # its timers run again


def test_a_resting_pointer_does_not_show(serve, page, tmp_path):
    page.goto(serve("caret"))
    vflow_live.check(page, tmp_path, update=True)
    page.mouse.move(50, 30)
    assert vflow_live.check(page, tmp_path)
    assert "#00c000 to #cc0000" in vflow_live.check(page, tmp_path, hover=True).findings[0].message


def test_a_gif_holds_still_where_the_policy_forbids_our_picture(serve, run, tmp_path):
    url = serve("gif", headers={"Content-Security-Policy": "img-src 'self'"})
    assert run(url, tmp_path, update=True).varying == []


def test_random_ids_that_do_not_show_are_no_change(site, run, once, tmp_path):
    page = """<body style="height: 900px"><h1>Shop</h1><nav hidden style="position: fixed; top: 0">Pay $5</nav><script>
      const letter = (byte) => String.fromCharCode(97 + (byte % 26));
      for (const each of document.body.children)
        each.id = [...crypto.getRandomValues(new Uint8Array(9))].map(letter).join("");
      onscroll = () => (document.querySelector("nav").hidden = scrollY < 100)</script>"""
    assert run(site.add("/", page), tmp_path, update=True).varying == []
    assert "“Pay $5” now reads “Pay $6”" in once(site.add("/", page.replace("$5", "$6")), tmp_path).findings[0].message


def test_a_request_that_never_ends_is_given_up(site, run, tmp_path, monkeypatch):
    monkeypatch.setattr(tab, "THOROUGH", replace(waiting.THOROUGH, each_s=0.2))
    site.add("/wait", delay=60)
    outcome = run(site.add("/", "<h1>Inbox</h1><script>fetch('/wait')</script>"), tmp_path, update=True)
    assert outcome.varying == []
    assert "still open" in outcome.notes[0]


def test_an_endless_feed_is_cut_short(site, run, tmp_path, monkeypatch):
    monkeypatch.setattr(screenshots, "GROWTH", 1)
    feed = """<body style="margin: 0; height: 700px">Feed
      <script>onscroll = () => (document.body.style.height = `${Math.max(scrollY + 900, document.body.offsetHeight)}px`)
      </script>"""
    outcome = run(site.add("/", feed), tmp_path, update=True)
    assert outcome.varying == []
    assert outcome.verdict == "Recorded for the first 1,300 px"


def test_what_still_varies_is_named_with_a_mask_that_covers_it(site, run, once, tmp_path):
    visitors = itertools.cycle(["7", "1234567", "88"])
    url = site.add("/", lambda _: f"<h1>Welcome</h1><p>Visitor <b>{next(visitors)}</b></p><p class=end>Goodbye</p>")
    (varying,) = run(url, tmp_path, update=True).varying
    assert "Visitor" in varying.message
    assert once(url, tmp_path, mask=[varying.mask]).status == "passed"  # with no update in between
    assert run(url, tmp_path, update=True, mask=[varying.mask]).varying == []
    assert "Visitor" not in (tmp_path / "800x600/baseline.json").read_text()
    assert run(url, tmp_path).status == "passed"  # the baseline remembers its masks

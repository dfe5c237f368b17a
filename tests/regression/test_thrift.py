"""The work that a check spares itself hides nothing."""

import itertools
import shutil
from unittest import mock

import pytest

from tests.support.scopes import screen_of
from vflow_live.attention.model import load_model
from vflow_live.browser import mosaic
from vflow_live.browser.screenshots import Camera
from vflow_live.page import images
from vflow_live.project.check_settings import CheckSettings
from vflow_live.regression import png, shooting
from vflow_live.regression.snapshotting import Snapshotter

TALL = "<!doctype html><h1>Top</h1><div style='height: 1000px'></div>"


def test_a_second_load_with_the_same_screenshots_is_not_decoded(site, run, tmp_path):
    with mock.patch.object(images, "decode", wraps=images.decode) as decode:
        outcome = run(site.add("/", TALL), tmp_path, update=True)
    assert (outcome.loads, outcome.varying, decode.call_count) == (2, [], 2)


def test_pixels_that_alone_vary_on_the_last_screen_are_found(site, run, tmp_path):
    colours = itertools.cycle(["red", "blue"])
    drawing = "<svg xmlns='http://www.w3.org/2000/svg'><rect width='60' height='60' fill='{}'/></svg>"
    site.add("/a.svg", lambda _: drawing.format(next(colours)), mime="image/svg+xml")
    outcome = run(site.add("/", f"{TALL}<img id=ad src=a.svg width=60 height=60>"), tmp_path, update=True)
    assert [each.mask for each in outcome.varying] == ["#ad"]


def test_pictures_that_stay_packed_tell_the_same(once, shop, baseline, tmp_path, monkeypatch):
    def told(folder):
        outcome = once(shop("135", "140", "h1 { padding: 9px }"), folder, update=True)
        files = {file.name: file.read_bytes() for file in (folder / "800x600").iterdir()}
        return [each.message for each in outcome.findings], [each.before.tobytes() for each in outcome.crops], files

    whole = told(shutil.copytree(baseline, tmp_path / "other"))
    for module in (mosaic, png, shooting):
        monkeypatch.setattr(module, "MOST_UNPACKED", 0)
    monkeypatch.delattr(mosaic.Mosaic, "picture")
    assert whole[0]
    assert told(baseline) == whole


@pytest.mark.parametrize(
    ("more", "toured"),
    [
        ("", False),
        ("<script></script>", True),
        ("<body onscroll='void 0'>", True),
        ("<img loading=lazy>", True),
        ("<p style='content-visibility: auto'>Later", True),
        ("<div><template shadowrootmode=open></template></div>", True),
    ],
)
def test_only_a_page_that_cannot_notice_scrolling_is_not_toured(more, toured, site, once, tmp_path):
    with mock.patch.object(Camera, "tour") as tour:
        once(site.add("/", TALL + more), tmp_path, update=True)
    assert tour.called == toured


def test_restoring_gives_the_pointer_back(page):
    page.set_content("<p class=price>$49</p>")
    with screen_of(page) as screen:
        snapshotter = Snapshotter(screen.page.tab, False, CheckSettings(), load_model())
        pointer = "getComputedStyle(document.body).pointerEvents"
        assert page.evaluate(pointer) == "none"
        snapshotter.restore()
        assert page.evaluate(pointer) == "auto"

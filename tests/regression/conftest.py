"""One browser for all the checks that load their own page, and a small shop to change."""

import contextlib
import shutil
from unittest import mock

import pytest

from vflow_live.base.files import bundled
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.browser.session import Browsers
from vflow_live.project.file import ProjectPage
from vflow_live.regression.api import check_page
from vflow_live.regression.checking import Checking

SHOP = bundled("fixtures/regression/shop.html").read_text()
SMALL = Device(800, 600)


@pytest.fixture(scope="session")
def run():
    """Checks a target in a small window, which is quicker to photograph."""
    with contextlib.closing(Browsers()) as browsers:

        def run(target, baseline, update=False, access=None, viewport=SMALL, **options):
            page = ProjectPage("page", str(target), "check", [viewport], access or Access(), baseline, options)
            return check_page(page, browsers, update=update)[0]

        yield run


@pytest.fixture(scope="session")
def once(run):
    """Like `run`, without the second load that looks for what varies or confirms a failure."""

    def once(*arguments, **options):
        with mock.patch.object(Checking, "_can_repeat", return_value=False):
            return run(*arguments, **options)

    return once


@pytest.fixture(scope="session")
def shop_baseline(once, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    assert once(bundled("fixtures/regression/shop.html"), folder, update=True).status == "recorded"
    return folder


@pytest.fixture
def baseline(shop_baseline, tmp_path):
    """The shop's, to do anything to."""
    return shutil.copytree(shop_baseline, tmp_path / "baseline")


@pytest.fixture
def shop(site):
    """Serves the shop with some text replaced, or some CSS added."""

    def serve(old="", new="", css=""):
        assert old in SHOP
        return site.add("/", SHOP.replace(old, new).replace("</style>", f"{css}</style>"))

    return serve

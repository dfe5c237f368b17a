"""The project file, and the settings that it shares with the command line."""

import pytest

from vflow_live.base.errors import InputError
from vflow_live.browser.device import Device
from vflow_live.project.check_settings import CheckSettings
from vflow_live.project.file import read_project

PROJECT = """
base = "localhost:8000/shop/"
viewports = ["1280x800", [390, 844]]
mask = ".advert"
attention = "20%"
strength = "subtle"

[[page]]
target = "/"

[[page]]
url = "plans/team.html?token=hunter2"
Mask = [".date"]
viewport = "1440x900"
pixels = false
clock = 2026-03-01
storage-state = "login.json"

[[page]]
name = "Big sale"
target = "https://example.com/sale"
job = "optimize"
path = ["h1", 3]
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **given):
        (tmp_path / "vflow.toml").write_bytes(text.encode())
        return read_project(tmp_path / "vflow.toml", **given)

    return read


def test_pages_inherit_what_their_job_takes(read, tmp_path):
    home, plans, sale = read(PROJECT)
    assert (home.name, home.target, home.job) == ("home", "http://localhost:8000/shop/", "check")
    assert (home.viewports, home.baseline) == ([Device(1280, 800), Device(390, 844)], tmp_path / "baselines/home")
    assert (plans.name, plans.viewports) == ("plans-team-token", [Device(1440, 900)])
    assert (plans.settings.mask, plans.settings.pixels, plans.settings.attention) == ((".advert", ".date"), None, 0.2)
    assert plans.settings.clock.isoformat() == "2026-03-01T00:00:00+00:00"
    assert plans.access.storage_state == tmp_path / "login.json"
    assert (sale.name, sale.job, sale.options) == ("Big-sale", "optimize", {"path": ["h1", 3], "strength": "subtle"})


def test_windows_spelling_and_another_base(read):
    assert read("\ufeff" + PROJECT.replace("\n", "\r\n")) == read(PROJECT)
    assert read(PROJECT, base="https://staging.example.com")[0].target == "https://staging.example.com/"


def test_files_are_relative_to_the_project(read, tmp_path):
    (tmp_path / "dist").mkdir()
    assert read('pages = ["about.html"]')[0].target == str(tmp_path / "about.html")
    assert read('base = "dist"\npages = ["/about.html"]')[0].target == str(tmp_path / "dist/about.html")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "lists no pages"),
        ("[[page]\n", "not TOML"),
        ("[page]\ntarget = 'a.html'", r"must be a list. A page is a \[\[page\]\]"),
        ("format = 2\npages = ['a.html']", "newer"),
        ("[[page]]\nname = 'a'", "page 1: It has no target"),
        ("[[page]]\ntarget = 'a.html'\nmsk = ['p']", "Did you mean 'mask'"),
        ("[[page]]\ntarget = 'a.html'\nbase = 'b'", "belongs above"),
        ("[[page]]\ntarget = 'a.html'\njob = 'paint'", "Choose from"),
        ("[[page]]\ntarget = 'a.html'\nhide = [3]", "list of selectors"),
        ("[[page]]\ntarget = 'a.html'\nattention = 10", "share below 1"),
        ("[[page]]\ntarget = 'a.html'\nviewport = 'big'", "page 1: The viewport"),
        ("[[page]]\ntarget = 'a.html'\nname = '..'", "no letter"),
        ("pages = ['a.html', 'A/index.html']", "page 2: another page"),
        ("pages = ['http://[oops/']", "page 1: .* is not a valid address"),
        ("base = 'localhost:99999'\npages = ['/']", "not a valid address"),
        ("[[page]]\ntarget = 'a.html'\nstrength = 'bold'", "'strength' is for job = \"optimize\""),
        ("mask = 'p'\njob = 'inspect'\npages = ['a.html']", "no page has that job"),
        ("job = 'optimize'\nstrength = 'huge'\npages = ['a.html']", "strength cannot be 'huge'"),
        ("pages = [3]", "not a table"),
    ],
)
def test_mistakes_are_named(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


@pytest.mark.parametrize(
    "given",
    [
        {"pixels": "off", "layout": False, "attention": None},
        {"pixels": -1},
        {"layout": "nan"},
        {"clock": "1/2/26"},
        {"masks": []},
    ],
)
def test_settings_that_cannot_work_are_refused(given):
    with pytest.raises(InputError):
        CheckSettings.checked(given)


def test_pages_that_differ_in_a_parameter_are_distinct_and_keep_an_older_folder(read, tmp_path):
    project = 'base = "localhost:8000"\npages = ["/find?keyword=tea", "/find?keyword=pots"]'
    assert [page.name for page in read(project)] == ["find-keyword-tea", "find-keyword-pots"]
    (tmp_path / "baselines/find-keyword").mkdir(parents=True)
    assert [page.baseline.name for page in read(project)] == ["find-keyword", "find-keyword-pots"]
    (tmp_path / "baselines/find-otp-7").mkdir()
    assert read('base = "localhost:8000"\npages = ["/find?otp=7"]')[0].baseline.name == "find-otp-7"


def test_a_token_names_no_folder_but_a_baseline_under_one_is_still_found(read, tmp_path):
    text = 'base = "https://shop.test"\npages = ["/invite/k3j9x0q2m7ab", "/invite/z8y7w6v5u4ts"]'
    assert not any("k3j9" in page.name or "z8y7" in page.name for page in read(text))
    (tmp_path / "baselines/invite-k3j9x0q2m7ab").mkdir(parents=True)
    assert read(text)[0].baseline == tmp_path / "baselines/invite-k3j9x0q2m7ab"

"""Getting at a page, and saying why not."""

import asyncio
import socket
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.async_api import Page

import vflow_live
from tests.support.pages import PATH, fingerprint, serve
from vflow_live import BrowserError, InputError
from vflow_live.base.urls import without_secrets
from vflow_live.browser import chromium, selecting, session
from vflow_live.browser.targets import reachable


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (["h1", ".missing"], "'.missing' matches nothing.*vflow inspect"),
        (["h1", "header a"], r'matches 3 elements.*\n.*\n.*href="/range"\].*“Range”'),
        (["h1", "title"], "'title' is on the page but not visible"),
        (["h1", "text=Tea, sooner"], "are the same component"),
        (["h1", "h1"], "in the path twice"),
        (["h1", 99], "no component 99"),
        (["h1", "p:::"], "not a valid selector"),
    ],
)
def test_a_bad_path_is_explained_and_the_page_left_alone(page, site, monkeypatch, path, message):
    monkeypatch.setattr(selecting, "WAIT_S", 0.1)
    page.goto(serve(site, "plain"))
    untouched = fingerprint(page)
    with pytest.raises(InputError, match=message):
        vflow_live.optimize(page, path)
    assert fingerprint(page) == untouched


@pytest.mark.parametrize(
    "options",
    [
        {"only": "size,smell"},
        {"strength": "mighty"},
        {"viewport": "wide"},
        {"viewport": "10x10"},
        {"seed": -1},
        {"regions": ["1,2,3"]},
        {"weights": {"charm": 1}},
        {"weights": {"prior": -1}},
    ],
)
def test_bad_options_are_refused_before_the_target_is_looked_at(options):
    with pytest.raises(InputError, match=r"cannot be|weight"):
        vflow_live.optimize("missing.html", PATH, **options)


def test_an_error_page_and_a_closed_port_are_named(site):
    with pytest.raises(BrowserError, match=r"HTTP 403.*--storage-state"):
        vflow_live.inspect(site.add("/", "<h1>No</h1>", status=403))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(BrowserError, match="ERR_CONNECTION_REFUSED"):
            vflow_live.inspect(f"127.0.0.1:{closed.getsockname()[1]}")


def test_no_browser_is_explained(monkeypatch, site):
    monkeypatch.setenv("VFLOW_CHROMIUM", "/no/such/browser")
    with pytest.raises(BrowserError, match="VFLOW_CHROMIUM is /no/such/browser"):
        vflow_live.inspect(site.add("/"))
    assert "playwright install" in chromium.explain_failure("Executable doesn't exist at ...", None, True)
    assert "--no-sandbox" in chromium.explain_failure("Chromium sandboxing failed!", "chromium", True)


def test_a_page_that_hangs_is_given_up(site, monkeypatch):
    monkeypatch.setattr(session, "ANSWER_LIMIT_S", 4)
    with pytest.raises(BrowserError, match="did not answer"):
        vflow_live.inspect(site.add("/", "<h1>Hi</h1><script>onload = () => setTimeout(() => { for (;;); })</script>"))


@pytest.mark.parametrize(
    ("markup", "message"),
    [("<p style='height: 600000px'>Tall</p>", "px tall"), ("<p hidden>" + "<i></i>" * 100_001, "elements")],
    ids=["height", "elements"],
)
def test_a_page_past_the_limits_is_refused(page, markup, message):
    page.set_content(markup)
    with pytest.raises(BrowserError, match=f"{message}, and the limit is"):
        vflow_live.inspect(page)


def test_redirects_slow_data_and_slow_images_are_waited_for_even_inside_an_event_loop(site):
    site.add("/data", "Arrived", delay=0.5)
    drawing = "<svg xmlns='http://www.w3.org/2000/svg' width='90' height='70'><rect width='90' height='70'/></svg>"
    site.add("/a.svg", drawing, delay=0.7, mime="image/svg+xml")
    show = "fetch('/data').then(r => r.text()).then(t => document.body.innerHTML = `<h1>${t}</h1><img src=a.svg>`)"
    site.add("/app", f"<p>Loading</p><script>{show}</script>")
    url = site.add("/", "<p>One moment</p><script>setTimeout(() => location.replace('/app'), 30)</script>")

    async def notebook_cell():
        return vflow_live.inspect(url)

    with ThreadPoolExecutor() as thread:  # the tests' own Playwright owns this thread's loop
        heading, image = thread.submit(asyncio.run, notebook_cell()).result().components
    assert (heading.text, image.box[2:]) == ("Arrived", (90, 70))


def test_a_lazy_picture_in_a_closed_panel_is_not_waited_for(page, site):
    closed = '<div style="height: 0; overflow: hidden"><img loading="lazy" src="later.png" width="90"></div>'
    page.goto(site.add("/", f"<h1>Questions</h1>{closed}"))
    assert vflow_live.inspect(page).notes == []


def test_a_page_that_never_rests_is_measured_with_a_note(page):
    ticking = "(function tick() { document.body.dataset.t = Date.now(); requestAnimationFrame(tick) })()"
    page.set_content(f"<h1>0</h1><script>{ticking}</script>")
    assert "never stopped changing" in vflow_live.inspect(page).notes[0]


def test_an_async_page_is_refused():
    with pytest.raises(InputError, match="async Page"):
        vflow_live.inspect(Page.__new__(Page))


def test_a_file_is_served_with_what_it_links_and_no_more(tmp_path):
    (tmp_path / "site/shop").mkdir(parents=True)
    (tmp_path / "site/shop/my page.html").write_text('<link rel=stylesheet href="../a.css"><a href="../../up.html">')
    for name in ("site/a.css", "site/.env", "private.txt"):
        (tmp_path / name).write_text("content")
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with reachable(tmp_path / "site/shop/my page.html") as url:
        origin = url.removesuffix("/shop/my%20page.html")
        assert fetch(f"{origin}/a.css").read() == b"content"
        for path in ("/.env", "/%2Eenv", "/", "/../private.txt", "/private.txt"):
            with pytest.raises(urllib.error.HTTPError, match="404"):
                fetch(origin + path)


@pytest.mark.parametrize(
    ("target", "message"), [("index.html", "not a file"), (".", "no index.html"), ("notes.txt", "not an HTML")]
)
def test_a_wrong_target_is_explained(tmp_path, monkeypatch, target, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match=message):
        vflow_live.inspect(target)


def test_secrets_are_taken_out_of_urls():
    assert without_secrets("https://a:p@ss@shop.test/x?q=tea&api_key=1#access_token=2") == (
        "https://shop.test/x?q=tea&api_key=…#access_token=…"
    )


@pytest.mark.parametrize("selector", [".context-menu[", "#closed >> crashed=", "p:navigated("])
def test_a_bad_selector_is_not_taken_for_a_lost_page(page, selector):
    page.set_content("<h1>Kettle</h1><p>Boils</p>")
    with pytest.raises(InputError, match="not a valid selector"):
        vflow_live.inspect(page, ["h1", selector])

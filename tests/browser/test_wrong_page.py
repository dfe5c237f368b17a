"""A sign-in page, a bot check or a page without its styles is refused, and an ordinary site is not."""

import contextlib
import json
import threading

import psutil
import pytest

import vflow_live
from tests.support.pages import overtaken_screenshot
from vflow_live import Access, BrowserError
from vflow_live.base.errors import PageGone, WrongPage
from vflow_live.browser import driven, session, waiting
from vflow_live.browser.device import DESKTOP
from vflow_live.browser.loader import opened, reusing
from vflow_live.browser.session import Browsers

TEXT = f"<p>{'Kettles and teapots for every kitchen. ' * 70}</p>"
SHOP = f"<!doctype html><title>Shop</title><h1 class=title>Kettles</h1>{TEXT}"
FORM = "<form><input name=user><input type=password><button>Continue</button></form>"
SIGN_IN = f"<title>Sign in</title><h1>Sign in</h1>{FORM}"
RULES = ".title { color: navy } p { margin: 0 } body { margin: 2em }"


@pytest.fixture(scope="module")
def arrive():
    with contextlib.closing(Browsers()) as browsers:

        def arrive(url, **access):
            with reusing(browsers), opened(url, None, Access(**access)) as loader:
                loader.tab()
                return loader

        yield arrive


def redirect(site, start, end):
    return site.add(start, status=302, headers={"Location": end})


GATES = {
    "/login?next=/orders&token=hunter2": (SIGN_IN, "sign-in"),
    "/gate": (FORM, "sign-in"),
    "/users/sign_in": (f"<h1>Acme</h1>{FORM}{TEXT}", "sign-in"),
    "/de/konto": ("<h1>Anmelden</h1><input type=email><button>Weiter</button>", "sign-in"),
    "/oauth2/authorize?redirect_uri=x": ("<h1>Acme</h1><button>Sign in with Acme</button>", "sign-in"),
    "/soon": (f"<h1>Acme</h1><details><summary>Staff</summary>{FORM}</details><p>Opening in May</p>", "sign-in"),
    "/wait": ("<title>Just a moment...</title><p>This takes a few seconds.</p>", "bot check"),
    "/c": ("<p>One more step</p><div class=h-captcha style='height: 80px'></div>", "bot check"),
}


@pytest.mark.parametrize("address", GATES)
def test_a_redirect_to_a_gate_is_refused(address, site, arrive):
    markup, kind = GATES[address]
    end = site.add(address.split("?")[0], markup)
    with pytest.raises(WrongPage, match=f"/orders led to {end}, which is a {kind}.*--(storage-state|attach)") as error:
        arrive(redirect(site, "/orders", address), hide=["#banner"])
    assert "hunter2" not in str(error.value)
    assert arrive(redirect(site, "/orders", address), allow=[address.split("?")[0]]).final_url.startswith(end)


def test_a_login_box_over_a_public_page_is_no_gate(site, arrive):
    menu = "<header><a href=/>Acme</a> <a href=/rugs>Rugs</a> <a href=/about>About</a></header>"
    end = site.add("/throws", f"<div>{FORM}</div>{menu}<main><h1>Wool throws</h1><p>Woven to last.</p></main>")
    assert arrive(redirect(site, "/old-throws", "/throws")).final_url == end


@pytest.mark.parametrize(
    "markup",
    [
        "<script>location.replace('/login')</script>",
        "<meta http-equiv=refresh content='0; url=/login'>",
        f"<body><script>history.replaceState(0, '', '#/login'); document.body.innerHTML = `{SIGN_IN}`</script>",
    ],
)
def test_so_is_one_that_the_page_makes(markup, site, arrive):
    site.add("/login", SIGN_IN)
    with pytest.raises(WrongPage, match="sign-in page"):
        arrive(site.add("/orders", markup))


def test_a_gate_in_the_place_of_the_page(site, arrive, tmp_path):
    (login := tmp_path / "login.json").write_text(json.dumps({"cookies": []}))
    assert arrive(site.add("/orders", SIGN_IN)).notes == []
    with pytest.raises(WrongPage, match="the login has expired"):
        arrive(site.add("/orders", SIGN_IN), storage_state=login)
    with pytest.raises(WrongPage, match="shows a bot check"):
        arrive(site.add("/", "<h1>Verify you are human</h1>"))
    with pytest.raises(WrongPage, match="bot check"):
        arrive(site.add("/", "<p>Wait</p>", status=403, headers={"cf-mitigated": "challenge"}))
    site.add("/gone", "<h1>Gone</h1>", status=404)
    with pytest.raises(WrongPage, match="HTTP 404"):
        arrive(site.add("/", "<script>location.replace('/gone')</script>"))


@pytest.mark.parametrize(
    ("start", "end", "markup"),
    [
        ("/shop", "/shop/", SHOP),
        ("/", "/en-gb/", SIGN_IN),
        ("/signin", "/account/login", SIGN_IN),
        ("/old", "/new", f"<header>{FORM}</header><h1>Kettles</h1>"),
        ("/help/7", "/help/login", f"<h1>How to sign in</h1>{TEXT}"),
        ("/post/7", "/post/robots", f"<h1>Are you a robot?</h1>{TEXT}"),
        ("/mail", "/contact", "<input><textarea></textarea><div class=g-recaptcha style='height: 80px'></div>"),
    ],
    ids=range(7),
)
def test_ordinary_redirects_are_followed_and_recorded(start, end, markup, site, arrive):
    final = site.add(end, markup)
    assert arrive(redirect(site, start, end)).final_url == final


def test_clicks_may_lead_past_a_gate_or_to_one(site, arrive):
    shop = site.add("/shop", SHOP + "<a href=/login>Account</a>")
    login = site.add("/login", SIGN_IN + "<a href=/shop>Guest</a>")
    assert arrive(redirect(site, "/orders", "/login"), click=["a"]).final_url == shop
    assert arrive(shop, click=["a"]).final_url == login


@pytest.mark.parametrize(
    ("markup", "path", "status", "words"),
    [
        ("<link rel=stylesheet href={}>", "/shop.css", 500, "stylesheet .*/shop.css answered with HTTP 500"),
        ("<link rel=stylesheet href={}>", "/shop.css", 404, "HTTP 404"),
        ("<link rel=stylesheet href={}>", "/shop.css", 200, "answered with a web page"),
        (f"<style>{RULES}</style><link rel=stylesheet href={{}}>", "/a.3f9c01de.css", 404, "HTTP 404"),
        ("<style>@import '{}';</style>", "/shop.css", 503, "HTTP 503"),
        ("<script src={}></script>", "/shop.js", 502, "script .*/shop.js answered with HTTP 502"),
        ("<script src={}></script>", "/shop.js", 200, "answered with a web page"),
        ("<script type=module>import('{}')</script>", "/prices.js", 500, "HTTP 500"),
    ],
    ids=range(8),
)
def test_a_page_without_its_own_parts_is_refused(markup, path, status, words, site, arrive):
    site.add(path, "<!doctype html><h1>Home</h1>", status=status)
    url = site.add("/", SHOP + markup.replace("{}", path))
    with pytest.raises(WrongPage, match=words):
        arrive(url)
    assert "measured without" in arrive(url, allow=[path]).notes[0]


def test_what_a_page_can_do_without_does_not_stop_it(site, new_site, arrive):
    other = new_site()
    for path in ("/js/analytics.js", "/ads/slot.js", "/print.css", "/wide.css", "/t.js", "/next.js"):
        site.add(path, status=500)
    site.add("/typed.js", "document.title = 'Ran'")
    url = site.add(
        "/",
        f"""{SHOP}<style>{RULES}</style><link rel=stylesheet href=/plugins/ticks.css><link rel=icon href=/no.ico>
        <link rel=stylesheet media=print href=/print.css><link rel=stylesheet media="(width > 3000px)" href=/wide.css>
        <link rel=stylesheet href={other.add("/badge.css", status=500)}><link rel=prefetch href=/next.js>
        <script src=/js/analytics.js></script><script src=/ads/slot.js></script><script async src=/t.js></script>
        <script src={other.add("/lib.js", status=500)}></script><script src=/typed.js></script>
        <img src=/no.png><iframe srcdoc="<script src=/app.js></script>"></iframe>""",
    )
    notes = " ".join(arrive(url).notes)
    assert "ticks.css" in notes
    assert "typed.js" not in notes


def test_styles_on_another_host_count_if_the_page_has_no_others(site, new_site, arrive):
    with pytest.raises(WrongPage, match="HTTP 500"):
        arrive(site.add("/", f"{SHOP}<link rel=stylesheet href={new_site().add('/kit.css', status=500)}>"))


def test_a_callers_page_without_its_styles_is_refused(site, page):
    site.add("/shop.css", status=500)
    page.goto(site.add("/", SHOP + "<link rel=stylesheet href=/shop.css>"))
    with pytest.raises(WrongPage, match=r"shop\.css answered with HTTP 500"):
        vflow_live.inspect(page)


@pytest.mark.parametrize("script", ["", "<script>1</script>"])
def test_a_stalled_stylesheet_is_named(script, site, arrive, monkeypatch):
    monkeypatch.setattr(waiting, "LOADING_LIMIT_MS", 300)
    monkeypatch.setattr(session, "NAVIGATION_LIMIT_S", 4)
    site.add("/slow.css", delay=60)
    with pytest.raises(BrowserError, match=r"stylesheet .*/slow\.css never arrived"):
        arrive(site.add("/", f"<!doctype html><link rel=stylesheet href=/slow.css>{script}<h1>Kettles</h1>"))


@pytest.mark.parametrize("victim", ["browser", "driver"])
def test_a_browser_that_dies_while_the_page_opens_ends_the_wait(victim, site, monkeypatch):
    monkeypatch.setattr(session, "OPENING_LIMIT_S", 15)
    others = set(psutil.Process().children())
    with contextlib.closing(session.Session(Access())) as ours:
        ours.wait_until_started()
        (driver,) = set(psutil.Process().children()) - others
        browser = driver.children()
        tab = ours.open(site.add("/", lambda _: threading.Event().wait(60)), DESKTOP)
        for process in browser if victim == "browser" else [driver, *browser]:
            process.kill()
        with pytest.raises(BrowserError):
            tab()


def test_a_callers_page_that_hangs_is_given_up(page, monkeypatch):
    page.set_content("<h1>Kettles</h1>")
    tab = driven.BorrowedTab.of(page)
    monkeypatch.setattr(driven, "ANSWER_LIMIT_S", 0.3)
    with pytest.raises(BrowserError, match="did not answer"):
        tab.send("Runtime.evaluate", {"expression": "new Promise(() => {})", "awaitPromise": True})
    assert page.inner_text("h1") == "Kettles"


@pytest.mark.parametrize("is_ours", [False, True])
def test_a_page_that_leaves_during_a_screenshot_is_gone_and_not_hung(page, site, is_ours, monkeypatch):
    monkeypatch.setattr(driven, "_GRACE_S", 0)
    page.goto(url := site.add("/", "<h1>Kettles</h1>"))
    with opened(url if is_ours else page, None, Access()) as loader, pytest.raises(PageGone):
        overtaken_screenshot(loader.tab())


@pytest.mark.parametrize("scheme", ["dark", "light", "null"])
def test_a_callers_page_keeps_its_own_colour_scheme(scheme, browser):
    asked = "['prefers-color-scheme: dark', 'prefers-reduced-motion'].map((query) => matchMedia(`(${query})`).matches)"
    with browser.new_context(color_scheme=scheme, reduced_motion="reduce") as context:
        page = context.new_page()
        before = page.evaluate(asked)
        with opened(page, None, Access()) as loader:
            loader.tab().set_dark(not before[0])
            assert page.evaluate(asked) == [not before[0], True]
        assert page.evaluate(asked) == before
        page.emulate_media(color_scheme="light" if before[0] else "dark")
        assert page.evaluate(asked)[0] != before[0]


def test_a_local_site_gets_its_scripts_whatever_the_system_calls_them(tmp_path, monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_: ("text/plain", None))
    (tmp_path / "index.html").write_text("<!doctype html><script type=module src=app.js></script>")
    (tmp_path / "app.js").write_text("document.body.innerHTML = '<h1>Ran</h1>'")
    assert [each.text for each in vflow_live.inspect(tmp_path).components] == ["Ran"]


def test_windows_gets_a_loop_that_can_start_processes(monkeypatch):
    monkeypatch.setattr(session.asyncio, "ProactorEventLoop", lambda: "proactor", raising=False)
    monkeypatch.setattr(session.sys, "platform", "win32")
    assert session._new_loop() == "proactor"


def test_a_slow_script_that_a_click_asks_for_is_waited_for(site):
    site.add("/menu.js", "document.body.innerHTML = '<h1>Menu</h1>'", mime="text/javascript", delay=3)
    url = site.add("/", "<button onclick=\"import('/menu.js')\">Open</button>")
    assert [each.text for each in vflow_live.inspect(url, access=Access(click=["button"])).components] == ["Menu"]

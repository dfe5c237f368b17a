"""The snippet in browsers that the test starts itself: Playwright turns off prerendering and the back-forward cache,
and cannot drive a stock Firefox or WebKit. The pages report to the test's server, and fetch their next step from it."""

import contextlib
import json
import queue
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.support import large_edits
from tests.support.ab_pages import SIZE, SIZES, html, made_on
from tests.support.pages import FIXTURES
from vflow_live.browser.chromium import QUIET_FLAGS, find

PATIENCE_S = 90
REPORTER = f"""<script>
    async function report(why) {{
        await new Promise((resolve) => setTimeout(resolve));
        const events = (window.dataLayer ?? []).map((each) => [each.goal ?? "exposure", each.variant, each.visitor]);
        const state = {{ why, path: location.pathname, size: {SIZE}, events, firstSize, answer: window.answer }};
        await fetch("/report", {{ headers: {{ "X-Report": JSON.stringify(state) }} }});
        if (!document.prerendering) eval(await (await fetch("/next")).text());
    }}
    const how = (event) => (event.persisted ? "restored" : document.prerendering ? "unseen" : "loaded");
    addEventListener("pageshow", (event) => report(how(event)));
    document.addEventListener("prerenderingchange", () => report("opened"));
</script>"""


class Remote:
    def __init__(self, site):
        self.reports, self.steps = queue.Queue(), queue.Queue()
        fresh = {"Cache-Control": "no-cache"}
        site.add("/report", lambda headers: self.reports.put(json.loads(headers["X-Report"])) or "", headers=fresh)
        site.add("/next", lambda _: self.steps.get(timeout=PATIENCE_S), headers=fresh)

    def heard(self):
        return self.reports.get(timeout=PATIENCE_S)

    def go(self, script):
        self.steps.put(script)
        return self.heard()

    def do(self, script):
        return self.go(f"{script}; report('done')")


@pytest.fixture
def start(site, tmp_path, browser):
    """Opens a URL. Whatever the browser asks of any other host goes to `site`, as its proxy, and is refused there."""
    started = []

    def command(name, profile):
        if name == "chromium":
            program = find() or browser.browser_type.executable_path
            proxy = f"--proxy-server=127.0.0.1:{site.server_port}"
            own = ["--no-sandbox", "--no-first-run", "--window-size=1280,800", "--remote-debugging-port=0"]
            # A machine that is short of memory would not prerender.
            more = ",Prerender2MemoryControls,BackForwardCacheMemoryControls"
            flags = [flag + more * flag.startswith("--disable-features") for flag in QUIET_FLAGS]
            return [program, "--headless", *own, *flags, proxy, f"--user-data-dir={profile}"]
        if name == "webkit":
            started.append(
                screen := psutil.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE)
            )
            with screen.stdout:
                display = f"DISPLAY=:{int(screen.stdout.readline())}"
            program = max(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"))
            settings = [display, f"HOME={profile}", "GDK_BACKEND=x11", "WEBKIT_DISABLE_COMPOSITING_MODE=1"]
            proxy = [f"--proxy=http://127.0.0.1:{site.server_port}", "--ignore-host=127.0.0.1"]
            return ["env", *settings, program, "--geometry=1280x800", *proxy]
        program = shutil.which("firefox-esr") or "firefox"
        settings = {"network.proxy.type": 1, "network.proxy.failover_direct": False, "network.dns.disabled": True}
        settings |= {"network.proxy.allow_bypass": False, "network.connectivity-service.enabled": False}
        settings |= {"termsofuse.bypassNotification": True, "datareporting.policy.dataSubmissionEnabled": False}
        for kind in ("http", "ssl"):
            settings |= {f"network.proxy.{kind}": "127.0.0.1", f"network.proxy.{kind}_port": site.server_port}
        lines = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in settings.items())
        (profile / "user.js").write_text("".join(lines))
        return [program, "--headless", "--no-remote", "--profile", profile]

    def open_url(name, url):
        remote = Remote(site)
        (profile := tmp_path / "profile").mkdir()
        started.append(
            psutil.Popen([*command(name, profile), url], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        )
        return remote

    yield open_url
    for process in reversed(started):
        for each in [*process.children(recursive=True), process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.terminate() if process.args[0] == "Xvfb" else each.kill()  # it takes its lock file along
        process.wait()


def names(state):
    return [event[0] for event in state["events"]]


def prerender(*paths):
    rules = json.dumps({"prerender": [{"urls": paths}]})
    element = f"Object.assign(document.createElement('script'), {{ type: 'speculationrules', text: '{rules}' }})"
    return f"document.head.append({element})"


def test_a_prerendered_page_counts_only_once_it_is_opened(snippet, site, start):
    head = snippet(urls=["/shop/*"], goal_urls=["/thanks"]) + REPORTER
    site.add("/shop/lamp", html(head))
    site.add("/thanks", html(head + "<script>vflow.goal('paid')</script>"))
    remote = start("chromium", site.add("/", html(head)))
    remote.heard()

    def prerendered(path):
        states = {state["why"]: state for state in (remote.do(prerender(path)), remote.heard())}
        assert (states["unseen"]["path"], states["unseen"]["events"]) == (path, [])

    prerendered("/shop/lamp")
    assert remote.do("window.answer = localStorage.length")["answer"] == 0
    (exposure,) = remote.do("history.pushState(null, '', '/shop/desk')")["events"]
    opened = remote.go("location = '/shop/lamp'")
    assert (opened["why"], opened["events"], opened["size"]) == ("opened", [exposure], SIZES[exposure[1]])
    prerendered("/thanks")
    opened = remote.go("location = '/thanks'")
    assert (opened["why"], opened["events"]) == ("opened", [[goal, *exposure[1:]] for goal in ("page", "paid")])


def test_a_page_from_the_back_forward_cache_knows_of_a_later_exposure_and_repeats_nothing(snippet, site, start):
    text = html(snippet(urls=["/shop"], goal_urls=["/cart"], goal_click=".buy") + REPORTER)
    site.add("/shop", text)
    remote = start("chromium", site.add("/cart", text))
    assert remote.heard()["events"] == []
    (exposure,) = remote.go("document.body.append(a = document.createElement('a')); a.href = '/shop'; a.click()")[
        "events"
    ]
    back = remote.go("history.back()")
    assert (back["why"], back["events"]) == ("restored", [["page", *exposure[1:]]])
    assert names(remote.do("document.querySelector('.buy').click()")) == ["page", "click"]
    again = remote.go("history.forward()")
    assert (again["why"], again["events"], again["size"]) == ("restored", [exposure], SIZES[exposure[1]])
    assert names(remote.go("history.back()")) == ["page", "click"]


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_the_snippet_in_other_engines(snippet, site, start, engine):
    text = html(snippet(urls=["/shop"], goal_urls=["/thanks"], goal_click=".buy") + REPORTER)
    remote = start(engine, site.add("/shop", text))
    first = remote.heard()
    (exposure,) = first["events"]
    size = SIZES[exposure[1]]
    assert first["firstSize"] == first["size"] == size != SIZES["control"]
    for change in ("document.adoptedStyleSheets = [new CSSStyleSheet()]", "document.adoptedStyleSheets.length = 0"):
        assert remote.do(change)["size"] == size
    left = remote.do("document.querySelector('.buy b').click(); history.pushState(null, '', '/thanks')")
    assert (names(left), left["size"]) == (["exposure", "click", "page"], SIZES["control"])
    assert remote.go("location = '/shop?again'")["events"] == [exposure]
    preview = remote.go("location = '/shop?vflow=B'")
    assert (preview["size"], preview["events"]) == (SIZES["b"], [])


STYLES = """[...document.querySelectorAll("body *:not(script)")].flatMap((element) => {
    const style = getComputedStyle(element);
    return [style.fontSize, style.fontWeight, style.color, style.backgroundColor, style.padding];
})"""
RULES = """(function count(parent) {
    return [...(parent.cssRules ?? [])].reduce((sum, rule) => sum + 1 + count(rule), 0);
})(document.adoptedStyleSheets[0])"""


def changes(looks):
    """Each variant's count of rules, and the styles that it changes. The browsers' own defaults differ."""
    _, control = looks["control"]
    return {
        name: (rules, {place: style for place, style in enumerate(styles) if style != control[place]})
        for name, (rules, styles) in looks.items()
    }


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_other_engines_read_our_stylesheets_as_chromium_does(vflow, site, start, page, tmp_path, engine):
    shop = FIXTURES / "sites/plain.html"
    path = ["--path", ".price", "--path", ".buy"]
    made = vflow("variants", shop, *path, "--count", 2, "--no-sandbox", "--json")
    url = site.add("/")
    made_on(tmp_path / "vflow-out", url)
    links = vflow("ab", "export", "vflow-out", "--to", "snippet", "--json")["previews"]
    text = shop.read_text("utf-8") + (tmp_path / "vflow-out/snippet.html").read_text()
    site.add("/", text)
    expected = {}
    for name, link in links.items():
        page.goto(link)
        expected[name] = page.evaluate(f"[{RULES}, {STYLES}]")
    assert len({str(each) for each in expected.values()}) == len(made["variants"]) + 1 > 1

    site.add("/", f"{text}<script>var firstSize</script>{REPORTER}")
    remote = start(engine, url)
    remote.heard()
    found = {}
    for name, link in links.items():
        remote.go(f"location = '{link}'")
        found[name] = remote.do(f"window.answer = [{RULES}, {STYLES}]")["answer"]
    assert changes(found) == changes(expected)


PAUSE = f'<script src="/slow.js"></script><script>(window.early ??= []).push({large_edits.VALUES})</script>'
SIZED = ("grid-template-columns", "inset", "width", "padding-inline", "padding-bottom")
"""These follow from the layout, which changes as the page arrives, or are room for a bar."""


@pytest.mark.parametrize(("engine", "ways"), [("chromium", 2), ("webkit", 2), ("firefox", 1)])
def test_each_edit_holds_from_its_elements_first_paint(folder, snippet, site, start, page, engine, ways):
    """In Firefox, only the snippet can tell that the page is still arriving."""
    site.add("/slow.js", mime="text/javascript", delay=0.03, headers={"Cache-Control": "no-store"})
    page.goto(site.add("/", large_edits.markup()))
    plain = page.evaluate(large_edits.VALUES)
    (folder / "variant-a.css").write_text(css := large_edits.stylesheet(page).replace(" and (pointer: fine)", ""))
    heads = [snippet(weights="1,1000000,1"), f"<link rel=stylesheet href={site.add('/a.css', css, mime='text/css')}>"]
    reporter = f"<script>var firstSize</script>{REPORTER}"
    remote = start(engine, site.add("/", large_edits.markup(reporter)))
    remote.heard()
    control = remote.do(f"window.answer = {large_edits.VALUES}")["answer"]
    assert control.keys() == plain.keys()
    for head in heads[:ways]:
        for name in ("repairs", "returns"):
            text = large_edits.markup(head + reporter, PAUSE).replace("id=repairs", f"id={name}")
            remote.go(f"location = '{site.add(f'/{name}', text)}'")
            early, last = remote.do(f"window.answer = [early, {large_edits.VALUES}]")["answer"]
            if name == "returns":  # another page of the site
                assert last == control
                continue
            assert [key for key, value in last.items() if value and value == control[key]] == []
            for values in early:
                assert [key for key, value in values.items() if value != last[key] and not key.endswith(SIZED)] == []

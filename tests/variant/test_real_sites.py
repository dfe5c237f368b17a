"""What real sites do to a tool like this, a fixture for each."""

import json
import socket
import subprocess
import time

import pytest

import vflow_live
from tests.support.pages import PATH, font_size, serve, style
from vflow_live import Access, InputError
from vflow_live.browser.chromium import QUIET_FLAGS, find


def assert_works_on_a_new_load(page, url, variant, price=".price"):
    assert variant.match_rate.after > 1.05 * variant.match_rate.before
    page.goto(url)
    page.wait_for_selector("h1")
    before = font_size(page, price)
    page.evaluate(
        """(css) => { const sheet = new CSSStyleSheet(); document.adoptedStyleSheets = [sheet];
        sheet.replaceSync(css + "* { transition: none !important }") }""",
        variant.css,
    )
    assert font_size(page, price) > before
    assert all(page.locator(edit.selector).count() for edit in variant.edits)


@pytest.mark.parametrize("name", ["client-rendered", "transitions", "carousel", "rtl", "scroller"])
def test_a_stylesheet_is_found(page, site, name):
    url = serve(site, name)
    page.goto(url)
    assert_works_on_a_new_load(page, url, vflow_live.optimize(page, PATH))


def test_a_strict_content_security_policy_is_no_obstacle(page, site):
    url = serve(site, "plain", headers={"Content-Security-Policy": "default-src 'none'; style-src 'self'"})
    page.goto(url)
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    variant = vflow_live.optimize(page, [".price", "h1", "text=Buy now"])
    assert not complaints
    assert_works_on_a_new_load(page, url, variant)


def test_patched_built_ins_do_not_reach_the_injector(page, site):
    results = []
    for name in ("plain", "patched"):
        page.goto(serve(site, name))
        results.append(vflow_live.optimize(page, PATH).css)
    assert results[0] == results[1] != ""


def test_selectors_never_rest_on_names_that_change(page, site):
    url = serve(site, "generated-names")
    variant = vflow_live.optimize(url, ["[data-part=price]", "h1", "button"])
    assert not any(name in edit.selector for edit in variant.edits for name in ("zz", "css-"))
    assert_works_on_a_new_load(page, url, variant, "[data-part=price]")


def test_utility_names_survive_being_written(page, site):
    url = serve(site, "tailwind")
    page.goto(url)
    assert_works_on_a_new_load(page, url, vflow_live.optimize(page, ["text=$49", "h1", "button"]), "text=$49")


def test_rules_beat_important_ones_wherever_they_are_linked(page, site):
    url = serve(site, "important")
    page.goto(url)
    variant = vflow_live.optimize(page, [".buy", "h1"], only="size")
    assert any(
        "Buy now" in dropped.description and "!important" in dropped.reason for dropped in variant.optimization.dropped
    )
    variant = vflow_live.optimize(page, PATH)
    page.goto(url)
    page.evaluate(
        "css => document.head.prepend(Object.assign(document.createElement('style'), {textContent: css}))", variant.css
    )
    assert font_size(page, ".price") > 16


def test_a_path_below_the_fold_is_scrolled_to(page, site):
    page.goto(serve(site, "long"))
    variant = vflow_live.optimize(page, [".trial", "h2"])
    assert len(variant.optimization.after) == 1
    assert variant.match_rate.after > variant.match_rate.before
    assert page.evaluate("scrollY") == 0


def test_a_path_longer_than_a_screen_is_optimized_at_both_ends(page, site):
    page.goto(serve(site, "long"))
    page.locator(".trial").evaluate("(trial) => trial.insertAdjacentHTML('beforebegin', '<p class=fee>$5</p>')")
    variant = vflow_live.optimize(page, [".price", "h1", "h2", ".fee"], only="size,colour")
    (before,), (after,) = variant.optimization.before, variant.optimization.after
    assert [after.components[n].text for n in after.path] == ["$49", "Tea, sooner", "Try it at home", "$5"]
    assert all(after.forecast.steps[step] > 1.02 * before.forecast.steps[step] for step in (0, 3))
    assert any("below the fold" in note for note in variant.notes)


def test_a_banner_is_never_clicked_unasked_and_stays_out_of_the_stylesheet(page, site):
    url = serve(site, "cookies")
    page.goto(url)
    with pytest.raises(InputError, match=r"covered.*--hide"):
        vflow_live.optimize(page, PATH)
    hidden = vflow_live.optimize(page, PATH, access=Access(hide=["#consent"]))
    assert page.is_visible("#consent")
    assert "/agreed" not in [path for path, _ in site.requests]
    clicked = vflow_live.optimize(url, PATH, access=Access(click=["text=Agree"]))
    assert "/agreed" in [path for path, _ in site.requests]
    assert clicked.css == hidden.css != ""
    assert "consent" not in hidden.css


def test_what_no_stylesheet_reaches_still_draws_attention(page, site):
    page.goto(serve(site, "sealed"))
    attention = vflow_live.inspect(page, regions=["900,500,200,200"])
    assert [each.kind for each in attention.components][-3:] == ["image", "image", "region"]
    assert "$49" in [each.text for each in attention.components]
    assert (attention.order.sum(axis=1) > 0).all()
    variant = vflow_live.optimize(page, PATH)
    assert variant.edits
    assert not any("Enlarge “$49" in edit.description for edit in variant.edits)
    assert any("shadow root" in note for note in variant.notes)


def test_logins_go_to_the_target_alone_and_reach_no_output(site, new_site, tmp_path):
    other = new_site()
    site.add("/moved.png", status=302, headers={"Location": other.add("/moved.png")})
    serve(site, "plain")
    members = site.routes["/plain.html"][0] + f'<img src="{other.add("/direct.png")}"><img src="/moved.png">'
    members += '<input type="password" value="hunter-two">'
    let_in = lambda headers: headers["X-Key"] == "open-sesame" and "biscuit-crumb" in headers["Cookie"]  # noqa: E731
    url = site.add("/members", lambda headers: members if let_in(headers) else "<p>Log in</p>")
    cookie = {"name": "session", "value": "biscuit-crumb", "url": url}
    (tmp_path / "login.json").write_text(json.dumps({"cookies": [cookie], "origins": []}))
    access = Access(storage_state=tmp_path / "login.json", headers={"X-Key": "open-sesame"})
    secret_url = url.replace("//", "//me:swordfish@") + "?token=tok-tok"
    vflow_live.inspect(secret_url, PATH, access=access).save(tmp_path / "out")
    assert {path for path, _ in other.requests} == {"/direct.png", "/moved.png"}
    assert not any(headers["X-Key"] for _, headers in other.requests)
    written = b"".join(file.read_bytes() for file in (tmp_path / "out").iterdir())
    assert not any(word in written for word in (b"sesame", b"biscuit", b"swordfish", b"hunter-two", b"tok-tok"))


def test_an_open_browser_keeps_its_tab(browser, site, tmp_path):
    url = serve(site, "plain")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    flags = ["--headless", "--no-sandbox", f"--remote-debugging-port={port}", f"--user-data-dir={tmp_path}"]
    program = find() or browser.browser_type.executable_path
    with subprocess.Popen([program, *flags, *QUIET_FLAGS, url], stderr=subprocess.DEVNULL) as theirs:
        try:
            for _ in range(600):
                if len(site.requests) >= 2:
                    break
                time.sleep(0.05)
            variant = vflow_live.optimize(url, PATH, access=Access(attach=str(port)))
            assert variant.edits
            assert variant.optimization.verification.kind == "in place"
            assert [path for path, _ in site.requests].count("/plain.html") == 1
            tab = browser.browser_type.connect_over_cdp(f"http://127.0.0.1:{port}").contexts[0].pages[0]
            assert (tab.url, style(tab, "h1", "font-size")) == (url, "28px")
        finally:
            theirs.terminate()

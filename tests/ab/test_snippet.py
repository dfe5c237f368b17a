"""The exported snippet, in Chromium."""

import gzip
from collections import Counter

import pytest
from scipy import stats

from tests.support.ab_pages import SIZE, SIZES, html, made_on, shown
from vflow_live.ab.exporting import export

BLOCK_STORAGE = (
    "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })"
)


def events(page):
    return [(event["event"], event["variant"], event["goal"]) for event in page.evaluate("window.dataLayer ?? []")]


def test_the_script_with_two_small_stylesheets_is_small(snippet):
    script = snippet(name=None, urls=["/pricing"], goal_click=".buy").encode()
    assert len(script) < 4000
    assert len(gzip.compress(script)) < 2000


def test_the_browser_reads_the_embedded_stylesheet_as_it_reads_the_file(snippet, folder, page, site):
    css = r"""
        @media (min-width: 360px) and (prefers-color-scheme: dark) {
          /* A comment */
          #\31 23 .md\:w-1\/2 :not(:hover, .a .b), .\32  b > [title="a  /* b */ ;}"] { color: #aabbcc !important; }
          html:not(#\#) .größe :is(p, li):nth-child(2n + 1 of .x) { margin: calc(1rem + 2px) -1px !important; }
        }
        @media (400px <= width < 900px) { p::after { content: "{% \" %}"; width: clamp(1px, 2vw - 1px, 3em); } }
    """
    (folder / "variant-a.css").write_text(css, "utf-8")
    page.goto(site.add("/", html(snippet())) + "?vflow=a")
    rules = "(sheet) => [...sheet.cssRules].map((rule) => rule.cssText)"
    expected = page.evaluate(f"(css) => new CSSStyleSheet().replace(css).then({rules})", css)
    assert "".join(expected).count("{") == 6
    assert page.evaluate(f"({rules})(document.adoptedStyleSheets[0])") == expected


def test_a_visitor_sees_one_variant_from_the_first_paint_and_on_every_return(snippet, page, site, strays):
    url = site.add("/", html(snippet()))
    seen = set()
    for _ in range(4):
        page.goto(url)
        (event,) = page.evaluate("dataLayer")
        assert (event["event"], event["experiment"]) == ("vflow_exposure", "hero")
        assert page.evaluate("firstSize") == SIZES[event["variant"]] != SIZES["control"]
        seen.add((event["visitor"], event["variant"]))
    assert len(seen) == 1
    assert ({path for path, _ in site.requests}, strays) == ({"/"}, [])


def test_consecutive_ids_are_split_by_weight_and_independently_in_each_experiment(snippet, page, site):
    page.goto(site.add("/", html("")))
    assign = """script => {
        const run = new Function("window", "document", "history", "localStorage", "addEventListener", script);
        return Array.from({ length: 3000 }, (_, id) => {
            const win = { vflow: { visitor: id + 1 } };
            run(win, { adoptedStyleSheets: [] }, {}, {}, () => {});
            return win.dataLayer[0].variant;
        });
    }"""
    first, again, second = (
        page.evaluate(assign, snippet(name=name, weights="6,3,1")[len("<script>") : -len("</script>\n")])
        for name in ("t1", "t1", "t2")
    )
    assert first == again
    shares, pairs = {"control": 0.6, "a": 0.3, "b": 0.1}, Counter(zip(first, second, strict=True))
    assert len(pairs) == 9
    assert stats.chisquare(list(pairs.values()), [3000 * shares[x] * shares[y] for x, y in pairs]).pvalue > 0.01


def test_it_follows_client_side_navigation(snippet, page, site):
    page.goto(site.add("/", html(snippet(urls=["/products/*"], goal_urls=["/thanks"]))))
    page.evaluate("history.pushState(null, '', '/thanks')")
    assert (shown(page), events(page), page.evaluate("localStorage.length")) == ("control", [], 0)
    page.evaluate("history.pushState(null, '', '/products/lamp')")
    variant = shown(page)
    assert variant != "control"
    page.evaluate("history.pushState(null, '', '/thanks')")
    assert shown(page) == "control"
    page.go_back()
    assert shown(page) == variant
    page.evaluate("history.replaceState(null, '', '/about')")
    assert shown(page) == "control"
    page.evaluate(
        """navigation.onnavigate = (event) => event.intercept(); navigation.navigate("/products/2").finished"""
    )
    assert shown(page) == variant
    assert events(page) == [("vflow_exposure", variant, None), ("vflow_goal", variant, "page")]


def test_goals_count_on_later_pages(snippet, page, site):
    text = html(snippet(urls=["/"], goal_click=".buy", goal_urls=["/thanks"]))
    page.goto(site.add("/", text))
    variant = shown(page)
    page.evaluate("() => { document.querySelector('.buy').onclick = (event) => event.stopPropagation() }")
    page.click(".other")
    page.click(".buy b")
    assert events(page)[1:] == [("vflow_goal", variant, "click")]
    page.goto(site.add("/thanks", text))
    page.evaluate("vflow.goal('paid')")
    assert shown(page) == "control"
    assert events(page) == [("vflow_goal", variant, "page"), ("vflow_goal", variant, "paid")]


@pytest.mark.parametrize("variant", SIZES)
def test_a_preview_shows_the_variant_and_records_nothing(snippet, page, site, variant):
    page.goto(site.add("/", html(snippet(goal_click=".buy"))) + f"?vflow={variant}")
    page.click(".buy")
    assert (shown(page), events(page), page.evaluate("localStorage.length")) == (variant, [], 0)


@pytest.mark.parametrize(
    ("address", "variant"),
    [("/?vflow=A", "a"), ("/?x=1&VFLOW=b#top", "b"), ("/#/cart?vflow=b", "b"), ("/not-tested?vflow=a", "a")],
)
def test_a_preview_works_however_it_is_typed_and_wherever_it_is_opened(snippet, page, site, address, variant):
    text = html(snippet(urls=["/"]))
    site.add("/not-tested", text)
    page.goto(site.add("/", text)[:-1] + address)
    page.evaluate("vflow.goal()")
    assert shown(page) == variant
    page.evaluate("history.pushState(null, '', '/about')")
    assert shown(page) == "control"
    page.evaluate("history.pushState(null, '', '/')")
    assert (shown(page), events(page), page.evaluate("localStorage.length")) == (variant, [], 0)


@pytest.mark.parametrize("asked", ["d", "constructor", ""])
def test_an_unknown_preview_is_explained_and_never_counts(snippet, page, site, asked):
    with page.expect_console_message() as said:
        page.goto(site.add("/", html(snippet(goal_click=".buy"))) + f"?vflow={asked}")
    page.click(".buy")
    assert said.value.text == "hero: to preview, open ?vflow=control or a or b"
    assert (shown(page), events(page), page.evaluate("localStorage.length")) == ("control", [], 0)


@pytest.mark.parametrize("to", ["snippet", "posthog", "growthbook"])
def test_a_page_on_disk_has_previews_and_says_so(folder, tmp_path, page, to):
    file = tmp_path / "my page é.html"
    file.touch()
    made_on(folder, file)
    links = export(folder, to, tmp_path / "out", urls=["/pricing"])["previews"]
    file.write_text(html((tmp_path / f"out/{to}.html").read_text()))
    with page.expect_console_message(lambda message: "?vflow=" in message.text):
        page.goto(file.as_uri())
    for variant in SIZES:
        page.goto(links[variant])
        assert (shown(page), events(page)) == (variant, [])


RIVAL = "const rival = new CSSStyleSheet(); rival.replaceSync('h1 { font-size: 20px !important; color: red }');"
COLOUR = "getComputedStyle(document.querySelector('h1')).color"


@pytest.mark.parametrize("tests", [1, 2])
@pytest.mark.parametrize(
    ("change", "is_red"),
    [
        ("document.adoptedStyleSheets = [rival]", True),
        ("document.adoptedStyleSheets = [...document.adoptedStyleSheets, rival]", True),
        ("document.adoptedStyleSheets = new Set([rival])", True),
        ("held.push(rival)", True),
        ("held.splice(0, held.length, rival)", True),
        ("held.length = 0", False),
        ("held.push(rival); held.pop()", False),
        ("held.push(rival); document.adoptedStyleSheets = held.filter((each) => each !== rival)", False),
        ("try { document.adoptedStyleSheets = [1] } catch { held.unshift(rival) }", True),
    ],
)
def test_the_variant_outlasts_the_sites_own_adopted_sheets(snippet, page, site, tests, change, is_red):
    page.goto(site.add("/", html(snippet() + snippet(name="other", weights="1000000,1,1") * (tests - 1))))
    size = page.evaluate(f"() => {{ {RIVAL} const held = document.adoptedStyleSheets; {change}; return {SIZE} }}")
    assert size == SIZES[events(page)[0][1]] != SIZES["control"]
    assert (page.evaluate(COLOUR) == "rgb(255, 0, 0)") is is_red


def test_the_variant_comes_back_where_a_session_recorder_has_taken_over(snippet, page, site):
    page.goto(site.add("/", html(snippet())))
    page.evaluate("""() => {
        const key = "adoptedStyleSheets";
        Object.defineProperty(document, key, Object.getOwnPropertyDescriptor(Document.prototype, key));
        document[key] = [];
    }""")
    page.wait_for_function(f"{SIZE} != 20")
    assert shown(page) == events(page)[0][1]


def test_a_tab_counts_once_it_is_looked_at(snippet, page, site):
    page.add_init_script("Object.defineProperty(document, 'hidden', { value: true, writable: true })")
    page.goto(site.add("/", html(snippet())))
    page.evaluate("vflow.goal('early')")
    variant = shown(page)
    assert (events(page), page.evaluate("localStorage.length")) == ([], 0)
    for hidden in (False, True, False, True):
        page.evaluate("(is) => { document.hidden = is; document.dispatchEvent(new Event('visibilitychange')) }", hidden)
    page.evaluate("vflow.goal('late')")
    goals = [("vflow_goal", variant, name) for name in ("early", "late")]
    assert events(page) == [("vflow_exposure", variant, None), *goals]


def test_it_runs_under_a_strict_policy(snippet, page, site):
    policy = "default-src 'none'; img-src data:; script-src 'nonce-n'; style-src 'nonce-n'; "
    policy += "require-trusted-types-for 'script'"
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    text = html(snippet().replace("<script>", '<script nonce="n">'))
    page.goto(site.add("/", text, headers={"Content-Security-Policy": policy}))
    assert shown(page) != "control"
    assert complaints == []


def test_without_storage_the_visit_still_counts_and_the_sites_id_is_sticky(snippet, page, site):
    page.add_init_script(BLOCK_STORAGE)
    script = snippet(urls=["/"], goal_click=".buy")
    page.goto(site.add("/", html(script)))
    page.click(".buy")
    assert events(page) == [("vflow_exposure", shown(page), None), ("vflow_goal", shown(page), "click")]

    known = html("<script>window.vflow = { visitor: 'u7', onEvent: (event) => (window.got = event) }</script>" + script)
    page.goto(site.add("/", known))
    variant = shown(page)
    page.goto(site.add("/later", known))
    page.evaluate("vflow.goal()")
    expected = {"event": "vflow_goal", "experiment": "hero", "variant": variant, "visitor": "u7", "goal": "goal"}
    assert (page.evaluate("got"), events(page)) == (expected, [])


@pytest.mark.parametrize(
    "fault",
    [
        "window.vflow = { onEvent() { throw Error() } }",
        "window.dataLayer = Object.freeze([])",
        "window.CSSStyleSheet = undefined",
        "crypto.getRandomValues = undefined",
        "document.querySelector = (s) => Document.prototype.querySelector.call(document, s == '.buy' ? '!' : s)",
    ],
)
def test_on_any_failure_the_visitor_sees_the_control_and_the_page_works(snippet, page, site, fault):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(site.add("/", html(f"<script>{fault}</script>" + snippet(goal_click=".buy"))))
    page.evaluate("history.pushState(null, '', '/next'); vflow.goal()")
    assert (page.evaluate("firstSize"), shown(page), events(page), errors) == (20, "control", [], [])
    assert page.evaluate("localStorage.length") == 0


def test_two_tests_share_a_page(snippet, page, site):
    page.goto(site.add("/", html(snippet(name="one") + snippet(name="two"))))
    page.evaluate("vflow.goal()")
    heard = [(event["event"], event["experiment"]) for event in page.evaluate("dataLayer")]
    assert heard == [(event, name) for event in ("vflow_exposure", "vflow_goal") for name in ("one", "two")]


@pytest.mark.parametrize(
    ("target", "tested"),
    [
        ("https://shop.example/lamps?ref=x", "/lamps"),
        ("shop.example", "/"),
        ("https://shop.example/invite/…", "/invite/*"),
        ("localhost:3000/#/cart?x=1", "/#/cart"),
    ],
)
def test_by_default_it_runs_on_the_page_that_was_optimized(folder, tmp_path, target, tested):
    made_on(folder, target)
    assert export(folder, "snippet", tmp_path)["urls"] == [tested]

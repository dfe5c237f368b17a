"""A visit to a live page: the fold, what stays on the screen, blocks, scrollers and devices."""

import pytest

import vflow_live
from tests.support.pages import PATH, fingerprint, serve
from vflow_live import InputError
from vflow_live.measure.devices import devices

LINES = "".join(f'<p style="margin: 70px 0">Line number {n} of the story</p>' for n in range(24))
STYLE = '<!doctype html><meta name=viewport content="width=device-width,initial-scale=1"><body style="margin: 0">'


def shop(gap):
    return f'{STYLE}<h1>Kettle</h1><p>Boils fast</p><div style="height: {gap}px"></div><button>Buy</button>{LINES}'


def seen(attention):
    return {each["text"]: each["seen"] for each in attention.to_dict()["components"]}


def test_blank_space_at_the_end_of_a_page_earns_nothing(page, site):
    page.goto(serve(site, "product"))
    rates = []
    for blank in (100, 700):
        page.add_style_tag(content=f"body {{ padding-bottom: {blank}px }}")
        rates.append(vflow_live.inspect(page, path=[".plus .button"]).to_dict()["match_rate"])
    assert rates[1] == pytest.approx(rates[0], rel=0.02)


def test_below_the_fold_is_lower_and_told_so(page):
    page.set_content(shop(620))
    above = vflow_live.inspect(page, ["h1", "button"])
    page.set_content(shop(900))
    page.evaluate("scrollTo(0, 700)")
    below = vflow_live.inspect(page, ["h1", "button"])
    assert below.to_dict()["match_rate"] < 0.9 * above.to_dict()["match_rate"]
    assert (above.notes, "“Buy” is below the fold" in below.notes[0]) == ([], True)
    assert page.evaluate("scrollY") == 700


def test_numbers_below_the_fold_follow_the_first_screen_and_its_regions(page):
    page.set_content(f'<p style="position: absolute; top: 1000px">First in the markup</p>{shop(0)}')
    components = vflow_live.inspect(page, regions=["600,100,50,50"]).components
    region = next(each.number for each in components if each.kind == "region")
    assert components[0].text == "Kettle"
    assert max(each.box.y for each in components[:region]) < 799 <= min(e.box.y for e in components[region + 1 :])
    again = vflow_live.inspect(page, [0, region + 5], regions=["600,100,50,50"]).to_dict()
    assert again["path"][1]["text"] == components[region + 5].text


@pytest.mark.parametrize("position", ["fixed; top: 0", "sticky; top: 0"])
def test_a_bar_that_stays_is_on_every_screen(page, position):
    rates = []
    for style in ("absolute; top: 0", position):
        page.set_content(f'{STYLE}<nav style="position: {style}; right: 0"><a href=x>Sign up</a></nav>{LINES}')
        rates.append(vflow_live.inspect(page, ["text=number 15 ", "a"]).to_dict()["match_rate"])
    assert rates[0] == 0 < rates[1]


def test_one_component_is_a_goal_and_all_figures_share_its_looks(page, site):
    page.goto(serve(site, "plain"))
    for path, looks in ((".price",), 10), (PATH, 15):
        result = vflow_live.inspect(page, path).to_dict()
        chances = [result["components"][each["number"]]["seen"] for each in result["path"]]
        assert (result["looks"], result["seconds"]) == (looks, looks / 2)
        assert result["match_rate"] <= min(chances) + 1e-6
    alone = seen(vflow_live.inspect(page))["$49"]
    variant = vflow_live.optimize(page, [".price"])
    assert variant.match_rate.before == pytest.approx(alone, rel=0.01)
    assert variant.match_rate.after > 1.1 * alone


def test_a_card_counts_as_its_parts(page):
    card = '<div style="border: 1px solid; padding: 30px; width: 250px"><h3>Plan</h3><p>For teams</p><p>$9</p></div>'
    page.set_content(f'{STYLE}<h1>Prices</h1><main style="display: flex; gap: 30px">{card * 3}</main>')
    parts = vflow_live.inspect(page).to_dict()["components"]
    whole = vflow_live.inspect(page, ["main > :first-child"]).to_dict()["components"]
    assert whole[-1]["first"] == pytest.approx(sum(each["first"] for each in parts[1:4]), rel=1e-3)
    assert max(each["seen"] for each in parts[1:4]) < whole[-1]["seen"] < sum(each["seen"] for each in parts[1:4])


def test_an_app_that_scrolls_inside_is_visited_like_a_page(page):
    page.set_content(f'{STYLE}<nav style="position: fixed; right: 0">Menu</nav>{LINES}')
    plain = seen(vflow_live.inspect(page))
    page.set_content(
        f'{STYLE}<nav style="position: absolute; right: 0">Menu</nav>'
        f'<main style="height: 100vh; overflow: auto">{LINES}</main>'
    )
    assert seen(vflow_live.inspect(page)) == pytest.approx(plain, abs=0.03)


def test_a_component_deep_in_a_small_scroller_is_seldom_found(page):
    page.set_content(f'{STYLE}<h1>Inbox</h1><div style="height: 200px; width: 300px; overflow: auto">{LINES}</div>')
    near, far = (vflow_live.inspect(page, [f"text=number {n} "]) for n in (0, 9))
    assert 0 < far.to_dict()["match_rate"] < 0.2 * near.to_dict()["match_rate"]
    assert "box that scrolls" in far.notes[0]
    assert page.evaluate("document.querySelector('div').scrollTop") == 0


def test_what_appears_on_scrolling_can_be_on_the_path(page):
    page.set_content(
        f'{shop(0)}<h2 style="opacity: 0">Revealed</h2><script>new IntersectionObserver(([seen]) => '
        '{ if (seen.isIntersecting) seen.target.style.opacity = 1 }).observe(document.querySelector("h2"))</script>'
    )
    assert vflow_live.inspect(page, ["h2"]).to_dict()["match_rate"] > 0


def test_what_fades_out_again_on_the_way_back_counts_and_is_left_as_it_was(page):
    page.set_content(
        f"""{shop(0)}<style>h2 {{ opacity: 0 }} .in {{ opacity: 1 }}</style><h2>Revealed</h2><script>
        new IntersectionObserver(([seen]) => seen.target.classList.toggle("in", seen.isIntersecting))
          .observe(document.querySelector("h2"))</script>"""
    )
    assert vflow_live.inspect(page, ["h2"]).to_dict()["match_rate"] > 0
    assert page.evaluate("[getComputedStyle(document.querySelector('h2')).opacity, document.getAnimations()]") == [
        "0",
        [],
    ]


@pytest.mark.parametrize("hidden", ["opacity: 0", "visibility: hidden"])
def test_what_a_slow_script_reveals_well_within_the_screen_is_photographed_whole(hidden, page):
    blocks = f'<p style="height: 300px; margin: 0; background: #000; {hidden}"></p>' * 6
    page.set_content(
        f"""<body style="margin: 0"><h1 style="height: 900px; margin: 0">Night</h1>{blocks}
        <h2 style="height: 400px">End</h2>
        <script>onscroll = () => setTimeout(() => document.querySelectorAll("p").forEach((block) => {{
          const {{ top, bottom }} = block.getBoundingClientRect();
          if (top < innerHeight - 160 && bottom > 0) block.style.opacity = block.style.visibility = "";
        }}), 120)</script>"""
    )
    assert vflow_live.inspect(page).screenshot[900:2700, 600].max() == 0


def test_what_fades_in_a_frame_after_it_is_scrolled_to_is_photographed_whole(page):
    blocks = '<p style="height: 720px; margin: 0; background: #000; opacity: 0"></p>' * 5
    page.set_content(
        f"""{STYLE}<h1 style="position: absolute; color: #fff">Night</h1>{blocks}<h2>The end</h2><script>
        const fade = (each) => each.animate({{ opacity: 1 }}, {{ duration: 9000, fill: "forwards" }});
        const observer = new IntersectionObserver((all) =>
          all.forEach((each) => each.isIntersecting && requestAnimationFrame(() => fade(each.target))));
        document.querySelectorAll("p").forEach((each) => observer.observe(each))</script>"""
    )
    assert vflow_live.inspect(page).screenshot[:3600, 900].max() == 0


def test_a_page_that_reads_from_the_right_is_mirrored(page):
    chances = []
    for direction in ("ltr", "rtl"):
        page.set_content(
            f'<body dir={direction} style="display: flex; justify-content: space-between"><p>HOH</p><p>HOH</p>'
        )
        attention = vflow_live.inspect(page)
        chances.append([each["first"] for each in attention.to_dict()["components"]])
    assert chances[1] == pytest.approx(chances[0], abs=0.05)
    assert "assumption" in attention.notes[0]


FACTS = "<p id=p></p><script>p.append([innerWidth, devicePixelRatio, 'ontouchstart' in window])</script>"


def test_a_phone_is_a_phone_to_the_page_and_to_its_server(site):
    url = site.add("/", lambda headers: f"{STYLE}<h1>{'iPhone' in headers['User-Agent']}</h1>{FACTS}")
    attention = vflow_live.inspect(url, viewport=" iphone  14")
    assert [each.text for each in attention.components] == ["True", "390,3,true"]
    assert "On iPhone 14 these predictions are outside" in attention.notes[0]


def test_a_page_without_a_viewport_tag_is_zoomed_out(site):
    attention = vflow_live.inspect(site.add("/", FACTS), viewport="phone")
    assert attention.components[0].text.startswith("980,")
    assert "zoomed out" in attention.notes[1]


def test_content_too_wide_for_a_phone_leaves_the_screen_as_it_is(site):
    url = site.add("/", f'{STYLE}<div style="width: 900px; height: 60px"></div><h1 style="color: red">Kettle</h1>')
    attention = vflow_live.inspect(url, viewport="phone")
    x, y, w, h = map(int, attention.components[0].box)
    assert attention.screenshot.shape == (664, 390, 3)
    assert attention.screenshot[y : y + h, x : x + w, 1].min() < 50


def test_each_device_gets_its_own_page_rate_and_notes(site):
    plain = serve(site, "plain")
    site.add(
        "/",
        lambda headers: site.routes["/plain.html"][0].replace(
            "$49", "$48" if "iPhone" in headers["User-Agent"] else "$49"
        ),
    )
    result = vflow_live.optimize(plain.removesuffix("plain.html"), PATH, viewport=["desktop", "phone"]).to_dict()
    desktop, phone = result["screens"]
    assert [each["before"]["path"][0]["text"] for each in result["screens"]] == ["$49", "$48"]
    assert desktop["match_rate"]["after"] == result["match_rate"]["after"] != phone["match_rate"]["after"]
    assert ["outside the desktop" in " ".join(each["notes"]) for each in result["screens"]] == [False, True]
    assert {edit["viewport"] for edit in result["edits"]} == {"1280x800", "iPhone 14"}


def test_a_callers_page_is_shown_as_a_phone_and_given_back(page):
    page.set_content(
        f"{STYLE}<style>@media (pointer: coarse) {{ p {{ display: none }} }}</style><h1>Kettle</h1><p>Hover</p>"
    )
    facts = "[navigator.userAgent, navigator.maxTouchPoints, devicePixelRatio]"
    before = fingerprint(page), page.evaluate(facts)
    attention = vflow_live.inspect(page, viewport="phone")
    assert ([each.text for each in attention.components], attention.screenshot.shape[1]) == (["Kettle"], 390)
    assert "not loaded again" in attention.notes[0]
    assert (fingerprint(page), page.evaluate(facts)) == before


def test_an_unknown_device_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'Pixel 7'"):
        devices("Pixl 7")


@pytest.mark.parametrize(
    "below", ["<p style='margin-top: 1500px'>Made to last</p>", "<div style='height: 900px'></div>"]
)
def test_a_path_rates_the_same_however_far_down_the_page_is_measured(below, page):
    top = "<h1 style='margin: 90px'>A quiet kettle</h1><p>It boils a litre</p><p id=price style='margin: 200px'>$49</p>"
    page.set_content(f"<!doctype html>{top}<button>Buy now</button>{below}")
    path = ["h1", "#price", "button"]
    whole = vflow_live.inspect(page, path).to_dict()["match_rate"]
    assert vflow_live.optimize(page, path, lock=["body"]).match_rate.before == pytest.approx(whole, rel=0.01)


FOLDING = f"""{STYLE}<style>header {{ height: 260px; transition: height .3s }} header.small {{ height: 50px }}
header.gone {{ translate: 0 -100% }}</style>
<header>Menu</header><h1>Kettle</h1><p>Boils fast</p><div style="height: 300px"></div><button>Buy</button>{LINES}"""
STUCK = {
    "waits for a transition": """let busy; onscroll = () => {
        if (busy || header.classList.contains("small") === scrollY > 0) return;
        busy = true; header.classList.toggle("small") };
        header.ontransitionend = () => { busy = false }""",
    "waits for a scroll upwards": """let last = 0; onscroll = () => {
        if (scrollY >= 50) header.classList.toggle("gone", scrollY > last); last = scrollY }""",
    "folds for good": """onscroll = () => scrollY && header.classList.add("small")""",
}
DRIFTING = {
    "shrinks": "header.style = scrollY ? 'height: 50px' : ''",
    "becomes fixed": "header.style = scrollY ? 'position: fixed; top: 0' : ''",
    "grows": "header.style = scrollY ? 'height: 400px' : ''",
}
DECOYS = {
    "a sidebar": (
        "<aside style='float: right; width: 200px'><div style='height: 900px'></div><hr></aside>",
        "document.querySelector('aside').style.paddingTop = scrollY + 'px'",
    ),
    "a closed menu": (
        "<nav style='position: absolute; width: 100%; visibility: hidden'><div style='height: 900px'></div><hr></nav>",
        "document.querySelector('nav').style.top = scrollY + 'px'",
    ),
    "parallax": (
        "<figure style='position: relative; height: 0; margin: 0'><div style='height: 900px'></div><p>&nbsp;</figure>",
        "document.querySelector('figure').style.top = scrollY / 2 + 'px'",
    ),
}
LAST = ["p:last-of-type:not(figure *)"]


def scripted(script, more=""):
    html = FOLDING.replace("<h1>", more + "<h1>")
    return f"{html}<script>{{ const header = document.querySelector('header'); {script} }}</script>"


def seen_on(page, html):
    page.goto("about:blank")
    page.set_content(html)
    return seen(vflow_live.inspect(page, LAST))


def test_a_header_that_stays_folded_is_put_back(page):
    plain = seen_on(page, FOLDING)
    for name, script in STUCK.items():
        assert seen_on(page, scripted(script)) == pytest.approx(plain, abs=1e-3), name
        assert page.evaluate("document.querySelector('header').className") == ""


def test_a_class_stays_if_it_reveals_content_or_goes_with_other_changes(page):
    for handler in (
        "document.body.className = 'seen'",
        "header.className = 'pinned'; document.body.style.paddingTop = '260px'",
    ):
        pinned = "<style>.pinned { position: fixed; top: 0; background: tan }</style>"
        seen_on(page, scripted(f"addEventListener('scroll', () => {{ {handler} }}, {{ once: true }})", pinned))
        assert page.locator(".seen, .pinned").count() == 1


def test_a_header_that_changes_on_scrolling_does_not_shift_the_page_under_its_components(page):
    plain = seen_on(page, FOLDING)
    for name, handler in DRIFTING.items():
        assert seen_on(page, scripted(f"onscroll = () => {{ {handler} }}")) == pytest.approx(plain, abs=1e-3), name


@pytest.mark.parametrize("decoy", DECOYS)
def test_what_moves_by_itself_on_scrolling_is_not_taken_for_the_page(decoy, page):
    html, handler = DECOYS[decoy]
    plain = seen_on(page, scripted("", html))
    moving = scripted(f"onscroll = () => {{ {handler}; {DRIFTING['shrinks']} }}", html)
    assert seen_on(page, moving) == pytest.approx(plain, abs=1e-3)


def test_a_check_rates_such_a_page_alike_and_sees_all_of_it(page, tmp_path):
    html, path = scripted(STUCK["folds for good"]), ["p:nth-of-type(4)"]
    page.set_content(html)
    rate = vflow_live.inspect(page, path).to_dict()["match_rate"]
    recorded = vflow_live.check(page, tmp_path, update=True, path=path)
    assert recorded.outcomes[0].match_rate[1] == pytest.approx(rate, rel=0.02)
    assert vflow_live.check(page, tmp_path)
    page.locator("p:nth-of-type(3)").evaluate("(line) => { line.style.color = 'red' }")
    assert not vflow_live.check(page, tmp_path)


@pytest.mark.parametrize("on_return", ["", "else if (folded) header.classList.add('gone')"])
def test_a_check_sees_both_states_of_a_header_whose_script_folds_it_once(on_return, site, tmp_path):
    script = f"""let folded; onscroll = () => {{
        if (scrollY > 200) {{ if (!folded) header.classList.add("small"); folded = true }} {on_return} }}"""
    html = scripted(
        script, "<style>header { background: tan } .small { position: fixed; top: 0; background: teal }</style>"
    )
    html = html.replace(".small { position", "header.small { position")
    vflow_live.check(site.add("/", html), tmp_path, update=True)
    assert vflow_live.check(site.add("/", html), tmp_path)
    for colour in ("tan", "teal"):
        assert not vflow_live.check(site.add("/", html.replace(f"background: {colour}", "background: red")), tmp_path)


def test_what_the_first_scroll_changes_is_no_edits_doing(tmp_path):
    (file := tmp_path / "page.html").write_text(scripted("onscroll = () => { header.style.height = '50px' }"))
    variant = vflow_live.optimize(file, path=["button"])
    (css := tmp_path / "variant.css").write_text(variant.css)
    control, design = vflow_live.compare(file, css=[css], path=["button"]).designs
    promised = variant.match_rate.before, variant.match_rate.after
    assert variant.edits
    assert (control.match_rate, design.match_rate) == pytest.approx(promised, rel=1e-3)

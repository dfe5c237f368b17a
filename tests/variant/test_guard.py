"""A stylesheet that a whole site loads changes only its own page."""

import re

import pytest
import rcssmin

import vflow_live
from tests.support.commands import commands
from tests.support.pages import PATH, serve
from tests.support.selectors import TRAILS, edits_for, matched
from vflow_live.project.file import read_project
from vflow_live.variant.notes import on_selectors
from vflow_live.variant.stylesheet import written

SHORTER = re.sub(r'(?s)<section id="walks">.*</section>', "<section><p>Founded on a wet Tuesday.</p></section>", TRAILS)
JOIN = 'nav [href="/join"]'


def with_main(content, head="", body=""):
    markup = re.sub(r"(?s)<main>.*</main>", f"<main>{content}</main>", TRAILS)
    return markup.replace('<div id="page">', f'{head}<body {body}><div id="page">')


def canonical(path):
    return f'<link rel="canonical" href="https://trails.example{path}">'


STORY = "<h1>A story</h1><p>Once.</p>"


def siblings(content="", head="", body=""):
    """Two pages of one template, each of which may mention the other."""
    names = {"name": "story", "other": "tale"}, {"name": "tale", "other": "story"}
    return tuple(with_main(*(part.format(**each) for part in (STORY + content, head, body))) for each in names)


UNNAMED = "more sections", "fewer sections", "one id in common", "tags alone", "body class"
PAIRS = {
    "more sections": (TRAILS, SHORTER),
    "fewer sections": (SHORTER, TRAILS),
    "one id in common": (TRAILS, TRAILS.replace('id="kit"', 'id="team"')),
    "tags alone": (with_main(STORY), with_main(f"{STORY}<form><input></form>")),
    "canonical link": (with_main(STORY, canonical("/story")), with_main(STORY, canonical("/old/tale"))),
    "a translation": tuple(
        with_main(STORY, canonical(path) + '<link rel=alternate hreflang=de href="/de/story">')
        for path in ("/story", "/de/story")
    ),
    "a link to an archive": (
        with_main(f"{STORY}<a href=//archive.example/trails.example/story>Saved</a>", canonical("/story")),
        with_main(STORY, canonical("/tale")),
    ),
    "body class": (with_main(STORY, body='class="logged-in home"'), with_main(STORY, body='class="logged-in"')),
    "body attribute": (with_main(STORY, body="data-page=story"), with_main(STORY, body="data-page=tale")),
    "current link": (with_main(STORY).replace('"/guides"', '"/story" aria-current=page'), with_main(STORY)),
    "current link of a folded menu": tuple(
        with_main(STORY).replace("</nav>", f"<ul hidden>{links}</ul></nav>")
        for links in ("<li class=current-menu-item><a href=/story>Story</a>", "<li><a href=/story>Story</a>")
    ),
    "title in the head": siblings(head='<meta property="og:title" content="{name} | Trails">'),
    "language of a translation": tuple(
        f"<html lang={own}>" + with_main(STORY, "<link rel=alternate hreflang=en href=//trails.example/story>")
        for own in ("en", "de")
    ),
    "class of its name": siblings(body='class="wide {name}"'),
    "main picture": siblings(
        '<p class=cover><img width=9 height=9 src="/i/{name}.8f3kq2.jpg"></p>'
        '<p class=more><img width=9 height=9 src="/i/{other}.8f3kq2.jpg"></p>'
    ),
    "form's action": siblings('<form class=vote action="/{name}"><button>Like</button></form>'),
    "hidden field": siblings('<form><input type=hidden name=post value="{name}"><button>Like</button></form>'),
}


@pytest.mark.parametrize("pair", PAIRS)
def test_a_rule_in_the_shared_header_stays_on_its_page(page, site, pair):
    own, other = PAIRS[pair]
    page.goto(site.add("/story", own))
    edits = edits_for(page, JOIN, path=[JOIN])
    css = rcssmin.cssmin(written(edits))  # as an A/B snippet carries it
    assert (matched(page, own, css), matched(page, other, css)) == (["Join"], [])
    assert [note[:23] for note in on_selectors(edits)] == ["The markup does not say"] * (pair in UNNAMED)


@pytest.mark.parametrize(
    ("address", "markup"),
    [
        ("/story", "<p class=next><a href=/story>Again</a></p>"),
        ("/story", "<a class=active href=/story>Stories</a><a href=/story/first>The first</a>"),
        ("/story?id=7", "<a class=active href=/story>Stories</a><p class=cover><img alt=story width=9 height=9></p>"),
        ("/story", "<p class=cover><img width=90 src=/story.jpg></p><button><img width=9 src=/s/story.jpg></button>"),
        ("/orders/x7k2m9q4", "<form class=pay action=/orders/x7k2m9q4><input name=order value=x7k2m9q4></form>"),
    ],
)
def test_what_siblings_share_or_only_one_visitor_knows_does_not_name_a_page(page, site, address, markup):
    path, mark, query = address.partition("?")
    page.goto(site.add(path, with_main(STORY + markup)) + mark + query)
    edits = edits_for(page, JOIN, path=[JOIN])
    assert "x7k2" not in written(edits)
    assert "any page that is built like it gets the rules too" in on_selectors(edits)[0]


def test_a_sibling_with_the_same_cards_beside_a_sidebar_is_left_alone(page):
    def shop(cards):
        intro = '<section id="season"><h1 class="masthead">Boots</h1></section>'
        return with_main(f'{intro}<section id="range"><div>{cards}</div></section>')

    cards = '<div class="boot"><b class="amount">$9</b></div>' * 3
    page.set_content(shop(f"<div>{cards}</div>"))
    css = rcssmin.cssmin(written(edits_for(page, "h1", path=[".amount >> nth=1"])))
    assert matched(page, shop(f"<div>{cards}</div>"), css) == ["Boots"]
    assert matched(page, shop(cards), css) == ["Boots"]  # before a script has wrapped them
    assert matched(page, shop(f"<div>Filters</div><div><div>{cards}</div></div>"), css) == []


def test_a_guard_is_made_of_what_every_visitor_gets_early(page, site):
    passing = (
        '<div id="cookie-bar">Biscuits?</div><p id="narrow" hidden>Menu</p><p id="q8x7k2m9" data-user="jane">Hi</p>'
    )
    late = '<script src="/slow.js"></script><section id="reviews">Lovely.</section>'
    site.add("/slow.js", mime="text/javascript")
    markup = TRAILS.replace("<main>", f"<main>{passing}").replace("</main>", f"{late}</main>")
    page.goto(site.add("/", markup.replace("<style>", canonical("/?session=opensesame") + "<style>")))
    assert edits_for(page, "h1")[0].guard == (":has(#walks)", ":has(#kit)", ":has(.walk)")


def test_the_guard_of_a_large_page_has_nothing_that_restyles_it_at_each_change(page):
    page.set_content(with_main(f"{STORY}<div hidden>{'<i></i>' * 3000}</div><p><b>Twice.</b></p>"))
    guard = "".join(edits_for(page, ["h1", "text=Once"])[0].guard)
    outline = "> body > #page > main > h1 ~ p ~ p"
    assert guard == f":has({outline}):not(:has({outline} ~ p)):has(h1)"


def test_a_page_with_nothing_of_its_own_is_reported(page):
    page.set_content(with_main(""))
    edits = edits_for(page, JOIN)
    assert (edits[0].guard, on_selectors(edits)[0][:23]) == ((), "Nothing tells this page")


def test_everywhere_leaves_the_guard_out_and_warns(page, site):
    page.goto(serve(site, "plain"))
    variant = vflow_live.optimize(page, PATH, everywhere=True, only="size")
    assert variant.edits
    assert ":root" not in variant.css
    assert [note for note in variant.notes if note.startswith("With --everywhere")]


def test_everywhere_is_an_option_of_each_command_and_of_a_project(tmp_path):
    takers = {name.split()[-1] for name, each in commands() if "everywhere" in [option.name for option in each.params]}
    assert takers == {"optimize", "variants", "batch", "compare"}
    (file := tmp_path / "site.toml").write_text("job = 'optimize'\npath = 'h1'\neverywhere = true\npages = ['a.html']")
    assert read_project(file)[0].options["everywhere"] is True

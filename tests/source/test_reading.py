"""The parsers, the scales and the roads from a file to its pages, on plain text."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.patching import html, write
from vflow_live.page.source_maps import SourceMap
from vflow_live.source import markup, scripts
from vflow_live.source.borrowing import Borrowing
from vflow_live.source.changes import NewClasses, changed_texts
from vflow_live.source.names import comparable, names_in
from vflow_live.source.project import Project
from vflow_live.source.record import SavedVariant
from vflow_live.source.styles import Sheet
from vflow_live.source.tailwind_theme import theme_of
from vflow_live.source.usage import Usage


def sheet(text, language="scss"):
    return Sheet("a", text, 0, len(text), language)


def test_nesting_is_resolved_past_strings_comments_and_interpolation():
    text = """\ufeff// a { comment
    .a, .b { content: "}"; background: url(//x/y;z.png); &__c /* } */ { @media (min-width: #{$w}) { top: 0 } } }
    @mixin m { .d { top: 0 } } .e-#{$n} { top: 0 }"""
    found = [(block.selectors, [own.name for own in block.declarations]) for block in sheet(text).root.descendants()]
    assert found[:3] == [
        ([".a", ".b"], ["content", "background"]),
        ([".a__c", ".b__c"], []),
        ([".a__c", ".b__c"], ["top"]),
    ]
    assert [selectors for selectors, _ in found[3:]] == [None, None, None]


@pytest.mark.parametrize(
    ("language", "odd"),
    [
        ("css", "a { background: URL(data:image/svg+xml;a={b\\)); content: '\\\r\n}' }"),
        ("css", "<!-- @charset 'utf-8'; @import url(//a/b;c); .a\\{b\\:c { --x: { a: b }; --y:; }"),
        ("css", "@font-face { unicode-range: U+0-7F } @keyframes k { 0%, to { top: 0 } } [a='/*'] { *zoom: 1 }"),
        ("css", "a { filter: progid:DX.Alpha(a='}'); &:not(b) { top: 0 } ; ; } /* it's { */"),
        (
            "scss",
            """$m: (a: "}", b: (c: 1)); a { content: "#{f("}", '{')}"; b: #{g("a#{$b}")}; font: { size: 1px } }""",
        ),
        ("scss", "@if $a { a { top: 0 } } @else { b { top: 0 } } // don't {\n@include m($a...) using ($b) { top: 0 }"),
        ("less", "@r: { top: 0 }; .m(@a; @b: 2) when (@a > 0) { @{p}-top: ~'}'; } .@{n} { .m(1; 2); @r(); }"),
    ],
)
def test_a_rule_is_found_after_odd_but_valid_text(language, odd):
    text = odd + """\n.z[href="//a&b/*"] { i[a='&'] { top /* : */ : /* ; */ 1px /* } */ ! important } }"""
    *_, block = sheet(text, language).root.descendants()
    assert block.selectors == [""".z[href="//a&b/*"] i[a='&']"""]
    assert [(own.name, text[own.value_start :][:3]) for own in block.declarations] == [("top", "1px")]


@pytest.mark.parametrize(
    "odd",
    [
        "<!--[if IE]><p class=old><![endif]--><!--[if !IE]><!--><br><!--<![endif]--><!-->",
        "<script>if (a<b) write('<p class=a>')</script><textarea><p></textarea> 1 < 2",
        "<img alt='a > b' src=/a/><svg><path d='M0'/></svg><?php echo '<p>' ?><%# <p> %>{# <p> #}",
    ],
)
def test_a_tag_is_found_after_odd_but_valid_markup(odd):
    text = f"<main>{odd}<A href=/shop/><P CLASS = new class=ignored>Tea</a></main>"
    (tag,) = [each for each in markup.parse("a.html", text)[0] if each.name == "p"]
    assert (text[slice(*tag.span)], tag.words, tag.parent.name, tag.parent.parent.name) == ("new", "Tea", "a", "main")


@pytest.mark.parametrize(
    ("written", "wanted"), [("class", 'class="a"'), ("class=b", 'class="b a"'), ("class=''", "class='a'")]
)
def test_a_class_is_added_however_the_attribute_is_written(written, wanted):
    text = f"<p {written}>"
    (tag,), _ = markup.parse("a.html", text)
    assert changed_texts({"a.html": text}, [NewClasses(tag, ["a"])]) == {"a.html": f"<p {wanted}>"}


PIECES = [
    '"',
    "'",
    "{",
    "}",
    "(",
    ")",
    ";",
    "/*",
    "*/",
    "//",
    "\n",
    " ",
    "a",
    "é",
    ":",
    "<p",
    ">",
    "</p>",
    "class=",
    "{{",
]


@given(st.lists(st.sampled_from([*PIECES, '<p class="é a">', "a{b:c}"]), max_size=30).map("".join))
def test_any_text_parses_and_every_place_is_exact(text):
    for block in sheet(text).root.descendants():
        assert text[block.opening] + text[block.end - 1] == "{}"
        assert all(text[own.value_start :].startswith(own.value) for own in block.declarations)
    tags = [*markup.parse("a.html", text)[0], *markup.parse("a.svelte", text)[0], *scripts.jsx_tags("a.jsx", text)]
    for tag in tags:
        assert text[: tag.name_end].endswith(tag.name)
        assert tag.computed or not tag.span or text[slice(*tag.span)].split() == tag.classes


@pytest.mark.parametrize(
    ("built", "written"),
    [
        ("._card_1a2b3_7>._title_1a2b3_12", ".card > .title"),
        (".Home_title__x1Y_z", ".title"),
        (".page-module__Ab12_c__title", ".title"),
        (".page-module-scss-module___8aEwW__title", ".title"),
        ("._8aEwW_card .EgL3uq_title", ".card .title"),
        (".hero[data-v-1a2b3c4d] a", ".hero :deep(a)"),
        (".hero.svelte-1x2y3z p:where(.svelte-1x2y3z)", ".hero P"),
        ('a[data-astro-cid-abcdefgh][href="/"]', "a[href='/']"),
    ],
)
def test_a_built_selector_is_known_in_the_source(built, written):
    assert comparable(built, as_module=True) == comparable(written)


def test_a_source_map_is_read_as_far_as_needed():
    found = SourceMap(json.dumps({"sourceRoot": "src/", "sources": ["a", "b"], "mappings": "AAAA,gBCEA;;ADDA"}))
    assert [found.origin(0, 20), found.origin(1, 0), found.origin(2, 0)] == [("src/b", 2), None, ("src/a", 1)]


def test_a_source_map_may_have_sections():
    parts = [({"line": 0, "column": 0}, "a"), ({"line": 0, "column": 50}, "b"), ({"line": 3, "column": 0}, "c")]
    sections = [{"offset": offset, "map": {"sources": [name], "mappings": "AAEA"}} for offset, name in parts]
    found = SourceMap(json.dumps({"sections": sections}))
    assert [found.origin(0, 49), found.origin(0, 50), found.origin(3, 1)] == [("a", 2), ("b", 2), ("c", 2)]


@pytest.mark.parametrize(("other", "name"), [("' class=b'", "className"), ('<i class="b" />', "class")])
def test_jsx_gets_the_attribute_that_its_other_tags_have(other, name):
    text = f"const a = [<p>Tea</p>, {other}]"
    changed = changed_texts({"a.jsx": text}, [NewClasses(scripts.jsx_tags("a.jsx", text)[0], ["a"])])
    assert changed["a.jsx"].replace("'a'", '"a"').startswith(f'const a = [<p {name}="a">')


def test_a_new_rule_is_spelled_so_that_no_other_extends_it(tmp_path):
    borrowing = Borrowing(Project(write(tmp_path, {"a.scss": ".h2 { @extend h2 } .b { @extend .btn-#{$kind} }"})))
    spelled = borrowing.out_of_reach('.a:nth-child(2) > h2[b="h2"] .btn-red', sheet(""))
    assert spelled == '.a:nth-child(2) > *|h2[b="h2"] [class~="btn-red"]'


@pytest.mark.parametrize(
    ("settings", "sizes"),
    [
        ("export default { theme: { fontSize: { big: ['2rem', '1'] } } } satisfies Config", {"big": "2rem"}),
        ("const fontSize = { big: '2rem' }; module.exports = { theme: { fontSize } }", {"big": "2rem"}),
        ("module.exports = { theme: { fontSize: { ...sizes, big: '2rem' } } }", None),
        ("module.exports = { presets: [require('kit')] }", None),
        ("module.exports = withKit({})", None),
    ],
)
def test_a_scale_that_only_node_could_tell_is_not_used(tmp_path, settings, sizes):
    root = write(tmp_path, {"a.css": "@tailwind utilities;", "tailwind.config.ts": settings})
    assert theme_of(Project(root)).scales.get("text") == sizes


def test_a_theme_block_replaces_the_scale(tmp_path):
    root = write(tmp_path, {"a.css": '@import "tailwindcss";\n@theme { --text-*: initial; --text-big: 2rem; }'})
    assert theme_of(Project(root)).scales["text"] == {"big": "2rem"}


ROUTED = {
    "index.html": html('<div id="root"></div><script src="/src/App.jsx"></script>'),
    "src/App.jsx": """import Home from "./Home"; import Item from "./Item"; import Bar from "./Bar";
        <Routes><Bar /><Route path="/" element={<Home />} /><Route path="/:id" element={<Item />} /></Routes>""",
    "src/Home.jsx": 'import Hero from "./Hero"; import { Card } from "./ui"; import "./Home.module.css";',
    "src/Item.jsx": 'import { Card } from "@/ui"; const { id } = useParams();',
    "src/ui/index.js": 'export { Card } from "./Card";',
    **dict.fromkeys(["src/Hero.jsx", "src/Bar.jsx", "src/ui/Card.jsx", "src/Home.module.css", "src/Lost.jsx"], ""),
    "src/Hero.test.jsx": 'import Hero from "./Hero";',
}
TEMPLATES = {
    "index.html": html('<a href="about.html">About</a>'),
    "about.html": html('<a href="index.html">Shop</a>', title="About"),
    "base.html": html("{% block main %}{% endblock %}"),
    "item.html": '{% extends "base.html" %}<h1>{{ name }}</h1>',
}


@pytest.mark.parametrize(
    ("files", "own"),
    [(ROUTED, ["src/Hero.jsx", "src/Home.jsx", "src/Home.module.css"]), (TEMPLATES, ["index.html"])],
)
def test_only_what_leads_to_one_page_is_its_own(tmp_path, files, own):
    project = Project(write(tmp_path, files))
    usage = Usage(project, SavedVariant("http://localhost/", "Shop", False, [], []))
    assert sorted(filter(usage.file_is_own, project.texts)) == own


def test_sass_in_a_build_folder_is_source_unless_there_is_a_src(tmp_path):
    files = {"package.json": "{}", "build/scss/a.scss": "", "build/a.css": "", "dist/a.scss": ""}
    assert list(Project(write(tmp_path, files)).texts) == ["build/scss/a.scss"]
    assert list(Project(write(tmp_path, {"src/a.scss": ""})).texts) == ["src/a.scss"]


def test_what_the_project_compiles_is_neither_edited_nor_a_package(tmp_path):
    banner = "/*! Theme v1.2.3 */"
    files = {"theme.min.css": banner, "scss/theme.scss": "", "a.html": "<p>", "pug/a.pug": "p", "b.html": "<p>"}
    project = Project(write(tmp_path, files | {"kit.css": "/*! Kit v1.2.3 */"}))
    assert list(filter(project.is_from_a_package, project.texts)) == ["kit.css"]
    assert list(filter(project.tags, project.texts)) == ["b.html"]


def test_output_is_known_by_its_content_under_any_name(tmp_path):
    files = {"main.scss": ".deal { &__price { top: 0 } }", "site.css": ".kit{top:0}.deal__price{top:0}"}
    files |= {"built.css": ".ring { --tw-ring-inset: 0 }", "own.css": ".deal { top: 0 } .note { top: 0 }"}
    project = Project(write(tmp_path, files))
    assert sorted(filter(project.is_compiled, project.texts)) == ["built.css", "site.css"]


@pytest.mark.parametrize(
    ("selector", "names"),
    [
        (":has(#a):not(:has(.b > p:nth-of-type(2) .c)) .d:not(.e).f", ["#a", ".d", ".f"]),
        (":has(.a, .b):has(.c:is(.d, .e) > .f)", [".c", ".f"]),
        (r".md\:w-\(--a\):hover", [".md:w-(--a)"]),
    ],
)
def test_only_names_that_a_selector_needs_can_keep_it_to_a_page(selector, names):
    assert names_in(selector) == names

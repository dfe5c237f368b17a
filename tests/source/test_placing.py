"""Where an edit goes in hand-written sites, and when it goes nowhere."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

import vflow_live
from tests.support.patching import BODY, LARGER, WIDE, contents, edit, html, move, record, write
from vflow_live.base.errors import InputError
from vflow_live.source import changes, tree, writing

SPACED = {"index.html": html(BODY, '<link rel="stylesheet" href="my styles/a b.css">')}


def test_a_rule_for_the_same_widths_gets_the_value_in_its_own_unit(shop):
    site = shop({"site.css": WIDE}, edit(".price", "font-size: 1.75rem; color: #aa0000"))
    site.patch()
    assert site.read("site.css") == WIDE.replace("20px; /* large */", "28px; /* large */\n    color: #aa0000;")


def test_a_rule_that_serves_another_page_stays_and_a_guarded_one_follows(shop):
    files = {"site.css": WIDE, "about.html": html('<p class="price">$9</p>', title="About")}
    site = shop(files, edit(".price", "font-size: 28px", guard=(":has(h1)", ":has(.deal)")))
    site.patch()
    rule = "  :root:has(h1):has(.deal) .price {\n    font-size: 28px;\n  }\n"
    assert site.read("site.css") == f"{WIDE}\n/* Change .price */\n@media (min-width: 48em) {{\n{rule}}}\n"


def test_a_guard_that_other_pages_may_meet_goes_into_the_page_itself(shop):
    site = shop({"site.css": WIDE, "about.html": html(BODY, title="About")}, replace(LARGER, guard=(":has(.deal)",)))
    assert site.patch().files == ["index.html"]


@pytest.mark.parametrize(
    ("policy", "head"),
    [
        ({"_headers": "/*\n  content-security-policy: style-src 'self'\n"}, ""),
        ({"server.js": "app.use(helmet())"}, ""),
        (
            {"nginx.conf": "add_header Content-Security-Policy \"style-src 'self' 'sha256-a'\";"},
            f"<style>{WIDE}</style>",
        ),
    ],
)
def test_no_style_element_is_written_that_the_live_site_would_block(shop, policy, head):
    own = html(BODY, f'<link rel="stylesheet" href="site.css">{head}')
    files = {"site.css": WIDE, "index.html": own, "about.html": html('<p class="deal price">$9</p>', title="About")}
    assert shop(files | policy, replace(LARGER, guard=(":has(.deal)",))).patch().files == ["site.css"]


@pytest.mark.parametrize(
    ("rule", "file"),
    [("", "index.html"), (".care:nth-child(even) { top: 0 }", "site.css"), ("#top h1 + * { top: 0 }", "site.css")],
)
def test_a_style_element_in_a_template_moves_no_section_from_its_place(page, site, tmp_path, rule, file):
    body, css = f'{BODY}<p class="care">Wash</p>', WIDE + rule
    site.add("/site.css", css, mime="text/css")
    url = site.add("/index.html", html(body).replace("<body>", '<body id="top">'))
    out = record(page, url, tmp_path / "out", replace(LARGER, guard=(":has(.deal)",)))
    templates = dict.fromkeys(["index.html", "about.html"], f'{{% extends "base.html" %}}{body}')
    source = write(tmp_path / "source", templates | {"site.css": css, "base.html": html("{% block a %}")})
    assert vflow_live.patch(out, source).files == [file]


def test_build_output_is_named_as_such(shop):
    built = {"index.html": html(BODY, '<meta name="generator"><link rel="stylesheet" href="site.css">')}
    site = shop(built | {"site.css": WIDE + "/*# sourceMappingURL=site.css.map */"})
    assert site.refusal().reason.startswith("site.css is compiled")


def test_an_astro_page_gets_a_style_element_with_every_mark_of_the_guard(page, site, tmp_path):
    canonical = '<link rel="canonical" href="https://shop.example/">'
    guard = (':has(link[href="https://shop.example/"])', ":has(.deal)")
    url = site.add("/tea/", html(BODY, f"{canonical}<style>{WIDE}</style>"))
    out = record(page, url, tmp_path / "out", replace(LARGER, guard=guard))
    pages = dict.fromkeys(["src/pages/tea.astro", "src/pages/index.astro"], f"<Layout>{BODY}</Layout>\n")
    root = write(tmp_path / "site", pages | {"scss/bootstrap/_type.scss": WIDE})
    result = vflow_live.patch(out, root, write=True)
    assert result.files == ["src/pages/tea.astro"]
    assert "+<style is:global>" in result.diff
    assert f":root{''.join(guard)} .deal .price {{" in result.diff
    assert vflow_live.patch(out, root).diff == ""


CARD = '<main class="card"><div><h2>Tea</h2><p class="price">$5</p></div><b>Buy</b></main>'
MOVE = {
    "html": "scroll-padding-bottom: 80px",
    ".card": "display: grid; grid-template-columns: 200px minmax(0, 1fr); reading-flow: grid-rows",
    ".card > div": "display: contents",
    ".card h2": "grid-column: 1 / -1; text-wrap: balance",
    ".price": "order: 1; margin-block: 4px 0",
}


def test_a_move_lands_in_one_piece_and_overrides_what_it_must(shop):
    files = {"index.html": html(CARD), "site.css": ".price { margin-top: 30px !important }\n"}
    diff = shop(files, move(MOVE, (":has(.card)",)), edit(".price", "order: -1", min_width=1000)).patch().diff
    assert diff.count("/* Rearrange it */") == 1
    assert "html:root:where(:has(.card)) {" in diff


def test_a_comment_keeps_the_sign_of_a_colour(shop):
    made = move({".card": "color: #111111", ".price": "top: 0"})
    made = replace(made, edit=replace(made.edit, description="Darken #if{#} to #111111"))
    assert "/* Darken if to #111111 */" in shop({"index.html": html(CARD), "site.css": WIDE}, made).patch().diff


def test_a_move_with_a_rule_that_cannot_be_written_is_left_over_whole(shop):
    site = shop({"index.html": html(CARD), "site.css": WIDE}, move(MOVE | {'b:not([a="{{"])': "order: 2"}))
    assert "code" in site.refusal().reason


@pytest.mark.parametrize("decoy", ["/* %s */", "@media print { %s }", ".promo { %s }"])
def test_only_the_rule_itself_counts_as_written(shop, decoy):
    site = shop({"site.css": "body { top: 0 }\n"})
    added = [line[1:] for line in vflow_live.patch(site.out, site.root).diff.splitlines()[4:] if "/*" not in line]
    write(site.root, {"site.css": "body { top: 0 }\n" + decoy % "\n".join(added)})
    assert site.patch().files == ["site.css"]


def test_an_edit_that_does_not_read_back_is_left_over(shop, monkeypatch):
    monkeypatch.setattr(changes._Layout, "rule", lambda *_: ["/* lost */"])
    assert "would not read" in shop({"site.css": "body { top: 0 }"}).refusal().reason


def test_pages_in_a_submodule_count(shop):
    site = shop({"site.css": WIDE, "blog/post.html": html(BODY, '<link rel="stylesheet" href="../site.css">', "Post")})
    for folder in (site.root, site.root / "blog"):
        subprocess.run(["git", "init", "-q", folder], check=True)
    assert vflow_live.patch(site.out, site.root).files == ["index.html"]


def test_the_rules_to_write_give_the_variant_on_its_page_alone(shop, page, monkeypatch):
    files = {"site.css": ".price { font-size: 9px !important }", "b.html": html('<p class="price">$1</p>', title="B")}
    site = shop(files, edit(".price", "font-size: 28px", guard=(":has(.deal)",)))
    monkeypatch.setattr(tree, "LARGEST_FILE", 30)
    refused = site.refusal()
    assert (refused.places, "larger than" in refused.reason) == (["site.css"], True)
    for name, size in (("index.html", "28px"), ("b.html", "9px")):
        page.goto((site.root / name).as_uri())
        page.add_style_tag(content=refused.to_write)
        assert page.locator(".price").evaluate("(p) => getComputedStyle(p).fontSize") == size


def test_sass_gets_nothing_that_libsass_would_work_out(shop):
    site = shop({"site.css": WIDE}, edit(".price", "bottom: max(8px, env(safe-area-inset-bottom))", spares_touch=True))
    diff = vflow_live.patch(site.out, write(site.root, {"site.scss": WIDE})).diff
    assert 'bottom: #{"max(8px, env(safe-area-inset-bottom))"};' in diff
    assert '(#{"not (pointer: coarse)"})' in diff


def test_a_class_that_a_script_builds_counts_as_shared(shop):
    body = '<p class="tag-new">New</p>'
    other = html('<script>document.write(`<p class="tag-${"new"}">Old</p>`)</script>', title="About")
    files = {"index.html": html(body), "site.css": WIDE.replace("price", "tag-new"), "about.html": other}
    assert shop(files, edit(".tag-new", "font-size: 30px")).patch().edits[0].placed


def test_a_style_element_that_pages_have_copied_changes_in_this_page_alone(shop):
    style = f"<style>\n{WIDE}</style>"
    site = shop({"index.html": html(BODY, style), "about.html": html(BODY, style, "About")})
    assert site.patch().files == ["index.html"]


def test_a_later_rule_and_a_heavier_one_are_overridden(shop):
    css = "div.deal > .price { font-size: 12px }\n.price { color: red }\n@media (min-width: 1000px) { .deal p.price { font-size: 15px } }\n"  # noqa: E501
    assert shop({"site.css": css}).patch().edits[0].placed


def test_the_theme_and_the_sites_hover_are_kept(shop):
    css = ".buy { color: #555; }\n.buy:hover { color: #000; }\n.dark .buy { color: #eee; }\n"
    scope = {"theme": ":where(:not(.dark *))", "spared": ["hover"]}
    site = shop(
        {"index.html": html('<a class="buy" href="/">Buy</a>'), "site.css": css},
        edit(".buy", "color: #aa0000", "colour", **scope),
    )
    assert "+  .buy:where(:not(.dark *)) { color: #a00; }" in site.patch().diff


@pytest.fixture(scope="module")
def two_edits(browser, tmp_path_factory):
    root = write(tmp_path_factory.mktemp("saved"), SPACED | {"my styles/a b.css": WIDE})
    edits = edit(".price", "font-size: 28px"), edit(".deal .price", "margin-top: 3px", min_width=1000)
    with browser.new_context() as context:
        return record(context.new_page(), (root / "index.html").as_uri(), root / "out", *edits)


@pytest.mark.parametrize(
    "saved",
    [
        lambda css: css.replace("\n", "\r\n").encode(),
        lambda css: b"\xef\xbb\xbf" + css.replace("  ", "\t").rstrip().encode(),
        lambda css: b"/* caf\xe9 */" + css.encode(),
        lambda _: b".price{font-size:14px}@media (min-width:48em){.price{font-size:20px}}",
    ],
    ids=["crlf", "bom-tabs-no-last-line-end", "windows-1252", "minified"],
)
def test_every_other_byte_stays_and_git_applies_the_diff(two_edits, saved, tmp_path):
    old = saved(WIDE)
    files = SPACED | {"my styles/a b.css": old}
    root = write(tmp_path / "site", files)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    vflow_live.patch(two_edits, root).save(tmp_path)
    assert contents(root)["my styles/a b.css"] == old
    subprocess.run(["git", "apply", tmp_path / "changes.patch"], cwd=root, check=True, capture_output=True)
    applied = contents(root)
    write(root, files)
    vflow_live.patch(two_edits, root, write=True)
    assert vflow_live.patch(two_edits, root).diff == ""
    assert contents(root) == applied
    new = applied["my styles/a b.css"]
    assert new.startswith(old.replace(b"20px", b"28px").rstrip())
    assert b"margin-top" in new
    assert (b"\n" in new.replace(b"\r\n", b""), b"\t" in new) == (b"\n" in old.replace(b"\r\n", b""), b"\t" in old)


def test_a_source_that_has_changed_is_not_guessed_at(shop):
    site = shop({"site.css": WIDE})
    write(site.root, {"site.css": WIDE.replace("20px", "22px")})
    refused = site.refusal()
    assert "changed since the run" in refused.reason
    assert "site.css:6" in refused.places
    assert "font-size: 28px !important;" in refused.to_write


def test_of_two_candidates_neither_changes_unless_a_source_map_decides(shop):
    site = shop({"site.css": WIDE})
    (site.root / "site.css").unlink()
    write(site.root, {"a/_one.scss": WIDE, "a/_two.scss": WIDE})
    assert vflow_live.patch(site.out, site.root).files == ["index.html"]
    source_map = {"version": 3, "sources": ["../../a/_two.scss"], "mappings": "AAAA;;;;;EAKE"}
    site = shop({"site.css": WIDE + "/*# sourceMappingURL=site.css.map */", "site.css.map": json.dumps(source_map)})
    assert vflow_live.patch(site.out, site.root).files == ["a/_two.scss"]


@pytest.mark.parametrize("where", ["node_modules/kit/site.css", "generated/site.css", "bootstrap/site.css"])
def test_packages_and_ignored_files_are_left_alone(shop, where):
    page = html(BODY, f'<link rel="stylesheet" href="{where}">')
    site = shop({where: WIDE, ".gitignore": "generated/\r\n", "index.html": page})
    assert vflow_live.patch(site.out, site.root).files == ["index.html"]
    subprocess.run(["git", "init", "-q", site.root], check=True)
    assert site.patch().files == ["index.html"]


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_nothing_outside_the_root_is_written(shop, tmp_path, link):
    site = shop({"site.css": WIDE})
    outside = (site.root / "site.css").rename(tmp_path / "outside.css")
    link(outside, site.root / "site.css")
    assert (site.patch().files, outside.read_text()) == (["index.html"], WIDE)


@pytest.mark.parametrize(
    "files",
    [
        {"site.css": ".price { font-size: 20px !important }"},
        {"site.css": WIDE, "index.html": html(BODY.replace("<p", '<p style="font-size: 9px"'))},
    ],
)
def test_a_declaration_is_important_only_where_it_must_be(shop, files):
    diff = shop(files, edit(".price", "font-size: 28px; top: 1px")).patch().diff
    assert "font-size: 28px !important;" in diff
    assert "top: 1px;" in diff


def test_text_from_the_page_never_becomes_code(shop):
    site = shop({"site.css": WIDE}, edit(".price", "font-size: 30px", theme=':where(:not([a="#{$b}</style>"] *))'))
    assert "code" in site.refusal().reason


def test_all_files_change_or_none(tmp_path, monkeypatch):
    old, overwrite = {"index.html": "a", "site.css": "b"}, writing.overwrite
    before = contents(write(tmp_path, old))

    def failing(path, content):
        if path.name == "site.css":
            raise InputError("The disk is full.")
        overwrite(path, content)

    monkeypatch.setattr(writing, "overwrite", failing)
    with pytest.raises(InputError):
        writing.write_all(tmp_path, old, dict.fromkeys(old, "new"))
    assert contents(tmp_path) == before


def test_no_secret_of_an_address_is_recorded(page, site, tmp_path):
    site.add(
        "/a.css",
        WIDE + ".price { background: url(/i.png?token=s3cr3t) }/*# sourceMappingURL=m?k=s3cr3t */",
        mime="text/css",
    )
    site.add("/m", json.dumps({"sources": ["http://me:s3cr3t@127.0.0.1/a.scss?key=s3cr3t"], "mappings": "AAAA"}))
    url = site.add("/", html(BODY, '<link rel="stylesheet" href="/a.css?token=s3cr3t">'))
    saved = (record(page, url, tmp_path, LARGER) / "result.json").read_text()
    assert "/a.scss" in saved
    assert "s3cr3t" not in saved


TAILWIND = {
    "input.css": '@import "tailwindcss";\n',
    "package.json": "{}",
    "dist/site.css": "@layer utilities { .text-sm { font-size: 14px; line-height: 1.25 } .mt-2 { margin-top: 8px } }",
}


@pytest.mark.parametrize(
    ("file", "tag", "reason"),
    [
        ("Home.jsx", 'const A = () => <p className="mt-2 text-sm">é Tea</p>', ""),
        ("Home.tsx", 'const A = (_: {a: 1}) => <Text className={"mt-2 text-sm"}>{"é"} Tea</Text>', ""),
        ("Home.vue", '<template><p @click="a > 1" class="mt-2 text-sm">é Tea</p></template>', ""),
        ("Home.svelte", '<p onclick={() => a > "}"} class="mt-2 text-sm">é {drink}</p>', ""),
        ("home.astro", "---\nconst a = '<p>'\n---\n<p class='mt-2 text-sm'>&eacute; Tea</p>", ""),
        ("home.njk", '<h1>Shop</h1>{% if a > 1 %}<p class="mt-2 text-sm">{{ "<b>" }}</p>{% endif %}', ""),
        ("Home.jsx", 'const A = () => <p className={cn("mt-2 text-sm", sold && "line-through")}>é Tea</p>', ""),
        ("Home.jsx", 'const A = () => <Text className="text-sm">é Tea</Text>', ""),
        ("Home.vue", '<template><p class="mt-2 text-sm" :class="more">é Tea</p></template>', ""),
        ("home.astro", "<p class:list={['mt-2 text-sm', { a: b }]}>é Tea</p>", ""),
        ("home.twig", '<h1>Shop</h1><p class="mt-2 text-sm{% if a == "b" %} c{% endif %}">é Tea</p>', ""),
        ("home.gohtml", '<h1>Shop</h1><p class="mt-2 text-sm {{ if .A }}c{{ else }}d{{ end }}">é Tea</p>', ""),
        ("home.liquid", '<h1>Shop</h1><p class="mt-2 text-sm {{ more }}">é Tea</p>', ""),
        ("Home.jsx", "const A = () => <p className={styles[size]}>é Tea</p>", "run time"),
        ("Home.jsx", 'const A = () => <p className={cn("text-sm", more)}>{name}</p>', "other elements"),
        ("Home.jsx", 'const A = [<p className="mt-2 text-sm">é Tea</p>, <p className="mt-2 text-sm">é Tea</p>]', "two"),
        ("[item].astro", '<p class="mt-2 text-sm">é Tea</p>', "other pages"),
    ],
)
def test_tailwinds_classes_change_where_they_are_written(tailwind_result, tmp_path, file, tag, reason):
    root = write(tmp_path, TAILWIND | {f"pages/{file}": tag})
    result = vflow_live.patch(tailwind_result, root, write=True)
    assert result.files == ["input.css" if reason else f"pages/{file}"]
    wanted = tag if reason else tag.replace("text-sm", "text-sm md:text-xl md:leading-tight")
    assert (root / "pages" / file).read_text("utf-8") == wanted
    assert vflow_live.patch(tailwind_result, root).files == []


def test_classes_that_tailwind_merge_would_drop_become_a_rule(tailwind_result, tmp_path):
    theme = TAILWIND["input.css"] + "@theme { --text-*: initial; --text-lead: 1.25rem; }"
    tag = 'const A = () => <p className={cn("mt-2 text-sm", more)}>é Tea</p>'
    root = write(tmp_path, TAILWIND | {"input.css": theme, "pages/Home.jsx": tag})
    assert vflow_live.patch(tailwind_result, root).files == ["input.css"]


@pytest.mark.parametrize(
    ("scope", "wanted"),
    [({"theme": ":where(.dark *)"}, 'class="mt-2 dark:text-white"'), ({"scheme": "dark"}, "color-scheme: dark")],
)
def test_a_theme_is_named_as_the_project_names_it(shop, scope, wanted):
    page = html('<p class="mt-2">Tea</p>', '<link rel="stylesheet" href="dist/site.css">')
    files = TAILWIND | {"index.html": page, "theme.css": "@custom-variant dark (&:where(.dark, .dark *));"}
    files["input.css"] += '@import "./theme.css";'
    site = shop(files, edit("p", "color: #ffffff", "colour", min_width=None, max_width=1920, **scope))
    assert wanted in vflow_live.patch(site.out, site.root).diff


@pytest.fixture(scope="module")
def tailwind_result(browser, tmp_path_factory):
    page = html('<p class="mt-2 text-sm">é Tea</p>', '<link rel="stylesheet" href="dist/site.css">')
    larger = edit("p", "font-size: 20px", guard=(":has(h1)",))
    root = write(tmp_path_factory.mktemp("built"), TAILWIND | {"index.html": page})
    with browser.new_context() as context:
        return record(context.new_page(), (root / "index.html").as_uri(), root / "out", larger)


def test_one_of_the_elements_that_a_loop_renders_is_picked_by_its_place(page, tmp_path):
    head = '<link rel="stylesheet" href="dist/site.css">'
    built = html('<div id="teas"><p class="mt-2 text-sm">Green</p><p class="mt-2 text-sm">Black</p></div>', head)
    write(tmp_path / "built", TAILWIND | {"index.html": built})
    second = edit("p + p", "font-size: 20px", guard=(":has(#teas)",))
    out = record(page, (tmp_path / "built/index.html").as_uri(), tmp_path / "out", second)
    loop = 'const A = () => <div id="teas">{teas.map((tea) => <p className="mt-2 text-sm">{tea}</p>)}</div>'
    root = write(tmp_path / "site", TAILWIND | {"pages/Home.jsx": loop, "pages/Shop.jsx": '<div id="teas" />'})
    assert vflow_live.patch(out, root, write=True).files == ["input.css"]
    assert ":root:has(#teas) p + p {" in (root / "input.css").read_text()
    assert vflow_live.patch(out, root).files == []


def test_a_heavy_rule_for_hover_does_not_undo_the_edit(shop):
    css = ".buy { color: #555; }\n.deal a.buy:hover { color: #000; }\n"
    page = html('<div class="deal"><a class="buy" href="/">Buy</a></div>')
    assert shop({"index.html": page, "site.css": css}, edit(".buy", "color: #aa0000", "colour")).patch().edits[0].placed


@pytest.mark.parametrize("built", ["Home-module-scss-module___8aEwW__price", "EgL3uq_price"])
def test_a_module_that_turbopack_or_lightning_css_built_is_found(page, site, tmp_path, built):
    url = site.add("/", html(f'<p class="{built}">$5</p>', f"<style>{WIDE.replace('price', built)}</style>"))
    out = record(page, url, tmp_path / "out", edit("p", "font-size: 28px"))
    home = 'import styles from "./Home.module.scss"; const A = () => <p className={styles.price}>$5</p>'
    root = write(tmp_path / "site", {"app/page.jsx": home, "app/Home.module.scss": WIDE})
    assert "+    font-size: 28px; /* large */" in vflow_live.patch(out, root).diff


def test_a_result_that_the_last_release_stored_is_placed(shop):
    site = shop({"site.css": WIDE}, LARGER, edit("h1", "top: 1px"))
    result = json.loads((site.out / "result.json").read_text())
    (screen,) = result["origins"]
    del screen["sheets"]
    for target in (target for each in screen["edits"] for target in each["targets"]):
        del target["winner"], target["namesakes"]
        target["short"] = [{"above": "", "depth": 0, "join": "", "own": "p"}]
    (site.out / "result.json").write_text(json.dumps(result))
    assert [each.places for each in site.patch().edits] == [["site.css:7"], ["site.css:9"]]


def test_a_template_without_a_head_gets_a_style_element_if_its_guard_may_hold_elsewhere(page, site, tmp_path):
    site.add("/site.css", WIDE, mime="text/css")
    out = record(page, site.add("/tea.html", html(BODY)), tmp_path / "out", replace(LARGER, guard=(":has(.deal)",)))
    pages = dict.fromkeys(["src/tea.html", "src/coffee.html"], f"@@include('head.htm')\n{BODY}\n")
    pages["src/head.htm"] = '<link rel="stylesheet" href="site.css">'
    root = write(tmp_path / "site", pages | {"site.css": WIDE, "www/tea.html": html(BODY)})
    assert vflow_live.patch(out, root, write=True).files == ["src/tea.html"]
    assert (root / "src/tea.html").read_text().endswith(f"</style>\n{BODY}\n")
    assert vflow_live.patch(out, root).files == []


def test_a_rule_counts_as_written_in_any_unit(shop):
    site = shop({"site.css": "body { top: 0 }\n"})
    site.patch()
    write(site.root, {"site.css": site.read("site.css").replace("28px", "1.75rem") + "a { font-size: 9px }" * 3})
    assert vflow_live.patch(site.out, site.root).diff == ""


def test_a_class_stays_if_another_edits_rule_selects_by_it(page, tmp_path):
    markup = html(
        '<div><p class="mt-2 text-sm">Tea</p><p>Milk</p></div>', '<link rel="stylesheet" href="dist/site.css">'
    )
    url = (write(tmp_path / "site", TAILWIND | {"index.html": markup}) / "index.html").as_uri()
    closer = edit(".mt-2", "margin-top: 4px", min_width=0)
    alone = record(page, url, tmp_path / "alone", closer)
    assert 'class="mt-1 text-sm"' in vflow_live.patch(alone, tmp_path / "site").diff
    both = record(page, url, tmp_path / "both", closer, move({"div": "display: grid", "p.mt-2": "order: 1"}))
    result = vflow_live.patch(both, tmp_path / "site")
    assert ([each.placed for each in result.edits], "mt-1" in result.diff) == ([True, True], False)

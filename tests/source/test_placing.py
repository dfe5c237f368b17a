"""Where an edit goes in hand-written sites, and when it goes nowhere."""

import json
import os
import subprocess

import pytest

import vflow_live
from tests.support.patching import BODY, LARGER, WIDE, contents, edit, html, record, write
from vflow_live.base.errors import InputError

SPACED = {"index.html": html(BODY, '<link rel="stylesheet" href="my styles/a b.css">')}


def test_a_rule_for_the_same_widths_gets_the_value_in_its_own_unit(shop):
    site = shop({"site.css": WIDE}, edit(".price", "font-size: 1.75rem; color: #aa0000"))
    site.patch()
    assert site.read("site.css") == WIDE.replace("20px; /* large */", "28px; /* large */\n    color: #aa0000;")


def test_a_rule_that_serves_another_page_stays(shop):
    site = shop({"site.css": WIDE, "about.html": html('<p class="price">$9</p>', title="About")})
    site.patch()
    assert site.read("site.css") == WIDE[:-2] + "\n  .deal .price {\n    font-size: 28px;\n  }\n}\n"


def test_an_element_with_no_name_of_its_own_gets_a_class(shop):
    site = shop({"site.css": WIDE, "about.html": html(BODY, title="About")})
    assert site.patch().files == ["index.html", "site.css"]
    assert '<p class="price price-featured">' in site.read("index.html")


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
    assert ".deal .price { font-size: 1.75rem; }" in refused.to_write


def test_two_candidates_are_both_named_and_a_source_map_decides(shop):
    site = shop({"site.css": WIDE})
    (site.root / "site.css").unlink()
    write(site.root, {"a/_one.scss": WIDE, "a/_two.scss": WIDE})
    assert site.refusal().places == ["a/_one.scss:6", "a/_two.scss:6"]
    source_map = {"version": 3, "sources": ["../../a/_two.scss"], "mappings": "AAAA;;;;;EAKE"}
    site = shop({"site.css": WIDE + "/*# sourceMappingURL=site.css.map */", "site.css.map": json.dumps(source_map)})
    assert vflow_live.patch(site.out, site.root).files == ["a/_two.scss"]


@pytest.mark.parametrize("where", ["node_modules/kit/site.css", "generated/site.css", "vendor/site.css"])
def test_packages_and_ignored_files_are_left_alone(shop, where):
    page = html(BODY, f'<link rel="stylesheet" href="{where}">')
    site = shop({where: WIDE, ".gitignore": "generated/\r\n", "index.html": page})
    assert not site.refusal().placed
    subprocess.run(["git", "init", "-q", site.root], check=True)
    assert not site.refusal().placed


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_nothing_outside_the_root_is_written(shop, tmp_path, link):
    site = shop({"site.css": WIDE})
    outside = (site.root / "site.css").rename(tmp_path / "outside.css")
    link(outside, site.root / "site.css")
    assert "link" in site.refusal().reason


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"site.css": ".price { font-size: 20px !important }"}, "!important"),
        ({"site.css": WIDE, "index.html": html(BODY.replace("<p", '<p style="font-size: 9px"'))}, "style attribute"),
    ],
)
def test_what_only_important_overrides_is_left_over(shop, files, reason):
    assert reason in shop(files).refusal().reason


def test_text_from_the_page_never_becomes_code(shop):
    site = shop({"site.css": WIDE}, edit(".price", "font-size: 30px", theme=':where(:not([a="#{$b}</style>"] *))'))
    assert "code" in site.refusal().reason


def test_all_files_change_or_none(shop, monkeypatch):
    from vflow_live.source import changes

    site = shop({"site.css": WIDE, "about.html": html(BODY, title="About")})
    before, overwrite = contents(site.root), changes.overwrite

    def failing(path, content):
        if path.name == "site.css":
            raise InputError("The disk is full.")
        overwrite(path, content)

    monkeypatch.setattr(changes, "overwrite", failing)
    with pytest.raises(InputError):
        vflow_live.patch(site.out, site.root, write=True)
    assert contents(site.root) == before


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
        ("Home.jsx", 'const A = () => <p className={cn("mt-2", "text-sm")}>é Tea</p>', "run time"),
        ("Home.vue", '<template><p class="mt-2 text-sm" :class="more">é Tea</p></template>', "run time"),
        ("home.njk", '<h1>Shop</h1><p class="mt-2 {{ size }} text-sm">é Tea</p>', "run time"),
        (
            "Home.jsx",
            'const A = [<p className="mt-2 text-sm">é Tea</p>, <p className="mt-2 text-sm">é Tea</p>]',
            "more",
        ),
        ("[item].astro", '<p class="mt-2 text-sm">é Tea</p>', "other pages"),
    ],
)
def test_tailwinds_classes_change_where_they_are_written(tailwind_result, tmp_path, file, tag, reason):
    root = write(tmp_path, TAILWIND | {f"pages/{file}": tag})
    result = vflow_live.patch(tailwind_result, root, write=True)
    new = (root / "pages" / file).read_text("utf-8")
    if reason:
        assert (new, reason in result.edits[0].reason, "md:text-xl" in result.edits[0].reason) == (tag, True, True)
    else:
        assert new == tag.replace("text-sm", "text-sm md:text-xl md:leading-tight")


@pytest.fixture(scope="module")
def tailwind_result(browser, tmp_path_factory):
    page = html('<p class="mt-2 text-sm">é Tea</p>', '<link rel="stylesheet" href="dist/site.css">')
    root = write(tmp_path_factory.mktemp("built"), TAILWIND | {"index.html": page})
    with browser.new_context() as context:
        return record(context.new_page(), (root / "index.html").as_uri(), root / "out", edit("p", "font-size: 20px"))


def test_a_new_class_is_never_one_that_a_package_styles(shop):
    head = '<link rel="stylesheet" href="site.css"><link rel="stylesheet" href="node_modules/kit.css">'
    pages = {"index.html": html(BODY, head), "about.html": html(BODY, title="About")}
    site = shop(pages | {"site.css": WIDE, "node_modules/kit.css": ".price-featured { color: red }"})
    assert "price-featured" not in site.patch().diff


def test_one_of_the_elements_that_a_loop_renders_is_picked_by_its_place(page, tmp_path):
    head = '<link rel="stylesheet" href="dist/site.css">'
    built = html('<div id="teas"><p class="mt-2 text-sm">Green</p><p class="mt-2 text-sm">Black</p></div>', head)
    write(tmp_path / "built", TAILWIND | {"index.html": built})
    out = record(page, (tmp_path / "built/index.html").as_uri(), tmp_path / "out", edit("p + p", "font-size: 20px"))
    loop = 'const A = () => <div id="teas">{teas.map((tea) => <p className="mt-2 text-sm">{tea}</p>)}</div>'
    root = write(tmp_path / "site", TAILWIND | {"pages/Home.jsx": loop, "pages/Shop.jsx": '<div id="teas" />'})
    assert vflow_live.patch(out, root, write=True).files == ["input.css", "pages/Home.jsx"]
    assert 'className="mt-2 text-sm teas-text"' in (root / "pages/Home.jsx").read_text()
    assert ".teas-text:nth-child(2) {" in (root / "input.css").read_text()
    assert vflow_live.patch(out, root).files == []


def test_a_heavy_rule_for_hover_does_not_undo_the_edit(shop):
    css = ".buy { color: #555; }\n.deal a.buy:hover { color: #000; }\n"
    page = html('<div class="deal"><a class="buy" href="/">Buy</a></div>')
    assert shop({"index.html": page, "site.css": css}, edit(".buy", "color: #aa0000", "colour")).patch().edits[0].placed

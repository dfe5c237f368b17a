"""Real compilers: build, optimize, patch, rebuild, verify, and look at a second page."""

import subprocess
from dataclasses import replace

import pytest

import vflow_live
from benchmarks.patch_projects import MODULES, build, copy_of, looks, served
from tests.support.patching import edit, html, move, record, write
from vflow_live.variant.stylesheet import written

WIDTHS = (767, 768, 1280)
BUTTONS = "a[href$=office], a[href$=trial]"
CARD = {"path": ["text=Fresh beans", "text=Free delivery", "text=$69"], "strength": "bold"}


def rebuilt_alike(page, project, before, out, css):
    result = vflow_live.patch(out, project, write=True)
    assert [each.reason for each in result.edits if not each.placed] == []
    with served(build(project, project.parent / "after")) as after:
        assert looks(page, after, "", WIDTHS, BUTTONS) == looks(page, before, css, WIDTHS, BUTTONS)
        assert vflow_live.patch(out, verify=page.goto(after) and page).differences == []
        then, now = (looks(page, f"{url}about.html", "", [1280], dark=False) for url in (before, after))
        assert now == then
    again = vflow_live.patch(out, project, write=True)
    assert (again.diff, again.leftover) == ("", "")
    return result


@pytest.mark.parametrize(
    ("name", "file"),
    [("react", "src/Home.module.css"), ("tailwind4", "src/Home.jsx"), ("scss", "styles/_home.scss")],
)
def test_a_variant_that_the_search_found(page, tmp_path, name, file):
    project = copy_of(name, tmp_path)
    with served(build(project, tmp_path / "before")) as before:
        page.goto(before)
        variant = vflow_live.optimize(page, **CARD)
        variant.save(tmp_path / "out")
        assert file in rebuilt_alike(page, project, before, tmp_path / "out", variant.css).files


@pytest.mark.parametrize(
    ("name", "selector", "text"),
    [
        ("svelte", ".offer", ':root:has(.hero) a[href="/shop"]:where(:not(.dark *)) {'),
        ("less", ".offer", "+  @media (min-width: @tablet) {"),
        ("tailwind3", "p.mt-4", 'class="mt-4 text-xs text-gray-600 tablet:text-xl tablet:leading-'),
    ],
)
def test_edits_with_ranges_conditions_and_fluid_sizes(page, tmp_path, name, selector, text):
    edits = [
        edit(selector, "font-size: 20px"),
        edit("h1", "font-size: 3rem", max_width=1279),
        edit("h1 + p", "font-size: calc(clamp(1rem, 2vw + 0.2rem, 3rem) * 1.2)", min_width=901),
        edit('a[href="/trial"]', "color: #00aa00", "colour", spared=["hover"], spares_touch=True),
        edit('a[href="/shop"]', "background-color: #aa0000", "colour", scheme="light", theme=":where(:not(.dark *))"),
    ]
    edits.append(move({"body": "display: grid; grid-template-columns: minmax(0, 1fr)", "main": "grid-column: 1 / -1"}))
    guard = (":has(.hero)",) if name != "tailwind3" else (":has(a[href$=trial])",)
    edits = [replace(each, guard=guard) for each in edits]
    project = copy_of(name, tmp_path)
    with served(build(project, tmp_path / "before")) as before:
        out = record(page, before, tmp_path / "out", *edits)
        assert text in rebuilt_alike(page, project, before, out, written(edits)).diff


def test_a_page_from_vites_dev_server(page, tmp_path):
    project = copy_of("react", tmp_path)
    script = """import { createServer } from "vite";
        const server = await createServer({
          logLevel: "silent", css: { devSourcemap: true }, server: { host: "127.0.0.1", hmr: false, watch: null },
          optimizeDeps: { noDiscovery: true, include: ["react-dom/client", "react/jsx-dev-runtime"] },
        });
        server.httpServer.listen(0, "127.0.0.1", () => console.log(server.httpServer.address().port));"""
    with subprocess.Popen(["node", "--input-type=module", "-e", script], cwd=project, stdout=subprocess.PIPE) as vite:
        try:
            url = f"http://127.0.0.1:{int(vite.stdout.readline())}/"
            out = record(page, url, tmp_path / "out", edit('[class*="_lead_"]', "font-size: 24px"))
        finally:
            vite.terminate()
    assert "Home.module.css" in (out / "result.json").read_text()
    assert vflow_live.patch(out, project).files == ["src/Home.module.css"]


TAILWIND_3 = "tailwindcss3/lib/cli.js -i in.css -o dist/site.css"
DIRECTIVES = "@tailwind base;\n@tailwind components;\n@tailwind utilities;\n"
SETTINGS = 'module.exports = { content: ["./*.html"], %s }'


@pytest.mark.parametrize(
    ("command", "files", "classes"),
    [
        (
            "sass/sass.js site.scss dist/site.css",
            {"site.scss": ".deal { $self: &; &__price { font-size: 14px } &__note { @extend #{$self}__price } }"},
            ("deal__price", "deal__note"),
        ),
        (
            "less/bin/lessc site.less dist/site.css",
            {"site.less": ".deal { .price { font-size: 14px } } .note { .deal > .price(); }"},
            ("price", "note"),
        ),
        (
            TAILWIND_3,
            {"in.css": DIRECTIVES + "@layer components { .price { font-size: 14px } .note { @apply price } }"},
            ("price", "note"),
        ),
        (TAILWIND_3, {"in.css": DIRECTIVES, "tailwind.config.js": SETTINGS % 'separator: "_"'}, ("text-sm", "b")),
        (TAILWIND_3, {"in.css": DIRECTIVES, "tailwind.config.js": SETTINGS % "important: true"}, ("text-sm", "b")),
    ],
    ids=["extend", "namespace", "apply", "separator", "important"],
)
def test_an_edit_takes_effect_and_no_rule_borrows_it(page, tmp_path, command, files, classes):
    body = '<div class="deal"><p class="{}">$5</p><p class="{}">Note</p></div>'.format(*classes)
    index = html(body, '<link rel="stylesheet" href="dist/site.css">')
    root = write(tmp_path / "site", {"index.html": index, "package.json": "{}", "tailwind.config.js": SETTINGS % ""})
    script, *arguments = command.split()
    url, larger = (write(root, files) / "index.html").as_uri(), edit(f".{classes[0]}", "font-size: 20px")
    subprocess.run(["node", MODULES / script, *arguments], cwd=root, check=True, capture_output=True)
    out, wanted = record(page, url, tmp_path / "out", larger), looks(page, url, written([larger]), WIDTHS, dark=False)
    assert vflow_live.patch(out, root, write=True).edits[0].placed
    subprocess.run(["node", MODULES / script, *arguments], cwd=root, check=True, capture_output=True)
    assert looks(page, url, "", WIDTHS, dark=False) == wanted

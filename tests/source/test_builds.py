"""Real compilers: build, optimize, patch, rebuild, verify, and look at a second page."""

import subprocess

import pytest

import vflow_live
from benchmarks.patch_projects import build, copy_of, looks, served
from tests.support.patching import edit, record
from vflow_live.variant.stylesheet import written

WIDTHS = (767, 768, 1280)
BUTTONS = "a[href$=office], a[href$=trial]"
CARD = {"path": ["text=Fresh beans", "text=Free delivery", "text=$69"], "strength": "bold"}


def rebuilt_alike(page, project, before, out, css):
    result = vflow_live.patch(out, project, write=True)
    assert [each.reason for each in result.edits if not each.placed] == []
    assert "!important" not in result.diff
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
        ("svelte", ".offer", '.hero :global(a[href="/shop"]:where(:not(.dark *))) {'),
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

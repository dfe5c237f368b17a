"""Builds the sites in fixtures/projects with their own compilers, and judges a patch by how the rebuilt site looks."""

import contextlib
import functools
import http.server
import shutil
import subprocess
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

ROOT = Path(__file__).parents[1]
PROJECTS = ROOT / "fixtures/projects"
MODULES = ROOT / "node_modules"
_VITE = "vite/bin/vite.js build --logLevel error"
BUILDS = {
    "plain": "",
    "scss": "sass/sass.js styles/site.scss dist/site.css --style compressed",
    "less": "less/bin/lessc styles/site.less dist/site.css --source-map",
    "react": _VITE,
    "vue": _VITE,
    "svelte": _VITE,
    "astro": "astro/astro.js build --silent",
    "tailwind3": "tailwindcss3/lib/cli.js -i styles/input.css -o dist/site.css --minify",
    "tailwind4": _VITE,
}
WIDTHS = (340, 390, 767, 768, 1099, 1280, 1920, 2700)
_LOOKS = """() => [...document.querySelectorAll("body *:not(script, style)")].map((element) => {
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  const pen = (globalThis.pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
  const painted = (value) => {
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = value;
    pen.fillRect(0, 0, 1, 1);
    return pen.getImageData(0, 0, 1, 1).data.join();
  };
  const colour = (value) => ((globalThis.colours ??= {})[value] ??= painted(value));
  return [
    element.localName, element.textContent.slice(0, 20), ...[box.x, box.y, box.width, box.height].map(Math.round),
    ...[style.color, style.backgroundColor, style.borderTopColor].map(colour),
    style.fontSize, style.fontWeight, style.textAlign, style.textDecorationLine,
    parseFloat(style.borderRadius) >= 999 ? "round" : style.borderRadius,
    style.boxShadow.replace(/rgba\\(0, 0, 0, 0\\) 0px 0px 0px 0px(, )?/g, "") || "none",
  ].join(" ");
})"""


def copy_of(name: str, folder: Path) -> Path:
    """A project with its packages. Astro's are too many for the tests, so its copy installs them."""
    project = Path(shutil.copytree(PROJECTS / name, folder / name))
    (project / ".gitignore").write_text("dist\nnode_modules\n.astro\n")
    if name == "astro":
        subprocess.run(["npm", "install", "--no-audit", "--no-fund", "--silent"], cwd=project, check=True)
    elif BUILDS[name]:
        (project / "node_modules").mkdir()  # a folder of its own, since Vite keeps a cache there
        for package in MODULES.glob("[!.]*"):
            (project / "node_modules" / package.name).symlink_to(package.resolve())
    return project


def build(project: Path, into: Path) -> Path:
    dist = project / "dist"
    if not BUILDS[project.name]:
        return Path(shutil.copytree(project, into))
    script, *arguments = BUILDS[project.name].split()
    done = subprocess.run(["node", f"node_modules/{script}", *arguments], cwd=project, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    for page in project.glob("*.html"):
        if not (dist / page.name).exists():
            shutil.copy(page, dist)
    return Path(shutil.move(dist, into))


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextlib.contextmanager
def served(folder: Path) -> Iterator[str]:
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def looks(
    page: Page, url: str, css: str = "", widths: Sequence[int] = WIDTHS, hover: str = "", dark: bool = True
) -> list[str]:
    """Every element's box and style at each width, with the pointer on each match of `hover`, and in the dark."""
    page.goto(url)
    page.wait_for_function('document.querySelector("h1")', polling=5)
    if css:
        page.add_style_tag(content=css)
    found = []
    for width in widths:
        page.set_viewport_size({"width": width, "height": 800})
        found += [f"{width}: {each}" for each in page.evaluate(_LOOKS)]
    if hover:
        page.set_viewport_size({"width": 1280, "height": 1600})
        for link in page.locator(hover).all():
            link.hover(force=True)
            found += [f"hover: {each}" for each in page.evaluate(_LOOKS)]
        page.mouse.move(0, 0)
    if not dark:
        return found
    page.evaluate("document.documentElement.classList.add('dark')")
    page.emulate_media(color_scheme="dark")
    found += [f"dark: {each}" for each in page.evaluate(_LOOKS)]
    page.emulate_media(color_scheme="light")
    return found

"""Redraws the pictures of the README and the tutorial from our own example pages, and prints their rates.

python -m benchmarks.gallery
"""

import contextlib
import json
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import vflow_live
from vflow_live.ab.folder import save_variants
from vflow_live.base.files import bundled
from vflow_live.browser.chromium import QUIET_FLAGS, find

IMAGES = Path(__file__).resolve().parents[1] / "docs/images"
EXAMPLES = "product-promotion", "file-sharing", "job-search"
"""Each with its first path."""
TOPS = {"tutorial-inspect": 800, "tutorial-compare": 860, "tutorial-variants": 900, "tutorial-check": 800}
"""How many pixels of these reports show. The others show only their slider."""


def save_reports() -> list[str]:
    """Into the present folder, which holds the tutorial's site. Returns their names."""
    pages = bundled("fixtures/pages")
    paths = json.loads((pages / "paths.json").read_bytes())
    variants = {name: vflow_live.optimize(pages / name, paths[name][0]) for name in EXAMPLES}
    variants["tutorial-optimize"] = vflow_live.optimize("index.html")
    for name, variant in variants.items():
        variant.save(name)
        print(name, variant, *(edit.description for edit in variant.edits), sep="\n  ")
    vflow_live.inspect("index.html").save("tutorial-inspect")
    ranking = vflow_live.compare("index.html", css=[Path("calm.css"), Path("loud.css")])
    ranking.save("tutorial-compare")
    print(ranking.verdict, *(f"{each.name}: {each.match_rate:.0%}" for each in ranking.designs), sep="\n  ")
    ideas = vflow_live.variants("index.html", [".book"], 2, viewport=["desktop", "phone"])
    save_variants(ideas, "ideas")
    Path("ideas").rename("tutorial-variants")
    vflow_live.patch("tutorial-variants", ".", variant="a", write=True)
    vflow_live.check("index.html", "baselines", update=True, path=[".book"])
    Path("index.html").write_text(Path("index.html").read_text().replace("$59", "$95"))
    vflow_live.check("index.html", "baselines").save("tutorial-check")
    return [*variants, *TOPS]


def draw(page: Page, name: str) -> None:
    page.goto(Path(name, "report.html").resolve().as_uri())
    file = IMAGES / f"{name}.jpg"
    if name in TOPS:
        page.screenshot(
            path=file, quality=80, full_page=True, clip={"x": 0, "y": 0, "width": 1280, "height": TOPS[name]}
        )
    else:
        page.get_by_role("button", name="Side by side").click()
        for marks in page.get_by_role("checkbox").all():
            marks.uncheck()
        page.locator(".slider").screenshot(path=file, quality=85)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(bundled("fixtures/tutorial"), ".", dirs_exist_ok=True)
        names = save_reports()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find(), args=QUIET_FLAGS)
            for name in names:
                scale = 1.3 if name in TOPS else 2.2
                draw(browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=scale), name)


if __name__ == "__main__":
    main()

"""A page to run the exports on."""

import json
from pathlib import Path

MODULES = Path(__file__).parents[2] / "node_modules"
SIZES = {"control": 20, "a": 50, "b": 70}
SIZE = "parseInt(getComputedStyle(document.querySelector('h1')).fontSize)"


def html(head):
    """`firstSize` is the heading's size as soon as it is parsed, before anything can be painted."""
    return f"""<!doctype html><head><link rel="icon" href="data:,">{head}
    <style nonce="n">h1 {{ font-size: 20px !important }}</style></head>
    <body><h1>Lamps</h1><script nonce="n">window.firstSize = {SIZE}</script>
    <button class="buy"><b>Buy</b></button><button class="other">Other</button></body>"""


def shown(page):
    return {size: name for name, size in SIZES.items()}[page.evaluate(SIZE)]


def made_on(folder, target):
    result = json.loads((folder / "result.json").read_text())
    (folder / "result.json").write_text(json.dumps(result | {"target": str(target)}))


def served(site, file, attributes=""):
    """The script element for an SDK."""
    url = site.add("/sdk.js", (MODULES / file).read_bytes(), mime="text/javascript")
    return f'<script src="{url}" {attributes}></script>'

"""Small visible changes to a page. They are chosen and confirmed with plain Playwright, without the code under test."""

import contextlib
import http.server
import json
import random
import threading
import urllib.error
import urllib.request
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Page

from vflow_live.page import images

Seed = dict[str, Any]
KINDS = {
    "text colour": ("text", "color: color-mix(in srgb, {color} 70%, #e02040)"),
    "one character": ("text", None),
    "background": ("filled", "background-color: color-mix(in srgb, {background} 85%, #806000)"),
    "hidden picture": ("picture", "visibility: hidden"),
    "font size": ("text", "font-size: calc({size} + 2px)"),
    "margin": ("text", "margin-top: calc({margin} + 6px)"),
    "removed": ("text", "display: none"),
    "nudged": ("filled", "translate: 3px 0"),
}
_CANDIDATES = """() => [...document.body.querySelectorAll("*")].flatMap((element) => {
  const [style, { width, height }] = [getComputedStyle(element), element.getBoundingClientRect()];
  if (width < 6 || height < 6 || element.ownerSVGElement) return [];
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return [];
  const place = (each) => [...each.parentElement.children].filter((o) => o.localName === each.localName).indexOf(each);
  const path = (each) =>
    each === document.body ? "body" : `${path(each.parentElement)} > ${each.localName}:nth-of-type(${place(each) + 1})`;
  const sorts = [
    [...element.childNodes].some((node) => node instanceof Text && /\\w\\w/.test(node.data)) && "text",
    style.backgroundColor.startsWith("rgb(") && height < 120 && width < 500 && "filled",
    element.matches("img, svg, i") && "picture",
  ];
  return [{ selector: path(element), sorts, color: style.color, background: style.backgroundColor,
            size: style.fontSize, margin: style.marginTop }];
})"""
_OWNER = """(element) => {
  const owner = element.closest("a, button, label, p, h1, h2, h3, h4, h5, h6") ?? element;
  const whole = getComputedStyle(owner).display === "inline" && owner.parentElement.matches("p, li, td, span, small");
  const { x, y, width, height } = (whole ? owner.parentElement : owner).getBoundingClientRect();
  return [x, y, width, height];
}"""
_SCROLL_TO = """(element) => {
  element.scrollIntoView({ block: "center", behavior: "instant" });
  for (let outer = element.parentElement; outer !== document.body; outer = outer.parentElement) {
    if (getComputedStyle(outer).overflow === "hidden") outer.scrollTo(0, 0); // no visitor can scroll a closed menu
  }
}"""
_RETYPE = """(selector) => {
  const done = new WeakSet();
  const retype = () => {
    const nodes = [...(document.querySelector(selector)?.childNodes ?? [])];
    const text = nodes.find((node) => node instanceof Text && /\\w\\w/.test(node.data));
    if (!text || done.has(text)) return;
    done.add(text);
    const other = (sign) => (/\\d/.test(sign) ? (sign === "8" ? "3" : "8") : /o/i.test(sign) ? "e" : "o");
    text.data = text.data.replace(/\\d/.test(text.data) ? /\\d/ : /(?<=\\w)\\w/, other);
  };
  retype();
  new MutationObserver(retype).observe(document, { subtree: true, childList: true });
}"""


def choose(page: Page, url: str, kinds: list[str], seed: str) -> list[Seed]:
    """A change of each kind that the page allows, on a random element where it alters a screenshot."""
    chance = random.Random(seed)
    page.goto(url)
    page.wait_for_timeout(1500)
    candidates = page.evaluate(_CANDIDATES)
    pools = {kind: [each for each in candidates if KINDS[kind][0] in each["sorts"]] for kind in kinds}
    pools = {kind: chance.sample(pool, min(len(pool), 6)) for kind, pool in pools.items()}
    for each in (each for pool in pools.values() for each in pool):
        each["box"] = page.locator(each["selector"]).first.evaluate(_OWNER)
    seeds = []
    for kind, pool in pools.items():
        for each in pool:
            rule = KINDS[kind][1]
            css = rule and f"{each['selector']} {{ {rule.format(**each)} !important }}"
            script = f"({_RETYPE})({json.dumps(each['selector'])})"
            if _shows(page, each["selector"], css, script):
                markup = f"<style>{css}</style>" if css else f"<script>{script}</script>"
                seeds.append({"kind": kind, "selector": each["selector"], "box": each["box"], "markup": markup})
                break
    return seeds


def _shows(page: Page, selector: str, css: str | None, script: str) -> bool:
    """Whether ten pixels or more change by more than 8 levels, with the element scrolled into view."""
    element = page.locator(selector).first
    element.evaluate(_SCROLL_TO)
    on_top = """(element) => { const { x, y, width, height } = element.getClientRects()[0] ?? new DOMRect(-9);
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2)) }"""
    if not (box := element.bounding_box()) or not element.evaluate(on_top):
        return False
    clip: Any = {"x": max(box["x"], 0), "y": max(box["y"], 0), "width": box["width"] + 8, "height": box["height"] + 8}
    before = images.decode(page.screenshot(clip=clip, animations="disabled"))
    style = page.add_style_tag(content=css) if css else page.evaluate(script)
    after = images.decode(page.screenshot(clip=clip, animations="disabled"))
    if style:
        style.evaluate("(style) => style.remove()")
    return before.shape != after.shape or int((abs(before.astype(int) - after).max(axis=2) > 8).sum()) >= 10


def names_it(seed: Seed, box: list[float] | None) -> bool:
    """Whether most of a finding's box lies in the seeded element, or in the link, button or paragraph around it."""
    if not box:
        return False
    (x, y, w, h), (left, top, width, height) = box, seed["box"]
    shared = max(min(x + w, left + width) - max(x, left), 0) * max(min(y + h, top + height) - max(y, top), 0)
    return bool(shared >= 0.5 * w * h > 0)


@contextlib.contextmanager
def served(url: str, seeds: list[Seed]) -> Iterator[list[str]]:
    """A URL for the page with each change. All else is passed on from the page's own server."""
    parts = urlsplit(url)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path, _, number = self.path.partition("&seed=")
            try:
                answer = opener.open(f"http://{parts.netloc}{path}")
            except urllib.error.HTTPError as error:
                answer = error
            with answer:
                body = answer.read() + (seeds[int(number)]["markup"].encode() if number else b"")
            self.send_response(answer.status)
            for name in ("Content-Type", "Content-Security-Policy"):
                self.send_header(name, answer.headers[name])
            self.end_headers()
            with contextlib.suppress(ConnectionError):
                self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    class Server(http.server.ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield [
                f"http://127.0.0.1:{server.server_port}{parts.path}?{parts.query}&seed={n}" for n in range(len(seeds))
            ]
        finally:
            server.shutdown()

"""Helpers for tests that work on live pages."""

from pathlib import Path

FIXTURES = Path(__file__).parents[2] / "fixtures"
PATH = [".price", "h1", ".buy"]


def serve(site, name, **options):
    """The URL of one of fixtures/sites."""
    site.add("/base.css", (FIXTURES / "sites/base.css").read_text(), mime="text/css")
    return site.add(f"/{name}.html", (FIXTURES / f"sites/{name}.html").read_text("utf-8"), **options)


def style(page, selector, name):
    read = "(e, name) => getComputedStyle(e).getPropertyValue(name)"
    values = (page.locator(selector).first.evaluate(read, name) for _ in range(20))
    return next(filter(None, values))  # an element that was rendered anew in between has no style


def font_size(page, selector):
    return float(style(page, selector, "font-size").removesuffix("px"))


def fingerprint(page):
    """All that a job could leave behind."""
    return page.evaluate(
        """() => [document.documentElement.outerHTML, document.adoptedStyleSheets.length, scrollY, innerWidth,
        innerHeight, matchMedia("(prefers-color-scheme: dark)").matches, Object.keys(window).sort().join()]"""
    )


def overtaken_screenshot(tab):
    """Stands in for a screenshot during which the page reloads. The browser never answers some of those."""
    session, send = tab.link._session, tab.link._session.send
    session.send = lambda *_: tab.page.wait_for_function(
        "window.name ? 0 : (window.name = 1, location.reload())", timeout=0
    )
    try:
        return tab.send("Page.captureScreenshot")
    finally:
        session.send = send

"""How soon the side panel shows the new rate after a click on the page, and after an edit by hand.

python -m benchmarks.studio [--pages 6]
"""

import statistics
import time
from collections.abc import Iterator

import click
from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks import corpus
from vflow_live.studio import extension, pairing, window
from vflow_live.studio.server import Server

STEPS, EDITS = 6, 3
AT_REST = "#live[aria-busy=false]:not([hidden])"
_ON_LIFT = "addEventListener('pointerup', (event) => (window.lifted = performance.timeOrigin + event.timeStamp), true)"
_ON_RATE = """() => {
  window.updates = [];
  const live = document.getElementById('live');
  const note = () => updates.push(performance.timeOrigin + performance.now());
  const chances = () => [...live.querySelectorAll('.chance')].filter((chance) => chance.textContent).length;
  const watcher = new MutationObserver(() => chances() > updates.length + 1 && note());
  watcher.observe(live, { childList: true, subtree: true });
  chrome.runtime.connect().onMessage.addListener((state) => (window.components = state.components));
}"""
_LARGER = """async () => {
  const [live, start] = [document.getElementById('live'), performance.now()];
  const [worker, more] = [chrome.runtime.connect(), document.querySelector('#more-size, #more-scale')];
  const rated = new Promise((resolve) => worker.onMessage.addListener(({ rating }) => {
    if (rating) live.dataset.asked = start;
    else if (live.dataset.asked === String(start)) resolve(performance.now() - start);
  }));
  more.click();
  return rated.finally(() => worker.disconnect());
}"""
_LET_GO = """async () => {
  while ((await chrome.storage.session.get('held')).held) await new Promise((resolve) => setTimeout(resolve, 20));
}"""
"""The worker hears of the last panel's closing a moment after it has closed."""
_OWN_WINDOW = """async () => {
  await chrome.windows.create({ tabId: (await chrome.tabs.getCurrent()).id, focused: false, width: 500, height: 1000 });
}"""
"""A tab behind another draws one frame a second, and each click waits for two."""
_TAB_OF = "async (url) => (await chrome.debugger.getTargets()).find((target) => target.url === url).tabId"


def panel_beside(context: BrowserContext, page: Page, **stored: object) -> Page:
    """The side panel's page, in a window of its own and working on `page`. `stored` has the pairing `code`."""
    panel = context.new_page()
    panel.goto(f"{extension.origin()}/manifest.json")
    panel.evaluate(_OWN_WINDOW)
    page.bring_to_front()
    panel.evaluate(_LET_GO)
    panel.evaluate("(stored) => chrome.storage.local.set(stored)", stored)
    panel.goto(f"{extension.origin()}/panel/panel.html?tab={panel.evaluate(_TAB_OF, page.url)}")
    return panel


def delays(context: BrowserContext, code: str, url: str) -> Iterator[tuple[str, float]]:
    """Milliseconds from a click to the rate in the panel: for each step from the second on, then for each edit."""
    with context.new_page() as page:
        page.goto(url)
        page.evaluate(_ON_LIFT)
        with panel_beside(context, page, code=code) as panel:
            panel.wait_for_selector(AT_REST)
            panel.evaluate(_ON_RATE)
            panel.wait_for_function("() => window.components")
            boxes = [each["box"] for each in panel.evaluate("components")]
            small = [(x, y, w, h) for x, y, w, h in boxes if y + h < 780 and h < 120]
            for place, (x, y, w, h) in enumerate(small[:: max(1, len(small) // STEPS)][:STEPS]):
                page.mouse.click(x + w / 2, y + h / 2)
                time.sleep(0.5)
                if place:
                    panel.wait_for_function("(count) => updates.length === count", arg=place)
                    yield "step", panel.evaluate("updates.at(-1)") - page.evaluate("lifted")
            panel.get_by_role("radio", name="Style").check()
            panel.wait_for_selector(AT_REST)
            page.mouse.click(x + w / 2, y + h / 2)
            panel.wait_for_selector("#styling")
            for _ in range(EDITS):
                panel.wait_for_selector(AT_REST)
                yield "edit", panel.evaluate(_LARGER)


@click.command()
@click.option("--pages", default=6, show_default=True, help="How many corpus pages, evenly spread.")
def main(pages: int) -> None:
    every, all_delays = corpus.pages(), []
    with (
        Server(pairing.new_token()) as server,
        sync_playwright() as playwright,
        window.launched(playwright.chromium, sandbox=False, headless=True) as context,
    ):
        for entry in every[:: max(1, len(every) // pages)][:pages]:
            with corpus.serve(entry) as url:
                found = list(delays(context, server.code, url))
            all_delays += found
            click.echo(f"{entry['name']:28} " + " ".join(f"{delay:4.0f}" for _, delay in found))
    for kind, target in (("step", 100), ("edit", 500)):
        own = [delay for each, delay in all_delays if each == kind]
        click.echo(f"{len(own)} {kind}s: median {statistics.median(own):.0f} ms, slowest {max(own):.0f} ms", nl=False)
        click.echo(f" (the target is {target} ms)")


if __name__ == "__main__":
    main()

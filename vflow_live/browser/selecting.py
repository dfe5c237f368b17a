"""From the user's selectors to elements, with a message for every way that can go wrong."""

import contextlib
import json
import re
import time
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from vflow_live.base.errors import NotOnPage
from vflow_live.base.urls import without_secrets
from vflow_live.browser.tab import Tab

WAIT_S = 5.0
"""How long an element may take to appear once the page has settled."""
_LISTED = 8
_WORDS = re.compile(r"""(?:text[=(]|\[name=)\s*(?:"(.*?)"|'(.*?)'|(.+?)(?=\s*>>|$))""")


def all_of(tab: Tab, selector: str) -> list[int]:
    """Every match, visible or not."""
    return _wait(tab, selector, visible=False)


def anchor(tab: Tab, url: str) -> int | None:
    """The element that the fragment of an address names."""
    name = json.dumps(unquote(urlsplit(url).fragment), ensure_ascii=False)
    return next(iter(tab.injector.select(f"[id={name}], a[name={name}]")), None) if name != '""' else None


def hide(
    tab: Tab, selectors: Sequence[object], lift_scroll_lock: bool = True, optional: Sequence[str] = ()
) -> str | None:
    """Take every match off the page. Returns the state that it has then come to, if there was anything to hide.

    Those that are `optional` may match nothing.
    """
    found = [element for selector in selectors for element in all_of(tab, str(selector))]
    for selector in optional:
        with contextlib.suppress(NotOnPage):
            found += all_of(tab, selector)
    if not found:
        return None
    tab.injector.hide(found)
    if lift_scroll_lock:
        tab.injector.lift_scroll_lock()
    return tab.settle()


def one_of(tab: Tab, selector: str, notes: list[str] | None = None) -> int:
    """The only visible match. With `notes` to say so in, the only one with exactly the selector's words will do."""
    found = _wait(tab, selector, visible=True)
    if len(found) == 1:
        return found[0]
    if notes is not None and (asked := _WORDS.findall(selector)):
        wanted, own = " ".join("".join(asked[-1]).split()), [each.words for each in tab.injector.describe(found)]
        for spelt in (str.casefold, str):
            if len(exact := [e for e, words in zip(found, own, strict=True) if spelt(words) == spelt(wanted)]) == 1:
                notes.append(f"{selector} matches {len(found)} elements. Taking the one that says just “{wanted}”.")
                return exact[0]
    lines = [
        f"  {each.selector or f'{selector} >> visible=true >> nth={place}'}"
        + (f"   “{each.words[:50]}”" if each.words else "")
        for place, each in enumerate(tab.injector.describe(found[:_LISTED]))
    ]
    more = [f"  and {len(found) - _LISTED} more"] if len(found) > _LISTED else []
    raise NotOnPage("\n".join([f"{selector!r} matches {len(found)} elements. Choose one of them:", *lines, *more]))


def _wait(tab: Tab, selector: str, visible: bool) -> list[int]:
    def wanted() -> list[int]:
        found = tab.find(selector)
        return tab.injector.visible(found) if visible and found else found

    if found := wanted():
        return found
    deadline = time.monotonic() + WAIT_S
    while time.monotonic() < deadline:
        time.sleep(0.05)
        if found := wanted():
            tab.settle()  # whatever brought it may still be arriving
            return wanted() or found
    about = tab.injector.about()
    if tab.find(selector):
        raise NotOnPage(
            f"{selector!r} is on the page but not visible at {about.size[0]}x{about.size[1]}. "
            "Choose something that shows, or reveal it with --click."
        )
    raise NotOnPage(
        f"{selector!r} matches nothing on {without_secrets(about.url)}. "
        "Run `vflow inspect` to see the components with their numbers and selectors."
    )

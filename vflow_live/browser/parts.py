"""Whether a page got its own stylesheets and scripts. Without them it is not the page that visitors see."""

import contextlib
import re
import time
from collections.abc import Callable, Collection, Iterator
from urllib.parse import urlsplit

from vflow_live.base.errors import Busy, Hung, Refused, WrongPage
from vflow_live.base.patience import TOO_BUSY
from vflow_live.base.urls import origin, without_secrets
from vflow_live.browser import waiting
from vflow_live.browser.access import Access
from vflow_live.browser.replies import Parts
from vflow_live.browser.tab import Tab
from vflow_live.browser.traffic import Fault

_SIDELINE = re.compile(
    r"analytics?|track(er|ers|ing)?|telemetry|metrics?|stats?|statistics|pixel|beacon|collect|insights|rum|tags?"
    r"|ads?|adverts?|advertising|adsbygoogle|adserver|pagead|doubleclick|prebid|gpt|ga|gtag|gtm|googletagmanager|utag"
    r"|matomo|piwik|plausible|umami|fathom|segment|mixpanel|amplitude|posthog|hotjar|clarity|sentry|newrelic|fbevents"
    r"|cgi|livereload"
)
"""Words in the addresses of trackers, adverts and tools, which add nothing to what a page shows."""
_GUEST = re.compile(r"fonts?|typekit|widgets?|embed|chat|consent|cookies?")
_MAIN = re.compile(r"main|app|application|site|styles?|index|theme|global|bundle|chunk|runtime|custom|layout|base")
_BUILT = re.compile(r"[./_-](?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{8,}\.(css|m?js)$", re.I)
"""A name with a hash, which a build wrote and so no dead link."""
_MISSING = (200, 404, 410)
_STYLED, _UNSTYLED = 0.8, 0.5
_FEW_RULES = 3


def await_late(tab: Tab, access: Access) -> bool:
    """Give each of the page's own parts as long as it has for loading. Returns whether one came meanwhile."""
    traffic = tab.traffic
    if not (traffic and tab.saw_it_load and (late := set(traffic.stalled()))):
        return False
    page, parts = tab.injector.about().url, _parts(tab, late)
    late = {e for e in late if _blocks_drawing(e, parts) or (_matters(e, page, parts) and not access.allows(e.url))}
    deadline = time.monotonic() + _limit_s()
    while late.intersection(traffic.stalled()).difference(traffic.stalled(_limit_s())) and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(late.difference(traffic.stalled()))


def _parts(tab: Tab, faults: Collection[Fault]) -> Parts:
    """The page's rules count only where a stylesheet is missing that visitors should get."""
    styles = any(each.kind == "stylesheet" and each.error != "csp" for each in faults)
    return tab.injector.parts([each.url for each in faults], styles)


def _limit_s() -> float:
    return waiting.LOADING_LIMIT_MS / 1000


def examine(tab: Tab, name: str, access: Access, shown: Callable[[str], str]) -> list[str]:
    """Refuse a page that lacks a part. Returns a note for each dead link that the page can do without."""
    if tab.traffic and tab.saw_it_load:
        faults = [each for each in tab.traffic.faults() if each.status != 200 or _holds_markup(tab, each.url)]
        faults += tab.traffic.stalled(_limit_s())
    else:
        faults = [Fault(*each) for each in tab.injector.failed_parts()]
    if not faults:
        return []
    page, parts = tab.injector.about().url, _parts(tab, faults)
    notes = []
    for fault in faults:
        told = f"{fault.kind} {shown(fault.url)} {_fate(fault)}"
        if _blocks_drawing(fault, parts):
            raise WrongPage(f"{name} cannot be drawn: its {told}. Check that server.")
        if _matters(fault, page, parts) and not access.allows(fault.url):
            if fault.wait_s is not None:
                raise Busy(f"{name} is not as visitors should see it: its {told}. {TOO_BUSY}", fault.wait_s)
            raise WrongPage(
                f"{name} is not as visitors should see it: its {told}. "
                f"Mend that or, to measure the page without it, pass --allow {urlsplit(fault.url).path}."
            )
        if _is_own(fault.url, page) and fault.url not in parts.idle and not _is_sideline(fault.url, page):
            notes.append(f"The page was measured without its {fault.kind} {shown(fault.url)}, which {_fate(fault)}.")
    return notes


@contextlib.contextmanager
def naming_a_stall(tab: Tab) -> Iterator[None]:
    """A page that waits for a stylesheet draws nothing, which looks like a script that is stuck."""
    try:
        yield
    except Hung:
        for fault in tab.traffic.stalled() if tab.traffic else ():
            if fault.kind == "stylesheet":
                raise Hung(
                    f"The page waits for its stylesheet {without_secrets(fault.url)}. Check that server."
                ) from None
        raise


def _is_open(fault: Fault) -> bool:
    return not fault.status and not fault.error


def _blocks_drawing(fault: Fault, parts: Parts) -> bool:
    return fault.kind == "stylesheet" and _is_open(fault) and not parts.painted and fault.url not in parts.idle


def _matters(fault: Fault, page: str, parts: Parts) -> bool:
    if fault.url in parts.idle or fault.error == "csp" or not fault.url.startswith("http"):
        return False  # no visitor gets it either
    if _is_sideline(fault.url, page):
        return fault.kind == "script" and parts.blank and _is_own(fault.url, page)
    path = urlsplit(fault.url).path
    is_main = bool(_BUILT.search(path)) or any(map(_MAIN.fullmatch, _words(path.rpartition("/")[2])))
    if not _is_own(fault.url, page):  # it may still be the site's, on a content network
        if any(map(_GUEST.fullmatch, _words(fault.url))):
            return False
        if fault.kind == "script":
            return parts.blank
        return parts.styled < _UNSTYLED if parts.styled is not None else is_main and parts.rules < _FEW_RULES
    if is_main:
        return True
    if fault.kind == "script":
        nameless = len(path.rpartition("/")[2].partition(".")[0]) <= 2  # as trackers are, to get past blockers
        return parts.blank or not (fault.url in parts.optional and (nameless or fault.status in _MISSING))
    # A dead link, on a page that its other stylesheets still cover.
    return not (
        fault.status in _MISSING and parts.rules >= _FEW_RULES and (parts.styled is None or parts.styled >= _STYLED)
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


def _is_sideline(url: str, page: str) -> bool:
    """On a page about statistics, a script with that word in its name is no tracker."""
    theirs, ours = ({*_words(f"{each.hostname} {_BUILT.sub('', each.path)}")} for each in map(urlsplit, (url, page)))
    return any(map(_SIDELINE.fullmatch, theirs - ours))


def _is_own(url: str, page: str) -> bool:
    """From the page's origin, or from another host of its domain."""
    host, home = (urlsplit(each).hostname or "" for each in (url, page))
    if "." not in home or home.replace(".", "").isdigit():
        return origin(url) == origin(page)
    labels = home.split(".")
    kept = 3 if len(labels[-1]) == 2 and labels[-2] in ("co", "com", "org", "net", "ac", "gov", "ne", "or") else 2
    return f".{host}".endswith("." + ".".join(labels[-kept:]))


def _holds_markup(tab: Tab, url: str) -> bool:
    """A server may send its home page for any file that it lacks, or merely give a good file the wrong type."""
    frame = tab.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
    try:
        content = str(tab.send("Page.getResourceContent", {"frameId": frame, "url": url})["content"])
    except Refused:
        return True  # the browser would not use it
    return not content or content.lstrip().startswith("<")


def _fate(fault: Fault) -> str:
    if fault.status == 200:
        return "answered with a web page"
    if fault.status:
        return f"answered with HTTP {fault.status}"
    return f"failed ({fault.error})" if fault.error else "never arrived"

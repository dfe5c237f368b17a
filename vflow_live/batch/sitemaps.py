"""The pages of a sitemap, by the protocol at sitemaps.org. What it lists is a stranger's word."""

import contextlib
import gzip
import http.client
import io
import re
import time
import urllib.error
import urllib.request
import warnings
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.filter import SoupStrainer

from vflow_live.base.errors import Busy, InputError
from vflow_live.base.files import reading
from vflow_live.base.patience import Patience, asked_wait
from vflow_live.base.text import decode
from vflow_live.base.urls import origin, without_secrets
from vflow_live.browser.session import NAVIGATION_LIMIT_S

MAX_BYTES = 50 * 2**20
"""The protocol's limit for one sitemap, unpacked."""
MOST_PAGES = 100_000
MOST_SITEMAPS = 2_000
_DOWNLOAD_LIMIT_S = 120
_ROOT = re.compile(r"<((?:\w+:)?)(urlset|sitemapindex|rss|feed|RDF)[\s>/]", re.I)


@dataclass
class Listing:
    targets: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """Each sitemap of an index that could not be read, and why."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many entries were left out, by reason."""

    @property
    def notes(self) -> list[str]:
        return [
            f"Left out {count} sitemap {'entry' if count == 1 else 'entries'} {why}."
            for why, count in self.skipped.items()
        ]


def text_of(content: bytes, name: str) -> str:
    """A list or a sitemap, unpacked if it is gzip."""
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file. Make it again.") from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 2**20} MB. Split it.")
    with reading(name, "Save it as UTF-8."):
        return decode(content)


def is_url(text: str) -> bool:
    """Whether it is an http(s) URL whose host Python and a browser read alike."""
    try:
        scheme, host, _ = origin(text)
    except ValueError:
        return False
    return scheme in ("http", "https") and bool(host) and not re.search(r"[\\\s]", urlsplit(text).netloc)


def from_file(text: str, name: str) -> Listing:
    """A sitemap that the user holds may list any host."""
    return _Reader(None, {}).read(text, name, set())


def from_url(url: str, headers: Mapping[str, str]) -> Listing:
    """`headers` go to the origin of `url` only."""
    reader = _Reader(url, headers)
    return reader.read(*reader.fetch(url))


class _WebRedirects(urllib.request.HTTPRedirectHandler):
    def __init__(self, prepared: Callable[[urllib.request.Request], urllib.request.Request]) -> None:
        self._prepared = prepared

    def redirect_request(self, *given: Any) -> urllib.request.Request | None:
        request = super().redirect_request(*given) if is_url(given[-1]) else None
        return request and self._prepared(request)


class _Reader:
    def __init__(self, home: str | None, headers: Mapping[str, str]) -> None:
        self._home = home
        self._headers = headers
        self._listing = Listing()
        self._waiting: deque[str] = deque()
        self._known = {home}

    def read(self, text: str, name: str, sites: set[str]) -> Listing:
        self._take(text, name, sites)
        listing = self._listing
        while self._waiting and len(listing.targets) <= MOST_PAGES:
            if len(self._known) > MOST_SITEMAPS + 1:
                raise InputError(f"{name} lists more than {MOST_SITEMAPS:,} sitemaps. Run them separately.")
            url = self._waiting.popleft()
            try:
                self._take(*self.fetch(url))
            except InputError as error:
                listing.unread[without_secrets(url)] = str(error)
        return listing

    def fetch(self, url: str) -> tuple[str, str, set[str]]:
        """Its text, its name, and the sites that it may speak for."""
        patience = Patience()
        while True:
            try:
                return self._download(url)
            except Busy as busy:
                if not patience.grants(busy.wait_s):
                    raise InputError(str(busy)) from None
                time.sleep(busy.wait_s)

    def _download(self, url: str) -> tuple[str, str, set[str]]:
        name, deadline = without_secrets(url), time.monotonic() + _DOWNLOAD_LIMIT_S
        if "@" in urlsplit(url).netloc:
            raise InputError(f"Take the password out of {name}, and pass --header 'Authorization: ...'.")
        content = bytearray()
        try:
            request = urllib.request.Request(quote(url, "%/:?#[]@!$&'()*+,;="), headers={"User-Agent": "vflow-live"})
            opener = urllib.request.build_opener(_WebRedirects(self._with_headers))
            with opener.open(self._with_headers(request), timeout=NAVIGATION_LIMIT_S) as response:
                while len(content) <= MAX_BYTES and (piece := response.read1(2**16)):
                    content += piece
                    if time.monotonic() > deadline:
                        raise TimeoutError("timed out")
        except urllib.error.HTTPError as error:
            if (wait_s := asked_wait(error.code, error.headers["Retry-After"])) is not None:
                raise Busy(
                    f"{name} answered with HTTP {error.code}. The server is busy. Try again later.", wait_s
                ) from None
            advice = "If it needs a login, pass --header." if error.code in (401, 403) else "Check the address."
            raise InputError(f"{name} answered with HTTP {error.code}. {advice}") from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", type(error).__name__)
            raise InputError(f"Could not fetch {name} ({cause}). Check the address.") from None
        return text_of(bytes(content), name), name, {_site(url), _site(response.url)}

    def _with_headers(self, request: urllib.request.Request) -> urllib.request.Request:
        """Each step of a redirect is judged by its own origin."""
        if self._home and origin(request.full_url) == origin(self._home):
            for header in self._headers.items():
                request.add_unredirected_header(*header)
        return request

    def _take(self, text: str, name: str, sites: set[str]) -> None:
        is_index, entries = _entries(text, name)
        for entry in entries:
            if not is_url(entry) or not entry.isprintable():
                self._listing.skipped["with no http(s) URL"] += 1
            elif sites and not any(f".{_site(entry)}".endswith(f".{site}") for site in sites):
                self._listing.skipped["on another site; to include such entries, pass the sitemap as a file"] += 1
            elif not is_index:
                self._listing.targets.append(entry)
            elif entry not in self._known:
                self._known.add(entry)
                self._waiting.append(entry)


def _site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _entries(text: str, name: str) -> tuple[bool, list[str]]:
    """Whether it is an index of further sitemaps, and what it lists."""
    if not (root := _ROOT.search(text)):
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if text.lstrip().startswith("<") or not any(map(is_url, lines)):
            raise InputError(f"{name} is not a sitemap. A site's is usually at /sitemap.xml, or named in /robots.txt.")
        return False, lines
    prefix, kind = root[1].lower(), root[2].lower()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusualUsageWarning)  # this parser expands no entities, unlike one for XML
        entries = list(_READERS[kind](text, prefix))
    if entries and not re.search(rf"</{prefix}{kind}\s*>", text, re.I):
        raise InputError(f"{name} is cut short: it has no </{kind}>. Make it again.")
    return kind == "sitemapindex", entries


def _elements(text: str, name: str) -> list[Tag]:
    return list(BeautifulSoup(text, "html.parser", parse_only=SoupStrainer(name)).find_all(name, recursive=False))


def _locations(text: str, prefix: str) -> Iterator[str]:
    return (entry.get_text().strip() for entry in _elements(text, f"{prefix}loc"))


def _rss_links(text: str, _: str) -> Iterator[str]:
    # To a parser of HTML, a <link> has no content.
    for item in _elements(re.sub(r"<(/?)link(?=[\s>])", r"<\1loc", text, flags=re.I), "item"):
        links = [link.get_text().strip() for name in ("loc", "guid") for link in item.find_all(name, recursive=False)]
        yield next(filter(None, links), "")


def _atom_links(text: str, prefix: str) -> Iterator[str]:
    home = re.search(rf"""<{prefix}feed\b[^<>]*\bxml:base=["']([^"']*)""", text, re.I)
    for entry in _elements(text, f"{prefix}entry"):
        links = entry.find_all(f"{prefix}link", href=True, recursive=False)
        address = next((str(each["href"]).strip() for each in links if each.get("rel") in _OWN_PAGE), "")
        with contextlib.suppress(ValueError):
            address = address and urljoin(urljoin(home[1] if home else "", str(entry.get("xml:base", ""))), address)
        yield address


_OWN_PAGE = (None, "alternate", ["alternate"])
_READERS = {"urlset": _locations, "sitemapindex": _locations, "rss": _rss_links, "rdf": _rss_links, "feed": _atom_links}

"""From what a user calls a page to a URL. Files and folders are served on loopback."""

import contextlib
import errno
import functools
import http.server
import mimetypes
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from vflow_live.base.errors import InputError
from vflow_live.base.files import reading
from vflow_live.base.urls import PAGE_SUFFIXES, checked, web_address, without_secrets


class Site(NamedTuple):
    """A local page, and the folder that is served with it."""

    page: str
    """Its path within the folder."""
    read: Callable[[str], bytes | None]
    """The file at such a path, if there is one."""


def local_site(text: str, on_read: Callable[[Path], bool] = lambda _: True) -> Site | None:
    """None unless `text` names a file or a folder. `on_read` hears of each requested file, and may refuse it."""
    path = Path(url2pathname(urlsplit(text).path) if text.startswith("file:") else text).expanduser()
    if not text or not _exists(path):
        return None
    page, root = site_of(path.resolve())

    def read(name: str) -> bytes | None:
        file = root / name
        is_hidden = file != page and re.search(r"(^|[/\\])\.", name)
        with contextlib.suppress(OSError, ValueError):
            if not is_hidden and file.is_relative_to(root) and on_read(file) and file.is_file():
                return file.read_bytes()
        return None

    return Site(page.relative_to(root).as_posix(), read)


_FINDER: ContextVar[Callable[[str], Site | None]] = ContextVar("finder", default=local_site)


@contextlib.contextmanager
def found_by(finder: Callable[[str], Site | None]) -> Iterator[None]:
    """Within the block, local pages come from `finder`, and not from this machine's disk."""
    token = _FINDER.set(finder)
    try:
        yield
    finally:
        _FINDER.reset(token)


class _LocalUrl(str):
    """The address at which we serve a file."""


def is_local(url: str) -> bool:
    """Whether a URL from `reachable` stands for a file."""
    return isinstance(url, _LocalUrl)


def split_fragment(target: str | Path) -> tuple[str, str]:
    """What to open, and the `#fragment` to add to its URL. A URL keeps its own, and a file may have # in its name."""
    text = str(target)
    if re.match("https?://", text, re.I) or os.path.exists(os.path.expanduser(text)):  # noqa: PTH110, PTH111
        return text, ""
    place, mark, fragment = text.rpartition("#") if os.path.exists(text.rpartition("#")[0]) else text.partition("#")  # noqa: PTH110
    return place, mark + fragment


@contextlib.contextmanager
def reachable(target: str | Path) -> Iterator[str]:
    """Yield a URL for the target, which works until the block ends."""
    text = str(target).strip()
    if re.match(r"https?://", text, re.I):
        yield checked(text)
        return
    if site := _FINDER.get()(text):
        with _served(site) as url:
            yield url
    elif address := web_address(text):
        yield address
    else:
        raise InputError(f"{without_secrets(text)!r} is not a file, a folder or an http(s) URL. Check its spelling.")


def _exists(path: Path) -> bool:
    with reading(path):
        try:
            return path.exists()
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:  # it may still be an address
                return False
            raise


def site_of(path: Path) -> tuple[Path, Path]:
    """The HTML file that an absolute path stands for, and the folder that is served with it."""
    page = path / "index.html" if path.is_dir() else path
    if not page.is_file():
        raise InputError(f"{path} has no index.html. Name the HTML file itself.")
    if page.suffix.lower() not in PAGE_SUFFIXES:
        raise InputError(f"{page} is not an HTML file. Give a URL, an .html file or a folder.")
    with reading(page):
        markup = page.read_bytes()
    # Serve as far up as the page's own styles, scripts and images reach, and no further.
    climbs = re.findall(rb"""(?:<link\b[^<>]*\bhref=|\bsrc=|url\()\s*["']?((?:\.\./)+)""", markup, re.I)
    root = page.parents[min(max((len(climb) // 3 for climb in climbs), default=0), len(page.parents) - 1)]
    # A built site names them from its root: the nearest folder above that has both a home page and such a file.
    rooted = re.findall(rb"""(?:<link\b[^<>]*\bhref=|\bsrc=)\s*["']?/(\w[\w./-]{0,200})""", markup, re.I)[:20]
    sites = (folder for folder in (root, *root.parents) if (folder / "index.html").is_file())
    return page, next((site for site in sites if any((site / name.decode()).is_file() for name in rooted)), root)


@contextlib.contextmanager
def _served(site: Site) -> Iterator[str]:
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.site = site
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield _LocalUrl(f"http://127.0.0.1:{server.server_port}/{quote(site.page)}")
        finally:
            server.shutdown()


_NEWER_TYPES = {".webp": "image/webp", ".xhtml": "application/xhtml+xml", ".cjs": "text/javascript"}


@functools.cache
def _types() -> dict[str, str]:
    return mimetypes.MimeTypes().types_map[True]


def _type_of(name: str) -> str:
    """By Python's own table, since the Windows registry may call a script or a stylesheet plain text."""
    suffix = Path(name).suffix.lower()
    return _NEWER_TYPES.get(suffix) or _types().get(suffix, "application/octet-stream")


class _Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128
    site: Site

    def handle_error(self, *_: Any) -> None:
        """Browsers drop connections that they no longer need."""


class _Handler(http.server.BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        self.wfile.write(self._head())

    def do_HEAD(self) -> None:
        self._head()

    def _head(self) -> bytes:
        """Returns the body."""
        url, read = urlsplit(self.path), self.server.site.read
        name = (unquote(url.path) + "index.html" * url.path.endswith("/")).lstrip("/")
        is_ours = self.headers["Host"] == f"127.0.0.1:{self.server.server_port}"
        if is_ours and (content := read(name)) is not None:
            self.send_response(200)
            self.send_header("Content-Type", _type_of(name))
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content
        if is_ours and read(f"{name}/index.html") is not None:
            self.send_response(301)
            self.send_header("Location", url._replace(path=f"/{quote(name)}/").geturl())
            self.end_headers()
        else:
            self.send_error(404)
        return b""

    def log_message(self, *_: Any) -> None:
        """Requests are not news."""

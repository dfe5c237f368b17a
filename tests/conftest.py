"""A real browser and a real local server for every test that needs them."""

import contextlib
import http.server
import signal
import threading
import time

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from vflow_live.browser.chromium import QUIET_FLAGS, find
from vflow_live.browser.loader import reusing
from vflow_live.browser.session import Browsers

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the processes that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """The keys of the tests' studies stay out of the user's settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
        yield


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find(), args=QUIET_FLAGS)


@pytest.fixture(scope="session")
def kept_browser():
    with contextlib.closing(Browsers()) as browsers:
        yield browsers


@pytest.fixture(autouse=True)
def _one_browser(request, kept_browser):
    """Starting a browser takes longer than most tests. Those of these folders are also about its start and its end."""
    has_its_own = request.path.parent.name in ("aio", "api", "assistant", "batch", "browser", "cli")
    with contextlib.nullcontext() if has_its_own else reusing(kept_browser):
        yield


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        yield context.new_page()


class Site(http.server.ThreadingHTTPServer):
    """Serves whatever a test adds, and records the requests that it gets."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes = {}
        self.requests = []

    def add(self, path, body="", *, status=200, headers=None, delay=0, mime="text/html; charset=utf-8"):
        """`body` is text, bytes, or a function of the request's headers. Returns the URL."""
        self.routes[path] = (body, status, {"Content-Type": mime, **(headers or {})}, delay)
        return f"http://127.0.0.1:{self.server_port}{path}"

    def handle_error(self, *_):
        pass  # browsers drop connections that they no longer need


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        body, status, headers, delay = self.server.routes.get(self.path.split("?")[0], ("Not here", 404, {}, 0))
        time.sleep(delay)
        body = body(self.headers) if callable(body) else body
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def new_site():
    """Starts a server, with an origin of its own, at each call."""
    started = []

    def start():
        started.append(Site())
        threading.Thread(target=started[-1].serve_forever, args=(0.01,), daemon=True).start()
        return started[-1]

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def site(new_site):
    return new_site()

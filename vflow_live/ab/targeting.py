"""Which pages a test runs on, as one regular expression that every export reads alike."""

import re
from collections.abc import Sequence
from urllib.parse import SplitResult, quote, urlsplit

from vflow_live.base.errors import InputError
from vflow_live.base.urls import web_address

_UNESCAPED = "!$%&'()*+,/:;=?@[]|~"
"""What a browser leaves as it is in an address."""


def page_of(target: str) -> str | None:
    """The pattern for the page that variants were made on, on any host. A local file has no known address."""
    if not (url := web_address(target)):
        return None
    parts = urlsplit(url.replace("…", "*"))  # a secret was left out there
    return (parts.path or "/") + (f"#{parts.fragment.split('?')[0]}" if parts.fragment.startswith(("/", "!")) else "")


def likely_page_of(file: str) -> str:
    """Where a local page is likely to be published."""
    name = re.split(r"[/\\]", file)[-1]
    return f"*/{name}" if re.search(r"\.x?html?$", name, re.I) and not name.startswith("index.") else "/"


def expression(patterns: Sequence[str]) -> str:
    """Matches the whole address of any page that one of the patterns names.

    A pattern is a path or a URL, in which * stands for any text. A closing slash or index.html makes no difference,
    and the host, query parameters and fragment count only if the pattern has them.
    """
    return "|".join(_expression(_parsed(pattern.strip())) for pattern in patterns)


def _parsed(pattern: str) -> SplitResult:
    try:
        if pattern.startswith(("/", "*/")) or pattern == "*":
            return urlsplit(pattern)
        if url := (f"https://{pattern}" if pattern.startswith("*.") else web_address(pattern)):
            parts = urlsplit(url)
            return parts._replace(netloc=parts.netloc.rpartition("@")[2].encode("idna").decode().lower())
    except ValueError:
        pass
    raise InputError(f"{pattern!r} names no page. Give a path such as /pricing or '/products/*', or a whole URL.")


def _expression(parts: SplitResult) -> str:
    host = _wild(re.sub(r":(80|443)$", "", parts.netloc) or "*", "[^/]*")
    path = _wild(re.sub(r"/(index\.html?)?$", "", parts.path), "[^?#]*")
    query = "".join(rf"(?=\?([^#]*&)?{_wild(pair, '[^&#]*')}(&|#|$))" for pair in filter(None, parts.query.split("&")))
    end = rf"(\?[^#]*)?#{_wild(parts.fragment.rstrip('/'), '.*')}/?(\?|$)" if parts.fragment else r"(\?|#|$)"
    return rf"^https?:[/][/]{host}(?=/){path}(/|/index\.html?)?{query}{end}"


def _wild(text: str, anything: str) -> str:
    pieces = re.split(r"\*+", quote(text, safe=_UNESCAPED))
    return anything.join(re.sub(r"[$()+.?\[\]|]", r"\\\g<0>", piece) for piece in pieces)

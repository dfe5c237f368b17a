"""Web addresses: as people type them, and as an output may show them."""

import re
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from vflow_live.base.errors import InputError

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_FILE_SUFFIXES = (*PAGE_SUFFIXES, ".png", ".jpg", ".jpeg", ".webp", ".php")
_HOST = re.compile(r"(?P<name>localhost|[\w-]+(\.[\w-]+)+)(:\d+)?(?=$|[/?#])")
_PARAMETER = re.compile(r"([?&#;]([\w.%\[\]-]+)=)([^&#;?]*(?:\?[^&#;]*)?)")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_WORD = re.compile(
    r".*(token|secret(?!ar)|passw|passphrase|pwd|jwt|signature|credential|sess(ion)?(id|data)|authorization).*"
    r"|.*auth[nz]?|authentication|session|sess|sid|sig|(user|admin|by)?pass|pw|otp|hmac|saml|bearer|apikeys?"
    r"|(api|app|access|auth|client|private|secret|session|sess|sign|license|licence|pass|login|user|reset|invite"
    r"|security|verify|verification|activation|confirm|confirmation|subscription|master|admin|o)(code|sig)"
)
_CATALOGUE = re.compile(
    r"country|zip|post|postal|area|region|state|city|lang|language|locale|currency|product|item|sku|category|colou?r"
    r"|airport|store|branch|course|sort|order|filter|group|page|tab|search|status|error|source|campaign|bar"
    r"|mon|don|tur|turn|hoc|joc|whis|hot"
)
"""Before `code` or `key`, these make it the name of a thing, or an ordinary word such as turkey."""
_MAYBE_SECRET = re.compile(r"token|key|secret|pass|pwd|auth|sig|sess|sid|code|jwt|ticket|nonce|state", re.I)
_RANDOM = re.compile(r"(?=[\w%+/=]*\d)(?=[\w%+/=]*[a-z])[\w%+/=]{16,}|[\da-f]{8}(-[\da-f]{4}){3}-", re.I | re.A)
_GRANTS = re.compile(
    r"reset|recover|invit(e|es|ation|ations)|join|verify|verification|confirm(ation)?|activat(e|ion)|magic|login|signin"
    r"|shared?|sharing|preview|draft|private|unsubscribe|orders?|checkouts?|pay|invoices?|keys?|webhooks?"
)
"""In a path, an id that comes after one of these words is what lets its holder in."""


def without_secrets(url: str) -> str:
    """A URL as it may appear in an output: no password, and no value that looks like a credential."""

    def shown(found: re.Match[str]) -> str:
        return f"{found[1]}…" if _is_secret(unquote(found[2]), found[3]) else found[0]

    url = _PARAMETER.sub(shown, re.sub(r"^(\w+://)?[^/?#]*:[^/?#]*@", r"\1", url))
    return without_tokens(url) if re.match(r"https?://", url, re.I) or _HOST.match(url) else url


def without_tokens(address: str, instead: Callable[[str], str] = lambda _: "…") -> str:
    """Replace each part of the path that looks like a credential, also in a route after the # or in a parameter."""
    pieces, is_granted = re.split(r"([/?#&;])", address), False
    start = 4 if pieces[0].endswith(":") and pieces[1:4] == ["/", "", "/"] else 0  # the host
    for place in range(start + 2, len(pieces), 2):
        piece, in_path = pieces[place], pieces[place - 1] == "/"
        if in_path and _is_token(unquote(piece), is_granted):
            pieces[place] = instead(piece)
        else:
            words = [word.lower() for word in _WORDS.findall(piece)]
            names_one = len(words) <= 3 and any(_GRANTS.fullmatch(w) or _SECRET_WORD.fullmatch(w) for w in words)
            is_granted = in_path and (is_granted or names_one)
    return "".join(pieces)


def _is_token(text: str, is_granted: bool) -> bool:
    """Slugs, dates and product numbers are none. After a word such as `reset`, a shorter one or a UUID counts too.

    A random text often changes between letters and digits, or between cases, within a word.
    """
    if re.fullmatch(r"eyJ[\w-]{8,}\.[\w.-]{8,}|[\da-f]{32,}", text, re.A):
        return True
    if re.fullmatch(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d*[a-f][\da-f]{9,}", text, re.I):
        return is_granted
    if not re.fullmatch(r"[\w=+~:.-]+", text, re.A):
        return False
    words = re.split(r"[\W_]+", text)
    changes = sum(len(re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]+", word)) - 1 for word in words if word)
    if is_granted:
        return len(text) >= 10 and changes >= min(len(text) / 6, 3)
    is_file = bool(re.search(r"\.[a-z]{2,5}$", text))
    is_dense = changes >= len(text) / 4 and text not in (text.lower(), text.upper())
    return len(text) >= 24 and not is_file and (is_dense or (max(map(len, words)) >= 24 and changes >= 4))


def without_query(url: str) -> str:
    """For the address of a sign-in page, whose parameters are long and may hold anything."""
    return without_secrets(re.sub(r"\?[^#]*(?=#)|\?.*", "", url))


def _is_secret(name: str, value: str) -> bool:
    """By the words of the name, so that `keyword` and `author` are no secrets. A value may be a URL that holds one."""
    words = [word.lower() for word in _WORDS.findall(name)]
    for before, word in zip(["", *words], words, strict=False):
        if _SECRET_WORD.fullmatch(word):
            return True
        if word == "code" or word.endswith("key"):
            kind = word.removesuffix("code").removesuffix("key") or before
            if not _CATALOGUE.fullmatch(kind):
                return True
    if _MAYBE_SECRET.search(name) and _RANDOM.search(value):
        return True
    inner = re.findall(r"[?&#;]([\w.-]+)=([^&#;?=]*)", unquote(unquote(value)))
    return any(_is_secret(name, value) for name, value in inner)


def web_address(text: str) -> str | None:
    """The URL that `text` spells, with or without its scheme, if it does not look like a file."""
    if re.match(r"https?://", text, re.I):
        return checked(text)
    if (host := _HOST.match(text)) and not host["name"].lower().endswith(_FILE_SUFFIXES):
        return checked(f"{'http' if re.fullmatch(r'localhost|[0-9.]+', host['name']) else 'https'}://{text}")
    return None


def checked(url: str) -> str:
    try:
        origin(url)
    except ValueError:
        raise InputError(f"{without_secrets(url)} is not a valid address. Check its host and its port.") from None
    return url


def origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)

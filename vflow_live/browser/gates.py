"""Tells a sign-in page or a bot check from the page that was asked for."""

import re
from collections.abc import Callable
from urllib.parse import parse_qsl, unquote, urlsplit

from vflow_live.base.errors import WrongPage
from vflow_live.base.urls import without_query
from vflow_live.browser.access import Access
from vflow_live.browser.replies import Front

TO_LOG_IN = (
    "Save a fresh login with `playwright open --save-storage=login.json URL`, and pass --storage-state login.json."
)
PAST_A_BOT_CHECK = "Pass the check in your own browser and use --attach, or have the site let a --header through."
WITHOUT_ATTACHING = "Have the site let a --header through."
"""The same advice for a batch, which starts its own browsers."""

_SIGN_IN = (
    r"(sign|log)[\s_-]?(in|on)|anmeld(en|ung)|einloggen|connexion|se[\s-]connecter|iniciar[\s-]sesi[oó]n|inloggen"
    r"|accedi|entrar|logga[\s-]in|logg[\s-]inn|log[\s-]ind|zaloguj|kirjaudu|giriş|войти|вход"
)
_SAYS = re.compile(
    rf"\b({_SIGN_IN}|authenticat\w+|session (has )?(expired|timed out)|two-factor|verification code|welcome back)\b"
    "|ログイン|サインイン|登录|登入|로그인|تسجيل الدخول",
    re.I,
)
_SIGN_IN_NAME = re.compile(rf"(wp-|users?[_-]?|account[_-]?|customer[_-]?|service|sso[_-]?)?({_SIGN_IN})(page|form)?")
_LOGIN_SERVICE = re.compile(r"sso|saml2?|oauth2?|oidc|openid-connect|auth|authorize|authenticate|sessions?|accounts")
_OTHER_FORM = re.compile(r"sign[_-]?up|regist\w+|join|(forgot|reset|change)?[_-]?password([_-]\w+)?|log[_-]?out")
_LOCALE = re.compile(r"[a-z]{2}([_-][a-z]{2,4})?")
_BOT_CHECK = re.compile(
    r"just a moment|checking (your browser|if the site)|attention required|pardon our interruption|robot check"
    r"|(verify|verifying|confirm|prove) (that )?you(['’]re| are) (a )?(human|not a (ro)?bot)"
    r"|are you (a )?(human|(ro)?bot)|(human|bot) verification|making sure you['’]re not a bot|unusual traffic"
    r"|press (&|and) hold|complete the (security check|captcha)|ddos[ -](guard|protection)|incapsula incident",
    re.I,
)
_BOT_CHECK_NAME = re.compile(r"\w*captcha\w*|challenge|bot[_-]?check|are[_-]?you[_-]?human|sorry|blocked")
_BARE, _BRIEF = 80, 300
"""The most words on a page that holds nothing else, and on one with a site's menus and footer around it."""


def refusal(asked: str, front: Front, access: Access, shown: Callable[[str], str]) -> WrongPage | None:
    """Why the page cannot stand for the one at `asked`, if so. `shown` gives an address as outputs name it."""
    if access.allows(front.url):
        return None
    moved = _place(asked) != _place(front.url)
    where = f"{shown(asked)} led to {without_query(shown(front.url))}, which is" if moved else f"{shown(asked)} shows"
    anyway = f"To measure that page itself, pass --allow {urlsplit(front.url).path}."
    if front.url.startswith("chrome-error:"):
        return WrongPage(f"{shown(asked)} led to an address that did not load. Check it in a browser.")
    if _is_bot_check(front, moved) and not _named(asked, _BOT_CHECK_NAME):
        return WrongPage(f"{where} a bot check. {PAST_A_BOT_CHECK} {anyway}")
    has_login = bool(access.storage_state) or any(name.lower() == "cookie" for name in access.headers)
    if not asks_for_a_form(asked) and (_turned_away(asked, front) if moved else has_login and is_sign_in(front)):
        return WrongPage(f"{where} a sign-in page{': the login has expired' * has_login}. {TO_LOG_IN} {anyway}")
    if front.status >= 400:
        return WrongPage(f"{where} an error page (HTTP {front.status}). Check the address. {anyway}")
    return None


def asks_for_a_form(url: str) -> bool:
    """Whether an address names a page for signing in, signing up or the like."""
    return _named(url, _SIGN_IN_NAME) or _named(url, _OTHER_FORM) or bool(_LOGIN_SERVICE.fullmatch(_last(url)))


def is_sign_in(front: Front) -> bool:
    """Whether the page is there to ask for a password, wherever it is."""
    says = any(map(_SAYS.search, [*front.headlines, *front.buttons]))
    return front.passwords == 1 and front.fields <= 4 and says and front.words <= _BRIEF


def _turned_away(asked: str, front: Front) -> bool:
    """No one sign is enough: an article may be about signing in, and a home page may have a field for a password."""
    named, service = _named(front.url, _SIGN_IN_NAME), _named(front.url, _LOGIN_SERVICE)
    says = any(map(_SAYS.search, front.headlines))
    returns = _leads_back(asked, front.url)
    if front.passwords:
        alone = front.passwords == 1 and front.fields <= 3 and front.words <= _BARE
        return named or service or returns or alone or is_sign_in(front)
    if front.folded and front.words <= _BARE and ("password" in _last(front.url) or not front.links):
        return True  # a shop that is not open yet
    offers = any(map(_SAYS.search, front.buttons))
    if named and (front.words <= _BARE or returns or sum((says, front.fields > 0, front.words <= _BRIEF)) > 1):
        return True
    if front.words > _BRIEF:
        return False
    return ((service or returns) and (says or offers)) or (
        says and front.words <= _BARE and (offers or front.fields > 0)
    )


def _is_bot_check(front: Front, moved: bool) -> bool:
    if front.words > 2 * _BARE or front.fields > 1:
        return False  # an article about them, or a form that one protects
    titled = any(_BOT_CHECK.search(line) for line in front.headlines)
    named = moved and _named(front.url, _BOT_CHECK_NAME)
    says = bool(_BOT_CHECK.search(front.opening))
    bare = front.words <= _BARE and not front.fields
    return titled or (named and (says or front.challenge)) or (bare and front.challenge) or (says and front.words <= 30)


def _steps(url: str) -> list[str]:
    """The folders and the file of an address, with those of a route after its #."""
    parts = urlsplit(url)
    route = parts.fragment.partition("?")[0] if parts.fragment.startswith(("/", "!")) else ""
    steps = (re.sub(r"(\.\w{2,5})?(;.*)?$", "", step) for step in unquote(f"{parts.path}/{route}").lower().split("/"))
    return [step for step in steps if step not in ("", "!", "index")]


def _last(url: str) -> str:
    return "".join(_steps(url)[-1:])


def _place(url: str) -> tuple[str, list[str]]:
    """What stays the same through a redirect to https, www, a closing slash or a locale."""
    host, steps = re.sub(r"^(www|m|[a-z]{2})\.", "", urlsplit(url).hostname or ""), _steps(url)
    return host, steps[1:] if steps and _LOCALE.fullmatch(steps[0]) else steps


def _named(url: str, name: re.Pattern[str]) -> bool:
    subdomains = (urlsplit(url).hostname or "").split(".")[:-2]
    return any(map(name.fullmatch, [*subdomains[:1], *_steps(url)]))


def _leads_back(asked: str, url: str) -> bool:
    """Whether a parameter names the page to return to, or the address is a request of OAuth or SAML."""
    path = unquote(urlsplit(asked).path).rstrip("/")
    return any(
        name.lower() in ("redirect_uri", "samlrequest") or (path and path in unquote(value))
        for name, value in parse_qsl(url.partition("?")[2])
    )

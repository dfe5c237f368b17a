"""Linking a stylesheet into a static page, and taking it out again. No other byte of the page changes."""

import codecs
import contextlib
import hashlib
import html
import os
import re
import stat
import warnings
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag

from vflow_live.ab.folder import read_stylesheet
from vflow_live.base.errors import InputError
from vflow_live.base.files import MANIFEST, overwrite, read_bytes, write_atomically
from vflow_live.base.text import encoding_of
from vflow_live.base.urls import PAGE_SUFFIXES

MAX_PAGE_BYTES = 50_000_000
_MARK = "data-vflow"
"""Marks our link. Where we copied the stylesheet beside the page, its value is the copy's checksum."""
_HEAD = ("html", "head", "title", "meta", "base", "link", "style", "script", "noscript", "template")
_INERT = ("template", "noscript", "textarea", "title", "svg", "iframe", "xmp")
"""A link inside one of these styles nothing."""
_PHP = re.compile(r"<\?(php|=|\s)", re.I)
_TEMPLATE_CODE = re.compile(r"<%|\{%|\{#|\{\{[-~]?\s*([#>]|(if|define|block|range|template|with)\s)")
_SAMPLES = re.compile(r"<(script|style|pre|code|textarea|template)\b.*?(</\1|\Z)", re.I | re.S)
"""Where a static page may hold what looks like a template's code."""


@dataclass(frozen=True)
class Applied:
    changed: bool
    href: str | None
    """The address that was linked or unlinked."""
    copy: Path | None = None
    """The stylesheet's copy, which must be published with the page."""


class _Markup:
    """A page with one character for each byte, which keeps any encoding that agrees with ASCII intact."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        try:
            with warnings.catch_warnings(action="ignore"):  # that it resembles XML or a file name
                self.soup = BeautifulSoup(text, "html.parser")
        except ParserRejectedMarkup as error:
            raise InputError("The page's markup is too broken to edit safely. Add the link by hand.") from error

    def start(self, tag: Tag) -> int:
        return self._lines[(tag.sourceline or 1) - 1] + (tag.sourcepos or 0)

    def live(self, selector: str) -> list[Tag]:
        return [tag for tag in self.soup.select(selector) if not tag.find_parent(_INERT)]


def apply(stylesheet: Path | str, page: Path | str, *, href: str | None = None) -> Applied:
    """Link `stylesheet` into `page`, in place of any that was applied before.

    A stylesheet outside the page's folder would not be published with it, and one in a folder of results would be
    overwritten by the next run, so either is copied beside the page. `href` is linked as it is instead.
    """
    stylesheet, page = Path(stylesheet), Path(page)
    if stylesheet.suffix.lower() != ".css":
        raise InputError(f"{stylesheet} is not a .css file. Name the stylesheet first, then the page.")
    css = read_stylesheet(stylesheet)
    markup = _read(page)
    _refuse_template(page, markup.text, stylesheet)
    bare, earlier = _unlinked(markup)
    old_copy = _copy_of(earlier, page)
    copy, content = None, b""
    if not href:
        if any(base["href"] not in ("", ".", "./") for base in bare.live("base[href]")):
            raise InputError(f"{page} has a <base>, which moves relative links. Give the stylesheet's URL with --href.")
        source, home = stylesheet.resolve(), page.parent.resolve()
        at_hand = source.is_relative_to(home) and not (source.parent / MANIFEST).exists()
        at_hand &= encoding_of(read_bytes(source)) != "cp1252"  # A browser would read it in the page's encoding.
        if at_hand and not (old_copy and old_copy.samefile(source)):
            href = quote(source.relative_to(home).as_posix())
        else:
            copy = old_copy if at_hand and old_copy else page.with_name(f"{page.stem}.{stylesheet.name}")
            href, content = quote(copy.name), _encoded(css)
    stale = copy is not None and not (copy.is_file() and copy.read_bytes() == content)
    if copy and stale and os.path.lexists(copy) and copy != old_copy:
        raise InputError(f"{copy} was not written by vflow, or was edited since. Move it, then run this again.")
    link = _link(href, _checksum(content) if copy else "", bare)
    linked = len(earlier) == 1 and (earlier[0].get("href"), earlier[0][_MARK]) == link[1:]
    text = None if linked else _inserted(bare, link[0])
    if text and _unlinked(_Markup(text))[0].text != bare.text:
        raise InputError(
            f"{page} has a tag, comment or script that is never closed. Close it, or add the link by hand."
        )
    if copy and stale:
        write_atomically(copy, content)
        _give_access(copy, page)
    if text:
        _write(page, text)
    if old_copy and old_copy != copy and not old_copy.samefile(stylesheet):
        _delete_unless_used(old_copy, page)
    return Applied(stale or not linked, href, copy)


def undo(page: Path | str) -> Applied:
    """Take our link out of `page`, and delete the stylesheet's copy unless it was edited or is still in use."""
    page = Path(page)
    bare, links = _unlinked(_read(page))
    if not links:
        return Applied(False, None)
    _write(page, bare.text)
    if copy := _copy_of(links, page):
        _delete_unless_used(copy, page)
    return Applied(True, str(links[0].get("href")))


def _delete_unless_used(copy: Path, page: Path) -> None:
    """The page may still load it by another address, and so may the pages and stylesheets around it."""
    names = {name.encode() for name in (copy.name, quote(copy.name))}
    others = (file for file in page.parent.rglob("*") if file.suffix.lower() in (*PAGE_SUFFIXES, ".css"))
    for file in chain([page], others):
        with contextlib.suppress(OSError):
            if file != copy and any(map(file.read_bytes().__contains__, names)):
                return
    copy.unlink()


def _read(page: Path) -> _Markup:
    content = read_bytes(page, "Name the page's HTML file.", MAX_PAGE_BYTES, "Add the link by hand.")
    if b"\0" in content[:1024]:
        raise InputError(f"{page} is not UTF-8 text. Name an HTML file, saved as UTF-8.")
    markup = _Markup(content.decode("latin-1"))
    if not markup.live("html, head, body, title, meta, h1, p, div"):
        raise InputError(f"{page} is not an HTML page. Name the stylesheet first, then the page.")
    if not os.access(page, os.W_OK):
        raise InputError(f"{page} is read-only. Make it writable, then run this again.")
    return markup


def _refuse_template(page: Path, text: str, stylesheet: Path) -> None:
    """Only running a template tells which of its tags are code, which are sent, and at what address."""
    is_page = page.suffix.lower() in (*PAGE_SUFFIXES, ".shtml", "")
    if not is_page or _PHP.search(text) or _TEMPLATE_CODE.search(_SAMPLES.sub("", text)):
        raise InputError(
            f"{page} is a template or a program, which cannot be edited safely. Apply the variant to the built page, "
            f'or publish it and add <link rel="stylesheet" href="/{stylesheet.name}"> at the end of the head.'
        )


def _write(page: Path, text: str) -> None:
    overwrite(page, text.encode("latin-1"))


def _give_access(copy: Path, page: Path) -> None:
    """A web server that can read the page must be able to read its stylesheet."""
    model = page.stat()
    copy.chmod(stat.S_IMODE(model.st_mode) & 0o666 | stat.S_IWUSR)
    if hasattr(os, "chown"):
        for owner, group in ((-1, model.st_gid), (model.st_uid, -1)):
            with contextlib.suppress(OSError):  # only root may give a file away
                os.chown(copy, owner, group)
        if (copy.stat().st_uid, copy.stat().st_gid) != (model.st_uid, model.st_gid):
            copy.chmod(0o644)


def _link(href: str, checksum: str, markup: _Markup) -> tuple[str, str, str]:
    """The element's text, and the values of its address and its mark."""
    address = html.escape(href).encode("ascii", "xmlcharrefreplace").decode()
    end = " />" if markup.soup.find("html", xmlns=True) else ">"
    return f'<link rel="stylesheet" href="{address}" {_MARK}="{checksum}"{end}', href, checksum


def _inserted(markup: _Markup, link: str) -> str:
    """The link goes right before a tag or the end, so the white space after it is always ours to remove."""
    place, text = _place(markup), markup.text
    line = text.rfind("\n", 0, place)
    if line >= 0 and not text[line:place].strip(" \t\n"):
        link += text[line - text.endswith("\r", 0, line) : place]
    return text[:place] + link + text[place:]


def _unlinked(markup: _Markup) -> tuple[_Markup, list[Tag]]:
    links, text = markup.live(f"link[{_MARK}]"), markup.text
    for start in map(markup.start, reversed(links)):
        text = text[:start] + re.sub(r"\A[^>]*>(\r?\n[ \t]*)?", "", text[start:], count=1)
    return _Markup(text) if links else markup, links


def _place(markup: _Markup) -> int:
    """The end of the head or, if the body has styles that could win over a variant's, the end of the body."""
    end_of_head = _closing(markup, "head")
    if end_of_head is None:
        content = markup.live(f":not({', '.join(_HEAD)})")
        end_of_head = markup.start(content[0]) if content else len(markup.text)
    rivals = markup.live('link[rel~="stylesheet" i]')
    rivals += [style for style in markup.live("style") if "important" in style.get_text().lower()]
    if any(markup.start(rival) >= end_of_head for rival in rivals):
        return _closing(markup, "body") or len(markup.text)
    return end_of_head


def _closing(markup: _Markup, name: str) -> int | None:
    """Where an element's end tag is. The parser tells only where tags start, so put a probe before each look-alike."""
    probed = re.sub(rf"</{name}\s*>", lambda end: f"<link {_MARK}={end.start()}>{end[0]}", markup.text, flags=re.I)
    probes = _Markup(probed).live(f"link[{_MARK}]")
    return int(str(probes[0][_MARK])) if probes else None


def _encoded(css: str) -> bytes:
    """With a byte-order mark where a page in another encoding would otherwise misread a selector."""
    return (b"" if re.sub(r"/\*.*?(\*/|\Z)", "", css, flags=re.S).isascii() else codecs.BOM_UTF8) + css.encode()


def _copy_of(links: list[Tag], page: Path) -> Path | None:
    """The copy that we made for this page, if it is still as we wrote it."""
    for link in links:
        name = unquote(str(link.get("href")))
        copy = page.parent / name
        ours = name == copy.name and name.startswith(f"{page.stem}.") and copy.is_file()
        if ours and _checksum(copy.read_bytes()) == link[_MARK]:
            return copy
    return None


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]

"""Tells from the source alone whether a file or a name serves only the page that a variant was made for."""

import itertools
import posixpath
import re
from functools import cached_property
from urllib.parse import unquote, urlsplit

from vflow_live.source.names import letters
from vflow_live.source.project import Project
from vflow_live.source.record import SavedVariant
from vflow_live.source.tree import COMPONENTS, OTHER_PAGES, PAGES, SCRIPTS, STYLES, is_a, nearest, stem_of

MOST_VISITS = 150
"""Files whose users are looked for in one answer. Past that, a file counts as shared."""
_ROUTER = re.compile(r"<Route\b|create\w*Router\b|useRoutes\b|new VueRouter|location\.(pathname|hash)\b|\bRoutes\s*=")
_OUTLET = re.compile(r"<(Outlet|RouterView|router-view|router-outlet|NuxtPage)\b")
_PARAMETERS = re.compile(r"useParams\b|\bparams\.\w|getStaticPaths")
_PAGE_FOLDER = re.compile(r"(^|/)(pages|views|routes|screens)/|(^|/)app/(.*/)?page\.\w+$")
_SHARED_FILE = re.compile(
    r"(^|/)_?(layouts?|includes|partials|components|snippets|sections|shared)/|[\[$]"
    r"|(^|/)(_[^/]*|\+?(layout|base|baseof|default|header|footer|template|single|app|root)\.[\w.]+)$",
    re.I,
)
_NO_NAMES = re.compile(r"""<style\b.*?</style>|>[^<>{}"'`=]*(?=<)|\bhref=["'][^"']*""", re.S)
_TEMPLATE = re.compile(r"\{\{|\{%|<\?(php|=)|<%|@model\b")
_LOADS = (
    r"""(?:(?:from|import|require|src|use|forward|href)\b[\s(=]*(?:url\()?["']|(?:src|href)=|url\("""
    r"""|(?:(?:include|render)\w*|extends|partial|template|layout|\{\{>)[\s(=:]*["']?)"""
)


class Usage:
    def __init__(self, project: Project, variant: SavedVariant) -> None:
        self._project = project
        self._variant = variant
        self._heading = letters(variant.screens[0].heading) if variant.screens else ""
        self._users: dict[str, list[str]] = {}
        self._known: dict[tuple[str, str], bool] = {}

    @cached_property
    def headed(self) -> list[str]:
        """The one file in which the page's main heading is written, if there is just one."""
        found = self._project.holding(self._variant.screens[0].heading) if self._heading else []
        return found if len(found) == 1 else []

    @cached_property
    def is_whole_site(self) -> bool:
        """Whether no rule needs keeping to the page: the variant is meant for all pages, or there is no other."""
        texts = self._project.texts
        pages = [file for file in texts if is_a(file, (*PAGES, *OTHER_PAGES, ".astro")) or _PAGE_FOLDER.search(file)]
        is_alone = len(pages) == 1 and is_a(pages[0], PAGES) and self._is_page(pages[0])
        return self._variant.everywhere or (
            is_alone and self._project.is_whole and not any(map(_ROUTER.search, texts.values()))
        )

    def file_is_own(self, file: str) -> bool:
        """Whether what this file renders or styles shows on no other page."""
        return self._are_own([file])

    def name_is_own(self, name: str, within: str = "") -> bool:
        """Whether no other page has an element with this class or id. `within` is the CSS module that defines it."""
        if (name, within) not in self._known:
            files = self.users(within) if within else self.naming(name)
            if within and not any(
                re.search(r"\b(styles?|css|classes)(\[[^'\"]|\s*[,)}])", self._text(f)) for f in files
            ):
                spellings = name, re.sub(r"-(\w)", lambda found: found[1].upper(), name)
                files = [file for file in files if any(each in self._text(file) for each in spellings)]
            self._known[name, within] = self._are_own(files) and (bool(within) or not self._may_be_built(name))
        return self._known[name, within]

    def keeps_to_page(self, names: list[str]) -> bool:
        """Whether a selector that needs all of these classes and ids, each with its sign, matches on no other page."""
        return self.is_whole_site or any(self.name_is_own(name[1:]) for name in names)

    def styles_only_this_page(self, file: str) -> bool:
        """A bundler may put a stylesheet that one page imports on all of them. A template may link one by code."""
        users, name = self.users(file), file.rpartition("/")[2]
        naming = {each for each in self._project.holding(name) if not is_a(each, STYLES)}
        is_only_linked = all(is_a(user, PAGES) for user in users) and naming.issubset(users)
        return (is_a(file, PAGES) or (is_a(file, STYLES) and is_only_linked)) and self.file_is_own(file)

    @cached_property
    def template_file(self) -> str:
        """The one file that is named as the page's address is; empty if there is none, or a build may replace it."""
        path = re.escape(unquote(urlsplit(self._variant.address).path).removesuffix(".html").rstrip("/"))
        routed = re.compile(rf"(.*/)?src/pages{path}(/index)?\.astro")
        found = [file for file in self._project.texts if routed.fullmatch(file)]
        named = self._addressed
        if len(named) > 1:  # a whole page beside a part of one is what a build made of it
            named = [file for file in named if "<title" not in self._text(file).lower()]
        if not found and len(named) == 1 and self._project.tags(file := named[0]):
            is_built = re.search(r"""<meta name=["']?generator""", self._text(file), re.I)
            is_named = re.search(rf"{path}(/index)?\.\w+$", f"/{file}") or self._has_title(file, surely=True)
            found = [file] if is_named and self._has_title(file, surely=False) and not is_built else []
        return found[0] if len(found) == 1 and not self.users(found[0]) else ""

    @cached_property
    def page_file(self) -> str:
        """The same, if it is sure to be this very page."""
        file = self.template_file
        return file if file and (is_a(file, (".astro",)) or self._has_title(file, surely=True)) else ""

    def naming(self, name: str) -> list[str]:
        """The files that may put a name on an element. The words of a page do not count, nor does a variable."""
        word = rf"{re.escape(name)}(?<![\w-]{re.escape(name)})(?![\w-])"
        in_code = re.compile(rf"{word}(?!\.\w|[(\[]| = )(?<!\w\.{re.escape(name)})")

        def names_it(file: str) -> bool:
            text, named = self._text(file), in_code if is_a(file, (*SCRIPTS, *COMPONENTS)) else re.compile(word)
            return bool(named.search(text) and named.search(_NO_NAMES.sub(" ", text)))

        files = (file for file in self._project.holding(name) if not is_a(file, (*STYLES, ".sass", ".styl")))
        return list(itertools.islice(filter(names_it, files), MOST_VISITS + 1))

    def is_this_page(self, file: str) -> bool:
        """For a whole page in HTML: by its address, or else by its title."""
        if self._addressed:
            return file in self._addressed and self._has_title(file, surely=False)
        return self._has_title(file, surely=True)

    @cached_property
    def _addressed(self) -> list[str]:
        path = unquote(re.sub(r"[?#].*", "", self._variant.address))
        pages = [name for name in self._project.texts if is_a(name, PAGES)]
        if path.endswith("/"):
            path += "index.html"
        for guess in (path, f"{path}.html", f"{path}/index.html"):
            if found := nearest(guess, pages):
                fewest = min(name.count("/") for name in found)
                return [name for name in found if name.count("/") == fewest]
        return []

    def users(self, file: str) -> list[str]:
        """The files that import, include or render this one."""
        if file not in self._users:
            stem = stem_of(file).removeprefix("_")
            words = {stem, *([posixpath.basename(posixpath.dirname(file))] if stem == "index" else [])} - {""}
            found = {user for word in words for user in self._project.holding(word) if self._loads(user, file, word)}
            if is_a(file, (".vue",)):  # which may be used without an import
                dashed = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", stem).lower()
                used = re.compile(rf"<\w*{re.escape(stem)}[\s/>]|<(?=[a-z]+-)[\w-]*{re.escape(dashed)}[\s/>]")
                holding = (*self._project.holding(stem), *self._project.holding(dashed))
                found |= {user for user in holding if stem[0].isupper() and used.search(self._text(user))}
            self._users[file] = sorted(found - {file})
        return self._users[file]

    def _text(self, file: str) -> str:
        return self._project.texts[file]

    def _has_title(self, file: str, surely: bool) -> bool:
        title = re.search(r"<title>([^<{]*)</title>", self._text(file), re.I)
        return letters(title[1]) == letters(self._variant.title) if title else not surely

    def _loads(self, user: str, file: str, word: str) -> bool:
        if is_a(file, PAGES) and is_a(
            user, (".py", ".rb", ".go", ".rs", ".ex", ".java", ".kt", ".cs")
        ):  # the server, which is no page
            return False
        named = rf"""{_LOADS}((?:[\w@~$.:/-]*[/.])?_?{re.escape(word)}(?:\.[\w.]+|/)?)(?![\w/-])"""
        text = self._text(user)
        ends = (each.end() for each in re.finditer(rf"{re.escape(word)}(?![\w-])(?<=[\W_]{re.escape(word)})", text))
        for found in (each for end in ends for each in re.compile(named).finditer(text, max(0, end - 200), end + 40)):
            path = found[1]
            if found[0].startswith("href") and not is_a(path, STYLES):
                continue
            kind = _kind(path) or (STYLES if is_a(user, STYLES) or "@" in self._text(user)[found.start() - 1] else ())
            if kind != _kind(file) and (_kind(path) or is_a(file, STYLES) or is_a(user, STYLES)):
                continue
            if not path.startswith(("./", "../")):
                return True
            folder = posixpath.dirname(posixpath.normpath(posixpath.join(posixpath.dirname(user), path)))
            if posixpath.dirname(file) in (folder, posixpath.join(folder, word)):
                return True
        return False

    def _may_be_built(self, name: str) -> bool:
        """As `btn-${kind}` builds `btn-primary`."""
        starts = [name[: found.end()] for found in re.finditer(r"[-_]+", name) if found.start()]
        return any(
            re.search(rf"""(?<![\w-]){re.escape(start)}([$#]?\{{|<[?%]|["']\s*[+.~])""", self._text(file))
            for start in starts
            for file in self._project.holding(start)
            if not is_a(file, STYLES)
        )

    def _are_own(self, files: list[str]) -> bool:
        """Whether all roads from these files lead to one page."""
        if self._variant.everywhere:
            return True
        if not self._project.is_whole:
            return False
        pages, seen = set(), set(files)
        ahead = list(files)
        while ahead:
            file = ahead.pop()
            if len(seen) > MOST_VISITS or _OUTLET.search(self._text(file)) or _ROUTER.search(self._text(file)):
                return False
            users = self.users(file)
            routers = [user for user in users if _ROUTER.search(self._text(user))]
            is_whole = is_a(file, PAGES) and re.search(r"<(html|title|body)\b", self._text(file), re.I)
            if routers or not users or is_whole:
                if not (all(self._routes(each, file) for each in routers) if routers else self._is_page(file)):
                    return False
                pages.add(file)
            ahead += (further := [user for user in users if user not in seen and user not in routers])
            seen.update(further)
            if len(pages) > 1:
                return False
        return len(pages) == 1

    def _routes(self, router: str, file: str) -> bool:
        """Whether a router shows this file at one address."""
        name = re.escape(stem_of(file))
        route = re.compile(rf"(?:element|[cC]omponent)\s*[=:]\s*\{{?\s*(?:<|\(\)\s*=>\s*import\([^)]*/)?{name}\b")
        routes = route.findall(self._text(router))
        is_page = len(routes) == 1 or (not routes and bool(_PAGE_FOLDER.search(file)))
        return is_page and not _PARAMETERS.search(self._text(file))

    def _is_page(self, file: str) -> bool:
        text = self._text(file)
        if _SHARED_FILE.search(file) or _PARAMETERS.search(text):
            return False
        if not is_a(file, PAGES):
            return bool(_PAGE_FOLDER.search(file)) and not is_a(file, STYLES)
        if _TEMPLATE.search(text):  # which serves many pages, unless this page's own heading is written in it
            return bool(self._heading) and self._heading in letters(re.sub(r"<[^<>]*>", "", text))
        is_shell = "<script" in text and re.search(r"""id=["']?(app|root)\b[^>]*>\s*</""", text)
        has_router = is_shell and any(_ROUTER.search(self._text(each)) for each in self._project.holding("Route"))
        return not has_router and self.is_this_page(file)


def _kind(path: str) -> tuple[str, ...]:
    return next((suffixes for suffixes in (STYLES, SCRIPTS, COMPONENTS, PAGES) if is_a(path, suffixes)), ())

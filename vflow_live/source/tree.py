"""The files of a site's source: those that git does not ignore, without packages and build output."""

import codecs
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from vflow_live.base.errors import InputError
from vflow_live.base.files import MANIFEST, reading

STYLES = (".css", ".scss", ".less", ".pcss", ".postcss")
SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
COMPONENTS = (".vue", ".svelte", ".astro")
PAGES = (
    *(".html", ".htm", ".xhtml", ".php", ".erb", ".ejs", ".njk", ".jinja", ".jinja2", ".j2", ".twig", ".liquid"),
    *(".hbs", ".handlebars", ".mustache", ".cshtml", ".razor", ".heex", ".gohtml", ".tmpl", ".jsp"),
)
RAZOR = (".cshtml", ".razor")
"""Templates in which `@` starts code."""
OTHER_PAGES = (
    *(".md", ".mdx", ".markdown", ".rst", ".adoc", ".pug", ".jade", ".haml", ".slim", ".shtml", ".phtml", ".tpl"),
    *(".asp", ".aspx", ".ascx", ".cfm", ".ftl", ".ftlh", ".vm", ".eex", ".leex", ".edge", ".eta", ".tera", ".templ"),
    *(".latte", ".marko", ".webc", ".gjs", ".gts", ".elm"),
)
OTHERS = (
    *OTHER_PAGES,
    *(".json", ".yml", ".yaml", ".toml", ".xml", ".xsl", ".inc", ".sass", ".styl"),
    *(".py", ".rb", ".go", ".rs", ".ex", ".java", ".kt", ".cs", ".clj", ".cljs", ".coffee"),
    *("_headers", ".htaccess", ".conf", ".config", "caddyfile"),
)
"""Never edited, but a class that they name may be on any page, and a policy in them may block styles."""
MOST_FILES = 200_000
LARGEST_FILE = 8_000_000

_NEVER = {"node_modules", ".git", "bower_components", "site-packages"}
_BUILT = {"dist", "build", "out", "_site", "coverage", ".next", ".nuxt", ".output", ".svelte-kit", ".astro", ".vite"}
_NO_PART = re.compile(
    r"(^|/)(__tests__/|(readme|changelog|contributing)\.md$|package(-lock)?\.json$|pnpm-lock\.yaml$)"
    r"|\.(test|spec|stories|cy|d)\.\w+$",
    re.I,
)
_UTF_16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


class Tree:
    """Files are named by their path from the root, with forward slashes."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise InputError(f"{root} is not a folder. Give --source the folder that holds the site's source.")
        self.root = root.resolve()
        self.texts: dict[str, str] = {}
        """Encoding one gives the file's bytes again, whatever they were."""
        self.is_whole = True
        """False if pages may lie where they were not read: behind a link, or in a submodule that is not checked out."""
        self._obstacles: dict[str, str] = {}
        self._holding: dict[str, list[str]] = {}
        wanted = (*STYLES, *SCRIPTS, *COMPONENTS, *PAGES, *OTHERS)
        folders: dict[str, bool] = {"": True}
        for count, name in enumerate(self._names()):
            if count >= MOST_FILES:
                raise InputError(f"{root} has more than {MOST_FILES:,} files. Give --source the site's own folder.")
            is_wanted = name.lower().endswith(wanted) and not _NO_PART.search(name)
            if is_wanted and (self._is_source(name.rpartition("/")[0], folders) or self._is_built_from(name)):
                self._read(name)

    def holding(self, text: str) -> list[str]:
        if text not in self._holding:
            self._holding[text] = sorted(name for name, content in self.texts.items() if text in content)
        return self._holding[text]

    def obstacle(self, name: str) -> str:
        """Why a file must not be written; empty if it may. A link, or a second name, may lead out of the root."""
        path = self.root / name
        return self._obstacles.get(name) or "is a link" * (path.resolve() != path or path.stat().st_nlink > 1)

    def _names(self) -> Iterator[str]:
        """Git lists a repository within its own as one entry."""
        for listed in _listed_by_git(self.root) or _walked(self.root):
            name = listed.rstrip("/")
            path = self.root / name
            if not _NEVER.isdisjoint(name.split("/")):
                continue
            if not path.is_dir():
                yield name
                continue
            inner = [] if path.is_symlink() else list(_walked(self.root, f"{name}/"))
            self.is_whole &= bool(inner) or (path.is_symlink() and path.resolve().is_relative_to(self.root))
            self._obstacles |= dict.fromkeys(inner, f"belongs to another repository; give --source {name}")
            yield from inner

    def is_legacy(self, name: str) -> bool:
        """Whether the file is in an encoding other than UTF-8."""
        return bool(re.search("[\udc80-\udcff]", self.texts[name]))

    def place(self, name: str, offset: int) -> str:
        return f"{name}:{self.line(name, offset) + 1}"

    def line(self, name: str, offset: int) -> int:
        return self.texts[name].count("\n", 0, offset)

    def _is_source(self, folder: str, known: dict[str, bool]) -> bool:
        if folder not in known:
            outer, _, name = folder.rpartition("/")
            is_built = name in _BUILT and any((self.root / outer / sign).exists() for sign in ("package.json", "src"))
            is_ours = (self.root / folder / MANIFEST).exists()
            known[folder] = self._is_source(outer, known) and not (name in _NEVER or is_built or is_ours)
        return known[folder]

    def _is_built_from(self, name: str) -> bool:
        """Some projects have no `src`, and keep what they compile in `build`."""
        is_there = name.startswith("build/") and is_a(name, (".scss", ".less")) and _NEVER.isdisjoint(name.split("/"))
        return is_there and not (self.root / "src").exists()

    def _read(self, name: str) -> None:
        path = self.root / name
        if not path.is_file():  # deleted, but still in git's index
            return
        with reading(path), path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1 if path.stat().st_size > LARGEST_FILE else -1)
        is_wide = content.startswith(_UTF_16)
        if is_wide or len(content) > LARGEST_FILE:
            self._obstacles[name] = "is in UTF-16" if is_wide else f"is larger than {LARGEST_FILE // 10**6} MB"
        self.texts[name] = content.decode("utf-16", "replace") if is_wide else as_text(content)


def as_text(content: bytes) -> str:
    return content.decode("utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def is_a(name: str, suffixes: tuple[str, ...]) -> bool:
    return name.lower().endswith(suffixes)


def stem_of(name: str) -> str:
    return name.rpartition("/")[2].partition(".")[0]


def nearest(path: str, names: Iterable[str]) -> list[str]:
    """Those that share the longest ending with a path from elsewhere, such as a URL or a source map."""
    parts = PurePosixPath(path.replace("\\", "/")).parts[::-1]
    alike = (name for name in names if parts and name.rpartition("/")[2] == parts[0])
    shared = {name: len(os.path.commonprefix([parts, tuple(name.split("/")[::-1])])) for name in alike}  # noqa: RUF071
    longest = max(shared.values(), default=0)
    return [name for name, length in shared.items() if length == longest]


def _listed_by_git(root: Path) -> Iterator[str] | None:
    """None outside a repository, or without git."""
    if not (git := shutil.which("git")):
        return None
    listing = [git, "-c", "core.fsmonitor=false", "-C", str(root), "ls-files", "-z", "--exclude-standard"]
    every, ignored = (
        subprocess.run([*listing, *which], capture_output=True, check=False) for which in (["-co"], ["-ci"])
    )
    if every.returncode:
        return None
    return map(os.fsdecode, sorted(set(every.stdout.split(b"\0")) - set(ignored.stdout.split(b"\0"))))


def _walked(root: Path, folder: str = "", ignores: tuple[tuple[str, GitIgnoreSpec], ...] = ()) -> Iterator[str]:
    with reading(root / folder):
        if (own := root / folder / ".gitignore").is_file():
            lines = as_text(own.read_bytes()).removeprefix("\ufeff").splitlines()
            ignores = ((folder, GitIgnoreSpec.from_lines(lines)), *ignores)
        entries = sorted(os.scandir(root / folder), key=lambda entry: entry.name)
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        name = folder + entry.name + "/" * is_folder
        verdicts = (spec.check_file(name.removeprefix(base)).include for base, spec in ignores)
        if entry.name not in _NEVER and not next((each for each in verdicts if each is not None), False):
            yield from _walked(root, name, ignores) if is_folder else [name]

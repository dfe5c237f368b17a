"""A source tree whose files are parsed when they are first needed."""

import re
from functools import cached_property

from vflow_live.source import markup, scripts
from vflow_live.source.markup import Tag
from vflow_live.source.names import letters
from vflow_live.source.styles import Sheet
from vflow_live.source.tree import COMPONENTS, PAGES, SCRIPTS, STYLES, Tree, is_a, stem_of

LARGEST_COMPONENT = 300_000
"""In characters. A larger script is a bundle."""
_PREPROCESSED = ".scss", ".sass", ".less", ".styl"
_MOSTLY = 0.8
_FROM_A_PACKAGE = re.compile(r"(^|/)(vendors?|third[-_]party)/")
_STYLES_OF_A_PACKAGE = re.compile(r"(^|/)(plugins|libs|(bootstrap|bulma|foundation|font-?awesome)[\d.-]*)/.*\.\w+ss$")
_BANNER = re.compile(r"""\ufeff?\s*(@charset[^;]*;\s*)?/\*![^/]{0,200}?\bv?\d+\.\d+\.\d""")
_POLICY_WORDS = "policy", "csp_", "style-src", "helmet("
_POLICY = re.compile(r"content[-_]?security[-_]?policy|csp_(style|default)_src|style-src|\bhelmet\(", re.I)
_HASHED_STYLES = re.compile(r"(style|default)[-_]?src[^;]{0,2000}?'sha\d{3}-", re.I)


class Project(Tree):
    @cached_property
    def policies(self) -> list[str]:
        """The files that may set a Content Security Policy. A dev server seldom sends it, so `--verify` would pass."""
        unstyled = ((file, text.lower()) for file, text in self.texts.items() if not is_a(file, (*STYLES, ".min.js")))
        likely = (file for file, text in unstyled if any(word in text for word in _POLICY_WORDS))
        return [file for file in likely if _POLICY.search(self.texts[file]) and not self.is_from_a_package(file)]

    def style_obstacle(self, file: str) -> str:
        """Why the styles in a file must not change; empty if they may."""
        if is_a(file, PAGES) and any(_HASHED_STYLES.search(self.texts[each]) for each in self.policies):
            return "has styles that a Content Security Policy knows by their hash"
        return self.obstacle(file)

    @cached_property
    def _parsed(self) -> dict[str, tuple[list[Tag], list[Sheet]]]:
        return {}

    def tags(self, file: str) -> list[Tag]:
        return self._parts(file)[0]

    def sheets(self, file: str) -> list[Sheet]:
        """Empty for a stylesheet that was compiled from another, or copied from a package."""
        return self._parts(file)[1] if is_a(file, STYLES) or "<style" in self.texts[file].lower() else []

    def is_from_a_package(self, file: str) -> bool:
        """By its folder, or by a banner that gives the file's own name with a version, if it is not compiled here."""
        is_built_here = is_a(file, (".css",)) and stem_of(file) in self._entries
        banner = None if is_built_here else _BANNER.match(self.texts[file])
        is_filed_so = _FROM_A_PACKAGE.search(file) or _STYLES_OF_A_PACKAGE.search(file)
        return bool(is_filed_so or (banner and letters(stem_of(file)) in letters(banner[0])))

    def _parts(self, file: str) -> tuple[list[Tag], list[Sheet]]:
        if file not in self._parsed:
            is_built = is_a(file, (".html",)) and stem_of(file) in self._templates  # the next build would undo a change
            is_foreign = is_a(file, STYLES) and (self.is_compiled(file) or self.is_from_a_package(file))
            self._parsed[file] = ([], []) if is_built or is_foreign else parsed(file, self.texts[file])
        return self._parsed[file]

    def is_compiled(self, file: str) -> bool:
        if not is_a(file, (".css",)) or ".module." in file:
            return False
        text = self.texts[file]
        is_tailwinds = re.search(r"! tailwindcss v|--tw-[\w-]+:", text) and not re.search(
            "@(tailwind|apply|import)", text
        )
        has_original = file.endswith(".min.css") and file.removesuffix("min.css") + "css" in self.texts
        is_marked = "sourceMappingURL=" in text or is_tailwinds
        return bool(is_marked or has_original or stem_of(file) in self._entries or self._echoes_a_preprocessor(text))

    def _echoes_a_preprocessor(self, css: str) -> bool:
        """Output may have any name. But it has the words of its source's classes, and perhaps those of packages."""
        words = _words_of_classes(css) if self._preprocessed else set()
        return any(len(own & words) >= _MOSTLY * len(own) for own in self._preprocessed)

    @cached_property
    def _preprocessed(self) -> list[set[str]]:
        """The words of the classes in each file that is no partial, and in all files together."""
        files = [file for file in self.texts if is_a(file, _PREPROCESSED) and not self.is_from_a_package(file)]
        words = {file: _words_of_classes(self.texts[file]) for file in files if ".module." not in file}
        entries = [own for file, own in words.items() if not stem_of(file).startswith("_")]
        return [own for own in (*entries, set().union(*words.values())) if own]

    @cached_property
    def _templates(self) -> set[str]:
        """The names of the pages that are compiled into HTML."""
        return {stem_of(file) for file in self.texts if is_a(file, (".pug", ".jade", ".haml", ".slim"))}

    @cached_property
    def _entries(self) -> set[str]:
        """The names of the files that a preprocessor would compile."""
        return {stem_of(file) for file in self.texts if is_a(file, _PREPROCESSED) and not _FROM_A_PACKAGE.search(file)}


def parsed(file: str, text: str) -> tuple[list[Tag], list[Sheet]]:
    if is_a(file, STYLES):
        return [], [Sheet(file, text, 0, len(text), file.lower().rpartition(".")[2], ".module." in file)]
    if is_a(file, (*PAGES, *COMPONENTS)):
        return markup.parse(file, text)
    has_jsx = is_a(file, SCRIPTS) and ("</" in text or "/>" in text) and len(text) < LARGEST_COMPONENT
    return scripts.jsx_tags(file, text) if has_jsx else [], []


def _words_of_classes(styles: str) -> set[str]:
    names = re.findall(r"(?<![\w/\"'])[.&][\w-]+(?=[^;{}()]{0,200}\{)", styles)
    return set(re.findall(r"[A-Za-z]+", " ".join(names)))

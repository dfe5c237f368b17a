"""Rules that take their declarations from others, by `@extend`, `@apply`, `composes` or a call in Less."""

import re
from functools import cached_property

from vflow_live.source.project import Project
from vflow_live.source.styles import Sheet
from vflow_live.source.tree import COMPONENTS, PAGES, STYLES, is_a

_TAKING = re.compile(r"(?:@extend|@apply|\bcomposes\s*:|:extend\()((?:[#@]\{[^{}]*\}|[^;{}])*)")
_CALL = re.compile(r"(?<=[;{}])\s*([.#][\w.#>\s-]*+)(?:\([^;{}]*\))?\s*(?:!important\s*)?(?=[;}])")
_REMARK = re.compile(r"/\*.*?\*/|(?<!:)//[^\n]*", re.S)
_PART = re.compile(r"""\[(?:"[^"]*"|[^\]])*\]|(?P<sign>[.#:]?)(?P<name>(?:[\w-]|\\.)+)(?P<call>\([\dn+ -]*\))?""")


class Borrowing:
    def __init__(self, project: Project) -> None:
        self._project = project

    def reaches(self, selector: str) -> bool:
        """Whether a change to the rule with this selector may change other rules too."""
        return any(self._is_borrowed(part) for part in _PART.finditer(selector))

    def out_of_reach(self, selector: str, sheet: Sheet) -> str:
        """The same selector with the same weight, spelled so that no compiler lends its rule to another."""

        def spelled(part: re.Match[str]) -> str:
            if not self._is_borrowed(part):
                return part[0]
            name = part["name"].replace("\\", "")
            return {".": f'[class~="{name}"]', "#": f':is([id="{name}"], #_)', "": f"*|{name}"}[part["sign"]]

        is_compiled = sheet.nests or (is_a(sheet.file, STYLES) and bool(re.search("@(apply|import)", sheet.text)))
        return _PART.sub(spelled, selector) if is_compiled else selector

    def _is_borrowed(self, part: re.Match[str]) -> bool:
        if not part["name"] or part["sign"] == ":":
            return False
        return bool(self._borrowed.fullmatch(part["sign"] + part["name"].replace("\\", "")))

    @cached_property
    def _borrowed(self) -> re.Pattern[str]:
        """A part of a name that only the compiler can fill in stands for anything."""
        names: set[str] = set()
        for file, text in self._project.texts.items():
            is_less = is_a(file, (".less",)) or (is_a(file, COMPONENTS) and "less" in text)
            may_take = is_a(file, (*STYLES, *COMPONENTS, *PAGES, ".sass", ".styl"))
            if not is_less and not (may_take and any(sign in text for sign in ("@extend", "@apply", "composes"))):
                continue
            text = _REMARK.sub(" ", text)
            for found in (*_TAKING.finditer(text), *(_CALL.finditer(text) if is_less else ())):
                words = re.sub(r"[#@]\{[^{}]*\}|&", "\0", found[1])
                if found[0].startswith(("@apply", "composes")):
                    names |= {f".{word.rpartition(':')[2].strip('!')}" for word in words.split()}
                else:
                    names |= set(re.findall(r"[.#%]?[\w\0-]+", words))
        return re.compile("|".join(re.escape(name).replace("\0", ".*") for name in sorted(names)))

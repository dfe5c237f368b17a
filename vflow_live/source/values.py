"""Values as a careful colleague would write them: in the file's units, with the project's variables and breakpoints."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from vflow_live.source.project import Project
from vflow_live.source.record import WIDEST, Origin, Target, Widths
from vflow_live.source.styles import Sheet, split
from vflow_live.source.tree import is_a

QUERY_EM = 16
"""In a media query, whatever the page's own font size."""
PILL = "999px"
"""A radius that stands for fully round, and is no measure."""
_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))(px|rem)?")
_VARIABLE = re.compile(r"(?<![\w.-])((?:[\w-]+\.)?)([$@][\w-]+)")
_WITH_FALLBACK = re.compile(r"var\((--[\w-]+), ([^()]*)\)")
_ARITHMETIC = re.compile(r"(?<![\w-])(min|max|clamp|round)\(|\b(rgb|hsl)a?\([^,]*$|\b(rgb|hsl)a?\(var")
"""What Less or LibSass would try to work out, and fail at."""
_FITTING_NAMES = {
    "font-size": r"font|text|type|fs",
    "padding|margin|.*gap": r"spac|gap|pad|gutter",
    "border-radius": r"radi",
    "breakpoint": r"bp|break|screen|tablet|desktop|phone|mobile|wide|^.(sm|md|lg|xl)$",
    ".*color|box-shadow|outline": r".",
}
"""Which variables a property may use. A length that is equal by chance says the wrong thing."""


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")


def plain(value: str, rem: float) -> str | None:
    """One spelling for each length, number and opaque colour. None for any other value."""
    value = _WITH_FALLBACK.sub(r"\2", value.strip().lower())
    value = {"white": "#fff", "black": "#000"}.get(value, value)
    if found := _LENGTH.fullmatch(value):
        size = float(found[1]) * (rem if found[2] == "rem" else 1)
        return f"{size:.2f}" + "px" * bool(found[2] and size)
    if re.fullmatch(r"#([\da-f]{3}){1,2}", value):
        return value if len(value) == 7 else "#" + "".join(digit * 2 for digit in value[1:])
    if found := re.fullmatch(r"rgb\((\d+),? (\d+),? (\d+)\)", value):
        return "#" + "".join(f"{int(channel):02x}" for channel in found.groups())
    found = re.fullmatch(r"(-?[\d.]*\d)(em|%|vw|vh)", value)
    return f"{float(found[1]):.2f}{found[2]}" if found and found[1].count(".") < 2 else None


def sides(name: str, value: str) -> dict[str, str]:
    """A declaration of `padding` or `margin` as its longhands, and any other as it is."""
    parts = split(value, " ")
    if name not in ("padding", "margin") or not 1 <= len(parts) <= 4 or set(parts) & set("+-*/"):
        return {name: value}
    top, right, bottom = (parts * 3)[:3]
    left = parts[3] if len(parts) == 4 else right
    return {f"{name}-top": top, f"{name}-right": right, f"{name}-bottom": bottom, f"{name}-left": left}


class Values:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _variables(self) -> dict[str, tuple[str, str]]:
        """The file and value of each variable of Sass or Less that is set in one place only, outside any block."""
        texts = {file: text for file, text in self._project.texts.items() if is_a(file, (".scss", ".less"))}
        counts = Counter(name for text in texts.values() for name in re.findall(r"([$@][\w-]+)\s*:", text))
        files = [file for file, text in texts.items() if re.search(r"^\ufeff?[$@][\w-]+\s*:", text, re.M)]
        return {
            each.name: (file, each.value)
            for file in files
            for sheet in self._project.sheets(file)
            for each in sheet.root.declarations
            if counts[each.name] == 1
        }

    def resolved(self, text: str, sheet: Sheet) -> str:
        for _ in range(3 * sheet.nests):
            text = _VARIABLE.sub(lambda found: self._variables.get(found[2], ("", found[0]))[1], text)
        return text

    def widths(self, prelude: str, sheet: Sheet) -> Widths | None:
        """The range of a media query that asks for nothing but widths."""
        query = re.sub(r"#\{(.*?)\}", r"\1", self.resolved(prelude, sheet))
        if not query.startswith("@media"):
            return None
        low, high = 0, WIDEST
        for part in re.split(r"\s+and\s*", query.removeprefix("@media").strip()):
            found = re.fullmatch(r"\(\s*(?:(min|max)-width\s*:|width\s*([<>]=?))\s*(\d+\.?\d*)(px|r?em)\s*\)", part)
            if found:
                sign = found[2] or (">=" if found[1] == "min" else "<=")
                size = float(found[3]) * (1 if found[4] == "px" else QUERY_EM)
                low = {">=": math.ceil(size), ">": math.floor(size) + 1}.get(sign, low)
                high = {"<=": math.floor(size), "<": math.ceil(size) - 1}.get(sign, high)
            elif part not in ("screen", "only screen", "all"):
                return None
        return low, high

    def media(self, origin: Origin, sheet: Sheet, at: int) -> str:
        """The edit's query; empty if it needs none. The site's own query serves where it has the edit's range."""
        preludes = [block.prelude for block in sheet.root.descendants() if block.prelude.startswith("@media")]
        same = next((each for each in preludes if self.widths(each, sheet) == origin.widths), None)
        in_ems = bool(preludes) and all(re.search(r"\dem\b", each) for each in preludes)

        def limit(end: str, size: int) -> str:
            own = f"{number(size / QUERY_EM)}em" if in_ems else f"{size}px"
            return f"({end}-width: {self._variable('breakpoint', f'{size}px', sheet, at, QUERY_EM) or own})"

        ends = (("min", origin.min_width), ("max", origin.max_width))
        parts = [same.removeprefix("@media").strip()] if same else [limit(end, size) for end, size in ends if size]
        parts += [f"({_verbatim(each[1:-1], sheet)})" if each.startswith("(not") else each for each in origin.features]
        is_needed = origin.spares_print or "screen" in origin.settings
        if (is_needed or (parts and not same)) and "screen" not in (same or ""):
            parts = ["screen", *(each.removeprefix("all and ") for each in parts if each != "all")]
        return f"@media {' and '.join(parts)}" if parts else ""

    def declarations(
        self, declarations: Mapping[str, str], origin: Origin, target: Target, sheet: Sheet, at: int
    ) -> dict[str, str]:
        return {name: self._spelled(name, own, origin, target, sheet, at) for name, own in declarations.items()}

    def _spelled(self, name: str, value: str, origin: Origin, target: Target, sheet: Sheet, at: int) -> str:
        if sheet.nests and (_ARITHMETIC.search(value) or (sheet.language == "less" and "/" in value)):
            return _verbatim(value, sheet)
        rem, unit = origin.screen.rem, _unit(name, origin, target, sheet)

        def part(text: str) -> str:
            if found := _WITH_FALLBACK.fullmatch(text):
                return f"var({found[1]})" if self._project.holding(f"{found[1]}:") else text
            if variable := self._variable(name, text, sheet, at, rem):
                return variable
            if re.fullmatch(r"#(\w)\1(\w)\2(\w)\3", text) and re.search(r"#[\da-f]{3}\s*[;}]", sheet.text):
                return text[::2]
            if not (found := _LENGTH.fullmatch(text)) or not found[2]:
                return text
            size = float(found[1]) * (rem if found[2] == "rem" else 1)
            if not size:
                return "0"
            if text == PILL:
                return text
            return {"px": f"{number(round(size, 2))}px", "rem": f"{number(size / rem)}rem"}.get(unit, text)

        return " ".join(map(part, split(value, " ")))

    def _variable(self, name: str, value: str, sheet: Sheet, at: int, rem: float) -> str | None:
        """One with this value that the sheet can see: its own, or from a file of which it uses another."""
        fitting = next((words for names, words in _FITTING_NAMES.items() if re.fullmatch(names, name)), None)
        wanted = plain(value, rem)
        if not (sheet.nests and fitting and wanted) or wanted == "0.00" or (fitting == "." and wanted[0] != "#"):
            return None
        known = self._variables
        used = _VARIABLE.findall(sheet.text, sheet.start, sheet.end)
        prefixes: dict[str, str] = {known[each][0]: prefix for prefix, each in used if each in known}
        earlier = {each.name for each in sheet.root.declarations if each.start < at}
        for variable, (file, own) in known.items():
            is_seen = variable in earlier if file == sheet.file else file in prefixes and variable[1] not in "-_"
            if is_seen and plain(own, rem) == wanted and re.search(fitting, variable):
                return prefixes[file] + variable
        return None


def _verbatim(css: str, sheet: Sheet) -> str:
    """So that a preprocessor passes it on as it is."""
    return {"less": f'~"{css}"', "scss": f'#{{"{css}"}}'}.get(sheet.language, css)


def _unit(name: str, origin: Origin, target: Target, sheet: Sheet) -> str:
    """The one in which the site writes this property: on these elements, or else in this sheet, or else around them."""
    family = name if name.startswith(("font", "border")) else name.split("-")[0]
    blocks = sheet.root.descendants()
    in_sheet = [own.value for block in blocks for own in block.declarations if own.name.startswith(family)]
    here, around = (
        [rule.values.get(longhand, "") for rule in rules for longhand in target.longhands[name]]
        for rules in (origin.winners(target), origin.screen.rules)
    )
    for written in (here, in_sheet, around):
        if units := Counter(re.findall(r"[1-9][\d.]*(px|rem)\b", " ".join(written))):
            return str(units.most_common(1)[0][0])
    return ""

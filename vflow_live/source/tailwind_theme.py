"""A Tailwind project's own scales, read from its settings. What only running them would tell is left out."""

import re
from dataclasses import dataclass, replace

from vflow_live.source.project import Project
from vflow_live.source.scripts import Literal, exported
from vflow_live.source.styles import Sheet
from vflow_live.source.tree import COMPONENTS, SCRIPTS, STYLES, is_a

Scale = dict[str, str]


def _scale(names: str, values: str, unit: str = "") -> Scale:
    return {name: value + unit for name, value in zip(names.split(), values.split(), strict=True)}


_STEPS = [*(half / 2 for half in range(8)), *range(4, 13), 14, *range(16, 65, 4), 72, 80, 96]
_BOTH = {
    "text": _scale(
        "xs sm base lg xl 2xl 3xl 4xl 5xl 6xl 7xl 8xl 9xl", ".75 .875 1 1.125 1.25 1.5 1.875 2.25 3 3.75 4.5 6 8", "rem"
    ),
    "leading": _scale("none tight snug normal relaxed loose", "1 1.25 1.375 1.5 1.625 2"),
    "font-weight": _scale("light normal medium semibold bold extrabold black", "300 400 500 600 700 800 900"),
    "radius": _scale("md lg xl 2xl 3xl", ".375 .5 .75 1 1.5", "rem"),
    "color": {"white": "#ffffff", "black": "#000000"},
}
_DEFAULTS = {
    3: _BOTH
    | {
        "breakpoint": _scale("sm md lg xl 2xl", "640 768 1024 1280 1536", "px"),
        "spacing": {f"{step:g}": f"{step / 4}rem" for step in _STEPS},
    },
    4: _BOTH | {"breakpoint": _scale("sm md lg xl 2xl", "40 48 64 80 96", "rem"), "spacing": {"": "0.25rem"}},
}
_SETTINGS = {
    "text": ["fontSize"],
    "leading": ["lineHeight"],
    "font-weight": ["fontWeight"],
    "radius": ["borderRadius"],
    "breakpoint": ["screens"],
    "color": ["colors", "textColor", "backgroundColor", "borderColor"],
    "spacing": ["spacing", "padding", "margin", "gap"],
}
"""The keys of Tailwind 3 for each scale. If any but the first is set, the scale differs from class to class."""
_ENTRY = re.compile(r"""@tailwind\s+utilities|@import\s+["']tailwindcss(/utilities(\.css)?)?["']([^;]*)""")


@dataclass(frozen=True)
class Theme:
    version: int
    sheet: Sheet
    """The one that brings in the utilities."""
    scales: dict[str, Scale]
    prefix: str = ""
    dark: str = ""
    """What `dark:` goes by: `media`, `class`, or nothing that is known."""
    is_known: bool = True
    """Whether a new class is sure to be compiled, and to mean what it does elsewhere."""
    is_alone: bool = True
    """Whether no other sheet brings in the utilities."""


def theme_of(project: Project) -> Theme | None:
    """None if the project does not compile Tailwind, or does so in ways that differ."""
    entries = [
        (sheet, found)
        for file in project.holding("tailwind")
        if is_a(file, (*STYLES, *COMPONENTS))
        for sheet in project.sheets(file)
        if (found := _ENTRY.search(sheet.text, sheet.start, sheet.end))
    ]
    if not entries:
        return None
    sheet, found = entries[0]
    configs = [
        file for file in project.texts if re.search(r"(^|/)tailwind\.config\.\w+$", file) and is_a(file, SCRIPTS)
    ]
    if found[0].startswith("@tailwind") or (found[1] and not found[2] and configs):
        settings = exported(project.texts[configs[0]]) if len(configs) == 1 and "@config" not in sheet.text else None
        return replace(_from_settings(sheet, settings), is_alone=len(entries) == 1)
    prefix = re.search(r"prefix\((\w+)\)", found[3])
    imports = re.findall(r"""@import\s+["']([^"'.][^"']*)""", sheet.text)
    is_known = len(entries) == 1 and "@config" not in sheet.text
    is_known &= all(re.match(r"tailwindcss|tw-animate|https?:|@fontsource", each) for each in imports)
    scales, start = _from_blocks(project) if is_known else {}, f"{prefix[1]}:" if prefix else ""
    is_plain = is_known and "important" not in found[3]
    return Theme(4, sheet, scales, start, _dark_of(project), is_plain, is_alone=len(entries) == 1)


def _dark_of(project: Project) -> str:
    texts = (project.texts[file] for file in project.holding("variant") if is_a(file, (*STYLES, *COMPONENTS)))
    own = [
        each
        for text in texts
        for each in re.findall(r"@(?:custom-variant\s+dark\b|variant\s+dark\s*(?=\())([^;]*)", text)
    ]
    by_class = all(re.fullmatch(r"\s*\(&:(where|is)\((\.dark, ?)?\.dark \*\)\)", each) for each in own)
    return "class" * by_class if own else "media"


def _from_blocks(project: Project) -> dict[str, Scale]:
    scales = {name: dict(scale) for name, scale in _DEFAULTS[4].items()}
    sheets = [sheet for file in project.holding("@theme") for sheet in project.sheets(file)]
    blocks = [block for sheet in sheets for block in sheet.root.children if block.prelude.startswith("@theme")]
    for own in (own for block in blocks for own in block.declarations):
        for name, scale in scales.items():
            key = own.name.removeprefix(f"--{name}").removeprefix("-")
            if own.name in ("--*", f"--{name}-*"):
                scale.clear()
            elif own.name.startswith(f"--{name}") and "--" not in key:
                scale[key] = own.value
            elif own.name.startswith(f"--{name}") and not key.endswith("--line-height"):
                scale.pop(key.partition("--")[0], None)  # it sets more than a size
    return scales


def _from_settings(sheet: Sheet, settings: Literal) -> Theme:
    if not isinstance(settings, dict):
        return Theme(3, sheet, {}, is_known=False)
    prefix, theme = settings.get("prefix", ""), settings.get("theme", {})
    extended = theme.get("extend", {}) if isinstance(theme, dict) else None
    scales = {}
    if isinstance(theme, dict) and isinstance(extended, dict) and "presets" not in settings:
        for name, (key, *others) in _SETTINGS.items():
            base, more = theme.get(key, dict(_DEFAULTS[3][name])), extended.get(key, {})
            if isinstance(base, dict) and isinstance(more, dict) and {*theme, *extended}.isdisjoint(others):
                scales[name] = _flattened(base | more)
    mode, core = settings.get("darkMode", "media"), settings.get("corePlugins", {})
    dark = "class" if mode in ("class", "selector", ["class"], ["selector"]) else "media" * (mode == "media")
    is_known = {"separator", "important", "presets", "blocklist"}.isdisjoint(settings) and isinstance(prefix, str)
    is_known &= isinstance(core, dict) and set(core) <= {"preflight", "container"}
    return Theme(3, sheet, scales, prefix if isinstance(prefix, str) else "", dark, is_known)


def _flattened(settings: dict[str, Literal]) -> Scale:
    """An entry that is no plain value is empty."""
    scale: Scale = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            scale |= {f"{key}-{inner}".removesuffix("-DEFAULT"): own for inner, own in _flattened(value).items()}
            scale.setdefault(key, "")
        elif isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
            sets_no_more = isinstance(value[1], str) or (isinstance(value[1], dict) and set(value[1]) == {"lineHeight"})
            scale[key] = value[0] if sets_no_more else ""
        else:
            scale[key] = value if isinstance(value, str) else ""
    return scale

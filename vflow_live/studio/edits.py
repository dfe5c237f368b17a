"""The rows of the panel. Each is a stylesheet with a source; see Edit in extension/worker/state.js."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from vflow_live.base.errors import InputError
from vflow_live.base.numbers import counted, width_range
from vflow_live.browser.injector import Injector
from vflow_live.comparison.export import confined
from vflow_live.page.components import label
from vflow_live.page.edits import Change, Edit
from vflow_live.variant.breakpoints import NARROWEST

Row = Mapping[str, Any]
Source = Literal["proposed", "adjusted", "hand", "devtools", "pasted"]
Widths = tuple[int | None, int | None]

_LONGEST_PASTE = 200_000
_WRAPPING = r"[\ufeff\xa0]|</?style\b[^>]*>|^\s*```\w*"
"""What comes along when CSS is copied from a file, a page's markup or a chat."""
_LITERAL = r"""/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_SIDE = re.compile(r"-(top|right|bottom|left)(-left|-right)?")
_NAMED, _MOST_COUNTED = 3, 5000


def row(source: Source, description: str, css: str, selector: str, widths: Widths = (None, None), **more: Any) -> Row:
    return {
        "id": hashlib.sha256(css.encode(errors="replace")).hexdigest()[:12],
        "source": source,
        "description": description,
        "css": css,
        "selector": selector,
        "widths": widths,
        "detail": width_range(*widths),
        "on": True,
        **more,
    }


def stylesheet(rows: Iterable[Row]) -> str:
    return "\n".join(each["css"] for each in rows if each["on"])


def written_by_hand(source: Source, css: str, injector: Injector, **more: Any) -> Row:
    """For CSS that we did not write, which is described by what it sets."""
    sheet = injector.read_sheet(css)
    if not sheet.selectors:
        raise InputError("That holds no CSS rule. Give a selector and its declarations, such as h1 { color: navy }.")
    names = [*dict.fromkeys(re.findall(r"[{;]\s*([\w-]+)\s*:[^{};]*(?=[;}])", css))]
    what = ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
    reached = ", ".join(dict.fromkeys(each["resting"] for each in sheet.selectors))
    elements = injector.visible(injector.select(reached)[:_MOST_COUNTED])
    first = "".join(label("element", each.words) for each in injector.describe(elements[:1]))
    where = first + f" and {counted(len(elements) - 1, 'other')}" * (len(elements) > 1) or "nothing that shows"
    return row(source, f"Set {what or 'nothing'} on {where}", css, reached, detail="", **more)


def pasted(text: str, injector: Injector) -> Row:
    """Its blocks are closed, so that a slip in it cannot swallow the rows after it."""
    if len(text) > _LONGEST_PASTE:
        raise InputError("That stylesheet is too long for the panel. Try it with `vflow compare`.")
    notes = ["Its @import is not followed. Paste those rules themselves."] * ("@import" in text)
    closed = confined(unwrapped(text), "")
    return written_by_hand("pasted", closed + "\n", injector, notes=notes)


def unwrapped(text: str) -> str:
    """Strings keep their meaning, in a spelling that cannot end a style element."""
    pattern = re.compile(f"({_LITERAL})|{_WRAPPING}", re.I | re.M)
    return pattern.sub(lambda found: found[1].replace("</", r"<\/") if found[1] else " ", text).strip()


def from_devtools(rules: Sequence[Row], injector: Injector) -> Row:
    """A later declaration replaces an earlier one of its rule. See Rule in extension/overlay/inspecting.js."""
    merged: dict[tuple[str, ...], dict[str, str]] = {}
    for rule in rules:
        own = merged.setdefault((*rule["within"], rule["selector"]), {})
        for name, value in rule["declarations"]:
            own.pop(name, None)
            own[name] = value
    blocks = []
    for heads, declarations in merged.items():
        lines = [f"{name}: {value};" for name, value in declarations.items()]
        for head in reversed(heads):
            lines = [f"{head} {{", *(f"  {line}" for line in lines), "}"]
        blocks.append("\n".join(lines) + "\n")
    kept = [{"within": key[:-1], "selector": key[-1], "declarations": [*own.items()]} for key, own in merged.items()]
    return written_by_hand("devtools", "".join(blocks), injector, rules=kept)


def as_kept(rows: Iterable[Row], injector: Injector) -> list[Edit]:
    """What the rows decide in this window, so that a search decides none of it again."""
    found = []
    for sheet in (injector.read_sheet(each["css"]) for each in rows if each["on"]):
        elements = {e for each in sheet.selectors if each["applies"] for e in injector.select(each["resting"])}
        names = {name for own in sheet.properties for name in (own, _SIDE.sub("", own))}
        names |= {"zoom", "font-size"} if names & {"zoom", "font-size"} else set()
        change = Change(tuple(elements), tuple((name, "") for name in names))
        found.append(Edit("layout", "emphasis", "", (change,), ""))
    return found


def gaps(ranges: Iterable[Widths]) -> list[Widths]:
    """The widths that none of these ranges covers."""
    found: list[Widths] = []
    reached = NARROWEST - 1
    for low, high in sorted(ranges, key=lambda each: each[0] or 0):
        if low and low > reached + 1:
            found.append((reached + 1 if reached >= NARROWEST else None, low - 1))
        if high is None:
            return found
        reached = max(reached, high)
    return [*found, (reached + 1 if reached >= NARROWEST else None, None)]

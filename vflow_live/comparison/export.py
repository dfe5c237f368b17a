"""Anyone's stylesheet, kept to its page and to the visitors for whom it is safe."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from vflow_live.base.numbers import width_range
from vflow_live.browser.device import Size
from vflow_live.comparison.designs import Export
from vflow_live.rules.catalogue import CONTRAST
from vflow_live.rules.harm import CUT_OFF, FADED
from vflow_live.variant.verifier.parts import Scope
from vflow_live.variant.verifier.problems import Problem
from vflow_live.variant.verifier.verify import Verifier

_TOKEN = re.compile(
    r"""/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|url\([^"')]*\)|\\.|::?[\w-]+|[\w-]+|\s+|.""",
    re.S | re.I,
)
_PSEUDO_ELEMENT = re.compile(r"::.*|:(before|after|first-line|first-letter)", re.I)
_ROOT = re.compile(r"(html|:root)$", re.I)
_CONDITION = re.compile(r"\s*@(media|supports|layer|container|scope|starting-style)\b", re.I)
_IGNORED = re.compile(r"\s*@(import|charset|namespace)\b", re.I)


def themes_and_heights(verifier: Verifier, css: str, problems: Sequence[Problem]) -> Scope | None:
    """Those that are free of its serious problems at the page's own width. None if they cannot be told apart."""
    own, serious = verifier.windows.own, [each for each in problems if each.serious]
    themes = {each.theme for each in serious if each.theme}
    at_other_heights = any(width == own[0] and height != own[1] for each in serious for width, height in each.windows)
    scope = Scope(scheme=verifier.conditions.scheme if themes & {"dark", "light"} else None)
    if not at_other_heights and themes <= {"dark", "light"}:
        return scope
    part = verifier.part(css)
    found = verifier.scopes([[part]], (own[0], own[0]))[0][part]
    scope = replace(scope, min_height=found.min_height, max_height=found.max_height)
    if themes <= {"dark", "light"}:
        return scope
    return replace(scope, theme=found.theme) if found.theme else None


def exported(
    css: str,
    guard: str,
    scope: Scope | None,
    problems: Sequence[Problem],
    viewports: Sequence[Size],
    tried: Collection[int],
    breaks: Sequence[int],
) -> Export:
    """For the widths around each viewport at which no serious problem shows. `scope` has its other limits.

    What only a photograph shows is known where it begins, coming from the first viewport, and not where it ends.
    So the range of a further viewport stops short of it at the first of the `breaks`, the site's or the stylesheet's.
    """
    unsafe = {
        width
        for each in problems
        if each.serious and not each.theme
        for width, height in each.windows
        if width != viewports[0][0] or height == viewports[0][1]
    }
    widths = sorted({*tried, *(width for width, _ in viewports)})
    photographed = (each for each in problems if each.rule in (CONTRAST.id, FADED.id, CUT_OFF.id) and not each.theme)
    begins = unsafe & {width for each in photographed for width in each.widths}

    def unknown(own: int) -> set[int]:
        beyond = (width for width in widths if own != viewports[0][0] and bisect(breaks, width) != bisect(breaks, own))
        return {width for width in beyond if any((width - own) * (each - own) > 0 for each in begins)}

    safe = (own for own, _ in viewports if own not in unsafe)
    ranges = [*dict.fromkeys(_around(own, widths, unsafe | unknown(own)) for own in safe)]
    if scope is None or not ranges:
        return Export("", ["It is not exported, since it has a serious problem on the viewport that it was tried for."])
    narrowed = [" and ".join(width_range(*each) for each in ranges)] * bool(unsafe)
    narrowed += [f"windows at least {scope.min_height} px high"] * bool(scope.min_height)
    narrowed += [f"windows at most {scope.max_height} px high"] * bool(scope.max_height)
    narrowed += [f"visitors who prefer a {scope.scheme} scheme"] * bool(scope.scheme)
    narrowed += ["the theme in which the page opens"] * bool(scope.theme)
    text = confined(css, f":where(:root{guard} *)" * bool(guard) + scope.theme)
    if narrowed:
        media = ", ".join(replace(scope, min_width=low, max_width=high).media(False) for low, high in ranges)
        text = f"@media {media} {{\n{text}\n}}"
    return Export(text + "\n", [f"It is exported only for {each}." for each in narrowed])


def _around(own: int, widths: Sequence[int], unsafe: Collection[int]) -> tuple[int | None, int | None]:
    def end(outward: list[int]) -> int | None:
        safe = list(takewhile(lambda width: width not in unsafe, outward))
        return None if safe == outward else safe[-1]

    return end([each for each in widths if each <= own][::-1]), end([each for each in widths if each >= own])


def confined(css: str, test: str) -> str:
    """With a `test` on the subject of every selector, and with every block closed, so that it can go inside another."""
    written: list[str] = []
    holds_rules: list[bool] = []
    for tokens, end in _statements(css):
        text = "".join(tokens)
        if end == "{":
            is_selector = all(holds_rules) and not text.lstrip().startswith("@")
            text = "".join(_tested(tokens, test)) if is_selector else text
            holds_rules.append(bool(_CONDITION.match(text)))
        elif end == "}" and holds_rules:
            holds_rules.pop()
        elif end == "}":
            end = "!"  # a browser drops the rule after a stray brace, and will after this
        elif _IGNORED.match(text):
            continue
        written += [text, end]
    return "".join(written).strip() + "}" * len(holds_rules)


def _statements(css: str) -> Iterator[tuple[list[str], str]]:
    """The tokens up to each brace or semicolon, without comments."""
    tokens: list[str] = []
    for token in _TOKEN.findall(css):
        if token in ("{", "}", ";"):
            yield tokens, token
            tokens = []
        elif not token.startswith("/*"):
            tokens.append(token)
    yield tokens, ""


def _tested(tokens: Sequence[str], test: str) -> Iterator[str]:
    """The test goes at the end of each selector of a list, or before its pseudo-element."""
    own, pseudo, subject, depth = "", "", "", 0
    for token in (*tokens, None):
        if token is None or (token == "," and not depth):
            on_root = re.sub(r" \*(?=[,)])", "", test) if _ROOT.match(subject) else test  # it is not inside itself
            bare = own if pseudo else own.rstrip()
            yield bare + on_root * bool(bare.strip() or pseudo) + own[len(bare) :] + pseudo + (token or "")
            own = pseudo = subject = ""
            continue
        if pseudo or (not depth and _PSEUDO_ELEMENT.fullmatch(token)):
            pseudo += token
        else:
            begins = not depth and not token.isspace() and (not own or own[-1].isspace() or own[-1] in ">+~")
            own, subject = own + token, token if begins else subject
        depth += (token in ("(", "[")) - (token in (")", "]"))

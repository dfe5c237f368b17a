"""Spellings that mean the same after a minifier or a preprocessor has rewritten the stylesheet."""

import math
import re
from itertools import pairwise

from vflow_live.variant.breakpoints import LARGER_FONT, NARROWEST, WIDEST
from vflow_live.variant.verifier.parts import USUAL_FONT


def font_query(font: float, low: int | None, high: int | None) -> str:
    """Holds at these widths unless the visitor's default font is a size larger than the usual or the checked one.

    In a query, an em is that size. So with larger type, a range that starts in ems and ends in pixels is empty. One
    calc() could say so, but csso deletes any block whose query has one.
    """
    font = max(font, USUAL_FONT)
    edges = [math.floor((low or NARROWEST) / font)]
    while edges[-1] * font <= min(high or WIDEST, WIDEST / LARGER_FONT) or len(edges) < 2:
        edges.append(math.ceil(edges[-1] * LARGER_FONT) - 1)
    ranges = [f"(min-width: {start}em) and (max-width: {math.ceil(end * font)}px)" for start, end in pairwise(edges)]
    ranges = [f"(max-width: {math.ceil(edges[0] * font)}px)"] * (not low) + ranges
    return ", ".join(ranges + [f"(min-width: {edges[-1]}em)"] * (not high or high > edges[-1] * font))


def with_calc(value: str) -> str:
    """Less works out a sum in min(), max() or clamp() whatever its units, unless the sum has a calc() of its own."""
    opened = [("", [""])]
    for token in re.findall(r'"[^"]*"|[\w-]*\(|[,)]|[^",()\w-]+|[\w-]+|.', value):
        if token.endswith("(") and not token.startswith('"'):
            opened.append((token, [""]))
        elif token == "," and len(opened) > 1:
            opened[-1][1].append("")
        elif token == ")" and len(opened) > 1:
            name, arguments = opened.pop()
            if name.lower() in ("min(", "max(", "clamp("):
                arguments = [f"{' ' * bool(place)}{_calculated(each.strip())}" for place, each in enumerate(arguments)]
            opened[-1][1][-1] += f"{name}{','.join(arguments)})"
        else:
            opened[-1][1][-1] += token
    return opened[0][1][0] if len(opened) == 1 else value


def _calculated(argument: str) -> str:
    outermost = argument
    while (shorter := re.sub(r"\([^()]*\)", "", outermost)) != outermost:
        outermost = shorter
    return f"calc({argument})" if not outermost or re.search(r"[*/]|\s[+-]\s", outermost) else argument

"""Spellings that mean the same after a minifier or a preprocessor has rewritten the stylesheet."""

import math
import re
from itertools import pairwise

from vflow_live.variant.verifier.parts import USUAL_FONT

_STEP = 1.059
"""Just under the ratio of 17 px to 16."""
_NARROWEST, _WIDEST = 240, 4096


def font_query(font: float, low: int | None, high: int | None) -> str:
    """Holds at these widths for visitors with the usual default font size, or the one that was checked.

    In a query, an em is that size. So a narrow range in pixels and the same range in ems overlap for these visitors
    alone. One calc() could say so, but csso deletes any block whose query has one.
    """
    least, most = sorted((font, USUAL_FONT))
    edges = [low or _NARROWEST]
    while edges[-1] <= min(high or _WIDEST, _WIDEST):
        edges.append(int(edges[-1] * _STEP))

    def above(width: int) -> str:
        return f"screen and (min-width: {width}px) and (min-width: {math.floor(100 * width / most) / 100:g}em)"

    def below(width: int) -> str:
        return f"(max-width: {width}px) and (max-width: {math.ceil(100 * width / least) / 100:g}em)"

    ranges = [f"{above(start)} and {below(end)}" for start, end in pairwise(edges)]
    return ", ".join(ranges + [above(edges[-1])] * (edges[-1] > _WIDEST))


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

"""Spellings that mean the same after a minifier or a preprocessor has rewritten the stylesheet."""

import math
import re
from itertools import pairwise

from vflow_live.variant.breakpoints import NARROWEST, WIDEST
from vflow_live.variant.verifier.parts import USUAL_FONT

_STEP = 4
"""A quarter of a usual em, which any tool and browser reckons with exactly."""


def font_query(font: float, low: int | None, high: int | None) -> str:
    """Holds at these widths for a visitor whose default font has the usual size, the checked one, or one between.

    In a query, an em is that size. Each range is given in pixels and in ems, and is so short that the two no longer
    meet with type a pixel larger or smaller. One calc() could say so, but csso deletes any block whose query has one.
    """
    least, most = sorted((font, USUAL_FONT))
    edges = [(low or NARROWEST - 1) // _STEP * _STEP]
    while edges[-1] <= min(high or WIDEST, WIDEST) or len(edges) < 2:
        edges.append((math.ceil(edges[-1] * (most + 1) / most / _STEP) - 1) * _STEP)

    def limit(end: str, width: int) -> str:
        ems = math.floor(100 * width / most) if end == "min" else math.ceil(100 * width / least)
        return f"({end}-width: {width}px) and ({end}-width: {ems / 100:g}em)"

    ranges = [f"{limit('min', start)} and {limit('max', end)}" for start, end in pairwise(edges)]
    below, above = [limit("max", edges[0])] * (not low), [limit("min", edges[-1])] * (not high or high > edges[-1])
    return ", ".join(below + ranges + above)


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

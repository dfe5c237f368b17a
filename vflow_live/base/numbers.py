"""How reports and the terminal write numbers."""

from decimal import Decimal


def percent(rate: float, floor: float = 1e-6) -> str:
    """A rate from 0 to 1, to two significant digits: 23%, 4.2%, 0.03%. Only 0 and 1 read as 0% and 100%."""
    if 0 < rate < floor:
        return f"<{percent(floor, 0)}"
    digits = Decimal(f"{rate * 100:.2g}")
    return ">99%" if digits == 100 and rate < 1 else f"{digits:f}%"


def percents(before: float, after: float) -> tuple[str, str]:
    """Two rates, with a third digit where they would read alike beside a lift that says otherwise."""
    if percent(before) == percent(after) and 0.001 <= before < 0.99 and times(after / before) != times(1):
        return f"{before * 100:#.3g}%", f"{after * 100:#.3g}%"
    return percent(before), percent(after)


def times(lift: float) -> str:
    """A ratio of two rates: 1.04×, 3.6×, 120×."""
    if lift >= 1000:
        return ">999×"
    return f"{lift:.{2 if lift < 1.995 else 1 if lift < 9.95 else 0}f}×"


def width_range(low: int | None, high: int | None) -> str:
    """The window widths between two bounds in CSS pixels, where None is unbounded."""
    if low is None:
        return "every width" if high is None else f"up to {high} px"
    return f"{low} px and wider" if high is None else f"{low} to {high} px"


def counted(number: int, noun: str) -> str:
    """1 page, 1,200 pages."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def ordinal(place: int) -> str:
    """1st, 2nd, 11th."""
    ending = "th" if 11 <= place % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"

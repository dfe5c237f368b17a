"""Visitors and conversions per variant, from a file of totals, of visitors, or of the snippet's events."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from vflow_live.ab.statistics import Arm
from vflow_live.base.arrays import Bools, Ints
from vflow_live.base.errors import InputError
from vflow_live.base.fingerprints import WIDTH, fingerprints
from vflow_live.base.tables import Table, read_table
from vflow_live.base.text import folded

MOST_VARIANTS = 100
MOST_VISITORS = 1e12
_VARIANT = {"variant": ["variation", "variant name", "arm", "group"]}
_OTHERS = {
    "visitors": ["users", "unique visitors"],
    "conversions": ["converted", "conversion"],
    "visitor": ["visitor id", "user", "user id"],
    "event": ["event name"],
    "experiment": [],
    "goal": [],
}
_EXPOSURE, _GOAL = "(vflow_)?exposure", "(vflow_)?goal"
_YES, _NO = r"1([.,]0*)?(e\+?0+)?|true|yes|y", r"0([.,]0*)?(e\+?0+)?|false|no|n"
CONTROL = re.compile(r"(\w[\W_]+)?(control|ctrl|original|baseline)([\W_]+(group|\w))?\W*")
"""Such as Control, control_group and A (original), but not "new control panel"."""
_AN_ARM = rf"{CONTROL.pattern}|[a-z]?\d*|(variant|variation|version|treatment|test)e?[\W_]*[a-z]?\d*"
_TOTAL = (
    r"((grand|sub) ?)?(totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|gesamt(summe|ergebnis)?|insgesamt"
    r"|overall|all (users|visitors|variants|variations|traffic)"
    r"|total (g[eé]n[eé]ral|geral)|eindtotaal|razem|toplam|итого?|всего|合計|総計|合计|总计|합계)\W*"
)
_AVERAGE = r"(average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|среднее|平均|평균)\W*"
_NOTHING = ("null", "(null)", "<null>", "undefined", "NaN", "<NA>", "#N/A", "N/A", "\\N", "(not set)")
"""What databases, scripts and spreadsheets write for no value."""
_NO_ID = (
    *_NOTHING,
    *("", "none", "(none)", "nil", "NA", "-", "--", "—", "?", '""', "''", "not set", "(empty)", "(blank)", "missing"),
    *("unknown", "(unknown)", "anonymous", "guest", "false", "[object Object]", "00000000-0000-0000-0000-000000000000"),
)
_MAYBE_NO_ID = ("0", "0.0", "-1", "-1.0")
"""Each is somebody's id, unless it turns up in several variants."""


@dataclass(frozen=True)
class Counts:
    arms: dict[str, Arm]
    lines: dict[str, int]
    """Where each variant first appears."""
    ordered: bool
    """Whether the order of `arms` is the author's. Rows of visitors come in any order, so theirs is alphabetical."""
    notes: list[str]
    experiment: str | None = None
    """Its folded name, if the file gives one."""
    from_snippet: bool = False


def read_counts(
    path: Path, experiment: str | None = None, goal: str | None = None, control: str | None = None
) -> Counts:
    table = read_table(path, _VARIANT, _OTHERS, identifiers=["visitor"])
    if "conversions" in table:
        rows = _chosen(table, "experiment", experiment, np.ones(len(table), bool))
        rows = _chosen(table, "goal", goal, rows) if goal or "visitors" in table else rows
        counts = _totals(table, rows, control) if "visitors" in table else _visitors(table, rows)
        return replace(counts, experiment=_experiment(table, rows))
    if "event" in table and "visitor" in table:
        return _events(table, experiment, goal)
    raise InputError(
        f"{path} needs the columns variant, visitors and conversions; or variant and converted, with a row per "
        f"visitor; or event, variant and visitor. Its header reads: {', '.join(table.header.headings[:20])}."
    )


def _totals(table: Table, rows: Bools, control: str | None) -> Counts:
    cells = table.cells[rows & ~_matching(table, "variant", _AVERAGE)].drop(columns="visitor", errors="ignore")
    table = replace(table, cells=cells.apply(lambda column: column.cat.remove_unused_categories()))
    summary = _matching(table, "variant", _TOTAL)
    conversions = table.numbers("conversions", whole=True)
    # 10,000 could be ten with three decimals, but not where more than ten converted.
    thousands = table.cells["visitors"].astype(str).str.extract(r"^([1-9]\d{0,2})[.,]000$")[0].to_numpy(float)
    settled = not np.isnan(thousands).any() and (conversions > thousands).any()
    visitors = 1000 * thousands if settled else table.numbers("visitors", whole=True)
    table.refuse(visitors < 1, "visitors", "is not above 0", "Correct it, or remove the row.")
    table.refuse(visitors > MOST_VISITORS, "visitors", "is more than any site has", "Correct it.")
    table.refuse(conversions < 0, "conversions", "is negative", "Correct it.")
    advice = "Count the visitors who converted, each of them once."
    table.refuse(
        conversions > visitors, "conversions", f"is more than the visitors{_of(table, conversions > visitors)}", advice
    )
    notes = []
    if not summary.any() and len(table) > 2:  # In any other words, a row of totals is known by its numbers.
        is_arm = _matching(table, "variant", f"(?=.)({_AN_ARM}|{re.escape(folded(control or 'control'))})")
        summary = (2 * visitors == visitors.sum()) & (2 * conversions == conversions.sum()) & ~is_arm
        notes = [f"Line {line} is the sum of the other rows, and was left out." for line in table.cells.index[summary]]
    for name, counts in (("visitors", visitors), ("conversions", conversions)):
        table.refuse(summary & (counts != counts[~summary].sum()), name, "is not the sum of the rows", "Correct it.")
    codes, names, lines = _variants(table, ~summary)
    repeated = pd.Series(np.where(summary, -1, codes)).duplicated().to_numpy() & ~summary
    table.refuse(repeated, "variant", "is there twice", "Give each variant one row, with its totals so far.")
    arms = {names[codes[row]]: Arm(visitors[row], conversions[row]) for row in np.flatnonzero(~summary)}
    return Counts(arms, lines, True, notes)


def _of(table: Table, wrong: Bools) -> str:
    return f" of {str(table.cells['variant'].iloc[int(wrong.argmax())])[:60]!r}"


def _visitors(table: Table, rows: Bools) -> Counts:
    converted = _matching(table, "conversions", _YES)
    advice = "With a row per visitor, write 1 or 0; for totals, add a column named visitors."
    table.refuse(rows & ~converted & ~_matching(table, "conversions", _NO), "conversions", "is neither 1 nor 0", advice)
    return _tally(table, rows, rows, converted)


def _events(table: Table, experiment: str | None, goal: str | None) -> Counts:
    exposures, goals = _matching(table, "event", _EXPOSURE), _matching(table, "event", _GOAL)
    rows = _chosen(table, "experiment", experiment, exposures | goals)
    exposures, goals = exposures & rows, _chosen(table, "goal", goal, goals & rows)
    if not exposures.any():
        raise InputError(f"{table.path} has no vflow_exposure event. Export the exposures as well as the goals.")
    counts = _tally(table, exposures | goals, exposures, goals)
    if not goals.any():
        counts.notes.append("The file has no vflow_goal event. Check that the goal is set up and exported.")
    from_snippet = bool((exposures & _matching(table, "event", "vflow_exposure")).any())
    return replace(counts, experiment=_experiment(table, rows), from_snippet=from_snippet)


def _experiment(table: Table, rows: Bools) -> str | None:
    return folded(str(table.cells["experiment"].iloc[int(rows.argmax())])) or None if "experiment" in table else None


def _tally(table: Table, rows: Bools, exposed: Bools, converted: Bools) -> Counts:
    """Count each visitor once, however many rows they have."""
    codes, names, lines = _variants(table, rows)
    kinds = codes.astype(np.uint16) << 2 | exposed.view(np.uint8) << 1 | converted.view(np.uint8)
    notes = []
    if "visitor" in table:
        ids = table.cells["visitor"].to_numpy()
        if (nameless := _nameless(ids, codes, rows)).any():
            rows = rows & ~nameless
            notes.append(_left_out(table, names, codes, nameless, rows))
        kinds, mixed = _merged(ids[rows], kinds[rows])
        if mixed:
            notes.append(f"Visitors who appear under more than one variant were left out: {mixed:,}.")
    else:
        kinds = kinds[rows]
    tally = np.bincount(kinds, minlength=4 * len(names)).reshape(-1, 4)
    if unexposed := int(tally[:, 1].sum()):
        notes.append(f"Visitors who have a goal but no exposure were left out: {unexposed:,}.")
    arms = {name: Arm(int(row[2] + row[3]), int(row[3])) for name, row in zip(names, tally, strict=True)}
    for name in (name for name, arm in arms.items() if not arm.visitors):
        raise InputError(
            f"{table.path}, line {lines[name]}: no visitor was exposed to {name!r} alone. "
            "Check that exposures are recorded, and that each visitor has an id of their own."
        )
    return Counts({name: arms[name] for name in sorted(arms, key=str.casefold)}, lines, False, notes)


def _nameless(ids: Ints, codes: Ints, rows: Bools) -> Bools:
    """The rows whose id is empty or a placeholder, which would make one visitor of many."""

    def printed(words: Iterable[str]) -> Ints:
        return np.asarray(fingerprints(np.array([word.encode() for word in words], f"S{WIDTH}")))

    sure = printed(spelling for word in _NO_ID for spelling in (word, word.lower(), word.upper(), word.title()))
    doubtful = printed(_MAYBE_NO_ID)
    nameless = rows & pd.Series(ids, copy=False).isin(np.concatenate([sure, doubtful])).to_numpy()
    suspects = np.flatnonzero(nameless)
    for own in (suspects[ids[suspects] == each] for each in doubtful):
        nameless[own] = len(np.unique(codes[own])) > 1
    return np.asarray(nameless)


def _left_out(table: Table, names: list[str], codes: Ints, nameless: Bools, kept: Bools) -> str:
    """The note on rows without an id. A variant that has no others is an error."""
    missing = np.bincount(codes[nameless], minlength=len(names))
    for code in np.flatnonzero(np.bincount(codes[kept], minlength=len(names)) == 0):
        line = table.cells.index[int((nameless & (codes == code)).argmax())]
        raise InputError(
            f"{table.path}, line {line}: visitor is empty or a placeholder such as NULL, as in every row of "
            f"{names[code]!r}. Export the ids or, if each row is another visitor, remove that column."
        )
    each = ", ".join(f"{count:,} in {name}" for name, count in zip(names, missing, strict=True))
    return f"Rows whose visitor id is empty or a placeholder such as NULL ({each}) were left out: {missing.sum():,}."


def _merged(keys: Ints, kinds: Ints) -> tuple[Ints, int]:
    """One kind per visitor, and how many had several variants. A kind is a variant's code and two flag bits.

    The kind replaces the lowest bits of the id's fingerprint in `keys`, so that one sort in place groups the rows.
    """
    bits = int(kinds.max()).bit_length()
    keys >>= bits
    keys <<= bits
    keys |= kinds
    keys.sort()
    kinds = keys.astype(np.uint16) & (1 << bits) - 1
    keys >>= bits
    changes = keys[1:] != keys[:-1]
    if changes.all():
        return kinds, 0
    first, last = np.append(True, changes), np.append(changes, True)
    mixed = kinds[first] >> 2 != kinds[last] >> 2
    return np.bitwise_or.reduceat(kinds, np.flatnonzero(first))[~mixed], int(mixed.sum())


def _variants(table: Table, rows: Bools) -> tuple[Ints, list[str], dict[str, int]]:
    """Each row's code, the names of the codes in `rows`, and their first lines. Letter case makes no difference."""
    table.refuse(rows & _matching(table, "variant", ""), "variant", "is empty", "Fill it in or remove the row.")
    nothing = _matching(table, "variant", "|".join(re.escape(folded(word)) for word in _NOTHING))
    table.refuse(rows & nothing, "variant", "stands for no value", "Remove the rows of visitors outside the test.")
    column = table.text("variant", blanks=True)
    used = pd.Series(column.codes, table.cells.index)[rows].drop_duplicates()
    known: dict[str, int] = {}
    lines: dict[str, int] = {}
    recoded = np.zeros(len(column.categories), np.uint8)
    for line, code in zip(used.index, used, strict=True):
        name = str(column.categories[code])
        if folded(name) not in known:
            if len(known) == MOST_VARIANTS:
                raise InputError(f"{table.path}, line {line}: over {MOST_VARIANTS} variants. Check the variant column.")
            known[folded(name)], lines[name] = len(known), int(line)
        recoded[code] = known[folded(name)]
    return recoded[column.codes], list(lines), lines


def _matching(table: Table, name: str, pattern: str) -> Bools:
    column = table.text(name, blanks=True)
    matches = [bool(re.fullmatch(pattern, folded(value))) for value in column.categories]
    return np.asarray(np.array(matches, bool)[column.codes])


def _chosen(table: Table, name: str, wanted: str | None, rows: Bools) -> Bools:
    """Those `rows` that belong to the wanted experiment or goal. Different ones are never added up."""
    if name not in table:
        if wanted:
            raise InputError(f"{table.path} has no column named {name}. Add it, or leave out --{name}.")
        return rows
    column = table.text(name, blanks=True)
    present = {folded(value): str(value) for value in column[rows].unique() if value}
    listed = ", ".join(sorted(value[:60] for value in present.values())[:20]) or "none"
    if wanted and folded(wanted) not in present:
        raise InputError(f"{table.path} has no {name} named {wanted!r}. It has: {listed}.")
    if not wanted and len(present) > 1:
        raise InputError(f"{table.path} has more than one {name}: {listed}. Choose one with --{name}.")
    if len(present) < 2:
        return rows
    advice = f"Fill it in, since the file has more than one {name}."
    table.refuse(rows & _matching(table, name, ""), name, "is empty", advice)
    return rows & _matching(table, name, re.escape(folded(str(wanted))))

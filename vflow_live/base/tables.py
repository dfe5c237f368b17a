"""Reading CSV and TSV files as people and their spreadsheets save them."""

import csv
import itertools
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TextIO

import numpy as np
import pandas as pd

from vflow_live.base.arrays import Bools, Floats, Ints
from vflow_live.base.errors import InputError
from vflow_live.base.files import file_encoding, reading
from vflow_live.base.fingerprints import WIDTH, fingerprints, first_rounded

MAX_BYTES = 4_000_000_000
_LARGE_BYTES = 1_000_000
_PREAMBLE_LINES = 200
"""The header must come within this many lines."""
_ROWS_AT_ONCE = 100_000
_SEPARATORS = ",;\t|"
_MISSING = ("", "na", "n/a", "nan", "null", "none", "#n/a", "-")
_POINT = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
_COMMA = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:[eE][+-]?\d+)?"
_GROUPING = r"(?<=\d)[ '’](?=\d{3}(?!\d))"

Columns = Sequence[str] | Mapping[str, Sequence[str]]
"""Column names or, as a mapping, each name with the other headings that mean the same."""


@dataclass(frozen=True)
class Header:
    """A file's header row, and what it shows of how the file was saved."""

    path: Path
    encoding: str
    line: int
    separator: str
    headings: list[str]
    """As written."""

    @contextmanager
    def lines_below(self) -> Iterator[TextIO]:
        with self.path.open(encoding=self.encoding) as file:
            for _ in range(self.line):
                file.readline()
            yield file


@dataclass(frozen=True, eq=False)
class Table:
    """The wanted columns of a file, without its empty rows. Cells stay text until they are asked for."""

    path: Path
    cells: pd.DataFrame
    """Categorical columns under the names that were asked for, indexed by line number."""
    header: Header

    def __contains__(self, name: str) -> bool:
        return name in self.cells

    def __len__(self) -> int:
        return len(self.cells)

    def text(self, name: str, *, blanks: bool = False) -> "pd.Categorical":
        """A column without the spaces around its values. An empty cell is an error unless `blanks` allows it."""
        column = pd.Categorical(self.cells[name])
        if not blanks and "" in column.categories:
            self.refuse(np.asarray(column == ""), name, "is empty", "Fill it in or remove the row.")
        return column

    def numbers(self, name: str, *, blanks: bool = False, whole: bool = False) -> Floats:
        """A column of finite numbers, with NaN for missing ones if `blanks` allows them.

        `whole` says that the column holds counts, which settles whether 1,234 is a thousand or a fraction.
        """
        column = self.cells[name]
        if column.dtype == float:  # It was parsed as it was read.
            self.refuse(np.isinf(values := column.to_numpy()), name, "is not a number", "Correct it.")
            self.refuse(np.isnan(values) & (not blanks), name, "has no number", "Fill it in or remove the row.")
            return values
        codes, written = column.cat.codes.to_numpy(), pd.Series(column.cat.categories, dtype=str)
        values = pd.to_numeric(written, errors="coerce").to_numpy(float, copy=True)
        missing = np.zeros(len(values), bool)
        unread = ~np.isfinite(values)
        missing[unread] = written[unread].str.lower().isin(_MISSING)
        if (unread & ~missing).any() or whole or self.header.separator == ";":
            values = self._local_numbers(name, written, codes, whole)
        self.refuse((~np.isfinite(values) & ~missing)[codes], name, "is not a number", "Correct it.")
        if whole:
            self.refuse((values % 1 > 0)[codes], name, "is not a whole number", "Correct it.")
        if not blanks:
            self.refuse(missing[codes], name, "has no number", "Fill it in or remove the row.")
        return np.asarray(values[codes])

    def refuse(self, wrong: Bools, name: str, problem: str, advice: str) -> None:
        """If any row is `wrong`, raise an error that quotes the first one's cell."""
        if wrong.any():
            row = int(wrong.argmax())
            value = str(self.cells[name].iloc[row])[:60]
            quoted = f" {value!r}" if value else ""
            raise InputError(f"{self.path}, line {self.cells.index[row]}: {name}{quoted} {problem}. {advice}")

    def _local_numbers(self, name: str, written: "pd.Series[str]", codes: Ints, whole: bool) -> Floats:
        """Read a column both with a decimal point and with a decimal comma, and keep the reading that fits."""
        point, comma = _readings(written)
        differ = np.abs(point - comma) > 0
        if whole:
            fits = [int((each % 1 == 0).sum()) for each in (point, comma)]
            if fits[0] != fits[1] or not differ.any():
                return comma if fits[1] > fits[0] else point
            # 12,000 is whole either way. It is thousands if other rows have no decimals, or by the file's own habit.
            grouped = comma if np.nansum(np.abs(comma) - np.abs(point)) > 0 else point
            if (point == comma).any() or (grouped is comma) == (self.header.separator == ";"):
                return grouped
        votes = _evidence(point, comma)
        if all(votes):
            odd = np.isnan(comma) if votes[0] < votes[1] else np.isnan(point)
            odd &= ~(np.isnan(point) & np.isnan(comma))
            self.refuse(odd[codes], name, "has another decimal mark than other rows", "Use one throughout.")
        if not any(votes) and differ.any():
            texts = self.cells.select_dtypes("category")
            others = [_evidence(*_readings(pd.Series(texts[c].cat.categories[:1000]))) for c in texts]
            votes = (sum(vote[0] for vote in others), sum(vote[1] for vote in others))
            if all(votes) or not any(votes):
                advice = "Save the column without thousands separators and with other than three decimals."
                self.refuse(differ[codes], name, "could be a fraction or thousands", advice)
        return comma if votes[1] > votes[0] else point


def read_table(
    path: Path,
    required: Columns,
    optional: Columns = (),
    *,
    strict: bool = False,
    numeric: Collection[str] = (),
    identifiers: Collection[str] = (),
) -> Table:
    """Read the named columns, whatever the separator, the headings' case and spacing, or the lines above them.

    Other columns are skipped or, if `strict`, refused.
    In a large file, the columns named in `numeric` are parsed at once, which is far quicker where few values repeat.
    Those in `identifiers` are only to be compared, and come as 64-bit fingerprints, with 0 for an empty cell.
    """
    needed = _spellings(required)
    known = needed | _spellings(optional)
    with _explained(path):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES // 10**9} GB. Split it, or drop unused columns.")
        header = _find_header(path, needed, known)
        names = {place: known[key] for place, key in enumerate(map(heading_key, header.headings)) if key in known}
        _check_headings(path, header.headings, names, set(known.values()) if strict else None)
        ids = [place for place, name in names.items() if name in identifiers]
        places = [place for place, name in names.items() if name in numeric]
        if places and path.stat().st_size > _LARGE_BYTES and (decimal := _decimal_mark(header, places)):
            with suppress(ValueError):  # Read as text, an odd cell is understood or else named.
                if not (cells := _read_cells(header, names, ids, places, decimal)).empty:
                    return Table(path, cells, header)
        cells = _read_cells(header, names, ids)
    if cells.empty:
        raise InputError(f"{path} has a header but no rows. Export it again with its data.")
    return Table(path, cells, header)


def read_headings(path: Path, required: Columns) -> list[str]:
    """The header of a file whose other columns are not known beforehand."""
    with _explained(path):
        return _find_header(path, _spellings(required), _spellings(required)).headings


def heading_key(heading: str) -> str:
    """What a heading is known by: its letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def _spellings(columns: Columns) -> dict[str, str]:
    aliases = columns if isinstance(columns, Mapping) else dict.fromkeys(columns, ())
    return {heading_key(spelling): name for name, others in aliases.items() for spelling in (name, *others)}


def _find_header(path: Path, needed: Mapping[str, str], known: Mapping[str, str]) -> Header:
    """The first line that has all needed headings."""
    with path.open(encoding=(encoding := file_encoding(path))) as file:
        lines = [file.readline(100_000) for _ in range(_PREAMBLE_LINES)]
    if any("\0" in line for line in lines):
        raise UnicodeError("not text")
    closest: tuple[int, int, list[str], set[str]] = (0, 0, [], set(needed.values()))
    for (number, line), separator in itertools.product(enumerate(lines, start=1), _SEPARATORS):
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
        found = {known[key] for key in map(heading_key, cells) if key in known}
        lacking = set(needed.values()) - found
        if found and not lacking:
            return Header(path, encoding, number, separator, cells)
        if (len(found), sum(map(bool, cells))) > closest[:2]:
            closest = (len(found), sum(map(bool, cells)), cells, lacking)
    if not closest[1]:
        raise InputError(f"{path} is empty. Export it again with its data.")
    lacks = ", ".join(name for name in dict.fromkeys(needed.values()) if name in closest[3])
    has = ", ".join(cell[:30] for cell in closest[2][:20])
    raise InputError(f"{path} has no column named {lacks or 'as expected'}; its header reads: {has}. Rename or add it.")


def _check_headings(path: Path, headings: list[str], names: Mapping[int, str], allowed: Collection[str] | None) -> None:
    for name in names.values():
        if len(same := [headings[place] for place, other in names.items() if other == name]) > 1:
            raise InputError(f"{path} has several columns that could be {name}: {', '.join(same)}. Keep one.")
    unknown = [heading for place, heading in enumerate(headings) if heading and place not in names]
    if allowed is not None and unknown:
        raise InputError(
            f"{path} has unknown columns: {', '.join(unknown)}. "
            f"Remove them, or rename them to one of: {', '.join(sorted(allowed))}."
        )


def _decimal_mark(header: Header, places: Collection[int]) -> str | None:
    """The decimal mark of these columns, unless the first rows leave a doubt."""
    with header.lines_below() as file:
        rows = csv.reader(itertools.islice(file, 2000), delimiter=header.separator)
        written = pd.Series([row[place].strip() for row in rows for place in places if place < len(row)], dtype=str)
    point, comma = _readings(written.drop_duplicates()[:1000])
    points, commas = _evidence(point, comma)
    if commas and not points:
        return ","
    doubtful = header.separator == ";" or (np.abs(point - comma) > 0).any()
    return "." if not commas and (points or not doubtful) else None


def _read_cells(
    header: Header, names: Mapping[int, str], ids: Collection[int], numeric: Collection[int] = (), decimal: str = "."
) -> pd.DataFrame:
    """As categories, each distinct value is stored, stripped and parsed once, however many rows repeat it."""
    width = len(header.headings)
    # Not "category": pandas would turn 007 and 12.000 into numbers.
    kinds = {place: "object" if place in names else "S1" for place in range(width)} | {width: "S8"}
    kinds |= dict.fromkeys(numeric, "float64") | dict.fromkeys(ids, f"S{WIDTH}")
    with header.lines_below() as file, warnings.catch_warnings():
        warnings.simplefilter("error", pd.errors.ParserWarning)
        pieces = pd.read_csv(
            file,
            sep=header.separator,
            header=None,
            names=range(width + 1),  # The spare column catches a row that a stray separator has shifted.
            index_col=False,
            dtype=kinds,
            decimal=decimal,
            na_filter=bool(numeric),
            na_values={place: [*_MISSING, "NA", "NaN"] for place in numeric},  # type: ignore[misc]
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=_ROWS_AT_ONCE,
            low_memory=False,
        )
        parts = [_condensed(header.path, piece, header.line + 1, names, ids) for piece in pieces]
    cells = pd.DataFrame({name: _joined([part.pop(name) for part in parts]) for name in names.values()}, copy=False)
    cells.index += header.line + 1
    filled = np.any(
        [
            own.notna() if own.dtype == float else own != ("" if own.dtype == "category" else 0)
            for _, own in cells.items()
        ],
        axis=0,
    )
    if filled.all():
        return cells
    kept = cells.loc[np.asarray(filled, bool)]
    return kept.assign(
        **{name: kept[name].cat.remove_unused_categories() for name in kept.select_dtypes("category").columns}
    )


def _condensed(
    path: Path, piece: pd.DataFrame, first_line: int, names: Mapping[int, str], ids: Collection[int]
) -> dict[str, Any]:
    """The wanted columns of some rows: text as codes with their values, and identifiers as fingerprints."""
    spare = piece[piece.columns[-1]].to_numpy("S8")
    if spare.view(np.uint64).any() and (overflowing := np.strings.strip(spare) != b"").any():
        _refuse_long_row(path, f", line {first_line + piece.index[int(overflowing.argmax())]}")
    columns: dict[str, Any] = {}
    for place, name in names.items():
        if place in ids:
            written = piece[place].to_numpy(f"S{WIDTH}")
            if (cut := written.view(np.uint8)[WIDTH - 1 :: WIDTH] > 0).any():
                line = first_line + piece.index[int(cut.argmax())]
                raise InputError(f"{path}, line {line}: an id has {WIDTH} bytes or more. Use shorter ids.")
            if (row := first_rounded(written)) is not None:
                raise InputError(
                    f"{path}, line {first_line + piece.index[row]}: a spreadsheet has rounded the ids, as in "
                    f"{written[row].decode().strip()}, so different people share one. Export the file again, and use "
                    "it without saving it from a spreadsheet, or import that column as text."
                )
            columns[name] = fingerprints(written)
        else:
            values = piece[place].to_numpy()
            columns[name] = values if values.dtype == float else _coded(values)
    return columns


def _coded(values: Any) -> tuple[Ints, Any]:
    codes, written = pd.factorize(values)
    return codes.astype(np.int32), written


def _joined(parts: list[Any]) -> Any:
    """One column from its pieces. Text becomes categorical, without the spaces around its values."""
    if not isinstance(parts[0], tuple):
        return np.concatenate(parts)
    codes, values = pd.factorize(pd.Index(np.concatenate([written for _, written in parts]), dtype=str).str.strip())
    recodings = np.split(codes.astype(np.int32), np.cumsum([len(written) for _, written in parts[:-1]], dtype=int))
    rows = np.concatenate([recoding.take(part[0]) for recoding, part in zip(recodings, parts, strict=True)])
    return pd.Categorical.from_codes(rows, values)


def _readings(written: "pd.Series[str]") -> tuple[Floats, Floats]:
    """Each value read with a decimal point, and with a decimal comma; NaN where it cannot be."""
    plain = written.astype(str).str.normalize("NFKC").str.replace(_GROUPING, "", regex=True).str.replace("−", "-")
    plain = plain.where(~plain.str.contains("[^ -~]"), "")
    point = plain.where(plain.str.fullmatch(_POINT)).str.replace(",", "")
    comma = plain.where(plain.str.fullmatch(_COMMA)).str.replace(".", "").str.replace(",", ".")
    return pd.to_numeric(point).to_numpy(float), pd.to_numeric(comma).to_numpy(float)


def _evidence(point: Floats, comma: Floats) -> tuple[int, int]:
    """How many values can be read only with a decimal point, and how many only with a decimal comma."""
    return int((~np.isnan(point) & np.isnan(comma)).sum()), int((np.isnan(point) & ~np.isnan(comma)).sum())


def _refuse_long_row(path: Path, where: str = "") -> NoReturn:
    raise InputError(f"{path}{where}: a row has more cells than the header. Quote values that contain the separator.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        with reading(path, "Check the name of the file, and that it was saved as CSV."):
            yield
    except (pd.errors.ParserError, pd.errors.ParserWarning, csv.Error) as error:
        if "EOF inside string" in str(error):
            raise InputError(f"{path} has a quotation mark that is never closed. Close or remove it.") from error
        _refuse_long_row(path)

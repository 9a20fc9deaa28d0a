"""Charts and lists of indexes, as a spreadsheet saves them after a person has edited them.

Columns are found by their headings and rows by their hands, so order, separators, case, titles,
notes and blank rows do not matter. A row that looks like data is never passed over in silence.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from unicodedata import normalize

from upcard.game.errors import UpcardError, either, quote
from upcard.strategy.chart import CODES, HEADINGS, ROWS, UPCARDS, Chart, Kind, codes_for, value_name
from upcard.strategy.system import Deviation, check_count
from upcard.support.files import read_text

_CODES = {code.lower(): code for code in CODES} | {"hit": "H", "stand": "S", "split": "P"}
_CARDS = {value_name(value).lower(): value for value in UPCARDS} | {"ace": 1, "t": 10}
_UPCARDS = _CARDS | {"1": 1, "11": 1}
_INDEX_HEADINGS = ("hand", "upcard", "count", "play")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def read_chart(path: str | PathLike[str]) -> Chart:
    """Read the CSV that ``upcard chart --out`` writes. A wrong cell is named in the error."""
    path = Path(path)
    tables: dict[Kind, dict[str, list[str]]] = {kind: {} for kind in ROWS}
    for row in _rows(path, "chart", HEADINGS, _upcard_heading):
        hand = next(filter(None, map(_hand, row.cells)), None)
        if hand is None:
            if sum(row[heading].lower() in _CODES for heading in HEADINGS) > 2:
                label = next(cell for cell in row.cells if cell)
                raise UpcardError(f"{row.where()}: {_no_hand(label)}")
            continue
        kind, key = hand
        if key in tables[kind]:
            raise UpcardError(f"{row.where()}: {kind} {key} is there twice. Keep one row for it.")
        tables[kind][key] = [
            _code(row, upcard, kind, f" ({kind} {key} against {upcard})") for upcard in HEADINGS
        ]
    missing = [f"{kind} {key}" for kind in ROWS for key in ROWS[kind] if key not in tables[kind]]
    if missing:
        more = f", nor for {len(missing) - 1} more" if missing[1:] else ""
        raise UpcardError(
            f"{path} has no row for {missing[0]}{more}."
            " Start from a whole chart: upcard chart --out chart.csv"
        )
    return Chart(tables["hard"], tables["soft"], tables["pair"])


def read_indexes(path: Path) -> tuple[list[Deviation], int | None]:
    """Read rows such as ``hard 12,3,>=2,S``. Return them, and the index for insurance if any."""
    deviations: dict[object, Deviation] = {}
    insure_at = None
    for row in _rows(path, "list of indexes", _INDEX_HEADINGS, str.lower):
        if sum(bool(row[heading]) for heading in _INDEX_HEADINGS) < 2 and not _hand(row["hand"]):
            continue  # a note
        if row["hand"].lower() == "insurance":
            if insure_at is not None:
                raise UpcardError(f"{row.where()}: insurance is there twice. Keep one row for it.")
            insure_at, below = _index(row)
            if below:
                raise UpcardError(f"{row.where('count')}: insurance is from a count up, as in >=3.")
            continue
        if (hand := _hand(row["hand"])) is None:
            raise UpcardError(f"{row.where('hand')}: {_no_hand(row['hand'])}")
        if (upcard := _UPCARDS.get(_whole(row["upcard"]))) is None:
            raise UpcardError(
                f"{row.where('upcard')}: an upcard is 2 to 10 or A, not {quote(row['upcard'])}."
            )
        new = Deviation(*hand, upcard, _code(row, "play", hand[0]), *_index(row))
        if deviations.setdefault((new.situation, new.index, new.below), new) != new:
            raise UpcardError(f"{row.where()}: {new.situation} has another play at that count.")
    if not deviations and insure_at is None:
        raise UpcardError(f"{path} lists no indexes. Add a row such as: hard 12,3,>=2,S")
    return list(deviations.values()), insure_at


class _Row:
    def __init__(self, path: Path, number: int, cells: list[str], columns: dict[str, int]) -> None:
        self.path, self.number, self.cells, self.columns = path, number, cells, columns

    def __getitem__(self, heading: str) -> str:
        column = self.columns[heading]
        return self.cells[column] if column < len(self.cells) else ""

    def where(self, heading: str | None = None) -> str:
        """As a spreadsheet names it: rows by number, columns by letter."""
        letters, column = "", 0 if heading is None else self.columns[heading] + 1
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{self.path}, row {self.number}" + (f", column {letters}" if letters else "")


def _rows(
    path: Path, what: str, headings: Sequence[str], heading_of: Callable[[str], str]
) -> Iterator[_Row]:
    """The rows under the headings, split by whichever separator makes those headings appear."""
    if path.suffix.lower() in _WORKBOOKS:
        raise UpcardError(f"{path} is a workbook. Save the {what} as CSV, and give that file.")
    text = read_text(path, what).replace("\ufeff", "")  # files that were joined have several
    for separator in ",;\t|":
        columns: dict[str, int] = {}
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            for number, typed in enumerate(reader, 1):
                cells = [" ".join(normalize("NFKC", cell).split()) for cell in typed]
                names = [heading_of(cell) for cell in cells]
                if all(heading in names for heading in headings):
                    if twice := [heading for heading in headings if names.count(heading) > 1]:
                        raise UpcardError(
                            f"{path}, row {number}: two columns are headed {twice[0]}."
                        )
                    columns = {heading: names.index(heading) for heading in headings}
                elif columns:
                    yield _Row(path, number, cells, columns)
        except csv.Error as error:
            raise UpcardError(f"{path} cannot be read as CSV: {error}.") from None
        if columns:
            return
    raise UpcardError(
        f"{path} is not a {what}: no row has the headings {', '.join(headings)}."
        " Save it as CSV, with those headings above the first hand."
    )


def _whole(cell: str) -> str:
    """A cell in lower case, without the decimals that a spreadsheet may add to a number."""
    return re.sub(r"(?<=\d)[.,]0+$", "", cell.lower())


def _upcard_heading(cell: str) -> str:
    value = _UPCARDS.get(_whole(cell))
    return value_name(value) if value else ""


def _hand(cell: str) -> tuple[Kind, str] | None:
    for kind, keys in ROWS.items():
        if match := re.fullmatch(rf"{kind}[ _-]?(\w+)", cell.lower()):
            key = value_name(_CARDS[match[1]]) if match[1] in _CARDS else match[1]
            return (kind, key) if key in keys else None
    return None


def _no_hand(cell: str) -> str:
    hands = either(f"{kind} {keys[0]} to {keys[-1]}" for kind, keys in ROWS.items())
    return f"a hand is {hands}, not {quote(cell)}."


def _code(row: _Row, heading: str, kind: Kind, cell: str = "") -> str:
    code = _CODES.get(row[heading].lower(), "")
    if code not in codes_for(kind):
        found = quote(row[heading]) if row[heading] else "an empty cell"
        raise UpcardError(
            f"{row.where(heading)}{cell}: the code must be {either(codes_for(kind))}, not {found}."
        )
    return code


def _index(row: _Row) -> tuple[int, bool]:
    """A true count, and whether the play is for those below it."""
    text = _whole(row["count"]).translate(str.maketrans({"≥": ">=", "≤": "<=", "−": "-", " ": ""}))
    match = re.fullmatch(r"(>=|>|<=|<|)([+-]?\d{1,9})", text)
    if not match:
        raise UpcardError(
            f"{row.where('count')}: write a count such as >=2 or <0, not {quote(row['count'])}."
        )
    index = int(match[2]) + (match[1] in (">", "<="))
    try:
        check_count(index)
    except UpcardError as error:
        raise UpcardError(f"{row.where('count')}: {error}") from None
    return index, match[1].startswith("<")

"""A strategy chart as plain data: what to do with each total against each upcard."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal

from msgspec import Struct

from upcard.game.cards import Card
from upcard.game.errors import UpcardError, either, quote
from upcard.game.hands import Hand
from upcard.game.moves import DECLINE, DOUBLE, HIT, INSURE, SPLIT, STAND, SURRENDER, Move
from upcard.game.rules import Rules

Kind = Literal["hard", "soft", "pair"]
Rows = Mapping[str, Sequence[str]]

#: The upcard's value in each column of a chart.
UPCARDS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 1)


def value_name(value: int) -> str:
    return "A" if value == 1 else str(value)


HEADINGS = tuple(map(value_name, UPCARDS))

#: The keys of a chart's rows, in order.
ROWS: dict[Kind, tuple[str, ...]] = {
    "hard": tuple(map(str, range(5, 22))),
    "soft": tuple(map(str, range(13, 22))),
    "pair": tuple(map(value_name, UPCARDS)),
}

#: A row that a chart may leave out. It matters only where two aces can be doubled but not split.
SOFT_12 = "12"


def by_cards_label(kind: Kind, total: str, cards: int) -> str:
    return f"{kind} {total} with {cards} cards"


#: The further rows that a chart for a Charlie may have: each label's kind, total and cards.
BY_CARDS: dict[str, tuple[Kind, str, int]] = {
    by_cards_label(kind, total, cards): (kind, total, cards)
    for cards in range(3, 7)
    for kind, totals in ROWS.items()
    if kind != "pair"
    for total in totals
}

#: The moves that each code asks for: the first that is legal is played.
CODES: dict[str, tuple[Move, ...]] = {
    "H": (HIT,),
    "S": (STAND,),
    "Dh": (DOUBLE, HIT),
    "Ds": (DOUBLE, STAND),
    "P": (SPLIT,),
    "Rh": (SURRENDER, HIT),
    "Rs": (SURRENDER, STAND),
    "Rp": (SURRENDER, SPLIT),
}


def codes_for(kind: Kind) -> list[str]:
    return [code for code, moves in CODES.items() if kind == "pair" or SPLIT not in moves]


# Only a pair makes these totals. With no row of their own, they are read from that pair's row.
_ONLY_AS_PAIRS: dict[tuple[Kind, str], str] = {("hard", "4"): "2", ("soft", "12"): "A"}
# For when a code's moves are all illegal: twos or aces that cannot be split, or split aces.
_LAST_RESORTS = (HIT, SPLIT, STAND)


class Situation(Struct, frozen=True, order=True, gc=False):
    """One cell of a chart, such as hard 16 against 10."""

    kind: Kind
    key: str  #: the total, or a pair's card: ``"16"``, ``"8"``, ``"A"``
    upcard: int  #: from 1 for an ace to 10
    cards: int = 0  #: the number of cards that the cell is for, or 0 for any number

    @staticmethod
    def of(hand: Hand, upcard: Card, legal: Sequence[Move]) -> "Situation":
        """The cell for a hand's total or pair. ``Chart.situation`` also counts its cards.

        A pair counts as one only while it may be split, now or once the dealer has peeked.
        """
        if SPLIT in legal or (hand.pair and is_before_peek(legal)):
            return Situation("pair", value_name(hand.cards[0].value), upcard.value)
        return Situation("soft" if hand.soft else "hard", str(hand.total), upcard.value)

    def with_cards(self, cards: int) -> "Situation":
        return Situation(self.kind, self.key, self.upcard, cards)

    def __str__(self) -> str:
        if self.kind == "pair":
            hand = "a pair of aces" if self.key == "A" else f"a pair of {self.key}s"
        elif self.cards:
            hand = by_cards_label(self.kind, self.key, self.cards)
        else:
            hand = f"{self.kind} {self.key}"
        return f"{hand} against {value_name(self.upcard)}"


def is_before_peek(legal: Sequence[Move]) -> bool:
    """Whether these are the moves of an early surrender that is offered before the peek."""
    return DECLINE in legal and SURRENDER in legal


#: Each cell's moves with their mean values, best first.
CellValues = dict[Situation, dict[Move, float]]


class Workings(Struct, frozen=True):
    """The figures behind a solved chart."""

    values: CellValues
    before_peek: CellValues  #: of surrendering early, and of declining to
    dealer: dict[int, dict[str, float]]  #: by the upcard's value
    insurance: float


class Chart:
    """A strategy by totals. ``hard``, ``soft`` and ``pair`` hold ten codes a row.

    The columns are the upcards 2 to 10, then the ace: ``chart.hard["16"][8]`` is the code for
    hard 16 against 10. Get the best chart for some rules from ``upcard.solver.chart``, or build
    your own from three such tables. A chart cannot be changed: edit a copy from ``as_dict``.

    With a Charlie, the number of cards matters too. ``by_cards`` then holds rows such as
    ``"hard 16 with 4 cards"``, which replace the plain row for a hand of exactly so many.

    A chart plays by its codes alone, so two charts that are equal always play alike.
    """

    def __init__(
        self,
        hard: Rows,
        soft: Rows,
        pair: Rows,
        by_cards: Rows | None = None,
        *,
        _workings: Workings | None = None,
    ) -> None:
        self._tables = {
            "hard": _checked_table("hard", hard),
            "soft": _checked_table("soft", soft),
            "pair": _checked_table("pair", pair),
        }
        if by_cards:
            self._tables["by_cards"] = _checked_by_cards(by_cards)
        self._workings = _workings
        self._codes = {
            Situation(kind, key, upcard, cards): code
            for (kind, key, cards), row in self._rows().items()
            for upcard, code in zip(UPCARDS, row, strict=True)
        }
        self._splits = any(SPLIT in CODES[code] for row in self.pair.values() for code in row)

    @property
    def hard(self) -> Rows:
        return MappingProxyType(self._tables["hard"])

    @property
    def soft(self) -> Rows:
        return MappingProxyType(self._tables["soft"])

    @property
    def pair(self) -> Rows:
        return MappingProxyType(self._tables["pair"])

    @property
    def by_cards(self) -> Rows:
        return MappingProxyType(self._tables.get("by_cards", {}))

    @property
    def splits(self) -> bool:
        """Whether any cell says to split."""
        return self._splits

    def situation(self, hand: Hand, upcard: Card, legal: Sequence[Move]) -> Situation:
        """The cell that this chart reads for a decision."""
        if not self._splits and is_before_peek(legal):
            legal = ()  # a chart for a game without splits plays a pair by its total
        cell = Situation.of(hand, upcard, legal)
        if "by_cards" in self._tables:
            counted = cell.with_cards(len(hand.cards))
            return counted if counted in self._codes else cell
        return cell

    def move(self, hand: Hand, upcard: Card, legal: Sequence[Move]) -> Move:
        """The chart's move, out of those that are legal. It never takes insurance."""
        if code := self._codes.get(self.situation(hand, upcard, legal)):
            for move in CODES[code] + _LAST_RESORTS:
                if move in legal:
                    return move
        return DECLINE if DECLINE in legal else STAND

    def values(self, hand: Hand, upcard: Card, legal: Sequence[Move]) -> dict[Move, float]:
        """What each legal move wins for each chip of the hand's stake, best first.

        The values are means over the hand's whole cell, so the best is always ``move``.
        Those of an insurance decision are the side bet's alone: declining is worth 0.
        Declining an early surrender is worth what the hand is, before the dealer peeks.
        """
        workings = self._solved()
        if INSURE in legal:
            return {DECLINE: 0.0, INSURE: workings.insurance}
        cells = workings.before_peek if is_before_peek(legal) else workings.values
        cell = self.situation(hand, upcard, legal)
        values = cells.get(cell.with_cards(len(hand.cards))) or cells.get(cell.with_cards(0), {})
        return {move: value for move, value in values.items() if move in legal}

    def dealer(self, upcard: Card) -> dict[str, float]:
        """The chances of ``"17"`` to ``"21"``, ``"blackjack"`` and ``"bust"`` from a full shoe.

        They are as the player faces them: after a peek, a blackjack has no chance left.
        Where the dealer's 22 pushes, ``"22"`` is given too, and is no part of ``"bust"``.
        """
        return dict(self._solved().dealer[upcard.value])

    def code(self, situation: Situation) -> str:
        """What is printed in a cell."""
        return self._codes.get(situation) or self._codes[situation.with_cards(0)]

    def with_code(self, situation: Situation, code: str) -> "Chart":
        """A copy with one cell changed. The cell's row is added if this chart lacks it."""
        kind, key, cards = situation.kind, situation.key, situation.cards
        row = [self.code(Situation(kind, key, upcard, cards)) for upcard in UPCARDS]
        row[UPCARDS.index(situation.upcard)] = code
        tables = self.as_dict()
        if cards:
            tables.setdefault("by_cards", {})[by_cards_label(kind, key, cards)] = row
        else:
            tables[kind][key] = row
        return Chart(tables["hard"], tables["soft"], tables["pair"], tables.get("by_cards"))

    def as_dict(self) -> dict[str, dict[str, list[str]]]:
        """A copy of the tables, by name: ``Chart(**chart.as_dict())`` has the same codes."""
        return {
            name: {key: list(row) for key, row in rows.items()}
            for name, rows in self._tables.items()
        }

    def _rows(self) -> dict[tuple[Kind, str, int], Sequence[str]]:
        """Every row that is played, by its kind, its key and its number of cards."""
        rows: dict[tuple[Kind, str, int], Sequence[str]] = {}
        for (kind, total), pair in _ONLY_AS_PAIRS.items():
            rows[kind, total, 0] = total_of_a_pair(self.pair[pair])
        for kind in ROWS:
            rows |= {(kind, key, 0): row for key, row in self._tables[kind].items()}
        return rows | {BY_CARDS[label]: row for label, row in self.by_cards.items()}

    def _solved(self) -> Workings:
        if self._workings is None:
            raise UpcardError(
                "This chart was built from codes, so it has no values."
                " Get a solved one from upcard.solver.chart(rules)."
            )
        return self._workings

    def _repr_html_(self) -> str:
        """A notebook calls this to show the chart. Only then is the drawing code imported."""
        from upcard.report.printable_chart import chart_fragment

        return chart_fragment(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chart) and self._tables == other._tables

    def __hash__(self) -> int:
        return hash(tuple(row for rows in self._tables.values() for row in rows.values()))


def total_of_a_pair(codes: Sequence[str]) -> list[str]:
    """The row for a pair's total, if a chart has none: the pair's own, with hits for splits."""
    return ["H" if SPLIT in CODES[code] else code for code in codes]


def _checked_table(kind: Kind, rows: Rows) -> dict[str, tuple[str, ...]]:
    keys = ROWS[kind]
    if kind == "soft" and SOFT_12 in rows:
        keys = (SOFT_12, *keys)
    for key in rows:
        if key not in keys:
            raise UpcardError(
                f"A chart has no {kind} row {quote(key)}: they run from"
                f" {keys[0]!r} to {keys[-1]!r}."
            )
    return {key: _checked_row(rows.get(key, ()), kind, key) for key in keys}


def _checked_by_cards(rows: Rows) -> dict[str, tuple[str, ...]]:
    for label in rows:
        if label not in BY_CARDS:
            raise UpcardError(
                f"A chart has no row {quote(label)}. A row for a number of cards, from 3 to 6,"
                " is named like 'hard 16 with 4 cards'."
            )
    return {
        label: _checked_row(rows[label], *row) for label, row in BY_CARDS.items() if label in rows
    }


def _checked_row(row: Sequence[str], kind: Kind, key: str, cards: int = 0) -> tuple[str, ...]:
    if len(row) != len(UPCARDS):
        label = by_cards_label(kind, key, cards) if cards else f"{kind} {key}"
        raise UpcardError(
            f"The row for {label} needs ten codes, for 2 to 10 and the ace, but has {len(row)}."
        )
    allowed = codes_for(kind)
    for upcard, code in zip(UPCARDS, row, strict=True):
        if code not in allowed:
            raise UpcardError(
                f"The code for {Situation(kind, key, upcard, cards)} must be {either(allowed)},"
                f" not {quote(code)}."
            )
    return tuple(row)


#: The charts that this process has solved, or been given by another.
solved_charts: dict[Rules, Chart] = {}

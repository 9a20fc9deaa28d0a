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


#: A row that a chart may leave out. It matters only where two aces can be doubled but not split.
SOFT_12 = "12"

# Only a pair makes these totals. With no row of their own, they are read from that pair's row.
_ONLY_AS_PAIRS: dict[tuple[Kind, str], str] = {("hard", "4"): "2", ("soft", "12"): "A"}
# For when a code's moves are all illegal: twos or aces that cannot be split, or split aces.
_LAST_RESORTS = (HIT, SPLIT, STAND)


class Situation(Struct, frozen=True, order=True, gc=False):
    """One cell of a chart, such as hard 16 against 10."""

    kind: Kind
    key: str  #: the total, or a pair's card: ``"16"``, ``"8"``, ``"A"``
    upcard: int  #: from 1 for an ace to 10

    @staticmethod
    def of(hand: Hand, upcard: Card, legal: Sequence[Move]) -> "Situation":
        """Where a hand is looked up. A pair counts as one only while it may be split."""
        if SPLIT in legal:
            return Situation("pair", value_name(hand.cards[0].value), upcard.value)
        return Situation("soft" if hand.soft else "hard", str(hand.total), upcard.value)

    def __str__(self) -> str:
        hand = f"{self.kind} {self.key}"
        if self.kind == "pair":
            hand = "a pair of aces" if self.key == "A" else f"a pair of {self.key}s"
        return f"{hand} against {value_name(self.upcard)}"


class Workings(Struct, frozen=True):
    """The figures behind a solved chart."""

    values: dict[Situation, dict[Move, float]]  #: best move first
    dealer: dict[int, dict[str, float]]  #: by the upcard's value
    insurance: float


class Chart:
    """A strategy by totals. ``hard``, ``soft`` and ``pair`` hold ten codes a row.

    The columns are the upcards 2 to 10, then the ace: ``chart.hard["16"][8]`` is the code for
    hard 16 against 10. Get the best chart for some rules from ``upcard.solver.chart``, or build
    your own from three such tables. A chart cannot be changed: edit a copy from ``as_dict``.

    A chart plays by its codes alone, so two charts that are equal always play alike.
    """

    def __init__(
        self, hard: Rows, soft: Rows, pair: Rows, *, _workings: Workings | None = None
    ) -> None:
        given = zip(ROWS, (hard, soft, pair), strict=True)
        self._tables = {kind: _checked(kind, rows) for kind, rows in given}
        self._workings = _workings
        self._choices = {
            Situation(kind, key, upcard): CODES[code] + _LAST_RESORTS
            for kind, key in [*((k, key) for k in ROWS for key in ROWS[k]), *_ONLY_AS_PAIRS]
            for upcard, code in zip(UPCARDS, self._row(kind, key), strict=True)
        }

    @property
    def hard(self) -> Rows:
        return MappingProxyType(self._tables["hard"])

    @property
    def soft(self) -> Rows:
        return MappingProxyType(self._tables["soft"])

    @property
    def pair(self) -> Rows:
        return MappingProxyType(self._tables["pair"])

    def move(self, hand: Hand, upcard: Card, legal: Sequence[Move]) -> Move:
        """The chart's move, out of those that are legal. It never takes insurance."""
        for move in self._choices.get(Situation.of(hand, upcard, legal), ()):
            if move in legal:
                return move
        return DECLINE if DECLINE in legal else STAND

    def values(self, hand: Hand, upcard: Card, legal: Sequence[Move]) -> dict[Move, float]:
        """What each legal move wins for each chip of the hand's stake, best first.

        The values are means over the hand's whole cell, so the best is always ``move``.
        Those of an insurance decision are the side bet's alone: declining is worth 0.
        """
        workings = self._solved()
        if INSURE in legal:
            return {DECLINE: 0.0, INSURE: workings.insurance}
        values = workings.values.get(Situation.of(hand, upcard, legal), {})
        return {move: value for move, value in values.items() if move in legal}

    def dealer(self, upcard: Card) -> dict[str, float]:
        """The chances of ``"17"`` to ``"21"``, ``"blackjack"`` and ``"bust"`` from a full shoe.

        They are as the player faces them: after a peek, a blackjack has no chance left.
        """
        return dict(self._solved().dealer[upcard.value])

    def code(self, situation: Situation) -> str:
        """What is printed in a cell."""
        return self._row(situation.kind, situation.key)[UPCARDS.index(situation.upcard)]

    def as_dict(self) -> dict[str, dict[str, list[str]]]:
        """A copy of the three tables, by name: ``Chart(**chart.as_dict())`` has the same codes."""
        return {
            kind: {key: list(row) for key, row in rows.items()}
            for kind, rows in self._tables.items()
        }

    def _row(self, kind: Kind, key: str) -> Sequence[str]:
        return self._tables[kind].get(key) or total_of_a_pair(self.pair[_ONLY_AS_PAIRS[kind, key]])

    def _solved(self) -> Workings:
        if self._workings is None:
            raise UpcardError(
                "This chart was built from codes, so it has no values."
                " Get a solved one from upcard.solver.chart(rules)."
            )
        return self._workings

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chart) and self._tables == other._tables

    def __hash__(self) -> int:
        return hash(tuple(row for rows in self._tables.values() for row in rows.values()))


def total_of_a_pair(codes: Sequence[str]) -> list[str]:
    """The row for a pair's total, if a chart has none: the pair's own, with hits for splits."""
    return ["H" if SPLIT in CODES[code] else code for code in codes]


def _checked(kind: Kind, rows: Rows) -> dict[str, tuple[str, ...]]:
    keys, allowed = ROWS[kind], codes_for(kind)
    if kind == "soft" and SOFT_12 in rows:
        keys = (SOFT_12, *keys)
    for key in rows:
        if key not in keys:
            raise UpcardError(
                f"A chart has no {kind} row {quote(key)}: they run from"
                f" {keys[0]!r} to {keys[-1]!r}."
            )
    for key in keys:
        row = rows.get(key, ())
        if len(row) != len(UPCARDS):
            raise UpcardError(
                f"The row for {kind} {key} needs ten codes, for 2 to 10 and the ace,"
                f" but has {len(row)}."
            )
        for upcard, code in zip(UPCARDS, row, strict=True):
            if code not in allowed:
                raise UpcardError(
                    f"The code for {Situation(kind, key, upcard)} must be {either(allowed)},"
                    f" not {quote(code)}."
                )
    return {key: tuple(rows[key]) for key in keys}


#: The charts that this process has solved, or been given by another.
solved_charts: dict[Rules, Chart] = {}

"""A counting system: its tags, its bet ramp, and the counts at which it leaves the chart.

The simulator and the ``counter`` bot both play from this, so one predicts the other.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import floor

from msgspec import Struct, field

from upcard.game.cards import DECK, Card, Counts, full_shoe
from upcard.game.errors import UpcardError, either, quote
from upcard.game.hands import Hand
from upcard.game.moves import Move
from upcard.game.rules import Rules
from upcard.strategy.chart import CODES, ROWS, UPCARDS, Chart, Kind, Situation, codes_for
from upcard.strategy.counting import HI_LO, RAMP, running_count, true_count

LARGEST_TAG = 20  # so that any running count fits the kernel's 22 bits
LARGEST_COUNT = 100
LARGEST_BET = 10_000


class Deviation(Struct, frozen=True):
    """A chart code that replaces one cell from a true count upwards, or else ``below`` it.

    ``Deviation("hard", "12", 3, "S", 2)`` stands on hard 12 against 3 from a true count of 2.
    """

    kind: Kind
    key: str
    upcard: int  #: from 1 for an ace to 10
    code: str
    index: int
    below: bool = False

    def __post_init__(self) -> None:
        if self.key not in ROWS.get(self.kind, ()) or self.upcard not in UPCARDS:
            cell = ", ".join(map(quote, (self.kind, self.key, self.upcard)))
            raise UpcardError(
                f"A chart has no cell for {cell}. The row is text and the upcard a number from"
                " 1 to 10, as in 'hard', '16', 10."
            )
        codes = codes_for(self.kind)
        if self.code not in codes:
            raise UpcardError(
                f"The code for {self.situation} must be {either(codes)}, not {quote(self.code)}."
            )
        check_count(self.index)

    @property
    def situation(self) -> Situation:
        return Situation(self.kind, self.key, self.upcard)

    def move(self, legal: Sequence[Move]) -> Move | None:
        return next((move for move in CODES[self.code] if move in legal), None)


class System(Struct, frozen=True, kw_only=True, dict=True):
    """A way to count. ``System.hi_lo(rules)`` is built in; any other is ten tags.

    ``tags`` are whole numbers or halves, for the ace, 2 to 9 and the ten-valued cards.
    ``ramp`` gives the bet, in minimum bets, from each true count upwards. Below its first count
    the bet is ``low_bet``, and a bet of 0 watches the round without a stake.
    """

    tags: Sequence[float] = HI_LO
    ramp: Mapping[int, float] = field(default_factory=RAMP.copy)
    low_bet: float = 1
    insure_at: int | None = None  #: the lowest true count at which insurance is taken
    deviations: Sequence[Deviation] = ()

    def __post_init__(self) -> None:
        if len(self.tags) != len(HI_LO):
            raise UpcardError(
                "A count needs ten tags, for the ace, 2 to 9 and the ten-valued cards,"
                f" not {len(self.tags)}."
            )
        for tag in self.tags:
            if not _within(tag, -LARGEST_TAG, LARGEST_TAG) or tag * 2 % 1:
                raise UpcardError(
                    f"A tag is a whole number or a half from {-LARGEST_TAG} to {LARGEST_TAG},"
                    f" not {quote(tag)}."
                )
        for count in (*self.ramp, 0 if self.insure_at is None else self.insure_at):
            check_count(count)
        bets = self.low_bet, *self.ramp.values()
        for bet in bets:
            if bet != 0 and not _within(bet, 1, LARGEST_BET):
                raise UpcardError(
                    f"A bet of the ramp is from 1 to {LARGEST_BET:,} minimum bets,"
                    f" or 0 to sit out, not {quote(bet)}."
                )
        if not any(bets):
            raise UpcardError("The ramp never bets: give it a bet of 1 or more at some count.")

    @staticmethod
    def hi_lo(rules: Rules) -> "System":
        """Hi-Lo with a 1-to-8 ramp, insurance from +3, and the indexes that suit these rules."""
        deviations = _HI_LO_PLAYS + (_HI_LO_PLAYS_AFTER_A_PEEK if rules.dealer_peeks else ())
        return System(insure_at=3, deviations=deviations)

    def true_count(self, rules: Rules, unseen: Counts) -> int:
        """The true count, rounded down. Unbalanced tags have their drift taken out first."""
        left = sum(unseen)
        decks_seen = rules.decks - left / len(DECK)
        running = running_count(rules, unseen, self.tags) - self.imbalance * decks_seen
        # Rounding undoes the error of a fraction of a deck, which could cost a whole count.
        return floor(round(true_count(running, left), 9))

    @property
    def imbalance(self) -> float:
        """What one whole deck adds to the running count."""
        return sum(tag * cards for tag, cards in zip(self.tags, full_shoe(1), strict=True))

    def bet(self, rules: Rules, count: int) -> float:
        """The bet at a true count, in minimum bets, kept to the table's maximum."""
        step = max((start for start in self.ramp if start <= count), default=None)
        bet = self.low_bet if step is None else self.ramp[step]
        return bet if rules.max_bet is None else min(bet, rules.max_bet / rules.min_bet)

    def insures(self, count: int) -> bool:
        return self.insure_at is not None and count >= self.insure_at

    def move(
        self, chart: Chart, hand: Hand, upcard: Card, legal: Sequence[Move], count: int
    ) -> Move:
        """The move at a true count: that of the furthest index it has passed, else the chart's."""
        for deviation in self.deviations_for(Situation.of(hand, upcard, legal)):
            if (count < deviation.index) == deviation.below and (move := deviation.move(legal)):
                return move
        return chart.move(hand, upcard, legal)

    def deviations_for(self, situation: Situation) -> Sequence[Deviation]:
        return self._by_situation.get(situation, ())

    @cached_property
    def _by_situation(self) -> dict[Situation, list[Deviation]]:
        cells: dict[Situation, list[Deviation]] = {}
        for deviation in sorted(self.deviations, key=lambda d: d.index if d.below else -d.index):
            cells.setdefault(deviation.situation, []).append(deviation)
        return cells


def _within(number: object, low: float, high: float) -> bool:
    return isinstance(number, int | float) and low <= number <= high


def check_count(count: object) -> None:
    if type(count) is not int or abs(count) > LARGEST_COUNT:
        raise UpcardError(
            f"A true count is a whole number from {-LARGEST_COUNT} to {LARGEST_COUNT},"
            f" not {quote(count)}."
        )


#: No count at all: every round has a true count of 0 and a bet of 1.
FLAT = System(tags=(0,) * 10, ramp={})

# The "Illustrious 18" and the "Fab 4" surrenders. A code that asks for a surrender or a double
# falls back on its second move, so one list serves tables with and without them.
_HI_LO_PLAYS = (
    Deviation("hard", "16", 10, "Rs", 0),
    Deviation("hard", "16", 9, "Rs", 5),
    Deviation("hard", "15", 10, "Rs", 4),
    Deviation("hard", "15", 10, "H", 0, below=True),
    Deviation("hard", "15", 9, "Rh", 2),
    Deviation("hard", "15", 1, "Rh", 1),
    Deviation("hard", "14", 10, "Rh", 3),
    Deviation("hard", "13", 2, "H", -1, below=True),
    Deviation("hard", "13", 3, "H", -2, below=True),
    Deviation("hard", "12", 2, "S", 3),
    Deviation("hard", "12", 3, "S", 2),
    Deviation("hard", "12", 4, "H", 0, below=True),
    Deviation("hard", "12", 5, "H", -2, below=True),
    Deviation("hard", "12", 6, "H", -1, below=True),
    Deviation("hard", "9", 2, "Dh", 1),
    Deviation("hard", "9", 7, "Dh", 3),
    Deviation("pair", "10", 5, "P", 5),
    Deviation("pair", "10", 6, "P", 4),
)
# Without a peek these doubles would also be lost to a blackjack.
_HI_LO_PLAYS_AFTER_A_PEEK = (
    Deviation("hard", "11", 1, "Dh", 1),
    Deviation("hard", "10", 10, "Dh", 4),
    Deviation("hard", "10", 1, "Dh", 4),
)

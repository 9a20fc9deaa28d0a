"""The coach: the right move, what a wrong one costs, and why.

It is shown decisions and the count of unseen cards, never a round, so it cannot see the hole card.
"""

from contextlib import suppress

from msgspec import Struct

from upcard import solver
from upcard.game.cards import Counts
from upcard.game.errors import UpcardError
from upcard.game.events import Decision
from upcard.game.moves import DOUBLE, Move, double_limits
from upcard.game.rules import Rules
from upcard.skill.reasons import DOING, against_the_chart, for_the_most, reason, rival
from upcard.strategy.chart import Chart, Situation

_EQUAL = 1e-9  # bets; moves closer than this differ only by rounding


class Hint(Struct, frozen=True):
    move: Move
    why: str  #: one sentence that fits 80 columns

    @property
    def text(self) -> str:
        return f"{self.move.capitalize()}. {self.why}"


class Verdict(Struct, frozen=True):
    """One move, judged."""

    situation: Situation | None  #: None for the offer of insurance, which is no cell of a chart
    right: Move
    cost: float  #: in chips, on average; 0 for a right move
    why: str  #: one sentence that fits 80 columns
    played: Move

    @property
    def mistake(self) -> bool:
        return self.cost > 0

    @property
    def summary(self) -> str:
        """The right move and the cost, in one line."""
        where = str(self.situation or "insurance")
        where = where[0].upper() + where[1:]
        if not self.mistake:
            return f"{where}: right to {self.right}."
        cost = "under 0.01" if self.cost < 0.01 else f"{self.cost:,.{2 if self.cost < 100 else 0}f}"
        played = "adding less" if self.played is self.right else DOING[self.played]
        right = "double in full" if self.played is self.right else self.right
        return f"{where}: better to {right}. {played.capitalize()} costs {cost} chips."

    @property
    def text(self) -> str:
        """Two lines: ``summary``, then ``why``."""
        return f"{self.summary}\n{self.why}"


class Coach:
    """Judges by a solved chart or, if ``exact``, by the cards that are really unseen.

    ``unseen`` is ``Unseen.counts`` at the decision. Only an exact coach reads it, and with too few
    cards left to solve, it goes back to the chart.
    """

    def __init__(self, rules: Rules, chart: Chart, exact: bool = False) -> None:
        self.rules, self.chart, self.exact = rules, chart, exact

    def hint(self, decision: Decision, unseen: Counts) -> Hint:
        values = self.values(decision, unseen)
        right = next(iter(values))
        return Hint(right, self._why(decision, values, rival(values)))

    def judge(
        self, decision: Decision, move: Move, unseen: Counts, amount: int | None = None
    ) -> Verdict:
        """Judge a legal move. ``amount`` is what a double added, where it may be for less."""
        values = self.values(decision, unseen)
        right, cost = self.cost(decision, values, move, amount)
        if cost and move is right:
            why = for_the_most(values)
        else:
            why = self._why(decision, values, move if cost else rival(values))
        return Verdict(situation_of(decision), right, cost, why, move)

    def values(self, decision: Decision, unseen: Counts | None) -> dict[Move, float]:
        """What each legal move wins for each chip of the stake, best first."""
        hand, upcard, legal = decision.hand, decision.upcard, decision.legal
        values = self.chart.values(hand, upcard, legal)
        if self.exact and unseen:
            with suppress(UpcardError):
                values = solver.exact_values(
                    self.rules, hand, upcard, legal, unseen, decision.hands
                )
        if DOUBLE in values:  # a seat that is short of chips can double only for less
            values = values | {DOUBLE: values[DOUBLE] * self._doubled(decision, None)}
        return dict(sorted(values.items(), key=lambda item: -item[1]))

    def cost(
        self, decision: Decision, values: dict[Move, float], move: Move, amount: int | None
    ) -> tuple[Move, float]:
        """The right move, and the chips that this one gives up. A move as good is right too."""
        right, played = next(iter(values)), values[move]
        if move is DOUBLE:
            played *= self._doubled(decision, amount) / self._doubled(decision, None)
        lost = values[right] - played
        return (right, lost * decision.hand.stake) if lost > _EQUAL else (move, 0.0)

    def _doubled(self, decision: Decision, amount: int | None) -> float:
        """The stake after a double, as a share of the stake after a full one."""
        stake = decision.hand.stake
        added = amount or double_limits(self.rules, decision.hand, decision.chips)[1]
        return (stake + added) / (2 * stake) if stake else 1

    def _why(self, decision: Decision, values: dict[Move, float], other: Move) -> str:
        right = next(iter(values))
        if self.exact and not decision.insurance:
            by_chart = self.values(decision, None)
            if right is not next(iter(by_chart)):
                return against_the_chart(values, other)
        return reason(self.chart, decision, values, other)


def situation_of(decision: Decision) -> Situation | None:
    if decision.insurance:
        return None
    return Situation.of(decision.hand, decision.upcard, decision.legal)

"""Asking a player for the running count now and then, at any style of table."""

from collections.abc import Iterator

from upcard.game.cards import Counts, full_shoe
from upcard.game.rules import Rules
from upcard.strategy.counting import running_count
from upcard.support.text import counted

HI_LO_IN_WORDS = "2 to 6 are +1, tens and aces -1"

_ROUNDS_BETWEEN = (3, 5, 4, 6)  # uneven, so that a question is not seen coming


class SpotChecks:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._asked = self._right = 0

    def due(self, rounds_since: int, unseen: Counts) -> bool:
        """Never on a new shoe, where the answer is 0."""
        wait = _ROUNDS_BETWEEN[self._asked % len(_ROUNDS_BETWEEN)]
        return rounds_since >= wait and unseen != full_shoe(self._rules.decks)

    def mark(self, answer: int | None, unseen: Counts) -> bool:
        right = answer == running_count(self._rules, unseen)
        self._asked += 1
        self._right += right
        return right

    def summary(self) -> Iterator[str]:
        if self._asked:
            yield f"You knew the count {self._right:,} of {counted(self._asked, 'time')}."

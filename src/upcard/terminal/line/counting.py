"""The Hi-Lo count in a line game: on show, or asked for now and then."""

from collections.abc import Callable
from itertools import cycle

from upcard.game.cards import Counts, full_shoe
from upcard.game.events import Decision
from upcard.game.rules import Rules
from upcard.sim.counting import running_count, true_count
from upcard.terminal.line.aids import Aid
from upcard.terminal.talk import Talk, whole_number
from upcard.text import counted, signed

_ROUNDS_BETWEEN_QUESTIONS = (3, 5, 4, 6)  # uneven, so that a question is not seen coming


class CountShown(Aid):
    introduction = "The Hi-Lo count is on show: 2 to 6 are +1, tens and aces -1."

    def __init__(self, talk: Talk, rules: Rules) -> None:
        self._talk, self._rules = talk, rules

    def before_bet(self, unseen: Counts) -> None:
        self._talk.say(_the_count(self._rules, unseen), fg="cyan")

    def before_move(self, decision: Decision, unseen: Counts) -> dict[str, Callable[[], None]]:
        self.before_bet(unseen)
        return {}


class CountAsked(Aid):
    introduction = (
        "Keep the Hi-Lo count: 2 to 6 are +1, tens and aces -1. You will be asked for it."
    )

    def __init__(self, talk: Talk, rules: Rules) -> None:
        self._talk, self._rules = talk, rules
        self._gaps = cycle(_ROUNDS_BETWEEN_QUESTIONS)
        self._bets_to_go = next(self._gaps)
        self._asked = self._right = 0

    def before_bet(self, unseen: Counts) -> None:
        if self._bets_to_go > 0 or unseen == full_shoe(self._rules.decks):
            self._bets_to_go -= 1
            return
        answer = self._talk.ask(
            "Running count?",
            lambda typed: whole_number(typed, -999, 999) if typed else None,
            "Type a whole number, such as 3 or -2, or nothing to be told.",
        )
        right = answer == running_count(self._rules, unseen)
        self._asked, self._right = self._asked + 1, self._right + right
        self._bets_to_go = next(self._gaps) - 1
        verdict = "Right. " if right else "" if answer is None else "Not quite. "
        self._talk.say(verdict + _the_count(self._rules, unseen), fg="green" if right else "yellow")

    def sum_up(self) -> None:
        if self._asked:
            self._talk.say(f"You knew the count {self._right:,} of {counted(self._asked, 'time')}.")


def _the_count(rules: Rules, unseen: Counts) -> str:
    running, cards = running_count(rules, unseen), sum(unseen)
    return (
        f"Running count {signed(running)}, true count {signed(true_count(running, cards), 1)},"
        f" with {counted(cards, 'card')} unseen."
    )

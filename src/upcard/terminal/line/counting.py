"""The Hi-Lo count in a line game: on show, or asked for now and then."""

from collections.abc import Callable

from upcard.game.cards import Counts
from upcard.game.events import Decision
from upcard.game.rules import Rules
from upcard.strategy.counting import running_count, true_count
from upcard.support.text import counted, signed
from upcard.terminal.line.aids import Aid
from upcard.terminal.spot_checks import HI_LO_IN_WORDS, SpotChecks
from upcard.terminal.talk import Talk, whole_number


class CountShown(Aid):
    introduction = f"The Hi-Lo count is on show: {HI_LO_IN_WORDS}."

    def __init__(self, talk: Talk, rules: Rules) -> None:
        self._talk, self._rules = talk, rules

    def before_bet(self, unseen: Counts) -> None:
        self._talk.say(_the_count(self._rules, unseen), fg="cyan")

    def before_move(self, decision: Decision, unseen: Counts) -> dict[str, Callable[[], None]]:
        self.before_bet(unseen)
        return {}


class CountAsked(Aid):
    introduction = f"Keep the Hi-Lo count: {HI_LO_IN_WORDS}. You will be asked for it."

    def __init__(self, talk: Talk, rules: Rules) -> None:
        self._talk, self._rules = talk, rules
        self._checks = SpotChecks(rules)
        self._rounds_since = 0

    def before_bet(self, unseen: Counts) -> None:
        if not self._checks.due(self._rounds_since, unseen):
            self._rounds_since += 1
            return
        answer = self._talk.ask(
            "Running count?",
            lambda typed: whole_number(typed, -999, 999) if typed else None,
            "Type a whole number, such as 3 or -2, or nothing to be told.",
        )
        right, self._rounds_since = self._checks.mark(answer, unseen), 1
        verdict = "Right. " if right else "" if answer is None else "Not quite. "
        self._talk.say(verdict + _the_count(self._rules, unseen), fg="green" if right else "yellow")

    def sum_up(self) -> None:
        for line in self._checks.summary():
            self._talk.say(line)


def _the_count(rules: Rules, unseen: Counts) -> str:
    running, cards = running_count(rules, unseen), sum(unseen)
    return (
        f"Running count {signed(running)}, true count {signed(true_count(running, cards), 1)},"
        f" with {counted(cards, 'card')} unseen."
    )

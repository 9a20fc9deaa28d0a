"""Hi-Lo in three stages: keep the running count, turn it into a true count, and bet on that."""

from collections.abc import Callable
from random import Random

from upcard.game.cards import DECK, Card, Counts, count_values
from upcard.game.rules import Rules
from upcard.strategy.counting import HI_LO, RAMP, running_count, true_count
from upcard.strategy.system import System
from upcard.support.text import counted, signed
from upcard.terminal.drills.quiz import Drill, Quiz
from upcard.terminal.talk import leave, whole_number
from upcard.terminal.text_cards import draw_cards, name_cards

_FEWEST_CARDS, _MOST_CARDS = 3, 8  # at a time: eight fill 80 columns
_WORTH_RAISING = 2 / 3  # of the bets asked for; in a real shoe, most are the minimum
_SYSTEM = System()


class _CountingDrill(Drill):
    def _ask_for(self, prompt: str, example: str) -> int:
        return self.talk.ask(
            prompt,
            lambda answer: leave() if answer == "q" else whole_number(answer, -(10**15), 10**15),
            f"Type a whole number, such as {example}.",
        )


class RunningCountDrill(_CountingDrill):
    """Deals through a shoe. Each right answer brings one card more, and each wrong one fewer."""

    def __init__(self, quiz: Quiz, rules: Rules, rng: Random) -> None:
        super().__init__(quiz, rules, rng)
        self._at_a_time = _FEWEST_CARDS
        self._shuffle()

    def introduce(self) -> None:
        self.talk.say("The running count", bold=True)
        self.talk.say(
            "Start at 0. Add 1 for each 2 to 6, take 1 off for each ten, picture or ace, and pass"
            " over 7, 8 and 9. The count runs on from one question to the next."
        )

    def ask(self) -> None:
        if len(self._shoe) < self._at_a_time:
            self._shuffle()
            self.talk.write()
            self.talk.say("The dealer shuffles, so the count starts again at 0.", fg="cyan")
        before = self._count()
        cards = [self._shoe.pop() for _ in range(self._at_a_time)]
        self.quiz.pose(name_cards(self.talk, cards, self.talk.live))
        if self.talk.live:
            draw_cards(self.talk, cards)
        right = self._ask_for("Running count?", "3 or -2") == self._count()
        self._at_a_time = min(max(len(cards) + (1 if right else -1), _FEWEST_CARDS), _MOST_CARDS)
        tags = ", ".join(f"{card.rank} is {signed(HI_LO[card.value - 1])}" for card in cards)
        self.quiz.mark(
            right,
            f"It is {signed(self._count())}: carry on from there.",
            f"It was {signed(before)}, and {tags}.",
        )

    def _shuffle(self) -> None:
        self._shoe: list[Card] = list(DECK * self.rules.decks)
        self.rng.shuffle(self._shoe)

    def _count(self) -> int:
        return running_count(self.rules, count_values(self._shoe))


class TrueCountDrill(_CountingDrill):
    def introduce(self) -> None:
        self.talk.say("The true count", bold=True)
        self.talk.say(
            "Divide the running count by the decks not yet seen, and round down: +5 with 2 decks"
            " unseen is +2, and -5 is -3."
        )

    def ask(self) -> None:
        unseen = self._pose(lambda count: abs(count) >= 1)
        answer = self._ask_for("True count?", "3 or -2")
        self.quiz.mark(answer == _SYSTEM.true_count(self.rules, unseen), self._division(unseen))

    def _part_of_a_shoe(self) -> Counts:
        """What a real shuffle leaves, cut where the eye can judge: at a half or a quarter deck."""
        shoe = DECK * self.rules.decks
        step = len(DECK) // (2 if self.rules.decks > 2 else 4)
        return count_values(self.rng.sample(shoe, self.rng.randrange(step, len(shoe), step)))

    def _pose(self, wanted: Callable[[float], bool]) -> Counts:
        """Describe a shoe whose true count is a ``wanted`` one."""
        unseen = self._part_of_a_shoe()
        while not wanted(self._exactly(unseen)):
            unseen = self._part_of_a_shoe()
        running = signed(running_count(self.rules, unseen))
        self.quiz.pose(f"The running count is {running}, with {_decks(unseen)} unseen.")
        return unseen

    def _exactly(self, unseen: Counts) -> float:
        return true_count(running_count(self.rules, unseen), sum(unseen))

    def _division(self, unseen: Counts) -> str:
        running = running_count(self.rules, unseen)
        exact, whole = self._exactly(unseen), _SYSTEM.true_count(self.rules, unseen)
        rounded = "" if exact == whole else f"{signed(exact, 2)}, which rounds down to "
        return f"{signed(running)} over {_decks(unseen)} is {rounded}{signed(whole)}."


class BetDrill(TrueCountDrill):
    def introduce(self) -> None:
        talk, counts = self.talk, range(min(RAMP) - 1, max(RAMP) + 1)
        heads = [signed(count) for count in counts]
        heads[0], heads[-1] = f"to {heads[0]}", f"from {heads[-1]}"
        talk.say("The bet", bold=True)
        talk.say("Work out the true count, rounded down, and raise your bet as it climbs.")
        talk.write("  True count" + "".join(f" {head:>7}" for head in heads))
        talk.write("  Bet       " + "".join(f" {self._bet(count):>7,}" for count in counts))

    def ask(self) -> None:
        raised = self.rng.random() < _WORTH_RAISING
        unseen = self._pose(lambda count: (count >= min(RAMP)) == raised)
        bet = self._bet(_SYSTEM.true_count(self.rules, unseen))
        right = self._ask_for("Bet?", f"{self.rules.min_bet:,}") == bet
        self.quiz.mark(right, f"Bet {counted(bet, 'chip')}.", self._division(unseen))

    def _bet(self, count: int) -> int:
        return round(_SYSTEM.bet(self.rules, count) * self.rules.min_bet)


def _decks(unseen: Counts) -> str:
    decks = sum(unseen) / len(DECK)
    return "1 deck" if decks == 1 else f"{decks:g} decks"

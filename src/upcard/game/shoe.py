"""The shoe: the only place that knows the order of the cards to come."""

from collections import Counter
from collections.abc import Iterable, Sequence

from upcard.game.cards import DECK, Card, Counts, count_values, full_shoe
from upcard.game.errors import CardError
from upcard.game.rules import Rules
from upcard.game.shuffles import SHUFFLERS


class Shoe:
    """The cards not yet dealt. A ``stack`` is dealt first, even across shuffles."""

    def __init__(self, rules: Rules, seed: int, stack: Sequence[Card] = ()) -> None:
        for card, copies in Counter(stack).items():
            if copies > rules.decks:
                raise CardError(
                    f"The stack has {card} {copies} times, but the shoe holds only {rules.decks}."
                )
        self.rules = rules
        self.number = 0  #: counts the shuffles between rounds
        self._shuffle = SHUFFLERS[rules.shuffle](seed)
        self._cards = list(reversed(stack))  # the top card is last
        self._unstacked = 0  # how many cards lie under the stack
        self._start_afresh()

    def draw(self) -> Card:
        card = self._cards.pop()
        self.counts[card.value - 1] -= 1
        self.left -= 1
        return card

    def refill(self, on_table: Iterable[Card]) -> None:
        """The shoe has run out in a round: shuffle the discards, or a new deck if none."""
        discards = list((Counter(DECK * self.decks) - Counter(on_table)).elements())
        if not discards:
            discards = list(DECK)
            self.decks += 1
        self._load(discards, count_values(discards))

    def shuffle_if_due(self) -> bool:
        """Between rounds, start a new shoe if this one is low or has borrowed a deck."""
        rules = self.rules
        due = self.left < (rules.reshuffle_below or 1) or self.decks != rules.decks
        if due:
            self._start_afresh()
        return due

    def _start_afresh(self) -> None:
        self.number += 1
        self.decks = self.rules.decks
        self._load(list(DECK) * self.decks, full_shoe(self.decks))

    def _load(self, cards: list[Card], counts: Counts) -> None:
        self.counts, self.left = list(counts), len(cards)
        self._arrange(cards)

    def _arrange(self, cards: list[Card]) -> None:
        stack = self._cards[self._unstacked :]
        self._shuffle(cards)
        for card in stack:
            cards.remove(card)
        cards.reverse()
        self._cards, self._unstacked = cards + stack, len(cards)


class ScriptedShoe(Shoe):
    """Deals the given cards, from a shoe known only by its counts. Replays use it."""

    def __init__(self, rules: Rules, cards: Sequence[Card], counts: Counts, number: int) -> None:
        self.rules, self.number, self.decks = rules, number, rules.decks
        self.counts, self.left = list(counts), sum(counts)
        self._cards = list(reversed(cards))

    def draw(self) -> Card:
        if not self._cards:
            raise CardError("The round needs more cards than were dealt.")
        if self.counts[self._cards[-1].value - 1] <= 0:
            raise CardError(f"The shoe held no {self._cards[-1]} to deal.")
        return super().draw()

    def _arrange(self, cards: list[Card]) -> None:
        """The order is the script's."""

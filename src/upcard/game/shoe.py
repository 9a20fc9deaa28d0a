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
        self.hole: Card | None = None  #: the dealer's card, while it lies face down
        self._shuffle = SHUFFLERS[rules.shuffle](seed)
        self._cards = list(reversed(stack))  # the top card is last
        self._unstacked = 0  # how many cards lie under the stack
        self._start_afresh()

    @property
    def unseen(self) -> Counts:
        """The cards that nobody has seen: those in the shoe, and hole cards never turned over."""
        counts = self.counts.copy()
        for card in self._discarded_face_down:
            counts[card.value - 1] += 1
        if self.hole:
            counts[self.hole.value - 1] += 1
        return tuple(counts)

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

    def end_round(self) -> bool:
        """Start a new shoe if this one is low or has borrowed a deck, and say whether it did."""
        rules = self.rules
        if self.hole:
            self._discarded_face_down.append(self.hole)
            self.hole = None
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
        self._discarded_face_down: list[Card] = []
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
        self.hole, self._discarded_face_down = None, []
        self._cards = list(reversed(cards))

    def draw(self) -> Card:
        if not self._cards:
            raise CardError("The round needs more cards than were dealt.")
        if self.counts[self._cards[-1].value - 1] <= 0:
            raise CardError(f"The shoe held no {self._cards[-1]} to deal.")
        return super().draw()

    def _arrange(self, cards: list[Card]) -> None:
        """The order is the script's."""

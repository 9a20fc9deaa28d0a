"""A hand and its total."""

from collections.abc import Iterable

from msgspec import Struct

from upcard.game.cards import Card


class Hand(Struct, frozen=True, gc=False):
    """A player's or the dealer's cards. It never changes: drawing gives a new hand."""

    cards: tuple[Card, ...] = ()
    total: int = 0
    soft: bool = False  #: an ace is counting as 11
    stake: int = 0
    from_split: bool = False
    surrendered: bool = False

    @staticmethod
    def of(cards: Iterable[Card], stake: int = 0, from_split: bool = False) -> "Hand":
        hand = Hand(stake=stake, from_split=from_split)
        for card in cards:
            hand = hand.plus(card)
        return hand

    def plus(self, card: Card) -> "Hand":
        total, soft = self.total + card.value, self.soft
        if card.value == 1 and total <= 11:
            total, soft = total + 10, True
        elif soft and total > 21:
            total, soft = total - 10, False
        return Hand((*self.cards, card), total, soft, self.stake, self.from_split)

    @property
    def bust(self) -> bool:
        return self.total > 21

    @property
    def pair(self) -> bool:
        """Two cards of equal value, such as a ten and a king."""
        cards = self.cards
        return len(cards) == 2 and cards[0].value == cards[1].value

    @property
    def label(self) -> str:
        """The total as it is said at the table: ``17`` or ``soft 17``."""
        return f"soft {self.total}" if self.soft else str(self.total)

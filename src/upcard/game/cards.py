"""The 52 cards and how they are written."""

from collections.abc import Iterable

from msgspec import Struct

from upcard.game.errors import CardError, quote

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
SUIT_SYMBOLS = dict(zip(SUITS, "♠♥♦♣", strict=True))

#: How many cards there are of each value: ace, 2 to 9, then all the ten-valued cards.
Counts = tuple[int, ...]


class Card(Struct, frozen=True, gc=False):
    """A playing card. Its ``value`` is 1 for an ace and 10 for a ten, jack, queen or king."""

    rank: str
    suit: str
    value: int

    @staticmethod
    def parse(text: str) -> "Card":
        """Read ``AS``, ``10h``, ``Td`` or ``K♣``."""
        try:
            return _BY_TEXT[text.strip().upper()]
        except KeyError:
            raise CardError(
                f"{quote(text)} is not a card. Write a rank (A, 2 to 10, J, Q, K)"
                " and a suit (S, H, D, C), as in AS or 10H."
            ) from None

    def __str__(self) -> str:
        return self.rank + self.suit

    def __repr__(self) -> str:
        return self.rank + self.suit


#: A new deck, in the order that every shuffle starts from.
DECK = tuple(
    Card(rank, suit, min(place, 10)) for suit in SUITS for place, rank in enumerate(RANKS, 1)
)

_BY_TEXT = {
    rank + suit: card
    for card in DECK
    for rank in (card.rank, card.rank.replace("10", "T"))
    for suit in (card.suit, SUIT_SYMBOLS[card.suit])
}


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read cards separated by spaces or commas."""
    return tuple(map(Card.parse, text.replace(",", " ").split()))


def write_cards(cards: Iterable[Card]) -> str:
    return " ".join([card.rank + card.suit for card in cards])


def card_of(value: int) -> Card:
    """Some card of this value, for questions in which the suit does not matter."""
    return DECK[value - 1]


def count_values(cards: Iterable[Card]) -> Counts:
    counts = [0] * 10
    for card in cards:
        counts[card.value - 1] += 1
    return tuple(counts)


def full_shoe(decks: int) -> Counts:
    return (4 * decks,) * 9 + (16 * decks,)
